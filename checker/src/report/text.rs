//! The reports for people. They always hold colours, which the output stream strips where they
//! are not wanted.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::coverage::Coverage;
use super::escape::{excerpt, printable};
use super::listing::{Listing, Place, Site};
use crate::bindings::Binding;
use crate::failure::Failure;
use crate::finding::{Finding, Quoter, Severity, Spot};
use crate::verdict::{Policy, Verdict};

use super::listing::Undecided;

pub fn check(verdict: &Verdict, coverage: &Coverage) -> String {
    verdict.findings.iter().map(finding).chain([summary(verdict, coverage)]).collect::<Vec<_>>().join("\n")
}

pub fn failure(failure: &Failure) -> String {
    let Failure::Registry(invalid) = failure else {
        return render(
            Group::with_title(Level::ERROR.primary_title(printable(&failure.to_string()))),
            failure.remedy().as_deref(),
        );
    };
    let quoter = Quoter::on_disk();
    let problems = invalid.problems.iter().map(|problem| {
        let (spot, group) =
            (quoter.spot(&problem.at), Group::with_title(Level::ERROR.primary_title(printable(&problem.message))));
        render(mark(group, &[(&spot, "")], true), problem.help.as_deref())
    });
    let end = format!("Stopped: the registry has {}.\n", count(invalid.problems.len(), "error", "errors"));
    problems.chain([end]).collect::<Vec<_>>().join("\n")
}

pub fn finding(finding: &Finding) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let group = Group::with_title(level.primary_title(printable(&finding.message)).id(finding.rule.name()));
    // Marks on one line are drawn under one copy of it.
    let mut lines: Vec<Vec<(&Spot, &str)>> = vec![vec![(&finding.spot, &finding.label)]];
    for (spot, note) in &finding.trace {
        match lines.iter_mut().find(|marks| (&marks[0].0.path, marks[0].0.line) == (&spot.path, spot.line)) {
            Some(marks) => marks.push((spot, note)),
            None => lines.push(vec![(spot, note)]),
        }
    }
    let group = lines.iter().enumerate().fold(group, |group, (position, marks)| mark(group, marks, position == 0));
    let fix = finding.fix.iter().map(|it| Level::NOTE.with_name("fix").message(printable(&it.message)));
    render(group.element(Level::HELP.message(printable(&finding.help))).elements(fix), None)
}

fn mark<'a>(group: Group<'a>, marks: &[(&'a Spot, &'a str)], is_primary: bool) -> Group<'a> {
    let (spot, _) = marks[0];
    let Some((line, _)) = &spot.excerpt else {
        return group.element(Origin::path(printable(&spot.path)).line(spot.line).char_column(spot.column));
    };
    let annotations = marks.iter().enumerate().filter_map(|(position, (spot, label))| {
        let kind = if is_primary && position == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
        let (_, bytes) = spot.excerpt.as_ref().filter(|(_, bytes)| bytes.end <= line.len())?;
        Some(kind.span(bytes.clone()).label((!label.is_empty()).then(|| printable(label))))
    });
    group.element(
        Snippet::source(excerpt(line)).path(printable(&spot.path)).line_start(spot.line).annotations(annotations),
    )
}

fn render(group: Group, help: Option<&str>) -> String {
    let help = help.map(|help| Level::HELP.message(printable(help)));
    Renderer::styled().render(&[group.elements(help)]) + "\n"
}

pub(super) fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}

pub(super) fn traced(coverage: &Coverage) -> Vec<String> {
    let languages: Vec<String> = coverage.files.iter().map(|(language, files)| format!("{files} {language}")).collect();
    let files = count(coverage.files.values().sum(), "file", "files");
    let mut lines = vec![if languages.is_empty() {
        format!("Scanned {files}.")
    } else {
        format!("Scanned {files} ({}).", languages.join(", "))
    }];

    let inferred = coverage.inferred.as_ref().map(|it| count(it.sets, "closed set", "closed sets"));
    if let Some(sets) = inferred.as_ref().filter(|_| !coverage.is_registered) {
        lines.push(match coverage.registry_below {
            Some(path) => {
                format!("Inferred {sets}, so nothing is proved. To use `{path}`, name its project with `--root`.")
            }
            None => format!("Inferred {sets}. There is no registry, so nothing is proved: `vocable init` drafts one."),
        });
        return lines;
    }
    let untraced: Vec<&str> =
        coverage.vocabularies.iter().filter(|(_, it)| !it.traced).map(|(name, _)| *name).collect();
    let (all, total) = (coverage.vocabularies.len(), &coverage.total);
    lines.push(format!(
        "Traced {} of {} through {}: {} resolved, {} forwarded, {} unknown.",
        all - untraced.len(),
        count(all, "vocabulary", "vocabularies"),
        count(total.sites, "producer site", "producer sites"),
        total.resolved,
        total.forwarded,
        total.unknown,
    ));
    if !untraced.is_empty() {
        lines.push(format!("Untraced, so nothing is proved about what is written: {}.", untraced.join(", ")));
    }
    if let Some(cause) = coverage.git_failure {
        lines.push(format!("Not scanned: any tracked file that an ignore file names, because git failed: {cause}"));
    }
    if coverage.undecided > 0 {
        let places = count(coverage.undecided, "place", "places");
        lines.push(format!(
            "Undecided: {places} where the type of a field's holder was lost. `vocable sites` lists them."
        ));
    }
    lines.extend(inferred.map(|sets| format!("Inferred: {sets} besides, of which nothing is proved.")));
    lines
}

pub(super) fn summary(verdict: &Verdict, coverage: &Coverage) -> String {
    let mut lines = traced(coverage);
    lines.push(match &verdict.policy {
        Policy::NotCompared if !verdict.is_registered => {
            "New drift was not looked for: that takes `--base REF`.".to_owned()
        }
        Policy::Compared { commit } if !verdict.is_registered => {
            format!("Twins were compared with the merge base, {commit:.12}.")
        }
        Policy::NotCompared => "Policy was not compared: that takes `--base REF`.".to_owned(),
        Policy::Compared { commit } => format!("Policy was compared with the merge base, {commit:.12}."),
        Policy::Waived { cause } => format!("Policy was not compared, on approval: {cause}."),
    });
    let [errors, warnings, notes] = [Severity::Error, Severity::Warning, Severity::Note].map(|it| verdict.count(it));
    let mut outcome = vec![if errors == 0 { "No errors".to_owned() } else { count(errors, "error", "errors") }];
    outcome.extend((warnings > 0).then(|| count(warnings, "warning", "warnings")));
    outcome.extend((notes > 0).then(|| format!("{notes} approved")));
    outcome.extend((coverage.suppressed > 0).then(|| format!("{} suppressed", coverage.suppressed)));
    outcome.extend((verdict.baselined > 0).then(|| format!("{} in the baseline", verdict.baselined)));
    outcome.extend((verdict.old > 0).then(|| format!("{} as at the merge base", verdict.old)));
    let fixable = verdict.findings.iter().filter(|it| it.fix.is_some()).count();
    lines.extend((fixable > 0).then(|| format!("`--fix` mends {}.", count(fixable, "finding", "findings"))));
    lines.push(outcome.join(", ") + ".");
    super::fixes::lines("Fixed", &verdict.fixed) + &lines.iter().map(|line| printable(line) + "\n").collect::<String>()
}

pub fn bindings(bindings: &[Binding], were_written: bool) -> String {
    let line = |binding: &Binding| {
        let (path, complaint) = (printable(&binding.target.path), binding.state.complaint()?);
        Some(if were_written { format!("Wrote {path}\n") } else { format!("{path} {complaint}\n") })
    };
    let lines: Vec<String> = bindings.iter().filter_map(line).collect();
    let end = match (bindings.len(), lines.is_empty() || were_written) {
        (0, _) => "The registry has nothing under `generate`.".to_owned(),
        (all, true) => format!("{} up to date.", count(all, "binding is", "bindings are")),
        (_, false) => "Run `vocable generate`.".to_owned(),
    };
    lines.concat() + &end + "\n"
}

pub fn sites(listing: &Listing) -> String {
    let mut lines = Vec::new();
    for vocabulary in &listing.vocabularies {
        let sites: Vec<&Site> = listing.sites.iter().filter(|site| site.vocabulary == *vocabulary).collect();
        let producers = sites.iter().filter(|site| site.role == "producer").count();
        let counts =
            [count(producers, "producer", "producers"), count(sites.len() - producers, "interpreter", "interpreters")];
        lines.push(format!("{vocabulary}: {}", counts.join(", ")));
        lines.extend(sites.into_iter().map(|it| format!("  {}", site(it))));
    }
    if !listing.undecided.is_empty() {
        lines.push(format!("undecided: {}", count(listing.undecided.len(), "place", "places")));
    }
    lines.extend(listing.undecided.iter().map(|it| format!("  {}", undecided(it))));
    lines.extend(
        listing
            .unreadable
            .iter()
            .map(|file| format!("{} may hold more sites, and could not be read: {}", file.path, file.cause)),
    );
    lines.iter().map(|line| printable(line) + "\n").collect()
}

fn at(place: &Place) -> String {
    format!("{}:{}:{}", place.path, place.line, place.column)
}

fn undecided(it: &Undecided) -> String {
    let values = it.values.iter().map(|value| format!("{value:?}")).chain(it.unknown.then(|| "an unknown".to_owned()));
    format!(
        "{} {} {} {} as `{}`, which may be {}; {} at {}",
        at(&it.place),
        it.symbol,
        if it.role == "producer" { "writes" } else { "names" },
        Vec::from_iter(values).join(", "),
        it.field,
        it.vocabularies.join(" or "),
        it.reason,
        at(&it.lost),
    )
}

pub(super) fn site(site: &Site) -> String {
    let list = |verb: &str, items: Vec<String>| (!items.is_empty()).then(|| format!("{verb} {}", items.join(", ")));
    let parts = [
        list(
            if site.role == "producer" { "writes" } else { "names" },
            site.values.iter().map(|value| format!("{value:?}")).collect(),
        ),
        list("forwards", site.forwards.iter().map(|name| name.to_string()).collect()),
        list("unknown:", site.unknown.iter().map(|stop| format!("{} at {}", stop.reason, at(&stop.place))).collect()),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    let what = if parts.is_empty() { "writes no value".to_owned() } else { parts.join("; ") };
    format!("{} {} {what}", at(&site.place), site.symbol)
}
