//! Renames that are made by hand.

use serde_json::json;

use crate::diff::changes;
use crate::*;

fn with_stage() -> Project {
    let project = blog();
    project.edit(YAML, "  phase:\n", "  stage:\n");
    project.edit(YAML, "{ phase: 6 }", "{ stage: 6 }");
    project.write(BASELINE, project.read(BASELINE).replace("\"phase\"", "\"stage\""));
    project
}

#[test]
fn a_vocabulary_is_renamed_with_no_approval() {
    let project = with_stage();
    let [change] = &changes(&project)[..] else { panic!() };
    assert_eq!(
        (&change["kind"], &change["before"], &change["after"]),
        (&json!("renamed"), &json!("phase"), &json!("stage"))
    );
    passes(&project);
}

#[test]
fn a_rename_hides_no_other_change() {
    let project = with_stage();
    project.edit(YAML, "      - { returns: app/queue.py::next_phase }\n", "");
    project.edit(YAML, "stage: 6", "stage: 1");
    needs_approval(&project, "loosened-policy", "`vocabularies.stage.slots` loses");

    let project = blog();
    project.edit(
        YAML,
        "  size:\n    values: [small, large]\n    persisted: true\n",
        "  bulk:\n    values: [small, large]\n",
    );
    needs_approval(&project, "loosened-policy", "a stored value could then be removed");
}

#[test]
fn a_value_is_one_change_and_keeps_what_was_said_of_it() {
    let project = blog();
    project.edit(YAML, "      done:", "      done: { external: The archive writes it. }");
    as_base(&project);
    project.write(YAML, project.read(YAML).replace("done", "filed").replace("[hidden]", "[hidden, done]"));
    project.edit("app/models.py", "done", "filed");
    project.edit("app/posts.py", "done", "filed");
    let [change] = &changes(&project)[..] else { panic!("{:#?}", changes(&project)) };
    assert_eq!(change["message"], "`vocabularies.phase.values.done` is renamed to `filed`");
    assert_eq!((&change["kind"], &change["breaks"]), (&json!("renamed"), &json!(["source", "readers"])));
    passes(&project);
}

#[test]
fn a_suppression_goes_with_its_cause() {
    let comment = "  # vocable: ignore[unregistered-value] only the old reader sees it";
    for rest in ["", "    post.phase = \"draft\"", "    print(\"restored\")"] {
        let project = blog();
        project.edit("app/importer.py", &format!("    post.phase = \"restored\"{comment}"), rest);
        passes(&project);
    }
}

#[test]
fn so_does_one_on_a_vocabularys_only_write() {
    let registry = "version: 1\nvocabularies:\n  phase:\n    values: [draft, live]\n    external: Sent.\n    slots: [{ field: phase }]\n";
    let code = "def load(post, row):\n    post.phase = row[3]  # vocable: ignore[unknown-value] checked\n    return post.phase == 'live'\n";
    let project = Project::new(&[(YAML, registry), ("post.py", code)]);
    project.commit();
    as_base(&project);
    project.write("post.py", "def load(post, row):\n    return post.phase == 'live'\n");
    passes(&project);
}

#[test]
fn so_does_one_on_an_entry_that_checks_nothing_unless_it_has_come_to() {
    let entry = "      - app/posts.py::publish  # vocable: ignore[stale-entry] it will test the phase\n";
    let project = blog();
    project.edit(YAML, "  size:", &format!("{entry}  size:"));
    as_base(&project);
    project.edit(YAML, entry, "");
    assert_eq!(errors(&project), [""; 0]);
    project.edit(
        "app/posts.py",
        "    post.phase = \"live\"",
        "    if post.phase == \"draft\":\n        post.phase = \"live\"",
    );
    needs_approval(&project, "loosened-policy", "the code is still there");
}

#[test]
fn a_comment_for_all_findings_still_needs_approval_for_one_more() {
    let project = blog();
    project.edit("app/importer.py", "[unregistered-value]", "[unregistered-value=*]");
    assert_eq!(errors(&project), [""; 0]);
    as_base(&project);
    project.edit("app/importer.py", "\"restored\"", "\"restored\" if backup else \"lost\"");
    needs_approval(&project, "loosened-policy", "accepts 1 more `unregistered-value` for \"lost\"");
}

#[test]
fn several_renames_on_one_branch_need_no_approval() {
    let registry = "version: 1\nvocabularies:\n  phase:\n    values: [draft, live, done]\n    external: Sent.\n    slots: [{ field: phase }]\n";
    let code = "def is_new(post):\n    return post.phase == 'draft'\n";
    for (stored, renames) in [
        ("    persisted: true\n", &[["phase.live", "on_air"], ["phase.on_air", "shown"]][..]),
        ("", &[["phase.live", "on_air"], ["phase.done", "over"], ["phase", "stage"]]),
    ] {
        let project = Project::new(&[(YAML, &format!("{registry}{stored}")), ("post.py", code)]);
        project.commit();
        as_base(&project);
        renames.iter().for_each(|[old, new]| assert_eq!(project.run(&["rename", old, new]).status, 0));
        passes(&project);
    }
}

#[test]
fn a_field_that_only_has_the_same_values_does_not_drift() {
    let all = "Literal['pending', 'failure', 'success']";
    let python = format!("from typing import Literal\nclass Page:\n    tagging_status: {all}\n");
    let script = "export interface Page { taggingStatus: 'pending' | 'failure' | 'success' }\n\
                  export interface Feed { crawlStatus: 'pending' | 'failure' | 'success' }\n";
    let project = Project::new(&[(YAML, "version: 1\ninfer: true\n"), ("page.py", &python), ("page.ts", script)]);
    project.commit();
    project.edit("page.py", "'pending'", "'queued'");
    let output = project.run(&["--base", "main"]).stdout;
    assert!(output.contains("`Page.taggingStatus` lacks") && !output.contains("`Feed.crawlStatus` lacks"), "{output}");
}
