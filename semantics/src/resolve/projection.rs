//! Proves a projection total.

use std::collections::HashMap;

use super::values::require;
use super::{Named, find, symbols, text};
use crate::decode::{Text, entries, items};
use crate::lookup::Lookup;
use crate::problem::Problems;
use crate::registry::{Projection, Vocabulary};
use crate::written;

pub(super) fn resolve(
    name: &Text,
    projection: &written::Projection,
    written: &Named<written::Vocabulary>,
    vocabularies: &[Vocabulary],
    problems: &mut Problems,
) -> Option<Projection> {
    let owners = symbols(&projection.owners, problems);
    let mut end = |key: &str, vocabulary: &Option<Text>| {
        if vocabulary.is_none() {
            problems.add(&name.at, format!("the projection `{}` has no `{key}`", name.value));
        }
        Some(&vocabularies[find(vocabulary.as_ref()?, written, problems)?.0 as usize])
    };
    let (from, to) = end("from", &projection.from).zip(end("to", &projection.to))?;
    problems.take(from.values.iter().map(|value| value.text.len()), &name.at)?;

    let mapped = entries(&projection.map).iter().map(|(input, output)| (input, Some(output)));
    let rejected = items(&projection.rejects).iter().map(|input| (input, None));
    let mut decided: HashMap<&str, (&Text, Option<&Text>)> = HashMap::new();
    for (input, output) in mapped.chain(rejected) {
        require(input, from, problems);
        if let Some(output) = output {
            require(output, to, problems);
        }
        if let Some((first, _)) = decided.insert(&input.value, (input, output)) {
            problems.duplicate(&input.at, &format!("the input `{}`", input.value), &first.at);
        }
    }

    let (mut map, mut gaps) = (Vec::new(), Vec::new());
    for value in &from.values {
        match decided.get(value.text.as_str()) {
            Some((_, output)) => map.push((value.text.clone(), output.map(|o| o.value.clone()))),
            None => gaps.push(value.text.as_str()),
        }
    }
    if !gaps.is_empty() {
        let message = format!("`{}` has no answer for `{}`", name.value, gaps.join("`, `"));
        problems.advise(&name.at, message, "add each to `map`, or to `rejects`");
    }
    Some(Projection {
        name: name.value.clone(),
        at: name.at.clone(),
        doc: text(&projection.doc),
        from: from.id,
        to: to.id,
        lookup: Lookup::new(&map, |(source, _)| source),
        map,
        owners,
    })
}
