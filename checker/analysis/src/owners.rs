//! Reads each owner's values.

use vocable_ir::{Declared, Kind, Mark, Member, Word};
use vocable_semantics::{Location, Vocabulary, VocabularyId};

use crate::program::{At, Extent};
use crate::slots::{OwnerSymbol, Slots};
use crate::trace::{Atom, Origins, Tracer, Values};

pub struct Owner {
    pub vocabulary: VocabularyId,
    pub path: String,
    pub name: String,
    /// `None` if it is generated.
    pub entry: Option<Location>,
    /// Each node that the symbol names, with the place of its name. A language may give one name
    /// to both a value and a type.
    pub definitions: Vec<(At, Extent)>,
    /// The set, if it is in a document. It then has no `definitions`.
    pub declared: Option<Declared>,
    /// Each value that its database keeps in another spelling: that spelling, and the value.
    pub stored: Vec<(Word, Word)>,
    /// Its values, or why they cannot be read.
    pub members: Result<Vec<Spelt>, String>,
}

impl Owner {
    /// Whether it has a value, in the spelling that it should.
    pub fn has(&self, value: &str) -> bool {
        self.members.iter().flatten().any(|it| it.text == value && !it.is_misspelt)
    }

    /// The values that a database gives its columns by default, each with its place.
    pub fn defaults(&self) -> impl Iterator<Item = (Word, &Mark)> {
        let defaults = self.declared.iter().flat_map(|it| &it.columns).flat_map(|it| &it.default);
        defaults.map(|own| (self.stored.iter().find(|it| it.0 == own.text).map_or(own.text, |it| it.1), &own.place))
    }
}

/// A string that some code or document holds.
pub struct Spelt {
    pub text: Word,
    /// Where it is spelt or computed. `None` if it was taken from a slot or a decoder.
    pub origin: Option<At>,
    /// Where a document spells it.
    pub mark: Option<Mark>,
    /// It is a value, and the database needs that in another spelling.
    pub is_misspelt: bool,
}

impl Spelt {
    /// The reading of a document's set that is closest to a vocabulary.
    pub fn of(declared: &Declared, vocabulary: &Vocabulary, stored: &[(Word, Word)]) -> Result<Vec<Self>, String> {
        let spelt = |member: &Member| {
            let value = stored.iter().find(|it| it.0 == member.text).map(|it| it.1);
            let is_misspelt = value.is_none() && stored.iter().any(|it| it.1 == member.text);
            Self { text: value.unwrap_or(member.text), origin: None, mark: Some(member.place.clone()), is_misspelt }
        };
        let shared = |members: &&Vec<Member>| members.iter().filter(|it| vocabulary.decode(&it.text).is_some()).count();
        let closest = declared.readings.as_ref()?.iter().rev().max_by_key(shared).into_iter().flatten();
        let members: Vec<Self> = closest.filter(|it| !it.text.is_empty()).map(spelt).collect();
        if members.is_empty() { Err("it holds no strings".to_owned()) } else { Ok(members) }
    }

    pub(crate) fn among(values: &Values) -> Vec<Self> {
        let spelt = |atom: Atom| {
            let origin = if let Atom::Text { origin, .. } = atom { Some(origin) } else { None };
            Some(Self { text: atom.text()?, origin, mark: None, is_misspelt: false })
        };
        values.iter().filter_map(spelt).collect()
    }
}

/// The owners, and which of them spells each string.
pub(crate) fn read(slots: &Slots) -> (Vec<Owner>, Origins) {
    // No owner vouches for a string while the owners themselves are being read.
    let (none, mut origins) = (Origins::default(), Origins::default());
    let mut tracer = Tracer::new(slots, &none);
    let owner = |OwnerSymbol { vocabulary, path, name, entry, definitions, declared }: &OwnerSymbol| {
        let listed = &slots.registry[*vocabulary];
        let stored = declared.as_ref().map(|it| slots.stored_in(it, *vocabulary)).unwrap_or_default();
        let members = match declared {
            Some(declared) => Spelt::of(declared, listed, &stored),
            None => definitions.clone().and_then(|it| members(&mut tracer, &it, name.contains('.'), listed)),
        };
        members.iter().flatten().filter_map(|it| it.origin).for_each(|origin| origins.add(origin, *vocabulary));
        let (path, name, definitions) = (path.clone(), name.clone(), definitions.clone().unwrap_or_default());
        Owner {
            vocabulary: *vocabulary,
            path,
            name,
            entry: entry.clone(),
            definitions,
            declared: declared.clone(),
            stored,
            members,
        }
    };
    (slots.owners.iter().map(owner).collect(), origins)
}

/// The reading of a definition that has most of a vocabulary's values: for a mapping, its keys or its values.
pub(crate) fn closest_reading(tracer: &mut Tracer, at: At, vocabulary: &Vocabulary) -> Values {
    let shared =
        |values: &Values| values.iter().filter_map(Atom::text).filter(|text| vocabulary.decode(text).is_some()).count();
    tracer.readings(at).into_iter().rev().max_by_key(shared).unwrap_or_default()
}

fn members(
    tracer: &mut Tracer,
    definitions: &[(At, Extent)],
    is_field: bool,
    vocabulary: &Vocabulary,
) -> Result<Vec<Spelt>, String> {
    let program = tracer.program;
    let mut readings: Vec<(At, Values)> =
        definitions.iter().map(|(at, _)| (*at, closest_reading(tracer, *at, vocabulary))).collect();
    // A field's type lists its values, and its default is only one of them.
    let is_listing_type = |(at, values): &(At, Values)| {
        matches!(program.kind(*at), Kind::Type(_)) && !values.is_empty() && !values.is_open()
    };
    if readings.iter().any(is_listing_type) {
        readings.retain(|it| if is_field { is_listing_type(it) } else { !it.1.is_open() });
    }
    let values: Values = readings.into_iter().map(|(_, values)| values).collect();
    if let Some((reason, at)) = values.iter().find_map(|atom| tracer.stop(atom)) {
        let file = program.sources.file(at.unit);
        let (line, _) = file.position(program.node(at).span);
        return Err(format!("{}, at {}:{line}", reason.meaning(), file.path));
    }
    let mut members = Spelt::among(&values);
    members.retain(|member| !member.text.is_empty());
    if members.is_empty() { Err("it holds no strings".to_owned()) } else { Ok(members) }
}
