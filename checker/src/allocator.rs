//! Much of what tree-sitter does is allocation.
//!
//! The parser's small blocks come from a scratch area for each thread, which starts afresh whenever
//! none is left. So one parse after another works in the same few pages, which stay in the cache.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr::null_mut;

use libmimalloc_sys::{mi_free, mi_malloc, mi_realloc};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// What does not fit goes to the general allocator.
const SCRATCH_BYTES: usize = 4 << 20;
/// A block takes a whole number of these, and is aligned to one.
const UNIT: usize = 16;
const MAX_UNITS: usize = 64;
/// Before each block stands its number of units.
const HEADER: usize = size_of::<usize>();

struct Scratch {
    start: Cell<*mut u8>,
    used: Cell<usize>,
    live: Cell<usize>,
    /// By number of units: a freed block, which holds the address of the next.
    freed: [Cell<*mut c_void>; MAX_UNITS],
}

thread_local! {
    static SCRATCH: Scratch = const {
        let freed = [const { Cell::new(null_mut()) }; MAX_UNITS];
        Scratch { start: Cell::new(null_mut()), used: Cell::new(SCRATCH_BYTES), live: Cell::new(0), freed }
    };
}

/// Makes tree-sitter use this allocator.
///
/// # Safety
///
/// Nothing may have been parsed yet, and no other thread may be running. Each parser and tree must
/// be used and dropped on the thread that made it.
pub unsafe fn share_with_parser() {
    // SAFETY: the four are one family and align as `malloc` does. The caller promises the rest.
    unsafe { tree_sitter::set_allocator(Some(tree_sitter::Allocator { malloc, calloc, realloc, free })) }
}

impl Scratch {
    fn take(&self, units: usize) -> Option<*mut c_void> {
        let freed = self.freed.get(units)?;
        let mut block = freed.get();
        if !block.is_null() {
            // SAFETY: `free` wrote an address there.
            freed.set(unsafe { block.cast::<*mut c_void>().read() });
        } else {
            if self.start.get().is_null() {
                self.start.set(Box::leak(Box::<[u128]>::new_uninit_slice(SCRATCH_BYTES / UNIT)).as_mut_ptr().cast());
                self.used.set(UNIT);
            }
            let offset = self.used.get();
            self.used.set(Some(offset + units * UNIT).filter(|end| *end <= SCRATCH_BYTES)?);
            // SAFETY: the header and the block are inside the area, and overlap no other.
            unsafe {
                block = self.start.get().add(offset).cast();
                block.cast::<usize>().sub(1).write(units);
            }
        }
        self.live.set(self.live.get() + 1);
        Some(block)
    }

    /// `None` for a block that is not from here.
    fn units_of(&self, block: *mut c_void) -> Option<usize> {
        let is_inside = block.addr().wrapping_sub(self.start.get().addr()) < SCRATCH_BYTES && self.live.get() > 0;
        // SAFETY: `take` wrote the header.
        is_inside.then(|| unsafe { block.cast::<usize>().sub(1).read() })
    }
}

unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
    let units = size.max(1).saturating_add(HEADER).div_ceil(UNIT);
    // SAFETY: any size will do.
    SCRATCH.with(|scratch| scratch.take(units)).unwrap_or_else(|| unsafe { checked(mi_malloc(size)) })
}

unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    let size = count.saturating_mul(size);
    // SAFETY: the block has that size.
    unsafe {
        let block = malloc(size);
        block.write_bytes(0, size);
        block
    }
}

unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: the caller owns the block, and one from the scratch area has the room that its header says.
    unsafe {
        match SCRATCH.with(|scratch| scratch.units_of(block)).map(|units| units * UNIT - HEADER) {
            None if block.is_null() => malloc(size),
            None => checked(mi_realloc(block, size)),
            Some(room) if size <= room => block,
            Some(room) => {
                let larger = malloc(size);
                larger.copy_from_nonoverlapping(block, room);
                free(block);
                larger
            }
        }
    }
}

unsafe extern "C" fn free(block: *mut c_void) {
    SCRATCH.with(|scratch| match scratch.units_of(block) {
        // SAFETY: it is null, or came from that allocator.
        None => unsafe { mi_free(block) },
        Some(_) if scratch.live.replace(scratch.live.get() - 1) == 1 => {
            scratch.used.set(UNIT);
            scratch.freed.iter().for_each(|freed| freed.set(null_mut()));
        }
        // SAFETY: the caller gives the block up, and it has room for an address.
        Some(units) => unsafe { block.cast::<*mut c_void>().write(scratch.freed[units].replace(block)) },
    })
}

/// tree-sitter does not look for a null.
fn checked(block: *mut c_void) -> *mut c_void {
    if block.is_null() { std::alloc::handle_alloc_error(std::alloc::Layout::new::<u8>()) } else { block }
}
