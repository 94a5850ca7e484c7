//! The answers of one table, one after another in a block of cells.
//!
//! An answer holds only the values of the call's variables. It is a header and then a flat term
//! with one root for each value. Variants have equal cells, so duplicates are found by comparing.
//!
//! With modes, each answer follows a record of just its index values, by which it is found. A
//! better answer is added at the end, where everyone who waits will come upon it.

use crate::term::Cell;
use hashbrown::HashTable;
use std::hash::BuildHasher;

/// The longest record, in cells. The rest of a header is the serial number.
pub const MAX_CELLS: usize = (1 << LENGTH_BITS) - 1;
const LENGTH_BITS: u32 = 26;
/// Up to this many cells are searched without an index.
const FEW_CELLS: usize = 24;

/// Records with serial number 0 are not answers: they are keys, or have been replaced.
pub struct Record<'block> {
    pub serial: u64,
    pub cells: &'block [Cell],
    /// Where the next record starts.
    pub end: usize,
}

pub fn header(length: usize, serial: u64) -> Cell {
    Cell::small(((serial << LENGTH_BITS | length as u64) & Cell::MAX_INTEGER as u64) as i64)
}

#[inline(always)]
pub fn record(block: &[Cell], start: usize) -> Option<Record<'_>> {
    let header = block.get(start)?.bits() >> 3;
    let end = start + 1 + (header as usize & MAX_CELLS);
    Some(Record { serial: header >> LENGTH_BITS, cells: &block[start + 1..end], end })
}

/// The first answer at or after `start`.
#[inline(always)]
pub fn next_answer(block: &[Cell], mut start: usize) -> Option<Record<'_>> {
    loop {
        let found = record(block, start)?;
        if found.serial != 0 {
            return Some(found);
        }
        start = found.end;
    }
}

/// Records that differ only in the last three bits of their last integer or atom get neighbouring
/// hashes. A search tends to meet such records together, and then finds them in the cache.
#[inline(always)]
pub fn hash(cells: &[Cell]) -> u32 {
    use std::hash::Hasher;
    const NEAR: u64 = 7 << 3 | 7 << 32;
    let (last, others) =
        cells.split_last().map_or((0, cells), |(last, others)| (last.bits(), others));
    let mut hasher = foldhash::fast::FixedState::default().build_hasher();
    others.iter().for_each(|cell| hasher.write_u64(cell.bits()));
    hasher.write_u64(last & !NEAR);
    (hasher.finish() as u32).wrapping_add((last >> 3 & 7) as u32 + (last >> 32 & 7) as u32)
}

/// The hash as hashbrown wants it: the low bits choose the place, and the high ones tell
/// neighbours apart.
#[inline(always)]
pub fn spread(hash: u32) -> u64 {
    u64::from(hash.wrapping_mul(0x9e37_79b9)) << 32 | u64::from(hash)
}

/// A table that is being filled. Its first record is its call.
pub struct Answers {
    pub cells: Vec<Cell>,
    /// Where the records after the call begin.
    pub first: usize,
    /// The start and the hash of each record that can be looked up.
    index: HashTable<(u32, u32)>,
    pub has_keys: bool,
}

impl Answers {
    pub fn new(call: &[Cell], has_keys: bool) -> Answers {
        let mut answers = Answers {
            cells: Vec::with_capacity(call.len() + 4),
            first: call.len() + 1,
            index: HashTable::new(),
            has_keys,
        };
        answers.push(call, 0);
        answers
    }

    pub fn bytes(&self) -> usize {
        8 * self.cells.capacity() + 10 * self.index.capacity()
    }

    #[inline(always)]
    fn push(&mut self, cells: &[Cell], serial: u64) {
        self.cells.reserve(cells.len() + 1);
        self.cells.push(header(cells.len(), serial));
        self.cells.extend_from_slice(cells);
    }

    /// Adds an answer, and tells whether it is new.
    #[inline(always)]
    pub fn add(&mut self, answer: &[Cell], serial: u64) -> bool {
        let start = self.cells.len();
        if start - self.first < FEW_CELLS && self.index.is_empty() {
            let mut records = std::iter::successors(record(&self.cells, self.first), |it| {
                record(&self.cells, it.end)
            });
            if records.any(|record| record.cells == answer) {
                return false;
            }
        } else {
            self.index_the_few();
            let hash = hash(answer);
            if self.find(answer, hash).is_some() {
                return false;
            }
            self.index.insert_unique(spread(hash), (start as u32, hash), |entry| spread(entry.1));
        }
        self.push(answer, serial);
        true
    }

    #[inline(always)]
    fn index_the_few(&mut self) {
        let mut start = if self.index.is_empty() { self.first } else { self.cells.len() };
        while let Some(record) = record(&self.cells, start) {
            let hash = hash(record.cells);
            self.index.insert_unique(spread(hash), (start as u32, hash), |entry| spread(entry.1));
            start = record.end;
        }
    }

    #[inline(always)]
    fn find(&self, cells: &[Cell], hash: u32) -> Option<Record<'_>> {
        let found = |entry: &(u32, u32)| {
            record(&self.cells, entry.0 as usize).filter(|it| it.cells == cells)
        };
        found(self.index.find(spread(hash), |entry| entry.1 == hash && found(entry).is_some())?)
    }

    /// The answer that has these index values.
    pub fn with_key(&self, key: &[Cell]) -> Option<Record<'_>> {
        record(&self.cells, self.find(key, hash(key))?.end)
    }

    /// Makes this the answer with these index values.
    pub fn replace(&mut self, key: &[Cell], answer: &[Cell], serial: u64) {
        let hash = hash(key);
        let start = self.cells.len() as u32;
        if let Some(old) = self.find(key, hash).map(|key| key.end) {
            self.cells[old] = header(record(&self.cells, old).map_or(0, |it| it.cells.len()), 0);
            let is_old = |entry: &(u32, u32)| entry.0 as usize + 1 + key.len() == old;
            _ = self.index.find_entry(spread(hash), is_old).map(|entry| entry.remove());
        }
        self.index.insert_unique(spread(hash), (start, hash), |entry| spread(entry.1));
        self.push(key, 0);
        self.push(answer, serial);
    }

    /// The call and the answers, without what was only needed to fill the table.
    pub fn finish(self) -> std::sync::Arc<[Cell]> {
        if !self.has_keys {
            return self.cells.into();
        }
        let answers = std::iter::successors(next_answer(&self.cells, 0), |it| {
            next_answer(&self.cells, it.end)
        });
        let answers = answers.flat_map(|it| &self.cells[it.end - it.cells.len() - 1..it.end]);
        self.cells[..self.first].iter().chain(answers).copied().collect()
    }
}
