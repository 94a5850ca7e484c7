//! Looking at a program and at the library: the primitives of `listing/1`, and `help/1`.

use super::database::{expect_head, expect_indicator};
use super::io::{output_stream, put_text};
use super::text::text_of;
use super::{Builtin, builtin};
use crate::machine::{Description, Machine, Purpose};
use crate::syntax::{WriteOptions, write_clause};
use crate::term::{Cell, Fallible, Fault, Map};

pub const BUILTINS: &[Builtin] = &[
    builtin(
        "help(+Name)",
        "Describes the built-in predicates Name or Name/Arity, or those for a word such as `cut`.",
        help,
    ),
    builtin("apropos(+Word)", "Lists the built-in predicates that have to do with Word.", apropos),
    builtin("$clause_reference(+Head, -Reference)", "", |machine, arguments| {
        let (module, head, functor) = expect_head(machine, arguments[0])?;
        let Some(predicate) = machine.resolve(module, functor) else { return Ok(false) };
        let terms = [head, machine.heap.variable(), arguments[1]];
        machine.inspect_clauses(predicate, Purpose::Inspect, terms)
    }),
    builtin("$list_clause(+Reference)", "", list_clause),
    builtin("$written_clause(+Reference, -Clause)", "", |machine, arguments| {
        let Some((_, _, clause)) = machine.referenced_clause(arguments[0]) else {
            return Ok(false);
        };
        let clause = clause.clone();
        machine.room(clause.cells.len())?;
        let term = clause.as_written(&mut machine.heap);
        Ok(machine.unify(arguments[1], term))
    }),
];

/// The words that a course uses, and the predicates that they mean.
const TAUGHT_AS: &[(&str, &str)] = &[
    ("cut", "!"),
    ("and conjunction", ","),
    ("or disjunction", ";"),
    ("if then else if_then_else", "-> *-> ;"),
    ("negation", "\\+ \\= dif"),
    ("unify unification equals equality", "= \\= == \\== =:="),
    ("arithmetic", "is =:= =\\= < =< > >="),
    ("univ", "=.."),
    ("lambda yall", ">>"),
    ("dcg grammar", "phrase"),
    ("load", "consult make"),
    ("quit exit", "halt"),
    ("test tests plunit", "begin_tests run_tests assertion"),
];

fn print(machine: &mut Machine, text: &str) -> Fallible<bool> {
    let stream = output_stream(machine, None)?;
    machine.work(text.len() / 8);
    put_text(machine, stream, text).map(|()| true)
}

fn list_clause(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let Some((_, _, clause)) = machine.referenced_clause(arguments[0]) else { return Ok(true) };
    let clause = clause.clone();
    let term = clause.as_written(&mut machine.heap);
    let names = clause.source.iter().flat_map(|source| &source.names);
    let names: Map<Cell, _> = machine.heap.variables(term).into_iter().zip(names).collect();
    let name = |variable| Some(names.get(&variable)?.as_deref()?.to_owned());
    let max_bytes = machine.spare_bytes();
    let mut text = String::new();
    let options = WriteOptions::spaced(machine.flags.iso);
    let options = WriteOptions { names: Some(&name), max_bytes, ..options };
    write_clause(&machine.heap, &machine.atoms, &machine.operators, term, &options, &mut text)?;
    print(machine, &text)
}

/// The descriptions as entries: signatures that share a text stand together.
fn entries(descriptions: &[Description]) -> impl Iterator<Item = (Vec<&'static str>, &str)> {
    let groups = descriptions.chunk_by(|left, right| left.text == right.text);
    groups.map(|group| (group.iter().map(|it| it.signature).collect(), &*group[0].text))
}

fn describe(machine: &mut Machine, found: &[Description], otherwise: &str) -> Fallible<bool> {
    let mut output = String::new();
    for (signatures, text) in entries(found) {
        output += &signatures.join("\n");
        let mut column = usize::MAX / 2;
        for word in text.split(' ') {
            if column + word.len() > 78 {
                output += "\n   ";
                column = 3;
            }
            output = output + " " + word;
            column = column + 1 + word.len();
        }
        output.push('\n');
    }
    print(machine, if found.is_empty() { otherwise } else { &output })
}

fn help(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (name, arity) = match machine.name_of(arguments[0]) {
        Some(("/" | "//", [_, _])) => {
            let functor = expect_indicator(machine, arguments[0])?.1;
            (machine.atoms.text(functor.name()), Some(functor.arity()))
        }
        Some((name, _)) => (name, None),
        None => return Err(Fault::expected("callable", arguments[0])),
    };
    let mut found = machine.catalogue.descriptions();
    if arity.is_none() && found.iter().all(|it| it.name != name) {
        let meant = TAUGHT_AS.iter().find(|entry| entry.0.split(' ').any(|word| word == name));
        found = match meant {
            Some((_, names)) => {
                let named = |name| found.iter().filter(move |it| it.name == name).cloned();
                names.split(' ').flat_map(named).collect()
            }
            None => mentioning(found, name),
        };
        return describe(machine, &found, "No built-in predicate has or mentions that name.\n");
    }
    found.retain(|it| it.name == name);
    if found.iter().any(|it| Some(it.arity) == arity) {
        found.retain(|it| Some(it.arity) == arity);
    }
    found.sort_by_key(|it| it.arity);
    describe(machine, &found, "No built-in predicate has that name. Try apropos(Word).\n")
}

fn apropos(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let found = mentioning(machine.catalogue.descriptions(), &text_of(machine, arguments[0])?);
    describe(machine, &found, "No built-in predicate mentions that word.\n")
}

/// The descriptions that have the word, those that have it in their names first.
fn mentioning(mut descriptions: Vec<Description>, word: &str) -> Vec<Description> {
    let word = word.to_lowercase();
    descriptions.retain(|it| it.name.contains(&word) || it.text.to_lowercase().contains(&word));
    descriptions.sort_by_key(|it| !it.name.contains(&word));
    descriptions
}

#[cfg(test)]
mod tests;
