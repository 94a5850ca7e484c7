//! What a tracer can see of the query at an event.

use super::TracedQuery;
use super::alternatives::Reach;
use super::frames::{Field, Frame, ScopedGoal};
use super::registers::Register;
use crate::events::{Alternative, Binding, Inspector, OpenGoal, Settings, Slip, Terms};
use crate::host::StreamId;
use crate::machine::Machine;
use crate::term::{Cell, Tag};
use std::cell::RefCell;
use std::hash::{BuildHasher, Hash, Hasher};

/// What an inspector must know of its event, to show the query as it then stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    Plain,
    /// The goal has not marked its choice points yet.
    Exit,
    /// A clause has been taken, and has this scope.
    Entered(Cell),
    /// Backtracking has gone back to the goal's call. That is only noticed once the next clause or
    /// answer has made its bindings, so those must be hidden.
    UndoneToCall,
}

/// The machine at an event.
pub struct Stopped<'machine> {
    /// Finding alternatives binds and unbinds, though the inspector only looks.
    query: RefCell<TracedQuery<'machine>>,
    frame: Option<Frame>,
    place: ScopedGoal,
    occasion: Occasion,
}

impl<'machine> Stopped<'machine> {
    pub fn new(
        machine: &'machine mut Machine,
        frame: Option<Frame>,
        place: ScopedGoal,
        occasion: Occasion,
    ) -> Self {
        Stopped { query: RefCell::new(TracedQuery { machine }), frame, place, occasion }
    }

    /// Reads terms as they stand at the event.
    fn look<Seen>(&self, look: impl FnOnce(&TracedQuery) -> Seen) -> Seen {
        let query = &mut *self.query.borrow_mut();
        let Some(frame) = self.frame.filter(|_| self.occasion == Occasion::UndoneToCall) else {
            return look(query);
        };
        let choice = query.number(frame, Field::Choice) as usize;
        query.machine.as_at_choice(choice, |machine| look(&TracedQuery { machine }))
    }
}

/// The goals that a tracer has kept and backtracking has not undone.
pub fn kept_goals(machine: &mut Machine) -> Terms<'_> {
    let kept = TracedQuery { machine }.register(Register::Kept).unwrap_or(Cell::NIL);
    let Machine { heap, atoms, tracing, .. } = machine;
    Terms { heap, atoms, names: &tracing.names, event: tracing.count, kept }
}

impl TracedQuery<'_> {
    /// See [`Inspector::shape`].
    pub(super) fn shape(&self, frame: Frame) -> Option<u64> {
        let heap = &self.machine.heap;
        let mut variables = indexmap::IndexSet::new();
        let mut hasher = foldhash::fast::FixedState::default().build_hasher();
        let is_whole = self.glance(self.plain_goal(frame), |cell| match cell.tag() {
            Tag::Variable | Tag::Attributed => variables.insert_full(cell).0.hash(&mut hasher),
            Tag::Boxed => heap.box_cells(cell).hash(&mut hasher),
            Tag::List | Tag::Structure => heap.functor(cell).hash(&mut hasher),
            _ => (cell, true).hash(&mut hasher),
        });
        is_whole.then(|| hasher.finish())
    }

    /// A goal and those that enclose it. A forged frame may enclose itself, so they are bounded.
    pub(super) fn outwards(&self, frame: Option<Frame>) -> impl Iterator<Item = Frame> {
        std::iter::successors(frame, |&frame| self.parent(frame)).take(self.machine.heap.top())
    }
}

impl Inspector for Stopped<'_> {
    fn goals(&self, most: usize) -> Vec<OpenGoal> {
        self.look(|query| {
            let frames =
                query.outwards(self.frame).take(most).filter(|&frame| query.depth(Some(frame)) > 0);
            frames.map(|frame| query.open_goal(Some(frame), query.place(frame))).collect()
        })
    }

    fn alternatives(&self, most: usize) -> Vec<Alternative> {
        self.alternatives_since(0, most)
    }

    fn alternatives_since(&self, since: u64, most: usize) -> Vec<Alternative> {
        let query = &mut *self.query.borrow_mut();
        let is_older = |&frame: &Frame| query.invocation(Some(frame)) <= since;
        let older = query.outwards(self.frame.filter(|_| since > 0)).find(is_older);
        let barrier = older.map_or(0, |frame| query.number(frame, Field::Choice) as usize);
        let exiting = self.frame.filter(|_| self.occasion == Occasion::Exit);
        query.alternatives(Reach { barrier, since, exiting, most })
    }

    fn variables(&self) -> Vec<Binding> {
        self.look(|query| {
            let scope = match self.occasion {
                Occasion::Entered(scope) => Some(scope),
                _ => query.written_place(self.place).map(|(place, _)| place.scope),
            };
            scope.map_or(vec![], |scope| query.clause_variables(scope))
        })
    }

    fn query_variables(&self) -> Vec<Binding> {
        self.look(|query| query.query_variables())
    }

    fn waiting(&mut self, most: usize) -> Vec<String> {
        self.query.get_mut().waiting(self.place, most)
    }

    fn query(&mut self, most: usize) -> Vec<String> {
        self.query.get_mut().query_goals(self.place, most)
    }

    fn answer(&self) -> Vec<Binding> {
        self.look(|query| query.query_bindings(self.place))
    }

    fn argument(&self, level: usize, index: usize) -> Option<String> {
        let query = self.query.borrow();
        let goal = query.plain_goal(query.outwards(self.frame).nth(level)?);
        Some(query.shown(*query.machine.heap.arguments(goal).get(index)?, 1200))
    }

    fn slip(&mut self, level: usize) -> Option<Slip> {
        let query = self.query.get_mut();
        let frame = query.outwards(self.frame).nth(level)?;
        query.slip(frame)
    }

    fn shape(&self) -> Option<u64> {
        self.query.borrow().shape(self.frame?)
    }

    fn end_line(&mut self) {
        let streams = &mut self.query.get_mut().machine.host.streams;
        if streams.get(StreamId::OUTPUT).is_ok_and(|stream| stream.position.column > 0) {
            // A failure is for the program to find, when it next writes.
            _ = streams
                .write(StreamId::OUTPUT, "\n", usize::MAX)
                .and_then(|()| streams.flush(StreamId::OUTPUT));
        }
    }

    fn settings(&mut self) -> &mut Settings {
        &mut self.query.get_mut().machine.tracing.settings
    }

    fn keep_goal(&mut self) {
        let query = self.query.get_mut();
        // The event was started, so the registers are there and neither use of them can fail.
        if let (Some(frame), Ok(kept)) = (self.frame, query.register(Register::Kept)) {
            let goal = query.plain_goal(frame);
            let kept = query.machine.heap.pair(goal, kept);
            _ = query.set_register(Register::Kept, kept);
        }
    }

    fn terms(&mut self) -> Option<Terms<'_>> {
        Some(kept_goals(self.query.get_mut().machine))
    }
}
