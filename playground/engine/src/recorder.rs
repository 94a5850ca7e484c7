//! The debugger's tracer: it sends each event with the variables and the goals of that moment, so
//! that the page can show any step again without the engine.

use crate::channel::Channel;
use crate::protocol::{Goal, Item, Step, clause_span, site_span};
use fourport::Canceller;
use fourport::trace::{Action, Event, Inspector, Kind, Tracer};

/// After this many items a slice ends early. The user is far slower than the engine.
const BATCH: usize = 100;
const MOST_GOALS: usize = 12;
const MOST_VARIABLES: usize = 50;

pub struct Recorder {
    pub channel: Channel,
    pub canceller: Canceller,
}

/// A breakpoint stops where a goal on its line is called, and where a clause on it is taken.
fn breakpoint_line(event: &Event) -> Option<usize> {
    match &event.kind {
        Kind::Call | Kind::Cut { .. } => event.site.as_ref().map(|site| site.line()),
        Kind::Unify { clause, .. } => Some(clause.line),
        _ => None,
    }
}

impl Tracer for Recorder {
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action {
        let port = event.kind.port().is_some();
        let line = breakpoint_line(event);
        let spies = &query.settings().spies;
        let spied = port && spies.iter().any(|spy| spy.matches(&event.predicate));
        let passing = self.channel.with_target(|sought| {
            sought.take_if(|target| {
                port && event.depth <= target.depth
                    || spied && target.spies
                    || line.is_some_and(|line| target.lines.contains(&line))
            });
            // With nothing to look for inside, the engine can run the rest as compiled code.
            let target = sought.as_ref()?;
            let looks_inside = !target.lines.is_empty() || target.spies && !spies.is_empty();
            Some(if looks_inside { Action::Creep } else { Action::Up })
        });
        if let Some(action) = passing {
            return action;
        }

        let site = event.site.as_ref();
        let (span, scope, variables) = match &event.kind {
            Kind::Unify { clause, variables, .. } => {
                (clause_span(clause), Some(clause), variables.clone())
            }
            Kind::Mismatch { clause, .. } => {
                (clause_span(clause), site.map(|site| &site.clause), query.variables())
            }
            _ => (site.and_then(site_span), site.map(|site| &site.clause), query.variables()),
        };
        let variables = variables.into_iter().take(MOST_VARIABLES);
        let stack = query.goals(MOST_GOALS).into_iter().map(|goal| {
            let span = goal.site.as_ref().and_then(site_span);
            Goal { depth: goal.depth, text: goal.text, span, clause: None }
        });
        let step = Step {
            depth: event.depth,
            text: event.text(true),
            span,
            label: event.label(),
            port,
            spied,
            line,
            scope: scope.map(ToString::to_string),
            variables: variables.map(|it| (it.name.to_string(), it.value)).collect(),
            stack: stack.collect(),
        };
        if self.channel.send(Item::Step(step)) >= BATCH {
            self.canceller.cancel();
        }
        Action::Creep
    }
}
