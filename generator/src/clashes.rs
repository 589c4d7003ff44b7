//! Refuses a name that has no identifier, or whose identifier something else in the target needs.

use std::collections::HashMap;

use vocable_semantics::{Language, Location, Problem, Vocabulary};

use crate::names::{self, lower, of_field, of_member, of_type, of_variant, spelling};
use crate::plan::{Options, Plan, is_labelled};

/// A type's name is repeated beside each of its values.
const MAX_BYTES: usize = 255;

/// Types that bindings define or cannot do without.
const OWN_TYPES: &str = "Callable DecodeError DecodeJson Exception False Generic NamedTuple None NotRequired \
    RejectedError Self StrEnum TableDecision True TypeVar TypedDict ValueError";

/// Identifiers in one namespace, none of which may be given twice.
struct Namespace<'a> {
    taken: HashMap<String, (&'a str, &'a Location)>,
    help: &'static str,
}

impl<'a> Namespace<'a> {
    fn new(help: &'static str) -> Self {
        Self { taken: HashMap::new(), help }
    }

    /// Takes the identifiers that `spelling` gives to the item called `name`.
    fn claim(
        &mut self,
        name: &'a str,
        spelling: &str,
        at: &'a Location,
        identifiers: &[String],
        problems: &mut Vec<Problem>,
    ) {
        if spelling.len() > MAX_BYTES {
            let message = format!("this name is past the limit of {MAX_BYTES} bytes in an identifier");
            return problems.push(Problem::new(at, message, self.help));
        }
        let is_separator = |it: char| " _-./:".contains(it);
        let is_plain = spelling.trim_start_matches(is_separator).starts_with(|it: char| it.is_ascii_alphabetic())
            && spelling.chars().all(|it| it.is_ascii_alphanumeric() || is_separator(it));
        if !is_plain {
            return problems.push(Problem::new(
                at,
                format!("no plain ASCII identifier follows from `{spelling}`"),
                self.help,
            ));
        }
        let clash = identifiers.iter().find_map(|identifier| Some((identifier, *self.taken.get(identifier)?)));
        if let Some((identifier, earlier)) = clash {
            let [(name, at), (other, first)] =
                if at.is_built_in() { [earlier, (name, at)] } else { [(name, at), earlier] };
            let place = if first.is_built_in() { "built in".to_owned() } else { format!("line {}", first.line) };
            let message = format!("`{name}` and `{other}` ({place}) would both be called `{identifier}`");
            return problems.push(Problem::new(at, message, self.help));
        }
        self.taken.extend(identifiers.iter().map(|identifier| (identifier.clone(), (name, at))));
    }
}

/// What the code for a target's options defines, imports or calls, each with the option that needs it.
fn reserved(plan: &Plan, language: Language) -> Vec<(&'static str, &'static str)> {
    let Options { tolerant, django, sqlalchemy, pydantic, zod } = plan.options;
    let (is_python, is_rust) = (language == Language::Python, language == Language::Rust);
    let options = [
        ("label", is_python && plan.vocabularies.iter().any(|it| is_labelled(it)), "property"),
        ("tolerant", tolerant && is_rust, "UnknownFields UnknownValue"),
        ("tolerant", tolerant && is_python, "Any ClassVar cast property"),
        ("django", django, "Any ClassVar Collection hasattr lookups models"),
        (
            "sqlalchemy",
            sqlalchemy,
            "Any ClassVar Collection Literal operators postgresql property render_item sqlalchemy",
        ),
        ("pydantic", pydantic, "Annotated Any pydantic"),
        ("zod", zod, "z"),
    ];
    let used = options.into_iter().filter(|(_, is_on, _)| *is_on);
    used.flat_map(|(option, _, names)| names.split(' ').map(move |name| (name, option))).collect()
}

/// All the identifiers at the top of a file that come from one vocabulary, or else from one record.
fn identifiers(plan: &Plan, language: Language, name: &str, vocabulary: Option<&Vocabulary>) -> Vec<String> {
    let (options, is_vocabulary) = (plan.options, vocabulary.is_some());
    let mut all = vec![format!("is{}", of_type(name))];
    for own in plan.readers().iter().map(|reader| reader.name(name)) {
        all.extend([of_type(&own), names::of_parser(&own, language)]);
        all.extend((is_vocabulary && options.django).then(|| names::of_django_field(&own)));
        all.extend((is_vocabulary && options.sqlalchemy).then(|| names::of_sqlalchemy_type(&own)));
        all.extend(options.zod.then(|| names::of_schema(&own)));
    }
    all.push(names::of_list(name));
    all.extend((is_vocabulary && options.tolerant && language != Language::Rust).then(|| names::of_unknown(name)));
    all
}

/// Members are checked for all three languages at once, so that adding a target renames nothing.
pub(crate) fn check(plan: &Plan, language: Language) -> Result<(), Vec<Problem>> {
    if matches!(language, Language::JsonSchema | Language::Markdown | Language::Sql) {
        return Ok(());
    }
    let (mut problems, mut top) = (Vec::new(), Namespace::new("rename it"));
    let reserved = reserved(plan, language);
    let needed = |identifier: &str, at| {
        let (_, option) = reserved.iter().find(|(name, _)| *name == identifier)?;
        Some(Problem::new(at, format!("bindings with `{option}` need the name `{identifier}`"), "rename it"))
    };
    let vocabularies = plan.vocabularies.iter().map(|it| (&it.name, &it.at, Some(*it)));
    for (name, at, vocabulary) in vocabularies.chain(plan.records.iter().map(|it| (&it.name, &it.at, None))) {
        let own = of_type(name);
        if OWN_TYPES.split_whitespace().any(|taken| taken == own) {
            problems.push(Problem::new(at, format!("bindings need the name `{own}` for themselves"), "rename it"));
        }
        problems.extend(needed(&own, at));
        top.claim(name, name, at, &identifiers(plan, language, name, vocabulary), &mut problems);
    }
    for vocabulary in &plan.vocabularies {
        let mut members = Namespace::new("set `name` on the value, to an ASCII identifier of its own");
        for value in &vocabulary.values {
            members.claim(
                &value.text,
                spelling(value),
                &value.at,
                &[of_member(value), of_variant(value)],
                &mut problems,
            );
        }
    }
    let projections = plan.projections.iter().map(|it| (&it.name, &it.at));
    for (name, at) in projections.chain(plan.tables.iter().map(|it| (&it.name, &it.at))) {
        problems.extend(needed(&lower(name, language), at));
        top.claim(name, name, at, &[lower(name, language)], &mut problems);
    }
    for table in &plan.tables {
        let mut inputs = Namespace::new("rename the input");
        table
            .inputs
            .iter()
            .for_each(|it| inputs.claim(&it.name, &it.name, &it.at, &[lower(&it.name, language)], &mut problems));
    }
    for record in plan.records.iter().filter(|_| language == Language::Rust) {
        let mut fields = Namespace::new("set `name` on the field, to an ASCII identifier of its own");
        for field in &record.fields {
            if plan.options.tolerant && of_field(field) == names::UNKNOWN_FIELDS {
                let message = format!("bindings with `tolerant` need the name `{}`", names::UNKNOWN_FIELDS);
                problems.push(Problem::new(&field.at, message, fields.help));
            }
            fields.claim(
                &field.name,
                field.identifier.as_ref().unwrap_or(&field.name),
                &field.at,
                &[of_field(field)],
                &mut problems,
            );
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}
