//! Judges changes to the registry's entries that name code, such as owners and slots. A change is safe if it only
//! follows that code as it is moved, renamed or deleted. Each judgement gives `None` if so, or else the reason.

use vocable_semantics::{
    Carrier, Change, Globs, Interpreter, Level, Location, Rule, Slot, Symbol, SymbolPattern, Vocabulary,
};

use super::moves::{Place, last};
use super::{Comparison, sites};
use crate::bindings::State;
use crate::evidence::Evidence;
use crate::rules;
use vocable_analysis::program::Space;
use vocable_ir::{Declared, word, words_in};

/// Whether an entry names this symbol, by its own path or by a glob.
fn covers(entry: &Symbol, path: &str, name: &str) -> bool {
    entry.name == name
        && (entry.path == path || !path.contains('*') && entry.glob().is_some_and(|matches| matches(path)))
}

impl Comparison<'_> {
    /// Where the code that a symbol of the base names is now.
    fn successor(&self, symbol: &Symbol) -> Option<Place> {
        if symbol.glob().is_some() || self.then.program.is_document(&symbol.path) {
            return self.document_successor(symbol);
        }
        let same = || self.now.program.symbol(symbol).is_ok().then(|| (symbol.path.clone(), symbol.name.clone()));
        let moved = self.moves.symbol(&symbol.path, &symbol.name);
        moved.filter(|(path, name)| self.now.program.symbol_in(path, name).is_ok()).or_else(same)
    }

    /// A set that is gone from its documents lives on as a new one that has its name or its values.
    fn document_successor(&self, symbol: &Symbol) -> Option<Place> {
        let (then, now) = (&self.then.program.sources.documents, &self.now.program);
        let is_there = |Symbol { path, .. }: &Symbol| {
            now.symbol_in(path, &symbol.name).is_ok()
                || now.is_document(path) && now.sources.documents.may_have(path, &symbol.name)
        };
        if now.each_of(symbol).iter().any(is_there) {
            return Some((symbol.path.clone(), symbol.name.clone()));
        }
        let texts = |it: &Declared| Some(Vec::from_iter(it.readings.as_ref().ok()?.first()?.iter().map(|it| it.text)));
        let old = then.find(&symbol.path, &symbol.name).ok().as_ref().and_then(texts);
        let mut sets = now.sources.documents.survey().sets.into_iter();
        let found = sets.find(|(path, _, it)| {
            (it.selector == symbol.name || old.is_some() && texts(it) == old) && !then.may_have(path, &it.selector)
        });
        found.map(|(path, _, it)| (path, it.selector))
    }

    /// Whether a removed entry checked nothing at the base, and would check nothing now.
    pub(super) fn matched_nothing(&self, change: &Change) -> bool {
        let is_stale = |evidence: &Evidence, at| {
            let spot = evidence.entry(at);
            // For a glob, the finding may be about only one of its files.
            !change.key.last().is_some_and(|it| it.contains('*'))
                && rules::only(Rule::StaleEntry, evidence)
                    .iter()
                    .any(|it| (&it.spot.path, it.spot.line, it.spot.column) == (&spot.path, spot.line, spot.column))
        };
        change.before.as_ref().is_some_and(|it| is_stale(self.then, &it.at) && is_stale(self.unamended, &it.at))
    }

    pub(super) fn is_deleted(&self, symbol: &Symbol) -> bool {
        self.successor(symbol).is_none()
    }

    /// Why removing the entry for `symbol` is not safe: its code is still there, and no other entry covers it.
    /// `is_listed` says whether one covers a path and a name.
    pub(super) fn dropped(&self, symbol: &Symbol, is_listed: impl Fn(&str, &str) -> bool) -> Option<String> {
        let (path, name) = self.successor(symbol).filter(|(path, name)| !is_listed(path, name))?;
        Some(match path == symbol.path && name == symbol.name {
            true => "the code is still there".to_owned(),
            false => format!("the code seems to live on as `{path}::{name}`, which no such entry names"),
        })
    }

    pub(super) fn dropped_owner(&self, old: &Vocabulary, new: &Vocabulary, at: &Location) -> Option<String> {
        let program = &self.now.program;
        // A name that now only imports an owner needs no entry of its own.
        let is_owned = |path: &str, name: &str| {
            let found = program.symbol_in(path, name).unwrap_or_default();
            let mut meanings = found.iter().flat_map(|(at, _)| program.definitions(*at, Space::Types));
            meanings.any(|it| self.now.slots.owned_by(it) == Some(new.id))
        };
        let is_listed = |path: &str, name: &str| new.owners.iter().any(|it| covers(it, path, name));
        self.dropped(old.owners.iter().find(|it| it.at == *at)?, |path, name| {
            is_listed(path, name) || is_owned(path, name)
        })
    }

    pub(super) fn changed_interpreter(&self, old: &Vocabulary, new: &Vocabulary, change: &Change) -> Option<String> {
        let dropped =
            old.interpreters.iter().find(|it| Some(&it.site.at) == change.before.as_ref().map(|it| &it.at))?;
        let is_as_strict = |it: &&Interpreter| it.ignores.iter().all(|text| dropped.ignores.contains(text));
        let strict: Vec<&Symbol> = new.interpreters.iter().filter(is_as_strict).map(|it| &it.site).collect();
        // The entry may move to a newly listed interpreter that the old one's code names, as when a helper is split
        // off.
        let hands_to = |path: &str, name: &str, other: &Symbol| {
            let text = self.now.program.text_of(path, name).unwrap_or_default();
            old.interpreters.iter().all(|it| it.site.to_string() != other.to_string())
                && words_in(text).any(|(_, it)| it == last(&other.name))
        };
        self.dropped(&dropped.site, |path, name| {
            strict.iter().any(|it| covers(it, path, name) || hands_to(path, name, it))
        })
    }

    /// One more symbol is safe. A wildcard is not, unless it follows a move or a split.
    pub(super) fn added_producer(&self, old: &Vocabulary, new: &Vocabulary, at: &Location) -> Option<String> {
        let added = new.producers.iter().flatten().map(SymbolPattern::written).find(|it| it.at == *at)?;
        let was_allowed = |it: &SymbolPattern| {
            let is_moved = it.written().name == added.name && self.follows(&it.written().path, &added.path);
            is_moved || it.matches(&added.path, &added.name)
        };
        let is_split_off = || {
            let producers = |evidence, id| sites(evidence).filter(move |it| it.is_producer && it.vocabulary.id == id);
            let allowed = producers(self.then, old.id).map(|site| (site.path, self.then.symbol(site.extent)));
            let allowed =
                allowed.filter(|(path, name)| old.producers.iter().flatten().any(|it| it.matches(path, name)));
            let moved: Vec<Place> = allowed.filter_map(|(path, name)| self.moves.symbol(path, name)).collect();
            let mut own = producers(self.now, new.id).filter(|site| site.path == added.path).peekable();
            own.peek().is_some()
                && own.all(|site| moved.contains(&(added.path.clone(), self.now.symbol(site.extent).to_owned())))
        };
        let is_safe =
            !added.to_string().contains('*') || old.producers.iter().flatten().any(was_allowed) || is_split_off();
        (!is_safe).then(|| "a wildcard lets any number of symbols choose a value".to_owned())
    }

    pub(super) fn dropped_entry_point(&self, at: &Location) -> Option<String> {
        let dropped = self.then.registry.scan.entrypoints.iter().find(|it| it.written().at == *at)?;
        let is_listed =
            |path: &str, name: &str| self.now.registry.scan.entrypoints.iter().any(|it| it.matches(path, name));
        let covered = |evidence: &Evidence| -> Vec<Place> {
            let files = evidence.program.sources.scanned().filter(|file| dropped.matches_path(&file.path));
            let names =
                |path: &str| evidence.program.defined_in(path, None).into_keys().map(str::to_owned).collect::<Vec<_>>();
            let places = files.flat_map(|file| names(&file.path).into_iter().map(|name| (file.path.to_string(), name)));
            places.filter(|(path, name)| dropped.matches(path, name)).collect()
        };
        let moved = covered(self.then).into_iter().filter_map(|(path, name)| self.moves.symbol(&path, &name));
        let (path, name) = covered(self.now).into_iter().chain(moved).find(|(path, name)| !is_listed(path, name))?;
        Some(format!("the callers of `{path}::{name}` are now taken to be those in the scan"))
    }

    pub(super) fn changed_target(&self, change: &Change) -> Option<String> {
        if let Some(added) = &change.after {
            // A target holds no site, so listing a handwritten file as one would hide its code. Only `stale-binding`
            // catches that, and only if it is an error.
            let binding = self.now.bindings.iter().find(|it| it.target.at == added.at)?;
            let is_doubtful = matches!(binding.state, State::Stale | State::Foreign);
            let is_hidden = is_doubtful && self.now.registry.level(Rule::StaleBinding) != Level::Error;
            return is_hidden
                .then(|| "the file is not what the registry generates, and its code is not checked".to_owned());
        }
        let dropped =
            self.then.registry.targets.iter().find(|it| Some(&it.at) == change.before.as_ref().map(|it| &it.at))?;
        let path = self.moves.file(&dropped.path).filter(|path| self.now.program.sources.files.exists(path))?;
        let is_listed = self.now.registry.targets.iter().any(|it| it.path == path);
        (!is_listed).then(|| format!("nothing keeps `{path}` in step with the registry"))
    }

    /// Whether all the code of a vocabulary is deleted, and nothing else can hold its values.
    pub(super) fn went_with_its_code(&self, old: &Vocabulary) -> bool {
        let mut own = sites(self.then).filter(|site| site.vocabulary.id == old.id).peekable();
        (own.peek().is_some() || !old.owners.is_empty())
            && !old.persisted
            && old.values.iter().all(|value| value.external.is_none())
            && old.owners.iter().all(|it| self.is_deleted(it))
            && own.filter(|site| site.is_producer).count() == self.deleted_sites(old)
            && sites(self.unamended).all(|site| site.vocabulary.id != old.id)
    }

    pub(super) fn dropped_slot(&self, old: &Vocabulary, new: &Vocabulary, at: &Location) -> Option<String> {
        let slot = old.slots.iter().find(|it| it.at == *at)?;
        match &slot.carrier {
            Carrier::Returns { function, path: keys, .. } => self.dropped(function, |path, name| {
                let (program, keys) = (&self.now.program, Vec::from_iter(keys.iter().map(|key| word(key))));
                let found = program.symbol_in(path, name).unwrap_or_default().into_iter();
                let mut functions = found.flat_map(|(at, _)| program.definitions(at, Space::Values));
                functions.any(|at| self.now.slots.of_path(at, &keys).is_some_and(|it| it.vocabulary == new.id))
            }),
            Carrier::Argument { function, name: argument, .. } => self.dropped(function, |path, name| {
                self.keeps_parameter(old, (&function.path, &function.name), (path, name), argument)
            }),
            Carrier::Field { names, .. } => {
                let name = names
                    .iter()
                    .find(|name| !self.covers(new, slot, name) && !self.is_field_deleted(old, slot, name))?;
                Some(format!("not all of `{name}` that it covered is still a slot"))
            }
        }
    }

    /// Whether the slots of `new` reach all that `slot` reached by this name.
    fn covers(&self, new: &Vocabulary, slot: &Slot, name: &String) -> bool {
        let Carrier::Field { of, within, when, .. } = &slot.carrier else { return false };
        let class = of.as_ref().map(|class| self.successor(class));
        if class == Some(None) {
            return true;
        }
        // An annotation can take the place of an entry.
        let annotated =
            self.now.slots.fields(word(name)).iter().filter(|it| it.entry.is_none() && it.carried.vocabulary == new.id);
        let declaring: Vec<_> = annotated.flat_map(|it| it.of.iter().flatten()).collect();
        let program = &self.now.program;
        let found = class.iter().flatten().flat_map(|(path, name)| program.symbol_in(path, name).unwrap_or_default());
        let classes: Vec<_> = found.flat_map(|(at, _)| program.meanings(at)).collect();
        if !classes.is_empty() && classes.iter().all(|it| declaring.contains(&it)) {
            return true;
        }
        let wider = new.slots.iter().filter_map(|it| {
            let Carrier::Field { names, of, within, when: own, .. } = &it.carrier else { return None };
            let is_implied = |(sibling, allowed): &(String, Vec<String>)| {
                let is_allowed = |text: &String| {
                    let mut renamed = self.respellings.iter().filter(|it| it.old == text);
                    allowed.contains(text) || renamed.any(|it| allowed.iter().any(|own| own == it.new))
                };
                when.iter().any(|(other, values)| other == sibling && values.iter().all(is_allowed))
            };
            let is_of = of.as_ref().is_none_or(|it| class == Some(Some((it.path.clone(), it.name.clone()))));
            (names.contains(name) && is_of && own.iter().all(is_implied)).then_some(within.as_ref())
        });
        let Some(globs) = wider.collect::<Option<Vec<&Globs>>>() else { return true };
        let is_reached = |within: &Globs, glob: &String| {
            let mut files = self.then.program.sources.scanned().filter(|file| within.matches_by(glob, &file.path));
            let is_covered = |path: &str| globs.iter().any(|it| it.matches(path));
            globs.iter().any(|it| super::scan::covers(it, glob))
                || !self.now.program.sources.scanned().any(|file| within.matches_by(glob, &file.path))
                    && files.all(|file| self.moves.file(&file.path).is_none_or(is_covered))
        };
        within.as_ref().is_some_and(|within| within.written().iter().all(|glob| is_reached(within, glob)))
    }

    /// Whether the field `name` is really gone: no code has it as `slot` describes it, and no symbol that lost such a
    /// site still spells the site's values, as it would if the field had only been renamed.
    fn is_field_deleted(&self, old: &Vocabulary, slot: &Slot, name: &str) -> bool {
        let through = |evidence: &Evidence, site: &super::Site| {
            let mut fields = evidence.sites.fields.get(&site.extent).into_iter().flatten();
            site.vocabulary.id == old.id && fields.any(|(field, _)| *field == word(name))
        };
        let is_used = self.unamended.sites.used.contains(&slot.at);
        let has_one_name = matches!(&slot.carrier, Carrier::Field { names, .. } if names.len() == 1);
        if is_used && (has_one_name || sites(self.unamended).any(|site| through(self.unamended, &site))) {
            return false;
        }
        let holdings = self.holdings().iter().filter(|it| it.vocabulary.id == old.id && it.lost.any());
        let poorer: Vec<_> = holdings.filter_map(|it| Some((it.old, it.new.as_ref()?))).collect();
        !sites(self.then).filter(|site| site.is_producer && through(self.then, site)).any(|site| {
            let new = poorer.iter().find(|(old, _)| *old == (site.path, self.then.symbol(site.extent)));
            let whole = |path: &str| Some(&*self.now.program.sources.find(path)?.text);
            let text = new.and_then(|(_, (path, name))| self.now.program.text_of(path, name).or_else(|| whole(path)));
            let spells = |text: &str, value: &str| {
                words_in(value).all(|(_, part)| words_in(text).any(|(_, it)| it.eq_ignore_ascii_case(part)))
            };
            text.is_some_and(|text| site.texts.iter().any(|value| spells(text, value)))
        })
    }
}
