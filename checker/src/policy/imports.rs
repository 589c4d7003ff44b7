//! Test code that checked code has come to use.

use std::collections::{BTreeMap, BTreeSet};

use super::{Comparison, Loosening};
use vocable_ir::{Inserted, Kind, Span};

use vocable_analysis::program::{At, Export, Extent, Program, Space};
use vocable_ir::File;

impl Comparison<'_> {
    /// The new imports, by checked code, that lead to a changed test file which may hold a site.
    pub(super) fn imported_tests(&self, reported: &BTreeSet<&str>) -> Vec<Loosening> {
        let (program, sources) = (&self.now.program, &self.now.program.sources);
        let is_changed = |file: &&File| !self.moves.is_untouched(&file.path);
        let is_test = |path: &str| sources.find(path).is_some_and(|it| it.is_test);
        let tests = sources.scanned().filter(|file| file.is_test && !reported.contains(&*file.path)).filter(is_changed);
        let tests: BTreeSet<&str> = tests.filter(|file| self.concerns(&file.text)).map(|file| &*file.path).inserted();
        let leads_to = |start| {
            let (mut waiting, mut seen) = (vec![start], BTreeSet::from([start]));
            while let Some(path) = waiting.pop() {
                if tests.contains(path) {
                    return Some(path);
                }
                waiting.extend(imports(program, path).into_keys().filter(|it| is_test(it) && seen.insert(it)));
            }
            None
        };
        let mut found = Vec::new();
        for file in sources.scanned().filter(|file| !tests.is_empty() && file.is_checked()).filter(is_changed) {
            for (path, extent) in imports(program, &file.path).into_iter().filter(|(path, _)| is_test(path)) {
                let was_imported =
                    imports(&self.then.program, self.moves.origin(&file.path)).contains_key(self.moves.origin(path));
                found.extend(leads_to(path).filter(|_| !was_imported).map(|test| {
                    let message =
                        format!("checked code now imports `{test}`, which counts as a test and is not checked");
                    self.in_code(extent, None, message)
                }));
            }
        }
        found
    }
}

/// The scanned files that the one at `path` imports, each with a place where it does.
fn imports<'p>(program: &'p Program, path: &str) -> BTreeMap<&'p str, Extent> {
    let mut found = BTreeMap::new();
    let mut add = |unit, extent| _ = found.entry(&*program.sources.file(unit).path).or_insert(extent);
    for unit in program.units_of(path, None) {
        for at in program.module(unit).ids().map(|node| At { unit, node }) {
            let Kind::Import { module, name } = *program.kind(at) else { continue };
            let targets = program.resolve(unit, module);
            let exports = name.iter().flat_map(|name| targets.iter().flat_map(|it| program.exports(unit, *it, *name)));
            let inner = exports.filter_map(|it| if let Export::Module(it) = it { Some(it) } else { None });
            let named = targets.iter().copied().chain(inner).filter_map(|it| program.top_of(it));
            let defined = program.definitions(at, Space::Values).into_iter().map(|it| it.unit);
            named.chain(defined).for_each(|it| add(it, program.extent(at)));
        }
        let stars = program.module(unit).stars.iter().flat_map(|module| program.resolve(unit, *module));
        stars.filter_map(|it| program.top_of(it)).for_each(|it| add(it, Extent { unit, span: Span::from(0..0) }));
    }
    found
}
