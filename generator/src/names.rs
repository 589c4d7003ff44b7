//! The identifiers that bindings give to the registry's names and values.

use std::collections::HashMap;

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use vocable_semantics::{Field, Language, Location, Problem, Value, Vocabulary};

use crate::plan::Plan;

/// A type's name is repeated beside each of its values.
const MAX_BYTES: usize = 255;

/// The type of a vocabulary or record, in every language.
pub fn of_type(name: &str) -> String {
    name.to_upper_camel_case()
}

/// The function that decodes a vocabulary or record, in Python or TypeScript.
pub fn of_parser(name: &str, language: Language) -> String {
    match language {
        Language::TypeScript => format!("parse{}", of_type(name)),
        _ => format!("parse_{}", name.to_snake_case()),
    }
}

/// A value's variant in Rust.
pub fn of_variant(value: &Value) -> String {
    let name = spelling(value).to_upper_camel_case();
    if name == "Self" { name + "_" } else { name }
}

/// A variant's name under a `rename_all` rule.
///
/// serde starts a word at every capital, so `HTTPError` is `h_t_t_p_error`.
pub fn as_serde_spells(name: &str, rule: &str) -> String {
    let words = |separator: &str| {
        let letters = name.char_indices().map(|(at, it)| {
            format!("{}{}", if at > 0 && it.is_uppercase() { separator } else { "" }, it.to_ascii_lowercase())
        });
        letters.collect::<String>()
    };
    match rule {
        "lowercase" => name.to_ascii_lowercase(),
        "UPPERCASE" => name.to_ascii_uppercase(),
        "camelCase" => name.char_indices().map(|(at, it)| if at == 0 { it.to_ascii_lowercase() } else { it }).collect(),
        "snake_case" => words("_"),
        "SCREAMING_SNAKE_CASE" => words("_").to_ascii_uppercase(),
        "kebab-case" => words("_").replace('_', "-"),
        "SCREAMING-KEBAB-CASE" => words("_").to_ascii_uppercase().replace('_', "-"),
        _ => name.to_owned(),
    }
}

/// A value's member in Python and TypeScript.
pub(crate) fn of_member(value: &Value) -> String {
    spelling(value).to_shouty_snake_case()
}

/// `OrderStatus.PAID`.
pub(crate) fn dotted(vocabulary: &Vocabulary, text: &str) -> String {
    format!("{}.{}", of_type(&vocabulary.name), vocabulary.value(text).map(of_member).unwrap_or_default())
}

pub(crate) fn of_list(name: &str) -> String {
    format!("{}_VALUES", name.to_shouty_snake_case())
}

/// A function, parameter or Rust field. One that the language has a use for gets a `_`.
pub(crate) fn lower(name: &str, language: Language) -> String {
    let (name, taken) = match language {
        Language::TypeScript => (name.to_lower_camel_case(), TYPESCRIPT_WORDS),
        Language::Python => (name.to_snake_case(), PYTHON_WORDS),
        _ => (name.to_snake_case(), RUST_WORDS),
    };
    if taken.split_whitespace().any(|word| word == name) { name + "_" } else { name }
}

pub(crate) fn of_field(field: &Field) -> String {
    lower(field.identifier.as_ref().unwrap_or(&field.name), Language::Rust)
}

fn spelling(value: &Value) -> &str {
    value.name.as_ref().unwrap_or(&value.text)
}

pub(crate) const PYTHON_KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else \
    except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";
const PYTHON_WORDS: &str = "and as assert async await break class continue def del elif else except finally for from \
    global if import in is lambda nonlocal not or pass raise return try while with yield \
    abs any bool classmethod dict enumerate float int isinstance l list object str super tuple type";
const RUST_WORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct \
    super trait true try type typeof unsafe unsized use virtual where while yield";
const TYPESCRIPT_WORDS: &str = "arguments await break case catch class const continue debugger default delete do else \
    enum eval export extends false finally for function globalThis if implements import in instanceof interface let \
    new null package private protected public return static super switch this throw true try typeof undefined var \
    void while with yield checkInput decodeBool decodeFields decodeFloat decodeInt decodeJson decodeList decodeMap \
    decodeNullable decodeObject decodeString mismatch";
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

/// Members are checked for all three languages at once, so that adding a target renames nothing.
pub(crate) fn check(plan: &Plan, language: Language) -> Result<(), Vec<Problem>> {
    if matches!(language, Language::JsonSchema | Language::Markdown) {
        return Ok(());
    }
    let (mut problems, mut top) = (Vec::new(), Namespace::new("rename it"));
    let types =
        plan.vocabularies.iter().map(|it| (&it.name, &it.at)).chain(plan.records.iter().map(|it| (&it.name, &it.at)));
    for (name, at) in types {
        let own = of_type(name);
        if OWN_TYPES.split_whitespace().any(|taken| taken == own) {
            problems.push(Problem::new(at, format!("bindings need the name `{own}` for themselves"), "rename it"));
        }
        top.claim(name, name, at, &[format!("is{own}"), own, of_parser(name, language), of_list(name)], &mut problems);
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
