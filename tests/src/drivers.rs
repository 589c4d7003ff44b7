//! Runs the programs in `tests/bindings`, which use the generated code, with the libraries that `tests/run` installs.

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use crate::{Output, Project, repository};

pub fn folder() -> PathBuf {
    repository().join("tests/bindings")
}

#[track_caller]
pub fn succeeds(command: &mut Command) -> Output {
    let output = Output::of(command);
    assert_eq!(output.status, 0, "{}{}", output.stdout, output.stderr);
    output
}

#[track_caller]
pub fn python(arguments: &[&str]) -> Output {
    let mut python = Command::new(repository().join("target/linters/bin/python"));
    succeeds(python.args(arguments).env("PYTHONDONTWRITEBYTECODE", "1").current_dir(folder()))
}

/// Compiles `name.ts` with some further flags, runs it on `input`, and gives the JSON that it prints.
#[track_caller]
pub fn typescript(name: &str, flags: &[&str], input: &Value) -> Value {
    let (project, packages) = (Project::empty(), repository().join("tests/lint/node_modules"));
    let (source, program) = (format!("{name}.ts"), format!("{name}.js"));
    succeeds(Command::new("cp").args(["-R", "generated", &source]).arg(project.root()).current_dir(folder()));
    succeeds(Command::new("ln").arg("-s").arg(&packages).arg(project.root()));
    let mut tsc = Command::new(packages.join(".bin/tsc"));
    tsc.args(["--strict", "--exactOptionalPropertyTypes", "--skipLibCheck", "--target", "es2022"]);
    succeeds(tsc.args(["--module", "nodenext", &source]).args(flags).current_dir(project.root()));
    succeeds(Command::new("node").args([program, input.to_string()]).current_dir(project.root())).json()
}
