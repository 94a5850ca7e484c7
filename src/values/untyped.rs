//! Terms for Rust types that do not say what they expect: JSON values, and serde's own buffer.
//!
//! Serde has no way to ask a visitor what it is for, so this goes by the names of the visitors'
//! types. The tests of flattened, tagged and untagged values hold those names.

use super::deserialize::{Decoder, Manner, expects};
use super::document::Blank;
use super::readings::{Doubt, Reading};
use super::{Term, View};
use crate::engine::{Error, Result};
use crate::term::Set;
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, IntoDeserializer, Visitor};
use std::any::type_name;

impl<'term> Decoder<'term, '_> {
    /// `deserialize_any`.
    pub(super) fn untyped<V: Visitor<'term>>(mut self, visitor: V) -> Result<V::Value> {
        let term = self.term;
        let reader = type_name::<V>();
        let is_buffer = reader.contains("serde") && reader.contains("ContentVisitor");
        let is_json = type_name::<V::Value>().starts_with("serde_json::");
        if self.is_field && term.view() == View::Atom("none") && !self.manner.is_buffer() {
            self.note(if is_json { Doubt::JsonField } else { Doubt::TextField });
        }
        let is_tagged = is_buffer && reader.contains("TaggedContentVisitor");
        self.manner = match self.manner {
            Manner::Typed if is_tagged => Manner::Buffered,
            Manner::Typed if is_buffer => Manner::Untagged,
            Manner::Flattened if is_buffer => Manner::Buffered,
            Manner::Flattened => Manner::Typed,
            manner => manner,
        };
        term.check_size(self.depth + usize::from(!term.arguments().is_empty()))?;
        match term.view() {
            View::Variable(_) => visitor.visit_unit(),
            View::Integer(value) => visitor.visit_i64(value),
            View::Float(_) | View::BigInteger => match term.beyond_json().filter(|_| is_json) {
                Some(entry) => visitor.visit_map(MapDeserializer::new([entry].into_iter())),
                None => self.number(visitor),
            },
            View::String(text) => visitor.visit_borrowed_str(text),
            View::Atom(text) if self.is_name => visitor.visit_borrowed_str(text),
            View::Atom(text) => self.atom(text, visitor),
            _ if Blank::Null.is(term) => visitor.visit_unit(),
            _ if Blank::EmptyMap.is(term) => self.deserialize_map(visitor),
            View::Compound(".", [_, _]) if self.is_map() => self.deserialize_map(visitor),
            View::Compound(".", [_, _]) => self.deserialize_seq(visitor),
            View::Compound(_, [tag, fields @ ..]) if is_tagged => {
                let tag = Decoder { is_name: true, ..self.inner(tag, ()) };
                let fields = (0_usize..).zip(fields).map(|(position, field)| Decoder {
                    is_field: true,
                    ..self.inner(field, (tag.term.name(), position))
                });
                SeqDeserializer::new([tag].into_iter().chain(fields)).deserialize_any(visitor)
            }
            View::Compound("some", [value]) if self.manner.is_buffer() => {
                visitor.visit_some(self.inner(value, ()))
            }
            View::Compound(name, _) if self.manner == Manner::Buffered => {
                self.buffered(name, visitor)
            }
            // The content of an adjacently tagged variant, whose visitor takes no sequence.
            _ if expects(&visitor, "struct variant") => self.numbered_fields(visitor),
            View::Compound(name, _) => {
                if self.manner == Manner::Untagged {
                    // No other reading is safe, but the error is to say what to do.
                    self.readings.note(self.place, Doubt::Untagged, &Term::from(0));
                }
                self.described(name, visitor)
            }
        }
    }

    /// Whether a list is all pairs, as only a map makes it. JSON's keys are distinct texts.
    fn is_map(self) -> bool {
        let mut seen = Set::default();
        let mut is_key = |key: &'term Term| match key.view() {
            View::Atom(text) | View::String(text) => seen.insert(text),
            _ => self.manner != Manner::Typed,
        };
        self.term.as_list().is_some_and(|list| {
            list.iter()
                .all(|pair| matches!(pair.view(), View::Compound("-", [key, _]) if is_key(key)))
        })
    }

    fn atom<V: Visitor<'term>>(self, text: &'term str, visitor: V) -> Result<V::Value> {
        let mut reading = None;
        if self.manner.is_buffer() {
            let doubt = match self.manner {
                Manner::Untagged => Doubt::Untagged,
                _ => Doubt::Buffered { is_field: self.is_field },
            };
            let this = self.inner(self.term, text);
            this.note(doubt);
            reading = self.readings.chosen(this.place);
        }
        match (reading, text) {
            (Some(Reading::Variant(Some(name), _)), _) => visitor.visit_borrowed_str(name),
            (Some(Reading::Unit), _) => visitor.visit_unit(),
            (Some(Reading::Map), _) => self.deserialize_map(visitor),
            (Some(Reading::Nothing), _) => visitor.visit_none(),
            (None, "none") if self.manner == Manner::Buffered => visitor.visit_none(),
            (None, "true" | "false") => visitor.visit_bool(text == "true"),
            (None, "[]") => self.deserialize_seq(visitor),
            _ => visitor.visit_borrowed_str(text),
        }
    }

    /// A compound for serde's buffer. Its name and arity tell its Rust type better than its place.
    fn buffered<V: Visitor<'term>>(self, name: &'term str, visitor: V) -> Result<V::Value> {
        let arguments = self.term.arguments();
        let place = Decoder { place: 0, ..self }.inner(self.term, (name, arguments.len())).place;
        let this = Decoder { place, ..self };
        this.note(Doubt::Buffered { is_field: false });
        let fields = || this.fields_of(arguments);
        let entries: Vec<(Piece, Piece)> = match self.readings.chosen(place) {
            Some(Reading::Poison) => return visitor.visit_bytes(&[0xff]),
            Some(Reading::Described) => return this.described(name, visitor),
            Some(Reading::Sequence) => {
                return SeqDeserializer::new(fields()).deserialize_any(visitor);
            }
            Some(Reading::Variant(rust_name, spread)) => {
                let content = match arguments {
                    [only] if !spread => Piece::Term(this.inner(only, ())),
                    _ => Piece::Arguments(this),
                };
                vec![(Piece::Text(rust_name.unwrap_or(name)), content)]
            }
            // A struct takes the numbers of its fields for their names, and a `Term` needs the name.
            _ => ((0..).map(Piece::Number).zip(fields().map(Piece::Term)))
                .chain([(Piece::Text("functor"), Piece::Text(name))])
                .collect(),
        };
        MapDeserializer::new(entries.into_iter()).deserialize_any(visitor)
    }

    /// A compound as the map `{"functor": Name, "args": Arguments}`.
    fn described<V: Visitor<'term>>(self, name: &'term str, visitor: V) -> Result<V::Value> {
        let entries = [("functor", Piece::Text(name)), ("args", Piece::Arguments(self))];
        visitor.visit_map(MapDeserializer::new(entries.into_iter()))
    }

    fn numbered_fields<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        let fields = (0_u64..).zip(self.fields_of(self.term.arguments()));
        let present = fields.filter(|(_, field)| !field.is_absent());
        MapDeserializer::new(present).deserialize_any(visitor)
    }
}

/// A key or a value of a map that stands for a compound.
enum Piece<'term, 'run> {
    Number(u64),
    Text(&'term str),
    Term(Decoder<'term, 'run>),
    Arguments(Decoder<'term, 'run>),
}

impl<'term> Deserializer<'term> for Piece<'term, '_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        match self {
            Piece::Number(number) => visitor.visit_u64(number),
            Piece::Text(text) => visitor.visit_borrowed_str(text),
            Piece::Term(decoder) => decoder.deserialize_any(visitor),
            Piece::Arguments(decoder) => {
                let fields = decoder.fields_of(decoder.term.arguments());
                let is_field = decoder.manner.is_buffer();
                SeqDeserializer::new(fields.map(|field| Decoder { is_field, ..field }))
                    .deserialize_any(visitor)
            }
        }
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'term>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl<'term> IntoDeserializer<'term, Error> for Piece<'term, '_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
