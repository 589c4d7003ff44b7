//! Links modules: from an import to what it names, and from an export to all who import it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{At, Program};
use crate::ir::*;
use crate::languages::{Intent, Target};
use crate::sources::{FileId, Mention, words_in};

#[derive(Clone, Copy, PartialEq)]
pub enum Export {
    Variable(FileId, VariableId),
    Module(Target),
    /// A member of the variable that stands for the whole module.
    MemberOf(FileId, VariableId),
    /// It may come from this module outside the scan.
    Outside(Word),
}

/// The ways that a module's exports reach other files.
pub(super) struct Routes {
    /// The module, and those that pass all of it on with `*`.
    modules: Vec<FileId>,
    spellings: Vec<String>,
    /// The sources that may import one of `modules`, and their files, in order.
    importing: Vec<FileId>,
}

impl Routes {
    fn lead_to(&self, source: FileId) -> bool {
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
    pub starred: Vec<(FileId, VariableId)>,
    /// The files that may read it as an attribute of its module.
    pub readers: Vec<FileId>,
    /// Unparsed text that names it.
    pub holes: Vec<At>,
}

impl Program<'_> {
    pub fn resolve(&self, from: FileId, specifier: Word) -> Vec<Target> {
        let from = self.sources.whole(from);
        self.targets.get((from, specifier), || self.resolver(from).resolve(from, &specifier))
    }

    /// What `name` can be in the module `target`, as seen from a file in the language of `from`.
    pub fn exports(&self, from: FileId, target: Target, name: Word) -> Vec<Export> {
        let mut found = Vec::new();
        if let Target::File(file) = target {
            self.find_export(file, name, &mut FxHashSet::default(), &mut found);
            if let Some(whole) = self.module(file).exports.get(&word(WHOLE_MODULE)).filter(|_| found.is_empty()) {
                found.push(if name == DEFAULT_EXPORT {
                    Export::Variable(file, *whole)
                } else {
                    Export::MemberOf(file, *whole)
                });
            }
        }
        found.extend(self.resolver(from).submodule(target, &name).map(Export::Module));
        found
    }

    fn find_export(&self, file: FileId, name: Word, seen: &mut FxHashSet<FileId>, found: &mut Vec<Export>) {
        match self.module(file).exports.get(&name) {
            Some(variable) => found.push(Export::Variable(file, *variable)),
            None if seen.insert(file) => self.find_starred(file, &self.module(file).stars, name, seen, found),
            None => {}
        }
    }

    fn find_starred(
        &self,
        file: FileId,
        stars: &[Word],
        name: Word,
        seen: &mut FxHashSet<FileId>,
        found: &mut Vec<Export>,
    ) {
        for star in stars {
            let targets = self.resolve(file, *star);
            if targets.is_empty() {
                found.push(Export::Outside(*star));
            }
            for target in targets {
                match target {
                    Target::File(source) if self.star_takes(source, name) != Some(false) => {
                        self.find_export(source, name, seen, found)
                    }
                    Target::Folder(_) if self.language(file).is_compiled() => {
                        found.extend(self.resolver(file).submodule(target, &name).map(Export::Module))
                    }
                    _ => {}
                }
            }
        }
    }

    /// What the star imports of `stars` in `file` can bind to `name`.
    pub fn starred(&self, file: FileId, stars: &[Word], name: Word) -> Vec<Export> {
        let mut found = Vec::new();
        self.find_starred(file, stars, name, &mut FxHashSet::from_iter([file]), &mut found);
        found
    }

    /// Whether a star import of `file` takes `name` if the file has it, where that is certain.
    pub fn star_takes(&self, file: FileId, name: Word) -> Option<bool> {
        match &self.module(file).public {
            Public::Usual => Some(!self.language(file).star_skips(&name)),
            Public::Listed(names) => Some(names.contains(&name)),
            Public::Unclear => None,
        }
    }

    /// Whether `read` is of an imported name that changes whenever its own module assigns it again.
    pub fn is_live_import(&self, read: At) -> bool {
        let Kind::Variable(id) = *self.kind(read) else { return false };
        let variable = self.module(read.file).variable(id);
        if !variable.global || self.language(read.file).has_open_modules() {
            return false;
        }
        if let Some(capture) = self.capture(read.file, variable.name) {
            return self.is_live_import(capture);
        }
        let (mut waiting, mut seen) = (vec![(read.file, id)], FxHashSet::default());
        while let Some((file, id)) = waiting.pop() {
            let module = self.module(file);
            match module.variable(id).assignments[..] {
                [_, _, ..] if file != read.file => return true,
                [only]
                    if let Kind::Assign { value, .. } = *module.kind(only)
                        && let Kind::Import { module, name: Some(name) } = *module.kind(value)
                        && seen.insert((file, id)) =>
                {
                    for export in self.resolve(file, module).into_iter().flat_map(|it| self.exports(file, it, name)) {
                        waiting.extend(if let Export::Variable(file, id) = export { Some((file, id)) } else { None });
                    }
                }
                _ => {}
            }
        }
        false
    }

    fn routes(&self, file: FileId) -> Arc<Routes> {
        self.routes.get(file, || {
            let mut routes = Routes { modules: vec![file], spellings: Vec::new(), importing: Vec::new() };
            let mut done = 0;
            while let Some(module) = routes.modules.get(done).copied() {
                done += 1;
                let (resolver, language) = (self.resolver(module), self.language(module));
                let spellings = resolver.spellings(module);
                let mut audience: Vec<FileId> =
                    spellings.iter().flat_map(|text| self.peers_mentioning(module, text, Mention::Anyhow)).collect();
                if let Some(folder) = resolver.folder(module) {
                    let imports = |it: FileId| {
                        self.sources.whole(it) == it
                            || ["import", "require"].iter().any(|word| self.sources.holds(it, word))
                    };
                    let is_peer =
                        |it: FileId| !self.sources.get(it).is_test && self.language(it).name() == language.name();
                    audience.extend(self.sources.under(folder).filter(|it| is_peer(*it) && imports(*it)));
                }
                for other in audience.iter().copied().filter(|it| self.sources.may_have_star(*it)) {
                    let takes_all = |star: &Word| self.resolve(other, *star).contains(&Target::File(module));
                    if !routes.modules.contains(&other) && self.module(other).stars.iter().any(takes_all) {
                        routes.modules.push(other);
                    }
                }
                routes.importing.extend(audience);
                routes.spellings.extend(spellings);
            }
            routes.importing = self.with_wholes(routes.importing);
            Arc::new(routes)
        })
    }

    /// Words of which a file must hold one to import `name` from `file`: the name itself, what
    /// any import or export renames it to, and for a default export the file's own.
    pub fn other_names(&self, file: FileId, name: Word) -> Vec<Word> {
        let (mut names, file) = (vec![name], self.sources.whole(file));
        let exported = self.module(file).exports.get(&word(DEFAULT_EXPORT));
        if exported.is_some() {
            names.extend(self.resolver(file).spellings(file).iter().map(|spelling| word(spelling)));
        }
        let mut done = 0;
        while let Some(name) = names.get(done).copied().filter(|name| !name.is_empty()) {
            done += 1;
            for other in self
                .peers_mentioning(file, &name, Mention::Renamed)
                .into_iter()
                .filter(|it| self.sources.whole(*it) == *it)
            {
                let text = &self.sources.get(other).text;
                for (at, _) in text.match_indices(name.as_str()) {
                    let mut following = words_in(&text[at..]).map(|(_, word)| word);
                    if let (Some(own), Some("as"), Some(new)) = (following.next(), following.next(), following.next())
                        && name == own
                        && !names.contains(&word(new))
                    {
                        names.push(word(new));
                    }
                }
            }
        }
        names.retain(|name| !name.is_empty() && *name != DEFAULT_EXPORT);
        names
    }

    /// The files that may assign the variable `name` of the module `file` from outside.
    pub fn patchers(&self, file: FileId, name: Word) -> Vec<FileId> {
        let mut files = self.reaching(file, name, Intent::Assign).to_vec();
        if !files.is_empty() {
            // A setting may also be assigned by code that was handed its module.
            let module = self.module(file);
            let is_text = |node: &NodeId| matches!(*module.kind(*node), Kind::Assign { value, .. } if matches!(module.kind(value), Kind::Text(_)));
            if !module.global(name).is_some_and(|variable| module.variable(variable).assignments.iter().any(is_text)) {
                let routes = self.routes(file);
                files.retain(|other| self.sources.whole(*other) == file || routes.lead_to(self.sources.whole(*other)));
            }
        }
        files.extend(self.sources.holds(file, "globals").then_some(file));
        files
    }

    /// The parts of the module `file` that may hand its variables to other code, as a mapping.
    pub fn self_patchers(&self, file: FileId) -> Vec<FileId> {
        let holds = |part: FileId, word: &str| self.sources.index.holds(part, word);
        let may_hand =
            |it: &FileId| holds(*it, "globals") || *it == file && (holds(file, "vars") || holds(file, "locals"));
        self.self_patchers.get(file, || self.sources.with_pieces(file).filter(may_hand).collect())
    }

    /// Everything outside test code that can take the value of an exported variable.
    pub fn importers(&self, file: FileId, variable: VariableId) -> Arc<Importers> {
        self.importers.get((file, variable), || {
            let (routes, mut found) = (self.routes(file), Importers::default());
            for name in self.module(file).variable(variable).exported_as.iter().copied() {
                let files = if name == DEFAULT_EXPORT || name == WHOLE_MODULE {
                    found.readers.extend(routes.importing.iter().flat_map(|it| self.sources.with_pieces(*it)));
                    routes.importing.clone()
                } else {
                    let mut files = self.holding(&name, Mention::Anyhow);
                    files.retain(|it| routes.lead_to(*it));
                    found.readers.extend(self.peers_mentioning(file, &name, Mention::Dotted));
                    let reading = self.reaching(file, name, Intent::Read);
                    found.readers.extend(reading.iter().filter(|it| routes.lead_to(self.sources.whole(**it))));
                    files
                };
                self.load(&files);
                for other in files {
                    self.find_imports(&routes, Export::Variable(file, variable), name, other, &mut found);
                }
            }
            found.readers.sort();
            found.readers.dedup();
            Arc::new(found)
        })
    }

    fn find_imports(&self, routes: &Routes, export: Export, name: Word, file: FileId, found: &mut Importers) {
        let module = self.module(file);
        // An alias that only a bundler knows cannot be resolved, so the file's name has to do.
        let may_be_ours = |specifier: Word| {
            let last = specifier.rsplit('/').next().and_then(|last| last.split('.').next());
            specifier.contains('/') && routes.spellings.iter().any(|spelling| last == Some(spelling))
        };
        let leads_here = |specifier: Word| match &self.resolve(file, specifier)[..] {
            [] => may_be_ours(specifier),
            targets => targets.iter().any(|target| {
                matches!(target, Target::File(source) if routes.modules.contains(source))
                    && self.exports(file, *target, name).contains(&export)
            }),
        };
        let candidates: Vec<NodeId> =
            if name == WHOLE_MODULE { module.ids().collect() } else { module.spelling(name).to_vec() };
        for node in candidates {
            match *module.kind(node) {
                Kind::Import { module: specifier, name: taken } if leads_here(specifier) => {
                    let is_member = name == WHOLE_MODULE && taken.is_some_and(|taken| taken != DEFAULT_EXPORT);
                    if is_member { &mut found.members } else { &mut found.imports }.push(At { file, node });
                }
                Kind::Starred { module: specifier, .. } if leads_here(specifier) => {
                    found.imports.push(At { file, node })
                }
                _ => {}
            }
        }
        if routes.modules[1..].contains(&file) {
            found.starred.extend(module.global(name).map(|variable| (file, variable)));
        }
        let is_named = |hole: &&Hole| routes.spellings.iter().any(|spelling| hole.words.contains_key(&word(spelling)));
        let hole = module.hole_naming(name).or_else(|| module.holes.iter().find(is_named));
        found.holes.extend(hole.map(|hole| At { file, node: hole.node }));
    }
}
