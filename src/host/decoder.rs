//! Bytes to text, for streams and source files alike.
//!
//! Nothing is guessed. Bytes that are not valid in the encoding become U+FFFD and are marked as
//! damage, so that whoever takes the text can refuse it, or let it pass in a comment.

use super::Encoding;
use encoding_rs::{DecoderResult, UTF_8};
use std::ops::Range;

/// Set in the width of a character that stands for invalid bytes.
const DAMAGED: u8 = 0x80;

/// Text that remembers how many bytes each part of it came from.
#[derive(Default)]
pub(super) struct Decoded {
    pub text: String,
    /// One for each byte of `text`. Those of a character add up to its length in the source.
    widths: Vec<u8>,
    /// Whether there may be damage. Without any, nobody has to look for it.
    is_damaged: bool,
}

impl Decoded {
    /// How many bytes this part of the text came from.
    #[inline]
    pub fn source_length(&self, part: Range<usize>) -> usize {
        self.widths[part].iter().map(|&width| usize::from(width & !DAMAGED)).sum()
    }

    /// The offsets, from the start of this part, of the characters that stand for invalid bytes.
    #[inline]
    pub fn damage(&self, part: Range<usize>) -> impl Iterator<Item = usize> {
        let widths = if self.is_damaged { &self.widths[part] } else { &[] };
        widths.iter().enumerate().filter(|(_, width)| *width & DAMAGED != 0).map(|(at, _)| at)
    }

    pub fn memory_held(&self) -> usize {
        self.text.capacity() + self.widths.capacity()
    }

    /// Drops the start of the text, and keeps room for `spare` bytes at most.
    pub fn drop_start(&mut self, length: usize, spare: usize) {
        self.text.drain(..length);
        self.widths.drain(..length);
        self.text.shrink_to(self.text.len() + spare);
        self.widths.shrink_to(self.widths.len() + spare);
    }

    /// Turns each CR LF from `start` on into a line feed.
    pub fn join_line_ends(&mut self, start: usize) {
        if !self.text[start..].contains('\r') {
            return;
        }
        let text = self.text.split_off(start);
        let mut widths = self.widths.split_off(start);
        let mut from = 0;
        for at in memchr::memmem::find_iter(text.as_bytes(), b"\r\n").chain([text.len()]) {
            self.text.push_str(&text[from..at]);
            self.widths.extend_from_slice(&widths[from..at]);
            if at < text.len() {
                widths[at + 1] += widths[at];
            }
            from = at + 1;
        }
    }

    /// Appends text that came from this many bytes in all.
    fn push(&mut self, text: &str, width: u8) {
        self.text.push_str(text);
        self.widths.resize(self.text.len() - 1, 0);
        self.widths.push(width);
    }

    /// Appends text that came from one byte for each character.
    fn push_single_bytes(&mut self, text: &str) {
        self.text.push_str(text);
        self.widths.extend(text.bytes().map(|byte| u8::from(byte & 0xc0 != 0x80)));
    }

    fn push_utf8(&mut self, text: &str) {
        self.text.push_str(text);
        self.widths.resize(self.text.len(), 1);
    }

    fn push_damage(&mut self, width: u8) {
        self.text.push(char::REPLACEMENT_CHARACTER);
        self.widths.push(width | DAMAGED);
        self.widths.resize(self.text.len(), 0);
        self.is_damaged = true;
    }
}

/// Decodes bytes in one encoding as they arrive, in pieces that may end within a character.
#[derive(Default)]
pub(super) struct Decoder {
    state: Option<Box<encoding_rs::Decoder>>,
    /// How many bytes have been taken that are in no character yet.
    unfinished: u8,
}

impl Decoder {
    pub fn decode(&mut self, encoding: Encoding, bytes: &[u8], is_last: bool, into: &mut Decoded) {
        let table = match encoding {
            Encoding::Utf8 => UTF_8,
            Encoding::Other(other) => other,
            Encoding::Octet | Encoding::Latin1 => {
                return into.push_single_bytes(&encoding_rs::mem::decode_latin1(bytes));
            }
            Encoding::Ascii => return decode_ascii(bytes, into),
        };
        let mut state =
            self.state.take().unwrap_or_else(|| Box::new(table.new_decoder_without_bom_handling()));
        let mut buffer = "\0".repeat((4 * bytes.len() + 16).min(1 << 12));
        // Where a character does not tell its width, giving the bytes one at a time does.
        let counts = table != UTF_8 && !table.is_single_byte();
        let mut rest = bytes;
        let mut step = usize::from(counts);
        loop {
            let piece = if counts { &rest[..step.min(rest.len())] } else { rest };
            let ends = is_last && piece.len() == rest.len();
            let (outcome, read, written) =
                state.decode_to_str_without_replacement(piece, &mut buffer, ends);
            rest = &rest[read..];
            let (invalid, ahead) = match outcome {
                DecoderResult::Malformed(invalid, ahead) => (invalid, ahead),
                _ => (0, 0),
            };
            if counts {
                self.unfinished = (self.unfinished + read as u8).saturating_sub(invalid);
                if written > 0 {
                    let width = self.unfinished.saturating_sub(ahead);
                    into.push(&buffer[..written], width);
                    self.unfinished -= width;
                }
                // After invalid bytes the decoder may hold a character, which must come out alone.
                step = usize::from(invalid == 0);
            } else if table == UTF_8 {
                into.push_utf8(&buffer[..written]);
            } else {
                into.push_single_bytes(&buffer[..written]);
            }
            if invalid > 0 {
                into.push_damage(invalid);
            } else if outcome == DecoderResult::InputEmpty && rest.is_empty() {
                break;
            }
        }
        self.state = (!is_last).then_some(state);
    }
}

fn decode_ascii(bytes: &[u8], into: &mut Decoded) {
    for &byte in bytes {
        if byte.is_ascii() {
            into.push_utf8(char::from(byte).encode_utf8(&mut [0; 4]));
        } else {
            into.push_damage(1);
        }
    }
}
