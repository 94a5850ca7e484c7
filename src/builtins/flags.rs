//! Prolog flags, and the machine's statistics.

use super::flag_rules::{
    FIXED, answer_depth, fixed_value, has_type, lacking_value, means, restriction,
};
use super::io::options::{named_options, usual_word};
use super::{Builtin, builtin};
use crate::host::Encoding;
use crate::machine::native_entry::HAS_NATIVE_CODE;
use crate::machine::{Machine, NativeCode, OccursCheck, Unknown};
use crate::syntax::{Dialect, Operators, Quotes};
use crate::term::{Atom, Attributes, Cell, Clock, Fallible, Fault, Functor};

pub const BUILTINS: &[Builtin] = &[
    builtin("set_prolog_flag(+Flag, +Value)", "Changes a flag.", |machine, arguments| {
        set_flag(machine, arguments[0], arguments[1]).map(|()| true)
    }),
    builtin(
        "create_prolog_flag(+Flag, +Value, +Options)",
        "Makes a flag of the program's own, with the options keep(Bool), access(read_only) and type(Type).",
        create_flag,
    ),
    builtin("$flag(+Flag, -Value)", "", |machine, arguments| {
        match flag_value(machine, &machine.atoms.shared(machine.expect_atom(arguments[0])?)) {
            Some(value) => Ok(machine.unify(arguments[1], value)),
            None if machine.flags.iso => Fault::Domain("prolog_flag", arguments[0]).raise(),
            None => Ok(false),
        }
    }),
    builtin("$stored_flag(+Flag, -Value)", "", |machine, arguments| {
        let name = machine.atoms.text(machine.expect_atom(arguments[0])?);
        let value = machine.flags.others.get(name).map(|value| machine.heap.unflatten(value));
        Ok(value.is_some_and(|value| machine.unify(arguments[1], value)))
    }),
    builtin("$flags(-Flags)", "", |machine, arguments| {
        let fixed = CHOICES
            .iter()
            .map(|choice| choice.name)
            .chain(NUMBERS.map(|number| number.0))
            .chain(MEMORY)
            .chain(["encoding"])
            .chain((!machine.flags.iso).then_some(VERSION))
            .chain(FIXED.iter().map(|fixed| fixed.0).filter(|_| !machine.flags.iso));
        let mut names: Vec<String> = fixed.map(str::to_owned).collect();
        names.extend(
            machine
                .flags
                .others
                .keys()
                .filter(|name| !names.contains(name))
                .cloned()
                .collect::<Vec<_>>(),
        );
        let names = names.iter().map(|name| machine.atom(name)).collect();
        machine.unify_list(arguments[0], names)
    }),
    builtin(
        "garbage_collect",
        "Reclaims unused terms now, and atoms and code too if the program has changed much.",
        |machine, _| {
            machine.request_heap_collection();
            Ok(true)
        },
    ),
    builtin("garbage_collect_atoms", "Reclaims unused terms, atoms and code now.", collect_all),
    builtin("garbage_collect_clauses", "The same as garbage_collect_atoms/0.", collect_all),
    // Unlike `'$meters'`, this makes no system call.
    builtin("$inferences(-Count)", "", |machine, arguments| {
        Ok(machine.unify(arguments[0], Cell::count(machine.inferences() as usize)))
    }),
    builtin("$wall_time(-Seconds)", "", |machine, arguments| {
        let seconds = machine.heap.float(machine.host.time.steady().as_secs_f64());
        Ok(machine.unify(arguments[0], seconds))
    }),
    builtin("$meters(-Inferences, -Seconds, -Bytes, -Collections)", "", |machine, arguments| {
        let seconds = machine.heap.float(machine.host.clock(Clock::Cpu));
        let [inferences, bytes, collections] =
            [machine.inferences() as usize, machine.used_bytes(), machine.collections() as usize]
                .map(Cell::count);
        Ok([inferences, seconds, bytes, collections]
            .into_iter()
            .zip(arguments)
            .all(|(value, &wanted)| machine.unify(wanted, value)))
    }),
];

fn collect_all(machine: &mut Machine, _: &[Cell]) -> Fallible<bool> {
    machine.request_collection();
    Ok(true)
}

/// A flag whose value is one of a few atoms.
struct Choice {
    name: &'static str,
    /// The default comes first for a flag without a field, and a single value makes that read-only.
    values: &'static [&'static str],
    field: Option<Field>,
}

/// Reads and writes the position of the value.
type Field = (fn(&Machine) -> usize, fn(&mut Machine, usize));

const BOOLEAN: &[&str] = &["false", "true"];
pub(super) const QUOTES: [Quotes; 4] = [Quotes::Codes, Quotes::Chars, Quotes::Atom, Quotes::String];
pub(super) const QUOTE_NAMES: &[&str] = &["codes", "chars", "atom", "string"];

const fn plain(name: &'static str, values: &'static [&'static str]) -> Choice {
    Choice { name, values, field: None }
}

const fn field(name: &'static str, values: &'static [&'static str], field: Field) -> Choice {
    Choice { name, values, field: Some(field) }
}

const CHOICES: &[Choice] = &[
    plain("bounded", &["false"]),
    plain("integer_rounding_function", &["toward_zero"]),
    plain("dialect", &["fourport"]),
    #[cfg(unix)]
    plain("unix", &["true"]),
    #[cfg(windows)]
    plain("windows", &["true"]),
    #[cfg(target_vendor = "apple")]
    plain("apple", &["true"]),
    plain("debug", &["off", "on", "false", "true"]),
    field(
        "iso",
        BOOLEAN,
        (|machine| machine.flags.iso.into(), |machine, value| set_iso(machine, value == 1)),
    ),
    field(
        "double_quotes",
        QUOTE_NAMES,
        (
            |machine| machine.flags.double_quotes as usize,
            |machine, value| machine.flags.double_quotes = QUOTES[value],
        ),
    ),
    field(
        "back_quotes",
        QUOTE_NAMES,
        (
            |machine| machine.flags.back_quotes as usize,
            |machine, value| machine.flags.back_quotes = QUOTES[value],
        ),
    ),
    field(
        "char_conversion",
        &["off", "on", "false", "true"],
        (
            |machine| machine.flags.char_conversion.into(),
            |machine, value| machine.flags.char_conversion = value % 2 == 1,
        ),
    ),
    field(
        "unknown",
        &["error", "fail", "warning"],
        (
            |machine| machine.flags.unknown as usize,
            |machine, value| {
                machine.flags.unknown = [Unknown::Error, Unknown::Fail, Unknown::Warning][value];
            },
        ),
    ),
    field(
        "occurs_check",
        &["false", "true", "error"],
        (
            |machine| machine.flags.occurs_check as usize,
            |machine, value| {
                machine.flags.occurs_check =
                    [OccursCheck::False, OccursCheck::True, OccursCheck::Error][value];
                machine.unlink_all();
            },
        ),
    ),
    field(
        "float_overflow",
        &["error", "infinity"],
        (
            |machine| machine.flags.floats.overflows.into(),
            |machine, value| machine.flags.floats.overflows = value == 1,
        ),
    ),
    field(
        "float_zero_div",
        &["error", "infinity"],
        (
            |machine| machine.flags.floats.divides_by_zero.into(),
            |machine, value| machine.flags.floats.divides_by_zero = value == 1,
        ),
    ),
    field(
        "float_undefined",
        &["error", "nan"],
        (
            |machine| machine.flags.floats.gives_nan.into(),
            |machine, value| machine.flags.floats.gives_nan = value == 1,
        ),
    ),
    field(
        "trace_detail",
        BOOLEAN,
        (
            |machine| machine.tracing.settings.detail.into(),
            |machine, value| machine.tracing.settings.detail = value == 1,
        ),
    ),
    field(
        "run_traced",
        BOOLEAN,
        (
            |machine| machine.tracing.always.into(),
            |machine, value| {
                machine.tracing.always = value == 1;
                machine.update_tracing();
            },
        ),
    ),
    field(
        "native_code",
        if HAS_NATIVE_CODE { &["false", "true", "always"] } else { &["false"] },
        (
            |machine| machine.flags.native_code as usize,
            |machine, value| {
                machine.flags.native_code =
                    [NativeCode::Never, NativeCode::WhenHot, NativeCode::Always][value];
                if machine.flags.native_code == NativeCode::Always {
                    machine.unlink_all();
                }
            },
        ),
    ),
    field(
        "collect_always",
        BOOLEAN,
        (
            |machine| machine.flags.collect_always.into(),
            |machine, value| {
                machine.flags.collect_always = value == 1;
                machine.request_collection();
            },
        ),
    ),
    field(
        "compile_always",
        BOOLEAN,
        (
            |machine| machine.flags.compile_always.into(),
            |machine, value| machine.flags.compile_always = value == 1,
        ),
    ),
];

/// The flag by which programs choose what they may use, so it names the SWI-Prolog that we follow.
const VERSION: &str = "version_data";

/// The read-only numbers.
const NUMBERS: [(&str, i64); 5] = [
    ("max_integer", i64::MAX),
    ("min_integer", i64::MIN),
    ("max_tagged_integer", Cell::MAX_INTEGER),
    ("min_tagged_integer", Cell::MIN_INTEGER),
    ("max_arity", Functor::MAX_ARITY as i64),
];

/// The memory limit in bytes, under its own name and under SWI-Prolog's.
const MEMORY: [&str; 2] = ["memory_limit", "stack_limit"];

/// Switches the dialect, and the quotes with it. Operators that a program declared stay.
pub fn set_iso(machine: &mut Machine, iso: bool) {
    // Compiled type tests know whether `[]` is an atom.
    if std::mem::replace(&mut machine.atoms.nil_is_atom, iso) != iso {
        machine.unlink_all();
    }
    let [old, new] = [machine.flags.iso, iso].map(|iso| Operators::new(&mut machine.atoms, iso));
    for (name, operator) in old.iter() {
        if machine.operators.get(name, operator.specifier.fixity()) == Some(operator) {
            machine.operators.define(&mut machine.atoms, name, 0, operator.specifier);
        }
    }
    for (name, operator) in new.iter() {
        if machine.operators.get(name, operator.specifier.fixity()).is_none() {
            machine.operators.define(
                &mut machine.atoms,
                name,
                operator.priority,
                operator.specifier,
            );
        }
    }
    machine.flags.iso = iso;
    machine.flags.double_quotes = Dialect::new(iso).double_quotes;
}

/// The value of a flag, if there is one of that name.
pub fn flag_value(machine: &mut Machine, name: &str) -> Option<Cell> {
    let choice = CHOICES.iter().find(|choice| choice.name == name);
    if let Some(Choice { values, field: Some((read, _)), .. }) = choice {
        return Some(machine.atom(values[read(machine)]));
    }
    if MEMORY.contains(&name) {
        return Some(machine.heap.integer(machine.limits.memory.min(i64::MAX as usize) as i64));
    }
    if let Some(&(_, value)) = NUMBERS.iter().find(|number| number.0 == name) {
        return Some(machine.heap.integer(value));
    }
    if name == VERSION && !machine.flags.iso {
        let parts = [Cell::small(9), Cell::small(0), Cell::small(4), Cell::NIL];
        let name = machine.atoms.intern("swi");
        return Some(machine.heap.compound(name, &parts));
    }
    if name == "encoding" {
        return Some(machine.atom(machine.flags.encoding.name()));
    }
    if let Some(&(_, value)) = FIXED.iter().find(|fixed| fixed.0 == name && !machine.flags.iso) {
        return Some(fixed_value(machine, value));
    }
    let stored = machine.flags.others.get(name).map(|value| machine.heap.unflatten(value));
    stored.or_else(|| Some(machine.atom(choice?.values[0])))
}

/// Sets a flag that only programs heed, making it if it is new.
pub fn store_flag(machine: &mut Machine, name: String, value: Cell) {
    let value = machine.flattener.flatten(&mut machine.heap, value, Attributes::Drop);
    let entry = 128 + name.len();
    machine.flags.bytes += entry + size_of_val(&*value);
    machine.work(value.len());
    let old = machine.flags.others.insert(name, value);
    machine.flags.bytes -= old.map_or(0, |old| entry + size_of_val(&*old));
    machine.note_stored();
}

/// `set_prolog_flag/2`, on resolved terms.
pub fn set_flag(machine: &mut Machine, flag: Cell, value: Cell) -> Fallible<()> {
    if value.is_variable() {
        return Fault::Instantiation.raise();
    }
    let name = machine.atoms.shared(machine.expect_atom(flag)?);
    let wrong = Fault::Domain("flag_value", machine.heap.compound(Atom::PLUS, &[flag, value]));
    let choice = CHOICES.iter().find(|choice| choice.name == &*name);
    let is_fixed = choice.is_some_and(|choice| choice.values.len() == 1 && choice.field.is_none());
    let restricted = machine.flags.restrictions.get(&*name).copied();
    if is_fixed
        || &*name == VERSION && !machine.flags.iso
        || restricted == Some("read_only")
        || NUMBERS.iter().any(|number| number.0 == &*name)
    {
        return Fault::Permission("modify", "flag", flag).raise();
    }
    if let Some(choice) = choice {
        let word = value.as_atom().ok_or(wrong.clone())?;
        let find = |text| choice.values.iter().position(|&known| known == text);
        let position =
            find(machine.atoms.text(word)).or(find(usual_word(machine, word))).ok_or(wrong)?;
        if let Some((_, write)) = choice.field {
            write(machine, position);
            return Ok(());
        }
    } else if MEMORY.contains(&&*name) {
        let bytes =
            machine.expect_count(value).ok().filter(|&bytes| bytes >= 1 << 20).ok_or(wrong)?;
        if bytes > machine.limits.most_memory {
            return Fault::Permission("modify", "flag", flag).raise();
        }
        machine.limits.memory = bytes;
        return Ok(());
    } else if &*name == "encoding" {
        let named = value.as_atom().and_then(|name| Encoding::named(machine.atoms.text(name)));
        machine.flags.encoding = named.ok_or(wrong)?;
        return Ok(());
    } else if machine.flags.iso && !machine.flags.others.contains_key(&*name) {
        return Fault::Domain("prolog_flag", flag).raise();
    } else if let Some(&(_, held)) = FIXED.iter().find(|fixed| fixed.0 == &*name) {
        return if means(machine, value, held) {
            Ok(())
        } else {
            Err(lacking_value(wrong, &name, held))
        };
    } else if &*name == "answer_write_options" {
        machine.flags.answer_depth = answer_depth(machine, value)?;
    } else if let Some(kind) = restricted.filter(|kind| !has_type(machine, value, kind)) {
        return Fault::Type(kind, value).raise();
    }
    store_flag(machine, name.to_string(), value);
    Ok(())
}

fn create_flag(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let [flag, value] = [arguments[0], arguments[1]];
    let name = machine.atoms.text(machine.expect_atom(flag)?).to_owned();
    let options =
        named_options(machine, arguments[2], "prolog_flag_option", &["keep", "access", "type"])?;
    let (keeps, restricted) = restriction(machine, value, &options)?;
    let exists = flag_value(machine, &name).is_some();
    if exists && keeps {
        return Ok(true);
    }
    if machine.flags.restrictions.get(&name) != Some(&"read_only") {
        machine.flags.restrictions.remove(&name);
    }
    if !exists {
        store_flag(machine, name.clone(), value);
    }
    // A flag of Fourport's own must take effect, or be refused, as it would when set.
    set_flag(machine, flag, value)?;
    machine.flags.restrictions.extend(restricted.map(|kind| (name, kind)));
    Ok(true)
}
