//! Entries whose code has moved.

use crate::*;

fn moved(project: &Project, old: &str, new: &str) {
    project.write(new, project.read(old));
    project.git(&["rm", "--force", "--quiet", old]);
}

#[test]
fn an_owner_is_found_by_its_name_or_its_values_with_no_history() {
    let project = blog("", &[("app/wires.py", "Phase = ['neutral', 'live']\n")]);
    moved(&project, "app/models.py", "app/kinds.py");
    project.edit("app/posts.py", ".models", ".kinds");
    project.edit("web/phase.ts", "Phase", "Stage");
    std::fs::remove_dir_all(project.root().join(".git")).unwrap();
    project.run(&["--fix"]);
    assert_eq!(project.read(YAML), REGISTRY.replace("models.py", "kinds.py").replace("ts::Phase", "ts::Stage"));
}

#[test]
fn the_last_commit_shows_what_a_function_or_a_folder_has_become() {
    let more = "    producers: ['app/posts.py::publish', 'jobs/nightly/*.py::*']\n";
    let job = "def sweep(post, clock):\n    post.swept_at = clock.now()\n    post.phase = 'draft'\n";
    let project = blog(more, &[("jobs/nightly/sweep.py", job)]);
    project.edit("app/posts.py", "publish", "release");
    moved(&project, "jobs/nightly/sweep.py", "tasks/sweep.py");
    is_mended(&project);
    assert!(
        project.read(YAML).ends_with("producers: ['app/posts.py::release', 'tasks/*.py::*']\n"),
        "{}",
        project.read(YAML)
    );
}

#[test]
fn an_entry_whose_code_is_gone_is_neither_deleted_nor_given_to_a_namesake() {
    let project = blog("", &[("admin/phase.ts", "export type Phase = 'draft' | 'live';\n")]);
    project.git(&["rm", "--quiet", "web/phase.ts"]);
    is_left(&project);
}
