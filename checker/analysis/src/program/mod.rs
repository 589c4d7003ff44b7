//! The scanned files as modules, each lowered when it is first needed, and the links between them.

mod declarations;
mod definitions;
mod linkage;
mod search;
mod signature;
mod spliced;
mod tables;

use std::hash::Hash;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use vocable_ir::*;

pub use definitions::Space;
pub(crate) use definitions::{Found, dotted};
pub use linkage::{Export, Importers};
pub(crate) use signature::{Given, Signature, Supply};
pub(crate) use spliced::Part as Spliced;

use crate::parallel;
use crate::run::Run;
use crate::sources::{Models, Sources, UnitId};

/// A node of some module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct At {
    pub unit: UnitId,
    pub node: NodeId,
}

impl At {
    /// Another node of the same module.
    pub fn to(self, node: NodeId) -> At {
        At { unit: self.unit, node }
    }
}

/// A stretch of some unit's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Extent {
    pub unit: UnitId,
    pub span: Span,
}

impl Extent {
    pub fn contains(self, other: Extent) -> bool {
        self.unit == other.unit && self.span.contains(other.span)
    }
}

/// Remembers a pure function's results across threads.
pub(crate) struct Cache<K, V>(Mutex<FxHashMap<K, V>>);

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().get(&key).cloned();
        known.unwrap_or_else(|| {
            let value = compute();
            lock().entry(key).or_insert(value).clone()
        })
    }
}

/// By class: the writes into its instances that name no attribute, each with its target.
pub(crate) type Reflected = FxHashMap<At, Vec<(At, NodeId)>>;

pub struct Program {
    pub sources: Sources,
    /// By unit. The sources have them too, but this is the shorter way.
    modules: Vec<OnceLock<Arc<Module>>>,
    /// By unit: whether `load` has given it to a thread.
    claims: Vec<AtomicBool>,
    /// The units whose modules no other revision had made.
    lowered: Mutex<Vec<UnitId>>,
    pub(crate) run: Run,
    /// In the order of the sources' languages.
    resolvers: Vec<Box<dyn Resolver>>,
    targets: Cache<(FileId, Word), Vec<Target>>,
    /// By language, package and name.
    submodules: Cache<(&'static str, Target, Word), Option<Target>>,
    /// What a module's star imports give it under a name.
    passed_on: Cache<(UnitId, Word), Vec<Export>>,
    routes: Cache<UnitId, Arc<linkage::Routes>>,
    self_patchers: Cache<UnitId, Vec<UnitId>>,
    importers: Cache<(UnitId, VariableId), Arc<Importers>>,
    /// By language and name.
    renamings: Cache<(&'static str, Word), Arc<[Word]>>,
    /// By language and attribute.
    reaching: Cache<(&'static str, Word, Intent), Arc<[UnitId]>>,
    reaches: Cache<(&'static str, Word, Intent), usize>,
    /// By piece and variable.
    captured: Cache<(UnitId, VariableId), Vec<At>>,
    demands: Cache<(UnitId, Word), usize>,
    ancestries: Cache<At, Vec<At>>,
    /// By language and name.
    namesakes: Cache<(&'static str, Word), Arc<[At]>>,
    columns: Cache<(&'static str, Word), Arc<[At]>>,
    /// By a table's name in lower case.
    mapped: Cache<Word, Arc<[At]>>,
    /// By the path of a file of translations: its keys, in order.
    pub(crate) translations: Cache<Word, Arc<[(String, Mark)]>>,
    /// By language: the units that have any.
    backlinks: Cache<&'static str, Arc<[UnitId]>>,
    /// By language.
    pub(crate) reflected: Cache<&'static str, Arc<Reflected>>,
}

impl Program {
    pub(crate) fn new(sources: Sources, run: Run) -> Self {
        Self {
            modules: sources.units().map(|_| OnceLock::new()).collect(),
            claims: sources.units().map(|_| AtomicBool::new(false)).collect(),
            lowered: Mutex::default(),
            run,
            resolvers: sources
                .readers
                .languages
                .iter()
                .map(|it| it.resolver(sources.set.clone(), &*sources.files))
                .collect(),
            sources,
            targets: Cache::new(),
            submodules: Cache::new(),
            passed_on: Cache::new(),
            routes: Cache::new(),
            self_patchers: Cache::new(),
            importers: Cache::new(),
            renamings: Cache::new(),
            reaching: Cache::new(),
            reaches: Cache::new(),
            captured: Cache::new(),
            demands: Cache::new(),
            ancestries: Cache::new(),
            namesakes: Cache::new(),
            columns: Cache::new(),
            mapped: Cache::new(),
            translations: Cache::new(),
            backlinks: Cache::new(),
            reflected: Cache::new(),
        }
    }

    pub fn module(&self, unit: UnitId) -> &Module {
        self.modules[unit.index()].get().unwrap_or_else(|| self.first_module(unit))
    }

    #[cold]
    fn first_module(&self, unit: UnitId) -> &Arc<Module> {
        let kept = self.sources.kept_module(unit).get_or_init(|| Arc::new(stack::with_room(|| self.lower(unit))));
        self.modules[unit.index()].get_or_init(|| kept.clone())
    }

    fn lower(&self, id: UnitId) -> Module {
        let unit = self.sources.unit(id);
        self.lowered.lock().unwrap_or_else(PoisonError::into_inner).push(id);
        if unit.rank.is_none() {
            self.run.proceed();
            self.run.count_parsed();
        }
        let (top, text) = (unit.rank.map(|_| self.module(self.sources.top(id))), &unit.file.text);
        // The guess at the file's pieces was wrong, so its top has all of its code.
        if top.is_some_and(|top| top.pieces.is_empty()) {
            return Builder::new().finish(Vec::new(), Vec::new());
        }
        if text.len() <= MAX_PARSED_BYTES {
            return unit.file.language.lower(unit, top, &self.models(id).library, self.sources.pace);
        }
        let (mut builder, whole) = (Builder::new(), Span::from(0..text.len()));
        let hole = builder.hole(Span::default(), vec![whole], "the file is past the limit of 8 MiB", text);
        builder.finish(vec![hole], Vec::new())
    }

    /// The files that this revision has had to parse so far, in whole or in part, in order.
    pub fn lowered(&self) -> Vec<&File> {
        let mut units = self.lowered.lock().unwrap_or_else(PoisonError::into_inner).clone();
        units.sort();
        units.dedup_by_key(|unit| self.sources.top(*unit));
        units.into_iter().map(|unit| self.sources.file(unit)).collect()
    }

    /// Lowers `units` on all cores. Threads often want the same ones at once, so it leaves what another has
    /// begun, and does not wait.
    pub fn load(&self, units: &[UnitId]) {
        let mut missing = units.to_vec();
        let is_lowered = |unit: UnitId| self.sources.kept_module(unit).get().is_some();
        missing.retain(|unit| self.modules[unit.index()].get().is_none() && !is_lowered(*unit));
        let claim = |unit: &&UnitId| is_lowered(**unit) || !self.claims[unit.index()].swap(true, Ordering::Relaxed);
        if missing.len() > 1 {
            // A piece waits for its file, so each file's pieces go to one thread.
            let files = self.sources.by_file(&missing);
            parallel::for_each(files.len(), &|it| {
                files[it].iter().take_while(claim).for_each(|unit| _ = self.module(*unit))
            });
        }
    }

    /// The read by which a piece gets one of its file's variables.
    pub fn capture(&self, piece: UnitId, name: Word) -> Option<At> {
        let (rank, unit) = (self.sources.unit(piece).rank?, self.sources.top(piece));
        self.module(unit).captures(rank).find(|(_, variable)| variable.name == name).map(|(node, _)| At { unit, node })
    }

    /// The reads in the piece that `captures` stands for, of the variable that `read` gives it.
    pub fn captured(&self, captures: At, read: NodeId) -> Vec<At> {
        let outer = self.module(captures.unit);
        let (Kind::Captures { piece, .. }, Kind::Variable(id)) = (outer.kind(captures.node), outer.kind(read)) else {
            return Vec::new();
        };
        let unit = self.sources.piece(captures.unit, *piece);
        let (module, name) = (self.module(unit), outer.variable(*id).name);
        let Some(own) = module.global(name) else { return Vec::new() };
        self.captured.get((unit, own), || {
            let reads = module.ids().filter(|node| matches!(module.kind(*node), Kind::Variable(id) if *id == own));
            reads.map(|node| At { unit, node }).collect()
        })
    }

    /// The assignments by which a file's piece defines its name.
    pub fn defined_by(&self, unit: UnitId, rank: u32) -> Vec<At> {
        let unit = self.sources.piece(unit, rank);
        let module = self.module(unit);
        let variable = self.sources.unit(unit).name().and_then(|name| module.global(word(name)));
        variable
            .into_iter()
            .flat_map(|id| &module.variable(id).assignments)
            .map(|node| At { unit, node: *node })
            .collect()
    }

    pub fn node(&self, at: At) -> &Node {
        self.module(at.unit).node(at.node)
    }

    pub fn kind(&self, at: At) -> &Kind {
        &self.node(at).kind
    }

    /// The function that `at` is in.
    pub fn enclosing(&self, at: At) -> &Function {
        self.module(at.unit).function(self.node(at).function)
    }

    pub fn class(&self, at: At) -> Option<&Class> {
        if let Kind::Class(class) = self.kind(at) { Some(class) } else { None }
    }

    pub fn function(&self, at: At) -> Option<&Function> {
        if let Kind::Function(id) = self.kind(at) { Some(self.module(at.unit).function(*id)) } else { None }
    }

    /// The key that `at` spells, if it is a literal.
    pub fn literal(&self, at: At) -> Option<Word> {
        self.kind(at).literal()
    }

    /// What `at` calls a method on, if it is such a call.
    pub fn receiver(&self, at: At) -> Option<At> {
        let Kind::Call(call) = self.kind(at) else { return None };
        let Kind::Read { target, .. } = *self.kind(at.to(call.callee)) else { return None };
        Some(at.to(target))
    }

    /// The items of a literal list or tuple into which nothing is spread.
    pub(crate) fn items(&self, at: At) -> Option<Vec<At>> {
        let Kind::Object(object) = self.kind(at) else { return None };
        let item = |it: &Entry| if let Entry::Item(value) = it { Some(at.to(*value)) } else { None };
        (object.shape == Shape::Sequence).then(|| object.entries.iter().map(item).collect())?
    }

    /// The reads of the variables that are given the value of `at`, in its own unit.
    pub(crate) fn local_reads(&self, at: At) -> Vec<At> {
        let (module, mut waiting, mut reads) = (self.module(at.unit), vec![at.node], Vec::new());
        while let Some(node) = waiting.pop() {
            for user in module.users(node).iter().copied() {
                match module.kind(user) {
                    Kind::Assign { .. } => {
                        reads.extend(module.flow.def_of(user).into_iter().flat_map(|it| module.flow.reads(it)))
                    }
                    Kind::Call(call) if call.model.is_some_and(|(_, model)| model == node) => waiting.push(user),
                    Kind::Block(items) if items.last() == Some(&node) => waiting.push(user),
                    Kind::Typed { .. } | Kind::Either(_) | Kind::Logic { .. } | Kind::Await(_) => waiting.push(user),
                    _ => {}
                }
            }
        }
        reads.into_iter().map(|read| at.to(read)).collect()
    }

    /// The stores and merges into the value of `at` through those variables.
    pub(crate) fn local_changes(&self, at: At) -> Vec<At> {
        let module = self.module(at.unit);
        let changes = |read: At| {
            let is_into = move |user: &&NodeId| match *module.kind(**user) {
                Kind::Store { target, .. } | Kind::Merge { target, .. } => target == read.node,
                _ => false,
            };
            module.users(read.node).iter().filter(is_into).map(move |user| at.to(*user))
        };
        self.local_reads(at).into_iter().flat_map(changes).collect()
    }

    /// The source of a node.
    pub fn text(&self, at: At) -> &str {
        &self.sources.file(at.unit).text[self.node(at).span.range()]
    }

    pub fn extent(&self, at: At) -> Extent {
        Extent { unit: at.unit, span: self.node(at).span }
    }

    /// The text at `extent`, in the form that a document's has.
    pub fn mark(&self, extent: Extent) -> Mark {
        let file = self.sources.file(extent.unit);
        Document { path: file.path.clone(), text: file.text.clone() }.mark(extent.span)
    }

    /// The dotted name of the innermost function, class or top-level variable around `extent`.
    pub fn symbol_at(&self, extent: Extent) -> &'static str {
        self.module(extent.unit).symbol_at(extent.span)
    }

    /// The module that `target` names, unless it is a folder.
    pub fn top_of(&self, target: Target) -> Option<UnitId> {
        if let Target::File(file) = target { Some(self.sources.top_of(file)) } else { None }
    }

    /// The file of `unit`, as an import names it.
    pub fn target(&self, unit: UnitId) -> Target {
        Target::File(self.sources.file(unit).id)
    }

    pub fn language(&self, unit: UnitId) -> &'static dyn Language {
        self.sources.file(unit).language
    }

    /// What the libraries of a unit's language mean.
    pub fn models(&self, unit: UnitId) -> &Models {
        self.sources.catalogue.models(self.language(unit))
    }

    fn resolver(&self, unit: UnitId) -> &dyn Resolver {
        let name = self.language(unit).name();
        let position = self.sources.readers.languages.iter().position(|language| language.name() == name);
        self.resolvers[position.expect("each file is in one of the languages")].as_ref()
    }
}
