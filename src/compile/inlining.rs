//! Goals that are arguments of `forall/2`, `findall/3` and the like are compiled in place.
//!
//! Such a call is rewritten to the control constructs and primitives that its library clause uses,
//! and lowered as that. It still counts as one goal of the source, and the stored clause, which the
//! tracer and `listing/1` read, is untouched.

use super::Declined;
use super::closures::{called_argument, is_lambda_call};
use super::form::Piece;
use super::form::{Step, Variable};
use super::lower::{Lowering, is_control};
use super::relations::comparison_of;
use crate::library_calls::LibraryCall;
use crate::term::{Atom, Atoms, Cell, Functor};

/// Whether code may hold the library's meaning of this predicate, and so has to go if a program
/// defines its own.
pub fn may_be_inlined(atoms: &Atoms, functor: Functor) -> bool {
    let name = (atoms.text(functor.name()), functor.arity());
    matches!(name, ("forall", 2) | ("ignore" | "not", 1))
        || called_argument(name.0, name.1).is_some()
        || is_lambda_call(functor)
        || comparison_of(functor).is_some()
}

impl Lowering<'_, '_> {
    /// Lowers the call in place, and tells whether it is one that can be.
    pub(super) fn inline(
        &mut self,
        goal: Cell,
        functor: Functor,
        barrier: Variable,
    ) -> Result<bool, Declined> {
        let mut parts: Vec<Cell> = self
            .unit
            .heap
            .arguments(goal)
            .iter()
            .map(|&part| self.unit.heap.resolve(part))
            .collect();
        let shared = self.unit.linker.atoms().shared(functor.name());
        let name = &*shared;
        let positions = match (name, parts.len()) {
            ("forall", 2) | ("once" | "ignore" | "not", 1) => 0..parts.len(),
            ("findall", 3) => 1..2,
            ("aggregate_all", 3) if self.is_running_summary(parts[0]) => 1..2,
            _ => return Ok(false),
        };
        let goals = &parts[positions.clone()];
        for &goal in goals {
            // A cut here would be local, but in the rewritten disjunction it would not.
            if !self.is_body(goal)? || parts.len() == 3 && self.has_cut(goal) {
                return Ok(false);
            }
        }
        // A single goal is called quickly enough, and its library predicate shows in a backtrace.
        let is_compound = |&goal: &Cell| {
            self.unit.heap.functor(goal).is_some_and(is_control) || self.is_test(goal, false)
        };
        if !goals.iter().any(is_compound)
            || self.unit.module == Atom::SYSTEM
            || !self.unit.linker.is_library(self.unit.module, functor)
        {
            return Ok(false);
        }
        let mut hoisted = Vec::new();
        for goal in &mut parts[positions] {
            *goal = self.hoist_data(*goal, &mut hoisted)?;
        }
        self.build_hoisted(&hoisted)?;
        let number = self.goals;
        let outer = self.pinned;
        self.pinned = outer.or(Some(number));
        let heap = &mut *self.unit.heap;
        match (name, &parts[..]) {
            ("findall", &[template, goal, list]) => {
                let opening = [
                    Piece::Library(LibraryCall::PartialList, vec![list]),
                    Piece::Library(LibraryCall::OpenBag, vec![]),
                ];
                let closing = Piece::Library(LibraryCall::CloseBag, vec![list, Cell::NIL]);
                self.each_answer(
                    opening,
                    goal,
                    Piece::Library(LibraryCall::AddToBag, vec![template]),
                    closing,
                    barrier,
                )?
            }
            ("aggregate_all", &[summary, goal, result]) => {
                let [start, running] = [(); 2].map(|()| self.temporary_variable());
                let opening = [
                    Piece::Library(LibraryCall::AggregateStart, vec![summary, start]),
                    Piece::Library(LibraryCall::AggregateOpen, vec![start, running]),
                ];
                let closing = Piece::Library(LibraryCall::AggregateClose, vec![running, result]);
                self.each_answer(
                    opening,
                    goal,
                    Piece::Library(LibraryCall::AggregateAdd, vec![summary, running]),
                    closing,
                    barrier,
                )?
            }
            _ => {
                let mut make = |name: Atom, arguments: &[Cell]| heap.compound(name, arguments);
                let rewritten = match name {
                    "forall" => {
                        let exception = make(Atom::NOT_PROVABLE, &parts[1..]);
                        let exception = make(Atom::COMMA, &[parts[0], exception]);
                        make(Atom::NOT_PROVABLE, &[exception])
                    }
                    "not" => make(Atom::NOT_PROVABLE, &parts),
                    "once" => make(Atom::ARROW, &[parts[0], Cell::TRUE]),
                    _ => {
                        let first = make(Atom::ARROW, &[parts[0], Cell::TRUE]);
                        make(Atom::SEMICOLON, &[first, Cell::TRUE])
                    }
                };
                self.goal(rewritten, barrier)?
            }
        }
        self.goals = number + 1;
        self.pinned = outer;
        Ok(true)
    }

    /// Whether `aggregate_all/3` can keep this summary without collecting the answers.
    fn is_running_summary(&self, summary: Cell) -> bool {
        self.unit.heap.functor(summary).is_some_and(|functor| {
            let name = self.unit.linker.atoms().text(functor.name());
            matches!((name, functor.arity()), ("count", 0) | ("sum", 1) | ("max" | "min", 1 | 2))
        })
    }

    /// A variable that the source does not have.
    pub(super) fn temporary_variable(&mut self) -> Cell {
        let variable = self.unit.heap.variable();
        self.numbers.insert(variable, self.sequence.temporary());
        variable
    }

    fn has_cut(&self, body: Cell) -> bool {
        self.unit.heap.contains(body, |part| part == Atom::CUT.into())
    }

    /// `Opening, ( Goal, Adding, fail ; Closing )`.
    fn each_answer(
        &mut self,
        opening: [Piece; 2],
        goal: Cell,
        adding: Piece,
        closing: Piece,
        barrier: Variable,
    ) -> Result<(), Declined> {
        opening.into_iter().try_for_each(|piece| self.piece(piece, barrier))?;
        let before = self.sequence.seen.clone();
        let first = [Piece::Own(goal), adding, Piece::Own(Atom::FAIL.into())];
        let first =
            self.apart(|this| first.into_iter().try_for_each(|piece| this.piece(piece, barrier)))?;
        self.sequence.seen = before;
        let second = self.apart(|this| this.piece(closing, barrier))?;
        self.sequence.push(Step::Or([first, second], true));
        Ok(())
    }

    pub(super) fn piece(&mut self, piece: Piece, barrier: Variable) -> Result<(), Declined> {
        match piece {
            Piece::Own(goal) => self.body(goal, barrier),
            Piece::Library(call, arguments) => {
                debug_assert_eq!(call.arity(), arguments.len(), "{call:?}");
                let patterns: Result<Vec<_>, _> =
                    arguments.iter().map(|&term| self.pattern(term)).collect();
                let values = patterns?.iter().map(|pattern| self.sequence.build(pattern)).collect();
                let (predicate, functor) = self.unit.linker.private(call);
                self.announce(functor);
                self.sequence.push(Step::Call(predicate, values));
                Ok(())
            }
        }
    }
}
