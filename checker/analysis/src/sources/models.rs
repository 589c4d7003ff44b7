//! The models of libraries: the built-in tables of each language, and then the registry's rows.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use vocable_generator::names;
use vocable_ir::{Known, Language, Library, Meaning, Sense, Word, word};
use vocable_semantics::{Model, Registry, Term};

/// Which built-in tables count.
#[derive(Clone, Copy, PartialEq)]
pub enum Tables {
    All,
    /// Only that of each language's own library. A check must still fail where it would with all of them.
    Standard,
}

/// The models of one registry, for each language. A table is read when its language is first met.
pub(crate) struct Catalogue {
    listed: Vec<Model>,
    tables: Tables,
    by_language: Vec<(&'static dyn Language, OnceLock<Models>)>,
}

#[derive(Default)]
pub struct Models {
    pub library: Arc<Library>,
    rows: Vec<Model>,
    /// By row: the key of its class, if it were about one.
    keys: Vec<Word>,
    /// By package and name. Those of any value, of a list and of a mapping go by `""`, `list` and `map`.
    classes: FxHashMap<Word, LibraryClass>,
    /// The names of the functions and methods that take a holder's fields, or the value of one of them.
    pub(crate) writers: FxHashSet<Word>,
}

/// Whether a parameter of this type takes fields, as `fields<T>` does, or a field's value, as `T[K]` does.
fn takes_fields(term: &Term) -> bool {
    match term {
        Term::Name(name, parts) => matches!(name.as_str(), "fields" | "validated") || parts.iter().any(takes_fields),
        Term::Union(parts) | Term::Tuple(parts) => parts.iter().any(takes_fields),
        Term::Member(..) => true,
        Term::Variable(_) | Term::Record(_) | Term::Function(_) => false,
    }
}

/// Adds `name` if it stands for a function that takes fields, and likewise each member of a record inside `term`.
fn add_writers(name: &str, term: &Term, writers: &mut FxHashSet<Word>) {
    match term {
        Term::Function(it) => {
            writers.extend(it.parameters.iter().any(|it| takes_fields(&it.term)).then(|| word(name)));
            add_writers(name, &it.result, writers);
        }
        Term::Name(class, _) if writers.contains(&word(class.rsplit("::").next().unwrap_or(class))) => {
            _ = writers.insert(word(name))
        }
        Term::Name(_, parts) | Term::Union(parts) | Term::Tuple(parts) => {
            parts.iter().for_each(|it| add_writers(name, it, writers))
        }
        Term::Record(fields) => fields.iter().for_each(|(name, it)| add_writers(name, it, writers)),
        Term::Variable(_) | Term::Member(..) => {}
    }
}

/// The rows about one class, each by its position.
#[derive(Default)]
pub(crate) struct LibraryClass {
    pub name: Word,
    pub variables: Vec<Word>,
    /// The rows that say what else it is.
    pub extends: Vec<usize>,
    pub members: FxHashMap<Word, Vec<usize>>,
    /// The row that gives the type of the class itself.
    pub constructor: Option<usize>,
}

/// The name of the class that a row is about, or would be if it were about one.
fn class_name(row: &Model) -> Word {
    match row.of.as_deref() {
        Some(built_in @ ("" | "list" | "map")) => word(built_in),
        of => word(&format!("{}::{}", row.packages.first().map_or("", String::as_str), of.unwrap_or(&row.name))),
    }
}

fn sense(row: &Model) -> Option<Sense> {
    // A method's first operand is its receiver, and a registry counts only the arguments.
    let position = row.argument + usize::from(row.of.is_some() && !row.at.is_built_in());
    match &row.vocabulary {
        Some(vocabulary) => Some(Sense::Call(Meaning::Decode(word(vocabulary), position))),
        None => Some(Sense::named(row.means.as_ref()?, position).expect("a table has only known meanings")),
    }
}

/// The registry's own rows, and then those for the Django fields and SQLAlchemy types that it generates.
pub(crate) fn listed(registry: &Registry) -> Vec<Model> {
    let mut rows = registry.models.clone();
    for target in registry.targets.iter().filter(|it| it.django || it.sqlalchemy) {
        let mut add = |name: String, means: &str| {
            rows.push(Model {
                // A module may be imported by many paths, and through others.
                packages: vec!["*".to_owned()],
                of: None,
                name,
                variables: Vec::new(),
                means: Some(means.to_owned()),
                argument: 0,
                vocabulary: None,
                term: None,
                extends: None,
                at: target.at.clone(),
            })
        };
        for vocabulary in vocable_generator::vocabularies(registry, target) {
            for own in names::Reader::all(target.tolerant).iter().map(|it| it.name(&vocabulary.name)) {
                if target.django {
                    ["column", "vocabulary-column"]
                        .into_iter()
                        .for_each(|means| add(names::of_django_field(&own), means));
                }
                if target.sqlalchemy {
                    add(names::of_sqlalchemy_type(&own), "vocabulary-column");
                }
            }
        }
    }
    rows
}

impl Catalogue {
    pub fn new(languages: &[&'static dyn Language], listed: &[Model], tables: Tables) -> Self {
        Self {
            listed: listed.to_vec(),
            tables,
            by_language: languages.iter().map(|it| (*it, OnceLock::new())).collect(),
        }
    }

    /// Whether a registry with these rows would have the same.
    pub fn is_of(&self, listed: &[Model]) -> bool {
        let placeless = |it: &Model| format!("{:?}", Model { at: self.listed[0].at.clone(), ..it.clone() });
        self.listed.len() == listed.len() && self.listed.iter().map(placeless).eq(listed.iter().map(placeless))
    }

    pub fn models(&self, language: &dyn Language) -> &Models {
        let found = self.by_language.iter().find(|(own, _)| own.name() == language.name());
        found.expect("each file is in one of the languages").1.get_or_init(|| {
            let tables = language.models().iter().take(if self.tables == Tables::All { usize::MAX } else { 1 });
            let read = |(name, text): &(&str, &str)| Model::table(name, text).unwrap_or_else(|it| panic!("{it}"));
            Models::new(self.listed.iter().cloned().chain(tables.flat_map(read)).collect())
        })
    }
}

impl Models {
    fn new(rows: Vec<Model>) -> Self {
        let (mut library, mut classes) = (Library::default(), FxHashMap::<Word, LibraryClass>::default());
        let keys = Vec::from_iter(rows.iter().map(class_name));
        for (position, row) in rows.iter().enumerate() {
            let (name, sense, packages) = (keys[position], sense(row), row.packages.as_slice().into());
            if row.of.is_some() || row.extends.is_some() || !row.variables.is_empty() {
                let class = classes.entry(name).or_insert_with(|| LibraryClass { name, ..LibraryClass::default() });
                class.extends.extend(row.extends.as_ref().map(|_| position));
                class.variables.extend(row.variables.iter().skip(class.variables.len()).map(|it| word(it)));
                row.of.iter().for_each(|_| class.members.entry(word(&row.name)).or_default().push(position));
            }
            match &row.of {
                None => library.add(Known { packages, name: row.name.clone(), sense, row: position }),
                Some(class) => {
                    sense.into_iter().for_each(|sense| library.add_method(&row.name, sense));
                    if name.contains("::") && classes[&name].members.len() == 1 {
                        library.add(Known { packages, name: class.clone(), sense: None, row: position });
                    }
                }
            }
        }
        for (position, _) in rows.iter().enumerate().filter(|(_, it)| it.of.is_none() && it.term.is_some()) {
            classes.entry(keys[position]).and_modify(|class| _ = class.constructor.get_or_insert(position));
        }
        // A member's type may be a name for a function's type, which any other row may give.
        let (mut writers, mut before) = (FxHashSet::default(), None);
        while before.replace(writers.len()) != Some(writers.len()) {
            for (row, term) in rows.iter().flat_map(|row| row.term.iter().chain(&row.extends).map(move |it| (row, it)))
            {
                add_writers(row.name.trim_end_matches("()").rsplit('.').next().unwrap_or_default(), term, &mut writers);
            }
        }
        Self { library: Arc::new(library), rows, keys, classes, writers }
    }

    pub(crate) fn row(&self, position: usize) -> &Model {
        &self.rows[position]
    }

    pub(crate) fn sense(&self, position: usize) -> Option<Sense> {
        sense(&self.rows[position])
    }

    /// The class of this dotted name.
    pub(crate) fn class(&self, name: &str) -> Option<&LibraryClass> {
        self.library.rows(name).find_map(|it| self.classes.get(&self.keys[it.row]))
    }

    /// The class that a row's term calls `name`: another package's, one of its own table's, or a global.
    pub(crate) fn class_in(&self, row: usize, name: &str) -> Option<&LibraryClass> {
        match (name.split_once("::"), self.rows[row].packages.first()) {
            (Some((package, name)), _) => self.class(&format!("{package}.{name}")),
            (None, Some(package)) => self.class(&format!("{package}.{name}")).or_else(|| self.class(name)),
            (None, None) => self.class(name),
        }
    }

    pub(crate) fn class_by_key(&self, key: Word) -> Option<&LibraryClass> {
        self.classes.get(&key)
    }

    /// The names of a function's parameters.
    pub(crate) fn parameters(&self, function: &str) -> Option<Vec<Word>> {
        let (_, Term::Function(callable)) = self.term(function)? else { return None };
        Some(callable.parameters.iter().map(|it| word(&it.name)).collect())
    }

    /// The type of the value with this dotted name, and its row.
    pub(crate) fn term(&self, name: &str) -> Option<(usize, &Term)> {
        let typed =
            |it: &Known| Some((it.row, self.rows[it.row].term.as_ref().filter(|_| self.rows[it.row].of.is_none())?));
        self.library.rows(name).find_map(typed)
    }
}
