//! Variables, within a function and across modules.

use super::question::Question;
use super::{Atom, Context, Step, Tracer, Values};
use crate::program::{At, Export};
use crate::sources::UnitId;
use vocable_ir::*;

impl Tracer<'_> {
    pub(super) fn variable(&mut self, at: At, id: VariableId, context: Context) -> Values {
        let module = self.program.module(at.unit);
        let variable = module.variable(id);
        let mut values = match module.flow.def_of(at.node) {
            Some(def) => self.def(at, module.node(at.node).function, def, context),
            None if variable.assignments.is_empty() => self.unassigned(at, id),
            None => variable.assignments.iter().map(|assignment| self.eval(at.to(*assignment), Context::ANY)).collect(),
        };
        // A global may also be assigned outside this unit: a piece's own name by the rest of its file, and any of a
        // file's variables by other modules.
        match variable.global.then(|| self.program.capture(at.unit, variable.name)).flatten() {
            Some(capture) if variable.declared => values.merge(self.eval(capture, Context::ANY)),
            None if variable.global => values.merge(self.patches(self.program.sources.top(at.unit), variable.name)),
            _ => {}
        }
        // A name from outside the scan is best reported where it is used.
        match values.only() {
            Some(Atom::External { name, .. }) => Atom::External { name, at }.into(),
            _ => values,
        }
    }

    /// The values of `def`, asked at `at` in a `context` of the function `from`.
    pub(super) fn def(&mut self, at: At, from: FunctionId, def: DefId, context: Context) -> Values {
        let module = self.program.module(at.unit);
        let function = module.flow.function_of(def);
        let context = self.crossed(context, at.unit, from, function);
        let home = at.to(module.function(function).node);
        match module.flow.def(def) {
            Def::Unassigned(variable) => self.unassigned(at, *variable),
            Def::Assigned(node) => self.if_reached(at.to(*node), at.to(*node), context),
            Def::Stale(fresh) => self.def(at, function, *fresh, context),
            Def::Unguarded => Values::unknown(Reason::Unsupported, at),
            _ => self.values(Question::Def(home, def, context), at, &|tracer| tracer.derived(at, def, context)),
        }
    }

    fn derived(&mut self, at: At, def: DefId, context: Context) -> Values {
        let flow = &self.program.module(at.unit).flow;
        let function = flow.function_of(def);
        match *flow.def(def) {
            Def::Merged(ref parts) => {
                flow.merged(parts).into_iter().map(|it| self.def(at, function, it, context)).collect()
            }
            // What was assumed of this turn of a loop need not hold of an earlier one.
            Def::Looped(ref parts) => {
                parts.iter().map(|part| self.def(at, function, *part, self.unpinned(context))).collect()
            }
            Def::Guarded { subject, test, outcome, .. } => self.guarded(at.to(subject), at.to(test), outcome, context),
            Def::Survived { call, .. } if self.never_returns(at.to(call), context) => Values::default(),
            Def::Survived { prior, .. } => self.def(at, function, prior, context),
            _ => self.def(at, function, def, context),
        }
    }

    /// What a variable holds where no assignment in this unit reaches it. For a piece that is its file's variable of
    /// the name. Otherwise it is a name from `import *`, a builtin, or nothing yet.
    fn unassigned(&mut self, at: At, id: VariableId) -> Values {
        let module = self.program.module(at.unit);
        let variable = module.variable(id);
        if let Some(capture) = variable.global.then(|| self.program.capture(at.unit, variable.name)).flatten() {
            return self.eval(capture, Context::ANY);
        }
        let (mut values, language) = (Values::default(), self.program.language(at.unit));
        if language.traits().has_fixed_items && !variable.assignments.is_empty() {
            return variable.assignments.iter().map(|assignment| self.eval(at.to(*assignment), Context::ANY)).collect();
        }
        if variable.global && (language.traits().has_open_modules || language.traits().has_fixed_items) {
            let mut exports = self.program.starred(at.unit, &module.stars, variable.name);
            // A name that a library's star import may bind is as external as a builtin.
            exports.retain(|export| variable.declared || !matches!(export, Export::Outside(_)));
            values = self.exported(at, &exports, variable.name);
        }
        if !variable.declared && values.is_empty() || variable.declared && variable.assignments.is_empty() {
            values.add(Atom::External { name: variable.name, at });
        } else if values.is_empty() {
            values.add(Atom::VACANT);
        }
        values
    }

    pub(super) fn import(&mut self, at: At, specifier: Word, name: Option<Word>) -> Values {
        let targets = self.program.resolve(at.unit, specifier);
        if targets.is_empty() {
            let member = name.filter(|name| *name != DEFAULT_EXPORT);
            return Atom::External { name: member.map_or(specifier, |name| word(&format!("{specifier}.{name}"))), at }
                .into();
        }
        let one = |target| match (name, self.program.top_of(target)) {
            (Some(name), _) => self.module_member(at, target, name),
            (None, Some(unit)) if self.program.module(unit).exports.contains_key(&word(WHOLE_MODULE)) => {
                self.module_member(at, target, word(WHOLE_MODULE))
            }
            (None, _) => Atom::Module(target).into(),
        };
        targets.into_iter().map(one).collect()
    }

    pub(super) fn module_member(&mut self, at: At, target: Target, name: Word) -> Values {
        let exports = self.program.exports(at.unit, target, name);
        let mut values = self.exported(at, &exports, name);
        if exports.is_empty() {
            // The default import of a CommonJS module is the module.
            values.add(match name == DEFAULT_EXPORT {
                true => Atom::Module(target),
                false => Atom::Unknown { reason: Reason::ExternalCode, at },
            });
        }
        if let Some(unit) = self.program.top_of(target) {
            values.merge(self.patches(unit, name));
            let hole = self.program.module(unit).hole_naming(name);
            let hole = hole.filter(|_| exports.is_empty() || !self.program.language(unit).traits().has_fixed_items);
            hole.into_iter().for_each(|hole| {
                values.add(Atom::Unknown { reason: Reason::Unparsed, at: At { unit, node: hole.node } })
            });
        }
        values
    }

    fn exported(&mut self, at: At, exports: &[Export], name: Word) -> Values {
        let has_own = exports.iter().any(|export| matches!(export, Export::Variable(..) | Export::Module(_)));
        let one = |export: &Export| match *export {
            Export::Variable(unit, variable) => self.final_value(unit, variable),
            Export::MemberOf(unit, variable) => {
                let whole = self.final_value(unit, variable);
                whole
                    .flat_map(|holder| self.member(holder, name, Access::Attribute, at))
                    .filter(|atom| atom != Atom::Missing)
            }
            Export::Module(target) => Atom::Module(target).into(),
            // Two `export *` of one name would be an error, where Python lets the later win.
            Export::Outside(_) if has_own && !self.program.language(at.unit).traits().has_open_modules => {
                Values::default()
            }
            Export::Outside(module) => Atom::External { name: word(&format!("{module}.{name}")), at }.into(),
        };
        exports.iter().map(one).collect()
    }

    /// What an importer finds in a module's variable.
    pub fn final_value(&mut self, unit: UnitId, variable: VariableId) -> Values {
        let module = self.program.module(unit);
        let first = module.variable(variable).assignments.first();
        let at = At { unit, node: first.copied().unwrap_or(module.function(FunctionId::TOP).node) };
        let Some(def) = module.flow.exported(variable) else { return Values::unknown(Reason::Unsupported, at) };
        let home = at.to(module.function(FunctionId::TOP).node);
        let mut values = match module.flow.def(def) {
            Def::Unassigned(_) => {
                self.values(Question::Def(home, def, Context::ANY), at, &|tracer| tracer.unassigned(at, variable))
            }
            _ => self.def(at, FunctionId::TOP, def, Context::ANY),
        };
        values.merge(self.patches(unit, module.variable(variable).name));
        values
    }

    pub(super) fn starred(&mut self, at: At, specifier: Word, name: Word, prior: NodeId, context: Context) -> Values {
        let exports = self.program.starred(at.unit, &[specifier], name);
        let mut values = self.exported(at, &exports, name);
        let is_taken = |target: &Target| {
            self.program.top_of(*target).and_then(|unit| self.program.star_takes(unit, name)) == Some(true)
        };
        let is_certain = matches!(exports[..], [Export::Variable(..)])
            && !values.contains(Atom::VACANT)
            && matches!(&self.program.resolve(at.unit, specifier)[..], [only] if is_taken(only));
        if !is_certain {
            values.merge(self.eval(at.to(prior), context));
        }
        values
    }

    /// What other code stores in a module's variable from outside, as `settings.MODE = "fast"` does.
    fn patches(&mut self, unit: UnitId, name: Word) -> Values {
        if name.is_empty() || !self.program.language(unit).traits().has_open_modules {
            return Values::default();
        }
        let module = self.program.module(unit);
        let home = At { unit, node: module.function(FunctionId::TOP).node };
        self.values(Question::Patches(home, name), home, &|tracer| {
            let mut values = Values::default();
            let this = Atom::Module(tracer.program.target(unit));
            let units = tracer.program.patchers(unit, name);
            let mut stores = tracer.stores_in(&units, name);
            for own in tracer.program.self_patchers(unit) {
                tracer.add_copies(own, &mut stores);
            }
            for access in stores.iter() {
                if let Some((reason, at)) = access.escape() {
                    values.add(Atom::Unknown { reason, at });
                } else if let Kind::Store { target, .. } | Kind::Merge { target, .. } =
                    *tracer.program.kind(access.user)
                    && tracer.likely_receivers(access.user.to(target), access.context).contains(this)
                {
                    let stored = tracer.written(access.user, name, access.context);
                    values.merge(tracer.through(stored, access.user, Step::Stored));
                }
            }
            values
        })
    }

    /// Evaluates `value`, or gives nothing if this call's arguments cannot pass the guards on the way to `point`. So
    /// `label("a")` does not give `"none"` here:
    ///
    /// ```python
    /// def label(kind):
    ///     if kind is None:
    ///         return "none"
    ///     return kind
    /// ```
    pub fn if_reached(&mut self, point: At, value: At, context: Context) -> Values {
        let module = self.program.module(point.unit);
        let conditions = module.flow.conditions(point.node);
        if !conditions.is_empty() && !matches!(context, Context::LIVE | Context::ANY | Context::SEALED) {
            let sealed = self.sealed(context);
            for (parameter, def) in conditions {
                let is_plain = |atom| {
                    matches!(
                        atom,
                        Atom::Text { .. }
                            | Atom::Vouched { .. }
                            | Atom::Unlisted(_)
                            | Atom::Member { .. }
                            | Atom::Absent(_)
                            | Atom::Vacant { .. }
                    )
                };
                let function = module.node(point.node).function;
                let is_ruled_out = |tracer: &mut Self| {
                    tracer.eval(point.to(*parameter), sealed).iter().all(is_plain)
                        && tracer.def(point, function, *def, sealed).is_empty()
                };
                if self.aside(is_ruled_out) {
                    return Values::default();
                }
            }
        }
        self.eval(value, context)
    }
}
