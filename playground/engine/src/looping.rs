//! Notices a search that goes round in a circle, as a left recursion does.
//!
//! The other tasks learn of one when memory runs out. A tree would first grow to its limit, which
//! takes long and shows only the same few goals over and over.

use fourport::Canceller;
use fourport::trace::{Action, Event, Inspector, Interest, Kind, SearchTree, Tracer};
use std::collections::HashMap;

/// How many calls of one goal may enclose each other.
const MOST_REPEATS: usize = 50;

/// A search tree that ends the search once a goal keeps calling itself.
pub struct WatchedTree {
    pub tree: SearchTree,
    /// The recursion in words, once it has been found.
    pub diagnosis: Option<String>,
    canceller: Canceller,
    /// The depth and the shape of each running goal that was called after the latest built-in.
    /// A built-in may have a side effect, after which the same goal can go another way.
    calls: Vec<(usize, u64)>,
    /// How many of those have each shape.
    counts: HashMap<u64, usize>,
}

impl WatchedTree {
    pub fn new(canceller: Canceller) -> WatchedTree {
        WatchedTree {
            tree: SearchTree::default(),
            diagnosis: None,
            canceller,
            calls: Vec::new(),
            counts: HashMap::new(),
        }
    }

    pub fn is_growing(&self) -> bool {
        self.tree.is_complete() && self.diagnosis.is_none()
    }

    /// Notes a call, and counts the running goals that are the same as it.
    fn repeats(&mut self, event: &Event, query: &dyn Inspector) -> usize {
        let is_over = |call: &mut (usize, u64)| event.built_in || call.0 >= event.depth;
        while let Some((_, shape)) = self.calls.pop_if(is_over) {
            self.counts.entry(shape).and_modify(|count| *count -= 1);
        }
        let Some(shape) = query.shape().filter(|_| !event.built_in) else { return 0 };
        self.calls.push((event.depth, shape));
        *self.counts.entry(shape).and_modify(|count| *count += 1).or_insert(1)
    }
}

impl Tracer for WatchedTree {
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        if self.diagnosis.is_some() {
            return Action::Creep;
        }
        if matches!(event.kind, Kind::Call) && self.repeats(event, query) > MOST_REPEATS {
            self.diagnosis = Some(diagnose(event));
            self.canceller.cancel();
        }
        self.tree.event(event, query)
    }

    fn interest(&self) -> Interest {
        self.tree.interest()
    }
}

fn diagnose(Event { predicate, site, .. }: &Event) -> String {
    let through = site.as_ref().map(|site| format!(" through {}", site.clause)).unwrap_or_default();
    let is_first_goal = site.as_ref().is_some_and(|site| site.position == Some(0));
    let kind = if is_first_goal { " (left recursion)" } else { "" };
    format!(
        "{predicate} loops{through}{kind}: the same call repeated {MOST_REPEATS} times, so the \
         search was ended. Add `:- table {predicate}.` before its clauses, so that a call which \
         repeats waits for answers."
    )
}
