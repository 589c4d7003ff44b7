//! Random programs, for the claims that no list of cases can establish.

mod damage;
mod differential;
mod generate;
mod grammar;
mod tree;

pub use damage::Damage;
pub use differential::{Fuzzer, Language, PYTHON, TYPESCRIPT, Tally};
