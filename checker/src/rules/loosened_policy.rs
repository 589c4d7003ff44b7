//! With `--base`: the change makes the check weaker. That is any change to the registry, the baseline
//! or the suppressions that is not known to be safe, and code that stays but is no longer checked.
//!
//! A check that its author can turn green by editing the settings protects nothing.
//!
//! ```yaml
//! scan:
//!   exclude: [api/orders.py]  # the base scanned it
//! ```
//!
//! Undo it and mend the code, or ask a maintainer, whose word lets CI pass `--approve`. This rule
//! cannot be configured, suppressed or baselined.

use vocable_semantics::Rule;

use super::{Finding, Spot, Verdict};
use crate::baseline::Baseline;
use crate::policy::{Comparison, Growth, Loosening};

pub(super) fn check(comparison: &Comparison, verdict: &Verdict, baseline: &Baseline) -> Vec<Finding> {
    let loosened = comparison.loosenings().into_iter().map(|Loosening { spot, symbol, vocabulary, message }| {
        let finding = Finding { symbol, vocabulary, ..Finding::new(Rule::LoosenedPolicy, spot, message) };
        finding.help("undo it, or ask a maintainer to approve the change")
    });
    let path = Spot::path_of(&baseline.file, Some(&comparison.now.program.sources.root));
    let grown = comparison.growth(verdict, baseline).into_iter().map(|Growth { debt, count, comment }| {
        let acceptor = if comment.is_some() { "this comment" } else { "the baseline" };
        let value = debt.value.as_ref().map(|value| format!(" for {value:?}")).unwrap_or_default();
        let message = format!("{acceptor} accepts {count} more `{}`{value} in `{}`", debt.rule, debt.place());
        let line = baseline.entries.get(&debt).map_or(1, |(_, line)| *line);
        let symbol = debt.symbol.filter(|_| comment.is_some());
        let finding =
            Finding::new(Rule::LoosenedPolicy, comment.unwrap_or(Spot { line, ..Spot::file(&path) }), message);
        let finding = Finding { symbol, vocabulary: debt.vocabulary, ..finding };
        finding.help("mend the finding, or ask a maintainer to approve the change")
    });
    loosened.chain(grown).collect()
}
