//! The text of a source file, from its bytes. In that text every line ends in `\n`.

use super::encoding::{Decoder, Encoding};
use crate::syntax::encoding_directives;

pub struct Decoded {
    pub text: String,
    /// What had to be assumed, in words for a warning.
    pub warning: Option<String>,
}

/// Decodes by the byte order mark if there is one. Otherwise it starts in the encoding given, or
/// in UTF-8, and each `encoding/1` directive holds from the end of the clause before it.
pub fn decode_source(bytes: &[u8], given: Option<Encoding>) -> Decoded {
    let mut parts = vec![(0, given)];
    if let Some((marked, length)) = Encoding::marked(bytes) {
        parts[0] = (length, Some(marked));
    } else if !bytes.is_ascii() && memchr::memmem::find(bytes, b"encoding(").is_some() {
        for (start, name) in encoding_directives(bytes) {
            // The directive was legible as ASCII, so it cannot be right about UTF-16.
            let declared = Encoding::named(&name).filter(|encoding| !encoding.is_utf16());
            parts.extend(declared.map(|encoding| (start, Some(encoding))));
        }
    }
    let (mut text, mut warning) = (String::with_capacity(bytes.len()), None);
    for (index, &(start, chosen)) in parts.iter().enumerate() {
        let end = parts.get(index + 1).map_or(bytes.len(), |next| next.0);
        let (encoding, mut decoder) = (chosen.unwrap_or(Encoding::Utf8), Decoder::default());
        decoder.decode(encoding, (&bytes[start..end], 0), true, &mut text);
        warning = warning.or_else(|| decoder.met_damage.then(|| damage_words(encoding)));
    }
    if text.contains('\r') {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    Decoded { text, warning }
}

fn damage_words(encoding: Encoding) -> String {
    match encoding {
        Encoding::Utf8 => "this file is not UTF-8, so it was read as Windows-1252; a line such as \
                           `:- encoding(cp1251).` chooses another code page"
            .into(),
        _ => format!("some bytes are not valid {}, and were replaced", encoding.name()),
    }
}
