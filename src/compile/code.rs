//! Finished bytecode, and what the machine may ask about a position in it.
//!
//! Code never changes and holds no address of other code, so engines can share it.

use super::{Effect, Instruction, Register};
use crate::term::{Atom, BitSet, Cell, subterms};

/// A module, name and arity, by its position in an engine's database.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PredicateId(pub u32);

#[derive(Debug)]
pub struct Code {
    pub predicate: PredicateId,
    pub instructions: Box<[Instruction]>,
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
        let (mut atoms, mut callees) = (Vec::new(), Vec::new());
        for effect in instructions.iter_mut().flat_map(Instruction::effects) {
            match effect {
                Effect::Mentions(cell) => atoms.extend(cell.mentioned_atom()),
                Effect::Copies(term) => {
                    atoms.extend(subterms(term).filter_map(Cell::mentioned_atom))
                }
                Effect::Enters(callee) => callees.push(callee),
                _ => {}
            }
        }
        let (instructions, sites) = (instructions.into(), sites.into());
        Code { predicate, instructions, sites, atoms, callees, denials: vec![], clauses: vec![] }
    }

    pub fn site(&self, position: usize) -> Option<&Site> {
        let index = self.sites.binary_search_by_key(&position, |site| site.position).ok()?;
        Some(&self.sites[index])
    }

    /// How many slots the clause's frame has at a site.
    pub fn frame_size(&self, site: &Site) -> usize {
        if let Instruction::Allocate { size, .. } = self.instructions[site.frame] {
            size.into()
        } else {
            0
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Code>() + size_of_val(&*self.instructions) + 2 * size_of_val(&*self.sites)
    }
}
