//! Rust values to terms, through serde.

use super::{Term, check_depth, foreign};
use crate::engine::{Error, Result};
use serde::ser::{self, Serialize, Serializer};

/// `RoadSign` as `road_sign`, and `HTTPServer` as `http_server`.
pub fn snake_case(name: &str) -> String {
    let (mut snake, mut previous) = (String::with_capacity(name.len() + 2), '_');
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
    let whole = value.serialize(Encoder { depth: 0, spread: Some(&mut parts) })?;
    Ok(Term::compound(name, parts.unwrap_or_else(|| vec![whole])))
}

#[derive(Default)]
pub struct Encoder<'row> {
    depth: usize,
    /// If set, a tuple or a struct leaves its parts here and builds nothing.
    spread: Option<&'row mut Option<Vec<Term>>>,
}

impl<'row> Encoder<'row> {
    /// Starts a compound, or a list if there is no name.
    fn open(self, name: Option<&'static str>) -> Result<Parts<'row>> {
        check_depth(self.depth + 1)?;
        Ok(Parts { encoder: self, name, parts: Vec::new() })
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
        serialize_str &str
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Term> {
        Ok(Term::list(bytes.iter().copied()))
    }

    fn serialize_none(self) -> Result<Term> {
        Ok(Term::atom("none"))
    }

    fn serialize_some<Value: Serialize + ?Sized>(self, value: &Value) -> Result<Term> {
        self.serialize_newtype_variant("", 0, "some", value)
    }

    fn serialize_unit(self) -> Result<Term> {
        self.open(None)?.close()
    }

    fn serialize_unit_struct(self, name: Name) -> Result<Term> {
        Ok(snake_case(name).into())
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Result<Term> {
        Ok(snake_case(variant).into())
    }

    fn serialize_newtype_struct<Value>(self, name: Name, value: &Value) -> Result<Term>
    where
        Value: Serialize + ?Sized,
    {
        if let Some(term) = foreign::receive(name) {
            return Ok(term);
        }
        check_depth(self.depth + 1)?;
        value.serialize(Encoder { depth: self.depth + 1, ..self })
    }

    fn serialize_newtype_variant<Value>(
        self,
        _: Name,
        _: u32,
        name: Name,
        value: &Value,
    ) -> Result<Term>
    where
        Value: Serialize + ?Sized,
    {
        let mut parts = self.whole().open(Some(name))?;
        parts.add(value)?;
        parts.close()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'row>> {
        self.whole().open(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts<'row>> {
        self.open(None)
    }

    fn serialize_tuple_struct(self, name: Name, _: usize) -> Result<Parts<'row>> {
        self.open(Some(name))
    }

    fn serialize_tuple_variant(self, _: Name, _: u32, name: Name, _: usize) -> Result<Parts<'row>> {
        self.whole().open(Some(name))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'row>> {
        self.whole().open(None)
    }

    fn serialize_struct(self, name: Name, _: usize) -> Result<Parts<'row>> {
        self.open(Some(name))
    }

    fn serialize_struct_variant(
        self,
        _: Name,
        _: u32,
        name: Name,
        _: usize,
    ) -> Result<Parts<'row>> {
        self.whole().open(Some(name))
    }
}

/// A list or a compound under construction.
pub struct Parts<'row> {
    encoder: Encoder<'row>,
    name: Option<Name>,
    parts: Vec<Term>,
}

impl Parts<'_> {
    fn add(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        self.parts.push(value.serialize(Encoder { depth: self.encoder.depth + 1, spread: None })?);
        Ok(())
    }

    fn close(self) -> Result<Term> {
        Ok(match (self.encoder.spread, self.name) {
            (Some(spread), _) => {
                *spread = Some(self.parts);
                Term::NIL
            }
            (_, Some(name)) => Term::compound(&snake_case(name), self.parts),
            _ => Term::list(self.parts),
        })
    }
}

macro_rules! collect_parts {
    ($($kind:ident $method:ident ($($key:ty)?))*) => {$(
        impl ser::$kind for Parts<'_> {
            type Ok = Term;
            type Error = Error;

            fn $method<Value: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &Value) -> Result<()> {
                self.add(value)
            }

            // Arguments are known by position, so a skipped field keeps its place.
            $(fn skip_field(&mut self, _: $key) -> Result<()> { self.add("none") })?

            fn end(self) -> Result<Term> {
                self.close()
            }
        }
    )*};
}

collect_parts! {
    SerializeSeq serialize_element () SerializeTuple serialize_element ()
    SerializeTupleStruct serialize_field () SerializeTupleVariant serialize_field ()
    SerializeStruct serialize_field (Name) SerializeStructVariant serialize_field (Name)
}

impl ser::SerializeMap for Parts<'_> {
    type Ok = Term;
    type Error = Error;

    fn serialize_key<Key: Serialize + ?Sized>(&mut self, key: &Key) -> Result<()> {
        self.add(key)
    }

    fn serialize_value<Value: Serialize + ?Sized>(&mut self, value: &Value) -> Result<()> {
        self.add(value)
    }

    fn end(self) -> Result<Term> {
        Ok(Term::list(self.parts.chunks(2).map(|pair| Term::compound("-", pair))))
    }
}
