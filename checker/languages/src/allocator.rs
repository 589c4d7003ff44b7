//! Much of what tree-sitter does is allocation, so it shares the program's allocator.

#![expect(unsafe_code, reason = "tree-sitter takes an allocator as C functions")]

use std::ffi::c_void;

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};

/// # Safety
///
/// Nothing may have been parsed yet, and no other thread may be running.
pub unsafe fn parse_with_mimalloc() {
    // SAFETY: the four are one family and align as `malloc` does. The caller promises the rest.
    unsafe { tree_sitter::set_allocator(Some(tree_sitter::Allocator { malloc, calloc, realloc, free: mi_free })) }
}

unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
    // SAFETY: any size will do.
    checked(unsafe { mi_malloc(size) })
}

unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    // SAFETY: any size will do.
    checked(unsafe { mi_calloc(count, size) })
}

unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: the block is null, or came from this family.
    checked(unsafe { mi_realloc(block, size) })
}

/// tree-sitter does not look for a null.
fn checked(block: *mut c_void) -> *mut c_void {
    if block.is_null() { std::alloc::handle_alloc_error(std::alloc::Layout::new::<u8>()) } else { block }
}
