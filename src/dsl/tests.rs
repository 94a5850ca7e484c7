//! The making of the list by which the macros know the library.

use crate::Engine;
use crate::machine::Description;
use crate::parts::catalogue;
use std::collections::BTreeSet;

const INTRODUCTION: &str =
    "% Made from the engine, by `UPDATE_REFERENCE=1 cargo test --lib reference`.\n";

/// The libraries whose import adds predicates or operators.
const IMPORTS: [&str; 4] = ["clpfd", "clp/clpfd", "clpz", "record"];

/// The mode of each argument of a predicate that the engine has, or `?` if it is not called.
const MODES: &str = r"
    functor(_Head, Name, Arity),
    system:'$callee'(user, _Head, _, _),
    findall(_Text,
            ( between(1, Arity, _Index), arg(_Index, _Head, _Argument),
              (   system:library_argument(_Head, _Called, _Mode), _Called == _Argument
              ->  format(atom(_Text), '~w', [_Mode])
              ;   _Text = (?)
              ) ),
            Modes)";

/// A line for each of the engine's operators and predicates.
fn lines(engine: &mut Engine) -> BTreeSet<String> {
    let operators = "current_op(_Priority, _Kind, _Name), \
                     atomic_list_concat([op, _Priority, _Kind, _Name], ' ', Line)";
    let operators = engine.query(operators).unwrap().rows::<String>();
    let mut lines: BTreeSet<String> = operators.map(Result::unwrap).collect();
    let query = engine.prepare(MODES).unwrap();
    let mut predicates = catalogue().descriptions();
    // `call/N` takes any number of arguments, and is described only up to two.
    let call = predicates.iter().find(|predicate| predicate.name == "call").unwrap().clone();
    predicates.extend((3..=16).map(|arity| Description { arity, ..call.clone() }));
    for predicate in predicates {
        let name = crate::Term::atom(&predicate.name);
        let query = engine.query(&query).unwrap().bind("Name", name).bind("Arity", predicate.arity);
        let Some(answer) = query.first().unwrap() else { continue };
        let mut modes: Vec<&str> = answer.get("Modes").unwrap();
        let arguments = predicate.signature.split_once('(').map_or("", |parts| parts.1);
        for (mode, argument) in modes.iter_mut().zip(arguments.split(", ")) {
            if *mode == "?" && argument.starts_with(':') {
                *mode = ":";
            }
        }
        while modes.pop_if(|mode| *mode == "?").is_some() {}
        let line = format!("{}/{} {}", predicate.name, predicate.arity, modes.join(" "));
        lines.insert(line.trim_end().into());
    }
    lines
}

#[test]
fn the_reference_for_the_macros_is_up_to_date() {
    let mut core = lines(&mut Engine::new());
    let mut sections = Vec::<(String, Vec<String>)>::new();
    for library in IMPORTS {
        let mut engine = Engine::new();
        engine.load(format!(":- use_module(library({library})).")).unwrap();
        let added: Vec<String> = lines(&mut engine).difference(&core).cloned().collect();
        match sections.iter_mut().find(|section| section.1 == added) {
            Some(section) => section.0 += &format!(" {library}"),
            None => sections.push((format!("library {library}"), added)),
        }
    }
    core.retain(|line| !line.starts_with("op "));
    let imported = sections.into_iter().flat_map(|(title, added)| [title].into_iter().chain(added));
    let lines = core.into_iter().chain(imported).map(|line| line + "\n");
    let list = INTRODUCTION.to_owned() + &lines.collect::<String>();

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/syntax/src/checking/library.txt");
    let written = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    if written != list && std::env::var_os("UPDATE_REFERENCE").is_some() {
        return std::fs::write(path, &list).unwrap();
    }
    assert!(written == list, "run `UPDATE_REFERENCE=1 cargo test --lib reference`");
}
