//! A function for each projection and table.

use vocable_semantics::Language;

use super::docstring;
use crate::arms::Function;
use crate::names::{self, dotted, of_type};
use crate::text::{joined, put, quoted};

pub(super) fn function(function: &Function) -> String {
    let (output, mut out) = (of_type(&function.output.name), String::new());
    let inputs: Vec<_> =
        function.inputs.iter().map(|(name, kind)| (names::lower(name, Language::Python), *kind)).collect();
    let declared =
        inputs.iter().map(|(name, kind)| format!("{name}: {}", kind.map_or("bool".to_owned(), |it| of_type(&it.name))));
    let name = names::lower(function.name, Language::Python);
    match function.is_table {
        true => put!(out, "def {name}(\n    *,\n    {},\n) -> TableDecision[{output}]:", joined(declared, ",\n    ")),
        false => put!(out, "def {name}({}) -> {output}:", joined(declared, ", ")),
    }
    let raises = if function.rejects() { "\n\nRaises `RejectedError` for an input that it rejects." } else { "" };
    docstring(&mut out, "    ", &format!("{}{raises}", function.doc.trim()));
    for (name, kind) in &inputs {
        let allowed = kind.map_or("(False, True)".to_owned(), |it| format!("tuple({})", of_type(&it.name)));
        put!(out, "    _check_input({name}, {allowed}, \"{name}\")");
    }
    for arm in &function.arms {
        let test = |(input, values): &(usize, Vec<&str>)| match (&inputs[*input], &values[..]) {
            ((name, None), ["true"]) => name.clone(),
            ((name, None), _) => format!("not {name}"),
            ((name, Some(kind)), [only]) => format!("{name} == {}", dotted(kind, only)),
            ((name, Some(kind)), _) => {
                format!("{name} in ({})", joined(values.iter().map(|it| dotted(kind, it)), ", "))
            }
        };
        let tests: Vec<String> = arm.when.iter().map(test).collect();
        match tests.join(" and ") {
            none if none.is_empty() => {}
            short if short.len() <= 80 || tests.len() == 1 => out += &format!("    if {short}:\n    "),
            _ => out += &format!("    if (\n        {}\n    ):\n    ", tests.join("\n        and ")),
        }
        match (&arm.result, arm.row) {
            (Ok(value), None) => put!(out, "    return {}", dotted(function.output, value)),
            (Ok(value), Some(row)) => {
                let because = row.because.as_deref().map_or("None".to_owned(), quoted);
                put!(
                    out,
                    "    return TableDecision({}, {}, {because})",
                    dotted(function.output, value),
                    quoted(&row.id)
                );
            }
            (Err(reason), row) => {
                put!(
                    out,
                    "    raise RejectedError({}{})",
                    quoted(reason),
                    row.map(|it| format!(", {}", quoted(&it.id))).unwrap_or_default()
                );
            }
        }
    }
    out
}
