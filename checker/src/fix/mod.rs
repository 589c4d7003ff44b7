//! The bookkeeping that a finding asks for, as edits. No fix loosens policy: none accepts a finding, lowers a floor or
//! deletes an entry of the registry.

mod debt;
mod imports;
mod literals;
mod moves;
mod values;

use vocable_semantics::Rule;

use crate::bindings::State;
use crate::debt::Baseline;
use crate::edit::yaml::Yaml;
use crate::edit::{Edit, Revision};
use crate::evidence::Evidence;
use crate::failure::Failure;
use crate::finding::{Finding, Fix};
use crate::policy::Moves;
use crate::verdict::Verdict;

/// Gives each finding that has a safe fix its edits. `moves` says where the code of an earlier commit is now.
pub fn attach(evidence: &Evidence, baseline: &Baseline, moves: Option<&Moves>, verdict: &mut Verdict) {
    let registering = values::Gained::of(evidence);
    for finding in verdict.findings.iter_mut().filter(|it| it.fix.is_none()) {
        finding.fix = match finding.rule {
            Rule::OwnerMismatch | Rule::UnregisteredValue | Rule::UnregisteredComparison => registering.fix(finding),
            Rule::StaleEntry => moves::following(evidence, moves, finding),
            Rule::StaleBinding => generating(evidence, finding),
            Rule::BareLiteral => literals::fix(evidence, finding),
            _ => None,
        };
    }
    debt::attach(evidence, baseline, moves, verdict);
    for fix in verdict.findings.iter_mut().filter_map(|it| it.fix.as_mut()) {
        fix.places = fix.edits.iter().map(|it| it.places(&*evidence.program.sources.files)).collect();
    }
}

/// Refuses a round of fixes that has broken some code, or made the change need approval.
pub fn confirm(
    before: (&Evidence, &Verdict),
    after: (&Evidence, &Verdict),
    revision: &Revision,
) -> Result<(), Failure> {
    for rule in [Rule::LoosenedPolicy, Rule::BreakingChange, Rule::MissingMember] {
        let [was, is] = [before.1, after.1].map(|it| Vec::from_iter(it.findings.iter().filter(|it| it.rule == rule)));
        // An entry that finds its owner again can show a member that was missing all along.
        let is_shown = rule == Rule::MissingMember && !after.0.registry.changes_since(&before.0.registry).is_empty();
        if let Some(new) =
            is.iter().find(|it| is.len() > was.len() && !is_shown && was.iter().all(|own| own.message != it.message))
        {
            return Err(Failure::Unsafe { cause: format!("a fix would bring `{rule}`: {}", new.message) });
        }
    }
    revision.still_parses(&before.0.program, &after.0.program)
}

/// The fixes to make at once. The others clash with those or must wait for them, and the next check finds them again.
pub fn compatible(findings: &[Finding]) -> Vec<(&Finding, &Fix)> {
    let all = || findings.iter().filter_map(|it| Some((it, it.fix.as_ref()?)));
    let is_last_round = all().all(|it| it.1.is_tidying);
    let mut chosen: Vec<(&Finding, &Fix)> = Vec::new();
    for (finding, fix) in all().filter(|it| it.1.is_tidying == is_last_round) {
        let mut taken = chosen.iter().flat_map(|it| &it.1.edits);
        if !taken.any(|other| fix.edits.iter().any(|it| it.clashes_with(other))) {
            chosen.push((finding, fix));
        }
    }
    chosen
}

fn generating(evidence: &Evidence, finding: &Finding) -> Option<Fix> {
    let is_it = |path: &str, entry| finding.spot.path == path || finding.spot == evidence.entry(entry);
    let binding =
        evidence.bindings.iter().find(|it| is_it(&it.target.path, &it.target.at) && it.state != State::Foreign)?;
    let (path, files) = (&binding.target.path, &evidence.program.sources.files);
    let edits = Edit::between(path, &files.text(path.as_ref()).unwrap_or_default(), &binding.text);
    Some(Fix::new(format!("generate `{path}`"), edits))
}

/// The file of the registry at `path`, if it is one.
fn registry_file(evidence: &Evidence, path: &str) -> Option<Yaml> {
    evidence.registry.files.iter().find(|it| evidence.quoter.path(it) == path)?;
    Yaml::of(&evidence.program.sources.files.text(path.as_ref()).ok()?)
}
