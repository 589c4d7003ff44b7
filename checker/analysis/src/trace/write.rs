//! Tells which uses of a name write a field.

use super::call::Effort;
use super::{Atom, Context, Holder, Signature, Tracer, Use};
use crate::program::At;
use crate::types::{Env, Purpose, Ty};
use vocable_ir::*;

impl Tracer<'_> {
    /// What a key belongs to and the value that it is given, unless it is only read. A field that
    /// is only declared has no value.
    pub fn written_field(&self, access: Use) -> Option<(Holder, Option<At>)> {
        let (at, key) = (access.user, access.operand);
        let (holder, value) = match self.program.kind(at) {
            Kind::Store { target, value, .. } => (Holder::Value { access: at, target: at.to(*target) }, Some(*value)),
            Kind::Object(object) => {
                (Holder::Literal(at), Some(object.entries.iter().find(|it| it.key() == Some(key))?.value()))
            }
            Kind::Call(call) => {
                (Holder::Literal(at), Some(call.arguments.iter().find(|it| it.passing == Passing::Keyword(key))?.value))
            }
            Kind::Class(class) => {
                // A field of a mere type writes nothing, unless it has a default for a validator to fill in.
                let writes = |it: &&Field| class.form != Form::Structural || it.annotation.and(it.value).is_some();
                (Holder::Literal(at), class.fields.iter().find(|it| it.key == key).filter(writes)?.value)
            }
            _ => return None,
        };
        Some((holder, value.map(|value| at.to(value))))
    }

    /// Whether the keys of `holder` define names, as an enum's do, rather than carry values.
    pub fn defines(&self, holder: Holder) -> bool {
        matches!(holder, Holder::Literal(at) if self.slots.defines(at))
    }

    /// Whether the keyword `name` of a call writes a field, as it does when it goes to a dataclass, into `**kwargs` or
    /// to an unmodelled library. It does not if it only binds named parameters of scanned functions, or if the call's
    /// model says what becomes of it.
    pub fn is_field_keyword(&mut self, call: At, name: Word, context: Context) -> bool {
        let dispatch = self.dispatch(call, context, Effort::Quick);
        let callees = dispatch.callees.flat_map(|callee| match callee {
            Atom::Class { at: class, .. } if self.record_signature(class).is_none() => {
                Some(self.constructors(class, Atom::Instance { class, made: None }))
                    .filter(|it| !it.is_empty())
                    .unwrap_or(callee.into())
            }
            other => other.into(),
        });
        callees.is_empty() && (!dispatch.modelled || self.may_write_rows(call, name))
            || callees.iter().any(|callee| match callee {
                Atom::Function(closure) => !self.binds(closure.at, name),
                Atom::Absent(_) | Atom::Vacant { .. } => false,
                Atom::Unknown { .. } => !self.namesake_binds(call, name),
                _ => true,
            })
    }

    /// Whether a call such as `update(status=…)` or `values(status=…)` may be a query's, and not a mapping's.
    fn may_write_rows(&self, call: At, name: Word) -> bool {
        let (program, mut typing) = (self.program, self.typing());
        let holders = typing.keywords(call, Some(name), Env::EMPTY);
        let Kind::Call(written) = program.kind(call) else { return false };
        let Kind::Read { key, .. } = *program.kind(call.to(written.callee)) else { return false };
        let meaning = program.literal(call.to(key)).and_then(|it| program.models(call.unit).library.method(&it));
        let is_shared = matches!(meaning, Some(Meaning::Merge(_) | Meaning::List(Part::Values)));
        typing
            .has(&holders, |it| matches!(it, Ty::Fields { purpose: Purpose::Writes, .. }) || is_shared && it.is_lost())
    }

    fn binds(&self, function: At, name: Word) -> bool {
        self.program.function(function).is_some_and(|function| Signature::of(function, false).named(name).is_some())
    }

    /// Whether `call` is of a private method that the scan defines. It is then no class and no library's, so its
    /// keywords make no instance where they stand.
    pub fn has_namesake(&self, call: At) -> bool {
        let program = self.program;
        let Kind::Call(written) = program.kind(call) else { return false };
        let Kind::Read { key, .. } = *program.kind(call.to(written.callee)) else { return false };
        let Some(method) = program.literal(call.to(key)).filter(|it| it.starts_with('_')) else { return false };
        let mut units = program.peers_mentioning(call.unit, &method, Mention::Anyhow).into_iter();
        units.any(|unit| program.module(unit).functions.iter().any(|it| it.name == method))
    }

    /// Whether a method that is called on an untyped receiver may be a scanned one that takes `name`.
    fn namesake_binds(&self, call: At, name: Word) -> bool {
        let program = self.program;
        let Kind::Call(written) = program.kind(call) else { return false };
        let Kind::Read { key, .. } = *program.kind(call.to(written.callee)) else { return false };
        let Some(method) = program.literal(call.to(key)) else { return false };
        let naming = program.mentioning(&name, Mention::Anyhow);
        let mut units = program
            .peers_mentioning(call.unit, &method, Mention::Anyhow)
            .into_iter()
            .filter(|unit| naming.binary_search(unit).is_ok());
        units.any(|unit| {
            let methods = program.module(unit).functions.iter().filter(|it| it.name == method && it.owner.is_some());
            methods.into_iter().any(|it| {
                self.binds(At { unit, node: it.node }, name)
                    && Signature::of(it, it.role != Role::Static).fits(it, self.program.arguments(call))
            })
        })
    }
}
