//! The manual's CI jobs, with the variables that each service sets. `tests/install` covers GitHub's action.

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

/// The commands among these lines, each of which starts with `mark`.
fn script(lines: &str, mark: &str) -> String {
    Vec::from_iter(lines.lines().filter_map(|it| it.trim_start().strip_prefix(mark))).join("\n")
}

fn run(project: &Project, script: &str, variables: &[(&str, &str)]) -> Output {
    Output::of(Command::new("bash").args(["-ec", script]).current_dir(project.root()).envs(variables.iter().copied()))
}

#[test]
fn on_github() {
    let (project, script) = (loosened(), script(&blocks("docs/gate.md", "yaml")[0], "- run: "));
    let path = format!("{}:{}", binary("vocable").parent().unwrap().display(), std::env::var("PATH").unwrap());
    let variables = |approved| [("GITHUB_BASE_REF", "main"), ("APPROVED", approved), ("PATH", &path)];
    assert_eq!(["", "yes"].map(|approved| run(&project, &script, &variables(approved)).status), [1, 0]);
}

/// Runs GitLab's job on a release in a folder. It pins that release's digest, unless it is given another.
fn gitlab(project: &Project, digest: Option<&str>, variables: &[(&str, &str)]) -> Output {
    let release = Project::empty();
    release.write("vocable", format!("#!/bin/sh\nexec '{}' \"$@\"\n", binary("vocable").display()));
    let archive = "releases/download/v1.2.3/vocable-1.2.3-linux-x64.tar.gz";
    release.write(archive, "");
    let own = run(&release, &format!("chmod +x vocable; tar -czf {archive} vocable; sha256sum {archive}"), &[]).stdout;
    let folder = release.root().to_str().unwrap();
    let script = script(blocks("docs/gate.md", "yaml")[1].split_once("script:").unwrap().1, "- ")
        .replace("VOCABLE_URL", &format!("file://{}", folder.replace(' ', "%20")))
        .replace("VOCABLE_VERSION", "1.2.3")
        .replace("VOCABLE_SHA256", digest.unwrap_or(&own[..64]));
    run(project, &script, &[variables, &[("TMPDIR", folder)]].concat())
}

#[test]
fn on_gitlab_a_label_approves_one_commit() {
    let project = loosened();
    let [base, head] = ["main", "HEAD"].map(|name| project.git(&["rev-parse", name]).trim().to_owned());
    let outcome = |labels: String| {
        let variables = [
            ("CI_MERGE_REQUEST_DIFF_BASE_SHA", &*base),
            ("CI_COMMIT_SHA", &head),
            ("CI_MERGE_REQUEST_LABELS", &labels),
        ];
        let status = gitlab(&project, None, &variables).status;
        let report: serde_json::Value = serde_json::from_str(&project.read("vocable-code-quality.json")).unwrap();
        format!("{status} {}", vocable_tests::text(&report[0]["severity"]))
    };
    let labels = [String::new(), format!("vocable-approved-{base}"), format!("bug,vocable-approved-{head}")];
    assert_eq!(labels.map(outcome), ["1 major", "1 major", "0 info"]);
}

#[test]
fn on_gitlabs_default_branch_the_job_passes_unless_the_archive_has_another_digest() {
    let project = loosened();
    let refused = gitlab(&project, Some(&"0".repeat(64)), &[("LC_ALL", "C")]);
    assert!(refused.status == 1 && refused.stdout.ends_with("archive: FAILED\n"), "{}", refused.stdout);
    assert_eq!(gitlab(&project, None, &[]).status, 0);
    assert_eq!(project.read("vocable-code-quality.json"), "[]\n");
}
