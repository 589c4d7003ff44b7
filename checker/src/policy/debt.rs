//! Whether the baseline and the suppressions accept anything that they did not.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use vocable_semantics::{Level, Rule};

use super::likeness::Print;
use super::{Comparison, Loosening};
use crate::debt::{Baseline, Debt, Findings};
use crate::evidence::Evidence;
use crate::finding::{Finding, Spot};

/// Two lines of code with at least this likeness are taken for one line that moved, with its debt.
const SAME_LINE: f64 = 0.6;

/// Debt that the base did not have.
pub struct Growth {
    pub debt: Debt,
    pub count: usize,
    /// The new comment that accepts it, or else it is in the baseline.
    pub comment: Option<Spot>,
}

#[derive(Default)]
struct Account {
    count: usize,
    /// The lines of code that its findings are on.
    lines: Vec<String>,
    comments: Vec<Spot>,
}

type Ledger = BTreeMap<Debt, Account>;

impl Comparison<'_> {
    pub(super) fn new_debt(&self, findings: &Findings, baseline: &Baseline) -> Vec<Loosening> {
        let path = self.now.quoter.path(&baseline.file);
        let loosening = |Growth { debt, count, comment }| {
            let acceptor = if comment.is_some() { "this comment" } else { "the baseline" };
            let value = debt.value.as_ref().map(|value| format!(" for {value:?}")).unwrap_or_default();
            let message = format!("{acceptor} accepts {count} more `{}`{value} in `{}`", debt.rule, debt.place());
            let line = baseline.entries.get(&debt).map_or(1, |(_, line)| *line);
            let symbol = debt.symbol.filter(|_| comment.is_some());
            let spot = comment.unwrap_or(Spot { line, ..Spot::file(&path) });
            Loosening { spot, symbol, vocabulary: debt.vocabulary, message }
        };
        self.growth(findings, baseline).into_iter().map(loosening).collect()
    }

    /// `findings` and `baseline` are the work tree's.
    pub fn growth(&self, findings: &Findings, baseline: &Baseline) -> Vec<Growth> {
        // A baseline entry may accept more findings than the base had: say 3, with 1 found. Keeping the entry at 3 is
        // no growth, but a second finding is.
        let mut spare = FxHashMap::default();
        let mut old =
            ledger(self.found.get_or_init(|| Findings::of(self.then)), &self.base.baseline, |debt, count, found| {
                let unused = if self.was_counted(debt) { count.saturating_sub(found) } else { 0 };
                spare.insert(debt.clone(), unused);
                count - unused
            });
        // Debt about a value that is renamed stays the same debt.
        for debt in Vec::from_iter(old.keys().cloned()) {
            let value =
                debt.vocabulary.as_ref().zip(debt.value.as_ref()).map(|(it, text)| self.respelt(it, text).to_owned());
            let renamed = Debt { value: value.or(debt.value.clone()), ..debt.clone() };
            let account = (!old.contains_key(&renamed)).then(|| old.remove(&debt)).flatten();
            old.extend(account.map(|it| (renamed, it)));
        }
        let mut new = ledger(findings, baseline, |debt, count, found| {
            count - count.saturating_sub(found).min(spare.get(debt).copied().unwrap_or_default())
        });
        for (debt, account) in &mut new {
            if let Some(known) = old.get_mut(debt) {
                account.comments.drain(..known.comments.len().min(account.comments.len()));
                settle(known, account, usize::MAX);
                let (before, after) = (known.lines.clone(), account.lines.clone());
                after.iter().for_each(|line| drop(take(&mut known.lines, |it| it == line)));
                before.iter().for_each(|line| drop(take(&mut account.lines, |it| it == line)));
            }
        }
        let [mut old, mut new] = [old, new].map(|it| Vec::from_iter(it.into_iter().filter(|(_, it)| it.count > 0)));
        let is_alike = |one: &Debt, other: &Debt| {
            (&one.rule, &one.vocabulary, &one.value) == (&other.rule, &other.vocabulary, &other.value)
        };
        for (was, known) in &mut old {
            let Some((_, account)) = new.iter_mut().find(|(is, _)| is_alike(was, is) && self.has_moved(was, is)) else {
                continue;
            };
            settle(known, account, usize::MAX);
        }
        for (was, known) in &mut old {
            for (_, account) in new.iter_mut().filter(|(is, _)| is_alike(was, is)) {
                let mut same = 0;
                for line in account.lines.iter().map(|line| Print::of(line)) {
                    same +=
                        usize::from(take(&mut known.lines, |it| Print::of(it).likeness(&line) >= SAME_LINE).is_some());
                }
                settle(known, account, same);
            }
        }
        let grown = new.into_iter().filter(|(_, account)| account.count > 0);
        grown
            .map(|(debt, mut account)| Growth { debt, count: account.count, comment: account.comments.pop() })
            .collect()
    }

    /// Whether an entry's findings could be counted at the base.
    fn was_counted(&self, debt: &Debt) -> bool {
        let is_on = Rule::named(&debt.rule).is_some_and(|rule| self.then.registry.level(rule) != Level::Off);
        is_on && self.then.program.sources.find(&debt.path).is_some()
    }

    fn has_moved(&self, was: &Debt, is: &Debt) -> bool {
        match (&was.symbol, &is.symbol) {
            (Some(old), Some(new)) => {
                self.moves.symbol(&was.path, old).is_some_and(|it| (&it.0, &it.1) == (&is.path, new))
            }
            (None, None) => {
                self.moves.file(&was.path) == Some(&is.path) || is_registry(self.then, was) && is_registry(self.now, is)
            }
            _ => false,
        }
    }
}

fn is_registry(evidence: &Evidence, debt: &Debt) -> bool {
    evidence.registry.files.iter().any(|file| evidence.quoter.path(file) == debt.path)
}

/// `accepted` says how much an entry counts for, from its count and the number of its findings.
fn ledger(findings: &Findings, baseline: &Baseline, mut accepted: impl FnMut(&Debt, usize, usize) -> usize) -> Ledger {
    let line = |finding: &Finding| finding.spot.excerpt.as_ref().map(|(line, _)| line.trim().to_owned());
    let mut found: FxHashMap<Debt, Vec<Option<String>>> = FxHashMap::default();
    findings.open.iter().for_each(|finding| found.entry(Debt::of(finding)).or_default().push(line(finding)));
    let mut ledger = Ledger::new();
    for (debt, (count, _)) in &baseline.entries {
        let lines = found.remove(debt).unwrap_or_default();
        let (count, lines) = (accepted(debt, *count, lines.len()), lines.into_iter().flatten().collect());
        ledger.insert(debt.clone(), Account { count, lines, comments: Vec::new() });
    }
    for suppressed in &findings.suppressed {
        let account = ledger.entry(suppressed.debt()).or_default();
        account.count = account.count.saturating_add(1);
        account.lines.extend(suppressed.finding.as_ref().and_then(line));
        account.comments.push(suppressed.comment.spot.clone());
    }
    ledger
}

/// Cancels new debt against old, one for one, up to `most`.
fn settle(old: &mut Account, new: &mut Account, most: usize) {
    let shared = old.count.min(new.count).min(most);
    old.count -= shared;
    new.count -= shared;
}

fn take(lines: &mut Vec<String>, is_wanted: impl Fn(&String) -> bool) -> Option<String> {
    lines.iter().position(is_wanted).map(|position| lines.remove(position))
}
