//! Unification and the trail.
//!
//! A trail entry is a variable cell, to be unbound again; or an old value followed by a header
//! cell with the address to put it back in. The younger of two variables is bound to the older,
//! and a plain one to an attributed one.

use super::{Machine, OccursCheck};
use crate::term::{Attributes, Cell, Fallible, Fault, Functor, Revisits, Tag};

/// Two runs of arguments that are still to be unified: their addresses and their length.
pub type Run = (usize, usize, usize);

impl Machine {
    /// On failure some bindings may remain, until backtracking undoes them.
    #[inline]
    pub fn unify(&mut self, left: Cell, right: Cell) -> bool {
        if self.flags.occurs_check != OccursCheck::False {
            return self.unify_checked(left, right);
        }
        self.unify_terms::<false>(left, right)
    }

    /// Unifies with the occurs check.
    #[inline(never)]
    pub fn unify_checked(&mut self, left: Cell, right: Cell) -> bool {
        self.unify_terms::<true>(left, right)
    }

    #[inline(never)]
    pub(super) fn unify_terms<const CHECKED: bool>(
        &mut self,
        mut left: Cell,
        mut right: Cell,
    ) -> bool {
        let cells = self.heap.cells.as_ptr();
        let top = self.heap.top();
        let at = |address: usize| {
            debug_assert!(address < top);
            // SAFETY: every address in a term is below the heap's top, and nothing here moves it.
            unsafe { *cells.add(address) }
        };
        let resolve = |mut term: Cell| {
            while term.is_variable() {
                let next = at(term.address());
                if next == term {
                    break;
                }
                term = next;
            }
            term
        };
        let (mut run, mut steps, mut revisits): (Run, usize, Option<Box<Revisits>>) =
            ((0, 0, 0), 0, None);
        self.thread.unifying.clear();
        loop {
            (left, right) = (resolve(left), resolve(right));
            if left == right {
            } else if left.is_variable() || right.is_variable() {
                let younger =
                    |first: Cell, second: Cell| (first.0 & 4, second.0) < (second.0 & 4, first.0);
                let left_binds = !right.is_variable() || left.is_variable() && younger(left, right);
                let (variable, value) = if left_binds { (left, right) } else { (right, left) };
                if CHECKED && value.is_compound() && self.occurs(variable, value) {
                    return false;
                }
                self.bind(variable, value);
            } else {
                let (first, second) = (left.address(), right.address());
                let inner = if left.is(Tag::Structure)
                    && right.is(Tag::Structure)
                    && at(first) == at(second)
                {
                    (first + 1, second + 1, Functor(at(first)).arity())
                } else if left.is(Tag::List) && right.is(Tag::List) {
                    (first, second, 2)
                } else if left.is(Tag::Boxed)
                    && right.is(Tag::Boxed)
                    && self.heap.box_cells(left) == self.heap.box_cells(right)
                {
                    (0, 0, 0)
                } else {
                    return false;
                };
                steps += 1;
                if steps < 1000 || !self.revisited(&mut revisits, left, right) {
                    if run.2 > 0 {
                        self.thread.unifying.push(run);
                    }
                    run = inner;
                }
            }
            if run.2 == 0 {
                let Some(outer) = self.thread.unifying.pop() else { return true };
                run = outer;
            }
            (left, right) = (at(run.0), at(run.1));
            run = (run.0 + 1, run.1 + 1, run.2 - 1);
        }
    }

    #[inline(never)]
    fn revisited(&self, revisits: &mut Option<Box<Revisits>>, left: Cell, right: Cell) -> bool {
        revisits.get_or_insert_with(|| Box::new(Revisits::new(&self.heap))).again(left, right)
    }

    fn occurs(&mut self, variable: Cell, value: Cell) -> bool {
        let occurs = self.heap.contains(value, |cell| cell == variable);
        if occurs && self.flags.occurs_check == OccursCheck::Error {
            let pair = [variable, value];
            self.thread.occurred = Some(pair);
        }
        occurs
    }

    /// The error that the `occurs_check` flag asks for, if that is why a unification failed.
    pub(super) fn occurs_error(&mut self) -> Fallible<bool> {
        let Some(pair) = self.thread.occurred.take() else { return Ok(false) };
        Fault::Formal(self.structure("occurs_check", &pair)).raise()
    }

    /// Binds a resolved, unbound variable.
    #[inline(always)]
    pub fn bind(&mut self, variable: Cell, value: Cell) {
        if !variable.is(Tag::Variable) {
            return self.bind_attributed(variable, value);
        }
        self.heap.cells[variable.address()] = value;
        if variable.0 < self.thread.trail_below {
            self.thread.trail.push(variable);
        }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn bind_attributed(&mut self, variable: Cell, value: Cell) {
        let address = variable.address();
        // Always trailed, because undoing the entry is what cancels the wake-up.
        self.thread.trail.extend([variable, Cell::pointer(Tag::Header, address)]);
        self.heap.cells[address] = value;
        self.thread.woken.push((self.heap.cells[address + 1], value));
        self.thread.heap_limit = 0;
    }

    /// Overwrites a heap cell until backtracking.
    pub fn assign(&mut self, address: usize, value: Cell) {
        let old = std::mem::replace(&mut self.heap.cells[address], value);
        if 8 * (address as u64) < self.thread.trail_below {
            self.thread.trail.extend([old, Cell::pointer(Tag::Header, address)]);
        }
    }

    /// A copy of the term that backtracking does not free.
    pub fn durable_copy(&mut self, term: Cell) -> Fallible<Cell> {
        let copy = self.copy(term, Attributes::Keep)?;
        if copy.is_pointer() {
            self.thread.heap_floor = self.heap_top();
            self.thread.trail_below = self.thread.heap_floor;
        }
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
        while self.thread.trail.len() > length
            && let Some(entry) = self.thread.trail.pop()
        {
            let old = if entry.is(Tag::Header) { self.thread.trail.pop() } else { None };
            self.heap.cells[entry.address()] = old.unwrap_or(entry);
        }
        self.thread.woken.clear();
    }

    /// Runs `work` with every binding trailed, and undoes them unless it says to keep them. It is
    /// also given the length that the trail had. No wake-up may be pending.
    #[inline]
    pub fn attempt<Outcome>(
        &mut self,
        work: impl FnOnce(&mut Machine, usize) -> (Outcome, bool),
    ) -> Outcome {
        let (length, below) = (self.thread.trail.len(), self.thread.trail_below);
        self.thread.trail_below = u64::MAX;
        let (outcome, keep) = work(self, length);
        self.thread.trail_below = below;
        if !keep {
            self.undo(length);
        }
        outcome
    }

    /// The variables bound since the trail had this length, oldest binding first, with their values.
    pub fn bindings_since(&self, length: usize) -> Vec<(Cell, Cell)> {
        let entries = self.thread.trail[length..].iter().filter(|entry| entry.is_variable());
        entries.map(|&variable| (variable, self.heap.cells[variable.address()])).collect()
    }

    /// Whether a binding has woken a goal that is yet to run.
    pub fn has_woken(&self) -> bool {
        !self.thread.woken.is_empty()
    }
}
