//! What a type is declared to be, going by names alone. The registry's symbols and the table of slots need no more.
//! The type of an expression, and what a generic type makes of its arguments, are for `types` to say.

use std::sync::Arc;

use super::{At, Program, Space};
use vocable_ir::*;

/// How many steps one question may take. Past that, nothing more is known of the type.
const FUEL: usize = 400;

struct Search<'p> {
    program: &'p Program,
    fuel: usize,
}

impl Program {
    /// The nodes that an annotation leads to, with unions taken apart: classes, collections, and whatever else could
    /// not be followed further.
    pub fn meanings(&self, annotation: At) -> Vec<At> {
        Search { program: self, fuel: FUEL }.meanings(annotation)
    }

    /// Whether an annotation is of a kind that lists strings.
    pub(crate) fn lists_strings(&self, annotation: At) -> bool {
        let lists = |it: &At| {
            matches!(self.kind(*it), Kind::Type(Type::Literal(_) | Type::Member(..) | Type::Keys(_)) | Kind::Object(_))
        };
        self.meanings(annotation).iter().any(lists)
    }

    /// A class and those that it extends, nearest first.
    pub fn ancestry(&self, class: At) -> Vec<At> {
        self.ancestries.get(class, || Search { program: self, fuel: FUEL }.ancestry(class))
    }

    /// Whether a type is another without this field, as `Omit<Order, "status">` is.
    pub fn omits(&self, class: At, name: Word) -> bool {
        self.class(class).is_some_and(|it| it.fields.iter().any(|it| it.name == name && it.place == Place::Omitted))
    }

    /// Whether a framework keeps unchecked input out of a field.
    pub fn is_shielded(&self, class: At, name: Word) -> bool {
        self.ancestry(class).into_iter().any(|holder| {
            let mut fields = self.class(holder).into_iter().flat_map(|it| &it.fields);
            fields.any(|it| it.name == name && self.module(holder.unit).shielded.contains(&it.key))
        })
    }

    /// The annotations of a field, in the nearest class that has any.
    pub fn annotations(&self, class: At, name: Word) -> Vec<At> {
        Search { program: self, fuel: FUEL }.annotations(class, name)
    }

    /// What kind of enum a class is. A base in the scan decides that, whatever the base is called.
    pub(crate) fn enum_form(&self, class: At) -> Option<Enum> {
        let own = self.class(class)?;
        let form = |it: &Class| if let Form::Enum(form) = it.form { Some(form) } else { None };
        let has_constants = || own.fields.iter().any(|it| self.is_constant(class, it));
        if own.bases.is_empty() || form(own).is_none() && !has_constants() {
            return form(own);
        }
        let inherited = self.ancestry(class).into_iter().skip(1).filter_map(|it| form(self.class(it)?)).next_back();
        let textual = |it: Enum| it.textual && !it.shows_value;
        inherited.map(|it| Enum { textual: it.textual || form(own).is_some_and(textual), ..it }).or(form(own))
    }

    fn is_constant(&self, class: At, field: &Field) -> bool {
        let is_data = |value| matches!(self.kind(class.to(value)), Kind::Text(_) | Kind::Object(_) | Kind::Call(_));
        field.place == Place::Shared && field.name.starts_with(char::is_uppercase) && field.value.is_some_and(is_data)
    }

    /// The enum, or the object of constants, that has the string at `at` as a member.
    pub(crate) fn enum_of(&self, at: At) -> Option<At> {
        let defines =
            |it: &At| self.enum_form(*it).is_some() || matches!(self.kind(*it), Kind::Object(it) if it.defines);
        self.module(at.unit).users(at.node).iter().map(|it| at.to(*it)).find(defines)
    }

    /// An enum's members.
    pub(crate) fn enum_members(&self, class: At) -> impl Iterator<Item = &Field> {
        let own = self.class(class);
        let inherits = own.is_some_and(|it| !matches!(it.form, Form::Enum(_))) && self.enum_form(class).is_some();
        let is_member = move |it: &&Field| it.place == Place::Member || inherits && self.is_constant(class, it);
        own.into_iter().flat_map(|it| &it.fields).filter(is_member)
    }

    /// The top-level classes and types of this name in the language of `peer`.
    pub(crate) fn anywhere(&self, peer: At, name: Word) -> Arc<[At]> {
        self.namesakes.get((self.language(peer.unit).name(), name), || {
            let mut units = self.peers_mentioning(peer.unit, &name, Mention::Anyhow);
            let defines = |text: &str| {
                let mut before = text.match_indices(name.as_str()).map(|(at, _)| text[..at].trim_end());
                before.any(|it| ["class", "interface", "type"].iter().any(|keyword| it.ends_with(keyword)))
            };
            units.retain(|it| match self.sources.unit(*it).name() {
                Some(own) => own == name,
                None => defines(&self.sources.file(*it).text),
            });
            let own = |unit| {
                let named = self.module(unit).definitions.iter().filter(move |it| it.name == name);
                named.map(move |it| At { unit, node: it.value })
            };
            units
                .into_iter()
                .flat_map(own)
                .filter(|it| matches!(self.kind(*it), Kind::Class(_) | Kind::Type(_)))
                .collect()
        })
    }

    /// The classes in the language of `peer` that have a column of this name.
    pub(crate) fn columns(&self, peer: At, name: Word) -> Arc<[At]> {
        self.columns.get((self.language(peer.unit).name(), name), || {
            let mut units = self.peers_mentioning(peer.unit, &name, Mention::Anyhow);
            units.retain(|it| !self.sources.unit(*it).is_function());
            let all = units.into_iter().flat_map(|unit| self.module(unit).ids().map(move |node| At { unit, node }));
            all.filter(|at| {
                self.class(*at).is_some_and(|it| it.intercepts && it.fields.iter().any(|it| it.name == name))
            })
            .collect()
        })
    }

    /// The attributes of this name that relations add to other classes: each one's class, and its annotation.
    pub(crate) fn backlinks(&self, peer: At, name: Word) -> Vec<(At, At)> {
        let all = self.backlinks.get(self.language(peer.unit).name(), || {
            let words = self.models(peer.unit).library.words(|it| matches!(it, Sense::Relation(_)));
            let units = words.into_iter().flat_map(|it| self.peers_mentioning(peer.unit, it, Mention::Anyhow));
            let mut units = self.with_tops(units.collect());
            units.retain(|it| !self.sources.unit(*it).is_function());
            self.load(&units);
            units.into_iter().filter(|it| !self.module(*it).backlinks.is_empty()).collect()
        });
        let own = |unit: &super::UnitId| {
            let (unit, named) = (*unit, self.module(*unit).backlinks.iter().filter(|it| it.name == name));
            named.map(move |it| (At { unit, node: it.holder }, At { unit, node: it.annotation }))
        };
        all.iter().flat_map(own).collect()
    }
}

impl Search<'_> {
    fn each(&mut self, items: impl IntoIterator<Item = At>) -> Vec<At> {
        let mut all = Vec::new();
        for found in items.into_iter().flat_map(|item| self.meanings(item)) {
            all.extend((!all.contains(&found)).then_some(found));
        }
        all
    }

    fn meanings(&mut self, at: At) -> Vec<At> {
        let program = self.program;
        self.fuel = self.fuel.saturating_sub(1);
        let inner: Vec<At> = match program.kind(at) {
            _ if self.fuel == 0 => Vec::new(),
            Kind::Type(Type::Absent) => return Vec::new(),
            Kind::Type(Type::Union(arms)) => return self.each(arms.iter().map(|arm| at.to(*arm))),
            Kind::Type(Type::Spelt(of, _)) => vec![at.to(*of)],
            Kind::Type(Type::Member(of, name)) => {
                let holders = self.meanings(at.to(*of));
                let part = |holder: At| match (program.kind(holder), name) {
                    (Kind::Class(_), Some(name)) => self.annotations(holder, *name),
                    (Kind::Type(Type::Collection(part)), None) | (Kind::Type(Type::Table { values: part, .. }), _) => {
                        vec![holder.to(*part)]
                    }
                    _ => Vec::new(),
                };
                holders.into_iter().flat_map(part).collect()
            }
            Kind::Type(Type::Named(_)) | Kind::Variable(_) | Kind::Read { .. } | Kind::Block(_) => {
                program.definitions(at, Space::Types)
            }
            _ => Vec::new(),
        };
        if inner.is_empty() { vec![at] } else { self.each(inner) }
    }

    fn ancestry(&mut self, class: At) -> Vec<At> {
        let (program, mut all, mut done) = (self.program, vec![class], 0);
        while let Some(current) = all.get(done).copied() {
            done += 1;
            let bases =
                program.class(current).into_iter().flat_map(|class| class.bases.iter().chain(&class.interfaces));
            for base in self.each(bases.map(|base| current.to(*base))) {
                all.extend((program.class(base).is_some() && !all.contains(&base)).then_some(base));
            }
        }
        all
    }

    fn annotations(&mut self, class: At, name: Word) -> Vec<At> {
        let program = self.program;
        let own = |holder: At| {
            let annotation = |field: &Field| {
                let getter =
                    || program.function(holder.to(field.value?)).filter(|it| it.role == Role::Getter)?.annotation;
                Some(holder.to(field.annotation.or_else(getter)?))
            };
            let fields = program.class(holder)?.fields.iter().filter(|field| field.name == name);
            Some(fields.filter_map(annotation).collect::<Vec<At>>()).filter(|found| !found.is_empty())
        };
        own(class).unwrap_or_else(|| {
            let ancestry = self.ancestry(class);
            let Some(first) = ancestry.iter().copied().find(|it| own(*it).is_some()) else { return Vec::new() };
            // In `(A | B) & C`, each arm of the union has its say.
            let records = ancestry
                .iter()
                .filter_map(|it| Some((*it, program.class(*it).filter(|it| it.form == Form::Structural)?)));
            let bases: Vec<At> = records.flat_map(|(at, it)| it.bases.iter().map(move |base| at.to(*base))).collect();
            let arms = bases.into_iter().map(|it| self.each(std::iter::once(it))).find(|it| it.contains(&first));
            arms.unwrap_or(vec![first]).into_iter().filter_map(own).flatten().collect()
        })
    }
}
