//! The manual's CI jobs, with the variables that each service sets. `tests/install` covers their first step.

use std::process::Command;

use vocable_tests::{Output, binary, blocks};

use crate::*;

fn loosened() -> Project {
    let project = blog();
    project.edit(YAML, "[vendor]", "[vendor, docs]");
    project.commit();
    project.git(&["update-ref", "refs/remotes/origin/main", "main"]);
    project
}

/// The exit status of the steps of a job that follow its installation, each of which starts with `mark`.
fn run(project: &Project, job: usize, mark: &str, variables: &[(&str, &str)]) -> i32 {
    let job = blocks("docs/gate.md", "yaml").remove(job);
    let steps = job.lines().skip_while(|it| !it.contains("cargo install")).skip(1);
    let script: Vec<&str> = steps.filter_map(|it| it.trim_start().strip_prefix(mark)).collect();
    let path = format!("{}:{}", binary("vocable").parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("bash");
    shell.args(["-ec", &script.join("\n")]).current_dir(project.root()).env("PATH", path);
    Output::of(shell.envs(variables.iter().copied())).status
}

#[test]
fn on_github() {
    let project = loosened();
    let status = |approved| run(&project, 0, "- run: ", &[("GITHUB_BASE_REF", "main"), ("APPROVED", approved)]);
    assert_eq!(["", "yes"].map(status), [1, 0]);
}

#[test]
fn on_gitlab_a_label_approves_one_commit() {
    let project = loosened();
    let [base, head] = ["main", "HEAD"].map(|name| project.git(&["rev-parse", name]).trim().to_owned());
    let status = |labels: String| {
        let variables = [
            ("CI_MERGE_REQUEST_DIFF_BASE_SHA", &*base),
            ("CI_COMMIT_SHA", &head),
            ("CI_MERGE_REQUEST_LABELS", &labels),
        ];
        run(&project, 1, "- ", &variables)
    };
    let labels = [String::new(), format!("vocable-approved-{base}"), format!("bug,vocable-approved-{head}")];
    assert_eq!(labels.map(status), [1, 1, 0]);
}
