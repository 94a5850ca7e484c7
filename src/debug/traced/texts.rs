//! The text of a traced query's goals, variables and clauses, and where they are written.

use super::TracedQuery;
use super::frames::MAX_LISTED_CLAUSES;
use super::frames::{Frame, ScopedGoal};
use crate::compile::{PredicateId, is_control};
use crate::database::{self, ClauseSlot, Definition, strip_module};
use crate::events::{Clause, OpenGoal, Predicate, Site};
use crate::library_calls::LibraryCall;
use crate::machine::Machine;
use crate::syntax::{WriteOptions, write_abridged};
use crate::term::{Atom, Cell, Functor, Heap};
use std::ops::ControlFlow;
use std::sync::Arc;

/// The longest text of a goal, and its deepest subterm or last element.
const MAX_TEXT: usize = 400;
const MAX_TERM_DEPTH: usize = 30;
/// How many subterms of a goal are searched for variables, or hashed.
const MAX_SUBTERMS: usize = 500;
const MAX_CLAUSE_TEXT: usize = 1 << 14;

pub fn named(machine: &Machine, functor: Functor) -> Predicate {
    Predicate { name: machine.atoms.shared(functor.name()), arity: functor.arity() }
}

impl TracedQuery<'_> {
    pub(super) fn predicate_of(&self, frame: Option<Frame>) -> Predicate {
        let functor = frame.and_then(|frame| self.machine.heap.functor(self.plain_goal(frame)));
        functor.map_or_else(Predicate::default, |functor| named(self.machine, functor))
    }

    pub(super) fn variable_name(&self, variable: Cell) -> Arc<str> {
        self.machine.tracing.name(&self.machine.heap, variable)
    }

    /// A term's text with the trace's names for its variables, cut short if it is long.
    pub(super) fn shown(&self, term: Cell, priority: u16) -> String {
        let names = |cell: Cell| cell.is_variable().then(|| self.variable_name(cell).to_string());
        let options = WriteOptions {
            names: Some(&names),
            max_bytes: MAX_TEXT,
            max_depth: MAX_TERM_DEPTH,
            priority,
            ..WriteOptions::spaced(self.machine.flags.iso)
        };
        let mut text = String::with_capacity(64);
        write_abridged(
            &self.machine.heap,
            &self.machine.atoms,
            &self.machine.operators,
            term,
            &options,
            &mut text,
        );
        text
    }

    /// Calls `visit` on a term's first subterms, and tells whether those were all.
    pub(super) fn glance(&self, term: Cell, mut visit: impl FnMut(Cell)) -> bool {
        let mut count = 0;
        let step = |cell| {
            count += 1 + self.machine.heap.arguments(cell).len() / 8;
            visit(cell);
            if count < MAX_SUBTERMS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        self.machine.heap.walk(term, step).is_none()
    }

    /// The first unbound variables of a goal.
    pub(super) fn unbound(&self, goal: Cell) -> Vec<Cell> {
        let mut found = Vec::new();
        self.glance(goal, |cell| {
            if cell.is_variable() && found.len() < 16 && !found.contains(&cell) {
                found.push(cell);
            }
        });
        found
    }

    pub(super) fn describe(&self, predicate: PredicateId, slot: ClauseSlot) -> Option<Arc<Clause>> {
        let entry = &self.machine.database[predicate];
        let stored = entry.clauses.as_ref()?.clause(slot);
        if let Some(known) = self.machine.tracing.clauses.borrow().get(&stored.born) {
            return Some(known.clone());
        }
        let listed =
            if entry.clause_count() <= MAX_LISTED_CLAUSES { MAX_LISTED_CLAUSES } else { 0 };
        let file = self.machine.loader.files.get(stored.origin.file).map(|file| &file.text);
        let written = stored.source.as_ref().zip(file.as_ref()).and_then(|(source, file)| {
            let text = file.text.get(source.span.start..source.span.end)?;
            Some((source, text)).filter(|_| text.len() <= MAX_CLAUSE_TEXT)
        });
        let goals = written.iter().flat_map(|(source, text)| {
            source.goals.iter().map(|goal| {
                let range = goal.start.wrapping_sub(source.span.start)
                    ..goal.end.wrapping_sub(source.span.start);
                if text.get(range.clone()).is_some() { range } else { 0..0 }
            })
        });
        let clause = Arc::new(Clause {
            predicate: named(self.machine, self.machine.database.key(predicate).1),
            number: entry
                .live_clauses()
                .take(listed)
                .position(|live| live.0 == slot)
                .map(|index| index + 1),
            line: stored.origin.line as usize,
            text: written
                .map_or_else(|| self.stored_text(stored), |written| format!("{}.", written.1)),
            offset: written.map(|written| written.0.span.start),
            goals: goals.collect(),
            is_closure: self.is_closure(stored),
            source: file.cloned(),
            file: file.and_then(|file| file.name.as_deref()).map(Arc::from),
        });
        let mut known = self.machine.tracing.clauses.borrow_mut();
        if entry.definition == Definition::Static && known.len() < 1 << 14 {
            known.insert(stored.born, clause.clone());
        }
        Some(clause)
    }

    fn is_closure(&self, clause: &database::Clause) -> bool {
        if !clause.is_rule || clause.source.is_some() || clause.cells.len() > MAX_CLAUSE_TEXT {
            return false;
        }
        let heap = Heap::of_flat(&clause.cells);
        let (module, body) = strip_module(&heap, heap.arguments(heap[0])[1], Atom::USER);
        let name = heap.functor(body).map(|functor| self.machine.atoms.text(functor.name()));
        let closures = [LibraryCall::Host, LibraryCall::HostRows];
        module == Atom::SYSTEM && closures.iter().any(|call| Some(call.name()) == name)
    }

    fn stored_text(&self, clause: &database::Clause) -> String {
        if clause.cells.len() > MAX_CLAUSE_TEXT {
            return "...".into();
        }
        let mut heap = Heap::default();
        let term = clause.as_written(&mut heap);
        let variables = heap.variables(term);
        let names = |cell| {
            Some(crate::syntax::variable_name(
                variables.iter().position(|&found| found == cell)? as _
            ))
        };
        let options = WriteOptions {
            names: Some(&names),
            max_bytes: MAX_TEXT,
            ..WriteOptions::spaced(self.machine.flags.iso)
        };
        let mut text = String::new();
        if write_abridged(
            &heap,
            &self.machine.atoms,
            &self.machine.operators,
            term,
            &options,
            &mut text,
        ) {
            text.push('.');
        }
        text
    }

    /// The nearest place that is in a clause: a goal that the library calls has its caller's.
    pub(super) fn written_place(&self, place: ScopedGoal) -> Option<(ScopedGoal, Cell)> {
        let places = std::iter::successors(Some(place), |place| {
            // A goal of the program's predicate that is in no clause comes from one that ran untraced.
            let is_cut_off = self.qualified_leaf(place.scope).is_none()
                && self.owner(place.scope).is_some_and(|owner| self.walked(owner).is_some());
            self.enclosing(place.scope).filter(|_| !is_cut_off)
        });
        places.take(32).find_map(|place| {
            let [_, reference, _, _] = self.machine.heap.unpack(place.scope, Atom::TRACE_SCOPE)?;
            let is_clause = reference != Cell::NIL && self.qualified_leaf(place.scope).is_none();
            is_clause.then_some((place, reference))
        })
    }

    pub(super) fn site(&self, place: ScopedGoal) -> Option<Site> {
        let (place, reference) = self.written_place(place)?;
        let (predicate, slot, _) = self.machine.referenced_clause(reference)?;
        let clause = self.describe(predicate, slot)?;
        let parts = self.machine.heap.unpack::<3>(self.first_leaf(place.leaf), Atom::TRACE_GOAL);
        let [first, last] = [1, 2].map(|index| usize::try_from(parts?[index].as_small()?).ok());
        let [from, to] = [first, last].map(|position| clause.goals.get(position?));
        let span = from.zip(to).map_or(0..0, |(from, to)| from.start..to.end.max(from.start));
        // The source has the places of the goals inside a negation, but not its own.
        let is_negation = parts.is_some_and(|parts| {
            self.machine.heap.functor(self.bare(parts[0])) == Some(Functor::NOT)
        });
        let negation = clause.text[..span.start].rfind("\\+").filter(|_| is_negation);
        Some(Site { span: negation.unwrap_or(span.start)..span.end, clause, position: first })
    }

    fn first_leaf(&self, body: Cell) -> Cell {
        let inner = |&body: &Cell| {
            self.machine
                .heap
                .functor(body)
                .filter(|&functor| is_control(functor))
                .map(|_| self.machine.heap.arguments(body)[0])
        };
        std::iter::successors(Some(body), inner).take(MAX_SUBTERMS).last().unwrap_or(body)
    }

    pub(super) fn open_goal(&self, frame: Option<Frame>, place: ScopedGoal) -> OpenGoal {
        let first = self.first_leaf(place.leaf);
        OpenGoal {
            invocation: self.invocation(frame),
            depth: self.depth(frame),
            text: self.shown(self.bare(first), 1200)
                + if first == place.leaf { "" } else { " ..." },
            site: self.site(place),
        }
    }
}
