//! Resolves a table, and proves it total and each row reachable.

use std::collections::{BTreeSet, HashMap};

use super::{Known, text};
use crate::cover::{Region, Search, Space, TooHard};
use crate::decode::{Form, Located, Text, entries, items};
use crate::limit;
use crate::problem::Problems;
use crate::registry::Vocabulary;
use crate::table::{Input, Outcome, Row, Table};
use crate::written;

pub(super) fn resolve(
    name: &Text,
    table: &written::Table,
    known: &Known,
    search: &mut Search,
    problems: &mut Problems,
) -> Option<Table> {
    problems.within(limit::INPUTS, entries(&table.inputs).len(), &name.at)?;
    let before = problems.count();
    let lacks = [
        ("inputs", entries(&table.inputs).is_empty()),
        ("output", table.output.is_none()),
        ("rows", items(&table.rows).is_empty()),
    ];
    for (key, _) in lacks.iter().filter(|(_, is_missing)| *is_missing) {
        problems.add(&name.at, format!("the table `{}` has no `{key}`", name.value));
    }
    let inputs: Vec<Option<Input>> =
        entries(&table.inputs).iter().map(|(name, kind)| input(name, kind, known, problems)).collect();
    let output = known.vocabulary(table.output.as_ref()?, problems)?;
    let inputs: Vec<Input> = inputs.into_iter().collect::<Option<_>>()?;
    let mut ids = HashMap::new();
    for id in items(&table.rows).iter().filter_map(|row| row.value.id.as_ref()) {
        ids.insert(&id.value, &id.at)
            .into_iter()
            .for_each(|first| problems.duplicate(&id.at, &format!("the row `{}`", id.value), first));
    }
    let rows = items(&table.rows).iter().filter_map(|written| row(written, &inputs, output, known, problems)).collect();
    let table =
        Table { name: name.value.clone(), at: name.at.clone(), doc: text(&table.doc), inputs, output: output.id, rows };
    // A row that could not be read would only show up again as a gap.
    let is_whole = problems.count() == before && known.was_read_whole;
    if is_whole && prove(&table, search, problems).is_err() {
        problems.within(limit::STEPS, usize::MAX, &name.at);
    }
    Some(table)
}

fn input(name: &Text, kind: &Text, known: &Known, problems: &mut Problems) -> Option<Input> {
    let (vocabulary, values) = match kind.value.as_str() {
        "bool" => (None, vec!["false".to_owned(), "true".to_owned()]),
        _ => {
            let vocabulary = known.vocabulary(kind, problems).filter(|it| !it.values.is_empty())?;
            problems.take(vocabulary.values.iter().map(|value| value.text.len()), &name.at)?;
            (Some(vocabulary.id), vocabulary.values.iter().map(|value| value.text.clone()).collect())
        }
    };
    Some(Input { name: name.value.clone(), at: name.at.clone(), vocabulary, values })
}

fn position(name: &Text, inputs: &[Input], problems: &mut Problems) -> Option<usize> {
    let names: Vec<&str> = inputs.iter().map(|input| input.name.as_str()).collect();
    problems.position(name, "input", &names)
}

/// The position of a value among those of `input`.
fn value(text: &Text, input: &Input, known: &Known, problems: &mut Problems) -> Option<usize> {
    let position = match input.vocabulary {
        Some(id) => known.vocabularies[id.0 as usize].position(&text.value),
        None => input.values.iter().position(|it| *it == text.value),
    };
    if position.is_none() {
        let message = format!("the input `{}` cannot be `{}`", input.name, text.value);
        problems.unknown(&text.at, message, &text.value, &mut input.values.iter().map(String::as_str));
    }
    position
}

fn row(
    written: &Located<written::Row>,
    inputs: &[Input],
    output: &Vocabulary,
    known: &Known,
    problems: &mut Problems,
) -> Option<Row> {
    let Located { value: row, at } = written;
    let mut listed: Vec<Option<BTreeSet<usize>>> = vec![None; inputs.len()];
    for (name, allowed) in entries(&row.when) {
        let Some(input) = position(name, inputs, problems) else { continue };
        if allowed.0.is_empty() {
            problems.add(&name.at, format!("no value is listed for `{}`, so the row can never match", name.value));
        }
        let positions = allowed.0.iter().filter_map(|it| value(it, &inputs[input], known, problems));
        listed[input].insert(BTreeSet::new()).extend(positions);
    }
    let matched = |(input, listed): (&Input, Option<BTreeSet<usize>>)| match listed {
        Some(listed) => Some(listed.into_iter().map(|position| input.values[position].clone()).collect()),
        None => problems.take(input.values.iter().map(String::len), at).map(|()| input.values.clone()),
    };
    let when: Vec<Vec<String>> = inputs.iter().zip(listed).map(matched).collect::<Option<_>>()?;
    let outcome = match (&row.then, &row.reject) {
        (Some(Form::Short(value)), None) => {
            super::values::require(value, output, problems);
            Some(Outcome::Value(value.value.clone()))
        }
        (Some(Form::Long(written::Project { project: Some(projection), input: Some(input) })), None) => {
            position(input, inputs, problems).and_then(|input| {
                // Bindings repeat the row's words for each result.
                let words: usize = [&row.id, &row.because].into_iter().flatten().map(|it| it.value.len()).sum();
                problems.spend(limit::EXPANDED_BYTES, words * when[input].len(), at)?;
                projected(projection, input, &when[input], output, known, problems)
            })
        }
        (None, Some(reason)) => Some(Outcome::Reject(reason.value.clone())),
        _ => {
            problems.advise(
                at,
                "this row needs exactly one of `then` and `reject`",
                "`then` is a value, or `{ project: NAME, input: NAME }`",
            );
            None
        }
    };
    if row.id.is_none() {
        problems.add(at, "this row has no `id`");
    }
    let id = row.id.as_ref()?;
    Some(Row { id: id.value.clone(), at: id.at.clone(), when, outcome: outcome?, because: text(&row.because) })
}

fn projected(
    name: &Text,
    input: usize,
    values: &[String],
    output: &Vocabulary,
    known: &Known,
    problems: &mut Problems,
) -> Option<Outcome> {
    let projection = known.projections.get_index_of(name.value.as_str());
    let projection = projection.or_else(|| problems.missing(name, "projection", known.projections.keys().copied()))?;
    for value in values {
        match known.projections[projection].apply(value) {
            None => problems.add(&name.at, format!("this row matches `{value}`, which `{}` does not take", name.value)),
            Some(Ok(result)) if output.value(result).is_none() => {
                problems.add(&name.at, format!("`{}` gives `{result}`, which `{}` lacks", name.value, output.name));
            }
            Some(_) => {}
        }
    }
    Some(Outcome::Project { projection, input })
}

fn prove(table: &Table, search: &mut Search, problems: &mut Problems) -> Result<(), TooHard> {
    let space = Space::new(table.inputs.iter().map(|input| &input.values));
    let regions = table.rows.iter().map(|row| search.region(&space, row.when.iter().map(Vec::as_slice)));
    let regions: Vec<Region> = regions.collect::<Result<_, _>>()?;
    let regions: Vec<&Region> = regions.iter().collect();
    for (position, row) in table.rows.iter().enumerate() {
        if let Some(hiding) = search.hiding(regions[position], &regions[..position])? {
            let hiding: Vec<&str> = hiding.into_iter().map(|it| table.rows[it].id.as_str()).collect();
            let message = format!("the row `{}` can never match: it is hidden by `{}`", row.id, hiding.join("`, `"));
            problems.advise(&row.at, message, "move it up, or delete it");
        }
    }
    let everything = search.region(&space, table.inputs.iter().map(|input| input.values.as_slice()))?;
    if let Some(gap) = search.uncovered(&everything, &regions)? {
        let shown: Vec<String> = table
            .inputs
            .iter()
            .zip(gap)
            .map(|(input, value)| format!("{}: {}", input.name, input.values[value]))
            .collect();
        problems.advise(
            &table.at,
            format!("no row of `{}` matches {{ {} }}", table.name, shown.join(", ")),
            "add a row for it",
        );
    }
    Ok(())
}
