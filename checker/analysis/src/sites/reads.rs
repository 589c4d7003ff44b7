//! The forms of a read from a slot. Each is followed forward to the code that acts on it.

use super::{Interpreter, Search};
use crate::program::At;
use crate::slots::Carried;
use crate::sources::UnitId;
use crate::trace::{Context, Following, Holder, Usage};
use vocable_ir::*;

impl Search<'_> {
    pub(super) fn field_reads(&mut self, unit: UnitId, name: Word) {
        for access in self.judge.accesses_in(&[unit], name).iter() {
            let (read, module) = (access.user, self.program.module(access.user.unit));
            let Kind::Read { target, .. } = *module.kind(read.node) else { continue };
            if module.call_of(read.node).is_some() {
                continue;
            }
            let slots = self.judge.slots_at(
                Holder::Value { access: read, target: read.to(target) },
                name,
                access.context,
                true,
            );
            if let Some(slot) = slots.first().filter(|_| self.judge.runs(read, access.context)) {
                self.mark_used(name, &slots, read);
                match slot.carried.is_table {
                    true => self.follow_table(slot.carried, read, access.context),
                    false => self.follow(slot.carried, read, &[], access.context),
                }
            }
        }
    }

    pub(super) fn parameter_reads(&mut self, at: At) {
        self.follow(self.slots.parameters[&at].carried, at, &[], Context::ANY);
    }

    pub(super) fn result_reads(&mut self, result: &(At, Vec<Word>)) {
        let path: Vec<Option<Word>> = result.1.iter().copied().map(Some).collect();
        for call in self.judge.callers(result.0).iter().filter(|it| it.escape().is_none()) {
            self.follow(self.slots.results[result].carried, call.user, &path, call.context);
        }
    }

    /// Whatever goes into a mapping that a slot holds writes the slot, and whatever comes out is a read.
    fn follow_table(&mut self, table: Carried, read: At, context: Context) {
        for change in self.judge.uses_of_part(read, &[], context, Following::Value).targets() {
            match *self.program.kind(change.user) {
                Kind::Store { value, .. } => self.write(table.entry(), change.user.to(value), Context::LIVE),
                Kind::Merge { source, .. } => self.write(table, change.user.to(source), Context::LIVE),
                _ => {}
            }
        }
        self.follow(table.entry(), read, &[None], context);
    }

    fn follow(&mut self, carried: Carried, read: At, path: &[Option<Word>], context: Context) {
        for found in self.judge.uses_of_part(read, path, context, Following::Value).iter() {
            match (found.usage, self.program.kind(found.user)) {
                // Adding to a list that a slot holds writes the slot.
                (Usage::Target, Kind::Store { key, value, access, .. }) => {
                    let is_position = |key: NodeId| matches!(self.program.kind(found.user.to(key)), Kind::Scalar(_));
                    let is_indexed = *access != Access::Attribute && self.program.is_collection(found.operand());
                    if key.is_none_or(is_position) || is_indexed {
                        self.write(carried, found.user.to(*value), Context::LIVE);
                    }
                }
                _ => self.found.interpreters.extend(Interpreter::at(&mut self.judge, carried.vocabulary, read, found)),
            }
        }
    }
}
