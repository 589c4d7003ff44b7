//! Parsing dominates a check, and much of parsing is allocation. This allocator is the faster.

use libmimalloc_sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Makes tree-sitter use it too.
///
/// # Safety
///
/// Nothing may have been parsed yet, and no other thread may be running.
pub unsafe fn share_with_parser() {
    let allocator = tree_sitter::Allocator { malloc: mi_malloc, calloc: mi_calloc, realloc: mi_realloc, free: mi_free };
    // SAFETY: the four are one family and align as `malloc` does. The caller promises the rest.
    unsafe { tree_sitter::set_allocator(Some(allocator)) }
}
