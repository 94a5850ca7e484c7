//! Terms to Rust values, through serde, in one pass.
//!
//! A plain type says at each step what it expects, and is read by position. A type that does not
//! say, such as an untagged enum, can only go by names, so it is read inside a `Document` and
//! refused elsewhere. JSON's own values are read anywhere.

use super::depth::{READ_DEPTH, check_depth};
use super::document::{Blank, DOCUMENT};
use super::serialize::snake_case;
use super::term::{Node, Term, View};
use super::{foreign, json};
use crate::messages::{Error, Result};
use crate::term::{Dict, Set};
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{
    self, Deserialize, DeserializeSeed, Deserializer, Expected, IntoDeserializer, Visitor,
};
use std::mem::discriminant;

type Names = &'static [&'static str];

/// How the error ends if a value was expected where the term has a variable.
const UNBOUND: &str = "found an unbound variable";

pub fn is_unbound(error: &Error) -> bool {
    error.message().ends_with(UNBOUND)
}

/// What an unbound variable means.
#[derive(Clone, Copy, PartialEq)]
enum Unbound {
    /// It is `None`, or JSON's null.
    Nothing,
    Error,
    /// The term is a pattern, so it could be any value, and reading ends there.
    Anything,
}

impl Term {
    /// The term as a Rust value, by the [table above](Term#rust-values-as-terms).
    ///
    /// ```
    /// let term: fourport::Term = "[tea-2, cake-300]".parse()?;
    /// assert_eq!(term.to::<Vec<(&str, u16)>>()?, [("tea", 2), ("cake", 300)]);
    /// assert!(term.to::<Vec<(&str, u8)>>().is_err());
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn to<'term, Value: Deserialize<'term>>(&'term self) -> Result<Value> {
        Value::deserialize(Decoder::new(self, false))
    }

    /// Reads a pattern. It gives `None` if that fits the type as far as its first variable.
    pub(crate) fn to_first_variable<'term, Value: Deserialize<'term>>(
        &'term self,
    ) -> Result<Option<Value>> {
        match Value::deserialize(Decoder { unbound: Unbound::Anything, ..Decoder::new(self, true) })
        {
            Err(error) if is_unbound(&error) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// Whether the term's name is this Rust name, as it is or in `snake_case`.
    fn is_named(&self, rust_name: &str) -> bool {
        self.name().is_some_and(|name| name == rust_name || name == snake_case(rust_name))
    }
}

#[derive(Clone, Copy)]
pub struct Decoder<'term> {
    term: &'term Term,
    depth: usize,
    is_document: bool,
    is_key: bool,
    is_in_dict: bool,
    unbound: Unbound,
}

impl<'term> Decoder<'term> {
    /// A strict decoder takes no unbound variable for `None`.
    pub fn new(term: &'term Term, is_strict: bool) -> Self {
        let unbound = if is_strict { Unbound::Error } else { Unbound::Nothing };
        Decoder { term, unbound, depth: 0, is_document: false, is_key: false, is_in_dict: false }
    }

    fn inner(self, term: &'term Term) -> Self {
        Decoder { term, depth: self.depth + 1, is_key: false, ..self }
    }

    /// A dict has the atom `null` where JSON has its null.
    fn is_null(self) -> bool {
        Blank::Null.is(self.term) || self.is_in_dict && self.term.view() == View::Atom("null")
    }

    fn is_dict(self) -> bool {
        matches!(self.term.view(), View::Compound(Dict::NAME, _))
    }

    fn mismatch(self, expected: &dyn Expected) -> Error {
        if self.is_open() {
            return Error::conversion(format!("expected {expected}, {UNBOUND}"));
        }
        Error::conversion(format!("expected {expected}, found {}", self.term.abridged(80)))
    }

    /// Whether the term is a variable, or in a pattern a list with one as an element or as its tail.
    fn is_open(self) -> bool {
        let is_variable = |term: &Term| matches!(term.0, Node::Variable(_));
        let mut rest = self.term;
        while self.unbound == Unbound::Anything
            && let Node::Pair(_, parts) = &rest.0
        {
            rest = &parts[usize::from(!is_variable(&parts[0]))];
        }
        is_variable(rest)
    }

    fn wrong_shape(self, name: &str, arity: usize) -> Error {
        self.mismatch(&format!("{}/{arity}", snake_case(name)).as_str())
    }

    fn expect_shape(self, name: &str, arity: usize) -> Result<()> {
        let fits = self.term.is_named(name) && self.term.arguments().len() == arity;
        if fits { Ok(()) } else { Err(self.wrong_shape(name, arity)) }
    }

    fn sequence<V: Visitor<'term>>(self, terms: Vec<&'term Term>, visitor: V) -> Result<V::Value> {
        self.term.check_size(self.depth + 1)?;
        SeqDeserializer::new(terms.into_iter().map(|term| self.inner(term)))
            .deserialize_any(visitor)
    }

    /// The arguments as the fields of a struct or a variant. `count` includes their aliases.
    fn fields<V: Visitor<'term>>(self, name: &str, count: usize, visitor: V) -> Result<V::Value> {
        self.expect_shape(name, count)?;
        self.fields_or(name, count, visitor, |error| error)
    }

    /// The same for fields that have names. Serde leaves some of those out without saying so.
    fn named_fields<V>(self, name: &str, fields: Names, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'term>,
    {
        self.fields_or(name, fields.len(), visitor, |error| Error::needs_names(error.message()))
    }

    fn fields_or<V: Visitor<'term>>(
        self,
        name: &str,
        count: usize,
        visitor: V,
        too_few: fn(Error) -> Error,
    ) -> Result<V::Value> {
        let terms = self.term.arguments();
        if !self.term.is_named(name) || terms.len() > count {
            return Err(self.wrong_shape(name, count));
        }
        self.term.check_size(self.depth + 1)?;
        let mut fields = Fields { owner: self, rest: terms.iter(), ran_out: false };
        match visitor.visit_seq(&mut fields) {
            // A default must not fill the gap, since any of the fields may be the missing one.
            _ if fields.ran_out => Err(too_few(self.wrong_shape(name, count))),
            Ok(_) if fields.rest.len() > 0 => Err(self.wrong_shape(name, count)),
            outcome => outcome,
        }
    }

    /// The keys and values, if the term is a map.
    fn entries(self) -> Option<Vec<(Self, Self)>> {
        if let Some((_, entries)) = self.term.as_dict() {
            let key = |key| Decoder { is_key: true, ..self.inner(key) };
            let value = |value| Decoder { is_in_dict: true, ..self.inner(value) };
            return Some(entries.into_iter().map(|entry| (key(entry.0), value(entry.1))).collect());
        }
        let entry = |pair: &'term Term| match pair.view() {
            View::Compound("-" | "=", [key, value]) => {
                Some((Decoder { is_key: true, ..self.inner(key) }, self.inner(value)))
            }
            _ => None,
        };
        let list = if Blank::EmptyMap.is(self.term) { vec![] } else { self.term.as_list()? };
        list.into_iter().map(entry).collect()
    }

    fn number<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        let big = self.term.as_big();
        match self.term.view() {
            View::Integer(value) => visitor.visit_i64(value),
            View::Float(value) => visitor.visit_f64(value),
            _ if let Some(Ok(value)) = big.map(u64::try_from) => visitor.visit_u64(value),
            _ if let Some(Ok(value)) = big.map(u128::try_from) => visitor.visit_u128(value),
            _ if let Some(Ok(value)) = big.map(i128::try_from) => visitor.visit_i128(value),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    /// A number for one of JSON's own types. If they cannot hold it, it is a map that says so.
    fn json_number<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        if let Some(number) = json::exact_integer(self.term) {
            return number.deserialize_any(visitor).map_err(json::error);
        }
        match foreign::beyond_json(self.term) {
            Some(entry) => visitor.visit_map(MapDeserializer::new([entry].into_iter())),
            None => self.number(visitor),
        }
    }

    /// A list for a type that has not said what it expects. Only a map makes a list of pairs.
    fn list_or_map<V: Visitor<'term>>(self, is_json: bool, visitor: V) -> Result<V::Value> {
        let mut keys = Set::default();
        let mut is_key = |key: &'term Term| match key.view() {
            View::Atom(text) | View::String(text) => keys.insert(text),
            _ => !is_json,
        };
        let is_entry =
            |pair: &'term Term| matches!(pair.view(), View::Compound("-", [key, _]) if is_key(key));
        if !self.term.as_list().is_some_and(|list| list.into_iter().all(is_entry)) {
            return self.deserialize_seq(visitor);
        }
        self.untyped_map(visitor)
    }

    fn untyped_map<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        let entries = self.entries().unwrap_or_default();
        let is_used = |key: &&str| entries.iter().any(|entry| entry.0.term.name() == Some(key));
        match [json::NUMBER, json::RAW_VALUE].into_iter().find(is_used) {
            Some(key) => Err(Error::conversion(format!("serde_json reserves the key {key}"))),
            None => self.deserialize_map(visitor),
        }
    }
}

macro_rules! integers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
            match self.term.view() {
                View::Float(_) => Err(self.mismatch(&visitor)),
                _ => self.number(visitor),
            }
        }
    )*};
}

macro_rules! forward {
    ($($method:ident => $target:ident),*) => {$(
        fn $method<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
            self.$target(visitor)
        }
    )*};
}

impl<'term> Deserializer<'term> for Decoder<'term> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        let is_json = json::is_json::<V::Value>();
        if !is_json && !self.is_document {
            if self.unbound == Unbound::Anything {
                return Err(Error::conversion(UNBOUND));
            }
            return Err(Error::needs_names(
                "a type that is untagged, tagged or flattened cannot be read by position",
            ));
        }
        match self.term.view() {
            _ if matches!(self.term.0, Node::Nil) => self.deserialize_seq(visitor),
            _ if matches!(self.term.0, Node::Pair(..)) => self.list_or_map(is_json, visitor),
            _ if self.is_dict() => self.untyped_map(visitor),
            _ if self.is_null() => visitor.visit_unit(),
            _ if Blank::EmptyMap.is(self.term) => self.deserialize_map(visitor),
            View::Variable(_) if self.unbound == Unbound::Nothing => visitor.visit_unit(),
            View::Variable(_) => Err(self.mismatch(&visitor)),
            View::Atom(word @ ("true" | "false")) => visitor.visit_bool(word == "true"),
            View::Atom(text) | View::String(text) => visitor.visit_borrowed_str(text),
            View::Compound(name, _) => {
                let entries = [("functor", Piece::Name(name)), ("args", Piece::Arguments(self))];
                visitor.visit_map(MapDeserializer::new(entries.into_iter()))
            }
            _ if is_json => self.json_number(visitor),
            _ => self.number(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        match self.term.view() {
            View::Atom(word @ ("true" | "false")) => visitor.visit_bool(word == "true"),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    integers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }

    fn deserialize_f64<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        match self.term.as_big().map(|big| big.to_f64().value()) {
            Some(value) if value.is_finite() => visitor.visit_f64(value),
            _ => self.number(visitor),
        }
    }

    fn deserialize_f32<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        match self.term.to::<f64>() {
            Ok(wide) if wide.is_finite() == (wide as f32).is_finite() => visitor.visit_f64(wide),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    fn deserialize_str<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        match self.term.view() {
            View::Atom(text) | View::String(text) => visitor.visit_borrowed_str(text),
            _ => Err(self.mismatch(&visitor)),
        }
    }

    forward! {
        deserialize_string => deserialize_str, deserialize_char => deserialize_str,
        deserialize_bytes => deserialize_seq, deserialize_byte_buf => deserialize_seq
    }

    fn deserialize_option<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        check_depth(self.depth, READ_DEPTH)?;
        match self.term.view() {
            View::Variable(_) if self.unbound == Unbound::Nothing => visitor.visit_none(),
            View::Variable(_) => Err(self.mismatch(&visitor)),
            _ if self.is_null() => visitor.visit_none(),
            View::Atom("none") if !self.is_document => visitor.visit_none(),
            View::Compound("some", [value]) if !self.is_document => {
                visitor.visit_some(self.inner(value))
            }
            _ if self.unbound == Unbound::Anything && !self.is_document => {
                let found = self.term.abridged(80);
                Err(Error::conversion(format!("expected none or some/1, found {found}")))
            }
            _ => visitor.visit_some(self.inner(self.term)),
        }
    }

    fn deserialize_unit<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        let is_unit = *self.term == Term::NIL || self.is_null();
        if is_unit { visitor.visit_unit() } else { Err(self.mismatch(&visitor)) }
    }

    fn deserialize_unit_struct<V>(self, name: &str, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'term>,
    {
        if !Blank::Null.is(self.term) {
            self.expect_shape(name, 0)?;
        }
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V>(self, name: &'static str, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'term>,
    {
        if name == foreign::TERM {
            return foreign::offer(self.term, || visitor.visit_unit());
        }
        if name == json::RAW_VALUE {
            let value = serde_json::Value::deserialize(self)?;
            return value.deserialize_newtype_struct(name, visitor).map_err(json::error);
        }
        check_depth(self.depth, READ_DEPTH)?;
        let is_document = self.is_document || name == DOCUMENT;
        visitor.visit_newtype_struct(Decoder { is_document, ..self.inner(self.term) })
    }

    fn deserialize_seq<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        let elements = self.term.as_list().ok_or_else(|| self.mismatch(&"a list"))?;
        self.sequence(elements, visitor)
    }

    fn deserialize_tuple<V: Visitor<'term>>(self, length: usize, visitor: V) -> Result<V::Value> {
        let mut parts = Vec::new();
        let mut rest = self.term;
        while parts.len() + 1 < length
            && let View::Compound(",", [first, more]) = rest.view()
        {
            parts.push(first);
            rest = more;
        }
        let parts = match self.term.view() {
            _ if matches!(self.term.0, Node::Nil | Node::Pair(..)) => self.term.as_list(),
            View::Compound(",", [_, _]) => Some([parts, vec![rest]].concat()),
            _ => Some(self.term.arguments().iter().collect()),
        };
        match parts.filter(|parts| parts.len() == length) {
            Some(parts) => self.sequence(parts, visitor),
            None => Err(self.mismatch(&visitor)),
        }
    }

    fn deserialize_tuple_struct<V>(self, name: &str, arity: usize, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'term>,
    {
        match self.is_document {
            true => self.deserialize_tuple(arity, visitor),
            false => self.fields(name, arity, visitor),
        }
    }

    fn deserialize_map<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        self.term.check_size(self.depth + 1)?;
        let entries =
            self.entries().ok_or_else(|| self.mismatch(&"a list of Key-Value pairs, or a dict"))?;
        MapDeserializer::new(entries.into_iter()).deserialize_any(visitor)
    }

    fn deserialize_struct<V>(self, name: &str, fields: Names, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'term>,
    {
        let is_list = matches!(self.term.0, Node::Nil | Node::Pair(..));
        if is_list || self.is_dict() || Blank::EmptyMap.is(self.term) {
            return self.deserialize_map(visitor);
        }
        self.named_fields(name, fields, visitor)
    }

    fn deserialize_enum<V>(self, _: &str, names: Names, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'term>,
    {
        self.term.check_size(self.depth + 1)?;
        if !(self.is_document && matches!(self.term.0, Node::Pair(..))) {
            return visitor.visit_enum(Variant { decoder: self, names, name: "" });
        }
        let entries = self.entries().filter(|entries| entries.len() == 1);
        let entries = entries.ok_or_else(|| self.mismatch(&"[Variant-Content]"))?;
        visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(entries.into_iter())))
    }

    fn deserialize_identifier<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        match self.term.view() {
            View::Atom(text) | View::String(text) if self.is_key => {
                visitor.visit_borrowed_str(text)
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }
}

impl<'term> IntoDeserializer<'term, Error> for Decoder<'term> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// The arguments of a compound, as the fields of a struct or a variant.
struct Fields<'term> {
    owner: Decoder<'term>,
    rest: std::slice::Iter<'term, Term>,
    ran_out: bool,
}

impl<'term> de::SeqAccess<'term> for Fields<'term> {
    type Error = Error;

    fn next_element_seed<Seed>(&mut self, seed: Seed) -> Result<Option<Seed::Value>>
    where
        Seed: DeserializeSeed<'term>,
    {
        let field = self.rest.next();
        self.ran_out |= field.is_none();
        field.map(|field| seed.deserialize(self.owner.inner(field))).transpose()
    }
}

/// An atom or a compound as a variant of an enum.
struct Variant<'term> {
    decoder: Decoder<'term>,
    /// Those of the enum's variants, with their aliases.
    names: Names,
    /// The one that was taken.
    name: &'term str,
}

impl Variant<'_> {
    /// The Rust names that the term's name may stand for.
    fn candidates(&self) -> Vec<&'static str> {
        let Decoder { term, is_document, .. } = self.decoder;
        match self.names.iter().find(|&&name| is_document && term.name() == Some(name)) {
            Some(exact) => vec![exact],
            None => self.names.iter().copied().filter(|name| term.is_named(name)).collect(),
        }
    }

    fn ambiguity(&self, candidates: &[&str]) -> Error {
        let found = self.decoder.term.abridged(80);
        Error::needs_names(format_args!("{found} could be {}", candidates.join(" or ")))
    }

    fn mismatch(&self) -> Error {
        let names: Vec<String> = self.names.iter().map(|name| snake_case(name)).collect();
        self.decoder.mismatch(&format!("one of {}", names.join(", ")).as_str())
    }
}

impl<'term> Variant<'term> {
    /// Takes the variant with this name. Without one, the enum may have a variant for all others.
    fn take<Seed>(self, name: Option<&'static str>, seed: Seed) -> Result<(Seed::Value, Self)>
    where
        Seed: DeserializeSeed<'term>,
    {
        let name = name.or(self.decoder.term.name()).ok_or_else(|| self.mismatch())?;
        let variant: Result<Seed::Value> = seed.deserialize(name.into_deserializer());
        Ok((variant.map_err(|_| self.mismatch())?, Variant { name, ..self }))
    }
}

impl<'term> de::EnumAccess<'term> for Variant<'term> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<Seed: DeserializeSeed<'term>>(self, seed: Seed) -> Result<(Seed::Value, Self)> {
        let candidates = self.candidates();
        if candidates.len() > 1 {
            return Err(self.ambiguity(&candidates));
        }
        self.take(candidates.first().copied(), seed)
    }

    /// Derived code comes this way. Unlike a seed, its key can be made more than once, which shows
    /// whether several candidates are aliases of one variant.
    fn variant<Key: Deserialize<'term>>(self) -> Result<(Key, Self)> {
        let candidates = self.candidates();
        if candidates.windows(2).any(|pair| !are_aliases::<Key>(pair[0], pair[1])) {
            return Err(self.ambiguity(&candidates));
        }
        self.take(candidates.first().copied(), std::marker::PhantomData)
    }
}

/// Whether two names mean the same field or variant. `Key` is the enum that serde derives for those.
pub fn are_aliases<'term, Key: Deserialize<'term>>(first: &str, second: &str) -> bool {
    let key = |name: &str| {
        let key: Result<Key> = Key::deserialize(name.into_deserializer());
        key.ok().map(|key| discriminant(&key))
    };
    key(first) == key(second)
}

impl<'term> de::VariantAccess<'term> for Variant<'term> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        let is_other = !self.names.contains(&self.name);
        if is_other { Ok(()) } else { self.decoder.expect_shape(self.name, 0) }
    }

    fn newtype_variant_seed<Seed: DeserializeSeed<'term>>(self, seed: Seed) -> Result<Seed::Value> {
        self.decoder.expect_shape(self.name, 1)?;
        seed.deserialize(self.decoder.inner(&self.decoder.term.arguments()[0]))
    }

    fn tuple_variant<V: Visitor<'term>>(self, arity: usize, visitor: V) -> Result<V::Value> {
        self.decoder.fields(self.name, arity, visitor)
    }

    fn struct_variant<V: Visitor<'term>>(self, fields: Names, visitor: V) -> Result<V::Value> {
        self.decoder.named_fields(self.name, fields, visitor)
    }
}

/// A value of the map `{"functor": Name, "args": Arguments}`, which is how JSON sees a compound.
enum Piece<'term> {
    Name(&'term str),
    Arguments(Decoder<'term>),
}

impl<'term> Deserializer<'term> for Piece<'term> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        match self {
            Piece::Name(name) => visitor.visit_borrowed_str(name),
            Piece::Arguments(owner) => {
                owner.sequence(owner.term.arguments().iter().collect(), visitor)
            }
        }
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'term>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

impl<'term> IntoDeserializer<'term, Error> for Piece<'term> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
