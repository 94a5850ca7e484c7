//! How large a value serde may be given, since it recurses on the native stack.

use super::term::{HEAVIEST, Term};
use crate::messages::{Error, Result};

pub use spare_stack::{SpareStack, WRITTEN_DEPTH};

/// How deep a Rust value may be that is made from a term. The term may come from an untrusted
/// program, and the host will drop, clone and print the value by recursion on its own stack.
pub const READ_DEPTH: usize = 100;

pub fn check_depth(depth: usize, limit: usize) -> Result<()> {
    if depth > limit {
        let problem = format!("the value is nested more than {limit} deep; use a `Term` for it");
        return Err(Error::conversion(problem));
    }
    Ok(())
}

impl Term {
    /// Refuses a term that serde would take too much stack or memory to read.
    pub(super) fn check_size(&self, depth: usize) -> Result<()> {
        if self.weight() > HEAVIEST {
            return Err(Error::conversion("the term is too large to convert; take it as a `Term`"));
        }
        check_depth(depth, READ_DEPTH)
    }
}

#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", unix)))]
mod spare_stack {
    use crate::messages::Result;
    use corosensei::stack::DefaultStack;
    use std::cell::Cell;

    /// How deep a Rust value may be that becomes a term.
    pub const WRITTEN_DEPTH: usize = 10_000;
    /// The depth at which a conversion leaves its caller's stack, whose size is unknown.
    const SHALLOW: usize = 64;
    /// An unoptimised `Serialize` of a large enum takes a few kilobytes for each level. Only the
    /// pages that are touched take memory.
    const BYTES_PER_LEVEL: usize = 16 << 10;

    /// The stack for the deep parts of one conversion. It is made when it is first needed.
    #[derive(Default)]
    pub struct SpareStack(Cell<Option<DefaultStack>>);

    impl SpareStack {
        /// Runs the conversion of a part that lies at this depth.
        #[inline]
        pub fn run_at<Value>(
            &self,
            depth: usize,
            convert: impl FnOnce() -> Result<Value>,
        ) -> Result<Value> {
            if depth != SHALLOW {
                return convert();
            }
            let new = || DefaultStack::new(WRITTEN_DEPTH * BYTES_PER_LEVEL);
            let mut stack = self.0.take().map_or_else(new, Ok)?;
            let outcome = corosensei::on_stack(&mut stack, convert);
            self.0.set(Some(stack));
            outcome
        }
    }
}

/// Other processors, WebAssembly among them, stay on the caller's stack.
#[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", unix))))]
mod spare_stack {
    pub const WRITTEN_DEPTH: usize = super::READ_DEPTH;

    #[derive(Default)]
    pub struct SpareStack(());

    impl SpareStack {
        pub fn run_at<Outcome>(&self, _: usize, convert: impl FnOnce() -> Outcome) -> Outcome {
            convert()
        }
    }
}
