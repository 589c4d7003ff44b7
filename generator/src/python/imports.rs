//! The head of a module. It imports only what the rest uses, in the order that isort asks for.

use crate::NOTICE;
use crate::plan::Plan;
use crate::text::joined;

/// ruff's default, past which it wants an import wrapped.
const MAX_LINE: usize = 88;

/// `from module import …`, if any of the names is used.
fn import(module: &str, names: &[(&str, bool)]) -> Option<String> {
    let used = Vec::from_iter(names.iter().filter(|(_, is_used)| *is_used).map(|(name, _)| *name));
    match format!("from {module} import {}", used.join(", ")) {
        _ if used.is_empty() => None,
        line if line.len() <= MAX_LINE => Some(line + "\n"),
        _ => Some(format!("from {module} import (\n    {},\n)\n", used.join(",\n    "))),
    }
}

pub(super) fn head(plan: &Plan) -> String {
    let has_layers = plan.has(|shape| shape.layers().count() > 1);
    let (has_vocabularies, has_tables, has_records) =
        (!plan.vocabularies.is_empty(), !plan.tables.is_empty(), !plan.records.is_empty());
    let has_optional = plan.records.iter().flat_map(|it| &it.fields).any(|field| field.optional);
    let options = plan.options;
    let [django, sqlalchemy, has_unknown_values] =
        [options.django, options.sqlalchemy, options.tolerant].map(|is_on| is_on && has_vocabularies);
    let [pydantic, has_unknown_fields] = [options.pydantic, options.tolerant].map(|is_on| is_on && has_records);
    let (has_columns, is_generic) = (django || sqlalchemy, has_tables || has_layers || has_unknown_fields);
    let validates_unknown = options.pydantic && has_unknown_values;

    let typing = [
        ("Annotated", super::pydantic::scalars(plan).next().is_some() || validates_unknown),
        ("Any", has_columns || validates_unknown),
        ("ClassVar", has_columns || has_unknown_values),
        ("Generic", has_tables),
        ("Literal", sqlalchemy),
        ("NamedTuple", has_tables),
        ("NotRequired", has_optional),
        ("Self", has_unknown_values),
        ("TypedDict", has_records && !pydantic),
        ("TypeVar", is_generic),
        ("cast", has_unknown_fields),
    ];
    let standard = [
        import("collections.abc", &[("Callable", has_layers), ("Collection", has_columns)]),
        import("enum", &[("StrEnum", has_vocabularies)]),
        import("typing", &typing),
    ];
    let libraries = [
        (pydantic || validates_unknown).then(|| "import pydantic\n".to_owned()),
        sqlalchemy.then(|| "import sqlalchemy\n".to_owned()),
        import("django.db", &[("models", django)]),
        import("django.db.models", &[("lookups", django)]),
        import("sqlalchemy.dialects", &[("postgresql", sqlalchemy)]),
        import("sqlalchemy.sql", &[("operators", sqlalchemy)]),
        // Before Python 3.12, pydantic refuses the standard library's.
        import("typing_extensions", &[("TypedDict", pydantic)]),
    ];
    let paragraphs = [
        format!("# {NOTICE}\n# fmt: off\n\"\"\"Typed bindings for the registry.\"\"\"\n"),
        standard.into_iter().flatten().collect(),
        libraries.into_iter().flatten().collect(),
        if is_generic { "_T = TypeVar(\"_T\")\n" } else { "" }.to_owned(),
    ];
    joined(paragraphs.into_iter().filter(|it| !it.is_empty()), "\n")
}
