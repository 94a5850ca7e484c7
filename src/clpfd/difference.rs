//! `X #\= Y + Offset`, which is too common to be a propagator. Each of the two variables has a link
//! to the other, which is followed once it has a value.

use super::integer::Integer;
use super::layout::{DIFFERENCES, Variable, WORD_BITS, number};
use super::narrowing::shifted;
use super::solver::{Propagation, Solver};
use crate::term::{Atom, Cell, Functor};

/// A link of [`DIFFERENCES`], with the fields of [`Difference`].
const DIFFERENCE: Functor = Functor::new(Atom::FD_UNEQUAL, 5);

/// How many domains are found to lose a value before any of them is changed.
const BATCH: usize = 8;

/// One entry of a variable's [`DIFFERENCES`]: for each bit that is set, `other` is not this
/// variable plus `offset` plus the bit's number. So a queen has one entry for each other queen.
pub struct Difference {
    pub other: Variable,
    pub offset: i64,
    pub bits: u64,
    pub origin: Cell,
    pub next: Cell,
}

impl Difference {
    /// With one more offset, if the bits have room for it.
    fn with(self, offset: i64) -> Option<Difference> {
        let least = self.offset.min(offset);
        let bits = u128::from(self.bits) << (self.offset - least).min(WORD_BITS)
            | 1 << (offset - least).min(WORD_BITS);
        (bits >> WORD_BITS == 0).then_some(Difference { offset: least, bits: bits as u64, ..self })
    }

    pub fn offsets(&self) -> impl Iterator<Item = i64> + use<> {
        let Difference { offset, bits, .. } = *self;
        (0..WORD_BITS).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| offset + bit)
    }
}

impl Solver<'_> {
    /// Posts `variable #\= other + offset`, for two variables that are not fixed.
    pub fn post_difference(&mut self, variable: Variable, other: Variable, offset: i64) {
        for (variable, other, offset) in [(variable, other, -offset), (other, variable, offset)] {
            let alone = Difference {
                other,
                offset,
                bits: 1,
                origin: self.origin,
                next: self.fields(variable)[DIFFERENCES],
            };
            let latest = self
                .difference(alone.next)
                .filter(|it| (it.other, it.origin) == (other, self.origin));
            let Difference { offset, bits, next, .. } =
                latest.and_then(|latest| latest.with(offset)).unwrap_or(alone);
            let parts =
                [other.record(), Cell::small(offset), Cell::small(bits as i64), self.origin, next];
            let link = self.machine.heap.compound(DIFFERENCE.name(), &parts);
            self.machine.assign(variable.0 + DIFFERENCES, link);
            self.make_word(variable);
        }
    }

    #[inline(always)]
    pub fn difference(&self, link: Cell) -> Option<Difference> {
        let &[_, other, offset, bits, origin, next] = self.shaped(link, DIFFERENCE).ok()?;
        Some(Difference {
            other: self.of_record(other).ok()?,
            offset: number(offset),
            bits: number(bits) as u64,
            origin,
            next,
        })
    }

    /// Takes a variable's new value from all that must differ from it.
    #[inline(always)]
    pub fn pass_to_differences<Value: Integer>(
        &mut self,
        variable: Variable,
        value: &Value,
    ) -> Propagation {
        let mut link = self.fields(variable)[DIFFERENCES];
        if let Some(value) = value.small().filter(|_| link != Cell::NIL && !self.is_traced) {
            link = self.pass_to_words(variable, value)?;
        }
        for _ in self.longest_list() {
            let Some(difference) = self.difference(link) else { break };
            self.origin = difference.origin;
            link = difference.next;
            self.steps += 1;
            match value.small() {
                Some(value) => {
                    self.remove_bits(difference.other, value + difference.offset, difference.bits)?
                }
                None => difference
                    .offsets()
                    .try_for_each(|offset| self.remove(difference.other, &value.offset(offset)))?,
            }
        }
        Ok(())
    }

    /// Follows differences as far as they lead to domains of one word, and returns the next link.
    /// No processor can guess which of those lose a value, so a batch is found without a branch.
    #[inline(always)]
    fn pass_to_words(&mut self, variable: Variable, value: i64) -> Propagation<Cell> {
        let mut link = self.fields(variable)[DIFFERENCES];
        let mut batch = [(variable, 0); BATCH];
        let mut links = self.longest_list();
        loop {
            let mut count = 0;
            while count < BATCH
                && let Some(Difference { other, offset, bits, next, .. }) = self.difference(link)
                && let Some((base, word)) = self.word(other)
                && links.next().is_some()
            {
                let doomed = word & shifted(bits, (value + offset).wrapping_sub(base));
                batch[count] = (other, doomed);
                count += usize::from(doomed != 0);
                link = next;
            }
            for &(other, doomed) in &batch[..count] {
                if let Some((_, word)) = self.word(other).filter(|it| it.1 & doomed != 0) {
                    self.shrink_word(other, word & !doomed)?;
                }
            }
            if count < BATCH {
                self.steps += links.start;
                return Ok(link);
            }
        }
    }
}
