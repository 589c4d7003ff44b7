//! `vocable add`.

use std::sync::Arc;

use vocable_analysis::inventory::Inventory;
use vocable_analysis::{Analysis, Session};
use vocable_semantics::nearest;

use super::{Options, Outcome};
use crate::debt::{Baseline, Findings};
use crate::draft::Draft;
use crate::edit::Revision;
use crate::evidence::Evidence;
use crate::failure::Failure;
use crate::files::load_registry;
use crate::finding::Quoter;
use crate::project::Project;
use crate::verdict::Verdict;
use crate::{bindings, report};

pub(super) fn run(options: &Options, session: &mut Session, symbol: &str) -> Outcome {
    let Project { files, registry, is_registered } = options.project_or_draft()?;
    let program = session.read(files.clone(), &registry);
    let inventory = Arc::new(Inventory::of(&program));
    let position = find(&inventory, symbol)?;
    let symbol = inventory.sets[position].qualified();
    let owned_by = |symbol: &str| {
        let known = registry.vocabularies.iter().find(|it| it.owners.iter().any(|it| it.to_string() == symbol));
        known.map(|it| it.name.clone())
    };
    if let Some(vocabulary) = owned_by(&symbol) {
        return Err(Failure::Registered { symbol, vocabulary });
    }
    let twins = inventory.twins.iter().filter(|it| it.sets.contains(&position)).flat_map(|it| &it.sets);
    let mut namesakes =
        twins.map(|it| &inventory.sets[*it]).filter(|it| it.names[0] == inventory.sets[position].names[0]);
    if let Some(vocabulary) = namesakes.find_map(|it| owned_by(&it.qualified())) {
        return Err(Failure::TwinRegistered { symbol, vocabulary });
    }
    let entry = Draft::entry(&program, &inventory, position, &registry)?;
    if entry.owners.is_empty() {
        return Err(Failure::NoOwner { symbol });
    }

    let file = if is_registered { registry.at.file.to_path_buf() } else { files.root().join("semantics.yaml") };
    let (path, mut revision) = (Quoter::of(files.clone()).path(&file), Revision::of(files.clone()));
    let no_place = || Failure::NoPlace { file: file.clone(), entry: entry.text() };
    let before = files.text(path.as_ref()).map_or_else(|_| Draft::of(&files).map(|it| it.text().into()), Ok)?;
    revision.set(&path, &entry.inserted_in(&before).ok_or_else(no_place)?)?;
    let is_only_change = |it: &vocable_semantics::Registry| !is_registered || it.changes_since(&registry).len() == 1;
    let amended = load_registry(&*revision.files(), &file).ok().filter(is_only_change).ok_or_else(no_place)?;
    let (baseline, bindings) = (Baseline::beside(&*files, &file)?, bindings::survey(&*files, &amended)?);
    revision.save()?;

    let mut evidence = Evidence::new(Analysis::of(program, amended.into()), bindings);
    evidence.inventory = Some(inventory).filter(|_| evidence.registry.infers);
    let verdict = Verdict::new(&evidence, Findings::of(&evidence), Some(&baseline));
    Ok((report::addition(&entry, &evidence, &verdict, options.format), true))
}

/// The position of the set that a symbol names. A name alone does if all that have it are twins.
fn find(inventory: &Inventory, symbol: &str) -> Result<usize, Failure> {
    let symbol = symbol.strip_prefix("./").unwrap_or(symbol);
    let sets = || inventory.sets.iter().enumerate().filter(|it| it.1.is_defined() && !it.1.is_translation);
    let named: Vec<usize> =
        sets().filter(|it| it.1.symbol == symbol || it.1.qualified() == symbol).map(|it| it.0).collect();
    let are_twins = || inventory.twins.iter().any(|twin| named.iter().all(|it| twin.sets.contains(it)));
    match named[..] {
        [] => {
            let all: Vec<String> =
                sets().map(|it| if symbol.contains("::") { it.1.qualified() } else { it.1.symbol.clone() }).collect();
            let nearest = nearest(symbol, all.iter().map(String::as_str)).map(str::to_owned);
            Err(Failure::NoSet { symbol: symbol.to_owned(), nearest })
        }
        [first, ..] if symbol.contains("::") || named.len() == 1 || are_twins() => Ok(first),
        _ => Err(Failure::SeveralSets {
            symbol: symbol.to_owned(),
            choices: named.iter().map(|it| inventory.sets[*it].qualified()).collect(),
        }),
    }
}
