//! The interface of whatever receives a traced query's events and steers it.

use super::{Alternative, Binding, Event, OpenGoal, Settings, Slip, Terms};
use std::any::Any;

/// How a traced query goes on after an event. Steps between ports heed only `Creep`, `NoDebug`
/// and `Omit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// To the next event.
    Creep,
    /// From a `Call` or a `Redo` to the goal's next port. A long goal runs as compiled code.
    Skip,
    /// To the next port of the goal that called this one.
    Up,
    /// To the next spy point.
    Leap,
    /// Back to the goal's `Call`. Side effects are not undone.
    Retry,
    /// To the goal's `Fail`.
    Fail,
    /// Ends the query with the exception `unwind(abort)`, which nothing catches.
    Abort,
    /// Stops tracing.
    NoDebug,
    /// From a `Cut`, or from the `Call` of a built-in: goes on as if it were `true`.
    Omit,
    /// From the `Call` of a tabled goal: its table is filled unseen, and it takes its answers from
    /// there. At any other event, this and the next two creep.
    LookUp,
    /// As `LookUp`, but if the table has no answer the clauses run again, to show why.
    Refute,
    /// As `Refute`, and the clauses also run again for each answer, to show how it follows from
    /// answers that were found before it.
    Prove,
}

/// How much a [`Tracer`] wants to know. Less is faster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Interest {
    /// The ports, without goals or sites.
    Counts,
    /// The ports, and the events of tables that are no [detail](super::TableEvent::is_detail).
    Ports,
    /// The ports, and the steps between them.
    Steps,
}

/// Receives the events of a query while it runs. [`Engine::set_tracer`](crate::Engine::set_tracer)
/// has an example.
pub trait Tracer: Any + Send {
    /// Takes an event, and says how to go on.
    fn event(&mut self, event: &Event, query: &mut dyn Inspector) -> Action;

    /// Which events to make.
    fn interest(&self) -> Interest {
        Interest::Steps
    }

    /// The program or the user has asked to trace from here, which should end any skip.
    fn trace_requested(&mut self) {}
}

impl<Function: FnMut(&Event) + Send + 'static> Tracer for Function {
    fn event(&mut self, event: &Event, _: &mut dyn Inspector) -> Action {
        self(event);
        Action::Creep
    }
}

/// The state of a query at an event. The engine implements it, and may add methods.
pub trait Inspector {
    /// The event's goal and those that enclose it, innermost first.
    fn goals(&self, most: usize) -> Vec<OpenGoal>;

    /// What backtracking could still try, newest first.
    fn alternatives(&self, most: usize) -> Vec<Alternative>;

    /// Those [alternatives](Inspector::alternatives) that arose [since](Alternative::since) an event.
    fn alternatives_since(&self, since: u64, most: usize) -> Vec<Alternative> {
        self.alternatives(most).into_iter().filter(|found| found.since >= since).collect()
    }

    /// An argument, from 0, of the goal that is `level` goals out from the event's.
    fn argument(&self, _level: usize, _index: usize) -> Option<String> {
        None
    }

    /// The likely mistake, if there is one, in the goal that is `level` goals out from the event's.
    fn slip(&mut self, _level: usize) -> Option<Slip> {
        None
    }

    /// The variables of the clause at the event's site, or at a `Unify` those of the clause taken.
    /// Each has its name in the source, unless the trace uses that name for another variable. Then
    /// it has its own name in the trace, such as `L_2`, or else a prime, as in `L'`.
    fn variables(&self) -> Vec<Binding>;

    /// The variables of the query.
    fn query_variables(&self) -> Vec<Binding> {
        vec![]
    }

    /// The goals that are to run after the event's goal or cut, as they now stand. They end with
    /// the query, or with what an enclosing built-in such as `findall/3` has called.
    fn waiting(&mut self, most: usize) -> Vec<String>;

    /// The goals of the query, as they now stand.
    fn query(&mut self, most: usize) -> Vec<String>;

    /// Those of the query's first variables that are bound by now, under [`Interest::Steps`].
    fn answer(&self) -> Vec<Binding>;

    /// A hash that goals share if they differ only in their variables' names. A large goal has none.
    fn shape(&self) -> Option<u64>;

    /// Ends the line that the program has begun on standard output, if it has.
    fn end_line(&mut self);

    /// The settings, which apply from the next event on.
    fn settings(&mut self) -> &mut Settings;

    /// Adds the event's goal to those that `terms` gives, until backtracking.
    #[doc(hidden)]
    fn keep_goal(&mut self) {}

    /// The query's own terms, for the engine to copy.
    #[doc(hidden)]
    fn terms(&mut self) -> Option<Terms<'_>> {
        None
    }
}
