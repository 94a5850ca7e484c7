//! The head of a `=>` rule, which is tests that take the goal apart and bind none of it.

use super::form::{Pattern, Step, Test, Value, Variable};
use super::lower::Lowering;
use super::{Declined, Orders, Types};
use crate::term::{Atom, Cell, Heap};

/// Each `Argument = Term` that opens a guard, as the argument's position and the term. These count
/// as part of the head, and so only match too.
pub fn guard_patterns(heap: &Heap, head: Cell, body: Cell) -> Vec<(usize, Cell)> {
    let position = |side: Cell| {
        let mut arguments = heap.arguments(head).iter();
        arguments.position(|&argument| side.is_variable() && heap.resolve(argument) == side)
    };
    let mut patterns: Vec<(usize, Cell)> = Vec::new();
    let mut goals = vec![body];
    while let Some(goal) = goals.pop() {
        if let Some([first, second]) = heap.unpack(goal, Atom::COMMA) {
            goals.extend([second, first]);
        } else if heap.resolve(goal) != Cell::TRUE {
            let Some([left, right]) = heap.unpack(goal, Atom::EQUALS) else { break };
            let (side, term) = if left.is_variable() { (left, right) } else { (right, left) };
            let is_first = |index: &usize| patterns.iter().all(|found| found.0 != *index);
            match position(side).filter(is_first) {
                Some(index) if !term.is_variable() => patterns.push((index, term)),
                _ => break,
            }
        }
    }
    patterns
}

impl Lowering<'_, '_> {
    /// Emits the tests for a rule's head, and gives a head of plain variables to use instead.
    pub(super) fn matching_head(
        &mut self,
        head: Cell,
        body: Cell,
    ) -> Result<Vec<Pattern>, Declined> {
        let patterns = self.arguments(head)?;
        let holders: Vec<Variable> = patterns.iter().map(|_| self.sequence.temporary()).collect();
        holders.iter().for_each(|&holder| _ = self.sequence.seen.insert(holder));
        for (&holder, pattern) in holders.iter().zip(&patterns) {
            self.match_pattern(holder, pattern);
        }
        for (index, term) in guard_patterns(self.unit.heap, head, body) {
            let pattern = self.pattern(term)?;
            self.match_pattern(holders[index], &pattern);
        }
        Ok(holders.into_iter().map(Pattern::Variable).collect())
    }

    fn match_pattern(&mut self, on: Variable, pattern: &Pattern) {
        let sequence = &mut self.sequence;
        match pattern {
            Pattern::Variable(variable) if !sequence.seen.has(*variable) => {
                sequence.push(Step::Unify(*variable, Value::Variable(on)));
            }
            Pattern::Compound(functor, parts) => {
                let holders: Vec<Variable> = parts.iter().map(|_| sequence.temporary()).collect();
                let values = holders.iter().copied().map(Value::Variable).collect();
                sequence.push(Step::Test(Test::Type(Types::BOUND, on)));
                sequence.push(Step::Compound(on, *functor, values));
                for (holder, part) in holders.into_iter().zip(parts) {
                    self.match_pattern(holder, part);
                }
            }
            _ => {
                let wanted = sequence.variable(pattern);
                sequence.push(Step::Test(Test::Order(Orders::EQUAL, on, wanted)));
            }
        }
    }
}
