//! Finding the recursion that is using up memory.
//!
//! Compiled code keeps no arguments in its frames. So once a query has used half of the memory that
//! it had, the next few calls run in traced form, and what they show is kept in case the rest
//! goes too.

use super::{Event, Inspector, Kind, Predicate, Site, Slip};
use crate::term::Map;
use std::fmt;

/// How many ports a sample looks at. It must not itself use up what memory is left.
const MIN_SAMPLE: usize = 100;
const MAX_SAMPLE: usize = 6000;
const BYTES_PER_PORT: usize = 2048;
/// The stack grows in steps, so memory may run out with this much still to spare.
const LAST_STRETCH: usize = 3 << 19;
/// How often a goal must enclose itself to be a recursion.
const MIN_DEPTH: usize = 12;

#[derive(Clone, Debug)]
struct Call {
    goal: String,
    predicate: Predicate,
    site: Option<Site>,
    shape: Option<u64>,
    slip: Option<Slip>,
}

/// The recursion that ran when memory was running out. It displays as a diagnosis.
#[derive(Clone, Debug, Default)]
pub struct Runaway {
    /// The memory in use at which to take the next sample; 0 until the query's first safe point.
    due_at: usize,
    ports_left: usize,
    /// The sample's running goals, outermost first.
    path: Vec<Call>,
    /// Those of the sample before, in case memory runs out during this one.
    earlier: Vec<Call>,
    /// The depth of the first of them.
    base: usize,
}

/// A [`Runaway`] in words.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnosis {
    /// Which predicate recurses, and through which clause.
    pub cause: String,
    /// What its calls showed.
    pub sign: String,
    /// How to mend it, if the calls tell.
    pub help: Option<String>,
}

impl Runaway {
    /// Starts a sample if one is due, and tells whether it did.
    #[inline]
    pub(crate) fn consider(&mut self, used: usize, limit: usize) -> bool {
        if used <= self.due_at {
            return false;
        }
        let is_due = self.due_at > 0;
        let spare = limit.saturating_sub(used);
        self.due_at = used + (spare / 2).min(spare.saturating_sub(LAST_STRETCH)).max(limit / 8);
        if !is_due || spare < MIN_SAMPLE * BYTES_PER_PORT {
            return false;
        }
        self.earlier = std::mem::take(&mut self.path);
        self.ports_left = MAX_SAMPLE.min(spare / BYTES_PER_PORT);
        self.base = usize::MAX;
        true
    }

    /// Keeps the diagnosis, which the engine's tidying after a query must not lose.
    pub(crate) fn rearm(&mut self) {
        self.due_at = 0;
        self.ports_left = 0;
    }

    /// Ends the sample because memory has run out.
    pub(crate) fn interrupt(&mut self) {
        if std::mem::take(&mut self.ports_left) > 0 && self.path.len() < self.earlier.len() {
            self.path = std::mem::take(&mut self.earlier);
        }
    }

    pub(crate) fn is_sampling(&self) -> bool {
        self.ports_left > 0
    }

    pub(crate) fn see(&mut self, event: &Event, query: &mut dyn Inspector) {
        self.ports_left -= 1;
        self.base = self.base.min(event.depth);
        self.path.truncate(event.depth - self.base);
        if matches!(event.kind, Kind::Call | Kind::Redo) {
            let Event { goal, predicate, site, .. } = event.clone();
            let shape =
                query.shape().filter(|_| !event.built_in && matches!(event.kind, Kind::Call));
            let slip = if event.built_in { None } else { query.slip(0) };
            self.path.push(Call { goal, predicate, site, shape, slip });
        }
    }

    /// The first goal came from compiled code, so it has neither a site nor names.
    fn calls(&self) -> impl DoubleEndedIterator<Item = &Call> {
        self.path.iter().skip(1)
    }

    /// The goal that is most often among the running ones: the call that recurses.
    pub fn site(&self) -> Option<&Site> {
        let key = |site: &Site| (site.clause.predicate.clone(), site.clause.number, site.position);
        let sites = || self.calls().filter_map(|call| call.site.as_ref());
        let mut counts = Map::<_, usize>::default();
        sites().for_each(|site| *counts.entry(key(site)).or_default() += 1);
        sites()
            .rev()
            .max_by_key(|site| counts[&key(site)])
            .filter(|site| counts[&key(site)] >= MIN_DEPTH)
    }

    /// A goal that is the same as one that encloses it, but for its variables' names, and that one.
    pub fn repetition(&self) -> Option<[&str; 2]> {
        let mut seen = Map::default();
        self.calls().find_map(|call| Some([&*call.goal, seen.insert(call.shape?, &*call.goal)?]))
    }

    /// What went wrong, in words, if a recursion was found.
    pub fn diagnosis(&self) -> Option<Diagnosis> {
        let site = self.site()?;
        let looping = &site.clause.predicate;
        let clause = &site.clause;
        if let Some([inner, outer]) = self.repetition() {
            let kind = if site.position == Some(0) { " (left recursion)" } else { "" };
            return Some(Diagnosis {
                cause: format!("{looping} loops through {clause}"),
                sign: format!(
                    "the call {inner} repeats its ancestor {outer}, so it gets no closer to an answer{kind}"
                ),
                help: Some(format!(
                    "add `:- table {looping}.` before its clauses, so that a call which repeats waits for answers"
                )),
            });
        }
        let cause = format!("{looping} recurses ever deeper through {clause}");
        let passed = |call: &Call| match call.slip.clone()? {
            Slip::Passed { expression } => Some(expression),
            _ => None,
        };
        if let Some(expression) = self.calls().rev().take(MIN_DEPTH).find_map(passed) {
            return Some(Diagnosis {
                cause,
                sign: format!(
                    "{expression} is not evaluated, so each call gets a longer term in place of a number"
                ),
                help: Some(format!(
                    "write `Value is {expression}` before the call, and pass Value"
                )),
            });
        }
        let calls = self.calls().filter(|call| call.predicate == *looping).take(3);
        let abridged = |call: &Call| match call.goal.char_indices().nth(80) {
            Some((end, _)) => format!("{}...", &call.goal[..end]),
            None => call.goal.to_string(),
        };
        let goals: Vec<String> = calls.map(abridged).collect();
        Some(Diagnosis {
            cause,
            sign: format!("its calls went on {}, ...", goals.join(", ")),
            help: None,
        })
    }
}

impl fmt::Display for Runaway {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.diagnosis()
            .map_or(Ok(()), |found| write!(formatter, "{}\n{}", found.cause, found.sign))
    }
}
