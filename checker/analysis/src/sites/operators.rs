//! The operators under which a database's client takes a field's value: `{ not: { in: ["paid"] } }`, `{ set: "paid" }`.

use crate::program::{At, Program};
use crate::trace::{Atom, Selector, Tracer, Values};
use vocable_ir::*;

const TESTS: [&str; 9] = ["equals", "not", "in", "notIn", "has", "hasSome", "hasEvery", "eq", "ne"];
const WRITES: [&str; 2] = ["set", "push"];
const MAX_NESTING: usize = 4;

/// Whether `atom` is a literal whose keys are all among `operators`.
fn has_only(tracer: &Tracer, atom: Atom, operators: &[&str]) -> bool {
    matches!(atom, Atom::Object { at, .. } if has_keys(tracer.program, at, operators))
}

fn has_keys(program: &Program, at: At, operators: &[&str]) -> bool {
    let Kind::Object(object) = program.kind(at) else { return false };
    let is_operator = |it: &Entry| {
        it.key().and_then(|key| program.literal(at.to(key))).is_some_and(|it| operators.contains(&it.as_str()))
    };
    !object.entries.is_empty() && object.entries.iter().all(is_operator)
}

pub(crate) fn is_operator(program: &Program, literal: At) -> bool {
    has_keys(program, literal, &TESTS) || has_keys(program, literal, &WRITES)
}

fn under(tracer: &mut Tracer, atom: Atom, selectors: impl IntoIterator<Item = Selector>) -> Values {
    let Atom::Object { at, context } = atom else { return atom.into() };
    selectors
        .into_iter()
        .map(|it| tracer.written_part(at, context, it))
        .collect::<Values>()
        .filter(|it| !it.is_absent() && it != Atom::Missing)
}

/// Those of a field's values that can only be filters.
pub(crate) fn filters(tracer: &Tracer, values: &Values) -> Values {
    values.filter(|it| has_only(tracer, it, &TESTS))
}

/// The strings that some filters test for.
pub(crate) fn tested(tracer: &mut Tracer, values: &Values) -> Values {
    (0..MAX_NESTING).fold(values.clone(), |values, _| {
        values.flat_map(|atom| match tracer.shape(atom) {
            Some(Shape::Sequence) => under(tracer, atom, [Selector::Values]),
            _ => under(tracer, atom, TESTS.map(|it| Selector::Key(word(it)))),
        })
    })
}

/// `values`, with each operator that writes replaced by what it writes.
pub(crate) fn written(tracer: &mut Tracer, values: &Values) -> Values {
    values.flat_map(|it| {
        if has_only(tracer, it, &WRITES) {
            under(tracer, it, WRITES.map(|it| Selector::Key(word(it))))
        } else {
            it.into()
        }
    })
}
