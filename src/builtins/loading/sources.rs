//! The primitives that read source files, and open and close their loads.

use super::clauses::current;
use crate::builtins::io::file_fault;
use crate::builtins::text::{Form, match_text, text_of};
use crate::database::{Definition, File};
use crate::host::{Encoding, Location, decode_source};
use crate::machine::{Builtin, Load, Machine, Reading, builtin};
use crate::syntax::{Diagnostic, Span, Text};
use crate::term::{Cell, Fallible, Fault, Set};
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

pub const BUILTINS: &[Builtin] = &[
    builtin("$read_source(+Path, +Encoding, +Owner, -File)", "", read_file),
    builtin("$typed_source(+Text, -File)", "", |machine, arguments| {
        let text = Text::new(Some("user".into()), text_of(machine, arguments[0])?.to_string());
        // A path of its own each time, so that it replaces only the predicates that it defines.
        let path = Some(format!("user_{}", machine.database.files().count()).into());
        let number = machine.database.add_file(File { text, path, modified: None, owner: 0 });
        Ok(machine.unify(arguments[1], Cell::count(number as usize)))
    }),
    builtin("$first_path(+Name, -Path)", "", |machine, arguments| {
        let Ok(location) = machine.host.locate(&*text_of(machine, arguments[0])?) else {
            return Ok(false);
        };
        let first = machine.host.first_path(location);
        match_text(machine, arguments[1], Form::Atom, &first.path().to_string_lossy())
    }),
    builtin("$sources(-Sources)", "", sources),
    builtin("$source_path(+File, -Path)", "", |machine, arguments| {
        let file = machine.database.file(number(machine, arguments[0])?);
        let Some(path) = file.and_then(|file| file.path.clone()) else { return Ok(false) };
        let path = machine.atom(&path.to_string_lossy());
        Ok(machine.unify(arguments[1], path))
    }),
    builtin("$open_load(+File, +Module, -Depth)", "", open_load),
    builtin("$close_load(+Depth)", "", |machine, arguments| {
        let depth = machine.expect_count(arguments[0])?;
        match machine.loads.open.get(depth) {
            Some(load) if load.defined.is_empty() => machine.database.drop_file(load.file),
            Some(load) if !load.has_sources => machine.database.drop_long_text(load.file),
            _ => {}
        }
        machine.close_loads(depth);
        Ok(true)
    }),
    builtin("$include(+File)", "", |machine, arguments| {
        let reading = reading(machine, arguments[0])?;
        let load = current(machine)?;
        load.includers.push(std::mem::replace(&mut load.reading, reading));
        Ok(true)
    }),
    builtin("$is_open(+Path)", "", |machine, arguments| {
        let path = PathBuf::from(&*text_of(machine, arguments[0])?);
        let loads = machine.loads.open.iter();
        let readings = loads.flat_map(|load| load.includers.iter().chain([&load.reading]));
        let mut files = readings.filter_map(|reading| machine.database.file(reading.file));
        Ok(files.any(|file| file.path.as_ref() == Some(&path)))
    }),
    builtin("$loading(-Owner, -Module, -Place)", "", |machine, arguments| {
        let Some(Load { file, module, reading, span, .. }) = machine.loads.open.last() else {
            return Ok(false);
        };
        let (owner, module) = (Cell::count(*file as usize), Cell::atom(*module));
        let place = [reading.file as usize, span.start, span.end].map(Cell::count);
        let parts = [owner, module, machine.structure("at", &place)];
        Ok(parts.into_iter().zip(arguments).all(|(part, &wanted)| machine.unify(wanted, part)))
    }),
    builtin("$source_line(+File, +Offset, -Line)", "", |machine, arguments| {
        let text = reading(machine, arguments[0])?.text;
        let line = text.lines().locate(&text.text, machine.expect_count(arguments[1])?).0;
        Ok(machine.unify(arguments[2], Cell::count(line)))
    }),
    builtin("$style(+Style, +Checked)", "", |machine, arguments| {
        let is_singleton = arguments[0] == machine.atom("singleton");
        match machine.loads.open.last_mut() {
            Some(load) if is_singleton => load.checks_singletons = arguments[1] == Cell::TRUE,
            Some(load) => load.checks_contiguity = arguments[1] == Cell::TRUE,
            None => {}
        }
        Ok(true)
    }),
    builtin(
        "encoding(+Name)",
        "As a directive, names the file's encoding.",
        |machine, arguments| {
            let name = machine.atoms.text(machine.expect_atom(arguments[0])?);
            Ok(Encoding::named(name)
                .map(|_| true)
                .ok_or(Fault::Domain("encoding", arguments[0]))?)
        },
    ),
];

fn number(machine: &Machine, term: Cell) -> Fallible<u32> {
    Ok(u32::try_from(machine.expect_count(term)?).unwrap_or(0))
}

fn reading(machine: &Machine, term: Cell) -> Fallible<Reading> {
    let file = number(machine, term)?;
    let text = machine.database.file(file).ok_or(Fault::Existence("source", term))?.text.clone();
    Ok(Reading { file, text, position: 0, counted: 0, line: 1 })
}

/// Reads and decodes a file, and gives its number. An owner of 0 means that none includes it.
pub fn read_source(
    machine: &mut Machine,
    path: PathBuf,
    name: String,
    encoding: Option<Encoding>,
    owner: u32,
) -> io::Result<u32> {
    let location = machine.host.first_path(Location::granted(&path)?);
    let (path, modified) = (location.path().into(), location.modified().ok());
    let decoded = decode_source(&location.read(machine.spare_bytes() / 2)?, encoding);
    let text = Text::new(Some(name), decoded.text);
    let warning = decoded.warning.map(Diagnostic::warning);
    machine.loads.notices.extend(warning.map(|warning| (warning, Some(Arc::clone(&text)))));
    Ok(machine.database.add_file(File { text, path: Some(path), modified, owner }))
}

/// Erases the clauses that a file and its included files gave.
fn unload(machine: &mut Machine, owner: u32) {
    let owned = machine.database.files().filter(|file| file.1.owner == owner);
    let owned: Set<u32> = owned.map(|file| file.0).collect();
    for predicate in machine.database.ids() {
        let count = machine.database[predicate].clause_count();
        machine.erase_clauses(predicate, |clause| owned.contains(&clause.origin.file));
        let entry = &machine.database[predicate];
        let is_declared = entry.definition == Definition::Dynamic || entry.multifile;
        if count > 0 && entry.clause_count() == 0 && !is_declared {
            let entry = &mut machine.database[predicate];
            (entry.meta_arguments, entry.discontiguous) = (0, false);
            machine.define(predicate, Definition::None);
        }
    }
}

fn read_file(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (name, encoding) = (text_of(machine, arguments[0])?, text_of(machine, arguments[1])?);
    let named = || Encoding::named(&encoding).ok_or(Fault::Domain("encoding", arguments[1]));
    let encoding = (!encoding.is_empty()).then(named).transpose()?;
    let owner = number(machine, arguments[2])?;
    let file = machine.host.locate(&*name).and_then(|location| {
        let name = location.path();
        let name = name.strip_prefix(machine.host.locate(".")?.path()).unwrap_or(name);
        let name = name.to_string_lossy().into();
        read_source(machine, location.path().into(), name, encoding, owner)
    });
    let file = file.map_err(|error| match error.kind() {
        io::ErrorKind::OutOfMemory => Fault::Resource("memory").into(),
        _ => file_fault("open", "source_sink", arguments[0], &error),
    })?;
    Ok(machine.unify(arguments[3], Cell::count(file as usize)))
}

/// `source(File, Owner, Path, HasChanged)` for each file that was read from a path.
fn sources(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let files = machine.database.files().filter_map(|(number, file)| {
        let path = file.path.clone().filter(|path| path.is_absolute())?;
        let now = machine.host.locate(&path).and_then(|file| file.modified()).ok();
        Some(([number, file.owner], path, now.is_some() && now != file.modified))
    });
    let files = files.collect::<Vec<_>>().into_iter().map(|(numbers, path, has_changed)| {
        let [file, owner] = numbers.map(|number| Cell::count(number as usize));
        let words = [&*path.to_string_lossy(), &has_changed.to_string()].map(|it| machine.atom(it));
        machine.structure("source", &[file, owner, words[0], words[1]])
    });
    let files = files.collect();
    machine.unify_list(arguments[0], files)
}

fn open_load(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let (reading, module) = (reading(machine, arguments[0])?, machine.expect_atom(arguments[1])?);
    if machine.database.file(reading.file).is_some_and(|file| file.path.is_some()) {
        unload(machine, reading.file);
    }
    machine.trace_back(None);
    let outer = machine.loads.open.last();
    let load = Load {
        file: reading.file,
        module: machine.atoms.pin(module),
        reading,
        includers: Vec::new(),
        span: Span::default(),
        goals: Vec::new(),
        defined: Default::default(),
        previous: None,
        has_sources: false,
        checks_singletons: outer.is_none_or(|outer| outer.checks_singletons),
        checks_contiguity: outer.is_none_or(|outer| outer.checks_contiguity),
        outer_syntax: None,
        caller: machine.backtrace.first().copied(),
    };
    machine.loads.open.push(load);
    Ok(machine.unify(arguments[2], Cell::count(machine.loads.open.len() - 1)))
}
