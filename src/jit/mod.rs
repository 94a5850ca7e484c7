//! Native code: a second way to run bytecode that has run often.
//!
//! The rest of the engine meets this folder in these places:
//!
//! - `build.rs` sets `cfg(jit)` for the targets that have native code.
//! - `parts.rs` gives [`TRANSLATOR`] to each machine, and the flag `native_code` turns it off.
//! - `machine/native_entry.rs` decides when to translate, goes in and out of native code, and
//!   lists the fields of the machine that native code may touch.
//! - Each stored instruction (`compile/code.rs`) has a word beside it, its native entry, which the
//!   inner loop reads after a call, an exit or a failure. It holds the address of native code that
//!   goes on from there. Until there is any, it counts arrivals, so a long loop is translated while
//!   it runs.
//! - Native code repeats the layouts of cells, of frames and choice points (`machine/stack.rs`), and
//!   of the cache that `call/N` looks in (`database/recent.rs`). A change to one needs a change here.
//!
//! Frames and choice points hold only addresses of bytecode, so the collector, exceptions, tabling
//! and the tracer need not know that native code exists.
//!
//! Native code does the common case of each instruction. For a built-in, a stored predicate or two
//! deep terms it calls Rust and goes on. For a rare case it returns to the interpreter, which does
//! that instruction from its start. If native code keeps falling back straight away, we stop
//! entering it for a while.
//! While the flag `occurs_check` is on, only bytecode runs.
//!
//! | File | Its job |
//! |---|---|
//! | `assembler`, `idioms` | A portable assembler of twenty operations on named registers, and common sequences of them |
//! | `lower/` | Each instruction's common case in those operations, as `machine/dispatch/` has it in Rust |
//! | `routines`, `compounds` | What all native code shares: going in and out, calling Rust, and walking two compounds |
//! | `x86_64`, `aarch64` | Each operation as the processor's instructions |
//!
//! Native code makes the same terms, frames and choice points as the inner loop, and rests on the
//! same invariants. Its pages are written first, then made executable, and never written again.

#[cfg(target_arch = "aarch64")]
mod aarch64;
mod assembler;
mod compounds;
mod idioms;
mod lower;
mod routines;
#[cfg(target_arch = "x86_64")]
mod x86_64;

#[cfg(target_arch = "aarch64")]
use aarch64 as processor;
#[cfg(target_arch = "x86_64")]
use x86_64 as processor;

use crate::compile::{Code, Translation};
use crate::machine::Catalogue;
use crate::machine::native_entry::Translator;
use assembler::{Assembler, Label};
use dynasmrt::mmap::MutableBuffer;
use dynasmrt::{ExecutableBuffer, cache_control};

pub const TRANSLATOR: Translator = Translator { translate, run: routines::run };

/// The least size of a page.
const PAGE: usize =
    if cfg!(all(target_vendor = "apple", target_arch = "aarch64")) { 1 << 14 } else { 1 << 12 };
const CACHE_LINE: usize = 64;

fn translate(code: &Code, catalogue: &Catalogue) -> Option<Translation> {
    let (assembler, entries) = lower::lower(code, catalogue, routines::shared()?)?;
    let pages = Pages::new(assembler)?;
    let native_entry =
        |entry: &Option<Label>| entry.map_or(0, |label| pages.address(label) as isize);
    Some(Translation {
        native_entries: entries.iter().map(native_entry).collect(),
        bytes: pages.buffer.size() + size_of::<isize>() * entries.len(),
        _memory: Box::new(pages.buffer),
    })
}

/// Executable memory.
struct Pages {
    buffer: ExecutableBuffer,
    /// The address of each label.
    labels: Vec<usize>,
}

impl Pages {
    fn new(assembler: Assembler) -> Option<Pages> {
        let (bytes, labels) = processor::encode(assembler)?;
        let size = bytes.len().next_multiple_of(PAGE);
        let mut buffer = MutableBuffer::new(size).ok()?;
        buffer.set_len(size);
        // If all code began its page, it would all compete for the same few lines of the cache.
        // Any odd factor spreads neighbouring pages over them.
        let free_lines = (size - bytes.len()) / CACHE_LINE;
        let start = CACHE_LINE * (buffer.as_ptr() as usize / PAGE * 7 % (free_lines + 1));
        buffer[start..][..bytes.len()].copy_from_slice(&bytes);
        // No thread can fetch from the pages before this, as they are not yet executable.
        cache_control::synchronize_icache(&buffer);
        let buffer = buffer.make_exec().ok()?;
        cache_control::prepare_for_execution(&buffer);
        let base = buffer.as_ptr() as usize + start;
        Some(Pages { buffer, labels: labels.into_iter().map(|offset| base + offset).collect() })
    }

    fn address(&self, label: Label) -> usize {
        self.labels[label.0]
    }
}
