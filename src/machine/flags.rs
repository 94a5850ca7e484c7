//! The flags that the machine and the reader heed. `builtins/flags.rs` gives them their names.

use crate::host::Encoding;
use crate::syntax::{Dialect, Quotes};
use crate::term::{Atom, Cell, FloatRules, Functor, Map, OrderedMap};

/// What a call of an undefined predicate does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unknown {
    Error,
    Fail,
    Warning,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OccursCheck {
    False,
    True,
    Error,
}

/// Which bytecode runs as native code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NativeCode {
    Never,
    WhenHot,
    /// Slower, and a test of the translator.
    Always,
}

/// For each unit variant that a strict machine has been given, by the names of its enum and of
/// itself: whether it came inside a document.
pub type Spellings = OrderedMap<(&'static str, &'static str), bool>;

#[derive(Clone, Debug)]
pub struct Flags {
    pub iso: bool,
    pub double_quotes: Quotes,
    pub back_quotes: Quotes,
    pub unknown: Unknown,
    pub occurs_check: OccursCheck,
    pub native_code: NativeCode,
    pub char_conversion: bool,
    /// That of a file for which none is given.
    pub encoding: Encoding,
    pub floats: FloatRules,
    /// The `max_depth` of answers at a prompt.
    pub answer_depth: usize,
    /// The directives of `format/2` that the program has added, each with its predicate. Pinned.
    pub format_directives: OrderedMap<char, (Atom, Functor)>,
    /// Whether it is a strict engine's machine, which has atoms for strings and evaluates no data.
    pub strict: bool,
    pub spellings: Spellings,
    /// Collect at every safe point: slow, and a test of the collector.
    pub collect_always: bool,
    /// Count stored clauses as hot after one walk: slow, and a test of compiling them.
    pub compile_always: bool,
    /// Set once the first attributed variable is made; code is then compiled to expect them.
    pub coroutining: bool,
    /// Kept by `Machine::update_tracing`.
    pub tracing: bool,
    /// The flags that only programs heed, as flat terms.
    pub others: OrderedMap<String, Vec<Cell>>,
    /// The type that `create_prolog_flag/3` gave some of those, or else `read_only`.
    pub restrictions: Map<String, &'static str>,
    /// The memory that those take.
    pub bytes: usize,
}

impl Default for Flags {
    fn default() -> Flags {
        let Dialect { iso, strict, double_quotes, back_quotes, .. } = Dialect::default();
        Flags {
            iso,
            double_quotes,
            back_quotes,
            unknown: Unknown::Error,
            occurs_check: OccursCheck::False,
            native_code: NativeCode::Never,
            char_conversion: false,
            encoding: Encoding::Utf8,
            floats: FloatRules::default(),
            answer_depth: 0,
            format_directives: OrderedMap::default(),
            strict,
            spellings: Spellings::default(),
            collect_always: false,
            compile_always: false,
            coroutining: false,
            tracing: false,
            others: OrderedMap::default(),
            restrictions: Map::default(),
            bytes: 0,
        }
    }
}

impl Flags {
    pub fn dialect(&self) -> Dialect {
        let Flags { iso, strict, double_quotes, back_quotes, .. } = *self;
        Dialect { iso, strict, any_dots: false, dot_lists: false, double_quotes, back_quotes }
    }
}
