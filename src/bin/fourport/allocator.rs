//! The system's allocator, with its memory on large pages where Linux gives those on request.
//!
//! A large heap or table of clauses is then filled with few page faults, and searched with few
//! misses in the cache of addresses. A program that embeds the library chooses its own allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Any less memory may hold no whole large page.
const LARGE_BLOCK: usize = 4 << 20;
const SMALL_PAGE: usize = 4 << 10;

struct LargePages;

#[global_allocator]
static ALLOCATOR: LargePages = LargePages;

/// Has the pool of smaller blocks grow by several large pages at a time, and keep up to 32 MB that is
/// freed. Otherwise a table that is emptied and filled again spends a third of its time on page faults.
pub fn tune() {
    #[cfg(target_env = "gnu")]
    for (setting, megabytes) in
        [(libc::M_TOP_PAD, 8), (libc::M_MMAP_THRESHOLD, 8), (libc::M_TRIM_THRESHOLD, 32)]
    {
        // SAFETY: these settings only tell the allocator when to ask the system for memory.
        unsafe { libc::mallopt(setting, megabytes << 20) };
    }
}

#[inline]
fn advised(block: *mut u8, size: usize) -> *mut u8 {
    if size >= SMALL_PAGE && !block.is_null() {
        advise(block, size);
    }
    block
}

/// Asks for large pages for what the pool has gained, and for the block if it is large.
fn advise(block: *mut u8, size: usize) {
    static POOL_END: AtomicUsize = AtomicUsize::new(usize::MAX);
    // SAFETY: with 0, this only tells where the pool ends.
    let end = unsafe { libc::sbrk(0) }.cast::<u8>();
    let gained = end.addr().saturating_sub(POOL_END.load(Relaxed));
    POOL_END.store(end.addr(), Relaxed);
    for (start, size) in [(end.wrapping_sub(gained), gained), (block, size)] {
        if size >= LARGE_BLOCK {
            // Whole pages, or the mapping would be split, and could no longer grow without a copy.
            let before = start.addr() % SMALL_PAGE;
            let start = start.wrapping_sub(before).cast();
            // SAFETY: this advice changes no contents, and if it is refused nothing is lost.
            unsafe { libc::madvise(start, before + size, libc::MADV_HUGEPAGE) };
        }
    }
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
