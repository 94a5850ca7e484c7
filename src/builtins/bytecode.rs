//! The text of a predicate's bytecode, for `vm_list/1`.
//!
//! It is the instructions' derived `Debug` form with the numbers in it explained, so that it needs
//! no upkeep when the instruction set changes.

use super::database::expect_indicator;
use super::{Builtin, builtin};
use crate::compile::{Code, PredicateId};
use crate::machine::Machine;
use crate::syntax::quote_atom;
use crate::term::{Cell, Fallible, Fault, Functor, Tag};

pub const BUILTINS: &[Builtin] = &[builtin("$bytecode(+Indicator, -Lines)", "", bytecode)];

fn bytecode(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (module, functor) = expect_indicator(machine, arguments[0])?;
    let code = machine.resolve(module, functor).and_then(|predicate| machine.code(predicate));
    let texts = |code: &Code| -> Vec<String> {
        code.steps.iter().map(|step| format!("{:?}", step.instruction)).collect()
    };
    let Some(instructions) = code.map(texts) else {
        return Fault::Existence("procedure", machine.heap.indicator(functor)).raise();
    };
    let mut lines = Vec::new();
    for (position, mut text) in instructions.into_iter().enumerate() {
        explain(&mut text, "Jump(", |distance| match distance {
            0 => "fail".into(),
            _ => format!("@{}", position as i128 + distance),
        });
        explain(&mut text, "PredicateId(", |index| {
            indicator(machine, machine.database.key(PredicateId(index as u32)).1)
        });
        explain(&mut text, "Cell(", |bits| constant(machine, Cell::from_bits(bits as u64)));
        lines.push(machine.heap.string(&format!("{position:5}  {text}")));
    }
    machine.unify_list(arguments[1], lines)
}

/// Replaces each `opening`, with the number and the bracket after it.
fn explain(text: &mut String, opening: &str, meaning: impl Fn(i128) -> String) {
    let mut end = text.len();
    while let Some(start) = text[..end].rfind(opening) {
        let inside = text[start + opening.len()..].split(')').next().unwrap_or_default();
        if let Ok(number) = inside.parse() {
            text.replace_range(start..=start + opening.len() + inside.len(), &meaning(number));
        }
        end = start;
    }
}

fn indicator(machine: &Machine, functor: Functor) -> String {
    format!("{}/{}", constant(machine, functor.name().into()), functor.arity())
}

fn constant(machine: &Machine, cell: Cell) -> String {
    match (cell.as_atom(), cell.as_small()) {
        (Some(atom), _) => quote_atom(machine.atoms.text(atom), false).into(),
        (_, Some(value)) => value.to_string(),
        _ if cell.is(Tag::Header) && cell.mentioned_atom().is_some() => {
            indicator(machine, Functor(cell))
        }
        _ => "_".into(),
    }
}
