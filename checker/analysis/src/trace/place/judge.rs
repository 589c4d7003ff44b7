//! What each of a holder's types says of a field that has a slot's name.

use super::{Asked, Holder, Lost, Owners};
use crate::program::At;
use crate::trace::Tracer;
use crate::types::{Loss, Purpose, Reach, Ty, TypeId, Types};
use vocable_ir::*;

impl Tracer<'_> {
    /// Takes one of the holder's types into `owners`.
    pub(super) fn judge(&self, asked: Asked, arm: TypeId, owners: &mut Owners) {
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
                        Ty::Variable(_) | Ty::Unknown { .. } if asked.is_write && matches!(ty, Ty::Fields { .. }) => {
                            _ = owners.lost.get_or_insert(Lost { loss: Loss::Member, at })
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

    pub(super) fn judge_instance(&self, asked: Asked, instance: TypeId, owners: &mut Owners) {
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
        owners.is_met |= self.is_structural(own) && self.is_met_by_a_slot(&classes, asked);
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
        let classes = self.holders_near(asked);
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

    /// The name of the method that `at` is an argument of.
    fn method_given(&self, at: At) -> Option<Word> {
        let module = self.program.module(at.unit);
        module.users(at.node).iter().find_map(|user| match module.kind(*user) {
            Kind::Call(call) if let Kind::Read { key, .. } = module.kind(call.callee) => module.kind(*key).literal(),
            _ => None,
        })
    }

    /// The classes whose field of this name is a slot, in the language and the file of the holder.
    pub(super) fn holders_near(&self, asked: Asked) -> Vec<At> {
        let slots =
            self.slots.fields(asked.name).iter().filter(|it| it.may_be_in(self.program, asked.holder.at().unit));
        slots.flat_map(|slot| slot.of.iter().flatten().copied()).collect()
    }

    /// Whether a class that has the slot also has each field of `classes`, and so can stand for them.
    fn is_met_by_a_slot(&self, classes: &[At], asked: Asked) -> bool {
        let fields = || classes.iter().filter_map(|it| self.program.class(*it)).flat_map(|it| &it.fields);
        self.holders_near(asked)
            .iter()
            .any(|holder| fields().all(|field| self.typing().may_have_field(*holder, field.name)))
    }

    pub(super) fn is_structural(&self, class: At) -> bool {
        self.program.class(class).is_some_and(|it| it.form == Form::Structural)
    }

    fn has_columns(&self, class: At) -> bool {
        self.program.ancestry(class).iter().any(|it| self.program.class(*it).is_some_and(|it| it.intercepts))
    }

    /// False if a literal's other fields rule out this arm of a union, as `{ kind: "a" }` does `kind: "b"`.
    pub(super) fn is_arm_for(&self, class: At, literal: At, name: Word) -> bool {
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
