//! Random programs, for the claims that no list of cases can establish.

mod differential;
mod generate;
mod grammar;
mod tree;

pub use differential::{Fuzzer, Language, PYTHON, TYPESCRIPT, Tally};
