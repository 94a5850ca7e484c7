//! How a stream's bytes stand for characters. Decoding never fails.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// A byte that is not UTF-8 is read as Windows-1252.
    Utf8,
    /// Each byte is the character with that code. Binary streams use this.
    Octet,
    Other(&'static encoding_rs::Encoding),
}

impl Encoding {
    /// Takes Prolog's names (`utf8`, `iso_latin_1`) and the web's (`windows-1251`).
    pub fn named(name: &str) -> Option<Encoding> {
        Some(match name {
            "octet" | "ascii" | "iso_latin_1" => Encoding::Octet,
            _ => crate::syntax::encoding_named(name)?.into(),
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Encoding::Utf8 => "utf8",
            Encoding::Octet => "octet",
            Encoding::Other(other) if other == UTF_16LE => "utf16le",
            Encoding::Other(other) if other == UTF_16BE => "utf16be",
            Encoding::Other(other) => other.name(),
        }
    }

    /// Appends the text's bytes, or nothing when the encoding lacks one of its characters.
    pub(super) fn encode(self, text: &str, bytes: &mut Vec<u8>) -> io::Result<()> {
        let units = text.encode_utf16();
        match self {
            Encoding::Utf8 => bytes.extend_from_slice(text.as_bytes()),
            Encoding::Octet if text.chars().all(|character| character <= '\u{ff}') => {
                bytes.extend(text.chars().map(|character| character as u8));
            }
            Encoding::Other(other) if other == UTF_16LE => {
                bytes.extend(units.flat_map(u16::to_le_bytes))
            }
            Encoding::Other(other) if other == UTF_16BE => {
                bytes.extend(units.flat_map(u16::to_be_bytes))
            }
            Encoding::Other(other) if !other.encode(text).2 => bytes.extend(&*other.encode(text).0),
            _ => {
                let reason =
                    format!("A character cannot be written in the encoding {}", self.name());
                return Err(io::Error::new(io::ErrorKind::InvalidData, reason));
            }
        }
        Ok(())
    }
}

impl From<&'static encoding_rs::Encoding> for Encoding {
    fn from(encoding: &'static encoding_rs::Encoding) -> Encoding {
        if encoding == UTF_8 { Encoding::Utf8 } else { Encoding::Other(encoding) }
    }
}

/// Decodes bytes that arrive in pieces, which may end in the middle of a character.
#[derive(Default)]
pub(super) struct Decoder {
    unfinished: Vec<u8>,
    other: Option<Box<encoding_rs::Decoder>>,
}

impl Decoder {
    /// Appends the text of `bytes`. No bytes mean the end of input.
    pub fn decode(&mut self, encoding: Encoding, bytes: &[u8], text: &mut String) {
        let last = bytes.is_empty();
        match encoding {
            Encoding::Octet => text.extend(bytes.iter().copied().map(char::from)),
            Encoding::Utf8 => {
                self.unfinished.extend_from_slice(bytes);
                let mut rest = self.unfinished.len();
                for chunk in self.unfinished.utf8_chunks() {
                    text.push_str(chunk.valid());
                    rest -= chunk.valid().len();
                    let cut_short = str::from_utf8(chunk.invalid())
                        .is_err_and(|error| error.error_len().is_none());
                    if !(cut_short && !last && rest == chunk.invalid().len()) {
                        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
                        rest -= chunk.invalid().len();
                    }
                }
                self.unfinished.drain(..self.unfinished.len() - rest);
            }
            Encoding::Other(other) => {
                let fresh = || Box::new(other.new_decoder_without_bom_handling());
                let mut decoder =
                    self.other.take().filter(|old| old.encoding() == other).unwrap_or_else(fresh);
                text.reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
                let _all_read = decoder.decode_to_string(bytes, text, last);
                self.other = (!last).then_some(decoder);
            }
        }
    }
}
