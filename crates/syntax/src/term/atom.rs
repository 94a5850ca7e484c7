//! The atom table: interned names, reclaimed once nothing mentions them.
//!
//! Atoms 0 to 127 are the ASCII characters and the named constants follow, in every table, so
//! they can be matched as patterns. An atom that Rust state keeps across a safe point of the
//! machine must be pinned, or be kept as text instead.
//!
//! After [`Atoms::share`], a clone takes constant time, and keeps only its new atoms to itself.

use super::{BitSet, Indexed};
use crate::layered::Layered;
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
    NIL "[]" CURLY "{}" PERIOD "." COMMA "," SEMICOLON ";" BAR "|" CUT "!" COLON ":" CARET "^"
    PLUS "+" MINUS "-" STAR "*" SLASH "/" EQUALS "=" LESS "<" GREATER ">"
    ARROW "->" SOFT_ARROW "*->" NECK ":-" QUERY "?-" GRAMMAR_ARROW "-->" NOT_PROVABLE "\\+"
    TRUE "true" FALSE "false" FAIL "fail" CALL "call" ERROR "error" END_OF_FILE "end_of_file"
    USER "user" SYSTEM "system" NUMBERED_VARIABLE "$VAR"
    TRACE_FRAME "$frame" TRACE_SCOPE "$scope" TRACE_GOAL "$goal" TRACE_OPEN "$open"
    NB_SETARG "nb_setarg" NB_LINKARG "nb_linkarg"
    BUILT "$built" UNREAD "$unread" MATCH_ARROW "=>" QUOTED_NIL "[]"
    LIST "[|]" DICT "C'dict'"
    BODY "body" CLAUSES "clauses" LIBRARY "library" NEGATION "negation" TRACED "traced"

    IS "is" NOT_UNIFIABLE "\\=" IDENTICAL "==" NOT_IDENTICAL "\\==" BEFORE "@<" AFTER "@>"
    NOT_AFTER "@=<" NOT_BEFORE "@>=" EQUAL_VALUE "=:=" UNEQUAL_VALUE "=\\=" AT_MOST "=<"
    AT_LEAST ">=" VAR "var" NONVAR "nonvar" ATOM "atom" NUMBER "number" ATOMIC "atomic"
    COMPOUND "compound" CALLABLE "callable" INTEGER "integer" FLOAT "float" FUNCTOR "functor"
    ARG "arg" ATT "att" STRING "string" CODES "codes" CHARS "chars" STREAM "$stream"

    POWER "**" BIT_NOT "\\" DIV "div" GCD "gcd" LCM "lcm" GETBIT "getbit" MSB "msb" LSB "lsb"
    POPCOUNT "popcount" SUCC "succ" EVAL "eval" SIGN "sign" COPYSIGN "copysign" ROUND "round"
    TRUNCATE "truncate" TRUNC "trunc" FLOOR "floor" CEILING "ceiling" CEIL "ceil"
    FLOAT_INTEGER_PART "float_integer_part" FLOAT_FRACTIONAL_PART "float_fractional_part"
    SQRT "sqrt" EXP "exp" LOG "log" LOG2 "log2" LOG10 "log10" SIN "sin" COS "cos" TAN "tan"
    COT "cot" ASIN "asin" ACOS "acos" ATAN "atan" ATAN2 "atan2" ACOT "acot" SINH "sinh" COSH "cosh"
    ERF "erf" ERFC "erfc" LGAMMA "lgamma" NEXTTOWARD "nexttoward" POWM "powm"
    TANH "tanh" ASINH "asinh" ACOSH "acosh" ATANH "atanh" PI "pi" E "e" INF "inf"
    INFINITE "infinite" NAN "nan" EPSILON "epsilon" MAX_INTEGER "max_integer"
    MIN_INTEGER "min_integer" MAX_TAGGED_INTEGER "max_tagged_integer"
    MIN_TAGGED_INTEGER "min_tagged_integer" RANDOM "random" RANDOM_FLOAT "random_float"
    CPUTIME "cputime" REALTIME "realtime"
    INTEGER_DIVIDE "//" MOD "mod" REM "rem" MIN "min" MAX "max" ABS "abs" SHIFT_LEFT "<<"
    SHIFT_RIGHT ">>" BIT_AND "/\\" BIT_OR "\\/" XOR "xor"

    DOMAIN "$domain" CHOICE "choice" SEARCH "search" PACKED "packed" CONSTRAINT "$constraint" SUP "sup" RANGE ".." FD_EQUAL "#=" FD_UNEQUAL "#\\="
    FF "ff" FFC "ffc" DOWN "down"
    FD_LESS "#<" FD_GREATER "#>" FD_AT_MOST "#=<" FD_AT_LEAST "#>="
}

/// What an atom costs beside its text: its entry, its hash slot and any allocation.
const OVERHEAD: usize = 80;

/// A text of at most this many bytes lies in its entry, as most do, and so needs no allocation.
const SHORT: usize = 16;

/// The first bytes of a text, filled up with zeros, as a number that orders like them.
#[inline(always)]
pub fn opening(text: &str) -> u128 {
    // Two loads that overlap are much quicker than a copy whose length varies.
    let bytes = &text.as_bytes()[..text.len().min(SHORT)];
    let joined = |first: u64, last: u64, size: usize| {
        u128::from(first) << (128 - 8 * size) | u128::from(last) << (128 - 8 * bytes.len())
    };
    if let Some((&first, &last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        joined(u64::from_be_bytes(first), u64::from_be_bytes(last), 8)
    } else if let Some((&first, &last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        joined(u32::from_be_bytes(first).into(), u32::from_be_bytes(last).into(), 4)
    } else if let Some((&first, &last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        joined(u16::from_be_bytes(first).into(), u16::from_be_bytes(last).into(), 2)
    } else {
        bytes.first().map_or(0, |&only| u128::from(only) << 120)
    }
}

#[derive(Clone)]
struct Entry {
    opening: [u8; SHORT],
    /// How many of those bytes are text.
    opening_length: u8,
    /// The text, if the opening is not all of it.
    long: Option<Arc<str>>,
    /// Only a long text that is not ASCII has any.
    milestones: Option<Arc<Vec<u64>>>,
    characters: u32,
    pinned: bool,
}

impl Entry {
    #[inline]
    fn new(text: &str, pinned: bool) -> Entry {
        let indexed = Indexed::new(text);
        let milestones: Vec<u64> = indexed.find_milestones().collect();
        Entry {
            opening: opening(text).to_be_bytes(),
            opening_length: text.len().min(SHORT) as u8,
            long: (text.len() > SHORT).then(|| text.into()),
            milestones: (!milestones.is_empty()).then(|| milestones.into()),
            characters: indexed.characters as u32,
            pinned,
        }
    }

    #[inline(always)]
    fn text(&self) -> &str {
        self.long.as_deref().unwrap_or_else(|| {
            let bytes = &self.opening[..usize::from(self.opening_length).min(SHORT)];
            // SAFETY: `Entry::new` copied a whole `str` to these bytes, and they never change.
            unsafe { std::str::from_utf8_unchecked(bytes) }
        })
    }

    #[inline(always)]
    fn indexed(&self) -> Indexed<'_> {
        let milestones = self.milestones.as_deref().map_or(&[][..], |all| all);
        Indexed { text: self.text(), characters: self.characters as usize, milestones }
    }

    fn bytes(&self) -> usize {
        self.text().len() + size_of_val(self.indexed().milestones) + OVERHEAD
    }
}

#[derive(Clone)]
enum Slot {
    Used(Entry),
    /// With the next free slot.
    Free(Option<Atom>),
}

/// Each atom with part of its hash, so that growing the table reads no text.
type ByText = HashTable<(Atom, u32)>;

/// The table of one engine's atoms.
#[derive(Clone)]
pub struct Atoms {
    slots: Layered<Slot>,
    by_text: ByText,
    /// The atoms that clones share. None of them is in `by_text`.
    shared: Option<Arc<ByText>>,
    free: Option<Atom>,
    hasher: RandomState,
    bytes: usize,
    /// Whether the empty list is the atom `'[]'`, as in ISO Prolog. Otherwise it is a constant of
    /// its own, which no text interns to and which comes before every atom.
    pub nil_is_atom: bool,
    /// The atom whose text is a full stop.
    period: Atom,
}

impl Default for Atoms {
    fn default() -> Atoms {
        let mut atoms = Atoms {
            slots: Vec::with_capacity(512).into(),
            by_text: HashTable::with_capacity(448),
            shared: None,
            free: None,
            hasher: RandomState::default(),
            bytes: 0,
            nil_is_atom: false,
            period: Atom::PERIOD,
        };
        for character in '\0'..='\x7f' {
            atoms.append(character.encode_utf8(&mut [0; 4]), true);
        }
        for text in NAMED {
            let atom = atoms.append(text, true);
            if text.len() > 1 && atom != Atom::NIL {
                let hash = atoms.hash(text, opening(text));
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
    #[inline(always)]
    fn hash(&self, text: &str, opening: u128) -> u32 {
        match text.len() {
            ..=SHORT => self.hasher.hash_one(opening) as u32,
            _ => self.hasher.hash_one(text) as u32,
        }
    }

    /// Names a list cell `'.'`, as ISO Prolog does, or else `'[|]'`. Only the name's text changes, so
    /// no code has to ask. Choose before reading a program: a `'.'` from before stays another atom.
    pub fn set_iso_lists(&mut self, iso: bool) {
        self.period = if iso { Atom::LIST } else { Atom::PERIOD };
        let entry = Entry::new(if iso { "." } else { "[|]" }, true);
        self.slots[Atom::LIST.0 as usize] = Slot::Used(entry);
    }

    #[inline]
    fn ascii(&self, byte: u8) -> Atom {
        if byte == b'.' { self.period } else { Atom(byte.into()) }
    }

    #[inline]
    fn append(&mut self, text: &str, pinned: bool) -> Atom {
        let entry = Entry::new(text, pinned);
        self.bytes += entry.bytes();
        let used = Slot::Used(entry);
        if let Some(atom) = self.free {
            if let Slot::Free(next) = std::mem::replace(&mut self.slots[atom.0 as usize], used) {
                self.free = next;
            }
            return atom;
        }
        self.slots.push(used);
        Atom(self.slots.len() as u32 - 1)
    }

    #[inline(always)]
    fn entry(&self, atom: Atom) -> &Entry {
        match &self.slots[atom.0 as usize] {
            Slot::Used(entry) => entry,
            Slot::Free(_) => unreachable!("an atom in use is never reclaimed"),
        }
    }

    /// The atom with this text, made if it is new.
    pub fn intern(&mut self, text: &str) -> Atom {
        if let [character] = text.as_bytes() {
            return self.ascii(*character);
        }
        let opening = opening(text);
        let hash = self.hash(text, opening);
        let found = self.find(&self.by_text, text, opening, hash);
        match found.or_else(|| self.find(self.shared.as_ref()?, text, opening, hash)) {
            Some(Atom::QUOTED_NIL) if self.nil_is_atom => Atom::NIL,
            Some(atom) => atom,
            None => self.add(text, hash),
        }
    }

    #[inline(always)]
    fn find(&self, table: &ByText, text: &str, opening: u128, hash: u32) -> Option<Atom> {
        for &(atom, _) in table.iter_hash(spread(hash)).filter(|found| found.1 == hash) {
            let entry = self.entry(atom);
            let is_it = match &entry.long {
                Some(long) => **long == *text,
                None => {
                    u128::from_be_bytes(entry.opening) == opening
                        && usize::from(entry.opening_length) == text.len()
                }
            };
            if is_it {
                return Some(atom);
            }
        }
        None
    }

    #[inline(never)]
    fn add(&mut self, text: &str, hash: u32) -> Atom {
        let atom = self.append(text, false);
        self.by_text.insert_unique(spread(hash), (atom, hash), |entry| spread(entry.1));
        atom
    }

    /// The atom of one character.
    #[inline]
    pub fn character(&mut self, character: char) -> Atom {
        if character.is_ascii() {
            return self.ascii(character as u8);
        }
        self.intern(character.encode_utf8(&mut [0; 4]))
    }

    /// Keeps the atom for the life of the table.
    pub fn pin(&mut self, atom: Atom) -> Atom {
        if !self.entry(atom).pinned
            && let Slot::Used(entry) = &mut self.slots[atom.0 as usize]
        {
            entry.pinned = true;
        }
        atom
    }

    #[inline]
    pub fn text(&self, atom: Atom) -> &str {
        self.entry(atom).text()
    }

    /// The alphabetical order.
    #[inline]
    pub fn compare(&self, left: Atom, right: Atom) -> std::cmp::Ordering {
        if (left == Atom::NIL || right == Atom::NIL) && !self.nil_is_atom {
            return (left != Atom::NIL).cmp(&(right != Atom::NIL));
        }
        let left = self.entry(left);
        let right = self.entry(right);
        let [first, second] = [left.opening, right.opening].map(u128::from_be_bytes);
        first.cmp(&second).then_with(|| left.text().cmp(right.text()))
    }

    /// A number such that an atom with a lower one comes first, and whether it spells the whole atom.
    #[inline(always)]
    pub fn order_key(&self, atom: Atom) -> (u128, bool) {
        if atom == Atom::NIL && !self.nil_is_atom {
            return (0, false);
        }
        let entry = self.entry(atom);
        // Zeros at the end of a text look like the filling.
        let is_whole = entry.long.is_none() && !entry.text().ends_with('\0');
        (u128::from_be_bytes(entry.opening), is_whole)
    }

    /// The text without a borrow of the table.
    pub fn shared(&self, atom: Atom) -> Arc<str> {
        let entry = self.entry(atom);
        entry.long.clone().unwrap_or_else(|| entry.text().into())
    }

    /// The length in characters. It equals the length in bytes just when the text is ASCII.
    pub fn characters(&self, atom: Atom) -> usize {
        self.entry(atom).characters as usize
    }

    #[inline]
    pub fn indexed(&self, atom: Atom) -> Indexed<'_> {
        self.entry(atom).indexed()
    }

    /// One more than the highest index in use.
    pub fn capacity(&self) -> usize {
        self.slots.len()
    }

    /// The memory that the atoms take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Makes cloning take constant time.
    pub fn share(&mut self) {
        if !self.slots.is_light() {
            self.unshare();
            self.slots.share();
            self.shared = Some(Arc::new(std::mem::take(&mut self.by_text)));
        }
        self.by_text.shrink_to_fit(|entry| spread(entry.1));
    }

    fn unshare(&mut self) {
        let Some(shared) = self.shared.take() else { return };
        for entry in std::mem::replace(&mut self.by_text, Arc::unwrap_or_clone(shared)) {
            self.by_text.insert_unique(spread(entry.1), entry, |entry| spread(entry.1));
        }
        self.slots.merge();
    }

    /// Reclaims each atom that is neither pinned nor in `used`. Shared ones stay until they are so
    /// many that it pays to copy the rest.
    pub fn sweep(&mut self, used: &BitSet) {
        let garbage = |slots: &Layered<Slot>, atom: Atom| match &slots[atom.0 as usize] {
            Slot::Used(entry) if !entry.pinned && !used.has(atom.0 as usize) => entry.bytes(),
            _ => 0,
        };
        let shared = self.shared.iter().flat_map(|shared| shared.iter());
        if shared.map(|entry| garbage(&self.slots, entry.0)).sum::<usize>() > self.bytes / 8 {
            self.unshare();
        }
        // The slots are taken in their own order, which is far kinder to the cache than the table's.
        let mut own = BitSet::with_capacity(self.capacity());
        self.by_text.iter().for_each(|entry| _ = own.insert(entry.0.0 as usize));
        let mut freed = BitSet::with_capacity(self.capacity());
        for atom in own.iter().map(|index| Atom(index as u32)) {
            let bytes = garbage(&self.slots, atom);
            if bytes > 0 {
                self.bytes -= bytes;
                self.slots[atom.0 as usize] = Slot::Free(self.free.replace(atom));
                freed.insert(atom.0 as usize);
            }
        }
        self.by_text.retain(|entry| !freed.has(entry.0.0 as usize));
    }
}
