//! `vocable debug`, for those who work on the checker.

use std::path::{Path, PathBuf};

use clap::Subcommand;
use vocable_analysis::Session;
use vocable_analysis::program::Program;
use vocable_ir::File;

use super::{Options, Outcome, gather};
use crate::failure::Failure;
use crate::files::{as_typed, relative};
use crate::report;

#[derive(Subcommand)]
pub enum Debug {
    /// Print the IR of a file's top level, and of each of its pieces
    Ir { file: PathBuf },
    /// Print the sites on a line, and each question that the tracer was asked about it
    Trace {
        #[arg(value_name = "FILE:LINE", value_parser = place)]
        place: (PathBuf, usize),
    },
}

/// A column may follow, as in a report.
fn place(text: &str) -> Result<(PathBuf, usize), &'static str> {
    let split = |text| str::rsplit_once(text, ':').and_then(|(file, number)| Some((file, number.parse().ok()?)));
    let last = split(text).ok_or("it does not end in `:LINE`")?;
    let (file, line) = split(last.0).unwrap_or(last);
    Ok((file.into(), line))
}

impl Debug {
    pub(super) fn run(self, options: &Options, session: &mut Session) -> Outcome {
        let text = match self {
            Debug::Ir { file } => {
                let project = options.project_or_draft()?;
                let program = session.read(project.files, &project.registry);
                report::debug::ir(&program, scanned(&program, &file)?)
            }
            Debug::Trace { place: (file, line) } => {
                let evidence = gather(session, &options.project_or_draft()?, Vec::new());
                let found = scanned(&evidence.program, &file)?;
                if !(1..=found.text.lines().count()).contains(&line) {
                    return Err(Failure::NoLine { file, line });
                }
                report::debug::trace(&evidence, found, line)
            }
        };
        Ok((text, true))
    }
}

/// The file at a path from the current folder, or else from the root, as reports give it.
fn scanned<'p>(program: &'p Program, file: &Path) -> Result<&'p File, Failure> {
    let files = &program.sources.files;
    let real = files.resolve(&as_typed(file)).unwrap_or_default();
    let found = [&real, file].into_iter().find_map(|path| program.sources.find(&relative(files.root(), path)));
    found.ok_or_else(|| Failure::NotScanned { file: file.to_owned() })
}
