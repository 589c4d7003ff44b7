//! Which units can hold a typed slot.
//!
//! A field such as `kind` is named nearly everywhere. To be known as one class's field, it must be
//! reached from a name that leads to the class: its own, an alias's or a subclass's, or that of a
//! function or field that is annotated with one of those.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use rustc_hash::FxBuildHasher;

use super::Slots;
use crate::parallel;
use crate::program::{At, Program};
use crate::sources::UnitId;
use vocable_ir::*;

/// Through more classes than this, every unit that is left is searched.
const MAX_NESTING: usize = 4;

type Units = BTreeSet<UnitId>;

impl Slots {
    /// The units to search for each field that is a slot.
    pub fn audiences(&self) -> Vec<(Word, Units)> {
        let audience = |&(name, slots): &(&Word, &Vec<super::FieldSlot>)| {
            let mut left: Units = self.program.mentioning(name, Mention::Anyhow).into_iter().inserted();
            if slots.iter().any(|slot| slot.of.is_none()) {
                return (*name, left);
            }
            // A store can find its receiver by tracing, with no annotation.
            let mut found: Units = self.program.mentioning(name, Mention::Assigned).into_iter().inserted();
            for class in slots.iter().flat_map(|slot| slot.of.iter().flatten()) {
                found.extend(self.program.ancestry(*class).iter().map(|it| it.unit).filter(|unit| left.contains(unit)));
                left.retain(|unit| !found.contains(unit));
                found.extend(leading_to(&self.program, &[*class].into_iter().inserted(), &left, MAX_NESTING));
            }
            (*name, found)
        };
        parallel::map(&Vec::from_iter(&self.fields), audience)
    }
}

/// Those of `among` that may have a value whose declared type is one of `classes`, which share a language.
fn leading_to(program: &Program, classes: &BTreeSet<At>, among: &Units, nesting: usize) -> Units {
    let Some(class) = classes.first() else { return Units::new() };
    let language = program.language(class.unit).name();
    let mut left: Units = among.iter().copied().filter(|unit| program.language(*unit).name() == language).inserted();
    if nesting == 0 || left.len() <= 1 {
        return left;
    }
    let mut found = Units::new();
    let (types, functions, members) = Default::default();
    let mut ways = Ways { program, classes, types, functions, members };
    let (mut waiting, mut seen, mut searched) = (Vec::from_iter(classes.iter().map(|it| it.unit)), Units::new(), 0);
    while !waiting.is_empty() {
        program.load(&waiting);
        waiting.drain(..).for_each(|unit| {
            ways.collect(unit);
            seen.insert(unit);
        });
        for name in ways.types.iter().skip(searched) {
            waiting.extend(program.peers_mentioning(class.unit, name, Mention::Anyhow));
        }
        searched = ways.types.len();
        waiting.sort();
        waiting.dedup();
        found.extend(left.extract_if(.., |unit| seen.contains(unit) || waiting.binary_search(unit).is_ok()));
        if left.is_empty() {
            return found;
        }
    }
    for name in &ways.functions {
        found.extend(program.mentioning(name, Mention::Anyhow).into_iter().filter(|unit| left.remove(unit)));
    }
    for (name, holders) in ways.members {
        let naming: Units =
            program.mentioning(&name, Mention::Anyhow).into_iter().filter(|unit| left.contains(unit)).inserted();
        found.extend(leading_to(program, &holders, &naming, nesting - 1).into_iter().filter(|unit| left.remove(unit)));
    }
    found
}

/// The names that lead to some classes.
struct Ways<'p> {
    program: &'p Program,
    classes: &'p BTreeSet<At>,
    types: IndexSet<&'static str, FxBuildHasher>,
    functions: IndexSet<Word>,
    /// Fields and methods, each with the classes that have one.
    members: IndexMap<Word, BTreeSet<At>>,
}

impl Ways<'_> {
    /// Goes by the text of annotations, which needs no other unit.
    fn refers(&self, at: At) -> bool {
        let extent = self.program.extent(at);
        let text = &self.program.sources.file(at.unit).text[extent.span.range()];
        let mut near = self.classes.range(at.to(NodeId(0))..=at.to(NodeId(u32::MAX)));
        near.any(|class| extent.contains(self.program.extent(*class)))
            || words_in(text).any(|(_, name)| self.types.contains(name))
    }

    fn collect(&mut self, unit: UnitId) {
        let (program, module) = (self.program, self.program.module(unit));
        let at = |node| At { unit, node };
        let last = |dotted: Word| word(dotted.rsplit('.').next().unwrap_or_default());
        let mut before = usize::MAX;
        while std::mem::replace(&mut before, self.types.len()) != self.types.len() {
            for definition in &module.definitions {
                let value =
                    if let Kind::Block(items) = module.kind(definition.value) { items.last().copied() } else { None };
                let value = value.unwrap_or(definition.value);
                let is_way = match module.kind(value) {
                    Kind::Class(class) => {
                        self.classes.contains(&at(value))
                            || class.bases.iter().chain(&class.interfaces).any(|base| self.refers(at(*base)))
                    }
                    Kind::Type(_) | Kind::Variable(_) => self.refers(at(value)),
                    Kind::Object(object) => object.validates.is_some() && self.refers(at(value)),
                    _ => false,
                };
                if is_way {
                    self.types.extend(program.other_names(unit, last(definition.name)).iter().map(Word::as_str));
                }
            }
        }
        for function in &module.functions {
            let mut annotations =
                function.parameters.iter().map(|it| it.annotation).chain([function.annotation]).flatten();
            if !annotations.any(|annotation| self.refers(at(annotation))) {
                continue;
            }
            match function.owner.and_then(|owner| Some((at(owner), program.class(at(owner))?))) {
                Some((_, class)) if function.role == Role::Constructor => {
                    self.functions.extend(program.other_names(unit, class.name))
                }
                Some((owner, _)) => drop(self.members.entry(function.name).or_default().insert(owner)),
                None if function.parent == FunctionId::TOP => {
                    self.functions.extend(program.other_names(unit, last(function.symbol)))
                }
                None => {}
            }
        }
        for class in module.ids().map(at) {
            for field in program.class(class).into_iter().flat_map(|class| &class.fields) {
                if field.annotation.is_some_and(|annotation| self.refers(at(annotation))) {
                    self.members.entry(field.name).or_default().insert(class);
                }
            }
        }
    }
}
