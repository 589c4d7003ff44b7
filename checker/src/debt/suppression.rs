//! Sets aside the findings that comments accept.

use vocable_ir::{Document, Order};
use vocable_semantics::{Level, Rule, nearest};

use super::Debt;
use super::comment::{self, Clause, Comment, Takes};
use crate::edit::Edit;
use crate::evidence::Evidence;
use crate::finding::{Finding, Fix, Spot};

/// One finding that a comment accepts, or one clause of a comment that accepts none.
pub struct Suppressed {
    pub rule: Rule,
    /// Only its place and symbol say anything.
    pub comment: Finding,
    pub finding: Option<Finding>,
}

impl Suppressed {
    pub fn debt(&self) -> Debt {
        self.finding.as_ref().map_or_else(|| Debt::of(&Finding { rule: self.rule, ..self.comment.clone() }), Debt::of)
    }
}

/// The rule of a clause that can accept findings, or else what is wrong and what to do.
fn rule_of(comment: &Comment, Clause { rule: name, .. }: &Clause) -> Result<Rule, (String, String)> {
    let near = || nearest(name, Rule::ALL.iter().map(|rule| rule.name())).map(|it| format!("did you mean `{it}`?"));
    let (message, help) = match Rule::named(name) {
        None if name.is_empty() => ("this suppression names no rule".to_owned(), None),
        None => (format!("there is no rule `{name}`"), near()),
        Some(rule) if rule.guards_policy() => {
            (format!("`{rule}` cannot be suppressed"), Some("only `--approve` lets its findings pass".to_owned()))
        }
        Some(_) if !comment.has_reason => (
            "this suppression gives no reason".to_owned(),
            Some("say after the `]` why the finding is acceptable".to_owned()),
        ),
        Some(rule) => return Ok(rule),
    };
    Err((message, help.unwrap_or("write `vocable: ignore[rule] reason`".to_owned())))
}

/// Takes out the findings that comments accept, and adds one for each clause that accepts none.
pub(super) fn apply(evidence: &Evidence, findings: &mut Vec<Finding>) -> Vec<Suppressed> {
    let (comments, mut all, mut stale, mut idle) = (comment::all(evidence), Vec::new(), Vec::new(), Vec::new());
    let mut clauses = Vec::from_iter(
        comments.iter().enumerate().flat_map(|(position, it)| (0..it.clauses.len()).map(move |own| (position, own))),
    );
    clauses.order_by(|one, other| comments[one.0].clauses[one.1].takes.cmp(&comments[other.0].clauses[other.1].takes));
    for (position, own) in clauses {
        let (comment, clause) = (&comments[position], &comments[position].clauses[own]);
        match rule_of(comment, clause) {
            Err((message, help)) => stale.push(Finding { message, help, ..comment.stale.clone() }),
            // Only a comparison can tell whether it accepts any, and after the merge it does no harm.
            Ok(Rule::NewDrift) => {}
            Ok(rule) => {
                let taken = take(comment, clause, findings);
                let suppressed = |finding| Suppressed { rule, comment: comment.stale.clone(), finding };
                all.extend(taken.is_empty().then(|| suppressed(None)));
                idle.extend(
                    (taken.is_empty() && evidence.registry.level(rule) != Level::Off).then_some((position, own)),
                );
                all.extend(taken.into_iter().map(Some).map(suppressed));
            }
        }
    }
    for (position, own) in &idle {
        let (comment, clause) = (&comments[*position], &comments[*position].clauses[*own]);
        let about = if let Takes::Value(value) = &clause.takes { format!(" for {value:?}") } else { String::new() };
        let message =
            format!("there is no `{}` finding{about} on line {} to suppress", clause.rule, comment.lines.end());
        let kept = Vec::from_iter((0..comment.clauses.len()).filter(|it| !idle.contains(&(*position, *it))));
        let fix = comment.keeping(&kept).map(|edit| Fix::tidying("delete the suppression", vec![edit]));
        let help = "delete the comment, or move it to the finding's line".to_owned();
        stale.push(Finding { message, help, fix, ..comment.stale.clone() });
    }
    findings.append(&mut stale);
    all
}

fn take(comment: &Comment, clause: &Clause, findings: &mut Vec<Finding>) -> Vec<Finding> {
    let is_covered = |it: &Finding| comment.governs(&it.spot) && clause.covers(it);
    let most = if clause.takes == Takes::One { 1 } else { usize::MAX };
    let taken = Vec::from_iter(findings.extract_if(.., |it| is_covered(it)).take(most));
    // The one that it took may be the new one.
    for other in findings.iter_mut().filter(|it| is_covered(it) && !it.help.contains("the comment here")) {
        let named = taken[0]
            .value
            .as_ref()
            .map(|it| format!("`ignore[{}]` to name it, or ", comment::naming(&clause.rule, it)));
        other.help += &format!(
            " (the comment here accepts one other: write {}`ignore[{}=*]` for all)",
            named.unwrap_or_default(),
            clause.rule
        );
    }
    taken
}

/// Takes out each `new-drift` that has a comment at either of its twins, and gives their number.
pub fn accept_drift(evidence: &Evidence, findings: &mut Vec<Finding>) -> usize {
    let (sources, before) = (&evidence.program.sources, findings.len());
    let places = |finding: &Finding| {
        Vec::<Spot>::from_iter(finding.trace.iter().map(|it| &it.0).chain([&finding.spot]).cloned())
    };
    let mut comments = if findings.is_empty() { Vec::new() } else { comment::in_code(evidence) };
    for Spot { path, .. } in findings.iter().flat_map(places).filter(|it| sources.find(&it.path).is_none()) {
        let text = sources.files.text(path.as_ref()).unwrap_or_default();
        comments.extend(comment::in_document(&Document { path: path.into(), text }, None));
    }
    findings.retain(|finding| {
        let mut near =
            comments.iter().filter(|it| it.has_reason && places(finding).iter().any(|spot| it.governs(spot)));
        !near.any(|it| it.clauses.iter().any(|it| it.covers(finding)))
    });
    before - findings.len()
}

/// The edits that make comments name a value by its new spelling, where `is_about` what they accept.
pub fn renaming_value(evidence: &Evidence, new: &str, is_about: impl Fn(&Debt) -> bool) -> Vec<Edit> {
    let (comments, mut edits) = (comment::all(evidence), Vec::new());
    let clauses = comments.iter().flat_map(|comment| comment.clauses.iter().map(move |it| (comment, it)));
    let named = Vec::from_iter(clauses.filter(|it| matches!(it.1.takes, Takes::Value(_))));
    let findings = if named.is_empty() { Vec::new() } else { crate::rules::apply(evidence) };
    for (comment, clause) in named {
        let is_renamed = |it: &Finding| comment.governs(&it.spot) && clause.covers(it) && is_about(&Debt::of(it));
        edits.extend(findings.iter().any(is_renamed).then(|| comment.rewriting(clause, new)));
    }
    edits
}
