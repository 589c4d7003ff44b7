//! Sets aside the findings that the baseline accepts.

use rustc_hash::FxHashMap;
use vocable_semantics::{Level, Rule};

use super::{Baseline, Debt};
use crate::evidence::Evidence;
use crate::finding::{Finding, Spot};

/// Removes the findings that entries accept, adds one for each entry that has too few, and gives
/// the number removed, and those entries with how many findings each has to spare.
pub fn accept(evidence: &Evidence, baseline: &Baseline, findings: &mut Vec<Finding>) -> (usize, Vec<(Debt, usize)>) {
    let mut found: FxHashMap<Debt, usize> = FxHashMap::default();
    let before = findings.len();
    findings.retain_mut(|finding| {
        let debt = Debt::of(finding);
        let Some((accepted, _)) = baseline.entries.get(&debt) else { return true };
        let count = found.entry(debt).or_default();
        *count += 1;
        if *count > *accepted {
            finding.help +=
                &format!(" (the baseline accepts {accepted} like it in this symbol, so the new one may be above)");
        }
        *count > *accepted
    });
    let (accepted, mut spare) = (before - findings.len(), Vec::new());
    let path = evidence.quoter.path(&baseline.file);
    for (debt, (count, line)) in &baseline.entries {
        let left = found.get(debt).copied().unwrap_or_default();
        if left < *count && Rule::named(&debt.rule).is_none_or(|rule| evidence.registry.level(rule) != Level::Off) {
            spare.push((debt.clone(), count - left));
            let place = debt.place();
            let message =
                format!("the baseline accepts {count} `{}` in `{place}`, and the check finds {left}", debt.rule);
            let finding = Finding::new(Rule::StaleEntry, Spot { line: *line, ..Spot::file(&path) }, message);
            let finding = Finding { vocabulary: debt.vocabulary.clone(), ..finding };
            findings.push(
                finding
                    .help("run `vocable check --update-baseline`, with `--base REF` if the code was renamed or moved"),
            );
        }
    }
    (accepted, spare)
}
