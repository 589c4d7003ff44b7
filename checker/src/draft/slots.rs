//! Chooses the slots to list for a vocabulary: fields that are seen to carry it, where no annotation
//! already says so. A field is taken no further than the evidence for it goes.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use vocable_analysis::inventory::{Name, Seen, Set, Sighting, Twin};
use vocable_analysis::program::{At, Program};
use vocable_ir::{Inserted, Order};

/// A slot in more places than this keeps those with the most evidence.
pub(super) const MAX_PLACES: usize = 6;

#[derive(Clone, PartialEq)]
pub(super) struct Slot {
    pub field: &'static str,
    pub reach: Reach,
}

#[derive(Clone, PartialEq)]
pub(super) enum Reach {
    Everywhere,
    Of(String),
    In(Vec<String>),
}

impl Slot {
    /// Whether the two could be the most specific for one place.
    pub fn overlaps(&self, other: &Slot) -> bool {
        self.field == other.field
            && match (&self.reach, &other.reach) {
                (Reach::In(ours), Reach::In(theirs)) => {
                    ours.iter().any(|one| theirs.iter().any(|other| is_under(one, other) || is_under(other, one)))
                }
                (ours, theirs) => ours == theirs,
            }
    }
}

pub(super) fn is_misspelling<'v>(text: &str, mut values: impl Iterator<Item = &'v str>) -> bool {
    let is_slip = |value: &str| value.len().abs_diff(text.len()) < 2 && strsim::osa_distance(text, value) < 3;
    text.len() > 4 && values.any(is_slip)
}

pub(super) fn is_under(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// How the strings that some places give a field compare with a vocabulary.
#[derive(Default)]
struct Tally {
    /// Strings that are its values, or misspellings of them.
    hits: usize,
    misses: BTreeSet<&'static str>,
    values: BTreeSet<&'static str>,
    /// Some value was taken from an owner.
    is_owned: bool,
}

impl Tally {
    fn of<'s>(sightings: impl IntoIterator<Item = &'s Sighting>, twin: &Twin, origins: &BTreeSet<At>) -> Self {
        let mut tally = Self::default();
        for (text, origin) in sightings.into_iter().flat_map(|it| &it.texts) {
            if twin.values.contains(text) {
                tally.values.insert(text.as_str());
                tally.is_owned |= origins.contains(origin);
            } else if !is_misspelling(text, twin.values.iter().map(|it| it.as_str())) {
                tally.misses.insert(text.as_str());
                continue;
            }
            tally.hits += 1;
        }
        tally
    }

    /// One stray string among several values is a finding. More are another vocabulary.
    fn fits(&self) -> bool {
        !self.values.is_empty() && self.misses.len() * 3 <= self.values.len()
    }
}

pub(super) struct Index<'i> {
    program: &'i Program,
    by_field: FxHashMap<&'static str, Vec<&'i Sighting>>,
    /// The fields that each string is seen with.
    fields: FxHashMap<&'static str, BTreeSet<&'static str>>,
}

impl<'i> Index<'i> {
    pub fn new(program: &'i Program, sightings: &'i [Sighting]) -> Self {
        let mut index = Self { program, by_field: FxHashMap::default(), fields: FxHashMap::default() };
        for sighting in sightings.iter().filter(|it| it.field.starts_with(|it: char| it.is_lowercase() || it == '_')) {
            index.by_field.entry(sighting.field.as_str()).or_default().push(sighting);
            sighting.texts.iter().for_each(|(text, _)| {
                _ = index.fields.entry(text.as_str()).or_default().insert(sighting.field.as_str())
            });
        }
        index
    }

    pub fn slots(&self, sets: &[Set], twin: &Twin) -> Vec<Slot> {
        let origins: BTreeSet<At> = twin.sets.iter().flat_map(|it| sets[*it].origins()).inserted();
        let tally = |sightings: &[&Sighting]| Tally::of(sightings.iter().copied(), twin, &origins);
        let fields: BTreeSet<&'static str> =
            twin.values.iter().filter_map(|it| self.fields.get(it.as_str())).flatten().copied().inserted();
        let mut slots = Vec::new();
        for field in fields {
            let (name, all) = (Name::of(field), &self.by_field[field]);
            let is_named = twin
                .sets
                .iter()
                .map(|it| &sets[*it])
                .any(|set| set.names.iter().any(|it| it.ends_with(&name) || name.ends_with(it)));
            if !is_named && !twin.sets.iter().any(|it| sets[*it].fields.contains(&name)) {
                continue;
            }
            // Another set may have the same values, and be what the field is declared with.
            let types = || all.iter().filter(|it| it.how == Seen::Declared).map(|it| tally(&[it]));
            if !is_named && types().all(|it| !it.is_owned) && types().any(|it| it.values.len() == twin.values.len()) {
                continue;
            }
            let convinces = |tally: &Tally| {
                let signs = [tally.is_owned, is_named, tally.values.len() > 1];
                tally.fits() && signs.iter().filter(|it| **it).count() > 1
            };
            let whole = tally(all);
            let declared: BTreeSet<At> =
                all.iter().filter(|it| it.how == Seen::Declared).filter_map(|it| it.class).inserted();
            let is_typed = |it: &Sighting| {
                it.class.is_some_and(|class| self.program.ancestry(class).iter().any(|it| declared.contains(it)))
            };
            let untyped: Vec<&Sighting> = all.iter().copied().filter(|it| !is_typed(it)).collect();
            if !name.is_common() && name.word_count() > 1 && convinces(&whole) {
                slots.extend((!untyped.is_empty()).then_some(Slot { field, reach: Reach::Everywhere }));
                continue;
            }
            let (mut classes, mut files) =
                (BTreeMap::<String, Vec<&Sighting>>::new(), BTreeMap::<&str, Vec<&Sighting>>::new());
            for sighting in untyped {
                match sighting.class.and_then(|class| self.declaring(class, field)) {
                    Some(symbol) => classes.entry(symbol).or_default().push(sighting),
                    None => files.entry(self.path(sighting)).or_default().push(sighting),
                }
            }
            let is_its_own = |symbol: &str| {
                let name = Name::of(&format!("{}.{field}", symbol.rsplit(':').next().unwrap_or_default()));
                twin.sets.iter().any(|it| sets[*it].names.contains(&name))
            };
            for (symbol, _) in classes
                .into_iter()
                .map(|(symbol, it)| (symbol, tally(&it)))
                .filter(|(symbol, it)| convinces(it) || it.fits() && is_its_own(symbol))
                .take(MAX_PLACES)
            {
                slots.push(Slot { field, reach: Reach::Of(symbol) });
            }
            let within = |place: &str| {
                tally(&all.iter().copied().filter(|it| is_under(self.path(it), place)).collect::<Vec<_>>())
            };
            let mut places: BTreeMap<&str, usize> = BTreeMap::new();
            for (path, own) in files.iter().map(|(path, it)| (*path, tally(it))).filter(|(_, it)| it.fits()) {
                let is_sure = convinces(&own) || convinces(&whole);
                let folder = path
                    .rsplit_once('/')
                    .map(|(folder, _)| folder)
                    .filter(|it| convinces(&within(it)) && within(it).misses.is_empty());
                if let Some(place) = folder.or((is_sure && within(path).fits()).then_some(path)) {
                    *places.entry(place).or_default() += own.hits;
                }
            }
            let outer: Vec<&str> = places.keys().copied().collect();
            let mut places: Vec<(&str, usize)> = places
                .into_iter()
                .filter(|(it, _)| !outer.iter().any(|other| other != it && is_under(it, other)))
                .collect();
            places.order_by_key(|(_, hits)| std::cmp::Reverse(*hits));
            places.truncate(MAX_PLACES);
            places.order_by(Ord::cmp);

            let places: Vec<String> = places.into_iter().map(|(place, _)| place.to_owned()).collect();
            slots.extend((!places.is_empty()).then_some(Slot { field, reach: Reach::In(places) }));
        }
        slots
    }

    fn path(&self, sighting: &Sighting) -> &'i str {
        &self.program.sources.file(sighting.at.unit).path
    }

    /// The symbol of the class, or of its nearest base, that declares `field`.
    fn declaring(&self, class: At, field: &str) -> Option<String> {
        let program = self.program;
        let has_it = |at: &At| program.class(*at).is_some_and(|it| it.fields.iter().any(|own| own.name == field));
        let class = program.ancestry(class).into_iter().find(has_it).unwrap_or(class);
        let (module, span) = (program.module(class.unit), program.node(class).span);
        let around = module.definitions.iter().filter(|it| module.node(it.value).span.contains(span));
        let named = around.filter(|it| {
            program.meanings(class.to(it.value)) == [class]
                || program.definitions(class.to(it.value), vocable_analysis::program::Space::Types) == [class]
        });
        named.map(|it| format!("{}::{}", program.sources.file(class.unit).path, it.name)).next()
    }
}
