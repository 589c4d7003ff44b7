//! A translation's key that is built from a slot's value.

use std::collections::BTreeSet;

use super::interpreter::Named;
use super::{Interpreter, Search, notes};
use crate::locales::{Key, TRANSLATORS, Translations};
use crate::program::{At, Program};
use crate::slots::Carried;
use crate::sources::UnitId;
use crate::trace::{Atom, Context, Origins, Trail};
use vocable_ir::*;
use vocable_semantics::VocabularyId;

/// How many string operations may lie between the slot and the key.
const MAX_NESTING: usize = 4;

fn key_with(program: &Program, value: At) -> Option<Key> {
    Key::of(program, program.whole_string(value)).filter(|it| it.value == value)
}

/// The units that may translate, and that name a definition which spells an owner's values.
pub(super) fn audience(program: &Program, origins: &Origins) -> Vec<UnitId> {
    let sources = &program.sources;
    let names: BTreeSet<&str> =
        origins.all().filter_map(|it| program.symbol_at(program.extent(it)).split('.').next()).collect();
    let mut units: Vec<UnitId> = names.into_iter().flat_map(|it| program.mentioning(it, Mention::Anyhow)).collect();
    units.retain(|unit| sources.file(*unit).is_checked() && TRANSLATORS.iter().any(|it| sources.holds(*unit, it)));
    program.with_tops(units)
}

impl Search<'_> {
    /// `value` has what was read from the slot, and may be a key or a part of one.
    pub(super) fn translated(&mut self, carried: Carried, read: At, value: At, context: Context) {
        let Some(key) = key_with(self.program, value) else { return };
        let Some((pieces, trail)) = self.pieces(carried, value, context, MAX_NESTING) else { return };
        let (files, values) = (key.translations(self.program, &pieces), Vec::from_iter(pieces.iter().map(|it| it.0)));
        self.lookup(carried.vocabulary, &key, &values, files, (read, trail));
    }

    /// Likewise for a read that may or may not be of a slot.
    pub(super) fn translated_undecided(&mut self, possible: &[Carried], read: At) {
        let Some(key) = key_with(self.program, read) else { return };
        for vocabulary in possible.iter().map(|it| it.vocabulary) {
            let values = Vec::from_iter(self.slots.registry[vocabulary].values.iter().map(|it| word(&it.text)));
            let files = key.translations_if_about(self.program, &values);
            self.lookup(vocabulary, &key, &values, files, (read, Trail::default()));
        }
    }

    /// The keys that a unit builds from an owner's own values, as a menu does that loops over them.
    pub(super) fn translated_owners(&mut self, unit: UnitId) {
        let program = self.program;
        for key in Key::all_in(program, unit).filter(|it| matches!(program.kind(it.at), Kind::Compute { .. })) {
            let found = self.judge.aside(|judge| judge.eval(key.value, Context::ANY));
            let found = self.judge.wire(&found);
            let Some(vocabulary) = self.judge.origins.owner_within(&found, &self.slots.registry) else { continue };
            let listed = &self.slots.registry[vocabulary];
            let values = Vec::from_iter(found.iter().filter_map(Atom::text).filter(|it| listed.value(it).is_some()));
            let files = key.translations(program, &Vec::from_iter(values.iter().map(|it| (*it, *it))));
            self.lookup(vocabulary, &key, &values, files, (key.value, Trail::default()));
        }
    }

    fn lookup(
        &mut self,
        vocabulary: VocabularyId,
        key: &Key,
        values: &[Word],
        mut files: Vec<Translations>,
        (read, trail): (At, Trail),
    ) {
        if files.is_empty() {
            return;
        }
        let extent = self.program.extent(key.at);
        let handled = values.iter().filter(|value| files.iter().all(|it| it.lacks.iter().all(|it| it.0 != **value)));
        let named = |text: &Word| Named {
            text: *text,
            origin: extent,
            is_bare: false,
            is_impossible: false,
            is_listed: true,
            is_misnamed: false,
        };
        let names = handled.map(named).collect();
        files.retain(|it| !it.lacks.is_empty() && !key.has_fallback);
        let (reads, way) = (vec![self.program.extent(read)], notes(&self.judge, trail));
        let site = Interpreter {
            vocabulary,
            extent,
            reads,
            names,
            is_lookup: true,
            table: None,
            lacks: Vec::new(),
            untranslated: files,
            way,
        };
        self.found.interpreters.push(site);
    }

    /// Each of the slot's values that can come to `at`, with the string that it has become there.
    fn pieces(
        &mut self,
        carried: Carried,
        at: At,
        context: Context,
        nesting: usize,
    ) -> Option<(Vec<(Word, Word)>, Trail)> {
        let (program, source) = (self.program, self.judge.source(at));
        let model =
            if let Kind::Call(call) = program.kind(source) { call.model.map(|it| source.to(it.1)) } else { None };
        if let Kind::Compute { operation, operands } = program.kind(model.unwrap_or(source))
            && *operation != Operation::Show
        {
            let (mut pieces, trail) =
                self.pieces(carried, source.to(*operands.first()?), context, nesting.checked_sub(1)?)?;
            let options: Vec<Word> =
                operands[1..].iter().map(|it| program.literal(source.to(*it))).collect::<Option<_>>()?;
            for (_, piece) in &mut pieces {
                let given: Vec<&str> = [&*piece].into_iter().chain(&options).map(Word::as_str).collect();
                *piece = word(program.language(at.unit).apply(*operation, &given)?.first()?);
            }
            return Some((pieces, trail));
        }
        let values = self.judge.ahead(|judge| judge.eval(at, context));
        // A member that is no string is spelt in some other way.
        let is_spelt = |it: Atom| match it {
            Atom::Member { class, .. } => program.enum_form(class).is_none_or(|it| it.shows_value || it.textual),
            _ => true,
        };
        let (values, allowed) = (self.judge.wire(&values.filter(is_spelt)), self.judge.declared_strings(at));
        let listed = &self.slots.registry[carried.vocabulary];
        let own = values.trailed().filter_map(|(atom, trail)| match atom {
            Atom::Vouched { text, by } if by.vocabulary == listed.id && listed.value(&text).is_some() => {
                Some((text, trail))
            }
            _ => None,
        });
        // A type that has only some of the values narrows them, unless it is an owner that lags behind.
        let narrower = allowed.filter(|all| {
            !all.iter().all(|it| matches!(it, Atom::Text { origin, .. } if self.judge.origins.is_owned(origin)))
        });
        let own: Vec<_> = own
            .filter(|it| narrower.as_ref().is_none_or(|all| all.iter().any(|own| own.text() == Some(it.0))))
            .collect();
        Some((own.iter().map(|it| (it.0, it.0)).collect(), own.first()?.1))
    }
}
