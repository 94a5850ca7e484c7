//! Which values a flag may be given, where Fourport has no setting behind it.
//!
//! A flag of SWI-Prolog's that changes what a program reads, computes or writes is honoured in
//! `flags.rs` or refused here. Any other is kept like a flag of the program's own, because programs
//! set hints such as `optimise` and `gc`.

use super::io::lacking_option;
use super::io::options::{option_word, usual_word};
use crate::machine::Machine;
use crate::term::{Cell, Fallible, Fault, View};

/// SWI-Prolog's flags that have one value here.
pub const FIXED: &[(&str, &str)] = &[
    ("allow_dot_in_atom", "false"),
    ("allow_variable_name_as_functor", "false"),
    ("answer_format", "~p"),
    ("character_escapes", "true"),
    ("character_escapes_unicode", "false"),
    ("clpfd_monotonic", "false"),
    ("cpu_count", "1"),
    ("emulated_dialect", "swi"),
    ("file_name_case_handling", "case_preserving"),
    ("file_name_variables", "false"),
    ("fileerrors", "true"),
    ("float_rounding", "to_nearest"),
    ("float_underflow", "ignore"),
    ("heartbeat", "0"),
    ("max_answers_for_subgoal", "infinite"),
    ("max_table_answer_size", "infinite"),
    ("max_table_subgoal_size", "infinite"),
    ("on_error", "print"),
    ("on_warning", "print"),
    ("prefer_rationals", "false"),
    ("protect_static_code", "false"),
    ("rational_syntax", "compatibility"),
    ("sandboxed_load", "false"),
    ("stream_type_check", "loose"),
    ("table_subsumptive", "false"),
    ("toplevel_mode", "backtracking"),
    ("toplevel_print_anon", "false"),
    ("toplevel_print_factorized", "false"),
    ("toplevel_residue_vars", "false"),
    ("user_flags", "silent"),
    ("var_prefix", "false"),
    ("write_attributes", "ignore"),
];

/// The term for a value of [`FIXED`].
pub fn fixed_value(machine: &mut Machine, text: &str) -> Cell {
    text.parse().map_or_else(|_| machine.atom(text), Cell::small)
}

/// Whether the term is this value of [`FIXED`]. A truth value may be written `on` or `off`.
pub fn means(machine: &mut Machine, value: Cell, held: &str) -> bool {
    value.as_atom().is_some_and(|word| usual_word(machine, word) == held)
        || value == fixed_value(machine, held)
}

pub fn lacking_value(fault: Fault, name: &str, held: &str) -> Box<Fault> {
    Fault::Explained(fault.into(), format!("in Fourport the flag {name} is always {held}")).into()
}

/// The `max_depth` in a value of `answer_write_options`. Its other options must be the usual ones.
pub fn answer_depth(machine: &Machine, list: Cell) -> Fallible<usize> {
    let mut depth = 0;
    for option in machine.heap.elements(list)? {
        let parts = machine.split_option(option)?;
        let (name, value) = parts.ok_or(Fault::Domain("write_option", option))?;
        match (name, value.as_atom().map(|word| usual_word(machine, word))) {
            ("max_depth", _) => depth = machine.expect_count(value)?,
            ("quoted" | "numbervars", Some("true"))
            | ("spacing", Some("next_argument"))
            | ("portray" | "portrayed" | "attributes", _) => {}
            _ => return Err(lacking_option("write_option", option)),
        }
    }
    Ok(depth)
}

const TYPES: &[&str] = &["boolean", "atom", "integer", "float", "term"];

pub fn has_type(machine: &Machine, value: Cell, kind: &str) -> bool {
    match (kind, machine.heap.view(value)) {
        ("boolean", View::Atom(word)) => {
            matches!(machine.atoms.text(word), "true" | "false" | "on" | "off")
        }
        ("atom", View::Atom(_))
        | ("integer", View::Integer(_) | View::Big)
        | ("float", View::Float(_) | View::Integer(_))
        | ("term", _) => true,
        _ => false,
    }
}

/// From the options of `create_prolog_flag/3`: whether a flag that exists is kept, and the flag's
/// type or else `read_only`.
pub fn restriction(
    machine: &Machine,
    initial: Cell,
    options: &[(&str, Cell, Cell)],
) -> Fallible<(bool, Option<&'static str>)> {
    let mut keeps = false;
    let mut is_read_only = false;
    let mut kind = None;
    for &(name, value, option) in options {
        let choose =
            |words| option_word(machine, value, words, Fault::Domain("prolog_flag_option", option));
        match name {
            "keep" => keeps = choose(&["false", "true"])? == 1,
            "access" => is_read_only = choose(&["read_write", "read_only"])? == 1,
            _ => kind = Some(TYPES[choose(TYPES)?]),
        }
    }
    match kind {
        Some(kind) if !has_type(machine, initial, kind) => Fault::Type(kind, initial).raise(),
        _ => Ok((keeps, if is_read_only { Some("read_only") } else { kind })),
    }
}
