//! The symbols that a registry may name, and where each is.

use vocable_analysis::Session;
use vocable_analysis::inventory::Inventory;
use vocable_analysis::program::Extent;

use super::{Role, Scalar};
use crate::finding::Spot;
use crate::project::Project;

pub struct Names<'n> {
    pub session: &'n mut Session,
    pub project: Option<&'n Project>,
    pub inventory: Option<&'n Inventory>,
}

impl Names<'_> {
    /// Where the symbols that some scalars name are defined, for each.
    pub fn places(&mut self, scalars: &[Scalar]) -> Vec<Vec<Spot>> {
        let Some(project) = self.project else { return Vec::new() };
        let program = self.session.read(project.files.clone(), &project.registry);
        let places = |scalar: &Scalar| {
            let (path, name) = scalar.text.split_once("::").filter(|_| scalar.role(None) == Role::Symbol)?;
            if let Some(declared) = program.declared(path, name) {
                return Some(vec![Spot::in_document(&declared.ok()?.place)]);
            }
            let found = program.symbol_in(path, name).ok()?.into_iter();
            Some(found.map(|(at, span)| Spot::in_document(&program.mark(Extent { unit: at.unit, span }))).collect())
        };
        scalars.iter().map(|it| places(it).unwrap_or_default()).collect()
    }

    /// The symbols of the file that `typed` names. Until it names one: the closed sets if those are `wanted`, and each
    /// file that starts so.
    pub(super) fn symbols(&mut self, typed: &str, wants_sets: bool) -> Vec<String> {
        let Some(project) = self.project else { return Vec::new() };
        let program = self.session.read(project.files.clone(), &project.registry);
        let Some((path, _)) = typed.split_once("::") else {
            let sets = self.inventory.iter().flat_map(|it| &it.sets).filter(|it| wants_sets && it.counts());
            let code = program.sources.scanned().filter(|it| it.is_checked()).map(|it| &*it.path);
            let paths = code.chain(program.sources.documents.in_scan().iter().map(String::as_str));
            let files = paths.filter(|it| it.starts_with(typed)).map(|it| format!("{it}::"));
            return sets.map(|it| it.qualified()).filter(|it| it.contains(typed)).chain(files).collect();
        };
        let in_code = program.units_of(path, None).into_iter().flat_map(|it| &program.module(it).definitions);
        let sets = program.is_document(path).then(|| program.sources.documents.sets(path)).into_iter().flatten();
        let mut names = Vec::from_iter(in_code.map(|it| it.name.to_string()).chain(sets.map(|it| it.selector)));
        names.sort();
        names.into_iter().map(|name| format!("{path}::{name}")).collect()
    }
}
