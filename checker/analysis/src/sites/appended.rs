//! Queries that code builds in steps, with each clause's parameters added beside it:
//!
//! ```python
//! query += " AND status = ?"
//! parameters.append(status)
//! ```

use super::Search;
use super::bound::Bound;
use super::query::is_tagged;
use crate::program::{At, Spliced};
use vocable_ir::*;

/// The methods that add one thing at a time.
const ADDERS: [&str; 4] = ["append", "push", "push_str", "push_bind"];
const EXTEND: &str = "extend";

fn has_parameter(text: &str) -> bool {
    text.contains(['?', '$', '=']) || text.contains("%s")
}

/// The place of each statement, if `node` is a block.
fn statements(module: &Module, node: NodeId) -> Vec<Span> {
    let Kind::Block(items) = module.kind(node) else { return Vec::new() };
    let mut all: Vec<Span> = Vec::new();
    // What a function starts with has the place of all of it.
    for span in items.iter().map(|it| module.node(*it).span).filter(|it| !it.contains(module.node(node).span)) {
        match all.last_mut() {
            // One statement may be several nodes.
            Some(last) if span.start < last.end && last.start < span.end => {
                *last = Span { start: last.start.min(span.start), end: last.end.max(span.end) };
            }
            _ => all.push(span),
        }
    }
    all
}

impl Search<'_> {
    /// Whether a string is added to a list, to a builder or to another string.
    pub(super) fn is_appended(&self, string: At) -> bool {
        let module = self.program.module(string.unit);
        matches!(self.program.parts(string).first(), Some(Spliced::Value(_))) && !is_tagged(module, string.node)
            || module.users(string.node).iter().any(|it| ADDERS.contains(&self.method_name(string.to(*it))))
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
        let blocks = module.ids().filter(|it| module.modelling(*it).is_none()).map(|it| statements(module, it));
        let around = blocks
            .filter(|it| it.len() > 1)
            .filter_map(|all| Some((all.iter().position(|it| it.contains(span))?, all)));
        let (own, all) = around.min_by_key(|(own, all)| all[*own].range().len())?;
        let added = |position: usize| self.added(clause, *all.get(position)?);
        let is_clause = |position: usize| {
            module.within(all[position]).filter_map(|it| module.kind(it).literal()).any(|it| has_parameter(&it))
        };
        // The block's first addition shows whether each comes before its clause, as it must for `$${values.length}`.
        let is_ahead = self.program.text(clause).contains(".length}")
            || (0..own).find(|it| added(*it).is_some()).is_some_and(|first| first == 0 || !is_clause(first - 1));
        let before = own.checked_sub(1).filter(|_| is_ahead).and_then(added);
        self.added(clause, Span { start: span.end, ..all[own] }).or(before).or_else(|| added(own + 1))
    }

    /// The values that a statement, or the end of one, adds to a list or a builder, unless they are SQL.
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
        let span = |node: NodeId| module.node(node).span;
        // One in a branch of its own goes with another clause.
        let is_nested = |node: NodeId| {
            let mut around =
                module.within(within).filter(|it| module.modelling(*it).is_none() && span(*it).contains(span(node)));
            around.any(|it| matches!(module.kind(it), Kind::Branch { .. } | Kind::Loop(_)))
        };
        let ending = module.ids().filter(|it| within.start < span(*it).end && span(*it).end <= within.end);
        ending.filter_map(|it| addition(it).filter(|_| !is_nested(it))).next()
    }
}
