//! Making a constrained variable's record, and reading its domain.

use super::integer::{Extended, Integer};
use super::layout::{
    BASE, FIELDS, HOLES, MAX, MIN, RECORD, TERM, Variable, WORD_BITS, low_bits, number,
};
use super::set::{Set, is_integer};
use super::solver::{Propagation, Solver};
use crate::builtins::variables::{attribute, put_attribute};
use crate::term::{Atom, Cell, Fault, Functor, Tag};
use std::ops::Range;

impl Solver<'_> {
    /// The variable as the program sees it, or its value.
    pub fn term(&self, variable: Variable) -> Cell {
        self.machine.heap.resolve(self.fields(variable)[TERM])
    }

    /// The record of a resolved term, if it is a constrained variable.
    #[inline(always)]
    pub fn known(&self, term: Cell) -> Option<Variable> {
        match self.shaped(self.attributes(term)?, Functor::new(Atom::ATT, 3)) {
            Ok(&[_, name, record, _])
                if name == Atom::DOMAIN.into()
                    && let Ok(variable) = self.of_record(record) =>
            {
                Some(variable)
            }
            _ => self.known_among_others(term),
        }
    }

    #[inline(never)]
    fn known_among_others(&self, term: Cell) -> Option<Variable> {
        self.of_record(attribute(self.machine, term, Atom::DOMAIN)?).ok()
    }

    /// The record of a variable or an integer, made if there is none.
    #[inline(always)]
    pub fn variable(&mut self, term: Cell) -> Propagation<Variable> {
        let term = self.machine.heap.resolve(term);
        self.known(term).map_or_else(|| self.new_record(term), Ok)
    }

    #[inline(never)]
    fn new_record(&mut self, term: Cell) -> Propagation<Variable> {
        if !term.is_variable() && !is_integer(&self.machine.heap, term) {
            return self.refuse(Fault::Type("integer", term));
        }
        let [min, max] =
            if term.is_variable() { [Atom::INF, Atom::SUP].map(Cell::atom) } else { [term; 2] };
        let variable = Variable(self.machine.heap.open_compound(RECORD).address());
        let mut fields = [Cell::NIL; FIELDS];
        fields[..3].copy_from_slice(&[term, min, max]);
        self.machine.heap.extend(fields);
        if term.is_variable() {
            put_attribute(self.machine, term, Atom::DOMAIN, Some(variable.record()));
            let attributed = self.machine.heap.resolve(term);
            self.machine.heap.set(variable.0 + TERM, attributed);
        }
        Ok(variable)
    }

    /// The record of a variable that is to lie between two small bounds. Nothing waits on one that
    /// is new, so its domain is simply written.
    #[inline]
    pub fn variable_within(&mut self, term: Cell, low: i64, high: i64) -> Propagation<Variable> {
        let is_new = self.machine.heap.resolve(term).is(Tag::Variable);
        let variable = self.variable(term)?;
        if is_new && low < high && !self.is_traced {
            self.machine.heap.replace(variable.0 + MIN, [low, high].map(Cell::small));
        } else {
            self.narrow(variable, &Extended::of(low), &Extended::of(high))?;
        }
        self.choose_form(variable);
        Ok(variable)
    }

    /// A variable that stands for part of an expression.
    pub fn auxiliary(&mut self) -> Propagation<Variable> {
        let term = self.machine.heap.variable();
        self.variable(term)
    }

    #[inline(always)]
    pub fn bounds<Value: Integer>(&self, variable: Variable) -> (Value, Value) {
        let fields = self.fields(variable);
        let heap = &self.machine.heap;
        (Value::read_known(heap, fields[MIN]), Value::read_known(heap, fields[MAX]))
    }

    #[inline(always)]
    pub fn small_bounds(&self, variable: Variable) -> Option<(i64, i64)> {
        let fields = self.fields(variable);
        fields[MIN].as_small().zip(fields[MAX].as_small())
    }

    /// A domain of one value keeps the very same cell as both bounds.
    #[inline(always)]
    pub fn is_fixed(&self, variable: Variable) -> bool {
        let fields = self.fields(variable);
        fields[MIN] == fields[MAX]
            || fields[MIN].is(Tag::Boxed) && self.machine.compare(fields[MIN], fields[MAX]).is_eq()
    }

    #[inline(always)]
    pub fn value<Value: Integer>(&self, variable: Variable) -> Option<Value> {
        self.is_fixed(variable).then(|| self.bounds(variable).0)
    }

    /// Whether the domain is kept as its bounds alone.
    #[inline(always)]
    pub fn is_whole(&self, variable: Variable) -> bool {
        self.fields(variable)[HOLES].is(Tag::Atom)
    }

    /// Whether the domain's holes are kept as a tree.
    #[inline(always)]
    pub fn has_gaps(&self, variable: Variable) -> bool {
        self.fields(variable)[HOLES].is(Tag::List)
    }

    /// The addresses of the words of a domain that is kept as bits; none for any other.
    #[inline(always)]
    pub fn words(&self, variable: Variable) -> Range<usize> {
        let holes = self.fields(variable)[HOLES];
        let heap = &self.machine.heap;
        match holes.tag() {
            Tag::Integer => variable.0 + HOLES..variable.0 + HOLES + 1,
            Tag::Structure if Functor(heap[holes.address()]).name() == Atom::BIT_OR => {
                heap.argument_addresses(holes)
            }
            _ => 0..0,
        }
    }

    /// The bits of a domain that is kept so, for the [`WORD_BITS`] values from `start` on.
    #[inline]
    pub fn bits_from(&self, variable: Variable, start: i64) -> u64 {
        let fields = self.fields(variable);
        let offset = start - number(fields[BASE]);
        if let Some(word) = fields[HOLES].as_small() {
            return (word as u64).checked_shr(offset as u32).unwrap_or(0);
        }
        let words = self.words(variable);
        let shift = offset.rem_euclid(WORD_BITS);
        let word = |index: i64| {
            let address = usize::try_from(index).ok().and_then(|index| words.clone().nth(index));
            address.map_or(0, |address| number(self.machine.heap[address]) as u64)
        };
        let index = offset.div_euclid(WORD_BITS);
        (word(index) >> shift | word(index + 1) << (WORD_BITS - shift)) & low_bits(WORD_BITS)
    }

    /// The base and the bits of a domain that is kept as one word.
    #[inline(always)]
    pub fn word(&self, variable: Variable) -> Option<(i64, u64)> {
        let fields = self.fields(variable);
        Some((number(fields[BASE]), fields[HOLES].as_small()? as u64))
    }

    /// Each stretch of a domain that is kept as bits, with the value that its bit 0 stands for.
    fn stretches(&self, variable: Variable) -> impl Iterator<Item = (i64, u64)> {
        let (min, max) = self.bounds::<i64>(variable);
        let starts = (min..=max).step_by(WORD_BITS as usize).take(self.words(variable).len());
        starts
            .map(move |start| (start, self.bits_from(variable, start) & low_bits(max - start + 1)))
    }

    #[inline]
    pub fn contains<Value: Integer>(&self, variable: Variable, value: &Value) -> bool {
        let (min, max) = self.bounds::<Value>(variable);
        (&min..=&max).contains(&value)
            && match (self.fields(variable)[HOLES].tag(), value.small()) {
                (Tag::Atom, _) => true,
                (Tag::Integer | Tag::Structure, Some(value)) => {
                    self.bits_from(variable, value) & 1 == 1
                }
                (Tag::List, _) => self.gap_between(variable, value, value).is_none(),
                _ => false,
            }
    }

    /// The number of values; `u64::MAX` for that many or more.
    #[inline(always)]
    pub fn size(&self, variable: Variable) -> u64 {
        match (self.word(variable), self.small_bounds(variable)) {
            (Some((_, word)), _) => word.count_ones().into(),
            (None, Some((min, max))) if self.is_whole(variable) => (max - min + 1) as u64,
            _ => self.wide_size(variable),
        }
    }

    #[inline(never)]
    fn wide_size(&self, variable: Variable) -> u64 {
        match self.fields(variable)[HOLES].tag() {
            Tag::Structure => self.stretches(variable).map(|it| u64::from(it.1.count_ones())).sum(),
            _ => self
                .domain::<Extended>(variable)
                .size()
                .small()
                .map_or(u64::MAX, |size| size as u64),
        }
    }

    #[inline(never)]
    pub fn domain<Value: Integer>(&self, variable: Variable) -> Set<Value> {
        let (min, max) = self.bounds(variable);
        match self.fields(variable)[HOLES].tag() {
            Tag::Atom => Set::range(min, max),
            Tag::List => self.outside_gaps(variable, min, max),
            _ => {
                let mut intervals = Vec::new();
                for (start, mut bits) in self.stretches(variable) {
                    while bits != 0 {
                        let first = i64::from(bits.trailing_zeros());
                        let end = first + i64::from((bits >> first).trailing_ones());
                        intervals.push((Value::of(start + first), Value::of(start + end - 1)));
                        bits &= !low_bits(end);
                    }
                }
                intervals.into_iter().collect()
            }
        }
    }
}
