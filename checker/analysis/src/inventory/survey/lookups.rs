//! The tables that code looks strings up in.

use heck::ToSnakeCase;

use super::{Closed, Misfit, Walk, texts};
use crate::inventory::Misuse;
use crate::program::At;
use crate::sites::{Choice, has_fallback};
use crate::trace::{Atom, Context, Selector, Usage};
use crate::types::{Env, Ty};
use vocable_ir::*;

impl Walk<'_> {
    /// `CODES["EXPIRED"]`, where a constant lists its keys.
    pub(super) fn entry_of_constant(&mut self, at: At, target: At, key: At, text: Word) {
        let program = self.program;
        if !program.text(key).starts_with(['"', '\'']) || !super::is_constant(program, target, 2) {
            return;
        }
        let Some(Atom::Object { at: table, context }) = self.tracer.aside(|it| it.eval(target, Context::SEALED)).only()
        else {
            return;
        };
        let is_listed =
            |it: &Object| it.shape != Shape::Sequence && !it.total && it.validates.is_none() && it.entries.len() > 1;
        if !matches!(program.kind(table), Kind::Object(it) if is_listed(it)) || has_fallback(program, at) {
            return;
        }
        let keys = self.tracer.ahead(|it| it.written_part(table, context, Selector::Keys));
        if !keys.is_open() {
            let closed =
                Closed { values: texts(&keys).into_iter().collect(), listings: vec![table], ..Closed::default() };
            self.misfits(Misuse::Key, at, &[(text, key)], &closed);
        }
    }

    /// The keys of a table that is declared to be a `Record<Status, …>`.
    pub(super) fn typed_keys(&mut self, at: At, object: &Object) {
        let Some((keys, _)) = self.tracer.declared_keys(at) else { return };
        let keys = self.tracer.wire(&keys);
        let module = self.program.module(at.unit);
        let spelt =
            |key: NodeId| if let Kind::Text(text) = *module.kind(key) { Some((text, at.to(key))) } else { None };
        let own: Vec<(Word, At)> = object.entries.iter().filter_map(|it| spelt(it.key()?)).collect();
        let values: indexmap::IndexMap<Word, At> = texts(&keys).into_iter().collect();
        if !keys.is_open() && own.iter().any(|it| values.contains_key(&it.0)) {
            let listings = values.values().take(1).copied().collect();
            self.misfits(Misuse::Tested, at, &own, &Closed { values, listings, ..Closed::default() });
        }
    }

    pub(super) fn lookup(&mut self, at: At, target: At, key: At) {
        let program = self.program;
        let is_literal = matches!(program.kind(self.tracer.source(target)), Kind::Object(it) if it.entries.len() > 1);
        if !is_literal && !self.is_constant(target) {
            return;
        }
        let Some(Choice { strings, table: Some(table), .. }) = self.choice(at, key, Usage::Key) else { return };
        let (keys, declared) = (texts(&strings), self.tracer.declared_keys(table));
        // A compiler holds a `Record<Status, …>` to its keys.
        let is_kept_whole = declared.as_ref().is_some_and(|(keys, is_partial)| {
            *is_partial || !keys.is_open() && !keys.is_empty() && program.language(at.unit).traits().checks_callbacks
        });
        if strings.is_open() || keys.len() < 2 || is_kept_whole {
            return;
        }
        let types = self.typing.of(key, Env::EMPTY);
        // An enum's own method is called on the members that it suits.
        let is_own = program.enclosing(key).owner.is_some()
            && matches!(program.kind(self.tracer.source(key)), Kind::Parameter(0));
        let closed = self.held(&types);
        // Much else than a test of the tag tells the arms of a union apart.
        let is_of_arms = closed.as_ref().is_some_and(|it| it.field.is_some() && it.listings.len() > 1);
        let is_picked = is_own || is_of_arms || matches!(program.kind(key), Kind::Typed { .. });
        let is_bare = !has_fallback(program, at) && !self.is_optional(at, table) && !self.is_tested(key);
        let needs_all = is_bare
            && closed.is_none()
            && !self.typing.has(&types, |it| matches!(it, Ty::Foreign { .. } | Ty::Library { .. }));
        if let Some(closed) = closed.filter(|_| !is_picked && is_bare) {
            let is_field = self.typing.has(&types, |it| matches!(it, Ty::Field { name, .. } if !name.is_empty()));
            let lacks: Vec<Word> =
                closed.values.keys().copied().filter(|text| keys.iter().all(|it| it.0 != *text)).collect();
            // A table of the lesser part of a set is for values that its callers have picked out.
            if !lacks.is_empty() && lacks.len() * 2 <= closed.values.len() {
                let values = self.tracer.ahead(|it| it.eval(key, Context::LIVE));
                let values = self.tracer.wire(&values);
                let can_come =
                    |text: &Word| values.iter().any(|it| it.text() == Some(*text)) || is_field && values.is_open();
                for text in lacks.into_iter().filter(can_come) {
                    let (what, closed) = (Misuse::Unhandled, closed.clone());
                    self.found.misfits.push(Misfit { what, text, at, origin: table, way: Vec::new(), closed });
                }
            }
        }
        self.add_reading(key, Some(table), needs_all, keys);
    }

    /// Whether the code expects a lookup to give nothing: a type says so, or the table stands in a call's argument.
    fn is_optional(&self, at: At, table: At) -> bool {
        let (program, module) = (self.program, self.program.module(table.unit));
        let declared = module.users(table.node).iter().filter_map(|it| match *module.kind(*it) {
            Kind::Assign { variable, .. } => Some(table.to(module.variable(variable).annotation?)),
            Kind::Typed { annotation, .. } => Some(table.to(annotation)),
            _ => None,
        });
        let is_used = |is_it: fn(&Kind) -> bool| {
            let module = program.module(at.unit);
            module.users(at.node).iter().any(|it| is_it(module.kind(*it)))
        };
        let result = program.enclosing(at).annotation.filter(|_| is_used(|it| matches!(it, Kind::Return(_))));
        let is_in_place =
            program.extent(at).contains(program.extent(table)) && is_used(|it| matches!(it, Kind::Call(_)));
        matches!(program.kind(at), Kind::Read { missing: Some(_), .. })
            && (is_in_place
                || declared.chain(result.map(|it| at.to(it))).any(|it| program.text(it).contains("undefined")))
    }

    /// Whether what comes before may keep some of the strings at `at` away: a condition that names the value or sorts
    /// its holder, as `order.is_paid` and `order.kind == "gift"` do, or a write of it.
    fn is_tested(&self, at: At) -> bool {
        let (program, module) = (self.program, self.program.module(at.unit));
        let outer = |it: &FunctionId| Some(module.function(*it).parent).filter(|it| *it != FunctionId::TOP);
        let around = std::iter::successors(Some(module.node(at.node).function), outer).last();
        let first = around.map_or(NodeId(0), |it| module.function(it).first);
        let names =
            [program.text(at), program.text(self.tracer.source(at))].map(|it| words_in(it).last().map(|it| it.1));
        let names_it = |node: NodeId| words_in(program.text(at.to(node))).any(|it| names.contains(&Some(it.1)));
        let holder = match *program.kind(self.tracer.source(at)) {
            Kind::Read { target, .. } => Some(program.text(at.to(target))),
            _ => None,
        };
        let is_holder = |node: NodeId| holder == Some(program.text(at.to(node)));
        let is_question =
            |key: Word| ["is", "has", "can"].contains(&key.to_snake_case().split('_').next().unwrap_or_default());
        module.ids().take(at.node.index()).skip(first.index()).any(|node| match module.kind(node) {
            Kind::Read { target, key, .. } => {
                module.kind(*key).literal().is_some_and(is_question) && is_holder(*target)
            }
            Kind::Store { target, key: Some(key), .. } => is_holder(*target) && names_it(*key),
            Kind::Test { test, subject, against } => {
                let is_tag = matches!(*module.kind(*subject), Kind::Read { target, .. } if is_holder(target))
                    && against.is_some_and(|it| self.is_constant(at.to(it)));
                *test != Test::IsAbsent && names_it(*subject) || is_tag
            }
            Kind::Call(_) => {
                let is_condition = |user: &NodeId| match module.kind(*user) {
                    Kind::Branch { arms, .. } => arms.iter().any(|it| it.when == Some(node)),
                    kind => matches!(kind, Kind::Not(_) | Kind::Logic { operator: Logic::And, .. }),
                };
                module.users(node).iter().any(is_condition) && names_it(node)
            }
            _ => false,
        })
    }
}
