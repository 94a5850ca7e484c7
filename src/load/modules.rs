//! The primitives under `load/modules.pl`: imports, and declarations about predicates.

use super::sources::stored;
use super::unloading::empty_module;
use crate::builtins::database::{expect_head, expect_indicator};
use crate::compile::PredicateId;
use crate::database::Definition;
use crate::machine::{Builtin, Machine, builtin};
use crate::messages::loading as words;
use crate::syntax::{Dialect, Quotes};
use crate::term::{Atom, Cell, Fallible, Fault, View};

pub const BUILTINS: &[Builtin] = &[
    builtin("$enter_module(+Declared, -Module)", "", enter_module),
    builtin("$empty_module(+Module)", "", |machine, arguments| {
        let module = machine.expect_atom(arguments[0])?;
        if module == Atom::SYSTEM || module == Atom::USER {
            return Fault::Permission("modify", "module", arguments[0]).raise();
        }
        empty_module(machine, module);
        machine.loader.forget_module(module);
        Ok(true)
    }),
    builtin("$release_files(+Module, -Files)", "", |machine, arguments| {
        let module = machine.expect_atom(arguments[0])?;
        let files = machine.loader.files.release(module);
        machine.unify_list(arguments[1], files.iter().map(|&it| Cell::count(it as usize)).collect())
    }),
    builtin("$make_temporary(+Module)", "", |machine, arguments| {
        let module = machine.expect_atom(arguments[0])?;
        machine.loader.module_mut(module).is_temporary = true;
        Ok(true)
    }),
    builtin("$is_temporary(+Module)", "", |machine, arguments| {
        let module = machine.loader.module(machine.expect_atom(arguments[0])?);
        Ok(module.is_some_and(|module| module.is_temporary))
    }),
    builtin("$module_files(?File, ?Module, -Pairs)", "", module_files),
    builtin("$export(+Module, +Export, +Place)", "", |machine, arguments| {
        let module = machine.expect_atom(arguments[0])?;
        let export = stored(machine, arguments[1])?;
        let place = stored(machine, arguments[2])?;
        machine.loader.add_export(module, export, place);
        Ok(true)
    }),
    builtin("$note_library(+Module, +Library)", "", |machine, arguments| {
        let module = machine.expect_atom(arguments[0])?;
        let library = stored(machine, arguments[1])?;
        machine.loader.add_library(module, library);
        Ok(true)
    }),
    builtin("$libraries(+Module, -Libraries)", "", |machine, arguments| {
        let module = machine.expect_atom(arguments[0])?;
        let Machine { loader, heap, .. } = machine;
        let libraries = loader.module(module).into_iter().flat_map(|module| module.libraries());
        let libraries = libraries.map(|library| heap.unflatten(library)).collect();
        machine.unify_list(arguments[1], libraries)
    }),
    builtin("$exports(+Module, -Exports)", "", exports),
    builtin("$import(+Indicator, +Module)", "", import),
    builtin("$modules(-Modules)", "", |machine, arguments| {
        let modules = machine.database.modules().iter().map(|&module| module.into()).collect();
        machine.unify_list(arguments[0], modules)
    }),
    builtin("$discontiguous(+Indicator)", "", |machine, arguments| {
        let predicate = declare(machine, arguments[0])?;
        machine.database[predicate].discontiguous = true;
        Ok(true)
    }),
    builtin("$multifile(+Indicator)", "", |machine, arguments| {
        let predicate = declare(machine, arguments[0])?;
        machine.database[predicate].multifile = true;
        Ok(true)
    }),
    builtin("$meta_predicate(+Head)", "", meta_predicate),
    builtin("$defining_file(+Head, -File)", "", |machine, arguments| {
        let (module, _, functor) = expect_head(machine, arguments[0])?;
        let Some(predicate) = machine.resolve(module, functor) else { return Ok(false) };
        let files = &machine.loader.files;
        let file =
            machine.database[predicate].live_clauses().find_map(|it| files.get(it.1.origin.file));
        let owner = file.map(|file| Cell::count(file.owner as usize));
        Ok(owner.is_some_and(|owner| machine.unify(arguments[1], owner)))
    }),
];

/// `File-Module` for each module that a file declares, if that agrees with the bound arguments.
fn module_files(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let Machine { loader, heap, .. } = machine;
    let names: Vec<Atom> = match (arguments[0].as_small(), arguments[1].as_atom()) {
        (_, Some(name)) => vec![name],
        (Some(file), _) => {
            let file = u32::try_from(file).ok().and_then(|file| loader.files.get(file));
            file.map_or(Vec::new(), |file| file.ties.modules.clone())
        }
        _ => loader.modules().map(|(name, _)| name).collect(),
    };
    let pairs = names.into_iter().filter_map(|name| {
        let pair = [Cell::count(loader.module(name)?.file? as usize), name.into()];
        let mut parts = pair.iter().zip(arguments);
        let agrees = parts.all(|(part, wanted)| wanted.is_variable() || part == wanted);
        agrees.then(|| heap.compound(Atom::MINUS, &pair))
    });
    let pairs = pairs.collect();
    machine.unify_list(arguments[2], pairs)
}

/// `Export-Place` for each export of a module.
fn exports(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let module = machine.expect_atom(arguments[0])?;
    let Machine { loader, heap, .. } = machine;
    let exports = loader.module(module).into_iter().flat_map(|module| module.exports());
    let pairs = exports.map(|parts| {
        let pair = parts.map(|part| heap.unflatten(part));
        heap.compound(Atom::MINUS, &pair)
    });
    let pairs = pairs.collect();
    machine.unify_list(arguments[1], pairs)
}

/// Makes the rest of the file a module, whose operators and quotes are its own.
fn enter_module(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let declared = machine.expect_atom(arguments[0])?;
    let module = machine.loader.current()?.chosen_module.unwrap_or(declared);
    if module == Atom::SYSTEM {
        return Fault::Permission("create", "module", module.into()).raise();
    }
    // A module that loads a file under its own name takes that file as a part of itself.
    if let [.., outer, load] = &machine.loader.open[..]
        && load.chosen_module == Some(outer.module)
        && outer.outer_syntax.is_some()
    {
        return Ok(machine.unify(arguments[1], module.into()));
    }
    machine.loader.current()?.module = machine.atoms.pin(module);
    let file = machine.loader.current()?.file;
    machine.loader.declare_module(module, file);
    if module != Atom::USER {
        machine.enter_module_syntax()?;
        let Dialect { double_quotes, back_quotes, .. } = Dialect::new(machine.flags.iso);
        let double_quotes = if machine.flags.strict { Quotes::Atom } else { double_quotes };
        machine.flags.double_quotes = double_quotes;
        machine.flags.back_quotes = back_quotes;
    }
    Ok(machine.unify(arguments[1], module.into()))
}

/// The predicate of a declaration. From now on a call fails if it has no clauses.
fn declare(machine: &mut Machine, indicator: Cell) -> Fallible<PredicateId> {
    let (module, functor) = expect_indicator(machine, indicator)?;
    let predicate = machine.own_predicate(module, functor)?;
    if machine.database[predicate].definition == Definition::None {
        machine.define(predicate, Definition::Static);
    }
    Ok(predicate)
}

/// Makes `From:Name/Arity` known in a module, unless that defines its own.
fn import(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (from, functor) = expect_indicator(machine, arguments[0])?;
    let into = machine.expect_atom(arguments[1])?;
    let exported = machine.predicate(from, functor);
    let own = machine.own_predicate(into, functor)?;
    match machine.database[own].definition {
        Definition::None if own != exported => machine.define(own, Definition::Import(exported)),
        Definition::Import(other) if other != exported => {
            let other = machine.database.key(other).0;
            if machine.resolve(other, functor) != machine.resolve(from, functor) {
                return words::import_clash(machine, arguments[0], other).raise();
            }
        }
        _ => {}
    }
    Ok(true)
}

fn meta_predicate(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (module, head, functor) = expect_head(machine, arguments[0])?;
    let mut mask = 0;
    for (index, &mode) in machine.heap.arguments(head).iter().enumerate() {
        let is_meta = match machine.heap.view(mode) {
            View::Integer(0..=9) => true,
            View::Atom(mode) => matches!(mode, Atom::COLON | Atom::CARET | Atom::INTEGER_DIVIDE),
            View::Variable(_) => return Fault::Instantiation.raise(),
            _ => return Fault::Domain("meta_argument_specifier", mode).raise(),
        };
        if is_meta {
            mask |= 1u32.checked_shl(index as u32).ok_or(Fault::Representation("max_arity"))?;
        }
    }
    let predicate = machine.own_predicate(module, functor)?;
    machine.database[predicate].meta_arguments = mask;
    machine.unlink(predicate);
    Ok(true)
}
