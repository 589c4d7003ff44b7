//! All that the rest of the checker may ask of a language. Nothing outside a front end asks which one it has.

use std::sync::Arc;

use crate::{Class, FileId, FileSet, Files, Library, Mention, Mentions, Module, Operation, Piece, Unit, Word};
use crate::{OwnerSource, QueryLanguage};

/// All that can be read.
pub struct Readers {
    pub languages: &'static [&'static dyn Language],
    pub sources: &'static [&'static dyn OwnerSource],
    pub queries: &'static dyn QueryLanguage,
    /// The extensions of code in which no write is checked.
    pub unread: &'static [&'static str],
}

pub trait Language: Sync {
    /// The name in `floors` and in reports.
    fn name(&self) -> &'static str;

    /// What the file at `path` is written in, where a language takes in files of other kinds.
    fn dialect(&self, _path: &str) -> &'static str {
        self.name()
    }

    /// Whether the file at `path` is usually held to its types before it can be run.
    fn is_compiled(&self, _path: &str) -> bool {
        false
    }

    fn traits(&self) -> &'static Traits;

    fn conventions(&self) -> &'static Conventions;

    /// Whether the language's test runners would take this path for a test.
    fn is_test(&self, path: &str) -> bool;

    /// Gives `note` each ASCII word of `text`, with the ways in which it may stand there. It may claim a way
    /// that is not so, and never omits one that [`Self::ways_to_reach`] names.
    fn mentions(&self, text: &str, note: &mut dyn FnMut(&str, Mentions));

    /// Whether a string in `text` may hold a word that the text does not show, as `"\x61ction"` does.
    fn may_hide_words(&self, text: &str) -> bool;

    /// The names that imports and exports in `text` give to `name`: `b`, for `a` in `import a as b`.
    fn renamings<'t>(&self, text: &'t str, name: &str) -> Vec<&'t str>;

    /// False only if this text takes in no other module with `*`.
    fn may_have_star(&self, text: &str) -> bool;

    /// How an attribute's name must stand in a unit that reads or assigns it, each way with the
    /// other words that it takes. Python reads one after a dot, or in quotes beside `getattr`.
    fn ways_to_reach(&self, intent: Intent) -> &'static [(Mention, &'static [&'static str])];

    /// The macro, if `text` may have one, that expands to the bindings of the whole registry.
    fn expansion(&self, _text: &str) -> Option<Expansion> {
        None
    }

    /// The definitions that can be lowered apart from the rest of the file.
    fn pieces(&self, path: &str, text: &str) -> Vec<Piece>;

    /// For a piece, `top` is the module of its file's top.
    fn lower(&self, unit: Unit, top: Option<&Module>, library: &Arc<Library>, pace: Pace) -> Module;

    /// Reads the manifests that it needs from `files`.
    fn resolver(&self, scanned: Arc<FileSet>, files: &dyn Files) -> Box<dyn Resolver>;

    /// The name and the YAML of each library's table. The language's own library comes first.
    fn models(&self) -> &'static [(&'static str, &'static str)];

    /// The strings that an operation can make of these, or `None` for a form of it that is not followed.
    fn apply(&self, operation: Operation, operands: &[&str]) -> Option<Vec<String>> {
        operation.apply(operands)
    }

    /// Whether a method's first parameter of this name takes nothing but the receiver. If not, the method
    /// may be called as a plain function.
    fn names_receiver(&self, _parameter: &str) -> bool {
        true
    }

    /// Whether an instance may be written out as a string that it holds, as a newtype is.
    fn is_transparent(&self, _class: &Class) -> bool {
        false
    }

    /// Whether each class has its own attribute of this name.
    fn is_private(&self, name: &str) -> bool;

    /// Whether `*` passes this name by, where the module lists no public names.
    fn star_skips(&self, name: &str) -> bool;
}

/// The rules in which languages differ, and on which a proof rests.
pub struct Traits {
    /// One module can assign another's variables, as in `settings.MODE = "fast"`.
    pub has_open_modules: bool,
    /// A type can be named as that of another type's field, as in `Order["status"]`.
    pub has_field_types: bool,
    /// A value is always of its declared type, so a place whose type is an enum holds one of its members.
    pub enforces_types: bool,
    /// A module's functions, types and constants are fixed before any code runs. One may be used above its
    /// definition, nothing can replace it, and a function may share its name with a module.
    pub has_fixed_items: bool,
    /// A method may be written apart from its class, as in an `impl` block, and is lowered as a store into the
    /// class. Without this, a function that is stored in a class takes the receiver by that alone.
    pub has_distant_methods: bool,
    /// `x[key]` and a literal's entries are the fields of any object. Otherwise they are only a mapping's.
    pub has_keyed_fields: bool,
    /// The names that hand out an object's attributes as a mapping.
    pub attribute_mappings: &'static [&'static str],
    /// A unit that imports anything holds one of these words.
    pub import_words: &'static [&'static str],
    /// The functions that hand out a module's variables as a mapping, wherever in it they are called.
    pub module_mappings: &'static [&'static str],
    /// Those that do so only outside any function.
    pub scope_mappings: &'static [&'static str],
    /// The methods by which an instance gives a loop its elements.
    pub iterators: &'static [&'static str],
    /// The method by which an instance answers `x[key]`.
    pub indexer: &'static str,
    /// The method that calling an instance runs.
    pub caller: &'static str,
    /// A compiler checks a callback's annotations against what the library declares that it passes.
    pub checks_callbacks: bool,
    /// A loop over a mapping gets its pairs, and not its keys.
    pub loops_over_pairs: bool,
}

/// How code in a language is usually named and laid out. These guide guesses, and no proof rests on them.
pub struct Conventions {
    pub extensions: &'static [&'static str],
    /// The programs that a script's first line may name, without any version.
    pub interpreters: &'static [&'static str],
    /// The names of the files that say where imports lead.
    pub manifests: &'static [&'static str],
    /// What opens a comment.
    pub comments: &'static [&'static str],
    /// What starts a line that belongs to the code below it: a comment or a decorator.
    pub preambles: &'static [&'static str],
    /// What starts a line that is alike in unrelated files, or changes when code moves: a comment or an import.
    pub boilerplate: &'static [&'static str],
    /// The types that take any string.
    pub open_types: &'static [&'static str],
    /// The keywords by which a declaration of a field takes an option, and which name no field.
    pub field_options: &'static [&'static str],
    /// What a schema holds if it changes its input before it validates it.
    pub coercions: &'static [&'static str],
    /// The comments that silence a type checker.
    pub waivers: &'static [&'static str],
    /// A unit that gives a field another name holds one of these words.
    pub alias_words: &'static [&'static str],
    /// The folders that package managers fill.
    pub installed: &'static [&'static str],
    pub build: Option<Build>,
}

/// What a build leaves in a project, in the language's own syntax.
pub struct Build {
    pub folders: &'static [&'static str],
    /// How the name of a file ends, if a build may have written it.
    pub endings: &'static [&'static str],
    /// Likewise if one certainly has.
    pub minified: &'static str,
}

impl Conventions {
    /// Whether a name is spelt as a constant's or a type's is: `STATUSES`, `_Status`.
    pub fn names_constant(&self, name: &str) -> bool {
        name.trim_start_matches('_').starts_with(char::is_uppercase)
    }

    /// Whether a name is spelt as a member's is, and not as a field's: `PAID`.
    pub fn names_member(&self, name: &str) -> bool {
        !name.contains(char::is_lowercase)
    }
}

/// The one of `languages` that a file is in.
pub fn language_of(languages: &[&'static dyn Language], path: &str) -> Option<&'static dyn Language> {
    let (_, extension) = path.rsplit_once('.')?;
    languages.iter().copied().find(|language| language.conventions().extensions.contains(&extension))
}

/// The one of `languages` that a script's first line names: `#!/usr/bin/env python3`.
pub fn language_of_script(languages: &[&'static dyn Language], script: &[u8]) -> Option<&'static dyn Language> {
    let line =
        script.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(script).strip_prefix(b"#!")?.split(|it| *it == b'\n').next()?;
    let line = String::from_utf8_lossy(line);
    let mut programs =
        line.split(['/', ' ', '\t', '\r']).map(|it| it.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.'));
    programs.find_map(|program| languages.iter().copied().find(|it| it.conventions().interpreters.contains(&program)))
}

/// Whether shortcuts are taken. Short of a limit, both ways must give the same report.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    Quick,
    /// Every unit counts as holding every word, and only the reference parser is used.
    Exhaustive,
}

pub struct Expansion {
    /// As code spells it.
    pub name: &'static str,
    /// The path under which its text joins the scan. No real file has it.
    pub path: &'static str,
}

/// What code means to do with an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intent {
    Read,
    Assign,
    /// To give it another value in a copy, which is all that can be done to a tuple.
    Replace,
}

/// What an import names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    File(FileId),
    /// A package that has no file of its own.
    Folder(Word),
}

pub trait Resolver: Send + Sync {
    /// The scanned modules that `specifier` can mean in the file `from`.
    fn resolve(&self, from: FileId, specifier: &str) -> Vec<Target>;

    /// The module that is reached as an attribute of `package`.
    fn submodule(&self, package: Target, name: &str) -> Option<Target>;

    /// Every specifier for `file` holds one of these: `orders`, for `api/orders.py`.
    fn spellings(&self, file: FileId) -> Vec<String>;

    /// Whether a specifier that does not resolve may still mean a file with these spellings.
    fn may_mean(&self, _specifier: &str, _spellings: &[String]) -> bool {
        false
    }

    /// The folder from inside which `file` can be imported with none of its spellings, as `from . import x`
    /// reaches `__init__.py`.
    fn folder(&self, file: FileId) -> Option<&str>;
}
