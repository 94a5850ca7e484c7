//! The text of a source file, from its bytes. In that text every line ends in `\n`.

use super::Encoding;
use super::decoder::{Decoded, Decoder};
use crate::syntax::{Damage, encoding_directives};

/// Decodes by the byte order mark if there is one. Otherwise it starts in the encoding given, and
/// each `encoding/1` directive holds from the end of the clause before it.
pub fn decode_source(bytes: &[u8], given: Encoding) -> (String, Damage) {
    let mut parts = vec![(0, given)];
    if let Some((marked, length)) = Encoding::marked(bytes) {
        parts[0] = (length, marked);
    } else if !is_plain(bytes) && memchr::memmem::find(bytes, b"encoding(").is_some() {
        for (start, name) in encoding_directives(bytes) {
            // The directive was legible as ASCII, so it cannot be right about UTF-16.
            let declared = Encoding::named(&name).filter(|encoding| !encoding.is_utf16());
            parts.extend(declared.map(|encoding| (start, encoding)));
        }
    }
    let mut decoded = Decoded::default();
    let mut damage = Damage::default();
    for (index, &(start, encoding)) in parts.iter().enumerate() {
        let end = parts.get(index + 1).map_or(bytes.len(), |next| next.0);
        let first = decoded.text.len();
        Decoder::default().decode(encoding, &bytes[start..end], true, &mut decoded);
        decoded.join_line_ends(first);
        let offsets = decoded.damage(first..decoded.text.len());
        damage.add(encoding.title(), offsets.map(|offset| first + offset));
    }
    let mut text = decoded.text;
    if text.contains('\r') {
        text = text.replace('\r', "\n");
    }
    text.shrink_to_fit();
    (text, damage)
}

/// Whether every encoding that a directive can name reads these bytes alike. ISO-2022-JP is
/// written in ASCII with escape sequences.
fn is_plain(bytes: &[u8]) -> bool {
    bytes.is_ascii() && !bytes.contains(&0x1b)
}
