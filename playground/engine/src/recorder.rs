//! The debugger's tracer, which sends the page each moment that the library records.
//!
//! The page keeps them, so that it can still step back after Stop has restarted the engine.

use crate::channel::Channel;
use crate::protocol::{self, Goal, Item, Step, Variable, clause_span, site_span};
use fourport::Canceller;
use fourport::trace::{Action, Binding, Breakpoint, Event, Inspector, Kind, Moment};
use fourport::trace::{Recording, Target, Tracer};

/// After this many items a slice ends early. The user is far slower than the engine.
const BATCH: usize = 100;

pub struct Recorder {
    channel: Channel,
    canceller: Canceller,
    recording: Recording,
}

impl Recorder {
    pub fn new(channel: Channel, canceller: Canceller) -> Recorder {
        Recorder { channel, canceller, recording: Recording::with_limit(1) }
    }
}

impl Tracer for Recorder {
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        if let Some(protocol::Target { depth, lines, spies }) = self.channel.take_target() {
            let breakpoints = lines.into_iter().map(|line| Breakpoint { file: None, line });
            self.recording.seek(Some(Target { depth, spies, breakpoints: breakpoints.collect() }));
        }
        if let Some(action) = self.recording.record(event, query) {
            return action;
        }
        if let Some(moment) = self.recording.moment()
            && self.channel.send(Item::Step(step(moment))) >= BATCH
        {
            self.canceller.cancel();
        }
        Action::Creep
    }
}

fn step(moment: &Moment) -> Step {
    let event = &moment.event;
    let span = match &event.kind {
        Kind::Unify { clause, .. } | Kind::Mismatch { clause, .. } => clause_span(clause),
        _ => event.site.as_ref().and_then(site_span),
    };
    let stack = moment.goals.iter().map(|goal| {
        let span = goal.site.as_ref().and_then(site_span);
        Goal { depth: goal.depth, text: goal.text.clone(), span, clause: None }
    });
    let variable = |binding: &Binding| Variable {
        name: binding.name.to_string(),
        value: binding.value.clone(),
        unbound: binding.is_unbound,
    };
    Step {
        depth: event.depth,
        text: event.text(true),
        span,
        label: event.label(),
        port: moment.is_port(),
        spied: moment.is_spied,
        line: moment.breakpoint().map(|breakpoint| breakpoint.line),
        skip: moment.skip().depth,
        up: moment.up().depth,
        gap: moment.follows_gap,
        scope: moment.clause.as_ref().map(ToString::to_string),
        variables: moment.variables.iter().map(variable).collect(),
        query: moment.query_variables.iter().map(variable).collect(),
        stack: stack.collect(),
    }
}
