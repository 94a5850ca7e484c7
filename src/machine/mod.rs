//! The machine: one register machine that runs every query.
//!
//! It is resumable and never re-entered: [`Machine::run`] returns with all state in the machine,
//! and no built-in calls it. Terms move only at safe points, where a predicate is entered or left.
//!
//! | Place | Its job |
//! |---|---|
//! | `stack.rs`, `unify.rs`, `exceptions.rs` | Frames and choice points; unification and the trail; throwing |
//! | `dispatch/`, `slow_path.rs` | The common case of each instruction, and the general case |
//! | `resolving.rs`, `code_store.rs` | From a call to its code, which is compiled when it is first needed |
//! | `clauses.rs`, `walks.rs`, `stored_body.rs`, `heat.rs` | Changing clauses, running those that are not compiled, and compiling those that run often |
//! | `catalogue.rs`, `library.rs` | Finding a built-in predicate, and loading it on first use |
//! | `safe_point.rs`, `limits.rs`, `memory/` | Woken goals, limits and garbage collection |
//! | `continuations/` | Saving the rest of a computation, for tabling and `shift/1` |
//! | `tabling_hooks.rs`, `native_entry.rs`, `solver_state.rs` | The machine's side of `tabling/`, `jit/` and `clpfd/` |

mod arguments;
mod catalogue;
mod clauses;
mod code_store;
mod continuations;
mod dispatch;
mod exceptions;
mod flags;
mod heat;
mod hooks;
mod library;
mod library_keys;
mod limits;
mod marking;
mod memory;
mod module_syntax;
pub mod native_entry;
mod numbers;
mod resolving;
mod safe_point;
mod single_sided;
mod slow_path;
mod solver_state;
pub mod stack;
pub mod stored_body;
mod tabling_hooks;
mod unify;
mod walks;

pub use crate::database::Caller;
pub use catalogue::{Builtin, Catalogue, Description, Library, Topic, builtin};
pub use clauses::Placement;
pub use code_store::Stub;
pub use continuations::{Continuation, Obstacle};
pub use flags::{Flags, NativeCode, OccursCheck, Unknown};
#[cfg(feature = "regex-and-hashes")]
pub use limits::Watch;
pub use limits::{Limit, Limits};
pub use stack::{CATCH, CLEANUP};
pub use tabling_hooks::{Roots, TablingHooks};
pub use walks::Purpose;

use crate::compile::PredicateId;
use crate::database::Database;
use crate::events::Tracing;
use crate::host::Host;
use crate::load::state::Loader;
use crate::syntax::Operators;
use crate::term::{
    Atom, Atoms, BitSet, Cell, Fallible, Flattener, Heap, OrderedMap, Random, Revisits,
};
use code_store::{Address, CodeStore};
use std::sync::Arc;

/// Why [`Machine::run`] returned. A cell is good until the machine runs again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Answer,
    Exhausted,
    Uncaught(Cell),
    Halt(i32),
    /// Running again goes on from the same point.
    Limit(Limit),
    /// Prolog called `'$request'/1`. It succeeds unless [`Machine::reply`] says otherwise.
    Request(Cell),
}

/// The answers that one `findall/3` has found so far, as a flat list.
#[derive(Clone, Default)]
pub struct Bag {
    /// The newest choice point when it began, to tell which exceptions end it.
    pub choice: usize,
    pub cells: Vec<Cell>,
    /// How many cells the enclosing bags hold.
    pub below: usize,
    /// The address of the list's last tail.
    pub tail: usize,
}

/// The state of the running query. What the inner loop uses most comes first, where it is
/// cheapest to address.
///
/// Only `registers`, `stack` and `trail` point into the heap, and the collector updates all three.
/// Whatever else must last from one instruction to the next is a flat copy.
#[derive(Clone)]
#[repr(C)]
struct Execution {
    window: native_entry::Window,
    /// The instruction to run next, and the one to go to when the current predicate succeeds.
    next: Address,
    continuation: Address,
    /// Where in the stack the current frame and the newest choice point end.
    frame: usize,
    choice: usize,
    /// The predicate most recently called.
    predicate: PredicateId,
    /// A byte offset into the heap. Backtracking keeps the cells below it, so changes to them are
    /// trailed.
    trail_below: u64,
    /// A byte offset into the heap. Backtracking never frees the cells below it, among which
    /// global variables keep their terms.
    heap_floor: u64,
    /// The least that `trail_below` may be: `heap_floor`, or the end of the collector's old cells if
    /// that is higher.
    trail_floor: u64,
    /// A byte offset into the heap. Once the top reaches it, the next call or exit is a safe point.
    heap_limit: u64,
    /// How many more calls may be made before one of them is a safe point anyway.
    fuel: i64,
    /// When the trail is this long, it has to grow before the next clause runs.
    trail_limit: usize,
    /// Attributed variables on the trail from here on have goals to wake; `usize::MAX` for none.
    woken_from: usize,
    registers: [Cell; 256],
    /// Frames and choice points; see `stack` for their layout.
    stack: Vec<u64>,
    /// The cells to restore on backtracking; see `unify`.
    trail: Vec<Cell>,
    /// Flat copies of the clean-up handlers that cuts have made due.
    cleanups: Vec<Vec<Cell>>,
    /// The flat ball on its way to a catcher.
    ball: Option<Vec<Cell>>,
    /// The flat `occurs_check(Variable, Term)` that the running instruction is to end with.
    occurs_error: Option<Vec<Cell>>,
    /// The open walks over stored clauses, oldest first.
    cursors: Vec<walks::Cursor>,
    head_rest: walks::HeadRest,
    /// Buffers of one unification, kept to save allocations. Each starts by clearing them.
    unifying: Vec<unify::Run>,
    revisits: Option<Revisits>,
    spare_words: [u64; native_entry::SPARE_WORDS],
    /// What [`Machine::run`] is about to return.
    stop: Option<Stop>,
}

#[repr(C)]
pub struct Machine {
    execution: Execution,
    pub heap: Heap,
    pub atoms: Atoms,
    pub operators: Operators,
    pub flags: Flags,
    pub host: Host,
    pub random: Random,
    pub database: Database,
    pub catalogue: &'static Catalogue,
    pub limits: Limits,
    /// The module from which the running built-in was called.
    pub context: Atom,
    /// For each global variable, a structure that holds its value.
    pub globals: OrderedMap<Atom, Cell>,
    pub bags: Vec<Bag>,
    pub solver_state: solver_state::SolverState,
    /// The calls that led to the latest exception, innermost first.
    pub backtrace: Vec<Caller>,
    pub loader: Loader,
    pub tracing: Tracing,
    pub flattener: Flattener,
    /// A buffer for flat terms that are gone at once.
    pub scratch: Vec<Cell>,
    /// Empty buffers for text, which built-ins borrow to save allocations.
    pub buffers: Vec<String>,
    /// The regular expressions that have been compiled, as `builtins/regex/` keeps them.
    #[cfg(feature = "regex-and-hashes")]
    pub patterns: Option<Box<dyn std::any::Any + Send>>,
    /// The tables, with the memory that they take and what they need to know of the calls.
    pub tabling: Option<Box<dyn TablingHooks>>,
    pub table_bytes: usize,
    pub uses: tabling_hooks::Uses,
    /// Set while the program is a submission that tests are marking.
    pub marking: Option<Box<marking::Marking>>,
    /// How many assertions have failed in tests. It only grows, so a program cannot hide one.
    pub broken_assertions: usize,
    meters: safe_point::Meters,
    schedule: memory::Schedule,
    old: memory::OldGeneration,
    codes: CodeStore,
    translator: Option<native_entry::Translator>,
    /// A panic on its way out of native code.
    panic: Option<Box<dyn std::any::Any + Send>>,
    /// The catalogue's items that have been read, and the operators they are read with.
    items_read: BitSet,
    library_operators: Option<Arc<Operators>>,
}

impl Machine {
    pub fn new(host: Host, catalogue: &'static Catalogue) -> Machine {
        let mut atoms = Atoms::default();
        let execution = Execution {
            window: Default::default(),
            spare_words: [0; _],
            stack: vec![],
            trail: vec![],
            next: Stub::Exhausted.address(),
            continuation: Stub::Answer.address(),
            frame: 0,
            choice: 0,
            predicate: PredicateId(0),
            trail_below: 0,
            heap_floor: 0,
            trail_floor: 0,
            heap_limit: 0,
            fuel: 0,
            registers: [Cell::NIL; 256],
            trail_limit: 0,
            woken_from: usize::MAX,
            cleanups: vec![],
            ball: None,
            cursors: vec![],
            head_rest: Default::default(),
            unifying: vec![],
            revisits: None,
            occurs_error: None,
            stop: None,
        };
        Machine {
            execution,
            heap: Heap::default(),
            operators: Operators::new(&mut atoms, false),
            atoms,
            flags: Flags::default(),
            random: Random::new(host.seed()),
            host,
            database: Database::default(),
            catalogue,
            limits: Limits::default(),
            context: Atom::USER,
            globals: OrderedMap::default(),
            bags: vec![],
            solver_state: Default::default(),
            backtrace: vec![],
            loader: Loader::default(),
            tracing: Tracing::default(),
            flattener: Flattener::default(),
            scratch: vec![],
            buffers: vec![],
            #[cfg(feature = "regex-and-hashes")]
            patterns: None,
            tabling: None,
            table_bytes: 0,
            uses: Default::default(),
            marking: None,
            broken_assertions: 0,
            meters: safe_point::Meters::default(),
            schedule: memory::Schedule::default(),
            old: Default::default(),
            codes: CodeStore::default(),
            translator: None,
            panic: None,
            items_read: BitSet::default(),
            library_operators: None,
        }
    }

    /// A machine with the same program and global variables. No query may be open.
    pub fn fork(&self, host: Host) -> Machine {
        Machine {
            execution: Execution { stack: vec![], trail_limit: 0, ..self.execution.clone() },
            heap: self.heap.clone(),
            atoms: self.atoms.clone(),
            operators: self.operators.clone(),
            flags: self.flags.clone(),
            random: Random::new(host.seed()),
            host,
            database: self.database.clone(),
            catalogue: self.catalogue,
            limits: Limits { cancel: Arc::default(), ..self.limits.clone() },
            context: Atom::USER,
            globals: self.globals.clone(),
            bags: vec![],
            solver_state: Default::default(),
            backtrace: vec![],
            loader: self.loader.fork(),
            tracing: self.tracing.fork(),
            flattener: Flattener::default(),
            scratch: vec![],
            buffers: vec![],
            #[cfg(feature = "regex-and-hashes")]
            patterns: None,
            tabling: self.tabling.as_ref().map(|tabling| tabling.fork()),
            table_bytes: 0,
            uses: Default::default(),
            marking: self.marking.clone(),
            broken_assertions: 0,
            meters: self.meters.clone(),
            schedule: self.schedule.clone(),
            old: Default::default(),
            codes: self.codes.clone(),
            translator: self.translator,
            panic: None,
            items_read: self.items_read.clone(),
            library_operators: self.library_operators.clone(),
        }
    }

    /// Opens a query that calls `goal` in module `user`. The last one must be finished.
    pub fn start(&mut self, goal: Cell, keep: Cell) {
        let goal = self.authorised(goal, Atom::USER);
        self.open_stack(keep);
        self.execution.registers[0] = goal;
        self.execution.next = Stub::Query.address();
        self.execution.occurs_error = None;
        self.backtrace.clear();
        self.tracing.begin_query();
        self.update_tracing();
        self.set_time_alarm(None);
        self.set_alarm(u64::MAX);
    }

    /// The term given to [`Machine::start`] to keep, as it is now.
    pub fn kept(&self) -> Cell {
        self.heap.resolve(self.choice_registers(stack::BASE_CHOICE)[0])
    }

    /// Runs until the query has an answer or something else to tell.
    pub fn run(&mut self) -> Stop {
        self.dispatch();
        self.execution.stop.take().unwrap_or(Stop::Exhausted)
    }

    /// Whether backtracking could find another answer.
    pub fn has_alternatives(&self) -> bool {
        self.execution.choice > stack::BASE_CHOICE
    }

    /// Gives the outcome of the request that [`Machine::run`] last returned.
    pub fn reply(&mut self, outcome: Fallible<bool>) {
        match self.with_occurs_error(outcome) {
            Ok(true) => {}
            Ok(false) => self.execution.next = Stub::Fail.address(),
            Err(fault) => self.raise(*fault, None),
        }
    }

    /// Makes [`Machine::run`] return once the running built-in has succeeded.
    pub fn stop(&mut self, stop: Stop) {
        self.uses.host |= matches!(stop, Stop::Request(_));
        self.execution.stop = Some(stop);
    }

    /// Closes the query, if one is open: undoes its bindings, frees its terms, and runs the
    /// clean-up handlers that it leaves, as far as the limits allow. Their requests go to `serve`.
    pub fn finish_with(&mut self, mut serve: impl FnMut(&mut Machine, Cell)) {
        self.close_stack();
        if !self.execution.cleanups.is_empty() {
            self.start(Cell::TRUE, Cell::NIL);
            loop {
                match self.run() {
                    Stop::Request(request) => serve(self, request),
                    // Nobody is left to catch a handler's error, so it is reported.
                    Stop::Uncaught(ball) => {
                        let words = [Atom::ERROR.into(), ball, Cell::NIL, Cell::NIL];
                        let request = self.structure("explain", &words);
                        break serve(self, request);
                    }
                    _ => break,
                }
            }
            self.close_stack();
            self.execution.cleanups.clear();
        }
        self.close_loads(0);
        self.give_back();
        // Indexes may have grown past the limit since the last safe point.
        if self.free_bytes() == 0 {
            self.drop_indexes();
        }
    }

    /// [`Machine::finish_with`], with every request failing.
    pub fn finish(&mut self) {
        self.finish_with(|machine, _| machine.reply(Ok(false)));
    }

    pub fn atom(&mut self, text: &str) -> Cell {
        self.atoms.intern(text).into()
    }

    pub fn structure(&mut self, name: &str, arguments: &[Cell]) -> Cell {
        let name = self.atoms.intern(name);
        self.heap.compound(name, arguments)
    }

    /// The name and the unresolved arguments of an atom or a compound.
    pub fn name_of(&self, term: Cell) -> Option<(&str, &[Cell])> {
        Some((self.atoms.text(self.heap.functor(term)?.name()), self.heap.arguments(term)))
    }
}
