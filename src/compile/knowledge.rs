//! What the probes on one path have learnt of a call.
//!
//! Probes change nothing, so their findings hold at the start of the first clause that is tried. A
//! finding about a bound term also holds after the head is unified; that a term is unbound does
//! not. A finding about the inside of a compound may not hold for later clauses, because
//! backtracking does not undo `nb_setarg/3`.

use super::form::Pattern;
use super::{Orders, Register, Types};
use crate::term::{Cell, Functor};

/// An argument, or an argument of the compound at another place: one byte for each level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Path(u64);

impl Path {
    pub fn argument(index: usize) -> Path {
        Path(index as u64 + 1)
    }

    /// `None` when it is too deep or too far along to be worth naming.
    pub fn child(self, index: usize) -> Option<Path> {
        (self.0 < 1 << 40 && index < 12).then_some(Path(self.0 << 8 | (index as u64 + 1)))
    }

    pub fn parent(self) -> Option<Path> {
        (self.0 > 255).then_some(Path(self.0 >> 8))
    }

    /// The places that this one lies in, outermost first.
    pub fn outer_places(self) -> impl Iterator<Item = Path> {
        (1..=self.0.ilog2() / 8).rev().map(move |levels| Path(self.0 >> (8 * levels)))
    }

    /// The argument that the place lies in.
    pub fn root(self) -> usize {
        self.parent().map_or(self.0 as usize - 1, Path::root)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Path(Path),
    Constant(Cell),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    Key(Path, Cell),
    NotKey(Path, Cell),
    Type(Path, Types),
    Order(Path, Side, Orders),
    Same(Path, Path, bool),
    /// A probe of this pair was not conclusive.
    Unsure(Path, Side),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Knowledge {
    /// The place in each register: the arguments, then the parts that probes needed.
    pub loaded: Vec<Path>,
    pub findings: Vec<Finding>,
    /// Whether an earlier clause may have stored the program's first attributed variable inside
    /// an argument, which code compiled before that does not otherwise allow for.
    pub may_hold_attributes: bool,
    /// Whether a clause has been tried already.
    pub has_tried: bool,
}

impl Finding {
    /// The places that the finding is about.
    fn places(self) -> [Path; 2] {
        match self {
            Finding::Same(left, right, _)
            | Finding::Order(left, Side::Path(right), _)
            | Finding::Unsure(left, Side::Path(right)) => [left, right],
            Finding::Key(place, _)
            | Finding::NotKey(place, _)
            | Finding::Type(place, _)
            | Finding::Order(place, ..)
            | Finding::Unsure(place, _) => [place, place],
        }
    }
}

impl Knowledge {
    pub fn new(arity: usize) -> Knowledge {
        let loaded = (0..arity).map(Path::argument).collect();
        Knowledge { loaded, findings: vec![], may_hold_attributes: false, has_tried: false }
    }

    /// What is still known once the arguments of any compound may have been replaced.
    pub fn without_insides(&self) -> Knowledge {
        let mut rest = self.without(|place| place.parent().is_some());
        rest.loaded.retain(|place| place.parent().is_none());
        rest.findings.retain(|finding| !matches!(finding, Finding::Same(..)));
        rest
    }

    /// Leaves out the findings about some places.
    pub fn without(&self, is_unknown: impl Fn(Path) -> bool) -> Knowledge {
        let mut rest = self.clone();
        rest.findings.retain(|finding| !finding.places().into_iter().any(&is_unknown));
        rest
    }

    pub fn with(&self, findings: impl IntoIterator<Item = Finding>) -> Knowledge {
        let mut more = self.clone();
        more.findings.extend(findings);
        more
    }

    pub fn register(&self, place: Path) -> Option<Register> {
        self.loaded.iter().position(|&loaded| loaded == place).map(|index| index as Register)
    }

    pub fn key(&self, place: Path) -> Option<Cell> {
        self.findings.iter().find_map(|finding| match *finding {
            Finding::Key(at, key) if at == place => Some(key),
            _ => None,
        })
    }

    /// The types that the term may have.
    pub fn types(&self, place: Path) -> Types {
        self.findings.iter().fold(Types(0).negated(), |types, finding| {
            Types(
                types.0
                    & match *finding {
                        Finding::Key(at, key) if at == place => Types::of_key(key).0,
                        Finding::NotKey(at, _) if at == place => Types::BOUND.0,
                        Finding::Type(at, found) if at == place => found.0,
                        _ => types.0,
                    },
            )
        })
    }

    pub fn is_unbound(&self, place: Path) -> bool {
        !self.types(place).meets(Types::BOUND)
    }

    pub fn is_unsure(&self, left: Path, right: Side) -> bool {
        self.findings.contains(&Finding::Unsure(left, right))
    }

    pub fn same(&self, left: Path, right: Path) -> Option<bool> {
        let probed = self.findings.iter().find_map(|finding| match *finding {
            Finding::Same(first, second, same) if (first, second) == (left, right) => Some(same),
            _ => None,
        });
        let keys = self.key(left).zip(self.key(right));
        probed.or(keys.and_then(|(left, right)| (left != right).then_some(false)))
    }

    /// The outcomes that comparing two numbers may have; `None` unless both are known numbers.
    pub fn orders(&self, left: Path, right: Side) -> Option<Orders> {
        let value = |side: Side| match side {
            Side::Path(place) => self.key(place)?.as_small(),
            Side::Constant(constant) => constant.as_small(),
        };
        if let Some((left, right)) = value(Side::Path(left)).zip(value(right)) {
            return Some(Orders(1 << (left.cmp(&right) as i8 + 1)));
        }
        let probed = self.findings.iter().filter_map(|finding| match *finding {
            Finding::Order(first, second, orders) if (first, second) == (left, right) => {
                Some(orders)
            }
            Finding::Order(first, second, orders)
                if (Side::Path(first), second) == (right, Side::Path(left)) =>
            {
                Some(orders.mirrored())
            }
            _ => None,
        });
        probed.reduce(|first, second| Orders(first.0 & second.0))
    }

    /// The pattern's parts at their places, when the term is known to have the pattern's key.
    pub fn parts<'clause>(
        &self,
        place: Path,
        pattern: &'clause Pattern,
    ) -> Option<Vec<(Path, &'clause Pattern)>> {
        match pattern {
            Pattern::Constant(constant) if self.key(place) == Some(*constant) => Some(vec![]),
            Pattern::Compound(functor, parts) if self.key(place).map(Functor) == Some(*functor) => {
                parts
                    .iter()
                    .enumerate()
                    .map(|(index, part)| Some((place.child(index)?, part)))
                    .collect()
            }
            _ => None,
        }
    }
}
