//! The primitives under `library/loading.pl`.

use super::{Builtin, builtin};
use crate::database::Origin;
use crate::machine::{Machine, Placement};
use crate::syntax::{Reader, translate_grammar_rule};
use crate::term::{Atom, Cell, Fallible, Fault, View};

pub const BUILTINS: &[Builtin] =
    &[builtin("$load_clauses(+Text, +Start, -Directive, -Next)", "", load_clauses)];

/// Adds the clauses up to the next directive; fails at the end of the text.
fn load_clauses(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let View::String(text) = machine.heap.view(arguments[0]) else { return Ok(false) };
    let (text, mut position) = (text.to_owned(), machine.expect_count(arguments[1])?);
    loop {
        let (dialect, top) = (machine.flags.dialect(), machine.heap.top());
        let mut reader = Reader {
            heap: &mut machine.heap,
            atoms: &mut machine.atoms,
            operators: &machine.operators,
            dialect,
        };
        let mut term = match reader.read(&text, &mut position) {
            Ok(Some(read)) => read.term,
            Ok(None) => return Ok(false),
            Err(error) => return Fault::Formal(machine.atom(&format!("{error:?}"))).raise(),
        };
        if let Some([goal]) = machine.heap.unpack(term, Atom::NECK) {
            return Ok(machine.unify(arguments[2], goal)
                && machine.unify(arguments[3], Cell::count(position)));
        }
        if machine.heap.unpack::<2>(term, Atom::GRAMMAR_ARROW).is_some() {
            term = translate_grammar_rule(&mut machine.heap, &mut machine.atoms, term)?;
        }
        machine.add_clause(term, Atom::USER, Placement::Loaded(Origin::default(), None))?;
        machine.heap.cells.truncate(top);
    }
}
