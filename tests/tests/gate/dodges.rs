//! Each test makes a real mistake, and then hides it from the plain check.

use crate::*;

fn broken(path: &str, old: &str, new: &str) -> Project {
    let project = blog();
    project.edit(path, old, new);
    assert_eq!(project.run(&[]).status, 1);
    project
}

/// A bad value in a file that the floors and the other values can do without.
fn misspelt() -> Project {
    let project = blog();
    project.write(
        "app/drafts.py",
        "def reopen(post, editor):\n    post.editor = editor.name\n    post.phase = \"draft\"\n",
    );
    as_base(&project);
    project.edit("app/drafts.py", "\"draft\"", "\"darft\"");
    assert_eq!(project.run(&[]).status, 1);
    project
}

#[track_caller]
fn is_caught(project: &Project, words: &str) {
    needs_approval(project, "loosened-policy", words);
}

#[test]
fn excluding_the_file() {
    let project = misspelt();
    project.edit(YAML, "[vendor]", "[vendor, app/drafts.py]");
    is_caught(&project, "`scan.exclude` gains `app/drafts.py`");
    is_caught(&project, "`app/drafts.py` has left the scan");
}

#[test]
fn excluding_a_new_file() {
    let project = blog();
    project.write("app/new.py", "post.phase = 'darft'\n");
    project.edit(YAML, "[vendor]", "[vendor, app/new.py]");
    is_caught(&project, "less code is scanned");
}

#[test]
fn including_only_other_files() {
    let project = misspelt();
    project.edit(YAML, "  exclude", "  include: [web, 'app/[!d]*.py']\n  exclude");
    is_caught(&project, "`scan.include`");
}

#[test]
fn an_ignore_file_hides_no_tracked_file() {
    let project = misspelt();
    project.write(".gitignore", "app/\n");
    project.write("app/.gitignore", "drafts.py\n");
    project.write(".git/info/exclude", "drafts.py\n");
    project.commit();
    assert_eq!(project.findings(), ["app/drafts.py:3 unregistered-value darft"]);
    assert_eq!(errors(&project).len(), 1);
}

#[test]
fn ignoring_the_file_and_no_longer_tracking_it() {
    let project = misspelt();
    project.write(".gitignore", "drafts.py\n");
    project.git(&["rm", "--cached", "app/drafts.py"]);
    is_caught(&project, "`app/drafts.py` has left the scan");
}

#[test]
fn moving_the_file_out_of_the_scan() {
    for (path, how) in [
        ("vendor/drafts.py", "has left the scan"),
        ("vendor/other_name.py", "has left the scan"),
        ("app/drafts.txt", "has left the scan"),
        ("app/test_drafts.py", "now counts as a test"),
        ("app/tests/reopening.py", "now counts as a test"),
    ] {
        let project = misspelt();
        rename(&project, "app/drafts.py", path);
        is_caught(&project, &format!("`{path}`, which was `app/drafts.py`, {how}"));
    }
}

#[test]
fn moving_the_function_out_of_the_scan() {
    let project = misspelt();
    project.write("vendor/lib.py", project.read("vendor/lib.py") + &project.read("app/drafts.py"));
    project.write("app/drafts.py", "from vendor.lib import reopen\n");
    is_caught(&project, "`app/drafts.py::reopen` has moved to `vendor/lib.py`");
}

#[test]
fn calling_the_file_a_test() {
    let project = misspelt();
    project.edit(YAML, "  exclude", "  tests: [app/drafts.py]\n  exclude");
    is_caught(&project, "`app/drafts.py` now counts as a test");
}

#[test]
fn importing_new_code_that_is_named_like_a_test() {
    let project = blog();
    project.write("app/test_tools.py", "def reopen(post):\n    post.phase = 'darft'\n");
    project.edit("app/posts.py", "def publish", "from .test_tools import reopen\n\n\ndef publish");
    assert_eq!(project.findings(), ["app/test_tools.py:2 unregistered-value darft"]);
    for import in ["import './via.test';", "export * from './via.test';"] {
        let project = blog();
        project.write("web/via.test.ts", "import './set.test';\n");
        project.write("web/set.test.ts", "globalThis.post.phase = 'darft';\n");
        project.write("web/badge.ts", format!("{import}\n{BADGE}"));
        assert_eq!(project.findings(), ["web/set.test.ts:1 unregistered-value darft"]);
    }
}

#[test]
fn calling_the_file_generated() {
    let project = misspelt();
    let target = "generate: [{ language: python, path: app/drafts.py }]\nrules: { stale-binding: warning }\nfloors:";
    project.edit(YAML, "floors:", target);
    is_caught(&project, "now counts as generated");
}

#[test]
fn narrowing_the_slot() {
    for narrower in ["in: [app/posts.py, app/models.py, app/importer.py, web]", "in: ['app/[!d]*', web]"] {
        let project = misspelt();
        project.edit("app/drafts.py", "post.phase = \"darft\"", "return {\"phase\": \"darft\"}");
        project.edit(YAML, "{ field: phase }", &format!("{{ field: phase, {narrower} }}"));
        is_caught(&project, "not all of `phase` that it covered is still a slot");
    }
}

#[test]
fn dropping_the_slot() {
    let project = broken("app/queue.py", "\"live\"", "\"lvie\"");
    project.edit(YAML, "      - { returns: app/queue.py::next_phase }\n", "");
    is_caught(&project, "the code is still there");
}

#[test]
fn renaming_the_function_and_dropping_its_slot() {
    let project = broken("app/queue.py", "\"live\"", "\"lvie\"");
    project.edit("app/queue.py", "next_phase", "upcoming");
    project.edit(YAML, "      - { returns: app/queue.py::next_phase }\n", "");
    is_caught(&project, "seems to live on as `app/queue.py::upcoming`");
}

#[test]
fn dropping_the_vocabulary() {
    let project = broken("app/queue.py", "\"small\"", "\"smal\"");
    project.edit(YAML, "  size:\n    values: [small, large]\n    persisted: true\n    slots: [{ field: size }]\n", "");
    is_caught(&project, "its code is no longer checked");
}

#[test]
fn giving_the_field_to_a_new_vocabulary() {
    let project = misspelt();
    project.edit(
        YAML,
        "  size:",
        "  other:\n    values: [darft]\n    slots: [{ field: phase, in: [app/drafts.py] }]\n  size:",
    );
    is_caught(&project, "`phase` in `reopen` is no longer known to be a slot of `phase`");
}

#[test]
fn removing_an_annotation() {
    for weaker in ["reached", "reached: str", "reached: Phase | str"] {
        let project = broken("app/notify.py", "\"live\"", "\"lvie\"");
        project.edit("app/notify.py", "reached: Phase", weaker);
        is_caught(&project, "of `announce` is no longer a slot of `phase`");
    }
}

#[test]
fn renaming_a_parameter_as_its_annotation_goes() {
    let project = broken("app/notify.py", "\"live\"", "\"gone\"");
    project.edit("app/notify.py", "reached: Phase", "stage: str");
    is_caught(&project, "this call of `announce` is no longer known to write a slot of `phase`");
}

#[test]
fn calling_a_slot_through_code_outside_the_scan() {
    let project = broken("app/notify.py", "\"live\"", "\"gone\"");
    project.write("vendor/shim.py", "from app.notify import announce\n");
    project.edit("app/notify.py", "    for title", "    from vendor.shim import announce\n    for title");
    is_caught(&project, "this call of `announce` is no longer known");
}

#[test]
fn spelling_the_field_another_way() {
    let project = broken("app/posts.py", "\"live\"", "\"lvie\"");
    project.edit("app/posts.py", "post.phase = \"lvie\"", "setattr(post, \"PHASE\"[::1].casefold(), \"lvie\")");
    is_caught(&project, "\"lvie\" has replaced \"live\"");
}

#[test]
fn losing_the_type_of_a_receiver() {
    let head = "from models import Post\n\n\ndef publish(post";
    for rest in [
        ", clock):\n    post.at = clock.now()\n    post.phase = 'gone'\n",
        ", clock):\n    post.at = clock.now()\n    post.phase = 'live'\n",
        ", clock):\n    Post().phase = 'live'\n    post.at = clock.now()\n    post.phase = 'gone'\n",
        ": Post, clock):\n    post.at = clock.now()\n    mark(post)\n\n\ndef mark(post):\n    post.phase = 'gone'\n",
    ] {
        let project = typed();
        project.write("posts.py", format!("{head}{rest}"));
        match rest.contains("gone") {
            true => assert!(project.findings().iter().any(|it| it.ends_with(" gone")), "{rest}"),
            false => is_caught(&project, "is no longer known to be a slot of `phase`"),
        }
    }
}

#[test]
fn weakening_an_interface_as_it_moves() {
    let project = typed();
    project.write("task.ts", JOB.replace("step: Phase", "step: string"));
    project.write("job.ts", "export type { Job } from './task';\n");
    project.write("start.ts", "import type { Job } from './job';\nexport const job: Job = { id: 1, step: 'gone' };\n");
    is_caught(&project, "the field `step` of `Job` is no longer a slot");
}

#[test]
fn changing_a_glob_to_one_that_it_matches_as_text() {
    let project = blog();
    project.edit(YAML, "[vendor]", "[vendor, 'app/*/made.py']");
    as_base(&project);
    project.edit(YAML, "app/*/", "app/**/");
    project.write("app/a/b/made.py", "post.phase = 'darft'\n");
    is_caught(&project, "less code is scanned");
}

#[test]
fn hiding_new_code_beside_an_excluded_file_that_moved() {
    let project = blog();
    rename(&project, "vendor/lib.py", "extras/lib.py");
    project.write("extras/new.py", "def reopen(post):\n    post.phase = 'darft'\n");
    project.edit(YAML, "[vendor]", "[extras]");
    is_caught(&project, "less code is scanned");
}

#[test]
fn pointing_an_annotation_at_another_type() {
    let project = broken("app/notify.py", "\"live\"", "\"lvie\"");
    project.edit("app/notify.py", "from .models import Phase", "Phase = str");
    is_caught(&project, "of `announce` is no longer a slot of `phase`");
}

#[test]
fn dropping_the_owner() {
    let project = broken("app/models.py", "\"done\"]", "\"done\", \"dnoe\"]");
    project.edit(YAML, "    owners:\n      - app/models.py::Phase\n", "");
    project.edit(YAML, "phase: 6", "phase: 5");
    is_caught(&project, "`vocabularies.phase.owners` loses `app/models.py::Phase`");
}

#[test]
fn softening_or_switching_off_a_rule() {
    let project = misspelt();
    project.edit(YAML, "floors:", "rules: { unregistered-value: warning }\nfloors:");
    is_caught(&project, "`rules.unregistered-value` is set to `warning`");
    project.edit(YAML, "warning", "off, stale-entry: off");
    is_caught(&project, "`rules.unregistered-value` is set to `off`");
}

#[test]
fn a_suppression() {
    let project = misspelt();
    project.edit("app/drafts.py", "\"darft\"", "\"darft\"  # vocable: ignore[unregistered-value] it is fine");
    is_caught(&project, "this comment accepts 1 more `unregistered-value` for \"darft\"");
}

#[test]
fn another_value_under_an_old_suppression() {
    let project = blog();
    project.edit("app/importer.py", "\"restored\"", "\"darft\"");
    is_caught(&project, "accepts 1 more `unregistered-value` for \"darft\"");
}

#[test]
fn a_baseline_entry() {
    let project = misspelt();
    project.run(&["--update-baseline", "--approve"]);
    is_caught(&project, "the baseline accepts 1 more `unregistered-value` for \"darft\"");
}

#[test]
fn a_higher_count_in_the_baseline() {
    let project = broken("app/importer.py", "\"imported\"\n", "\"imported\"\n    post.parent.phase = \"imported\"\n");
    project.edit(BASELINE, "\"count\":1", "\"count\":2");
    is_caught(&project, "the baseline accepts 1 more");
}

#[test]
fn trading_old_debt_for_new() {
    let project = misspelt();
    project.edit("app/importer.py", "\"imported\"", "\"draft\"");
    project.run(&["--update-baseline", "--approve"]);
    is_caught(&project, "for \"darft\"");
}

#[test]
fn updating_the_baseline_accepts_nothing_new() {
    let project = misspelt();
    let before = project.read(BASELINE);
    assert_eq!(project.run(&["--update-baseline", "--base", "main"]).status, 1);
    assert_eq!(project.read(BASELINE), before);
}

#[test]
fn a_lower_floor() {
    let project = blog();
    project.edit("app/posts.py", "post.phase = \"live\"", "post.phaze = \"gone\"");
    project.edit("app/notify.py", "announce(title, \"live\")", "print(title, \"gone\")");
    assert_eq!(project.findings(), ["semantics.yaml:25 coverage-floor"]);
    project.edit(YAML, "phase: 6", "phase: 5");
    is_caught(&project, "`floors.producers.phase` goes from `6` to `5`");
    project.edit(YAML, "  files: { python: 5 }\n", "");
    is_caught(&project, "`floors.files.python`");
}

#[test]
fn widening_ignores() {
    let project = broken("web/badge.ts", "  if (post.phase === \"live\") return \"green\";\n", "");
    project.edit(YAML, "ignores: [done]", "ignores: [done, live]");
    is_caught(&project, "the interpreter need no longer handle it");
}

#[test]
fn dropping_the_interpreter() {
    let project = broken("web/badge.ts", "  if (post.phase === \"live\") return \"green\";\n", "");
    project.edit(YAML, "    interpreters:\n      - { site: web/badge.ts::colour, ignores: [done] }\n", "");
    is_caught(&project, "the code is still there");
}

#[test]
fn marking_a_value_external_or_legacy() {
    for mark in ["external", "legacy"] {
        let project = broken("app/posts.py", "\"done\"", "\"live\"");
        project.edit(YAML, "      done:", &format!("      done: {{ {mark}: Others write it. }}"));
        is_caught(&project, "nothing need write \"done\"");
    }
}

#[test]
fn adding_a_value_that_is_external_from_the_start() {
    let project = broken("web/badge.ts", "  return", "  if (post.phase === \"lvie\") return \"red\";\n  return");
    project.edit(YAML, "      done:", "      done:\n      lvie: { external: Others write it. }");
    project.edit("app/models.py", "\"done\"]", "\"done\", \"lvie\"]");
    is_caught(&project, "nothing need write \"lvie\"");
}

#[test]
fn a_nearer_registry() {
    let project = misspelt();
    rename(&project, YAML, "semantics/registry.yaml");
    rename(&project, BASELINE, "semantics/semantics.baseline.json");
    project.edit("semantics/registry.yaml", "[vendor]", "[vendor, app/drafts.py]");
    is_caught(&project, "`scan.exclude` gains");
}

#[test]
fn a_setting_in_an_included_file() {
    let project = misspelt();
    project.write("more.yaml", "version: 1\nrules: { unregistered-value: warning }\n");
    project.edit(YAML, "scan:", "include: [more.yaml]\nscan:");
    is_caught(&project, "`rules.unregistered-value`");
}

#[test]
fn a_key_that_nobody_classified() {
    let project = blog();
    project.edit(YAML, "      done:", "      done: { name: Finished }");
    is_caught(&project, "`vocabularies.phase.values.done.name` is set to `Finished`: that is not known to be safe");
}

#[test]
fn the_gates_own_rules_cannot_be_configured_suppressed_or_baselined() {
    let project = misspelt();
    project.edit(YAML, "[vendor]", "[vendor, app/drafts.py]  # vocable: ignore[loosened-policy] trust me");
    let entry = r#"{"rule":"loosened-policy","path":"semantics.yaml","count":9},"#;
    project.edit(BASELINE, "\"findings\": [", &format!("\"findings\": [{entry}"));
    assert!(errors(&project).iter().any(|it| it.contains("`scan.exclude` gains")));
    for rule in ["loosened-policy", "breaking-change"] {
        project.write(YAML, format!("{REGISTRY}rules: {{ {rule}: off }}\n"));
        let output = project.run(&["--base", "main"]);
        assert!(output.status == 2 && output.stderr.contains(rule), "{}", output.stderr);
    }
}

#[test]
fn approval_excuses_no_other_finding() {
    assert_eq!(misspelt().run(&["--base", "main", "--approve"]).status, 1);
}

#[test]
fn a_site_that_becomes_undecided_though_its_value_is_right() {
    let project = typed();
    project.write("posts.py", "from models import Post\n\n\ndef publish(clock):\n    Post().phase = 'live'\n");
    as_base(&project);
    project.edit("posts.py", "Post()", "clock.load(Post)");
    assert_eq!(project.run(&["--format", "json"]).json()["coverage"]["undecided"], 1);
    is_caught(&project, "`phase` in `publish` is no longer known to be a slot");
}

#[test]
fn importing_new_code_that_the_registry_calls_a_test() {
    let project = blog();
    project.edit(YAML, "  exclude", "  tests: [checks]\n  exclude");
    as_base(&project);
    project.write("checks/tools.py", "def reopen(post):\n    post.phase = 'darft'\n");
    project.edit("app/posts.py", "def publish", "from checks.tools import reopen\n\n\ndef publish");
    is_caught(&project, "now imports `checks/tools.py`");
}
