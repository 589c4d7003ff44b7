//! The closed sets and their twins, as `vocable inventory` lists them.

use serde_json::{Value, json};

use super::escape::printable;
use super::json::SCHEMA_VERSION;
use super::text::count;
use crate::finding::some_of;
use vocable_analysis::inventory::{Harm, Inventory, Place, Set, Twin, Written};
use vocable_analysis::program::Program;
use vocable_ir::Word;

const MAX_ALIKE: usize = 4;

/// The file and the line. That of a history's set is in one of its migrations.
fn position<'p>(program: &'p Program, place: &'p Place) -> (&'p str, usize) {
    match place {
        Place::Code(extent) => {
            let file = program.sources.file(extent.unit);
            (&file.path, file.position(extent.span).0)
        }
        Place::Document(mark) => (&mark.document.path, mark.position().0),
    }
}

fn texts<'w>(values: impl IntoIterator<Item = &'w Word>) -> Vec<&'static str> {
    values.into_iter().map(Word::as_str).collect()
}

pub(super) fn json(program: &Program, Inventory { sets, twins, subsets, unreadable, .. }: &Inventory) -> String {
    let set = |it: &Set| {
        let (file, line) = position(program, &it.place);
        let kind = match it.form {
            Written::Writes => "writes",
            Written::Tests => "tests",
            _ => "definition",
        };
        json!({ "symbol": it.qualified(), "kind": kind, "language": it.language, "file": file, "line": line, "values": texts(it.values.keys()) })
    };
    let place = |place: &Place| {
        let (file, line) = position(program, place);
        json!({ "file": file, "line": line })
    };
    let harm = |it: Harm| json!({ "value": it.value.as_str(), "writer": place(&Place::Code(it.writer)), "reader": place(&sets[it.reader].place) });
    let twin = |it: &Twin| {
        let symbols: Vec<String> = it.sets.iter().map(|it| sets[*it].qualified()).collect();
        json!({ "name": it.name(sets).snake(), "symbols": symbols, "differences": texts(&it.differences), "harm": it.harm.map(harm) })
    };
    let subset =
        |(part, whole): &(usize, usize)| json!({ "symbol": sets[*part].qualified(), "of": sets[*whole].qualified() });
    let report = json!({
        "schema_version": SCHEMA_VERSION,
        "sets": sets.iter().filter(|it| !it.is_lone).map(set).collect::<Value>(),
        "twins": twins.iter().map(twin).collect::<Value>(),
        "subsets": subsets.iter().map(subset).collect::<Value>(),
        "unreadable": program.sources.unreadable.iter().chain(unreadable).map(|it| json!({ "path": it.path, "cause": it.cause })).collect::<Value>(),
    });
    super::json::print(&report)
}

fn at(program: &Program, place: &Place) -> String {
    let (file, line) = position(program, place);
    format!("{file}:{line}")
}

fn named(program: &Program, set: &Set) -> String {
    let is_respelt = set.respells.is_some() && !set.is_document();
    format!("{} {}{}", at(program, &set.place), set.symbol, if is_respelt { " as it is stored" } else { "" })
}

fn twin(program: &Program, sets: &[Set], twin: &Twin) -> Vec<String> {
    let standing = if twin.differences.is_empty() { "agree" } else { "drift" };
    let mut lines = vec![format!("{standing}: {} ({})", twin.name(sets).snake(), some_of(&texts(&twin.values)))];
    let all = || twin.sets.iter().map(|it| &sets[*it]);
    for (position, set) in all().enumerate() {
        // A few stand for all that have the same values. The JSON has each.
        let is_alike =
            |it: &&Set| it.is_defined() && it.values == set.values && it.is_translation == set.is_translation;
        let (before, after) =
            (all().take(position).filter(is_alike).count(), all().skip(position + 1).filter(is_alike).count());
        let most = if set.is_translation { 1 } else { MAX_ALIKE };
        if before >= most && set.is_defined() {
            continue;
        }
        let others = (before + 1 == most && after > 0).then(|| format!(" (and {after} more like it)"));
        let (has, mut lacks): (Vec<&Word>, Vec<&Word>) =
            twin.differences.iter().partition(|it| set.values.contains_key(*it));
        let is_new = |it: &&Word| all().all(|own| !own.is_defined() || !own.values.contains_key(*it));
        let verb = match set.form {
            Written::Writes => Some("is given"),
            Written::Tests => Some("expects"),
            _ => None,
        };
        lacks.retain(|it| {
            set.form != Written::Writes && (set.is_defined() || sets[twin.sets[0]].values.contains_key(*it))
        });
        let parts = [(verb, texts(has.into_iter().filter(is_new))), (Some("lacks"), texts(lacks))];
        let parts = parts
            .iter()
            .filter(|it| !it.1.is_empty())
            .filter_map(|(verb, all)| Some(format!(" {} {}", (*verb)?, some_of(all))));
        lines.push(format!(
            "  {}{}{}",
            named(program, set),
            others.unwrap_or_default(),
            Vec::from_iter(parts).join(", and")
        ));
    }
    lines.extend(twin.harm.map(|Harm { value, writer, reader }| {
        let (writer, reader) = (at(program, &Place::Code(writer)), &sets[reader].symbol);
        format!("  harm: {:?} is written at {writer}, and {reader} does not know it", value.as_str())
    }));
    lines
}

pub(super) fn text(program: &Program, inventory: &Inventory, shows_all: bool) -> String {
    let (Inventory { sets, twins, subsets, unreadable, .. }, sources) = (inventory, &program.sources);
    let (drifting, mut lines) = (twins.iter().filter(|it| !it.differences.is_empty()).count(), Vec::new());
    for it in twins.iter().filter(|it| shows_all || drifting == 0 || !it.differences.is_empty()) {
        lines.extend(twin(program, sets, it));
        lines.push(String::new());
    }
    let mut is_paired: Vec<bool> = sets.iter().map(|it| it.is_lone).collect();
    twins.iter().flat_map(|it| &it.sets).for_each(|position| is_paired[*position] = true);
    for (position, set) in sets.iter().enumerate().filter(|(it, _)| !is_paired[*it] && (shows_all || twins.is_empty()))
    {
        let wider = subsets.iter().find(|(part, _)| *part == position).map(|(_, whole)| *whole);
        lines.push(match wider.or(set.source) {
            Some(source) if set.is_alias => format!("alias: {} of {}", named(program, set), sets[source].qualified()),
            Some(whole) => format!("subset: {} of {}", named(program, set), sets[whole].qualified()),
            None => format!("single: {} ({})", named(program, set), some_of(&texts(set.values.keys()))),
        });
    }
    lines.extend(lines.last().filter(|it| !it.is_empty()).map(|_| String::new()));
    lines.extend(
        sources.unreadable.iter().chain(unreadable).map(|it| format!("{} could not be read: {}", it.path, it.cause)),
    );
    lines.push(format!(
        "Found {} in {}. Twins: {drifting} drifting, {} agreeing. Deliberate subsets: {}.",
        count(inventory.defined(), "closed set", "closed sets"),
        count(sources.scanned().filter(|it| !it.is_test && !it.is_generated).count(), "file", "files"),
        twins.len() - drifting,
        subsets.len(),
    ));
    if !shows_all && !twins.is_empty() {
        lines.push("`--all` lists every set. `vocable init` drafts a registry that holds twins together.".to_owned());
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}
