//! The classifier: whether a field that has a slot's name is that slot, is something else, or is undecided.

mod further;
mod judge;

use super::{Context, Tracer, Values};
use crate::program::At;
use crate::slots::{Carried, FieldSlot};
use crate::types::{Loss, Ty, TypeId, Types};
use vocable_ir::*;

/// What a field belongs to.
#[derive(Clone, Copy)]
pub enum Holder {
    /// An object literal, a call with keywords, or a class body.
    Literal(At),
    /// The value of `target`, as the read or store at `access` finds it.
    Value { access: At, target: At },
}

impl Holder {
    pub fn at(self) -> At {
        let (Holder::Literal(at) | Holder::Value { access: at, .. }) = self;
        at
    }
}

/// Where a type was lost, and why.
#[derive(Clone, Copy)]
pub struct Lost {
    pub loss: Loss,
    pub at: At,
}

impl Lost {
    /// Why the value at `at` has no type, if `ty` says that it has none.
    pub fn of(ty: Ty, at: At) -> Option<Self> {
        match ty {
            Ty::Unknown { at, loss } => Some(Self { loss, at }),
            Ty::Foreign { at, .. } => Some(Self { loss: Loss::Library, at }),
            Ty::Limit => Some(Self { loss: Loss::Limit, at }),
            _ => None,
        }
    }
}

/// With no slot and no doubt, the field is something else.
#[derive(Default)]
pub struct Placement<'p> {
    /// The most specific slots that it is.
    pub slots: Vec<&'p FieldSlot>,
    /// If it is undecided: why, and the slots that it may be.
    pub doubt: Option<(Lost, Vec<&'p FieldSlot>)>,
    /// The literals that a read may also be from, as in `(order ?? { status: "none" }).status`.
    pub literals: Vec<At>,
    /// The strings that the field has in the other arms of a union, where it is no slot.
    pub tags: Values,
    /// It is part of a pattern or a filter, so it tests the slot and writes nothing.
    pub is_test: bool,
}

/// What the types of a holder say of one field.
#[derive(Default)]
struct Owners {
    /// The classes that make it a slot.
    classes: Vec<At>,
    /// The field's annotations in the types where it is no slot.
    others: Vec<At>,
    /// It may also be some other mapping.
    has_other: bool,
    /// It may also be an instance of a class that has a field of its own by this name.
    has_stranger: bool,
    tags: Values,
    is_test: bool,
    lost: Option<Lost>,
    literals: Vec<At>,
    /// The types are only those of the stores in sight.
    is_guess: bool,
    /// Values of other types may fit one of them, as they may an interface.
    is_wide: bool,
    /// A slot's class has all the fields that one of them asks for.
    is_met: bool,
}

/// A field, and how code comes to it.
#[derive(Clone, Copy)]
struct Asked {
    holder: Holder,
    name: Word,
    is_write: bool,
    /// A slot that needs no type takes the field, for the same vocabulary. So a lost type is not worth a search.
    is_covered: bool,
    /// The type is that of a place that the holder's entries go on to.
    is_followed: bool,
}

impl<'p> Tracer<'p> {
    /// What the field `name` is in `holder`. A slot with `when` asks that a sibling field have one of some values. It
    /// is enough that the sibling may have one, unless the answer has to be `certain`.
    pub fn place(&mut self, holder: Holder, name: Word, context: Context, certain: bool) -> Placement<'p> {
        let (program, slots, at) = (self.program, self.slots, holder.at());
        let (mut owners, mut found, mut possible) = (None, Vec::<&FieldSlot>::new(), Vec::new());
        for slot in slots.fields(name).iter().filter(|slot| slot.may_be_in(program, at.unit)) {
            if found.first().is_some_and(|best| best.rank() > slot.rank()) {
                break;
            }
            let is_sure = match &slot.of {
                None => true,
                Some(classes) => {
                    let Owners { classes: own, lost, .. } =
                        owners.get_or_insert_with(|| self.owners(holder, name, context));
                    if lost.is_none() && !classes.iter().any(|it| own.contains(it)) {
                        continue;
                    }
                    lost.is_none()
                }
            };
            if self.has_siblings(holder, slot, context, certain) {
                if is_sure { &mut found } else { &mut possible }.push(slot);
            }
        }
        let Owners { lost, literals, tags, is_test, .. } = owners.unwrap_or_default();
        let doubt = lost.filter(|_| found.is_empty() && !possible.is_empty()).map(|lost| (lost, possible));
        let is_typed = found.first().is_some_and(|slot| slot.of.is_some());
        match is_typed {
            true => Placement { slots: found, doubt, literals, tags, is_test },
            false => Placement { slots: found, doubt, ..Placement::default() },
        }
    }

    /// The slot that the field `name` is in the instances of `class`, as the code at `at` sees it.
    pub fn typed_slot_of(&self, class: At, name: Word, at: At) -> Option<Carried> {
        let instance = self.typing().instance(class);
        self.slot_in(instance, name, at)
    }

    /// The slot that the field `name` is in an instance, as the code at `at` sees it.
    pub(super) fn slot_in(&self, instance: TypeId, name: Word, at: At) -> Option<Carried> {
        let (mut owners, asked) = (
            Owners::default(),
            Asked { holder: Holder::Literal(at), name, is_write: false, is_covered: false, is_followed: false },
        );
        let instances = self.typing().force(instance);
        instances.iter().for_each(|arm| self.judge_instance(asked, arm, &mut owners));
        let fits = |slot: &&FieldSlot| {
            slot.may_be_in(self.program, at.unit)
                && slot.when.is_empty()
                && slot.of.as_ref().is_none_or(|of| of.iter().any(|it| owners.classes.contains(it)))
        };
        self.slots.fields(name).iter().find(fits).map(|slot| slot.carried).filter(|_| owners.lost.is_none())
    }

    fn owners(&mut self, holder: Holder, name: Word, context: Context) -> Owners {
        let (program, at) = (self.program, holder.at());
        let is_write = match holder {
            Holder::Value { access, target } => access != target && !matches!(program.kind(access), Kind::Read { .. }),
            _ => true,
        };
        let slots = || self.slots.fields(name).iter().filter(|slot| slot.may_be_in(program, at.unit));
        let is_covered = slots().any(|plain| {
            plain.of.is_none()
                && plain.when.is_empty()
                && slots().all(|it| {
                    it.carried.vocabulary == plain.carried.vocabulary
                        && it.carried.unknown.is_none()
                        && (it.of.is_none() || it.entry.is_none())
                })
        });
        let (asked, mut owners) = (Asked { holder, name, is_write, is_covered, is_followed: false }, Owners::default());
        if program.class(at).is_some() && is_write {
            let instance = self.typing().instance(at);
            // A serializer's or a factory's body describes the rows of another class.
            let described = self.typing().implied(at, "describes()");
            self.judge_instance(asked, instance, &mut owners);
            for row in described.iter().filter(|_| owners.classes.is_empty()).collect::<Vec<_>>() {
                self.judge_instance(asked, row, &mut owners);
            }
            self.add_interfaces(asked, &instance.into(), &mut owners);
            return Owners { lost: None, ..owners };
        }
        let types = self.holder_types(asked, None, context);
        types.iter().for_each(|arm| self.judge(asked, arm, &mut owners));
        if is_covered && owners.classes.is_empty() {
            return Owners::default();
        }
        if let Holder::Value { target, .. } = holder {
            let is_row = self.row_of_query(target).is_some();
            if is_row {
                // A lookup goes through a relation to any of its rows.
                let relations = types.filter(|it| self.typing().is_modelled(it));
                let rows = self.typing().element(&relations, Part::Elements, target);
                rows.iter().for_each(|arm| self.judge(asked, arm, &mut owners));
            }
            // A list has no such attribute, so either the code fails or its type is wrong. A query's row may have
            // the slot under a name that its type does not show.
            let is_named = matches!(
                program.kind(at),
                Kind::Read { access: Access::Attribute, .. } | Kind::Store { access: Access::Attribute, .. }
            );
            let may_have = |arm: TypeId| {
                let mut typing = self.typing();
                match typing.ty(arm) {
                    Ty::List(_) => !is_named,
                    Ty::Tuple(_) => typing.find(arm, name).is_some(),
                    _ => true,
                }
            };
            if types.filter(may_have).some().is_none() {
                owners.lost = Some(Lost { loss: Loss::Member, at: target });
            }
            self.look_further(asked, target, context, &mut owners);
            if owners.lost.is_none() {
                let before = owners.classes.len();
                self.add_interfaces(asked, &types, &mut owners);
                // The class's own declaration of the field is then no rival to the slot.
                if owners.classes.len() > before && types.len() == 1 {
                    (owners.others, owners.has_stranger) = (Vec::new(), false);
                }
            }
        }
        let is_data = !matches!(program.kind(at), Kind::Store { access: Access::Attribute, .. });
        if is_write && is_data && owners.classes.is_empty() && owners.lost.is_none() {
            self.follow_to_holders(asked, &mut owners);
        }
        if owners.classes.is_empty() && owners.lost.is_some() && self.is_unlike(asked) {
            return Owners::default();
        }
        for annotation in owners.others.iter().filter(|_| !owners.classes.is_empty()) {
            owners.tags.merge(self.allowed_by(*annotation));
        }
        owners.has_other |= owners.tags.is_open() || owners.has_stranger && owners.others.is_empty();
        let vocabulary = |class: &At| self.slots.of_class(*class, name).map(|slot| slot.carried.vocabulary);
        match owners.classes.first().map(vocabulary) {
            Some(first) if owners.has_other || owners.classes.iter().any(|it| vocabulary(it) != first) => {
                owners.lost = Some(Lost { loss: Loss::Mixed, at });
            }
            // Whatever else it may be, this can write the slot.
            Some(_) if is_write => owners.lost = None,
            _ => {}
        }
        owners
    }

    /// With a `parameter`, the types that the holder has when that is what its callers pass.
    fn holder_types(&mut self, asked: Asked, parameter: Option<At>, context: Context) -> Types {
        let (program, at) = (self.program, asked.holder.at());
        let context = if asked.is_covered { Context::SEALED } else { context };
        let types = self.types_with(parameter, at, context, &|typing, env| match asked.holder {
            Holder::Value { target, .. } if asked.is_write => typing.holders(target, env),
            Holder::Value { access, target } => typing.receiver(access, target, env),
            Holder::Literal(_) if matches!(program.kind(at), Kind::Call(_)) => {
                typing.keywords(at, Some(asked.name), env)
            }
            Holder::Literal(_) => typing.wanted(at, env),
        });
        // If a misspelt tag rules out every arm of a union, they all count, so that this field is still checked.
        let is_class = |ty: Ty| matches!(ty, Ty::Instance { .. });
        let typing = self.typing();
        let arms = types.filter(
            |arm| !matches!(typing.ty(arm), Ty::Instance { class, .. } if !self.is_arm_for(class, at, asked.name)),
        );
        if typing.has(&arms, is_class) { arms } else { types }
    }
}
