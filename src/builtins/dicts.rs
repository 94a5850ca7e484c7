//! Looking into dicts and making new ones. `library/std/dicts.pl` has the rest.
//!
//! Finding a key is a binary search, and a change copies the dict.

use super::text::blame;
use super::{Builtin, builtin};
use crate::machine::Machine;
use crate::term::{
    Atom, Cell, Dict, Entry, Fallible, Fault, Functor, Tag, View, compare_keys, is_key,
};

pub const BUILTINS: &[Builtin] = &[
    builtin("is_dict(@Term)", "Term is a dict.", |machine, arguments| {
        Ok(machine.heap.as_dict(arguments[0]).is_some())
    }),
    builtin("is_dict(@Term, ?Tag)", "Term is a dict with this Tag.", |machine, arguments| {
        let dict = machine.heap.as_dict(arguments[0]);
        Ok(dict.is_some_and(|dict| machine.unify(arguments[1], dict.tag(&machine.heap))))
    }),
    builtin(
        "dict_pairs(?Dict, ?Tag, ?Pairs)",
        "Dict has this Tag and these Key-Value pairs, which it gives in the order of the keys.",
        dict_pairs,
    ),
    builtin(
        "dict_create(-Dict, +Tag, +Pairs)",
        "Makes Dict from a list of Key-Value, Key=Value, Key:Value or Key(Value).",
        dict_create,
    ),
    builtin(
        "put_dict(+New, +Old, -Dict)",
        "Dict is Old with the keys and values of New, a dict or a list of pairs.",
        put_all,
    ),
    builtin("put_dict(+Key, +Old, +Value, -Dict)", "Dict is Old with Value under Key.", put),
    builtin(
        "del_dict(+Key, +Old, ?Value, -Dict)",
        "Old has Value under Key, and Dict is Old without them.",
        delete,
    ),
    builtin(
        ":<(+Part, +Whole)",
        "The dict Whole has each key of the dict Part; their values and the tags unify.",
        |machine, arguments| Ok(select(machine, arguments[0], arguments[1])?.is_some()),
    ),
    builtin(
        ">:<(+Left, +Right)",
        "The tags of two dicts unify, and so do the values under the keys that both have.",
        overlap,
    ),
    builtin(
        "select_dict(+Part, +Whole, -Rest)",
        "As Part :< Whole, and Rest has the other keys of Whole.",
        select_dict,
    ),
    builtin("$get_dict(+Key, +Dict, ?Value)", "", |machine, arguments| {
        let found = expect_dict(machine, arguments[1])
            .and_then(|dict| Ok(dict.get(&machine.heap, &machine.atoms, expect_key(arguments[0])?)))
            .map_err(|fault| blame(machine, "get_dict", 3, fault))?;
        Ok(found.is_some_and(|value| machine.unify(arguments[2], value)))
    }),
    builtin("$option_list(+Options, -List)", "", |machine, arguments| {
        let list = option_list(machine, arguments[0])?;
        Ok(machine.unify(arguments[1], list))
    }),
    builtin("$has_functions(+Term)", "", |machine, arguments| {
        let heap = &machine.heap;
        Ok(heap.contains(arguments[0], |term| heap.functor(term) == Some(Functor::DOT)))
    }),
    // Fails unless the key is there.
    builtin("$dict_value(+Key, +Dict, -Value)", "", |machine, arguments| {
        let dict = machine.heap.as_dict(arguments[1]).filter(|_| is_key(arguments[0]));
        let found = dict.and_then(|dict| dict.get(&machine.heap, &machine.atoms, arguments[0]));
        Ok(found.is_some_and(|value| machine.unify(arguments[2], value)))
    }),
    // The position of a key's value among the arguments of the dict.
    builtin("$dict_argument(+Key, +Dict, -Position)", "", |machine, arguments| {
        let dict = expect_dict(machine, arguments[1])?;
        let found = dict.find(&machine.heap, &machine.atoms, expect_key(arguments[0])?);
        Ok(found.is_ok_and(|index| machine.unify(arguments[2], Cell::count(2 + 2 * index))))
    }),
];

fn expect_dict(machine: &Machine, term: Cell) -> Fallible<Dict> {
    machine.heap.as_dict(term).ok_or_else(|| Fault::expected("dict", term))
}

fn expect_key(term: Cell) -> Fallible<Cell> {
    if is_key(term) { Ok(term) } else { Err(Fault::expected("dict-key", term)) }
}

/// A dict as it is, or the dict for a list of pairs, whose tag is a new variable.
fn convert(machine: &mut Machine, term: Cell) -> Fallible<Dict> {
    if let Some(dict) = machine.heap.as_dict(term) {
        machine.work(dict.size);
        return Ok(dict);
    }
    let tag = machine.heap.variable();
    from_list(machine, tag, term)
}

fn from_list(machine: &mut Machine, tag: Cell, list: Cell) -> Fallible<Dict> {
    if list != Cell::NIL && !list.is(Tag::List) {
        return Err(Fault::expected("dict-data", list));
    }
    let heap = &machine.heap;
    let entry = |pair: Cell| {
        let (key, value) = match heap.view(pair) {
            View::Compound(Atom::MINUS | Atom::EQUALS | Atom::COLON, &[key, value]) => {
                (heap.resolve(key), value)
            }
            View::Compound(name, &[value]) => (name.into(), value),
            _ => return Err(Fault::expected("key-value", pair)),
        };
        Ok(Entry { key: expect_key(key)?, value })
    };
    let mut entries = heap.elements(list)?.into_iter().map(entry).collect::<Fallible<Vec<_>>>()?;
    unordered_dict(machine, tag, &mut entries)
}

/// A dict of entries in any order, or the error for a key that occurs twice.
pub fn unordered_dict(machine: &mut Machine, tag: Cell, entries: &mut [Entry]) -> Fallible<Dict> {
    make_room(machine, entries.len())?;
    let made = machine.heap.dict(&machine.atoms, tag, entries);
    made.map_err(|key| Fault::Formal(machine.structure("duplicate_key", &[key])).into())
}

/// Options that are given as a dict, as a list of `Name(Value)`. Any other term stays as it is.
pub fn option_list(machine: &mut Machine, options: Cell) -> Fallible<Cell> {
    let Some(dict) = machine.heap.as_dict(options) else { return Ok(options) };
    machine.room(4 * dict.size)?;
    (0..dict.size).try_rfold(Cell::NIL, |others, index| {
        let Entry { key, value } = dict.entry(&machine.heap, index);
        let name = machine.expect_atom(key)?;
        let option = machine.heap.compound(name, &[value]);
        Ok(machine.heap.pair(option, others))
    })
}

fn make_room(machine: &mut Machine, size: usize) -> Fallible<()> {
    machine.room(2 + 2 * size)
}

fn unify_dict(machine: &mut Machine, term: Cell, tag: Cell, entries: &[Entry]) -> Fallible<bool> {
    make_room(machine, entries.len())?;
    let dict = machine.heap.ordered_dict(tag, entries);
    Ok(machine.unify(term, dict.term))
}

fn dict_create(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let dict = match machine.heap.as_dict(arguments[2]) {
        Some(dict) => dict,
        None => from_list(machine, arguments[1], arguments[2])?,
    };
    Ok(machine.unify(arguments[0], dict.term))
}

fn dict_pairs(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    if arguments[0].is_variable() {
        let mut wrong = None;
        machine.heap.walk_list(arguments[2], |element| {
            let is_pair = machine.heap.functor(element) == Some(Functor::PAIR);
            wrong = wrong.or((!is_pair).then_some(element));
        });
        wrong.map_or(Ok(()), |element| Err(Fault::expected("pair", element)))?;
        return dict_create(machine, arguments);
    }
    let dict = convert(machine, arguments[0])?;
    machine.room(3 * dict.size)?;
    let heap = &mut machine.heap;
    let pair = |index| {
        let Entry { key, value } = dict.entry(heap, index);
        heap.compound(Atom::MINUS, &[key, value])
    };
    let pairs = (0..dict.size).map(pair).collect();
    Ok(machine.unify(arguments[1], dict.tag(&machine.heap))
        && machine.unify_list(arguments[2], pairs)?)
}

/// A copy of a dict, with `new` in the place of the entries that have these indexes.
fn splice(
    machine: &mut Machine,
    old: Dict,
    replaced: std::ops::Range<usize>,
    new: Option<Entry>,
) -> Fallible<Cell> {
    let size = old.size - replaced.len() + usize::from(new.is_some());
    make_room(machine, size)?;
    let heap = &mut machine.heap;
    let dict = heap.open_dict(old.tag(heap), size);
    heap.extend_from(old.value_address(0)..old.value_address(replaced.start));
    heap.extend(new.into_iter().flat_map(|entry| [entry.value, entry.key]));
    heap.extend_from(old.value_address(replaced.end)..old.value_address(old.size));
    Ok(dict.term)
}

fn put(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let key = expect_key(arguments[0])?;
    let old = convert(machine, arguments[1])?;
    let replaced = match old.find(&machine.heap, &machine.atoms, key) {
        Ok(index) => index..index + 1,
        Err(index) => index..index,
    };
    let dict = splice(machine, old, replaced, Some(Entry { key, value: arguments[2] }))?;
    Ok(machine.unify(arguments[3], dict))
}

fn delete(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let key = expect_key(arguments[0])?;
    let old = convert(machine, arguments[1])?;
    let Ok(index) = old.find(&machine.heap, &machine.atoms, key) else { return Ok(false) };
    if !machine.unify(arguments[2], old.entry(&machine.heap, index).value) {
        return Ok(false);
    }
    let dict = splice(machine, old, index..index + 1, None)?;
    Ok(machine.unify(arguments[3], dict))
}

fn put_all(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let new = convert(machine, arguments[0])?;
    let old = convert(machine, arguments[1])?;
    let Machine { heap, atoms, .. } = &*machine;
    let mut entries: Vec<Entry> = new.entries(heap).chain(old.entries(heap)).collect();
    // The sort merges the two runs and is stable, so under a shared key the new entry is first.
    entries.sort_by(|left, right| compare_keys(atoms, left.key, right.key));
    entries.dedup_by_key(|entry| entry.key);
    unify_dict(machine, arguments[2], old.tag(heap), &entries)
}

/// Unifies the tags, and the values under shared keys. Gives how many keys are shared.
fn unify_shared(machine: &mut Machine, left: Dict, right: Dict) -> Option<usize> {
    machine.unify(left.tag(&machine.heap), right.tag(&machine.heap)).then_some(())?;
    let mut shared = 0;
    for index in 0..left.size {
        let Entry { key, value } = left.entry(&machine.heap, index);
        if let Some(other) = right.get(&machine.heap, &machine.atoms, key) {
            machine.unify(value, other).then_some(())?;
            shared += 1;
        }
    }
    Some(shared)
}

fn overlap(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let left = convert(machine, arguments[0])?;
    let right = convert(machine, arguments[1])?;
    Ok(unify_shared(machine, left, right).is_some())
}

/// Both dicts, if the part matches the whole.
fn select(machine: &mut Machine, part: Cell, whole: Cell) -> Fallible<Option<[Dict; 2]>> {
    let part = convert(machine, part)?;
    let whole = convert(machine, whole)?;
    Ok((unify_shared(machine, part, whole) == Some(part.size)).then_some([part, whole]))
}

fn select_dict(machine: &mut Machine, arguments: &[Cell]) -> Fallible<bool> {
    let Some([part, whole]) = select(machine, arguments[0], arguments[1])? else {
        return Ok(false);
    };
    let Machine { heap, atoms, .. } = &*machine;
    let rest: Vec<Entry> =
        whole.entries(heap).filter(|entry| part.find(heap, atoms, entry.key).is_err()).collect();
    let tag = machine.heap.variable();
    unify_dict(machine, arguments[2], tag, &rest)
}
