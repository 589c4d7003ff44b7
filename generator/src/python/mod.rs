//! Python 3.11 and later. It needs only the standard library, unless it is asked for a framework's parts.

mod column;
mod django;
mod function;
mod imports;
mod pydantic;
mod record;
mod sqlalchemy;
mod support;
mod unknown;
mod vocabulary;

use vocable_semantics::Language;

use crate::arms::Function;
use crate::names::{self, Reader};
use crate::plan::Plan;
use crate::text::{prose, put};

pub(crate) fn file(plan: &Plan) -> String {
    let mut blocks = vec![imports::head(plan)];
    blocks.extend(support::blocks(plan));
    blocks.extend(pydantic::scalars(plan).map(str::to_owned));
    blocks.extend(plan.vocabularies.iter().map(|it| vocabulary::vocabulary(plan, it)));
    blocks.extend(Function::all(plan).iter().map(function::function));
    blocks.extend(plan.records.iter().map(|it| record::record(plan, it, Reader::Strict)));
    if plan.options.tolerant {
        blocks.extend(unknown::blocks(plan));
        blocks.extend(plan.records.iter().map(|it| record::record(plan, it, Reader::Tolerant)));
    }
    let frameworks = [(plan.options.django, &django::FIELDS), (plan.options.sqlalchemy, &sqlalchemy::TYPES)];
    blocks.extend(column::blocks(plan, frameworks.into_iter().filter_map(|(is_on, it)| is_on.then_some(it))));
    blocks.join("\n\n")
}

fn docstring(out: &mut String, indent: &str, text: &str) {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    match &prose(&escaped)[..] {
        [] => {}
        [only] => put!(out, "{indent}\"\"\"{only}\"\"\""),
        [first, rest @ ..] => {
            put!(out, "{indent}\"\"\"{first}");
            rest.iter().for_each(|line| put!(out, "{}", format!("{indent}{line}").trim_end()));
            put!(out, "{indent}\"\"\"");
        }
    }
}

fn parser(name: &str) -> String {
    names::of_parser(name, Language::Python)
}

/// Linters take these names for digits. `RUF100` is for projects where that rule is off.
fn lint_exemption(name: &str, code: &str) -> String {
    if matches!(name, "I" | "O") { format!("  # noqa: {code}, RUF100") } else { String::new() }
}
