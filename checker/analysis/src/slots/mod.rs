//! The slot table, which ties the registry to the code: which definitions are owners, and which places are slots.
//! It goes by names and annotations, and traces nothing.

mod annotated;
mod audience;
mod columns;
mod generated;
mod owners;

use std::cmp::Reverse;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use vocable_ir::*;
use vocable_semantics::{Carrier, Globs, Location, Registry, Slot, Symbol, VocabularyId, nearest};

pub(crate) use audience::ROW_KEYS;
use columns::ColumnSlot;
pub(crate) use columns::Verdict;
use generated::Generated;
pub(crate) use owners::OwnerSymbol;

use crate::program::{At, Program, Space};

/// What a slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Carried {
    pub vocabulary: VocabularyId,
    /// The enum whose members it holds in place of strings.
    pub members: Option<At>,
    /// It holds a mapping, whose values are the vocabulary's and whose keys are not.
    pub is_table: bool,
    /// It is a column that stores each of those members by its name.
    pub is_by_name: bool,
    /// It may also hold a string that a tolerant reader kept. This is the generated type of such strings.
    pub unknown: Option<At>,
}

impl Carried {
    pub fn new(vocabulary: VocabularyId, members: Option<At>) -> Self {
        Self { vocabulary, members, is_table: false, is_by_name: false, unknown: None }
    }

    /// The enum whose members it holds, if the compiler lets it hold nothing else.
    pub(crate) fn enforced_members(self, program: &Program) -> Option<At> {
        self.members.filter(|class| program.language(class.unit).traits().enforces_types)
    }

    /// What one entry of the mapping holds, if it is one.
    pub fn entry(self) -> Self {
        Self { is_table: false, ..self }
    }
}

pub struct FieldSlot {
    pub carried: Carried,
    pub of: Option<Vec<At>>,
    pub within: Option<Globs>,
    pub when: Vec<(String, Vec<String>)>,
    /// `None` if an annotation makes the slot.
    pub entry: Option<Location>,
}

impl FieldSlot {
    /// Of the slots that fit one place, the highest counts.
    pub fn rank(&self) -> (bool, bool, bool) {
        (self.of.is_some(), !self.when.is_empty(), self.within.is_some())
    }
}

/// A slot in a function's signature.
pub struct SignatureSlot {
    pub carried: Carried,
    /// Its annotation allows only the vocabulary.
    pub is_annotated: bool,
    pub entry: Option<Location>,
}

/// A parameter of a library's function.
pub struct LibrarySlot {
    pub package: String,
    pub function: String,
    pub parameter: Word,
    pub slot: SignatureSlot,
}

type Map<K, V> = IndexMap<K, V, FxBuildHasher>;

pub struct Slots {
    pub(crate) registry: Arc<Registry>,
    pub(crate) program: Arc<Program>,
    pub(crate) owners: Vec<OwnerSymbol>,
    /// By field name, highest rank first.
    pub fields: Map<Word, Vec<FieldSlot>>,
    /// By `Parameter` node.
    pub parameters: Map<At, SignatureSlot>,
    /// By `Function` node and the path in its result.
    pub results: Map<(At, Vec<Word>), SignatureSlot>,
    /// The types of functions that have a slot among their parameters.
    pub function_types: Vec<At>,
    pub library: Vec<LibrarySlot>,
    /// The files in which a container's annotation names an owner's type, each by its top.
    pub containers: std::collections::BTreeSet<crate::sources::UnitId>,
    /// The slots whose symbol names nothing that fits, each with the reason.
    pub unresolved: Vec<(Location, String)>,
    columns: Vec<ColumnSlot>,
    paths: Vec<Vec<Word>>,
    owned: FxHashMap<At, VocabularyId>,
    generated: Generated,
}

impl Slots {
    pub(crate) fn new(registry: Arc<Registry>, program: Arc<Program>) -> Self {
        let (owners, fields, parameters, results, function_types, library) = Default::default();
        let (containers, unresolved, paths, owned, generated) = Default::default();
        let mut slots = Self {
            registry: registry.clone(),
            program,
            owners,
            fields,
            parameters,
            results,
            function_types,
            library,
            containers,
            unresolved,
            columns: Vec::new(),
            paths,
            owned,
            generated,
        };
        slots.find_owners();
        slots.find_generated();
        for vocabulary in &registry.vocabularies {
            for slot in &vocabulary.slots {
                if let Err(cause) = slots.add_listed(vocabulary.id, slot) {
                    slots.unresolved.push((slot.at.clone(), cause));
                }
            }
        }
        slots.add_annotated();
        slots.add_owned_columns();
        slots.add_aliases();
        slots.fields.values_mut().for_each(|fields| fields.order_by_key(|field| Reverse(field.rank())));

        slots
    }

    fn add_listed(&mut self, vocabulary: VocabularyId, slot: &Slot) -> Result<(), String> {
        let (carried, entry) = (Carried::new(vocabulary, None), || Some(slot.at.clone()));
        let listed = || SignatureSlot { carried, is_annotated: false, entry: entry() };
        match &slot.carrier {
            Carrier::Field { names, of: Some(table), .. } if self.program.is_document(&table.path) => {
                for name in names {
                    let found = self.program.sources.documents.find(&table.path, &format!("{}.{name}", table.name))?;
                    found.columns.into_iter().for_each(|column| self.add_column(column, vocabulary, entry()));
                }
            }
            Carrier::Field { names, of, within, when, .. } => {
                let of = of.as_ref().map(|symbol| self.classes(symbol)).transpose()?;
                for name in names {
                    let field = FieldSlot {
                        carried,
                        of: of.clone(),
                        within: within.clone(),
                        when: when.clone(),
                        entry: entry(),
                    };
                    self.fields.entry(word(name)).or_default().push(field);
                }
            }
            Carrier::Returns { function, path, .. } => {
                let path: Vec<Word> = path.iter().map(|key| word(key)).collect();
                for function in self.functions(function)? {
                    self.results.insert((function, path.clone()), listed());
                }
                self.paths.push(path);
            }
            Carrier::Argument { function, name, .. }
                if language_of(self.program.sources.readers.languages, &function.path).is_none()
                    && self.program.sources.find(&function.path).is_none() =>
            {
                let (package, function, parameter) = (function.path.clone(), function.name.clone(), word(name));
                self.library.push(LibrarySlot { package, function, parameter, slot: listed() });
            }
            Carrier::Argument { function: symbol, name, .. } => {
                for at in self.functions(symbol)? {
                    let parameters = || self.program.function(at).into_iter().flat_map(|function| &function.parameters);
                    let Some(parameter) = parameters().find(|parameter| parameter.name == name.as_str()) else {
                        let hint = nearest(name, parameters().map(|it| it.name.as_str()))
                            .map(|near| format!("; did you mean `{near}`?"));
                        return Err(format!("`{symbol}` has no parameter `{name}`{}", hint.unwrap_or_default()));
                    };
                    self.parameters.insert(at.to(parameter.node), listed());
                }
            }
        }
        Ok(())
    }

    /// A field that has another name, in its constructor or on the wire, is a slot under both.
    fn add_aliases(&mut self) {
        let program = self.program.clone();
        let mut units: Vec<_> = self.audiences(|_| false).into_iter().flat_map(|(_, units)| units).collect();
        units.retain(|it| {
            program.language(*it).conventions().alias_words.iter().any(|word| program.sources.holds(*it, word))
        });
        units.sort();
        units.dedup();
        program.load(&units);
        for unit in units {
            let module = program.module(unit);
            for (key, alias) in module.aliases.iter().copied() {
                let (Some(own), Some(class)) = (module.kind(key).literal(), module.users(key).first()) else {
                    continue;
                };
                let class = At { unit, node: *class };
                let carried = |name: Word| {
                    let fits = |it: &&FieldSlot| {
                        it.may_be_in(&program, unit) && it.of.as_ref().is_none_or(|of| of.contains(&class))
                    };
                    self.fields(name)
                        .iter()
                        .filter(fits)
                        .filter(|it| it.when.is_empty())
                        .max_by_key(|it| it.rank())
                        .map(|it| (it.carried, it.entry.clone()))
                };
                let (name, (carried, entry)) = match (carried(own), carried(alias)) {
                    (Some(slot), None) => (alias, slot),
                    (None, Some(slot)) => (own, slot),
                    _ => continue,
                };
                let slot = FieldSlot { carried, of: Some(vec![class]), within: None, when: Vec::new(), entry };
                self.fields.entry(name).or_default().push(slot);
            }
        }
    }

    fn classes(&self, symbol: &Symbol) -> Result<Vec<At>, String> {
        let mut classes: Vec<At> = self
            .program
            .symbol(symbol)?
            .into_iter()
            .flat_map(|(at, _)| self.program.definitions(at, Space::Types))
            .flat_map(|at| self.program.meanings(at))
            .collect();
        classes.retain(|at| self.program.class(*at).is_some());
        if classes.is_empty() { Err(format!("`{symbol}` is not a class or an object type")) } else { Ok(classes) }
    }

    /// The functions that a symbol names. A class stands for its constructor.
    fn functions(&self, symbol: &Symbol) -> Result<Vec<At>, String> {
        let program = &*self.program;
        let mut found: Vec<At> =
            program.symbol(symbol)?.into_iter().flat_map(|(at, _)| program.definitions(at, Space::Values)).collect();
        for at in found.clone() {
            let constructors = program
                .class(at)
                .into_iter()
                .flat_map(|class| class.fields.iter().filter(|it| it.name == class.constructor));
            found.extend(constructors.filter_map(|field| Some(at.to(field.value?))));
        }
        found.retain(|at| program.function(*at).is_some());
        if found.is_empty() { Err(format!("`{symbol}` is not a function")) } else { Ok(found) }
    }

    pub fn fields(&self, name: Word) -> &[FieldSlot] {
        self.fields.get(&name).map_or(&[], Vec::as_slice)
    }

    /// Whether a key of this name is a slot wherever it stands.
    pub fn is_plain_field(&self, name: Word) -> bool {
        self.fields(name).iter().any(|field| field.rank() == Default::default())
    }

    /// Whether a key of this name is a slot anywhere.
    pub fn may_be_slot(&self, name: Word) -> bool {
        self.fields.contains_key(&name) || self.ends_a_path(&[name])
    }

    pub fn of_parameter(&self, at: At) -> Option<Carried> {
        self.parameters.get(&at).map(|slot| slot.carried)
    }

    pub fn of_result(&self, function: At) -> Option<Carried> {
        self.of_path(function, &[])
    }

    pub fn of_path(&self, function: At, path: &[Word]) -> Option<Carried> {
        self.results.get(&(function, path.to_vec())).map(|slot| slot.carried)
    }

    pub fn ends_a_path(&self, keys: &[Word]) -> bool {
        self.paths.iter().any(|path| path.ends_with(keys))
    }

    /// The slot that a class itself makes of a field.
    pub fn of_class(&self, class: At, name: Word) -> Option<&FieldSlot> {
        self.fields(name).iter().find(|slot| slot.of.as_ref().is_some_and(|of| of.contains(&class)))
    }

    pub fn has_function_types(&self) -> bool {
        !self.function_types.is_empty()
    }

    pub fn owned_by(&self, definition: At) -> Option<VocabularyId> {
        self.owned.get(&definition).copied()
    }

    /// Whether a literal's keys define names rather than carry values.
    pub(crate) fn defines(&self, at: At) -> bool {
        self.owned.contains_key(&at)
            || match self.program.kind(at) {
                Kind::Object(object) => object.defines,
                Kind::Class(_) => self.program.enum_form(at).is_some(),
                _ => false,
            }
    }
}
