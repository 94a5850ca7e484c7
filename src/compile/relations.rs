//! Constraints such as `M #= N - 1` become plain arithmetic where their variables are integers.
//!
//! Where that is not known when compiling, the clause tests for it, and else calls the solver. A
//! clause whose head passes such variables in is also lowered a second time, as if they were known
//! to be integers. Clause selection probes for that, so `N #> 0` can then be a guard like `N > 0`.

use super::form::{Step, Test, Variable};
use super::lower::Lowering;
use super::{Declined, Types};
use crate::term::{Atom, Cell, Functor, View};

/// Each relation, with the comparison that it is on integers.
const RELATIONS: [(Atom, Atom); 6] = [
    (Atom::FD_EQUAL, Atom::EQUAL_VALUE),
    (Atom::FD_UNEQUAL, Atom::UNEQUAL_VALUE),
    (Atom::FD_LESS, Atom::LESS),
    (Atom::FD_GREATER, Atom::GREATER),
    (Atom::FD_AT_MOST, Atom::AT_MOST),
    (Atom::FD_AT_LEAST, Atom::AT_LEAST),
];

pub fn comparison_of(functor: Functor) -> Option<Atom> {
    RELATIONS.iter().find(|entry| Functor::new(entry.0, 2) == functor).map(|entry| entry.1)
}

/// A constraint as arithmetic.
#[derive(Default)]
pub struct Arithmetic {
    /// Tests that each divisor is not zero, and then the comparison or the `is/2`.
    pub goals: Vec<Cell>,
    /// What must hold for those goals to mean the same.
    pub provided: Vec<(Types, Variable)>,
    /// The variable that `is/2` makes an integer.
    result: Option<Variable>,
}

impl Lowering<'_, '_> {
    /// `None` unless the goal is one of the library's relations, on functions that `is/2` shares.
    pub(super) fn arithmetic(&mut self, goal: Cell) -> Option<Arithmetic> {
        let functor = self.unit.heap.functor(goal)?;
        let mut name = comparison_of(functor)?;
        (self.unit.has_relations && self.unit.linker.is_library(self.unit.module, functor))
            .then_some(())?;
        let mut sides: [Cell; 2] = self.unit.heap.unpack(goal, functor.name())?;
        let mut found = Arithmetic::default();
        let is_result = |[side, other]: [Cell; 2]| {
            let variable = *self.numbers.get(&side)?;
            let is_given = self.integers.has(variable) || self.given.has(variable);
            (!is_given && !self.unit.heap.contains(other, |cell| cell == side)).then_some(variable)
        };
        let results = [sides, [sides[1], sides[0]]].map(|sides| Some((sides, is_result(sides)?)));
        let result = results.into_iter().flatten().min_by_key(|it| self.sequence.seen.has(it.1));
        if let Some((ordered, variable)) = result.filter(|_| name == Atom::EQUAL_VALUE) {
            name = Atom::IS;
            sides = ordered;
            found.result = Some(variable);
            let either = Types(Types::INTEGER.0 | Types::VARIABLE.0);
            found.provided.extend(self.sequence.seen.has(variable).then_some((either, variable)));
        }
        for &side in &sides[usize::from(found.result.is_some())..] {
            self.note_operands(side, &mut found)?;
        }
        // Inner divisors were found last, but have to be tested first.
        found.goals.reverse();
        found.goals.push(self.unit.heap.compound(name, &sides));
        Some(found)
    }

    fn note_operands(&mut self, expression: Cell, found: &mut Arithmetic) -> Option<()> {
        let mut pending = vec![expression];
        while let Some(term) = pending.pop() {
            self.nested(|_| Ok(())).ok()?;
            let small = |term: Cell| self.unit.heap.resolve(term).as_small();
            match self.unit.heap.view(term) {
                View::Integer(_) | View::Big => {}
                View::Variable(variable) => {
                    let wanted = (Types::INTEGER, self.numbers[&variable]);
                    self.sequence.seen.has(wanted.1).then_some(())?;
                    if !self.integers.has(wanted.1) && !found.provided.contains(&wanted) {
                        found.provided.push(wanted);
                    }
                }
                View::Compound(Atom::MINUS | Atom::ABS | Atom::BIT_NOT, &[only]) => {
                    pending.push(only)
                }
                View::Compound(Atom::CARET, &[base, exponent]) if small(exponent) >= Some(0) => {
                    pending.push(base)
                }
                View::Compound(
                    Atom::PLUS
                    | Atom::MINUS
                    | Atom::STAR
                    | Atom::MIN
                    | Atom::MAX
                    | Atom::BIT_AND
                    | Atom::BIT_OR
                    | Atom::XOR
                    | Atom::SHIFT_LEFT
                    | Atom::SHIFT_RIGHT,
                    parts @ [_, _],
                ) => pending.extend(parts),
                View::Compound(
                    Atom::INTEGER_DIVIDE | Atom::DIV | Atom::MOD | Atom::REM,
                    &[left, right],
                ) => {
                    pending.extend([left, right]);
                    if small(right).is_none_or(|divisor| divisor == 0) {
                        found.goals.push(
                            self.unit.heap.compound(Atom::UNEQUAL_VALUE, &[right, Cell::small(0)]),
                        );
                    }
                }
                _ => return None,
            }
        }
        Some(())
    }

    pub(super) fn relation(
        &mut self,
        goal: Cell,
        arithmetic: Arithmetic,
        barrier: Variable,
    ) -> Result<(), Declined> {
        // However it is run, it is one goal of the source.
        let number = self.goals;
        let compute = |this: &mut Self| {
            arithmetic.goals.iter().try_for_each(|&goal| {
                this.goals = number;
                this.goal(goal, barrier)
            })
        };
        if arithmetic.provided.is_empty() {
            compute(self)?;
            arithmetic.result.into_iter().for_each(|result| _ = self.integers.insert(result));
            return Ok(());
        }
        let inputs =
            arithmetic.provided.iter().filter(|it| it.0 == Types::INTEGER && self.given.has(it.1));
        inputs.for_each(|it| _ = self.wanted.insert(it.1));
        let tests =
            arithmetic.provided.iter().map(|&(types, on)| Step::Test(Test::Type(types, on)));
        let before = self.sequence.seen.clone();
        let computed = self.apart(compute)?;
        self.sequence.seen = before;
        self.goals = number;
        let functor = self.unit.heap.functor(goal).ok_or(Declined)?;
        let solved = self.apart(|this| this.simple_goal(goal, functor, barrier))?;
        self.sequence.push(Step::If([tests.collect(), computed, solved]));
        Ok(())
    }
}
