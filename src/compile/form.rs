//! The intermediate form of a clause.
//!
//! Variables are numbered: the clause's own in order of first occurrence, then temporaries. A
//! step that meets a variable which is not set yet sets it, so the same step builds or matches
//! as the path that reaches it requires. Steps know no registers.

use super::{Literal, Operator, Orders, PredicateId, Types};
use crate::library_calls::LibraryCall;
use crate::term::{Atom, BitSet, Cell, Functor};

pub type Variable = usize;

#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    Variable(Variable),
    /// An atom or a small integer.
    Constant(Cell),
    Compound(Functor, Vec<Pattern>),
    /// A box, or a ground compound too long to spell out.
    Literal(Literal),
}

impl Pattern {
    pub fn occurrences(&self, variable: Variable) -> usize {
        match self {
            Pattern::Variable(found) => usize::from(*found == variable),
            Pattern::Compound(_, parts) => {
                parts.iter().map(|part| part.occurrences(variable)).sum()
            }
            _ => 0,
        }
    }

    pub fn each_variable(&self, visit: &mut impl FnMut(Variable)) {
        match self {
            Pattern::Variable(variable) => visit(*variable),
            Pattern::Compound(_, parts) => parts.iter().for_each(|part| part.each_variable(visit)),
            Pattern::Constant(_) | Pattern::Literal(_) => {}
        }
    }

    /// The key that every match has, for a constant or a compound.
    pub fn key(&self) -> Option<Cell> {
        match self {
            Pattern::Variable(_) => None,
            Pattern::Constant(constant) => Some(*constant),
            Pattern::Compound(functor, _) => Some(functor.0),
            Pattern::Literal(Literal(cells)) => {
                cells[0].is_compound().then(|| super::key(cells[0], |address| cells[address]))
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Variable(Variable),
    Constant(Cell),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    Compare(Orders, Variable, Value),
    Order(Orders, Variable, Variable),
    Type(Types, Variable),
    Unifies(Variable, Variable),
    /// Whether the variable unifies with a compound whose arguments are all new.
    Fits(Variable, Functor),
    Differs(Variable, Variable),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// The steps that follow belong to this goal of the body.
    Goal(usize, Functor),
    /// Unifies the variable with a compound.
    Compound(Variable, Functor, Vec<Value>),
    /// Reads the arguments of a compound that a probe has identified.
    Unpack(Variable, Functor, Vec<Option<Variable>>),
    Unify(Variable, Value),
    Literal(Variable, Literal),
    Operate {
        to: Variable,
        operator: Operator,
        left: Variable,
        right: Value,
    },
    Evaluate {
        to: Variable,
        from: Variable,
        function: Option<Atom>,
    },
    Argument {
        to: Variable,
        index: Variable,
        term: Variable,
    },
    Principal {
        name: Variable,
        arity: Variable,
        term: Variable,
    },
    Inline(u16, Vec<Variable>),
    Test(Test),
    Call(PredicateId, Vec<Value>),
    /// Sets the variable to the newest choice point.
    Mark(Variable),
    Cut(Variable),
    SoftCut(Variable),
    Fail,
    /// If-then-else on tests, which needs no choice point: the first sequence holds the tests.
    If([Vec<Step>; 3]),
    /// A disjunction, and whether its second branch counts on the first having no (more) answers.
    Or([Vec<Step>; 2], bool),
}

impl Step {
    /// Adds the variables that the step mentions.
    pub fn mentions(&self, found: &mut BitSet) {
        let mut add = |variables: &[Variable], values: &[Value]| {
            for &variable in variables {
                found.insert(variable);
            }
            for value in values {
                if let Value::Variable(variable) = value {
                    found.insert(*variable);
                }
            }
        };
        match self {
            Step::Goal(..) | Step::Fail => {}
            Step::Compound(on, _, values) => add(&[*on], values),
            Step::Unpack(from, _, to) => {
                to.iter().flatten().chain([from]).for_each(|&to| add(&[to], &[]))
            }
            Step::Unify(left, right) | Step::Test(Test::Compare(_, left, right)) => {
                add(&[*left], &[*right])
            }
            Step::Operate { to, left, right, .. } => add(&[*to, *left], &[*right]),
            Step::Evaluate { to: left, from: right, .. }
            | Step::Test(
                Test::Order(_, left, right)
                | Test::Unifies(left, right)
                | Test::Differs(left, right),
            ) => add(&[*left, *right], &[]),
            Step::Argument { to: first, index: second, term }
            | Step::Principal { name: first, arity: second, term } => {
                add(&[*first, *second, *term], &[])
            }
            Step::Inline(_, variables) => add(variables, &[]),
            Step::Call(_, values) => add(&[], values),
            Step::Literal(only, _)
            | Step::Test(Test::Type(_, only) | Test::Fits(only, _))
            | Step::Mark(only)
            | Step::Cut(only)
            | Step::SoftCut(only) => add(&[*only], &[]),
            Step::If(_) | Step::Or(..) => self.inner().for_each(|step| step.mentions(found)),
        }
    }

    /// The steps directly inside a branching step.
    pub fn inner(&self) -> impl Iterator<Item = &Step> {
        let sequences: &[Vec<Step>] = match self {
            Step::If(sequences) => sequences,
            Step::Or(sequences, _) => sequences,
            _ => &[],
        };
        sequences.iter().flatten()
    }

    /// The arguments of the first call in the step, if it has a call.
    pub fn first_call(&self) -> Option<&[Value]> {
        match self {
            Step::Call(_, arguments) => Some(arguments),
            _ => self.inner().find_map(Step::first_call),
        }
    }
}

#[derive(Debug)]
pub struct Lowered {
    pub index: usize,
    /// What each argument must match. An argument has a second pattern when the body began by
    /// unifying it.
    pub head: Vec<(usize, Pattern)>,
    /// The tests on plain variables and constants that open the body; each is two steps of it.
    pub guards: Vec<Test>,
    /// Whether a cut directly follows the guards.
    pub commits: bool,
    pub body: Vec<Step>,
    /// The variable that the clause's cuts go back to. The clause's own variables are below it.
    pub barrier: Variable,
    pub variables: usize,
    /// The clause for calls in which these variables of the head are integers.
    pub on_integers: Option<Box<(BitSet, Lowered)>>,
}

/// Spells out patterns as steps.
pub struct Sequence {
    pub steps: Vec<Step>,
    /// The variables that earlier steps may have set.
    pub seen: BitSet,
    pub variables: usize,
}

impl Sequence {
    pub fn new(variables: usize) -> Sequence {
        Sequence { steps: vec![], seen: BitSet::default(), variables }
    }

    pub fn temporary(&mut self) -> Variable {
        self.variables += 1;
        self.variables - 1
    }

    pub fn push(&mut self, step: Step) {
        step.mentions(&mut self.seen);
        self.steps.push(step);
    }

    /// Builds the term from the leaves up.
    pub fn build(&mut self, pattern: &Pattern) -> Value {
        match *pattern {
            Pattern::Variable(variable) => Value::Variable(variable),
            Pattern::Constant(constant) => Value::Constant(constant),
            _ => Value::Variable(self.variable(pattern)),
        }
    }

    /// Builds the term into a variable.
    pub fn variable(&mut self, pattern: &Pattern) -> Variable {
        if let Pattern::Variable(variable) = pattern {
            return *variable;
        }
        let temporary = self.temporary();
        self.unify(temporary, pattern);
        temporary
    }

    /// Matches from the root down, or builds when the variable is new.
    pub fn unify(&mut self, on: Variable, pattern: &Pattern) {
        let new = !self.seen.has(on) && pattern.occurrences(on) == 0;
        match pattern {
            Pattern::Literal(literal) if new => self.push(Step::Literal(on, literal.clone())),
            Pattern::Compound(functor, parts) if new => {
                // The tail of a list goes first, so that few temporaries are live at once.
                let mut values: Vec<Value> =
                    parts.iter().rev().map(|part| self.build(part)).collect();
                values.reverse();
                self.push(Step::Compound(on, *functor, values));
            }
            Pattern::Compound(functor, parts) => {
                let mut nested = Vec::new();
                let values = parts.iter().map(|part| match part {
                    Pattern::Variable(_) | Pattern::Constant(_) => self.build(part),
                    _ => {
                        let temporary = self.temporary();
                        nested.push((temporary, part));
                        Value::Variable(temporary)
                    }
                });
                let step = Step::Compound(on, *functor, values.collect());
                self.push(step);
                nested.into_iter().for_each(|(temporary, part)| self.unify(temporary, part));
            }
            _ => {
                let value = self.build(pattern);
                self.push(Step::Unify(on, value));
            }
        }
    }
}

/// A goal of a call that `inlining` or `closures` has rewritten.
pub(super) enum Piece {
    Own(Cell),
    /// A call of one of the library's private predicates.
    Library(LibraryCall, Vec<Cell>),
}
