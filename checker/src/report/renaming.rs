//! What `vocable rename` did or would do, and what it leaves to do.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::escape::printable;
use super::json::SCHEMA_VERSION;
use super::patch;
use super::text::count;
use crate::finding::{Finding, Severity, Spot};
use crate::rename::{Fate, Left, Renaming};
use crate::verdict::Verdict;

/// The text form only counts the errors past this many.
const MAX_ERRORS: usize = 10;

pub struct Subject<'s> {
    pub vocabulary: &'s str,
    /// `None` if the vocabulary itself is renamed.
    pub value: Option<&'s str>,
    pub new: &'s str,
}

pub(super) fn json(
    subject: &Subject,
    renaming: &Renaming,
    verdict: &Verdict,
    is_written: bool,
    prefix: &str,
) -> String {
    let place = |it: &Spot| json!({ "path": it.path, "line": it.line, "column": it.column });
    let left = renaming
        .left
        .iter()
        .map(|Left { spot: it, reason, .. }| json!({ "path": it.path, "line": it.line, "column": it.column, "reason": reason }));
    super::json::print(&json!({
        "schema_version": SCHEMA_VERSION,
        "vocabulary": subject.vocabulary,
        "value": subject.value,
        "new": subject.new,
        "written": is_written,
        "files": renaming.revision.rewritten().map(|it| it.path.as_str()).collect::<Value>(),
        "diff": patch::of(&renaming.revision, prefix),
        "inferred": renaming.inferred.iter().map(place).collect::<Value>(),
        "left": left.collect::<Value>(),
        "steps": renaming.steps,
        "findings": verdict.findings.iter().map(super::json::finding).collect::<Value>(),
    }))
}

pub(super) fn text(subject: &Subject, renaming: &Renaming, verdict: &Verdict, is_written: bool) -> String {
    let Subject { vocabulary, value, new } = subject;
    let what =
        value.map_or(format!("`{vocabulary}` to `{new}`"), |old| format!("{old:?} of `{vocabulary}` to {new:?}"));
    let (places, files) = (count(renaming.places, "place", "places"), renaming.revision.rewritten().count());
    let verb = if is_written { "Renamed" } else { "Would rename" };
    let mut lines = vec![format!("{verb} {what}: the registry and {places}, in {}.", count(files, "file", "files"))];
    lines.extend(renaming.fate.zip(*value).map(|(fate, old)| match fate {
        Fate::Retired => {
            format!("{old:?} is retired, since the vocabulary is not `persisted`. Data that holds it will not be read.")
        }
        Fate::Alias => format!("{old:?} stays as an alias, since the vocabulary is persisted."),
        Fate::Forgotten => format!("That takes back an earlier rename, so {old:?} is not kept."),
    }));
    if !renaming.inferred.is_empty() {
        lines.push(String::new());
        lines.push("Changed by inference, in code that no slot reaches. Look these over:".to_owned());
        lines.extend(by_file(renaming.inferred.iter()));
    }
    let mut reasons = IndexMap::<&str, Vec<&Left>>::new();
    renaming.left.iter().for_each(|it| reasons.entry(&it.reason).or_default().push(it));
    for (reason, left) in reasons {
        lines.extend([String::new(), format!("Not changed, since {reason}:")]);
        lines.extend(
            left.iter().filter_map(|it| Some(format!("  {}:{}: {}", it.spot.path, it.spot.line, it.excerpt.as_ref()?))),
        );
        lines.extend(by_file(left.iter().filter(|it| it.excerpt.is_none()).map(|it| &it.spot)));
    }
    if !renaming.steps.is_empty() {
        lines.extend([String::new(), "Stored data needs these steps:".to_owned()]);
        lines.extend(renaming.steps.iter().zip(1..).map(|(step, number)| format!("  {number}. {step}")));
    }
    let errors = Vec::from_iter(verdict.findings.iter().filter(|it| it.severity == Severity::Error));
    lines.push(String::new());
    lines.push(match (errors.len(), is_written) {
        (0, true) => "The check passes.".to_owned(),
        (0, false) => "The check would pass.".to_owned(),
        (all, _) => format!(
            "The check {} {}:",
            if is_written { "now has" } else { "would have" },
            count(all, "error", "errors")
        ),
    });
    let error = |it: &&Finding| format!("  {}:{}: [{}] {}", it.spot.path, it.spot.line, it.rule, it.message);
    lines.extend(errors.iter().take(MAX_ERRORS).map(error));
    lines.extend((errors.len() > MAX_ERRORS).then(|| format!("  and {} more", errors.len() - MAX_ERRORS)));
    lines.extend((is_written && !errors.is_empty()).then(|| "Run `vocable` to see how to mend each.".to_owned()));
    lines.iter().map(|line| printable(line) + "\n").collect()
}

/// One line a file: `api/orders.py:12, 40`.
fn by_file<'s>(spots: impl Iterator<Item = &'s Spot>) -> Vec<String> {
    let mut files = IndexMap::<&str, indexmap::IndexSet<String>>::new();
    spots.for_each(|it| _ = files.entry(&it.path).or_default().insert(it.line.to_string()));
    files.into_iter().map(|(path, lines)| format!("  {path}:{}", Vec::from_iter(lines).join(", "))).collect()
}
