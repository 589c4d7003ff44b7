//! `vocable init`.

#![expect(clippy::disallowed_methods, reason = "it must not replace even a dangling link")]

use std::path::Path;
use std::sync::Arc;

use vocable_analysis::inventory::Inventory;
use vocable_analysis::{Analysis, Session};
use vocable_ir::Files;
use vocable_semantics::Registry;

use super::{Options, Outcome};
use crate::debt::{Baseline, Findings, baseline};
use crate::draft::Draft;
use crate::evidence::Evidence;
use crate::failure::Failure;
use crate::files::{Disk, load_registry};
use crate::verdict::Verdict;
use crate::{project, replace, report};

pub(super) fn run(options: &Options, session: &mut Session) -> Outcome {
    let home = options.registry.as_deref().map(project::home);
    let root = project::resolve(options.root.as_deref().or(home.as_deref()).unwrap_or(Path::new(".")))?;
    let file = options.registry.clone().unwrap_or_else(|| root.join("semantics.yaml"));
    // Below another registry, a new one is made only where it is asked for.
    let above = Registry::find(&root)
        .filter(|it| options.registry.is_none() && (options.root.is_none() || it.starts_with(&root)));
    let taken =
        [file.clone(), file.with_file_name(baseline::FILE_NAME)].into_iter().find(|it| it.symlink_metadata().is_ok());
    if let Some(file) = above.or(taken) {
        return Err(Failure::Exists { file });
    }
    let files: Arc<dyn Files> = Arc::new(Disk::new(root.clone()));
    let mut draft = Draft::of(&files)?;
    let program = session.read(files.clone(), &*draft.registry(&files)?);
    if program.sources.scanned().next().is_none() {
        return Err(Failure::NoCode { root });
    }
    let inventory = Arc::new(Inventory::of(&program));
    draft.fill(&program, &inventory)?;
    draft.registry(&files)?;
    let written = replace::draft(&file, draft.text()).and_then(|it| it.persist_noclobber(&file).map_err(|it| it.error));
    written.map_err(|cause| Failure::Write { path: file.display().to_string(), cause })?;

    let mut evidence = Evidence::new(Analysis::of(program, load_registry(&*files, &file)?.into()), Vec::new());
    evidence.inventory = Some(inventory.clone());
    let verdict = Verdict::new(&evidence, Findings::of(&evidence), None);
    Baseline::beside(&*files, &file)?.accepting(&verdict.findings, |_, found| found).write()?;
    Ok((report::draft(&inventory, &draft, &evidence, &verdict, options.format), true))
}
