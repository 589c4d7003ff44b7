//! Whether two sets are one vocabulary.
//!
//! The less their names say, the more their values must. `low, medium, high` is the same in many vocabularies, so it
//! takes a name or a field to pair, where a list of error codes pairs on its own.

use super::{Set, Written};

pub(super) enum Kinship {
    Twins,
    /// The smaller is part of the larger on purpose.
    Subset,
}

/// What two sets have in common, apart from their names.
pub(super) struct Overlap {
    pub shared: usize,
    pub smaller: usize,
    pub larger: usize,
    /// Chance does not explain the shared values.
    pub is_telling: bool,
    /// Some of them are spelt the same way in both.
    pub is_spelt_alike: bool,
    /// Some of them are not.
    pub is_respelt: bool,
    /// The larger has no other values, unless with a minus before them, as the keys of a sort have.
    pub is_signed: bool,
}

impl Overlap {
    pub fn is_whole(&self) -> bool {
        self.shared == self.larger
    }

    /// Whether the shared values are at least this many tenths of all.
    fn reaches(&self, tenths: usize) -> bool {
        self.shared * 10 >= (self.smaller + self.larger - self.shared) * tenths
    }
}

/// Whether one of two files is kept as it was, while the other moves on: `hook-old.ts` beside `hook.ts`, or `v1/` beside `v2/`.
fn are_of_two_ages(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|path| {
        let mut words = path.split(['/', '.', '-', '_']);
        let is_version = |it: &&str| it.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok());
        (words.clone().any(|it| ["old", "legacy", "deprecated"].contains(&it)), words.rfind(is_version))
    });
    one.0 != other.0 || one.1.zip(other.1).is_some_and(|(own, theirs)| own != theirs)
}

pub(super) fn of(small: &Set, large: &Set, overlap: &Overlap) -> Option<Kinship> {
    let names = || small.names.iter().flat_map(|one| large.names.iter().map(move |other| (one, other)));
    let shared_name = names().filter(|(one, other)| one == other).map(|(name, _)| name).min_by_key(|it| it.is_common());
    let is_named_for = |set: &Set, other: &Set| {
        other.fields.iter().any(|field| set.fields.contains(field) || set.names.iter().any(|it| it.ends_with(field)))
    };
    let shares_field = is_named_for(small, large) || is_named_for(large, small);
    let shares_rare_field = small.fields.iter().any(|it| !it.is_common() && large.fields.contains(it));
    let is_akin = names().any(|(one, other)| one.is_akin(other));
    let is_within = overlap.shared == overlap.smaller && !overlap.is_whole();
    let is_table = small.form == Written::Keys || large.form == Written::Keys;
    let is_one_language = small.runtime() == large.runtime();
    let are_twins = match shared_name {
        // Each component has the sizes and colours that it needs.
        _ if is_one_language && (small.is_styling || large.is_styling) => false,
        _ if is_one_language && are_of_two_ages(&small.path, &large.path) => false,
        // Each page has its own `Tab` and `SortKey`.
        _ if small.is_private && large.is_private && !overlap.is_whole() && overlap.shared < 5 => false,
        _ if overlap.is_signed && !overlap.is_whole() => false,
        // Only a boundary between languages has a reason to spell a value in another way.
        // A Prisma schema gives the code its own spelling, so code that has another has chosen it.
        _ if overlap.is_respelt && (is_one_language || small.client == large.client) => false,
        _ if !overlap.is_whole() && large.extends && overlap.shared == overlap.smaller => false,
        _ if small.is_conventional || large.is_conventional => {
            overlap.is_whole() && overlap.is_telling && overlap.shared > 3
        }
        // A table that is keyed by another set's members is a table of that set.
        _ if !overlap.is_whole() && [small, large].iter().any(|it| it.form == Written::Keys && it.source.is_some()) => {
            false
        }
        // Tables side by side hold the settings of sibling classes.
        _ if small.form == Written::Keys && large.form == Written::Keys => {
            small.path != large.path && shared_name.is_some() && overlap.is_whole() && overlap.is_telling
        }
        // The tag of one record is no copy of the enum that it is taken from.
        _ if overlap.smaller == 1 => {
            small.form == large.form
                && small.names[0] == large.names[0]
                && !is_one_language
                && !small.names[0].is_common()
        }
        // Two types that list a field's values in place are free to differ.
        _ if is_one_language && !overlap.is_whole() && small.form == Written::Field && large.form == Written::Field => {
            shares_rare_field && shared_name.is_some() && overlap.reaches(6)
        }
        Some(_) if !overlap.is_spelt_alike && !overlap.is_whole() => false,
        Some(name) if name.is_common() => overlap.is_spelt_alike && overlap.reaches(5),
        Some(_) if is_one_language && is_table && small.form != Written::Type && large.form != Written::Type => {
            overlap.reaches(6)
        }
        // Nothing passes between two types of one language, so only a near copy is worth a look.
        Some(_) if is_one_language && !is_table => overlap.reaches(if is_within { 6 } else { 7 }),
        Some(name) if !is_one_language && name.word_count() > 1 && small.is_typed() && large.is_typed() => true,
        Some(_) => overlap.shared * 2 > overlap.smaller && overlap.reaches(if overlap.shared > 1 { 3 } else { 5 }),
        // `STATUS_LABELS` is a table of `Status`, and probably one of `OrderStatus`.
        None if is_table => {
            let (table, set) = if small.form == Written::Keys { (small, large) } else { (large, small) };
            let is_for = set.names.iter().any(|name| table.names[0].covers(name));
            let may_be_for = set.names.iter().any(|name| table.names[0].covers(&name.last()))
                && overlap.shared == table.values.len()
                && (overlap.is_telling || overlap.shared > 2 || small.path == large.path);
            overlap.is_spelt_alike && overlap.reaches(6) && (is_for || may_be_for)
        }
        // `CLOUD_BACKEND_TYPES` is another word for `CLOUD_TYPES`, where `PAID_CLOUD_TYPES` would be some of them.
        None if overlap.shared > 2
            && overlap.reaches(7)
            && small.form == large.form
            && names().any(|(one, other)| one.has_ends_of(other)) =>
        {
            true
        }
        None if is_within
            && small.form != Written::Field
            && names().any(|(one, other)| one.covers(&other.last()) && !other.qualifies(one)) =>
        {
            return (overlap.is_telling || is_akin || small.path == large.path).then_some(Kinship::Subset);
        }
        None if !overlap.is_spelt_alike => false,
        None if overlap.is_whole() => {
            let ends_alike = names().any(|(one, other)| one.last() == other.last());
            shares_rare_field
                || (shares_field || ends_alike) && (is_akin || overlap.is_telling)
                || overlap.is_telling && (is_akin || overlap.shared > 5)
        }
        None => {
            let is_renamed = names().any(|(one, other)| one.qualifies(other) || other.qualifies(one));
            !is_one_language && overlap.shared > 2 && overlap.reaches(7) && (shares_rare_field || is_renamed && is_akin)
        }
    };
    are_twins.then_some(if is_within && small.is_partial { Kinship::Subset } else { Kinship::Twins })
}
