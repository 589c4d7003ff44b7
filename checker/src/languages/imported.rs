//! What a file's imports have bound so far, which tells a library's function from another of its name.

use rustc_hash::FxHashMap;

use crate::ir::{DEFAULT_EXPORT, Kind, Module, Word, word};
use crate::sources::Source;

/// By local name: the module, and the name in it.
pub(super) type Imports = FxHashMap<Word, (Word, Option<Word>)>;

/// The library's dotted name for a local one.
pub(super) fn qualified(imports: &Imports, local: &str) -> String {
    match imports.get(&word(local)) {
        Some((module, Some(name))) if *name != DEFAULT_EXPORT => format!("{module}.{name}"),
        Some((module, _)) => module.to_string(),
        None => local.to_owned(),
    }
}

/// What a piece starts with: the imports of its file that it names.
pub(super) fn imports_of(source: &Source, outer: Option<&Module>) -> Imports {
    let Some((outer, rank)) = outer.zip(source.rank()) else { return Imports::default() };
    let imports = outer.captures(rank).filter_map(|(_, variable)| {
        variable.assignments.iter().rev().find_map(|assignment| match outer.kind(*assignment) {
            Kind::Assign { value, .. } if let Kind::Import { module, name } = *outer.kind(*value) => {
                Some((variable.name, (module, name)))
            }
            _ => None,
        })
    });
    imports.collect()
}
