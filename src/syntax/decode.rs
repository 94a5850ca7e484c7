//! Bytes to text, for files as people save them. In the text every line ends in `\n`.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use nom::Parser;
use nom::bytes::complete::{tag, take_until};
use nom::character::complete::space0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decoded {
    pub text: String,
    /// What had to be assumed, in words for a warning.
    pub warning: Option<String>,
}

/// The encoding with this name, which may be SWI-Prolog's or the web's.
pub fn encoding_named(name: &str) -> Option<&'static Encoding> {
    match name {
        "utf8" | "text" | "default" => Some(UTF_8),
        "iso_latin_1" | "octet" => Some(WINDOWS_1252),
        "unicode_be" | "utf16be" => Some(UTF_16BE),
        "unicode_le" | "utf16le" => Some(UTF_16LE),
        _ => Encoding::for_label_no_replacement(name.as_bytes())
            .or_else(|| Encoding::for_label_no_replacement(name.replace('_', "-").as_bytes())),
    }
}

/// The encoding that a line `:- encoding(Name).` asks for.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    bytes.split(|byte| matches!(byte, b'\n' | b'\r')).find_map(|line| {
        let opening = (space0::<_, ()>, tag(":-"), space0, tag("encoding("));
        let (_, (_, name)) = (opening, take_until(")")).parse(line).ok()?;
        let encoding = encoding_named(str::from_utf8(name).ok()?.trim_matches([' ', '\'', '"']))?;
        // The line was legible as ASCII, so it cannot be right about UTF-16.
        Some(encoding.output_encoding())
    })
}

/// Decodes by the byte order mark, else the text's `encoding` directive, else the encoding
/// given, else as UTF-8 if that fits, else as Windows-1252.
pub fn decode(bytes: &[u8], encoding: Option<&str>) -> Decoded {
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    let declared = || if bytes.is_ascii() { None } else { declared_encoding(bytes) };
    let chosen = marked.or_else(declared).or_else(|| encoding_named(encoding?));
    let (mut text, used, damaged) = chosen.unwrap_or(UTF_8).decode(bytes);
    let mut warning = None;
    if damaged && chosen.is_some() {
        warning = Some(format!("some bytes are not valid {}, and were replaced", used.name()));
    } else if damaged {
        text = WINDOWS_1252.decode(bytes).0;
        let words = "this file is not UTF-8, so it was read as Windows-1252; \
                     a line such as `:- encoding(cp1251).` chooses another code page";
        warning = Some(words.into());
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    Decoded { text: text.into_owned(), warning }
}
