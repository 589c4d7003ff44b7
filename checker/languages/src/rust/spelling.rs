//! How an enum's variants are spelt outside the program: by serde, strum, sqlx or clap, or by a method of its own.

use heck::{ToKebabCase, ToLowerCamelCase, ToShoutyKebabCase, ToShoutySnakeCase, ToSnakeCase, ToTitleCase};
use heck::{ToTrainCase, ToUpperCamelCase};

use super::attribute::Attributes;
use super::{plain, string};
use crate::syntax::Syntax;

#[derive(Clone, PartialEq)]
pub(super) enum Spelling {
    Text(String),
    /// It is never written.
    Skipped,
    /// Its name says nothing of what is written.
    Open,
}

pub(super) struct Spellings {
    pub variants: Vec<Spelling>,
    /// What sqlx keeps in a database, if the enum has a type there.
    pub stored: Option<Vec<Spelling>>,
    /// Whether `Display` is known to give the same.
    pub are_shown: bool,
    /// Likewise for `as_ref`, if the enum has that.
    pub are_referred: bool,
    /// Otherwise they are only the variants' names.
    pub are_given: bool,
}

type Variant<'t> = (Syntax<'t>, Attributes);

fn name_of<'t>((variant, _): &Variant<'t>) -> &'t str {
    plain(variant.field_text("name"))
}

/// `methods` are those that the file gives the enum.
pub(super) fn of(shared: &Attributes, variants: &[Variant], methods: &[Syntax]) -> Spellings {
    let each =
        |spell: fn(&Attributes, &Variant) -> Spelling| variants.iter().map(|it| spell(shared, it)).collect::<Vec<_>>();
    let by_serde = match (shared.has("derive", &["Serialize"]), shared.has("derive", &["Deserialize"])) {
        (true, _) => Some(each(|shared, it| serde(shared, it, "serialize"))),
        // A method that spells each variant may be what a hand-written `serialize` uses.
        _ if methods.iter().any(|it| it.field_text("name") == "serialize") => None,
        (_, reads) => reads.then(|| each(|shared, it| serde(shared, it, "deserialize"))),
    };
    let is_in_database = shared.options("sqlx").next().is_some() || shared.has("derive", &["Type"]);
    let by_sqlx = is_in_database.then(|| each(sqlx));
    let by_clap = shared.has("derive", &["ValueEnum"]).then(|| each(clap));
    let has_strum =
        shared.has("derive", &["EnumString", "AsRefStr", "IntoStaticStr"]) || shared.options("strum").next().is_some();
    let by_strum = has_strum.then(|| each(strum));
    let by_method = |name: &str| {
        let mut named = methods.iter().filter(|method| method.field_text("name") == name);
        named.find_map(|method| listed(*method, variants))
    };
    let names = || variants.iter().map(|it| Spelling::Text(name_of(it).to_owned())).collect();
    let by_hand = || ["as_str", "as_ref", "to_str", "to_string", "fmt"].into_iter().find_map(by_method);
    let by_serializer = methods.iter().find(|it| it.field_text("name") == "serialize").map(|method| {
        let is_delegation =
            ["as_str()", "as_ref()", "to_string()", "collect_str("].iter().any(|it| method.text().contains(it));
        let delegated = || by_hand().or(by_strum.clone()).filter(|_| is_delegation);
        listed(*method, variants).or_else(delegated).unwrap_or_else(|| each(|_, _| Spelling::Open))
    });
    let given = by_serde.or(by_serializer).or(by_strum.clone()).or(by_sqlx.clone()).or(by_clap).or_else(by_hand);
    let (are_given, spelt) = (given.is_some(), given.unwrap_or_else(names));
    let delegates = methods.iter().any(|it| it.field_text("name") == "fmt" && is_delegation(it.field_text("body")));
    let are_referred = !shared.has("derive", &["AsRefStr"]) || by_strum.as_ref() == Some(&spelt);
    let shown = match shared.has("derive", &["Display"]) {
        true => by_strum,
        false => by_method(if delegates { "as_str" } else { "fmt" }),
    };
    Spellings { are_shown: shown.as_ref() == Some(&spelt), are_referred, are_given, variants: spelt, stored: by_sqlx }
}

fn is_delegation(body: &str) -> bool {
    let body: String = body.split_whitespace().collect();
    [".write_str(self.as_str())}", ".pad(self.as_str())}", ",\"{}\",self.as_str())}"]
        .iter()
        .any(|end| body.ends_with(end))
        && !body.contains(';')
}

fn sqlx(shared: &Attributes, variant: &Variant) -> Spelling {
    let cased = || cased(name_of(variant), shared.text("sqlx", "rename_all").unwrap_or_default());
    Spelling::Text(variant.1.text("sqlx", "rename").map_or_else(cased, str::to_owned))
}

fn clap(shared: &Attributes, variant: &Variant) -> Spelling {
    let option = |attributes: &Attributes, name| {
        ["value", "clap"].iter().find_map(|it| Some(attributes.text(it, name)?.to_owned()))
    };
    if variant.1.has("value", &["skip"]) || variant.1.has("clap", &["skip"]) {
        return Spelling::Skipped;
    }
    let style = option(shared, "rename_all").unwrap_or("kebab-case".to_owned());
    Spelling::Text(option(&variant.1, "name").unwrap_or_else(|| cased(name_of(variant), &style)))
}

fn serde(shared: &Attributes, variant: &Variant, direction: &str) -> Spelling {
    let (own, name) = (&variant.1, name_of(variant));
    if own.has("serde", &["skip"])
        || own.has("serde", &["skip_serializing"]) && own.has("serde", &["skip_deserializing"])
    {
        return Spelling::Skipped;
    }
    if shared.has("serde", &["untagged", "into"]) || own.has("serde", &["untagged"]) {
        return Spelling::Open;
    }
    let cased = || {
        vocable_generator::names::as_serde_spells(
            name,
            shared.directed("serde", "rename_all", direction).unwrap_or_default(),
        )
    };
    Spelling::Text(own.directed("serde", "rename", direction).map_or_else(cased, str::to_owned))
}

fn strum(shared: &Attributes, variant: &Variant) -> Spelling {
    let (own, name) = (&variant.1, name_of(variant));
    if own.has("strum", &["disabled"]) {
        return Spelling::Skipped;
    }
    if own.has("strum", &["default", "transparent"]) {
        return Spelling::Open;
    }
    let given = own.options("strum").filter(|option| option.name == "serialize").filter_map(|it| it.text.as_deref());
    let given = own.text("strum", "to_string").or(given.max_by_key(|text| text.len()));
    let text =
        given.map_or_else(|| cased(name, shared.text("strum", "serialize_all").unwrap_or_default()), str::to_owned);
    let [prefix, suffix] = ["prefix", "suffix"].map(|option| shared.text("strum", option).unwrap_or_default());
    if text.contains('{') { Spelling::Open } else { Spelling::Text(format!("{prefix}{text}{suffix}")) }
}

/// A name in one of the styles that strum, sqlx and clap take.
fn cased(name: &str, style: &str) -> String {
    match style {
        "camelCase" | "mixed_case" => name.to_lower_camel_case(),
        "PascalCase" | "camel_case" => name.to_upper_camel_case(),
        "kebab-case" | "kebab_case" => name.to_kebab_case(),
        "snake_case" | "snek_case" | "snake" => name.to_snake_case(),
        "SCREAMING_SNAKE_CASE" | "screaming_snake_case" | "shouty_snake_case" | "shouty_snek_case" => {
            name.to_shouty_snake_case()
        }
        "SCREAMING-KEBAB-CASE" => name.to_shouty_kebab_case(),
        "lowercase" | "lower" => name.to_lowercase(),
        "UPPERCASE" | "UPPER" | "upper" => name.to_uppercase(),
        "title_case" => name.to_title_case(),
        "Train-Case" => name.to_train_case(),
        _ => name.to_owned(),
    }
}

/// The one string that a method has for each variant, if it has no other.
fn listed(method: Syntax, variants: &[Variant]) -> Option<Vec<Spelling>> {
    let strings =
        |node: Syntax| node.descendants().filter_map(string::literal).filter(|text| text != "{}").collect::<Vec<_>>();
    let arms: Vec<Syntax> = method.descendants().filter(|node| node.kind() == "match_arm").collect();
    let spell = |variant| {
        let names_it = |arm: &&Syntax| {
            arm.field("pattern").is_some_and(|it| it.descendants().any(|node| node.text() == name_of(variant)))
        };
        match &strings(arms.iter().find(names_it)?.field("value")?)[..] {
            [only] if !only.contains('{') => Some(Spelling::Text(only.clone())),
            _ => None,
        }
    };
    (strings(method).len() == arms.len()).then(|| variants.iter().map(spell).collect())?
}
