//! Which units are searched for each slot.

use super::{FieldSlot, Slots};
use crate::program::{At, Program};
use crate::sources::UnitId;
use vocable_ir::*;

/// The keys of a library's options under which it takes the fields of a row.
pub(crate) const ROW_KEYS: [&str; 4] = ["data", "create", "update", "set"];

impl FieldSlot {
    /// Whether code in `unit` can have this slot, going by its path and its language.
    pub fn may_be_in(&self, program: &Program, unit: UnitId) -> bool {
        let is_peer = |class: &At| program.language(class.unit).name() == program.language(unit).name();
        self.within.as_ref().is_none_or(|globs| globs.matches(&program.sources.file(unit).path))
            && self.of.as_ref().is_none_or(|classes| classes.iter().any(is_peer))
    }
}

impl Slots {
    /// For each field that is a slot, the units that may name it. Where its class `is_closed` to mappings, keys and
    /// keywords count only near the class's name, and the search for copies finds the rest.
    pub fn audiences(&self, mut is_closed: impl FnMut(At) -> bool) -> Vec<(Word, Vec<UnitId>)> {
        let program = &*self.program;
        let mut audience = |name: Word, slot: &FieldSlot| {
            let mut units = program.mentioning(&name, Mention::Member);
            units.retain(|unit| slot.may_be_in(program, *unit));
            if let Some(classes) = slot.of.as_ref().filter(|classes| classes.iter().all(|it| is_closed(*it))) {
                let mut words = program.models(classes[0].unit).library.words(|it| it == Sense::Call(Meaning::Evolve));
                words.extend(classes.iter().filter_map(|it| program.class(*it)).map(|it| it.name.as_str()));
                let index = &program.sources.index;
                if let Some(attributes) = index.find(&name, Mention::Attribute).map(|it| program.with_tops(it)) {
                    units.retain(|it| {
                        attributes.binary_search(it).is_ok() || words.iter().any(|word| index.holds(*it, word))
                    });
                }
            }
            units
        };
        let all = self.fields.iter().map(|(name, slots)| {
            let mut units: Vec<UnitId> = slots.iter().flat_map(|slot| audience(*name, slot)).collect();
            units.sort();
            units.dedup();
            (*name, units)
        });
        all.collect()
    }

    /// Whether the field's name, or a read of it, is an argument or a callback's result, or may be part of one. Or
    /// whether it gives a cell, as in `const { status } = toRefs(order)`.
    pub fn may_hand_on(&self, unit: UnitId, name: Word) -> bool {
        let module = self.program.module(unit);
        let is_result = |exit: NodeId| {
            matches!(module.kind(exit), Kind::Return(_)) && module.function(module.node(exit).function).name.is_empty()
        };
        let is_passed = |node: NodeId, user: NodeId| match module.kind(user) {
            // `row.get("status")` is a read like any other.
            Kind::Call(_) if matches!(module.kind(node), Kind::Text(_)) && module.users(node).len() > 1 => false,
            Kind::Call(call) => call.arguments.iter().any(|it| it.value == node && it.passing == Passing::Position),
            Kind::Return(_) => is_result(user),
            Kind::Object(object) => {
                let is_selected = module.users(user).iter().any(|it| is_result(*it));
                (is_selected || matches!(module.kind(node), Kind::Text(_)))
                    && object.entries.iter().any(|it| it.value() == node)
            }
            _ => false,
        };
        let is_handed = |node: NodeId| module.users(node).iter().any(|user| is_passed(node, *user));
        let is_read = |node: &&NodeId| matches!(module.kind(**node), Kind::Read { .. });
        let is_cell = |read: NodeId| {
            let given = |variable| {
                module
                    .users(read)
                    .iter()
                    .any(|it| matches!(module.kind(*it), Kind::Assign { variable: own, .. } if *own == variable))
            };
            let is_opening = |user: &NodeId| match *module.kind(*user) {
                Kind::Read { target, .. } => matches!(*module.kind(target), Kind::Variable(it) if given(it)),
                _ => false,
            };
            module.spelling(word("value")).iter().any(|key| module.users(*key).iter().any(is_opening))
        };
        module.spelling(name).iter().any(|it| {
            is_handed(*it) || module.users(*it).iter().filter(is_read).any(|it| is_handed(*it) || is_cell(*it))
        })
    }
}
