//! Which units are searched for each slot.

use super::{FieldSlot, Slots};
use crate::program::{At, Program};
use crate::sources::UnitId;
use vocable_ir::*;

impl FieldSlot {
    /// Whether code in `unit` can have this slot, going by its path and its language.
    pub fn may_be_in(&self, program: &Program, unit: UnitId) -> bool {
        let is_peer = |class: &At| program.language(class.unit).name() == program.language(unit).name();
        self.within.as_ref().is_none_or(|globs| globs.matches(&program.sources.file(unit).path))
            && self.of.as_ref().is_none_or(|classes| classes.iter().any(is_peer))
    }
}

impl Slots {
    /// For each field that is a slot, the units that may name it.
    pub fn audiences(&self) -> impl Iterator<Item = (Word, Vec<UnitId>)> {
        self.fields.iter().map(|(name, slots)| {
            let mut units = self.program.mentioning(name, Mention::Anyhow);
            units.retain(|unit| slots.iter().any(|slot| slot.may_be_in(&self.program, *unit)));
            (*name, units)
        })
    }

    /// Whether `unit` spells the name of a field that is a slot.
    pub fn is_named_in(&self, unit: UnitId) -> bool {
        let module = self.program.module(unit);
        self.fields.keys().any(|name| !module.spelling(*name).is_empty())
    }

    /// The units that may fill a slot of some class without naming the field: those that name the class, and those
    /// that set attributes in bulk.
    pub fn copiers(&self) -> Vec<UnitId> {
        let (program, mut units) = (&*self.program, Vec::new());
        let mut classes: Vec<At> =
            self.fields.values().flatten().flat_map(|slot| slot.of.iter().flatten().copied()).collect();
        classes.sort();
        classes.dedup();
        let mut languages = Vec::new();
        for class in classes {
            let name = program.symbol_at(program.extent(class)).split('.').next().unwrap_or_default();
            units.extend(program.peers_mentioning(class.unit, name, Mention::Anyhow));
            let language = program.language(class.unit).name();
            if !languages.contains(&language) {
                languages.push(language);
                let sets_attributes =
                    |it| matches!(it, Sense::Call(Meaning::Set(Access::Attribute) | Meaning::Merge(Access::Property)));
                let words = program.models(class.unit).library.words(sets_attributes);
                units
                    .extend(words.into_iter().flat_map(|it| program.peers_mentioning(class.unit, it, Mention::Anyhow)));
            }
        }
        units.sort();
        units.dedup();
        units
    }
}
