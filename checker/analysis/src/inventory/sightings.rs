//! Where a field is visibly given, tested for or declared with some strings. This proves nothing: it
//! only suggests which fields carry which sets.

use rustc_hash::FxHashSet;

use crate::analysis::Analysis;
use crate::parallel;
use crate::program::{At, Program};
use crate::sources::UnitId;
use crate::trace::{Atom, Context, Tracer, Values};
use crate::types::Env;
use vocable_ir::*;

pub struct Sighting {
    pub field: Word,
    pub at: At,
    /// The class that the field belongs to, where names and annotations tell.
    pub class: Option<At>,
    /// Each string, with the place that spells it.
    pub texts: Vec<(Word, At)>,
    pub how: Seen,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Seen {
    Written,
    /// Written as a string in place, which may be what defines a set.
    Spelt,
    Tested,
    Declared,
}

pub(super) fn texts(values: &Values) -> Vec<(Word, At)> {
    let text = |atom| match atom {
        Atom::Text { text, origin } if !text.is_empty() => Some((text, origin)),
        _ => None,
    };
    values.iter().filter_map(text).collect()
}

/// The sightings in `units`. Given the places that spell the members of sets, it looks only for those.
pub(super) fn find(analysis: &Analysis, units: &[UnitId], members: Option<&FxHashSet<At>>) -> Vec<Sighting> {
    let (program, sources) = (&analysis.program, &analysis.program.sources);
    let share = |pieces: &&[UnitId]| {
        let (mut tracer, mut found) = (analysis.tracer().trusting(), Vec::new());
        for unit in pieces.iter().copied() {
            if members.is_none_or(|members| may_see(&mut tracer, unit, members)) {
                let nodes = program.module(unit).ids();
                nodes.for_each(|node| at(&mut tracer, At { unit, node }, members.is_none(), &mut found));
            }
        }
        found
    };
    parallel::map(&sources.by_file(units), share).into_iter().flatten().collect()
}

/// False for a function that names no constant with any of `members`. Most do not, and need no parse.
fn may_see(tracer: &mut Tracer, unit: UnitId, members: &FxHashSet<At>) -> bool {
    let (program, sources) = (tracer.program, &tracer.program.sources);
    let Some(rank) = sources.unit(unit).rank.filter(|_| sources.unit(unit).is_function()) else { return true };
    let (top, language) = (sources.top(unit), program.language(unit));
    let mut constants =
        program.module(top).captures(rank).filter(|(_, it)| language.conventions().names_constant(&it.name));
    // What it imports for itself is not among those.
    language.traits().import_words.iter().any(|word| sources.holds(unit, word))
        || constants.any(|(node, _)| {
            tracer.aside(|tracer| tracer.eval(At { unit: top, node }, Context::SEALED)).iter().any(|atom| match atom {
                Atom::Text { origin, .. } => members.contains(&origin),
                Atom::Class { at, .. } => program.class(at).is_some_and(|class| {
                    class.fields.iter().any(|field| field.value.is_some_and(|value| members.contains(&at.to(value))))
                }),
                _ => matches!(atom, Atom::Object { .. } | Atom::Member { .. } | Atom::Instance { .. }),
            })
        })
}

/// Adds the sightings at one node.
fn at(tracer: &mut Tracer, at: At, takes_literals: bool, out: &mut Vec<Sighting>) {
    let (program, conventions) = (tracer.program, tracer.program.language(at.unit).conventions());
    let keyed = |key: NodeId, value| Some((program.literal(at.to(key))?, value, None));
    let (how, pairs): (Seen, Vec<(Word, NodeId, Option<At>)>) = match program.kind(at) {
        Kind::Object(object) if !object.defines => {
            (Seen::Written, object.entries.iter().filter_map(|it| keyed(it.key()?, it.value())).collect())
        }
        Kind::Call(call) if !matches!(call.model, Some((Trigger::Method | Trigger::Unscanned, _))) => {
            let keyword =
                |it: &Argument| if let Passing::Keyword(key) = it.passing { keyed(key, it.value) } else { None };
            let is_field = |it: &(Word, _, _)| !conventions.field_options.contains(&it.0.as_str());
            (Seen::Written, call.arguments.iter().filter_map(keyword).filter(is_field).collect())
        }
        Kind::Class(class) if !matches!(class.form, Form::Enum(_)) => {
            (Seen::Written, class.fields.iter().filter_map(|it| keyed(it.key, it.value?)).collect())
        }
        Kind::Store { target, key: Some(key), value, .. } => (
            Seen::Written,
            keyed(*key, *value).map(|(name, ..)| (name, *value, Some(at.to(*target)))).into_iter().collect(),
        ),
        Kind::Test {
            test: Test::Equals | Test::Coerced | Test::Identical | Test::Within,
            subject,
            against: Some(against),
        } => (
            Seen::Tested,
            read_by(tracer, at.to(*subject), 4).map(|(name, of)| (name, *against, Some(of))).into_iter().collect(),
        ),
        _ => return,
    };
    for (field, value, holder) in pairs {
        if conventions.names_member(&field) || !is_constant(program, tracer.source(at.to(value)), takes_literals, 4) {
            continue;
        }
        let how = if how == Seen::Written && program.literal(at.to(value)).is_some() { Seen::Spelt } else { how };
        let texts = tracer.aside(|tracer| {
            let mut values = tracer.eval(at.to(value), Context::SEALED);
            if matches!(program.kind(at), Kind::Test { test: Test::Within, .. }) {
                values = values.flat_map(|atom| tracer.listed_in(atom, at));
            }
            texts(&tracer.wire(&values))
        });
        if !texts.is_empty() {
            out.push(Sighting { field, at, class: class_of(tracer, at, field, holder), texts, how });
        }
    }
}

/// The field that `at` visibly reads, and what it reads it from.
fn read_by(tracer: &Tracer, at: At, nesting: usize) -> Option<(Word, At)> {
    let at = tracer.source(at);
    let inner = match tracer.program.kind(at) {
        Kind::Read { target, key, .. } => return Some((tracer.program.literal(at.to(*key))?, at.to(*target))),
        Kind::Call(call) => call.model?.1,
        Kind::Logic { left, .. } => *left,
        Kind::Compute { operands, .. } => *operands.first()?,
        _ => return None,
    };
    read_by(tracer, at.to(inner), nesting.checked_sub(1)?)
}

/// Whether `at` is spelt as a constant is, or a choice of them. Nothing else is worth a trace.
fn is_constant(program: &Program, at: At, takes_literals: bool, nesting: usize) -> bool {
    let inner = |node: NodeId| nesting > 0 && is_constant(program, at.to(node), takes_literals, nesting - 1);
    match program.kind(at) {
        Kind::Text(_) => takes_literals,
        Kind::Variable(id) => {
            program.language(at.unit).conventions().names_constant(&program.module(at.unit).variable(*id).name)
        }
        Kind::Import { .. } => true,
        Kind::Read { target, .. } | Kind::Typed { value: target, .. } => inner(*target),
        Kind::Logic { right, .. } => inner(*right),
        Kind::Branch { arms, .. } => arms.iter().any(|arm| inner(arm.then)),
        Kind::Either(items) | Kind::Block(items) => items.last().copied().is_some_and(inner),
        Kind::Object(object) if object.shape == Shape::Sequence => object.entries.iter().any(|it| inner(it.value())),
        _ => false,
    }
}

fn class_of(tracer: &Tracer, at: At, field: Word, holder: Option<At>) -> Option<At> {
    let mut typing = tracer.typing();
    let types = match (holder, tracer.program.kind(at)) {
        (Some(holder), _) => typing.holders(holder, Env::EMPTY),
        (None, Kind::Class(_)) => return Some(at),
        (None, Kind::Call(_)) => typing.keywords(at, Some(field), Env::EMPTY),
        (None, _) => typing.wanted(at, Env::EMPTY),
    };
    typing.classes(&types).first().copied()
}
