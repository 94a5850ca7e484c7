//! Where a collection starts: the registers, the stack, the global variables and the trail.

use crate::machine::Machine;
use crate::machine::code_store::{Address, Stub};
use crate::machine::stack::*;
use crate::term::{BitSet, Cell, Map, Set, Tag};

pub struct Roots {
    /// How many registers are in use.
    registers: usize,
    /// The words of the stack that hold live terms.
    words: BitSet,
    /// The code addresses that the stack holds.
    pub code: Set<Address>,
}

impl Machine {
    /// `None` if the query is cancelled meanwhile.
    pub(super) fn roots(&self, registers: usize) -> Option<Roots> {
        let execution = &self.execution;
        let words = BitSet::with_capacity(execution.top());
        let mut visited = words.clone();
        let mut roots = Roots { registers, words, code: Set::default() };
        let mut maps = Map::<Address, Vec<usize>>::default();
        let mut chain = |mut frame: usize, mut continuation: Address, roots: &mut Roots| {
            while frame > BASE_FRAME {
                let site = continuation;
                let interrupt = site == Stub::Resume.address();
                let slots = maps.entry(site).or_insert_with(|| {
                    roots.code.insert(site);
                    let slots = self.codes.site(site).and_then(|found| found.1.slots.as_ref());
                    if interrupt || site == Stub::Delimit.address() {
                        vec![0]
                    } else {
                        slots.expect("a continuation has a site").iter().collect()
                    }
                });
                // The frames of a recursion have the same site.
                while continuation == site && frame > BASE_FRAME {
                    (!self.limits.is_cancelled()).then_some(())?;
                    for slot in slots.iter() {
                        roots.words.insert(frame - FRAME_WORDS - 1 - slot);
                    }
                    if interrupt {
                        roots.code.insert(execution.field(frame, FRAME_WORDS + 2));
                    }
                    // Another path may need other slots of this frame, but not of those below it.
                    if !visited.insert(frame) {
                        return Some(());
                    }
                    continuation = execution.field(frame, FRAME_CONTINUATION);
                    frame = execution.field(frame, PREVIOUS_FRAME);
                }
            }
            Some(())
        };
        chain(execution.frame, execution.continuation, &mut roots)?;
        for choice in execution.choices() {
            execution.register_range(choice).for_each(|word| _ = roots.words.insert(word));
            roots.code.insert(execution.field(choice, ALTERNATIVE));
            chain(
                execution.field(choice, FRAME),
                execution.field(choice, CONTINUATION),
                &mut roots,
            )?;
        }
        Some(roots)
    }

    pub(super) fn each_root(&mut self, roots: &Roots, mut visit: impl FnMut(&mut Cell)) {
        let execution = &mut self.execution;
        let stack: &mut [Cell] = bytemuck::cast_slice_mut(&mut execution.stack);
        roots.words.iter().for_each(|word| visit(&mut stack[word]));
        execution.registers[..roots.registers]
            .iter_mut()
            .chain(self.globals.values_mut())
            .for_each(&mut visit);
        let mut entries = execution.trail.iter_mut().rev();
        while let Some(entry) = entries.next() {
            if entry.is(Tag::Header) {
                entries.next().map(&mut visit);
            }
        }
    }

    /// Drops the entries for cells that fail the test or that backtracking frees anyway, and all
    /// but the oldest value of a cell between two choice points.
    pub(super) fn filter_trail(&mut self, keeps: impl Fn(usize) -> bool) {
        let execution = &mut self.execution;
        let choices: Vec<usize> = execution.choices().collect();
        let mut kept = 0;
        let mut assigned = Map::<usize, usize>::default();
        for (position, &choice) in choices.iter().enumerate().rev() {
            let mut from = execution.field(choice, TRAIL);
            let end = position
                .checked_sub(1)
                .map_or(execution.trail.len(), |newer| execution.field(choices[newer], TRAIL));
            let surviving = execution.stack[choice - HEAP].max(execution.heap_floor) as usize / 8;
            execution.stack[choice - TRAIL] = kept as u64;
            while from < end {
                let length =
                    1 + usize::from(from + 1 < end && execution.trail[from + 1].is(Tag::Header));
                let address = execution.trail[from + length - 1].address();
                let needed = address < surviving
                    && keeps(address)
                    && (length == 1 || assigned.insert(address, choice) != Some(choice));
                if needed {
                    execution.trail.copy_within(from..from + length, kept);
                    kept += length;
                }
                from += length;
            }
        }
        execution.trail.truncate(kept);
    }
}
