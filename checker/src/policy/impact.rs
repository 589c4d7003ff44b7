//! What one change to the registry breaks, and the code that it touches.

use std::collections::{BTreeMap, BTreeSet};

use vocable_ir::{Inserted, Order};
use vocable_semantics::{Change, Language, Symbol, Target, Vocabulary};

use super::moves::checked;
use super::renames::Respelt;
use super::{Comparison, Site, describe, key, sites};
use crate::debt::Findings;
use crate::evidence::Evidence;
use crate::finding::{Finding, Spot, some_of};
use crate::rules::breaking_change::{Break, Cause};
use vocable_analysis::program::Extent;

pub struct Impact {
    pub key: Vec<String>,
    pub kind: Kind,
    /// The setting's text on each side, or for a rename the two names.
    pub before: Option<String>,
    pub after: Option<String>,
    pub spot: Spot,
    pub message: String,
    /// Why it is not known to be safe.
    pub loosens: Option<String>,
    /// Code that is written against the base's values or bindings may stop working.
    pub breaks_source: bool,
    /// What was stored or sent before may no longer be read as it was.
    pub breaks_data: bool,
    /// A program that was built from the base refuses what one built from the work tree may send it.
    pub breaks_readers: bool,
    pub touched: Vec<Touched>,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Added,
    Removed,
    Changed,
    Renamed,
}

pub struct Touched {
    pub spot: Spot,
    pub symbol: String,
    pub note: String,
    /// The check has a finding there, until the code follows the change.
    pub must_change: bool,
}

impl<'p> Comparison<'p> {
    pub fn impacts(&self) -> Vec<Impact> {
        let (breaks, findings) = (self.breaks(), Findings::of(self.now).open);
        let impact = |change: &'p Change| {
            let reason = |(part, reason): (&Change, String)| match std::ptr::eq(part, change) {
                true => reason,
                false => format!("{}: {reason}", describe(part)),
            };
            let reasons: Vec<String> = self.reasons(change).into_iter().map(reason).collect();
            let touched = in_order(self.touched(change, &findings));
            let [before, after] = [&change.before, &change.after].map(|it| it.as_ref().map(|it| it.text.clone()));
            Impact {
                key: change.key.clone(),
                kind: match (&before, &after) {
                    (None, _) => Kind::Added,
                    (_, None) => Kind::Removed,
                    _ => Kind::Changed,
                },
                before: before.filter(|it| !it.is_empty()),
                after: after.filter(|it| !it.is_empty()),
                spot: self.now.entry(&change.at),
                message: describe(change),
                breaks_readers: self.breaks_readers(change),
                breaks_source: self.breaks_source(change, !reasons.is_empty()),
                breaks_data: breaks_data(change, &breaks, !reasons.is_empty()),
                loosens: (!reasons.is_empty()).then(|| reasons.join("; ")),
                touched,
            }
        };
        let mut impacts =
            Vec::from_iter(self.renames.iter().filter_map(|(old, new)| self.renamed_vocabulary(old, new)));
        impacts.extend(self.changes.iter().map(impact));
        self.respellings.iter().for_each(|it| self.join_halves(it, &mut impacts));
        impacts
    }

    fn renamed_vocabulary(&self, old: &str, new: &str) -> Option<Impact> {
        let (registry, vocabulary) = (&self.now.registry, self.now.registry.vocabulary(new)?);
        let generated = self.now.owners.iter().any(|it| it.vocabulary == vocabulary.id && it.entry.is_none());
        Some(Impact {
            key: vec!["vocabularies".to_owned(), old.to_owned()],
            kind: Kind::Renamed,
            before: Some(old.to_owned()),
            after: Some(new.to_owned()),
            spot: self.now.entry(&registry[vocabulary.id].at),
            message: format!("`vocabularies.{old}` is renamed to `{new}`"),
            loosens: None,
            breaks_source: generated,
            breaks_data: false,
            breaks_readers: false,
            touched: Vec::new(),
        })
    }

    /// Makes one change of the value that is lost, the one that is gained, and the entry that retires the first.
    fn join_halves(&self, Respelt { vocabulary, old, new }: &Respelt, impacts: &mut Vec<Impact>) {
        let keys = [("values", old), ("values", new), ("retired", old)]
            .map(|(list, it)| ["vocabularies", vocabulary, list, it]);
        // A subset, a projection or a table that only follows the new spelling.
        let follows = |it: &Impact| {
            let (last, outer) = it.key.split_last().expect("a change has a key");
            let is_partner = |other: &Impact| {
                other.key.split_last().is_some_and(|own| own.1 == outer && own.0 == if last == old { new } else { old })
                    && (&other.before, &other.after) == (&it.after, &it.before)
            };
            let is_respelt = (it.before.as_deref(), it.after.as_deref()) == (Some(old), Some(new));
            it.loosens.is_none()
                && outer.last().is_none_or(|it| it != "values")
                && (is_respelt || (last == old || last == new) && impacts.iter().any(is_partner))
        };
        let followers = Vec::from_iter(impacts.iter().filter(|it| follows(it)).map(|it| it.key.clone()));
        let is_half = |it: &Impact| keys.iter().any(|key| it.key == key) || followers.contains(&it.key);
        let Some(position) = impacts.iter().position(is_half) else { return };
        let halves = Vec::from_iter(impacts.extract_if(.., |it| is_half(it)));
        let reasons = Vec::from_iter(halves.iter().filter_map(|it| it.loosens.clone()));
        let any = |is: fn(&Impact) -> bool| halves.iter().any(is);
        let whole = Impact {
            key: keys[0].map(str::to_owned).into(),
            kind: Kind::Renamed,
            before: Some((*old).to_owned()),
            after: Some((*new).to_owned()),
            spot: halves.iter().find(|it| it.key == keys[1]).unwrap_or(&halves[0]).spot.clone(),
            message: format!("`vocabularies.{vocabulary}.values.{old}` is renamed to `{new}`"),
            loosens: (!reasons.is_empty()).then(|| reasons.join("; ")),
            breaks_source: any(|it| it.breaks_source),
            breaks_data: any(|it| it.breaks_data),
            breaks_readers: any(|it| it.breaks_readers),
            touched: in_order(halves.into_iter().flat_map(|it| it.touched).collect()),
        };
        impacts.insert(position, whole);
    }

    fn breaks_readers(&self, change: &Change) -> bool {
        let (then, now) = (&self.then.registry, &self.now.registry);
        // With no target, the readers are a macro's or are written by hand.
        let is_strict = |name: &str| {
            let readers = then.targets.iter().filter(|it| !matches!(it.language, Language::Markdown));
            let holds = |target: &&Target| match then.vocabulary(name) {
                Some(_) => vocable_generator::vocabularies(then, target).iter().any(|it| it.name == name),
                None => {
                    target.only.iter().flatten().any(|it| then.records.iter().any(|own| own.name == *it))
                        || target.only.is_none()
                }
            };
            let mut own = readers.filter(holds).peekable();
            own.peek().is_none() || own.any(|it| !it.tolerant)
        };
        match key(change)[..] {
            ["vocabularies", name, "values", _] | ["vocabularies", name, "union" | "subset", ..] => {
                let (Some(old), Some(new)) = (then.vocabulary(name), now.vocabulary(name)) else { return false };
                let is_meant = |text: &str| change.key[2] != "values" || change.key[3] == text;
                new.values.iter().any(|it| is_meant(&it.text) && old.decode(&it.text).is_none())
                    && (is_strict(name) || !old.owners.is_empty())
            }
            ["records", name, "fields", _] if change.before.is_none() => is_strict(name),
            ["records", _, "fields", _] => !change.parts.iter().any(|it| key(it).last() == Some(&"optional")),
            ["records", _, "fields", _, "doc" | "name"] => false,
            ["records", _, "fields", _, .., "optional" | "nullable"] => super::settings::is_true(change),
            ["records", _, "fields", ..] => true,
            _ => false,
        }
    }

    fn breaks_source(&self, change: &Change, is_unsafe: bool) -> bool {
        let (is_added, is_removed) = (change.before.is_none(), change.after.is_none());
        match key(change)[..] {
            ["vocabularies", name, "values", text] => {
                is_removed && self.now.registry.vocabulary(name).is_some_and(|it| it.value(text).is_none())
            }
            ["vocabularies", name, "union" | "subset", ..] => {
                let [old, new] = [self.then, self.now].map(|it| it.registry.vocabulary(name));
                old.zip(new).is_some_and(|(old, new)| old.values.iter().any(|it| new.value(&it.text).is_none()))
            }
            ["vocabularies" | "projections" | "tables" | "records" | "use" | "generate", _]
            | ["tables", _, "rows", _]
            | ["generate", _, "only", _] => is_removed,
            ["generate", _, "only"] => is_added,
            ["records", _, "fields", _] => is_unsafe,
            ["records", _, "fields", _, "doc"] => false,
            ["vocabularies", _, "values", _, "name"]
            | ["projections", _, "from" | "to"]
            | ["tables", _, "inputs" | "output", ..]
            | ["records", _, "fields", ..]
            | ["generate", _, "language"] => true,
            _ => false,
        }
    }

    fn touched(&self, change: &Change, findings: &[Finding]) -> Vec<Touched> {
        let (now, registry) = (self.now, &self.now.registry);
        match key(change)[..] {
            ["vocabularies", name, "values" | "retired", text, ..] => {
                let is_renamed = self.respellings.iter().any(|it| it.vocabulary == name && it.new == text);
                let is_new =
                    change.before.is_none() && change.key.len() == 4 && change.key[2] == "values" && !is_renamed;
                registry.vocabulary(name).map(|it| self.around_value(it, text, is_new, findings)).unwrap_or_default()
            }
            ["vocabularies", name] | ["vocabularies", name, "slots", _] => {
                let (with, without, note) = match change.after.is_some() {
                    true => (now, self.unamended, "is now checked"),
                    false => (self.unamended, now, "is no longer checked"),
                };
                let is_own = |site: &Site| site.vocabulary.name == name;
                let others: BTreeSet<Extent> = sites(without).filter(is_own).map(|site| site.extent).inserted();
                let own = sites(with).filter(|site| is_own(site) && !others.contains(&site.extent));
                own.map(|site| touch(with, site.extent, note)).collect()
            }
            ["vocabularies", name, "union" | "subset" | "literals" | "producers", ..] => {
                let own = sites(now)
                    .filter(|site| site.vocabulary.name == name && (site.is_producer || change.key[2] != "producers"));
                own.map(|site| touch(now, site.extent, &site.doing())).collect()
            }
            ["vocabularies" | "projections", _, "owners" | "interpreters", symbol, ..] => {
                let (path, name) = symbol.split_once("::").unwrap_or_default();
                self.definition(path, name, "is what the entry names").into_iter().collect()
            }
            ["projections", name, "map" | "rejects" | "from" | "to", ..] => {
                let owners = registry.projections.iter().filter(|it| it.name == name).flat_map(|it| &it.owners);
                owners
                    .filter_map(|Symbol { path, name, .. }| self.definition(path, name, "is a copy of the mapping"))
                    .collect()
            }
            ["scan", "include" | "exclude" | "tests", ..] => {
                let (old, new) = (&self.then.program.sources, &now.program.sources);
                let has_left =
                    |site: &Site| self.moves.file(site.path).is_some_and(|path| checked(new, path).is_none());
                let has_come = |site: &Site| old.files.exists(site.path) && checked(old, site.path).is_none();
                let left =
                    sites(self.then).filter(has_left).map(|site| touch(self.then, site.extent, "is no longer checked"));
                left.chain(sites(now).filter(has_come).map(|site| touch(now, site.extent, "is now checked"))).collect()
            }
            _ => Vec::new(),
        }
    }

    fn definition(&self, path: &str, name: &str, note: &str) -> Option<Touched> {
        if let Some(declared) = self.now.program.declared(path, name) {
            let spot = Spot::in_document(&declared.ok()?.place);
            return Some(Touched { spot, symbol: name.to_owned(), note: note.to_owned(), must_change: false });
        }
        let (at, span) = self.now.program.symbol_in(path, name).ok()?.into_iter().next()?;
        Some(touch(self.now, Extent { unit: at.unit, span }, note))
    }

    /// The code that has a value, and for a new one the code that chooses among the others.
    fn around_value(&self, vocabulary: &Vocabulary, text: &str, is_new: bool, findings: &[Finding]) -> Vec<Touched> {
        let now = self.now;
        let is_kin = |other: &Vocabulary| match vocabulary.value(text) {
            Some(value) => now.holds(other.id, value),
            None => other.values.iter().any(|value| value.home == vocabulary.id),
        };
        let about = |it: &&Finding| {
            let own = it.vocabulary.as_ref().and_then(|name| now.registry.vocabulary(name));
            it.symbol.is_some() && it.value.as_deref() == Some(text) && own.is_some_and(is_kin)
        };
        let due = findings.iter().filter(about).map(|it| Touched {
            spot: it.spot.clone(),
            symbol: it.symbol.clone().unwrap_or_default(),
            note: it.message.clone(),
            must_change: true,
        });
        let mut found: Vec<Touched> = due.collect();
        let mut choices: BTreeMap<(&str, &str), (Extent, BTreeSet<&str>)> = BTreeMap::new();
        for site in sites(now).filter(|site| is_kin(site.vocabulary)) {
            let (symbol, has_it) = (now.symbol(site.extent), site.texts.iter().any(|it| *it == text));
            if found.iter().any(|it| it.must_change && it.symbol == symbol && it.spot.path == site.path) {
                continue;
            }
            if !site.is_producer {
                choices
                    .entry((site.path, symbol))
                    .or_insert((site.extent, BTreeSet::new()))
                    .1
                    .extend(site.texts.iter().map(|it| it.as_str()));
            }
            found.extend(
                has_it.then(|| touch(now, site.extent, if site.is_producer { "writes it" } else { "handles it" })),
            );
        }
        let lagging = choices.into_values().filter(|(_, names)| is_new && names.len() > 1 && !names.contains(text));
        found.extend(lagging.map(|(extent, names)| {
            touch(now, extent, &format!("may need to learn it: it chooses among {}", some_of(&Vec::from_iter(names))))
        }));
        found
    }
}

impl Site<'_> {
    fn doing(&self) -> String {
        let texts: Vec<&str> = self.texts.iter().map(|it| it.as_str()).collect();
        match (self.is_producer, texts.is_empty()) {
            (true, true) => "passes a value on".to_owned(),
            (true, false) => format!("writes {}", some_of(&texts)),
            (false, _) => format!("names {}", some_of(&texts)),
        }
    }
}

/// Those that must change come first, and each place is there once.
fn in_order(mut touched: Vec<Touched>) -> Vec<Touched> {
    touched.order_by_key(|it| (!it.must_change, it.spot.path.clone(), it.spot.line, it.spot.column));
    touched.dedup_by(|one, other| one.spot == other.spot && one.note == other.note);
    touched
}

fn touch(evidence: &Evidence, extent: Extent, note: &str) -> Touched {
    Touched {
        spot: evidence.spot(extent),
        symbol: evidence.symbol(extent).to_owned(),
        note: note.to_owned(),
        must_change: false,
    }
}

fn breaks_data(change: &Change, breaks: &[Break], is_unsafe: bool) -> bool {
    let mut stored = breaks.iter().filter(|it| it.cause != Cause::Vanished);
    match key(change)[..] {
        ["vocabularies", name] | ["vocabularies", name, "union" | "subset", ..] => {
            stored.any(|it| it.vocabulary == name)
        }
        ["vocabularies", name, "values", text] | ["vocabularies", name, "values", _, "aliases", text] => {
            stored.any(|it| it.vocabulary == name && it.value == text)
        }
        ["records", _, "fields", _] => change.before.is_none() && is_unsafe,
        ["records", _, "fields", _, "doc" | "name"] => false,
        ["records", _, "fields", _, .., "optional" | "nullable"] => !super::settings::is_true(change),
        ["records", _, "fields", ..] => true,
        _ => false,
    }
}
