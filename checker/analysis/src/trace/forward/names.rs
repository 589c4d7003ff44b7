//! The value is given a name: a variable's, an export's or an attribute's.

use super::{State, Walk, Wrap};
use crate::program::{At, Export};
use crate::sources::UnitId;
use crate::trace::budget::BYTES_PER_HOP;
use crate::trace::{Atom, Context, Following, Usage};
use vocable_ir::*;

impl Walk<'_, '_> {
    pub(super) fn assigned(&mut self, state: State, id: VariableId) {
        let module = self.tracer.program.module(state.at.unit);
        let (variable, function) = (module.variable(id), module.node(state.at.node).function);
        // A variable of an outer function outlives this activation.
        let context = if variable.function == function { state.context } else { Context::ANY };
        for read in module.flow.def_of(state.at.node).map(|def| module.flow.reads(def)).unwrap_or_default() {
            for context in self.activations(state.at.to(read), module.node(read).function, variable.function, context) {
                self.reach(state.moved(state.at.to(read), context));
            }
        }
        if !variable.exported_as.is_empty() {
            self.exported(state, id);
        }
    }

    fn exported(&mut self, state: State, id: VariableId) {
        let (program, unit) = (self.tracer.program, state.at.unit);
        let name = program.module(unit).variable(id).name;
        if let Some(rank) = program.sources.unit(unit).rank {
            let unit = program.sources.top(unit);
            return self.reach(state.moved(At { unit, node: program.module(unit).pieces[rank].0 }, Context::ANY));
        }
        if !self.tracer.afford(program.demand(unit, name) / BYTES_PER_HOP) {
            return self.escape(state, state.at, Reason::Limit);
        }
        let importers = program.importers(unit, id);
        importers.imports.iter().for_each(|import| self.reach(state.moved(*import, Context::ANY)));
        importers.holes.iter().for_each(|hole| self.escape(state, *hole, Reason::Unparsed));
        for import in &importers.members {
            if let (Kind::Import { name, .. }, Some(outer)) = (program.kind(*import), state.outer())
                && outer.key.is_none_or(|key| Some(key) == *name)
            {
                self.reach(state.unwrapped().moved(*import, Context::ANY));
            }
        }
        for (unit, variable) in importers.starred.iter().copied() {
            let flow = &program.module(unit).flow;
            for node in flow.unassigned(variable).map(|def| flow.reads(def)).unwrap_or_default() {
                self.reach(state.moved(At { unit, node }, Context::ANY));
            }
        }
        let readers: Vec<UnitId> = importers.readers.iter().copied().chain([unit]).collect();
        for name in program.module(unit).variable(id).exported_as.iter().copied() {
            let accesses = self.tracer.accesses_in(&readers, name);
            if !self.tracer.afford(accesses.iter().count() / 4) {
                return self.escape(state, state.at, Reason::Limit);
            }
            for access in accesses.iter() {
                let Kind::Read { target, access: how, .. } = *program.kind(access.user) else { continue };
                let target = access.user.to(target);
                let holders = match how {
                    Access::Item => self.tracer.eval(target, Context::SEALED),
                    _ => self.tracer.likely_receivers(target, access.context),
                };
                let has_it =
                    |module: Target| program.exports(target.unit, module, name).contains(&Export::Variable(unit, id));
                if holders.iter().any(|holder| matches!(holder, Atom::Module(module) if has_it(module))) {
                    self.reach(state.moved(access.user, access.context));
                }
            }
        }
    }

    pub(super) fn class(&mut self, state: State, user: At, class: &Class) {
        if class.bases.contains(&state.at.node) {
            self.record(state, user, Usage::Base);
        }
        for field in class.fields.iter().filter(|field| field.value == Some(state.at.node)) {
            match self.tracer.role_of(state.at) {
                _ if self.following == Following::Heirs => {
                    self.wrap(state, user, state.context, Wrap { shape: Shape::Record, key: Some(field.name) });
                }
                role => self.attribute(state, user, field.name, Some(role)),
            }
        }
    }

    /// The value is the attribute `name` of `class` or its instances, so goes on at each read that may find it. `role`
    /// is given if the class body defines the attribute, and is `None` if it was stored or passed to a record.
    pub(super) fn attribute(&mut self, state: State, class: At, name: Word, role: Option<Role>) {
        // Of other strings, only a class's constants are followed: what an instance holds is data.
        let is_copy = self.following == Following::Value && role.is_none() && !self.tracer.slots.may_be_slot(name);
        // A prepared statement is followed as such a copy is.
        let is_copy = is_copy || self.following == Following::Query;
        if self.is_search() && !is_copy && (self.following != Following::Key || role.is_none()) {
            return;
        }
        let program = self.tracer.program;
        let mut classes = self.tracer.family(class);
        let accesses = match role {
            // `super().__init__` is written only in subclasses and in their other bases, so only those are searched.
            // A copy of a slot's value is looked for there too, unless a getter gives it out.
            _ if is_copy && program.enclosing(state.at).role != Role::Getter || role == Some(Role::Constructor) => {
                let kin = self.tracer.lineage_files(&classes);
                self.tracer.accesses_in(&kin, name)
            }
            Some(Role::Setter) => self.tracer.accesses(class, name, Intent::Assign),
            _ => self.tracer.accesses(class, name, Intent::Read),
        };
        if !self.tracer.has_whole_family(class) || !self.tracer.afford(accesses.iter().count() + classes.len()) {
            return self.escape(state, class, Reason::Limit);
        }
        if role.is_some() {
            classes.retain(|heir| self.tracer.definers(*heir, name, None).contains(&class));
        }
        for access in accesses.iter() {
            let read = access.user;
            let target = match *program.kind(read) {
                _ if let Some((reason, at)) = access.escape() => return self.escape(state, at, reason),
                Kind::Read { target, access: Access::Attribute | Access::Property, .. }
                    if role != Some(Role::Setter) =>
                {
                    read.to(target)
                }
                Kind::Store { target, access: Access::Attribute | Access::Property, .. }
                    if role == Some(Role::Setter) =>
                {
                    read.to(target)
                }
                Kind::Merge { target, .. } if role == Some(Role::Setter) => read.to(target),
                // By a compiler's setting, a subclass's field may be assigned, and so run the setter.
                Kind::Class(ref heir)
                    if role == Some(Role::Setter) && read != class && self.tracer.descends(read, class) =>
                {
                    let is_field = |it: &Field| it.name == name && it.place == Place::Instance && it.value.is_some();
                    if heir.fields.iter().any(is_field) {
                        self.escape(state, read, Reason::DynamicAttribute);
                    }
                    continue;
                }
                _ => continue,
            };
            for receiver in self.tracer.likely_receivers(target, access.context).iter() {
                let finds_it = match receiver {
                    Atom::Super { after, receiver } => {
                        let heirs = self.tracer.classes_of(self.tracer.atom(receiver));
                        heirs.into_iter().any(|heir| self.tracer.definers(heir, name, Some(after)).contains(&class))
                    }
                    Atom::Class { at, exact: true } => classes.contains(&at),
                    Atom::Unknown { .. } if role == Some(Role::Constructor) => false,
                    _ => self.tracer.may_be_of(receiver, &classes),
                };
                let bound = match role {
                    None if self.tracer.is_distant_method(state.at) => !matches!(receiver, Atom::Class { .. }),
                    None | Some(Role::Static) => state.bound,
                    Some(Role::OfClass) => true,
                    Some(_) => state.bound || !matches!(receiver, Atom::Class { .. }),
                };
                let bound =
                    if state.outer().is_none() && self.following == Following::Callable { bound } else { state.bound };
                let found = State { bound, guessed: receiver.is_open(), ..state.moved(read, access.context) };
                match role {
                    _ if !finds_it => {}
                    _ if matches!(program.kind(read), Kind::Merge { .. }) => {
                        self.escape(state, read, Reason::ExternalCode)
                    }
                    Some(Role::Getter | Role::Setter) => self.record(found, read, Usage::Callee { bound: true }),
                    _ => self.reach(found),
                }
            }
        }
    }
}
