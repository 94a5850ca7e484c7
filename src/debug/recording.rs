//! The recorded debugger, which the terminal and the playground share.
//!
//! Each event is kept with the goals and the variables as they then stood. Stepping back only
//! moves a cursor through these moments, so nothing runs twice. A move forwards looks in the record
//! first, and lets the query run on only if its target is not there.

use crate::events::{Action, Binding, Clause, Event, Inspector, Kind, OpenGoal};
use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

/// How many moments a record has by default, and about how many bytes at most.
const MAX_MOMENTS: usize = 50_000;
const MAX_BYTES: usize = 64 << 20;
/// What a goal or a variable takes, beside its text.
const BYTES_PER_ITEM: usize = 96;
/// How many moments are recorded on the way to a target. The rest run at full speed.
const RECORDED_ON_THE_WAY: usize = 2000;

/// An event, with the state of the query at it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Moment {
    /// What happened.
    pub event: Event,
    /// Its goal and those that enclose it, innermost first: the first [`Moment::MOST_GOALS`].
    pub goals: Vec<OpenGoal>,
    /// The clause that `variables` belong to. There is none at a goal of the query.
    pub clause: Option<Arc<Clause>>,
    /// As [`Inspector::variables`] gives them.
    pub variables: Vec<Binding>,
    /// The variables of the query.
    pub query_variables: Vec<Binding>,
    /// Whether it is a port of a predicate with a spy point.
    pub is_spied: bool,
    /// Whether a move passed over the events before it, without a record.
    pub follows_gap: bool,
}

/// A line at which a leap stops: where a goal on it is called, or a clause on it is taken.
#[derive(Clone, Debug, Eq)]
pub struct Breakpoint {
    /// The name of the source, or `None` for any.
    pub file: Option<Arc<str>>,
    /// From 1.
    pub line: usize,
}

/// The names are compared as paths, so on Windows `C:\a.pl` is `c:/a.pl`.
impl PartialEq for Breakpoint {
    fn eq(&self, other: &Breakpoint) -> bool {
        self.line == other.line
            && self.file.as_deref().map(Path::new) == other.file.as_deref().map(Path::new)
    }
}

/// Where a move ends: at the first event that meets any of these.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Target {
    /// A port that is no deeper than this.
    pub depth: usize,
    /// A port of a predicate with a spy point.
    pub spies: bool,
    /// One of these lines.
    pub breakpoints: Vec<Breakpoint>,
}

/// A record of a query's latest [`Moment`]s, with a cursor. A [`Tracer`](crate::trace::Tracer)
/// hands it each event.
///
/// ```
/// use fourport::trace::{Recording, Target};
///
/// let mut engine = fourport::Engine::new();
/// let (_, mut record) = engine.observe(Recording::default(), |it| it.query("X = 1")?.succeeds());
/// let value = |record: &Recording| record.moment().unwrap().query_variables[0].to_string();
/// assert_eq!(value(&record), "X = 1");
/// assert!(record.back(&Target::PORT));
/// assert_eq!(value(&record), "X = X");
/// ```
#[derive(Clone, Debug)]
pub struct Recording {
    moments: VecDeque<Moment>,
    most_moments: usize,
    bytes: usize,
    cursor: usize,
    /// The target that the query is running to, and how many more moments to record on the way.
    sought: Option<(Target, usize)>,
    has_gap: bool,
}

fn breakpoint_at(event: &Event) -> Option<Breakpoint> {
    let (clause, line) = match &event.kind {
        Kind::Call | Kind::Cut { .. } => event.site.as_ref().map(|it| (&it.clause, it.line()))?,
        Kind::Unify { clause, .. } => (clause, clause.line),
        _ => return None,
    };
    (line > 0).then(|| Breakpoint { file: clause.file.clone(), line })
}

impl Moment {
    /// How many goals a moment has.
    pub const MOST_GOALS: usize = 20;

    /// Whether it is a port, and not a step between ports.
    pub fn is_port(&self) -> bool {
        self.event.kind.port().is_some()
    }

    /// The breakpoint that would stop here.
    pub fn breakpoint(&self) -> Option<Breakpoint> {
        breakpoint_at(&self.event)
    }

    /// The target that passes over the inside of this goal. Once the goal is left, it is the next port.
    pub fn skip(&self) -> Target {
        match self.event.kind {
            Kind::Exit | Kind::Fail | Kind::Exception { .. } => Target::PORT,
            _ => Target { depth: self.event.depth.max(1), ..Target::default() },
        }
    }

    /// The target that finishes the goal which called this one.
    pub fn up(&self) -> Target {
        Target { depth: self.event.depth.max(2) - 1, ..Target::default() }
    }

    fn bytes(&self) -> usize {
        let goals = self.goals.iter().map(|goal| &goal.text).chain([&self.event.goal]);
        let values = self.variables.iter().chain(&self.query_variables).map(|it| &it.value);
        goals.chain(values).map(|text| text.len() + BYTES_PER_ITEM).sum()
    }
}

impl Target {
    /// Any port.
    pub const PORT: Target = Target { depth: usize::MAX, spies: false, breakpoints: Vec::new() };

    /// A spy point, or one of the breakpoints.
    pub fn leap(breakpoints: Vec<Breakpoint>) -> Target {
        Target { depth: 0, spies: true, breakpoints }
    }

    fn is_met(&self, event: &Event, is_spied: bool) -> bool {
        let is_set = |here: Breakpoint| {
            let mut same_line = self.breakpoints.iter().filter(|set| set.line == here.line);
            same_line.any(|set| set.file.is_none() || *set == here)
        };
        event.kind.port().is_some() && event.depth <= self.depth
            || self.spies && is_spied
            || !self.breakpoints.is_empty() && breakpoint_at(event).is_some_and(is_set)
    }
}

impl Default for Recording {
    fn default() -> Recording {
        Recording::with_limit(MAX_MOMENTS)
    }
}

impl Recording {
    /// A record of only so many of the latest moments.
    pub fn with_limit(most_moments: usize) -> Recording {
        Recording {
            moments: VecDeque::new(),
            most_moments: most_moments.max(1),
            bytes: 0,
            cursor: 0,
            sought: None,
            has_gap: false,
        }
    }

    /// Records an event and puts the cursor on it. If it is passed over on the way to a target
    /// instead, this gives the action to answer it with.
    pub fn record(&mut self, event: &Event, query: &mut dyn Inspector) -> Option<Action> {
        let spies = &query.settings().spies;
        let is_spied =
            event.kind.port().is_some() && spies.iter().any(|spy| spy.matches(&event.predicate));
        self.sought.take_if(|sought| sought.0.is_met(event, is_spied));
        match &mut self.sought {
            Some((target, 0)) => {
                self.has_gap = true;
                // With nothing to look for inside, the engine can run the rest as compiled code.
                let looks_inside =
                    !target.breakpoints.is_empty() || target.spies && !spies.is_empty();
                return Some(if looks_inside { Action::Creep } else { Action::Up });
            }
            Some((_, left)) => *left -= 1,
            None => {}
        }
        let clause = match &event.kind {
            Kind::Unify { clause, .. } => Some(clause),
            _ => event.site.as_ref().map(|site| &site.clause),
        };
        let moment = Moment {
            event: event.clone(),
            goals: query.goals(Moment::MOST_GOALS),
            clause: clause.cloned(),
            query_variables: query.query_variables(),
            variables: query.variables(),
            is_spied,
            follows_gap: std::mem::take(&mut self.has_gap),
        };
        self.bytes += moment.bytes();
        self.moments.push_back(moment);
        while self.moments.len() > self.most_moments || self.bytes > MAX_BYTES {
            self.bytes -= self.moments.pop_front().map_or(0, |oldest| oldest.bytes());
        }
        self.go_to_present();
        None
    }

    /// The moment at the cursor, unless the record is empty.
    pub fn moment(&self) -> Option<&Moment> {
        self.moments.get(self.cursor)
    }

    /// The moments before the cursor, oldest first.
    pub fn earlier(&self) -> impl DoubleEndedIterator<Item = &Moment> {
        self.moments.range(..self.cursor)
    }

    /// The moments after the cursor. There are none at the present.
    pub fn later(&self) -> impl Iterator<Item = &Moment> {
        self.moments.iter().skip(self.cursor + 1)
    }

    /// Moves the cursor back to a target, and tells whether the record has one.
    pub fn back(&mut self, target: &Target) -> bool {
        let mut earlier = self.moments.range(..self.cursor);
        let found = earlier.rposition(|moment| target.is_met(&moment.event, moment.is_spied));
        self.cursor = found.unwrap_or(self.cursor);
        found.is_some()
    }

    /// Moves the cursor on to a target, and tells whether the record has one.
    pub fn forward(&mut self, target: &Target) -> bool {
        let found = self.later().position(|moment| target.is_met(&moment.event, moment.is_spied));
        self.cursor += found.map_or(0, |distance| distance + 1);
        found.is_some()
    }

    /// Puts the cursor on the newest moment.
    pub fn go_to_present(&mut self) {
        self.cursor = self.moments.len().saturating_sub(1);
    }

    /// Sets the target that the query is to run to from the present, or drops it.
    pub fn seek(&mut self, target: Option<Target>) {
        self.sought = target.map(|target| (target, RECORDED_ON_THE_WAY));
    }

    /// Whether the query has yet to reach its target.
    pub fn is_seeking(&self) -> bool {
        self.sought.is_some()
    }
}

/// By itself it records a whole query, to be gone through afterwards.
impl crate::events::Tracer for Recording {
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        self.record(event, query).unwrap_or(Action::Creep)
    }
}
