//! The writes of a form or a serializer, which fills a model's fields from a request.
//!
//! A table gives such a class the members `accepts()` and `refuses()`, which list fields. It gives a view `submits()`,
//! which is the form that it hands its requests to.

use super::Search;
use super::copies::Filled;
use crate::program::At;
use crate::trace::{Context, Selector, Values};
use crate::types::{Env, Ty, Types};
use vocable_ir::*;

/// A method with one of these before a field's name gives the field's value.
const HOOKS: [&str; 2] = ["validate_", "clean_"];

impl Search<'_> {
    pub(super) fn form(&mut self, class: At) {
        let accepted = self.tracer.typing().implied(class, "accepts()");
        if accepted.is_empty() {
            return;
        }
        let [rows, refused] = ["instance", "refuses()"].map(|it| self.tracer.typing().implied(class, it));
        for slot in self.slots_of(&rows, class) {
            let is_open = self.lists(&accepted, slot.name).unwrap_or(true)
                && self.lists(&refused, slot.name) != Some(true)
                && self.is_submitted(class);
            if is_open {
                self.submitted(class, slot);
            }
        }
    }

    /// Whether the lists of these types have `name`, unless they are not spelt out.
    fn lists(&mut self, types: &Types, name: Word) -> Option<bool> {
        let list = |arm| if let Ty::Literal { at, .. } = self.tracer.typing().ty(arm) { Some(at) } else { None };
        let lists: Vec<At> = types.iter().filter_map(list).collect();
        let names: Values =
            lists.iter().map(|it| self.tracer.written_part(*it, Context::ANY, Selector::Values)).collect();
        let has_it = names.iter().any(|it| it.text() == Some(name));
        (has_it || lists.len() == types.len() && !names.is_open()).then_some(has_it)
    }

    /// Whether some code gives the form data to take in, and not only rows to show.
    fn is_submitted(&mut self, form: At) -> bool {
        let (program, mut typing) = (self.program, self.tracer.typing());
        let name = program.class(form).map(|it| it.name).unwrap_or_default();
        let units = program.peers_mentioning(form.unit, &name, Mention::Anyhow).into_iter();
        units.flat_map(|unit| program.module(unit).ids().map(move |node| At { unit, node })).any(|at| {
            let given = match program.kind(at) {
                Kind::Class(_) => typing.implied(at, "submits()"),
                Kind::Call(call) if typing.classes_of(at.to(call.callee)).contains(&form) => {
                    let taken: Types =
                        program.arguments(at).map(|it| typing.expected_by(at, it.value, Env::EMPTY)).collect();
                    taken.filter(|it| matches!(typing.ty(it), Ty::Fields { .. }))
                }
                _ => return false,
            };
            typing.classes(&given).contains(&form)
        })
    }

    /// Makes a site of what a request can put into the slot, unless the model's own choices check it.
    fn submitted(&mut self, form: At, slot: Filled) {
        let program = self.program;
        let field = |class: At, name: Word| {
            let own = |it: At| Some((it, program.class(it)?.fields.iter().find(|field| field.name == name)?));
            program.ancestry(class).into_iter().find_map(own)
        };
        let Some((holder, declared)) = field(form, slot.name).or_else(|| field(slot.class, slot.name)) else { return };
        if program.module(holder.unit).shielded.contains(&declared.key) {
            return;
        }
        let (meta, is_own) = (field(form, word("Meta")), field(form, slot.name).is_some());
        let at = if is_own { holder.to(declared.key) } else { meta.map_or(form, |(it, meta)| it.to(meta.key)) };
        let input = Values::unknown(Reason::ExternalInput, at);
        let values = declared.annotation.map_or(input.clone(), |it| self.tracer.narrowed_to(holder.to(it), input, at));
        let hook = HOOKS.iter().find_map(|it| field(form, word(&format!("{it}{}", slot.name))));
        match hook.and_then(|(class, method)| Some(class.to(method.value?))).filter(|_| values.is_open()) {
            Some(method) => {
                self.tracer.returns(method).into_iter().for_each(|(_, it)| self.write(slot.carried, it, Context::LIVE))
            }
            None if is_own || values.is_open() => self.fill(slot, at, &values),
            None => {}
        }
    }
}
