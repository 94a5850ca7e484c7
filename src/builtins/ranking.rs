//! Numbers that order as terms do, so that a sort need seldom look at the terms themselves.
//!
//! The keys of one sort tend to have one shape, such as `X-Y`. Reading that from the left, each
//! place that holds one kind of constant in every key is a digit of the rank, with just the bits
//! that its values need. This stops at the first place where the kinds differ, or when bits run out.

use crate::machine::Machine;
use crate::term::{Atom, Cell, Map, Tag, View};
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
            let Some((digits, is_whole)) = digits(machine, terms) else { break };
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
/// all different terms apart.
fn digits(machine: &Machine, terms: &[Cell]) -> Option<(Vec<u64>, bool)> {
    const SIGN: u64 = 1 << 63;
    let heap = &machine.heap;
    let kind = terms[0].tag();
    terms.iter().all(|term| term.is(kind)).then_some(())?;
    match heap.view(terms[0]) {
        View::Integer(_) => {
            Some((terms.iter().map(|term| (term.bits() ^ SIGN) >> 3).collect(), true))
        }
        View::Atom(_) => Some((atom_digits(machine, terms), true)),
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

/// The place of each atom among the different ones.
fn atom_digits(machine: &Machine, terms: &[Cell]) -> Vec<u64> {
    let mut numbers =
        Map::<Atom, usize>::with_capacity_and_hasher(terms.len().min(1 << 12), Default::default());
    let mut texts = Vec::new();
    let number = |atom: Atom| {
        *numbers.entry(atom).or_insert_with(|| {
            let text = machine.atoms.text(atom);
            texts.push((opening(text), text, texts.len()));
            texts.len() - 1
        }) as u64
    };
    let mut digits: Vec<u64> = terms.iter().filter_map(|term| term.as_atom()).map(number).collect();
    texts.sort_unstable();
    let mut places = vec![0; texts.len()];
    texts.iter().zip(0..).for_each(|(entry, place)| places[entry.2] = place);
    digits.iter_mut().for_each(|digit| *digit = places[*digit as usize]);
    digits
}

/// The first bytes of a text, as a number that orders like them.
fn opening(text: &str) -> u128 {
    let mut bytes = [0; 16];
    bytes.iter_mut().zip(text.bytes()).for_each(|(place, byte)| *place = byte);
    u128::from_be_bytes(bytes)
}
