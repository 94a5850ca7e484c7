//! The tracer's state in an engine: who listens, and which events they are to get.
//!
//! A skipped goal first runs in traced form without events, so that redoing it later still shows
//! its insides. If it goes on for long, the query coasts: it runs as compiled code until the goal's
//! next port.

use super::names::NameTable;
use super::{
    Action, Binding, Clause, Interest, Mode, Pattern, Port, Predicate, Runaway, Settings, Tracer,
};
use crate::term::{Cell, Heap, Map, Set};
use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;

/// How many events a skipped goal passes in traced form.
const SKIP_PATIENCE: u64 = 50_000;
/// For how many events an explanation goes on running tables' clauses again.
const REPLAY_PATIENCE: u64 = 2_000_000;

/// Who is to get an event.
#[derive(Clone, Copy)]
pub struct Audience {
    pub interest: Interest,
    pub pauses: bool,
}

/// Whether an explanation is working on a table, which makes no events.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mute {
    #[default]
    Off,
    /// It is filling the table.
    Compiled,
    /// It is searching the table's clauses for a proof, in traced form.
    Traced,
}

#[derive(Default)]
pub struct Tracing {
    pub settings: Settings,
    /// While the host observes, the settings that the program sees and changes. They have no effect.
    pub shelved: Option<Settings>,
    /// Runs everything in traced form, even when no one listens.
    pub always: bool,
    /// Whether `call_with_depth_limit/3` needs the traced form, to count the depth.
    pub limits_depth: bool,
    /// The host's. Without one, events are lines on standard error.
    pub tracer: Option<Box<dyn Tracer>>,
    /// The explanations under way, by number. While one is active it alone gets events, unfiltered.
    pub observers: Map<u64, Box<dyn Tracer>>,
    pub active: u64,
    /// Whether even a long row of heads that do not match is reported whole.
    pub reports_all_misses: bool,
    pub mute: Mute,
    /// The event from which tables' clauses are no longer run again, or 0 before the first time.
    replays_until: u64,
    /// The shapes of the tabled goals whose failure has been shown, within the outermost one.
    pub refuted: Set<u64>,
    /// Whether the active observer has seen enough.
    pub sated: bool,
    /// Looks at a few calls when memory runs low, before anyone else does.
    pub runaway: Runaway,
    pub names: RefCell<NameTable>,
    /// Whether the query as a whole is the goal at depth 1, and whether any other goal has been.
    pub shows_query: bool,
    pub was_traced: bool,
    /// Whether tracing began in the middle of compiled code.
    pub broke_in: bool,
    /// The number of the latest event.
    pub count: u64,
    /// The newest bindings that were reported, with their events, to report their undoing.
    pub bound: VecDeque<(u64, Binding)>,
    /// The static clauses that events have mentioned, by their generation.
    pub clauses: RefCell<Map<u64, Arc<Clause>>>,
    /// The depth of the goal being skipped, and the event at which to start coasting.
    skip: Option<(usize, u64)>,
    /// The debugger's, while an observer is active.
    outer_skip: Option<(usize, u64)>,
}

impl Tracing {
    /// The same settings, with no tracer.
    pub fn fork(&self) -> Tracing {
        Tracing {
            settings: self.settings.clone(),
            shelved: self.shelved.clone(),
            always: self.always,
            ..Tracing::default()
        }
    }

    /// The settings that `trace/0`, `spy/1` and their kin work on.
    pub fn program_settings(&mut self) -> &mut Settings {
        self.shelved.as_mut().unwrap_or(&mut self.settings)
    }

    /// Forgets the last query.
    #[inline]
    pub fn begin_query(&mut self) {
        self.names.get_mut().clear();
        self.active = 0;
        self.sated = false;
        self.skip = None;
        self.shows_query = false;
        self.was_traced = false;
        self.broke_in = false;
        self.mute = Mute::Off;
        self.replays_until = 0;
        self.limits_depth = false;
        self.runaway.rearm();
        if std::mem::take(&mut self.count) > 0 {
            (self.observers, self.bound, self.clauses) = Default::default();
        }
    }

    /// Starts a look at the next calls if memory is running low, and tells whether it did.
    #[inline]
    pub fn sample_if_due(&mut self, used: usize, limit: usize) -> bool {
        let is_due = self.runaway.consider(used, limit);
        if is_due && !self.is_heard() {
            // An earlier sample's names would give this one's large suffixes.
            self.names.get_mut().rewind(0);
        }
        is_due
    }

    /// Whether calls must go through the tracer.
    pub fn is_on(&self) -> bool {
        let coasts = self.skip.is_some_and(|(_, from)| self.count >= from);
        let is_needed = self.always || self.limits_depth || self.mute == Mute::Traced;
        is_needed || self.runaway.is_sampling() || self.is_heard() && !coasts
    }

    fn is_heard(&self) -> bool {
        match self.settings.mode {
            _ if self.mute != Mute::Off => false,
            _ if self.active > 0 => !self.sated,
            _ if !self.settings.trace_points.is_empty() => true,
            Mode::Off => false,
            Mode::Debug => !self.settings.spies.is_empty(),
            Mode::Trace => true,
        }
    }

    /// Whether anyone wants the steps between ports.
    #[inline]
    pub fn wants_steps(&self) -> bool {
        self.interest() == Some(Interest::Steps)
    }

    /// The name that a variable has in the trace.
    pub fn name(&self, heap: &Heap, variable: Cell) -> Arc<str> {
        self.names.borrow_mut().of(heap, variable, self.count)
    }

    /// How much the listener wants to know of the events that it gets.
    pub fn interest(&self) -> Option<Interest> {
        let listener = self.observers.get(&self.active).or(self.tracer.as_ref());
        let printed = if self.settings.detail { Interest::Steps } else { Interest::Ports };
        self.is_heard().then(|| listener.map_or(printed, |listener| listener.interest()))
    }

    /// Whether an event at this port, or else a step, is to be made, and how.
    pub fn audience(
        &mut self,
        port: Option<Port>,
        depth: usize,
        predicate: &Predicate,
    ) -> Option<Audience> {
        self.skip.take_if(|skip| port.is_some() && depth <= skip.0);
        let interest = self.interest().filter(|_| self.skip.is_none())?;
        if port.is_some() && depth == 0 {
            return None;
        } else if self.active > 0 {
            return Some(Audience { interest, pauses: false });
        }
        let settings = &mut self.settings;
        let is_heeded = port.is_some() && settings.mode != Mode::Off;
        if is_heeded && settings.spies.iter().any(|spy| spy.matches(predicate)) {
            settings.mode = Mode::Trace;
            return Some(Audience { interest, pauses: !settings.leashed.is_empty() });
        }
        let is_shown = settings.mode == Mode::Trace
            && settings.max_depth.is_none_or(|most| depth <= most)
            && port.is_none_or(|port| settings.visible.contains(&port))
            && (settings.only.is_empty()
                || settings.only.iter().any(|only| only.matches(predicate)));
        let pauses = port.is_some_and(|port| settings.leashed.contains(&port));
        let is_point = |point: &(Pattern, Vec<Port>)| {
            point.0.matches(predicate) && port.is_some_and(|port| point.1.contains(&port))
        };
        if !is_shown && settings.trace_points.iter().any(is_point) {
            return Some(Audience { interest, pauses: false });
        }
        let awaits_none = settings.spies.is_empty() && settings.trace_points.is_empty();
        if awaits_none && settings.max_depth.is_some_and(|most| depth > most) {
            self.obey(Action::Skip, port, depth);
        }
        is_shown.then_some(Audience { interest, pauses })
    }

    /// Carries out the part of an action that only decides which events follow.
    pub fn obey(&mut self, action: Action, port: Option<Port>, depth: usize) {
        let enters = matches!(port, Some(Port::Call | Port::Redo));
        let patience = self.count + SKIP_PATIENCE;
        match action {
            Action::Up if port.is_some() && depth > 1 => self.skip = Some((depth - 1, patience)),
            Action::Skip | Action::Up if enters => self.skip = Some((depth, patience)),
            Action::Leap | Action::NoDebug if self.active > 0 => self.sated = true,
            Action::Leap if port.is_some() => self.settings.mode = Mode::Debug,
            Action::NoDebug => self.settings.mode = Mode::Off,
            _ => {}
        }
    }

    /// Makes an observer the one listener, or with 0 goes back to the host's.
    pub fn activate(&mut self, observer: u64) {
        if self.active == 0 {
            self.outer_skip = self.skip;
        }
        self.active = observer;
        self.sated = false;
        self.replays_until = 0;
        self.skip = self.outer_skip.filter(|_| observer == 0);
    }

    /// Whether there is still time to run a table's clauses again.
    pub fn may_replay(&mut self) -> bool {
        if self.replays_until == 0 {
            self.replays_until = self.count + REPLAY_PATIENCE;
        }
        self.is_heard() && self.count < self.replays_until
    }

    /// Starts tracing in mid-query. If the query is a goal with ports, they show from now on.
    pub fn break_in(&mut self, has_ports: bool) {
        self.broke_in = true;
        self.shows_query |= has_ports && !self.was_traced;
        self.settings.mode = Mode::Trace;
        self.settings.leashed = Port::ALL.into();
        self.skip = None;
        self.tracer.iter_mut().for_each(|tracer| tracer.trace_requested());
    }

    /// Ends a skip, because the program has asked to trace from here. An observer's skip goes on.
    pub fn stop_skipping(&mut self) {
        if self.shelved.is_none() {
            *(if self.active == 0 { &mut self.skip } else { &mut self.outer_skip }) = None;
            self.tracer.iter_mut().for_each(|tracer| tracer.trace_requested());
        }
    }
}
