//! The members that code takes from an owner which does not have them.

use vocable_ir::*;

use crate::analysis::Analysis;
use crate::owners::Owner;
use crate::program::{At, Extent, Space};

impl Analysis {
    /// Each `Status.PAYED` or `Status("payed")`, with its name, where `is_like_one` takes that for a member's.
    pub fn missing_members(&self, owner: &Owner, is_like_one: impl Fn(&str) -> bool) -> Vec<(Word, Extent)> {
        let (program, mut found) = (&*self.program, Vec::<(Word, At)>::new());
        let own = owner.name.rsplit('.').next().unwrap_or_default();
        let mut holders =
            Vec::from_iter(owner.definitions.iter().flat_map(|it| program.definitions(it.0, Space::Values)));
        holders.retain(|it| !matches!(program.kind(*it), Kind::Type(_)));
        holders.dedup();
        let [holder] = holders[..] else { return Vec::new() };
        // A compiler that enforces types finds these, and knows the constants of traits too.
        let Some(names) = self.names_in(holder).filter(|_| !program.language(holder.unit).traits().enforces_types)
        else {
            return Vec::new();
        };
        let is_missing = |name: &str| is_like_one(name) && !names.iter().any(|it| *it == name);
        let is_parsed = program.enum_form(holder).is_some_and(|it| names.iter().all(|own| *own != it.missing_hook));
        // A class within another is also reached through that one's instance: `self.Status`.
        let is_holder = |at: At| {
            let is_inner = |outer: &str| {
                program.text(at).split_once('.').is_some_and(|it| ["self", "cls"].contains(&it.0) && it.1 == own)
                    && *program.sources.file(at.unit).path == *owner.path
                    && program.symbol_at(program.extent(at)).starts_with(&format!("{outer}."))
            };
            let named = program.definitions(at, Space::Values);
            named.into_iter().filter(|it| !matches!(program.kind(*it), Kind::Type(_))).eq([holder])
                || owner.name.rsplit_once('.').is_some_and(|it| is_inner(it.0))
        };
        let mut tops =
            Vec::from_iter(program.mentioning(own, Mention::Anyhow).into_iter().map(|it| program.sources.top(it)));
        tops.dedup();
        // Most files name only members that are there, and need not be parsed to show that.
        for top in tops.into_iter().filter(|it| program.sources.file(*it).is_checked()) {
            let suspects = suspects(&program.sources.file(top).text, own, is_missing);
            let units = program
                .sources
                .with_pieces(top)
                .filter(|unit| suspects.iter().any(|it| program.sources.holds(*unit, it)));
            for at in units.flat_map(|unit| program.module(unit).ids().map(move |node| At { unit, node })) {
                let (target, key) = match program.kind(at) {
                    Kind::Read { target, key, .. } | Kind::Store { target, key: Some(key), .. } => (*target, *key),
                    Kind::Call(call) if is_parsed && let [only] = &call.arguments[..] => (call.callee, only.value),
                    _ => continue,
                };
                let is_value = |text: &Word| matches!(program.kind(at), Kind::Call(_)) && owner.has(text);
                let name = program.literal(at.to(key)).filter(|it| suspects.contains(&it.as_str()) && !is_value(it));
                found.extend(name.filter(|_| is_holder(at.to(target))).map(|it| (it, at)));
            }
        }
        let added =
            Vec::from_iter(found.iter().filter(|it| matches!(program.kind(it.1), Kind::Store { .. })).map(|it| it.0));
        found.into_iter().filter(|it| !added.contains(&it.0)).map(|(name, at)| (name, program.extent(at))).collect()
    }

    /// All that can be read from an enum, or from a class or an object of constants. `None` if there may be more.
    fn names_in(&self, holder: At) -> Option<Vec<Word>> {
        let program = &*self.program;
        match program.kind(holder) {
            Kind::Class(own) if program.enum_form(holder).is_some() || own.bases.is_empty() && !own.intercepts => {
                let classes = program.ancestry(holder).into_iter().filter_map(|it| program.class(it));
                Some(classes.flat_map(|it| &it.fields).map(|it| it.name).collect())
            }
            Kind::Object(object) if object.shape == Shape::Record && object.validates.is_none() => {
                object.entries.iter().map(|it| program.literal(holder.to(it.key()?))).collect()
            }
            _ => None,
        }
    }
}

/// The names that `text` has after `holder.`, or after a name that it imports the holder by.
fn suspects<'t>(text: &'t str, holder: &str, is_missing: impl Fn(&str) -> bool) -> Vec<&'t str> {
    let after = |name: &str| {
        let starts = Vec::from_iter(text.match_indices(name).map(|it| it.0 + name.len()));
        starts.into_iter().map(|it| &text[it..])
    };
    let first = |rest: &'t str| words_in(rest).next().filter(|it| it.0 == 0).map(|it| it.1);
    let aliases = after(holder).filter_map(|it| first(it.strip_prefix(" as ")?));
    let reads = Vec::from_iter(aliases).into_iter().flat_map(after).chain(after(holder));
    let read =
        |rest: &'t str| first([".", "?.", "[\"", "['", "(\"", "('"].iter().find_map(|it| rest.strip_prefix(it))?);
    reads.filter_map(read).filter(|it| is_missing(it)).collect()
}
