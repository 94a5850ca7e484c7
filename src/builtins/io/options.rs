//! Lists of options for reading terms, writing them and making flags.

use super::lacking_option;
use crate::builtins::dicts::option_list;
use crate::machine::Machine;
use crate::term::{Atom, Cell, Fallible, Fault, View};

/// The name and the value of each option in a list, with ISO's errors for this kind of option.
/// Outside ISO, one that means nothing to SWI-Prolog either is dropped, as it is there.
pub fn named_options(
    machine: &mut Machine,
    list: Cell,
    kind: &'static str,
    known: &[&'static str],
) -> Fallible<Vec<(&'static str, Cell, Cell)>> {
    let mut options = Vec::new();
    let list = option_list(machine, list)?;
    let elements = machine.heap.elements(list)?;
    if elements.iter().any(|element| element.is_variable()) {
        return Fault::Instantiation.raise();
    }
    for option in elements {
        let (name, value) = match option.as_atom() {
            // A bare name, such as `quoted`, switches its option on.
            Some(name) if !machine.flags.iso && known.contains(&machine.atoms.text(name)) => {
                (machine.atoms.text(name), Atom::TRUE.into())
            }
            _ => machine.split_option(option)?.ok_or(Fault::Domain(kind, option))?,
        };
        match known.iter().find(|known| **known == name) {
            Some(name) => options.push((*name, value, option)),
            None if machine.flags.iso => return Fault::Domain(kind, option).raise(),
            None if is_lacking(machine, name, value) => return Err(lacking_option(kind, option)),
            None => {}
        }
    }
    Ok(options)
}

/// SWI-Prolog's options for reading and writing terms that we lack, each with the value, if any,
/// that asks for what we do anyway.
const LACKING: &[(&str, &str)] = &[
    ("attributes", "ignore"),
    ("back_quotes", "codes"),
    ("backquoted_string", "false"),
    ("brace_terms", "false"),
    ("character_escapes", "true"),
    ("character_escapes_unicode", "false"),
    ("no_lists", "false"),
    ("portray_goal", ""),
    ("quasi_quotations", ""),
    ("quote_non_ascii", "false"),
    ("subterm_positions", ""),
    ("var_prefix", "false"),
];

fn is_lacking(machine: &Machine, name: &str, value: Cell) -> bool {
    let value = value.as_atom().map(|atom| usual_word(machine, atom));
    LACKING.iter().any(|&(lacking, usual)| lacking == name && value != Some(usual))
}

/// The text of a value, with `true` for `on` and `false` for `off` outside ISO.
pub fn usual_word(machine: &Machine, value: Atom) -> &str {
    match machine.atoms.text(value) {
        "on" if !machine.flags.iso => "true",
        "off" if !machine.flags.iso => "false",
        word => word,
    }
}

/// Which of the words an option's value is.
pub fn option_word(
    machine: &Machine,
    value: Cell,
    words: &[&str],
    otherwise: Fault,
) -> Fallible<usize> {
    match machine.heap.view(value) {
        View::Variable(_) => Fault::Instantiation.raise(),
        View::Atom(atom) => {
            words.iter().position(|word| *word == usual_word(machine, atom)).ok_or(otherwise.into())
        }
        _ => otherwise.raise(),
    }
}
