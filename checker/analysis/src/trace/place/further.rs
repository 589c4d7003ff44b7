//! The searches that place a field where its holder's own types leave room for doubt.

use super::{Asked, Holder, Lost, Owners};
use crate::program::At;
use crate::trace::{Atom, Context, Following, Tracer, Usage};
use crate::types::{Env, Loss, Ty, Types};
use vocable_ir::*;

impl Tracer<'_> {
    /// Where the types of `target` leave room for others, asks what it can hold.
    pub(super) fn look_further(&mut self, asked: Asked, target: At, context: Context, owners: &mut Owners) {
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
            // That not all callers are seen is no reason to doubt the declared type.
            let is_doubted = may_be_given && asked.is_write && passed.lost.is_some_and(|it| it.at != parameter);
            if !passed.classes.is_empty() || passed.lost.is_none() || is_doubted {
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
        // A value that is typed as a list or a tuple is not traced.
        let is_untraced = receivers.is_empty() && !self.typing().of(target, Env::EMPTY).is_empty();
        owners.lost = if receivers.is_open() || is_untraced { owners.lost } else { traced.lost };
    }

    /// A class has the slot of an interface that it does not name, if an instance is made to be one:
    /// `const order: Order = new Draft()`.
    pub(super) fn add_interfaces(&mut self, asked: Asked, holders: &Types, owners: &mut Owners) {
        let mut interfaces = self.holders_near(asked);
        interfaces.retain(|it| self.is_structural(*it));
        if !asked.is_write || interfaces.is_empty() || !owners.classes.is_empty() {
            return;
        }
        let classes = self.typing().classes(holders);
        for class in classes {
            if self.is_structural(class) {
                continue;
            }
            for made in self.aside(|tracer| tracer.constructions(class)).iter().filter(|it| it.escape().is_none()) {
                let mut typing = self.typing();
                let expected = typing.expected(made.user, Env::EMPTY);
                let lineage = expected.iter().map(|it| typing.lineage(it)).collect();
                owners.classes.extend(typing.classes(&lineage).into_iter().filter(|it| interfaces.contains(it)));
            }
        }
    }

    /// Follows a mapping that has no type of its own to the places that give it one: `save(make_draft())`.
    pub(super) fn follow_to_holders(&mut self, asked: Asked, owners: &mut Owners) {
        let value = match (asked.holder, self.program.kind(asked.holder.at())) {
            (Holder::Value { access, .. }, Kind::Store { value, .. }) => Some(access.to(*value)),
            (holder, _) => self.written_sibling(holder.at(), asked.name),
        };
        let Some(value) = value else { return };
        let (mut found, at) = (Owners::default(), asked.holder.at());
        let follow = |tracer: &mut Self| tracer.uses(value, Context::ANY, Following::Field(asked.name));
        let uses = if self.is_unlike(asked) { self.glance(follow) } else { self.ahead(follow) };
        for used in uses.iter() {
            let is_other = |ty: Ty| matches!(ty, Ty::Instance { class, .. } if !self.is_arm_for(class, at, asked.name));
            match used.usage {
                Usage::Held(arm) if is_other(self.typing().ty(arm)) => {}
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
    pub(super) fn is_unlike(&self, asked: Asked) -> bool {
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

    /// If `at` is the row that a lookup tests, or a relation of it: whether that lookup can only be a query's.
    pub(super) fn row_of_query(&self, at: At) -> Option<bool> {
        match *self.program.kind(at) {
            Kind::Read { target, .. } => self.row_of_query(at.to(target)),
            Kind::Typed { annotation, .. } => self.row_of_query(at.to(annotation)),
            Kind::Type(Type::Row { is_certain }) => Some(is_certain),
            _ => None,
        }
    }
}
