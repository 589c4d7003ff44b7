//! Drops the baseline's entries for findings that are gone, and keeps those whose code has only moved.

use vocable_semantics::Rule;

use crate::debt::{Baseline, Debt};
use crate::edit::Edit;
use crate::evidence::Evidence;
use crate::finding::{Finding, Fix, Severity};
use crate::policy::Moves;
use crate::verdict::Verdict;

pub(super) fn attach(evidence: &Evidence, baseline: &Baseline, moves: Option<&Moves>, verdict: &mut Verdict) {
    let Verdict { findings, spare, .. } = verdict;
    let path = evidence.quoter.path(&baseline.file);
    let is_entry = |it: &Finding| it.rule == Rule::StaleEntry && it.spot.path == path;
    // Code that is not read, or that an entry has lost, has no findings for now. What accepts them is not stale.
    let is_blind = |it: &Finding| {
        let is_lost = it.rule == Rule::StaleEntry && it.symbol.is_none() && !is_entry(it) && it.fix.is_none();
        it.severity == Severity::Error && (is_lost || it.rule == Rule::UnparsedCode)
    };
    let blind = Vec::from_iter(findings.iter().filter(|it| is_blind(it)).map(|it| it.vocabulary.clone()));
    for finding in findings.iter_mut().filter(|it| !is_entry(it) && !blind.is_empty()) {
        finding.fix.take_if(|it| it.is_tidying);
    }
    let is_in_sight = |debt: &Debt| blind.iter().all(|it| it.is_some() && *it != debt.vocabulary);

    let mut open = Vec::from_iter(findings.iter().map(Debt::of));
    let (mut entries, mut lines) = (baseline.entries.clone(), Vec::new());
    for (debt, spare) in spare.iter().map(|it| (&it.0, it.1)).filter(|it| is_in_sight(it.0)) {
        let line = baseline.entries[debt].1;
        let place = moves.and_then(|it| it.symbol(&debt.path, debt.symbol.as_ref()?));
        let successor = place.map(|(path, symbol)| Debt { path, symbol: Some(symbol), ..debt.clone() });
        // Git may not show the change: a file that an earlier commit moved, or a vocabulary renamed by hand.
        let has_lost_file = !evidence.program.sources.files.is_file(&debt.path);
        let has_lost_name = debt.vocabulary.as_ref().is_some_and(|it| evidence.registry.vocabulary(it).is_none());
        let is_it = |it: &&Debt| {
            let path = if has_lost_file && it.symbol.is_some() { it } else { debt }.path.clone();
            let vocabulary = if has_lost_name { it } else { debt }.vocabulary.clone();
            **it == Debt { path, vocabulary, ..debt.clone() }
        };
        let successor = successor.filter(|it| open.contains(it)).or_else(|| open.iter().find(is_it).cloned());
        let moved = open.extract_if(.., |it| Some(&*it) == successor.as_ref()).take(spare).count();
        entries.entry(debt.clone()).and_modify(|it| it.0 -= spare);
        successor.filter(|_| moved > 0).into_iter().for_each(|it| entries.entry(it).or_insert((0, line)).0 += moved);
        lines.push(line);
    }
    let before = evidence.program.sources.files.text(path.as_ref()).unwrap_or_default();
    let edits =
        || Edit::between(&path, &before, &Baseline { file: baseline.file.clone(), entries: entries.clone() }.text());
    let fix = (!lines.is_empty()).then(|| Fix::tidying("bring the baseline up to date", edits()));
    findings.iter_mut().filter(|it| is_entry(it) && lines.contains(&it.spot.line)).for_each(|it| it.fix = fix.clone());
}
