//! The scanned files as modules, each lowered when it is first needed.

mod definitions;
mod linkage;
mod search;
mod types;

use std::hash::Hash;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use definitions::Space;
pub use linkage::{Export, Importers};

use crate::ir::*;
use crate::languages::{Intent, LANGUAGES, Language, Resolver, Target};
use crate::progress::Progress;
use crate::sources::{FileId, MAX_PARSED_BYTES, Sources};

/// A node of some module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct At {
    pub file: FileId,
    pub node: NodeId,
}

impl At {
    /// Another node of the same module.
    pub fn to(self, node: NodeId) -> At {
        At { file: self.file, node }
    }
}

/// A stretch of some file's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Extent {
    pub file: FileId,
    pub span: Span,
}

impl Extent {
    pub fn contains(self, other: Extent) -> bool {
        self.file == other.file && self.span.contains(other.span)
    }
}

/// Remembers a pure function's results across threads.
struct Cache<K, V>(Mutex<FxHashMap<K, V>>);

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().get(&key).cloned();
        known.unwrap_or_else(|| {
            let value = compute();
            lock().entry(key).or_insert(value).clone()
        })
    }
}

pub struct Program<'s> {
    pub sources: &'s Sources,
    progress: &'s Progress,
    modules: Vec<OnceLock<Box<Module>>>,
    /// By source: whether `load` has given it to a thread.
    claims: Vec<AtomicBool>,
    resolvers: Vec<(&'static str, Box<dyn Resolver + 's>)>,
    targets: Cache<(FileId, Word), Vec<Target>>,
    routes: Cache<FileId, Arc<linkage::Routes>>,
    self_patchers: Cache<FileId, Vec<FileId>>,
    importers: Cache<(FileId, VariableId), Arc<Importers>>,
    /// By language and attribute.
    reaching: Cache<(&'static str, Word, Intent), Arc<[FileId]>>,
    reaches: Cache<(&'static str, Word, Intent), usize>,
    demands: Cache<(FileId, Word), usize>,
}

impl<'s> Program<'s> {
    pub fn new(sources: &'s Sources, progress: &'s Progress) -> Self {
        Self {
            sources,
            progress,
            modules: sources.ids().map(|_| OnceLock::new()).collect(),
            claims: sources.ids().map(|_| AtomicBool::new(false)).collect(),
            resolvers: LANGUAGES.iter().map(|it| (it.name(), it.resolver(sources))).collect(),
            targets: Cache::new(),
            routes: Cache::new(),
            self_patchers: Cache::new(),
            importers: Cache::new(),
            reaching: Cache::new(),
            reaches: Cache::new(),
            demands: Cache::new(),
        }
    }

    pub fn module(&self, file: FileId) -> &Module {
        self.modules[file.index()].get_or_init(|| {
            let source = self.sources.get(file);
            if source.place.is_none() {
                self.progress.count_parse();
            }
            let outer = source.place.as_ref().map(|_| self.module(self.sources.whole(file)));
            if outer.is_some_and(|outer| outer.pieces.is_empty()) {
                return Box::new(Builder::new().finish(Vec::new(), Vec::new()));
            }
            if source.text.len() <= MAX_PARSED_BYTES {
                return Box::new(source.language.lower(source, outer));
            }
            let (mut builder, whole) = (Builder::new(), Span { start: 0, end: source.text.len() as u32 });
            let hole = builder.hole(Span::default(), vec![whole], "the file is past the limit of 8 MiB", &source.text);
            Box::new(builder.finish(vec![hole], Vec::new()))
        })
    }

    /// Lowers `files` on all cores. Threads often want the same ones at once, so it leaves what another has
    /// begun, and does not wait.
    pub fn load(&self, files: &[FileId]) {
        let mut missing = files.to_vec();
        missing.retain(|file| self.modules[file.index()].get().is_none());
        let claim = |file: &&FileId| {
            self.modules[file.index()].get().is_some() || !self.claims[file.index()].swap(true, Ordering::Relaxed)
        };
        if missing.len() > 1 {
            // A piece waits for its file, so each file's pieces go to one thread.
            (missing.par_chunk_by(|one, other| self.sources.whole(*one) == self.sources.whole(*other)))
                .for_each(|files| files.iter().take_while(claim).for_each(|file| _ = self.module(*file)));
        }
    }

    /// The read by which a piece gets one of its file's variables.
    pub fn capture(&self, piece: FileId, name: Word) -> Option<At> {
        let (rank, file) = (self.sources.get(piece).rank()?, self.sources.whole(piece));
        self.module(file).captures(rank).find(|(_, variable)| variable.name == name).map(|(node, _)| At { file, node })
    }

    /// The reads in the piece that `captures` stands for, of the variable that `read` gives it.
    pub fn captured(&self, captures: At, read: NodeId) -> Vec<At> {
        let outer = self.module(captures.file);
        let (Kind::Captures { piece, .. }, Kind::Variable(id)) = (outer.kind(captures.node), outer.kind(read)) else {
            return Vec::new();
        };
        let file = self.sources.piece(captures.file, *piece);
        let (module, name) = (self.module(file), outer.variable(*id).name);
        let Some(own) = module.global(name) else { return Vec::new() };
        let reads = module.ids().filter(|node| matches!(module.kind(*node), Kind::Variable(id) if *id == own));
        reads.map(|node| At { file, node }).collect()
    }

    /// The assignments by which a file's piece defines its name.
    pub fn defined_by(&self, file: FileId, rank: u32) -> Vec<At> {
        let file = self.sources.piece(file, rank);
        let module = self.module(file);
        let variable = self.sources.get(file).name().and_then(|name| module.global(word(name)));
        variable
            .into_iter()
            .flat_map(|id| &module.variable(id).assignments)
            .map(|node| At { file, node: *node })
            .collect()
    }

    pub fn node(&self, at: At) -> &Node {
        self.module(at.file).node(at.node)
    }

    pub fn kind(&self, at: At) -> &Kind {
        &self.node(at).kind
    }

    /// The function that `at` is in.
    pub fn enclosing(&self, at: At) -> &Function {
        self.module(at.file).function(self.node(at).function)
    }

    pub fn class(&self, at: At) -> Option<&Class> {
        if let Kind::Class(class) = self.kind(at) { Some(class) } else { None }
    }

    pub fn function(&self, at: At) -> Option<&Function> {
        if let Kind::Function(id) = self.kind(at) { Some(self.module(at.file).function(*id)) } else { None }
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

    pub fn extent(&self, at: At) -> Extent {
        Extent { file: at.file, span: self.node(at).span }
    }

    pub fn language(&self, file: FileId) -> &'static dyn Language {
        self.sources.get(file).language
    }

    fn resolver(&self, file: FileId) -> &dyn Resolver {
        let name = self.language(file).name();
        let found = self.resolvers.iter().find(|(language, _)| *language == name);
        found.expect("each language has a resolver").1.as_ref()
    }
}
