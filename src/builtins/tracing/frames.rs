//! The terms in which the traced form keeps its place, and their text.
//!
//! ```text
//! '$frame'(Invocation, Depth, Leaf, Module, Scope, Predicate, Choice, Tried, Unbound)
//! '$scope'(Frame, Clause, Variables, Body)   Clause is [] for a query or a goal of call/1
//! '$goal'(Goal, First, Last)              a Leaf that is these goals of its clause's source
//! '$open'(Kind, Frame or Scope, Branch)   marks a choice point, from one of its registers
//! ```
//!
//! A program can forge any of them, so nothing here trusts their contents.

use crate::compile::{PredicateId, is_control};
use crate::database::{self, ClauseSlot, Definition, strip_module};
use crate::host::StreamId;
use crate::machine::Machine;
use crate::syntax::{WriteOptions, write_abridged};
use crate::term::{Atom, Cell, Functor, Tag};
use crate::trace::{Alternative, Binding, Clause, Inspector, OpenGoal, Predicate, Settings, Site};
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::ControlFlow;
use std::sync::Arc;

/// The longest text of a goal, and its deepest subterm or last element.
const MAX_TEXT: usize = 400;
const MAX_TERM_DEPTH: usize = 30;
/// How many subterms of a goal are searched for variables, or hashed.
const MAX_SUBTERMS: usize = 500;
/// The clauses of larger predicates are not counted or listed.
pub const MAX_LISTED_CLAUSES: usize = 256;
const MAX_CLAUSE_TEXT: usize = 1 << 14;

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
pub struct Place {
    pub leaf: Cell,
    pub scope: Cell,
}

impl Machine {
    pub(super) fn frame(&self, term: Cell) -> Option<Frame> {
        let term = self.heap.resolve(term);
        let is_frame = self.heap.functor(term) == Some(Functor::new(Atom::TRACE_FRAME, 9));
        is_frame.then(|| Frame(term.address() + 1))
    }

    pub(super) fn get(&self, frame: Frame, field: Field) -> Cell {
        self.heap.resolve(self.heap[frame.0 + field as usize])
    }

    pub(super) fn number(&self, frame: Frame, field: Field) -> i64 {
        self.get(frame, field).as_small().unwrap_or(0)
    }

    /// Changes a number for good.
    pub(super) fn put(&mut self, frame: Frame, field: Field, value: i64) {
        self.heap.set(frame.0 + field as usize, Cell::small(value));
    }

    pub(super) fn place(&self, frame: Frame) -> Place {
        Place { leaf: self.get(frame, Field::Leaf), scope: self.get(frame, Field::Scope) }
    }

    /// The goal whose clause or whose call of the library has this scope.
    pub(super) fn owner(&self, scope: Cell) -> Option<Frame> {
        self.frame(self.heap.unpack::<4>(scope, Atom::TRACE_SCOPE)?[0])
    }

    pub(super) fn parent(&self, frame: Frame) -> Option<Frame> {
        self.owner(self.get(frame, Field::Scope))
    }

    pub(super) fn bare(&self, leaf: Cell) -> Cell {
        self.heap.unpack::<3>(leaf, Atom::TRACE_GOAL).map_or(leaf, |parts| parts[0])
    }

    /// The goal as it is written, with any module.
    pub(super) fn written_goal(&self, frame: Frame) -> Cell {
        self.bare(self.get(frame, Field::Leaf))
    }

    pub(super) fn plain_goal(&self, frame: Frame) -> Cell {
        strip_module(&self.heap, self.written_goal(frame), Atom::USER).1
    }

    pub(super) fn walked(&self, frame: Frame) -> Option<PredicateId> {
        let index = u32::try_from(self.number(frame, Field::Predicate)).ok()?;
        Some(PredicateId(index)).filter(|&predicate| self.database.has(predicate))
    }

    pub(super) fn named(&self, functor: Functor) -> Predicate {
        Predicate { name: self.atoms.shared(functor.name()), arity: functor.arity() }
    }

    pub(super) fn predicate_of(&self, frame: Option<Frame>) -> Predicate {
        let functor = frame.and_then(|frame| self.heap.functor(self.plain_goal(frame)));
        functor.map_or_else(Predicate::default, |functor| self.named(functor))
    }

    pub(super) fn variable_name(&self, variable: Cell) -> Arc<str> {
        self.tracing.names.borrow_mut().of(&self.heap, variable, self.tracing.count)
    }

    /// A term's text with the trace's names for its variables, cut short if it is long.
    pub(super) fn shown(&self, term: Cell, priority: u16) -> String {
        let names = |cell: Cell| cell.is_variable().then(|| self.variable_name(cell).to_string());
        let options = WriteOptions {
            names: Some(&names),
            max_bytes: MAX_TEXT,
            max_depth: MAX_TERM_DEPTH,
            priority,
            ..WriteOptions::spaced(self.flags.iso)
        };
        let mut text = String::with_capacity(64);
        write_abridged(&self.heap, &self.atoms, &self.operators, term, &options, &mut text);
        text
    }

    /// Calls `visit` on a term's first subterms, and tells whether those were all.
    fn glance(&self, term: Cell, mut visit: impl FnMut(Cell)) -> bool {
        let mut count = 0;
        let step = |cell| {
            count += 1 + self.heap.arguments(cell).len() / 8;
            visit(cell);
            if count < MAX_SUBTERMS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        self.heap.walk(term, step).is_none()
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

    /// The values of those variables that are bound by now.
    pub(super) fn bindings(&self, variables: &[Cell]) -> Vec<Binding> {
        let binding = |&variable: &Cell| {
            let is_bound = variable.is_variable() && self.heap.resolve(variable) != variable;
            let name = is_bound.then(|| self.variable_name(variable))?;
            let value = self.shown(variable, 699);
            (*name != value).then_some(Binding { name, value })
        };
        variables.iter().filter_map(binding).collect()
    }

    /// The values of a scope's variables, under their names in the source.
    pub(super) fn scope_values(&self, scope: Cell) -> Vec<Binding> {
        let Some([_, reference, variables, _]) = self.heap.unpack(scope, Atom::TRACE_SCOPE) else {
            return vec![];
        };
        let source = self.referenced_clause(reference).and_then(|found| found.2.source.as_ref());
        let pairs =
            source.iter().flat_map(|source| &source.names).zip(self.heap.arguments(variables));
        let binding = |(name, &value): (&Option<Box<str>>, &Cell)| {
            Some(Binding { name: name.as_deref()?.into(), value: self.shown(value, 699) })
        };
        pairs.filter_map(binding).take(64).collect()
    }

    pub(super) fn describe(&self, predicate: PredicateId, slot: ClauseSlot) -> Option<Arc<Clause>> {
        let entry = &self.database[predicate];
        let stored = entry.clauses.as_ref()?.clause(slot);
        if let Some(known) = self.tracing.clauses.borrow().get(&stored.born) {
            return Some(known.clone());
        }
        let listed =
            if entry.clause_count() <= MAX_LISTED_CLAUSES { MAX_LISTED_CLAUSES } else { 0 };
        let file = self.database.file(stored.origin.file).map(|file| &file.text);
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
            predicate: self.named(self.database.key(predicate).1),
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
            source: file.cloned(),
            file: file.and_then(|file| file.name.as_deref()).map(Arc::from),
        });
        let mut known = self.tracing.clauses.borrow_mut();
        if entry.definition == Definition::Static && known.len() < 1 << 14 {
            known.insert(stored.born, clause.clone());
        }
        Some(clause)
    }

    fn stored_text(&self, clause: &database::Clause) -> String {
        if clause.cells.len() > MAX_CLAUSE_TEXT {
            return "...".into();
        }
        // A flat term is laid out like a heap of its own.
        let heap = crate::term::Heap::of_flat(&clause.cells);
        let variables = heap.variables(heap[0]);
        let names = |cell| {
            Some(crate::syntax::variable_name(
                variables.iter().position(|&found| found == cell)? as _
            ))
        };
        let options = WriteOptions {
            names: Some(&names),
            max_bytes: MAX_TEXT,
            ..WriteOptions::spaced(self.flags.iso)
        };
        let mut text = String::new();
        if write_abridged(&heap, &self.atoms, &self.operators, heap[0], &options, &mut text) {
            text.push('.');
        }
        text
    }

    /// The nearest place that is in a clause: a goal that the library calls has its caller's.
    fn written_place(&self, place: Place) -> Option<(Place, Cell)> {
        let places =
            std::iter::successors(Some(place), |place| Some(self.place(self.owner(place.scope)?)));
        places.take(32).find_map(|place| {
            let [_, reference, _, _] = self.heap.unpack(place.scope, Atom::TRACE_SCOPE)?;
            (reference != Cell::NIL).then_some((place, reference))
        })
    }

    pub(super) fn site(&self, place: Place) -> Option<Site> {
        let (place, reference) = self.written_place(place)?;
        let (predicate, slot, _) = self.referenced_clause(reference)?;
        let clause = self.describe(predicate, slot)?;
        let parts = self.heap.unpack::<3>(self.first_leaf(place.leaf), Atom::TRACE_GOAL);
        let [first, last] = [1, 2].map(|index| usize::try_from(parts?[index].as_small()?).ok());
        let [from, to] = [first, last].map(|position| clause.goals.get(position?));
        let span = from.zip(to).map_or(0..0, |(from, to)| from.start..to.end.max(from.start));
        // The source has the places of the goals inside a negation, but not its own.
        let is_negation =
            parts.is_some_and(|parts| self.heap.functor(parts[0]) == Some(Functor::NOT));
        let negation = clause.text[..span.start].rfind("\\+").filter(|_| is_negation);
        Some(Site { span: negation.unwrap_or(span.start)..span.end, clause, position: first })
    }

    fn first_leaf(&self, body: Cell) -> Cell {
        let inner = |&body: &Cell| {
            self.heap
                .functor(body)
                .filter(|&functor| is_control(functor))
                .map(|_| self.heap.arguments(body)[0])
        };
        std::iter::successors(Some(body), inner).take(MAX_SUBTERMS).last().unwrap_or(body)
    }

    fn open_goal(&self, frame: Option<Frame>, place: Place) -> OpenGoal {
        let number = |field| frame.map_or(0, |frame| self.number(frame, field));
        let first = self.first_leaf(place.leaf);
        OpenGoal {
            invocation: number(Field::Invocation) as u64,
            depth: self.depth(frame),
            text: self.shown(self.bare(first), 1200)
                + if first == place.leaf { "" } else { " ..." },
            site: self.site(place),
        }
    }

    /// The clauses after the one that a goal last tried.
    pub(super) fn untried(&self, frame: Frame) -> Vec<ClauseSlot> {
        let (tried, entry) = (
            self.number(frame, Field::Tried),
            self.walked(frame).map(|found| &self.database[found]),
        );
        let Some(entry) =
            entry.filter(|entry| tried >= 0 && entry.clause_count() <= MAX_LISTED_CLAUSES)
        else {
            return vec![];
        };
        let clauses =
            entry.live_clauses().skip_while(|live| tried != 0 && live.1.born != tried as u64);
        clauses.skip(usize::from(tried != 0)).map(|live| live.0).collect()
    }

    /// What the marked choice points newer than `barrier` would try.
    pub(super) fn alternatives(&self, barrier: usize, most: usize) -> Vec<Alternative> {
        let alternative = |&register: &Cell| {
            let [kind, holder, leaf] = self.heap.unpack(register, Atom::TRACE_OPEN)?;
            if kind == BRANCH {
                let goal = self.open_goal(self.owner(holder), Place { leaf, scope: holder });
                return Some(Alternative { goal, clauses: vec![], is_branch: true });
            }
            let frame = self.frame(holder).filter(|&frame| self.depth(Some(frame)) > 0)?;
            // A goal of the program has its alternatives inside it.
            let clauses = match self.walked(frame) {
                Some(_) if kind == ANSWERS => return None,
                Some(found) => self
                    .untried(frame)
                    .iter()
                    .take(8)
                    .filter_map(|&slot| self.describe(found, slot))
                    .collect(),
                None => vec![],
            };
            Some(Alternative {
                goal: self.open_goal(Some(frame), self.place(frame)),
                clauses,
                is_branch: false,
            })
        };
        let choices = self.choice_points(barrier);
        choices.filter_map(|registers| registers.iter().find_map(alternative)).take(most).collect()
    }
}

/// The machine at an event.
pub struct Stopped<'machine> {
    pub machine: &'machine mut Machine,
    pub frame: Option<Frame>,
    pub place: Place,
}

impl Inspector for Stopped<'_> {
    fn goals(&self, most: usize) -> Vec<OpenGoal> {
        let machine = &*self.machine;
        let frames = std::iter::successors(self.frame, |&frame| machine.parent(frame));
        let frames = frames
            .take(most.min(machine.heap.top()))
            .filter(|&frame| machine.depth(Some(frame)) > 0);
        frames.map(|frame| machine.open_goal(Some(frame), machine.place(frame))).collect()
    }

    fn alternatives(&self, most: usize) -> Vec<Alternative> {
        self.machine.alternatives(0, most)
    }

    fn variables(&self) -> Vec<Binding> {
        let found = self.machine.written_place(self.place);
        found.map_or(vec![], |(place, _)| self.machine.scope_values(place.scope))
    }

    fn waiting(&mut self, most: usize) -> Vec<String> {
        self.machine.waiting(self.place, most)
    }

    fn query(&mut self, most: usize) -> Vec<String> {
        self.machine.query_goals(self.place, most)
    }

    fn answer(&self) -> Vec<Binding> {
        self.machine.query_bindings(self.place)
    }

    fn shape(&self) -> Option<u64> {
        let (heap, mut variables) = (&self.machine.heap, indexmap::IndexSet::new());
        let mut hasher = foldhash::fast::FixedState::default().build_hasher();
        let is_whole =
            self.machine.glance(self.machine.plain_goal(self.frame?), |cell| match cell.tag() {
                Tag::Variable | Tag::Attributed => variables.insert_full(cell).0.hash(&mut hasher),
                Tag::Boxed => heap.box_cells(cell).hash(&mut hasher),
                Tag::List | Tag::Structure => heap.functor(cell).hash(&mut hasher),
                _ => (cell, true).hash(&mut hasher),
            });
        is_whole.then(|| hasher.finish())
    }

    fn end_line(&mut self) {
        let streams = &mut self.machine.host.streams;
        if streams.get(StreamId::OUTPUT).is_ok_and(|stream| stream.position.column > 0) {
            // A failure is for the program to find, when it next writes.
            _ = streams
                .write(StreamId::OUTPUT, "\n", usize::MAX)
                .and_then(|()| streams.flush(StreamId::OUTPUT));
        }
    }

    fn settings(&mut self) -> &mut Settings {
        &mut self.machine.tracing.settings
    }
}
