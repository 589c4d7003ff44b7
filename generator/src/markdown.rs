//! A glossary, with a Mermaid map of how the vocabularies relate.

use vocable_semantics::{Composition, Outcome, Shape, Table, Vocabulary, VocabularyId};

use crate::NOTICE;
use crate::plan::{Plan, is_labelled, parts};
use crate::text::{self, is_unsafe, joined, prose, put};

pub(crate) fn file(plan: &Plan) -> String {
    let mut out = format!("<!-- {NOTICE} -->\n\n# Glossary\n");
    map(&mut out, plan);
    plan.vocabularies.iter().for_each(|it| vocabulary(&mut out, plan, it));
    for projection in &plan.projections {
        heading(&mut out, "Projection", &projection.name, &projection.doc);
        let rows =
            projection.map.iter().map(|(from, to)| vec![code(from), to.as_deref().map_or("Rejected".to_owned(), code)]);
        grid(&mut out, [projection.from, projection.to].map(|id| code(&plan.registry[id].name)).to_vec(), rows);
    }
    plan.tables.iter().for_each(|it| table(&mut out, plan, it));
    for record in &plan.records {
        heading(&mut out, "Record", &record.name, &record.doc);
        let row = |it: &vocable_semantics::Field| {
            vec![
                code(&it.name),
                shape(plan, &it.shape),
                if it.optional { "no" } else { "yes" }.to_owned(),
                cell(&it.doc),
            ]
        };
        grid(&mut out, titles(&["Field", "Type", "Required", "Meaning"]), record.fields.iter().map(row));
    }
    out
}

/// One line of prose, in which nothing is markup.
fn plain(text: &str) -> String {
    let line = joined(prose(text).iter().map(|line| line.trim().to_owned()).filter(|line| !line.is_empty()), " ");
    let marker = line.find(|it: char| !it.is_ascii_digit()).unwrap_or(0);
    let is_markup = |at, it: char| "\\`*_[]<>|&~$!#".contains(it) || at == marker && "+-=.)".contains(it);
    line.char_indices().map(|(at, it)| if is_markup(at, it) { format!("\\{it}") } else { it.to_string() }).collect()
}

fn code(text: &str) -> String {
    let shown: String =
        text.chars().map(|it| if is_unsafe(it) { it.escape_default().to_string() } else { it.to_string() }).collect();
    if shown.contains(['`', '|']) { format!("<code>{}</code>", plain(&shown)) } else { format!("`{shown}`") }
}

fn cell(text: &Option<String>) -> String {
    text.as_deref().map(plain).unwrap_or_default()
}

fn titles(titles: &[&str]) -> Vec<String> {
    titles.iter().map(|title| title.to_string()).collect()
}

fn heading(out: &mut String, kind: &str, name: &str, doc: &Option<String>) {
    put!(out, "\n## {kind} {}", code(name));
    doc.iter().for_each(|doc| put!(out, "\n{}", plain(doc)));
}

fn grid(out: &mut String, titles: Vec<String>, rows: impl Iterator<Item = Vec<String>>) {
    put!(out, "\n| {} |\n|{}", titles.join(" | "), "---|".repeat(titles.len()));
    rows.for_each(|row| put!(out, "| {} |", row.join(" | ")));
}

fn map(out: &mut String, plan: &Plan) {
    if plan.vocabularies.is_empty() {
        return;
    }
    let node = |id: VocabularyId| format!("v{}", plan.vocabularies.partition_point(|it| it.id < id));
    let label =
        |text: &str| {
            text.chars()
                .map(|it| {
                    if it.is_ascii_alphanumeric() || it == '_' {
                        it.to_string()
                    } else {
                        format!("#{};", u32::from(it))
                    }
                })
                .collect::<String>()
        };
    put!(out, "\n```mermaid\nflowchart LR");
    for vocabulary in &plan.vocabularies {
        put!(out, "  {}[\"{}\"]", node(vocabulary.id), label(&vocabulary.name));
        let relation = if matches!(vocabulary.composition, Composition::Union(_)) { "union" } else { "subset" };
        parts(vocabulary)
            .iter()
            .for_each(|part| put!(out, "  {} -. {relation} .-> {}", node(*part), node(vocabulary.id)));
    }
    plan.projections
        .iter()
        .for_each(|it| put!(out, "  {} -- \"{}\" --> {}", node(it.from), label(&it.name), node(it.to)));
    for (position, table) in plan.tables.iter().enumerate() {
        put!(out, "  t{position}{{{{\"{}\"}}}} --> {}", label(&table.name), node(table.output));
        table
            .inputs
            .iter()
            .filter_map(|input| input.vocabulary)
            .for_each(|id| put!(out, "  {} --> t{position}", node(id)));
    }
    put!(out, "```");
}

fn vocabulary(out: &mut String, plan: &Plan, vocabulary: &Vocabulary) {
    heading(out, "Vocabulary", &vocabulary.name, &vocabulary.doc);
    let sources = joined(parts(vocabulary).iter().map(|id| code(&plan.registry[*id].name)), ", ");
    match vocabulary.composition {
        Composition::Union(_) => put!(out, "\nThe union of {sources}."),
        Composition::Subset(_) => put!(out, "\nA subset of {sources}."),
        _ => {}
    }
    let has_labels = is_labelled(vocabulary);
    let rows = vocabulary.values.iter().map(|value| {
        let aliases = (!value.aliases.is_empty())
            .then(|| format!("Also read as {}.", joined(value.aliases.iter().map(|it| code(it)), ", ")));
        let marks = [("Legacy", &value.legacy), ("External", &value.external)]
            .map(|(mark, reason)| Some(format!("{mark}: {}", plain(reason.as_ref()?))));
        let notes = joined(aliases.into_iter().chain(marks.into_iter().flatten()), " ");
        let label = has_labels.then(|| plain(&text::label(value)));
        [code(&value.text)].into_iter().chain(label).chain([cell(&value.doc), notes]).collect()
    });
    let columns: &[&str] =
        if has_labels { &["Value", "Label", "Meaning", "Notes"] } else { &["Value", "Meaning", "Notes"] };
    grid(out, titles(columns), rows);
    if !vocabulary.retired.is_empty() {
        put!(out, "\nRetired: {}.", joined(vocabulary.retired.iter().map(|it| code(it)), ", "));
    }
}

fn table(out: &mut String, plan: &Plan, table: &Table) {
    heading(out, "Table", &table.name, &table.doc);
    put!(out, "\nThe first row that matches decides.");
    let rows = table.rows.iter().map(|row| {
        let condition = |(input, values): (&vocable_semantics::Input, &Vec<String>)| {
            if values.len() == input.values.len() {
                "any".to_owned()
            } else {
                joined(values.iter().map(|it| code(it)), ", ")
            }
        };
        let outcome = match &row.outcome {
            Outcome::Value(value) => code(value),
            Outcome::Project { projection, input } => format!(
                "{} of {}",
                code(&plan.registry.projections[*projection].name),
                code(&table.inputs[*input].name)
            ),
            Outcome::Reject(reason) => format!("Rejected: {}", plain(reason)),
        };
        [
            vec![code(&row.id)],
            table.inputs.iter().zip(&row.when).map(condition).collect(),
            vec![outcome, cell(&row.because)],
        ]
        .concat()
    });
    let inputs = table.inputs.iter().map(|input| code(&input.name)).collect();
    grid(
        out,
        [titles(&["Row"]), inputs, vec![code(&plan.registry[table.output].name)], titles(&["Because"])].concat(),
        rows,
    );
}

fn shape(plan: &Plan, kind: &Shape) -> String {
    match kind {
        Shape::String => "string".to_owned(),
        Shape::Int => "int".to_owned(),
        Shape::Float => "float".to_owned(),
        Shape::Bool => "bool".to_owned(),
        Shape::Json => "json".to_owned(),
        Shape::Vocabulary(id) => code(&plan.registry[*id].name),
        Shape::Record(position) => code(&plan.registry.records[*position].name),
        Shape::List(inner) => format!("list of {}", shape(plan, inner)),
        Shape::Map(inner) => format!("map of {}", shape(plan, inner)),
        Shape::Nullable(inner) => format!("nullable {}", shape(plan, inner)),
    }
}
