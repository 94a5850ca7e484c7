//! A first pass over the bytecode, which finds where native code has to let control come in.

use super::{arithmetic, terms};
use crate::compile::{Effect, Instruction, Jump, StoredInstruction};
use crate::jit::assembler::{Assembler, Label};

/// How control can come to an instruction.
#[derive(Clone, Copy, Default)]
pub struct Ways {
    /// By a jump, or from the instruction before it.
    pub plainly: bool,
    /// With nothing known: from the machine, by another predicate's exit, or by a jump back.
    pub from_outside: bool,
    /// By backtracking, to a choice point that keeps this many registers.
    pub by_failure: Option<(Label, u8)>,
}

/// The ways to each instruction. `None` if choice points of two sizes share an alternative, which
/// the compiler does not let happen.
pub fn survey(steps: &[StoredInstruction], assembler: &mut Assembler) -> Option<Vec<Ways>> {
    let mut ways = vec![Ways::default(); steps.len() + 1];
    ways[0].from_outside = true;
    for (position, step) in steps.iter().enumerate() {
        let mut goes_on = true;
        for effect in step.instruction.clone().effects() {
            match effect {
                Effect::PushesChoice(count, &mut jump) => {
                    let later = |&at: &usize| match steps[at].instruction {
                        Instruction::Retry { alternative } => Some(land(at, alternative)),
                        _ => None,
                    };
                    for at in std::iter::successors(Some(land(position, jump)), later) {
                        let way = ways[at].by_failure.get_or_insert((assembler.label(), count));
                        debug_assert_eq!(way.1, count);
                        (way.1 == count).then_some(())?;
                    }
                }
                Effect::Branches(&mut jump) | Effect::Selects(_, _, &mut jump)
                    if jump != Jump::FAIL =>
                {
                    let target = &mut ways[land(position, jump)];
                    target.plainly = true;
                    target.from_outside |= jump.0 < 0;
                }
                Effect::Ends | Effect::Leaves => goes_on = false,
                _ => {}
            }
        }
        ways[position + 1].plainly |= goes_on;
        ways[position + 1].from_outside |=
            matches!(step.instruction, Instruction::Call { .. }) || is_served(&step.instruction);
    }
    Some(ways)
}

/// Where a jump from this position lands.
pub fn land(position: usize, jump: Jump) -> usize {
    position.wrapping_add_signed(jump.0.into())
}

/// Whether native code has the machine do the cases that it lacks, and then goes on by itself.
pub fn is_served(instruction: &Instruction) -> bool {
    use Instruction::{Evaluate, Inline, Meta};
    is_rare(instruction)
        || matches!(instruction, Inline { .. } | Meta { .. } | Evaluate { function: None, .. })
}

/// Whether native code leaves every case of the instruction to the machine.
pub fn is_rare(instruction: &Instruction) -> bool {
    match instruction {
        Instruction::Evaluate { function, .. } => !arithmetic::knows(*function),
        Instruction::PutLiteral { term, .. } => !terms::can_copy(&term.0),
        Instruction::SoftCut { .. } | Instruction::Service(_) => true,
        _ => false,
    }
}
