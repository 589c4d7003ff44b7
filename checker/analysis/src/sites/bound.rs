//! What code binds to the parameters of a query.

use super::Search;
use crate::program::At;
use crate::trace::{Atom, Context, Following, Selector, Usage, Values};
use vocable_ir::*;

/// How many calls a statement is followed through, from its text to where it is run.
const MAX_LINKS: usize = 200;
/// The keywords and keys under which drivers take all of a query's parameters.
const CARRIERS: [&str; 8] =
    ["params", "parameters", "values", "vars", "args", "bind", "replacements", "seq_of_parameters"];
/// The methods of a prepared statement that take its parameters.
const RUNNERS: [&str; 14] = [
    "run",
    "get",
    "all",
    "iterate",
    "execute",
    "executemany",
    "fetch",
    "fetchrow",
    "fetchval",
    "query",
    "query_map",
    "query_row",
    "bindparams",
    "params",
];

/// What one call, or one chain of them, gives a query.
#[derive(Clone)]
pub(super) struct Bound {
    listed: Vec<At>,
    named: Vec<(Word, At)>,
    /// Each of `listed` is one parameter. Otherwise the first may be a list or a mapping of them all.
    is_spread: bool,
    /// What it gives is a list of rows.
    is_many: bool,
    context: Context,
}

impl Search<'_> {
    /// Each way in which the text at `query` is run.
    pub(super) fn bindings(&mut self, query: At) -> Vec<Bound> {
        let (program, module) = (self.program, self.program.module(query.unit));
        let none =
            Bound { listed: Vec::new(), named: Vec::new(), is_spread: false, is_many: false, context: Context::LIVE };
        // `{ text, values }`.
        let beside = module.users(query.node).iter().flat_map(|it| CARRIERS.map(|key| (query.to(*it), word(key))));
        let beside = beside
            .filter(|it| matches!(program.kind(it.0), Kind::Object(_)))
            .filter_map(|(it, key)| self.tracer.written_sibling(it, key));
        let mut found: Vec<Bound> = beside.map(|it| Bound { listed: vec![it], ..none.clone() }).collect();
        let (mut waiting, mut links) = (vec![(query, Bound { context: Context::ANY, ..none })], 0..MAX_LINKS);
        while let Some((at, before)) = waiting.pop().filter(|_| links.next().is_some()) {
            let uses = self.tracer.aside(|tracer| tracer.uses(at, before.context, Following::Query));
            for used in uses.iter().filter(|it| it.usage == Usage::Handed) {
                let is_receiver = matches!(program.kind(used.user), Kind::Read { .. });
                let call = if is_receiver {
                    program.module(used.user.unit).call_of(used.user.node)
                } else {
                    Some(used.user.node)
                };
                let Some(call) = call.map(|it| used.user.to(it)) else { continue };
                let (name, mut bound) = (self.method_name(call), Bound { context: used.context, ..before.clone() });
                let is_taken = !is_receiver || name == "bind" || RUNNERS.contains(&name) && !before.is_spread;
                (bound.is_spread, bound.is_many) = (bound.is_spread || name == "bind", name.ends_with("many"));
                if is_taken && self.take_arguments(call, (!is_receiver).then_some(used.operand), &mut bound) {
                    found.push(Bound { context: self.tracer.rooted(used.context, Context::LIVE), ..bound.clone() });
                }
                if bound.is_spread || bound.listed.is_empty() {
                    waiting.push((call, bound));
                }
            }
        }
        found
    }

    fn method_name(&self, call: At) -> &'static str {
        let Kind::Call(it) = self.program.kind(call) else { return "" };
        let Kind::Read { key, .. } = *self.program.kind(call.to(it.callee)) else { return "" };
        self.program.literal(call.to(key)).map_or("", |it| it.as_str().trim_end_matches("()"))
    }

    /// Adds the arguments that follow the query, and tells whether there were any.
    fn take_arguments(&self, call: At, query: Option<NodeId>, bound: &mut Bound) -> bool {
        let given: Vec<(Passing, NodeId)> = match self.program.kind(call) {
            Kind::Call(it) => it.arguments.iter().map(|it| (it.passing, it.value)).collect(),
            // A macro's.
            Kind::Opaque { operands, .. } => {
                bound.is_spread = true;
                operands.iter().map(|it| (Passing::Position, *it)).collect()
            }
            _ => Vec::new(),
        };
        let later = &given[given.iter().position(|it| Some(it.1) == query).map_or(0, |at| at + 1)..];
        for (passing, value) in later.iter().map(|(passing, value)| (*passing, call.to(*value))) {
            match passing {
                Passing::Keyword(key)
                    if let Some(name) =
                        self.program.literal(call.to(key)).filter(|it| !CARRIERS.contains(&it.as_str())) =>
                {
                    bound.named.push((name, value));
                }
                _ if self.program.function(value).is_none() => bound.listed.push(value),
                _ => {}
            }
        }
        !later.is_empty()
    }

    /// Where a parameter is given, and what it can be. `None` if this binding does not have it.
    pub(super) fn bound_to(&mut self, bound: &Bound, parameter: &Operand) -> Option<(At, Values)> {
        let (keys, own) = match parameter {
            Operand::Position(position) => (vec![position.to_string()], bound.listed.get(*position).copied()),
            Operand::Keyword(name) => {
                let own = bound.named.iter().find(|it| it.0 == name.as_str()).map(|it| it.1);
                (["", ":", "$", "@"].map(|mark| format!("{mark}{name}")).into(), own)
            }
            _ => return None,
        };
        let first =
            bound.listed.first().filter(|_| !bound.is_spread).map(|it| (*it, self.tracer.eval(*it, bound.context)));
        let has_container = first.as_ref().is_some_and(|(_, it)| it.iter().any(|it| matches!(it, Atom::Object { .. })));
        if let Some(own) = own.filter(|_| !has_container || matches!(parameter, Operand::Keyword(_))) {
            return Some((own, self.tracer.eval(own, bound.context)));
        }
        let (mut place, mut holders) = first?;
        let inner = |this: &mut Self, holders: &Values, selector| {
            holders.flat_map(|it| {
                if let Atom::Object { at, context } = it {
                    this.tracer.written_part(at, context, selector)
                } else {
                    Values::from(it).filter(Atom::is_open)
                }
            })
        };
        let is_list = holders.iter().any(|it| self.tracer.shape(it) == Some(Shape::Sequence));
        if bound.is_many || is_list && matches!(parameter, Operand::Keyword(_)) {
            holders = inner(self, &holders, Selector::Values);
        }
        let carried: Values = CARRIERS.iter().map(|key| inner(self, &holders, Selector::Key(word(key)))).collect();
        holders.merge(carried.filter(|it| !is_list && matches!(it, Atom::Object { .. })));
        if let Some(Atom::Object { at, .. }) = holders.only()
            && let Kind::Object(object) = self.program.kind(at)
        {
            let is_plain = object.entries.iter().all(|it| matches!(it, Entry::Item(_)));
            let item = keys[0]
                .parse::<usize>()
                .ok()
                .filter(|_| is_plain)
                .and_then(|it| object.entries.get(it))
                .map(|it| at.to(it.value()));
            place = item
                .or_else(|| keys.iter().find_map(|key| self.tracer.written_sibling(at, word(key))))
                .unwrap_or(place);
        }
        let values: Values = keys.iter().map(|key| inner(self, &holders, Selector::Key(word(key)))).collect();
        Some((place, values)).filter(|it| it.1.iter().any(|it| it != Atom::Missing))
    }
}
