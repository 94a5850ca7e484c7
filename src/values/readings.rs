//! Settling what a term means where its Rust type does not say at once.
//!
//! The mapping by position gives some values the same term: `none` is `None`, a text, or a field
//! that was skipped; `mb` is `Mb` or `MB`. And for flattened, tagged and untagged types, serde reads
//! a term into a buffer before it says which type it wants. So the decoder notes each doubt and
//! takes the likeliest reading. If the conversion fails, it runs again with as few other readings
//! as will do. If it succeeds, it is tried with each rival reading, and refused if that does too.
//! A term that raises no doubt is converted once.

use super::serialize::snake_case;
use super::{Term, View};
use crate::engine::{Error, Result};
use crate::term::OrderedMap;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// How many more subterms than its own a conversion may read in all its further runs.
const PATIENCE: usize = 1 << 18;
/// How many further runs a conversion may always have.
const FEW_RUNS: usize = 32;

const ADVICE: &str = "pass the value in `fourport::Document`, which keeps its names";

/// Names a place in the Rust type. Subterms with the same one are read in the same way.
pub type Place = u64;

/// What a visitor said was wrong, as far as another reading might mend it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Complaint {
    #[default]
    Other,
    Option,
    Boolean,
    Sequence,
    Number,
    /// The name is not one of these variants.
    Variant(&'static [&'static str]),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    /// A field that was skipped.
    Absent,
    Text,
    Nothing,
    Unit,
    Map,
    Sequence,
    /// A compound as `{"functor": ..., "args": ...}`.
    Described,
    /// A variant, by its Rust name once that is known, and whether its content is a sequence.
    Variant(Option<&'static str>, bool),
    /// What no type takes, to see from the error who would have read it.
    Poison,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    /// A field holds `none`, which its type does not take.
    Misfit,
    /// A field holds `none`, which its type takes as text.
    TextField,
    /// A field holds `none`, and its type is JSON's, whose text would have been a string.
    JsonField,
    /// Several of these variants have the term's name; and which variant the one chosen meant.
    Namesakes(&'static [&'static str], u64),
    /// It goes into serde's buffer, and may be a field by position.
    Buffered { is_field: bool },
    /// It goes into the buffer of an untagged enum.
    Untagged,
}

type Plan = BTreeMap<Place, Reading>;

/// One run of a conversion: the readings to take, and the doubts that it meets.
#[derive(Default)]
pub struct Readings {
    plan: Plan,
    doubts: RefCell<Option<OrderedMap<Place, (Doubt, Term)>>>,
}

impl Readings {
    pub fn chosen(&self, place: Place) -> Option<Reading> {
        self.plan.get(&place).copied()
    }

    pub fn note(&self, place: Place, doubt: Doubt, term: &Term) {
        self.doubts
            .borrow_mut()
            .get_or_insert_default()
            .entry(place)
            .or_insert((doubt, term.clone()));
    }
}

type Doubts = OrderedMap<Place, (Doubt, Term)>;

/// Runs a conversion of terms of this weight until its doubts are settled.
#[inline]
pub fn settle<Value>(weight: u32, convert: impl Fn(&Readings) -> Result<Value>) -> Result<Value> {
    let readings = Readings::default();
    let outcome = convert(&readings);
    let Some(doubts) = readings.doubts.into_inner() else { return outcome };
    let runs_left = FEW_RUNS + PATIENCE / (64 + weight as usize);
    Search { convert: &convert, runs_left }.finish(outcome, doubts)
}

struct Search<'convert, Value> {
    convert: &'convert dyn Fn(&Readings) -> Result<Value>,
    runs_left: usize,
}

impl<Value> Search<'_, Value> {
    fn run(&mut self, plan: &Plan) -> Option<(Result<Value>, Doubts)> {
        self.runs_left = self.runs_left.checked_sub(1)?;
        let readings = Readings { plan: plan.clone(), ..Readings::default() };
        Some(((self.convert)(&readings), readings.doubts.into_inner().unwrap_or_default()))
    }

    fn finish(&mut self, outcome: Result<Value>, doubts: Doubts) -> Result<Value> {
        let first_error = match outcome {
            Ok(value) => return self.verify(value, Plan::new(), doubts),
            Err(error) => error,
        };
        let is_buffered =
            doubts.values().any(|it| matches!(it.0, Doubt::Buffered { .. } | Doubt::Untagged));
        let mut pending = VecDeque::from([(Plan::new(), first_error.complaint(), doubts)]);
        let mut tried = BTreeSet::new();
        'search: while let Some((plan, complaint, doubts)) = pending.pop_front() {
            for (&place, (doubt, term)) in doubts.iter().rev() {
                for reading in other_readings(*doubt, term, plan.get(&place), complaint) {
                    let plan = with(&plan, place, reading);
                    if tried.insert(plan.clone()) {
                        match self.run(&plan) {
                            None => break 'search,
                            Some((Ok(_), _)) if self.hides_fields(&plan) => {}
                            Some((Ok(value), doubts)) => return self.verify(value, plan, doubts),
                            Some((Err(error), doubts)) => {
                                pending.push_back((plan, error.complaint(), doubts));
                            }
                        }
                    }
                }
            }
        }
        Err(match is_buffered {
            true => Error::conversion(format!(
                "{}; if it came from Rust, {ADVICE}",
                first_error.message()
            )),
            false => first_error,
        })
    }

    /// Whether some compound that the plan reads as a variant would do with any name. Then what
    /// took it was a struct whose fields are all optional, and it has found none of them.
    fn hides_fields(&mut self, plan: &Plan) -> bool {
        let mut unnamed = plan.iter().filter(|entry| matches!(entry.1, Reading::Variant(None, _)));
        unnamed.any(|(&place, _)| {
            let renamed = with(plan, place, Reading::Variant(Some(""), true));
            self.run(&renamed).is_none_or(|run| run.0.is_ok())
        })
    }

    /// Refuses the value if another could have made the same term.
    fn verify(&mut self, mut value: Value, mut plan: Plan, doubts: Doubts) -> Result<Value> {
        for (&place, (doubt, term)) in &doubts {
            let refusal = |reason: &str| {
                Error::conversion(format!("{} {reason}; {ADVICE}", term.abridged(80)))
            };
            let mut run = |reading| {
                let outcome = self.run(&with(&plan, place, reading));
                outcome.ok_or_else(|| {
                    refusal("is one of too many parts that could be read in two ways")
                })
            };
            match (*doubt, term.view()) {
                (Doubt::JsonField, _) => {
                    if let Ok(without) = run(Reading::Absent)?.0 {
                        value = without;
                        plan = with(&plan, place, Reading::Absent);
                    }
                }
                (Doubt::TextField, _) if run(Reading::Absent)?.0.is_ok() => {
                    return Err(refusal("is either that text or a field that was skipped"));
                }
                (Doubt::Untagged, View::Atom("none"))
                    if !plan.contains_key(&place) && run(Reading::Nothing)?.0.is_ok() =>
                {
                    return Err(refusal("fits an untagged enum both as text and as `None`"));
                }
                (Doubt::Namesakes(names, _), _) => {
                    for name in namesakes(names, term) {
                        let (outcome, rivals) = run(Reading::Variant(Some(name), false))?;
                        if outcome.is_ok() && rivals.get(&place).is_some_and(|it| it.0 != *doubt) {
                            let names: Vec<&str> = namesakes(names, term).collect();
                            return Err(refusal(&format!("could be {}", names.join(" or "))));
                        }
                    }
                }
                (Doubt::Buffered { .. }, View::Compound(..))
                    if run(Reading::Poison)?
                        .0
                        .is_err_and(|it| it.message().contains("untagged")) =>
                {
                    return Err(refusal("does not say which variant of an untagged enum it is"));
                }
                _ => {}
            }
        }
        Ok(value)
    }
}

fn with(plan: &Plan, place: Place, reading: Reading) -> Plan {
    plan.iter().map(|(&place, &reading)| (place, reading)).chain([(place, reading)]).collect()
}

/// The Rust names that the term's name may stand for.
pub fn namesakes(
    names: &'static [&'static str],
    term: &Term,
) -> impl Iterator<Item = &'static str> + Clone {
    names.iter().copied().filter(|name| is_named(term, name))
}

pub fn is_named(term: &Term, rust_name: &str) -> bool {
    term.name().is_some_and(|name| name == rust_name || name == snake_case(rust_name))
}

/// The readings that might answer a complaint, for a term that has been given `chosen`.
fn other_readings(
    doubt: Doubt,
    term: &Term,
    chosen: Option<&Reading>,
    complaint: Complaint,
) -> Vec<Reading> {
    use Reading::{Absent, Described, Map, Nothing, Sequence, Text, Unit, Variant};
    let is_untagged = doubt == Doubt::Untagged;
    let is_about = |kind: Complaint| complaint == kind || is_untagged;
    let named = |names| match namesakes(names, term).collect::<Vec<_>>()[..] {
        [only] => Some(only),
        _ => None,
    };
    match (doubt, term.view(), chosen, complaint) {
        (_, _, Some(&Variant(None, spread)), Complaint::Variant(names)) => {
            Vec::from_iter(named(names).map(|name| Variant(Some(name), spread)))
        }
        (_, View::Atom(_), Some(Text), Complaint::Variant(names)) => {
            Vec::from_iter(named(names).map(|name| Variant(Some(name), false)))
        }
        (_, _, Some(_), _) | (Doubt::TextField | Doubt::JsonField, ..) => vec![],
        (Doubt::Misfit, ..) => vec![Absent],
        (Doubt::Namesakes(names, _), ..) => {
            namesakes(names, term).map(|name| Variant(Some(name), false)).collect()
        }
        (_, View::Atom("none"), ..) if is_untagged => vec![Nothing],
        (Doubt::Buffered { is_field }, View::Atom("none"), _, Complaint::Option) => {
            // As text, it could as well be a field that was skipped.
            if is_field { vec![] } else { vec![Text] }
        }
        (_, View::Atom("true" | "false"), ..) if is_about(Complaint::Boolean) => vec![Text],
        (_, View::Atom("[]"), ..) if is_about(Complaint::Sequence) => vec![Map, Unit, Text],
        // These are variants only once they have failed as text, which would take any name.
        (_, View::Atom("none" | "true" | "false"), ..) => vec![],
        (_, View::Atom(_), _, Complaint::Variant(names)) => {
            Vec::from_iter(named(names).map(|name| Variant(Some(name), false)))
        }
        (_, View::Compound(..), _, Complaint::Other) => {
            vec![Sequence, Variant(None, false), Variant(None, true)]
        }
        // JSON's values take no numbers for keys.
        (_, View::Compound(..), _, Complaint::Number) => vec![Described],
        _ => vec![],
    }
}
