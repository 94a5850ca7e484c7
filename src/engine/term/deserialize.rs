//! Terms to Rust values, through serde.

use super::serialize::snake_case;
use super::{Term, View, foreign};
use crate::engine::{Error, Result};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, Expected, IntoDeserializer, Visitor};

#[derive(Clone, Copy)]
pub struct Decoder<'term> {
    term: &'term Term,
    depth: usize,
}

type FieldNames = &'static [&'static str];

impl<'term> Decoder<'term> {
    pub fn new(term: &'term Term) -> Self {
        Decoder { term, depth: 0 }
    }

    fn inner(self, term: &'term Term) -> Self {
        Decoder { term, depth: self.depth + 1 }
    }

    fn mismatch<Value>(self, expected: &dyn Expected) -> Result<Value> {
        let found = match self.term.view() {
            View::Variable(_) => "an unbound variable".into(),
            _ => self.term.abridged(80),
        };
        Err(Error::conversion(format!("expected {expected}, found {found}")))
    }

    fn sequence<V: Visitor<'term>>(
        self,
        terms: impl IntoIterator<Item = &'term Term>,
        visitor: V,
    ) -> Result<V::Value> {
        self.term.check_size(self.depth + 1)?;
        SeqDeserializer::new(terms.into_iter().map(|term| self.inner(term)))
            .deserialize_any(visitor)
    }

    fn is_named(self, rust_name: &str) -> bool {
        matches!(self.term.view(), View::Atom(name) | View::String(name) | View::Compound(name, _)
            if name == rust_name || name == snake_case(rust_name))
    }

    /// The arguments as the fields of a struct or a variant.
    fn fields<V: Visitor<'term>>(self, name: &str, arity: usize, visitor: V) -> Result<V::Value> {
        if self.is_named(name) && self.term.arguments().len() == arity {
            return self.sequence(self.term.arguments(), visitor);
        }
        self.mismatch(&format!("{}/{arity}", snake_case(name)).as_str())
    }
}

/// Methods that take only the terms that match a pattern.
macro_rules! only {
    ($pattern:pat => $($method:ident)*) => {$(
        fn $method<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
            match self.term.view() {
                $pattern => self.deserialize_any(visitor),
                _ => self.mismatch(&visitor),
            }
        }
    )*};
}

impl<'term> Deserializer<'term> for Decoder<'term> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        match self.term.view() {
            View::Variable(_) => visitor.visit_unit(),
            View::Integer(value) => visitor.visit_i64(value),
            View::Float(value) => visitor.visit_f64(value),
            View::BigInteger => {
                match self.term.as_big().map(|big| (big.try_into(), big.try_into())) {
                    Some((Ok::<u128, _>(value), _)) => match value.try_into() {
                        Ok(value) => visitor.visit_u64(value),
                        Err(_) => visitor.visit_u128(value),
                    },
                    Some((_, Ok(value))) => visitor.visit_i128(value),
                    _ => self.mismatch(&visitor),
                }
            }
            View::Atom(text @ ("true" | "false")) => visitor.visit_bool(text == "true"),
            View::Atom("[]") | View::Compound(".", [_, _]) => self.deserialize_seq(visitor),
            View::Atom(text) | View::String(text) => visitor.visit_borrowed_str(text),
            View::Compound(..) => visitor.visit_map(Described { decoder: self, given: 0 }),
        }
    }

    only!(View::Atom("true" | "false") => deserialize_bool);
    only!(View::Integer(_) | View::BigInteger =>
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128);

    fn deserialize_f64<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        match (self.term.view(), self.term.as_big().map(|big| big.to_f64().value())) {
            (View::Integer(_) | View::Float(_), _) => self.deserialize_any(visitor),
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
            View::Variable(_) | View::Atom("none") => visitor.visit_none(),
            View::Compound("some", [value]) => visitor.visit_some(self.inner(value)),
            _ => visitor.visit_some(self.inner(self.term)),
        }
    }

    fn deserialize_unit<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        if *self.term == Term::NIL { visitor.visit_unit() } else { self.mismatch(&visitor) }
    }

    fn deserialize_unit_struct<V: Visitor<'term>>(
        self,
        name: &str,
        visitor: V,
    ) -> Result<V::Value> {
        self.fields(name, 0, de::IgnoredAny).and_then(|_| visitor.visit_unit())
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
        visitor.visit_newtype_struct(self.inner(self.term))
    }

    fn deserialize_seq<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        match self.term.as_list() {
            Some(elements) => self.sequence(elements, visitor),
            None => self.mismatch(&"a list"),
        }
    }

    fn deserialize_tuple<V: Visitor<'term>>(self, length: usize, visitor: V) -> Result<V::Value> {
        let (mut parts, mut rest) = (Vec::new(), self.term);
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
            Some(parts) => self.sequence(parts, visitor),
            None => self.mismatch(&visitor),
        }
    }

    fn deserialize_tuple_struct<V>(self, name: &str, arity: usize, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'term>,
    {
        self.fields(name, arity, visitor)
    }

    fn deserialize_map<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        self.term.check_size(self.depth + 1)?;
        let entry = |pair: &'term Term| match pair.view() {
            View::Compound("-" | "=", [key, value]) => Some((self.inner(key), self.inner(value))),
            _ => None,
        };
        match self.term.as_list().and_then(|list| list.into_iter().map(entry).collect()) {
            Some::<Vec<_>>(entries) => {
                MapDeserializer::new(entries.into_iter()).deserialize_any(visitor)
            }
            None => self.mismatch(&"a list of Key-Value pairs"),
        }
    }

    fn deserialize_struct<V>(self, name: &str, fields: FieldNames, visitor: V) -> Result<V::Value>
    where
        V: Visitor<'term>,
    {
        match self.term.view() {
            View::Atom("[]") | View::Compound(".", _) => self.deserialize_map(visitor),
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
        if let Some(name) = names.iter().find(|name| self.is_named(name)) {
            return visitor.visit_enum(Variant { decoder: self, name });
        }
        let names: Vec<String> = names.iter().map(|name| snake_case(name)).collect();
        self.mismatch(&format!("one of {}", names.join(", ")).as_str())
    }

    fn deserialize_ignored_any<V: Visitor<'term>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any!(<V: Visitor<'term>> bytes byte_buf identifier);
}

impl<'term> IntoDeserializer<'term, Error> for Decoder<'term> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

struct Variant<'term> {
    decoder: Decoder<'term>,
    name: &'static str,
}

impl<'term> de::EnumAccess<'term> for Variant<'term> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<Seed: DeserializeSeed<'term>>(self, seed: Seed) -> Result<(Seed::Value, Self)> {
        seed.deserialize(self.name.into_deserializer()).map(|variant| (variant, self))
    }
}

impl<'term> de::VariantAccess<'term> for Variant<'term> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        self.decoder.fields(self.name, 0, de::IgnoredAny).map(drop)
    }

    fn newtype_variant_seed<Seed: DeserializeSeed<'term>>(self, seed: Seed) -> Result<Seed::Value> {
        self.decoder.fields(self.name, 1, de::IgnoredAny)?;
        seed.deserialize(self.decoder.inner(&self.decoder.term.arguments()[0]))
    }

    fn tuple_variant<V: Visitor<'term>>(self, arity: usize, visitor: V) -> Result<V::Value> {
        self.decoder.fields(self.name, arity, visitor)
    }

    fn struct_variant<V: Visitor<'term>>(self, fields: FieldNames, visitor: V) -> Result<V::Value> {
        self.decoder.fields(self.name, fields.len(), visitor)
    }
}

/// A compound as the map `{"functor": Name, "args": Arguments}`, for types that take anything.
struct Described<'term> {
    decoder: Decoder<'term>,
    given: usize,
}

impl<'term> de::MapAccess<'term> for Described<'term> {
    type Error = Error;

    fn next_key_seed<Seed: DeserializeSeed<'term>>(
        &mut self,
        seed: Seed,
    ) -> Result<Option<Seed::Value>> {
        self.given += 1;
        let key = ["functor", "args"].get(self.given - 1);
        key.map(|key| seed.deserialize(key.into_deserializer())).transpose()
    }

    fn next_value_seed<Seed: DeserializeSeed<'term>>(&mut self, seed: Seed) -> Result<Seed::Value> {
        let Decoder { term, depth } = self.decoder;
        term.check_size(depth + 1)?;
        match term.view() {
            View::Compound(name, _) if self.given == 1 => {
                seed.deserialize(name.into_deserializer())
            }
            _ => {
                let arguments = term.arguments().iter().map(|term| self.decoder.inner(term));
                seed.deserialize(SeqDeserializer::new(arguments))
            }
        }
    }
}
