//! Finds the code that a path and a dotted name stand for, as in `api/models.py::Order.status`.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use vocable_ir::*;
use vocable_semantics::{Symbol, nearest};

use crate::program::{At, Program, Space};
use crate::sources::UnitId;

impl Program {
    /// A symbol in each file that its path matches, if that is a glob which matches any. Otherwise itself.
    pub fn each_of(&self, symbol: &Symbol) -> Vec<Symbol> {
        let Some(matches) = symbol.glob() else { return vec![symbol.clone()] };
        let fixed =
            symbol.path.split(['*', '?', '[', '{']).next().and_then(|it| it.rsplit_once('/')).map_or("", |it| it.0);
        let mut paths = self.sources.documents.under(fixed).unwrap_or_default();
        paths.extend(self.sources.scanned().map(|it| it.path.to_string()));
        paths.retain(|it| matches(it));
        paths.order_by(Ord::cmp);
        paths.dedup();
        let mut all = vec![symbol.clone(); paths.len().max(1)];
        all.iter_mut().zip(paths).for_each(|(symbol, path)| symbol.path = path);
        all
    }

    /// The set that a symbol names, or why there is none. `None` if its path is that of code.
    pub fn declared(&self, path: &str, name: &str) -> Option<Result<Declared, String>> {
        self.is_document(path).then(|| self.sources.documents.find(path, name))
    }

    pub fn is_document(&self, path: &str) -> bool {
        self.sources.find(path).is_none() && self.sources.documents.covers(path)
    }

    /// The nodes that a registry's symbol names, each with the place of its name, or else why there
    /// is none.
    pub fn symbol(&self, symbol: &Symbol) -> Result<Vec<(At, Span)>, String> {
        self.symbol_in(&symbol.path, &symbol.name)
    }

    pub fn symbol_in(&self, path: &str, name: &str) -> Result<Vec<(At, Span)>, String> {
        let Some(unit) = self.sources.find(path).map(|file| self.sources.top_of(file.id)) else {
            let paths = self.sources.scanned().map(|file| &*file.path);
            let hint = nearest(path, paths).map(|near| format!("; did you mean `{near}`?"));
            let is_there = self.sources.files.exists(path);
            let problem = if is_there { "is not in the scan" } else { "does not exist" };
            return Err(format!("`{}` {problem}{}", path, hint.filter(|_| !is_there).unwrap_or_default()));
        };
        let outermost = name.split('.').next();
        let pieces = self.sources.with_pieces(unit).filter(|piece| self.sources.unit(*piece).name() == outermost);
        let mut found: Vec<(At, Span)> = pieces.flat_map(|piece| self.named(piece, name)).collect();
        let own = self
            .named(unit, name)
            .into_iter()
            .filter(|(at, _)| found.is_empty() || !matches!(self.kind(*at), Kind::Assign { .. }));
        found.extend(own.collect::<Vec<_>>());
        if found.is_empty() {
            let definitions = self.sources.with_pieces(unit).flat_map(|source| &self.module(source).definitions);
            let names = definitions.map(|definition| definition.name.as_str());
            let hint = nearest(name, names).map(|near| format!("; did you mean `{near}`?"));
            return Err(format!("`{}` defines no `{}`{}", path, name, hint.unwrap_or_default()));
        }
        Ok(found)
    }

    /// The text of the function, class or top-level variable that the file at `path` defines as `name`.
    pub fn text_of(&self, path: &str, name: &str) -> Option<&str> {
        self.defined_in(path, Some(name)).remove(name)
    }

    /// Each such name in the file, with its text. Given a name, it only parses the code around that.
    pub fn defined_in(&self, path: &str, around: Option<&str>) -> BTreeMap<&'static str, &str> {
        let mut found = BTreeMap::new();
        for unit in self.units_of(path, around) {
            for definition in &self.module(unit).definitions {
                let Some(span) = definition.encloses else { continue };
                let (text, known) =
                    (&self.sources.file(unit).text[span.range()], found.entry(definition.name.as_str()));
                let known: &mut &str = known.or_default();
                *known = std::cmp::max_by_key(*known, text, |it| it.len());
            }
        }
        found
    }

    /// The units of the file at `path`, or only those that can hold the symbol `around`.
    pub fn units_of(&self, path: &str, around: Option<&str>) -> Vec<UnitId> {
        let outermost = around.and_then(|name| name.split('.').next());
        let all =
            self.sources.find(path).into_iter().flat_map(|file| self.sources.with_pieces(self.sources.top_of(file.id)));
        all.filter(|it| self.sources.unit(*it).name().zip(outermost).is_none_or(|(own, name)| own == name)).collect()
    }

    fn named(&self, unit: UnitId, name: &str) -> Vec<(At, Span)> {
        let module = self.module(unit);
        let defined = module.definitions.iter().filter(|definition| definition.name == name);
        let mut found: Vec<(At, Span)> = defined.map(|it| (At { unit, node: it.value }, it.name_span)).collect();
        let Some((outer, last)) = name.rsplit_once('.') else {
            let imported = module.exports.get(&word(name)).filter(|_| found.is_empty());
            let assignments = imported.into_iter().flat_map(|variable| &module.variable(*variable).assignments);
            found.extend(
                assignments.map(|node| (At { unit, node: *node }, module.node(*node).span)).collect::<Vec<_>>(),
            );
            return found;
        };
        let holders = self.named(unit, outer).into_iter().flat_map(|(at, _)| self.definitions(at, Space::Types));
        for (key, member) in holders.flat_map(|holder| self.declarations(holder, word(last))) {
            if !found.iter().any(|(known, _)| *known == member) {
                found.push((member, self.node(key).span));
            }
        }
        found
    }

    /// What each arm of a type, or the nearest of its bases, gives `name`.
    fn declarations(&self, holder: At, name: Word) -> Vec<(At, At)> {
        let (mut waiting, mut seen, mut found) = (self.meanings(holder), FxHashSet::default(), Vec::new());
        waiting.reverse();
        while let Some(arm) = waiting.pop() {
            let mut own = self.members(arm, name, true);
            if seen.insert(arm) {
                let bases = self.class(arm).filter(|_| own.is_empty()).into_iter().flat_map(|class| &class.bases);
                waiting.extend(bases.flat_map(|base| self.meanings(arm.to(*base))).rev());
                found.append(&mut own);
            }
        }
        found
    }
}
