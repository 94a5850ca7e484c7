//! Facts that look like directives with their `:-` forgotten, as in `dynamic seen/1.`
//!
//! They stay facts, and get a warning. Programs have facts of their own such as `table(kitchen)` and
//! `module(cs101, logic)`, so the name is never enough: the arguments must fit the directive too.

use crate::database::Definition;
use crate::host::Encoding;
use crate::machine::Machine;
use crate::messages::loading as words;
use crate::syntax::{Diagnostic, Read, is_blank};
use crate::term::{Atom, Cell, View};

/// The warning, if the term that was read into this module lacks its `:-`.
pub fn forgotten_neck(
    machine: &Machine,
    module: Atom,
    read: &Read,
    text: &str,
) -> Option<Diagnostic> {
    let (name, arguments) = machine.name_of(read.term)?;
    let first = machine.heap.resolve(*arguments.first()?);
    let principal = |term: Cell| machine.name_of(term).map_or(("", 0), |it| (it.0, it.1.len()));
    let is_operator =
        || !read.span.of(text).strip_prefix(name).is_none_or(|rest| rest.starts_with('('));
    let is_first = || is_blank(&text[..read.span.start], machine.flags.dialect());
    let is_list = |term: Cell| machine.heap.elements(term).is_ok();
    // Some of the tests go through the whole text, so they are made only until the predicate exists.
    let is_new = || {
        let own = machine.heap.functor(read.term).and_then(|it| machine.database.find(module, it));
        own.is_none_or(|own| machine.database[own].definition == Definition::None)
    };
    let is_directive = match (name, arguments.len()) {
        ("dynamic" | "discontiguous" | "multifile" | "thread_local", 1)
        | ("module_transparent" | "arithmetic_function", 1) => {
            is_operator() || first_indicated(machine, first).is_some()
        }
        ("table" | "export" | "public", 1) => {
            is_operator()
                || is_new() && first_indicated(machine, first).is_some_and(|it| defines(text, it))
        }
        ("initialization", 1 | 2) => {
            let (goal, arity) = principal(first);
            is_operator() || goal == "," || arity == 0 && is_new() && defines(text, goal)
        }
        ("meta_predicate" | "use_module" | "ensure_loaded" | "reexport", 1)
        | ("begin_tests" | "end_tests", 1) => machine.heap.functor(first).is_some(),
        ("use_module" | "reexport" | "load_files" | "begin_tests", 2) => is_list(arguments[1]),
        ("create_prolog_flag", 3) => is_list(arguments[2]),
        ("style_check", 1) => matches!(principal(first), ("-" | "+", 1)),
        ("module", 2) => first_indicated(machine, arguments[1]).is_some() && is_first(),
        ("consult" | "include", 1) => {
            principal(first).0.ends_with(".pl") || principal(first) == ("library", 1)
        }
        ("encoding", 1) => is_first() && Encoding::named(principal(first).0).is_some(),
        // For these two the standard asks for a permission error.
        ("op", 3) => !machine.flags.iso && first.as_small().is_some(),
        ("set_prolog_flag", 2) => !machine.flags.iso,
        _ => false,
    };
    // A table of facts gets one warning, and none if its predicate is declared.
    let is_unmistakable = || is_operator() || principal(first) == ("library", 1);
    if !is_directive || !(is_new() || is_unmistakable()) {
        return None;
    }
    Some(words::forgotten_neck(name, read.span.start))
}

/// The name in `Name/Arity` or `Name//Arity`, or in the first of a list or a sequence of them.
fn first_indicated(machine: &Machine, term: Cell) -> Option<&str> {
    let heap = &machine.heap;
    let term = match heap.view(term) {
        View::Compound(Atom::LIST | Atom::COMMA, &[first, _]) => first,
        _ => term,
    };
    let term = heap.unpack(term, Atom::COLON).map_or(term, |[_, plain]| plain);
    let [name, arity] =
        heap.unpack(term, Atom::SLASH).or_else(|| heap.unpack(term, Atom::INTEGER_DIVIDE))?;
    arity.as_small().and(machine.name_of(name)).map(|name| name.0)
}

/// Whether some line of the text begins with this name, as a clause for it would.
fn defines(text: &str, name: &str) -> bool {
    let mut rests = text.lines().filter_map(|line| line.trim_start().strip_prefix(name));
    !name.is_empty() && rests.any(|rest| rest.is_empty() || rest.starts_with(['(', ' ', ':', '.']))
}
