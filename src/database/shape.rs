//! The shape of an index: which parts of a head its keys are made of.
//!
//! Two terms that unify have the same key, if both are bound enough to have one. For
//! `word([cat|Rest], Rest)` a good shape takes the list cell of the first argument and, inside
//! it, the first element; for `cell(3, 4, open)` it may take the first two arguments.

use super::arguments::Arguments;
use crate::compile::key;
use crate::term::{Cell, Tag};
use smallvec::SmallVec;

/// How many leading arguments, of a head or of a compound in it, can be part of a key.
pub const KEYED_ARGUMENTS: usize = 16;
/// How many subterms of a ground argument may be hashed. A shape takes the fewest that will do.
const DEPTHS: [usize; 4] = [1 << 6, 1 << 9, 1 << 12, 1 << 15];
/// How many parts a shape may have, which also bounds the recursion over it.
const MAX_PARTS: usize = 32;

/// Some arguments of a head or a compound, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shape(Box<[Part]>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Part {
    argument: usize,
    inside: Inside,
}

/// What counts besides an argument's constant or functor.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Inside {
    Parts(Shape),
    /// All its subterms, up to this many.
    Whole(usize),
}

impl Arguments<'_> {
    /// Adds a bound term's constant or functor to a hash.
    #[inline(always)]
    fn mix_top(self, hash: u64, term: Cell) -> u64 {
        if !term.is_pointer() {
            return mix(hash, term);
        } else if term.is(Tag::Boxed) {
            return self.mix_box(hash, term.address());
        }
        mix(hash, key(term, |address| self.cells[address]))
    }

    #[inline(never)]
    fn mix_box(self, hash: u64, address: usize) -> u64 {
        self.cells[address..][..=self.cells[address].raw_cells()].iter().copied().fold(hash, mix)
    }

    /// Adds about this many of a bound term's subterms to a hash, unless one of them is unbound.
    fn mix_whole(self, hash: u64, term: Cell, mut count: usize) -> Option<u64> {
        let mut hash = self.mix_top(hash, term);
        let mut pending = SmallVec::<[Cell; 16]>::new();
        let mut next = Some(term);
        while let Some(compound) = next.take().or_else(|| pending.pop()).filter(|_| count > 0) {
            let inside = self.inside(compound).terms;
            let taken = inside.len().min(count);
            count -= taken;
            for &term in &inside[..taken] {
                let term = self.resolve(term)?;
                hash = self.mix_top(hash, term);
                if term.is_compound() {
                    pending.extend(next.replace(term));
                }
            }
        }
        Some(hash)
    }

    /// Whether the argument is bound on both sides, to different constants or functors.
    pub fn differs_at_top(self, other: Arguments, argument: usize) -> bool {
        let both = self.bound(argument).zip(other.bound(argument));
        both.is_some_and(|(own, others)| self.mix_top(0, own) != other.mix_top(0, others))
    }
}

#[inline]
fn mix(hash: u64, cell: Cell) -> u64 {
    (hash.rotate_left(23) ^ cell.bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Shape {
    /// The constant or the functor of one argument.
    pub fn top_of(argument: usize) -> Shape {
        Shape([Part { argument, inside: Inside::Parts(Shape::default()) }].into())
    }

    /// The argument, if this is the shape that [`Shape::top_of`] makes.
    #[inline]
    pub fn as_top(&self) -> Option<usize> {
        match &*self.0 {
            [Part { argument, inside: Inside::Parts(inside) }] if inside.0.is_empty() => {
                Some(*argument)
            }
            _ => None,
        }
    }

    /// Whether a key depends on more than the constants and functors of the arguments.
    pub fn looks_inside(&self) -> bool {
        self.0.iter().any(|part| part.inside != Inside::Parts(Shape::default()))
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
            // Whether most heads have a key of this depth, which `differs` from the goal's if need be.
            let serves = |depth: usize, differs: bool| {
                goal.mix_whole(0, term, depth).is_some_and(|own| {
                    let keys = bound.clone().filter_map(|(head, it)| head.mix_whole(0, it, depth));
                    is_most(keys.filter(|&key| !differs || key != own).count())
                })
            };
            if term.is_compound() && serves(DEPTHS[0], false) {
                let depth = DEPTHS.into_iter().find(|&depth| serves(depth, true));
                return Some(Part { argument, inside: Inside::Whole(depth.unwrap_or(DEPTHS[0])) });
            }
            let inside = goal.inside(term);
            let alike = bound
                .filter(|(head, _)| !goal.differs_at_top(*head, argument))
                .map(|(head, term)| head.inside(term))
                .filter(|head| head.terms.len() == inside.terms.len());
            let inside = Shape::within(inside, &alike.collect::<Vec<_>>(), room);
            Some(Part { argument, inside: Inside::Parts(inside) })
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
                Inside::Whole(depth) => arguments.mix_whole(hash, term, *depth)?,
                Inside::Parts(inside) => {
                    inside.mix(arguments.mix_top(hash, term), arguments.inside(term))?
                }
            };
        }
        Some(hash)
    }
}
