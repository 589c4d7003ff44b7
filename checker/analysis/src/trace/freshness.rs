//! Whether a guard on a path such as `row.kind` still holds where the path is read again.
//!
//! The flow pass ends a guard at whatever visibly may change the path. Code can also run unseen: as a
//! getter, a setter, a generator, or a method with the name of a library's.

use rustc_hash::FxHashSet;

use super::call::Effort;
use super::{Atom, Context, Tracer, Values};
use crate::program::At;
use vocable_ir::*;

/// A guard with more nodes than this between it and the read is not trusted.
const MAX_DISTANCE: u32 = 2_000;

impl Tracer<'_> {
    /// Whether the guards of `def` still hold of a path, on every way to the read at `at`.
    pub(super) fn is_current(&mut self, at: At, def: DefId, context: Context) -> bool {
        let flow = &self.program.module(at.unit).flow;
        let (mut waiting, mut seen, mut first) = (vec![def], FxHashSet::default(), at.node);
        while let Some(def) = waiting.pop() {
            match flow.def(def) {
                _ if !seen.insert(def) => {}
                Def::Guarded { subject, .. } => first = first.min(*subject),
                Def::Stale(fresh) if self.trusting => waiting.push(*fresh),
                Def::Merged(parts) => waiting.extend(parts),
                Def::Survived { prior, call } => {
                    waiting.extend((!self.never_returns(at.to(*call), context)).then_some(prior))
                }
                _ => return false,
            }
        }
        if self.trusting || at.node.0 - first.0 > MAX_DISTANCE {
            return self.trusting;
        }
        let (program, nodes) = (self.program, (first.0..=at.node.0).map(|it| at.to(NodeId(it))));
        let between = nodes.filter(|it| program.node(*it).function == program.node(at).function);
        let writes = between.clone().any(|it| matches!(program.kind(it), Kind::Store { .. } | Kind::Assign { .. }));
        !(writes && self.is_computed(at, context) || between.into_iter().any(|it| self.meddles(it, context)))
    }

    /// Whether reading any step of a path such as `a.b.c` runs a getter, which may read any field or variable.
    fn is_computed(&mut self, path: At, context: Context) -> bool {
        match *self.program.kind(path) {
            Kind::Read { target, .. } => {
                !self.accessors(path, context).is_empty() || self.is_computed(path.to(target), context)
            }
            Kind::Typed { value, .. } => self.is_computed(path.to(value), context),
            Kind::Call(ref call) => call.model.is_some_and(|(_, model)| self.is_computed(path.to(model), context)),
            _ => false,
        }
    }

    /// The getters that a read may run, or the setters that a store may.
    fn accessors(&mut self, at: At, context: Context) -> Vec<At> {
        let (program, sealed) = (self.program, self.sealed(context));
        let (role, target, key, access) = match *program.kind(at) {
            Kind::Read { target, key, access, .. } => (Role::Getter, target, key, access),
            Kind::Store { target, key: Some(key), access, .. } => (Role::Setter, target, key, access),
            _ => return Vec::new(),
        };
        let Some(name) = program.literal(at.to(key)).filter(|_| access != Access::Item) else { return Vec::new() };
        let receivers = self.aside(|tracer| tracer.receivers(at.to(target), sealed));
        let classes: Vec<At> = receivers.iter().flat_map(|it| self.classes_of(it)).collect();
        let definers: Vec<At> = classes.into_iter().flat_map(|it| self.definers(it, name, None)).collect();
        let mut found = Vec::new();
        for class in definers {
            let fields = program.class(class).into_iter().flat_map(|it| &it.fields).filter(|it| it.name == name);
            for value in fields.filter_map(|field| field.value).map(|it| class.to(it)) {
                match self.method_under(value).filter(|method| method.role != Role::Plain) {
                    Some(method) => found.extend((method.role == role).then(|| class.to(method.node))),
                    None => found.extend(self.wrapped_functions(value)),
                }
            }
        }
        found.extend(receivers.iter().filter_map(|it| self.literal_getter(it, name)));
        found
    }

    /// The functions that a call such as `property(read, write)` is given by position.
    fn wrapped_functions(&mut self, value: At) -> Vec<At> {
        let Kind::Call(call) = self.program.kind(value) else { return Vec::new() };
        let given = call.arguments.iter().filter(|it| matches!(it.passing, Passing::Position));
        let values: Values =
            given.map(|it| self.aside(|tracer| tracer.eval(value.to(it.value), Context::ANY))).collect();
        values.iter().filter_map(|atom| if let Atom::Function(it) = atom { Some(it.at) } else { None }).collect()
    }

    /// The getter in `{ get name() { … } }`. It is lowered as an entry whose value is a call of the function.
    fn literal_getter(&self, receiver: Atom, name: Word) -> Option<At> {
        let Atom::Object { at, .. } = receiver else { return None };
        let Kind::Object(object) = self.program.kind(at) else { return None };
        let is_named = |entry: &&Entry| entry.key().and_then(|key| self.program.literal(at.to(key))) == Some(name);
        let Kind::Call(call) = self.program.kind(at.to(object.entries.iter().rfind(is_named)?.value())) else {
            return None;
        };
        self.program.function(at.to(call.callee)).map(|_| at.to(call.callee))
    }

    /// Whether the node runs code that may change something.
    fn meddles(&mut self, at: At, context: Context) -> bool {
        let (program, sealed) = (self.program, self.sealed(context));
        match *program.kind(at) {
            Kind::Read { .. } | Kind::Store { .. } => {
                self.accessors(at, context).into_iter().any(|it| self.has_effects(it))
            }
            Kind::Call(ref call) if call.model.is_some() => {
                let callees = self.aside(|tracer| tracer.dispatch(at, sealed, Effort::Quick)).callees;
                callees.iter().any(|callee| matches!(callee, Atom::Function(it) if self.has_effects(it.at)))
            }
            Kind::View { of, .. } => self.aside(|tracer| tracer.eval(at.to(of), sealed)).iter().any(|atom| {
                let Atom::Object { at, .. } = atom else { return false };
                let function = program.enclosing(at);
                function.generates.is_some() && self.has_effects(at.to(function.node))
            }),
            _ => false,
        }
    }

    /// Whether a function stores anything, or calls what may.
    fn has_effects(&self, function: At) -> bool {
        let module = self.program.module(function.unit);
        let Kind::Function(id) = *module.kind(function.node) else { return true };
        let first = module.function(id).first;
        (first.0..function.node.0).any(|node| match module.kind(NodeId(node)) {
            Kind::Store { .. } | Kind::Merge { .. } | Kind::Disturb(_) => true,
            Kind::Assign { variable, .. } => module.variable(*variable).function < id,
            Kind::Call(call) => call.model.is_none(),
            _ => false,
        })
    }
}
