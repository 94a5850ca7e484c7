//! The primitives that read source files, and open and close their loads.

use super::files::{File, TYPED};
use super::state::{Load, Reading};
use super::unloading::{erase_file, restore_places, unload};
use crate::builtins::io::{file_fault, input_stream, open_stream, read_more};
use crate::builtins::text::{Form, match_text, text_of};
use crate::host::{Encoding, Location, StreamId, decode_source};
use crate::machine::{Builtin, Machine, builtin};
use crate::messages::loading as words;
use crate::syntax::{Span, Text};
use crate::term::{Attributes, Cell, Fallible, Fault};
use std::io;
use std::path::{Path, PathBuf};

pub const BUILTINS: &[Builtin] = &[
    builtin("$read_source(+Path, +Encoding, +Owner, -File)", "", read_file),
    builtin("$stream_source(+Stream, +Name, -File)", "", stream_source),
    builtin("$typed_source(-File)", "", typed_source),
    builtin("$is_source(+Name)", "", |machine, arguments| {
        let location = machine.host.locate_source(&*text_of(machine, arguments[0])?);
        Ok(location.is_ok_and(|location| machine.host.has_source(&location)))
    }),
    builtin("$near_source(+Name, -Near)", "", |machine, arguments| {
        let location = machine.host.locate_source(&*text_of(machine, arguments[0])?);
        let Some(near) = location.ok().and_then(|it| it.near_source()) else { return Ok(false) };
        match_text(machine, arguments[1], Form::Atom, &near)
    }),
    builtin("$named_source(+Path, -File)", "", |machine, arguments| {
        let path = PathBuf::from(&*text_of(machine, arguments[0])?);
        let number = machine.loader.files.named(&path).map(|number| number as usize);
        Ok(number.is_some_and(|number| machine.unify(arguments[1], Cell::count(number))))
    }),
    builtin("$erase_file(+File)", "", |machine, arguments| {
        let file = reading(machine, arguments[0])?.file;
        let owner = machine.loader.files.get(file).map(|file| file.owner);
        if owner != Some(file) || machine.loader.open.iter().any(|load| load.file == file) {
            return words::still_loading(arguments[0]).raise();
        }
        unload(machine, file);
        Ok(true)
    }),
    builtin("$first_path(+Name, -Path)", "", |machine, arguments| {
        let Ok(location) = machine.host.locate_source(&*text_of(machine, arguments[0])?) else {
            return Ok(false);
        };
        let first = machine.host.first_path(location);
        match_text(machine, arguments[1], Form::Atom, &first.path().to_string_lossy())
    }),
    builtin("$has_changed(+File)", "", |machine, arguments| {
        let file = machine.loader.files.get(number(machine, arguments[0])?);
        Ok(file.is_some_and(|file| has_changed(machine, file)))
    }),
    builtin("$is_stale(+File)", "", |machine, arguments| {
        let file = machine.loader.files.get(number(machine, arguments[0])?);
        Ok(file.is_some_and(|file| file.ties.is_stale))
    }),
    builtin("$note_asked(+File)", "", |machine, arguments| {
        let file = reading(machine, arguments[0])?.file;
        machine.loader.note_asked(file);
        Ok(true)
    }),
    builtin("$sources(-Sources)", "", sources),
    builtin("$source_path(+File, -Path)", "", |machine, arguments| {
        let file = machine.loader.files.get(number(machine, arguments[0])?);
        let Some(path) = file.and_then(|file| file.path.clone()) else { return Ok(false) };
        let path = machine.atom(&path.to_string_lossy());
        Ok(machine.unify(arguments[1], path))
    }),
    builtin("$open_load(+File, +Module, +IsChosen, -Depth)", "", open_load),
    builtin("$close_load(+Depth)", "", close_load),
    builtin("$loaded_into(+File, -Modules)", "", |machine, arguments| {
        let file = machine.loader.files.get(number(machine, arguments[0])?);
        let modules =
            file.iter().flat_map(|file| &file.ties.loaded_into).map(|&module| module.into());
        machine.unify_list(arguments[1], modules.collect())
    }),
    builtin("$add_initialization(+Goal)", "", |machine, arguments| {
        let goal = stored(machine, arguments[0])?;
        machine.loader.add_initialization(goal);
        Ok(true)
    }),
    builtin("$take_initialization(-Goals)", "", |machine, arguments| {
        let goals = machine.loader.take_initialization();
        machine.room(goals.iter().map(Vec::len).sum())?;
        let goals = goals.iter().map(|goal| machine.heap.unflatten(goal)).collect();
        machine.unify_list(arguments[0], goals)
    }),
    builtin("$set_main_goal(+Goal)", "", |machine, arguments| {
        machine.loader.main_goal = Some(stored(machine, arguments[0])?);
        Ok(true)
    }),
    builtin("$take_main_goal(-Goal)", "", |machine, arguments| {
        let Some(goal) = machine.loader.main_goal.take() else { return Ok(false) };
        machine.room(goal.len())?;
        let goal = machine.heap.unflatten(&goal);
        Ok(machine.unify(arguments[0], goal))
    }),
    builtin("$note_lacking(+Family)", "", |machine, arguments| {
        let family = stored(machine, arguments[0])?;
        Ok(machine.loader.note_lacking(family))
    }),
    builtin("$lacks_library", "", |machine, _| Ok(machine.loader.lacks_library())),
    builtin("$include(+File)", "", |machine, arguments| {
        let reading = reading(machine, arguments[0])?;
        let load = machine.loader.current()?;
        load.includers.push(std::mem::replace(&mut load.reading, reading));
        Ok(true)
    }),
    builtin("$is_open(+Path)", "", |machine, arguments| {
        let path = PathBuf::from(&*text_of(machine, arguments[0])?);
        let loads = machine.loader.open.iter();
        let readings = loads.flat_map(|load| load.includers.iter().chain([&load.reading]));
        let mut files = readings.filter_map(|reading| machine.loader.files.get(reading.file));
        Ok(files.any(|file| file.path.as_ref() == Some(&path)))
    }),
    builtin("$loading(-Owner, -Module, -Place)", "", |machine, arguments| {
        let Some(Load { file, module, reading, span, .. }) = machine.loader.open.last() else {
            return Ok(false);
        };
        let owner = Cell::count(*file as usize);
        let module = Cell::atom(*module);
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
        match machine.loader.open.last_mut() {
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

/// A flat copy of a term, for the loader to keep.
pub(super) fn stored(machine: &mut Machine, term: Cell) -> Fallible<Vec<Cell>> {
    let flat = machine.flattener.flatten(&mut machine.heap, term, Attributes::Drop);
    machine.room(flat.len())?;
    machine.note_stored();
    Ok(flat)
}

fn number(machine: &Machine, term: Cell) -> Fallible<u32> {
    Ok(u32::try_from(machine.expect_count(term)?).unwrap_or(0))
}

fn reading(machine: &Machine, term: Cell) -> Fallible<Reading> {
    let file = number(machine, term)?;
    let text = machine.loader.files.get(file).ok_or(Fault::Existence("source", term))?.text.clone();
    Ok(Reading {
        file,
        text,
        position: 0,
        counted: 0,
        line: 1,
        place: Default::default(),
        stream: None,
    })
}

/// Reads a file that the embedder chose, whose `.pl` may be left out, and gives its number.
pub fn read_granted(machine: &mut Machine, given: &Path) -> io::Result<u32> {
    let is_file = |path: &Path| Location::granted(path).is_ok_and(|it| it.is_file());
    let with_extension = given.with_added_extension("pl");
    let path = if !is_file(given) && is_file(&with_extension) { &with_extension } else { given };
    let name = path.to_string_lossy();
    let location = Location::granted(path);
    let near = location.as_ref().ok().cloned();
    location.and_then(|it| read_source(machine, it, name.to_string(), None, 0)).map_err(|error| {
        let near = near.filter(|_| error.kind() == io::ErrorKind::NotFound);
        words::unreadable(&name, &error, near.and_then(|it| it.near_source()))
    })
}

/// Reads and decodes a file, and gives its number. An owner of 0 means that none includes it.
fn read_source(
    machine: &mut Machine,
    location: Location,
    name: String,
    encoding: Option<Encoding>,
    owner: u32,
) -> io::Result<u32> {
    let location = machine.host.first_path(location);
    let path = Some(location.path().into());
    if let Some(read) = &machine.host.source_reader {
        let text = read(location.path()).ok_or(io::ErrorKind::NotFound)?;
        return Ok(machine.loader.files.add(File { path, owner, ..File::new(text) }));
    }
    let modified = location.modified().ok();
    let bytes = location.read(machine.spare_bytes() / 2)?;
    let encoding = encoding.unwrap_or(machine.flags.encoding);
    let text = Text::decoded(Some(name), decode_source(&bytes, encoding));
    Ok(machine.loader.files.add(File { path, modified, owner, ..File::new(text) }))
}

/// Keeps the rest of a stream as the file of that name.
fn stream_source(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let id = input_stream(machine, Some(arguments[0]))?;
    let name = text_of(machine, arguments[1])?;
    while read_more(machine, id)? {}
    let length = machine.host.streams.buffered(id).len();
    let file = take_source(machine, id, length, &name)?;
    Ok(machine.unify(arguments[2], file))
}

/// Keeps standard input up to a line `end_of_file.` as a file.
fn typed_source(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let alias = machine.atom("user_input");
    let id = input_stream(machine, Some(alias))?;
    let mut length = 0;
    loop {
        let rest = &machine.host.streams.buffered(id)[length..];
        if let Some(end) = rest.find('\n') {
            length += end + 1;
            if rest[..end].trim() == "end_of_file." {
                break;
            }
        } else if !read_more(machine, id)? {
            length = machine.host.streams.buffered(id).len();
            machine.host.streams.consume_end(id);
            break;
        }
    }
    let file = take_source(machine, id, length, TYPED)?;
    Ok(machine.unify(arguments[0], file))
}

/// Consumes this much of a stream's buffered text, and gives the number of the file that it makes.
fn take_source(machine: &mut Machine, id: StreamId, length: usize, name: &str) -> Fallible<Cell> {
    machine.room(length / 4)?;
    let stream = open_stream(machine, id);
    let encoding = stream.format().encoding;
    let source = stream.input().map(|input| input.as_source(length, encoding)).unwrap_or_default();
    machine.host.streams.consume(id, length);
    // What is typed has a path of its own each time, and so replaces only what it defines.
    let typed = (name == TYPED).then(|| format!("{TYPED}_{}", machine.database.generation));
    let path = Some(typed.as_deref().unwrap_or(name).into());
    let text = Text::decoded(Some(name.into()), source);
    Ok(Cell::count(machine.loader.files.add(File { path, ..File::new(text) }) as usize))
}

fn read_file(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let name = text_of(machine, arguments[0])?;
    let encoding = text_of(machine, arguments[1])?;
    let named = || Encoding::named(&encoding).ok_or(Fault::Domain("encoding", arguments[1]));
    let encoding = (!encoding.is_empty()).then(named).transpose()?;
    let owner = number(machine, arguments[2])?;
    let file = machine.host.locate_source(&*name).and_then(|location| {
        let name = location.path();
        let name = name.strip_prefix(machine.host.locate_source(".")?.path()).unwrap_or(name);
        let name = name.to_string_lossy().into();
        read_source(machine, location, name, encoding, owner)
    });
    let file = file.map_err(|error| match error.kind() {
        io::ErrorKind::OutOfMemory => Fault::Resource("memory").into(),
        _ => file_fault("open", "source_sink", arguments[0], &error),
    })?;
    Ok(machine.unify(arguments[3], Cell::count(file as usize)))
}

fn has_changed(machine: &Machine, file: &File) -> bool {
    let location = file.path.as_ref().and_then(|path| machine.host.locate(path).ok());
    let now = location.and_then(|location| location.modified().ok());
    now.is_some() && file.modified.is_some() && now != file.modified
}

/// `source(File, Owner, Path, HasChanged)` for each file that was read from a path.
fn sources(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let files = machine.loader.files.iter().filter_map(|(number, file)| {
        let path = file.path.clone().filter(|path| path.is_absolute())?;
        Some(([number, file.owner], path, has_changed(machine, file)))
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
    let reading = reading(machine, arguments[0])?;
    let module = machine.expect_atom(arguments[1])?;
    let ties = machine.loader.files.ties_mut(reading.file);
    let is_reload = std::mem::replace(&mut ties.was_loaded, true);
    ties.is_stale = false;
    ties.asks_for.clear();
    let replaces = machine.loader.files.get(reading.file).is_some_and(File::is_replaceable);
    let places = if is_reload && replaces { erase_file(machine, reading.file) } else { Vec::new() };
    machine.loader.note_asked(reading.file);
    machine.loader.disown_modules(reading.file);
    machine.loader.files.load_into(reading.file, module);
    machine.trace_back(None);
    let outer = machine.loader.open.last();
    let load = Load {
        file: reading.file,
        module: machine.atoms.pin(module),
        chosen_module: (arguments[2] == Cell::TRUE).then_some(module),
        dialect: None,
        is_reload,
        reading,
        includers: Vec::new(),
        span: Span::default(),
        goals: Vec::new(),
        defined: Default::default(),
        previous: None,
        places,
        initialization: Vec::new(),
        has_sources: false,
        checks_singletons: outer.is_none_or(|outer| outer.checks_singletons),
        checks_contiguity: outer.is_none_or(|outer| outer.checks_contiguity),
        outer_syntax: None,
        caller: machine.backtrace.first().copied(),
    };
    machine.loader.push(load);
    Ok(machine.unify(arguments[3], Cell::count(machine.loader.open.len() - 1)))
}

fn close_load(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let depth = machine.expect_count(arguments[0])?;
    if let Some(load) = machine.loader.open.get_mut(depth) {
        let file = load.file;
        let places = std::mem::take(&mut load.places);
        let is_module = load.outer_syntax.is_some();
        if load.defined.is_empty() && !is_module {
            machine.loader.files.drop_newest(file);
        } else if !load.has_sources {
            machine.loader.files.drop_long_text(file);
        }
        restore_places(machine, file, places);
    }
    machine.close_loads(depth);
    Ok(true)
}
