//! `vocable rename`.

use vocable_analysis::Session;

use super::{Options, Outcome};
use crate::debt::{Baseline, Findings};
use crate::evidence::Evidence;
use crate::failure::Failure;
use crate::rename::Renaming;
use crate::verdict::Verdict;
use crate::{bindings, rename, report};

pub(super) fn run(options: &Options, session: &mut Session, subject: &str, new: &str, only_shows: bool) -> Outcome {
    let take = |renaming: &Renaming| match (only_shows, options.format) {
        (false, _) => renaming.revision.save().map(|()| String::new()),
        (true, report::Format::Json) => Ok(String::new()),
        (true, _) => Ok(report::patch(&renaming.revision) + "\n"),
    };
    let (patch, report) = carry_out(options, session, subject, new, !only_shows, take)?;
    Ok((patch + &report, true))
}

/// Plans the rename, hands it to `take`, and gives the report, in words that fit whether `take` `makes_it`.
pub fn carry_out<T>(
    options: &Options,
    session: &mut Session,
    subject: &str,
    new: &str,
    makes_it: bool,
    take: impl FnOnce(&Renaming) -> Result<T, Failure>,
) -> Result<(T, String), Failure> {
    let project = options.project()?;
    let (vocabulary, value) = super::subject(&project.registry, subject)?;
    let home = value.map_or(vocabulary, |it| &project.registry[it.home]);
    if !project.registry.files.iter().any(|it| **it == *home.at.file) {
        return Err(Failure::BuiltIn { vocabulary: home.name.clone() });
    }
    if let Some(value) = value.filter(|it| !subject.ends_with(&format!(".{}", it.text))) {
        let cause = format!("`{subject}` is only an alias, of {:?}", value.text);
        return Err(Failure::BadName { name: new.to_owned(), cause });
    }
    let committed = || Some(options.base("HEAD", &project).ok()?.project);
    let renaming = match value {
        Some(value) => rename::of_value(session, &project, value, new, committed)?,
        None => rename::of_vocabulary(session, &project, vocabulary, new)?,
    };

    let (files, registry) = (renaming.revision.files(), renaming.registry.clone());
    let (baseline, bindings) = (Baseline::beside(&*files, &registry.at.file)?, bindings::survey(&*files, &registry)?);
    let after = Evidence::new(session.analyse(files, registry), bindings).inferring();
    let verdict = Verdict::new(&after, Findings::of(&after), Some(&baseline));
    let taken = take(&renaming)?;
    let subject = report::Subject { vocabulary: &home.name, value: value.map(|it| it.text.as_str()), new };
    Ok((taken, report::renaming(&subject, &renaming, &verdict, makes_it, options.format)))
}
