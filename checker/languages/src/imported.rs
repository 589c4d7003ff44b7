//! What a file's imports have bound so far, which tells a library's function from another of its name.

use rustc_hash::FxHashMap;

use vocable_ir::{DEFAULT_EXPORT, Kind, Module, Unit, Word, word};

/// By local name: the module, and the name in it.
pub(crate) type Imports = FxHashMap<Word, (Word, Option<Word>)>;

/// The library's dotted name for a local one.
pub(crate) fn qualified(imports: &Imports, local: &str) -> String {
    match imports.get(&word(local)) {
        Some((module, Some(name))) if *name != DEFAULT_EXPORT => [module, ".", name].concat(),
        Some((module, _)) => module.as_str().to_owned(),
        None => local.to_owned(),
    }
}

/// What a piece starts with: the imports of its file that it names.
pub(crate) fn imports_of(unit: Unit, top: Option<&Module>) -> Imports {
    let Some((top, rank)) = top.zip(unit.rank) else { return Imports::default() };
    let imports = top.captures(rank).filter_map(|(_, variable)| {
        variable.assignments.iter().rev().find_map(|assignment| match top.kind(*assignment) {
            Kind::Assign { value, .. } if let Kind::Import { module, name } = *top.kind(*value) => {
                Some((variable.name, (module, name)))
            }
            _ => None,
        })
    });
    imports.collect()
}
