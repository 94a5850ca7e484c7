//! Reading a file clause by clause, with the operators and in the modules that loading gave it.

use super::model::{Clause, ClauseKind, FileIndex, Role};
use super::program::Program;
use super::terms::{Place, Walk};
use super::tokens;
use crate::Source;
use crate::machine::Machine;
use crate::syntax::{Read, Reader};
use crate::term::{Atom, Cell};
use std::sync::Arc;

pub fn read(program: &mut Program, source: Source) -> FileIndex {
    let module = program.module_of(source.name());
    let operators = program.machine.with_syntax_of(Some(module), |it| it.operators.clone());
    let dialect = program.machine.flags.dialect();
    let mut file = FileIndex {
        source: source.clone(),
        module: None,
        clauses: Vec::new(),
        mentions: Vec::new(),
        variables: Vec::new(),
        operators: operators.iter().map(|it| program.machine.atoms.shared(it.0)).collect(),
        dialect,
    };
    let text = source.text();
    let mut place = Place { module, unit: None };
    let mut position = 0;
    loop {
        let Machine { heap, atoms, .. } = &mut *program.machine;
        let top = heap.top();
        let first = file.mentions.len();
        let mut reader = Reader { heap, atoms, operators: &operators, dialect };
        let clause = match reader.read(text, &mut position) {
            Ok(Some(read)) if read.term != Atom::END_OF_FILE.into() => {
                let is_header = obey(&mut program.machine, &read, module, &mut place, &mut file);
                let walk = Walk::new(program, &read, text, &mut file.mentions);
                let goals = walk.goals(&place);
                let kind = walk.clause(&place);
                let kind = if is_header { ClauseKind::Header } else { kind };
                Clause { span: read.span.start..position, kind, is_broken: false, goals }
            }
            Ok(_) => return file,
            Err(error) => {
                let span =
                    error.clause..error.clause + text[error.clause..position].trim_end().len();
                let module = program.machine.atoms.shared(place.module);
                let kind = tokens::guess(&mut file, span.clone(), &module);
                Clause { span, kind, is_broken: true, goals: Vec::new() }
            }
        };
        file.mentions[first..].sort_by_key(|it| (it.span.start, it.role == Role::Data));
        tokens::note_variables(&mut file, clause.span.clone());
        file.clauses.push(clause);
        program.machine.heap.release(top);
    }
}

/// Follows a directive that changes the module of the clauses after it, and tells whether it is a
/// header. `outer` is the module outside any unit of tests.
fn obey(
    machine: &mut Machine,
    read: &Read,
    outer: Atom,
    place: &mut Place,
    file: &mut FileIndex,
) -> bool {
    let directive = machine.heap.unpack(read.term, Atom::NECK);
    let Some((name, &[first, ref others @ ..])) = directive.and_then(|[it]| machine.name_of(it))
    else {
        return false;
    };
    let argument = name_in(machine, first);
    match (name, others.len()) {
        ("module", 1) => {
            file.module = argument;
            return true;
        }
        ("encoding", 0) => return true,
        ("begin_tests", 0 | 1) if let Some(unit) = argument => {
            let module = machine.atoms.intern(&format!("plunit_{unit}"));
            *place = Place { module, unit: Some(unit) };
        }
        ("end_tests", 0) => *place = Place { module: outer, unit: None },
        _ => {}
    }
    false
}

fn name_in(machine: &Machine, term: Cell) -> Option<Arc<str>> {
    machine.heap.resolve(term).as_atom().map(|atom| machine.atoms.shared(atom))
}
