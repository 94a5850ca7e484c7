//! The system's allocator, with large blocks on large pages where Linux gives those on request.
//!
//! A large heap or table of clauses is then filled with few page faults, and searched with few
//! misses in the cache of addresses. A program that embeds the library chooses its own allocator.

use std::alloc::{GlobalAlloc, Layout, System};

/// Smaller blocks keep small pages, so a short run never pays for clearing a large one.
const LARGE_BLOCK: usize = 4 << 20;
const SMALL_PAGE: usize = 4 << 10;

struct LargePages;

#[global_allocator]
static ALLOCATOR: LargePages = LargePages;

/// Has freed memory kept for use again, up to 32 MB. Otherwise a table that is emptied and filled
/// again and again spends a fifth of its time on page faults.
pub fn keep_freed_memory() {
    #[cfg(target_env = "gnu")]
    for (setting, bytes) in [(libc::M_MMAP_THRESHOLD, 8 << 20), (libc::M_TRIM_THRESHOLD, 32 << 20)]
    {
        // SAFETY: these settings only tell the allocator when to ask the system for memory.
        unsafe { libc::mallopt(setting, bytes) };
    }
}

#[inline]
fn advised(block: *mut u8, size: usize) -> *mut u8 {
    if size >= LARGE_BLOCK && !block.is_null() {
        // Whole pages, or the mapping would be split, and could no longer grow without a copy.
        let before = block.addr() % SMALL_PAGE;
        let start = block.wrapping_sub(before).cast();
        // SAFETY: this advice changes no contents, and if it is refused nothing is lost.
        unsafe { libc::madvise(start, before + size, libc::MADV_HUGEPAGE) };
    }
    block
}

// SAFETY: every block comes from the system's allocator, and goes back to it.
unsafe impl GlobalAlloc for LargePages {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        advised(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        advised(unsafe { System.realloc(block, layout, size) }, size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
