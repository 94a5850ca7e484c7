//! Finding the recursion that is using up memory.
//!
//! Compiled code keeps no arguments in its frames. So once half of the memory is gone, the next
//! few calls run in traced form, and what they show is kept in case the rest goes too.

use super::{Event, Inspector, Kind, Predicate, Site};
use crate::term::Map;
use std::fmt;

/// How many ports a sample looks at, and how much deeper it must get to be a recursion.
const SAMPLE: usize = 6000;
const MIN_DEPTH: usize = 12;

#[derive(Clone, Debug)]
struct Call {
    goal: String,
    predicate: Predicate,
    site: Option<Site>,
    shape: Option<u64>,
}

/// The recursion that ran when memory was running out. It displays as a diagnosis.
#[derive(Clone, Debug, Default)]
pub struct Runaway {
    /// The memory in use at the last sample.
    sampled_at: usize,
    ports_left: usize,
    /// The sample's running goals, outermost first.
    path: Vec<Call>,
    /// The depth of the first of them.
    base: usize,
}

impl Runaway {
    #[inline]
    pub(crate) fn reset(&mut self) {
        if self.sampled_at > 0 {
            *self = Runaway::default();
        }
    }

    /// Starts a sample if one is due, and tells whether it did.
    #[inline]
    pub(crate) fn consider(&mut self, used: usize, limit: usize) -> bool {
        let is_due = used > (limit / 2).max(self.sampled_at + limit / 4);
        if is_due {
            *self =
                Runaway { sampled_at: used, ports_left: SAMPLE, path: vec![], base: usize::MAX };
        }
        is_due
    }

    pub(crate) fn is_sampling(&self) -> bool {
        self.ports_left > 0
    }

    pub(crate) fn see(&mut self, event: &Event, query: &dyn Inspector) {
        self.ports_left -= 1;
        self.base = self.base.min(event.depth);
        self.path.truncate(event.depth - self.base);
        if matches!(event.kind, Kind::Call | Kind::Redo) {
            // The first goal's variables come from compiled code, and have no names.
            let is_named = event.site.is_some();
            let Event { goal, predicate, site, .. } = event.clone();
            let shape = query
                .shape()
                .filter(|_| is_named && !event.built_in && matches!(event.kind, Kind::Call));
            self.path.push(Call { goal, predicate, site, shape });
        }
    }

    /// The goal that is most often among the running ones: the call that recurses.
    pub fn site(&self) -> Option<&Site> {
        let key = |site: &Site| (site.clause.predicate.clone(), site.clause.number, site.position);
        let sites = || self.path.iter().filter_map(|call| call.site.as_ref());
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
        self.path
            .iter()
            .find_map(|call| Some([&*call.goal, seen.insert(call.shape?, &*call.goal)?]))
    }
}

impl fmt::Display for Runaway {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Some(site) = self.site() else { return Ok(()) };
        let looping = &site.clause.predicate;
        let repetition = self.repetition();
        let how = if repetition.is_some() { "loops" } else { "recurses ever deeper" };
        write!(formatter, "{looping} {how} through {}", site.clause)?;
        if let Some([inner, outer]) = repetition {
            write!(
                formatter,
                "\nthe call {inner} repeats its ancestor {outer}, so it gets no closer to an answer"
            )?;
            let is_left = site.position == Some(0);
            return formatter.write_str(if is_left { " (left recursion)" } else { "" });
        }
        let calls = self
            .path
            .iter()
            .filter(|call| call.predicate == *looping && call.site.is_some())
            .take(3);
        let goals: Vec<String> = calls.map(|call| call.goal.chars().take(80).collect()).collect();
        write!(formatter, "\nits calls went on {}, ...", goals.join(", "))
    }
}
