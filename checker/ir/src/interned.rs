//! Strings that are kept once, and compared by their address.

use std::cell::Cell;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// An interned string. Its order and address mean nothing, so never sort or iterate by either.
pub type Word = ustr::Ustr;

const RECENT: usize = 4_096;

thread_local! {
    /// Code repeats its words, and the table of all is behind locks and too large for a processor's cache.
    static SEEN: [Cell<Option<Word>>; RECENT] = const { [const { Cell::new(None) }; RECENT] };
}

pub fn word(text: &str) -> Word {
    SEEN.with(|seen| {
        let slot = &seen[FxBuildHasher.hash_one(text) as usize % RECENT];
        let found = slot.get().filter(|it| *it == text).unwrap_or_else(|| Word::from(text));
        slot.set(Some(found));
        found
    })
}
