//! Queries that code builds in steps, with each clause's parameters added beside it:
//!
//! ```python
//! query += " AND status = ?"
//! parameters.append(status)
//! ```

use indexmap::IndexMap;

use super::Search;
use super::bound::Bound;
use super::query::is_tagged;
use crate::program::{At, Program, Space, Spliced};
use crate::trace::{Atom, Context, Following};
use vocable_ir::*;

/// The methods that add one thing at a time.
const ADDERS: [&str; 5] = ["append", "push", "push_str", "push_bind", "push_bind_unseparated"];
/// The usual names for a list of parameters have one of these in them.
const PARAMETERS: [&str; 4] = ["param", "arg", "val", "bind"];

/// How many parameters some literal text has. One that ends in `=` leaves its last to a builder.
fn marks(text: &str) -> usize {
    let is_mark = |(at, _): &(usize, &str)| text[..*at].ends_with([' ', '(', '=', ',', '<', '>']);
    let signs = ["?", "%s", "$"].into_iter().flat_map(|it| text.match_indices(it)).filter(is_mark).count();
    signs + usize::from(text.trim_end().ends_with('='))
}

fn is_sql(program: &Program, at: At) -> bool {
    let is_clause = |text: &str| {
        text.contains([' ', '=']) && (marks(text) > 0 || text.starts_with([' ', ',']) || text.contains('\''))
    };
    program.parts(at).into_iter().any(|it| matches!(it, Spliced::Text(text) if is_clause(&text)))
}

/// The name that some code starts with, as `query` is for `query.push(x).push_bind(y)`.
fn root(code: &str) -> &str {
    words_in(code).map(|it| it.1).find(|it| !matches!(*it, "self" | "this")).unwrap_or_default()
}

/// The place of each item, if `node` is a block.
fn items(module: &Module, node: NodeId) -> Vec<Span> {
    let Kind::Block(items) = module.kind(node) else { return Vec::new() };
    // What a function starts with has the place of all of it.
    let all = items.iter().map(|it| module.node(*it).span);
    all.filter(|it| !it.contains(module.node(node).span) || module.node(node).span == *it && items.len() == 1).collect()
}

impl Search<'_> {
    /// Whether a string is added to a list, to a builder or to another string.
    pub(super) fn is_appended(&self, string: At) -> bool {
        let module = self.program.module(string.unit);
        let adds = |user: &NodeId| match module.kind(*user) {
            Kind::Object(list) => {
                list.mutability == Mutability::Mutable && self.program.items(string.to(*user)).is_some()
            }
            _ => ADDERS.contains(&self.method_name(string.to(*user))),
        };
        matches!(self.program.parts(string).first(), Some(Spliced::Value(_))) && !is_tagged(module, string.node)
            || module.users(string.node).iter().any(adds)
    }

    /// The strings of its function, among which its statement may be. Those come first that stand with the name that it
    /// is added to, and of them the nearest before it.
    pub(super) fn strings_beside(&self, clause: At) -> Vec<String> {
        let (program, module) = (self.program, self.program.module(clause.unit));
        let text = &program.sources.file(clause.unit).text;
        // From the start of its line.
        let code = |at: At| {
            let span = program.node(at).span.range();
            &text[text[..span.start].rfind('\n').map_or(0, |it| it + 1)..span.end]
        };
        let before = &code(clause)[..code(clause).len() - program.text(clause).len()];
        let name = match program.parts(clause).first() {
            Some(Spliced::Value(at)) => root(program.text(*at)),
            _ => root(
                before
                    .rsplit([';', ':', '{'])
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches([' ', '\t'])
                    .trim_start_matches("const "),
            ),
        };
        let own = module.ids().filter(|it| module.node(*it).function == program.node(clause).function);
        let texts = own.filter(|it| module.kind(*it).literal().is_some_and(|it| it.contains(' ')));
        let mut strings = Vec::from_iter(texts.map(|it| program.whole_string(clause.to(it))));
        strings.dedup();
        strings.sort_by_cached_key(|it| {
            let (start, own) = (program.node(*it).span.start, program.node(clause).span.start);
            let is_named = words_in(code(*it)).any(|it| it.1 == name);
            (!is_named, (start > own) == is_named, start.abs_diff(own))
        });
        let shown = |it: Spliced| if let Spliced::Text(text) = it { text.as_str() } else { " ? " };
        strings.into_iter().map(|it| program.parts(it).into_iter().map(shown).collect()).collect()
    }

    /// A clause's own parameters, if a statement or a block around it adds as many values to one list as it has marks.
    pub(super) fn bound_beside(&self, clause: At) -> Option<Bound> {
        let (module, span) = (self.program.module(clause.unit), self.program.node(clause).span);
        let blocks = module.ids().filter(|it| module.modelling(*it).is_none()).flat_map(|it| items(module, it));
        let statements = blocks.filter(|it| it.contains(span));
        let is_block = |it: &NodeId| matches!(module.kind(*it), Kind::Block(_)) && module.node(*it).span.contains(span);
        let mut around = Vec::from_iter(statements.chain(module.ids().filter(is_block).map(|it| module.node(it).span)));
        around.order_by_key(|it| it.range().len());
        around.dedup();
        let scopes = around.into_iter().map(|it| self.straight(clause, it));
        scopes.take_while(|nodes| nodes.contains(&clause.node)).find_map(|nodes| self.paired(clause, &nodes))
    }

    /// The nodes in `span` that are in no branch or loop of their own, in order of place.
    fn straight(&self, peer: At, span: Span) -> Vec<NodeId> {
        let module = self.program.module(peer.unit);
        let own = || module.within(span).filter(|it| module.modelling(*it).is_none());
        let has_statements = |node: &NodeId| match module.kind(*node) {
            Kind::Branch { .. } => {
                self.program.text(peer.to(*node)).starts_with("if")
                    || module.users(*node).iter().all(|it| matches!(module.kind(*it), Kind::Block(_)))
            }
            kind => matches!(kind, Kind::Loop(_)),
        };
        let nested = Vec::from_iter(own().filter(has_statements).map(|it| module.node(it).span));
        let mut nodes =
            Vec::from_iter(own().filter(|it| !nested.iter().any(|outer| outer.contains(module.node(*it).span))));
        nodes.order_by_key(|it| module.node(*it).span.end);
        nodes
    }

    fn paired(&self, clause: At, nodes: &[NodeId]) -> Option<Bound> {
        let program = self.program;
        // A query that goes straight to a call has its own parameters, or else the last of the list's.
        let is_run = |string: At| {
            let mut calls = program.module(string.unit).users(string.node).iter().map(|it| string.to(*it));
            calls.any(|it| matches!(program.kind(it), Kind::Call(call) if call.arguments.len() > 1)) && string != clause
        };
        let (mut before, mut all, mut run, mut lists) = (None, 0, 0, IndexMap::<&str, Vec<At>>::new());
        for at in nodes.iter().map(|it| clause.to(*it)) {
            if let Some((text, whole)) = program.literal(at).map(|it| (it, program.whole_string(at))) {
                before = before.or((whole == clause).then_some(all));
                *(if is_run(whole) { &mut run } else { &mut all }) += marks(&text);
            }
            if let Some((name, added)) = self.addition(at) {
                lists.entry(name).or_default().extend(added.into_iter().filter(|it| !is_sql(program, *it)));
            }
        }
        if program.literal(clause).is_some_and(|it| it.trim_end().ends_with('=')) {
            let start = |at: &At| program.node(*at).span.start;
            let next = lists.into_values().flatten().filter(|it| start(it) > start(&clause)).min_by_key(start);
            return next.map(|it| Bound::of(vec![it], true));
        }
        // With no mark in sight, one list has them all, as for `IN ({marks})`.
        lists.retain(|_, added| added.len() == all.max(1) || all > 0 && added.len() == all + run);
        let is_usual = |name: &str| PARAMETERS.iter().any(|it| name.to_lowercase().contains(it));
        let mut fitting = lists.iter().filter(|it| lists.len() == 1 || is_usual(it.0));
        let (_, added) = fitting.next().filter(|_| fitting.next().is_none())?;
        Some(Bound::of(added.get(before?..)?.to_vec(), true))
    }

    /// The values that a node adds to a list or a builder, with the name of that.
    fn addition(&self, at: At) -> Option<(&str, Vec<At>)> {
        let program = self.program;
        let listed = |list: At| match program.kind(list) {
            Kind::Typed { value, .. } => program.items(list.to(*value)),
            _ => program.items(list),
        };
        match program.kind(at) {
            Kind::Call(call) => {
                let given = Vec::from_iter(call.arguments.iter().map(|it| at.to(it.value)));
                let added = match (self.method_name(at), &given[..]) {
                    (name, _) if ADDERS.contains(&name) => given,
                    ("extend", [list]) => listed(*list).unwrap_or(given),
                    ("execute" | "query", [_, list]) => listed(*list)?,
                    _ => return None,
                };
                Some((root(program.text(at)), added))
            }
            Kind::Assign { variable, value } => {
                let list = match program.kind(at.to(*value)) {
                    Kind::Overloaded(sum) if sum.in_place => sum.operands[1],
                    _ => *value,
                };
                Some((root(program.module(at.unit).variable(*variable).name.as_str()), listed(at.to(list))?))
            }
            _ => None,
        }
    }

    /// The strings that `", ".join(assignments)` is made of, if each is in sight and starts with its column's name.
    pub(super) fn assignments_in(&mut self, value: At) -> Option<Vec<At>> {
        let program = self.program;
        let join = [value]
            .into_iter()
            .chain(program.definitions(value, Space::Values))
            .find(|it| self.method_name(*it) == "join")?;
        let Kind::Call(call) = program.kind(join) else { return None };
        let sides = program.receiver(join).into_iter().chain(call.arguments.iter().map(|it| join.to(it.value)));
        let list = sides.into_iter().find(|it| program.literal(*it).is_none())?;
        let Atom::Object { at, context } = self.tracer.eval(list, Context::LIVE).only()? else { return None };
        let first = program.items(at)?.into_iter().map(Some);
        let later = self.tracer.uses(at, context, Following::Container).iter().map(|it| match *program.kind(it.user) {
            Kind::Store { key: None, value, .. } if it.escape().is_none() => Some(it.user.to(value)),
            _ => None,
        });
        let is_assignment = |it: &At| match program.parts(*it).first() {
            Some(Spliced::Text(text)) => it.unit == value.unit && text.contains('=') && !text.contains('{'),
            _ => false,
        };
        first.chain(later).map(|it| it.filter(is_assignment)).collect()
    }
}
