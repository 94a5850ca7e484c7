//! The compiler: from the clauses of one predicate to bytecode. It knows no machine.
//!
//! | Pass | From | To |
//! |---|---|---|
//! | `lower` | a clause term | head patterns, guards, and steps on numbered variables |
//! | `matching` | the head of a `=>` rule | the tests that `lower` takes in its place |
//! | `inlining`, `closures`, `relations` | some calls of the library | the goals that `lower` takes in their place |
//! | `select`, `probe` | the clauses | a tree of probes that rule clauses out before any choice point |
//! | `emit` | the steps of each leaf | instructions, with registers and frame slots |
//! | `assemble` | instructions and labels | merged instructions with relative jumps |
//! | `verify` | finished code | an error, unless the machine can run it without bounds checks |
//!
//! The passes recurse, but only within fixed bounds of size, depth and native stack. A clause
//! beyond them is [`Declined`], and the machine runs it from its stored form instead.

mod assemble;
mod assignment;
mod closures;
mod code;
mod effects;
mod emit;
mod form;
mod inlining;
mod instruction;
mod knowledge;
mod lower;
mod matching;
mod operands;
mod probe;
mod registers;
mod relations;
mod select;
mod standing;
mod verify;

pub use code::{ARRIVALS, Code, Site, StoredInstruction, Translation};
pub use effects::Effect;
pub use inlining::may_be_inlined;
pub use instruction::*;
pub use lower::is_control;
pub use matching::guard_patterns;
pub use operands::{Cases, Jump, Operator, Orders, PredicateId, Types, key};

use crate::library_calls::LibraryCall;
use crate::term::{Atom, Atoms, Cell, Functor, Heap};

/// Up to this many clauses, looking at each is quicker than hashing. A walk over so few has no index,
/// and so tells them apart only by the tops of their arguments.
pub const FEW_CLAUSES: usize = 8;

/// The clause or predicate is too large to compile, or has to run goal by goal.
#[derive(Debug)]
pub struct Declined;

/// Where the native stack stood when a pass began. A bound on depth alone is not enough, because
/// an embedder's unoptimised build has frames ten times as large.
#[derive(Clone, Copy)]
struct StackMark(usize);

impl StackMark {
    const ALLOWANCE: usize = 96 << 10;

    fn here() -> StackMark {
        let local = 0_u8;
        StackMark(std::ptr::from_ref(std::hint::black_box(&local)).addr())
    }

    fn check(self) -> Result<(), Declined> {
        (self.0.abs_diff(StackMark::here().0) < StackMark::ALLOWANCE).then_some(()).ok_or(Declined)
    }
}

/// What the compiler needs to know of the predicates that a clause calls.
pub trait Linker {
    /// The predicate that `functor` names in `module`, defined or not.
    fn predicate(&mut self, module: Atom, functor: Functor) -> PredicateId;
    /// One of the library's private predicates.
    fn private(&mut self, call: LibraryCall) -> (PredicateId, Functor);
    /// Whether the program has left this name to the library.
    fn is_library(&self, module: Atom, functor: Functor) -> bool;
    /// Makes a predicate of one clause, whose body runs in `module`, and returns its name.
    fn closure(&mut self, heap: &mut Heap, module: Atom, arguments: &[Cell], body: Cell) -> Atom;
    fn atoms(&self) -> &Atoms;
    /// The number of a pure built-in that no program can redefine.
    fn inline_builtin(&mut self, functor: Functor) -> Option<u16>;
}

/// One job for the compiler.
pub struct Unit<'job> {
    pub heap: &'job mut Heap,
    pub linker: &'job mut dyn Linker,
    pub predicate: PredicateId,
    pub module: Atom,
    pub arity: usize,
    pub conditions: Conditions,
    /// Whether `library(clpfd)` has been imported.
    pub has_relations: bool,
    /// Whether `[]` is an atom.
    pub iso: bool,
}

/// What the code has to allow for.
#[derive(Clone, Copy)]
pub struct Conditions {
    /// A call of the predicate itself comes straight back to its clauses, unless it is tabled or dynamic.
    pub may_loop: bool,
    /// Variables may have attributes, so that binding one may wake goals.
    pub coroutining: bool,
    /// The program names `nb_setarg/3`, so that any goal may change a compound for good.
    pub may_assign: bool,
    /// Binding any variable may fail, or be an error.
    pub occurs_check: bool,
}

/// How the code of a whole predicate leaves a call to a walk over the stored clauses.
#[derive(Clone, Copy)]
pub struct Handover {
    pub walk: Service,
    /// Whether calls have been walks until now. None of them may gain a choice point.
    pub was_walked: bool,
}

impl Unit<'_> {
    /// Compiles stored rules as a whole. Which arguments are likely to be `bound` decides the order
    /// of probes, never the answers.
    pub fn predicate(
        &mut self,
        clauses: &[Cell],
        bound: &[bool],
        prologue: Option<Instruction>,
        handover: Handover,
    ) -> Result<Code, Declined> {
        let clauses = clauses
            .iter()
            .enumerate()
            .map(|(index, &term)| lower::clause(self, term, index, bound));
        let clauses = clauses.collect::<Result<Vec<_>, _>>()?;
        let mut assembler = assemble::Assembler::new(self.predicate);
        prologue.into_iter().for_each(|instruction| assembler.push(instruction));
        select::select(&mut assembler, &clauses, bound, self.conditions, handover)?;
        assembler.finish()
    }

    /// Compiles one clause of a table. Its cut barrier arrives after its arguments.
    pub fn table_clause(&mut self, term: Cell) -> Result<Code, Declined> {
        let clause = lower::clause(self, term, 0, &[])?;
        let mut assembler = assemble::Assembler::new(self.predicate);
        let knowledge = knowledge::Knowledge::new(self.arity);
        emit::clause(&mut assembler, &clause, &knowledge, emit::Entry::Table, self.conditions)?;
        assembler.finish()
    }
}
