//! What shows that a string outside its type is meant to be there.

use rustc_hash::FxHashSet;

use super::{Misfit, Walk};
use crate::inventory::Misuse;
use crate::program::{At, Program};
use crate::types::{Env, Ty};
use vocable_ir::*;

/// Whether the node is `value as Type`, and not a declaration with its annotation.
pub(super) fn is_cast(program: &Program, at: At) -> bool {
    let start = |node: NodeId| program.node(at.to(node)).span.start;
    matches!(*program.kind(at), Kind::Typed { value, annotation } if start(annotation) > start(value))
}

impl Misfit {
    /// `typed` are the strings that some type lists.
    pub(super) fn is_excused(&self, program: &Program, typed: &FxHashSet<Word>) -> bool {
        typed.contains(&self.text) && self.is_compiled(program) || self.is_coerced(program) || self.is_waived(program)
    }

    /// Whether the string is input for a validator, which may turn it into one of the values.
    fn is_coerced(&self, program: &Program) -> bool {
        let holders = self.closed.field.and_then(|it| it.class).into_iter().chain(self.closed.listings.iter().copied());
        let mut fields = holders.flat_map(|holder| {
            let module = program.module(holder.unit);
            let around = module.definitions.iter().map(move |it| holder.to(it.value));
            let is_around =
                move |it: &At| program.function(*it).is_none() && program.extent(*it).contains(program.extent(holder));
            around.filter(is_around)
        });
        let coerces = |it: At| {
            program.language(it.unit).conventions().coercions.iter().any(|sign| program.text(it).contains(sign))
        };
        let module = program.module(self.at.unit);
        let taker = |node: &NodeId| {
            module.users(*node).iter().copied().find(|it| matches!(module.kind(*it), Kind::Call(_) | Kind::Object(_)))
        };
        let takers: Vec<NodeId> = std::iter::successors(taker(&self.at.node), taker).collect();
        // To ask whether it is valid is no mistake.
        let asks = |it: &NodeId| matches!(module.kind(*it), Kind::Call(call) if program.text(self.at.to(call.callee)).ends_with(".safeParse"));
        self.what == Misuse::Written && !takers.is_empty() && (takers.iter().any(asks) || fields.any(coerces))
    }

    /// Whether a comment tells the type checker that the line is wrong on purpose.
    fn is_waived(&self, program: &Program) -> bool {
        let (file, start) = (program.sources.file(self.at.unit), program.node(self.at).span.range().start);
        let (mut before, mut after) = (file.text[..start].rsplit('\n').skip(1), file.text[start..].split('\n'));
        let conventions = file.language.conventions();
        let above = before.next().filter(|line| {
            conventions.comments.iter().any(|it| line.trim_start_matches([' ', '\t', '{']).starts_with(it))
        });
        above.into_iter().chain(after.next()).any(|line| conventions.waivers.iter().any(|it| line.contains(it)))
    }

    /// Whether a compiler has checked this very string against this very place. If it let the string pass, and some
    /// type lists it, that type is likelier to be the place's than the one that was worked out here.
    fn is_compiled(&self, program: &Program) -> bool {
        let module = program.module(self.at.unit);
        let around = |node: &NodeId| {
            module
                .users(*node)
                .iter()
                .copied()
                .find(|it| matches!(module.kind(*it), Kind::Object(_) | Kind::Typed { .. }))
        };
        program.is_compiled(self.at.unit)
            && matches!(self.what, Misuse::Written | Misuse::Tested)
            && program.extent(self.at).contains(program.extent(self.origin))
            && !std::iter::successors(Some(self.origin.node), around).any(|it| is_cast(program, self.at.to(it)))
    }
}

impl Walk<'_> {
    /// Whether a cast says that the code knows better than the type, as `"legacy" as any` does.
    pub(super) fn is_waved_through(&self, at: At) -> bool {
        let Kind::Typed { annotation, value } = *self.program.kind(at) else { return false };
        is_cast(self.program, at) && ["any", "unknown", "never"].contains(&self.program.text(at.to(annotation)))
            || self.is_waved_through(at.to(value))
    }

    /// Whether no compiler holds the place that `at` writes to its type: a rebound parameter, or an entry of a mapping
    /// that was only made from typed values.
    pub(super) fn is_unbound(&mut self, at: At) -> bool {
        match *self.program.kind(at) {
            Kind::Assign { .. } => self.program.rebinds_parameter(at),
            Kind::Store { target, access: Access::Item, .. } if !self.program.is_compiled(at.unit) => {
                let holders = self.typing.of(at.to(target), Env::EMPTY);
                self.typing.has(&holders, |it| matches!(it, Ty::Literal { .. } | Ty::Fields { .. }))
            }
            _ => false,
        }
    }
}
