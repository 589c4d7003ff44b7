//! The writes into an instance that name no attribute, as `setattr(order, name, value)` does.

use std::sync::Arc;

use super::question::Question;
use super::uses::Uses;
use super::{Tracer, Usage, Use};
use crate::program::{At, Program, Reflected};
use crate::sources::UnitId;
use crate::types::Typing;
use vocable_ir::*;

impl Tracer<'_> {
    /// The merges, and the stores by a computed name, that visibly go into an instance of `class`.
    pub(super) fn reflections(&mut self, class: At) -> Uses {
        self.found(Question::Reflections(class), class, &|tracer| {
            let program = tracer.program;
            let name = program.class(class).map(|class| class.name).unwrap_or_default();
            let lineage = tracer.lineage(class);
            let mut units: Vec<_> = lineage.iter().map(|it| it.unit).collect();
            units.extend(
                program.peers_mentioning(class.unit, &name, Mention::Anyhow).into_iter().filter(|_| !name.is_empty()),
            );
            units.sort();
            units.dedup();
            let naming = program.sources.index.find(&name, Mention::Anyhow).unwrap_or_default();
            if !tracer.afford(naming.len()) {
                return Uses::escaping(Reason::Limit, class);
            }
            program.load(&units);
            let mut found = Vec::new();
            for (at, target) in units.into_iter().flat_map(|unit| blind_writes(program, unit)) {
                let declared = tracer.typing().classes_of(at.to(target));
                if declared.into_iter().any(|it| program.class(it).is_some() && tracer.descends(class, it)) {
                    found.push((at, target));
                }
            }
            // `setattr(load(), name, value)` does not name the class.
            let anywhere =
                program.reflected.get(program.language(class.unit).name(), || reflected(program, class.unit));
            found.extend(lineage.iter().filter_map(|it| anywhere.get(it)).flatten());
            found.sort();
            let mut uses = Uses::default();
            found.into_iter().for_each(|(at, target)| uses.add(Use::plain(at, target, Usage::Target)));
            uses
        })
    }
}

/// Each with its target.
fn blind_writes(program: &Program, unit: UnitId) -> impl Iterator<Item = (At, NodeId)> {
    let module = program.module(unit);
    module.blind_writes.iter().filter_map(move |node| match *module.kind(*node) {
        Kind::Merge { target, .. } | Kind::Store { target, .. } => Some((At { unit, node: *node }, target)),
        _ => None,
    })
}

/// The writes of attributes by a computed name in the language of `peer`, by the class of their target. All tracers
/// share this, so it infers types on its own, and does not depend on who asks first.
fn reflected(program: &Program, peer: UnitId) -> Arc<Reflected> {
    let mut units = program.bulk_setters(peer);
    if program.language(peer).traits().has_keyed_fields {
        units.extend(program.keyed_setters(peer));
    }
    let units = program.with_tops(units);
    program.load(&units);
    let (mut typing, mut found) = (Typing::new(program), Reflected::default());
    for (at, target) in units.into_iter().flat_map(|unit| blind_writes(program, unit)) {
        if !matches!(program.kind(at), Kind::Merge { access: Access::Item, .. }) {
            typing.classes_of(at.to(target)).into_iter().for_each(|it| found.entry(it).or_default().push((at, target)));
        }
    }
    Arc::new(found)
}
