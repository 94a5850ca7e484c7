//! The atom table: interned names, reclaimed once nothing mentions them.
//!
//! Atoms 0 to 127 are the ASCII characters and the named constants follow, in every table, so
//! they can be matched as patterns. An atom that Rust state keeps across a safe point of the
//! machine must be pinned, or be kept as text instead.

use super::BitSet;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use std::hash::BuildHasher;
use std::sync::Arc;

/// An index into the [`Atoms`] of one engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Atom(pub u32);

macro_rules! named_atoms {
    ($($name:ident $text:literal)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($name),* }
        const NAMED: &[&str] = &[$($text),*];
        impl Atom {
            $(pub const $name: Atom = match $text.as_bytes() {
                [character] => Atom(*character as u32),
                _ => Atom(128 + Position::$name as u32),
            };)*
        }
    };
}

named_atoms! {
    NIL "[]" CURLY "{}" DOT "." COMMA "," SEMICOLON ";" BAR "|" CUT "!" COLON ":" CARET "^"
    PLUS "+" MINUS "-" STAR "*" SLASH "/" EQUALS "=" LESS "<" GREATER ">"
    ARROW "->" SOFT_ARROW "*->" NECK ":-" QUERY "?-" GRAMMAR_ARROW "-->" NOT_PROVABLE "\\+"
    TRUE "true" FALSE "false" FAIL "fail" CALL "call" ERROR "error" END_OF_FILE "end_of_file"
    USER "user" SYSTEM "system" NUMBERED_VARIABLE "$VAR"
    TRACE_FRAME "$frame" TRACE_SCOPE "$scope" TRACE_GOAL "$goal" TRACE_OPEN "$open"

    IS "is" NOT_UNIFIABLE "\\=" IDENTICAL "==" NOT_IDENTICAL "\\==" BEFORE "@<" AFTER "@>"
    NOT_AFTER "@=<" NOT_BEFORE "@>=" EQUAL_VALUE "=:=" UNEQUAL_VALUE "=\\=" AT_MOST "=<"
    AT_LEAST ">=" VAR "var" NONVAR "nonvar" ATOM "atom" NUMBER "number" ATOMIC "atomic"
    COMPOUND "compound" CALLABLE "callable" INTEGER "integer" FLOAT "float" FUNCTOR "functor"
    ARG "arg" ATT "att"

    POWER "**" BIT_NOT "\\" DIV "div" GCD "gcd" LCM "lcm" GETBIT "getbit" MSB "msb" LSB "lsb"
    POPCOUNT "popcount" SUCC "succ" EVAL "eval" SIGN "sign" COPYSIGN "copysign" ROUND "round"
    TRUNCATE "truncate" TRUNC "trunc" FLOOR "floor" CEILING "ceiling" CEIL "ceil"
    FLOAT_INTEGER_PART "float_integer_part" FLOAT_FRACTIONAL_PART "float_fractional_part"
    SQRT "sqrt" EXP "exp" LOG "log" LOG2 "log2" LOG10 "log10" SIN "sin" COS "cos" TAN "tan"
    COT "cot" ASIN "asin" ACOS "acos" ATAN "atan" ATAN2 "atan2" ACOT "acot" SINH "sinh" COSH "cosh"
    TANH "tanh" ASINH "asinh" ACOSH "acosh" ATANH "atanh" PI "pi" E "e" INF "inf"
    INFINITE "infinite" NAN "nan" EPSILON "epsilon" MAX_INTEGER "max_integer"
    MIN_INTEGER "min_integer" MAX_TAGGED_INTEGER "max_tagged_integer"
    MIN_TAGGED_INTEGER "min_tagged_integer" RANDOM "random" RANDOM_FLOAT "random_float"
    CPUTIME "cputime" REALTIME "realtime"
    INTEGER_DIVIDE "//" MOD "mod" REM "rem" MIN "min" MAX "max" ABS "abs" SHIFT_LEFT "<<"
    SHIFT_RIGHT ">>" BIT_AND "/\\" BIT_OR "\\/" XOR "xor"
}

/// What an atom costs beside its text: its entry, its allocation and its hash slot.
const OVERHEAD: usize = 72;

#[derive(Clone)]
struct Entry {
    text: Arc<str>,
    /// The first bytes, as a number that orders like them.
    prefix: u64,
    characters: u32,
    pinned: bool,
}

/// The table of one engine's atoms.
#[derive(Clone)]
pub struct Atoms {
    entries: Vec<Option<Entry>>,
    /// Each atom with part of its hash, so that growing the table reads no text.
    by_text: HashTable<(Atom, u32)>,
    free: Vec<Atom>,
    hasher: RandomState,
    bytes: usize,
}

impl Default for Atoms {
    fn default() -> Atoms {
        let mut atoms = Atoms {
            entries: Vec::with_capacity(512),
            by_text: HashTable::with_capacity(448),
            free: Vec::new(),
            hasher: RandomState::default(),
            bytes: 0,
        };
        for character in '\0'..='\x7f' {
            atoms.append(character.encode_utf8(&mut [0; 4]), true);
        }
        for text in NAMED {
            let atom = atoms.append(text, true);
            if text.len() > 1 {
                let hash = atoms.hash(text);
                atoms.by_text.insert_unique(spread(hash), (atom, hash), |entry| spread(entry.1));
            }
        }
        atoms
    }
}

fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Atoms {
    fn hash(&self, text: &str) -> u32 {
        self.hasher.hash_one(text) as u32
    }

    fn append(&mut self, text: &str, pinned: bool) -> Atom {
        let characters = text.chars().count() as u32;
        let bytes = text.bytes().chain(std::iter::repeat(0)).take(8);
        let prefix = bytes.fold(0, |prefix, byte| prefix << 8 | u64::from(byte));
        let entry = Some(Entry { text: text.into(), prefix, characters, pinned });
        self.bytes += text.len() + OVERHEAD;
        if let Some(atom) = self.free.pop() {
            self.entries[atom.0 as usize] = entry;
            return atom;
        }
        self.entries.push(entry);
        Atom(self.entries.len() as u32 - 1)
    }

    fn entry(&self, atom: Atom) -> &Entry {
        self.entries[atom.0 as usize].as_ref().expect("an atom in use is never reclaimed")
    }

    /// The atom with this text, made if it is new.
    pub fn intern(&mut self, text: &str) -> Atom {
        if let [character] = text.as_bytes() {
            return Atom(u32::from(*character));
        }
        let hash = self.hash(text);
        let same = |entry: &(Atom, u32)| entry.1 == hash && self.text(entry.0) == text;
        if let Some((atom, _)) = self.by_text.find(spread(hash), same) {
            return *atom;
        }
        let atom = self.append(text, false);
        self.by_text.insert_unique(spread(hash), (atom, hash), |entry| spread(entry.1));
        atom
    }

    /// The atom of one character.
    pub fn character(&mut self, character: char) -> Atom {
        self.intern(character.encode_utf8(&mut [0; 4]))
    }

    /// Keeps the atom for the life of the table.
    pub fn pin(&mut self, atom: Atom) -> Atom {
        if let Some(entry) = &mut self.entries[atom.0 as usize] {
            entry.pinned = true;
        }
        atom
    }

    pub fn text(&self, atom: Atom) -> &str {
        &self.entry(atom).text
    }

    /// The alphabetical order.
    #[inline]
    pub fn compare(&self, left: Atom, right: Atom) -> std::cmp::Ordering {
        let (left, right) = (self.entry(left), self.entry(right));
        left.prefix.cmp(&right.prefix).then_with(|| left.text.cmp(&right.text))
    }

    /// The text without a borrow of the table.
    pub fn shared(&self, atom: Atom) -> Arc<str> {
        self.entry(atom).text.clone()
    }

    /// The length in characters. It equals the length in bytes just when the text is ASCII.
    pub fn characters(&self, atom: Atom) -> usize {
        self.entry(atom).characters as usize
    }

    /// One more than the highest index in use.
    pub fn capacity(&self) -> usize {
        self.entries.len()
    }

    /// The memory that the atoms take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Reclaims each atom that is neither pinned nor in `used`.
    pub fn sweep(&mut self, used: &BitSet) {
        self.by_text.retain(|(atom, _)| {
            let index = atom.0 as usize;
            let unused = self.entries[index].take_if(|entry| !entry.pinned && !used.has(index));
            if let Some(entry) = &unused {
                self.bytes -= entry.text.len() + OVERHEAD;
                self.free.push(*atom);
            }
            unused.is_none()
        });
    }
}
