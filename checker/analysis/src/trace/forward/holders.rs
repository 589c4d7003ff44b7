//! A field's value goes, inside its mapping, to a place that has a type.

use super::{State, Walk};
use crate::trace::{Following, Usage, Use};
use crate::types::{Env, Ty};
use vocable_ir::*;

impl Walk<'_, '_> {
    /// Whether `state` still has the followed field, under its own name.
    pub(super) fn has_field(&self, state: State) -> bool {
        let Following::Field(name) = self.following else { return true };
        state.at == self.origin || state.wraps.iter().flatten().last().is_some_and(|it| it.key == Some(name))
    }

    /// Notes the types that are expected of the mapping that has the field. True if they settle what it is.
    pub(super) fn held(&mut self, state: State) -> bool {
        let mut typing = self.tracer.typing();
        let mut types = typing.expected(state.at, Env::EMPTY);
        let wraps: Vec<_> = state.wraps.iter().flatten().collect();
        let Some((_, outer)) = wraps.split_last() else { return false };
        for wrap in outer {
            types =
                typing.expected_part(&types, wrap.key.filter(|_| wrap.shape != Shape::Sequence), state.at, Env::EMPTY);
        }
        // Code that is not known may do anything with a mapping, and is not taken to make it an instance.
        let module = self.tracer.program.module(state.at.unit);
        let is_spread = module.users(state.at.node).iter().any(|user| match module.kind(*user) {
            Kind::Call(call) => {
                call.arguments.iter().any(|it| it.value == state.at.node && it.passing == Passing::Keywords)
            }
            kind => matches!(kind, Kind::Merge { .. }),
        });
        let types = types
            .filter(|it| is_spread && outer.is_empty() || !matches!(typing.ty(it), Ty::Unknown { .. } | Ty::Limit));
        types.iter().for_each(|it| self.found.add(Use::plain(state.at, state.at.node, Usage::Held(it))));
        let Following::Field(name) = self.following else { return false };
        typing.classes(&types).into_iter().any(|class| self.tracer.slots.of_class(class, name).is_some())
    }
}
