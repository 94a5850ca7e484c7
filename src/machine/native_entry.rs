//! The machine's side of native code: when to translate, and how to go in and come out.
//!
//! Frames, choice points and entries only ever hold addresses of bytecode. A step that has native
//! code holds its address as a native entry, so the collector, exceptions and tabling know nothing of
//! it. Native code comes back with `next` at an instruction of which it has done nothing.
#![cfg_attr(not(jit), allow(dead_code))]

use super::code_store::{Address, Stub};
use super::stack::ALTERNATIVE;
use super::{Catalogue, Machine, NativeCode, Stop};
use crate::compile::{ARRIVALS, Code, Instruction, StoredInstruction, Translation};
use crate::term::Cell;
use std::mem::offset_of;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

/// Whether this build can make native code.
pub const HAS_NATIVE_CODE: bool = cfg!(jit);

/// Code is translated once control has come to it this often, and this much more for each of its
/// stretches. By then, interpreting has cost about what translating will, however long those are.
const HOT: usize = 1000;
const HOT_PER_STRETCH: usize = 64;
/// After this many entries in a row that came back before making a call, an entry is not used for
/// that many arrivals. A loop on big integers would otherwise go in and out at each step.
const MAX_FRUITLESS: usize = 128;
const REST: isize = 1 << 15;
/// Translating stops when native code has taken one part in this many of the memory limit.
const SHARE: usize = 16;
/// A generous guess at the native code of a step.
const BYTES_PER_STEP: usize = 400;
/// How many pairs of compounds a short look at two terms goes into.
pub const MAX_LOOKS: usize = 12;
/// How many words native code has for its own use while it unifies.
pub const SPARE_WORDS: usize = 64;

/// What the machine asks of `jit/`.
#[derive(Clone, Copy)]
pub struct Translator {
    /// Takes verified code. `None` if it declines, or if the system refuses executable memory.
    pub translate: fn(&Code, &Catalogue) -> Option<Translation>,
    /// Runs from a native entry, on a machine whose window is open.
    pub run: unsafe fn(*mut Machine, isize),
}

/// The machine's vectors as plain words, which native code uses in their place.
#[derive(Clone, Default)]
#[repr(C)]
pub struct Window {
    heap: usize,
    /// In bytes.
    top: usize,
    stack: usize,
    stack_length: usize,
    trail: usize,
    trail_length: usize,
    entries: usize,
}

/// The parts of a machine that native code reads or writes. Each is its offset in bytes.
#[derive(Clone, Copy)]
#[repr(usize)]
pub enum Field {
    Heap = offset_of!(Machine, execution.window.heap),
    Top = offset_of!(Machine, execution.window.top),
    Stack = offset_of!(Machine, execution.window.stack),
    StackLength = offset_of!(Machine, execution.window.stack_length),
    Trail = offset_of!(Machine, execution.window.trail),
    TrailLength = offset_of!(Machine, execution.window.trail_length),
    Entries = offset_of!(Machine, execution.window.entries),
    Next = offset_of!(Machine, execution.next),
    Continuation = offset_of!(Machine, execution.continuation),
    Frame = offset_of!(Machine, execution.frame),
    Choice = offset_of!(Machine, execution.choice),
    /// Half a word, with padding after it.
    Predicate = offset_of!(Machine, execution.predicate),
    TrailBelow = offset_of!(Machine, execution.trail_below),
    HeapFloor = offset_of!(Machine, execution.heap_floor),
    TrailFloor = offset_of!(Machine, execution.trail_floor),
    HeapLimit = offset_of!(Machine, execution.heap_limit),
    Fuel = offset_of!(Machine, execution.fuel),
    TrailLimit = offset_of!(Machine, execution.trail_limit),
    WokenFrom = offset_of!(Machine, execution.woken_from),
    Registers = offset_of!(Machine, execution.registers),
    SpareWords = offset_of!(Machine, execution.spare_words),
    Recent = offset_of!(Machine, database.recent),
    /// One byte.
    Iso = offset_of!(Machine, flags.iso),
}

/// Work that native code leaves to Rust in the middle of an instruction.
pub type Helper = extern "C" fn(Cell, Cell, &mut Machine) -> i64;

/// General unification: 1 or 0.
pub extern "C" fn unify(left: Cell, right: Cell, machine: &mut Machine) -> i64 {
    machine.close_window();
    let unifies = machine.unify_unchecked(left, right);
    machine.open_window();
    unifies.into()
}

/// Whether two terms unify: 1 or 0, or -1 if only the goals that this wakes can tell. The bindings
/// stay only if it `KEEPS` them and gives 1.
pub extern "C" fn try_unify<const KEEPS: bool>(
    left: Cell,
    right: Cell,
    machine: &mut Machine,
) -> i64 {
    machine.close_window();
    let outcome = machine.try_unify(left, right, KEEPS);
    machine.open_window();
    outcome.map_or(-1, i64::from)
}

/// The standard order of two terms: -1, 0 or 1.
pub extern "C" fn compare(left: Cell, right: Cell, machine: &mut Machine) -> i64 {
    machine.close_window();
    machine.expect_delay();
    machine.compare(left, right) as i64
}

/// How an instruction that native code had the machine do has ended.
#[derive(Clone, Copy)]
pub enum Served {
    /// Native code must return to the machine, which goes on at `next`.
    Leave = -1,
    Failed = 0,
    /// Control goes on at `next`.
    Next = 1,
}

/// Does the general case of the instruction at this address. It must not be a safe point, where the
/// native code that called this might be freed.
pub extern "C" fn serve(address: Cell, _: Cell, machine: &mut Machine) -> i64 {
    machine.close_window();
    machine.execution.next = address.bits() as Address;
    // Native code comes to this alternative by failing, and has undone nothing yet.
    if machine.execution.next == Stub::NextClause.address() {
        machine.backtrack();
    }
    let instruction = &step_at(machine.execution.next).instruction;
    // A panic cannot unwind through native code, so it is carried past that.
    if let Err(panic) = catch_unwind(AssertUnwindSafe(|| machine.slow_path(instruction))) {
        machine.panic = Some(panic);
        machine.execution.stop = Some(Stop::Exhausted);
    }
    machine.restore_margins();
    machine.open_window();
    (if !machine.may_run_native_code() {
        Served::Leave
    } else if machine.execution.next == Stub::Fail.address() {
        Served::Failed
    } else {
        Served::Next
    }) as i64
}

/// Counts an arrival at the step. True if it has native code, or its count has run out.
///
/// Engines on other threads may count at once, and even overwrite a native entry with a count. Then
/// the count runs out again, and the native entry is put back.
#[inline(always)]
pub fn arrive(step: &StoredInstruction) -> bool {
    let native_entry = step.native_entry.load(Relaxed);
    if native_entry < -1 {
        step.native_entry.store(native_entry + 1, Relaxed);
    }
    native_entry >= -1 && native_entry != 0
}

/// Takes an address that the machine holds as its next one, or in a choice point.
#[inline(always)]
fn step_at<'code>(address: Address) -> &'code StoredInstruction {
    // SAFETY: only a collection frees code, and only code that no such address points into.
    unsafe { &*(address as *const StoredInstruction) }
}

impl Machine {
    pub fn with_translator(mut self, translator: Translator) -> Machine {
        self.translator = Some(translator);
        self.flags.native_code = NativeCode::WhenHot;
        self
    }

    #[inline(always)]
    pub(super) fn counts_arrivals(&self) -> bool {
        HAS_NATIVE_CODE && self.flags.native_code != NativeCode::Never
    }

    #[inline(always)]
    pub(super) fn may_enter_native_code(&self) -> bool {
        self.counts_arrivals() && self.destination().native_entry.load(Relaxed) != 0
    }

    #[inline(always)]
    fn may_run_native_code(&self) -> bool {
        self.execution.stop.is_none() && self.counts_arrivals() && !self.checks_occurs()
    }

    /// The step to go on at. The native code of an alternative does the backtracking itself.
    #[inline(always)]
    fn destination<'code>(&self) -> &'code StoredInstruction {
        step_at(match self.execution.next {
            next if next != Stub::Fail.address() => next,
            _ => self.execution.field(self.execution.choice, ALTERNATIVE),
        })
    }

    /// Runs native code and the services that it calls, until the inner loop has to go on.
    #[inline(never)]
    pub(super) fn run_native_code(&mut self) {
        let Some(translator) = self.translator else { return };
        let first = self.destination();
        let fuel = self.execution.fuel;
        // Only an address is kept, since a service may free the code.
        let entry =
            (first.native_entry.load(Relaxed) > 0).then_some(std::ptr::from_ref(first) as Address);
        while self.may_run_native_code() {
            let destination = self.destination();
            let native_entry = destination.native_entry.load(Acquire);
            if native_entry > 0 {
                self.restore_margins();
                self.open_window();
                // SAFETY: the native entry is that of verified code, which does what the inner loop would.
                unsafe { (translator.run)(self, native_entry) };
                self.close_window();
                if !self.may_run_native_code() {
                    let Some(panic) = self.panic.take() else { return };
                    resume_unwind(panic);
                }
            } else if native_entry == -1 {
                self.add_heat(destination);
                continue;
            }
            if self.execution.next == Stub::Fail.address() {
                self.backtrack();
            }
            let step = step_at(self.execution.next);
            if arrive(step) && step.native_entry.load(Relaxed) < 0 {
                continue;
            }
            if !matches!(step.instruction, Instruction::Service(_)) {
                // This is not translated yet, or is a case that native code leaves alone.
                return self.judge(entry, self.execution.fuel != fuel);
            } else if step.native_entry.load(Relaxed) <= 0 {
                self.serve_now(&step.instruction);
            }
        }
    }

    #[inline(never)]
    fn serve_now(&mut self, instruction: &Instruction) {
        self.slow_path(instruction);
    }

    /// Rests an entry to native code that keeps coming back with nothing gained.
    #[inline(always)]
    fn judge(&mut self, entry: Option<Address>, has_called: bool) {
        let Some(entry) = entry else { return };
        self.meters.fruitless = if has_called { 0 } else { self.meters.fruitless + 1 };
        if self.meters.fruitless == MAX_FRUITLESS {
            self.rest(entry);
        }
    }

    #[cold]
    fn rest(&mut self, entry: Address) {
        self.meters.fruitless = 0;
        let step = self.codes.locate(entry).and_then(|(code, position)| code.steps.get(position));
        if let Some(step) = step.filter(|step| step.native_entry.load(Relaxed) > 0) {
            step.native_entry.store(-REST, Relaxed);
        }
    }

    /// The step's count has run out. Translates its code if that is hot, or else counts anew.
    #[cold]
    fn add_heat(&mut self, step: &StoredInstruction) {
        let address = std::ptr::from_ref(step) as Address;
        step.native_entry.store(-ARRIVALS, Relaxed);
        let is_hot = |(code, _): (&Code, usize)| {
            code.heat.fetch_add(ARRIVALS as usize, Relaxed)
                >= HOT + HOT_PER_STRETCH * code.stretches
        };
        if self.codes.locate(address).is_some_and(is_hot) {
            self.translate(address);
        }
    }

    /// Gives native code to the bytecode that this address lies in, or ends its counting. If this
    /// engine is short of memory it does neither, since another may share the code.
    #[cold]
    pub(super) fn translate(&mut self, address: Address) {
        let allowance = (self.limits.memory / SHARE).saturating_sub(self.codes.native_bytes);
        let allowance = allowance.min(self.free_bytes() / 2);
        let is_wanted = |(code, _): &(&Code, usize)| BYTES_PER_STEP * code.steps.len() < allowance;
        let Some((code, _)) = self.codes.locate(address).filter(is_wanted) else { return };
        let mut paid = None;
        let translation = code.translation.get_or_init(|| {
            code.verify(&|callee| self.register_count(callee)).ok()?;
            (self.translator?.translate)(code, self.catalogue)
                .inspect(|made| paid = Some(made.bytes))
        });
        for (position, step) in code.steps.iter().enumerate() {
            let native_entry = translation.as_ref().map_or(0, |made| made.native_entries[position]);
            step.native_entry.store(native_entry, Release);
        }
        if let Some(bytes) = paid {
            self.codes.charge(code.steps.as_ptr() as Address, bytes);
        }
    }

    #[inline(always)]
    fn open_window(&mut self) {
        let execution = &mut self.execution;
        execution.window = Window {
            heap: self.heap.as_mut_ptr() as usize,
            top: 8 * self.heap.top(),
            stack: execution.stack.as_mut_ptr() as usize,
            stack_length: execution.stack.len(),
            trail: execution.trail.as_mut_ptr() as usize,
            trail_length: execution.trail.len(),
            entries: self.codes.entries.as_ptr() as usize,
        };
    }

    #[inline(always)]
    fn close_window(&mut self) {
        let Window { top, trail_length, .. } = self.execution.window;
        debug_assert!(top / 8 <= self.heap.capacity());
        debug_assert!(trail_length <= self.execution.trail.capacity());
        // SAFETY: native code has written both up to there, within their margins.
        unsafe {
            self.heap.set_top(top / 8);
            self.execution.trail.set_len(trail_length);
        }
    }
}
