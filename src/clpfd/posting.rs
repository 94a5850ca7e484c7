//! From a relation between two expressions to propagators.
//!
//! Sums and constant multiples are gathered into one linear constraint. Any other part gets a
//! variable of its own, and is defined in its turn from a list, so nothing here recurses far.

use super::form::{Form, compared_with_zero};
use super::functions::is_unary;
use super::integer::{Extended, Integer};
use super::layout::{Event, Kind, Variable};
use super::set::is_integer;
use super::solver::{Propagation, Solver};
use crate::term::{Atom, Cell, Fault, Heap, View};
use smallvec::SmallVec;

/// How deep a factor is searched to see whether it is a constant, as in `(N - 1) * X`.
const CONSTANT_DEPTH: usize = 6;
/// A bound on the memory that one part of an expression takes while it is posted.
const PART_BYTES: usize = 256;

struct Posting<'solver, 'machine> {
    solver: &'solver mut Solver<'machine>,
    /// The parts that have a variable, but no constraint on it yet.
    undefined: Vec<(Cell, Variable)>,
    /// How many more parts the memory limit allows. A shared part counts each time it is met.
    allowance: Option<usize>,
    parts: usize,
}

/// Posts `left relation right`; with a `truth`, that is 1 if the relation holds and else 0.
pub fn relate(
    solver: &mut Solver,
    relation: Atom,
    [left, right]: [Cell; 2],
    truth: Option<Variable>,
) -> Propagation {
    let mut form = Form::default();
    if let Some(kind) = form.read_small(&solver.machine.heap, relation, [left, right]) {
        return solver.post_linear(kind, &mut form, truth);
    }
    let mut posting = Posting { solver, undefined: Vec::new(), allowance: None, parts: 0 };
    posting.relation(relation, [left, right], truth)?;
    while let Some((part, variable)) = posting.undefined.pop() {
        posting.define(part, variable)?;
    }
    Ok(())
}

/// Posts that one of two constraints holds, if both relate short sums. Tells whether it did.
pub fn either_relation(solver: &mut Solver, constraints: [Cell; 2]) -> Propagation<bool> {
    let heap = &solver.machine.heap;
    let [Some(first), Some(second)] = constraints.map(|it| {
        let View::Compound(relation, &[left, right]) = heap.view(it) else { return None };
        Form::default().read_small(heap, relation, [left, right]).map(|_| (relation, [left, right]))
    }) else {
        return Ok(false);
    };
    let truths = [(); 2].map(|()| solver.machine.heap.variable());
    for ((relation, sides), truth) in [first, second].into_iter().zip(truths) {
        let truth = solver.variable_within(truth, 0, 1)?;
        relate(solver, relation, sides, Some(truth))?;
        solver.settle()?;
    }
    let sum = solver.machine.heap.compound(Atom::PLUS, &truths);
    relate(solver, Atom::FD_AT_LEAST, [sum, Cell::small(1)], None).map(|()| true)
}

/// The value of a small expression without variables.
fn constant(heap: &Heap, term: Cell, depth: usize) -> Option<Extended> {
    let (name, left, right) = match heap.view(term) {
        View::Integer(_) | View::Big => return Some(Extended::read(heap, heap.resolve(term))),
        View::Compound(Atom::MINUS, &[only]) => (Atom::MINUS, Cell::small(0), only),
        View::Compound(name, &[left, right]) => (name, left, right),
        _ => return None,
    };
    let operand =
        |term: Cell| constant(heap, term, depth.checked_sub(1)?).filter(|it| it.bits() < 1 << 12);
    let left = operand(left)?;
    let right = operand(right)?;
    match name {
        Atom::PLUS => Some(left.plus(&right)),
        Atom::MINUS => Some(left.minus(&right)),
        Atom::STAR => Some(left.times(&right)),
        Atom::CARET => left.power(right.small()?.try_into().ok()?),
        _ => None,
    }
}

/// The name and the operands of a function that is not linear.
fn function(heap: &Heap, term: Cell) -> Option<(Atom, [Cell; 2])> {
    let View::Compound(name, arguments) = heap.view(term) else { return None };
    let is_constant = |term: Cell| constant(heap, term, CONSTANT_DEPTH).is_some();
    match (name, arguments) {
        (_, &[only]) if is_unary(name) => Some((name, [only; 2])),
        (Atom::STAR, &[left, right]) if is_constant(left) || is_constant(right) => None,
        (
            Atom::STAR
            | Atom::CARET
            | Atom::INTEGER_DIVIDE
            | Atom::DIV
            | Atom::MOD
            | Atom::REM
            | Atom::MIN
            | Atom::MAX
            | Atom::BIT_AND
            | Atom::BIT_OR
            | Atom::XOR
            | Atom::SHIFT_LEFT
            | Atom::SHIFT_RIGHT,
            &[left, right],
        ) => Some((name, [left, right])),
        _ => None,
    }
}

impl Posting<'_, '_> {
    fn heap(&self) -> &Heap {
        &self.solver.machine.heap
    }

    fn relation(
        &mut self,
        relation: Atom,
        [left, right]: [Cell; 2],
        truth: Option<Variable>,
    ) -> Propagation {
        let is_plain = |term: Cell| !self.heap().resolve(term).is_compound();
        for (plain, part) in [(left, right), (right, left)]
            .into_iter()
            .filter(|it| truth.is_none() && is_plain(it.0))
        {
            let Some((name, [inner, _])) = function(self.heap(), part) else { continue };
            if relation == Atom::FD_EQUAL {
                let variable = self.operand(plain)?;
                return self.define(part, variable);
            } else if (relation, name) == (Atom::FD_UNEQUAL, Atom::ABS)
                && is_integer(self.heap(), plain)
            {
                // The usual way to keep queens off a diagonal is two plain differences.
                let distance = Extended::read(self.heap(), self.heap().resolve(plain));
                let form = self.gather(&[(inner, 1)])?;
                for constant in [distance.negated(), distance.clone()]
                    .into_iter()
                    .filter(|_| distance.sign().is_ge())
                {
                    let constant = form.constant.plus(&constant);
                    self.solver.post_linear(
                        Kind::Unequal,
                        &mut Form { terms: form.terms.clone(), constant },
                        None,
                    )?;
                }
                return Ok(());
            }
            break;
        }
        let Some((kind, sign, slack)) = compared_with_zero(relation) else {
            return self.solver.refuse(Fault::Domain("clpfd_relation", relation.into()));
        };
        let mut form = self.gather(&[(right, -sign), (left, sign)])?;
        form.constant = form.constant.offset(slack);
        self.solver.post_linear(kind, &mut form, truth)
    }

    /// Stops a cyclic expression, and one so shared that it could never be spelled out.
    #[inline]
    fn count_part(&mut self, part: Cell) -> Propagation {
        self.parts += 1;
        self.solver.steps += 4;
        if self.parts < 1024 {
            return Ok(());
        }
        let machine = &*self.solver.machine;
        if self.parts <= *self.allowance.get_or_insert_with(|| machine.spare_bytes() / PART_BYTES) {
            return Ok(());
        }
        let is_cyclic = !machine.heap.cycles(part).is_empty();
        self.solver.refuse(if is_cyclic {
            Fault::Type("expression", part)
        } else {
            Fault::Resource("memory")
        })
    }

    /// The variable that stands for an expression.
    fn operand(&mut self, term: Cell) -> Propagation<Variable> {
        let term = self.heap().resolve(term);
        if term.is_variable() {
            return self.solver.variable(term);
        } else if let Some(value) = constant(self.heap(), term, CONSTANT_DEPTH) {
            let value = value.write(&mut self.solver.machine.heap);
            return self.solver.variable(value);
        } else if !term.is_compound() {
            return self.solver.refuse(Fault::Domain("clpfd_expression", term));
        }
        let variable = self.solver.auxiliary()?;
        self.undefined.push((term, variable));
        Ok(variable)
    }

    /// Constrains the variable to be the value of the expression.
    fn define(&mut self, part: Cell, result: Variable) -> Propagation {
        self.count_part(part)?;
        let Some((mut name, [left, right])) = function(self.heap(), part) else {
            let mut form = self.gather(&[(self.solver.term(result), -1), (part, 1)])?;
            return self.solver.post_linear(Kind::Equal, &mut form, None);
        };
        let first = self.operand(left)?;
        let is_same = self.heap().resolve(left) == self.heap().resolve(right)
            || name == Atom::STAR && self.solver.machine.compare(left, right).is_eq();
        let mut second = if is_same { first } else { self.operand(right)? };
        let distance =
            self.solver.value::<Extended>(second).and_then(|it| usize::try_from(it.small()?).ok());
        let rewritten = match (name, distance.and_then(|distance| Extended::of(2).power(distance)))
        {
            (Atom::STAR, _) if is_same => Some((Atom::CARET, Extended::of(2))),
            (Atom::SHIFT_LEFT, Some(factor)) => Some((Atom::STAR, factor)),
            (Atom::SHIFT_RIGHT, Some(factor)) => Some((Atom::DIV, factor)),
            _ => None,
        };
        if let Some((operator, operand)) = rewritten {
            let operand = operand.write(&mut self.solver.machine.heap);
            second = self.solver.variable(operand)?;
            name = operator;
        }
        let event = if name == Atom::ABS { Event::Any } else { Event::Bounds };
        let arguments = [first, second, result].map(Variable::record);
        self.solver.post(Kind::Function, event, [Cell::NIL, name.into()], &arguments)
    }

    /// The sum of multiples of expressions, with each variable once.
    fn gather(&mut self, sides: &[(Cell, i64)]) -> Propagation<Form<Extended>> {
        let mut form = Form { terms: SmallVec::new(), constant: Extended::of(0) };
        let mut pending: Vec<(Cell, Extended)> = Vec::new();
        let mut sides = sides.iter().rev().map(|&(side, sign)| (side, Extended::of(sign)));
        let mut next = None;
        while let Some((part, factor)) =
            next.take().or_else(|| pending.pop()).or_else(|| sides.next())
        {
            self.count_part(part)?;
            let heap = self.heap();
            let part = self.heap().resolve(part);
            match heap.view(part) {
                View::Variable(_) => form.terms.push((part, factor)),
                View::Integer(_) | View::Big => {
                    form.constant = form.constant.plus(&factor.times(&Extended::read(heap, part)))
                }
                View::Compound(name @ (Atom::PLUS | Atom::MINUS), &[left, right]) => {
                    next = Some((
                        right,
                        if name == Atom::PLUS { factor.clone() } else { factor.negated() },
                    ));
                    pending.push((left, factor));
                }
                View::Compound(Atom::MINUS, &[only]) => next = Some((only, factor.negated())),
                View::Compound(Atom::BIT_NOT, &[only]) => {
                    form.constant = form.constant.minus(&factor);
                    next = Some((only, factor.negated()));
                }
                View::Compound(name, &[only])
                    if matches!(self.solver.machine.atoms.text(name), "#" | "?") =>
                {
                    let variable = self.solver.variable(only)?;
                    next = Some((self.solver.term(variable), factor));
                }
                _ if let Some(value) = constant(heap, part, CONSTANT_DEPTH) => {
                    form.constant = form.constant.plus(&factor.times(&value))
                }
                _ if function(heap, part).is_some() => {
                    let variable = self.operand(part)?;
                    form.terms.push((self.solver.term(variable), factor));
                }
                View::Compound(Atom::STAR, &[left, right]) => {
                    let scaled = |scale: Cell, other: Cell| {
                        Some((other, factor.times(&constant(heap, scale, CONSTANT_DEPTH)?)))
                    };
                    next = scaled(left, right).or_else(|| scaled(right, left));
                    self.parts += factor.bits() / 64;
                }
                _ => return self.solver.refuse(Fault::Domain("clpfd_expression", part)),
            }
        }
        // Giving a variable a record has moved it, so only now can equal ones be told.
        form.terms.iter_mut().for_each(|term| term.0 = self.solver.machine.heap.resolve(term.0));
        form.merge();
        Ok(form)
    }
}
