//! `vocable check --fix`.

mod debt;
mod literals;
mod moves;
mod reports;
mod values;

use vocable_tests::Project;

const YAML: &str = "semantics.yaml";
const BASELINE: &str = "semantics.baseline.json";

const REGISTRY: &str = "\
version: 1
rules: { dead-value: off }
vocabularies:
  phase:
    values: [draft, live]  # in order
    owners: [app/models.py::Phase, web/phase.ts::Phase]
    slots: [{ field: phase }]
";

const MODELS: &str = "from enum import StrEnum\n\n\nclass Phase(StrEnum):\n    DRAFT = 'draft'\n    LIVE = 'live'\n";
const PHASE: &str = "export const Phase = { Draft: 'draft', Live: 'live' } as const;\n";

/// A committed project, with `more` at the end of its registry.
fn blog(more: &str, files: &[(&str, &str)]) -> Project {
    let post = "from .models import Phase\n\n\ndef publish(post, clock):\n    post.at = clock.now()\n    post.phase = Phase.LIVE\n";
    let own = [("app/__init__.py", ""), ("app/models.py", MODELS), ("web/phase.ts", PHASE), ("app/posts.py", post)];
    let project = Project::new(&[&own, files].concat());
    project.write(YAML, format!("{REGISTRY}{more}"));
    project.run(&["generate"]);
    project.commit();
    project
}

/// `--fix` leaves a change that passes the gate, and a second run changes nothing.
#[track_caller]
fn is_mended(project: &Project) {
    let output = project.run(&["check", "--fix"]);
    assert!(output.status == 0 && output.stdout.contains("Fixed "), "{}{}", output.stdout, output.stderr);
    let gate = project.run(&["--base", "main"]);
    assert_eq!(gate.status, 0, "{}", gate.stdout);
    assert!(project.run(&["--fix", "--diff"]).stdout.starts_with("Nothing can be fixed."));
}

/// The check fails, and `--fix` changes no file.
#[track_caller]
fn is_left(project: &Project) {
    project.git(&["add", "--all"]);
    let output = project.run(&["--fix"]);
    assert_eq!(output.status, 1, "{}{}", output.stdout, output.stderr);
    assert_eq!(project.git(&["diff"]), "");
}
