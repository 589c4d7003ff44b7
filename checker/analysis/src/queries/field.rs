//! The code that uses a field by its name, whether or not that is a slot.

use vocable_ir::{Field, Kind, Mention, NodeId, Test, Word};
use vocable_semantics::VocabularyId;

use super::Inquiry;
use crate::analysis::Analysis;
use crate::program::{At, Extent, Space};
use crate::trace::{Atom, Context, Holder, Usage};

#[derive(Clone, Copy)]
pub enum FieldUse {
    Read,
    Write,
    /// A class has the field, and gives it no value.
    Declaration,
    /// As in `"status" in row`.
    Search,
}

/// One read or write of a field.
pub struct FieldAccess {
    /// Of the field's name.
    pub extent: Extent,
    /// Those of the slots that it is.
    pub vocabularies: Vec<VocabularyId>,
    /// `None` in a literal, a call or a class.
    pub receiver: Option<Extent>,
    /// `None` for a read.
    pub value: Option<Extent>,
    /// It is no slot, and nothing says what its receiver is.
    pub is_untyped: bool,
    /// If it is untyped, the strings that it writes. `None` stands for anything else.
    pub texts: Vec<Option<Word>>,
}

impl Inquiry<'_> {
    /// Each use outside test code, at the field's name.
    pub fn field_uses(&mut self, name: Word) -> Vec<(FieldUse, Extent)> {
        let (program, tracer, mut found) = (self.tracer.program, &mut self.tracer, Vec::new());
        let units = program.mentioning(&name, Mention::Anyhow);
        for access in tracer.accesses_in(&units, name).iter().filter(|it| it.usage == Usage::Key) {
            let (at, context) = (access.user, access.context);
            let usage = match (program.kind(at), tracer.written_field(access)) {
                (Kind::Read { .. }, _) => FieldUse::Read,
                (Kind::Call(_), _) if !tracer.is_field_keyword(at, name, context) => continue,
                (Kind::Class(_), Some((Holder::Literal(_), None))) => FieldUse::Declaration,
                (_, Some((holder, _))) if !tracer.defines(holder) => FieldUse::Write,
                _ => continue,
            };
            if tracer.runs(at, context) && tracer.may_be(access.operand(), context, name) {
                found.push((usage, program.extent(access.operand())));
            }
        }
        for unit in units {
            let module = program.module(unit);
            let seeks = |user: NodeId, text: NodeId| match *module.kind(user) {
                Kind::Test { test: Test::Within | Test::HasKey, subject, .. } => subject == text,
                _ => false,
            };
            let sought =
                module.spelling(name).iter().filter(|it| module.users(**it).iter().any(|user| seeks(*user, **it)));
            found.extend(sought.map(|node| (FieldUse::Search, program.extent(At { unit, node: *node }))));
        }
        found
    }
}

impl Analysis {
    /// The reads and writes of a field in the file at `path`, or in one symbol of it.
    pub fn field_accesses(&self, path: &str, symbol: Option<&str>, field: Word) -> Vec<FieldAccess> {
        let (program, mut tracer, mut found) = (&*self.program, self.tracer(), Vec::new());
        let mut units = program.units_of(path, symbol);
        units.retain(|unit| program.sources.holds(*unit, &field));
        for access in tracer.accesses_in(&units, field).iter() {
            let (at, extent) = (access.user, program.extent(access.operand()));
            let is_ours =
                *program.sources.file(at.unit).path == *path && symbol.is_none_or(|it| program.symbol_at(extent) == it);
            let (holder, value) = match (tracer.written_field(access), program.kind(at)) {
                _ if !is_ours => continue,
                (Some(_), Kind::Call(_)) if !tracer.is_field_keyword(at, field, access.context) => continue,
                (Some(written), _) => written,
                (None, Kind::Read { target, .. }) => (Holder::Value { access: at, target: at.to(*target) }, None),
                _ => continue,
            };
            let crate::trace::Placement { slots, doubt, .. } = tracer.place(holder, field, access.context, false);
            let target = if let Holder::Value { target, .. } = holder { Some(target) } else { None };
            let is_untyped = doubt.is_some();
            let values = value.filter(|_| is_untyped).map(|it| tracer.eval(it, Context::LIVE)).unwrap_or_default();
            found.push(FieldAccess {
                extent,
                vocabularies: slots.iter().map(|slot| slot.carried.vocabulary).collect(),
                receiver: target.map(|it| program.extent(it)),
                value: value.map(|it| program.extent(it)),
                is_untyped,
                texts: values.iter().map(Atom::text).collect(),
            });
        }
        found
    }
}

impl Analysis {
    /// Whether the type at `definition`, which is called `name`, is that of a field with the name of a vocabulary's slot.
    pub fn shares_a_field(&self, definition: At, name: &str, vocabulary: VocabularyId) -> bool {
        let program = &*self.program;
        let meant = program.definitions(definition, Space::Types);
        let units = program.holding(name, Mention::Anyhow).into_iter();
        let classes = units.flat_map(|unit| program.module(unit).ids().map(move |node| At { unit, node }));
        classes.filter_map(|at| Some((at, program.class(at)?))).any(|(at, class)| {
            let is_slot = |it: &&Field| self.slots.fields(it.name).iter().any(|it| it.carried.vocabulary == vocabulary);
            let mut annotations =
                class.fields.iter().filter(is_slot).filter_map(|it| it.annotation).map(|it| at.to(it));
            annotations.any(|it| {
                program
                    .meanings(it)
                    .iter()
                    .any(|it| meant.iter().any(|own| program.extent(*own).contains(program.extent(*it))))
            })
        })
    }
}
