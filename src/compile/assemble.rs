//! Collects instructions, merges neighbours that no label separates, and resolves jumps.

use super::{Batch, Code, Declined, Effect, Instruction, Jump, PredicateId, SCRATCH, Site};

pub struct Assembler {
    pub predicate: PredicateId,
    pub instructions: Vec<Instruction>,
    sites: Vec<Site>,
    /// The position of each label. Label 0 is failure and label 1 the start.
    labels: Vec<usize>,
    /// The labels that become [`Code::denials`].
    pub denials: Vec<Jump>,
    /// Nothing merges into an instruction before this position.
    sealed: usize,
}

impl Assembler {
    pub const START: Jump = Jump(1);

    pub fn new(predicate: PredicateId) -> Assembler {
        Assembler {
            predicate,
            instructions: vec![],
            sites: vec![],
            labels: vec![0, 0],
            denials: vec![],
            sealed: 0,
        }
    }

    pub fn label(&mut self) -> Result<Jump, Declined> {
        self.labels.push(0);
        let size = self.labels.len().max(self.instructions.len());
        i16::try_from(size).map(|_| Jump(self.labels.len() as i16 - 1)).map_err(|_| Declined)
    }

    pub fn place(&mut self, label: Jump) {
        self.sealed = self.instructions.len();
        self.labels[label.0 as usize] = self.sealed;
    }

    /// Describes the position after the last instruction.
    pub fn site(&mut self, site: Site) {
        self.sealed = self.instructions.len();
        self.sites.push(Site { position: self.sealed, ..site });
    }

    pub fn push(&mut self, instruction: Instruction) {
        let merged = self.instructions[self.sealed..]
            .last_mut()
            .is_some_and(|last| merge(last, &instruction));
        if !merged {
            self.instructions.push(instruction);
        }
    }

    pub fn finish(mut self) -> Result<Code, Declined> {
        self.label()?;
        for (position, instruction) in self.instructions.iter_mut().enumerate() {
            let jumps = instruction.effects().into_iter().filter_map(Effect::into_jump);
            for jump in jumps.filter(|jump| **jump != Jump::FAIL) {
                *jump = Jump((self.labels[jump.0 as usize] as isize - position as isize) as i16);
            }
        }
        let denials = self.denials.iter().map(|label| self.labels[label.0 as usize]).collect();
        Ok(Code { denials, ..Code::new(self.predicate, self.instructions, self.sites) })
    }
}

/// Makes `last` do the work of `next` as well, if one instruction can.
fn merge(last: &mut Instruction, next: &Instruction) -> bool {
    use Instruction::*;
    let merged = match (&mut *last, next) {
        (Move(batch), Move(more)) | (Load(batch), Load(more)) | (Save(batch), Save(more)) => {
            return matches!(more.items(), [only] if batch.push(*only));
        }
        (Allocate { from, .. }, Save(more)) => {
            return matches!(more.items(), [only] if only.to as usize == from.items().len() && from.push(only.from));
        }
        (
            SwitchList { on, head: head @ SCRATCH, tail: tail @ SCRATCH, .. },
            Unpack { from, to, .. },
        ) if on == from => {
            *head = to.items()[0];
            *tail = *to.items().get(1).unwrap_or(&SCRATCH);
            return true;
        }
        (Fresh { to }, Save(more)) if more.items()[0].from == *to => {
            Some(FreshSaved { to: *to, slot: more.items()[0].to })
        }
        (Load(loads), &Call { predicate, .. }) => {
            Batch::of(loads.items()).map(|loads| Call { loads, predicate })
        }
        (Load(loads), &LastCall { predicate, .. }) => {
            Batch::of(loads.items()).map(|loads| LastCall { loads, predicate })
        }
        (Move(moves), &Execute { predicate, .. }) => {
            Batch::of(moves.items()).map(|moves| Execute { moves, predicate })
        }
        (Move(moves), &Loop { start, predicate, .. }) => {
            Batch::of(moves.items()).map(|moves| Loop { moves, start, predicate })
        }
        _ => None,
    };
    merged.map(|merged| *last = merged).is_some()
}
