//! The forms of a read from a slot. Each is followed forward to the code that acts on it.

use vocable_semantics::VocabularyId;

use super::{Interpreter, Search};
use crate::ir::*;
use crate::program::At;
use crate::sources::FileId;
use crate::trace::{Context, Following, Holder, Usage};

impl Search<'_> {
    pub(super) fn field_reads(&mut self, file: FileId, name: Word) {
        for access in self.judge.accesses_in(&[file], name).iter() {
            let (read, module) = (access.user, self.program.module(access.user.file));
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
                self.follow(slot.carried.vocabulary, read, &[], access.context);
            }
        }
    }

    pub(super) fn parameter_reads(&mut self, at: At) {
        self.follow(self.slots.parameters[&at].carried.vocabulary, at, &[], Context::ANY);
    }

    pub(super) fn result_reads(&mut self, result: &(At, Vec<Word>)) {
        for call in self.judge.callers(result.0).iter().filter(|it| it.escape().is_none()) {
            self.follow(self.slots.results[result].carried.vocabulary, call.user, &result.1, call.context);
        }
    }

    fn follow(&mut self, vocabulary: VocabularyId, read: At, path: &[Word], context: Context) {
        for found in self.judge.uses_of_part(read, path, context, Following::Value).iter() {
            match (found.usage, self.program.kind(found.user)) {
                // Adding to a list that a slot holds writes the slot.
                (Usage::Target, Kind::Store { key, value, access, .. }) => {
                    let is_position = |key: NodeId| matches!(self.program.kind(found.user.to(key)), Kind::Scalar(_));
                    let is_indexed = *access != Access::Attribute && self.program.is_collection(found.operand());
                    if key.is_none_or(is_position) || is_indexed {
                        self.write(vocabulary, found.user.to(*value), Context::LIVE);
                    }
                }
                _ => self.found.interpreters.extend(Interpreter::at(&mut self.judge, vocabulary, read, found)),
            }
        }
    }
}
