//! Whether a guard on a path such as `row.kind` still holds where the path is read again.
//!
//! The flow pass ends a guard at whatever visibly may change the path. Code can also run unseen: as a
//! getter, a setter, a generator, or a method with the name of a library's.

use rustc_hash::FxHashSet;

use super::call::Effort;
use super::{Atom, Context, Tracer};
use crate::ir::*;
use crate::program::At;

/// A guard with more nodes than this between it and the read is not trusted.
const MAX_DISTANCE: u32 = 2_000;

impl Tracer<'_> {
    /// Whether the guards of `def` still hold of a path, on every way to the read at `at`.
    pub(super) fn is_current(&mut self, at: At, def: DefId, context: Context) -> bool {
        let flow = &self.program.module(at.file).flow;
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
        let (function, mut between) = (self.program.node(at).function, (first.0..=at.node.0).map(NodeId));
        self.trusting
            || at.node.0 - first.0 <= MAX_DISTANCE
                && !between
                    .any(|it| self.program.node(at.to(it)).function == function && self.meddles(at.to(it), context))
    }

    /// Whether the node runs code that may change something.
    fn meddles(&mut self, at: At, context: Context) -> bool {
        let (program, sealed) = (self.program, self.sealed(context));
        match *program.kind(at) {
            Kind::Read { target, key, access, .. } | Kind::Store { target, key: Some(key), access, .. }
                if access != Access::Item =>
            {
                let role = if matches!(program.kind(at), Kind::Read { .. }) { Role::Getter } else { Role::Setter };
                let Some(name) = program.literal(at.to(key)) else { return false };
                let receivers = self.aside(|tracer| tracer.receivers(at.to(target), sealed));
                let classes: Vec<At> = receivers.iter().flat_map(|it| self.classes_of(it)).collect();
                let definers: Vec<At> = classes.into_iter().flat_map(|it| self.definers(it, name, None)).collect();
                definers.into_iter().any(|class| {
                    let fields =
                        program.class(class).into_iter().flat_map(|it| &it.fields).filter(|it| it.name == name);
                    let mut methods = fields.filter_map(|field| self.method_under(class.to(field.value?)));
                    methods.any(|method| method.role == role && self.has_effects(class.to(method.node)))
                })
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
        let module = self.program.module(function.file);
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
