//! The slots that annotations make, with no entry in the registry.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use vocable_semantics::Composition;

use super::{Carried, FieldSlot, SignatureSlot, Slots};
use crate::parallel;
use crate::program::{At, Program, Space};
use crate::sources::UnitId;
use vocable_ir::*;

/// Aliases that nest deeper make no slot.
const MAX_NESTING: usize = 16;

/// A name by which an annotation may make a slot.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sought {
    name: Word,
    scope: Scope,
    /// It makes one only together with this field, as in `Order["status"]`.
    field: Option<Word>,
}

/// Where a name can stand for its definition.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope {
    Anywhere,
    Language(&'static str),
    /// By its top.
    File(UnitId),
}

impl Sought {
    fn new(name: Word, scope: Scope) -> Self {
        Self { name, scope, field: None }
    }

    fn units(self, program: &Program) -> Vec<UnitId> {
        let mut units = program.mentioning(&self.name, Mention::Anyhow);
        units.retain(|unit| match self.scope {
            Scope::Anywhere => true,
            Scope::Language(name) => program.language(*unit).name() == name,
            Scope::File(top) => program.sources.top(*unit) == top,
        });
        if let Some(with_field) = self.field.map(|it| program.mentioning(&it, Mention::Anyhow)) {
            units.retain(|it| with_field.binary_search(it).is_ok());
        }
        units
    }
}

impl Slots {
    /// Searches the units that name an owner, then those that name an alias found there, and so on.
    pub(super) fn add_annotated(&mut self) {
        let program = self.program.clone();
        let language = |at: At| Scope::Language(program.language(at.unit).name());
        let mut names: IndexSet<Sought> = IndexSet::new();
        for owner in &self.owners {
            let name = word(owner.name.rsplit('.').next().unwrap_or_default());
            names.extend(owner.definitions.iter().flatten().map(|it| Sought::new(name, language(it.0))));
        }
        names.extend(self.generated.names.iter().map(|name| Sought::new(*name, Scope::Anywhere)));
        // `Order["status"]` is a name for the type of a listed slot.
        for (field, slots) in &self.fields {
            for class in slots.iter().flat_map(|it| it.of.iter().flatten()) {
                let own = program.class(*class).filter(|_| program.language(class.unit).traits().has_field_types);
                names.extend(own.map(|it| Sought { name: it.name, scope: language(*class), field: Some(*field) }));
            }
        }
        let (mut searched, mut units) = (0, BTreeSet::new());
        while searched < names.len() {
            let mentioning = names.iter().skip(searched).flat_map(|it| it.units(&program));
            let fresh: Vec<UnitId> = mentioning.filter(|unit| units.insert(*unit)).collect();
            searched = names.len();
            program.load(&fresh);
            names.extend(parallel::map(&fresh, |unit| self.aliases_in(*unit)).into_iter().flatten());
        }
        units.into_iter().for_each(|unit| self.add_annotated_in(unit));
    }

    /// The names that a unit gives to a vocabulary's type, or to a type with such a field.
    fn aliases_in(&self, unit: UnitId) -> Vec<Sought> {
        let (program, module) = (&*self.program, self.program.module(unit));
        let exported = |name: Word| Sought::new(name, Scope::Language(program.language(unit).name()));
        let is_alias = |definition: At| {
            let fields = program.class(definition).into_iter().flat_map(|class| &class.fields);
            let indexed =
                fields.filter(|_| program.language(unit).traits().has_field_types).filter_map(|field| field.annotation);
            self.owned.contains_key(&definition)
                || indexed
                    .map(|it| definition.to(it))
                    .chain([definition])
                    .any(|it| self.carried(it, MAX_NESTING).is_some())
        };
        let mut names = Vec::new();
        for variable in module.variables.iter().filter(|variable| variable.global || !variable.exported_as.is_empty()) {
            let mut own = variable.exported_as.iter().chain([&variable.name]).filter(|name| !name.is_empty());
            let renames = own.next().is_some_and(|first| own.any(|other| other != first));
            for at in variable.types.iter().chain(&variable.assignments).map(|node| At { unit, node: *node }) {
                // To follow an import or a piece is to parse it, so only those that are renamed are followed.
                let value = if let Kind::Assign { value, .. } = module.kind(at.node) {
                    module.kind(*value)
                } else {
                    module.kind(at.node)
                };
                let is_worth_following = match value {
                    Kind::Import { name, .. } => {
                        renames || name.is_some_and(|name| variable.name != name && variable.exported_as != [name])
                    }
                    Kind::Block(items)
                        if items.last().is_some_and(|last| matches!(module.kind(*last), Kind::Piece(_))) =>
                    {
                        renames
                    }
                    Kind::Type(_) | Kind::Class(_) | Kind::Variable(_) | Kind::Read { .. } | Kind::Block(_) => true,
                    Kind::Object(object) => object.validates.is_some(),
                    _ => false,
                };
                if is_worth_following && program.definitions(at, Space::Types).into_iter().any(is_alias) {
                    let is_default = |name: &Word| *name == DEFAULT_EXPORT;
                    names.extend(variable.exported_as.iter().filter(|name| !is_default(name)).copied().map(exported));
                    let own = Sought::new(variable.name, Scope::File(program.sources.top(unit)));
                    names.extend((!variable.name.is_empty()).then_some(own));
                    if variable.exported_as.iter().any(is_default) {
                        names.extend(program.other_names(unit, variable.name).into_iter().map(exported));
                    }
                }
            }
        }
        names
    }

    fn add_annotated_in(&mut self, unit: UnitId) {
        let program = self.program.clone();
        let module = program.module(unit);
        let at = |node| At { unit, node };
        // Outside a record's data, a mapping is mostly a lookup table, which is better traced key by key.
        let carried = |slots: &Self, annotation: Option<NodeId>, is_data: bool| {
            slots.carried(at(annotation?), MAX_NESTING).filter(|it| is_data || !it.is_table)
        };
        // A listed slot keeps its vocabulary, and learns from the annotation that it holds members.
        let implied = |carried| SignatureSlot { carried, is_annotated: true, entry: None };
        let add = |slot: &mut SignatureSlot, carried: Carried| {
            if slot.carried.vocabulary == carried.vocabulary {
                (slot.carried, slot.is_annotated) = (carried, true);
            }
        };
        // Generated functions check their own arguments, and are traced through. A record's builders store theirs.
        let is_generated = self.program.sources.file(unit).is_generated;
        let builds = |it: &Function| {
            it.owner.and_then(|owner| program.class(at(owner))).is_some_and(|it| matches!(it.form, Form::Record { .. }))
        };
        for function in module.functions.iter().filter(|it| !is_generated || builds(it)).collect::<Vec<_>>() {
            for parameter in &function.parameters {
                if let Some(carried) = carried(self, parameter.annotation, false) {
                    add(self.parameters.entry(at(parameter.node)).or_insert(implied(carried)), carried);
                }
            }
            if let Some(carried) = carried(self, function.annotation, false) {
                add(self.results.entry((at(function.node), Vec::new())).or_insert(implied(carried)), carried);
            }
        }
        let is_carried = |node: &NodeId| self.carried_by(at(*node)).is_some();
        let holds_it = |node: NodeId| match module.kind(node) {
            Kind::Type(Type::Collection(part) | Type::Table { values: part, .. }) => is_carried(part),
            Kind::Type(Type::Tuple(parts)) => parts.iter().any(is_carried),
            Kind::Type(Type::Named(_)) | Kind::Call(_) => module.generics(node).iter().any(is_carried),
            _ => false,
        };
        if !is_generated && module.ids().any(holds_it) {
            self.containers.insert(program.sources.top(unit));
        }
        for class in module.ids().map(at) {
            // A protocol with a `__call__` is a function's type too.
            let caller = program.language(unit).traits().caller;
            let is_called = |it: &Function| {
                it.name == caller && it.parameters.iter().any(|it| self.parameters.contains_key(&at(it.node)))
            };
            self.function_types.extend(program.function(class).is_some_and(is_called).then_some(class));
            // The type of a state's setter is made up, and the setter itself is a function.
            if let Kind::Type(Type::Function(function)) = program.kind(class)
                && !is_generated
                && module.modelling(class.node).is_none()
            {
                for parameter in function.parameters.iter().filter(|it| !it.binding.gathers()) {
                    let Some(carried) = carried(self, parameter.annotation, false) else { continue };
                    self.parameters.insert(at(parameter.node), implied(carried));
                    self.function_types.extend((self.function_types.last() != Some(&class)).then_some(class));
                }
            }
            let Some(Class { fields, form, .. }) = program.class(class) else { continue };
            for field in fields {
                let is_empty = |it: NodeId| matches!(module.kind(it), Kind::Object(it) if it.entries.is_empty());
                let is_data =
                    field.place != Place::Shared && (*form != Form::Plain || field.value.is_none_or(is_empty));
                if let Some(carried) = carried(self, field.annotation, is_data) {
                    // A listed slot learns from the annotation how it holds its values.
                    let listed = self.fields.get_mut(&field.name).into_iter().flatten();
                    listed
                        .filter(|it| it.of == Some(vec![class]) && it.carried.vocabulary == carried.vocabulary)
                        .for_each(|it| it.carried = carried);
                    let slot =
                        FieldSlot { carried, of: Some(vec![class]), within: None, when: Vec::new(), entry: None };
                    self.fields.entry(field.name).or_default().push(slot);
                }
            }
        }
    }

    /// What an annotation that names an owner's type carries.
    pub fn carried_by(&self, annotation: At) -> Option<Carried> {
        matches!(self.program.kind(annotation), Kind::Type(Type::Named(_)))
            .then(|| self.carried(annotation, MAX_NESTING))?
    }

    /// What any annotation carries, be it a list or a union.
    pub(crate) fn carried_within(&self, annotation: At) -> Option<Carried> {
        self.carried(annotation, MAX_NESTING)
    }

    /// The vocabulary that a type allows the values of, apart from absence.
    fn carried(&self, at: At, nesting: usize) -> Option<Carried> {
        let (program, nesting) = (&*self.program, nesting.checked_sub(1)?);
        let plain = |vocabulary| Carried::new(vocabulary, None);
        match (program.kind(at), self.owned_by(at)) {
            _ if let Some(tolerant) = self.tolerated_by(at) => Some(tolerant),
            (Kind::Class(_), Some(vocabulary)) => program.enum_form(at).map(|_| Carried::new(vocabulary, Some(at))),
            (Kind::Type(Type::Spelt(of, by)), _) => {
                let own = self.carried(at.to(*of), nesting).or(self.owned_by(at).map(plain))?;
                Some(match by {
                    By::Name => Carried { is_by_name: own.members.is_some(), ..own },
                    By::Value => Carried { members: None, ..own },
                })
            }
            (Kind::Type(_), Some(vocabulary)) => Some(plain(vocabulary)),
            (Kind::Object(object), Some(vocabulary)) if object.defines => Some(plain(vocabulary)),
            (Kind::Type(Type::Named(_)), _) => self.shared(program.definitions(at, Space::Types), nesting),
            (Kind::Type(Type::Collection(element)), _) => {
                self.carried(at.to(*element), nesting).filter(|it| !it.is_table)
            }
            (Kind::Type(Type::Table { values: value, .. }), _) => self
                .carried(at.to(*value), nesting)
                .filter(|it| !it.is_table)
                .map(|it| Carried { is_table: true, ..it }),
            (Kind::Type(Type::Union(arms)), _) => {
                let is_present = |arm: &At| match program.kind(*arm) {
                    Kind::Type(Type::Literal(text)) => !text.is_empty(),
                    kind => !matches!(kind, Kind::Type(Type::Absent)),
                };
                self.shared(arms.iter().map(|arm| at.to(*arm)).filter(is_present).collect(), nesting)
            }
            (Kind::Type(Type::Member(of, Some(name))), _) => {
                let classes = program.meanings(at.to(*of));
                let is_listed = |it: &&FieldSlot| {
                    it.entry.is_some() && it.when.is_empty() && it.within.is_none() && it.of.as_ref() == Some(&classes)
                };
                let annotations = classes.iter().flat_map(|class| program.annotations(*class, *name)).collect();
                self.shared(annotations, nesting)
                    .or_else(|| self.fields(*name).iter().find(is_listed).map(|it| it.carried))
            }
            (Kind::Type(Type::OfValue(value)), _) => self
                .constant(at.to(*value))
                .filter(|(constant, _)| matches!(program.kind(*constant), Kind::Text(_)))
                .map(|(_, it)| plain(it)),
            (Kind::Type(written @ (Type::Member(of, None) | Type::Keys(of))), _) => {
                let Kind::Type(Type::OfValue(value)) = *program.kind(at.to(*of)) else { return None };
                let (constant, vocabulary) = self.constant(at.to(value))?;
                // Django takes a class of choices as it is: `choices=Phase`.
                if program.enum_form(constant).is_some() && !program.language(at.unit).traits().has_field_types {
                    return Some(Carried::new(vocabulary, Some(constant)));
                }
                // A mapping owns either its keys or its values.
                let is_listed = |node| {
                    program
                        .literal(constant.to(node))
                        .is_some_and(|text| self.registry[vocabulary].decode(&text).is_some())
                };
                let entries = if let Kind::Object(object) = program.kind(constant) { &object.entries[..] } else { &[] };
                // A column's choices may be a list too.
                let is_list = matches!(program.kind(constant), Kind::Object(it) if it.shape == Shape::Sequence);
                let has_no_keys = is_list && !program.language(at.unit).traits().has_field_types;
                let lists_keys = has_no_keys || entries.iter().any(|entry| entry.key().is_some_and(is_listed));
                let lists_values = !lists_keys || entries.iter().any(|entry| is_listed(entry.value()));
                if matches!(written, Type::Keys(_)) { lists_keys } else { lists_values }.then_some(plain(vocabulary))
            }
            _ => None,
        }
    }

    fn constant(&self, name: At) -> Option<(At, vocable_semantics::VocabularyId)> {
        // A validator has a list of what it allows, as Drizzle's `enumValues` is.
        let listed = |at: At| match self.program.kind(at) {
            Kind::Object(it) if let [Entry::Many(allowed)] = it.entries[..] => self.owned_by(at.to(allowed)),
            _ => None,
        };
        self.program
            .definitions(name, Space::Values)
            .into_iter()
            .find_map(|at| Some((at, self.owned_by(at).or_else(|| listed(at))?)))
    }

    /// What all of `types` carry, or else the union that their vocabularies make up.
    fn shared(&self, types: Vec<At>, nesting: usize) -> Option<Carried> {
        let arms: Vec<Carried> = types.into_iter().map(|it| self.carried(it, nesting)).collect::<Option<_>>()?;
        let first = *arms.first().filter(|first| arms.iter().all(|arm| arm.is_table == first.is_table))?;
        let first = Carried { unknown: arms.iter().find_map(|arm| arm.unknown), ..first };
        if arms.iter().all(|arm| arm.vocabulary == first.vocabulary) {
            let is_alike = |arm: &Carried| Carried { unknown: first.unknown, ..*arm } == first;
            return Some(Carried { members: first.members.filter(|_| arms.iter().all(is_alike)), ..first });
        }
        let written: BTreeSet<_> = arms.iter().map(|arm| arm.vocabulary).inserted();
        let is_their_union = |composition: &Composition| match composition {
            Composition::Union(own) => own.iter().copied().inserted::<BTreeSet<_>>() == written,
            _ => false,
        };
        let union = self.registry.vocabularies.iter().find(|it| is_their_union(&it.composition))?;
        Some(Carried { vocabulary: union.id, members: None, ..first })
    }
}
