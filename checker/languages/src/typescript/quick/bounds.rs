//! oxc has no limits of its own. It recurses as deeply as the text nests, and where it has to guess, as at each `<`
//! of `a<(b = a<(b = …`, it can take exponential time. So it gets a stack that no text of this size can fill, and an
//! arena that cannot grow. A wrong guess frees nothing, so the arena bounds the time too.

use std::alloc::Layout;
use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::panic::{self, AssertUnwindSafe};
use std::ptr::NonNull;
use std::sync::Once;

use oxc_allocator::Allocator;

/// Longer text may be past tree-sitter's own limit, which must not depend on the parser.
const MAX_BYTES: usize = 1 << 20;
/// Some 400 KB of everyday code. The stack for them is only reserved, but counts against a cap on memory.
const MAX_TOKENS: usize = 60_000;
/// About twice the most that one has been seen to take, which is for each `[` of `type A = [[[…`.
const STACK_PER_TOKEN: usize = if cfg!(debug_assertions) { 8 << 10 } else { 4 << 10 };
/// For writing the deepest tree.
const STACK_TO_WRITE: usize = 4 << 20;
/// Several times what everyday code takes.
const ARENA_PER_BYTE: usize = 64;
const MIN_ARENA: usize = 16 << 10;

thread_local! {
    static IS_PARSING: Cell<bool> = const { Cell::new(false) };
}

/// What `parse` makes of `text`, unless that goes past a bound.
pub(super) fn within<T>(text: &str, parse: impl FnOnce(&Allocator) -> Option<T>) -> Option<T> {
    let tokens = (text.len() <= MAX_BYTES).then(|| nesting_tokens(text)).filter(|it| *it <= MAX_TOKENS)?;
    let stack = STACK_TO_WRITE + tokens * STACK_PER_TOKEN;
    let arena = MIN_ARENA + text.len() * ARENA_PER_BYTE;
    stacker::maybe_grow(stack, stack, || with_arena(arena, |arena| quietly(|| parse(arena))))
}

/// No fewer than the tokens that can take the parser a level down. Only a parser can tell code from strings, so
/// this counts the words and marks of both, and lets no bracket close another.
fn nesting_tokens(text: &str) -> usize {
    // With `|` and `&` there are no branches, so that many bytes are counted at once.
    let counts = |before: u8, byte: u8| {
        let is_idle = (byte <= b' ')
            | !byte.is_ascii()
            | byte.is_ascii_digit()
            | b")]},;".iter().fold(false, |any, it| any | (*it == byte));
        !is_idle & !(before.is_ascii_alphabetic() & byte.is_ascii_alphabetic())
    };
    let later: u32 = text
        .bytes()
        .zip(text.as_bytes().get(1..).unwrap_or_default())
        .map(|(before, byte)| u32::from(counts(before, *byte)))
        .sum();
    1 + later as usize
}

#[expect(unsafe_code, reason = "oxc has no safe way to make an arena that cannot grow")]
fn with_arena<T>(bytes: usize, work: impl FnOnce(&Allocator) -> T) -> T {
    #[repr(align(16))]
    struct Block(#[expect(dead_code, reason = "only the arena reads it")] [u8; 16]);
    const { assert!(align_of::<Block>() == Allocator::RAW_MIN_ALIGN && MIN_ARENA >= Allocator::RAW_MIN_SIZE) };

    let mut blocks = Box::<[Block]>::new_uninit_slice(bytes.max(MIN_ARENA) / size_of::<Block>());
    let (layout, start) = (Layout::for_value(&*blocks), NonNull::from(&mut *blocks).cast());
    // SAFETY: the region is all of `blocks`, which is writable, and aligned and sized as asserted above. The arena is
    // never dropped, so only `blocks` frees it, and by then `work` has returned all that it borrowed.
    let arena = ManuallyDrop::new(unsafe { Allocator::from_raw_parts(start, layout.size(), start, layout) });
    work(&arena)
}

/// A full arena panics. That is no fault to report, since tree-sitter then reads the text.
fn quietly<T>(parse: impl FnOnce() -> Option<T>) -> Option<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_PARSING.get() {
                report(panic);
            }
        }));
    });
    IS_PARSING.set(true);
    let parsed = panic::catch_unwind(AssertUnwindSafe(parse));
    IS_PARSING.set(false);
    parsed.ok().flatten()
}
