//! The resolved model: what a valid registry says.

use std::ops::Index;
use std::path::{Path, PathBuf};

use crate::decode::{Text, items};
use crate::lookup::Lookup;
use crate::model::Model;
use crate::pattern::{Globs, Symbol, SymbolPattern};
use crate::problem::{Invalid, Location, Problems};
use crate::record::Record;
use crate::rule::{Level, Rule};
use crate::settings::{Change, Tree};
use crate::table::Table;
use crate::target::Target;
use crate::{files, resolve};

/// A valid registry, with all the files that it includes.
#[derive(Debug)]
#[non_exhaustive]
pub struct Registry {
    /// The start of the file that was loaded.
    pub at: Location,
    /// That file, then those that it includes.
    pub files: Vec<PathBuf>,
    pub scan: Scan,
    /// The closed sets that it does not list are checked too.
    pub infers: bool,
    /// In written order. Index the registry with a [`VocabularyId`] to get one.
    pub vocabularies: Vec<Vocabulary>,
    pub projections: Vec<Projection>,
    pub tables: Vec<Table>,
    pub records: Vec<Record>,
    pub targets: Vec<Target>,
    /// The least number of files scanned, by language name.
    pub file_floors: Vec<Floor<String>>,
    /// The least number of producer sites.
    pub producer_floors: Vec<Floor<VocabularyId>>,
    pub retired_fields: Vec<RetiredField>,
    #[doc(hidden)]
    pub models: Vec<Model>,
    pub(crate) levels: Vec<(Rule, Level)>,
    pub(crate) settings: Tree,
}

impl Registry {
    /// Reads the file at `path` and those that it includes.
    ///
    /// # Errors
    ///
    /// Every problem in those files, each at its line and column.
    pub fn load(path: &Path) -> Result<Self, Invalid> {
        Self::load_from(&files::Disk, path)
    }

    /// [`Self::load`], from somewhere other than the disk.
    #[doc(hidden)]
    pub fn load_from(reader: &dyn files::Reader, path: &Path) -> Result<Self, Invalid> {
        let (mut problems, at) = (Problems::default(), Location::start_of(path));
        let mut settings = Tree::new(&at);
        let (paths, files): (_, Vec<_>) = files::read(reader, path, &mut settings, &mut problems).into_iter().unzip();
        // Built-ins go first, so that a clash of names is reported in the user's file.
        let mut all = files::built_in(files.iter().flat_map(|file| items(&file.built_ins)), &mut problems);
        all.extend(files);
        let registry = resolve::registry(at, paths, &all, &mut problems);
        problems.finish(Self { settings, ..registry })
    }

    /// One that is not kept in a file, and so can include none. Problems are reported at `path`.
    #[doc(hidden)]
    pub fn of_text(path: &Path, text: &str) -> Result<Self, Invalid> {
        struct Only<'t>(&'t str);

        impl files::Reader for Only<'_> {
            fn identity(&self, path: &Path) -> std::io::Result<PathBuf> {
                Ok(path.to_owned())
            }

            fn bytes(&self, _: &Path) -> std::io::Result<Vec<u8>> {
                Ok(self.0.into())
            }
        }
        Self::load_from(&Only(text), path)
    }

    /// A registry that only has `use: [name]`.
    ///
    /// # Errors
    ///
    /// There is no such built-in registry.
    pub fn built_in(name: &str) -> Result<Self, Invalid> {
        let (mut problems, at) = (Problems::default(), Location::start_of_built_in(name));
        let files = files::built_in([&Text { value: name.to_owned(), at: at.clone() }].into_iter(), &mut problems);
        let registry = resolve::registry(at, Vec::new(), &files, &mut problems);
        problems.finish(registry)
    }

    /// The nearest `semantics.yaml` or `semantics/registry.yaml`, in `folder` or above it. Either may end in `.yml`.
    pub fn find(folder: &Path) -> Option<PathBuf> {
        Self::candidates(folder).find(|file| file.symlink_metadata().is_ok())
    }

    /// Where [`Self::find`] looks, nearest first.
    #[doc(hidden)]
    pub fn candidates(folder: &Path) -> impl Iterator<Item = PathBuf> {
        const NAMES: [&str; 4] =
            ["semantics.yaml", "semantics.yml", "semantics/registry.yaml", "semantics/registry.yml"];
        folder.ancestors().flat_map(|folder| NAMES.map(|name| folder.join(name)))
    }

    /// What this registry says that `earlier` does not, and the reverse. Comments, shorthand, the
    /// split into files and an order that means nothing are no change.
    #[doc(hidden)]
    pub fn changes_since(&self, earlier: &Registry) -> Vec<Change> {
        self.settings.changes_since(&earlier.settings)
    }

    /// The names of all vocabularies, projections, tables and records.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        (self.vocabularies.iter().map(|it| &it.name))
            .chain(self.projections.iter().map(|it| &it.name))
            .chain(self.tables.iter().map(|it| &it.name))
            .chain(self.records.iter().map(|it| &it.name))
            .map(String::as_str)
    }

    pub fn vocabulary(&self, name: &str) -> Option<&Vocabulary> {
        self.vocabularies.iter().find(|vocabulary| vocabulary.name == name)
    }

    pub fn level(&self, rule: Rule) -> Level {
        self.levels.iter().rfind(|(it, _)| *it == rule).map_or(Level::Error, |(_, level)| *level)
    }
}

impl Index<VocabularyId> for Registry {
    type Output = Vocabulary;

    fn index(&self, id: VocabularyId) -> &Vocabulary {
        &self.vocabularies[id.0 as usize]
    }
}

/// Names a vocabulary within the registry that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VocabularyId(pub(crate) u32);

/// Which source files are checked.
#[derive(Debug)]
#[non_exhaustive]
pub struct Scan {
    /// `None` is everything that git does not ignore.
    pub include: Option<Globs>,
    pub exclude: Globs,
    /// `None` is each language's usual test paths.
    pub tests: Option<Globs>,
    /// Functions that are also called from outside the scan.
    pub entrypoints: Vec<SymbolPattern>,
}

/// A closed set of strings.
#[derive(Debug)]
#[non_exhaustive]
pub struct Vocabulary {
    pub id: VocabularyId,
    pub name: String,
    pub at: Location,
    pub doc: Option<String>,
    pub composition: Composition,
    /// In written order. A union or subset holds copies of the values that it takes.
    pub values: Vec<Value>,
    /// Values that are gone on purpose, with those of the vocabularies that this is made from.
    pub retired: Vec<String>,
    pub persisted: bool,
    pub owners: Vec<Symbol>,
    pub slots: Vec<Slot>,
    /// `None` lets any symbol choose a value.
    pub producers: Option<Vec<SymbolPattern>>,
    pub interpreters: Vec<Interpreter>,
    pub forbids_literals: bool,
    pub(crate) lookup: Lookup,
}

impl Vocabulary {
    pub fn value(&self, text: &str) -> Option<&Value> {
        self.position(text).map(|position| &self.values[position])
    }

    pub(crate) fn position(&self, text: &str) -> Option<usize> {
        self.lookup.position(&self.values, |value| &value.text, text)
    }

    /// The value that `text` is, or is an alias of.
    pub fn decode(&self, text: &str) -> Option<&Value> {
        self.value(text).or_else(|| self.values.iter().find(|value| value.aliases.iter().any(|alias| alias == text)))
    }
}

/// Where a vocabulary's values come from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Composition {
    Listed,
    Union(Vec<VocabularyId>),
    Subset(VocabularyId),
}

/// One string of a vocabulary.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Value {
    pub text: String,
    pub at: Location,
    /// The vocabulary that lists it.
    pub home: VocabularyId,
    pub doc: Option<String>,
    /// What people are shown for it, where the registry says.
    pub label: Option<String>,
    pub aliases: Vec<String>,
    /// Why it is still read though never written.
    pub legacy: Option<String>,
    /// Who writes it outside the scan.
    pub external: Option<String>,
    /// Its identifier in bindings, where the registry chooses one.
    pub name: Option<String>,
}

impl Value {
    /// The value's text, then its aliases.
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.text).chain(&self.aliases).map(String::as_str)
    }
}

/// A place that carries a vocabulary's values.
#[derive(Debug)]
#[non_exhaustive]
pub struct Slot {
    pub at: Location,
    pub carrier: Carrier,
}

/// The form of a slot. Unlike the other types here it is closed: a tool that met a form it did not
/// know could only ignore it, and would then prove less than the registry asks.
#[derive(Debug)]
pub enum Carrier {
    #[non_exhaustive]
    Field {
        names: Vec<String>,
        of: Option<Symbol>,
        within: Option<Globs>,
        /// Each sibling field must have one of its listed values.
        when: Vec<(String, Vec<String>)>,
    },
    #[non_exhaustive]
    Returns { function: Symbol, path: Vec<String> },
    #[non_exhaustive]
    Argument { function: Symbol, name: String },
}

/// A function or table that must name every value.
#[derive(Debug)]
#[non_exhaustive]
pub struct Interpreter {
    pub site: Symbol,
    pub ignores: Vec<String>,
}

/// A total mapping from one vocabulary to another.
#[derive(Debug)]
#[non_exhaustive]
pub struct Projection {
    pub name: String,
    pub at: Location,
    pub doc: Option<String>,
    pub from: VocabularyId,
    pub to: VocabularyId,
    /// Each value of `from` in order, with its result, or `None` where it is rejected.
    pub map: Vec<(String, Option<String>)>,
    pub owners: Vec<Symbol>,
    pub(crate) lookup: Lookup,
}

impl Projection {
    /// The result for `value`, or the reason to reject it. `None` if it is no value of `from`.
    pub fn apply(&self, value: &str) -> Option<Result<&str, String>> {
        let (_, result) = &self.map[self.lookup.position(&self.map, |(source, _)| source, value)?];
        Some(result.as_deref().ok_or_else(|| format!("{} rejects {value}", self.name)))
    }
}

/// The least count of something that a check must find.
#[derive(Debug)]
#[non_exhaustive]
pub struct Floor<T> {
    pub of: T,
    pub least: usize,
    pub at: Location,
}

/// A field that code may no longer read or write.
#[derive(Debug)]
#[non_exhaustive]
pub struct RetiredField {
    pub name: String,
    pub at: Location,
}
