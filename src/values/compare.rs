//! Equality, order and hashing of owned terms, without native recursion.

use super::term::{Node, Term, View};
use crate::term::Set;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

/// A hash looks at no more subterms than this, so that sharing cannot make it endless.
const HASHED_SUBTERMS: usize = 1 << 20;

impl Term {
    fn rank(&self) -> u8 {
        match self.view() {
            View::Variable(_) => 0,
            View::Integer(_) | View::BigInteger | View::Float(_) => 1,
            View::String(_) => 2,
            View::Atom(_) if matches!(self.0, Node::Nil) => 3,
            View::Atom(_) => 4,
            View::Compound(..) => 5,
        }
    }

    /// Compares without looking at arguments.
    fn compare_principal(&self, other: &Term) -> Ordering {
        match (self.view(), other.view()) {
            (View::Integer(left), View::Integer(right)) => left.cmp(&right),
            (View::Float(left), View::Float(right)) => {
                right.is_nan().cmp(&left.is_nan()).then(left.total_cmp(&right))
            }
            (View::Variable(left), View::Variable(right))
            | (View::String(left), View::String(right)) => left.cmp(right),
            (View::Atom(left), View::Atom(right)) => {
                (self.rank(), left).cmp(&(other.rank(), right))
            }
            (View::Compound(left, lefts), View::Compound(right, rights)) => {
                lefts.len().cmp(&rights.len()).then_with(|| left.cmp(right))
            }
            (left_view, right_view) => match (self.as_number(), other.as_number()) {
                (Some(left), Some(right)) => {
                    let is_integer = |view| !matches!(view, View::Float(_));
                    let by_value = left.compare(&right).unwrap_or(Ordering::Equal);
                    by_value.then(is_integer(left_view).cmp(&is_integer(right_view)))
                }
                _ => self.rank().cmp(&other.rank()),
            },
        }
    }
}

impl Ord for Term {
    fn cmp(&self, other: &Term) -> Ordering {
        let mut pending = Vec::new();
        let mut next = Some((self, other));
        let mut met = None;
        while let Some((left, right)) = next.take().or_else(|| pending.pop()) {
            // A pair that was met before was equal, or the walk would have ended there.
            let sharing = (left.sharing(), right.sharing());
            if sharing != (None, None) {
                let identity = |term: &Term| term.sharing().unwrap_or((&raw const *term).addr());
                let pair = (identity(left), identity(right));
                if pair.0 == pair.1 || !met.get_or_insert_with(Set::default).insert(pair) {
                    continue;
                }
            }
            match left.compare_principal(right) {
                Ordering::Equal => {}
                order => return order,
            }
            let mut pairs = left.arguments().iter().zip(right.arguments());
            next = pairs.next();
            pending.extend(pairs.rev());
        }
        Ordering::Equal
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Term) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Term) -> bool {
        self.weight() == other.weight() && self.cmp(other).is_eq()
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<State: Hasher>(&self, state: &mut State) {
        let mut pending = Vec::new();
        let mut next = Some(self);
        let mut allowance = HASHED_SUBTERMS;
        while let Some(term) = next.take().or_else(|| pending.pop()) {
            term.rank().hash(state);
            let mut cost = term.weight() as usize;
            match term.view() {
                View::Variable(text) | View::Atom(text) | View::String(text) => text.hash(state),
                View::Integer(value) => value.hash(state),
                View::BigInteger => term.as_big().hash(state),
                View::Float(value) => value.to_bits().hash(state),
                View::Compound(name, arguments) => {
                    (name, arguments.len()).hash(state);
                    cost = 1 + arguments.len() + name.len() / 16;
                    next = arguments.first();
                    pending.extend(arguments.iter().skip(1).rev());
                }
            }
            let Some(rest) = allowance.checked_sub(cost) else { return };
            allowance = rest;
        }
    }
}
