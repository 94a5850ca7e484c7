//! Where each variable is at one point of a clause, and the moves that change it.
//!
//! A variable keeps its register until a call, and may share it with one it was unified with. It
//! is saved to the frame only when a call comes, and a slot is written once on any path, because
//! choice points keep frames as they are.

use super::assemble::Assembler;
use super::form::{Value, Variable};
use super::{Batch, Declined, Instruction, REGISTERS, Register, SCRATCH, Site, Slot, Transfer};
use crate::term::BitSet;

#[derive(Clone, Copy, Default)]
pub struct Location {
    pub register: Option<Register>,
    /// The slot set aside for the variable, and whether it is there yet.
    pub slot: Option<Slot>,
    pub saved: bool,
}

#[derive(Clone)]
pub struct Locations {
    pub of: Vec<Location>,
    /// The position of the `Allocate` that made the frame.
    pub frame: Option<usize>,
    pub slots: usize,
}

fn transfer(to: u8, from: u8) -> Batch<Transfer, 7> {
    Batch::of(&[Transfer { to, from }]).unwrap_or_default()
}

pub fn copy(assembler: &mut Assembler, to: Register, from: Register) {
    if to != from {
        assembler.push(Instruction::Move(transfer(to, from)));
    }
}

/// Does the moves as if all at once.
pub fn copy_all(assembler: &mut Assembler, mut moves: Vec<Transfer>) {
    moves.retain(|entry| entry.to != entry.from);
    while let Some(&Transfer { from: blocked, .. }) = moves.first() {
        match moves.iter().position(|entry| moves.iter().all(|other| other.from != entry.to)) {
            Some(index) => {
                let Transfer { to, from } = moves.remove(index);
                copy(assembler, to, from);
            }
            None => {
                copy(assembler, SCRATCH, blocked);
                moves
                    .iter_mut()
                    .filter(|entry| entry.from == blocked)
                    .for_each(|entry| entry.from = SCRATCH);
            }
        }
    }
}

impl Locations {
    pub fn is_set(&self, variable: Variable) -> bool {
        self.of[variable].register.is_some() || self.of[variable].saved
    }

    /// The registers that hold the `live` variables.
    pub fn occupied(&self, live: &BitSet) -> BitSet {
        let mut occupied = BitSet::default();
        for register in live.iter().filter_map(|variable| self.of[variable].register) {
            occupied.insert(register.into());
        }
        occupied
    }

    /// Gives the variable a register that no `live` variable is in: the one that the next call
    /// wants it in if possible, and else one out of that call's way.
    pub fn define(
        &mut self,
        variable: Variable,
        live: &BitSet,
        call: &[Value],
    ) -> Result<Register, Declined> {
        let occupied = self.occupied(live);
        let wanted = (0..call.len()).filter(|&index| call[index] == Value::Variable(variable));
        let mut choices = wanted.chain(call.len()..REGISTERS).chain(0..call.len());
        let register =
            choices.find(|&register| !occupied.has(register)).ok_or(Declined)? as Register;
        self.of[variable].register = Some(register);
        Ok(register)
    }

    /// Puts the variable in `to`, from its slot or as a new variable.
    pub fn fetch(&mut self, assembler: &mut Assembler, variable: Variable, to: Register) {
        assembler.push(match self.of[variable] {
            Location { slot: Some(slot), saved: true, .. } => Instruction::Load(transfer(to, slot)),
            _ => Instruction::Fresh { to },
        });
        self.of[variable].register = Some(to);
    }

    /// Sets a slot aside for the variable, making the frame if there is none.
    pub fn reserve(
        &mut self,
        assembler: &mut Assembler,
        variable: Variable,
    ) -> Result<Slot, Declined> {
        if let Some(slot) = self.of[variable].slot {
            return Ok(slot);
        }
        let frame = self.allocate(assembler);
        self.slots += 1;
        let count = u8::try_from(self.slots).map_err(|_| Declined)?;
        if let Instruction::Allocate { size, .. } = &mut assembler.instructions[frame] {
            *size = count.max(*size);
        }
        self.of[variable].slot = Some(count - 1);
        Ok(count - 1)
    }

    pub fn allocate(&mut self, assembler: &mut Assembler) -> usize {
        *self.frame.get_or_insert_with(|| {
            assembler.push(Instruction::Allocate { size: 0, from: Batch::default() });
            assembler.instructions.len() - 1
        })
    }

    /// Saves those of the variables that are only in registers.
    pub fn save(
        &mut self,
        assembler: &mut Assembler,
        variables: impl Iterator<Item = Variable>,
    ) -> Result<(), Declined> {
        for variable in variables {
            if let Location { register: Some(register), saved: false, .. } = self.of[variable] {
                let slot = self.reserve(assembler, variable)?;
                assembler.push(Instruction::Save(transfer(slot, register)));
                self.of[variable].saved = true;
            }
        }
        Ok(())
    }

    /// Saves the `live` variables, and puts the arguments of a call in place.
    pub fn pass(
        &mut self,
        assembler: &mut Assembler,
        arguments: &[Value],
        live: &BitSet,
    ) -> Result<(), Declined> {
        self.save(assembler, live.iter())?;
        let mut moves = Vec::new();
        let mut loads = Vec::new();
        let mut others = Vec::new();
        for (to, &argument) in (0..=Register::MAX).zip(arguments) {
            match argument {
                Value::Variable(variable) if self.is_set(variable) => match self.of[variable] {
                    Location { register: Some(from), saved, .. } if from == to || !saved => {
                        moves.push(Transfer { to, from })
                    }
                    _ => loads.push((to, variable)),
                },
                _ => others.push((to, argument)),
            }
        }
        copy_all(assembler, moves);
        for (to, argument) in others {
            match argument {
                Value::Constant(constant) => {
                    assembler.push(Instruction::PutConstant { to, constant })
                }
                Value::Variable(variable) => match self.of[variable].register {
                    Some(from) => copy(assembler, to, from),
                    None => {
                        self.fetch(assembler, variable, to);
                        self.save(
                            assembler,
                            Some(variable).filter(|&new| live.has(new)).into_iter(),
                        )?;
                    }
                },
            }
        }
        loads.into_iter().for_each(|(to, variable)| self.fetch(assembler, variable, to));
        self.forget_registers();
        Ok(())
    }

    pub fn forget_registers(&mut self) {
        self.of.iter_mut().for_each(|location| location.register = None);
    }

    /// Where the `live` variables are.
    pub fn site(&self, live: &BitSet) -> Site {
        let slots = self.frame.map(|_| {
            let mut slots = BitSet::default();
            for location in
                live.iter().map(|variable| self.of[variable]).filter(|location| location.saved)
            {
                slots.insert(location.slot.unwrap_or_default().into());
            }
            slots
        });
        let registers = self.occupied(live).iter().map(|register| register as Register).collect();
        Site { slots, frame: self.frame.unwrap_or(0), registers, ..Site::default() }
    }
}
