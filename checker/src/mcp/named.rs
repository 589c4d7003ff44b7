//! The sets that have some name, or that a field or a parameter of that name carries.

use indexmap::IndexMap;
use vocable_analysis::inventory::{Inventory, Name, Offered, Seen, Set};
use vocable_analysis::program::At;
use vocable_analysis::slots::FieldSlot;
use vocable_ir::{Mention, folded};
use vocable_semantics::VocabularyId;

use crate::evidence::Evidence;
use crate::live::Offer;

/// Each set, with the words that say why it is in the answer.
pub(super) type Found = Vec<(Offer, Vec<String>)>;

pub(super) struct Named<'n> {
    whole: &'n str,
    /// The `Order` of `Order.status`, or nothing.
    holder: &'n str,
    last: &'n str,
    /// The file that the name was seen in.
    path: Option<&'n str>,
}

fn is_same(one: &str, other: &str) -> bool {
    folded(one) == folded(other)
}

impl<'n> Named<'n> {
    /// A registry's `api/models.py::OrderStatus` will do too.
    pub fn new(written: &'n str, path: Option<&'n str>) -> Self {
        let whole = written.rsplit("::").next().unwrap_or(written);
        let (holder, last) = whole.rsplit_once('.').unwrap_or(("", whole));
        Self { whole, holder, last, path }
    }

    pub fn among(&self, evidence: &Evidence) -> Found {
        let mut registered = self.registered(evidence);
        let inferred = evidence.inventory.as_ref().map(|it| self.inferred(evidence, it)).unwrap_or_default();
        // What a class declares of its own field says more than a slot that only has the field's name.
        if self.holder.is_empty() || registered.is_empty() && inferred.is_empty() {
            self.by_field_alone(evidence).into_iter().for_each(|(id, why)| registered.entry(id).or_default().push(why));
        }
        let offers = registered.into_iter().map(|(id, why)| (Offer::registered(evidence, &evidence.registry[id]), why));
        offers.chain(inferred).collect()
    }

    fn is_holder(&self, symbol: &str) -> bool {
        self.holder.is_empty() || symbol.rsplit('.').next().is_some_and(|it| is_same(it, self.holder))
    }

    fn slots<'e>(&self, evidence: &'e Evidence) -> impl Iterator<Item = (&'e str, &'e FieldSlot)> {
        let fields = evidence.slots.fields.iter().filter(|it| is_same(it.0, self.last));
        fields.flat_map(|(field, slots)| slots.iter().map(|it| (field.as_str(), it)))
    }

    fn registered(&self, evidence: &Evidence) -> IndexMap<VocabularyId, Vec<String>> {
        let by_name = evidence.registry.vocabularies.iter().filter(|it| is_same(&it.name, self.whole)).map(|it| it.id);
        let by_owner = evidence.owners.iter().filter(|it| is_same(&it.name, self.whole)).map(|it| it.vocabulary);
        let mut found = IndexMap::<_, Vec<String>>::from_iter(by_name.chain(by_owner).map(|it| (it, Vec::new())));
        for (field, slot) in self.slots(evidence) {
            for class in slot.of.iter().flatten().map(|it| symbol(evidence, *it)).filter(|it| self.is_holder(it)) {
                found.entry(slot.carried.vocabulary).or_default().push(format!("in {class}.{field}{}", when(slot)));
            }
        }
        for (at, slot) in &evidence.slots.parameters {
            let function = evidence.program.enclosing(*at);
            let own = function.parameters.iter().find(|it| it.node == at.node && is_same(&it.name, self.last));
            if let Some(own) = own.filter(|_| self.is_holder(&function.symbol)) {
                found.entry(slot.carried.vocabulary).or_default().push(format!("in {}({})", function.symbol, own.name));
            }
        }
        found
    }

    /// The slots that name no class, as far as they cover the holder's file or the one that the name was seen in.
    fn by_field_alone(&self, evidence: &Evidence) -> Vec<(VocabularyId, String)> {
        let program = &evidence.program;
        let naming = (!self.holder.is_empty()).then(|| program.mentioning(self.holder, Mention::Anyhow));
        let defining = naming.map(|units| {
            let own =
                units.into_iter().filter(|it| program.module(*it).definitions.iter().any(|it| it.name == self.holder));
            Vec::from_iter(own.map(|it| &*program.sources.file(it).path))
        });
        let paths = defining.or(self.path.map(|it| vec![it]));
        let covers = |slot: &FieldSlot| {
            paths
                .as_ref()
                .is_none_or(|all| all.iter().any(|path| slot.within.as_ref().is_none_or(|it| it.matches(path))))
        };
        let words = |(field, slot): (&str, &FieldSlot)| {
            let within =
                slot.within.as_ref().map(|it| format!(" in {}", it.written().join(" or "))).unwrap_or_default();
            (slot.carried.vocabulary, format!("in any field called {field}{within}{}", when(slot)))
        };
        self.slots(evidence).filter(|it| it.1.of.is_none() && covers(it.1)).map(words).collect()
    }

    fn inferred(&self, evidence: &Evidence, Inventory { sets, sightings, .. }: &Inventory) -> Found {
        let name = Name::of(self.whole);
        let is_named = |set: &Set| is_same(&set.symbol, self.whole) || set.names.contains(&name) && !name.is_common();
        let named = sets.iter().enumerate().filter(|it| is_named(it.1));
        let mut found = IndexMap::<usize, Vec<String>>::from_iter(named.map(|it| (it.0, Vec::new())));
        for sighting in sightings.iter().filter(|it| it.how == Seen::Declared && is_same(&it.field, self.last)) {
            let class = sighting.class.map_or("", |it| symbol(evidence, it));
            let set =
                sets.iter().position(|it| it.source.is_none() && it.origins().any(|it| it == sighting.texts[0].1));
            if let Some(set) = set.filter(|_| self.is_holder(class)) {
                found.entry(set).or_default().push(format!("in {class}.{}", sighting.field));
            }
        }
        // Code does not write the spelling that only a database keeps.
        let is_wanted = |set: &Set| set.counts() && set.respells.is_none() && !evidence.has_owner(set);
        let offer = |set| Offer::inferred(evidence, Offered { is_guess: false, ..Offered::of(&evidence.program, set) });
        found.into_iter().filter(|it| is_wanted(&sets[it.0])).map(|(set, why)| (offer(&sets[set]), why)).collect()
    }
}

fn symbol(evidence: &Evidence, class: At) -> &'static str {
    evidence.symbol(evidence.program.extent(class))
}

fn when(slot: &FieldSlot) -> String {
    slot.when.iter().map(|(field, values)| format!(" where {field} is {}", values.join(" or "))).collect()
}
