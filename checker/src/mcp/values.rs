//! The tool `values`.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use vocable_analysis::Analysis;
use vocable_analysis::inventory::{Name, Offered, Seen, Set};
use vocable_ir::{folded, words_in};
use vocable_semantics::VocabularyId;

use super::tools::{Call, inside};
use crate::evidence::Evidence;
use crate::failure::Failure;
use crate::live::{Cursor, Offer, State, Token, line_at};

/// Lists the strings that may go somewhere, each with its meaning. Give a `name`, or a `path` and a `line`. With neither,
/// it lists the registered vocabularies.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Values {
    /// A field, a parameter, a type or a vocabulary: `status`, `Order.status`, `OrderStatus` or `order_status`.
    name: Option<String>,
    /// A file of code.
    path: Option<String>,
    /// A line of that file, counted from 1, which writes or compares a value or names a field.
    line: Option<usize>,
    /// Where on the line the value is or would go, in characters from 1. The default is each string on the line.
    column: Option<usize>,
}

/// Each set, with the words that say why it is in the answer.
type Found = Vec<(Offer, Vec<String>)>;

impl Call for Values {
    const NAME: &str = "values";

    fn answer(self, State { options, session }: &mut State) -> Result<String, Failure> {
        let project = options.project_or_draft()?;
        let program = session.read(project.files.clone(), &project.registry);
        let evidence = || Evidence::new(Analysis::of_files(program.clone(), project.registry.clone(), &[]), Vec::new());
        let found = match self {
            Self { name: None, path: None, line: None, column: None } => return Ok(vocabularies(&evidence())),
            Self { name: Some(name), path: None, line: None, column: None } => named(&evidence().inferring(), &name),
            Self { name: None, path: Some(path), line: Some(line), column } => {
                let path = inside(&*project.files, &path)?;
                let text =
                    &program.sources.find(&path).ok_or_else(|| Failure::NotScanned { file: path.clone().into() })?.text;
                let start = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
                let missing = || Failure::NoLine { file: path.clone().into(), line };
                let bytes = (line > 0 && start < text.len()).then(|| line_at(text, start)).ok_or_else(missing)?;
                let offset = |column: usize| {
                    text[bytes.clone()]
                        .char_indices()
                        .nth(column.saturating_sub(1))
                        .map_or(bytes.end, |it| start + it.0)
                };
                // A column may be that of the string's first quote.
                let at = |offset: usize| {
                    Token::strings_on(text, start)
                        .into_iter()
                        .find(|it| it.range.start == offset + 1)
                        .unwrap_or(Token::at(text, offset))
                };
                let tokens = column.map_or_else(|| Token::strings_on(text, start), |it| vec![at(offset(it))]);
                let mut cursor = Cursor { session, project: &project, path: &path, whole: None };
                let mut found = Found::new();
                for token in tokens {
                    let place = format!("in place of {:?}", &text[token.range.clone()]);
                    found.extend(cursor.expected(&token).into_iter().map(|it| (it, vec![place.clone()])));
                }
                if found.is_empty() {
                    let (evidence, line) = (evidence().inferring(), &text[bytes]);
                    let words: indexmap::IndexSet<&str> = words_in(line).map(|it| it.1).collect();
                    found = words.into_iter().flat_map(|it| named(&evidence, it)).collect();
                    found.iter_mut().for_each(|it| it.1.insert(0, "by a name on the line alone".to_owned()));
                }
                found
            }
            _ => return Err(Failure::Arguments("give either `name`, or `path` and `line`".to_owned())),
        };
        let nothing = "Vocable knows of no closed set there. That does not show that any string will do.";
        Ok(if found.is_empty() { nothing.to_owned() } else { Vec::from_iter(found.iter().map(described)).join("\n") })
    }
}

fn vocabularies(evidence: &Evidence) -> String {
    let line = |it: &vocable_semantics::Vocabulary| {
        let doc = it.doc.iter().flat_map(|it| it.lines()).next().map(|it| format!(": {it}")).unwrap_or_default();
        format!("{} ({} values){doc}\n", it.name, it.values.len())
    };
    let listed = String::from_iter(evidence.registry.vocabularies.iter().map(line));
    let more =
        if evidence.registry.infers { "Other sets are inferred from the code: ask for one by its `name`." } else { "" };
    if listed.is_empty() { format!("No vocabulary is registered. {more}") } else { listed + more }
}

/// The sets that have this name, or that a field or a parameter of this name carries.
fn named(evidence: &Evidence, written: &str) -> Found {
    let (program, (holder, name)) = (&evidence.program, written.rsplit_once('.').unwrap_or(("", written)));
    let is_it = |own: &str, wanted: &str| folded(own) == folded(wanted);
    let is_holder = |own: &str| holder.is_empty() || own.rsplit('.').next().is_some_and(|it| is_it(it, holder));
    let mut registered = IndexMap::<VocabularyId, Vec<String>>::new();
    let by_owner = evidence.owners.iter().filter(|it| is_it(&it.name, written)).map(|it| it.vocabulary);
    let by_name = evidence.registry.vocabularies.iter().filter(|it| is_it(&it.name, written)).map(|it| it.id);
    registered.extend(by_name.chain(by_owner).map(|it| (it, Vec::new())));
    for (field, slots) in evidence.slots.fields.iter().filter(|it| is_it(it.0, name)) {
        for slot in slots {
            let classes = slot.of.iter().flatten().map(|it| program.symbol_at(program.extent(*it)));
            let own = classes.filter(|it| is_holder(it)).map(|it| format!("in {it}.{field}"));
            let plain = slot.of.is_none().then(|| format!("in a field called {field}"));
            own.chain(plain).for_each(|it| registered.entry(slot.carried.vocabulary).or_default().push(it));
        }
    }
    for (at, slot) in &evidence.slots.parameters {
        let function = program.enclosing(*at);
        let own = function.parameters.iter().find(|it| it.node == at.node && is_it(&it.name, name));
        let words =
            own.filter(|_| is_holder(&function.symbol)).map(|it| format!("in {}({})", function.symbol, it.name));
        words.into_iter().for_each(|it| registered.entry(slot.carried.vocabulary).or_default().push(it));
    }
    let mut found = Found::from_iter(
        registered.into_iter().map(|(id, why)| (Offer::registered(evidence, &evidence.registry[id]), why)),
    );

    let Some(inventory) = &evidence.inventory else { return found };
    let mut inferred = IndexMap::<usize, Vec<String>>::new();
    let is_named = |set: &Set| {
        is_it(&set.symbol, written) || set.names.contains(&Name::of(written)) && !Name::of(written).is_common()
    };
    inferred.extend(inventory.sets.iter().enumerate().filter(|it| is_named(it.1)).map(|it| (it.0, Vec::new())));
    for sighting in inventory.sightings.iter().filter(|it| it.how == Seen::Declared && is_it(&it.field, name)) {
        let class = sighting.class.map_or("", |it| program.symbol_at(program.extent(it)));
        let set = inventory
            .sets
            .iter()
            .position(|it| it.source.is_none() && it.origins().any(|it| it == sighting.texts[0].1));
        set.filter(|_| is_holder(class))
            .into_iter()
            .for_each(|it| inferred.entry(it).or_default().push(format!("in {class}.{}", sighting.field)));
    }
    let unregistered = inferred.into_iter().map(|(position, why)| (&inventory.sets[position], why));
    let unregistered = unregistered.filter(|(set, _)| set.counts() && !evidence.has_owner(set));
    found.extend(
        unregistered.map(|(set, why)| (Offer::inferred(Offered { is_guess: false, ..Offered::of(program, set) }), why)),
    );
    found
}

fn described((offer, why): &(Offer, Vec<String>)) -> String {
    const MAX_REASONS: usize = 5;
    let mut lines = vec![format!("{}, at {}:{}", offer.title(), offer.place.path, offer.place.line)];
    let mut why = Vec::from_iter(indexmap::IndexSet::<String>::from_iter(why.iter().cloned()));
    if why.len() > MAX_REASONS {
        let more = why.split_off(MAX_REASONS).len();
        why.push(format!("and {more} more"));
    }
    lines.extend((!why.is_empty()).then(|| format!("Goes {}.", why.join(", "))));
    lines.extend(offer.doc.iter().map(|it| it.trim().to_owned()));
    lines.extend(
        offer.forbids_literals.then(|| "Write the member of its enum or constant, and not the string.".to_owned()),
    );
    lines
        .extend(offer.choices.iter().map(|it| format!("  {:?} {}", it.text, it.notes.join(" ")).trim_end().to_owned()));
    lines.join("\n") + "\n"
}
