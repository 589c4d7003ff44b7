//! How much a registry may hold. With these, loading takes bounded time and memory whatever the input.

/// A number that a registry may not exceed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Limit {
    pub most: usize,
    /// What is counted, to follow the number in a message.
    pub of: &'static str,
}

const fn limit(most: usize, of: &'static str) -> Limit {
    Limit { most, of }
}

// Each of these is for one item.
pub(crate) const TEXT: Limit = limit(16 << 10, "bytes in one piece of text");
pub(crate) const LEVELS: Limit = limit(64, "levels of YAML");
pub(crate) const COMPOSITIONS: Limit = limit(64, "unions and subsets, each made from the last");
pub(crate) const INPUTS: Limit = limit(256, "inputs of one table");
pub(crate) const GLOB: Limit = limit(1000, "bytes in one glob");

// Each of these is for all the files together.
pub(crate) const FILE_BYTES: Limit = limit(8 << 20, "bytes in the registry's files");
pub(crate) const INCLUDES: Limit = limit(10_000, "includes");
pub(crate) const ITEMS: Limit = limit(250_000, "items, with aliases expanded");
pub(crate) const COPIES: Limit = limit(1_000_000, "values that unions, subsets, projections and tables take");
pub(crate) const EXPANDED_BYTES: Limit = limit(32 << 20, "bytes of text, with aliases and taken values expanded");
pub(crate) const GLOBS: Limit = limit(10_000, "globs");
pub(crate) const GLOB_BYTES: Limit = limit(128 << 10, "bytes of globs");
pub(crate) const TARGETS: Limit = limit(1000, "targets");
pub(crate) const STEPS: Limit = limit(50_000_000, "steps to prove the tables, so split this one");
pub(crate) const PROBLEMS: Limit = limit(1000, "errors, so the rest are not shown");
