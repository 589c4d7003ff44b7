//! Links modules: from an import to what it names, and from an export to all who import it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{At, Program};
use crate::sources::UnitId;
use vocable_ir::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Export {
    Variable(UnitId, VariableId),
    Module(Target),
    /// A member of the variable that stands for the whole module.
    MemberOf(UnitId, VariableId),
    /// It may come from this module outside the scan.
    Outside(Word),
}

/// The ways that a module's exports reach other files.
pub(super) struct Routes {
    /// The module, and those that pass all of it on with `*`.
    modules: Vec<UnitId>,
    spellings: Vec<String>,
    /// The units that may import one of `modules`, and their tops, in order.
    importing: Vec<UnitId>,
}

impl Routes {
    fn lead_to(&self, source: UnitId) -> bool {
        self.importing.binary_search(&source).is_ok()
    }
}

#[derive(Default)]
pub struct Importers {
    /// The imports whose value may be the variable's.
    pub imports: Vec<At>,
    /// The imports of one member, where the variable stands for a whole module.
    pub members: Vec<At>,
    /// Names that a star import gives its value.
    pub starred: Vec<(UnitId, VariableId)>,
    /// The units that may read it as an attribute of its module.
    pub readers: Vec<UnitId>,
    /// Unparsed text that names it.
    pub holes: Vec<At>,
}

impl Program {
    pub fn resolve(&self, from: UnitId, specifier: Word) -> Vec<Target> {
        let file = self.sources.file(from).id;
        self.targets.get((file, specifier), || self.resolver(from).resolve(file, &specifier))
    }

    /// What `name` can be in the module `target`, as seen from a unit in the language of `from`.
    pub fn exports(&self, from: UnitId, target: Target, name: Word) -> Vec<Export> {
        let mut found = Vec::new();
        if let Some(unit) = self.top_of(target) {
            let module = self.module(unit);
            found = match module.exports.get(&name) {
                Some(variable) => vec![Export::Variable(unit, *variable)],
                None if module.stars.is_empty() => found,
                // An index may pass on hundreds of modules.
                None => self.passed_on.get((unit, name), || self.starred(unit, &module.stars, name)),
            };
            if let Some(whole) = self.module(unit).exports.get(&word(WHOLE_MODULE)).filter(|_| found.is_empty()) {
                found.push(if name == DEFAULT_EXPORT {
                    Export::Variable(unit, *whole)
                } else {
                    Export::MemberOf(unit, *whole)
                });
            }
        }
        found.extend(self.submodule(from, target, name));
        found
    }

    fn submodule(&self, from: UnitId, package: Target, name: Word) -> Option<Export> {
        let key = (self.language(from).name(), package, name);
        self.submodules.get(key, || self.resolver(from).submodule(package, &name)).map(Export::Module)
    }

    fn find_export(&self, unit: UnitId, name: Word, seen: &mut FxHashSet<UnitId>, found: &mut Vec<Export>) {
        match self.module(unit).exports.get(&name) {
            Some(variable) => found.push(Export::Variable(unit, *variable)),
            None if seen.insert(unit) => self.find_starred(unit, &self.module(unit).stars, name, seen, found),
            None => {}
        }
    }

    fn find_starred(
        &self,
        unit: UnitId,
        stars: &[Word],
        name: Word,
        seen: &mut FxHashSet<UnitId>,
        found: &mut Vec<Export>,
    ) {
        for star in stars {
            let targets = self.resolve(unit, *star);
            if targets.is_empty() {
                found.push(Export::Outside(*star));
            }
            for target in targets {
                match self.top_of(target) {
                    Some(source) if self.star_takes(source, name) != Some(false) => {
                        self.find_export(source, name, seen, found)
                    }
                    None if self.language(unit).traits().has_fixed_items => {
                        found.extend(self.submodule(unit, target, name))
                    }
                    _ => {}
                }
            }
        }
    }

    /// What the star imports of `stars` in `unit` can bind to `name`.
    pub fn starred(&self, unit: UnitId, stars: &[Word], name: Word) -> Vec<Export> {
        let mut found = Vec::new();
        self.find_starred(unit, stars, name, &mut FxHashSet::from_iter([unit]), &mut found);
        found
    }

    /// Whether a star import of the module `unit` takes `name` if it has one, where that is certain.
    pub fn star_takes(&self, unit: UnitId, name: Word) -> Option<bool> {
        match &self.module(unit).public {
            Public::Usual => Some(!self.language(unit).star_skips(&name)),
            Public::Listed(names) => Some(names.contains(&name)),
            Public::Unclear => None,
        }
    }

    /// Whether `read` is of an imported name that changes whenever its own module assigns it again.
    pub fn is_live_import(&self, read: At) -> bool {
        let Kind::Variable(id) = *self.kind(read) else { return false };
        let variable = self.module(read.unit).variable(id);
        if !variable.global || self.language(read.unit).traits().has_open_modules {
            return false;
        }
        if let Some(capture) = self.capture(read.unit, variable.name) {
            return self.is_live_import(capture);
        }
        let (mut waiting, mut seen) = (vec![(read.unit, id)], FxHashSet::default());
        while let Some((unit, id)) = waiting.pop() {
            let module = self.module(unit);
            match module.variable(id).assignments[..] {
                [_, _, ..] if unit != read.unit => return true,
                [only]
                    if let Kind::Assign { value, .. } = *module.kind(only)
                        && let Kind::Import { module, name: Some(name) } = *module.kind(value)
                        && seen.insert((unit, id)) =>
                {
                    for export in self.resolve(unit, module).into_iter().flat_map(|it| self.exports(unit, it, name)) {
                        waiting.extend(if let Export::Variable(unit, id) = export { Some((unit, id)) } else { None });
                    }
                }
                _ => {}
            }
        }
        false
    }

    fn routes(&self, unit: UnitId) -> Arc<Routes> {
        self.routes.get(unit, || {
            let mut routes = Routes { modules: vec![unit], spellings: Vec::new(), importing: Vec::new() };
            let mut done = 0;
            while let Some(module) = routes.modules.get(done).copied() {
                done += 1;
                let (resolver, language) = (self.resolver(module), self.language(module));
                let file = self.sources.file(module).id;
                let spellings = resolver.spellings(file);
                let mut audience: Vec<UnitId> =
                    spellings.iter().flat_map(|text| self.peers_mentioning(module, text, Mention::Anyhow)).collect();
                if let Some(folder) = resolver.folder(file) {
                    let imports = |it: UnitId| {
                        self.sources.top(it) == it
                            || language.traits().import_words.iter().any(|word| self.sources.holds(it, word))
                    };
                    let is_peer =
                        |it: UnitId| !self.sources.file(it).is_test && self.language(it).name() == language.name();
                    audience.extend(self.sources.under(folder).filter(|it| is_peer(*it) && imports(*it)));
                }
                for other in audience.iter().copied().filter(|it| self.sources.may_have_star(*it)) {
                    let takes_all = |star: &Word| self.resolve(other, *star).contains(&Target::File(file));
                    if !routes.modules.contains(&other) && self.module(other).stars.iter().any(takes_all) {
                        routes.modules.push(other);
                    }
                }
                routes.importing.extend(audience);
                routes.spellings.extend(spellings);
            }
            routes.importing = self.with_tops(routes.importing);
            Arc::new(routes)
        })
    }

    /// Code that uses `name` from the file of `unit` holds one of these words: the name itself, what any import or
    /// export renames it to, and, since a default export may be called anything, the spellings of the file.
    pub fn other_names(&self, unit: UnitId, name: Word) -> Vec<Word> {
        let (mut names, unit) = (vec![name], self.sources.top(unit));
        let exported = self.module(unit).exports.get(&word(DEFAULT_EXPORT));
        if exported.is_some() {
            names.extend(
                self.resolver(unit).spellings(self.sources.file(unit).id).iter().map(|spelling| word(spelling)),
            );
        }
        let mut done = 0;
        while let Some(name) = names.get(done).copied().filter(|name| !name.is_empty()) {
            done += 1;
            for new in self.renamings(unit, name).iter() {
                names.extend((!names.contains(new)).then_some(*new));
            }
        }
        names.retain(|name| !name.is_empty() && *name != DEFAULT_EXPORT);
        names
    }

    /// What the files in the language of `peer` rename `name` to.
    fn renamings(&self, peer: UnitId, name: Word) -> Arc<[Word]> {
        let language = self.language(peer);
        self.renamings.get((language.name(), name), || {
            let units = self.peers_mentioning(peer, &name, Mention::Renamed).into_iter();
            let files = units.filter(|it| self.sources.top(*it) == *it).map(|it| self.sources.file(it));
            files.flat_map(|file| language.renamings(&file.text, &name)).map(word).collect()
        })
    }

    /// The units that may assign the variable `name` of the module `unit` from outside.
    pub fn patchers(&self, unit: UnitId, name: Word) -> Vec<UnitId> {
        let mut units = self.reaching(unit, name, Intent::Assign).to_vec();
        if !units.is_empty() {
            // A setting may also be assigned by code that was handed its module.
            let module = self.module(unit);
            let is_text = |node: &NodeId| match *module.kind(*node) {
                Kind::Assign { value, .. } => matches!(module.kind(value), Kind::Text(_)),
                _ => false,
            };
            if !module.global(name).is_some_and(|variable| module.variable(variable).assignments.iter().any(is_text)) {
                let routes = self.routes(unit);
                units.retain(|other| self.sources.top(*other) == unit || routes.lead_to(self.sources.top(*other)));
            }
        }
        let mappings = self.language(unit).traits().module_mappings;
        units.extend(mappings.iter().any(|word| self.sources.holds(unit, word)).then_some(unit));
        units
    }

    /// The units of the module `unit` that may hand its variables to other code, as a mapping.
    pub fn self_patchers(&self, unit: UnitId) -> Vec<UnitId> {
        let Traits { module_mappings, scope_mappings, .. } = self.language(unit).traits();
        let holds = |part: UnitId, words: &[&str]| words.iter().any(|word| self.sources.index.holds(part, word));
        let may_hand = |it: &UnitId| holds(*it, module_mappings) || *it == unit && holds(unit, scope_mappings);
        self.self_patchers.get(unit, || self.sources.with_pieces(unit).filter(may_hand).collect())
    }

    /// Everything outside test code that can take the value of an exported variable.
    pub fn importers(&self, unit: UnitId, variable: VariableId) -> Arc<Importers> {
        self.importers.get((unit, variable), || {
            let (routes, mut found) = (self.routes(unit), Importers::default());
            for name in self.module(unit).variable(variable).exported_as.iter().copied() {
                let units = if name == DEFAULT_EXPORT || name == WHOLE_MODULE {
                    found.readers.extend(routes.importing.iter().flat_map(|it| self.sources.with_pieces(*it)));
                    routes.importing.clone()
                } else {
                    let mut units = self.holding(&name, Mention::Anyhow);
                    units.retain(|it| routes.lead_to(*it));
                    found.readers.extend(self.peers_mentioning(unit, &name, Mention::Dotted));
                    let reading = self.reaching(unit, name, Intent::Read);
                    found.readers.extend(reading.iter().filter(|it| routes.lead_to(self.sources.top(**it))));
                    units
                };
                self.load(&units);
                for other in units {
                    self.find_imports(&routes, Export::Variable(unit, variable), name, other, &mut found);
                }
            }
            found.readers.sort();
            found.readers.dedup();
            Arc::new(found)
        })
    }

    fn find_imports(&self, routes: &Routes, export: Export, name: Word, unit: UnitId, found: &mut Importers) {
        let module = self.module(unit);

        let leads_here = |specifier: Word| match &self.resolve(unit, specifier)[..] {
            [] => self.resolver(unit).may_mean(&specifier, &routes.spellings),
            targets => targets.iter().any(|target| {
                self.top_of(*target).is_some_and(|source| routes.modules.contains(&source))
                    && self.exports(unit, *target, name).contains(&export)
            }),
        };
        let candidates: Vec<NodeId> =
            if name == WHOLE_MODULE { module.ids().collect() } else { module.spelling(name).to_vec() };
        for node in candidates {
            match *module.kind(node) {
                Kind::Import { module: specifier, name: taken } if leads_here(specifier) => {
                    let is_member = name == WHOLE_MODULE && taken.is_some_and(|taken| taken != DEFAULT_EXPORT);
                    if is_member { &mut found.members } else { &mut found.imports }.push(At { unit, node });
                }
                Kind::Starred { module: specifier, .. } if leads_here(specifier) => {
                    found.imports.push(At { unit, node })
                }
                _ => {}
            }
        }
        if routes.modules[1..].contains(&unit) {
            found.starred.extend(module.global(name).map(|variable| (unit, variable)));
        }
        let is_named = |hole: &&Hole| routes.spellings.iter().any(|spelling| hole.words.contains_key(&word(spelling)));
        let hole = module.hole_naming(name).or_else(|| module.holes.iter().find(is_named));
        found.holes.extend(hole.map(|hole| At { unit, node: hole.node }));
    }
}
