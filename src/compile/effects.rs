//! What each instruction reads, writes and may do, said once.
//!
//! The assembler finds jumps, atoms and callees through this, and the verifier follows it. The
//! match names every instruction and every field, so a new one does not compile until it is here.

use super::{Instruction, Jump, OperandKind, PredicateId, Register, Service, Slot, Transfer};
use crate::term::{Cell, Functor};
use smallvec::{SmallVec, smallvec};

pub type Effects<'code> = SmallVec<[Effect<'code>; 8]>;

/// One thing that an instruction does. They are reported in the order in which they happen.
pub enum Effect<'code> {
    Reads(Register),
    Writes(Register),
    ReadsSlot(Slot),
    WritesSlot(Slot),
    /// Holds a constant or a functor, whose atom must be kept.
    Mentions(Cell),
    /// Holds a flat term.
    Copies(&'code [Cell]),
    /// Holds a constant that it takes for a small integer without looking.
    Assumes(Cell),
    /// Adds at most this many cells to the heap, without asking for room.
    Builds(usize),
    /// One `Operand` follows for each argument, and after them the register is written.
    Opens(usize, Option<Register>),
    /// Is one of those operands.
    Continues,
    /// From here on, the register holds a resolved term with this key.
    Learns(Register, Cell),
    /// Reads this many cells of the compound in the register, without looking at its functor.
    Unpacks(Register, usize),

    /// May jump.
    Branches(&'code mut Jump),
    /// May jump, and then the register holds a resolved term with this key.
    Selects(Register, Cell, &'code mut Jump),
    /// Jumps to the start of this code.
    Restarts(&'code mut Jump),
    /// Goes to a predicate, with the arguments in the registers.
    Enters(PredicateId),
    /// Is one of the machine's own services, which no compiled code may hold.
    Serves,
    /// Leaves the clause for good, so no frame of its own may remain.
    Leaves,
    /// Does not go on to the next instruction.
    Ends,

    PushesFrame(u8),
    PopsFrame,
    /// Pushes a choice point that keeps this many registers.
    PushesChoice(u8, &'code mut Jump),
    /// Gives the choice point that backtracking has just restored its next alternative.
    Retries(&'code mut Jump),
    /// Pops the newest choice point without looking at it.
    PopsChoice,
    /// May push or pop any choice points.
    ChangesChoices,
    /// Other goals may run, with collections. Only what the next site lists survives them.
    Yields,
}

impl<'code> Effect<'code> {
    pub fn into_jump(self) -> Option<&'code mut Jump> {
        use Effect::*;
        match self {
            Branches(jump)
            | Selects(_, _, jump)
            | Restarts(jump)
            | PushesChoice(_, jump)
            | Retries(jump) => Some(jump),
            Reads(_) | Writes(_) | ReadsSlot(_) | WritesSlot(_) | Mentions(_) | Copies(_)
            | Assumes(_) | Builds(_) | Opens(..) | Continues | Learns(..) | Unpacks(..)
            | Enters(_) | Serves | Leaves | Ends | PushesFrame(_) | PopsFrame | PopsChoice
            | ChangesChoices | Yields => None,
        }
    }
}

/// The size of a list cell, and of a float.
const PAIR: usize = 2;
/// The size of `Module:Term`.
const QUALIFIED: usize = 3;

impl Instruction {
    /// Takes `&mut self` so that the assembler can rewrite the jumps.
    pub fn effects<'code>(&'code mut self) -> Effects<'code> {
        use Effect::*;
        use Instruction as Is;
        let moves = |batch: &[Transfer]| -> Effects {
            batch.iter().flat_map(|it| [Reads(it.from), Writes(it.to)]).collect()
        };
        let loads = |batch: &[Transfer]| -> Effects {
            batch.iter().flat_map(|it| [ReadsSlot(it.from), Writes(it.to)]).collect()
        };
        let then = |first: Effects<'code>, rest: Effects<'code>| -> Effects<'code> {
            first.into_iter().chain(rest).collect()
        };
        match self {
            Is::SwitchList { on, head, tail, unbound, nil, other } => smallvec![
                Reads(*on),
                Branches(unbound),
                Branches(nil),
                Branches(other),
                Learns(*on, Functor::LIST.0),
                Writes(*head),
                Writes(*tail),
            ],
            Is::SwitchKey { on, unbound, other, key } => {
                smallvec![
                    Reads(*on),
                    Mentions(*key),
                    Branches(unbound),
                    Branches(other),
                    Learns(*on, *key),
                ]
            }
            Is::Switch { on, unbound, cases } => {
                let cases = cases.0.iter_mut();
                let cases =
                    cases.flat_map(|(key, jump)| [Mentions(*key), Selects(*on, *key, jump)]);
                [Reads(*on), Branches(unbound)].into_iter().chain(cases).chain([Ends]).collect()
            }
            Is::Same { left, right, different: first, unknown: second }
            | Is::Compare { left, right, accept: _, otherwise: first, unknown: second } => {
                smallvec![Reads(*left), Reads(*right), Branches(first), Branches(second)]
            }

            Is::Try { count, alternative } | Is::Branch { count, alternative } => {
                smallvec![PushesChoice(*count, alternative)]
            }
            Is::Retry { alternative } => smallvec![Retries(alternative)],
            Is::Trust => smallvec![PopsChoice],
            Is::Mark { to, skip_own: _ } => smallvec![Writes(*to)],
            Is::Cut { barrier } => smallvec![Reads(*barrier), ChangesChoices, Yields],
            Is::SoftCut { choice } => smallvec![Reads(*choice), ChangesChoices],
            Is::Jump(jump) => smallvec![Branches(jump), Ends],
            Is::Fail => smallvec![Ends],

            Is::GetListFreshFresh { on, head, tail } => {
                smallvec![Reads(*on), Builds(PAIR), Writes(*head), Writes(*tail)]
            }
            Is::GetListValueFresh { on, head: value, tail: fresh }
            | Is::GetListFreshValue { on, head: fresh, tail: value } => {
                smallvec![Reads(*on), Reads(*value), Builds(PAIR), Writes(*fresh)]
            }
            Is::GetListValueValue { on, head, tail } => {
                smallvec![Reads(*on), Reads(*head), Reads(*tail), Builds(PAIR)]
            }
            Is::GetListConstantFresh { on, tail, head } => {
                smallvec![Reads(*on), Mentions(*head), Builds(PAIR), Writes(*tail)]
            }
            Is::GetStructure { on, functor } => {
                smallvec![Reads(*on), Mentions(functor.0), Builds(1), Opens(functor.arity(), None)]
            }
            Is::GetConstant { on, constant } => smallvec![Reads(*on), Mentions(*constant)],
            Is::Unify { left, right } => smallvec![Reads(*left), Reads(*right)],
            Is::Unpack { from, first, to } => then(
                smallvec![Unpacks(*from, usize::from(*first) + to.items().len())],
                to.items().iter().map(|&to| Writes(to)).collect(),
            ),
            Is::Operand { kind, index, constant } => {
                let own = match kind {
                    OperandKind::Value => Reads(*index),
                    OperandKind::Fresh => Writes(*index),
                    OperandKind::Saved => ReadsSlot(*index),
                    OperandKind::Constant => Mentions(*constant),
                };
                smallvec![own, Builds(1), Continues]
            }

            Is::PutList { to, head, tail } => {
                smallvec![Reads(*head), Reads(*tail), Builds(PAIR), Writes(*to)]
            }
            Is::PutStructure { to, functor } => {
                smallvec![Mentions(functor.0), Builds(1), Opens(functor.arity(), Some(*to))]
            }
            Is::PutConstant { to, constant } => smallvec![Mentions(*constant), Writes(*to)],
            Is::PutFloat { to, value: _ } => smallvec![Builds(PAIR), Writes(*to)],
            Is::PutLiteral { to, term } => smallvec![Copies(&term.0), Writes(*to)],
            Is::Fresh { to } => smallvec![Builds(1), Writes(*to)],
            Is::FreshSaved { to, slot } => smallvec![Builds(1), Writes(*to), WritesSlot(*slot)],
            Is::Move(batch) => moves(batch.items()),
            Is::Load(batch) => loads(batch.items()),
            Is::Save(batch) => {
                batch.items().iter().flat_map(|it| [Reads(it.from), WritesSlot(it.to)]).collect()
            }

            Is::Allocate { size, from } => {
                let saves = (0..).zip(from.items());
                let saves = saves.flat_map(|(slot, &from)| [Reads(from), WritesSlot(slot)]);
                then(smallvec![PushesFrame(*size)], saves.collect())
            }
            Is::Call { loads: batch, predicate } => {
                then(loads(batch.items()), smallvec![Enters(*predicate), ChangesChoices, Yields])
            }
            Is::LastCall { loads: batch, predicate } => {
                then(loads(batch.items()), smallvec![PopsFrame, Enters(*predicate), Leaves])
            }
            Is::Execute { moves: batch, predicate } => {
                then(moves(batch.items()), smallvec![Enters(*predicate), Leaves])
            }
            Is::Loop { moves: batch, start, predicate } => {
                then(moves(batch.items()), smallvec![Enters(*predicate), Restarts(start), Leaves])
            }
            Is::Proceed => smallvec![Leaves],
            Is::Return => smallvec![PopsFrame, Leaves],
            Is::Wake => smallvec![ChangesChoices, Yields],

            Is::Add { to, left, right }
            | Is::Subtract { to, left, right }
            | Is::Multiply { to, left, right }
            | Is::Operate { to, left, right, operator: _ } => {
                smallvec![Reads(*left), Reads(*right), Builds(PAIR), Writes(*to)]
            }
            Is::AddConstant { to, left, right }
            | Is::OperateConstant { to, left, operator: _, right } => {
                smallvec![Reads(*left), Assumes(*right), Builds(PAIR), Writes(*to)]
            }
            Is::Evaluate { to, from, function } => then(
                function.iter().map(|&name| Mentions(name.into())).collect(),
                smallvec![Reads(*from), Builds(PAIR), Writes(*to)],
            ),

            Is::CompareConstant { left, accept: _, otherwise, unknown, right } => {
                smallvec![Reads(*left), Assumes(*right), Branches(otherwise), Branches(unknown)]
            }
            Is::Order { left, right, accept: _, otherwise } => {
                smallvec![Reads(*left), Reads(*right), Branches(otherwise)]
            }
            Is::Type { on, accept: _, otherwise, unbound } => {
                smallvec![Reads(*on), Branches(otherwise), Branches(unbound)]
            }
            // These three may run woken goals, but `Machine::resume` sees to it that the clause
            // then finds its choice points as it left them.
            Is::Unifies { left, right, otherwise } | Is::Differs { left, right, otherwise } => {
                smallvec![Reads(*left), Reads(*right), Yields, Branches(otherwise)]
            }
            Is::Fits { on, otherwise, functor } => {
                smallvec![Reads(*on), Mentions(functor.0), Yields, Branches(otherwise)]
            }
            Is::Argument { to, index, term } => {
                smallvec![Reads(*index), Reads(*term), Writes(*to), ChangesChoices, Yields]
            }
            Is::Principal { name, arity, term } => {
                smallvec![Reads(*term), Writes(*name), Writes(*arity)]
            }
            Is::Inline { arguments, builtin: _ } => {
                arguments.items().iter().map(|&argument| Reads(argument)).collect()
            }

            Is::Meta { extra, module } => then(
                (0..=*extra).map(Reads).collect(),
                smallvec![Mentions((*module).into()), Leaves],
            ),
            Is::Qualify { arguments, module } => {
                let wrapped = (0..32).filter(|index| *arguments >> index & 1 == 1);
                let wrapped =
                    wrapped.flat_map(|index| [Reads(index), Builds(QUALIFIED), Writes(index)]);
                then(smallvec![Mentions((*module).into())], wrapped.collect())
            }

            Is::Service(Service::Builtin { arity, builtin: _, module }) => then(
                (0..*arity).map(Reads).collect(),
                smallvec![Mentions((*module).into()), Leaves],
            ),
            Is::Service(Service::Table(predicate) | Service::Tabled(predicate)) => {
                smallvec![Enters(*predicate), Leaves]
            }
            Is::Service(Service::Inspect { arity, predicate }) => {
                smallvec![Reads(*arity), Enters(*predicate), Leaves]
            }
            Is::Service(
                Service::Link
                | Service::Enter
                | Service::NextClause
                | Service::Resume
                | Service::Retry
                | Service::Delimit
                | Service::Answer
                | Service::Exhausted,
            ) => smallvec![Serves],
        }
    }
}
