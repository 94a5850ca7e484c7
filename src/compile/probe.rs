//! The instruction that answers one question about a call, and the nodes that its jumps lead to.

use super::knowledge::{Finding, Knowledge, Path, Side};
use super::select::{Selector, Standings, key_at};
use super::standing::{Question, Standing};
use super::{
    Batch, Cases, Declined, Instruction, Jump, Orders, REGISTERS, Register, SCRATCH, Types,
};
use crate::term::{Cell, Functor, Set, Tag};

/// A probe of one place that is being compiled.
struct Probe<'probe, 'job> {
    selector: &'probe mut Selector<'job>,
    standings: &'probe Standings<'probe>,
    knowledge: &'probe Knowledge,
    place: Path,
    /// The register that holds the place.
    on: Register,
}

/// An instruction, and what is known when it falls through, if it can.
type Probed = Result<(Instruction, Option<Finding>), Declined>;

impl Selector<'_> {
    /// Emits a probe and defers its jumps. Returns what is known when it falls through, if it can.
    pub(super) fn probe(
        &mut self,
        question: Question,
        standings: &Standings,
        knowledge: &mut Knowledge,
    ) -> Result<Option<Finding>, Declined> {
        let [place, other] = question.places();
        let on = self.load(place, knowledge)?;
        let right = self.load(other, knowledge)?;
        let mut probe = Probe { selector: self, standings, knowledge, place, on };
        let (instruction, found) = match question {
            Question::Type(_, accept) => probe.test_type(accept),
            Question::Same(..) => probe.test_identity(other, right),
            Question::Compare(_, side, accept) => probe.compare(side, right, accept),
            Question::Shape(..) => probe.switch(),
        }?;
        self.assembler.push(instruction);
        Ok(found)
    }

    /// The register of a place, after unpacking its parent if need be.
    fn load(&mut self, place: Path, knowledge: &mut Knowledge) -> Result<Register, Declined> {
        if let (None, Some(parent)) = (knowledge.register(place), place.parent()) {
            let from = self.load(parent, knowledge)?;
            let functor = Functor(knowledge.key(parent).ok_or(Declined)?);
            let mut to = Batch::default();
            for child in (0..functor.arity()).filter_map(|index| parent.child(index)) {
                if knowledge.loaded.len() >= REGISTERS {
                    return Err(Declined);
                }
                to.push(knowledge.loaded.len() as Register);
                knowledge.loaded.push(child);
            }
            let first = u8::from(functor != Functor::LIST);
            self.assembler.push(Instruction::Unpack { from, first, to });
        }
        knowledge.register(place).ok_or(Declined)
    }
}

impl Probe<'_, '_> {
    /// The label of the node for these further findings.
    fn branch(&mut self, findings: &[Finding], is_likely: bool) -> Result<Jump, Declined> {
        // Leaving out the clauses with another key keeps a large switch from weighing them all.
        let fits = |entry: &&(usize, Standing)| match (findings, key_at(&entry.1, self.place)) {
            ([Finding::Key(_, key)], Some(own)) => own == *key,
            ([Finding::NotKey(..), ..], Some(own)) => {
                !findings.contains(&Finding::NotKey(self.place, own))
            }
            _ => true,
        };
        let candidates: Vec<usize> = self.standings.iter().filter(fits).map(|it| it.0).collect();
        self.selector.defer(&candidates, self.knowledge.with(findings.iter().copied()), is_likely)
    }

    fn branch_if_unbound(&mut self) -> Result<Jump, Declined> {
        if !self.knowledge.types(self.place).meets(Types::VARIABLE) {
            return Ok(Jump::FAIL);
        }
        self.branch(&[Finding::Type(self.place, Types::VARIABLE)], false)
    }

    fn test_type(&mut self, accept: Types) -> Probed {
        // Unless the question is about variables, they take a jump of their own.
        let (unbound, asked) = match accept.meets(Types::BOUND) {
            true => (self.branch_if_unbound()?, Types::BOUND),
            false => (Jump::FAIL, Types(!0)),
        };
        let rest = Types(accept.negated().0 & asked.0);
        let accept = Types(accept.0 & asked.0);
        let is_input = self.selector.bound[self.place.root()];
        let otherwise = match rest.0 {
            0 => Jump::FAIL,
            _ => self.branch(&[Finding::Type(self.place, rest)], is_input)?,
        };
        let instruction = Instruction::Type { on: self.on, accept, otherwise, unbound };
        Ok((instruction, Some(Finding::Type(self.place, accept))))
    }

    fn test_identity(&mut self, other: Path, right: Register) -> Probed {
        let unknown = self.branch(&[Finding::Unsure(self.place, Side::Path(other))], true)?;
        let different = self.branch(&[Finding::Same(self.place, other, false)], true)?;
        let instruction = Instruction::Same { left: self.on, right, different, unknown };
        Ok((instruction, Some(Finding::Same(self.place, other, true))))
    }

    fn compare(&mut self, side: Side, right: Register, accept: Orders) -> Probed {
        let Probe { place, on: left, .. } = *self;
        let outcome = |it: Orders| Finding::Order(place, side, Orders(it.0 & Orders::ORDERED.0));
        let unknown = self.branch(&[Finding::Unsure(place, side)], false)?;
        let otherwise = self.branch(&[outcome(accept.negated())], true)?;
        let instruction = match side {
            Side::Path(_) => Instruction::Compare { left, right, accept, otherwise, unknown },
            Side::Constant(right) => {
                Instruction::CompareConstant { left, accept, otherwise, unknown, right }
            }
        };
        Ok((instruction, Some(outcome(accept))))
    }

    /// The keys to switch on.
    fn keys(&self) -> Vec<Cell> {
        let mut seen = Set::default();
        let keys = self.standings.iter().filter_map(|entry| key_at(&entry.1, self.place));
        let keys: Vec<Cell> = keys.filter(|&key| seen.insert(key)).collect();
        if keys.iter().all(|key| LIST_KEYS.contains(key)) {
            return LIST_KEYS.to_vec();
        }
        // Two tests in a row beat a table; recursion is usually on the compound.
        match keys.iter().find(|key| key.is(Tag::Header)) {
            Some(&compound) if keys.len() == 2 => vec![compound],
            _ => keys,
        }
    }

    fn switch(&mut self) -> Probed {
        let Probe { place, on, .. } = *self;
        let unbound = self.branch_if_unbound()?;
        let keys = self.keys();
        let absent: Vec<Finding> = keys.iter().map(|&key| Finding::NotKey(place, key)).collect();
        let other = self.branch(&absent, true)?;
        let mut case = |key: Cell| self.branch(&[Finding::Key(place, key)], true);
        let found = Some(Finding::Key(place, keys[0]));
        if let [key] = keys[..] {
            return Ok((Instruction::SwitchKey { on, unbound, other, key }, found));
        }
        if keys == LIST_KEYS {
            let nil = case(Cell::NIL)?;
            let instruction =
                Instruction::SwitchList { on, head: SCRATCH, tail: SCRATCH, unbound, nil, other };
            return Ok((instruction, found));
        }
        let cases: Result<Vec<_>, _> = keys.iter().map(|&key| Ok((key, case(key)?))).collect();
        let cases = Box::new(Cases::new(&cases?, other));
        Ok((Instruction::Switch { on, unbound, cases }, None))
    }
}

const LIST_KEYS: [Cell; 2] = [Functor::LIST.0, Cell::NIL];
