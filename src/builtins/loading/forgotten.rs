//! Facts that are directives with their `:-` forgotten, as in `dynamic seen/1.`
//!
//! Programs have facts of their own such as `table(kitchen)` and `module(cs101, logic)`, so the
//! name alone tells little: the arguments must be those of the directive too.

use crate::host::Encoding;
use crate::machine::Machine;
use crate::syntax::{Diagnostic, Read, Span};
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
    let (inner, inner_arity) = machine.name_of(first).map_or(("", 0), |it| (it.0, it.1.len()));
    let is_operator =
        || !read.span.of(text).strip_prefix(name).is_none_or(|rest| rest.starts_with('('));
    let is_directive = match (name, arguments.len()) {
        ("dynamic" | "discontiguous" | "multifile" | "thread_local" | "module_transparent", 1)
        | ("table" | "public" | "export" | "arithmetic_function", 1) => {
            is_operator() || starts_with_indicator(machine, first)
        }
        ("meta_predicate" | "initialization" | "use_module" | "ensure_loaded" | "reexport", 1)
        | ("use_module" | "reexport" | "load_files", 2)
        | ("begin_tests", 1 | 2)
        | ("end_tests" | "style_check", 1)
        | ("create_prolog_flag", 3) => !first.is_variable(),
        ("initialization", 2) => machine.name_of(arguments[1]) == Some(("main", &[])),
        ("module", 2) => starts_with_indicator(machine, arguments[1]),
        ("consult" | "include", 1) => {
            inner.ends_with(".pl") || (inner, inner_arity) == ("library", 1)
        }
        ("encoding", 1) => read.span.start < 3 && Encoding::named(inner).is_some(),
        // For these two the standard asks for a permission error.
        ("op", 3) => !machine.flags.iso && first.as_small().is_some(),
        ("set_prolog_flag", 2) => !machine.flags.iso,
        _ => false,
    };
    let functor = machine.heap.functor(read.term).filter(|_| is_directive)?;
    let own = machine.database.find(module, functor);
    if own.is_some_and(|own| machine.database[own].has_clauses()) {
        return None;
    }
    let start = Span::new(read.span.start, read.span.start + name.len());
    let mut warning =
        Diagnostic::warning("this directive lacks its `:-`").at(start, "expected `:-` before this");
    warning
        .notes
        .push(format!("as written it is a fact about `{name}`; it was run as the directive"));
    Some(warning.with_help(format!("write `:- {name} ...`, as other Prologs require")))
}

/// Whether it is `Name/Arity` or `Name//Arity`, or a list or a sequence that begins with one.
fn starts_with_indicator(machine: &Machine, term: Cell) -> bool {
    let heap = &machine.heap;
    let term = match heap.view(term) {
        View::Compound(Atom::DOT | Atom::COMMA, &[first, _]) => first,
        _ => term,
    };
    let term = heap.unpack(term, Atom::COLON).map_or(term, |[_, plain]| plain);
    let parts = heap.unpack(term, Atom::SLASH).or_else(|| heap.unpack(term, Atom::INTEGER_DIVIDE));
    parts.is_some_and(|[name, arity]| heap.functor(name).is_some() && arity.as_small().is_some())
}
