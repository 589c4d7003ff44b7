//! The closed sets and their twins, as `vocable inventory` lists them.

use serde_json::{Value, json};

use super::escape::printable;
use super::json::SCHEMA_VERSION;
use super::text::count;
use crate::finding::some_of;
use vocable_analysis::inventory::{Inventory, Place, Set, Twin};
use vocable_analysis::sources::Sources;
use vocable_ir::Word;

fn symbol(set: &Set) -> String {
    format!("{}::{}", set.path, set.symbol)
}

fn line(sources: &Sources, set: &Set) -> usize {
    match &set.place {
        Place::Code(extent) => sources.file(extent.unit).position(extent.span).0,
        Place::Document(mark) => mark.position().0,
    }
}

/// The file that [`line`] is in. That of a history's set is one of its migrations.
fn file(set: &Set) -> &str {
    if let Place::Document(mark) = &set.place { &mark.document.path } else { &set.path }
}

fn texts<'w>(values: impl IntoIterator<Item = &'w Word>) -> Vec<&'static str> {
    values.into_iter().map(Word::as_str).collect()
}

pub(super) fn json(sources: &Sources, Inventory { sets, twins, subsets, unreadable, .. }: &Inventory) -> String {
    let set = |it: &Set| json!({ "symbol": symbol(it), "language": it.language, "file": file(it), "line": line(sources, it), "values": texts(it.values.keys()) });
    let twin = |it: &Twin| {
        let symbols: Vec<String> = it.sets.iter().map(|it| symbol(&sets[*it])).collect();
        json!({ "name": it.name(sets).snake(), "symbols": symbols, "differences": texts(&it.differences) })
    };
    let subset =
        |(part, whole): &(usize, usize)| json!({ "symbol": symbol(&sets[*part]), "of": symbol(&sets[*whole]) });
    let report = json!({
        "schema_version": SCHEMA_VERSION,
        "sets": sets.iter().map(set).collect::<Value>(),
        "twins": twins.iter().map(twin).collect::<Value>(),
        "subsets": subsets.iter().map(subset).collect::<Value>(),
        "unreadable": sources.unreadable.iter().chain(unreadable).map(|it| json!({ "path": it.path, "cause": it.cause })).collect::<Value>(),
    });
    super::json::print(&report)
}

pub(super) fn text(
    sources: &Sources,
    Inventory { sets, twins, subsets, unreadable, .. }: &Inventory,
    shows_all: bool,
) -> String {
    let place = |set: &Set| {
        let is_respelt = set.respells.is_some() && matches!(set.place, Place::Code(_));
        format!(
            "{}:{} {}{}",
            file(set),
            line(sources, set),
            set.symbol,
            if is_respelt { " as it is stored" } else { "" }
        )
    };
    let (drifting, mut lines) = (twins.iter().filter(|it| !it.differences.is_empty()).count(), Vec::new());
    for twin in twins.iter().filter(|it| shows_all || drifting == 0 || !it.differences.is_empty()) {
        let standing = if twin.differences.is_empty() { "agree" } else { "drift" };
        lines.push(format!("{standing}: {} ({})", twin.name(sets).snake(), some_of(&texts(&twin.values))));
        for set in twin.sets.iter().map(|it| &sets[*it]) {
            let lacks = texts(twin.differences.iter().filter(|it| !set.values.contains_key(*it)));
            let lacks = if lacks.is_empty() { String::new() } else { format!(" lacks {}", some_of(&lacks)) };
            lines.push(format!("  {}{lacks}", place(set)));
        }
        lines.push(String::new());
    }
    let mut is_paired = vec![false; sets.len()];
    twins.iter().flat_map(|it| &it.sets).for_each(|position| is_paired[*position] = true);
    for (position, set) in sets.iter().enumerate().filter(|(it, _)| !is_paired[*it] && (shows_all || twins.is_empty()))
    {
        let wider = subsets.iter().find(|(part, _)| *part == position).map(|(_, whole)| *whole);
        lines.push(match wider.or(set.source) {
            Some(source) if set.is_alias => format!("alias: {} of {}", place(set), symbol(&sets[source])),
            Some(whole) => format!("subset: {} of {}", place(set), symbol(&sets[whole])),
            None => format!("single: {} ({})", place(set), some_of(&texts(set.values.keys()))),
        });
    }
    lines.extend(lines.last().filter(|it| !it.is_empty()).map(|_| String::new()));
    lines.extend(
        sources.unreadable.iter().chain(unreadable).map(|it| format!("{} could not be read: {}", it.path, it.cause)),
    );
    lines.push(format!(
        "Found {} in {}. Twins: {drifting} drifting, {} agreeing. Deliberate subsets: {}.",
        count(sets.len(), "closed set", "closed sets"),
        count(sources.scanned().filter(|it| !it.is_test && !it.is_generated).count(), "file", "files"),
        twins.len() - drifting,
        subsets.len(),
    ));
    if !shows_all && !twins.is_empty() {
        lines.push("`--all` lists every set. `vocable init` drafts a registry that holds twins together.".to_owned());
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}
