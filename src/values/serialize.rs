//! Rust values to terms, through serde: by position, or inside a `Document` by name.
//!
//! Some types, such as JSON's values and untagged enums, write themselves as a bare text, unit or
//! map, and on the way back must tell from the term alone which it was. They get the terms of a
//! document for those few values that would otherwise come back as others.

use super::document::{Blank, DOCUMENT};
use super::{Term, check_depth, foreign, is_reserved};
use crate::engine::{Error, ErrorKind, Result};
use serde::ser::{self, Serialize, Serializer};

/// `RoadSign` as `road_sign`, and `HTTPServer` as `http_server`.
pub fn snake_case(name: &str) -> String {
    let mut snake = String::with_capacity(name.len() + 2);
    let mut previous = '_';
    for (index, letter) in name.char_indices() {
        let starts_word = || name[index..].chars().nth(1).is_some_and(char::is_lowercase);
        if letter.is_uppercase() && previous != '_' && (!previous.is_uppercase() || starts_word()) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
        previous = letter;
    }
    snake
}

/// A compound called `name`, whose arguments are the parts of a tuple or a struct, or else the
/// value alone.
pub fn row(name: &str, value: impl Serialize) -> Result<Term> {
    let mut parts = None;
    let whole = Encoder { spread: Some(&mut parts), ..Encoder::default() }.encode(&value)?;
    Ok(Term::compound(name, parts.unwrap_or_else(|| vec![whole])))
}

#[derive(Default)]
pub struct Encoder<'row> {
    depth: usize,
    /// If set, a tuple or a struct leaves its parts here and builds nothing.
    spread: Option<&'row mut Option<Vec<Term>>>,
    /// The name of the value's Rust type.
    kind: &'static str,
    is_document: bool,
    /// Whether the value lies in a struct or a map that is not JSON's.
    is_enclosed: bool,
}

impl<'row> Encoder<'row> {
    pub fn encode<Value: Serialize + ?Sized>(self, value: &Value) -> Result<Term> {
        value.serialize(Encoder { kind: std::any::type_name::<Value>(), ..self })
    }

    /// The name of the type behind any pointers, unless it is the standard library's.
    fn own_kind(&self) -> Option<&'static str> {
        let pointers = ["&", "mut ", "alloc::boxed::Box<", "alloc::sync::Arc<", "alloc::rc::Rc<"];
        let inside = |kind: &&'static str| pointers.iter().find_map(|it| kind.strip_prefix(it));
        let kind = std::iter::successors(Some(self.kind), inside).last()?;
        let (home, _) = kind.split_once("::")?;
        Some(kind).filter(|_| !matches!(home, "alloc" | "core" | "std"))
    }

    fn is_json(&self) -> bool {
        self.own_kind().is_some_and(|kind| kind.starts_with("serde_json::"))
    }

    fn open(self, kind: Kind) -> Result<Parts<'row>> {
        check_depth(self.depth + 1)?;
        let encloses = match kind {
            Kind::List => false,
            Kind::Map => !self.is_json(),
            _ => self.spread.is_none(),
        };
        let encoder = Encoder { is_enclosed: self.is_enclosed || encloses, ..self };
        Ok(Parts { encoder, kind, parts: Vec::new(), names: Vec::new() })
    }

    fn whole(self) -> Self {
        Encoder { spread: None, ..self }
    }
}

macro_rules! scalars {
    ($($method:ident $kind:ty)*) => {
        $(fn $method(self, value: $kind) -> Result<Term> { Ok(value.into()) })*
    };
}

type Name = &'static str;

impl<'row> Serializer for Encoder<'row> {
    type Ok = Term;
    type Error = Error;
    type SerializeSeq = Parts<'row>;
    type SerializeTuple = Parts<'row>;
    type SerializeTupleStruct = Parts<'row>;
    type SerializeTupleVariant = Parts<'row>;
    type SerializeMap = Parts<'row>;
    type SerializeStruct = Parts<'row>;
    type SerializeStructVariant = Parts<'row>;

    scalars! {
        serialize_bool bool serialize_char char serialize_f32 f32 serialize_f64 f64
        serialize_i8 i8 serialize_i16 i16 serialize_i32 i32 serialize_i64 i64 serialize_i128 i128
        serialize_u8 u8 serialize_u16 u16 serialize_u32 u32 serialize_u64 u64 serialize_u128 u128
    }

    fn serialize_str(self, text: &str) -> Result<Term> {
        let is_doubtful = match text {
            "none" => self.is_enclosed && !self.is_document && self.is_json(),
            _ => is_reserved(text) && (self.is_document || self.own_kind().is_some()),
        };
        Ok(if is_doubtful { Term::string(text) } else { Term::atom(text) })
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Term> {
        Ok(Term::list(bytes.iter().copied()))
    }

    fn serialize_none(self) -> Result<Term> {
        Ok(if self.is_document { Blank::Null.term() } else { Term::atom("none") })
    }

    fn serialize_some<Value: Serialize + ?Sized>(self, value: &Value) -> Result<Term> {
        if !self.is_document {
            return self.serialize_newtype_variant("", 0, "some", value);
        }
        let term = self.serialize_newtype_struct("", value)?;
        let lost = || Error::conversion("a document cannot tell `Some` of a null from `None`");
        Some(term).filter(|term| !Blank::Null.is(term)).ok_or_else(lost)
    }

    fn serialize_unit(self) -> Result<Term> {
        if self.is_document || self.own_kind().is_some() {
            return Ok(Blank::Null.term());
        }
        self.open(Kind::List)?.close()
    }

    fn serialize_unit_struct(self, name: Name) -> Result<Term> {
        Ok(if self.is_document { Blank::Null.term() } else { snake_case(name).into() })
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Result<Term> {
        if self.is_document { self.serialize_str(variant) } else { Ok(snake_case(variant).into()) }
    }

    fn serialize_newtype_struct<Value>(self, name: Name, value: &Value) -> Result<Term>
    where
        Value: Serialize + ?Sized,
    {
        if let Some(term) = foreign::receive(name) {
            return Ok(term);
        }
        check_depth(self.depth + 1)?;
        let inner = Encoder { depth: self.depth + 1, ..self };
        if name == DOCUMENT { Encoder { is_document: true, ..inner.whole() } } else { inner }
            .encode(value)
    }

    fn serialize_newtype_variant<Value>(
        self,
        enumeration: Name,
        _: u32,
        name: Name,
        value: &Value,
    ) -> Result<Term>
    where
        Value: Serialize + ?Sized,
    {
        if self.spread.is_some() && enumeration == "Result" {
            return match name {
                "Ok" => self.serialize_newtype_struct("", value),
                _ => {
                    let error = Term::of(value)?.abridged(200);
                    Err(Error::plain(ErrorKind::Row, format!("a row is an error: {error}")))
                }
            };
        }
        let mut parts = self.whole().open(Kind::Newtype(name))?;
        parts.add(value)?;
        parts.close()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'row>> {
        self.whole().open(Kind::List)
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts<'row>> {
        self.open(Kind::List)
    }

    fn serialize_tuple_struct(self, name: Name, _: usize) -> Result<Parts<'row>> {
        self.open(Kind::Struct(name))
    }

    fn serialize_tuple_variant(self, _: Name, _: u32, name: Name, _: usize) -> Result<Parts<'row>> {
        self.whole().open(Kind::Variant(name))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'row>> {
        self.whole().open(Kind::Map)
    }

    fn serialize_struct(self, name: Name, _: usize) -> Result<Parts<'row>> {
        self.open(Kind::Struct(name))
    }

    fn serialize_struct_variant(
        self,
        _: Name,
        _: u32,
        name: Name,
        _: usize,
    ) -> Result<Parts<'row>> {
        self.whole().open(Kind::Variant(name))
    }
}

#[derive(Clone, Copy)]
enum Kind {
    List,
    Map,
    Struct(Name),
    Variant(Name),
    /// A variant with one value.
    Newtype(Name),
}

/// A list or a compound under construction.
pub struct Parts<'row> {
    encoder: Encoder<'row>,
    kind: Kind,
    parts: Vec<Term>,
    /// The key of each part, in a map and in a document's struct.
    names: Vec<Term>,
}

impl Parts<'_> {
    fn inner(&self) -> Encoder<'static> {
        let Encoder { depth, is_document, is_enclosed, .. } = self.encoder;
        Encoder { depth: depth + 1, spread: None, kind: "", is_document, is_enclosed }
    }

    fn add(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        self.parts.push(self.inner().encode(value)?);
        Ok(())
    }

    fn close(self) -> Result<Term> {
        let Parts { encoder, kind, mut parts, names } = self;
        let pair = |key: Term, value: Term| Term::compound("-", [key, value]);
        if let Some(spread) = encoder.spread {
            *spread = Some(parts);
            return Ok(Term::NIL);
        }
        // A generic type that writes a map is a collection, which knows what it is.
        let is_bare =
            || encoder.is_json() || encoder.own_kind().is_some_and(|it| !it.contains('<'));
        let content = match kind {
            Kind::Struct(name) | Kind::Variant(name) | Kind::Newtype(name)
                if !encoder.is_document =>
            {
                return Ok(Term::compound(&snake_case(name), parts));
            }
            Kind::Newtype(_) => parts.pop().unwrap_or(Term::NIL),
            Kind::List => Term::list(parts),
            _ if parts.is_empty() && (encoder.is_document || is_bare()) => Blank::EmptyMap.term(),
            _ if names.is_empty() => Term::list(parts),
            _ => Term::list(names.into_iter().zip(parts).map(|(key, value)| pair(key, value))),
        };
        Ok(match kind {
            Kind::Variant(name) | Kind::Newtype(name) => Term::list([pair(name.into(), content)]),
            _ => content,
        })
    }
}

macro_rules! collect_parts {
    ($($kind:ident $method:ident ($($key:ident)?))*) => {$(
        impl ser::$kind for Parts<'_> {
            type Ok = Term;
            type Error = Error;

            fn $method<Value: Serialize + ?Sized>(&mut self, $($key: Name,)? value: &Value) -> Result<()> {
                $(self.names.extend(self.encoder.is_document.then(|| Term::atom($key)));)?
                self.add(value)
            }

            // Arguments are known by position, so a skipped field keeps its place.
            $(fn skip_field(&mut self, $key: Name) -> Result<()> {
                _ = $key;
                if self.encoder.is_document { Ok(()) } else { self.add("none") }
            })?

            fn end(self) -> Result<Term> {
                self.close()
            }
        }
    )*};
}

collect_parts! {
    SerializeSeq serialize_element () SerializeTuple serialize_element ()
    SerializeTupleStruct serialize_field () SerializeTupleVariant serialize_field ()
    SerializeStruct serialize_field (name) SerializeStructVariant serialize_field (name)
}

impl ser::SerializeMap for Parts<'_> {
    type Ok = Term;
    type Error = Error;

    fn serialize_key<Key: Serialize + ?Sized>(&mut self, key: &Key) -> Result<()> {
        // A key is known to be no boolean and no list, so its text needs no care.
        let key = self.inner().encode(key)?;
        self.names.push(
            if let super::View::String(text) = key.view()
                && is_reserved(text)
            {
                Term::atom(text)
            } else {
                key
            },
        );
        Ok(())
    }

    fn serialize_value<Value: Serialize + ?Sized>(&mut self, value: &Value) -> Result<()> {
        self.add(value)
    }

    fn end(self) -> Result<Term> {
        self.close()
    }
}
