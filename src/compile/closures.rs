//! Lambdas and conjunctions that are handed to the library become predicates of their own.
//!
//! In `maplist([X, Y]>>(Y is X * K), Xs, Ys)` the lambda becomes the closure `system:Name(K)`, and
//! the clause `Name(K, X, Y) :- Y is X * K` is stored. Only library predicates that do nothing with
//! the argument but call it are given a closure, so no program sees one.
//!
//! A lambda is copied before each call. A variable that nothing can have bound by then needs no
//! copy: it is the new clause's own. The others are *captured*, unless the lambda shares them, and
//! `'$capture'/4` sees to it that each call gets a copy of those that turn out not to be ground.

use super::form::Piece;
use super::form::Variable;
use super::lower::{Lowering, is_control};
use super::{Declined, MAX_REGISTER_ARITY};
use crate::library_calls::LibraryCall;
use crate::term::{Atom, Cell, Functor, Set};

/// How many arguments a closure may have: a small integer has a bit for each.
const MAX_CLOSURE_ARITY: usize = 60;
/// How many arguments `>>` takes after its own two.
const MAX_EXTRA: usize = 7;

/// The position of the argument that a library predicate only calls, and how many it adds to that.
pub(super) fn called_argument(name: &str, arity: usize) -> Option<(usize, usize)> {
    Some(match (name, arity) {
        ("call", 1..=8) | ("maplist", 2..=7) | ("foldl", 4..=7) | ("scanl", 4..=6) => {
            (0, arity - 1)
        }
        ("include" | "exclude", 3) | ("partition", 4) | ("map_assoc", 2) => (0, 1),
        ("convlist" | "map_assoc" | "map_list_to_pairs" | "max_member" | "min_member", 3)
        | ("partition", 5) => (0, 2),
        ("predsort", 3) => (0, 3),
        ("catch", 3) => (0, 0),
        ("bagof" | "setof" | "aggregate" | "aggregate_all", 3) | ("findall", 3 | 4) => (1, 0),
        ("limit" | "call_with_time_limit", 2) => (1, 0),
        ("aggregate" | "aggregate_all" | "findnsols", 4) => (2, 0),
        _ => return None,
    })
}

/// Whether calling a term with this functor runs a lambda.
pub(super) fn is_lambda_call(functor: Functor) -> bool {
    matches!(functor.name(), Atom::SHIFT_RIGHT | Atom::SLASH)
        && (2..=2 + MAX_EXTRA).contains(&functor.arity())
}

/// `Shared/Parameters>>Body`.
struct Lambda {
    shared: Cell,
    parameters: Vec<Cell>,
    body: Cell,
}

impl Lowering<'_, '_> {
    /// Lowers the call with a closure for its goal argument, and tells whether it is one that can be.
    pub(super) fn call_with_closure(
        &mut self,
        goal: Cell,
        functor: Functor,
        barrier: Variable,
    ) -> Result<bool, Declined> {
        let name = self.unit.linker.atoms().text(functor.name());
        let Some((position, extra)) = called_argument(name, functor.arity()) else {
            return Ok(false);
        };
        if self.unit.module == Atom::SYSTEM
            || !self.unit.linker.is_library(self.unit.module, functor)
        {
            return Ok(false);
        }
        let mut parts = self.unit.heap.arguments(goal).to_vec();
        let called = std::mem::replace(&mut parts[position], Cell::NIL);
        let closure = match extra {
            0 => self.conjunction_closure(called)?,
            _ => self.lambda_closure(called, extra, &parts, barrier)?,
        };
        let Some(closure) = closure else { return Ok(false) };
        parts[position] = closure;
        let rewritten = self.unit.heap.compound(functor.name(), &parts);
        self.simple_goal(rewritten, functor, barrier).map(|()| true)
    }

    /// Its arguments begin with all the variables in their order, so `bagof/3` finds the same free ones.
    fn conjunction_closure(&mut self, goal: Cell) -> Result<Option<Cell>, Declined> {
        if let Some([quantified, inner]) = self.unit.heap.unpack(goal, Atom::CARET) {
            let closure = self.nested(|this| this.conjunction_closure(inner))?;
            return Ok(
                closure.map(|inner| self.unit.heap.compound(Atom::CARET, &[quantified, inner]))
            );
        }
        if !self.unit.heap.functor(goal).is_some_and(is_control) || !self.is_body(goal)? {
            return Ok(None);
        }
        let mut parameters = self.unit.heap.variables(goal);
        let mut arguments = parameters.clone();
        let mut hoisted = Vec::new();
        let goal = self.hoist_data(goal, &mut hoisted)?;
        parameters.extend(hoisted.iter().map(|it| it.variable));
        arguments.extend(hoisted.iter().map(|it| it.term));
        let fits = parameters.len() <= MAX_REGISTER_ARITY;
        Ok(fits.then(|| self.closure(&parameters, goal, &arguments)))
    }

    /// `others` are the arguments of the call but for the lambda, which is the first.
    fn lambda_closure(
        &mut self,
        term: Cell,
        extra: usize,
        others: &[Cell],
        barrier: Variable,
    ) -> Result<Option<Cell>, Declined> {
        let Some(Lambda { shared, mut parameters, mut body }) = self.lambda(term, extra) else {
            return Ok(None);
        };
        if !self.is_body(body)? {
            return Ok(None);
        }
        let heap = &mut *self.unit.heap;
        let mut arguments = heap.variables(shared);
        let shared_count = arguments.len();
        let beside = heap.list(others.iter().copied());
        let [beside, shared] = [beside, shared].map(|term| Set::from_iter(heap.variables(term)));
        arguments.extend(heap.variables(term).into_iter().filter(|variable| {
            (self.sequence.seen.has(self.numbers[variable]) || beside.contains(variable))
                && !shared.contains(variable)
        }));
        if arguments.len() > MAX_CLOSURE_ARITY {
            return Ok(None);
        }
        if parameters.len() < extra {
            let passed_on: Vec<Cell> = (parameters.len()..extra).map(|_| heap.variable()).collect();
            body = heap.compound(Atom::CALL, &[&[body], &passed_on[..]].concat());
            parameters.extend(passed_on);
        }
        let closure = self.closure(&[&arguments[..], &parameters].concat(), body, &arguments);
        if arguments.len() == shared_count {
            return Ok(Some(closure));
        }
        let safe = self.temporary_variable();
        let list = Some(self.unit.heap.resolve(others[1])).filter(|list| !list.is_compound());
        let capturing = vec![closure, Cell::count(shared_count), list.unwrap_or(Cell::TRUE), safe];
        // The source has no such goal, so it takes the number of the one that follows.
        let number = self.goals;
        self.piece(Piece::Library(LibraryCall::Capture, capturing), barrier)?;
        self.goals = number;
        Ok(Some(safe))
    }

    /// The parts of a lambda of the library that can be called with this many arguments.
    fn lambda(&self, term: Cell, extra: usize) -> Option<Lambda> {
        let heap = &*self.unit.heap;
        let name = heap.functor(term)?.name();
        let [left, body] = heap.unpack(term, name)?;
        let call = Functor::new(name, 2 + extra);
        (is_lambda_call(call) && self.unit.linker.is_library(self.unit.module, call))
            .then_some(())?;
        let [shared, parameters] = match name {
            Atom::SLASH => [left, Cell::NIL],
            _ => heap.unpack(left, Atom::SLASH).unwrap_or([Atom::CURLY.into(), left]),
        };
        let braces = heap.functor(shared)?;
        let parameters = heap.elements(parameters).ok()?;
        (braces.name() == Atom::CURLY
            && braces.arity() == usize::from(shared.is_compound())
            && parameters.len() <= extra)
            .then_some(Lambda { shared, parameters, body })
    }

    /// Stores `Name(Parameters...) :- Body`, and gives `system:Name(Arguments...)`.
    fn closure(&mut self, parameters: &[Cell], body: Cell, arguments: &[Cell]) -> Cell {
        let unit = &mut *self.unit;
        let name = unit.linker.closure(unit.heap, unit.module, parameters, body);
        let closure = unit.heap.goal(name, arguments);
        unit.heap.compound(Atom::COLON, &[Atom::SYSTEM.into(), closure])
    }
}
