//! Numbers that order as terms do, so that a sort need seldom look at the terms themselves.
//!
//! The keys of one sort tend to have one shape, such as `X-Y`. Reading that from the left, each
//! place that holds one kind of constant in every key is a digit of the rank, with just the bits
//! that its values need. This stops at the first place where the kinds differ, or when bits run out.

use crate::machine::Machine;
use crate::term::{Atom, Atoms, Cell, Map, Tag, View, opening};
use std::ops::Range;

/// How many places are looked at, and how many compounds around one may have more to come.
const MAX_PLACES: usize = 48;
const MAX_NESTING: usize = 4;

pub struct Ranks {
    /// One for each key. A key with a lower rank comes before one with a higher.
    pub values: Vec<u64>,
    /// Whether keys of one rank are identical.
    pub are_exact: bool,
}

/// Ranks of at most `bits` bits, for one or more resolved keys.
pub fn rank(machine: &Machine, keys: &[Cell], mut bits: u32) -> Ranks {
    let heap = &machine.heap;
    let mut ranks = Ranks { values: vec![0; keys.len()], are_exact: false };
    // The compounds around the current place, with their arguments that are still to come.
    let mut around = Vec::new();
    let mut inner = Vec::new();
    for place in 0..MAX_PLACES {
        let terms = if place == 0 { keys } else { &inner };
        let first = terms[0];
        if terms.iter().all(|&term| term == first) {
            // Such a place tells no keys apart.
        } else if first.is_compound() {
            let is_alike = |&term: &Cell| {
                term.tag() == first.tag()
                    && (first.is(Tag::List) || heap[term.address()] == heap[first.address()])
            };
            if around.len() == MAX_NESTING || !terms.iter().all(is_alike) {
                break;
            }
            let Range { start, end } = heap.argument_addresses(first);
            let terms = if place == 0 { keys.to_vec() } else { std::mem::take(&mut inner) };
            around.push((terms, start - first.address()..end - first.address()));
        } else {
            let spare_bits = if around.is_empty() { bits } else { 0 };
            let Some((digits, is_whole)) = digits(machine, terms, spare_bits) else { break };
            let (least, most) = digits
                .iter()
                .fold((u64::MAX, 0), |(least, most), &it| (it.min(least), it.max(most)));
            let needed = u64::BITS - (most - least).leading_zeros();
            let width = needed.min(bits);
            for (value, digit) in ranks.values.iter_mut().zip(digits) {
                *value = *value << width | (digit - least).unbounded_shr(needed - width);
            }
            bits -= width;
            if width < needed || !is_whole {
                break;
            }
        }
        around.pop_if(|entry| entry.1.is_empty());
        let Some((compounds, offsets)) = around.last_mut() else {
            ranks.are_exact = true;
            break;
        };
        let offset = offsets.next().unwrap_or_default();
        inner.clear();
        inner.extend(compounds.iter().map(|term| heap.resolve(heap[term.address() + offset])));
        around.pop_if(|entry| entry.1.is_empty());
    }
    ranks
}

/// Numbers in the order of the terms, if those are constants of one kind, and whether they tell
/// all different terms apart. They may waste `spare_bits`, for which no later place has a use.
fn digits(machine: &Machine, terms: &[Cell], spare_bits: u32) -> Option<(Vec<u64>, bool)> {
    const SIGN: u64 = 1 << 63;
    let heap = &machine.heap;
    let kind = terms[0].tag();
    terms.iter().all(|term| term.is(kind)).then_some(())?;
    match heap.view(terms[0]) {
        View::Integer(_) => {
            Some((terms.iter().map(|term| (term.bits() ^ SIGN) >> 3).collect(), true))
        }
        View::Atom(_) => {
            let spelled = spelled_digits(&machine.atoms, terms, spare_bits);
            Some((spelled.unwrap_or_else(|| atom_digits(machine, terms)), true))
        }
        View::Float(_) => {
            let digit = |&term: &Cell| match heap.view(term) {
                View::Float(value) if value.is_nan() => None,
                View::Float(value) if value.is_sign_negative() => Some(!value.to_bits()),
                View::Float(value) => Some(value.to_bits() | SIGN),
                _ => None,
            };
            Some((terms.iter().map(digit).collect::<Option<_>>()?, true))
        }
        View::String(_) => {
            let digit = |&term: &Cell| match heap.view(term) {
                View::String(text) => Some((opening(text) >> 64) as u64),
                _ => None,
            };
            Some((terms.iter().map(digit).collect::<Option<_>>()?, false))
        }
        _ => None,
    }
}

/// The bits of the atoms' texts in which they differ, if those are no more than `bits`.
fn spelled_digits(table: &Atoms, terms: &[Cell], bits: u32) -> Option<Vec<u64>> {
    let key = |term: &Cell| table.order_key(term.as_atom().unwrap_or(Atom::NIL));
    let first = key(&terms[0]).0;
    let mut unlike = 0;
    for (key, is_whole) in terms.iter().map(key) {
        (is_whole && bits > 0).then_some(())?;
        unlike |= key ^ first;
    }
    let shift = unlike.trailing_zeros();
    (unlike.unbounded_shr(shift) >> bits == 0)
        .then(|| terms.iter().map(|term| key(term).0.unbounded_shr(shift) as u64).collect())
}

/// The place of each atom among the different ones.
fn atom_digits(machine: &Machine, terms: &[Cell]) -> Vec<u64> {
    let mut numbers =
        Map::<Atom, usize>::with_capacity_and_hasher(terms.len().min(1 << 12), Default::default());
    let mut atoms = Vec::with_capacity(numbers.capacity());
    let number = |atom: Atom| {
        *numbers.entry(atom).or_insert_with(|| {
            atoms.push(atom);
            atoms.len() - 1
        }) as u64
    };
    let mut digits: Vec<u64> = terms.iter().filter_map(|term| term.as_atom()).map(number).collect();
    let mut places = vec![0; atoms.len()];
    alphabetical(&machine.atoms, &atoms).zip(0..).for_each(|(index, place)| places[index] = place);
    digits.iter_mut().for_each(|digit| *digit = places[*digit as usize]);
    digits
}

/// The indexes of different atoms, in the atoms' order.
fn alphabetical(table: &Atoms, atoms: &[Atom]) -> impl Iterator<Item = usize> {
    let start = |atom: Atom| table.order_key(atom).0;
    let first = start(atoms[0]);
    let common = atoms.iter().fold(0, |unlike, &it| unlike | start(it) ^ first).leading_zeros();
    // An entry is the first bits in which the atoms differ, and then the index.
    let mask = u64::MAX >> (atoms.len() as u64).leading_zeros();
    let entry = |(&atom, index): (&Atom, u64)| {
        (start(atom).unbounded_shl(common) >> 64) as u64 & !mask | index
    };
    let mut entries: Vec<u64> = atoms.iter().zip(0..).map(entry).collect();
    sort_entries(&mut entries, mask.count_ones());
    let atom = |entry: &u64| atoms[(entry & mask) as usize];
    for ties in entries.chunk_by_mut(|left, right| left ^ right <= mask) {
        ties.sort_unstable_by(|left, right| table.compare(atom(left), atom(right)));
    }
    entries.into_iter().map(move |entry| (entry & mask) as usize)
}

/// Sorts numbers whose lowest bits are in order already. If they are many and differ in few other
/// bits, that is done by counting, a byte at a time.
pub fn sort_entries(entries: &mut [u64], ordered_bits: u32) {
    let most_passes = (entries.len().max(1).ilog2().saturating_sub(6) as usize).min(4);
    let unlike = entries.iter().fold(0, |unlike, entry| unlike | entry ^ entries[0]);
    let next_shift = |from: u32| {
        std::num::NonZero::new(unlike.unbounded_shr(from)).map(|it| from + it.trailing_zeros())
    };
    let shifts = std::iter::successors(next_shift(ordered_bits), |shift| next_shift(shift + 8));
    if shifts.clone().count() > most_passes {
        return entries.sort_unstable();
    }
    let mut before = Vec::new();
    for shift in shifts {
        let byte = |entry: u64| usize::from((entry >> shift) as u8);
        let mut starts = [0; 256];
        entries.iter().for_each(|&entry| starts[byte(entry)] += 1);
        starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        entries.clone_into(&mut before);
        for &entry in &before {
            entries[starts[byte(entry)]] = entry;
            starts[byte(entry)] += 1;
        }
    }
}
