//! What code binds to the parameters of a query.

use super::Search;
use crate::program::At;
use crate::trace::{Atom, Context, Following, Selector, Usage, Use, Values};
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

impl Bound {
    pub fn of(listed: Vec<At>, is_spread: bool) -> Self {
        Self { listed, named: Vec::new(), is_spread, is_many: false, context: Context::LIVE }
    }
}

impl Search<'_> {
    /// Each way in which the text at `query` is run.
    pub(super) fn bindings(&mut self, query: At) -> Vec<Bound> {
        let (program, module) = (self.program, self.program.module(query.unit));
        // `{ text, values }`.
        let beside = module.users(query.node).iter().flat_map(|it| CARRIERS.map(|key| (query.to(*it), word(key))));
        let beside = beside
            .filter(|it| matches!(program.kind(it.0), Kind::Object(_)))
            .filter_map(|(it, key)| self.tracer.written_sibling(it, key));
        let mut found: Vec<Bound> = beside.map(|it| Bound::of(vec![it], false)).collect();
        let (mut waiting, mut links) =
            (vec![(query, Bound { context: Context::ANY, ..Bound::of(Vec::new(), false) })], 0..MAX_LINKS);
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

    pub(super) fn method_name(&self, call: At) -> &'static str {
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
                // SQLAlchemy's `bindparam("status", value)`.
                _ if let Kind::Call(it) = self.program.kind(value)
                    && self.program.text(value.to(it.callee)).ends_with("bindparam") =>
                {
                    let is_value = |it: &&Argument| match it.passing {
                        Passing::Keyword(key) => self.program.literal(value.to(key)).is_some_and(|it| it == "value"),
                        _ => true,
                    };
                    if let [name, given, ..] =
                        Vec::from_iter(it.arguments.iter().filter(is_value).map(|it| value.to(it.value)))[..]
                    {
                        bound.named.extend(self.program.literal(name).map(|name| (name, given)));
                    }
                }
                _ if self.program.function(value).is_none() => bound.listed.push(value),
                _ => {}
            }
        }
        !later.is_empty()
    }

    /// All that is given by position, for a list of parameters that code makes as long as it needs.
    pub(super) fn all_bound(&mut self, bound: &Bound) -> Vec<(At, Values)> {
        bound.listed.iter().map(|it| (*it, self.tracer.eval(*it, bound.context))).collect()
    }

    /// Whether code changes a list, and only by adding to it.
    fn only_grows(&mut self, list: At, context: Context) -> bool {
        let changes = self.tracer.uses(list, context, Following::Container);
        let adds = |it: Use| matches!(self.program.kind(it.user), Kind::Store { key: None, .. } | Kind::Merge { .. });
        changes.targets().next().is_some() && changes.targets().all(adds)
    }

    /// Where a parameter is given, and what it can be. `None` if this binding does not have it.
    pub(super) fn bound_to(&mut self, bound: &Bound, parameter: &Operand) -> Option<(At, Values)> {
        let (keys, own) = match parameter {
            Operand::Position(position) | Operand::Counted(position) => {
                (vec![position.to_string()], bound.listed.get(*position).copied())
            }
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
        // rusqlite takes a list of pairs: `&[(":status", status)]`.
        let pair = |atom: Atom| {
            let Atom::Object { at, context } = atom else { return None };
            let [key, value] = self.program.items(at)?[..] else { return None };
            self.program
                .literal(key)
                .filter(|it| keys[1..].iter().any(|own| *it == own.as_str()))
                .map(|_| (value, context))
        };
        if let Some((value, context)) = holders.iter().find_map(pair) {
            return Some((value, self.tracer.eval(value, context)));
        }
        let carried: Values = CARRIERS.iter().map(|key| inner(self, &holders, Selector::Key(word(key)))).collect();
        holders.merge(carried.filter(|it| !is_list && matches!(it, Atom::Object { .. })));
        if let Some(Atom::Object { at, context }) = holders.only() {
            let items = self.program.items(at);
            let item = items.as_ref().and_then(|all| all.get(keys[0].parse::<usize>().ok()?).copied());
            // What is added to its end moves no item, and has no position that is known.
            if is_list && items.is_some() && self.only_grows(at, context) {
                return item.map(|it| (it, self.tracer.eval(it, context)));
            }
            place = item
                .or_else(|| keys.iter().find_map(|key| self.tracer.written_sibling(at, word(key))))
                .unwrap_or(place);
        }
        let values: Values = keys.iter().map(|key| inner(self, &holders, Selector::Key(word(key)))).collect();
        // One mapping may be the only parameter, as in `INSERT INTO orders SET ?`.
        let whole = own.filter(|_| !is_list).map(|own| (own, self.tracer.eval(own, bound.context)));
        Some((place, values)).filter(|it| it.1.iter().any(|it| it != Atom::Missing)).or(whole)
    }
}
