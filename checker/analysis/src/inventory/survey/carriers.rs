//! Follows a value that has no closed type of its own back to the fields that it was read from.

use super::{Carrier, Closed, Walk};
use crate::inventory::Name;
use crate::program::{At, Signature, Supply};
use crate::trace::Context;
use crate::types::{Env, Types};
use vocable_ir::*;

/// How many nodes one value is followed through, and how many of those may be a parameter.
const MAX_STEPS: usize = 80;
const MAX_CALLS: usize = 3;

#[derive(Default)]
pub(super) struct Sources {
    pub carriers: Vec<Carrier>,
    pub names: Vec<Name>,
    closed: Closed,
    /// Some of it may be any string.
    is_open: bool,
    seen: Vec<At>,
}

impl Sources {
    pub fn closed(&self) -> Option<Closed> {
        (!self.is_open && !self.closed.values.is_empty()).then(|| self.closed.clone())
    }
}

impl Walk<'_> {
    pub(super) fn sources(&mut self, at: At) -> Sources {
        let mut found = Sources::default();
        self.follow(at, MAX_CALLS, &mut found);
        found
    }

    /// The class that declares a field of the value at `holder`.
    pub(super) fn class_of(&mut self, holder: At) -> Option<At> {
        let types = self.typing.holders(holder, Env::EMPTY);
        self.only_class(&types)
    }

    /// None for a union, whose arms may each declare a field in their own way.
    pub(super) fn only_class(&mut self, types: &Types) -> Option<At> {
        let classes = self.typing.classes(types);
        classes.first().copied().filter(|first| classes.iter().all(|it| it == first))
    }

    fn follow(&mut self, at: At, calls: usize, found: &mut Sources) {
        let (program, module) = (self.program, self.program.module(at.unit));
        if found.seen.contains(&at) {
            return;
        }
        found.seen.push(at);
        if found.seen.len() > MAX_STEPS {
            return found.is_open = true;
        }
        if let Some(closed) = self.declared(at) {
            found.carriers.extend(closed.field);
            return found.closed.absorb(closed);
        }
        let own = |nodes: &[NodeId]| Some(nodes.iter().map(|it| at.to(*it)).collect::<Vec<At>>());
        let (next, calls) = match *module.kind(at.node) {
            Kind::Text(text) => return found.closed.others.push(text),
            Kind::Absent(_) | Kind::Throw => return,
            Kind::Variable(id) => {
                found.names.push(Name::of(&module.variable(id).name));
                let sole = module.sole_assignment(at.node).map(|it| vec![at.to(it)]);
                (sole.or(own(&module.variable(id).assignments)).filter(|it| !it.is_empty()), calls)
            }
            Kind::Assign { value, .. }
            | Kind::Await(value)
            | Kind::Logic { operator: Logic::And, right: value, .. } => (own(&[value]), calls),
            Kind::Logic { left, right, .. } => (own(&[left, right]), calls),
            Kind::Either(ref choices) => (own(choices), calls),
            Kind::Block(ref items) => (own(&items[items.len().saturating_sub(1)..]), calls),
            Kind::Branch { ref arms, .. } => (Some(arms.iter().map(|it| at.to(it.then)).collect()), calls),
            Kind::Compute { operation: Operation::Show | Operation::Trim { .. }, ref operands } => {
                (own(&operands[..1]), calls)
            }
            Kind::Call(ref call)
                if let Some((_, model)) = call.model.filter(|_| self.typing.callees(at, Env::EMPTY).is_modelled) =>
            {
                (own(&[model]), calls)
            }
            Kind::Parameter(_) if calls > 0 => {
                let function = Name::of(&program.enclosing(at).name);
                found.names.extend(function.endings().filter(|_| calls == MAX_CALLS));
                (self.arguments(at), calls - 1)
            }
            // Code lowers the case of what may be any text, so only a name that says much still counts.
            Kind::Compute { operation: Operation::Lower, ref operands } => {
                self.follow(at.to(operands[0]), calls, found);
                found.carriers.clear();
                found.names.retain(|it| it.word_count() > 1);
                (None, calls)
            }
            Kind::Read { target, key, .. } if let Some(field) = program.literal(at.to(key)) => {
                let holder = self.tracer.source(at.to(target));
                if field == MEMBER_VALUE {
                    self.follow(at.to(target), calls, found);
                    return found.is_open = true;
                }
                found.carriers.push(Carrier { field, class: self.class_of(at.to(target)) });
                found.names.push(Name::of(&field));
                let props = (calls > 0).then(|| self.arguments(holder)).flatten();
                (props.and_then(|it| self.entries(it, field)), calls.saturating_sub(1))
            }
            _ => (None, calls),
        };
        found.is_open |= next.is_none();
        next.into_iter().flatten().for_each(|it| self.follow(it, calls, found));
    }

    /// What the calls of a function pass for the parameter at `at`, if all of them are seen.
    fn arguments(&mut self, at: At) -> Option<Vec<At>> {
        let (program, function) = (self.program, self.program.enclosing(at));
        let Kind::Parameter(position) = *program.kind(at) else { return None };
        let parameter = &function.parameters[position as usize];
        if parameter.binding == Binding::Receiver || position == 0 && function.owner.is_some() {
            return None;
        }
        let (calls, unseen) = self.tracer.aside(|it| it.invocations(at.to(function.node), at, Context::ANY));
        let mut found = Vec::from_iter(parameter.default.map(|it| at.to(it)));
        for call in &calls {
            for supply in Signature::of(function, call.bound).supplies(program.arguments(call.site), position as usize)
            {
                match supply {
                    Supply::Argument(value) => found.push(call.site.to(value)),
                    Supply::Nothing => {}
                    _ => return None,
                }
            }
        }
        (unseen.is_empty() && !calls.is_empty()).then_some(found)
    }

    /// What some literals have under a key, as the props of a component do.
    fn entries(&self, literals: Vec<At>, key: Word) -> Option<Vec<At>> {
        let mut found = Vec::new();
        for literal in literals {
            let Kind::Object(object) = self.program.kind(literal) else { return None };
            for entry in &object.entries {
                let is_it = self.program.literal(literal.to(entry.key()?))? == key;
                found.extend(is_it.then(|| literal.to(entry.value())));
            }
        }
        Some(found)
    }
}
