//! Making a domain smaller, and waking those who wait for that.
//!
//! Every change is a trailed assignment. [`Solver::restrict`] can make any change; the others are
//! quick ways for the common changes, and leave the rest, and all tracing, to it.

use super::gaps::holes_of;
use super::integer::{Extended, Integer};
use super::layout::{
    BASE, DIFFERENCES, Event, HOLES, MAX, MIN, RANGE, TERM, Variable, WORD_BITS, low_bits, number,
};
use super::set::Set;
use super::solver::{Failure, Propagation, Solver};
use crate::builtins::io::writing::written_text;
use crate::debug::traced::narrowed;
use crate::syntax::WriteOptions;
use crate::term::{Atom, Cell, Functor, Tag};

/// A domain with holes is kept as bits if it spans fewer values than this.
const MAX_BITS: i64 = 512 * WORD_BITS;
/// How often an infinite domain may shrink and still wake others; see [`Solver::moves_unheard`].
/// Without a limit, `X #> Y, Y #> X, X #> 0` would raise the two lower bounds for ever, and each
/// new link of a chain of equations would move the bounds of all the links before it.
const MAX_MOVES: usize = 32;
/// A domain that spans more values than this could be worn down for hours, so it has a limit too.
pub const VAST: i64 = 1 << 24;
const MAX_VAST_MOVES: usize = 1024;
/// An infinite domain wakes nobody with a bound of more bits than this.
const MAX_MOVING_BITS: usize = 1 << 12;

/// Shifts left, or right by a negative distance.
#[inline(always)]
pub fn shifted(bits: u64, distance: i64) -> u64 {
    let left = if (0..64).contains(&distance) { bits << distance } else { 0 };
    left | if (-63..0).contains(&distance) { bits >> -distance } else { 0 }
}

impl Solver<'_> {
    /// Keeps the values from `low` to `high`.
    #[inline(always)]
    pub fn narrow<Value: Integer>(
        &mut self,
        variable: Variable,
        low: &Value,
        high: &Value,
    ) -> Propagation {
        let (min, max) = self.bounds::<Value>(variable);
        if *low <= min && *high >= max {
            return Ok(());
        }
        self.tighten(variable, &low.clone().max(min), &high.clone().min(max))
    }

    /// Like [`Solver::narrow`], where both lie within the present bounds and one differs from them.
    #[inline(always)]
    pub fn tighten<Value: Integer>(
        &mut self,
        variable: Variable,
        low: &Value,
        high: &Value,
    ) -> Propagation {
        match (self.fields(variable)[HOLES], low.small(), high.small()) {
            (RANGE, Some(low), Some(high)) if !self.is_traced => {
                self.shrink_range(variable, low, high)
            }
            (_, Some(low), Some(high))
                if let Some((base, word)) = self.word(variable)
                    && !self.is_traced =>
            {
                self.shrink_word(variable, word & low_bits(high - base + 1) & !low_bits(low - base))
            }
            _ => self.tighten_wide(variable, low, high),
        }
    }

    #[inline(never)]
    fn shrink_range(&mut self, variable: Variable, low: i64, high: i64) -> Propagation {
        (low <= high).then_some(()).ok_or(Failure)?;
        let fields = self.fields(variable);
        let [min, max] = [low, high].map(Cell::small);
        let moved = [min != fields[MIN], max != fields[MAX]];
        self.machine.assign_all(variable.0 + MIN, [min, max]);
        self.announce_bounds(variable, min, max, moved)
    }

    #[inline(never)]
    fn tighten_wide<Value: Integer>(
        &mut self,
        variable: Variable,
        low: &Value,
        high: &Value,
    ) -> Propagation {
        match (self.small_bounds(variable), low.small().zip(high.small())) {
            _ if self.is_traced => self.restrict_to_range(variable, low, high),
            _ if self.has_gaps(variable) => self.move_bounds_among_gaps(variable, low, high),
            (Some(_), Some((low, high))) if !self.is_whole(variable) => {
                self.move_bounds(variable, low, high)
            }
            // Most variables get their first bounds here.
            (_, Some((low, high))) if self.is_whole(variable) => {
                self.move_bounds(variable, low, high).map(|()| self.choose_form(variable))
            }
            _ => self.restrict_to_range(variable, low, high),
        }
    }

    #[inline(never)]
    fn restrict_to_range<Value: Integer>(
        &mut self,
        variable: Variable,
        low: &Value,
        high: &Value,
    ) -> Propagation {
        self.restrict(variable, &Set::range(low.clone(), high.clone()))
    }

    #[inline(always)]
    pub fn fix<Value: Integer>(&mut self, variable: Variable, value: &Value) -> Propagation {
        self.narrow(variable, value, value)
    }

    #[inline(never)]
    fn move_bounds_among_gaps<Value: Integer>(
        &mut self,
        variable: Variable,
        low: &Value,
        high: &Value,
    ) -> Propagation {
        let (low, high) =
            self.ends_outside_gaps(variable, low.clone(), high.clone()).ok_or(Failure)?;
        if high.minus(&low) < Value::of(WORD_BITS)
            || self.gap_between(variable, &low, &high).is_none()
        {
            self.store_holes(variable, &self.outside_gaps(variable, low.clone(), high.clone()));
        }
        self.announce_change(variable, (&low, &high), true)
    }

    /// Both lie within the present bounds, and one differs from them.
    #[inline(always)]
    fn move_bounds(&mut self, variable: Variable, mut low: i64, mut high: i64) -> Propagation {
        if low > high {
            return Err(Failure);
        } else if !self.is_whole(variable) {
            (low, high) = self.members_within(variable, low, high)?;
        }
        let [min, max] = [Cell::small(low), Cell::small(high)];
        if high - low > VAST && self.moves_unheard(variable, [min, max], MAX_VAST_MOVES) {
            return Ok(());
        }
        self.set_bounds(variable, min, max)
    }

    /// Gives a domain of one word fewer bits.
    #[inline(never)]
    pub fn shrink_word(&mut self, variable: Variable, word: u64) -> Propagation {
        let word = std::num::NonZero::new(word & low_bits(WORD_BITS)).ok_or(Failure)?;
        let fields = self.fields(variable);
        // Adding to the cell itself cannot overflow, even for a forged base.
        let value = |bit: u32| fields[BASE].wrapping_add_small(u64::from(bit));
        let min = value(word.trailing_zeros());
        let max = value(word.ilog2());
        let word = Cell::small(word.get() as i64);
        let moved = [min != fields[MIN], max != fields[MAX]];
        if moved[0] | moved[1] {
            self.machine.assign_all(variable.0 + MIN, [min, max, word]);
            return self.announce_bounds(variable, min, max, moved);
        }
        self.machine.assign(variable.0 + HOLES, word);
        self.wake(variable, Event::Any);
        self.changes += 1;
        Ok(())
    }

    /// The least and the greatest member between the two, of a domain of several words.
    #[inline(never)]
    fn members_within(&self, variable: Variable, low: i64, high: i64) -> Propagation<(i64, i64)> {
        let stretch = |start: i64| {
            let bits = self.bits_from(variable, start) & low_bits(high - start + 1);
            Some((start, std::num::NonZero::new(bits)?))
        };
        let count = ((high - low) / WORD_BITS + 1).min(self.words(variable).len() as i64);
        let mut stretches = (0..count).filter_map(|index| stretch(low + index * WORD_BITS));
        let first = stretches.next().ok_or(Failure)?;
        let last = stretches.next_back().unwrap_or(first);
        Ok((first.0 + i64::from(first.1.trailing_zeros()), last.0 + i64::from(last.1.ilog2())))
    }

    #[inline(always)]
    fn set_field(&mut self, variable: Variable, field: usize, value: Cell) {
        if self.machine.heap[variable.0 + field] != value {
            self.machine.assign(variable.0 + field, value);
        }
    }

    #[inline(never)]
    fn set_bounds(&mut self, variable: Variable, min: Cell, max: Cell) -> Propagation {
        // Either bound of a vast domain may have moved unheard before.
        let moved = match self.small_bounds(variable) {
            Some((low, high)) if high - low <= VAST => {
                [min != Cell::small(low), max != Cell::small(high)]
            }
            _ => [true; 2],
        };
        self.machine.assign_all(variable.0 + MIN, [min, max]);
        self.announce_bounds(variable, min, max, moved)
    }

    #[inline(always)]
    fn announce_bounds(
        &mut self,
        variable: Variable,
        min: Cell,
        max: Cell,
        moved: [bool; 2],
    ) -> Propagation {
        self.wake_orderings(variable, moved);
        self.wake(variable, Event::Bounds);
        self.wake(variable, Event::Any);
        self.changes += 1;
        if min != max {
            return Ok(());
        } else if self.passes_value(variable) {
            self.note_fixed(variable);
        }
        self.bind(variable, self.fields(variable)[TERM], min)
    }

    #[inline(always)]
    fn passes_value(&self, variable: Variable) -> bool {
        self.fields(variable)[DIFFERENCES] != Cell::NIL || self.is_awaited(variable, Event::Value)
    }

    /// Gives a domain without holes its quickest form. A variable that passes its value on will
    /// lose those of others, so that is a word.
    #[inline(always)]
    pub fn choose_form(&mut self, variable: Variable) {
        if self.passes_value(variable) {
            self.make_word(variable);
        }
        if self.fields(variable)[HOLES] == Cell::NIL
            && self.small_bounds(variable).is_some_and(|(min, max)| max - min <= VAST)
        {
            self.machine.assign(variable.0 + HOLES, RANGE);
        }
    }

    /// Whether the term is the unbound variable of this record, and has no other attribute.
    #[inline(always)]
    pub fn is_unwatched(&self, variable: Variable, term: Cell) -> bool {
        if let Some(chain) = self.attributes(term)
            && let Ok(&[_, name, record, more]) = self.shaped(chain, Functor::new(Atom::ATT, 3))
        {
            return name == Atom::DOMAIN.into() && record == variable.record() && more == Cell::NIL;
        }
        false
    }

    /// Binds the program's variable to the one value left.
    #[inline(always)]
    fn bind(&mut self, variable: Variable, term: Cell, value: Cell) -> Propagation {
        if !self.is_unwatched(variable, term) {
            return self.bind_shared(variable, term, value);
        }
        // Nobody else waits on it, so the machine need not hear of this.
        self.machine.assign(term.address(), value);
        Ok(())
    }

    #[inline(never)]
    fn bind_shared(&mut self, variable: Variable, known: Cell, value: Cell) -> Propagation {
        let term = self.machine.heap.resolve(known);
        if term != known && term.is(Tag::Attributed) {
            return self.bind(variable, term, value);
        }
        // A term that is no integer is an error, which its own wake-up is yet to raise.
        let is_misfit = !term.is_variable() && !super::set::is_integer(&self.machine.heap, term);
        if is_misfit || self.machine.unify(term, value) { Ok(()) } else { Err(Failure) }
    }

    #[inline(always)]
    pub fn remove<Value: Integer>(&mut self, variable: Variable, value: &Value) -> Propagation {
        match value.small() {
            Some(value)
                if let Some((base, word)) = self.word(variable)
                    && !self.is_traced =>
            {
                let doomed =
                    if (0..64).contains(&(value - base)) { 1 << (value - base) } else { 0 };
                if word & doomed == 0 { Ok(()) } else { self.shrink_word(variable, word ^ doomed) }
            }
            Some(value) => self.remove_from_wide(variable, value),
            None => self.remove_slowly(variable, value),
        }
    }

    /// Removes the values whose bits are set; bit 0 stands for `start`.
    #[inline(always)]
    pub fn remove_bits(&mut self, variable: Variable, start: i64, bits: u64) -> Propagation {
        let Some((base, word)) = self.word(variable).filter(|_| !self.is_traced) else {
            return self.remove_each(variable, start, bits);
        };
        let doomed = word & shifted(bits, start.wrapping_sub(base));
        if doomed == 0 { Ok(()) } else { self.shrink_word(variable, word ^ doomed) }
    }

    /// Of a domain of one word, keeps the values whose bits are set; bit 0 stands for `start`.
    #[inline(always)]
    pub fn keep_bits(&mut self, variable: Variable, (start, bits): (i64, u64)) -> Propagation {
        let (base, word) = self.word(variable).ok_or(Failure)?;
        let kept = word & shifted(bits, start.wrapping_sub(base));
        if kept == word { Ok(()) } else { self.shrink_word(variable, kept) }
    }

    /// The base and the bits of a domain of one word. A narrow range is made one.
    #[inline]
    pub fn make_word(&mut self, variable: Variable) -> Option<(i64, u64)> {
        if self.is_whole(variable)
            && let Some((min, max)) = self.small_bounds(variable)
            && max - min < WORD_BITS
        {
            let word = Cell::small(low_bits(max - min + 1) as i64);
            self.machine.assign_all(variable.0 + HOLES, [word, Cell::small(min)]);
        }
        self.word(variable)
    }

    #[inline(never)]
    fn remove_each(&mut self, variable: Variable, start: i64, mut bits: u64) -> Propagation {
        while bits != 0 {
            self.remove_from_wide(variable, start.offset(bits.trailing_zeros().into()))?;
            bits &= bits - 1;
        }
        Ok(())
    }

    #[inline(never)]
    fn remove_from_wide(&mut self, variable: Variable, value: i64) -> Propagation {
        let Some((min, max)) = self.small_bounds(variable) else {
            return self.remove_slowly(variable, &value);
        };
        if value < min || value > max {
            return Ok(());
        } else if value == min || value == max {
            return self.narrow(
                variable,
                &(min + i64::from(value == min)),
                &(max - i64::from(value == max)),
            );
        }
        self.make_word(variable);
        let offset = value - number(self.fields(variable)[BASE]);
        let address = self.words(variable).nth((offset / WORD_BITS) as usize);
        let Some(address) = address.filter(|_| !self.is_traced) else {
            return self.remove_slowly(variable, &value);
        };
        let word = number(self.machine.heap[address]);
        let bit = 1 << offset.rem_euclid(WORD_BITS);
        if word & bit != 0 {
            self.machine.assign(address, Cell::small(word & !bit));
            self.wake(variable, Event::Any);
            self.changes += 1;
        }
        Ok(())
    }

    #[inline(never)]
    fn remove_slowly<Value: Integer>(&mut self, variable: Variable, value: &Value) -> Propagation {
        let term = value.write(&mut self.machine.heap);
        let value = Extended::read(&self.machine.heap, term);
        if self.is_traced || !self.has_gaps(variable) {
            return self.restrict(variable, &Set::single(&value).complement());
        }
        let (min, max) = self.bounds::<Extended>(variable);
        if value == min {
            return self.tighten(variable, &min.offset(1), &max);
        } else if value == max {
            return self.tighten(variable, &min, &max.offset(-1));
        } else if self.contains(variable, &value) {
            self.add_gap(variable, &value);
            return self.announce_change(variable, (&min, &max), false);
        }
        Ok(())
    }

    /// Keeps the values that are in the set.
    #[inline(never)]
    pub fn restrict<Value: Integer>(
        &mut self,
        variable: Variable,
        allowed: &Set<Value>,
    ) -> Propagation {
        let before = self.domain::<Value>(variable);
        let after = before.intersection(allowed);
        self.steps += 4 * before.intervals().len();
        if after == before {
            return Ok(());
        } else if self.is_traced {
            self.report(variable, &before, &after)?;
        }
        let bounds = after.bounds().ok_or(Failure)?;
        self.store_holes(variable, &after);
        self.announce_change(variable, bounds, before.bounds() != after.bounds())
    }

    /// Follows any change to a domain whose holes are up to date, and which now has these bounds.
    fn announce_change<Value: Integer>(
        &mut self,
        variable: Variable,
        (low, high): (&Value, &Value),
        has_moved: bool,
    ) -> Propagation {
        self.steps += (low.bits() + high.bits()) / 64;
        let min = low.write(&mut self.machine.heap);
        let max = if low == high { min } else { high.write(&mut self.machine.heap) };
        let most = match low.is_finite() && high.is_finite() {
            true => (high.minus(low) > Value::of(VAST)).then_some(MAX_VAST_MOVES),
            false => {
                Some(if low.bits().max(high.bits()) > MAX_MOVING_BITS { 0 } else { MAX_MOVES })
            }
        };
        if most.is_some_and(|most| self.moves_unheard(variable, [min, max], most)) {
            return Ok(());
        }
        if !has_moved {
            self.wake(variable, Event::Any);
            self.changes += 1;
            return Ok(());
        }
        self.set_bounds(variable, min, max)
    }

    /// Counts a change to a vast domain. Once this domain has woken others `most` times in its life,
    /// and such domains together have done so in this propagation, it only gets its new bounds, and
    /// this says so. That loses no answer, since all its constraints run again when it is fixed.
    #[cold]
    fn moves_unheard(&mut self, variable: Variable, [min, max]: [Cell; 2], most: usize) -> bool {
        let moves = self.fields(variable)[BASE].as_small().unwrap_or(0) as usize;
        let is_unheard = moves.min(self.vast_changes) >= most;
        if is_unheard {
            self.set_field(variable, MIN, min);
            self.set_field(variable, MAX, max);
        } else {
            self.set_field(variable, BASE, Cell::count(moves.min(MAX_VAST_MOVES) + 1));
            self.vast_changes += 1;
        }
        is_unheard
    }

    fn store_holes<Value: Integer>(&mut self, variable: Variable, set: &Set<Value>) {
        let small = set.bounds().and_then(|(low, high)| low.small().zip(high.small()));
        let is_whole = set.intervals().len() == 1;
        // Even without holes, one word is the form in which a domain is quickest to change.
        let most = if is_whole { WORD_BITS } else { MAX_BITS };
        let holes = match small.filter(|(low, high)| high - low < most) {
            Some((low, high)) => {
                let mut words = vec![0; ((high - low) / WORD_BITS + 1) as usize];
                for (first, last) in
                    set.intervals().iter().filter_map(|it| it.0.small().zip(it.1.small()))
                {
                    for index in (first - low) / WORD_BITS..=(last - low) / WORD_BITS {
                        let start = low + index * WORD_BITS;
                        words[index as usize] |=
                            low_bits(last - start + 1) & !low_bits(first - start);
                    }
                }
                self.set_field(variable, BASE, Cell::small(low));
                let words: Vec<Cell> =
                    words.into_iter().map(|word| Cell::small(word as i64)).collect();
                if let [word] = words[..] {
                    word
                } else {
                    self.machine.heap.compound(Atom::BIT_OR, &words)
                }
            }
            None if is_whole => Cell::NIL,
            None => holes_of(set, &mut self.machine.heap),
        };
        self.set_field(variable, HOLES, holes);
    }

    /// Tells the tracer.
    #[cold]
    fn report<Value: Integer>(
        &mut self,
        variable: Variable,
        before: &Set<Value>,
        after: &Set<Value>,
    ) -> Propagation {
        let mut text = |set: &Set<Value>| {
            let mut text = |value: &Value| {
                let term = value.write(&mut self.machine.heap);
                written_text(self.machine, term, WriteOptions::default()).unwrap_or("...".into())
            };
            let part = |(low, high): &(Value, Value)| match low == high {
                true => text(low),
                false => format!("{}..{}", text(low), text(high)),
            };
            set.intervals().iter().map(part).collect::<Vec<_>>().join("\\/")
        };
        let before = text(before);
        let after = (!after.is_empty()).then(|| text(after));
        let term = self.fields(variable)[TERM];
        // Once the tracer knows which domain is empty, it needs no other word of the failure.
        self.is_traced = after.is_some();
        let outcome = narrowed(self.machine, term, before, after, self.origin);
        self.check(outcome)
    }
}
