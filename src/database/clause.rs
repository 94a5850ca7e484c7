//! Stored clauses, with what is kept of their source.

use super::arguments::Arguments;
use crate::compile::PredicateId;
use crate::syntax::Span;
use crate::term::{Atom, Cell, Functor, Heap, Tag};
use std::sync::Arc;

/// A goal of a compiled clause outside the library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Caller {
    pub predicate: PredicateId,
    /// The generation in which the clause was born.
    pub clause: u64,
    /// Its position in `Source::goals`.
    pub goal: usize,
    /// The position in `Source::names` of the variable that arithmetic found unbound.
    pub unbound: Option<usize>,
}

/// Where a clause was read. File 0 means that it was asserted; for any other,
/// the loader's table of files gives the name and the text that spans refer to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub file: u32,
    pub line: u32,
}

/// How a clause was written. Facts without variables go without, to save memory.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub span: Span,
    /// The name of each variable of `Head :- Body`, in order of first occurrence.
    pub names: Vec<Option<Box<str>>>,
    /// The text of each goal, left to right, looking inside `,`, `;`, `->`, `*->` and `\+`.
    pub goals: Vec<Span>,
}

/// The most cells that a clause holds in itself: those of a fact on three constants.
const FEW_CELLS: usize = 5;

/// A flat term. Most asserted facts are small, and so need no allocation and no second fetch.
#[derive(Clone, Debug)]
pub enum Cells {
    Few(u8, [Cell; FEW_CELLS]),
    Many(Box<[Cell]>),
}

impl Cells {
    pub(super) const NONE: Cells = Cells::Few(0, [Cell::NIL; FEW_CELLS]);

    #[inline(always)]
    fn new(cells: &[Cell]) -> Cells {
        if cells.len() > FEW_CELLS {
            return Cells::Many(cells.into());
        }
        let cell = |index: usize| cells.get(index).copied().unwrap_or_default();
        Cells::Few(cells.len() as u8, std::array::from_fn(cell))
    }
}

impl std::ops::Deref for Cells {
    type Target = [Cell];

    #[inline(always)]
    fn deref(&self) -> &[Cell] {
        match self {
            Cells::Few(count, cells) => &cells[..usize::from(*count).min(FEW_CELLS)],
            Cells::Many(cells) => cells,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Clause {
    /// The flat term: the head of a fact, `Head :- Body` or `Head => Body`.
    pub cells: Cells,
    /// The generation that added the clause, which no other clause shares.
    pub born: u64,
    /// The generation that removed it; `u64::MAX` while it lives.
    pub erased: u64,
    pub origin: Origin,
    pub source: Option<Arc<Source>>,
    /// Where the head's arguments start in `cells`. In a table's free slot, the next free one.
    pub(super) first_argument: u32,
    pub is_rule: bool,
    /// Whether it is a fact on atoms and small integers, which compiling would not speed up.
    pub is_plain: bool,
    pub(super) at_front: bool,
}

impl Clause {
    #[inline(always)]
    pub fn new(cells: &[Cell], is_rule: bool) -> Clause {
        let head = if is_rule { cells[2] } else { cells[0] };
        let first_argument = if head.is_compound() {
            head.address() + usize::from(head.is(Tag::Structure))
        } else {
            0
        };
        Clause {
            cells: Cells::new(cells),
            born: 0,
            erased: u64::MAX,
            origin: Origin::default(),
            source: None,
            first_argument: first_argument as u32,
            is_rule,
            is_plain: !is_rule && !cells[1..].iter().any(|cell| cell.is_pointer()),
            at_front: false,
        }
    }

    /// The fact that a resolved term is, if that is a structure on a few constants.
    #[inline(always)]
    pub fn of_constants(heap: &Heap, head: Cell) -> Option<Clause> {
        let arguments = head.is(Tag::Structure).then(|| heap.arguments(head))?;
        (arguments.len() <= FEW_CELLS - 2).then_some(())?;
        let part = |index: usize| arguments.get(index).map_or(Cell::NIL, |&it| heap.resolve(it));
        let parts = [part(0), part(1), part(2)];
        let root = Cell::pointer(Tag::Structure, 1);
        let cells = [root, heap[head.address()], parts[0], parts[1], parts[2]];
        (!parts.iter().any(|part| part.is_pointer())).then(|| Clause {
            cells: Cells::Few(2 + arguments.len() as u8, cells),
            first_argument: 2,
            ..Clause::new(&[Cell::NIL], false)
        })
    }

    /// The head's arguments, followed by other cells. Their addresses refer to `cells`.
    #[inline(always)]
    pub fn arguments(&self) -> &[Cell] {
        &self.cells[self.first_argument as usize..]
    }

    #[inline]
    pub fn head(&self) -> Arguments<'_> {
        let cells = &*self.cells;
        Arguments { cells, terms: &cells[self.first_argument as usize..] }
    }

    #[inline]
    pub(super) fn is_live(&self) -> bool {
        self.erased == u64::MAX
    }

    /// A fresh copy of the head and the body.
    #[inline]
    pub fn instantiate(&self, heap: &mut Heap) -> (Cell, Cell) {
        let base = heap.place(&self.cells);
        if self.is_rule { (heap[base + 2], heap[base + 3]) } else { (heap[base], Cell::TRUE) }
    }

    pub fn is_single_sided(&self) -> bool {
        self.is_rule && self.cells[1] == Functor::new(Atom::MATCH_ARROW, 2).0
    }

    /// Whether a rule's body is a conjunction without a cut that ends in `fail`.
    pub(super) fn is_failure_driven_loop(&self) -> bool {
        let cells = &*self.cells;
        let body = cells[3];
        let mut rest = body;
        // A stored body is not cyclic, since it was checked when it was added.
        while rest.is(Tag::Structure) && cells[rest.address()] == Functor::AND.0 {
            if cells[rest.address() + 1] == Atom::CUT.into() {
                return false;
            }
            rest = cells[rest.address() + 2];
        }
        rest != body && matches!(rest.as_atom(), Some(Atom::FAIL | Atom::FALSE))
    }

    /// A fresh copy of the clause as a program would write it.
    pub fn as_written(&self, heap: &mut Heap) -> Cell {
        let start = heap.top();
        let (head, body) = self.instantiate(heap);
        match self.is_single_sided() {
            true => super::single_sided::as_written(heap, head, body),
            false => heap[start],
        }
    }

    /// Clauses run in the order of this number.
    #[inline]
    pub(super) fn rank(&self) -> i64 {
        if self.at_front { -(self.born as i64) } else { self.born as i64 }
    }

    #[inline(always)]
    pub(super) fn bytes(&self) -> usize {
        let source = |source: &Source| 96 + 48 * source.names.len() + size_of_val(&*source.goals);
        let cells =
            if let Cells::Many(cells) = &self.cells { 24 + size_of_val(&**cells) } else { 0 };
        size_of::<Clause>() + cells + self.source.as_deref().map_or(0, source)
    }
}

pub type ClauseSlot = u32;
