//! Finished bytecode, and what the machine may ask about a position in it.
//!
//! Code holds no address of other code or of an engine, so engines can share it. Its instructions
//! never change. It may gain native code, once, which does just what they do.

use super::{Effect, Instruction, PredicateId, Register};
use crate::term::{Atom, BitSet, Cell, subterms};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicIsize, AtomicUsize};

/// A step counts this many arrivals before they are added to the heat of its code.
pub const ARRIVALS: isize = 64;

/// An instruction as the machine runs it.
#[repr(C)]
pub struct StoredInstruction {
    pub instruction: Instruction,
    /// Above zero, the address of native code that goes on from here. That of an alternative
    /// backtracks first, which does no harm if the machine has just done so. Below zero, it counts
    /// up as control arrives here. Zero means that there will be no native code.
    pub native_entry: AtomicIsize,
}

impl StoredInstruction {
    pub const fn new(instruction: Instruction, native_entry: isize) -> StoredInstruction {
        StoredInstruction { instruction, native_entry: AtomicIsize::new(native_entry) }
    }
}

/// The native code of a [`Code`].
pub struct Translation {
    /// The native entry of each step.
    pub native_entries: Vec<isize>,
    pub bytes: usize,
    /// Owns the pages that the native entries lead into.
    pub _memory: Box<dyn Send + Sync>,
}

pub struct Code {
    pub predicate: PredicateId,
    pub steps: Box<[StoredInstruction]>,
    /// How many registers are set when it is entered.
    pub registers: usize,
    /// How many of its instructions end a stretch, by calling or leaving.
    pub stretches: usize,
    /// About how often control has come to it as bytecode.
    pub heat: AtomicUsize,
    /// `None` inside if it cannot be translated.
    pub translation: OnceLock<Option<Translation>>,
    /// In the order of their positions.
    pub sites: Box<[Site]>,
    /// The atoms that the instructions mention.
    pub atoms: Vec<Atom>,
    /// The predicates that they call.
    pub callees: Vec<PredicateId>,
    /// The alternatives that take failure to mean that there is no answer, as an else branch does.
    pub denials: Vec<usize>,
    /// The generation at which each compiled clause was added, which identifies it.
    pub clauses: Vec<u64>,
}

/// The state of a clause just after an instruction that can call, throw or be interrupted.
#[derive(Clone, Debug, Default)]
pub struct Site {
    /// The index of the following instruction.
    pub position: usize,
    /// The slots that are set and still needed; `None` when the clause has no frame here.
    pub slots: Option<BitSet>,
    /// The position of the `Allocate` that made the frame.
    pub frame: usize,
    /// The registers that are still needed.
    pub registers: Vec<Register>,
    pub clause: usize,
    /// Which goal of the body this is, counting those that are not control constructs.
    pub goal: usize,
    /// The name of the predicate that the goal calls, if it was compiled inline.
    pub inline: Option<crate::term::Functor>,
    /// The registers that arithmetic reads here, with their variables' numbers in the clause.
    pub operands: Vec<(Register, usize)>,
}

impl Code {
    /// Takes instructions whose jumps are resolved.
    pub fn new(
        predicate: PredicateId,
        mut instructions: Vec<Instruction>,
        sites: Vec<Site>,
    ) -> Code {
        let mut atoms = Vec::new();
        let mut callees = Vec::new();
        let mut stretches = 0;
        for effect in instructions.iter_mut().flat_map(Instruction::effects) {
            match effect {
                Effect::Mentions(cell) => atoms.extend(cell.mentioned_atom()),
                Effect::Copies(term) => {
                    atoms.extend(subterms(term).filter_map(Cell::mentioned_atom))
                }
                Effect::Enters(callee) => callees.push(callee),
                Effect::Leaves => stretches += 1,
                _ => {}
            }
        }
        stretches +=
            instructions.iter().filter(|it| matches!(it, Instruction::Call { .. })).count();
        let steps = instructions.into_iter().map(|it| StoredInstruction::new(it, -ARRIVALS));
        Code {
            predicate,
            steps: steps.collect(),
            registers: 0,
            stretches,
            heat: AtomicUsize::new(0),
            translation: OnceLock::new(),
            sites: sites.into(),
            atoms,
            callees,
            denials: vec![],
            clauses: vec![],
        }
    }

    pub fn site(&self, position: usize) -> Option<&Site> {
        let index = self.sites.binary_search_by_key(&position, |site| site.position).ok()?;
        Some(&self.sites[index])
    }

    /// How many slots the clause's frame has at a site.
    pub fn frame_size(&self, site: &Site) -> usize {
        if let Instruction::Allocate { size, .. } = self.steps[site.frame].instruction {
            size.into()
        } else {
            0
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Code>() + size_of_val(&*self.steps) + 2 * size_of_val(&*self.sites)
    }
}
