//! One answer: the values of a query's variables, and their conversion to a row.

use crate::machine::Machine;
use crate::messages::{Error, Refusal, Result};
use crate::term::Cell;
use crate::values::{Decoder, Exporter, Term, Wide, are_aliases};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use std::fmt;
use std::sync::Arc;

/// The values of a query's variables in one answer. Those that start with `_` are left out.
///
/// It owns its terms, so it outlives the query. It serializes as a map from names to terms. An
/// answer with a cyclic value is an error, since no Rust value can hold one.
///
/// ```
/// let mut engine = fourport::Engine::new();
/// let answer = engine.query("X = f(Y), _Z = 1, N is 6 * 7")?.first()?.expect("an answer");
/// assert_eq!(answer.to_string(), "X = f(Y), Y = Y, N = 42");
/// assert_eq!(answer.get::<u8>("N")?, 42);
/// assert_eq!(answer.term("X"), Some(&"f(Y)".parse()?));
/// assert_eq!(answer.iter().map(|(name, _)| name).collect::<Vec<_>>(), ["X", "Y", "N"]);
/// # Ok::<(), fourport::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Answer {
    bindings: Vec<Binding>,
    residual_goals: Vec<Term>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Binding {
    name: Arc<str>,
    term: Term,
    is_parameter: bool,
    /// Whether it comes from a strict engine.
    is_strict: bool,
}

impl Binding {
    fn decoder(&self) -> Decoder<'_> {
        Decoder::new(&self.term, self.is_strict)
    }

    fn read<'answer, Seed: DeserializeSeed<'answer>>(
        &'answer self,
        seed: Seed,
    ) -> Result<Seed::Value> {
        self.explain(seed.deserialize(self.decoder()))
    }

    fn explain<Value>(&self, outcome: Result<Value>) -> Result<Value> {
        let context = || format!("cannot convert {} = {}", self.name, self.term.abridged(200));
        outcome.map_err(|error| error.in_context(&context()))
    }
}

impl Answer {
    /// Copies out the values of the variables with these names, and the list of the goals that wait.
    pub(super) fn read(
        machine: &Machine,
        names: &[(Arc<str>, Cell)],
        (values, goals): (&[Cell], Cell),
        parameters: &[(Arc<str>, Term)],
    ) -> Result<Answer> {
        let variables = names.iter().zip(values);
        let mut exporter = Exporter::new(&machine.heap, &machine.atoms);
        variables.clone().for_each(|((name, _), &value)| exporter.name(value, name));
        let mut bindings = Vec::with_capacity(names.len());
        for ((name, _), &value) in variables.filter(|((name, _), _)| !name.starts_with('_')) {
            let given = parameters.iter().find(|parameter| parameter.0 == *name);
            let term = given.map_or_else(|| exporter.export(value), |given| given.1.clone());
            if exporter.cyclic {
                return Err(Error::conversion(format!(
                    "{name} = {} is cyclic",
                    term.abridged(200)
                )));
            }
            bindings.push(Binding {
                name: name.clone(),
                term,
                is_parameter: given.is_some(),
                is_strict: machine.flags.strict,
            });
        }
        let goals = machine.heap.elements(goals).unwrap_or_default().into_iter();
        Ok(Answer { bindings, residual_goals: goals.map(|goal| exporter.export(goal)).collect() })
    }

    /// The goals and constraints that still wait on the query's variables. The answer holds only
    /// for values that satisfy them.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// let answer = engine.query("dif(Drink, tea)")?.first()?.expect("an answer");
    /// assert_eq!(answer.residual_goals(), ["dif(Drink, tea)".parse()?]);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn residual_goals(&self) -> &[Term] {
        &self.residual_goals
    }

    /// A variable's value as a Rust value, by the [table](Term#rust-values-as-terms) at [`Term`].
    pub fn get<'answer, Value: Deserialize<'answer>>(&'answer self, name: &str) -> Result<Value> {
        let missing = || Error::conversion(format!("the answer has no variable {name}"));
        let binding = self.binding(name).ok_or_else(missing)?;
        binding.explain(Value::deserialize(binding.decoder()))
    }

    /// A variable's value.
    pub fn term(&self, name: &str) -> Option<&Term> {
        self.binding(name).map(|binding| &binding.term)
    }

    /// The variables with their values, in the query's order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Term)> {
        self.bindings.iter().map(|binding| (&*binding.name, &binding.term))
    }

    /// The whole answer as one Rust value.
    ///
    /// | Type | Takes |
    /// |---|---|
    /// | a struct | for each field the variable of that name, as `first_name` takes `FirstName`; a field that has none is an error |
    /// | a tuple | the variables in order, with or without the [bound](super::Query::bind) ones |
    /// | a map | every variable, by name |
    /// | any other, or one of these that does not fit | the only variable that was not bound |
    ///
    /// ```
    /// #[derive(serde::Deserialize)]
    /// struct Split<'a> { front: &'a str, back_part: &'a str }
    ///
    /// let mut engine = fourport::Engine::new();
    /// let answer = engine.query("Front-BackPart = tea-pot")?.first()?.expect("an answer");
    /// let split: Split = answer.to()?;
    /// assert_eq!((split.front, split.back_part), answer.to()?);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn to<'answer, Row: Deserialize<'answer>>(&'answer self) -> Result<Row> {
        Row::deserialize(Whole { answer: self, reads_all: false })
    }

    /// As [`Answer::to`]. With `reads_all`, a variable that is neither bound nor read is an error,
    /// since it may be a parameter that was forgotten.
    pub(super) fn to_row<Row: DeserializeOwned>(&self, reads_all: bool) -> Result<Row> {
        Row::deserialize(Whole { answer: self, reads_all })
    }

    fn binding(&self, name: &str) -> Option<&Binding> {
        self.bindings.iter().find(|binding| &*binding.name == name)
    }

    fn outputs(&self) -> impl Iterator<Item = &Binding> {
        self.bindings.iter().filter(|binding| !binding.is_parameter)
    }

    fn only_output(&self, expected: &dyn de::Expected) -> Result<&Binding> {
        let mut outputs = self.outputs();
        outputs.next().filter(|_| outputs.next().is_none()).ok_or_else(|| {
            let names: Vec<&str> = self.outputs().map(|binding| &*binding.name).collect();
            let names = if names.is_empty() { "none".into() } else { names.join(", ") };
            Error::conversion(format!(
                "expected {expected}, but the query's variables are: {names}"
            ))
        })
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let parts: Vec<_> = self.iter().map(|(name, term)| format!("{name} = {term}")).collect();
        formatter.pad(&if parts.is_empty() { "true".into() } else { parts.join(", ") })
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(name, term)| (name, Wide(term))))
    }
}

/// An answer as a row.
struct Whole<'answer> {
    answer: &'answer Answer,
    reads_all: bool,
}

impl Whole<'_> {
    /// Refuses an output that the row leaves out, if it may leave out none.
    fn check_unread(&self, is_read: impl Fn(&Binding) -> bool) -> Result<()> {
        match self.answer.outputs().find(|output| self.reads_all && !is_read(output)) {
            Some(unread) => Err(Refusal::Unbound(&unread.name).into()),
            None => Ok(()),
        }
    }
}

/// Methods that go to the answer's only output.
macro_rules! single {
    ($($method:ident($($argument:ident: $kind:ty),*))*) => {$(
        fn $method<V: Visitor<'answer>>(self, $($argument: $kind,)* visitor: V) -> Result<V::Value> {
            let binding = self.answer.only_output(&visitor)?;
            binding.explain(binding.decoder().$method($($argument,)* visitor))
        }
    )*};
}

type Name = &'static str;

impl<'answer> Deserializer<'answer> for Whole<'answer> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'answer>>(self, visitor: V) -> Result<V::Value> {
        let entries = self.answer.bindings.iter().map(|binding| (&*binding.name, binding));
        visitor.visit_map(Columns { entries, value: None })
    }

    fn deserialize_struct<V>(
        self,
        name: Name,
        fields: &'static [Name],
        visitor: V,
    ) -> Result<V::Value>
    where
        V: Visitor<'answer>,
    {
        let letters =
            |name: &'answer str| name.chars().filter(|&c| c != '_').flat_map(char::to_lowercase);
        let variable_for = |field: Name| {
            let similar =
                || self.answer.bindings.iter().find(|it| letters(&it.name).eq(letters(field)));
            self.answer.binding(field).or_else(similar)
        };
        let entries = fields.iter().filter_map(|&field| Some((field, variable_for(field)?)));
        match self.answer.only_output(&visitor) {
            Ok(only) if !entries.clone().any(|entry| entry.1.name == only.name) => {
                only.explain(only.decoder().deserialize_struct(name, fields, visitor))
            }
            _ => {
                let columns = Columns { entries: entries.clone(), value: None };
                let unnamed = fields.iter().copied().filter(|field| variable_for(field).is_none());
                let named = fields.iter().copied().filter(|field| variable_for(field).is_some());
                let mut fields = Fields { columns, named, unnamed, stray: None };
                let row = visitor.visit_map(&mut fields)?;
                if let Some(field) = fields.stray {
                    return Err(Refusal::StrayField(name, field).into());
                }
                self.check_unread(|output| entries.clone().any(|it| it.1.name == output.name))?;
                Ok(row)
            }
        }
    }

    fn deserialize_tuple<V: Visitor<'answer>>(self, length: usize, visitor: V) -> Result<V::Value> {
        let outputs = self.answer.outputs().count();
        let only = (outputs == 1 && length != 1).then(|| self.answer.outputs().next()).flatten();
        // A lone output that is itself such a tuple wins over counting the parameters in.
        let fits =
            |only: &&Binding| only.decoder().deserialize_tuple(length, de::IgnoredAny).is_ok();
        if outputs == length || self.answer.bindings.len() == length && only.filter(fits).is_none()
        {
            let wanted =
                self.answer.bindings.iter().filter(|it| outputs != length || !it.is_parameter);
            return visitor.visit_seq(Columns { entries: wanted.map(|it| ("", it)), value: None });
        }
        let only = self.answer.only_output(&visitor)?;
        only.explain(only.decoder().deserialize_tuple(length, visitor))
    }

    fn deserialize_unit<V: Visitor<'answer>>(self, visitor: V) -> Result<V::Value> {
        self.check_unread(|_| false)?;
        visitor.visit_unit()
    }

    single! {
        deserialize_bool() deserialize_char() deserialize_f32() deserialize_f64()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf()
        deserialize_option() deserialize_seq() deserialize_identifier()
        deserialize_unit_struct(name: Name) deserialize_newtype_struct(name: Name)
        deserialize_tuple_struct(name: Name, arity: usize)
        deserialize_enum(name: Name, variants: &'static [Name])
    }

    serde::forward_to_deserialize_any!(<V: Visitor<'answer>> map ignored_any);
}

/// Bindings under the keys by which a row knows them.
struct Columns<'answer, Entries> {
    entries: Entries,
    value: Option<&'answer Binding>,
}

impl<'answer, Entries> de::MapAccess<'answer> for Columns<'answer, Entries>
where
    Entries: Iterator<Item = (&'answer str, &'answer Binding)>,
{
    type Error = Error;

    fn next_key_seed<Seed: DeserializeSeed<'answer>>(
        &mut self,
        seed: Seed,
    ) -> Result<Option<Seed::Value>> {
        let Some((key, binding)) = self.entries.next() else { return Ok(None) };
        self.value = Some(binding);
        seed.deserialize(de::value::BorrowedStrDeserializer::new(key)).map(Some)
    }

    fn next_value_seed<Seed: DeserializeSeed<'answer>>(
        &mut self,
        seed: Seed,
    ) -> Result<Seed::Value> {
        self.value
            .ok_or_else(|| Error::conversion("a value was asked for before its key"))?
            .read(seed)
    }
}

impl<'answer, Entries> de::SeqAccess<'answer> for Columns<'answer, Entries>
where
    Entries: Iterator<Item = (&'answer str, &'answer Binding)>,
{
    type Error = Error;

    fn next_element_seed<Seed: DeserializeSeed<'answer>>(
        &mut self,
        seed: Seed,
    ) -> Result<Option<Seed::Value>> {
        self.entries.next().map(|(_, binding)| binding.read(seed)).transpose()
    }
}

/// The columns of a struct. Serde would quietly give `None` or a default to a field that has no
/// column, so this looks for such a field.
struct Fields<Columns, Named, Unnamed> {
    columns: Columns,
    /// The fields and aliases that name a variable, and those that name none.
    named: Named,
    unnamed: Unnamed,
    stray: Option<Name>,
}

impl<'answer, Columns, Named, Unnamed> de::MapAccess<'answer> for Fields<Columns, Named, Unnamed>
where
    Columns: de::MapAccess<'answer, Error = Error>,
    Named: Iterator<Item = Name> + Clone,
    Unnamed: Iterator<Item = Name>,
{
    type Error = Error;

    /// Derived code comes this way, and its key's type tells a field from an alias of another.
    fn next_key<Key: Deserialize<'answer>>(&mut self) -> Result<Option<Key>> {
        let named = &self.named;
        let is_stray = |&field: &Name| !named.clone().any(|other| are_aliases::<Key>(field, other));
        self.stray = self.stray.or_else(|| self.unnamed.find(is_stray));
        self.columns.next_key()
    }

    fn next_key_seed<Seed>(&mut self, seed: Seed) -> Result<Option<Seed::Value>>
    where
        Seed: DeserializeSeed<'answer>,
    {
        self.columns.next_key_seed(seed)
    }

    fn next_value_seed<Seed>(&mut self, seed: Seed) -> Result<Seed::Value>
    where
        Seed: DeserializeSeed<'answer>,
    {
        self.columns.next_value_seed(seed)
    }
}
