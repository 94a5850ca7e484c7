//! State that a built-in keeps outside the heap between its calls, and that a term knows by number.
//!
//! Such state holds no cells. It counts against the memory limit, and is gone with its query.

use std::any::Any;

#[derive(Default)]
pub struct SolverState {
    /// Each one's number, bytes and state, oldest first.
    entries: Vec<(usize, usize, Box<dyn Any + Send + Sync>)>,
    last_number: usize,
    pub bytes: usize,
}

impl SolverState {
    pub fn add(&mut self, state: impl Any + Send + Sync, bytes: usize) -> usize {
        self.last_number += 1;
        self.bytes += bytes;
        self.entries.push((self.last_number, bytes, Box::new(state)));
        self.last_number
    }

    /// The newest is nearly always the one that is wanted.
    #[inline(always)]
    fn position(&self, number: usize) -> Option<usize> {
        self.entries.iter().rposition(|entry| entry.0 == number)
    }

    /// The state, and the bytes that are counted for it.
    #[inline(always)]
    pub fn get<State: Any>(&mut self, number: usize) -> Option<(&mut State, usize)> {
        let position = self.position(number)?;
        let (_, bytes, state) = &mut self.entries[position];
        Some((state.downcast_mut()?, *bytes))
    }

    pub fn resize(&mut self, number: usize, bytes: usize) {
        if let Some(position) = self.position(number) {
            self.bytes =
                self.bytes + bytes - std::mem::replace(&mut self.entries[position].1, bytes);
        }
    }

    pub fn remove(&mut self, number: usize) {
        self.bytes -= self.position(number).map_or(0, |position| self.entries.remove(position).1);
    }
}
