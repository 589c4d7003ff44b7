//! The identifiers that bindings give to the registry's names and values.

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use vocable_semantics::{Field, Language, Value, Vocabulary};

/// How a decoder treats a value or field that the registry does not have.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    /// It refuses it.
    Strict,
    /// It keeps it, since a newer writer may know it.
    Tolerant,
}

impl Reader {
    /// Those of a target.
    pub fn all(is_tolerant: bool) -> &'static [Reader] {
        if is_tolerant { &[Reader::Strict, Reader::Tolerant] } else { &[Reader::Strict] }
    }

    /// The name that this reader's identifiers for a vocabulary or record are made from.
    pub fn name(self, name: &str) -> String {
        match self {
            Reader::Strict => name.to_owned(),
            Reader::Tolerant => format!("tolerant_{name}"),
        }
    }
}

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

/// The type of a string that is no value of a vocabulary, in Python and TypeScript.
pub fn of_unknown(name: &str) -> String {
    format!("Unknown{}", of_type(name))
}

/// A vocabulary's model field for Django.
pub fn of_django_field(name: &str) -> String {
    format!("{}Field", of_type(name))
}

/// A vocabulary's column type for SQLAlchemy.
pub fn of_sqlalchemy_type(name: &str) -> String {
    format!("{}Type", of_type(name))
}

/// The zod schema of a vocabulary or record.
pub fn of_schema(name: &str) -> String {
    format!("{}Schema", name.to_lower_camel_case())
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

pub(crate) fn of_labels(name: &str) -> String {
    format!("{}_LABELS", name.to_shouty_snake_case())
}

/// The field of a tolerant record in Rust that holds the fields that the registry does not have.
pub(crate) const UNKNOWN_FIELDS: &str = "unknown_fields";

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

pub(crate) fn spelling(value: &Value) -> &str {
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
