//! Where a failing goal got furthest.
//!
//! A failure's place is the position of each enclosing goal in its clause, outermost first. Places
//! compare like words in a dictionary, so getting past a goal counts for more than any depth
//! reached inside it. Of equal places the first is kept.

use super::{Action, Event, Inspector, Kind, OpenGoal, Tracer};
use std::fmt;

/// How many events are looked at; comparing long places counts too.
const MAX_WORK: usize = 2_000_000;
const MAX_DEPTH: usize = 10_000;
/// How many enclosing goals and how many heads are shown.
const MAX_GOALS: usize = 6;
const MAX_MISSES: usize = 5;
/// The goals inside these are meant to fail in the end, so they are never to blame.
const EXHAUSTIVE: [&str; 4] = ["\\+", "not", "findall", "aggregate_all"];

#[derive(Clone, Debug)]
struct Furthest {
    event: Event,
    place: Vec<usize>,
    /// Innermost first.
    callers: Vec<OpenGoal>,
    misses: Vec<Event>,
}

/// A [`Tracer`] that finds out what stops a goal. It displays as the report of `why_not/1`.
#[derive(Clone, Debug, Default)]
pub struct Failure {
    /// The calls that backtracking has not undone, with their positions.
    calls: Vec<(u64, usize)>,
    /// The position of each running goal, and whether it is built in.
    path: Vec<(usize, bool)>,
    /// The heads that the newest goal did not match.
    misses: Vec<Event>,
    furthest: Option<Furthest>,
    dead_ends: u64,
    work: usize,
}

impl Failure {
    /// The `Fail` of the goal that got furthest.
    pub fn culprit(&self) -> Option<&Event> {
        self.furthest.as_ref().map(|furthest| &furthest.event)
    }

    fn enter(&mut self, event: &Event) {
        self.path.truncate(event.depth.saturating_sub(1));
        let is_written = self.path.last().is_some_and(|parent| !parent.1);
        let written = event.site.as_ref().and_then(|site| site.position).filter(|_| is_written);
        if let Kind::Call = event.kind {
            self.calls.push((event.invocation, written.unwrap_or(self.calls.len())));
        }
        let found = self.calls.binary_search_by_key(&event.invocation, |call| call.0);
        self.path.push((found.map_or(0, |index| self.calls[index].1), event.built_in));
        self.misses.clear();
    }

    fn fail(&mut self, event: &Event, query: &dyn Inspector) {
        self.path.truncate(event.depth);
        self.work += self.path.len() / 32;
        let place = self.path.iter().map(|goal| goal.0);
        let takes_over = |furthest: &Furthest| {
            event.built_in
                && EXHAUSTIVE.contains(&&*event.predicate.name)
                && furthest.event.number > event.invocation
                || place.clone().gt(furthest.place.iter().copied())
        };
        if self.furthest.as_ref().is_none_or(takes_over) {
            self.work += 32;
            self.furthest = Some(Furthest {
                event: event.clone(),
                place: place.collect(),
                callers: query.goals(MAX_GOALS + 1).into_iter().skip(1).collect(),
                misses: std::mem::take(&mut self.misses),
            });
        }
    }
}

impl Tracer for Failure {
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        let is_newest = self.calls.last().is_some_and(|call| call.0 == event.invocation);
        self.calls.truncate(self.calls.partition_point(|call| call.0 <= event.previous));
        match event.kind {
            Kind::Call | Kind::Redo => self.enter(event),
            Kind::Mismatch { .. } if self.misses.len() <= MAX_MISSES => {
                self.misses.push(event.clone())
            }
            Kind::Fail => {
                self.dead_ends += u64::from(is_newest);
                self.fail(event, query);
            }
            _ => {}
        }
        self.work += 1;
        match event.depth {
            _ if self.work > MAX_WORK => Action::NoDebug,
            MAX_DEPTH.. => Action::Skip,
            _ => Action::Creep,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Some(Furthest { event, callers, misses, .. }) = &self.furthest else {
            return writeln!(formatter, "No goal was seen to fail.");
        };
        let site = event.site.as_ref().map(|site| format!(" in {site}")).unwrap_or_default();
        let reason = match &*event.predicate.name {
            _ if !event.built_in && event.depth < MAX_DEPTH => "which no clause matches",
            "\\+" | "not" => "which fails because its goal has an answer",
            _ => "which fails",
        };
        writeln!(formatter, "It got furthest at {}{site}, {reason}.", event.goal)?;
        for miss in misses.iter().take(MAX_MISSES) {
            writeln!(formatter, "  {}", miss.text(true))?;
        }
        if misses.len() > MAX_MISSES {
            writeln!(formatter, "  and so on")?;
        }
        if let Some(site) = event.site.as_ref().filter(|site| !site.span.is_empty()) {
            let above = site.line() - site.clause.line;
            let line = site.clause.text.lines().nth(above).unwrap_or_default().trim();
            writeln!(
                formatter,
                "  {} | {}",
                site.line(),
                line.chars().take(200).collect::<String>()
            )?;
        }
        for caller in callers {
            let site = caller.site.as_ref().map(|site| format!(" in {site}")).unwrap_or_default();
            writeln!(formatter, "  called by {}{site}", caller.text)?;
        }
        if event.depth > callers.len() + 1 {
            writeln!(formatter, "  inside {} more goals", event.depth - callers.len() - 1)?;
        }
        match self.dead_ends {
            count if self.work > MAX_WORK => writeln!(
                formatter,
                "The search was long: only its first {count} dead ends were compared."
            ),
            count @ 2.. => writeln!(formatter, "That is the furthest of {count} dead ends."),
            _ => Ok(()),
        }
    }
}
