//! A field's value goes, inside its mapping, to a place that has a type.

use super::{State, Walk};
use crate::program::At;
use crate::trace::{Following, Usage, Use};
use crate::types::{Env, Ty, Types};
use vocable_ir::*;

impl Walk<'_, '_> {
    /// Whether `state` still has the followed field, under its own name.
    pub(super) fn has_field(&self, state: State) -> bool {
        let Following::Field(name) = self.following else { return true };
        state.at == self.origin || state.wraps.iter().flatten().last().is_some_and(|it| it.key == Some(name))
    }

    /// What a loop fills with the entries of the mapping at `at`: `row`, in
    /// `for key, value in at.items(): setattr(row, …)`.
    fn filled_from(&self, at: At) -> Vec<At> {
        let module = self.tracer.program.module(at.unit);
        let target = |node: &NodeId| match *module.kind(*node) {
            Kind::Store { target, key: Some(key), value, .. }
                if module.node(*node).function == module.node(at.node).function =>
            {
                (self.tracer.mapping_of_pair(at.to(key), at.to(value)) == Some(at)).then_some(at.to(target))
            }
            _ => None,
        };
        module.blind_writes.iter().filter_map(target).collect()
    }

    /// Notes the types that are expected of the mapping that has the field. True if they settle what it is.
    pub(super) fn held(&mut self, state: State) -> bool {
        let (at, program) = (state.at, self.tracer.program);
        let targets = if state.wraps[1].is_none() { self.filled_from(at) } else { Vec::new() };
        let mut types = self.tracer.types(at, state.context, &|typing, env| {
            targets.iter().map(|it| typing.holders(*it, env)).collect::<Types>().with(typing.expected(at, env))
        });
        let mut typing = self.tracer.typing();
        let wraps: Vec<_> = state.wraps.iter().flatten().collect();
        let Some((_, outer)) = wraps.split_last() else { return false };
        for wrap in outer {
            let (whole, key) =
                if wrap.shape == Shape::Sequence { (typing.for_list(&types), None) } else { (types, wrap.key) };
            types = typing.expected_part(&whole, key, state.at, Env::EMPTY);
        }
        // Code that is not known may do anything with a mapping, and is not taken to make it an instance.
        let module = program.module(at.unit);
        let is_spread = !targets.is_empty()
            || module.users(state.at.node).iter().any(|user| match module.kind(*user) {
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
