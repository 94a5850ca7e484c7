//! Where a failing goal got furthest.
//!
//! A failure's place is the position of each enclosing goal in its clause, outermost first. Places
//! compare like words in a dictionary, so getting past a goal counts for more than any depth
//! reached inside it. Of equal places the first is kept.

use crate::events::{Action, Clause, Event, Inspector, Kind, OpenGoal, Site, Slip, Tracer};
use std::fmt;
use std::sync::Arc;

/// How many events are looked at; comparing long places counts too.
const MAX_WORK: usize = 2_000_000;
const MAX_DEPTH: usize = 10_000;
/// How many enclosing goals and how many heads are shown.
const MAX_GOALS: usize = 6;
const MAX_MISSES: usize = 5;

#[derive(Clone, Debug)]
struct Furthest {
    event: Event,
    place: Vec<usize>,
    /// Innermost first.
    callers: Vec<OpenGoal>,
    misses: Vec<Event>,
    /// The answer that a negated goal had, with the clause that gave it.
    answer: Option<String>,
    slip: Option<Slip>,
}

/// A goal that has been called and has not failed.
#[derive(Clone, Debug)]
struct Call {
    invocation: u64,
    position: usize,
    clause: Option<Arc<Clause>>,
}

/// A running goal.
#[derive(Clone, Debug)]
struct Level {
    position: usize,
    is_built_in: bool,
    is_negation: bool,
}

/// A [`Tracer`] that finds out what stops a goal. It displays as the report of `why_not/1`.
#[derive(Clone, Debug, Default)]
pub struct Failure {
    calls: Vec<Call>,
    path: Vec<Level>,
    /// The heads that the newest goal did not match, and the constraints that it broke.
    misses: Vec<Event>,
    /// The latest answer of a negated goal, with the negation's invocation.
    answer: Option<(u64, String)>,
    furthest: Option<Furthest>,
    dead_ends: u64,
    work: usize,
}

impl Failure {
    /// The `Fail` of the goal that got furthest.
    pub fn culprit(&self) -> Option<&Event> {
        self.furthest.as_ref().map(|furthest| &furthest.event)
    }

    fn call(&mut self, invocation: u64) -> Option<&mut Call> {
        let index = self.calls.binary_search_by_key(&invocation, |call| call.invocation).ok()?;
        Some(&mut self.calls[index])
    }

    fn enter(&mut self, event: &Event) {
        self.path.truncate(event.depth.saturating_sub(1));
        let is_written = self.path.last().is_some_and(|parent| !parent.is_built_in);
        let written = event.site.as_ref().and_then(|site| site.position).filter(|_| is_written);
        if let Kind::Call = event.kind {
            let position = written.unwrap_or(self.calls.len());
            self.calls.push(Call { invocation: event.invocation, position, clause: None });
        }
        let position = self.call(event.invocation).map_or(0, |call| call.position);
        self.path.push(Level {
            position,
            is_built_in: event.built_in,
            is_negation: event.is_negation(),
        });
        self.misses.clear();
    }

    /// Keeps the answer of a negation's goal, which is gone by the time that the negation fails.
    fn exit(&mut self, event: &Event, query: &dyn Inspector) {
        let parent = event.depth.checked_sub(2).and_then(|index| self.path.get(index));
        if parent.is_some_and(|parent| parent.is_negation)
            && let Some(mut answer) = query.argument(1, 0)
        {
            let is_whole = answer == event.goal;
            let clause = self.call(event.invocation).and_then(|call| call.clause.as_ref());
            answer.extend(clause.filter(|_| is_whole).map(|clause| format!(", by {clause}")));
            self.answer = Some((event.parent, answer));
        }
    }

    fn fail(&mut self, event: &Event, query: &mut dyn Inspector) {
        self.path.truncate(event.depth);
        self.work += self.path.len() / 32;
        let place = self.path.iter().map(|goal| goal.position);
        let takes_over = |furthest: &Furthest| {
            event.is_exhaustive() && furthest.event.number > event.invocation
                || place.clone().gt(furthest.place.iter().copied())
        };
        if self.furthest.as_ref().is_none_or(takes_over) {
            self.work += 32;
            // An expression in some head only matters to a goal that no head matches.
            let slip = |level| {
                query.slip(level).filter(|slip| level == 0 || matches!(slip, Slip::Passed { .. }))
            };
            self.furthest = Some(Furthest {
                slip: (0..=MAX_GOALS).find_map(slip),
                event: event.clone(),
                place: place.collect(),
                callers: query.goals(MAX_GOALS + 1).into_iter().skip(1).collect(),
                misses: self
                    .misses
                    .drain(..)
                    .filter(|miss| miss.invocation == event.invocation)
                    .collect(),
                answer: self.answer.take().filter(|it| it.0 == event.invocation).map(|it| it.1),
            });
        }
    }
}

impl Tracer for Failure {
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        let is_newest = self.calls.last().is_some_and(|call| call.invocation == event.invocation);
        self.calls.truncate(self.calls.partition_point(|call| call.invocation <= event.previous));
        match &event.kind {
            Kind::Call | Kind::Redo => self.enter(event),
            Kind::Unify { clause, .. } => self
                .call(event.invocation)
                .into_iter()
                .for_each(|call| call.clause = Some(clause.clone())),
            Kind::Mismatch { .. } | Kind::Conflict { .. } if self.misses.len() <= MAX_MISSES => {
                self.misses.push(event.clone())
            }
            Kind::Exit => self.exit(event, query),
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
            _ if event.tabled => Action::Refute,
            _ => Action::Creep,
        }
    }
}

/// Writes the line of the source that a goal starts on, if that is known.
fn quote(formatter: &mut fmt::Formatter, site: &Site) -> fmt::Result {
    if site.span.is_empty() {
        return Ok(());
    }
    let line = site.clause.text.lines().nth(site.line() - site.clause.line).unwrap_or_default();
    writeln!(formatter, "  {} | {}", site.line(), String::from_iter(line.trim().chars().take(200)))
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Some(Furthest { event, callers, misses, answer, slip, .. }) = &self.furthest else {
            return writeln!(formatter, "No goal was seen to fail.");
        };
        let site = event.site.as_ref().map(|site| format!(" in {site}")).unwrap_or_default();
        let is_conflict = |miss: &Event| matches!(miss.kind, Kind::Conflict { .. });
        let reason = match () {
            _ if misses.iter().any(is_conflict) => "which the constraints rule out",
            _ if event.tabled && misses.is_empty() => "which is not in its table",
            _ if !event.built_in && event.depth < MAX_DEPTH => "which no clause matches",
            _ if event.is_negation() => "which fails because its goal has an answer",
            _ => "which fails",
        };
        writeln!(formatter, "It got furthest at {}{site}, {reason}.", event.goal)?;
        for miss in misses.iter().take(MAX_MISSES) {
            writeln!(formatter, "  {}", miss.text(true))?;
        }
        if misses.len() > MAX_MISSES {
            writeln!(formatter, "  and so on")?;
        }
        answer.iter().try_for_each(|answer| writeln!(formatter, "  that answer is {answer}"))?;
        event.site.iter().try_for_each(|site| quote(formatter, site))?;
        callers.iter().try_for_each(|caller| writeln!(formatter, "  called by {caller}"))?;
        if event.depth > callers.len() + 1 {
            writeln!(formatter, "  inside {} more goals", event.depth - callers.len() - 1)?;
        }
        slip.iter().try_for_each(|slip| writeln!(formatter, "Hint: {slip}."))?;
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
