//! Random programs, for the claims that no list of cases can establish.

mod damage;
mod differential;
mod generate;
mod grammar;
mod renaming;
mod tree;

use std::path::Path;
use std::process::{Command, Output};

use crate::Project;

pub use damage::Damage;
pub use differential::{Fuzzer, Language, PYTHON, PYTHON_PLACES, TYPESCRIPT, TYPESCRIPT_PLACES, Tally};
pub use renaming::Renamed;

/// The limits only turn a hang or a leak into a failure.
const CAPPED: &str = "ulimit -t 60 && ulimit -d 1000000 && exec \"$0\" \"$@\"";

/// What the checker prints about a project, or else how it ended.
fn report(vocable: &Path, arguments: &[&str], project: &Project) -> Result<Vec<u8>, String> {
    let mut shell = Command::new("sh");
    shell.args(["-c", CAPPED]).arg(vocable).args(arguments).env("RAYON_NUM_THREADS", "2");
    let Output { status, stdout, stderr } = shell.current_dir(project.root()).output().expect("the shell runs");
    match status.code() {
        Some(0 | 1) if !stdout.is_empty() => Ok(stdout),
        _ => Err(format!("`{}` ended with {status}\n{}", arguments[0], String::from_utf8_lossy(&stderr))),
    }
}
