//! How bytes stand for characters, in streams and in source files alike.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    /// Each byte is the character with that code, and line ends stay as they are. Binary streams
    /// use this.
    Octet,
    Latin1,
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

    /// The name that a message gives it.
    pub fn title(self) -> &'static str {
        match self {
            Encoding::Utf8 => "UTF-8",
            Encoding::Ascii => "ASCII",
            Encoding::Other(other) => other.name(),
            Encoding::Octet | Encoding::Latin1 => self.name(),
        }
    }

    /// The encoding that a byte order mark at the start announces, and the mark's length.
    pub fn marked(bytes: &[u8]) -> Option<(Encoding, usize)> {
        encoding_rs::Encoding::for_bom(bytes).map(|(encoding, length)| (encoding.into(), length))
    }

    pub fn is_utf16(self) -> bool {
        self == Encoding::Other(UTF_16LE) || self == Encoding::Other(UTF_16BE)
    }

    /// Whether the meaning of a byte depends on escape sequences that came before it.
    pub(super) fn has_shifts(self) -> bool {
        self == Encoding::Other(encoding_rs::ISO_2022_JP)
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
}

impl From<&'static encoding_rs::Encoding> for Encoding {
    fn from(encoding: &'static encoding_rs::Encoding) -> Encoding {
        if encoding == UTF_8 { Encoding::Utf8 } else { Encoding::Other(encoding) }
    }
}

/// How lines end in a stream's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Newline {
    /// In a line feed. A carriage return is a character like any other.
    Posix,
    /// In CR LF. Reading takes a line feed alone too.
    Dos,
    /// Reads as `Dos` does, and writes as `Posix` does.
    Detect,
}

/// How a stream's bytes stand for text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    pub encoding: Encoding,
    pub newline: Newline,
}
