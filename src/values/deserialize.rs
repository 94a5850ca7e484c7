//! Terms to Rust values, through serde, for types that say what they expect. `untyped` has the
//! others, and `readings` settles what neither can tell at once.

use super::document::{Blank, DOCUMENT};
use super::readings::{Doubt, Place, Reading, Readings, is_named, namesakes};
use super::serialize::snake_case;
use super::{Term, View, foreign};
use crate::engine::{Error, Result};
use foldhash::fast::FixedState;
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, Expected, IntoDeserializer, Visitor};
use std::hash::{BuildHasher, Hash};

#[derive(Clone, Copy)]
pub struct Decoder<'term, 'run> {
    pub(super) term: &'term Term,
    pub(super) depth: usize,
    pub(super) place: Place,
    pub(super) readings: &'run Readings,
    pub(super) manner: Manner,
    /// Whether it is a field by position, which holds `none` if it was skipped.
    pub(super) is_field: bool,
    /// Whether it is a key or a tag, which is text whatever it spells.
    pub(super) is_name: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    Typed,
    /// By the mapping of [`Document`](super::Document).
    Document,
    /// It is a value of a struct with a flattened field.
    Flattened,
    /// It goes into serde's buffer, for a type that is known but not said.
    Buffered,
    /// It goes into serde's buffer, for the first variant that will take it.
    Untagged,
}

impl Manner {
    pub fn is_buffer(self) -> bool {
        matches!(self, Manner::Buffered | Manner::Untagged)
    }
}

type FieldNames = &'static [&'static str];

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// Whether a visitor's account of itself begins with these words.
pub fn expects(visitor: &dyn Expected, words: &str) -> bool {
    let mut start = [0; 24];
    _ = std::io::Write::write_fmt(&mut &mut start[..], format_args!("{visitor}"));
    start.starts_with(words.as_bytes())
}

impl<'term, 'run> Decoder<'term, 'run> {
    /// `name` tells apart the terms of one conversion.
    pub fn new(term: &'term Term, name: &str, readings: &'run Readings) -> Self {
        let place = hash(name);
        let manner = Manner::Typed;
        Decoder { term, depth: 0, place, readings, manner, is_field: false, is_name: false }
    }

    /// The decoder for a subterm. `step` tells it from its siblings, if they differ in type.
    pub(super) fn inner(self, term: &'term Term, step: impl Hash) -> Self {
        let manner = if self.manner == Manner::Flattened { Manner::Typed } else { self.manner };
        let depth = self.depth + 1;
        let place = hash((self.place, step));
        Decoder { term, depth, place, manner, is_field: false, is_name: false, ..self }
    }

    pub(super) fn fields_of(self, terms: &'term [Term]) -> impl Iterator<Item = Self> {
        let field =
            move |(position, term)| Decoder { is_field: true, ..self.inner(term, position) };
        terms.iter().enumerate().map(field)
    }

    pub(super) fn note(self, doubt: Doubt) {
        self.readings.note(self.place, doubt, self.term);
    }

    fn may_be_skipped(self) -> bool {
        self.is_field && self.term.view() == View::Atom("none")
    }

    pub(super) fn is_absent(self) -> bool {
        self.may_be_skipped() && self.readings.chosen(self.place) == Some(Reading::Absent)
    }

    fn mismatch<Value>(self, expected: &dyn Expected) -> Result<Value> {
        if self.may_be_skipped() {
            self.note(Doubt::Misfit);
        }
        let found = match self.term.view() {
            View::Variable(_) => "an unbound variable".into(),
            _ => self.term.abridged(80),
        };
        Err(Error::conversion(format!("expected {expected}, found {found}")))
    }

    fn sequence<V: Visitor<'term>>(
        self,
        terms: Vec<&'term Term>,
        is_uniform: bool,
        visitor: V,
    ) -> Result<V::Value> {
        self.term.check_size(self.depth + 1)?;
        let element = |(position, term)| self.inner(term, if is_uniform { 0 } else { position });
        SeqDeserializer::new(terms.into_iter().enumerate().map(element)).deserialize_any(visitor)
    }

    /// The arguments as the fields of a struct or a variant. `count` includes their aliases.
    fn fields<V: Visitor<'term>>(self, name: &str, count: usize, visitor: V) -> Result<V::Value> {
        let mismatch = || self.mismatch(&format!("{}/{count}", snake_case(name)).as_str());
        let terms = self.term.arguments();
        if !is_named(self.term, name) || terms.len() > count {
            return mismatch();
        }
        self.term.check_size(self.depth + 1)?;
        let mut fields = Fields { rest: self.fields_of(terms), ran_out: false };
        match visitor.visit_seq(&mut fields) {
            _ if fields.ran_out => mismatch(),
            Ok(_) if fields.rest.next().is_some() => mismatch(),
            outcome => outcome,
        }
    }

    fn expect_shape(self, name: &str, arity: usize) -> Result<()> {
        if is_named(self.term, name) && self.term.arguments().len() == arity {
            return Ok(());
        }
        self.mismatch(&format!("{}/{arity}", snake_case(name)).as_str())
    }

    /// The entries of a map. `are_fields` tells that their types depend on their keys.
    fn entries(self, are_fields: bool) -> Result<Vec<(Self, Self)>> {
        self.term.check_size(self.depth + 1)?;
        let entry = |pair: &'term Term| match pair.view() {
            View::Compound("-" | "=", [key, value]) => Some((
                Decoder { is_name: true, ..self.inner(key, ()) },
                self.inner(value, (key.name().filter(|_| are_fields), ())),
            )),
            _ => None,
        };
        let list = if Blank::EmptyMap.is(self.term) { Some(vec![]) } else { self.term.as_list() };
        let entries = list.and_then(|list| list.into_iter().map(entry).collect());
        entries.map_or_else(|| self.mismatch(&"a list of Key-Value pairs"), Ok)
    }

    pub(super) fn number<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        match (self.term.view(), self.term.as_big().map(|big| (big.try_into(), big.try_into()))) {
            (View::Integer(value), _) => visitor.visit_i64(value),
            (View::Float(value), _) => visitor.visit_f64(value),
            (_, Some((Ok::<u128, _>(value), _))) => match value.try_into() {
                Ok(value) => visitor.visit_u64(value),
                Err(_) => visitor.visit_u128(value),
            },
            (_, Some((_, Ok(value)))) => visitor.visit_i128(value),
            _ => self.mismatch(&visitor),
        }
    }
}

macro_rules! integers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
            match self.term.view() {
                View::Float(_) => self.mismatch(&visitor),
                _ => self.number(visitor),
            }
        }
    )*};
}

impl<'term> Deserializer<'term> for Decoder<'term, '_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        self.untyped(visitor)
    }

    fn deserialize_bool<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        match self.term.view() {
            View::Atom(text @ ("true" | "false")) => visitor.visit_bool(text == "true"),
            _ => self.mismatch(&visitor),
        }
    }

    integers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }

    fn deserialize_f64<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        match (self.term.view(), self.term.as_big().map(|big| big.to_f64().value())) {
            (View::Integer(_) | View::Float(_), _) => self.number(visitor),
            (_, Some(value)) if value.is_finite() => visitor.visit_f64(value),
            _ => self.mismatch(&visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        match self.term.to::<f64>() {
            Ok(wide) if wide.is_finite() == (wide as f32).is_finite() => visitor.visit_f64(wide),
            _ => self.mismatch(&visitor),
        }
    }

    fn deserialize_str<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        match self.term.view() {
            View::Atom(text) if self.may_be_skipped() => {
                let outcome = visitor.visit_borrowed_str(text);
                self.note(if outcome.is_ok() { Doubt::TextField } else { Doubt::Misfit });
                outcome
            }
            View::Atom(text) | View::String(text) => visitor.visit_borrowed_str(text),
            _ => self.mismatch(&visitor),
        }
    }

    fn deserialize_string<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_char<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        super::check_depth(self.depth)?;
        match self.term.view() {
            View::Variable(_) => visitor.visit_none(),
            _ if Blank::Null.is(self.term) => visitor.visit_none(),
            _ if self.manner == Manner::Document => visitor.visit_some(self.inner(self.term, ())),
            View::Atom("none") => visitor.visit_none(),
            View::Compound("some", [value]) => visitor.visit_some(self.inner(value, ())),
            _ => visitor.visit_some(self.inner(self.term, ())),
        }
    }

    fn deserialize_unit<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        let is_unit = *self.term == Term::NIL || Blank::Null.is(self.term);
        if is_unit { visitor.visit_unit() } else { self.mismatch(&visitor) }
    }

    fn deserialize_unit_struct<V: Visitor<'term>>(
        self,
        name: &str,
        visitor: V,
    ) -> Result<V::Value> {
        if !Blank::Null.is(self.term) {
            self.expect_shape(name, 0)?;
        }
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'term>>(
        self,
        name: &str,
        visitor: V,
    ) -> Result<V::Value> {
        if name == foreign::TERM {
            return foreign::offer(self.term, || visitor.visit_unit());
        }
        super::check_depth(self.depth)?;
        let manner = if name == DOCUMENT { Manner::Document } else { self.manner };
        visitor.visit_newtype_struct(Decoder { depth: self.depth + 1, manner, ..self })
    }

    fn deserialize_seq<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        match self.term.as_list() {
            Some(elements) => self.sequence(elements, !self.manner.is_buffer(), visitor),
            None => self.mismatch(&"a list"),
        }
    }

    fn deserialize_tuple<V: Visitor<'term>>(self, length: usize, visitor: V) -> Result<V::Value> {
        let mut parts = Vec::new();
        let mut rest = self.term;
        while let (View::Compound(",", [first, more]), true) =
            (rest.view(), parts.len() + 1 < length)
        {
            parts.push(first);
            rest = more;
        }
        let parts = match self.term.view() {
            View::Atom("[]") | View::Compound(".", _) => self.term.as_list(),
            View::Compound(",", [_, _]) => Some([parts, vec![rest]].concat()),
            _ => Some(self.term.arguments().iter().collect()),
        };
        match parts.filter(|parts| parts.len() == length) {
            Some(parts) => self.sequence(parts, false, visitor),
            None => self.mismatch(&visitor),
        }
    }

    fn deserialize_tuple_struct<V>(self, name: &str, arity: usize, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'term>,
    {
        match self.manner {
            Manner::Document => self.deserialize_tuple(arity, visitor),
            _ => self.fields(name, arity, visitor),
        }
    }

    fn deserialize_map<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        // A derived visitor asks for a map only if its struct has a flattened field.
        let is_struct = std::any::type_name::<V>().contains("::__Visitor");
        let mut entries = self.entries(is_struct || self.manner.is_buffer())?;
        for (_, value) in entries.iter_mut().filter(|it| is_struct && it.1.manner == Manner::Typed)
        {
            value.manner = Manner::Flattened;
        }
        MapDeserializer::new(entries.into_iter()).deserialize_any(visitor)
    }

    fn deserialize_struct<V>(self, name: &str, fields: FieldNames, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'term>,
    {
        match self.term.view() {
            View::Atom("[]") | View::Compound("." | "@", _) => {
                MapDeserializer::new(self.entries(true)?.into_iter()).deserialize_any(visitor)
            }
            // This visitor takes a variant without content, and a name as we write it, only by key.
            View::Compound(_, parts @ ([_] | [_, _]))
                if is_named(self.term, name) && expects(&visitor, "adjacently tagged") =>
            {
                let tag = parts[0].name();
                let part = |(&key, part)| (key, self.inner(part, (key, tag)));
                visitor.visit_map(MapDeserializer::new(fields.iter().zip(parts).map(part)))
            }
            _ => self.fields(name, fields.len(), visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'term>>(
        self,
        _: &str,
        names: FieldNames,
        visitor: V,
    ) -> Result<V::Value> {
        self.term.check_size(self.depth + 1)?;
        match self.term.view() {
            View::Compound(".", _) if self.manner == Manner::Document => {
                let entries = self.entries(true)?;
                if entries.len() != 1 {
                    return self.mismatch(&"[Variant-Content]");
                }
                visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(
                    entries.into_iter(),
                )))
            }
            _ => visitor.visit_enum(Variant { decoder: self, names, name: "" }),
        }
    }

    fn deserialize_identifier<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        Decoder { is_name: true, ..self }.untyped(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any!(<V: Visitor<'term>> bytes byte_buf);
}

impl<'term> IntoDeserializer<'term, Error> for Decoder<'term, '_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// The fields of a struct. One that was skipped is missing, so that it gets its default.
struct Fields<Rest> {
    rest: Rest,
    ran_out: bool,
}

impl<'term, 'run, Rest: Iterator<Item = Decoder<'term, 'run>>> de::SeqAccess<'term>
    for Fields<Rest>
{
    type Error = Error;

    fn next_element_seed<Seed: DeserializeSeed<'term>>(
        &mut self,
        seed: Seed,
    ) -> Result<Option<Seed::Value>> {
        let field = self.rest.next();
        self.ran_out |= field.is_none();
        field.filter(|field| !field.is_absent()).map(|field| seed.deserialize(field)).transpose()
    }
}

struct Variant<'term, 'run> {
    decoder: Decoder<'term, 'run>,
    names: FieldNames,
    /// The one that was taken.
    name: &'term str,
}

impl<'term> de::EnumAccess<'term> for Variant<'term, '_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<Seed: DeserializeSeed<'term>>(self, seed: Seed) -> Result<(Seed::Value, Self)> {
        let Variant { decoder: outer, names, .. } = self;
        let mismatch = || {
            let names: Vec<String> = names.iter().map(|name| snake_case(name)).collect();
            outer.mismatch(&format!("one of {}", names.join(", ")).as_str())
        };
        let Some(written) = outer.term.name() else { return mismatch() };
        let decoder = Decoder { depth: outer.depth, ..outer.inner(outer.term, written) };
        let is_exact = outer.manner == Manner::Document && names.contains(&written);
        let mut fitting = namesakes(names, outer.term).filter(|_| !is_exact);
        let name = match (outer.readings.chosen(decoder.place), fitting.next()) {
            (Some(Reading::Variant(Some(name), _)), _) | (_, Some(name)) => name,
            _ if outer.may_be_skipped() => return mismatch(),
            // The enum may have a variant for all other names.
            _ => written,
        };
        let Ok::<_, Error>(variant) = seed.deserialize(name.into_deserializer()) else {
            return mismatch();
        };
        if fitting.next().is_some() {
            // Two names may be aliases of one variant.
            decoder.note(Doubt::Namesakes(names, hash(std::mem::discriminant(&variant))));
        }
        Ok((variant, Variant { decoder, names, name }))
    }
}

impl<'term> de::VariantAccess<'term> for Variant<'term, '_> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        let is_other = !self.names.contains(&self.name);
        if is_other { Ok(()) } else { self.decoder.expect_shape(self.name, 0) }
    }

    fn newtype_variant_seed<Seed: DeserializeSeed<'term>>(self, seed: Seed) -> Result<Seed::Value> {
        self.decoder.expect_shape(self.name, 1)?;
        seed.deserialize(self.decoder.inner(&self.decoder.term.arguments()[0], ()))
    }

    fn tuple_variant<V: Visitor<'term>>(self, arity: usize, visitor: V) -> Result<V::Value> {
        self.decoder.fields(self.name, arity, visitor)
    }

    fn struct_variant<V: Visitor<'term>>(self, fields: FieldNames, visitor: V) -> Result<V::Value> {
        self.decoder.fields(self.name, fields.len(), visitor)
    }
}
