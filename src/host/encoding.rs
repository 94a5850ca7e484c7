//! How bytes stand for characters, in streams and in source files alike. Decoding never fails.

use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// Bytes that are not UTF-8 are read as Windows-1252.
    Utf8,
    /// Each byte is the character with that code, and line ends stay as they are. Binary streams
    /// use this.
    Octet,
    Latin1,
    /// Reads as Latin-1, and writes no character beyond 127.
    Ascii,
    Other(&'static encoding_rs::Encoding),
}

impl Encoding {
    /// Takes Prolog's names (`utf8`, `iso_latin_1`) and the web's (`windows-1251`).
    pub fn named(name: &str) -> Option<Encoding> {
        let on_the_web =
            |name: &str| encoding_rs::Encoding::for_label_no_replacement(name.as_bytes());
        Some(match name {
            "utf8" | "text" | "default" => Encoding::Utf8,
            "octet" => Encoding::Octet,
            "iso_latin_1" => Encoding::Latin1,
            "unicode_be" | "utf16be" => Encoding::Other(UTF_16BE),
            "unicode_le" | "utf16le" => Encoding::Other(UTF_16LE),
            _ => match on_the_web(name).or_else(|| on_the_web(&name.replace('_', "-")))? {
                // The web gives the names of ASCII and Latin-1 to Windows-1252.
                _ if name.to_lowercase().ends_with("ascii") => Encoding::Ascii,
                found if found == WINDOWS_1252 && !name.contains("1252") => Encoding::Latin1,
                found => found.into(),
            },
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Encoding::Utf8 => "utf8",
            Encoding::Octet => "octet",
            Encoding::Latin1 => "iso_latin_1",
            Encoding::Ascii => "ascii",
            Encoding::Other(other) if other == UTF_16LE => "utf16le",
            Encoding::Other(other) if other == UTF_16BE => "utf16be",
            Encoding::Other(other) => other.name(),
        }
    }

    /// The encoding that a byte order mark at the start announces, and the mark's length.
    pub fn marked(bytes: &[u8]) -> Option<(Encoding, usize)> {
        encoding_rs::Encoding::for_bom(bytes).map(|(encoding, length)| (encoding.into(), length))
    }

    pub fn is_utf16(self) -> bool {
        self == Encoding::Other(UTF_16LE) || self == Encoding::Other(UTF_16BE)
    }

    /// Whether it has a byte order mark.
    pub fn is_unicode(self) -> bool {
        self == Encoding::Utf8 || self.is_utf16()
    }

    /// Appends the text's bytes, or nothing when the encoding lacks one of its characters.
    pub(super) fn encode(self, text: &str, bytes: &mut Vec<u8>) -> io::Result<()> {
        let units = text.encode_utf16();
        match self {
            Encoding::Utf8 => bytes.extend_from_slice(text.as_bytes()),
            Encoding::Ascii if text.is_ascii() => bytes.extend_from_slice(text.as_bytes()),
            Encoding::Octet | Encoding::Latin1 if encoding_rs::mem::is_str_latin1(text) => {
                bytes.extend(text.chars().map(|character| character as u8));
            }
            Encoding::Other(other) if other == UTF_16LE => {
                bytes.extend(units.flat_map(u16::to_le_bytes))
            }
            Encoding::Other(other) if other == UTF_16BE => {
                bytes.extend(units.flat_map(u16::to_be_bytes))
            }
            Encoding::Other(other) if let (encoded, _, false) = other.encode(text) => {
                bytes.extend_from_slice(&encoded)
            }
            _ => {
                let reason =
                    format!("A character cannot be written in the encoding {}", self.name());
                return Err(io::Error::new(io::ErrorKind::InvalidData, reason));
            }
        }
        Ok(())
    }

    /// How many of the bytes it took to decode this text, in which a line feed may stand for CR LF.
    #[inline]
    pub(super) fn length_in(self, text: &str, bytes: &[u8]) -> usize {
        match (self, text.as_bytes()) {
            (Encoding::Utf8, [only]) if bytes.first() == Some(only) => 1,
            (Encoding::Utf8, all) if bytes.starts_with(all) => text.len(),
            (Encoding::Octet, _) => text.chars().count(),
            _ => text
                .split_inclusive('\n')
                .fold(0, |length, line| length + self.length_of_line(line, &bytes[length..])),
        }
    }

    fn length_of_line(self, mut text: &str, bytes: &[u8]) -> usize {
        let (unit, mut spelled, mut rest) = (1 + usize::from(self.is_utf16()), Vec::new(), bytes);
        let body = text.trim_end_matches('\n');
        let is_own_spelling = match self {
            Encoding::Utf8 => true,
            Encoding::Other(other) => other.is_ascii_compatible() && body.is_ascii(),
            _ => body.is_ascii(),
        };
        if is_own_spelling && bytes.starts_with(body.as_bytes()) {
            (text, rest) = (&text[body.len()..], &bytes[body.len()..]);
        }
        for character in text.chars() {
            spelled.clear();
            let is_spelled = self.encode(character.encode_utf8(&mut [0; 4]), &mut spelled).is_ok();
            let length = match character {
                '\n' => {
                    rest.chunks(unit).position(|it| it == spelled).map_or(0, |at| at + 1) * unit
                }
                _ if is_spelled && rest.starts_with(&spelled) => spelled.len(),
                // It stands for damaged bytes.
                _ => unit.min(rest.len()),
            };
            rest = &rest[length..];
        }
        bytes.len() - rest.len()
    }
}

impl From<&'static encoding_rs::Encoding> for Encoding {
    fn from(encoding: &'static encoding_rs::Encoding) -> Encoding {
        if encoding == UTF_8 { Encoding::Utf8 } else { Encoding::Other(encoding) }
    }
}

/// Decodes bytes in one encoding as they arrive, in pieces that may end within a character.
#[derive(Default)]
pub(super) struct Decoder {
    /// Whether some bytes were not valid in the encoding.
    pub met_damage: bool,
    state: Option<Box<encoding_rs::Decoder>>,
}

impl Decoder {
    /// Appends the text of `bytes[start..]`. Those before must include what the last piece left of
    /// an unfinished character.
    pub fn decode(
        &mut self,
        encoding: Encoding,
        (bytes, mut start): (&[u8], usize),
        is_last: bool,
        text: &mut String,
    ) {
        let table = match encoding {
            Encoding::Utf8 => UTF_8,
            Encoding::Other(other) => other,
            _ => return text.push_str(&encoding_rs::mem::decode_latin1(&bytes[start..])),
        };
        let mut state =
            self.state.take().unwrap_or_else(|| Box::new(table.new_decoder_without_bom_handling()));
        let mut piece = "\0".repeat((4 * (bytes.len() - start) + 16).min(1 << 12));
        loop {
            let (outcome, read, written) =
                state.decode_to_str_without_replacement(&bytes[start..], &mut piece, is_last);
            text.push_str(&piece[..written]);
            start += read;
            match outcome {
                DecoderResult::InputEmpty => break,
                DecoderResult::OutputFull => continue,
                DecoderResult::Malformed(length, after) if table == UTF_8 => {
                    let end = start.saturating_sub(after.into());
                    let damaged = &bytes[end.saturating_sub(length.into())..end];
                    text.push_str(&WINDOWS_1252.decode_without_bom_handling(damaged).0);
                }
                DecoderResult::Malformed(..) => text.push(char::REPLACEMENT_CHARACTER),
            }
            self.met_damage = true;
        }
        self.state = (!is_last).then_some(state);
    }
}
