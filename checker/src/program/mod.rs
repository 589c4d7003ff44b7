//! The scanned files as modules, each lowered when it is first needed.

mod definitions;
mod linkage;
mod types;

use std::hash::Hash;
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use definitions::Space;
pub use linkage::{Export, Importers};

use crate::ir::*;
use crate::languages::{LANGUAGES, Language, Resolver, Target};
use crate::progress::Progress;
use crate::sources::{FileId, Mention, Sources};

/// A larger file is one hole.
const MAX_PARSED_BYTES: usize = 8 << 20;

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
    resolvers: Vec<(&'static str, Box<dyn Resolver + 's>)>,
    targets: Cache<(FileId, Word), Vec<Target>>,
    routes: Cache<FileId, std::sync::Arc<linkage::Routes>>,
    importers: Cache<(FileId, VariableId), std::sync::Arc<Importers>>,
}

impl<'s> Program<'s> {
    pub fn new(sources: &'s Sources, progress: &'s Progress) -> Self {
        Self {
            sources,
            progress,
            modules: sources.ids().map(|_| OnceLock::new()).collect(),
            resolvers: LANGUAGES.iter().map(|it| (it.name(), it.resolver(sources))).collect(),
            targets: Cache::new(),
            routes: Cache::new(),
            importers: Cache::new(),
        }
    }

    pub fn module(&self, file: FileId) -> &Module {
        self.modules[file.index()].get_or_init(|| {
            let source = self.sources.get(file);
            self.progress.count_parse();
            if source.text.len() <= MAX_PARSED_BYTES {
                return Box::new(source.language.lower(&source.path, &source.text));
            }
            let (mut builder, whole) = (Builder::new(), Span { start: 0, end: source.text.len() as u32 });
            let hole = builder.hole(Span::default(), vec![whole], "the file is past the limit of 8 MiB", &source.text);
            Box::new(builder.finish(vec![hole], Vec::new()))
        })
    }

    /// Lowers `files` on all cores.
    pub fn load(&self, files: &[FileId]) {
        let mut missing = files.to_vec();
        missing.retain(|file| self.modules[file.index()].get().is_none());
        if missing.len() > 1 {
            missing.into_par_iter().with_max_len(1).for_each(|file| {
                self.module(file);
            });
        }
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

    /// The files that may hold `text`, without test code. They are not lowered yet.
    pub fn mentioning(&self, text: &str, mention: Mention) -> Vec<FileId> {
        let mut files = self.sources.mentioning(text, mention);
        files.retain(|file| !self.sources.get(*file).is_test);
        files
    }

    /// Those of [`Self::mentioning`] that are in the language of `peer`.
    pub fn peers_mentioning(&self, peer: FileId, text: &str, mention: Mention) -> Vec<FileId> {
        let mut files = self.mentioning(text, mention);
        files.retain(|file| self.language(*file).name() == self.language(peer).name());
        files
    }

    /// The files in the language of `peer` that may reach an attribute called `name`.
    pub fn reaching(&self, peer: FileId, name: &str, mention: Mention) -> Vec<FileId> {
        let mut files = self.peers_mentioning(peer, name, Mention::Anyhow);
        let reflection = self.language(peer).reflection();
        if reflection.is_some() || mention == Mention::Assigned {
            let direct = self.sources.mentioning(name, mention);
            let quoted = self.sources.mentioning(name, Mention::Named);
            let reflects = |file: FileId| reflection.is_none_or(|words| words.iter().any(|word| self.sources.holds(file, word)));
            files.retain(|file| direct.binary_search(file).is_ok() || quoted.binary_search(file).is_ok() && reflects(*file));
        }
        files
    }
}
