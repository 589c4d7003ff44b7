//! The classifier: whether a field that has a slot's name is that slot, is something else, or is undecided.

use super::{Atom, Context, Following, Tracer, Usage, Values};
use crate::program::At;
use crate::slots::{Carried, FieldSlot};
use crate::types::{Env, Loss, Purpose, Reach, Ty, TypeId, Types};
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
        let is_write = !matches!(holder, Holder::Value { access, target } if access == target || matches!(program.kind(access), Kind::Read { .. }));
        let slots = || self.slots.fields(name).iter().filter(|slot| slot.may_be_in(program, at.unit));
        let is_covered = slots().any(|plain| {
            plain.of.is_none()
                && plain.when.is_empty()
                && slots().all(|it| {
                    it.carried.vocabulary == plain.carried.vocabulary && (it.of.is_none() || it.entry.is_none())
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
            // A list has no such attribute, so either the code fails or its type is wrong.
            let is_named = matches!(
                program.kind(at),
                Kind::Read { access: Access::Attribute, .. } | Kind::Store { access: Access::Attribute, .. }
            );
            if types.filter(|it| !is_named || !matches!(self.typing().ty(it), Ty::List(_))).some().is_none() {
                owners.lost = Some(Lost { loss: Loss::Member, at: target });
            }
            self.look_further(asked, target, context, &mut owners);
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

    /// Takes one of the holder's types into `owners`.
    fn judge(&self, asked: Asked, arm: TypeId, owners: &mut Owners) {
        let (program, at, ty) = (self.program, asked.holder.at(), self.typing().ty(arm));
        let access = match (asked.holder, program.kind(at)) {
            (Holder::Value { access, target }, _) if access == target => Access::Property,
            (Holder::Value { .. }, Kind::Read { access, .. } | Kind::Store { access, .. }) => *access,
            // A mapping that is given for an instance is there to be made into one.
            (_, Kind::Object(object)) if object.shape == Shape::Mapping && !matches!(ty, Ty::Instance { .. }) => {
                Access::Item
            }
            _ => Access::Property,
        };
        let inner = match ty {
            // `order["status"]` is no attribute, and a mapping is no instance.
            Ty::Instance { class, .. } if access == Access::Item && !self.is_structural(class) => return,
            Ty::Instance { .. } => return self.judge_instance(asked, arm, owners),
            Ty::Fields { of, purpose: Purpose::Tests } => {
                // The keywords of a lookup are tests already.
                let is_lookup = matches!(program.kind(at), Kind::Call(_)) && !asked.is_followed;
                let rows = if is_lookup { Types::default() } else { self.typing().force(of) };
                owners.is_test = true;
                return rows.iter().for_each(|row| self.judge_instance(asked, row, owners));
            }
            Ty::Fields { .. } if access == Access::Attribute && program.language(at.unit).traits().has_open_modules => {
                return;
            }
            Ty::Fields { of, .. } | Ty::Class(of) => {
                let instances = self.typing().force(of);
                for instance in instances.iter() {
                    let own = self.typing().ty(instance);
                    match own {
                        // Only in a query does `Order.status` stand for that field of every row.
                        Ty::Instance { class, .. }
                            if matches!(ty, Ty::Class(_)) && !asked.is_write && !self.has_columns(class) => {}
                        Ty::Instance { .. } => self.judge_instance(asked, instance, owners),
                        Ty::Foreign { at, .. } if asked.is_write => {
                            _ = owners.lost.get_or_insert(Lost { loss: Loss::Library, at })
                        }
                        _ => self.judge(asked, instance, owners),
                    }
                }
                return;
            }
            Ty::Variable(_) => {
                owners.is_wide = true;
                let bound = self.typing().bound_of(arm);
                // What a literal is given to as any type at all keeps the type that it has.
                match (bound, asked.holder) {
                    (Some(bound), _) => bound,
                    (None, Holder::Literal(at)) if !matches!(program.kind(at), Kind::Call(_)) => return,
                    (None, _) => self.typing().bounds(arm, at),
                }
            }
            Ty::Literal { at, env } => {
                let wanted = self.typing().wanted(at, env);
                let wanted = wanted.filter(|it| matches!(self.typing().ty(it), Ty::Instance { .. }));
                let before = owners.classes.len();
                wanted.iter().filter(|_| !asked.is_write).for_each(|arm| self.judge(asked, arm, owners));
                return owners.literals.extend((owners.classes.len() == before).then_some(at));
            }
            Ty::Guess => return owners.is_guess = true,
            // `SetStateAction<Order>` is an `Order`, among other things.
            Ty::Library { .. } if self.typing().is_modelled(arm) => {
                let bases = self.typing().lineage(arm);
                bases.filter(|it| matches!(self.typing().ty(it), Ty::Instance { .. } | Ty::Fields { .. }))
            }
            _ => {
                owners.lost = owners.lost.or_else(|| self.loss(asked, arm, access));
                owners.has_other |= !asked.is_write && matches!(ty, Ty::Table(_) | Ty::Input { .. });
                return;
            }
        };
        inner.iter().for_each(|arm| self.judge(asked, arm, owners));
    }

    fn judge_instance(&self, asked: Asked, instance: TypeId, owners: &mut Owners) {
        let (program, name, lineage) = (self.program, asked.name, self.typing().lineage_with(instance, asked.name));
        let classes = self.typing().classes(&lineage);
        let has_field = |class: At| program.class(class).is_some_and(|it| it.fields.iter().any(|it| it.name == name));
        // A type that declares the field anew, or leaves it out, does not inherit the slot.
        let hides = |it: At| {
            self.is_structural(it) && program.class(it).is_some_and(|own| own.name.is_empty()) && has_field(it)
        };
        let nearest = classes.iter().copied().find(|it| self.slots.of_class(*it, name).is_some() || hides(*it));
        if let Some(declaring) = nearest.filter(|it| self.slots.of_class(*it, name).is_some()) {
            return owners.classes.push(declaring);
        }
        let Some(own) = classes.first().copied() else { return };
        owners.is_wide |= self.is_structural(own);
        owners.is_met |= self.is_structural(own) && !asked.is_write && self.is_met_by_a_slot(&classes, name);
        let other = classes.iter().map(|it| program.annotations(*it, name)).find(|it| !it.is_empty());
        // Subclasses inherit what their base writes, unless both declare the field.
        let inherits = |heir: &At| {
            asked.is_write
                && program.ancestry(*heir).contains(&own)
                && (other.is_none() || !has_field(*heir) && !self.is_structural(own))
        };
        let before = owners.classes.len();
        owners
            .classes
            .extend(self.slots.fields(name).iter().flat_map(|slot| slot.of.iter().flatten().copied()).filter(inherits));
        owners.has_stranger |=
            owners.classes.len() == before && !self.is_structural(own) && classes.iter().any(|it| has_field(*it));
        // In Rust, a field that a struct lacks is one of what it dereferences to.
        if other.is_none()
            && program.language(own.unit).traits().enforces_types
            && matches!(asked.holder, Holder::Value { .. })
        {
            let targets = self.typing().dereferenced(instance, asked.holder.at());
            return targets.iter().filter(|it| !lineage.contains(*it)).for_each(|arm| self.judge(asked, arm, owners));
        }
        if let Some(other) = other {
            return owners.others.extend(other.into_iter().filter(|_| owners.classes.len() == before));
        }
        for base in lineage.iter().filter(|_| self.is_structural(own)) {
            owners.lost = owners.lost.or_else(|| self.loss(Asked { is_write: false, ..asked }, base, Access::Property));
        }
    }

    /// Why a value of this type may be one that has the slot, if nothing says that it is not.
    fn loss(&self, asked: Asked, arm: TypeId, access: Access) -> Option<Lost> {
        let (program, mut typing) = (self.program, self.typing());
        let is_literal = matches!(asked.holder, Holder::Literal(_));
        let classes = self.slots.fields(asked.name).iter().flat_map(|slot| slot.of.iter().flatten().copied());
        let classes: Vec<At> = classes.collect();
        // A mapping has the slot only if a library makes an instance of it.
        let is_keyed = match program.kind(asked.holder.at()) {
            Kind::Object(_) => true,
            Kind::Read { .. } if program.language(asked.holder.at().unit).traits().enforces_types => {
                program.module(asked.holder.at().unit).modelling(asked.holder.at().node).is_some()
            }
            _ => access == Access::Item,
        };
        let is_mapping = is_keyed && !classes.iter().any(|it| self.is_structural(*it));
        let at = match typing.ty(arm) {
            _ if is_mapping && !is_literal || asked.is_covered => return None,
            Ty::Limit => return Some(Lost { loss: Loss::Limit, at: asked.holder.at() }),
            Ty::Unknown { loss: Loss::Any, .. }
                if is_literal && !matches!(program.kind(asked.holder.at()), Kind::Call(_)) =>
            {
                return None;
            }
            Ty::Unknown { at, loss } => {
                // `row.model_copy(update={…})` is what it looks like, if the slot's class has that method.
                let method = self.method_given(asked.holder.at());
                let is_its = |class: &At| method.is_some_and(|it| !typing.implied(*class, &it).is_empty());
                return (!is_mapping || classes.iter().any(is_its)).then_some(Lost { loss, at });
            }
            Ty::Named { at, .. } => return (asked.is_write && !is_literal).then_some(Lost { loss: Loss::Library, at }),
            Ty::Foreign { at, .. } if asked.is_write && !is_literal && !typing.is_constructed(at) => {
                return Some(Lost { loss: Loss::Library, at });
            }
            Ty::Foreign { at, .. } => at,
            Ty::Library { at, .. } if !typing.is_modelled(arm) => at,
            _ => return None,
        };
        match typing.reach(&arm.into(), &classes) {
            Reach::Never => None,
            Reach::Through(_) if is_literal => None,
            Reach::Through(lost) if let Ty::Unknown { at, loss } = typing.ty(lost) => Some(Lost { loss, at }),
            Reach::Through(_) | Reach::Maybe => Some(Lost { loss: Loss::Library, at }),
        }
    }

    /// Where the types of `target` leave room for others, asks what it can hold.
    fn look_further(&mut self, asked: Asked, target: At, context: Context, owners: &mut Owners) {
        // A cast silences the compiler, and the object is what it was.
        if asked.is_write && owners.classes.is_empty() && self.is_cast(target) {
            let (types, mut uncast) = (self.typing().of(self.source(target), Env::EMPTY), Owners::default());
            types.iter().for_each(|arm| self.judge(asked, arm, &mut uncast));
            if !uncast.classes.is_empty() {
                *owners = uncast;
            }
        }
        let is_open = asked.is_write && owners.classes.is_empty();
        let may_be_given = owners.is_met && owners.classes.is_empty();
        if let Some(parameter) =
            self.root_parameter(target).filter(|_| owners.is_wide && (is_open || owners.lost.is_some()) || may_be_given)
        {
            let mut passed = Owners::default();
            self.holder_types(asked, Some(parameter), context)
                .iter()
                .for_each(|arm| self.judge(asked, arm, &mut passed));
            if !passed.classes.is_empty() || passed.lost.is_none() {
                *owners = passed;
            }
        }
        if owners.lost.is_none() && !(owners.is_guess && is_open) {
            return;
        }
        if let Some(is_certain) = self.row_of_query(target) {
            let columns = self.program.columns(target, asked.name);
            if is_certain && columns.iter().all(|it| self.slots.of_class(*it, asked.name).is_some()) {
                *owners = Owners { classes: columns.to_vec(), ..Owners::default() };
            }
            return;
        }
        let (receivers, mut traced) = (self.likely_receivers(target, context), Owners::default());
        for atom in receivers.iter() {
            let types = match atom {
                Atom::Instance { class, .. } => self.typing().instance(class).into(),
                Atom::Class { at, .. } | Atom::Object { at, .. } => self.typing().holders(at, Env::EMPTY),
                _ => continue,
            };
            types.iter().for_each(|arm| self.judge(asked, arm, &mut traced));
        }
        owners.classes.extend(traced.classes);
        owners.literals.extend(traced.literals);
        owners.others.extend(traced.others);
        owners.lost = if receivers.is_open() { owners.lost } else { traced.lost };
    }

    /// Follows a mapping that has no type of its own to the places that give it one: `save(make_draft())`.
    fn follow_to_holders(&mut self, asked: Asked, owners: &mut Owners) {
        let value = match (asked.holder, self.program.kind(asked.holder.at())) {
            (Holder::Value { access, .. }, Kind::Store { value, .. }) => Some(access.to(*value)),
            (holder, _) => self.written_sibling(holder.at(), asked.name),
        };
        let Some(value) = value else { return };
        let (mut found, at) = (Owners::default(), asked.holder.at());
        let follow = |tracer: &mut Self| tracer.uses(value, Context::ANY, Following::Field(asked.name));
        let uses = if self.is_unlike(asked) { self.glance(follow) } else { self.ahead(follow) };
        for used in uses.iter() {
            match used.usage {
                Usage::Held(arm) if matches!(self.typing().ty(arm), Ty::Instance { class, .. } if !self.is_arm_for(class, at, asked.name)) =>
                    {}
                Usage::Held(arm) => {
                    self.judge(Asked { holder: Holder::Literal(at), is_followed: true, ..asked }, arm, &mut found)
                }
                Usage::Escape(_) => _ = found.lost.get_or_insert(Lost { loss: Loss::Limit, at: used.user }),
                _ => {}
            }
        }
        // What has been given some other type keeps it, unless it is seen to reach the slot's.
        let is_typed = !found.others.is_empty() || !owners.others.is_empty();
        *owners = Owners {
            others: Vec::new(),
            has_other: false,
            has_stranger: false,
            lost: found.lost.filter(|_| !is_typed),
            ..found
        };
    }

    /// Whether the holder's other fields show that it has none of the slot's types. In `event.key === "Tab"`, the same
    /// function's `event.preventDefault()` does. For a literal, most of its other keys have to.
    fn is_unlike(&self, asked: Asked) -> bool {
        let (program, at) = (self.program, asked.holder.at());
        let module = program.module(at.unit);
        let keys: Vec<NodeId> = match (asked.holder, module.kind(at.node)) {
            (Holder::Literal(_), Kind::Object(object)) if object.shape != Shape::Sequence => {
                object.entries.iter().filter_map(|it| it.key()).collect()
            }
            (Holder::Value { target, .. }, Kind::Read { .. })
                if let Some(assignment) = module.sole_assignment(target.node) =>
            {
                let reads = module.flow.def_of(assignment).map(|it| module.flow.reads(it)).unwrap_or_default();
                let key = |read: NodeId, user: &NodeId| match *module.kind(*user) {
                    Kind::Read { target, key, access: Access::Attribute, .. } if target == read => Some(key),
                    _ => None,
                };
                reads
                    .into_iter()
                    .flat_map(|read| module.users(read).iter().filter_map(move |user| key(read, user)))
                    .collect()
            }
            _ => return false,
        };
        let names: Vec<Word> =
            keys.into_iter().filter_map(|it| module.kind(it).literal()).filter(|it| *it != asked.name).collect();
        let slots = self.slots.fields(asked.name).iter().filter(|slot| slot.may_be_in(program, at.unit));
        slots.flat_map(|slot| slot.of.iter().flatten()).all(|class| {
            let shared = names.iter().filter(|name| self.typing().may_have_field(*class, **name)).count();
            (self.is_structural(*class) || matches!(asked.holder, Holder::Literal(_)))
                && if asked.is_write { 2 * shared < names.len() } else { shared == 0 && !names.is_empty() }
        })
    }

    /// Whether a cast or an annotation lies between `at` and its source.
    fn is_cast(&self, at: At) -> bool {
        let module = self.program.module(at.unit);
        let inner = |node: &NodeId| match *module.kind(*node) {
            Kind::Variable(_) => module.sole_assignment(*node).filter(|it| it < node),
            Kind::Assign { value, .. } | Kind::Await(value) => Some(value),
            _ => None,
        };
        std::iter::successors(Some(at.node), inner).any(|node| match *module.kind(node) {
            Kind::Assign { variable, value } => {
                module.variable(variable).annotation.is_some() && !matches!(module.kind(value), Kind::Parameter(_))
            }
            ref kind => matches!(kind, Kind::Typed { .. }),
        })
    }

    /// The parameter that `at` is, or is a part of.
    fn root_parameter(&self, mut at: At) -> Option<At> {
        loop {
            at = self.source(at);
            at.node = match *self.program.kind(at) {
                Kind::Parameter(_) => return Some(at),
                Kind::Read { target: whole, .. } | Kind::View { of: whole, .. } => whole,
                _ => return None,
            };
        }
    }

    /// The name of the method that `at` is an argument of.
    fn method_given(&self, at: At) -> Option<Word> {
        let module = self.program.module(at.unit);
        module.users(at.node).iter().find_map(|user| match module.kind(*user) {
            Kind::Call(call) if let Kind::Read { key, .. } = module.kind(call.callee) => module.kind(*key).literal(),
            _ => None,
        })
    }

    /// If `at` is the row that a lookup tests, or a relation of it: whether that lookup can only be a query's.
    fn row_of_query(&self, at: At) -> Option<bool> {
        match *self.program.kind(at) {
            Kind::Read { target, .. } => self.row_of_query(at.to(target)),
            Kind::Typed { annotation, .. } => self.row_of_query(at.to(annotation)),
            Kind::Type(Type::Row { is_certain }) => Some(is_certain),
            _ => None,
        }
    }

    /// Whether a class that has the slot `name` also has each field of `classes`, and so can stand for them.
    fn is_met_by_a_slot(&self, classes: &[At], name: Word) -> bool {
        let fields = || classes.iter().filter_map(|it| self.program.class(*it)).flat_map(|it| &it.fields);
        let mut holders = self.slots.fields(name).iter().flat_map(|slot| slot.of.iter().flatten());
        holders.any(|holder| fields().all(|field| self.typing().may_have_field(*holder, field.name)))
    }

    fn is_structural(&self, class: At) -> bool {
        self.program.class(class).is_some_and(|it| it.form == Form::Structural)
    }

    fn has_columns(&self, class: At) -> bool {
        self.program.ancestry(class).iter().any(|it| self.program.class(*it).is_some_and(|it| it.intercepts))
    }

    /// False if a literal's other fields rule this arm of a union out, as `{ kind: "a", … }` does one with `kind: "b"`.
    fn is_arm_for(&self, class: At, literal: At, name: Word) -> bool {
        let program = self.program;
        let Kind::Object(object) = program.kind(literal) else { return true };
        object.entries.iter().all(|entry| {
            let key = entry.key().and_then(|key| program.literal(literal.to(key))).filter(|key| *key != name);
            let (Some(key), Kind::Text(text)) = (key, program.kind(literal.to(entry.value()))) else { return true };
            let mut types = program.annotations(class, key).into_iter().flat_map(|it| program.meanings(it)).peekable();
            types.peek().is_none()
                || types.any(|it| !matches!(program.kind(it), Kind::Type(Type::Literal(own)) if own != text))
        })
    }
}
