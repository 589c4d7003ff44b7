//! Room for deep recursion. A thread's stack counts against a cap on memory whether it is used or not,
//! so it holds the deepest syntax, and what can go deeper asks for more.

pub const THREAD_BYTES: usize = 64 << 20;
/// Enough to lower the deepest syntax, which any step of a trace may come to.
const ROOM: usize = 40 << 20;

pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(ROOM, 2 * THREAD_BYTES, work)
}
