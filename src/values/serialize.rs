//! Rust values to terms, through serde: by position, or inside a `Document` by name.

use super::depth::{SpareStack, WRITTEN_DEPTH, check_depth};
use super::document::{Blank, DOCUMENT};
use super::term::{Term, View};
use super::{foreign, json};
use crate::messages::{Error, ErrorKind, Result};
use serde::ser::{self, Serialize, Serializer};

type Name = &'static str;

impl Term {
    /// The term for a Rust value, by the [table above](Term#rust-values-as-terms).
    ///
    /// ```
    /// #[derive(serde::Serialize)]
    /// struct RoadSign { town: &'static str, limit: Option<u8> }
    ///
    /// let term = fourport::Term::of(RoadSign { town: "oslo", limit: Some(50) })?;
    /// assert_eq!(term.to_string(), "road_sign(oslo, some(50))");
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn of(value: impl Serialize) -> Result<Term> {
        value.serialize(Encoder::new(&SpareStack::default()))
    }

    /// As [`Term::of`], except that a `Result` gives its value or its error.
    pub(crate) fn of_row(value: impl Serialize) -> Result<Term> {
        value.serialize(Encoder { is_row: true, ..Encoder::new(&SpareStack::default()) })
    }
}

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

/// A value as the arguments of a fact: the parts of a tuple or a struct, or else the value alone.
pub struct Row {
    pub arguments: Vec<Term>,
    /// The name of the struct that was taken apart, if one was.
    pub struct_name: Option<Name>,
}

impl Row {
    /// A `Result` gives the row of its value, or its error.
    pub fn of(value: impl Serialize) -> Result<Row> {
        let stack = SpareStack::default();
        let mut row = None;
        let encoder = Encoder { is_row: true, spread: Some(&mut row), ..Encoder::new(&stack) };
        let whole = value.serialize(encoder)?;
        Ok(row.unwrap_or_else(|| {
            // Serde writes the empty tuple as it does JSON's null, which is a value and has a size.
            let is_empty_tuple = size_of_val(&value) == 0 && Blank::Null.is(&whole);
            let arguments = if is_empty_tuple { vec![] } else { vec![whole] };
            Row { arguments, struct_name: None }
        }))
    }
}

struct Encoder<'run> {
    depth: usize,
    stack: &'run SpareStack,
    is_document: bool,
    /// Whether a `Result` here says that a row could not be read, and is not itself data.
    is_row: bool,
    /// If set, a tuple or a struct leaves its parts here and builds nothing.
    spread: Option<&'run mut Option<Row>>,
}

impl<'run> Encoder<'run> {
    fn new(stack: &'run SpareStack) -> Self {
        Encoder { depth: 0, stack, is_document: false, is_row: false, spread: None }
    }

    /// The encoder for a part of this one's value.
    fn part(&self) -> Encoder<'run> {
        Encoder { is_row: false, spread: None, ..*self }
    }

    /// Encodes a value that lies one level deeper.
    fn descend(mut self, value: &(impl Serialize + ?Sized)) -> Result<Term> {
        self.depth += 1;
        check_depth(self.depth, WRITTEN_DEPTH)?;
        self.stack.run_at(self.depth, || value.serialize(self))
    }

    fn open(self, shape: Shape) -> Result<Parts<'run>> {
        Ok(Parts { encoder: self, shape, parts: Vec::new(), keys: Vec::new() })
    }
}

fn pair(key: Term, value: Term) -> Term {
    Term::compound("-", [key, value])
}

/// A struct or a variant by position. One that holds only numbers remembers that it came from Rust,
/// so that a strict engine can refuse it if it is also an arithmetic function.
fn by_position(name: Name, parts: impl AsRef<[Term]> + IntoIterator<Item = Term>) -> Term {
    let is_number =
        |part: &Term| matches!(part.view(), View::Integer(_) | View::BigInteger | View::Float(_));
    if !parts.as_ref().is_empty() && parts.as_ref().iter().all(is_number) {
        return Term::structure(Term::variant("", name, snake_case(name)), parts.into_iter());
    }
    Term::compound(&snake_case(name), parts)
}

/// Whether two equal collections of this type may give their items in different orders. Serde does
/// not say so, and the standard ones pass themselves to `collect_seq` and `collect_map`.
fn is_unordered<Collection>() -> bool {
    let path = std::any::type_name::<Collection>().split('<').next().unwrap_or_default();
    path.ends_with("::HashSet") || path.ends_with("::HashMap")
}

macro_rules! scalars {
    ($($method:ident $kind:ty)*) => {
        $(fn $method(self, value: $kind) -> Result<Term> { Ok(value.into()) })*
    };
}

impl<'run> Serializer for Encoder<'run> {
    type Ok = Term;
    type Error = Error;
    type SerializeSeq = Parts<'run>;
    type SerializeTuple = Parts<'run>;
    type SerializeTupleStruct = Parts<'run>;
    type SerializeTupleVariant = Parts<'run>;
    type SerializeMap = Parts<'run>;
    type SerializeStruct = Parts<'run>;
    type SerializeStructVariant = Parts<'run>;

    scalars! {
        serialize_bool bool serialize_char char serialize_str &str
        serialize_f32 f32 serialize_f64 f64
        serialize_i8 i8 serialize_i16 i16 serialize_i32 i32 serialize_i64 i64 serialize_i128 i128
        serialize_u8 u8 serialize_u16 u16 serialize_u32 u32 serialize_u64 u64 serialize_u128 u128
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Term> {
        Ok(Term::list(bytes.iter().copied()))
    }

    fn serialize_none(self) -> Result<Term> {
        Ok(if self.is_document { Blank::Null.term() } else { Term::atom("none") })
    }

    fn serialize_some<Value: Serialize + ?Sized>(self, value: &Value) -> Result<Term> {
        let term = self.part().descend(value)?;
        if !self.is_document {
            return Ok(Term::compound("some", [term]));
        }
        if Blank::Null.is(&term) {
            return Err(Error::conversion("a document cannot tell `Some` of a null from `None`"));
        }
        Ok(term)
    }

    fn serialize_unit(self) -> Result<Term> {
        Ok(Blank::Null.term())
    }

    fn serialize_unit_struct(self, name: Name) -> Result<Term> {
        Ok(if self.is_document { Blank::Null.term() } else { Term::text(&snake_case(name)) })
    }

    fn serialize_unit_variant(self, enumeration: Name, _: u32, name: Name) -> Result<Term> {
        let by_position = snake_case(name);
        Ok(match self.is_document {
            _ if by_position == name => Term::text(name),
            true => Term::variant(enumeration, name, name.into()),
            false => Term::variant(enumeration, name, by_position),
        })
    }

    fn serialize_newtype_struct<Value>(self, name: Name, value: &Value) -> Result<Term>
    where
        Value: Serialize + ?Sized,
    {
        match foreign::receive(name) {
            Some(term) => Ok(term),
            None if name == DOCUMENT => Encoder { is_document: true, ..self.part() }.descend(value),
            None => self.descend(value),
        }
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
        if self.is_row && enumeration == "Result" && name == "Ok" {
            return self.descend(value);
        }
        let content = self.part().descend(value)?;
        if self.is_row && enumeration == "Result" {
            let message = format!("a row is an error: {}", content.abridged(200));
            return Err(Error::plain(ErrorKind::Row, message));
        }
        Ok(match self.is_document {
            true => Term::list([pair(Term::text(name), content)]),
            false => by_position(name, [content]),
        })
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'run>> {
        self.part().open(Shape::List)
    }

    fn collect_seq<Items: IntoIterator<Item: Serialize>>(self, items: Items) -> Result<Term> {
        let mut list = self.serialize_seq(None)?;
        items.into_iter().try_for_each(|item| list.add(&item))?;
        if is_unordered::<Items>() {
            list.parts.sort();
        }
        list.close()
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts<'run>> {
        self.open(Shape::List)
    }

    fn serialize_tuple_struct(self, name: Name, _: usize) -> Result<Parts<'run>> {
        self.open(Shape::Struct { name, has_keys: false })
    }

    fn serialize_tuple_variant(self, _: Name, _: u32, name: Name, _: usize) -> Result<Parts<'run>> {
        self.part().open(Shape::Variant { name, has_keys: false })
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'run>> {
        self.part().open(Shape::Object)
    }

    /// The standard maps come this way, and JSON's objects do not. A map knows its own type on the
    /// way back, so an empty one can be the empty list.
    fn collect_map<Key, Value, Entries>(self, entries: Entries) -> Result<Term>
    where
        Key: Serialize,
        Value: Serialize,
        Entries: IntoIterator<Item = (Key, Value)>,
    {
        let mut map =
            self.part().open(if self.is_document { Shape::Object } else { Shape::Map })?;
        for (key, value) in entries {
            ser::SerializeMap::serialize_entry(&mut map, &key, &value)?;
        }
        if is_unordered::<Entries>() {
            let mut entries: Vec<_> = map.keys.drain(..).zip(map.parts.drain(..)).collect();
            entries.sort();
            for (key, value) in entries {
                map.keys.push(key);
                map.parts.push(value);
            }
        }
        map.close()
    }

    fn serialize_struct(self, name: Name, _: usize) -> Result<Parts<'run>> {
        match name {
            json::NUMBER => self.part().open(Shape::JsonNumber),
            json::RAW_VALUE => self.part().open(Shape::JsonText),
            _ => self.open(Shape::Struct { name, has_keys: true }),
        }
    }

    fn serialize_struct_variant(
        self,
        _: Name,
        _: u32,
        name: Name,
        _: usize,
    ) -> Result<Parts<'run>> {
        self.part().open(Shape::Variant { name, has_keys: true })
    }
}

#[derive(Clone, Copy)]
enum Shape {
    List,
    Map,
    /// A map that must differ from a list even if it is empty.
    Object,
    Struct {
        name: Name,
        has_keys: bool,
    },
    Variant {
        name: Name,
        has_keys: bool,
    },
    /// The only part is the number's digits.
    JsonNumber,
    /// The only part is JSON that has not been parsed.
    JsonText,
}

/// A list or a compound under construction.
struct Parts<'run> {
    encoder: Encoder<'run>,
    shape: Shape,
    parts: Vec<Term>,
    /// The key of each part, in a map and in a document's struct.
    keys: Vec<Term>,
}

impl Parts<'_> {
    fn add(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        self.parts.push(self.encoder.part().descend(value)?);
        Ok(())
    }

    /// A field that is left out has no term that could stand in its position: any would also be
    /// that of some value.
    fn skip(&self, field: Name) -> Result<()> {
        match self.shape {
            Shape::Struct { name, .. } | Shape::Variant { name, .. }
                if !self.encoder.is_document =>
            {
                Err(Error::needs_names(format_args!("serde skips the field `{field}` of `{name}`")))
            }
            _ => Ok(()),
        }
    }

    fn close(self) -> Result<Term> {
        let Parts { encoder, shape, parts, keys } = self;
        if let Some(spread) = encoder.spread {
            let struct_name =
                if let Shape::Struct { name, .. } = shape { Some(name) } else { None };
            *spread = Some(Row { arguments: parts, struct_name });
            return Ok(Term::NIL);
        }
        let only_text = || parts.first().and_then(Term::name).unwrap_or_default();
        let content = match shape {
            Shape::JsonNumber => return json::number(only_text()),
            Shape::JsonText => return encoder.descend(&json::parse(only_text())?),
            Shape::Struct { name, .. } | Shape::Variant { name, .. } if !encoder.is_document => {
                return Ok(by_position(name, parts));
            }
            Shape::List
            | Shape::Struct { has_keys: false, .. }
            | Shape::Variant { has_keys: false, .. } => Term::list(parts),
            Shape::Map if parts.is_empty() => Term::NIL,
            _ if parts.is_empty() => Blank::EmptyMap.term(),
            _ => Term::list(keys.into_iter().zip(parts).map(|(key, value)| pair(key, value))),
        };
        Ok(match shape {
            Shape::Variant { name, .. } => Term::list([pair(Term::text(name), content)]),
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
                $(self.keys.extend(self.encoder.is_document.then(|| Term::text($key)));)?
                self.add(value)
            }

            $(fn skip_field(&mut self, $key: Name) -> Result<()> {
                self.skip($key)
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
        self.keys.push(self.encoder.part().descend(key)?);
        Ok(())
    }

    fn serialize_value<Value: Serialize + ?Sized>(&mut self, value: &Value) -> Result<()> {
        self.add(value)
    }

    fn end(self) -> Result<Term> {
        self.close()
    }
}
