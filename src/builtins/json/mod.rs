//! JSON, under `library/std/json.pl`.
//!
//! serde_json checks a text and spells its strings. Terms are made and taken apart here, on an
//! explicit stack, and never pass through its `Value`. So depth has no limit, objects keep their
//! order and integers their digits, whichever of its features another crate turns on.

mod reading;
mod writing;

use super::{Builtin, builtin};
use crate::machine::Machine;
use crate::term::{Cell, Fallible, Fault};

pub const BUILTINS: &[Builtin] = &[
    builtin("$json_read(+Stream, +Mapping, -Values)", "", reading::read),
    builtin("$json_write(+Stream, +Term, +Mapping, +Layout)", "", writing::write),
];

/// Which terms stand for which JSON values.
#[derive(Clone, Copy)]
struct Mapping {
    /// Whether objects are read as dicts, and not as `json(Pairs)`.
    makes_dicts: bool,
    /// Whether texts are read as strings, and not as atoms.
    makes_strings: bool,
    /// The terms for [`CONSTANTS`].
    constants: [Cell; 3],
    /// The key that holds a dict's tag, or the empty atom.
    tag_key: Cell,
    /// The tag of a dict that is read without one, unless this is a variable.
    default_tag: Cell,
}

const CONSTANTS: [&str; 3] = ["null", "true", "false"];

impl Mapping {
    /// Reads `[Objects, Texts, Null, True, False, TagKey, DefaultTag]`.
    fn new(machine: &mut Machine, list: Cell) -> Fallible<Mapping> {
        let [objects, texts, null, yes, no, tag_key, default_tag] =
            machine.heap.elements(list)?[..]
        else {
            return Fault::Domain("json_mapping", list).raise();
        };
        Ok(Mapping {
            makes_dicts: objects == machine.atom("dict"),
            makes_strings: texts == machine.atom("string"),
            constants: [null, yes, no],
            tag_key,
            default_tag,
        })
    }

    fn tag_key(&self, machine: &Machine) -> Option<Cell> {
        self.tag_key.as_atom().filter(|&key| !machine.atoms.text(key).is_empty()).map(Cell::atom)
    }
}
