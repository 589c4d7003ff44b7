//! The notes by which a type of strings tells which annotation lists them.

use super::{Env, Ty, TypeId, Types, Typing};
use crate::program::{At, Program};
use crate::sources::UnitId;
use vocable_ir::*;

impl Program {
    /// Whether a compiler holds the code of a unit to its types.
    pub fn is_compiled(&self, unit: UnitId) -> bool {
        let file = self.sources.file(unit);
        file.language.is_compiled(&file.path)
    }

    /// Whether `at` gives a parameter another value, and with that another type, as `side = side.upper()` does.
    pub fn rebinds_parameter(&self, at: At) -> bool {
        let module = self.module(at.unit);
        let Kind::Assign { variable, .. } = *module.kind(at.node) else { return false };
        let is_parameter = |it: &NodeId| matches!(*module.kind(*it), Kind::Assign { value, .. } if matches!(module.kind(value), Kind::Parameter(_)));
        !is_parameter(&at.node)
            && module.variable(variable).assignments.iter().any(is_parameter)
            && !self.is_compiled(at.unit)
    }
}

impl Typing<'_> {
    /// A string that is one of those which the node at `listing` stands for.
    pub(super) fn among(&mut self, listing: At) -> Types {
        let holder = self.later(listing, Env::EMPTY);
        self.one(Ty::Field { holder, name: Word::default(), of: TypeId::PLAIN })
    }

    /// The annotation that [`Self::among`] noted in a type.
    pub fn mark(&self, id: TypeId) -> Option<At> {
        let Ty::Field { holder, .. } = self.ty(id) else { return None };
        if let Ty::Written(name, _) = self.ty(holder) { Some(name) } else { None }
    }

    /// `types`, with a note of the name that spells them, if they are a closed set of strings.
    pub(super) fn marked(&mut self, types: Types, name: At) -> Types {
        let is_marked = !self.is_exact && types == TypeId::PLAIN.into() && self.program.lists_strings(name);
        if is_marked { self.among(name) } else { types }
    }

    /// Whether an annotation itself lists strings, as `"a" | "b"` and `keyof typeof LABELS` do.
    pub(super) fn lists_strings(&mut self, at: At, env: Env) -> bool {
        let program = self.program;
        let Kind::Type(written) = program.kind(at) else { return false };
        let is_literal = |arm: &NodeId| matches!(program.kind(at.to(*arm)), Kind::Type(Type::Literal(_)));
        // A constant that is declared to be a `Record<string, …>` or a `Status[]` has the type that it is given.
        let mut is_constant = |of: NodeId| {
            let types = self.annotation(at.to(of), env);
            !types.is_empty() && !self.has(&types, |it| !matches!(it, Ty::Literal { .. } | Ty::Guess))
        };
        match *written {
            Type::Literal(_) => true,
            Type::Union(ref arms) => arms.len() > 1 && arms.iter().all(is_literal),
            Type::Keys(of) => !program.language(at.unit).traits().has_field_types || is_constant(of),
            Type::Member(of, None) => {
                is_constant(of) && {
                    let holders = self.annotation(at.to(of), env);
                    let parts = self.element(&holders, Part::Values, at);
                    !self.is_widened(&holders)
                        && !self.has(&parts, |it| !matches!(it, Ty::Text(_) | Ty::Plain | Ty::Guess))
                }
            }
            // `(typeof OPTIONS)[number]["value"]`, or `(typeof ACTIONS)["ADD"]`.
            Type::Member(of, Some(name)) => {
                let holders = self.annotation(at.to(of), env);
                let cells = self.member(&holders, name, Access::Property, at, env);
                !cells.is_empty() && !self.has(&cells, |it| !matches!(it, Ty::Text(_) | Ty::Guess))
            }
            Type::Filter(all, ..) => {
                let all = self.annotation(at.to(all), env);
                !all.is_empty() && !self.has(&all, |it| !matches!(it, Ty::Field { .. }))
            }
            Type::OfValue(value) if matches!(program.kind(at.to(value)), Kind::Read { .. } | Kind::Variable(_)) => {
                let types = self.of(at.to(value), env).filter(|it| it != TypeId::GUESS);
                types.len() == 1 && self.has(&types, |it| matches!(it, Ty::Text(_)))
            }
            _ => false,
        }
    }

    /// Without `as const`, a compiler takes the strings of a literal for any.
    fn is_widened(&self, literals: &Types) -> bool {
        self.has(literals, |it| {
            let Ty::Literal { at, .. } = it else { return false };
            let is_spelt = |it: &Entry| matches!(self.program.kind(at.to(it.value())), Kind::Text(_));
            matches!(self.program.kind(at), Kind::Object(it) if it.mutability == Mutability::Mutable && it.entries.iter().any(is_spelt))
                && self.program.language(at.unit).traits().checks_callbacks
        })
    }

    /// In `Entry | string`, only the record has fields.
    pub(super) fn with_fields(&self, holders: &Types) -> Types {
        let has_record = self.is_exact && self.has(holders, |it| matches!(it, Ty::Instance { .. }));
        holders.filter(|it| !has_record || it != TypeId::PLAIN && !matches!(self.ty(it), Ty::Field { .. }))
    }
}
