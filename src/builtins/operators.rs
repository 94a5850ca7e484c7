//! What a program can do to its own syntax: operators, character conversions and grammar rules.

use super::text::character_of;
use super::{Builtin, builtin};
use crate::machine::Machine;
use crate::syntax::{Fixity, Operator, Specifier, translate_grammar_body, translate_grammar_rule};
use crate::term::{Atom, Cell, Fallible, Fault, Tag, View};

pub const BUILTINS: &[Builtin] = &[
    builtin(
        "op(+Priority, +Specifier, +Names)",
        "Makes the names operators; priority 0 removes them.",
        op,
    ),
    builtin("$operators(?Priority, ?Specifier, ?Name, -Operators)", "", |machine, arguments| {
        let module = qualifier(machine, arguments[2]);
        machine.with_syntax_of(module, |machine| operators(machine, arguments))
    }),
    builtin(
        "char_conversion(+From, +To)",
        "While the flag char_conversion is on, read/1 takes From outside quotes as To.",
        char_conversion,
    ),
    builtin("$char_conversions(?From, ?To, -Pairs)", "", char_conversions),
    builtin("$grammar_rule(+Rule, -Clause)", "", |machine, arguments| {
        let clause = translate_grammar_rule(&mut machine.heap, &mut machine.atoms, arguments[0])?;
        Ok(machine.unify(arguments[1], clause))
    }),
    builtin("$grammar_body(+Body, ?List, ?Rest, -Goal)", "", grammar_body),
];

/// The module in `Module:Name`.
fn qualifier(machine: &Machine, name: Cell) -> Option<Atom> {
    machine.heap.unpack::<2>(name, Atom::COLON).and_then(|[module, _]| module.as_atom())
}

fn unqualified(machine: &Machine, name: Cell) -> Cell {
    machine
        .heap
        .unpack(name, Atom::COLON)
        .filter(|_| !machine.flags.iso)
        .map_or(name, |[_, name]| name)
}

fn specifier(machine: &Machine, term: Cell) -> Fallible<Specifier> {
    let specifier = Specifier::named(machine.atoms.text(machine.expect_atom(term)?));
    Ok(specifier.ok_or(Fault::Domain("operator_specifier", term))?)
}

fn op(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let names = unqualified(machine, arguments[2]);
    if arguments[0].is_variable() || arguments[1].is_variable() {
        return Fault::Instantiation.raise();
    }
    let names = if names.is(Tag::Atom) { vec![names] } else { machine.heap.elements(names)? };
    let names = names.into_iter().map(|name| {
        let module = qualifier(machine, name).or(qualifier(machine, arguments[2]));
        Ok((module, machine.expect_atom(unqualified(machine, name))?))
    });
    let names = names.collect::<Fallible<Vec<_>>>()?;
    let priority @ 0..=1200 = machine.expect_integer(arguments[0])? else {
        return Fault::Domain("operator_priority", arguments[0]).raise();
    };
    let specifier = specifier(machine, arguments[1])?;
    for &(_, name) in &names {
        let allowed = match name {
            Atom::COMMA => return Fault::Permission("modify", "operator", name.into()).raise(),
            Atom::NIL | Atom::CURLY => !machine.flags.iso && specifier.fixity() == Fixity::Postfix,
            _ if priority == 0 => true,
            Atom::BAR => specifier.fixity() == Fixity::Infix && priority > 1000,
            _ => !(machine.flags.iso && machine.operators.has_rival(name, specifier)),
        };
        if !allowed {
            return Fault::Permission("create", "operator", name.into()).raise();
        }
    }
    for (module, name) in names {
        machine.define_operator(module, name, Operator { priority: priority as u16, specifier });
    }
    Ok(true)
}

/// The definitions that match, as `op(Priority, Specifier, Name)` with the name as it was asked.
fn operators(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let priority = arguments[0];
    let name = unqualified(machine, arguments[2]);
    if !priority.is_variable() && !matches!(priority.as_small(), Some(0..=1200)) {
        return Fault::Domain("operator_priority", priority).raise();
    }
    let wanted =
        (!arguments[1].is_variable()).then(|| specifier(machine, arguments[1])).transpose()?;
    let named = (!name.is_variable()).then(|| machine.expect_atom(name)).transpose()?;
    let mut matching: Vec<_> = match named {
        Some(name) => machine.operators.named(name).map(|operator| (name, operator)).collect(),
        None => machine.operators.iter().collect(),
    };
    matching.retain(|(_, operator)| wanted.is_none_or(|it| it == operator.specifier));
    let mut found = Vec::new();
    for (name, operator) in matching {
        let specifier = machine.atom(operator.specifier.name());
        let name = match machine.heap.unpack(arguments[2], Atom::COLON) {
            Some([module, _]) => machine.heap.compound(Atom::COLON, &[module, name.into()]),
            None => name.into(),
        };
        found.push(
            machine.structure("op", &[Cell::small(operator.priority.into()), specifier, name]),
        );
    }
    machine.unify_list(arguments[3], found)
}

/// Codes are not characters here.
fn character(machine: &Machine, term: Cell) -> Option<char> {
    character_of(machine, term.as_atom()?.into())
}

fn char_conversion(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    if arguments.iter().any(|argument| argument.is_variable()) {
        return Fault::Instantiation.raise();
    }
    let pair = character(machine, arguments[0]).zip(character(machine, arguments[1]));
    let (from, to) = pair.ok_or(Fault::Representation("character"))?;
    if from == to {
        machine.operators.conversions.shift_remove(&from);
    } else {
        machine.operators.conversions.insert(from, to);
    }
    Ok(true)
}

/// The conversions that change a character, as `From-To`.
fn char_conversions(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let is_wrong = |term: &&Cell| !term.is_variable() && character(machine, **term).is_none();
    if let Some(&culprit) = arguments[..2].iter().find(is_wrong) {
        return Fault::Type("character", culprit).raise();
    }
    let pairs = machine.operators.conversions.iter().map(|(&from, &to)| {
        machine.heap.compound(Atom::MINUS, &[from, to].map(|it| machine.atoms.character(it).into()))
    });
    let pairs = pairs.collect();
    machine.unify_list(arguments[2], pairs)
}

/// The goal for `phrase/3`. Only the lists' first cells are checked, so that a call is cheap.
fn grammar_body(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let body = arguments[0];
    let list = arguments[1];
    let rest = arguments[2];
    if body.is_variable() {
        return Fault::Instantiation.raise();
    }
    let goal = translate_grammar_body(&mut machine.heap, &mut machine.atoms, body, list, rest)?;
    let is_list = |term: &Cell| term.is_variable() || term.is(Tag::List) || *term == Cell::NIL;
    match [list, rest].into_iter().find(|term| !is_list(term)) {
        // A string here is a slip in any program.
        Some(culprit)
            if matches!(machine.heap.view(culprit), View::String(_))
                || !phrase_takes_any_state(machine) =>
        {
            Fault::Type("list", culprit).raise()
        }
        _ => Ok(machine.unify(arguments[3], goal)),
    }
}

/// Once either of two libraries is imported, SWI-Prolog compiles `phrase/3` away and its test for
/// lists with it. Programs then pass any state through a grammar.
#[cold]
fn phrase_takes_any_state(machine: &mut Machine) -> bool {
    let names = ["apply_macros", "clpfd"].map(|name| Cell::from(machine.atoms.intern(name)));
    let Machine { database, loader, flags, .. } = machine;
    let modules = database.modules().iter().filter_map(|&module| loader.module(module));
    let mut imports = modules.flat_map(|module| module.libraries());
    !flags.iso && imports.any(|import| names.iter().any(|name| import.contains(name)))
}
