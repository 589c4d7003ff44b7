//! The writes that only the type of their place shows: `setValue("status", "paid")`, or `queue.put("paid")` for a queue
//! that is declared to hold an owner's type.

use super::Search;
use crate::program::At;
use crate::sources::UnitId;
use crate::trace::Context;
use crate::types::Env;
use vocable_ir::*;

impl Search<'_> {
    /// The arguments that a library writes into the field `name` of some record, which the code names by a string.
    pub(super) fn writes_by_name(&mut self, unit: UnitId, name: Word) {
        let module = self.program.module(unit);
        let is_named = |text: &NodeId| {
            module.users(*text).iter().any(|user| {
                matches!(module.kind(*user), Kind::Call(_) | Kind::Object(_)) && !module.kind(*user).has_key(*text)
            })
        };
        if !module.spelling(name).iter().any(is_named) {
            return;
        }
        for call in module.ids().map(|node| At { unit, node }) {
            let Kind::Call(written) = module.kind(call.node) else { continue };
            let Some(last) = written.arguments.last().filter(|_| self.tracer.typing().calls_a_model(call)) else {
                continue;
            };
            let types = self.tracer.typing().expected_by(call, last.value, Env::EMPTY);
            if let Some(carried) =
                self.tracer.slot_of_types(&types, call).filter(|_| self.tracer.typing().is_field(&types, name))
            {
                self.write(carried, call.to(last.value), Context::LIVE);
            }
        }
    }

    /// The strings that are spelt where a container is declared to hold an owner's type. What is read from such a
    /// container is traced as from any other, so nothing else that goes into it has to be a site.
    pub(super) fn typed_elements(&mut self, unit: UnitId) {
        let module = self.program.module(unit);
        for at in module.ids().filter(|it| matches!(module.kind(*it), Kind::Text(_))).map(|node| At { unit, node }) {
            if !self.is_put_away(at, 1) {
                continue;
            }
            let types = self.tracer.typing().expected(at, Env::EMPTY);
            let carried = |arm| self.slots.carried_by(self.tracer.typing().mark(arm)?);
            if let [Some(carried)] = types.iter().map(carried).collect::<Vec<_>>()[..] {
                self.write(carried, at, Context::LIVE);
            }
        }
    }

    /// Whether a value is stored or is given to a method, on its own or inside so many literals.
    fn is_put_away(&self, at: At, nesting: usize) -> bool {
        let module = self.program.module(at.unit);
        module.users(at.node).iter().any(|user| match module.kind(*user) {
            Kind::Store { value, access, .. } => *value == at.node && *access != Access::Attribute,
            Kind::Call(call) => {
                call.model.is_none()
                    && self.program.receiver(at.to(*user)).is_some()
                    && !module.kind(*user).has_key(at.node)
            }
            Kind::Object(object) if object.shape == Shape::Sequence => {
                nesting > 0 && self.is_put_away(at.to(*user), nesting - 1)
            }
            _ => false,
        })
    }
}
