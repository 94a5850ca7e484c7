//! The shape of an index: which parts of a head its keys are made of.
//!
//! Two terms that unify have the same key, if both are bound enough to have one. For
//! `word([cat|Rest], Rest)` a good shape takes the list cell of the first argument and, inside
//! it, the first element; for `cell(3, 4, open)` it may take the first two arguments.

use crate::compile::key;
use crate::term::{Cell, Functor, Tag};

/// How many leading arguments, of a head or of a compound in it, can be part of a key.
pub const KEYED_ARGUMENTS: usize = 16;
/// How many subterms of one argument are hashed or compared.
const DEEP_SUBTERMS: usize = 64;
/// How many parts a shape may have, which also bounds the recursion over it.
const MAX_PARTS: usize = 32;

/// Some arguments of a head or a compound, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shape(Box<[Part]>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Part {
    argument: usize,
    /// What counts besides the argument's constant or functor. `None` is all of it.
    inside: Option<Shape>,
}

/// Arguments, with the heap or the flat term that they lie in.
#[derive(Clone, Copy)]
pub struct Arguments<'cells> {
    pub cells: &'cells [Cell],
    pub terms: &'cells [Cell],
}

impl<'cells> Arguments<'cells> {
    /// The argument, unless it is unbound.
    #[inline]
    pub fn bound(self, argument: usize) -> Option<Cell> {
        self.resolve(self.terms[argument])
    }

    #[inline]
    fn resolve(self, mut term: Cell) -> Option<Cell> {
        while term.is_variable() {
            term = Some(self.cells[term.address()]).filter(|&next| next != term)?;
        }
        Some(term)
    }

    /// The arguments of a bound term that lies in the same cells.
    #[inline]
    fn inside(self, term: Cell) -> Arguments<'cells> {
        let cells = self.cells;
        let address = term.address();
        let terms = match term.tag() {
            Tag::List => &cells[address..address + 2],
            Tag::Structure => &cells[address + 1..][..Functor(cells[address]).arity()],
            _ => &[],
        };
        Arguments { cells, terms }
    }

    /// Adds a bound term's constant or functor to a hash.
    #[inline(always)]
    fn mix_top(self, hash: u64, term: Cell) -> u64 {
        if term.is(Tag::Boxed) {
            return self.mix_box(hash, term.address());
        }
        mix(hash, key(term, |address| self.cells[address]))
    }

    #[inline(never)]
    fn mix_box(self, hash: u64, address: usize) -> u64 {
        self.cells[address..][..=self.cells[address].raw_cells()].iter().copied().fold(hash, mix)
    }

    /// Adds a term's first subterms to a hash, breadth first, unless one of them is unbound.
    fn mix_whole(self, mut hash: u64, term: Cell) -> Option<u64> {
        let mut pending = [term; DEEP_SUBTERMS];
        let mut queued = 1;
        let mut position = 0;
        while position < queued {
            let term = self.resolve(pending[position])?;
            let inside = self.inside(term).terms;
            let taken = inside.len().min(DEEP_SUBTERMS - queued);
            pending[queued..][..taken].copy_from_slice(&inside[..taken]);
            hash = self.mix_top(hash, term);
            queued += taken;
            position += 1;
        }
        Some(hash)
    }

    /// Whether the argument is bound on both sides, to different constants or functors.
    pub fn differs_at_top(self, other: Arguments, argument: usize) -> bool {
        let both = self.bound(argument).zip(other.bound(argument));
        both.is_some_and(|(own, others)| self.mix_top(0, own) != other.mix_top(0, others))
    }

    /// Whether a key of some shape could tell the two apart.
    pub fn differs(self, other: Arguments) -> bool {
        (0..self.terms.len().min(KEYED_ARGUMENTS))
            .any(|argument| self.differs_within(other, argument, &mut DEEP_SUBTERMS.clone()))
    }

    fn differs_within(self, other: Arguments, argument: usize, budget: &mut usize) -> bool {
        let Some((own, others)) = self.bound(argument).zip(other.bound(argument)) else {
            return false;
        };
        let inside = self.inside(own);
        let others = other.inside(others);
        self.differs_at_top(other, argument)
            || (0..inside.terms.len().min(others.terms.len()).min(*budget)).any(|argument| {
                *budget = budget.saturating_sub(1);
                inside.differs_within(others, argument, budget)
            })
    }
}

#[inline]
fn mix(hash: u64, cell: Cell) -> u64 {
    (hash.rotate_left(23) ^ cell.bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Shape {
    /// The constant or the functor of one argument.
    pub fn top_of(argument: usize) -> Shape {
        Shape([Part { argument, inside: Some(Shape::default()) }].into())
    }

    /// The argument, if this is the shape that [`Shape::top_of`] makes.
    #[inline]
    pub fn as_top(&self) -> Option<usize> {
        match &*self.0 {
            [Part { argument, inside: Some(inside) }] if inside.0.is_empty() => Some(*argument),
            _ => None,
        }
    }

    /// Whether a key depends on more than the constants and functors of the arguments.
    pub fn looks_inside(&self) -> bool {
        self.0.iter().any(|part| part.inside.as_ref().is_none_or(|inside| !inside.0.is_empty()))
    }

    /// All that is bound both in a goal and in most of some heads, if anything is.
    pub fn common(goal: Arguments, heads: &[Arguments]) -> Option<Shape> {
        Some(Shape::within(goal, heads, &mut MAX_PARTS.clone())).filter(|shape| !shape.0.is_empty())
    }

    fn within(goal: Arguments, heads: &[Arguments], room: &mut usize) -> Shape {
        let is_most = |count: usize| count > 0 && 4 * count >= 3 * heads.len();
        let parts = (0..goal.terms.len().min(KEYED_ARGUMENTS)).filter_map(|argument| {
            let term = goal.bound(argument)?;
            let bound = heads.iter().filter_map(|&head| Some((head, head.bound(argument)?)));
            *room = room.checked_sub(1).filter(|_| is_most(bound.clone().count()))?;
            let whole = bound.clone().filter_map(|(head, term)| head.mix_whole(0, term));
            if term.is_compound() && goal.mix_whole(0, term).is_some() && is_most(whole.count()) {
                return Some(Part { argument, inside: None });
            }
            let inside = goal.inside(term);
            let alike = bound
                .filter(|(head, _)| !goal.differs_at_top(*head, argument))
                .map(|(head, term)| head.inside(term))
                .filter(|head| head.terms.len() == inside.terms.len());
            let inside = Shape::within(inside, &alike.collect::<Vec<_>>(), room);
            Some(Part { argument, inside: Some(inside) })
        });
        Shape(parts.collect())
    }

    /// The key of a goal or a head, unless some part of the shape is unbound in it.
    #[inline(always)]
    pub fn key(&self, arguments: Arguments) -> Option<u64> {
        match self.as_top() {
            Some(argument) => Some(arguments.mix_top(0, arguments.bound(argument)?)),
            None => self.mix(0, arguments),
        }
    }

    fn mix(&self, mut hash: u64, arguments: Arguments) -> Option<u64> {
        // A compound of another functor may lack some parts, and differs in its key anyway.
        for part in self.0.iter().take_while(|part| part.argument < arguments.terms.len()) {
            let term = arguments.bound(part.argument)?;
            hash = match &part.inside {
                None => arguments.mix_whole(hash, term)?,
                Some(inside) => {
                    inside.mix(arguments.mix_top(hash, term), arguments.inside(term))?
                }
            };
        }
        Some(hash)
    }
}
