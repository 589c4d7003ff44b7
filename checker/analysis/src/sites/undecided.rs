//! The places that may be a slot, where the type that would tell was lost.

use super::interpreter::named_from;
use super::{Interpreter, Producer, Search, Stop};
use crate::program::{At, Extent};
use crate::slots::Carried;
use crate::trace::{Context, Following, Lost, Values};
pub use crate::types::Loss;
use crate::types::Ty;
use vocable_ir::*;
use vocable_semantics::VocabularyId;

pub struct Undecided {
    pub extent: Extent,
    /// The field or the parameter.
    pub name: Word,
    /// Those of the slots that it may be.
    pub vocabularies: Vec<VocabularyId>,
    pub is_write: bool,
    pub loss: Loss,
    /// Where the type was lost.
    pub lost: Extent,
    /// The strings that it writes or tests, each with where it comes from.
    pub texts: Vec<(Word, Extent)>,
    /// Where the trace of what it writes stopped.
    pub unknown: Option<Stop>,
}

impl Undecided {
    pub(super) fn absorb(&mut self, other: Undecided) {
        for text in other.texts {
            self.texts.extend(self.texts.iter().all(|known| known.0 != text.0).then_some(text));
        }
        self.unknown = self.unknown.take().or(other.unknown);
    }
}

impl Search<'_> {
    fn undecided(&self, name: Word, lost: Lost, slots: &[Carried], extent: Extent, is_write: bool) -> Undecided {
        let mut vocabularies: Vec<VocabularyId> = slots.iter().map(|it| it.vocabulary).collect();
        vocabularies.sort();
        vocabularies.dedup();
        let (loss, lost) = (lost.loss, self.program.extent(lost.at));
        Undecided { extent, name, vocabularies, is_write, loss, lost, texts: Vec::new(), unknown: None }
    }

    pub(super) fn undecided_write(&mut self, name: Word, lost: Lost, slots: &[Carried], at: At, values: &Values) {
        let carried = Carried::new(slots[0].vocabulary, None);
        if let Some(site) = Producer::writing(&mut self.tracer, carried, at, values) {
            self.demote(site, name, lost, slots);
        }
    }

    /// Takes what was found as a producer for a write that may be one.
    pub(super) fn demote(&mut self, site: Producer, name: Word, lost: Lost, slots: &[Carried]) {
        let forwarded = site.forwards.iter().flat_map(|it| &it.texts).map(|text| (*text, site.extent));
        let texts: Vec<_> = site.distinct().map(|it| (it.text, it.origin)).chain(forwarded).collect();
        let place = self.undecided(name, lost, slots, site.extent, true);
        if !texts.is_empty() || !site.unknown.is_empty() {
            self.found.undecided.push(Undecided { texts, unknown: site.unknown.into_iter().next(), ..place });
        }
    }

    /// Likewise for a test.
    pub(super) fn demote_test(&mut self, site: Interpreter, name: Word, lost: Lost, slots: &[Carried]) {
        let texts = site.names.iter().map(|it| (it.text, it.origin)).collect();
        self.found.undecided.push(Undecided { texts, ..self.undecided(name, lost, slots, site.extent, false) });
    }

    /// What is put into the list or the mapping that `read` gives, as in `load().history.append("paid")`.
    pub(super) fn undecided_additions(
        &mut self,
        name: Word,
        lost: Lost,
        slots: &[Carried],
        read: At,
        context: Context,
    ) {
        for change in self.judge.aside(|judge| judge.uses(read, context, Following::Value)).targets() {
            if let Kind::Store { value, access: Access::Item | Access::Property, .. } = *self.program.kind(change.user)
            {
                let values = self.tracer.eval(change.user.to(value), Context::LIVE);
                self.undecided_write(name, lost, slots, change.user.to(value), &values);
            }
        }
    }

    /// Where the type of the value at `at` was lost, if it was.
    pub(super) fn lost_type(&mut self, at: At) -> Option<Lost> {
        let types = self.tracer.types(at, Context::LIVE, &|typing, env| typing.of(at, env));
        types.iter().find_map(|arm| match self.tracer.typing().ty(arm) {
            Ty::Unknown { at, loss } => Some(Lost { loss, at }),
            Ty::Limit => Some(Lost { loss: Loss::Limit, at }),
            _ => None,
        })
    }

    /// A read is a place only if something tests its value for a string.
    pub(super) fn undecided_read(&mut self, name: Word, lost: Lost, slots: &[Carried], read: At, context: Context) {
        for (test, texts) in named_from(&mut self.judge, read, context) {
            let place = self.undecided(name, lost, slots, self.program.extent(test), false);
            let texts = texts.into_iter().map(|(text, origin)| (text, self.program.extent(origin))).collect();
            self.found.undecided.push(Undecided { texts, ..place });
        }
    }
}
