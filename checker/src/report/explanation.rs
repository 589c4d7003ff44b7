//! What `vocable explain` says of a vocabulary, or of one of its values.

use serde_json::{Value as Json, json};
use vocable_semantics::{Carrier, Composition, Outcome, Projection, Slot, Value, Vocabulary};

use super::escape::printable;
use super::json::SCHEMA_VERSION;
use super::listing::{Listing, Site};
use super::text::site;
use crate::evidence::Evidence;
use crate::finding::{Spot, some_of};
use crate::rules::remedy;
use vocable_analysis::owners::Owner;
use vocable_analysis::queries::Lookalike;

pub(super) struct Explanation<'p> {
    evidence: &'p Evidence,
    vocabulary: &'p Vocabulary,
    value: Option<&'p Value>,
    /// Those that write or name the value, and those that may.
    sites: Vec<Site<'p>>,
}

impl<'p> Explanation<'p> {
    pub fn of(evidence: &'p Evidence, vocabulary: &'p Vocabulary, value: Option<&'p Value>) -> Self {
        let is_kin = |site: &Site| {
            let own = evidence.registry.vocabulary(site.vocabulary);
            own.is_some_and(|own| own.id == vocabulary.id || value.is_some_and(|it| evidence.holds(own.id, it)))
        };
        let has_it = |site: &Site| {
            value.is_none_or(|value| value.spellings().any(|it| site.values.contains(it)) || !site.unknown.is_empty())
        };
        let sites = Listing::of(evidence, None).sites.into_iter().filter(|site| is_kin(site) && has_it(site)).collect();
        Self { evidence, vocabulary, value, sites }
    }

    fn values(&self) -> impl Iterator<Item = &'p Value> {
        self.vocabulary.values.iter().filter(|it| self.value.is_none_or(|value| value.text == it.text))
    }

    /// Each owner's symbol, and the values in question that it lacks or else why it cannot be read.
    fn owners(&self) -> impl Iterator<Item = (String, Result<Vec<&'p str>, &'p str>)> {
        let lacks = |owner: &'p Owner| {
            owner.members.as_ref().map_err(String::as_str)?;
            Ok(self.values().map(|it| it.text.as_str()).filter(|text| !owner.has(text)).collect())
        };
        let owners = self.evidence.owners.iter().filter(|it| it.vocabulary == self.vocabulary.id);
        owners.map(move |owner| (format!("{}::{}", owner.path, owner.name), lacks(owner)))
    }

    /// The projections from the vocabulary or to it, each with the pairs that are in question.
    fn projections(&self) -> impl Iterator<Item = (&'p Projection, Vec<(&'p str, Option<&'p str>)>)> {
        let (registry, id) = (&self.evidence.registry, self.vocabulary.id);
        let pairs = move |projection: &'p Projection| {
            let is_ours = |side, text: Option<&str>| side == id && self.value.is_none_or(|it| text == Some(&it.text));
            let pairs = registry[projection.from]
                .values
                .iter()
                .map(|it| (it.text.as_str(), projection.apply(&it.text).and_then(Result::ok)));
            pairs
                .filter(|(from, to)| is_ours(projection.from, Some(from)) || is_ours(projection.to, *to))
                .collect::<Vec<_>>()
        };
        registry.projections.iter().map(move |it| (it, pairs(it))).filter(|(_, pairs)| !pairs.is_empty())
    }

    /// The rows of tables that decide on a value in question.
    fn rows(&self) -> Vec<String> {
        let tables = self.evidence.registry.tables.iter().filter(|it| it.output == self.vocabulary.id);
        let gives =
            |outcome: &Outcome| matches!(outcome, Outcome::Value(text) if self.values().any(|it| it.text == *text));
        tables
            .flat_map(|table| {
                table.rows.iter().filter(|row| gives(&row.outcome)).map(|row| format!("{}.{}", table.name, row.id))
            })
            .collect()
    }

    /// The places that spell a value in question and are no site: each with its symbol, and all the values there.
    fn lookalikes(&self) -> impl Iterator<Item = (Spot, &'static str, Vec<&'static str>)> {
        let has_it = |it: &Lookalike| {
            self.value.is_none_or(|value| it.texts.iter().any(|it| value.spellings().any(|own| *it == own)))
        };
        let all = self.evidence.lookalikes(self.vocabulary).into_iter().filter(has_it);
        all.map(|it| {
            (
                self.evidence.spot(it.extent),
                self.evidence.symbol(it.extent),
                it.texts.iter().map(|it| it.as_str()).collect(),
            )
        })
    }

    fn remedy(&self, site: &Site) -> Option<String> {
        site.unknown.first().map(|stop| remedy(self.evidence, self.vocabulary, stop.cause))
    }

    pub fn json(&self) -> String {
        let value = |it: &Value| json!({ "value": it.text, "doc": it.doc, "aliases": it.aliases, "legacy": it.legacy, "external": it.external });
        let owner = |(symbol, lacks): (String, Result<Vec<&str>, &str>)| json!({ "symbol": symbol, "lacks": lacks.as_ref().ok(), "unreadable": lacks.as_ref().err() });
        let sites = |role: &str| {
            let with_remedy = |site: &Site| {
                let mut entry = json!(site);
                entry["help"] = json!(self.remedy(site));
                entry
            };
            self.sites.iter().filter(|it| it.role == role).map(with_remedy).collect::<Json>()
        };
        let registry = &self.evidence.registry;
        let projection = |(it, pairs): (&Projection, Vec<(&str, Option<&str>)>)| json!({ "name": it.name, "from": registry[it.from].name, "to": registry[it.to].name, "map": pairs.into_iter().collect::<indexmap::IndexMap<_, _>>() });
        let outside = |(spot, symbol, values): (Spot, &str, Vec<&str>)| json!({ "path": spot.path, "line": spot.line, "symbol": symbol, "values": values });
        let report = json!({
            "schema_version": SCHEMA_VERSION,
            "vocabulary": self.vocabulary.name,
            "doc": self.vocabulary.doc,
            "values": self.values().map(value).collect::<Json>(),
            "owners": self.owners().map(owner).collect::<Json>(),
            "producers": sites("producer"),
            "interpreters": sites("interpreter"),
            "projections": self.projections().map(projection).collect::<Json>(),
            "rows": self.rows(),
            "outside": self.lookalikes().map(outside).collect::<Json>(),
        });
        super::json::print(&report)
    }

    pub fn text(&self) -> String {
        let (registry, vocabulary) = (&self.evidence.registry, self.vocabulary);
        let name = self.value.map_or(vocabulary.name.clone(), |it| format!("{}.{}", vocabulary.name, it.text));
        let at = self.evidence.entry(self.value.map_or(&vocabulary.at, |it| &it.at));
        let mut lines = vec![format!("{name} ({}:{})", at.path, at.line)];
        lines.extend(vocabulary.doc.iter().flat_map(|doc| doc.lines()).map(str::to_owned));
        lines.extend(match &vocabulary.composition {
            Composition::Union(arms) => Some(format!(
                "The union of {}.",
                arms.iter().map(|it| &*registry[*it].name).collect::<Vec<_>>().join(", ")
            )),
            Composition::Subset(whole) => Some(format!("A subset of {}.", registry[*whole].name)),
            _ => None,
        });
        let mut section = |title: &str, items: Vec<String>, otherwise: Option<&str>| {
            if let Some(items) = Some(items).filter(|it| !it.is_empty()).or(otherwise.map(|it| vec![it.to_owned()])) {
                lines.extend([String::new(), title.to_owned()]);
                lines.extend(items.into_iter().map(|item| format!("  {item}")));
            }
        };
        section("Values", self.values().map(value).collect(), None);
        let owner = |(symbol, lacks): (String, Result<Vec<&str>, &str>)| match lacks {
            Ok(lacks) if lacks.is_empty() => symbol,
            Ok(lacks) => format!("{symbol} lacks {}", some_of(&lacks)),
            Err(cause) => format!("{symbol} cannot be read: {cause}"),
        };
        section("Owners", self.owners().map(owner).collect(), Some("none"));
        section(
            "Listed slots",
            vocabulary.slots.iter().filter(|_| self.value.is_none()).map(|it| self.slot(it)).collect(),
            None,
        );
        let sites = |role: &str| {
            let lines = |it: &Site| [Some(site(it)), self.remedy(it).map(|help| format!("  to settle it: {help}"))];
            self.sites.iter().filter(|it| it.role == role).flat_map(lines).flatten().collect()
        };
        section("Producers", sites("producer"), Some("none in the scan"));
        section("Interpreters", sites("interpreter"), Some("none in the scan"));
        let projection = |(it, pairs): (&Projection, Vec<(&str, Option<&str>)>)| {
            let pairs: Vec<String> = pairs
                .iter()
                .map(|(from, to)| to.map_or(format!("{from:?} is rejected"), |to| format!("{from:?} -> {to:?}")))
                .collect();
            format!("{} ({} to {}): {}", it.name, registry[it.from].name, registry[it.to].name, pairs.join(", "))
        };
        section("Projections", self.projections().map(projection).collect(), None);
        section("Rows of tables that give it", self.rows(), None);
        let outside = self
            .lookalikes()
            .map(|(spot, symbol, values)| format!("{}:{} {symbol} has {}", spot.path, spot.line, some_of(&values)));
        section("Like it, but outside its slots, so not proved", outside.collect(), None);
        lines.iter().map(|line| printable(line) + "\n").collect()
    }

    fn slot(&self, slot: &Slot) -> String {
        let at = self.evidence.entry(&slot.at);
        let what = match &slot.carrier {
            Carrier::Field { names, of: Some(class), .. } => format!("the field {} of {class}", names.join(" or ")),
            Carrier::Field { names, .. } => format!("the field {}", names.join(" or ")),
            Carrier::Returns { function, .. } => format!("the result of {function}"),
            Carrier::Argument { function, name, .. } => format!("the argument {name} of {function}"),
        };
        format!("{}:{} {what}", at.path, at.line)
    }
}

fn value(value: &Value) -> String {
    let aliases = (!value.aliases.is_empty()).then(|| format!("Also read as {}.", value.aliases.join(", ")));
    let (legacy, external) = (
        value.legacy.as_ref().map(|it| format!("Legacy: {it}")),
        value.external.as_ref().map(|it| format!("External: {it}")),
    );
    [Some(format!("{:?}", value.text)), value.doc.clone(), aliases, legacy, external]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
}
