//! Unification and the trail.
//!
//! A trail entry is a variable cell, to be unbound again; or an old value followed by a header
//! cell with the address to put it back in. An attributed variable is always trailed, and its
//! entry is also the request to wake its goals, so backtracking cancels that too.

use super::{Execution, Machine, OccursCheck};
use crate::compile::HEAP_MARGIN;
use crate::term::{Attributes, Cell, Fallible, Fault, Functor, Heap, Revisits, Tag};

/// Two runs of arguments that are still to be unified: their addresses and their length.
pub type Run = (usize, usize, usize);

/// How many compounds a unification enters before it watches for cycles.
const PLAIN_STEPS: usize = 1000;

/// Which of two unbound variables is bound, and to what: a plain one to an attributed one, and
/// otherwise the younger to the older.
#[inline(always)]
pub fn binding(left: Cell, right: Cell) -> (Cell, Cell) {
    // Rotating moves the tag to the top, where the attributed tag, 0b100, becomes the sign bit.
    // So attributed variables rank below all plain ones, and each kind ranks by address.
    let rank = |variable: Cell| variable.bits().rotate_right(3) as i64;
    if rank(left) > rank(right) { (left, right) } else { (right, left) }
}

impl Execution {
    /// Whether binding this variable must be trailed. Asks for a wake-up if it has attributes.
    #[inline(always)]
    pub fn must_trail(&mut self, variable: Cell) -> bool {
        // A plain variable has tag 0, so its bits are its offset in bytes, as `trail_below` is.
        if variable.bits() & Tag::Attributed as u64 == 0 {
            return variable.bits() < self.trail_below;
        }
        std::hint::cold_path();
        self.woken_from = self.woken_from.min(self.trail.len());
        self.request_safe_point();
        true
    }

    /// Trails a variable that has been bound, if it must be.
    #[inline(always)]
    pub fn note_binding(&mut self, variable: Cell) {
        if self.must_trail(variable) {
            self.restore_trail_margin();
            self.trail.push(variable);
        }
    }

    #[inline]
    pub fn restore_trail_margin(&mut self) {
        if self.trail.len() >= self.trail_limit {
            self.trail.reserve(HEAP_MARGIN + 1);
            self.trail_limit = self.trail.capacity() - HEAP_MARGIN;
        }
    }

    /// The attributed variables bound since the last wake-up.
    pub fn woken(&self) -> impl Iterator<Item = Cell> + '_ {
        let entries = self.trail.get(self.woken_from..).unwrap_or_default();
        let is_old_value =
            |index: usize| entries.get(index + 1).is_some_and(|next| next.is(Tag::Header));
        (0..entries.len())
            .filter(move |&index| entries[index].is(Tag::Attributed) && !is_old_value(index))
            .map(|index| entries[index])
    }
}

impl Machine {
    /// On failure some bindings may remain, until backtracking undoes them.
    #[inline]
    pub fn unify(&mut self, left: Cell, right: Cell) -> bool {
        let left = self.heap.resolve(left);
        let right = self.heap.resolve(right);
        if !left.is_pointer() && !right.is_pointer() {
            left == right
        } else if self.flags.occurs_check != OccursCheck::False {
            self.unify_by_flag(left, right)
        } else if left.is_variable() != right.is_variable() {
            if left.is_variable() {
                self.bind(left, right)
            } else {
                self.bind(right, left)
            }
            true
        } else {
            self.unify_unchecked(left, right)
        }
    }

    /// Unifies without the occurs check, whatever the flag says.
    #[inline(never)]
    pub fn unify_unchecked(&mut self, left: Cell, right: Cell) -> bool {
        self.unify_terms(left, right, |_, _, _| true)
    }

    /// Unifies with the occurs check. `Err` holds a variable and the term that it occurs in.
    #[inline(never)]
    pub fn unify_checked(&mut self, left: Cell, right: Cell) -> Result<bool, [Cell; 2]> {
        let mut cycle = None;
        let unifies = self.unify_terms(left, right, |heap, variable, value| {
            if value.is_compound() && heap.contains(value, |cell| cell == variable) {
                cycle = Some([variable, value]);
            }
            cycle.is_none()
        });
        cycle.map_or(Ok(unifies), Err)
    }

    /// Unifies with the occurs check, and notes the error if the flag asks for one.
    #[inline(never)]
    fn unify_by_flag(&mut self, left: Cell, right: Cell) -> bool {
        self.unify_checked(left, right).unwrap_or_else(|cycle| {
            if self.flags.occurs_check == OccursCheck::Error {
                let top = self.heap.top();
                let formal = self.structure("occurs_check", &cycle);
                let formal = self.flattener.flatten(&mut self.heap, formal, Attributes::Keep);
                self.execution.occurs_error = Some(formal);
                self.heap.release(top);
            }
            false
        })
    }

    /// `admits` may refuse to bind a variable to a value.
    #[inline(always)]
    fn unify_terms(
        &mut self,
        mut left: Cell,
        mut right: Cell,
        mut admits: impl FnMut(&Heap, Cell, Cell) -> bool,
    ) -> bool {
        let cells = self.heap.as_mut_ptr();
        let top = self.heap.top();
        let at = |address: usize| {
            debug_assert!(address < top);
            cells.wrapping_add(address)
        };
        // SAFETY: every address in a term is below the heap's top, and nothing here moves the heap.
        let read = |address| unsafe { *at(address) };
        let write = |address, cell| unsafe { *at(address) = cell };
        // `Ok` of a value, or `Err` of an unbound variable.
        let bound = |mut term: Cell| {
            while term.is_variable() {
                let next = read(term.address());
                if next == term {
                    return Err(term);
                }
                term = next;
            }
            Ok(term)
        };
        let mut run: Run = (0, 0, 0);
        let mut steps: usize = 0;
        self.execution.unifying.clear();
        loop {
            'pair: {
                let (variable, value) = match (bound(left), bound(right)) {
                    (Err(variable), Ok(value)) | (Ok(value), Err(variable)) => (variable, value),
                    (Err(left), Err(right)) | (Ok(left), Ok(right)) if left == right => break 'pair,
                    (Err(left), Err(right)) => binding(left, right),
                    (Ok(left), Ok(right)) => {
                        let first = left.address();
                        let second = right.address();
                        let inner = if left.tag() != right.tag() {
                            return false;
                        } else if left.is(Tag::Structure) && read(first) == read(second) {
                            (first + 1, second + 1, Functor(read(first)).arity())
                        } else if left.is(Tag::List) {
                            (first, second, 2)
                        } else if left.is(Tag::Boxed) && self.same_box(left, right) {
                            break 'pair;
                        } else {
                            return false;
                        };
                        steps += 1;
                        if steps < PLAIN_STEPS || !self.revisited(steps, left, right) {
                            if run.2 > 0 {
                                self.execution.unifying.push(run);
                            }
                            run = inner;
                        }
                        break 'pair;
                    }
                };
                if !admits(&self.heap, variable, value) {
                    return false;
                }
                write(variable.address(), value);
                self.execution.note_binding(variable);
            }
            if run.2 == 0 {
                let Some(outer) = self.execution.unifying.pop() else { return true };
                run = outer;
            }
            left = read(run.0);
            right = read(run.1);
            run = (run.0 + 1, run.1 + 1, run.2 - 1);
        }
    }

    #[inline(never)]
    fn same_box(&self, left: Cell, right: Cell) -> bool {
        self.heap.box_cells(left) == self.heap.box_cells(right)
    }

    #[cold]
    fn revisited(&mut self, steps: usize, left: Cell, right: Cell) -> bool {
        if steps == PLAIN_STEPS {
            self.execution.revisits = None;
            self.expect_delay();
        }
        self.execution.revisits.get_or_insert_with(|| Revisits::new(&self.heap)).again(left, right)
    }

    /// Adds the error that the `occurs_check` flag asks for to the outcome of an instruction or a
    /// request. Each of those ends here, so no such error outlives the one that caused it.
    #[inline(always)]
    pub(super) fn with_occurs_error(&mut self, outcome: Fallible<bool>) -> Fallible<bool> {
        let error = self.execution.occurs_error.take();
        match (outcome?, error) {
            (holds, None) => Ok(holds),
            (_, Some(formal)) => Fault::Formal(self.heap.unflatten(&formal)).raise(),
        }
    }

    /// Binds a resolved, unbound variable.
    #[inline(always)]
    pub fn bind(&mut self, variable: Cell, value: Cell) {
        self.heap.set(variable.address(), value);
        self.execution.note_binding(variable);
    }

    /// Overwrites a heap cell until backtracking.
    #[inline(always)]
    pub fn assign(&mut self, address: usize, value: Cell) {
        self.assign_all(address, [value]);
    }

    /// [`Machine::assign`] for neighbouring cells of one term, at little more than the cost of one.
    #[inline(always)]
    pub fn assign_all<const COUNT: usize>(&mut self, address: usize, values: [Cell; COUNT]) {
        let old = self.heap.replace(address, values);
        if 8 * (address as u64) < self.execution.trail_below {
            let entries: [[Cell; 2]; COUNT] = std::array::from_fn(|index| {
                [old[index], Cell::pointer(Tag::Header, address + index)]
            });
            // Always compiled in place, where `extend_from_slice` may call `memcpy` for a few words.
            let trail = &mut self.execution.trail;
            let length = 2 * COUNT;
            trail.reserve(length);
            trail.spare_capacity_mut()[..length].write_copy_of_slice(entries.as_flattened());
            // SAFETY: that many more are reserved, and have just been written.
            unsafe { trail.set_len(trail.len() + length) };
        }
    }

    /// A copy of the term that backtracking does not free.
    pub fn durable_copy(&mut self, term: Cell) -> Fallible<Cell> {
        let copy = self.copy(term, Attributes::Keep)?;
        self.make_durable(copy);
        Ok(copy)
    }

    /// A copy of the term with new variables.
    pub fn copy(&mut self, term: Cell, attributes: Attributes) -> Fallible<Cell> {
        let term = self.heap.resolve(term);
        if !term.is_pointer() {
            return Ok(term);
        }
        self.scratch.clear();
        self.flattener.append(&mut self.heap, term, attributes, &mut self.scratch);
        self.room(self.scratch.len())?;
        Ok(self.heap.unflatten(&self.scratch))
    }

    /// Undoes the trail down to this length.
    #[inline(never)]
    pub(super) fn undo(&mut self, length: usize) {
        let mut entries = self.execution.trail.get(length..).unwrap_or_default().iter();
        while let Some(&entry) = entries.next_back() {
            let old = if entry.is(Tag::Header) { entries.next_back().copied() } else { None };
            self.heap.set(entry.address(), old.unwrap_or(entry));
        }
        self.execution.trail.truncate(length);
    }

    /// Runs `work` with every binding trailed, and undoes them unless it says to keep them. It is
    /// also given the length that the trail had. No wake-up may be pending.
    #[inline]
    pub fn attempt<Outcome>(
        &mut self,
        work: impl FnOnce(&mut Machine, usize) -> (Outcome, bool),
    ) -> Outcome {
        let length = self.execution.trail.len();
        let below = self.execution.trail_below;
        self.execution.trail_below = u64::MAX;
        let (outcome, keep) = work(self, length);
        self.execution.trail_below = below;
        if !keep {
            self.undo(length);
        }
        outcome
    }

    /// Whether two terms unify, unless that wakes goals, which alone can tell. The bindings stay only
    /// if it `keeps` them and the answer is yes.
    #[inline]
    pub(super) fn try_unify(&mut self, left: Cell, right: Cell, keeps: bool) -> Option<bool> {
        self.attempt(|machine, _| {
            let unifies = machine.unify(left, right);
            let outcome = (!unifies || !machine.has_woken()).then_some(unifies);
            (outcome, keeps && outcome == Some(true))
        })
    }

    /// The variables bound since the trail had this length, oldest binding first, with their values.
    pub fn bindings_since(&self, length: usize) -> Vec<(Cell, Cell)> {
        let entries = self.execution.trail[length..].iter().filter(|entry| entry.is_variable());
        entries.map(|&variable| (variable, self.heap[variable.address()])).collect()
    }

    /// Whether a binding has woken a goal that is yet to run.
    pub fn has_woken(&self) -> bool {
        self.execution.woken().next().is_some()
    }
}
