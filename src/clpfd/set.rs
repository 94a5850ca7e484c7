//! Sets of integers as sorted intervals, and the terms such as `1..3 \/ 7` that spell them.
//!
//! This is the general form of a domain. The common changes to a small one never build it.

use super::integer::{Extended, Integer};
use crate::term::{Atom, Cell, Fallible, Fault, Heap, Map, View};
use smallvec::{SmallVec, smallvec};

/// The intervals are not empty, and no two touch.
#[derive(Clone, PartialEq)]
pub struct Set<Value>(Intervals<Value>);

type Intervals<Value> = SmallVec<[(Value, Value); 2]>;

impl<Value: Integer> FromIterator<(Value, Value)> for Set<Value> {
    /// The union of any intervals.
    fn from_iter<Source: IntoIterator<Item = (Value, Value)>>(intervals: Source) -> Self {
        let mut intervals: Intervals<Value> =
            intervals.into_iter().filter(|it| it.0 <= it.1).collect();
        intervals.sort_unstable();
        intervals.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.offset(1);
            if touches && next.1 > kept.1 {
                kept.1 = next.1.clone();
            }
            touches
        });
        Set(intervals)
    }
}

impl<Value: Integer> Set<Value> {
    pub fn range(low: Value, high: Value) -> Self {
        Set(if low <= high { smallvec![(low, high)] } else { Intervals::new() })
    }

    pub fn single(value: &Value) -> Self {
        Set::range(value.clone(), value.clone())
    }

    pub fn intervals(&self) -> &[(Value, Value)] {
        &self.0
    }

    /// The least and the greatest member, unless there is none.
    pub fn bounds(&self) -> Option<(&Value, &Value)> {
        Some((&self.0.first()?.0, &self.0.last()?.1))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn size(&self) -> Value {
        self.0.iter().fold(Value::of(0), |size, (low, high)| size.plus(&high.minus(low).offset(1)))
    }

    /// The members that fit a cell, in rising order.
    pub fn small_values(&self) -> impl Iterator<Item = i64> {
        self.0.iter().filter_map(|(low, high)| Some(low.small()?..=high.small()?)).flatten()
    }

    pub fn contains(&self, value: &Value) -> bool {
        self.0.get(self.0.partition_point(|it| it.1 < *value)).is_some_and(|it| it.0 <= *value)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let mut common = Intervals::new();
        let mut left = &self.0[..];
        let mut right = &other.0[..];
        while let ([first, ..], [second, ..]) = (left, right) {
            let low = (&first.0).max(&second.0);
            let high = (&first.1).min(&second.1);
            if low <= high {
                common.push((low.clone(), high.clone()));
            }
            if first.1 < second.1 { left = &left[1..] } else { right = &right[1..] }
        }
        Set(common)
    }

    pub fn union(&self, other: &Self) -> Self {
        self.0.iter().chain(&other.0).cloned().collect()
    }

    pub fn complement(&self) -> Self {
        let starts = self.0.iter().map(|it| it.1.offset(1));
        let ends = self.0.iter().map(|it| it.0.offset(-1)).chain([Value::HIGHEST]);
        let gaps = [Value::LOWEST].into_iter().chain(starts).zip(ends);
        Set(gaps.filter(|gap| gap.0 < Value::HIGHEST && gap.1 > Value::LOWEST).collect())
    }

    pub fn negated(&self) -> Self {
        Set(self.0.iter().rev().map(|(low, high)| (high.negated(), low.negated())).collect())
    }

    pub fn shifted(&self, by: &Value) -> Self {
        Set(self.0.iter().map(|(low, high)| (low.plus(by), high.plus(by))).collect())
    }

    /// The set whose bounds a list gives in turn: the form in which a propagator stores one.
    pub fn of_list(heap: &Heap, list: Cell) -> Self {
        let mut bounds = Vec::new();
        heap.walk_list(list, |bound| bounds.push(Value::read(heap, bound)));
        bounds.chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect()
    }

    pub fn to_list(&self, heap: &mut Heap) -> Cell {
        let bounds = self.0.iter().flat_map(|(low, high)| [low, high]);
        let bounds: Vec<Cell> = bounds.map(|bound| bound.write(heap)).collect();
        heap.list(bounds)
    }

    /// The set as a program writes it.
    pub fn to_term(&self, heap: &mut Heap) -> Cell {
        let mut term = None;
        for (low, high) in &self.0 {
            let ends = [low.write(heap), high.write(heap)];
            let is_bare = low == high && self.0.len() > 1;
            let part = if is_bare { ends[0] } else { heap.compound(Atom::RANGE, &ends) };
            term = Some(term.map_or(part, |before| heap.compound(Atom::BIT_OR, &[before, part])));
        }
        term.unwrap_or_else(|| heap.compound(Atom::RANGE, &[Cell::small(1), Cell::small(0)]))
    }
}

pub fn is_integer(heap: &Heap, term: Cell) -> bool {
    matches!(heap.view(term), View::Integer(_) | View::Big)
}

impl Set<Extended> {
    /// The set that a program wrote.
    pub fn of_term(heap: &Heap, whole: Cell) -> Fallible<Self> {
        let mut reader = DomainReader { heap, whole, complements: Map::default() };
        match heap.unpack(whole, Atom::RANGE) {
            Some([low, high]) => reader.interval(low, high).map(|it| Set::range(it.0, it.1)),
            None => reader.union(whole, 0),
        }
    }
}

/// How many `\` a domain may have inside one another.
const MAX_COMPLEMENTS: usize = 16;

struct DomainReader<'heap> {
    heap: &'heap Heap,
    whole: Cell,
    /// Each `\ Domain` that has been read, so that a shared one is read once.
    complements: Map<Cell, Set<Extended>>,
}

impl DomainReader<'_> {
    fn interval(&self, low: Cell, high: Cell) -> Fallible<(Extended, Extended)> {
        let bound = |term: Cell, open: Atom| match term {
            _ if term.is_variable() => Fault::Instantiation.raise(),
            _ if term == open.into() || is_integer(self.heap, term) => {
                Ok(Extended::read(self.heap, term))
            }
            _ => Fault::Domain("clpfd_domain", self.whole).raise(),
        };
        Ok((bound(low, Atom::INF)?, bound(high, Atom::SUP)?))
    }

    fn union(&mut self, term: Cell, depth: usize) -> Fallible<Set<Extended>> {
        let heap = self.heap;
        // Each term, and whether it stands in braces, where only integers and commas may.
        let mut pending = vec![(heap.resolve(term), false)];
        let mut intervals = Vec::new();
        // Meeting each union once ends the walk on shared and on cyclic terms.
        let mut unions = crate::term::Set::default();
        while let Some((term, in_braces)) = pending.pop() {
            let joiner = if in_braces { Atom::COMMA } else { Atom::BIT_OR };
            if let Some(parts) = heap.unpack::<2>(term, joiner) {
                if unions.insert(term) {
                    pending.extend(parts.map(|part| (part, in_braces)));
                }
            } else if in_braces {
                intervals.push(self.interval(term, term)?);
            } else if let Some([members]) = heap.unpack(term, Atom::CURLY) {
                pending.push((members, true));
            } else if let Some([others]) = heap.unpack(term, Atom::BIT_NOT)
                && depth < MAX_COMPLEMENTS
            {
                if !self.complements.contains_key(&term) {
                    let complement = self.union(others, depth + 1)?.complement();
                    self.complements.insert(term, complement);
                }
                intervals.extend_from_slice(self.complements[&term].intervals());
            } else {
                let [low, high] = heap.unpack(term, Atom::RANGE).unwrap_or([term; 2]);
                intervals.push(self.interval(low, high)?);
            }
        }
        Ok(intervals.into_iter().collect())
    }
}
