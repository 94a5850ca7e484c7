//! The words for what the loader's primitives notice. Those of its Prolog are in `loading.pl`.

use super::indicator_text;
use crate::compile::PredicateId;
use crate::database::Definition;
use crate::load::files::TYPED;
use crate::machine::Machine;
use crate::syntax::{Class, Diagnostic, Span};
use crate::term::{Atom, Cell, Fault};
use std::io;

const AS_QUERY: &str = "type it at the prompt, or put `:-` before it";

/// The note for a fact that has only singleton variables, and whose predicate is defined already.
pub fn meant_as_query() -> String {
    format!("this is a fact, true for any value. If it is meant as a query, {AS_QUERY}")
}

/// For a clause that stands apart from the first one of its predicate, which is in `first`.
pub fn discontiguous(
    machine: &Machine,
    predicate: PredicateId,
    clause: Cell,
    (file, first): (u32, Span),
) -> Diagnostic {
    let functor = machine.database.key(predicate).1;
    let name = indicator_text(machine, functor);
    let mut help = format!("move them together, or declare `:- discontiguous {name}.`");
    let has_rules = machine.database[predicate].live_clauses().any(|clause| clause.1.is_rule);
    if has_rules && machine.heap.functor(clause) == Some(functor) {
        help += &format!("; if this is a query, {AS_QUERY}");
    }
    let mut warning = Diagnostic::warning(format!("the clauses of {name} are not together"));
    let earlier = machine.loader.files.get(file).map(|file| file.text.place(first.start));
    warning.notes.extend(earlier.map(|place| format!("they begin at {place}; all are kept")));
    warning.of(Class::Discontiguous).with_help(help)
}

/// For a clause in the file `owner` that replaces the definition at this file and line.
pub fn redefinition(
    machine: &Machine,
    predicate: PredicateId,
    owner: u32,
    (file, line): (&str, u32),
) -> Diagnostic {
    let name = indicator_text(machine, machine.database.key(predicate).1);
    let is_dynamic = machine.database[predicate].definition == Definition::Dynamic;
    let kind = if is_dynamic { "dynamic " } else { "" };
    let mut warning = Diagnostic::warning(format!("this redefines {kind}{name}"));
    let place =
        if file == TYPED { "that was typed before".into() } else { format!("at {file}:{line}") };
    warning.notes.push(format!("the definition {place} is dropped"));
    let own = machine.loader.files.get(owner).and_then(|own| own.text.name.as_deref());
    let help = if own == Some(TYPED) || file == TYPED {
        format!("all the clauses of {name} must come together: in one file, or after one `[user].`")
    } else {
        format!("to keep the clauses of both files, declare `:- multifile {name}.`")
    };
    warning.of(Class::Redefinition).with_help(help)
}

/// For a fact that begins at `start` and has the name of a directive.
pub fn forgotten_neck(name: &str, start: usize) -> Diagnostic {
    let mut warning = Diagnostic::warning("this looks like a directive that lacks its `:-`");
    warning.notes.push(format!("as written it is a fact about `{name}`, and is not run"));
    let help = format!("to run it, write `:- {name} ...`");
    warning.at(Span::new(start, start + name.len()), "expected `:-` before this").with_help(help)
}

pub fn still_loading(file: Cell) -> Fault {
    let fault = Fault::Permission("unload", "source_sink", file);
    Fault::Explained(fault.into(), "it is still being loaded".into())
}

pub fn import_clash(machine: &Machine, indicator: Cell, other: Atom) -> Fault {
    let reason = format!("it is already imported from {}", machine.atoms.text(other));
    Fault::Explained(Fault::Permission("import", "procedure", indicator).into(), reason)
}

/// For a file that the host named. `near` is a file with nearly that name.
pub fn unreadable(name: &str, error: &io::Error, near: Option<String>) -> io::Error {
    let near = near.map(|near| format!("; did you mean {near}?")).unwrap_or_default();
    io::Error::new(error.kind(), format!("cannot read {name}: {error}{near}"))
}
