//! A failure in a few lines: its deepest causes, with chosen values hidden.

use super::{Cause, Explanation, Failure, Sort, Step};
use crate::events::{Pattern, Predicate};
use crate::term::{OrderedMap, Set};
use crate::values::{Term, View};
use std::fmt;

/// How many causes are shown.
const MAX_LINES: usize = 8;
/// How many bytes, levels and parts of a goal are shown.
const MAX_BYTES: usize = 120;
const MAX_LEVELS: usize = 6;
const MAX_PARTS: usize = 40;
/// A text of this many bytes is hidden too if it is part of a hidden one, or has one in it.
const MIN_OVERLAP: usize = 8;

/// The goals at which a failure ends, one to a line. [`Explanation::causes`] has an example.
#[derive(Clone)]
pub struct Causes<'why> {
    explanation: &'why Explanation,
    /// The texts of the hidden atoms, strings and numbers.
    hidden: Set<String>,
    /// Whether every value is hidden, because those that were chosen could not be found.
    hides_all: bool,
}

impl Explanation {
    /// The deepest causes of a failure, in the order of the clauses. There are none if the query holds.
    ///
    /// ```
    /// let mut engine = fourport::Engine::new();
    /// engine.load("may(Token) :- session(Token, User), \\+ banned(User).
    ///              may(Token) :- is_master_key(Token).
    ///              session(k3y, eve).  banned(eve).  is_master_key(other).")?;
    /// let why = engine.query("may(Token)")?.bind("Token", "k3y").explain()?;
    /// assert_eq!(why.causes().hide("may/1", 1).lines(), [
    ///     "banned(eve) holds, in may/1 (line 1)",
    ///     "is_master_key(<hidden>) fails, in may/1 (line 2)",
    /// ]);
    /// # Ok::<(), fourport::Error>(())
    /// ```
    pub fn causes(&self) -> Causes<'_> {
        Causes { explanation: self, hidden: Set::default(), hides_all: false }
    }
}

/// A failure and all those inside it, each before its own.
fn failures(explanation: &Explanation) -> impl Iterator<Item = &Failure> {
    let mut pending = Vec::from_iter(&explanation.failure);
    std::iter::from_fn(move || {
        let failure = pending.pop()?;
        pending.extend(failure.inner().rev());
        Some(failure)
    })
}

/// The goals that are known to hold at a failure or in its clauses.
fn steps(failure: &Failure) -> impl Iterator<Item = &Step> {
    let held = failure.reasons.iter().flat_map(|reason| match &reason.cause {
        Cause::Goal { held, .. } => &held[..],
        _ => &[],
    });
    held.chain(&failure.refutation)
}

/// The terms and their subterms. A compound that they share is given once.
fn subterms(mut pending: Vec<&Term>) -> impl Iterator<Item = &Term> {
    let mut seen = Set::default();
    std::iter::from_fn(move || {
        loop {
            let term = pending.pop()?;
            match term.view() {
                View::Compound(_, arguments) if !seen.insert(arguments.as_ptr()) => continue,
                View::Compound(_, arguments) => pending.extend(arguments),
                _ => {}
            }
            return Some(term);
        }
    })
}

/// The text of an atom, a string or a number.
fn constant(term: &Term) -> Option<String> {
    match term.view() {
        View::Variable(_) | View::Compound(..) | View::Atom("[]") => None,
        View::Atom(text) | View::String(text) => Some(text.into()),
        _ => Some(term.to_string()),
    }
}

impl Causes<'_> {
    /// Hides an argument, counted from 1, of the goals and terms with this `name/arity` or `name`.
    /// Its values are hidden wherever else they appear, as [`Causes::hide_value`] does it. If the
    /// explanation has no such argument, or is not complete, every value is hidden.
    pub fn hide(mut self, predicate: &str, argument: usize) -> Self {
        let pattern = Pattern::from(predicate);
        let mut goals = vec![];
        for failure in failures(self.explanation) {
            goals.push(&failure.goal);
            goals.extend(steps(failure).map(|step| &step.goal));
        }
        let values = subterms(goals).filter_map(|term| match term.view() {
            View::Compound(name, arguments) if pattern.has(name, arguments.len()) => {
                arguments.get(argument.checked_sub(1)?)
            }
            _ => None,
        });
        let values = Vec::from_iter(values);
        self.hides_all |= values.is_empty() || !self.explanation.is_complete;
        self.hidden.extend(subterms(values).filter_map(constant));
        self
    }

    /// Hides each atom, string and number of a value. A text of eight bytes or more is hidden as
    /// well where it is part of one of those, or has one in it. What a program computes from the
    /// value in other ways is not recognised.
    pub fn hide_value(mut self, value: impl Into<Term>) -> Self {
        self.hidden.extend(subterms(vec![&value.into()]).filter_map(constant));
        self
    }

    /// A line for each of the first eight causes, and one that counts the rest.
    pub fn lines(&self) -> Vec<String> {
        let is_deepest = |failure: &&Failure| failure.inner().next().is_none();
        let mut causes = failures(self.explanation).filter(is_deepest);
        let mut lines = OrderedMap::default();
        while lines.len() < MAX_LINES
            && let Some(cause) = causes.next()
        {
            lines.insert(self.line(cause), ());
        }
        let rest = causes.count();
        let rest = (rest > 0).then(|| format!("and {rest} more"));
        let is_partial = !self.explanation.holds && !self.explanation.is_complete;
        let note = is_partial.then(|| "some causes may be left out".into());
        lines.into_keys().chain(rest).chain(note).collect()
    }

    fn line(&self, failure: &Failure) -> String {
        let proved = Vec::from_iter(failure.refutation.iter().filter(|step| step.depth == 1));
        let words = match proved[..] {
            [step] if failure.sort == Sort::Negation => {
                format!("{} holds", self.text(&step.goal, &step.predicate))
            }
            _ => format!("{} fails", self.text(&failure.goal, &failure.predicate)),
        };
        match &failure.site {
            Some(site) => format!("{words}, in {site}"),
            None => words,
        }
    }

    fn text(&self, goal: &Term, predicate: &Predicate) -> String {
        match goal.view() {
            View::Atom(_) if predicate.arity == 0 => goal.to_string(),
            View::Compound(..) => {
                self.masked(goal, MAX_LEVELS, &mut { MAX_PARTS }).abridged(MAX_BYTES)
            }
            _ => format!("a call of {predicate}"),
        }
    }

    /// A copy of the start of a term, without its hidden values.
    fn masked(&self, term: &Term, levels: usize, parts: &mut usize) -> Term {
        *parts = parts.saturating_sub(1);
        match term.view() {
            View::Compound(..) if levels == 0 || *parts == 0 => Term::atom("..."),
            View::Compound(".", [head, tail]) => {
                let head = self.masked(head, levels - 1, parts);
                Term::list_with_tail([head], self.masked(tail, levels, parts))
            }
            View::Compound(name, arguments) => {
                Term::compound(name, arguments.iter().map(|it| self.masked(it, levels - 1, parts)))
            }
            // A variable's name is written as it is, without quotes.
            _ if constant(term).is_some_and(|text| self.is_hidden(&text)) => {
                Term::variable("<hidden>")
            }
            _ => term.clone(),
        }
    }

    fn is_hidden(&self, text: &str) -> bool {
        let overlaps = |part: &str, whole: &str| part.len() >= MIN_OVERLAP && whole.contains(part);
        self.hides_all
            || self.hidden.contains(text)
            || self.hidden.iter().any(|hidden| overlaps(text, hidden) || overlaps(hidden, text))
    }
}

impl fmt::Display for Causes<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.lines().iter().try_for_each(|line| writeln!(formatter, "{line}"))
    }
}

/// Shows only the lines, so that logging it gives no hidden value away.
impl fmt::Debug for Causes<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_list().entries(self.lines()).finish()
    }
}
