//! Points an entry of the registry at its code, once that has moved or been renamed.

use vocable_analysis::program::{Program, Space};
use vocable_ir::{Kind, Mention};
use vocable_semantics::{Outline, Vocabulary, Written};

use crate::edit::Edit;
use crate::evidence::Evidence;
use crate::finding::{Finding, Fix};
use crate::policy::Moves;

pub(super) fn following(evidence: &Evidence, moves: Option<&Moves>, finding: &Finding) -> Option<Fix> {
    let (path, file) = (&finding.spot.path, super::registry_file(evidence, &finding.spot.path)?);
    let line: usize = file.text.split_inclusive('\n').take(finding.spot.line - 1).map(str::len).sum();
    let start = line + file.text[line..].char_indices().nth(finding.spot.column - 1)?.0;
    let vocabulary = finding.vocabulary.as_ref().and_then(|it| evidence.registry.vocabulary(it));
    let (mut edits, mut targets) = (Vec::new(), Vec::new());
    for node in scalars(entry_at(&file.root, start)?) {
        let successor = match node.text()?.split_once("::") {
            Some((path, name)) => {
                symbol(evidence, moves, vocabulary, path, name).map(|(path, name)| format!("{path}::{name}"))
            }
            None => moves.and_then(|it| it.path(node.text()?)),
        };
        // A list that names the new place already would have it twice.
        let is_listed =
            |it: &String| vocabulary.is_some_and(|own| is_owner(own, node.text()) && is_owner(own, Some(it)));
        if let Some(successor) = successor.filter(|it| Some(it.as_str()) != node.text() && !is_listed(it)) {
            let (range, text) = file.replacing(node, &successor);
            edits.push(Edit { path: path.clone(), range, text });
            targets.push(successor);
        }
    }
    (!edits.is_empty()).then(|| Fix::new(format!("point the entry at `{}`", targets.join("` and `")), edits))
}

fn is_owner(vocabulary: &Vocabulary, symbol: Option<&str>) -> bool {
    vocabulary.owners.iter().any(|it| Some(it.to_string().as_str()) == symbol)
}

fn children(node: &Outline) -> Vec<&Outline> {
    match &node.form {
        Written::List(items) => items.iter().collect(),
        _ => node.entries().iter().map(|it| &it.1).collect(),
    }
}

/// The outermost map or scalar that starts at `start`.
fn entry_at(node: &Outline, start: usize) -> Option<&Outline> {
    let is_it = node.range.start == start && !matches!(node.form, Written::List(_));
    if is_it { Some(node) } else { children(node).into_iter().find_map(|it| entry_at(it, start)) }
}

fn scalars(node: &Outline) -> Vec<&Outline> {
    if node.text().is_some() { vec![node] } else { children(node).into_iter().flat_map(scalars).collect() }
}

/// Where the code is that `path::name` no longer finds.
fn symbol(
    evidence: &Evidence,
    moves: Option<&Moves>,
    vocabulary: Option<&Vocabulary>,
    path: &str,
    name: &str,
) -> Option<(String, String)> {
    let program = &evidence.program;
    if name.contains('*') || program.is_document(path) || path.contains('*') {
        return Some((moves?.path(path)?, name.to_owned()));
    }
    program.symbol_in(path, name).err()?;
    let is_there = |it: &(String, String)| program.symbol_in(&it.0, &it.1).is_ok();
    // A commit that has the code tells which of several it has become, and that it is none if it was deleted.
    if let Some(moves) = moves.filter(|it| it.had(path, name)) {
        return moves.symbol(path, name).filter(is_there);
    }
    let is_owner = vocabulary.filter(|it| is_owner(it, Some(&format!("{path}::{name}"))));
    let mut found = namesakes(program, path, name);
    found.retain(|it| is_owner.is_none_or(|own| has_most_values(evidence, own, it, name)));
    match &found[..] {
        [only] => Some((only.clone(), name.to_owned())),
        [] => is_owner.and_then(|it| renamed_owner(evidence, it, path)),
        _ => None,
    }
}

/// The files in the language of `path` that define `name`, and do not only import it.
fn namesakes(program: &Program, path: &str, name: &str) -> Vec<String> {
    let language = vocable_ir::language_of(program.sources.readers.languages, path).map(|it| it.name());
    let files = program
        .mentioning(name.split('.').next().unwrap_or(name), Mention::Anyhow)
        .into_iter()
        .map(|it| program.sources.file(it));
    let mut paths = Vec::from_iter(
        files.filter(|it| it.is_checked() && Some(it.language.name()) == language).map(|it| it.path.to_string()),
    );
    paths.dedup();
    paths.retain(|path| {
        let found = program.symbol_in(path, name).unwrap_or_default().into_iter();
        let mut definitions =
            found.flat_map(|it| [Space::Values, Space::Types].map(|space| program.definitions(it.0, space))).flatten();
        definitions
            .any(|it| *program.sources.file(it.unit).path == **path && !matches!(program.kind(it), Kind::Import { .. }))
    });
    paths
}

fn has_most_values(evidence: &Evidence, vocabulary: &Vocabulary, path: &str, name: &str) -> bool {
    let (mut inquiry, found) = (evidence.inquiry(), evidence.program.symbol_in(path, name).unwrap_or_default());
    let members = found.into_iter().flat_map(|it| inquiry.members(it.0, vocabulary));
    members.filter(|it| vocabulary.value(&it.text).is_some()).count() * 2 > vocabulary.values.len()
}

/// The only type or constant in the owner's old file that has just the vocabulary's values, and owns nothing.
fn renamed_owner(evidence: &Evidence, vocabulary: &Vocabulary, path: &str) -> Option<(String, String)> {
    let (program, mut inquiry) = (&evidence.program, evidence.inquiry());
    let mut names = Vec::from_iter(program.defined_in(path, None).into_keys());
    names.retain(|name| {
        let found =
            program.symbol_in(path, name).unwrap_or_default().into_iter().filter(|it| program.function(it.0).is_none());
        let members = Vec::from_iter(found.flat_map(|it| inquiry.members(it.0, vocabulary)));
        evidence.owners.iter().all(|it| it.path != path || it.name != *name)
            && members.iter().all(|it| vocabulary.decode(&it.text).is_some())
            && vocabulary.values.iter().all(|value| members.iter().any(|it| it.text == value.text.as_str()))
    });
    if let [only] = names[..] { Some((path.to_owned(), only.to_owned())) } else { None }
}
