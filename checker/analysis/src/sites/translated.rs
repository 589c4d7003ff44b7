//! A translation's key that is built from a slot's value.

use super::interpreter::Named;
use super::{Interpreter, Search, notes};
use crate::locales::Key;
use crate::program::At;
use crate::slots::Carried;
use crate::trace::{Atom, Context, Trail, Use};
use vocable_ir::*;

/// How many string operations may lie between the slot and the key.
const MAX_NESTING: usize = 4;

impl Search<'_> {
    pub(super) fn translated(&mut self, carried: Carried, read: At, found: Use) {
        let (program, vocabulary) = (self.program, carried.vocabulary);
        let Some(key) = Key::of(program, program.whole_string(found.user)).filter(|it| it.value == found.operand())
        else {
            return;
        };
        let Some((pieces, trail)) = self.pieces(carried, key.value, found.context, MAX_NESTING) else { return };
        let (mut files, extent) = (key.translations(program, &pieces), program.extent(key.at));
        let handled = pieces
            .iter()
            .map(|it| it.0)
            .filter(|value| files.iter().all(|it| it.lacks.iter().all(|it| it.0 != *value)));
        let named = |text| Named {
            text,
            origin: extent,
            is_bare: false,
            is_impossible: false,
            is_listed: true,
            is_misnamed: false,
        };
        let names: Vec<Named> = handled.map(named).collect();
        if !files.is_empty() {
            files.retain(|it| !it.lacks.is_empty() && !key.has_fallback);
            let (reads, way) = (vec![program.extent(read)], notes(&self.judge, trail));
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
        let is_spelt = |it: Atom| !matches!(it, Atom::Member { class, .. } if program.enum_form(class).is_some_and(|it| !it.shows_value && !it.textual));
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
