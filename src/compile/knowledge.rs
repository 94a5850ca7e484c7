//! What the probes on one path have learnt of a call, and what that means for a clause.
//!
//! Probes change nothing, so their findings hold at the start of every clause. A finding about a
//! bound term also holds after the head is unified; that a term is unbound does not.

use super::form::{Lowered, Pattern, Test, Value, Variable};
use super::{Conditions, Orders, Register, Types};
use crate::term::{Cell, Functor};

/// An argument, or an argument of the compound at another place: one byte for each level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
}

/// A part of a head or a guard that the findings leave open.
#[derive(Clone, Copy, Debug)]
pub enum Question<'clause> {
    Shape(Path, &'clause Pattern),
    Same(Path, Path),
    Compare(Path, Side, Orders),
    Type(Path, Types),
}

/// How a clause stands, given that it is not ruled out.
pub struct Standing<'clause> {
    /// The clause, or its form for integers if the findings allow that.
    pub clause: &'clause Lowered,
    /// The next place at which to look for an integer, to be able to use that form.
    pub wanted_integer: Option<Path>,
    pub head: Vec<Question<'clause>>,
    /// Whether unifying the head is sure to wake no goal and to raise no error.
    pub is_quiet: bool,
    /// How many of its guards are known to hold.
    pub guards_held: usize,
    /// The next guard, if a probe could settle it.
    pub guard: Option<Question<'clause>>,
    /// Whether it is sure to reach its cut.
    pub certain: bool,
}

impl Knowledge {
    pub fn new(arity: usize) -> Knowledge {
        Knowledge { loaded: (0..arity).map(Path::argument).collect(), findings: vec![] }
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
    fn orders(&self, left: Path, right: Side) -> Option<Orders> {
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

    /// `None` when the clause is sure to fail without any effect. Where unifying the head may
    /// have effects, only the head can rule the clause out.
    pub fn standing<'clause>(
        &self,
        clause: &'clause Lowered,
        conditions: Conditions,
    ) -> Option<Standing<'clause>> {
        let mut standing = Standing {
            clause,
            wanted_integer: None,
            head: vec![],
            is_quiet: false,
            guards_held: 0,
            guard: None,
            certain: false,
        };
        let mut places: Vec<(Variable, Path)> = Vec::new();
        let arguments =
            clause.head.iter().map(|(index, pattern)| (Path::argument(*index), pattern));
        let mut pending: Vec<(Path, &Pattern)> = arguments.rev().collect();
        while let Some((place, pattern)) = pending.pop() {
            if let Pattern::Variable(variable) = *pattern {
                match places.iter().find(|entry| entry.0 == variable) {
                    None => places.push((variable, place)),
                    Some(&(_, first)) => match self.same(first, place) {
                        Some(same) => same.then_some(())?,
                        None => standing.head.push(Question::Same(first, place)),
                    },
                }
                continue;
            }
            if let Some(key) = pattern.key() {
                let possible =
                    self.types(place).meets(Types(Types::of_key(key).0 | Types::VARIABLE.0));
                let other = self.key(place).is_some_and(|known| known != key);
                if !possible || other || self.findings.contains(&Finding::NotKey(place, key)) {
                    return None;
                }
            }
            match self.parts(place, pattern) {
                Some(parts) => pending.extend(parts.into_iter().rev()),
                None => standing.head.push(Question::Shape(place, pattern)),
            }
        }
        let place = |variable: Variable| {
            places.iter().find(|entry| entry.0 == variable).map(|entry| entry.1)
        };
        if let Some((wanted, special)) = clause.on_integers.as_deref()
            && let Some(places) = wanted.iter().map(place).collect::<Option<Vec<Path>>>()
            && places.iter().all(|&place| self.types(place).meets(Types::INTEGER))
        {
            standing.wanted_integer =
                places.into_iter().find(|&place| self.types(place).meets(Types::INTEGER.negated()));
            standing.clause = if standing.wanted_integer.is_none() { special } else { clause };
        }
        let clause = standing.clause;
        // Binding one unbound variable cannot fail, but a second might be the same variable.
        let binds_only = |unbound: Types| {
            let is_unbound = |place: Path| !self.types(place).meets(unbound.negated());
            match standing.head[..] {
                [] => true,
                [Question::Shape(place, _)] => is_unbound(place),
                [Question::Same(left, right)] => is_unbound(left) || is_unbound(right),
                _ => false,
            }
        };
        let head_holds = binds_only(Types::VARIABLE);
        standing.is_quiet = standing.head.is_empty()
            || !conditions.occurs_check
                && (!conditions.coroutining || binds_only(Types::PLAIN_VARIABLE));
        if !standing.is_quiet {
            return Some(standing);
        }
        for guard in &clause.guards {
            let question = match *guard {
                Test::Type(accept, on) => place(on).map(|on| Question::Type(on, accept)),
                // Terms that are identical, or cannot unify, stay so whatever is bound.
                Test::Order(Orders::EQUAL | Orders::UNEQUAL, left, right)
                | Test::Differs(left, right) => {
                    place(left).zip(place(right)).map(|(left, right)| Question::Same(left, right))
                }
                Test::Compare(accept, left, right) => {
                    let right = match right {
                        Value::Variable(variable) => place(variable).map(Side::Path),
                        Value::Constant(constant) => Some(Side::Constant(constant)),
                    };
                    place(left)
                        .zip(right)
                        .map(|(left, right)| Question::Compare(left, right, accept))
                }
                _ => None,
            };
            let Some(question) = question else { break };
            let Some(holds) = self.answer(question, standing.head.is_empty()) else {
                standing.guard = Some(question);
                break;
            };
            let wanted = !matches!(guard, Test::Order(Orders::UNEQUAL, ..) | Test::Differs(..));
            (holds == wanted).then_some(())?;
            standing.guards_held += 1;
        }
        standing.certain =
            clause.commits && head_holds && standing.guards_held == clause.guards.len();
        Some(standing)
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

    fn answer(&self, question: Question, head_binds_nothing: bool) -> Option<bool> {
        let (possible, accept) = match question {
            Question::Type(place, accept) => {
                let types = self.types(place);
                let lasting = head_binds_nothing || !types.meets(Types::VARIABLE);
                (lasting.then_some(types.0)?, accept.0)
            }
            Question::Compare(left, right, accept) => {
                (self.orders(left, right)?.0.into(), accept.0.into())
            }
            Question::Same(left, right) => return self.same(left, right),
            Question::Shape(..) => return None,
        };
        (possible & accept == 0 || possible & !accept == 0).then_some(possible & accept != 0)
    }
}
