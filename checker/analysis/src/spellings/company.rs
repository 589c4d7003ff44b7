//! What the strings beside a spelling say of it. `["pending", "paid", "canceled"]` is likely an order's statuses, and
//! `"paid" | "free" | "trial"` is some other set.

use vocable_ir::*;

use super::web::Tie;
use super::{Form, Search, form};
use crate::inventory::{Name, Set, Written};
use crate::program::{At, Program};
use crate::types::Env;

/// With no name to go by, it takes so many of a vocabulary's values to tell it.
const TELLING: usize = 3;

/// The strings that are listed with one another.
struct Company {
    texts: Vec<Word>,
    /// They are all that a type or an enum has.
    is_type: bool,
    are_keys: bool,
}

impl Program {
    /// The strings that the one at `at` is listed with.
    pub fn listed_with(&self, at: At) -> Vec<Word> {
        self.companies(at).into_iter().flat_map(|it| it.texts).collect()
    }

    /// The lists that the string at `at` is in: its own, and the column of a list of pairs or records.
    fn companies(&self, at: At) -> Vec<Company> {
        let module = self.module(at.unit);
        let text = |node: NodeId| match *module.kind(node) {
            Kind::Text(text) | Kind::Type(Type::Literal(text)) => Some(text),
            _ => None,
        };
        let of = |nodes: &mut dyn Iterator<Item = NodeId>, is_type, are_keys| Company {
            texts: nodes.filter_map(text).collect(),
            is_type,
            are_keys,
        };
        if let Kind::Type(_) = module.kind(at.node) {
            let unions = module.ids().filter_map(|it| match module.kind(it) {
                Kind::Type(Type::Union(arms)) if arms.contains(&at.node) => {
                    Some(of(&mut arms.iter().copied(), true, false))
                }
                _ => None,
            });
            return unions.collect();
        }
        if let Some(class) = self.enum_of(at).and_then(|it| self.class(it)) {
            let members = class.fields.iter().filter(|it| it.place == Place::Member);
            return vec![of(&mut members.filter_map(|it| it.value), true, false)];
        }
        let mut found = Vec::new();
        for user in module.users(at.node).iter().filter(|it| module.modelling(**it).is_none()) {
            match module.kind(*user) {
                Kind::Class(class) if module.kind(*user).has_key(at.node) => {
                    found.push(of(&mut class.fields.iter().map(|it| it.key), false, true));
                }
                Kind::Object(object) if module.kind(*user).has_key(at.node) => {
                    found.push(of(&mut object.entries.iter().filter_map(|it| it.key()), false, true));
                }
                Kind::Object(object) => {
                    if object.shape == Shape::Sequence || object.defines {
                        found.push(of(&mut object.entries.iter().map(|it| it.value()), object.defines, false));
                    }
                    let Some(position) = object.entries.iter().position(|it| it.value() == at.node) else { continue };
                    let key = object.entries[position].key().and_then(text);
                    let cell = |row: &Entry| {
                        let Kind::Object(row) = module.kind(row.value()) else { return None };
                        let named = row.entries.iter().find(|it| key.is_some() && it.key().and_then(text) == key);
                        named.or(row.entries.get(position).filter(|_| key.is_none())).map(|it| it.value())
                    };
                    for table in module.users(*user) {
                        let Kind::Object(table) = module.kind(*table) else { continue };
                        found.push(of(&mut table.entries.iter().filter_map(cell), false, false));
                    }
                }
                _ => {}
            }
        }
        found
    }
}

impl Search<'_> {
    /// How many different strings of `texts` are the vocabulary's, and how many are not.
    fn split(&self, texts: &[Word]) -> (usize, usize) {
        let distinct: indexmap::IndexSet<&Word> = texts.iter().filter(|it| !it.is_empty()).collect();
        let shared = distinct.iter().filter(|it| self.knows(it)).count();
        (shared, distinct.len() - shared)
    }

    fn is_mostly_ours(&self, texts: &[Word]) -> bool {
        let (shared, foreign) = self.split(texts);
        foreign * 2 <= shared
    }

    /// Whether the vocabulary or one of its owners has a name that passes `test`.
    fn has_name(&self, test: impl Fn(&Name) -> bool) -> bool {
        let owners = self.vocabulary.owners.iter().map(|it| it.name.as_str());
        owners.chain([self.vocabulary.name.as_str()]).map(Name::of).any(|it| !it.is_common() && test(&it))
    }

    /// Whether a set has the vocabulary's name and most of its values, and belongs to no other.
    fn is_twin(&self, set: &Set) -> bool {
        let texts = Vec::from_iter(set.values.keys().copied());
        let mut owners = self.analysis.owners.iter().filter(|it| it.path == set.path && it.name == set.symbol);
        set.is_defined()
            && set.form != Written::Keys
            && self.split(&texts).0 > 1
            && self.is_mostly_ours(&texts)
            && self.has_name(|it| {
                set.names.first() == Some(it) || set.symbol.rsplit_once('.').is_some_and(|own| Name::of(own.1) == *it)
            })
            && owners.all(|it| self.is_ours(it.vocabulary))
    }

    pub(super) fn twins(&mut self) {
        let program = self.program;
        let sets = self.inventory.iter().flat_map(|it| &it.sets);
        for set in sets.filter(|it| !it.is_history && self.is_twin(it)).collect::<Vec<_>>() {
            let declared = program.declared(&set.path, &set.symbol).and_then(Result::ok);
            let members = declared.iter().flat_map(|it| it.readings.iter().flatten().flatten());
            let marks = members.filter(|it| it.text == self.text).map(|it| it.place.clone()).collect::<Vec<_>>();
            let mut nodes = Vec::from_iter(marks.into_iter().map(|it| self.web.node(it, None, Form::Text)));
            nodes.extend(set.values.get(&self.text).copied().flatten().map(|it| self.node(it)));
            nodes.into_iter().for_each(|it| self.web.claim(it, Tie::Twin));
        }
    }

    /// Whether some strings that are used together can only be the vocabulary's. It takes `least` of its values.
    fn are_telling(&self, texts: &[Word], least: usize) -> bool {
        let Some(inventory) = self.inventory else { return false };
        let own = || texts.iter().filter(|it| self.knows(it));
        let is_rival = |set: &Set| {
            let is_owner =
                |set: &Set| self.analysis.owners.iter().any(|it| it.path == set.path && it.name == set.symbol);
            let is_named_otherwise = set.form == Written::Type
                && !set.is_document()
                && set.source.is_none()
                && !is_owner(set)
                && !self.is_twin(set);
            set.is_typed()
                && own().all(|it| set.values.contains_key(it))
                && (is_named_otherwise || !self.is_mostly_ours(&Vec::from_iter(set.values.keys().copied())))
        };
        let mut others = self.analysis.registry.vocabularies.iter().filter(|it| !self.is_ours(it.id));
        self.split(texts).0 >= least
            && self.is_mostly_ours(texts)
            && !others.any(|other| own().all(|it| other.decode(it).is_some()))
            && !inventory.sets.iter().any(is_rival)
    }

    pub(super) fn company(&mut self, at: At) {
        let (program, node) = (self.program, self.node(at));
        let companies = program.companies(at);
        for Company { texts, is_type, are_keys } in &companies {
            let (shared, foreign) = self.split(texts);
            // A type with a name of its own may well be another thing that has the same values.
            let is_named = *is_type && self.is_in_named_set(at);
            let mut others = self.analysis.registry.vocabularies.iter().filter(|it| !self.is_ours(it.id));
            let is_anothers = foreign > 0 && others.any(|other| texts.iter().all(|it| other.decode(it).is_some()));
            match (is_type, are_keys) {
                (_, true) if is_anothers => self.web.disown(node, self.web.mark(node)),
                (true, _) if !self.is_mostly_ours(texts) && self.web.tie(node) < Tie::Owner => {
                    self.web.disown(node, self.web.mark(node))
                }
                (_, true) if shared == 1 || foreign > shared => self.web.dismiss(node),
                (_, true) if foreign > 0 => {}
                _ if !is_named && self.are_telling(texts, TELLING) => self.web.claim(node, Tie::Company),
                _ => {}
            }
        }
        if companies.is_empty() && form(program, at) != Form::Text {
            self.web.dismiss(node);
        }
        self.readings(node, at);
        for user in program.module(at.unit).users(at.node) {
            self.given_to(node, at, at.to(*user));
        }
        // Rust code spells an enum's strings in methods such as `as_str`.
        let (file, symbol) = (program.sources.file(at.unit), program.symbol_at(program.extent(at)));
        let mut owners = self.analysis.owners.iter().filter(|it| *it.path == *file.path && self.is_ours(it.vocabulary));
        if file.language.traits().enforces_types && owners.any(|it| symbol.split('.').next() == Some(&it.name)) {
            self.web.claim(node, Tie::Site);
        }
    }

    fn is_in_named_set(&self, at: At) -> bool {
        let mut sets = self.inventory.iter().flat_map(|it| &it.sets);
        let extent = self.program.extent(at);
        sets.any(|set| set.form == Written::Type && set.origins().any(|it| self.program.extent(it) == extent))
    }

    /// The other strings that one function tells the same value apart by.
    fn readings(&mut self, node: usize, at: At) {
        let readings = self.inventory.iter().flat_map(|it| &it.readings);
        for reading in readings.filter(|it| it.texts.iter().any(|it| it.1 == at)).collect::<Vec<_>>() {
            let texts = Vec::from_iter(reading.texts.iter().map(|it| it.0));
            let is_named = reading.names.iter().any(|name| self.has_name(|it| name.covers(it)));
            if self.are_telling(&texts, if is_named { 2 } else { TELLING }) {
                self.web.claim(node, Tie::Company);
            }
            if let Some(origin) = reading.closed.as_ref().and_then(|it| it.values.get(&self.text)) {
                let other = self.node(*origin);
                self.web.join(node, other);
            }
        }
    }

    /// `user` may give the string at `at` to a field.
    fn given_to(&mut self, node: usize, at: At, user: At) {
        let program = self.program;
        let (key, holders) = match program.kind(user) {
            _ if self.inventory.is_none() => return,
            Kind::Object(object) => {
                let entry = object.entries.iter().find(|it| it.value() == at.node);
                (entry.and_then(|it| it.key()), self.typing.wanted(user, Env::EMPTY))
            }
            Kind::Store { target, key, value, .. } if *value == at.node => {
                (*key, self.typing.holders(at.to(*target), Env::EMPTY))
            }
            Kind::Call(call) => {
                let Some(Passing::Keyword(key)) =
                    call.arguments.iter().find(|it| it.value == at.node).map(|it| it.passing)
                else {
                    return;
                };
                (Some(key), self.typing.keywords(user, program.literal(at.to(key)), Env::EMPTY))
            }
            _ => return,
        };
        let classes = self.typing.classes(&holders);
        key.and_then(|it| program.literal(at.to(it))).into_iter().for_each(|field| self.field(node, &classes, field));
    }

    /// The spelling is compared with the value at `subject`, which may be read from a field.
    pub(super) fn carried_by(&mut self, node: usize, subject: At) {
        let source = self.tracer.source(subject);
        if let Kind::Read { target, key, .. } = *self.program.kind(source)
            && let Some(field) = self.program.literal(source.to(key)).filter(|_| self.inventory.is_some())
        {
            let holders = self.typing.holders(source.to(target), Env::EMPTY);
            let classes = self.typing.classes(&holders);
            self.field(node, &classes, field);
        }
    }

    /// All the strings that the code gives one class's field, or tests it for, where its type lists none.
    fn field(&mut self, node: usize, classes: &[At], field: Word) {
        for class in classes {
            let sightings = self.inventory.iter().flat_map(|it| &it.sightings);
            let own = sightings.filter(|it| it.field == field && it.class == Some(*class) && it.listing.is_none());
            let texts = Vec::from_iter(own.flat_map(|it| &it.texts).map(|it| it.0).chain([self.text]));
            let name = Name::of(&format!("{}.{field}", self.program.symbol_at(self.program.extent(*class))));
            if self.are_telling(&texts, if self.has_name(|it| name.covers(it)) { 2 } else { TELLING }) {
                self.web.claim(node, Tie::Company);
            }
        }
    }
}
