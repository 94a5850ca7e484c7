//! Files, time, the environment and the random seed, all through the host.
//!
//! Where files are not granted, tests for them fail and everything else is a permission error.

use super::io::file_fault;
use super::text::{Form, match_text, text_of};
use super::{Builtin, builtin};
use crate::host::{Location, portable, variable_key};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Clock, Fallible, Fault, Random};
use std::io;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

#[rustfmt::skip]
pub const BUILTINS: &[Builtin] = &[
    builtin("exists_file(+File)", "File exists and is not a directory.", |machine, arguments| Ok(machine.host.locate(&*text_of(machine, arguments[0])?).is_ok_and(|file| file.is_file()))),
    builtin("exists_directory(+Directory)", "Directory exists.", |machine, arguments| Ok(machine.host.locate(&*text_of(machine, arguments[0])?).is_ok_and(|file| file.is_directory()))),
    builtin("access_file(+File, +Mode)", "File can be used in Mode: `read`, `write`, `append`, `exist` or `none`.", access_file),
    builtin("delete_file(+File)", "Deletes File.", |machine, arguments| on_file(machine, arguments[0], ["delete", "file"], Location::delete_file).map(|()| true)),
    builtin("rename_file(+Old, +New)", "Gives the file Old the name New.", rename_file),
    builtin("make_directory(+Directory)", "Creates Directory.", |machine, arguments| on_file(machine, arguments[0], ["create", "directory"], Location::make_directory).map(|()| true)),
    builtin("delete_directory(+Directory)", "Deletes an empty Directory.", |machine, arguments| on_file(machine, arguments[0], ["delete", "directory"], Location::delete_directory).map(|()| true)),
    builtin("directory_files(+Directory, -Names)", "Names are the entries of Directory, with `.` and `..`.", directory_files),
    builtin("same_file(+File1, +File2)", "The two paths lead to the same file, perhaps through links.", same_file),
    builtin("read_link(+File, -Link, -Target)", "File is a symbolic link that holds Link, and in the end leads to Target.", read_link),
    builtin("size_file(+File, -Bytes)", "File is Bytes long.", size_file),
    builtin("time_file(+File, -Time)", "File was last changed at Time, in seconds since 1970.", time_file),
    builtin("$absolute_name(+File, -Absolute)", "", absolute_file_name),
    builtin("working_directory(-Old, +New)", "Old is the directory in which relative paths start; changes it to New.", working_directory),
    builtin("tmp_file(+Base, -File)", "File is a new name in the directory for temporary files.", tmp_file),
    builtin("file_base_name(+Path, -Name)", "Name is the last part of Path.", |machine, arguments| path_part(machine, arguments, |path| path.file_name().map_or(path, Path::new))),
    builtin("file_directory_name(+Path, -Directory)", "Directory is Path without its last part.", |machine, arguments| path_part(machine, arguments, directory_of)),
    builtin("is_absolute_file_name(+Path)", "Path does not depend on the working directory.", |machine, arguments| Ok(text_of(machine, arguments[0]).is_ok_and(|path| Path::new(&*path).is_absolute()))),
    builtin("get_time(-Time)", "Time is now, in seconds since 1970.", |machine, arguments| unify_float(machine, arguments[0], machine.host.clock(Clock::Wall))),
    builtin("getenv(+Name, -Value)", "Value is the environment variable Name; fails if it is not set.", getenv),
    builtin("setenv(+Name, +Value)", "Sets an environment variable for this engine.", setenv),
    builtin("unsetenv(+Name)", "Removes an environment variable for this engine.", setenv),
    builtin("set_random(+Option)", "With `seed(Integer)`, makes random numbers repeatable; `seed(random)` undoes that.", set_random),
    builtin("$nap(+Seconds, -Rest)", "", nap),
];

/// Runs an operation on a file; an error names the action and the kind of file.
fn on_file<Value>(
    machine: &Machine,
    file: Cell,
    [action, kind]: [&'static str; 2],
    operation: impl FnOnce(&Location) -> io::Result<Value>,
) -> Fallible<Value> {
    let location = machine.host.locate(&*text_of(machine, file)?);
    let outcome = location.and_then(|location| operation(&location));
    outcome.map_err(|error| file_fault(action, kind, file, &error))
}

fn locate(machine: &Machine, file: Cell, words: [&'static str; 2]) -> Fallible<Location> {
    on_file(machine, file, words, |location| Ok(location.clone()))
}

fn unify_path(machine: &mut Machine, term: Cell, path: &Path) -> Fallible<bool> {
    match_text(machine, term, Form::Atom, &portable(path.into()).to_string_lossy())
}

fn unify_float(machine: &mut Machine, term: Cell, value: f64) -> Fallible<bool> {
    let value = machine.heap.float(value);
    Ok(machine.unify(term, value))
}

fn access_file(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let mode = machine.expect_atom(arguments[1])?;
    let Ok(file) = machine.host.locate(&*text_of(machine, arguments[0])?) else { return Ok(false) };
    Ok(match machine.atoms.text(mode) {
        "none" => true,
        "read" => file.is_readable(),
        "exist" => file.metadata().is_ok(),
        "write" | "append" => file.is_writable(),
        _ => return Fault::Domain("io_mode", arguments[1]).raise(),
    })
}

fn rename_file(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let new = locate(machine, arguments[1], ["rename", "file"])?;
    on_file(machine, arguments[0], ["rename", "file"], |old| old.rename(&new)).map(|()| true)
}

fn directory_files(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let mut names = on_file(machine, arguments[0], ["open", "directory"], Location::entries)?;
    names.extend([".".into(), "..".into()]);
    names.sort();
    machine.room(2 * names.len())?;
    let names = names.iter().map(|name| machine.atoms.intern(&name.to_string_lossy()).into());
    let names = machine.heap.list(names);
    Ok(machine.unify(arguments[1], names))
}

fn same_file(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let names = [text_of(machine, arguments[0])?, text_of(machine, arguments[1])?];
    let files = names.each_ref().map(|name| machine.host.locate(&**name));
    Ok(names[0] == names[1]
        || matches!(files, [Ok(first), Ok(second)] if first.is_same_file(&second)))
}

fn read_link(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let Ok(file) = machine.host.locate(&*text_of(machine, arguments[0])?) else { return Ok(false) };
    let Ok(link) = file.link() else { return Ok(false) };
    let target = file.resolved().unwrap_or_else(|_| directory_of(file.path()).join(&link));
    Ok(unify_path(machine, arguments[1], &link)? && unify_path(machine, arguments[2], &target)?)
}

fn size_file(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let size = on_file(machine, arguments[0], ["size", "file"], Location::metadata)?.len();
    let size = machine.heap.integer(size as i64);
    Ok(machine.unify(arguments[1], size))
}

fn time_file(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let time = on_file(machine, arguments[0], ["time", "file"], Location::modified)?;
    unify_float(
        machine,
        arguments[1],
        time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64(),
    )
}

fn absolute_file_name(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let file = locate(machine, arguments[0], ["access", "file"])?;
    unify_path(machine, arguments[1], file.path())
}

fn working_directory(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let old = locate(machine, Atom::PERIOD.into(), ["access", "directory"])?;
    if !unify_path(machine, arguments[0], &old.path().join(""))? {
        return Ok(false);
    }
    let entered = |new: &Location| new.check_entry().map(|()| new.clone());
    machine.host.directory = Some(on_file(machine, arguments[1], ["enter", "directory"], entered)?);
    Ok(true)
}

fn tmp_file(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let directory = super::flags::flag_value(machine, "tmp_dir");
    let directory = directory.map(|directory| text_of(machine, directory)).transpose()?;
    let file = machine.host.temporary(directory.as_deref(), &text_of(machine, arguments[0])?);
    let file = file.map_err(|error| file_fault("create", "file", arguments[0], &error))?;
    unify_path(machine, arguments[1], file.path())
}

fn directory_of(path: &Path) -> &Path {
    let parent = path.parent().unwrap_or(path);
    if parent.as_os_str().is_empty() { Path::new(".") } else { parent }
}

fn path_part(
    machine: &mut Machine,
    arguments: &[Cell],
    part: fn(&Path) -> &Path,
) -> Fallible<bool> {
    let path = text_of(machine, arguments[0])?;
    unify_path(machine, arguments[1], part(Path::new(&*path)))
}

fn getenv(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let Some(value) = machine.host.variable(&text_of(machine, arguments[0])?) else {
        return Ok(false);
    };
    match_text(machine, arguments[1], Form::Atom, &value)
}

fn setenv(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let name = variable_key(&text_of(machine, arguments[0])?);
    let value = arguments.get(1).map(|value| text_of(machine, *value)).transpose()?;
    let host = &mut machine.host;
    // Variables lie outside the memory limit, so they have a small one of their own.
    let size = name.len() + value.as_ref().map_or(0, |value| value.len());
    if size > 1 << 15 || host.variables.len() >= 256 && !host.variables.contains_key(&name) {
        return Fault::Resource("environment").raise();
    }
    host.variables.insert(name, value.map(|value| value.to_string()));
    Ok(true)
}

fn set_random(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let Some(("seed", &[seed])) = machine.name_of(arguments[0]) else {
        return Err(Fault::expected("random_option", arguments[0]));
    };
    let seed = match machine.heap.resolve(seed) {
        seed if seed == Atom::RANDOM.into() => machine.host.seed(),
        seed => machine.evaluate(seed)?.to_float().to_bits() ^ seed.as_small().unwrap_or(0) as u64,
    };
    machine.random = Random::new(seed);
    Ok(true)
}

/// Sleeps for a moment only, so that the machine can look at its limits in between.
fn nap(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let wanted = machine
        .heap
        .as_number(arguments[0])
        .ok_or_else(|| Fault::expected("float", arguments[0]))?;
    let wanted = wanted.to_float().max(0.0);
    let moment = Duration::from_secs_f64(wanted.min(0.02));
    machine.host.time.sleep(moment);
    machine.work(moment.as_micros() as usize * 10);
    unify_float(machine, arguments[1], (wanted - 0.02).max(0.0))
}
