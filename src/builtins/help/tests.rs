//! Checks of the library as a whole, and the making of its reference page.

use super::entries;
use crate::builtins::io::reading::term_reader;
use crate::compile::PredicateId;
use crate::database::{Clause, body_goals};
use crate::host::Host;
use crate::library_calls::LibraryCall;
use crate::machine::{Machine, Topic};
use crate::parts::catalogue;
use crate::term::{Atom, Functor, Map};

const INTRODUCTION: &str = "\
# Reference

The constraints need `:- use_module(library(clpfd)).`, and every other predicate here works without
an import. `help(Name)` shows the same text at the prompt.
A program's own definition replaces any of them but the ISO built-ins.

An argument marked `+` must be given, `-` is a result, `?` may be either, `@` is only looked at,
and `:` is a goal or belongs to a module. `//` marks a grammar rule.

This page is made from the descriptions in the source: `UPDATE_REFERENCE=1 cargo test --lib reference`.
";

fn title(topic: Topic) -> &'static str {
    match topic {
        Topic::Help => "Help and listings",
        Topic::Control => "Control",
        Topic::Comparison => "Unification and comparison",
        Topic::Arithmetic => "Arithmetic",
        Topic::Lists => "Lists",
        Topic::Terms => "Terms",
        Topic::Solutions => "All solutions",
        Topic::Text => "Atoms, strings and characters",
        Topic::InputAndOutput => "Input and output",
        Topic::Database => "The database",
        Topic::Grammars => "Grammars and operators",
        Topic::Collections => "Sets, maps, queues and graphs",
        Topic::Errors => "Errors and messages",
        Topic::Debugging => "Debugging",
        Topic::Testing => "Tests and checks",
        Topic::Constraints => "Constraints over integers",
        Topic::Tabling => "Tabling",
        Topic::Variables => "Delayed goals, attributes and global variables",
        Topic::Loading => "Loading and modules",
        Topic::System => "Flags, files and time",
        Topic::Legacy => "Older names",
    }
}

/// Keeps Markdown from reading marks in the prose; code in backticks stays as it is.
fn escaped(text: &str) -> String {
    let mut page = String::new();
    let mut in_code = false;
    for character in text.chars() {
        in_code ^= character == '`';
        if !in_code && "\\*<[".contains(character) {
            page.push('\\');
        }
        page.push(character);
    }
    page
}

#[test]
fn the_reference_is_up_to_date() {
    let mut descriptions = catalogue().descriptions();
    descriptions.sort_by_key(|it| it.topic);
    let mut page = INTRODUCTION.to_owned();
    for section in descriptions.chunk_by(|left, right| left.topic == right.topic) {
        page += &format!("\n## {}\n\n", title(section[0].topic));
        for (signatures, text) in entries(section) {
            assert!(!text.is_empty(), "{signatures:?} has no description");
            page += &format!("- `{}`: {}\n", signatures.join("`, `"), escaped(text));
        }
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference.md");
    if std::env::var_os("UPDATE_REFERENCE").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    let written = std::fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
    assert!(written == page, "run `UPDATE_REFERENCE=1 cargo test --lib reference`");
}

/// Each argument of a library predicate that is called, with the count of arguments added to it.
fn called_arguments(name: &str, arity: usize) -> Vec<(usize, usize)> {
    match (name, arity) {
        ("findall" | "aggregate_all" | "with_output_to", _) => vec![(1, 0)],
        ("catch", 3) => vec![(0, 0), (2, 0)],
        ("forall" | "once" | "ignore" | "call_cleanup" | "setup_call_cleanup", _) => {
            (0..arity).map(|index| (index, 0)).collect()
        }
        ("call" | "maplist" | "foldl", 1..) => vec![(0, arity - 1)],
        ("include" | "exclude", 3) => vec![(0, 1)],
        ("each_indicator", 2) => vec![(1, 1)],
        _ => vec![],
    }
}

/// The predicates that a clause calls, and that the library lacks.
fn missing_callees(machine: &mut Machine, clause: &Clause) -> Vec<String> {
    let body = clause.instantiate(&mut machine.heap).1;
    let mut pending = vec![(body, 0)];
    let mut missing = Vec::new();
    while let Some((body, added)) = pending.pop() {
        let holder = machine.heap.compound(Atom::CALL, &[body]);
        for (address, _) in body_goals(&machine.heap, holder.address() + 1) {
            let goal = machine.heap[address];
            let Some((name, arguments)) = machine.name_of(goal) else { continue };
            let name = name.to_owned();
            let arity = arguments.len() + added;
            let inner = called_arguments(&name, arity).into_iter();
            pending
                .extend(inner.filter_map(|(index, added)| Some((*arguments.get(index)?, added))));
            let functor = Functor::new(machine.atoms.intern(&name), arity);
            // The compiler handles these itself.
            let is_inline = matches!(&*name, ":" | "$cut" | "$choice");
            if !is_inline && machine.library_predicate(functor).is_none() {
                missing.push(format!("{name}/{arity}"));
            }
        }
    }
    missing
}

#[test]
fn the_library_defines_all_that_it_describes_and_calls() {
    let mut machine = Machine::new(Host::sandbox(), catalogue().extended());
    let lines = crate::library::LIBRARY.text.lines();
    // Reading a faulty section fails a debug assertion.
    for signature in lines.filter_map(|line| line.strip_prefix("%! ")) {
        let name = signature.split(['(', '/']).next().unwrap().trim_matches('\'');
        let name = machine.atoms.intern(name);
        machine.library_predicate(Functor::new(name, 0));
    }
    let mut missing = Vec::new();
    for description in catalogue().descriptions() {
        let functor = Functor::new(machine.atoms.intern(&description.name), description.arity);
        if machine.resolve(Atom::USER, functor).is_none() {
            missing.push(description.signature.to_owned());
        }
    }
    let mut next = 0;
    while next < machine.database.count() {
        let clauses = machine.database[PredicateId(next as u32)].live_clauses();
        for clause in clauses.map(|entry| entry.1.clone()).collect::<Vec<_>>() {
            missing.extend(missing_callees(&mut machine, &clause));
        }
        next += 1;
    }
    assert!(next > 500, "only {next} predicates were found");
    assert_eq!(missing, [""; 0]);
}

/// All files are one module, so two that chose the same private name would add to each other.
#[test]
fn no_predicate_is_defined_in_two_files() {
    let library = &crate::library::LIBRARY;
    let mut machine = Machine::new(Host::sandbox(), catalogue());
    let mut owners = Map::default();
    for (_, file) in library.files {
        let text = &library.text[file.clone()];
        let mut position = 0;
        while let Some(read) = term_reader(&mut machine).read(text, &mut position).unwrap() {
            let heap = &machine.heap;
            let (head, added) = match machine.name_of(read.term) {
                Some((":-", &[_])) => continue,
                Some((":-", &[head, _])) => (head, 0),
                Some(("-->", &[head, _])) => (head, 2),
                _ => (read.term, 0),
            };
            let functor = heap.functor(head).unwrap();
            let key = (machine.atoms.text(functor.name()).to_owned(), functor.arity() + added);
            assert_eq!(*owners.entry(key.clone()).or_insert(file), file, "{key:?}");
        }
    }
    assert!(owners.len() > 500);
}

#[test]
fn the_library_defines_all_that_rust_calls() {
    let mut machine = Machine::new(Host::sandbox(), catalogue().extended());
    for &call in LibraryCall::ALL {
        // A closure gets at least one more argument when it is called.
        let arity = call.arity() + usize::from(call == LibraryCall::LambdaRenaming);
        let functor = Functor::new(machine.atoms.intern(call.name()), arity);
        assert!(machine.library_predicate(functor).is_some(), "{call:?}");
    }
}
