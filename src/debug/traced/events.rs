//! Making events and handing them to whoever listens.

use super::TracedQuery;
use super::frames::{Field, Frame, ScopedGoal};
use super::inspector::{Occasion, Stopped};
use super::registers::Register;
use crate::builtins::io::put_text;
use crate::events::{Action, Audience, Binding, Event, Interest, Kind, Port};
use crate::host::StreamId;
use crate::term::{Cell, Fallible, Set};

/// How many bindings are remembered to report their undoing, and how many one report names.
const MAX_BOUND: usize = 4096;
const MAX_UNDONE: usize = 12;

impl TracedQuery<'_> {
    /// Starts the next event: forgets what backtracking has undone, reports that, and returns the
    /// number of the latest event that stands.
    pub(super) fn next_event(&mut self, frame: Option<Frame>) -> Fallible<u64> {
        let mut previous = self.register(Register::Latest)?.as_small().unwrap_or(0) as u64;
        self.machine.tracing.names.get_mut().rewind(previous);
        let bound = &mut self.machine.tracing.bound;
        if bound.back().is_some_and(|newest| newest.0 > previous) {
            let undone = bound.drain(bound.partition_point(|entry| entry.0 <= previous)..);
            // A built-in's Exit names the bindings of the goals inside it again.
            let mut names = Set::default();
            let undone = undone.map(|entry| entry.1).filter(|it| names.insert(it.name.clone()));
            let undone = undone.take(MAX_UNDONE).collect();
            if let Some(audience) = self.audience(None, frame) {
                self.machine.tracing.count += 1;
                let nowhere = ScopedGoal { leaf: Cell::NIL, scope: Cell::NIL };
                let place = frame.map_or(nowhere, |frame| self.place(frame));
                // Writing the goal now would name a new clause's variables before their source does.
                let audience = Audience { interest: Interest::Counts, ..audience };
                let event = self.event(Kind::Undo, previous, frame, place, audience);
                let is_at_call = previous == event.invocation;
                let occasion = if is_at_call { Occasion::UndoneToCall } else { Occasion::Plain };
                let event = Event { bindings: undone, site: self.site(place), ..event };
                self.tell(event, frame, place, occasion)?;
                previous = self.machine.tracing.count;
            }
        }
        self.machine.tracing.count += 1;
        self.set_register(Register::Latest, Cell::small(self.machine.tracing.count as i64))?;
        Ok(previous)
    }

    pub(super) fn depth(&self, frame: Option<Frame>) -> usize {
        let base =
            usize::from(self.machine.tracing.shows_query && self.machine.tracing.active == 0);
        frame.map_or(0, |frame| base + self.number(frame, Field::Depth).max(0) as usize)
    }

    pub(super) fn audience(
        &mut self,
        port: Option<Port>,
        frame: Option<Frame>,
    ) -> Option<Audience> {
        self.machine
            .tracing
            .interest()
            .filter(|&interest| port.is_some() || interest == Interest::Steps)?;
        let depth = self.depth(frame);
        let predicate = self.predicate_of(frame);
        self.machine.tracing.audience(port, depth, &predicate)
    }

    pub(super) fn event(
        &self,
        kind: Kind,
        previous: u64,
        frame: Option<Frame>,
        place: ScopedGoal,
        audience: Audience,
    ) -> Event {
        let has_text = audience.interest > Interest::Counts;
        let goal =
            frame.filter(|_| has_text).map(|frame| self.shown(self.written_goal(frame), 1200));
        Event {
            kind,
            number: self.machine.tracing.count,
            previous,
            invocation: self.invocation(frame),
            parent: self.invocation(frame.and_then(|frame| self.parent(frame))),
            depth: self.depth(frame),
            predicate: self.predicate_of(frame),
            built_in: frame.is_some_and(|frame| self.walked(frame).is_none()),
            tabled: frame.is_some_and(|frame| self.is_tabled(frame)),
            goal: goal.unwrap_or_default(),
            site: has_text.then(|| self.site(place)).flatten(),
            bindings: vec![],
            pauses: audience.pauses,
        }
    }

    pub(super) fn remember(&mut self, bindings: &[Binding]) {
        let tracing = &mut self.machine.tracing;
        tracing.bound.extend(bindings.iter().map(|binding| (tracing.count, binding.clone())));
        tracing.bound.drain(..tracing.bound.len().saturating_sub(MAX_BOUND));
    }

    pub(super) fn tell(
        &mut self,
        event: Event,
        frame: Option<Frame>,
        place: ScopedGoal,
        occasion: Occasion,
    ) -> Fallible<Action> {
        // Making text costs far more than a call, and the limits should know.
        self.machine.work(event.goal.len());
        let active = self.machine.tracing.active;
        let listener = match active {
            0 => self.machine.tracing.tracer.take(),
            _ => self.machine.tracing.observers.remove(&active),
        };
        if active == 0 {
            // The program's own output belongs before the line. A failure is for it to find.
            _ = self.machine.host.streams.flush(StreamId::OUTPUT);
        }
        let Some(mut listener) = listener else {
            return put_text(self.machine, StreamId::ERROR, &format!("{event:#}\n"))
                .map(|()| Action::Creep);
        };
        let action =
            listener.event(&event, &mut Stopped::new(self.machine, frame, place, occasion));
        match active {
            0 => self.machine.tracing.tracer = Some(listener),
            _ => _ = self.machine.tracing.observers.insert(active, listener),
        }
        self.machine.tracing.obey(action, event.kind.port(), event.depth);
        self.machine.update_tracing();
        Ok(action)
    }

    /// Reports a port of a goal, whose event has been started.
    pub(super) fn port(
        &mut self,
        port: Port,
        ball: Cell,
        previous: u64,
        frame: Frame,
    ) -> Fallible<Action> {
        let place = self.place(frame);
        let make = |query: &TracedQuery, audience: Audience| {
            let kind = match port {
                Port::Call => Kind::Call,
                Port::Exit => Kind::Exit,
                Port::Redo => Kind::Redo,
                Port::Fail => Kind::Fail,
                Port::Exception => Kind::Exception { ball: query.shown(ball, 1200) },
            };
            query.event(kind, previous, Some(frame), place, audience)
        };
        if self.machine.tracing.runaway.is_sampling() {
            let event = make(self, Audience { interest: Interest::Ports, pauses: false });
            let mut runaway = std::mem::take(&mut self.machine.tracing.runaway);
            runaway
                .see(&event, &mut Stopped::new(self.machine, Some(frame), place, Occasion::Plain));
            self.machine.tracing.runaway = runaway;
        }
        let audience = self.audience(Some(port), Some(frame));
        self.machine.update_tracing();
        let Some(audience) = audience else { return Ok(Action::Creep) };
        let mut event = make(self, audience);
        if port == Port::Exit && audience.interest == Interest::Steps {
            event.bindings =
                self.bindings(self.machine.heap.arguments(self.get(frame, Field::Unbound)));
            if event.built_in || event.tabled {
                self.remember(&event.bindings);
            }
        }
        let occasion = if port == Port::Exit { Occasion::Exit } else { Occasion::Plain };
        self.tell(event, Some(frame), place, occasion)
    }

    /// Reports a step between ports, if anyone wants it.
    pub(super) fn step(
        &mut self,
        frame: Option<Frame>,
        place: ScopedGoal,
        kind: impl FnOnce(&mut TracedQuery) -> Kind,
    ) -> Fallible<()> {
        self.report_step(Interest::Steps, frame, place, kind).map(drop)
    }

    /// Reports a step to a listener with at least this interest, and gives its answer.
    pub(super) fn report_step(
        &mut self,
        least: Interest,
        frame: Option<Frame>,
        place: ScopedGoal,
        kind: impl FnOnce(&mut TracedQuery) -> Kind,
    ) -> Fallible<Action> {
        if self.machine.tracing.interest() >= Some(least) {
            let previous = self.next_event(frame)?;
            let depth = self.depth(frame);
            let predicate = self.predicate_of(frame);
            if let Some(audience) = self.machine.tracing.audience(None, depth, &predicate) {
                let kind = kind(self);
                let event = self.event(kind, previous, frame, place, audience);
                return self.tell(event, frame, place, Occasion::Plain);
            }
        }
        Ok(Action::Creep)
    }
}
