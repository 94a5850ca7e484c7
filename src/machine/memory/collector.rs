//! The collector: marks cells in a bitmap, then slides the live ones down in order.
//!
//! A cell's new address is the number of marks below it. Order is kept, so choice points still
//! divide the heap by age and variables still compare the same. A sweep goes on to reclaim the
//! atoms, undefined predicates, closures and retired code that nothing mentions.

use crate::compile::PredicateId;
use crate::database::Definition;
use crate::machine::Machine;
use crate::machine::code_store::{Address, Stub};
use crate::machine::stack::*;
use crate::term::{Atom, BitSet, Cell, Functor, Map, Set, Tag, subterms};
use std::sync::atomic::{AtomicBool, Ordering};

struct Marks {
    bits: Vec<u64>,
    /// How many marks lie in the words before each.
    before: Vec<usize>,
    /// Every cell below this address is live, and so stays.
    settled: usize,
    pending: Vec<Cell>,
    abandoned: bool,
}

impl Marks {
    #[inline(always)]
    fn has(&self, address: usize) -> bool {
        self.bits[address / 64] >> (address % 64) & 1 == 1
    }

    /// Marks the cell, and tells whether that is news.
    #[inline(always)]
    fn set(&mut self, address: usize) -> bool {
        let word = &mut self.bits[address / 64];
        let bit = 1 << (address % 64);
        let new = *word & bit == 0;
        *word |= bit;
        new
    }

    /// Marks what the root reaches, unless the query is cancelled meanwhile.
    fn trace(&mut self, cells: &[Cell], root: Cell, cancel: &AtomicBool) {
        let mut next = Some(root).filter(|root| root.is_pointer());
        while let Some(term) = next.take().or_else(|| self.pending.pop()) {
            if self.abandoned || cancel.load(Ordering::Relaxed) {
                self.abandoned = true;
                return;
            }
            let address = term.address();
            let inside = match term.tag() {
                Tag::Variable => address..address + 1,
                Tag::List | Tag::Attributed => address..address + 2,
                _ if !self.set(address) => continue,
                Tag::Structure => address + 1..address + 1 + Functor(cells[address]).arity(),
                _ => {
                    (1..=cells[address].raw_cells()).for_each(|raw| _ = self.set(address + raw));
                    continue;
                }
            };
            // Taking the first part next keeps the stack short on lists.
            for address in inside.rev() {
                if self.set(address) && cells[address].is_pointer() {
                    self.pending.extend(next.replace(cells[address]));
                }
            }
        }
    }

    /// Prepares forwarding, and returns the number of live cells.
    fn count(&mut self) -> usize {
        let running = |total: &mut usize, word: &u64| {
            Some(std::mem::replace(total, *total + word.count_ones() as usize))
        };
        self.before = self.bits.iter().scan(0, running).collect();
        self.settled = 64 * self.bits.iter().take_while(|&&word| word == u64::MAX).count();
        self.bits.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    fn address(&self, address: usize) -> usize {
        if address < self.settled {
            return address;
        }
        self.before[address / 64]
            + (self.bits[address / 64] & ((1 << (address % 64)) - 1)).count_ones() as usize
    }

    /// For a pointer, or a boundary in the form of a variable cell.
    #[inline(always)]
    fn forward(&self, cell: Cell) -> Cell {
        if cell.is_pointer() { cell.moved_to(self.address(cell.address())) } else { cell }
    }

    fn slide(&self, cells: &mut [Cell]) -> usize {
        let mut to = 0;
        let mut raw = 0;
        for (index, mut word) in self.bits.iter().copied().enumerate() {
            while word != 0 {
                let cell = cells[64 * index + word.trailing_zeros() as usize];
                word &= word - 1;
                (cells[to], raw) =
                    if raw > 0 { (cell, raw - 1) } else { (self.forward(cell), cell.raw_cells()) };
                to += 1;
            }
        }
        to
    }
}

impl Machine {
    /// Collects at a safe point, where the first `live_registers` registers are in use.
    /// `None` if a request to cancel made it give up before moving anything.
    pub(in crate::machine) fn collect(
        &mut self,
        live_registers: usize,
        sweeps: bool,
    ) -> Option<()> {
        let (words, mut addresses) = self.stack_roots()?;
        let mut marks = Marks {
            bits: vec![0; self.heap.top() / 64 + 1],
            before: vec![],
            settled: 0,
            pending: vec![],
            abandoned: false,
        };
        self.filter_trail(|_| true);
        let heap = std::mem::take(&mut self.heap);
        let cancel = self.limits.cancel.clone();
        self.each_root(live_registers, &words, |root| marks.trace(heap.as_slice(), *root, &cancel));
        // Backtracking brings a bound variable's attributes back into use, if anything reaches it.
        let bound = self.execution.trail.iter().filter(|entry| entry.is(Tag::Attributed));
        let mut is_complete = false;
        while !std::mem::replace(&mut is_complete, true) && !marks.abandoned {
            for &entry in bound.clone().rev() {
                if marks.has(entry.address()) && !marks.has(entry.address() + 1) {
                    marks.trace(heap.as_slice(), entry, &cancel);
                    is_complete = false;
                }
            }
        }
        self.heap = heap;
        if marks.abandoned {
            return None;
        }
        self.filter_trail(|address| marks.has(address));
        let live = marks.count();
        // Moving a heap that is nearly all live costs much and gains little.
        if self.heap.top() - live > live / 32 || self.flags.collect_always {
            self.compact(&marks, live_registers, &words);
        }
        if sweeps {
            addresses.extend(self.tabling_roots().code);
            self.codes.sweep(&addresses);
            self.sweep_predicates();
            self.sweep_atoms(live_registers, &words);
            debug_assert!(self.codes.is_sound());
        }
        if cfg!(debug_assertions) {
            let mut roots = Vec::new();
            self.each_root(live_registers, &words, |root| roots.push(*root));
            self.verify_heap(roots);
        }
        Some(())
    }

    fn compact(&mut self, marks: &Marks, live_registers: usize, words: &BitSet) {
        let top = self.heap.top();
        let moved = |address| (address < top && marks.has(address)).then(|| marks.address(address));
        self.tracing.names.get_mut().relocate(moved);
        self.heap.compact(|cells| marks.slide(cells));
        self.each_root(live_registers, words, |root| *root = marks.forward(*root));
        let execution = &mut self.execution;
        let mut entries = execution.trail.iter_mut().rev();
        while let Some(entry) = entries.next() {
            *entry = Cell::pointer(entry.tag(), marks.address(entry.address()));
            if entry.is(Tag::Header) {
                entries.next();
            }
        }
        let mut choice = execution.choice;
        while choice > 0 {
            execution.stack[choice - HEAP] =
                marks.forward(Cell::from_bits(execution.stack[choice - HEAP])).bits();
            choice = execution.field(choice, PREVIOUS_CHOICE);
        }
        execution.heap_floor = marks.forward(Cell::from_bits(execution.heap_floor)).bits();
        execution.set_choice(execution.choice);
    }

    /// The words of the stack that hold live terms, and the code addresses that it holds.
    fn stack_roots(&self) -> Option<(BitSet, Set<Address>)> {
        let execution = &self.execution;
        let mut words = BitSet::with_capacity(execution.top());
        let mut visited = BitSet::with_capacity(execution.top());
        let mut addresses = Set::default();
        let mut maps = Map::<Address, Vec<usize>>::default();
        let mut chain = |mut frame: usize,
                         mut continuation: Address,
                         words: &mut BitSet,
                         addresses: &mut Set<Address>| {
            while frame > BASE_FRAME {
                (!self.limits.is_cancelled()).then_some(())?;
                let interrupt = continuation == Stub::Resume.address();
                let slots = maps.entry(continuation).or_insert_with(|| {
                    addresses.insert(continuation);
                    let slots =
                        self.codes.site(continuation).and_then(|found| found.1.slots.as_ref());
                    if interrupt || continuation == Stub::Delimit.address() {
                        vec![0]
                    } else {
                        slots.expect("a continuation has a site").iter().collect()
                    }
                });
                slots.iter().for_each(|slot| _ = words.insert(frame - FRAME_WORDS - 1 - slot));
                if interrupt {
                    addresses.insert(execution.field(frame, FRAME_WORDS + 2));
                }
                // Another path may need other slots of this frame, but not of those below it.
                if !visited.insert(frame) {
                    break;
                }
                continuation = execution.field(frame, FRAME_CONTINUATION);
                frame = execution.field(frame, PREVIOUS_FRAME);
            }
            Some(())
        };
        chain(execution.frame, execution.continuation, &mut words, &mut addresses)?;
        for choice in execution.choices() {
            execution.register_range(choice).for_each(|word| _ = words.insert(word));
            addresses.insert(execution.field(choice, ALTERNATIVE));
            chain(
                execution.field(choice, FRAME),
                execution.field(choice, CONTINUATION),
                &mut words,
                &mut addresses,
            )?;
        }
        Some((words, addresses))
    }

    fn each_root(
        &mut self,
        live_registers: usize,
        words: &BitSet,
        mut visit: impl FnMut(&mut Cell),
    ) {
        let execution = &mut self.execution;
        let stack: &mut [Cell] = bytemuck::cast_slice_mut(&mut execution.stack);
        words.iter().for_each(|word| visit(&mut stack[word]));
        execution.registers[..live_registers]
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
    fn filter_trail(&mut self, keeps: impl Fn(usize) -> bool) {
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

    fn sweep_predicates(&mut self) {
        let used = (self.codes.predicates().chain([self.execution.predicate]))
            .chain(self.execution.cursors.iter().map(|cursor| cursor.predicate))
            .chain(self.tabling_roots().predicates)
            .chain(self.uses.predicates.iter().copied())
            .chain(self.backtrace.iter().map(|caller| caller.predicate))
            .chain(self.loader.predicates());
        for predicate in self.database.sweep(used.collect()) {
            self.codes.unlink(predicate);
        }
    }

    fn sweep_atoms(&mut self, live_registers: usize, words: &BitSet) {
        let mut used = BitSet::with_capacity(self.atoms.capacity());
        let mut keep = |atom: Atom| _ = used.insert(atom.0 as usize);
        self.each_root(live_registers, words, |root| {
            root.as_atom().into_iter().for_each(&mut keep)
        });
        let blocks = [self.heap.as_slice()]
            .into_iter()
            .chain(self.tabling_roots().blocks)
            .chain(self.loader.terms())
            .chain(self.bags.iter().map(|bag| &*bag.cells))
            .chain(
                self.execution
                    .cleanups
                    .iter()
                    .chain(&self.execution.ball)
                    .chain(self.flags.others.values())
                    .map(Vec::as_slice),
            );
        blocks.flat_map(subterms).filter_map(Cell::mentioned_atom).for_each(&mut keep);
        self.globals.keys().copied().chain(self.codes.atoms()).for_each(&mut keep);
        self.loader.atoms().for_each(&mut keep);
        // A closure's own clause must not be what keeps it.
        let is_needed = |&predicate: &PredicateId| {
            !self.database[predicate].is_closure
                || predicate == self.execution.predicate
                || used.has(self.database.key(predicate).1.name().0 as usize)
        };
        for closure in self.database.ids().filter(|id| !is_needed(id)).collect::<Vec<_>>() {
            self.erase_clauses(closure, |_| true);
            self.define(closure, Definition::None);
            self.database[closure].is_closure = false;
        }
        for predicate in self.database.ids() {
            let (module, functor) = self.database.key(predicate);
            let clauses = self.database[predicate].clauses.iter().flat_map(|table| table.stored());
            let atoms =
                clauses.flat_map(|clause| subterms(&clause.cells)).filter_map(Cell::mentioned_atom);
            atoms.chain([module, functor.name()]).for_each(|atom| _ = used.insert(atom.0 as usize));
        }
        self.atoms.sweep(&used);
    }
}
