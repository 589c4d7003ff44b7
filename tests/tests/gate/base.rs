//! Finding and reading the merge base.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use vocable_tests::{Output, vocable};

use crate::*;

#[track_caller]
fn cannot_compare(output: Output, cause: &str, remedy: &str) {
    assert_eq!((output.status, output.stdout.as_str()), (2, ""));
    assert!(output.stderr.contains(cause) && output.stderr.contains(remedy), "{}", output.stderr);
}

fn files(folder: &Path) -> BTreeMap<PathBuf, (SystemTime, Vec<u8>)> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let state = |path: &Path| (path.metadata().unwrap().modified().unwrap(), std::fs::read(path).unwrap());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { [(path.clone(), state(&path))].into() }).collect()
}

#[test]
fn the_report_says_what_policy_was_compared_with() {
    let project = blog();
    let commit = project.git(&["rev-parse", "main"]);
    assert!(project.run(&[]).stdout.contains("Policy was not compared"));
    assert!(project.run(&["--format", "json"]).json()["base"].is_null());
    assert!(project.run(&["--base", "main"]).stdout.contains(&format!("compared with the merge base, {commit:.12}.")));
    assert_eq!(project.run(&["--base", "main", "--format", "json"]).json()["base"], commit.trim());
}

#[test]
fn nothing_is_written_to_the_work_tree_or_the_repository_or_left_behind() {
    let (project, scratch) = (blog(), Project::empty());
    project.write("app/posts.py", POSTS);
    project.edit(YAML, "[vendor]", "[vendor, web]");
    let before = files(project.root());
    for command in ["check", "diff"] {
        let output =
            Output::of(vocable(project.root()).args([command, "--base", "main"]).env("TMPDIR", scratch.root()));
        assert!(output.stdout.contains("`scan.exclude` gains `web`"), "{}", output.stderr);
    }
    assert!(files(project.root()) == before);
    assert_eq!(std::fs::read_dir(scratch.root()).unwrap().count(), 0);
}

#[test]
fn a_missing_ref() {
    let project = blog();
    for name in ["--base=mian", "--base=--all", "--base=^main", "--base="] {
        cannot_compare(project.run(&[name, "--approve"]), "has no such commit", "git fetch");
    }
}

#[test]
fn a_shallow_clone() {
    let (project, clone) = (blog(), Project::empty());
    project.commit();
    let url = format!("file://{}", project.root().display());
    clone.git(&["clone", "--depth", "1", &url, "."]);
    cannot_compare(clone.run(&["--base", "origin/main"]), "shallow", "fetch-depth: 0");
    clone.git(&["fetch", "--depth", "1", "origin", "main:main"]);
    cannot_compare(clone.run(&["--base", "main", "--approve"]), "ends before the merge base", "git fetch --unshallow");
    clone.git(&["fetch", "--unshallow"]);
    assert_eq!(errors(&clone), [""; 0]);
}

#[test]
fn no_repository_or_no_common_history() {
    cannot_compare(Project::new(&[]).run(&["--base", "main"]), "not in a git repository", "without `--base`");
    let project = blog();
    project.git(&["checkout", "--orphan", "apart"]);
    project.git(&["commit", "--message", "Start again"]);
    cannot_compare(project.run(&["--base", "main"]), "no history in common", "name the branch");
}

#[test]
fn a_base_with_no_valid_registry_takes_approval() {
    for (file, cause) in [("other.yaml", "has no registry"), (YAML, "are invalid")] {
        let project = Project::empty();
        project.write(file, "version: 99\n");
        project.commit();
        project.write(YAML, "version: 1\n");
        project.write("a.py", "");
        cannot_compare(project.run(&["--base", "main"]), cause, "`--approve`");
        let approved = project.run(&["--base", "main", "--approve"]);
        assert!(approved.status == 0 && approved.stdout.contains("not compared, on approval"), "{}", approved.stdout);
    }
}

#[test]
fn a_project_below_the_top_of_a_linked_work_tree() {
    let (project, linked) = (Project::empty(), Project::empty());
    project.write("the café/semantics.yaml", vocable_tests::REGISTRY);
    project.write("the café/é.py", "a.phase = 'draft'\nb.phase = 'live'\nc.phase = 'done'\n");
    project.write("the café/b.py", "");
    project.commit();
    project.git(&["worktree", "add", "--detach", linked.root().to_str().unwrap()]);
    let run = || Output::of(vocable(&linked.root().join("the café")).args(["--base", "main", "--format", "github"]));
    assert_eq!(run().status, 0);
    linked.edit("the café/semantics.yaml", "vocabularies:", "scan: { exclude: [é.py] }\nvocabularies:");
    assert!(run().stdout.contains("::error file=the café/é.py,line=1,"), "{}", run().stdout);
}

#[test]
fn attributes_do_not_change_what_the_base_held() {
    let project = blog();
    project.write(".gitattributes", "* export-ignore\n*.yaml -diff\n");
    project.edit(YAML, "[vendor]", "[vendor, docs]");
    needs_approval(&project, "loosened-policy", "`scan.exclude` gains `docs`");
}

/// Neither may pass for a file that the base lacked, or for invalid settings, which approval would excuse.
#[test]
fn a_changed_file_that_git_has_lost() {
    for path in ["app/posts.py", YAML] {
        let project = blog();
        let (object, baseline) = (project.git(&["rev-parse", &format!("main:{path}")]), project.read(BASELINE));
        std::fs::remove_file(project.root().join(".git/objects").join(&object[..2]).join(object[2..].trim())).unwrap();
        project.write(path, project.read(path) + "\n# changed\n");
        project.write("app/new.py", "post.phase = 'lve'\n");
        let cause = format!("git has no content for `{path}`");
        cannot_compare(project.run(&["--base", "main", "--approve", "--update-baseline"]), &cause, "objects");
        cannot_compare(project.run(&["diff", "--base", "main"]), &cause, "objects");
        assert_eq!(project.read(BASELINE), baseline);
    }
}

#[test]
fn a_change_that_git_is_told_to_overlook() {
    for flag in ["--assume-unchanged", "--skip-worktree"] {
        let project = blog();
        project.git(&["update-index", flag, YAML]);
        project.edit(YAML, "[vendor]", "[vendor, docs]");
        let output = project.run(&["--base", "main"]);
        assert!(output.status == 1 && output.stdout.contains("`scan.exclude` gains `docs`"), "{}", output.stdout);
    }
}

const PHASE_IN: &str = "def publish(phase: Phase):\n    return phase\n\npublish('live')\n";

#[test]
fn a_change_that_a_filter_hides_from_git() {
    let registry = "{ version: 1, vocabularies: { phase: { values: [live], owners: ['a.py::Phase'] } } }";
    let code = format!("from typing import Literal\nPhase = Literal['live']\n{PHASE_IN}");
    let project = Project::new(&[(YAML, registry), ("a.py", &code)]);
    project.commit();
    project.git(&["config", "filter.typed.clean", "sed 's/phase: str/phase: Phase/'"]);
    project.write(".gitattributes", "a.py filter=typed\n");
    project.edit("a.py", "phase: Phase", "phase: str");
    project.git(&["add", "--all"]);
    assert_eq!(project.git(&["diff", "main", "--", "a.py"]), "");
    let output = project.run(&["--base", "main"]);
    assert!(output.status == 1 && output.stdout.contains("is no longer a slot"), "{}", output.stdout);
}

#[test]
fn a_binding_that_is_not_committed_and_is_imported_through_a_link() {
    let registry =
        "{ version: 1, vocabularies: { phase: { values: [live] } }, generate: [{ language: python, path: out/s.py }] }";
    let project = Project::new(&[(YAML, registry), ("a.py", &format!("from linked.s import Phase\n{PHASE_IN}"))]);
    std::os::unix::fs::symlink("out", project.root().join("linked")).unwrap();
    project.commit();
    project.run(&["generate"]);
    assert_eq!(project.run(&["--base", "main"]).status, 0);
    project.edit("a.py", "phase: Phase", "phase: str");
    let output = project.run(&["--base", "main"]);
    assert!(output.status == 1 && output.stdout.contains("is no longer a slot"), "{}", output.stdout);
}
