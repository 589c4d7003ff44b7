//! The forms of a read from a slot. Each is followed forward to the code that acts on it.

use rustc_hash::FxHashSet;

use super::{Interpreter, Search};
use crate::program::At;
use crate::slots::{Carried, FieldSlot, SignatureSlot};
use crate::sources::UnitId;
use crate::trace::{Context, Following, Holder, Placement, Usage};
use crate::types::{Env, Ty};
use vocable_ir::*;

const AFFIX_TESTS: [&str; 6] = ["startswith", "endswith", "startsWith", "endsWith", "starts_with", "ends_with"];

impl Search<'_> {
    pub(super) fn field_reads(&mut self, unit: UnitId, name: Word) {
        for access in self.judge.accesses_in(&[unit], name).iter() {
            let (read, module) = (access.user, self.program.module(access.user.unit));
            let Kind::Read { target, .. } = *module.kind(read.node) else { continue };
            if module.call_of(read.node).is_some() {
                continue;
            }
            let holder = Holder::Value { access: read, target: read.to(target) };
            let Placement { slots, doubt, .. } = self.judge.place(holder, name, access.context, true);
            let is_decided = doubt.is_none();
            if let Some((lost, possible)) = doubt.filter(|_| self.judge.runs(read, access.context)) {
                let lists = possible.iter().filter(|it| self.holds_many(it, name, read));
                let lists = Vec::from_iter(lists.map(|it| it.carried));
                let possible = Vec::from_iter(possible.iter().map(|it| it.carried));
                self.undecided_read(name, lost, &possible, read, access.context);
                self.translated_undecided(&possible, read);
                for default in self.defaults(read) {
                    let values = self.tracer.eval(default, Context::LIVE).filter(|it| !it.is_open());
                    self.undecided_write(name, lost, &possible, default, &values);
                }
                if !lists.is_empty() {
                    self.undecided_additions(name, lost, &lists, read, access.context);
                }
            }
            // A query's row has the column under the field's name.
            if let Some(carried) = (slots.is_empty() && is_decided).then(|| self.judge.typed_slot(read)).flatten() {
                self.follow(carried, read, &[], access.context);
            }
            if let Some(slot) = slots.first().filter(|_| self.judge.runs(read, access.context)) {
                self.mark_used(name, &slots, read);
                match slot.carried.is_table {
                    true => self.follow_table(slot.carried, read, access.context),
                    false => self.follow(slot.carried, read, &[], access.context),
                }
                for default in self.defaults(read).into_iter().filter(|_| slot.of.is_some()) {
                    self.write(slot.carried, default, Context::LIVE);
                }
            }
        }
        self.typed_reads(unit, name);
    }

    /// Whether a slot is declared to hold a list or a mapping of values.
    fn holds_many(&self, slot: &FieldSlot, name: Word, at: At) -> bool {
        let mut typing = self.judge.typing();
        slot.of.iter().flatten().any(|class| {
            let holder = typing.instance(*class).into();
            let types = typing.member(&holder, name, Access::Attribute, at, Env::EMPTY);
            typing.has(&types, |it| matches!(it, Ty::List(_) | Ty::Table(_)))
        })
    }

    /// The default in `const { size = "small" } = props` is what the slot holds when it is left out.
    fn defaults(&self, read: At) -> Vec<At> {
        let module = self.program.module(read.unit);
        let default = |user: &NodeId| match *module.kind(*user) {
            Kind::Logic { operator: Logic::Default(_), left, right } if left == read.node => Some(read.to(right)),
            _ => None,
        };
        module.users(read.node).iter().filter(|it| module.modelling(**it).is_none()).filter_map(default).collect()
    }

    /// The values that a library takes from the slot by the field's name, as `form.watch("status")` does.
    fn typed_reads(&mut self, unit: UnitId, name: Word) {
        let module = self.program.module(unit);
        if !self.slots.may_hand_on(unit, name) {
            return;
        }
        let spelling = module.spelling(name).iter().map(|it| module.node(*it).function);
        let functions: FxHashSet<FunctionId> = spelling.flat_map(|it| [it, module.function(it).parent]).collect();
        let is_near = |node: NodeId| {
            let own = module.node(node).function;
            functions.contains(&own) || functions.contains(&module.function(own).parent)
        };
        let is_given = |node: &NodeId| match module.kind(*node) {
            Kind::Assign { value, .. } => {
                !matches!(module.kind(*value), Kind::Object(_) | Kind::Function(_) | Kind::Import { .. })
            }
            Kind::Test { test: Test::Equals | Test::Coerced | Test::Within, subject, .. } => {
                matches!(module.kind(*subject), Kind::Call(_) | Kind::Read { .. } | Kind::Await(_))
            }
            _ => false,
        };
        for node in module.ids().filter(is_given).filter(|it| is_near(*it)) {
            let (Kind::Assign { value, .. } | Kind::Test { subject: value, .. }) = *module.kind(node) else { continue };
            let at = At { unit, node: value };
            let is_direct =
                matches!(module.kind(value), Kind::Read { key, .. } if module.kind(*key).literal() == Some(name));
            if let Some(carried) = (!is_direct).then(|| self.judge.typed_slot(at)).flatten() {
                self.follow(carried, at, &[], Context::ANY);
            }
        }
    }

    pub(super) fn parameter_reads(&mut self, at: At) {
        if let Kind::Parameter(_) = self.program.kind(at) {
            self.follow(self.slots.parameters[&at].carried, at, &[], Context::ANY);
        }
    }

    pub(super) fn result_reads(&mut self, result: &(At, Vec<Word>)) {
        let path: Vec<Option<Word>> = result.1.iter().copied().map(Some).collect();
        for call in self.judge.callers(result.0).iter().filter(|it| it.escape().is_none()) {
            let SignatureSlot { carried, is_annotated, .. } = self.slots.results[result];
            self.follow(carried, call.user, &path, call.context);
            if is_annotated && self.program.language(call.user.unit).traits().enforces_types {
                continue;
            }
            // The language's own types have methods such as `get` too.
            let is_own = matches!(self.program.kind(call.user), Kind::Call(it) if it.model.is_none());
            let receiver = self.program.receiver(call.user).filter(|_| is_own && path.is_empty());
            if let Some((lost, function)) =
                receiver.and_then(|it| self.lost_type(it)).zip(self.program.function(result.0))
                && self.judge.aside(|judge| judge.eval(call.user, call.context)).iter().all(|it| it.text().is_none())
            {
                self.undecided_read(function.name, lost, &[carried], call.user, call.context);
            }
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

    fn affixes(&mut self, carried: Carried, value: At) {
        let module = self.program.module(value.unit);
        for method in module.users(value.node) {
            let Kind::Read { key, .. } = *module.kind(*method) else { continue };
            let is_test = module.kind(key).literal().is_some_and(|it| AFFIX_TESTS.contains(&it.as_str()));
            let Some((call, Kind::Call(given))) =
                module.call_of(*method).filter(|_| is_test).map(|it| (it, module.kind(it)))
            else {
                continue;
            };
            let given = given.arguments.first().into_iter().flat_map(|it| module.within(module.node(it.value).span));
            let extent = self.program.extent(value.to(call));
            self.found
                .affixes
                .extend(given.filter_map(|it| module.kind(it).literal()).map(|it| (carried.vocabulary, extent, it)));
        }
    }

    fn follow(&mut self, carried: Carried, read: At, path: &[Option<Word>], context: Context) {
        // The value alone may be a translation's key. As a part of one, it is among the uses below.
        let program = self.program;
        let alone = program.local_reads(read).into_iter().chain([read]).filter(|it| program.whole_string(*it) == *it);
        for whole in alone.filter(|_| path.is_empty()) {
            self.translated(carried, read, whole, context);
            self.affixes(carried, whole);
        }
        for found in self.judge.uses_of_part(read, path, context, Following::Value).iter() {
            match (found.usage, self.program.kind(found.user)) {
                // Adding to a list that a slot holds writes the slot.
                (Usage::Target, Kind::Store { key, value, access, .. }) => {
                    let is_position = |key: NodeId| matches!(self.program.kind(found.user.to(key)), Kind::Scalar(_));
                    let is_indexed = *access != Access::Attribute && self.judge.typing().is_collection(found.operand());
                    if key.is_none_or(is_position) || is_indexed {
                        self.write(carried, found.user.to(*value), Context::LIVE);
                    }
                }
                (Usage::Spliced, _) => {
                    let whole = program.extent(program.whole_string(found.operand()));
                    self.found
                        .names
                        .extend(program.is_name_with(found.operand()).then_some((carried.vocabulary, whole)));
                    self.translated(carried, read, found.operand(), found.context)
                }
                _ => self.found.interpreters.extend(Interpreter::at(&mut self.judge, carried, read, found)),
            }
        }
    }
}
