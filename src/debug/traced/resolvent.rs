//! What is left to prove after a goal, read from the bodies that its scopes keep.

use super::TracedQuery;
use super::frames::ScopedGoal;
use super::ports::DEBUGGER_GOALS;
use crate::compile::is_control;
use crate::database::strip_module;
use crate::events::Binding;
use crate::term::{Atom, Cell};

/// How many clauses outwards, and how many parts of each body, are looked at.
const MAX_SCOPES: usize = 64;
const MAX_PARTS: usize = 2000;

impl TracedQuery<'_> {
    /// The parts of the body that run after the leaf has succeeded, the last first.
    fn after(&self, body: Cell, leaf: Cell) -> Option<Vec<Cell>> {
        // Each part waits with what follows it: the first so many of `later`, then perhaps a term.
        let mut parts = vec![(body, 0, None)];
        let mut later = vec![];
        for _ in 0..MAX_PARTS {
            let (part, kept, next) = parts.pop()?;
            later.truncate(kept);
            later.extend(next);
            if self.machine.heap.resolve(part) == leaf {
                return Some(later);
            }
            let functor = self.machine.heap.functor(part).filter(|&functor| is_control(functor));
            if let (Some(functor), &[left, right]) = (functor, self.machine.heap.arguments(part)) {
                let next = Some(right).filter(|_| functor.name() != Atom::SEMICOLON);
                parts.extend([(right, later.len(), None), (left, later.len(), next)]);
            }
        }
        None
    }

    /// Adds the texts of the goals in `parts`, from its end, until there are `most`.
    fn list_goals(&mut self, mut parts: Vec<Cell>, most: usize, texts: &mut Vec<String>) {
        for _ in 0..MAX_PARTS {
            let Some(part) = parts.pop().filter(|_| texts.len() < most) else { return };
            if let Some([first, second]) = self.machine.heap.unpack(part, Atom::COMMA) {
                parts.extend([second, first]);
            } else if !self.is_silent(self.bare(part)) {
                let top = self.machine.heap.top();
                let goal = self.unnumbered(part, 4);
                texts.push(self.shown(goal, 999));
                self.machine.heap.release(top);
            }
        }
    }

    /// Whether a goal only steers the debugger and always holds. It has no ports, so it never waits.
    fn is_silent(&mut self, goal: Cell) -> bool {
        let Some(functor) = self.machine.heap.functor(goal) else { return false };
        let name = self.machine.atoms.text(functor.name());
        let can_fail = matches!((name, functor.arity()), ("tracing", 0) | ("debugging", 1));
        !can_fail && DEBUGGER_GOALS.contains(&name) && self.own(Atom::USER, functor).is_none()
    }

    /// A copy of the outer `levels` of a control construct, without its goals' positions.
    fn unnumbered(&mut self, part: Cell, levels: usize) -> Cell {
        let functor = self.machine.heap.functor(part).filter(|&functor| is_control(functor));
        match (functor, self.machine.heap.arguments(part)) {
            (Some(_), _) if levels == 0 => self.machine.atom("..."),
            (Some(functor), &[left, right]) => {
                let sides = [left, right].map(|side| self.unnumbered(side, levels - 1));
                self.machine.heap.compound(functor.name(), &sides)
            }
            _ => self.bare(part),
        }
    }

    pub(super) fn waiting(&mut self, mut place: ScopedGoal, most: usize) -> Vec<String> {
        let mut texts = vec![];
        for _ in 0..MAX_SCOPES {
            let Some([_, clause, _, body]) =
                self.machine.heap.unpack(place.scope, Atom::TRACE_SCOPE)
            else {
                return texts;
            };
            let Some(later) = self.after(body, place.leaf) else { break };
            self.list_goals(later, most, &mut texts);
            match self.enclosing(place.scope) {
                Some(outer) if clause != Cell::NIL && texts.len() < most => place = outer,
                _ => return texts,
            }
        }
        texts.push("…".into());
        texts
    }

    /// The parts of the outermost scope.
    fn query_scope(&self, place: ScopedGoal) -> Option<[Cell; 4]> {
        let outer =
            |&scope: &Cell| Some(self.enclosing(scope)?.scope).filter(|&outer| outer != Cell::NIL);
        let scopes = std::iter::successors(Some(place.scope), outer).take(self.machine.heap.top());
        self.machine.heap.unpack(scopes.last()?, Atom::TRACE_SCOPE)
    }

    pub(super) fn query_goals(&mut self, place: ScopedGoal, most: usize) -> Vec<String> {
        let body = self
            .query_scope(place)
            .map(|[.., body]| strip_module(&self.machine.heap, body, Atom::USER).1);
        let mut texts = vec![];
        self.list_goals(body.into_iter().collect(), most, &mut texts);
        texts
    }

    pub(super) fn query_bindings(&self, place: ScopedGoal) -> Vec<Binding> {
        let variables = self.query_scope(place).map(|[_, _, variables, _]| variables);
        self.bindings(self.machine.heap.arguments(variables.unwrap_or(Cell::NIL)))
    }
}
