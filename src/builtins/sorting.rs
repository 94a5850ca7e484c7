//! Sorting by the standard order of terms. Every sort is stable.

use super::ranking::{rank, sort_entries};
use super::{Builtin, builtin};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible, Fault, Functor, Tag};
use std::cmp::Ordering;

/// How many integers are sorted without a look at the limits.
const PRESORTED: usize = 1 << 20;
/// Up to this many items, sorting by insertion is quickest.
const FEW: usize = 8;

pub const BUILTINS: &[Builtin] = &[
    builtin(
        "sort(+List, -Sorted)",
        "Sorts a list and removes duplicates.",
        |machine, arguments| sort(machine, arguments, &[], Atom::BEFORE),
    ),
    builtin("msort(+List, -Sorted)", "Sorts a list and keeps duplicates.", |machine, arguments| {
        sort(machine, arguments, &[], Atom::NOT_AFTER)
    }),
    builtin(
        "keysort(+Pairs, -Sorted)",
        "Sorts Key-Value pairs by key, keeping the order of equal keys.",
        keysort,
    ),
    builtin(
        "sort(+Key, +Order, +List, -Sorted)",
        "Sorts on argument Key, on that key of dicts, or on the whole for 0; @< and @> remove duplicates, @=< and @>= keep them.",
        sort_on_key,
    ),
];

fn keysort(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let count = gather(machine, arguments[0])?;
    let Machine { heap, scratch, flags, .. } = machine;
    let is_pair = |term: Cell| term.is(Tag::Structure) && heap[term.address()] == Functor::PAIR.0;
    for position in 0..count {
        let element = scratch[position];
        if !is_pair(element) {
            return Err(Fault::expected("pair", element));
        }
        scratch.push(heap.resolve(heap[element.address() + 1]));
    }
    let mut wrong = None;
    if flags.iso {
        heap.walk_list(arguments[1], |element| {
            wrong = wrong.or(Some(element).filter(|&it| !it.is_variable() && !is_pair(it)))
        });
    }
    wrong.map_or_else(
        || sort_gathered(machine, count, arguments[1], Atom::NOT_AFTER),
        |element| Err(Fault::expected("pair", element)),
    )
}

fn sort_on_key(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let mut path = if arguments[0].is(Tag::List) {
        machine.heap.elements(arguments[0])?
    } else {
        vec![arguments[0]]
    };
    for &step in path.iter().filter(|step| !step.is(Tag::Atom)) {
        machine.expect_count(step)?;
    }
    path.retain(|&step| step != Cell::small(0));
    let order = match machine.expect_atom(arguments[1])? {
        Atom::BEFORE | Atom::LESS => Atom::BEFORE,
        Atom::NOT_AFTER | Atom::AT_MOST => Atom::NOT_AFTER,
        Atom::AFTER | Atom::GREATER => Atom::AFTER,
        Atom::NOT_BEFORE | Atom::AT_LEAST => Atom::NOT_BEFORE,
        _ => return Fault::Domain("order", arguments[1]).raise(),
    };
    sort(machine, &arguments[2..], &path, order)
}

/// The part of an element that a path of argument positions and keys of dicts leads to.
#[inline]
fn key(machine: &mut Machine, element: Cell, path: &[Cell]) -> Fallible<Cell> {
    path.iter().try_fold(element, |term, &step| {
        let Machine { heap, atoms, .. } = &*machine;
        let dict = heap.as_dict(term);
        let part = match dict {
            Some(dict) => dict.get(heap, atoms, step),
            None => (step.as_small().and_then(|index| usize::try_from(index - 1).ok()))
                .and_then(|index| heap.arguments(term).get(index).copied()),
        };
        match part {
            Some(part) => Ok(heap.resolve(part)),
            None if !term.is_compound() => Err(Fault::expected("compound", term)),
            None if dict.is_none() && step.is(Tag::Atom) => Fault::Type("dict", term).raise(),
            None => {
                let kind = if dict.is_some() { "key" } else { "argument" };
                let parts = [machine.atom(kind), step, term];
                Fault::Formal(machine.structure("existence_error", &parts)).raise()
            }
        }
    })
}

/// Puts the elements of a list in the machine's scratch space, and counts them.
fn gather(machine: &mut Machine, list: Cell) -> Fallible<usize> {
    let Machine { heap, scratch, .. } = machine;
    let (count, end) = heap.measure(list);
    end.expect_nil(list)?;
    let mut rest = list;
    scratch.clear();
    scratch.extend((0..count).map(|_| {
        let address = heap.resolve(rest).address();
        rest = heap[address + 1];
        heap.resolve(heap[address])
    }));
    Ok(scratch.len())
}

fn sort(machine: &mut Machine, lists: &[Cell], path: &[Cell], order: Atom) -> Fallible<bool> {
    let count = gather(machine, lists[0])?;
    for position in 0..if path.is_empty() { 0 } else { count } {
        let key = key(machine, machine.scratch[position], path)?;
        machine.scratch.push(key);
    }
    sort_gathered(machine, count, lists[1], order)
}

/// The scratch space holds this many elements, and then their keys if those are parts of them.
fn sort_gathered(machine: &mut Machine, count: usize, sorted: Cell, order: Atom) -> Fallible<bool> {
    if machine.flags.iso {
        machine.expect_partial_list(sorted)?;
    }
    let keys = &machine.scratch[machine.scratch.len() - count..];
    let descends = matches!(order, Atom::AFTER | Atom::NOT_BEFORE);
    let merges = matches!(order, Atom::AFTER | Atom::BEFORE);
    let positions = Sorter { machine, steps: 0 }.positions(keys, descends, merges)?;
    machine.work(count * (count + 1).ilog2() as usize);
    machine.room(2 * positions.len())?;
    let list =
        machine.heap.list(positions.iter().map(|&position| machine.scratch[position as usize]));
    Ok(machine.unify(sorted, list))
}

struct Sorter<'machine> {
    machine: &'machine Machine,
    steps: usize,
}

impl Sorter<'_> {
    /// The positions of the keys in their order. If it `merges`, only the first of identical keys.
    fn positions(&mut self, keys: &[Cell], descends: bool, merges: bool) -> Fallible<Vec<u64>> {
        // An entry is a key's rank and then its position, so entries sort as integers, and stably.
        let position_bits = usize::BITS - keys.len().leading_zeros();
        let mask = (1 << position_bits) - 1;
        let mut entries = (0..keys.len() as u64).collect::<Vec<_>>();
        let mut are_exact = false;
        if keys.len() > FEW {
            if self.are_in_order(keys, descends)? {
                return Ok(entries);
            }
            let ranks = rank(self.machine, keys, u64::BITS - position_bits);
            for (entry, rank) in entries.iter_mut().zip(ranks.values) {
                *entry |= if descends { !rank } else { rank } << position_bits;
            }
            for run in entries.chunks_mut(PRESORTED) {
                sort_entries(run, position_bits);
                self.step(run.len() * run.len().ilog2() as usize)?;
            }
            self.merge_runs(&mut entries, PRESORTED, |left, right| left > right)?;
            are_exact = ranks.are_exact;
        }
        let machine = self.machine;
        let compare = |left: u64, right: u64| {
            machine.compare(keys[(left & mask) as usize], keys[(right & mask) as usize])
        };
        let is_tie = |left: u64, right: u64| (left ^ right) & !mask == 0;
        if !are_exact {
            let wrong = if descends { Ordering::Less } else { Ordering::Greater };
            for ties in entries.chunk_by_mut(|&left, &right| is_tie(left, right)) {
                self.merge_sort(ties, |left, right| compare(left, right) == wrong)?;
            }
        }
        if merges {
            entries.dedup_by(|&mut later, &mut earlier| {
                is_tie(earlier, later) && (are_exact || compare(earlier, later).is_eq())
            });
        }
        entries.iter_mut().for_each(|entry| *entry &= mask);
        Ok(entries)
    }

    /// Whether each key comes strictly before the next, as in a list that is sorted already.
    fn are_in_order(&mut self, keys: &[Cell], descends: bool) -> Fallible<bool> {
        let wanted = if descends { Ordering::Greater } else { Ordering::Less };
        for pair in keys.windows(2) {
            if self.machine.compare(pair[0], pair[1]) != wanted {
                return Ok(false);
            }
            self.step(1)?;
        }
        Ok(true)
    }

    #[inline]
    fn step(&mut self, count: usize) -> Fallible<()> {
        self.steps += count;
        let stops = self.steps % (1 << 14) < count && self.machine.watch().must_stop(self.steps);
        if stops { Fault::Interrupted(self.steps).raise() } else { Ok(()) }
    }

    /// Unlike the standard library's sorts this one can be interrupted, and does not panic on an
    /// order that is not total, as that of cyclic terms is not.
    fn merge_sort(
        &mut self,
        items: &mut [u64],
        swapped: impl Fn(u64, u64) -> bool,
    ) -> Fallible<()> {
        for run in items.chunks_mut(FEW) {
            for mut place in 1..run.len() {
                while place > 0 && swapped(run[place - 1], run[place]) {
                    run.swap(place - 1, place);
                    place -= 1;
                }
            }
            self.step(run.len())?;
        }
        self.merge_runs(items, FEW, swapped)
    }

    /// Merges sorted runs of this width. Two that are in order already cost one comparison.
    fn merge_runs(
        &mut self,
        items: &mut [u64],
        mut width: usize,
        swapped: impl Fn(u64, u64) -> bool,
    ) -> Fallible<()> {
        let mut front = Vec::new();
        while width < items.len() {
            for pair in items.chunks_mut(2 * width) {
                self.step(1)?;
                if pair.len() <= width || !swapped(pair[width - 1], pair[width]) {
                    continue;
                }
                front.clear();
                front.extend_from_slice(&pair[..width]);
                let mut left = 0;
                let mut right = width;
                while left < width && right < pair.len() {
                    self.step(1)?;
                    let takes_right = swapped(front[left], pair[right]);
                    pair[left + right - width] =
                        if takes_right { pair[right] } else { front[left] };
                    left += usize::from(!takes_right);
                    right += usize::from(takes_right);
                }
                pair[left + right - width..right].copy_from_slice(&front[left..]);
            }
            width *= 2;
        }
        Ok(())
    }
}
