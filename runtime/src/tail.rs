//! The end of what a command has printed.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

const KEPT_BYTES: usize = 16 << 10;

#[derive(Default)]
pub(crate) struct Tail(Mutex<Kept>);

#[derive(Default)]
struct Kept {
    bytes: VecDeque<u8>,
    /// How many were printed in all.
    total: u64,
}

impl Tail {
    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, bytes: &[u8]) {
        let mut kept = self.kept();
        kept.bytes.extend(bytes);
        let excess = kept.bytes.len().saturating_sub(KEPT_BYTES);
        kept.bytes.drain(..excess);
        kept.total += bytes.len() as u64;
    }

    /// Also shows it to whoever watches standard error.
    pub fn echo(&self, bytes: &[u8]) {
        self.add(bytes);
        let _ = io::stderr().write_all(bytes);
    }

    pub fn total(&self) -> u64 {
        self.kept().total
    }

    /// At most this many of the last bytes. PostgreSQL's text cannot hold a NUL.
    pub fn end(&self, bytes: usize) -> String {
        let mut kept = self.kept();
        let all = kept.bytes.make_contiguous();
        String::from_utf8_lossy(&all[all.len().saturating_sub(bytes)..]).replace('\0', "\u{fffd}")
    }

    pub fn text(&self) -> String {
        self.end(KEPT_BYTES)
    }
}
