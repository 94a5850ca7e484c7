//! The primitives under `library/std/hashes.pl` and `base64.pl`.
//!
//! Bytes come and go as strings with one character for each. So does the state of a hash that is
//! not yet finished, which makes it an ordinary term.

use super::text::{Form, listed_text, unify_text};
use super::{Builtin, builtin};
use crate::machine::Machine;
use crate::term::{Cell, Fallible, Fault};
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD, PAD};
use base64::{DecodeError, Engine, alphabet};
use hmac::digest::common::BlockSizeUser;
use hmac::digest::common::hazmat::{SerializableState, SerializedState};
use hmac::digest::{Digest, KeyInit};
use hmac::{Mac, SimpleHmac};

/// Calls a generic function for the algorithm that the first argument names.
macro_rules! by_algorithm {
    ($function:ident) => {
        |machine, arguments| match machine.atoms.text(machine.expect_atom(arguments[0])?) {
            "md5" => $function::<md5::Md5>(machine, &arguments[1..]),
            "sha1" => $function::<sha1::Sha1>(machine, &arguments[1..]),
            "sha224" => $function::<sha2::Sha224>(machine, &arguments[1..]),
            "sha256" => $function::<sha2::Sha256>(machine, &arguments[1..]),
            "sha384" => $function::<sha2::Sha384>(machine, &arguments[1..]),
            "sha512" => $function::<sha2::Sha512>(machine, &arguments[1..]),
            _ => {
                let words = "Fourport has md5, sha1, sha224, sha256, sha384 and sha512";
                Fault::Explained(Fault::Domain("algorithm", arguments[0]).into(), words.into())
                    .raise()
            }
        }
    };
}

pub const BUILTINS: &[Builtin] = &[
    builtin("$digest(+Algorithm, +Encoding, +Text, +Old, -New, -Bytes)", "", by_algorithm!(digest)),
    builtin("$hmac(+Algorithm, +Encoding, +Text, +Key, -Bytes)", "", by_algorithm!(keyed_digest)),
    builtin(
        "$to_base64(+Alphabet, +Pads, +Encoding, +Text, -Encoded)",
        "",
        |machine, arguments| {
            let bytes = bytes_of(machine, arguments[2], arguments[3])?;
            let encoded = base64_engine(machine, arguments).encode(bytes);
            unify_text(machine, arguments[4], Form::String, &encoded)
        },
    ),
    builtin("$from_base64(+Alphabet, +Pads, +Encoding, +Encoded, -Text)", "", from_base64),
];

fn is_utf8(machine: &Machine, encoding: Cell) -> bool {
    machine.name_of(encoding).is_some_and(|(name, _)| name == "utf8")
}

fn octets(text: &str) -> Fallible<Vec<u8>> {
    text.chars()
        .map(|it| u8::try_from(it).map_err(|_| Fault::Representation("encoding").into()))
        .collect()
}

/// The text in UTF-8 if the encoding is `utf8`, and otherwise with a byte for each character.
fn bytes_of(machine: &mut Machine, encoding: Cell, text: Cell) -> Fallible<Vec<u8>> {
    let text = listed_text(machine, text)?;
    machine.work(text.len() / 8);
    if is_utf8(machine, encoding) { Ok(text.as_bytes().into()) } else { octets(&text) }
}

fn unify_bytes(machine: &mut Machine, term: Cell, bytes: &[u8]) -> Fallible<bool> {
    let text: String = bytes.iter().copied().map(char::from).collect();
    unify_text(machine, term, Form::String, &text)
}

/// Takes text into a hash, whose state is `[]` at first.
fn digest<Hash: Digest + SerializableState>(
    machine: &mut Machine,
    arguments: &[Cell],
) -> Fallible<bool> {
    let old = octets(&listed_text(machine, arguments[2])?)?;
    let state = SerializedState::<Hash>::try_from(&old[..]).ok();
    let resumed = state.and_then(|state| Hash::deserialize(&state).ok());
    let hash = if old.is_empty() { Some(Hash::new()) } else { resumed };
    let mut hash = hash.ok_or(Fault::Type("hash_context", arguments[2]))?;
    hash.update(bytes_of(machine, arguments[0], arguments[1])?);
    Ok(unify_bytes(machine, arguments[3], &hash.serialize())?
        && unify_bytes(machine, arguments[4], &hash.finalize())?)
}

fn keyed_digest<Hash: Digest + BlockSizeUser>(
    machine: &mut Machine,
    arguments: &[Cell],
) -> Fallible<bool> {
    let key = octets(&listed_text(machine, arguments[2])?)?;
    let mut hash = SimpleHmac::<Hash>::new_from_slice(&key).expect("a key may have any length");
    hash.update(&bytes_of(machine, arguments[0], arguments[1])?);
    unify_bytes(machine, arguments[3], &hash.finalize().into_bytes())
}

fn base64_engine(machine: &Machine, arguments: &[Cell]) -> GeneralPurpose {
    let is_url = machine.name_of(arguments[0]).is_some_and(|(name, _)| name == "url");
    let padding = if arguments[1] == Cell::TRUE { PAD } else { NO_PAD };
    let alphabet = if is_url { &alphabet::URL_SAFE } else { &alphabet::STANDARD };
    GeneralPurpose::new(alphabet, padding.with_decode_allow_trailing_bits(true))
}

/// A character outside the alphabet is an error. Other text that is not base64 only fails.
fn from_base64(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let encoded = listed_text(machine, arguments[3])?;
    machine.work(encoded.len() / 8);
    match base64_engine(machine, arguments).decode(&*encoded) {
        Ok(bytes) if is_utf8(machine, arguments[2]) => {
            let text = str::from_utf8(&bytes).map_err(|_| Fault::Representation("encoding"))?;
            unify_text(machine, arguments[4], Form::String, text)
        }
        Ok(bytes) => unify_bytes(machine, arguments[4], &bytes),
        Err(DecodeError::InvalidByte(_, byte)) if byte != b'=' && encoded.len() % 4 != 1 => {
            let culprit = [machine.heap.variable(), Cell::count(byte.into())];
            let problem = machine.structure("base64_char", &culprit);
            Fault::Formal(machine.structure("syntax_error", &[problem])).raise()
        }
        Err(_) => Ok(false),
    }
}
