//! The terms in which the traced form keeps its place.
//!
//! ```text
//! '$frame'(Invocation, Depth, Leaf, Module, Scope, Predicate, Choice, Tried, Unbound, CallDepth)
//! '$scope'(Frame, Clause, Variables, Body)   Clause is [] for a query or a goal of call/1, and
//!                                         Leaf-Scope for the body in a leaf Module:Body
//! '$goal'(Goal, First, Last)              a Leaf that is these goals of its clause's source
//! '$open'(Kind, Frame or Scope, Branch)   marks a choice point, from one of its registers;
//!                                         Branch is Since-Body, with the event before it
//! ```
//!
//! A program can forge any of them, so nothing here trusts their contents.

use super::TracedQuery;
use crate::compile::PredicateId;
use crate::database::{ClauseSlot, strip_module};
use crate::machine::stored_body::unwrapped;
use crate::term::{Atom, Cell, Functor, Tag};

/// The fields of a frame.
#[derive(Clone, Copy)]
pub enum Field {
    Invocation,
    Depth,
    Leaf,
    Module,
    Scope,
    /// The predicate whose clauses are walked, or a negative number.
    Predicate,
    /// The choice point that leads to the Fail port.
    Choice,
    /// The generation of the clause last tried; negative once a cut has dropped the rest.
    Tried,
    /// The goal's variables at its call.
    Unbound,
    /// The depth as `call_with_depth_limit/3` counts it.
    CallDepth,
}

/// The kinds of marked choice points.
pub const CLAUSES: Cell = Cell::small(0);
pub const ANSWERS: Cell = Cell::small(1);
pub const BRANCH: Cell = Cell::small(2);

/// The address of a frame's first field. It is good until the next collection.
#[derive(Clone, Copy)]
pub struct Frame(usize);

impl Frame {
    pub fn cell(self) -> Cell {
        Cell::pointer(Tag::Structure, self.0 - 1)
    }
}

/// A goal, a cut or a branch, in its clause.
#[derive(Clone, Copy)]
pub struct ScopedGoal {
    pub leaf: Cell,
    pub scope: Cell,
}

impl TracedQuery<'_> {
    pub(super) fn frame(&self, term: Cell) -> Option<Frame> {
        let term = self.machine.heap.resolve(term);
        let is_frame = self.machine.heap.functor(term) == Some(Functor::new(Atom::TRACE_FRAME, 10));
        is_frame.then(|| Frame(term.address() + 1))
    }

    pub(super) fn get(&self, frame: Frame, field: Field) -> Cell {
        self.machine.heap.resolve(self.machine.heap[frame.0 + field as usize])
    }

    pub(super) fn number(&self, frame: Frame, field: Field) -> i64 {
        self.get(frame, field).as_small().unwrap_or(0)
    }

    /// Changes a number for good. A forged frame may have a variable there, which stays as it is.
    pub(super) fn put(&mut self, frame: Frame, field: Field, value: i64) {
        let address = frame.0 + field as usize;
        if self.machine.heap[address].is(Tag::Integer) {
            self.machine.heap.set(address, Cell::small(value));
        }
    }

    pub(super) fn place(&self, frame: Frame) -> ScopedGoal {
        ScopedGoal { leaf: self.get(frame, Field::Leaf), scope: self.get(frame, Field::Scope) }
    }

    /// The goal whose clause or whose call of the library has this scope.
    pub(super) fn owner(&self, scope: Cell) -> Option<Frame> {
        self.frame(self.machine.heap.unpack::<4>(scope, Atom::TRACE_SCOPE)?[0])
    }

    /// The leaf `Module:Body`, if this is the scope of its body.
    pub(super) fn qualified_leaf(&self, scope: Cell) -> Option<ScopedGoal> {
        let heap = &self.machine.heap;
        let [leaf, scope] =
            heap.unpack(heap.unpack::<4>(scope, Atom::TRACE_SCOPE)?[1], Atom::MINUS)?;
        Some(ScopedGoal { leaf, scope })
    }

    /// The goal that a scope's body is run for.
    pub(super) fn enclosing(&self, scope: Cell) -> Option<ScopedGoal> {
        self.qualified_leaf(scope).or_else(|| Some(self.place(self.owner(scope)?)))
    }

    pub(super) fn invocation(&self, frame: Option<Frame>) -> u64 {
        frame.map_or(0, |frame| self.number(frame, Field::Invocation) as u64)
    }

    pub(super) fn parent(&self, frame: Frame) -> Option<Frame> {
        self.owner(self.get(frame, Field::Scope))
    }

    /// The goal of a leaf, perhaps still wrapped as `machine/stored_body.rs` describes.
    pub(super) fn unnumbered_leaf(&self, leaf: Cell) -> Cell {
        self.machine.heap.unpack::<3>(leaf, Atom::TRACE_GOAL).map_or(leaf, |parts| parts[0])
    }

    pub(super) fn bare(&self, leaf: Cell) -> Cell {
        unwrapped(&self.machine.heap, self.unnumbered_leaf(leaf))
    }

    /// The goal as it is written, with any module.
    pub(super) fn written_goal(&self, frame: Frame) -> Cell {
        self.bare(self.get(frame, Field::Leaf))
    }

    pub(super) fn plain_goal(&self, frame: Frame) -> Cell {
        strip_module(&self.machine.heap, self.written_goal(frame), Atom::USER).1
    }

    pub(super) fn walked(&self, frame: Frame) -> Option<PredicateId> {
        let index = u32::try_from(self.number(frame, Field::Predicate)).ok()?;
        Some(PredicateId(index)).filter(|&predicate| self.machine.database.has(predicate))
    }

    /// The clauses after the one that a goal last tried.
    pub(super) fn untried(&self, frame: Frame) -> Vec<ClauseSlot> {
        let tried = self.number(frame, Field::Tried);
        let entry = self.walked(frame).map(|found| &self.machine.database[found]);
        let Some(entry) =
            entry.filter(|entry| tried >= 0 && entry.clause_count() <= MAX_LISTED_CLAUSES)
        else {
            return vec![];
        };
        let clauses =
            entry.live_clauses().skip_while(|live| tried != 0 && live.1.born != tried as u64);
        clauses.skip(usize::from(tried != 0)).map(|live| live.0).collect()
    }
}

/// The clauses of larger predicates are not counted or listed.
pub const MAX_LISTED_CLAUSES: usize = 256;
