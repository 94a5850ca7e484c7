//! The machine's state as the inner loop holds it: hot registers in locals, and raw pointers.
//!
//! The unchecked accesses rest on four invariants, which a build with debug assertions checks:
//!
//! - Jumps stay inside their code, slots inside their frame, and every register that is read holds
//!   a term; see `compile/verify.rs`.
//! - Every address in a term is below the heap's top; see `memory/verify.rs`.
//! - The heap and the trail each have `HEAP_MARGIN` free cells at every safe point, and no clause
//!   uses more before the next.
//! - Frames and choice points lie within the stack's length, which is checked as they are pushed.
//!
//! Nothing here allocates or calls out, but for general unification and wide integers, so that the compiler can
//! keep the state in processor registers.

use crate::compile::{Instruction, REGISTERS, Register, Slot, StoredInstruction, key};
use crate::machine::Machine;
use crate::machine::native_entry::arrive;
use crate::machine::stack::*;
use crate::machine::unify::binding;
use crate::term::{Cell, Tag};

/// Why an instruction does not go on by itself.
pub enum Exit {
    Fail,
    /// `slow_path` must do the instruction at `next`, of which nothing has been done.
    Slow,
    /// The code at `next` has native code, or may be due to get it.
    Hot,
}

pub type Flow = Result<(), Exit>;

/// `CHECKED` tells whether bindings need the occurs check.
pub struct Raw<'machine, const CHECKED: bool> {
    pub machine: &'machine mut Machine,
    pub next: *const StoredInstruction,
    heap: *mut u8,
    /// The heap's top, as a byte offset.
    pub top: u64,
    /// The end of the current frame.
    frame: *mut u64,
}

impl<'machine, const CHECKED: bool> Raw<'machine, CHECKED> {
    #[inline(always)]
    pub fn new(machine: &'machine mut Machine) -> Self {
        machine.restore_margins();
        Raw {
            next: machine.execution.next as *const StoredInstruction,
            heap: machine.heap.as_mut_ptr().cast(),
            top: machine.heap_top(),
            frame: machine.execution.stack.as_mut_ptr().wrapping_add(machine.execution.frame),
            machine,
        }
    }

    /// Tells the heap's vector how far it has been written.
    #[inline(always)]
    pub fn publish(&mut self) {
        // SAFETY: the cells up to the top have been written, within the margin.
        unsafe { self.machine.heap.set_top(self.top as usize / 8) }
    }

    #[inline(always)]
    pub fn instruction<'code>(&self) -> &'code Instruction {
        // SAFETY: `next` is inside code, which only a collection frees, and only if not in use.
        unsafe { &(*self.next).instruction }
    }

    /// Control has come to `next` by a call, an exit or backtracking.
    #[inline(always)]
    pub fn arrive(&self) -> Flow {
        // SAFETY: as for `instruction`.
        let is_hot = !CHECKED && self.machine.counts_arrivals() && arrive(unsafe { &*self.next });
        if is_hot { Err(Exit::Hot) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn x(&self, register: Register) -> Cell {
        self.machine.execution.registers[register as usize]
    }

    #[inline(always)]
    pub fn set_x(&mut self, register: Register, value: Cell) {
        self.machine.execution.registers[register as usize] = value;
    }

    #[inline(always)]
    fn word(&mut self, end: *mut u64, field: usize) -> &mut u64 {
        let word = end.wrapping_sub(field);
        debug_assert!(self.machine.execution.stack.as_ptr_range().contains(&word.cast_const()));
        // SAFETY: the field lies in a frame or choice point, and so within the stack.
        unsafe { &mut *word }
    }

    #[inline(always)]
    fn end(&mut self, index: usize) -> *mut u64 {
        self.machine.execution.stack.as_mut_ptr().wrapping_add(index)
    }

    #[inline(always)]
    pub fn y(&mut self, slot: Slot) -> Cell {
        Cell::from_bits(*self.word(self.frame, FRAME_WORDS + 1 + slot as usize))
    }

    #[inline(always)]
    pub fn set_y(&mut self, slot: Slot, value: Cell) {
        *self.word(self.frame, FRAME_WORDS + 1 + slot as usize) = value.bits();
    }

    /// A field of a choice point.
    #[inline(always)]
    pub fn field(&mut self, choice: usize, field: usize) -> &mut u64 {
        let end = self.end(choice);
        self.word(end, field)
    }

    /// The heap cell at this offset in bytes.
    #[inline(always)]
    pub fn load(&self, offset: u64) -> Cell {
        debug_assert!(offset < self.top && offset.is_multiple_of(8));
        // SAFETY: the offset comes from a term, so it is below the top.
        unsafe { self.heap.add(offset as usize).cast::<Cell>().read() }
    }

    #[inline(always)]
    fn store(&mut self, offset: u64, value: Cell) {
        debug_assert!(offset / 8 < self.machine.heap.capacity() as u64 && offset.is_multiple_of(8));
        // SAFETY: the offset is below the top, or within the margin above it.
        unsafe { self.heap.add(offset as usize).cast::<Cell>().write(value) }
    }

    /// Cell number `index` of a term known to have this tag.
    #[inline(always)]
    pub fn part(&self, term: Cell, tag: Tag, index: usize) -> Cell {
        self.load(term.byte_offset_as(tag) + 8 * index as u64)
    }

    /// The cell that any pointer points at.
    #[inline(always)]
    pub fn target(&self, term: Cell) -> Cell {
        self.load(term.byte_offset())
    }

    #[inline(always)]
    pub fn resolve(&self, mut term: Cell) -> Cell {
        while term.is_variable() {
            let next = self.target(term);
            if next == term {
                break;
            }
            term = next;
        }
        term
    }

    /// The resolved term, or `Err` of it when it is unbound.
    #[inline(always)]
    pub fn bound(&self, mut term: Cell) -> Result<Cell, Cell> {
        while term.is_variable() {
            let next = self.target(term);
            if next == term {
                return Err(term);
            }
            term = next;
        }
        Ok(term)
    }

    #[inline(always)]
    pub fn key(&self, term: Cell) -> Cell {
        key(term, |_| self.target(term))
    }

    /// Whether resolved terms that are not one cell might still unify.
    #[inline(always)]
    pub fn alike(&self, left: Cell, right: Cell) -> bool {
        left.is_variable()
            || right.is_variable()
            || left.is_pointer() && self.key(left) == self.key(right)
    }

    /// The value of a resolved float, or of an integer that a float holds exactly.
    #[inline(always)]
    pub fn float(&self, term: Cell) -> Option<f64> {
        if term.is(Tag::Boxed) && self.part(term, Tag::Boxed, 0) == Cell::FLOAT_HEADER {
            return Some(f64::from_bits(self.part(term, Tag::Boxed, 1).bits()));
        }
        term.as_small().filter(|value| value.unsigned_abs() < 1 << 53).map(|value| value as f64)
    }

    /// A cell with this tag that points at what is pushed next.
    #[inline(always)]
    pub fn here(&self, tag: Tag) -> Cell {
        Cell::at_byte_offset(tag, self.top)
    }

    #[inline(always)]
    pub fn push(&mut self, cell: Cell) {
        self.store(self.top, cell);
        self.top += 8;
    }

    #[inline(always)]
    pub fn fresh(&mut self) -> Cell {
        let variable = self.here(Tag::Variable);
        self.push(variable);
        variable
    }

    #[inline(always)]
    pub fn pair(&mut self, tag: Tag, first: Cell, second: Cell) -> Cell {
        let term = self.here(tag);
        self.push(first);
        self.push(second);
        term
    }

    #[inline(always)]
    pub fn new_float(&mut self, value: f64) -> Cell {
        self.pair(Tag::Boxed, Cell::FLOAT_HEADER, Cell::from_bits(value.to_bits()))
    }

    /// [`Machine::bind`] within the trail's margin.
    #[inline(always)]
    pub fn bind(&mut self, variable: Cell, value: Cell) {
        self.store(variable.byte_offset(), value);
        let execution = &mut self.machine.execution;
        if execution.must_trail(variable) {
            let length = execution.trail.len();
            debug_assert!(length < execution.trail.capacity());
            // SAFETY: the entry goes in the margin.
            unsafe {
                execution.trail.as_mut_ptr().add(length).write(variable);
                execution.trail.set_len(length + 1);
            }
            if length >= execution.trail_limit {
                std::hint::cold_path();
                execution.request_safe_point();
            }
        }
    }

    /// Binds a variable to a term that may hold it.
    #[inline(always)]
    pub fn bind_term(&mut self, variable: Cell, value: Cell) -> Flow {
        if CHECKED {
            return self.unify_slowly(variable, value);
        }
        self.bind(variable, value);
        Ok(())
    }

    #[inline(always)]
    fn unify_slowly(&mut self, left: Cell, right: Cell) -> Flow {
        self.publish();
        let unifies = if CHECKED {
            let unifies = self.machine.unify(left, right);
            // Noting an error may have moved the heap.
            self.heap = self.machine.heap.as_mut_ptr().cast();
            unifies
        } else {
            self.machine.unify_unchecked(left, right)
        };
        if unifies { Ok(()) } else { Err(Exit::Fail) }
    }

    #[inline(always)]
    pub fn unify_constant(&mut self, term: Cell, constant: Cell) -> Flow {
        match self.bound(term) {
            Ok(term) if term != constant => return Err(Exit::Fail),
            Ok(_) => {}
            Err(variable) => self.bind(variable, constant),
        }
        Ok(())
    }

    #[inline(always)]
    pub fn unify(&mut self, left: Cell, right: Cell) -> Flow {
        let (variable, value) = match (self.bound(left), self.bound(right)) {
            (Err(variable), Ok(value)) | (Ok(value), Err(variable)) => (variable, value),
            (Err(left), Err(right)) | (Ok(left), Ok(right)) if left == right => return Ok(()),
            (Err(left), Err(right)) => binding(left, right),
            (Ok(left), Ok(right)) => {
                if !left.is_pointer() {
                    return Err(Exit::Fail);
                }
                std::hint::cold_path();
                return self.unify_slowly(left, right);
            }
        };
        self.bind_term(variable, value)
    }

    #[inline(always)]
    pub fn push_frame(&mut self, size: u8) -> Flow {
        let execution = &self.machine.execution;
        let end = execution.top() + FRAME_WORDS + size as usize;
        let previous = execution.frame;
        let continuation = execution.continuation;
        if end > execution.stack.len() {
            return Err(Exit::Slow);
        }
        self.frame = self.end(end);
        self.machine.execution.frame = end;
        *self.word(self.frame, PREVIOUS_FRAME) = previous as u64;
        *self.word(self.frame, FRAME_CONTINUATION) = continuation as u64;
        Ok(())
    }

    #[inline(always)]
    pub fn pop_frame(&mut self) {
        self.machine.execution.continuation = *self.word(self.frame, FRAME_CONTINUATION) as usize;
        let previous = *self.word(self.frame, PREVIOUS_FRAME) as usize;
        self.frame = self.end(previous);
        self.machine.execution.frame = previous;
    }

    #[inline(always)]
    pub fn push_choice(&mut self, count: u8, alternative: *const StoredInstruction) -> Flow {
        let start = self.machine.execution.top();
        let count = count as usize;
        let choice = start + count + CHOICE_WORDS;
        if choice > self.machine.execution.stack.len() {
            return Err(Exit::Slow);
        }
        let saved = self.end(start);
        let end = self.end(choice);
        copy_registers(self.machine.execution.registers.as_ptr(), saved.cast(), count);
        *self.word(end, COUNT) = count as u64;
        *self.word(end, TRAIL) = self.machine.execution.trail.len() as u64;
        *self.word(end, HEAP) = self.top;
        *self.word(end, CONTINUATION) = self.machine.execution.continuation as u64;
        *self.word(end, FRAME) = self.machine.execution.frame as u64;
        *self.word(end, PREVIOUS_CHOICE) = self.machine.execution.choice as u64;
        *self.word(end, ALTERNATIVE) = alternative as u64;
        self.machine.execution.choice = choice;
        self.machine.execution.trail_below = self.top;
        Ok(())
    }

    /// Makes this choice point the newest.
    #[inline(always)]
    pub fn set_choice(&mut self, choice: usize) {
        let heap = *self.field(choice, HEAP);
        let execution = &mut self.machine.execution;
        execution.choice = choice;
        execution.trail_below = heap.max(execution.trail_floor);
    }

    /// Restores the state of the newest choice point, and goes to its alternative.
    #[inline(always)]
    pub fn backtrack(&mut self) {
        let end = self.end(self.machine.execution.choice);
        let length = *self.word(end, TRAIL) as usize;
        let trail = self.machine.execution.trail.as_ptr();
        let mut remaining = self.machine.execution.trail.len();
        while remaining > length {
            // SAFETY: both entries of a pair lie above any length that a choice point records.
            let mut pop = || unsafe {
                remaining -= 1;
                trail.add(remaining).read()
            };
            let entry = pop();
            let old = if entry.is_variable() {
                entry
            } else {
                std::hint::cold_path();
                pop()
            };
            self.store(entry.byte_offset(), old);
        }
        // SAFETY: the trail only shrinks.
        unsafe { self.machine.execution.trail.set_len(remaining) };
        self.top = *self.word(end, HEAP);
        if self.top < self.machine.execution.trail_floor {
            std::hint::cold_path();
            self.top = self.top.max(self.machine.execution.heap_floor);
            self.machine.execution.trail_floor = self.top;
        }
        self.machine.execution.trail_below = self.top;
        self.machine.execution.continuation = *self.word(end, CONTINUATION) as usize;
        let frame = *self.word(end, FRAME) as usize;
        self.frame = self.end(frame);
        self.machine.execution.frame = frame;
        let count = *self.word(end, COUNT) as u8 as usize;
        copy_registers(
            end.wrapping_sub(CHOICE_WORDS + count).cast(),
            self.machine.execution.registers.as_mut_ptr(),
            count,
        );
        self.next = *self.word(end, ALTERNATIVE) as *const StoredInstruction;
    }
}

/// Copies four cells at a time, so up to four beyond `count`. That is harmless: a choice point's
/// fields follow its registers and are written after them, and the other registers are dead.
#[inline(always)]
fn copy_registers(from: *const Cell, to: *mut Cell, count: usize) {
    debug_assert!(count <= REGISTERS);
    let mut done = 0;
    loop {
        for index in done..done + 4 {
            // SAFETY: both sides have cells to spare, as said above. The read is volatile only to
            // keep it narrow: a wide read of cells just written one by one would stall.
            unsafe { to.add(index).write(from.add(index).read_volatile()) }
        }
        done += 4;
        if done >= count {
            break;
        }
    }
}

#[inline(always)]
pub fn slow_unless(common: bool) -> Flow {
    if common { Ok(()) } else { Err(Exit::Slow) }
}
