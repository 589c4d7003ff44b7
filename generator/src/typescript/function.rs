//! A function for each projection and table.

use vocable_semantics::Language;

use super::comment;
use crate::arms::Function;
use crate::names::{self, dotted, of_list, of_type};
use crate::text::{joined, put, quoted};

pub(super) fn function(function: &Function) -> String {
    let (output, mut out) = (of_type(&function.output.name), String::new());
    let inputs: Vec<_> =
        function.inputs.iter().map(|(name, kind)| (names::lower(name, Language::TypeScript), *kind)).collect();
    let declared = inputs
        .iter()
        .map(|(name, kind)| format!("{name}: {}", kind.map_or("boolean".to_owned(), |it| of_type(&it.name))));
    let throws = if function.rejects() { "\n\nThrows `RejectedError` for an input that it rejects." } else { "" };
    comment(&mut out, "", &format!("{}{throws}", function.doc.trim()));
    let name = names::lower(function.name, Language::TypeScript);
    match function.is_table {
        true => put!(out, "export function {name}(\n  {},\n): TableDecision<{output}> {{", joined(declared, ",\n  ")),
        false => put!(out, "export function {name}({}): {output} {{", joined(declared, ", ")),
    }
    for (name, kind) in &inputs {
        put!(
            out,
            "  checkInput({name}, {}, \"{name}\");",
            kind.map_or("[false, true]".to_owned(), |it| of_list(&it.name))
        );
    }
    for arm in &function.arms {
        let test = |(input, values): &(usize, Vec<&str>)| match (&inputs[*input], &values[..]) {
            ((name, None), ["true"]) => name.clone(),
            ((name, None), _) => format!("!{name}"),
            ((name, Some(kind)), _) => {
                let any = joined(values.iter().map(|it| format!("{name} === {}", dotted(kind, it))), " || ");
                if values.len() > 1 && arm.when.len() > 1 { format!("({any})") } else { any }
            }
        };
        let statement = match (&arm.result, arm.row) {
            (Ok(value), None) => format!("return {};", dotted(function.output, value)),
            (Ok(value), Some(row)) => {
                let because = row.because.as_deref().map_or("null".to_owned(), quoted);
                format!(
                    "return {{ value: {}, row: {}, because: {because} }};",
                    dotted(function.output, value),
                    quoted(&row.id)
                )
            }
            (Err(reason), row) => format!(
                "throw new RejectedError({}{});",
                quoted(reason),
                row.map(|it| format!(", {}", quoted(&it.id))).unwrap_or_default()
            ),
        };
        let tests: Vec<String> = arm.when.iter().map(test).collect();
        match tests.join(" && ") {
            none if none.is_empty() => put!(out, "  {statement}"),
            short if short.len() <= 90 => put!(out, "  if ({short}) {{\n    {statement}\n  }}"),
            _ => put!(out, "  if (\n    {}\n  ) {{\n    {statement}\n  }}", tests.join(" &&\n    ")),
        }
    }
    out + "}\n"
}
