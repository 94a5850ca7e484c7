//! The 8-byte tagged cell that every term is made of.
//!
//! ```text
//!  63            32 31           4  3  2 1 0
//! |        heap address              | 0 0 0 |  variable: unbound when it points at itself
//! |        signed integer            | 0 0 1 |  integer of 61 bits
//! |     atom       |                 | 0 1 0 |  atom
//! |        heap address              | 0 1 1 |  list: a head cell and a tail cell
//! |        heap address              | 1 0 0 |  attributed variable: itself, then its attributes
//! |        heap address              | 1 0 1 |  structure: a functor header, then the arguments
//! |        heap address              | 1 1 0 |  box: a box header, then raw bytes
//! |     name       |    arity     | 0| 1 1 1 |  functor header
//! |   byte length          | kind | 1| 1 1 1 |  box header
//! ```
//!
//! Addresses are indexes, not pointers, so the heap may move. Each term has one form: an integer
//! that fits a cell is never boxed, and a list cell is never a structure.

use super::Atom;

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    Variable,
    Integer,
    Atom,
    List,
    Attributed,
    Structure,
    Boxed,
    Header,
}

/// One word of a term. `==` on cells is identity; see [`compare`](super::compare) for terms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Cell(pub(super) u64);

// SAFETY: a cell is a transparent `u64`, so it has no padding and every bit pattern is one.
unsafe impl bytemuck::Zeroable for Cell {}
unsafe impl bytemuck::Pod for Cell {}

impl Cell {
    pub const NIL: Cell = Cell::atom(Atom::NIL);
    pub const TRUE: Cell = Cell::atom(Atom::TRUE);
    pub const MIN_INTEGER: i64 = i64::MIN >> 3;
    pub const MAX_INTEGER: i64 = i64::MAX >> 3;
    pub(super) const WIDE_HEADER: Cell = Cell::box_header(BoxKind::BigInteger, 16);
    pub const FLOAT_HEADER: Cell = Cell::box_header(BoxKind::Float, 8);

    /// The word itself, for the machine's stack and for hashing.
    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The inverse of [`Cell::bits`].
    #[inline(always)]
    pub const fn from_bits(bits: u64) -> Cell {
        Cell(bits)
    }

    #[inline(always)]
    pub const fn pointer(tag: Tag, address: usize) -> Cell {
        Cell((address as u64) << 3 | tag as u64)
    }

    #[inline(always)]
    pub const fn atom(atom: Atom) -> Cell {
        Cell((atom.0 as u64) << 32 | Tag::Atom as u64)
    }

    /// An integer known to fit 61 bits; [`Heap::integer`](super::Heap::integer) takes any.
    #[inline(always)]
    pub const fn small(value: i64) -> Cell {
        debug_assert!(Cell::fits(value));
        Cell((value << 3) as u64 | Tag::Integer as u64)
    }

    /// A count, a position or a length.
    #[inline(always)]
    pub const fn count(value: usize) -> Cell {
        Cell::small(value as i64)
    }

    #[inline(always)]
    pub const fn fits(value: i64) -> bool {
        value << 3 >> 3 == value
    }

    #[inline(always)]
    pub const fn tag(self) -> Tag {
        match self.0 & 7 {
            0 => Tag::Variable,
            1 => Tag::Integer,
            2 => Tag::Atom,
            3 => Tag::List,
            4 => Tag::Attributed,
            5 => Tag::Structure,
            6 => Tag::Boxed,
            _ => Tag::Header,
        }
    }

    #[inline(always)]
    pub const fn is(self, tag: Tag) -> bool {
        self.0.wrapping_sub(tag as u64) & 7 == 0
    }

    /// Plain or attributed. It means "unbound" only of a resolved cell.
    #[inline(always)]
    pub const fn is_variable(self) -> bool {
        self.0 & 3 == 0
    }

    #[inline(always)]
    pub const fn is_compound(self) -> bool {
        self.is(Tag::List) || self.is(Tag::Structure)
    }

    /// Whether the cell holds a heap address.
    #[inline(always)]
    pub const fn is_pointer(self) -> bool {
        0b0111_1001_u64 >> (self.0 & 7) & 1 == 1
    }

    /// All ones for a pointer and else zero, by arithmetic that works on several cells at once.
    #[inline(always)]
    pub(super) const fn pointer_mask(self) -> u64 {
        // One more than the tag is 1, or from 4 to 7.
        let next = self.0.wrapping_add(1);
        ((next >> 2 | next & !(next >> 1)) & 1).wrapping_neg()
    }

    #[inline(always)]
    pub const fn address(self) -> usize {
        (self.0 >> 3) as usize
    }

    /// The address in bytes, which spares the inner loop a shift.
    #[inline(always)]
    pub const fn byte_offset(self) -> u64 {
        self.0 & !7
    }

    /// [`Cell::byte_offset`] of a cell known to have this tag, in a form that folds into a load.
    #[inline(always)]
    pub const fn byte_offset_as(self, tag: Tag) -> u64 {
        debug_assert!(self.is(tag));
        self.0 - tag as u64
    }

    /// [`Cell::pointer`], from an address in bytes.
    #[inline(always)]
    pub const fn at_byte_offset(tag: Tag, offset: u64) -> Cell {
        Cell(offset + tag as u64)
    }

    /// The same kind of pointer, to another address.
    #[inline(always)]
    pub const fn moved_to(self, address: usize) -> Cell {
        Cell((address as u64) << 3 | self.0 & 7)
    }

    /// The value of a cell that is taken to be a small integer. Any other cell gives some number.
    #[inline(always)]
    pub const fn assume_small(self) -> i64 {
        self.0 as i64 >> 3
    }

    /// The small integer that is `amount` more, wrapping around. Any other cell gives some integer.
    #[inline(always)]
    pub const fn wrapping_add_small(self, amount: u64) -> Cell {
        Cell((self.0 & !7 | Tag::Integer as u64).wrapping_add(amount << 3))
    }

    #[inline(always)]
    pub const fn as_small(self) -> Option<i64> {
        if self.is(Tag::Integer) { Some(self.0 as i64 >> 3) } else { None }
    }

    #[inline(always)]
    pub const fn as_atom(self) -> Option<Atom> {
        if self.is(Tag::Atom) { Some(Atom((self.0 >> 32) as u32)) } else { None }
    }

    /// The atom that an atom cell or a functor header keeps alive.
    pub const fn mentioned_atom(self) -> Option<Atom> {
        if self.0 & 15 == Tag::Header as u64 { Some(Functor(self).name()) } else { self.as_atom() }
    }

    pub(super) const fn box_header(kind: BoxKind, bytes: usize) -> Cell {
        Cell((bytes as u64) << 8 | (kind as u64) << 4 | 15)
    }

    pub(super) const fn box_kind(self) -> BoxKind {
        match self.0 >> 4 & 15 {
            0 => BoxKind::Float,
            1 => BoxKind::BigInteger,
            2 => BoxKind::String,
            _ => BoxKind::AsciiString,
        }
    }

    pub(super) const fn box_bytes(self) -> usize {
        (self.0 >> 8) as usize
    }

    /// How many raw cells follow this one: none unless it is a box header.
    #[inline(always)]
    pub const fn raw_cells(self) -> usize {
        if self.0 & 15 == 15 { self.box_bytes().div_ceil(8) } else { 0 }
    }
}

impl From<Atom> for Cell {
    #[inline(always)]
    fn from(atom: Atom) -> Cell {
        Cell::atom(atom)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BoxKind {
    Float,
    /// Two words of two's complement if that is enough; else the sign's cell and the magnitude.
    BigInteger,
    /// The text in whole cells, its milestones, and its lengths in characters and in bytes.
    String,
    /// Every string that is all ASCII, so that its characters are found without a scan.
    /// Type tests read only the low two bits of a kind, and there it equals `String`.
    AsciiString = 6,
}

/// A name and an arity, in the form of a structure's header cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Functor(pub Cell);

impl Functor {
    pub const MAX_ARITY: usize = (1 << 28) - 1;
    pub const LIST: Functor = Functor::new(Atom::LIST, 2);
    pub const AND: Functor = Functor::new(Atom::COMMA, 2);
    pub const OR: Functor = Functor::new(Atom::SEMICOLON, 2);
    /// The old spelling of a disjunction.
    pub const BAR: Functor = Functor::new(Atom::BAR, 2);
    pub const IF: Functor = Functor::new(Atom::ARROW, 2);
    pub const SOFT_IF: Functor = Functor::new(Atom::SOFT_ARROW, 2);
    pub const NOT: Functor = Functor::new(Atom::NOT_PROVABLE, 1);
    pub const RULE: Functor = Functor::new(Atom::NECK, 2);
    pub const QUALIFIED: Functor = Functor::new(Atom::COLON, 2);
    pub const PAIR: Functor = Functor::new(Atom::MINUS, 2);

    #[inline(always)]
    pub const fn new(name: Atom, arity: usize) -> Functor {
        debug_assert!(arity <= Functor::MAX_ARITY);
        Functor(Cell((name.0 as u64) << 32 | (arity as u64) << 4 | Tag::Header as u64))
    }

    #[inline(always)]
    pub const fn name(self) -> Atom {
        Atom((self.0.0 >> 32) as u32)
    }

    #[inline(always)]
    pub const fn arity(self) -> usize {
        (self.0.0 as u32 >> 4) as usize
    }
}
