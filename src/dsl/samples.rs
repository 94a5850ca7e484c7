//! Making values of a type out of nothing, through its `Deserialize`.
//!
//! Numbers are 1, and options and collections are empty. What has to be chosen is the variant of
//! each enum inside, since some lead on for ever, and the text for each type that parses one. If a
//! value cannot be made, the last choice is changed and it is tried again.

use serde::de::value::{BorrowedStrDeserializer, Error, MapDeserializer};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, Error as _, Expected, Visitor};

/// A text for each of the commonest types that parse one.
const TEXTS: [&str; 9] = [
    "1",
    "00000000-0000-0000-0000-000000000000",
    "2000-01-01T00:00:00Z",
    "2000-01-01T00:00:00",
    "2000-01-01",
    "00:00:00",
    "a:a",
    "0.0.0.0",
    "0.0.0.0:1",
];
const DEEPEST: usize = 24;
const MOST_TRIES: usize = 10_000;

/// What serde says of the fields of a value.
#[derive(Clone, Copy)]
pub enum Layout {
    Struct(&'static [&'static str]),
    /// Of a tuple struct, or of a variant with no names for its fields.
    Tuple(usize),
    /// Of a struct with one field and no name for it.
    Newtype,
    Other,
}

/// A value for each variant of an enum, or one of any other type.
pub fn samples<Value: Deserialize<'static>>() -> Vec<Result<(Value, Layout), Error>> {
    let mut found = Vec::new();
    let mut variants = 1;
    while found.len() < variants {
        let mut search = Search { variant: found.len(), variants, layout: None, choices: vec![] };
        let mut outcome = Value::deserialize(Sampler { search: &mut search, depth: 0 });
        for _ in 0..MOST_TRIES {
            if outcome.is_ok() || !search.change_last_choice() {
                break;
            }
            outcome = Value::deserialize(Sampler { search: &mut search, depth: 0 });
        }
        variants = search.variants;
        found.push(outcome.map(|value| (value, search.layout.unwrap_or(Layout::Other))));
    }
    found
}

struct Search {
    /// The variant that is wanted of the outermost value, and how many it has.
    variant: usize,
    variants: usize,
    layout: Option<Layout>,
    /// In the order in which they came up.
    choices: Vec<Choice>,
}

/// Every value of one type gets the same choice.
struct Choice {
    /// What the type says that it expects.
    subject: String,
    taken: usize,
    count: usize,
}

impl Search {
    fn choose(&mut self, subject: &dyn Expected, count: usize) -> usize {
        let subject = subject.to_string();
        let known = self.choices.iter().find(|it| it.subject == subject && it.count == count);
        known.map(|choice| choice.taken).unwrap_or_else(|| {
            self.choices.push(Choice { subject, taken: 0, count });
            0
        })
    }

    fn change_last_choice(&mut self) -> bool {
        while self.choices.pop_if(|choice| choice.taken + 1 >= choice.count).is_some() {}
        self.choices.last_mut().map(|choice| choice.taken += 1).is_some()
    }
}

struct Sampler<'search> {
    search: &'search mut Search,
    depth: usize,
}

impl<'search> Sampler<'search> {
    /// The sampler for the parts of a value with this layout.
    fn enter(self, layout: Layout) -> Result<Sampler<'search>, Error> {
        if self.depth == 0 {
            self.search.layout = Some(layout);
        } else if self.depth > DEEPEST {
            return Err(Error::custom("it is nested without end"));
        }
        Ok(Sampler { depth: self.depth + 1, ..self })
    }

    fn parts<Seen: Visitor<'static>>(
        self,
        layout: Layout,
        count: usize,
        visitor: Seen,
    ) -> Result<Seen::Value, Error> {
        visitor.visit_seq(Parts { sampler: self.enter(layout)?, count })
    }
}

type Name = &'static str;

macro_rules! constants {
    ($($($method:ident)* => $visit:ident($($value:expr)?);)*) => {
        $(constants!(@each [$($method)*] $visit($($value)?));)*
    };
    (@each [$($method:ident)*] $visit:ident $arguments:tt) => {$(
        fn $method<Seen: Visitor<'static>>(self, visitor: Seen) -> Result<Seen::Value, Error> {
            visitor.$visit $arguments
        }
    )*};
}

impl Deserializer<'static> for Sampler<'_> {
    type Error = Error;

    constants! {
        deserialize_any => visit_u64(1);
        deserialize_bool => visit_bool(false);
        deserialize_f32 deserialize_f64 => visit_f64(1.0);
        deserialize_char => visit_char('a');
        deserialize_bytes deserialize_byte_buf => visit_borrowed_bytes(&[]);
        deserialize_option => visit_none();
        deserialize_unit => visit_unit();
        deserialize_map => visit_map(MapDeserializer::new(std::iter::empty::<((), ())>()));
    }

    serde::forward_to_deserialize_any! {
        <Seen: Visitor<'static>> i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 identifier ignored_any
    }

    fn deserialize_str<Seen: Visitor<'static>>(self, visitor: Seen) -> Result<Seen::Value, Error> {
        let choice = self.search.choose(&visitor, TEXTS.len());
        visitor.visit_borrowed_str(TEXTS[choice])
    }

    fn deserialize_string<Seen: Visitor<'static>>(
        self,
        visitor: Seen,
    ) -> Result<Seen::Value, Error> {
        self.deserialize_str(visitor)
    }

    fn deserialize_seq<Seen: Visitor<'static>>(self, visitor: Seen) -> Result<Seen::Value, Error> {
        self.parts(Layout::Other, 0, visitor)
    }

    fn deserialize_tuple<Seen: Visitor<'static>>(
        self,
        length: usize,
        visitor: Seen,
    ) -> Result<Seen::Value, Error> {
        self.parts(Layout::Other, length, visitor)
    }

    fn deserialize_unit_struct<Seen: Visitor<'static>>(
        self,
        _: Name,
        visitor: Seen,
    ) -> Result<Seen::Value, Error> {
        self.enter(Layout::Tuple(0))?;
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<Seen: Visitor<'static>>(
        self,
        _: Name,
        visitor: Seen,
    ) -> Result<Seen::Value, Error> {
        visitor.visit_newtype_struct(self.enter(Layout::Newtype)?)
    }

    fn deserialize_tuple_struct<Seen: Visitor<'static>>(
        self,
        _: Name,
        length: usize,
        visitor: Seen,
    ) -> Result<Seen::Value, Error> {
        self.parts(Layout::Tuple(length), length, visitor)
    }

    fn deserialize_struct<Seen: Visitor<'static>>(
        self,
        _: Name,
        fields: &'static [Name],
        visitor: Seen,
    ) -> Result<Seen::Value, Error> {
        self.parts(Layout::Struct(fields), fields.len(), visitor)
    }

    fn deserialize_enum<Seen: Visitor<'static>>(
        self,
        _: Name,
        variants: &'static [Name],
        visitor: Seen,
    ) -> Result<Seen::Value, Error> {
        let choice = if self.depth == 0 {
            self.search.variants = variants.len();
            self.search.variant
        } else {
            self.search.choose(&visitor, variants.len())
        };
        let name = variants.get(choice).ok_or_else(|| Error::custom("an enum has no variants"))?;
        visitor.visit_enum(Variant { sampler: self, name })
    }
}

struct Parts<'search> {
    sampler: Sampler<'search>,
    count: usize,
}

impl de::SeqAccess<'static> for Parts<'_> {
    type Error = Error;

    fn next_element_seed<Seed: DeserializeSeed<'static>>(
        &mut self,
        seed: Seed,
    ) -> Result<Option<Seed::Value>, Error> {
        let Some(left) = self.count.checked_sub(1) else { return Ok(None) };
        self.count = left;
        let Sampler { search, depth } = &mut self.sampler;
        seed.deserialize(Sampler { search, depth: *depth }).map(Some)
    }
}

struct Variant<'search> {
    sampler: Sampler<'search>,
    name: Name,
}

impl<'search> de::EnumAccess<'static> for Variant<'search> {
    type Error = Error;
    type Variant = Sampler<'search>;

    fn variant_seed<Seed: DeserializeSeed<'static>>(
        self,
        seed: Seed,
    ) -> Result<(Seed::Value, Sampler<'search>), Error> {
        Ok((seed.deserialize(BorrowedStrDeserializer::new(self.name))?, self.sampler))
    }
}

impl de::VariantAccess<'static> for Sampler<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        self.enter(Layout::Tuple(0)).map(drop)
    }

    fn newtype_variant_seed<Seed: DeserializeSeed<'static>>(
        self,
        seed: Seed,
    ) -> Result<Seed::Value, Error> {
        seed.deserialize(self.enter(Layout::Tuple(1))?)
    }

    fn tuple_variant<Seen: Visitor<'static>>(
        self,
        length: usize,
        visitor: Seen,
    ) -> Result<Seen::Value, Error> {
        self.parts(Layout::Tuple(length), length, visitor)
    }

    fn struct_variant<Seen: Visitor<'static>>(
        self,
        fields: &'static [Name],
        visitor: Seen,
    ) -> Result<Seen::Value, Error> {
        self.parts(Layout::Struct(fields), fields.len(), visitor)
    }
}
