//! Queries that code builds in steps, with each clause's parameters added beside it:
//!
//! ```python
//! query += " AND status = ?"
//! parameters.append(status)
//! ```

use super::Search;
use super::bound::Bound;
use crate::program::{At, Spliced};
use vocable_ir::*;

/// The methods that add one thing at a time, and then the one that adds a list.
const ADDERS: [&str; 4] = ["append", "push", "push_str", "push_bind"];
const EXTEND: &str = "extend";

fn has_parameter(text: &str) -> bool {
    text.contains(['?', '$', '=']) || text.contains("%s")
}

impl Search<'_> {
    /// Whether a string is added to a list, to a builder or to another string.
    pub(super) fn is_appended(&self, string: At) -> bool {
        let mut users = self.program.module(string.unit).users(string.node).iter();
        matches!(self.program.parts(string).first(), Some(Spliced::Value(_)))
            || users.any(|it| ADDERS.contains(&self.method_name(string.to(*it))))
    }

    /// The other strings of its function, among which the start of its statement may be.
    pub(super) fn strings_beside(&self, string: At) -> Vec<&'static str> {
        let module = self.program.module(string.unit);
        let own = module.ids().filter(|it| module.node(*it).function == module.node(string.node).function);
        own.filter_map(|it| module.kind(it).literal()).map(|it| it.as_str()).filter(|it| it.contains(' ')).collect()
    }

    /// What is added to the parameters in the same statement, or else in the one after or before.
    pub(super) fn bound_beside(&self, clause: At) -> Option<Bound> {
        let (module, span) = (self.program.module(clause.unit), self.program.node(clause).span);
        let later = |within: Span| Span { start: span.end, ..within };
        let blocks = module.ids().filter_map(|it| match module.kind(it) {
            Kind::Block(items) if module.modelling(it).is_none() => {
                let mut spans = Vec::from_iter(items.iter().map(|it| module.node(*it).span));
                // What a function starts with has the place of all of it.
                spans.retain(|own| !own.contains(module.node(it).span));
                // One statement may be several nodes.
                spans.dedup_by(|next, kept| {
                    let is_same = next.start < kept.end && kept.start < next.end;
                    *kept = if is_same {
                        Span { start: kept.start.min(next.start), end: kept.end.max(next.end) }
                    } else {
                        *kept
                    };
                    is_same
                });
                Some((spans.iter().position(|it| it.contains(span))?, spans))
            }
            _ => None,
        });
        let (own, statements) = blocks.filter(|it| it.1.len() > 1).min_by_key(|(own, all)| all[*own].range().len())?;
        let added = |within: Span| self.added(clause, within);
        let is_clause =
            |it: Span| module.within(it).any(|it| module.kind(it).literal().is_some_and(|it| has_parameter(&it)));
        let count = |is_one: &dyn Fn(Span) -> bool| statements[..own].iter().filter(|it| is_one(**it)).count();
        let (before, after) = (
            own.checked_sub(1).and_then(|it| added(statements[it])),
            statements.get(own + 1).and_then(|it| added(*it)),
        );
        let adds_first = count(&|it| added(it).is_some()) > count(&is_clause);
        added(later(statements[own])).or(if adds_first { before.or(after) } else { after })
    }

    /// The values that the first addition to end in `within` adds, unless they are SQL.
    fn added(&self, peer: At, within: Span) -> Option<Bound> {
        let (program, module) = (self.program, self.program.module(peer.unit));
        let addition = |node: NodeId| {
            let (given, is_spread) = match module.kind(node) {
                Kind::Call(call)
                    if let name = self.method_name(peer.to(node))
                        && (name == EXTEND || ADDERS.contains(&name)) =>
                {
                    (Vec::from_iter(call.arguments.iter().map(|it| peer.to(it.value))), name != EXTEND)
                }
                Kind::Overloaded(sum) if sum.in_place && matches!(module.kind(sum.operands[1]), Kind::Object(_)) => {
                    (vec![peer.to(sum.operands[1])], false)
                }
                _ => return None,
            };
            let is_sql =
                |it: Spliced| matches!(it, Spliced::Text(text) if has_parameter(&text) || text.starts_with([' ', ',']));
            let is_plain =
                |it: &At| within.contains(program.node(*it).span) && !program.parts(*it).into_iter().any(is_sql);
            (!given.is_empty() && given.iter().all(is_plain)).then(|| Bound::of(given, is_spread))
        };
        // One in a branch of its own goes with another clause.
        let ends = |node: &NodeId| module.node(*node).span.end;
        let is_simple = module.within(within).all(|it| {
            module.modelling(it).is_some()
                || !matches!(module.kind(it), Kind::Branch { falls_through: true, .. } | Kind::Loop(_))
        });
        module.ids().filter(|it| is_simple && within.start < ends(it) && ends(it) <= within.end).find_map(addition)
    }
}
