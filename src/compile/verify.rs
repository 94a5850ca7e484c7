//! The verifier: proves of finished code what the machine's unchecked loop takes for granted.
//!
//! It follows every path with a picture of the registers and the frame, and where paths meet it
//! keeps what holds on all of them. All code passes it before it is translated to native code,
//! and in a build with debug assertions before it runs at all.
//!
//! - Jumps stay inside the code, and never land among a structure's operands.
//! - A register or slot is written before it is read or kept, and again after any collection that
//!   did not keep it. Slots lie inside their frame, and are written once.
//! - `Unpack` reads only cells that a probe has shown to be there.
//! - `Trust` and `Retry` touch only a choice point that this code has just pushed.
//! - No path builds more than [`HEAP_MARGIN`] cells.

use super::{Code, Effect, HEAP_MARGIN, Instruction, Jump, NIL_REGISTER, PredicateId, REGISTERS};
use super::{Register, Site};
use crate::term::{Cell, Functor, Tag};
use std::collections::BTreeSet;

type Verdict = Result<(), &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// A set of registers or of slots.
#[derive(Clone, Copy, Default, PartialEq)]
struct Numbers([u128; 2]);

impl Numbers {
    fn of(numbers: impl IntoIterator<Item = u8>) -> Numbers {
        let mut set = Numbers::default();
        numbers.into_iter().for_each(|number| set.insert(number));
        set
    }

    fn insert(&mut self, number: u8) {
        self.0[usize::from(number / 128)] |= 1 << (number % 128);
    }

    fn and(self, other: Numbers) -> Numbers {
        Numbers([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }

    fn or(self, other: Numbers) -> Numbers {
        Numbers([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    fn has(self, number: u8) -> bool {
        self.includes(Numbers::of([number]))
    }

    fn includes(self, other: Numbers) -> bool {
        self.and(other) == other
    }
}

/// What is known before an instruction, whichever path leads to it.
#[derive(Clone, Default, PartialEq)]
struct Picture {
    /// The registers that hold terms.
    registers: Numbers,
    /// Those that hold resolved compounds, each with its number of cells.
    compounds: Vec<(Register, usize)>,
    /// The size of the clause's frame, if it has one.
    frame: Option<u8>,
    /// The slots that hold terms, and those that some path has written.
    slots: Numbers,
    written: Numbers,
    /// Whether the newest choice point is one that this code pushed.
    owns_choice: bool,
    /// Whether backtracking has just come here.
    is_alternative: bool,
    /// The operands still to come, and the register that is written after them.
    operands: (usize, Option<Register>),
    /// The most cells built since a safe point.
    built: usize,
}

impl Picture {
    fn write(&mut self, register: Register) -> Verdict {
        self.registers.insert(register);
        self.compounds.retain(|known| known.0 != register);
        require(register != NIL_REGISTER, "it overwrites the register that holds []")
    }

    fn learn(&mut self, register: Register, key: Cell) {
        // A key that is a header but names no atom is that of a box.
        if key.is(Tag::Header) && key.mentioned_atom().is_some() {
            let header = usize::from(key != Functor::LIST.0);
            self.compounds.push((register, header + Functor(key).arity()));
        }
    }

    /// Keeps only these registers, and the slots of the site.
    fn keep(&mut self, registers: Numbers, site: Option<&Site>) -> Verdict {
        let slots = site.and_then(|site| site.slots.as_ref());
        require(slots.is_some() == self.frame.is_some(), "its site is wrong about the frame")?;
        let slots = Numbers::of(slots.iter().flat_map(|slots| slots.iter()).map(|slot| slot as u8));
        require(self.registers.includes(registers), "it keeps a register that holds no term")?;
        require(self.slots.includes(slots), "it keeps a slot that holds no term")?;
        self.registers = registers;
        self.slots = slots;
        self.compounds.retain(|known| registers.has(known.0));
        Ok(())
    }

    fn meet(&self, other: &Picture) -> Result<Picture, &'static str> {
        require(self.frame == other.frame, "paths meet with different frames")?;
        require(self.operands == other.operands, "a jump lands among operands")?;
        let shared = self.compounds.iter().filter(|known| other.compounds.contains(known));
        Ok(Picture {
            registers: self.registers.and(other.registers),
            compounds: shared.copied().collect(),
            slots: self.slots.and(other.slots),
            written: self.written.or(other.written),
            owns_choice: self.owns_choice && other.owns_choice,
            is_alternative: self.is_alternative && other.is_alternative,
            built: self.built.max(other.built),
            ..*self
        })
    }
}

struct Verifier<'code> {
    code: &'code Code,
    /// How many registers a call of each predicate passes.
    arguments: &'code dyn Fn(PredicateId) -> usize,
    pictures: Vec<Option<Picture>>,
    pending: BTreeSet<usize>,
}

impl Code {
    /// The first flaw, if there is one.
    pub fn verify(&self, arguments: &dyn Fn(PredicateId) -> usize) -> Result<(), String> {
        let pictures = vec![None; self.steps.len()];
        let mut verifier = Verifier { code: self, arguments, pictures, pending: BTreeSet::new() };
        let start =
            Picture { registers: Numbers::of(0..self.registers as u8), ..Picture::default() };
        verifier.reach(0, start)?;
        while let Some(position) = verifier.pending.pop_first() {
            let describe =
                |flaw| format!("{position} {:?}: {flaw}", self.steps[position].instruction);
            verifier.step(position).map_err(describe)?;
        }
        Ok(())
    }
}

impl Verifier<'_> {
    fn reach(&mut self, position: usize, picture: Picture) -> Verdict {
        let known = self.pictures.get_mut(position).ok_or("it leads out of the code")?;
        let met = known.as_ref().map_or(Ok(picture.clone()), |known| known.meet(&picture))?;
        if known.as_ref() != Some(&met) {
            *known = Some(met);
            self.pending.insert(position);
        }
        Ok(())
    }

    fn jump(&mut self, from: usize, jump: Jump, picture: Picture) -> Verdict {
        if jump == Jump::FAIL {
            return Ok(());
        }
        self.reach(from.wrapping_add_signed(jump.0.into()), picture)
    }

    fn alternative(&mut self, from: usize, jump: Jump, picture: Picture) -> Verdict {
        require(jump != Jump::FAIL, "it has no alternative")?;
        self.jump(from, jump, Picture { owns_choice: true, is_alternative: true, ..picture })
    }

    fn step(&mut self, position: usize) -> Verdict {
        let mut now = self.pictures[position].clone().unwrap_or_default();
        let mut instruction = self.code.steps[position].instruction.clone();
        let site = self.code.site(position + 1);
        let is_alternative = std::mem::take(&mut now.is_alternative);
        let is_operand = matches!(instruction, Instruction::Operand { .. });
        require(is_operand == (now.operands.0 > 0), "operands and structures do not match")?;
        let is_branch = matches!(instruction, Instruction::Branch { .. });
        let is_call = matches!(instruction, Instruction::Call { .. });
        for effect in instruction.effects() {
            match effect {
                Effect::Reads(register) => require(
                    register == NIL_REGISTER || now.registers.has(register),
                    "it reads a register that holds no term",
                )?,
                Effect::Writes(register) => now.write(register)?,
                Effect::ReadsSlot(slot) => {
                    require(now.slots.has(slot), "it reads a slot that holds no term")?
                }
                Effect::WritesSlot(slot) => {
                    require(now.frame > Some(slot), "it writes outside its frame")?;
                    require(!now.written.has(slot), "it writes a slot twice")?;
                    now.slots.insert(slot);
                    now.written.insert(slot);
                }
                Effect::Mentions(cell) => require(
                    !cell.is_pointer() || cell == Cell::default(),
                    "it holds a heap address",
                )?,
                Effect::Copies(_) => {}
                Effect::Assumes(cell) => require(cell.is(Tag::Integer), "it holds no integer")?,
                Effect::Builds(cells) => {
                    now.built += cells;
                    require(now.built <= HEAP_MARGIN, "it builds past the heap's margin")?
                }
                Effect::Opens(count, to) => now.operands = (count, to),
                Effect::Continues => now.operands.0 -= 1,
                Effect::Learns(register, key) => now.learn(register, key),
                Effect::Unpacks(register, cells) => require(
                    now.compounds.iter().any(|known| known.0 == register && known.1 >= cells),
                    "it unpacks what no probe has seen",
                )?,
                Effect::Branches(jump) => self.jump(position, *jump, now.clone())?,
                Effect::Selects(register, key, jump) => {
                    let mut selected = now.clone();
                    selected.learn(register, key);
                    self.jump(position, *jump, selected)?
                }
                Effect::Restarts(jump) => require(
                    position.checked_add_signed(jump.0.into()) == Some(0),
                    "it loops to the middle of the code",
                )?,
                Effect::Enters(predicate) => {
                    let passed = Numbers::of(0..(self.arguments)(predicate) as u8);
                    require(now.registers.includes(passed), "it passes an unset register")?
                }
                Effect::Serves => return Err("it is the machine's own"),
                Effect::Leaves => {
                    return require(now.frame.is_none(), "it leaves its frame behind");
                }
                Effect::Ends => return Ok(()),
                Effect::PushesFrame(size) => {
                    require(now.frame.replace(size).is_none(), "it has a frame already")?
                }
                Effect::PopsFrame => require(now.frame.take().is_some(), "it has no frame")?,
                Effect::PushesChoice(count, jump) => {
                    require(usize::from(count) <= REGISTERS, "it keeps too many registers")?;
                    let mut restored = now.clone();
                    restored.keep(Numbers::of(0..count), site.filter(|_| is_branch))?;
                    self.alternative(position, *jump, restored)?;
                    now.owns_choice = true;
                }
                Effect::Retries(jump) => {
                    require(is_alternative, "backtracking does not lead here")?;
                    self.alternative(position, *jump, now.clone())?
                }
                Effect::PopsChoice => require(
                    std::mem::take(&mut now.owns_choice),
                    "the newest choice point may not be its own",
                )?,
                Effect::ChangesChoices => now.owns_choice = false,
                Effect::Yields => {
                    let registers = site.ok_or("it has no site")?.registers.iter().copied();
                    require(!is_call || now.frame.is_some(), "it calls without a frame")?;
                    now.keep(Numbers::of(registers.filter(|_| !is_call)), site)?;
                    now.built = if is_call { 0 } else { now.built };
                }
            }
        }
        if let (0, to) = &mut now.operands
            && let Some(to) = to.take()
        {
            now.write(to)?;
        }
        self.reach(position + 1, now)
    }
}

#[cfg(test)]
mod tests {
    use super::{Cell, Code, Functor, HEAP_MARGIN, PredicateId};
    use crate::compile::Instruction::*;
    use crate::compile::{Batch, Transfer};

    #[test]
    fn flawed_code_is_refused() {
        let predicate = PredicateId(0);
        let skip = crate::compile::Jump(2);
        let load = Load(Batch::of(&[Transfer { to: 0, from: 0 }]).unwrap());
        let allocate = |size, from: &[u8]| Allocate { size, from: Batch::of(from).unwrap() };
        let unpack = Unpack { from: 0, first: 0, to: Batch::of(&[1]).unwrap() };
        let cases = [
            (vec![Fresh { to: 1 }], "leads out"),
            (vec![Jump(skip), Proceed], "leads out"),
            (vec![Unify { left: 0, right: 1 }, Proceed], "reads a register"),
            (vec![allocate(1, &[]), load, Return], "reads a slot"),
            (vec![allocate(0, &[0]), Return], "outside its frame"),
            (vec![allocate(0, &[]), Proceed], "leaves its frame"),
            (
                vec![allocate(0, &[]), Call { loads: Batch::default(), predicate }, Return],
                "no site",
            ),
            (
                vec![Try { count: 2, alternative: skip }, Proceed, Trust, Proceed],
                "keeps a register",
            ),
            (vec![Trust, Proceed], "not be its own"),
            (vec![unpack, Proceed], "no probe"),
            (vec![PutStructure { to: 0, functor: Functor::PAIR }, Proceed], "operands"),
            (vec![AddConstant { to: 0, left: 0, right: Cell::NIL }, Proceed], "no integer"),
            ([vec![Fresh { to: 1 }; HEAP_MARGIN + 1], vec![Proceed]].concat(), "margin"),
        ];
        for (instructions, flaw) in cases {
            let code = Code { registers: 1, ..Code::new(predicate, instructions, vec![]) };
            let found = code.verify(&|_| 1).unwrap_err();
            assert!(found.contains(flaw), "{found} instead of {flaw}");
        }
    }
}
