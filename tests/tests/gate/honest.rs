//! Changes that need nobody's approval.

use crate::*;

#[test]
fn changing_nothing() {
    passes(&blog());
}

#[test]
fn adding_a_value_with_its_code() {
    let project = blog();
    project.edit(YAML, "      done:", "      done:\n      paused: On hold.");
    project.edit("app/models.py", "\"done\"]", "\"done\", \"paused\"]");
    project.write("app/pause.py", "def pause(post):\n    post.phase = 'paused'\n");
    project.edit("web/badge.ts", "  return", "  if (post.phase === \"paused\") return \"blue\";\n  return");
    passes(&project);
}

#[test]
fn adding_a_vocabulary_a_projection_and_bindings() {
    let project = blog();
    let more = "  tone:\n    values: [calm, loud]\nprojections:\n  size_to_tone:\n    from: size\n    to: tone\n    \
                map: { small: calm, large: loud }\ngenerate: [{ language: typescript, path: web/tone.ts, only: [tone] }]\nfloors:";
    project.edit(YAML, "floors:", more);
    assert_eq!(project.run(&["generate"]).status, 0);
    passes(&project);
}

#[test]
fn stricter_settings() {
    let project = blog();
    project.edit(YAML, "python: 5", "python: 5, typescript: 1");
    project.edit(YAML, ", ignores: [done]", "");
    project.edit("web/badge.ts", "  return", "  if (post.phase === \"done\") return \"blue\";\n  return");
    project.edit(
        YAML,
        "    retired: [hidden]",
        "    retired: [hidden, gone]\n    persisted: true\n    producers: ['app/*::*']",
    );
    project.edit(YAML, "floors:", "retired_fields: [stage]\nfloors:");
    project.edit(YAML, "{ field: size }", "{ field: [size, bulk] }");
    passes(&project);
}

#[test]
fn rewording_reordering_and_splitting_the_registry() {
    let project = blog();
    let size = "  size:\n    values: [small, large]\n    persisted: true\n    slots: [{ field: size }]\n";
    project.edit(YAML, size, "");
    project.write(
        "more.yaml",
        format!("version: 1\nvocabularies:\n{size}").replace("[small, large]", "{ large: Big., small: }"),
    );
    project.edit(YAML, "scan:", "# The blog.\ninclude: [more.yaml]\nscan:");
    project.edit(YAML, "Where a post stands.", "How far a post has come.");
    project.edit(YAML, "{ field: phase }", "field: ['phase']");
    project.write(YAML, format!("\u{feff}{}", project.read(YAML).replace('\n', "\r\n")));
    passes(&project);
}

#[test]
fn moving_lines_around_debt() {
    let project = blog();
    project.write("app/importer.py", format!("import os\n\n\n{IMPORTER}").replace('\n', "\r\n"));
    passes(&project);
}

#[test]
fn renaming_a_function_that_has_debt() {
    let project = blog();
    project.edit("app/importer.py", "def load", "def read_row");
    project.edit("app/importer.py", "def restore", "def recover");
    assert_eq!(project.run(&["--update-baseline", "--base", "main"]).status, 0);
    assert!(project.read(BASELINE).contains("\"symbol\":\"read_row\""));
    passes(&project);
}

#[test]
fn moving_a_file_that_has_debt() {
    let project = blog();
    rename(&project, "app/importer.py", "tools/reader.py");
    project.edit(BASELINE, "app/importer.py", "tools/reader.py");
    passes(&project);
}

#[test]
fn renaming_and_moving_code_with_its_entries() {
    let project = blog();
    project.edit("app/queue.py", "next_phase", "upcoming");
    project.edit("app/notify.py", "reached: Phase", "stage: Phase");
    rename(&project, "web/badge.ts", "site/label.ts");
    project.edit(YAML, "next_phase", "upcoming");
    project.edit(YAML, "web/badge.ts", "site/label.ts");
    passes(&project);
}

#[test]
fn renaming_an_excluded_folder() {
    let project = blog();
    rename(&project, "vendor/lib.py", "third_party/lib.py");
    project.edit(YAML, "[vendor]", "[third_party]");
    passes(&project);
}

#[test]
fn deleting_modules_with_their_entries() {
    let project = blog();
    project.git(&["rm", "app/importer.py", "web/badge.ts"]);
    project.edit("app/queue.py", "def next_phase(queue):\n    queue.advance(steps=1)\n    return \"live\"\n", "");
    project.edit(YAML, "      - { returns: app/queue.py::next_phase }\n", "");
    project.edit(YAML, "    interpreters:\n      - { site: web/badge.ts::colour, ignores: [done] }\n", "");
    project.edit(YAML, "python: 5", "python: 4");
    project.edit(YAML, "phase: 6", "phase: 3");
    assert_eq!(project.run(&["--update-baseline"]).status, 0);
    passes(&project);
}

#[test]
fn fixing_findings() {
    let project = blog();
    project.edit("app/importer.py", "\"imported\"", "\"draft\"");
    project.edit(
        "app/importer.py",
        "\"restored\"  # vocable: ignore[unregistered-value] only the old reader sees it",
        "\"live\"",
    );
    assert_eq!(project.run(&["--update-baseline"]).status, 0);
    passes(&project);
}

#[test]
fn turning_a_baseline_entry_into_a_comment() {
    let project = blog();
    project.edit(
        "app/importer.py",
        "\"imported\"",
        "\"imported\"  # vocable: ignore[unregistered-value] as the rows have it",
    );
    assert_eq!(project.run(&["--update-baseline"]).status, 0);
    passes(&project);
}

#[test]
fn refactoring_typed_code() {
    for (path, old, new) in [
        (
            "models.py",
            "class Post:\n    phase: Phase = \"draft\"",
            "class Base:\n    phase: Phase = \"draft\"\nclass Post(Base):\n    title: str",
        ),
        ("posts.py", "    post.phase", "    mark(post)\n\n\ndef mark(post: Post):\n    post.phase"),
        ("posts.py", "    post.phase", "    clock.moon = {'phase': 'waning'}\n    post.phase"),
        ("posts.py", "    post.phase", "    for _, each in enumerate([post]):\n        each.phase"),
        ("job.ts", "step: Phase", "label: string"),
    ] {
        let project = typed();
        project.edit(path, old, new);
        passes(&project);
    }
}

#[test]
fn dropping_a_parameter_or_a_result_with_its_use() {
    let project = blog();
    project.write(
        "app/peek.py",
        "from .models import *\n\n\ndef peek(post: Post) -> Phase:\n    print(post.title)\n    return post.phase\n",
    );
    as_base(&project);
    project.edit("app/peek.py", "Phase:\n    print(post.title)\n    return post.phase", "None:\n    print(post.title)");
    project.edit("app/notify.py", "reached: Phase", "post");
    project.edit("app/notify.py", "\"live\"", "titles.post");
    passes(&project);
}

#[test]
fn an_annotation_in_place_of_a_listed_slot() {
    let project = blog();
    project.edit(
        "app/queue.py",
        "def next_phase(queue)",
        "from .models import Phase\n\n\ndef next_phase(queue) -> Phase",
    );
    project.edit(YAML, "      - { returns: app/queue.py::next_phase }\n", "");
    passes(&project);
}

#[test]
fn an_interpreter_that_hands_its_choice_to_a_table() {
    let project = blog();
    let code = "const COLOURS = { draft: 'grey', live: 'green', done: 'black' };\n\
                export function colour(post: { phase: string }): string {\n  return COLOURS[post.phase];\n}\n";
    project.write("web/badge.ts", code);
    project.edit(YAML, "{ site: web/badge.ts::colour, ignores: [done] }", "web/badge.ts::COLOURS");
    passes(&project);
}

#[test]
fn splitting_a_module_of_producers() {
    let project = blog();
    let others = "app/models.py::*, app/queue.py::*, app/notify.py::*, app/importer.py::*";
    project.edit(YAML, "    retired", &format!("    producers: [app/posts.py::*, {others}]\n    retired"));
    as_base(&project);
    let (first, second) = POSTS.split_once("\n\n\n").unwrap();
    project.write("app/posts.py", first);
    project.write("app/archive.py", second);
    project.edit(YAML, "app/posts.py::*", "app/posts.py::*, app/archive.py::*");
    passes(&project);
}

#[test]
fn lowering_a_floor_by_the_lines_that_were_deleted() {
    let project = blog();
    project.edit("app/posts.py", "    post.phase = \"live\"\n", "");
    project.edit(YAML, "phase: 6", "phase: 5");
    passes(&project);
}

#[test]
fn moving_code_that_has_no_bearing_into_the_tests() {
    let project = blog();
    project.write("app/clock.py", "def fake_clock():\n    return Clock(now=0)\n");
    as_base(&project);
    rename(&project, "app/clock.py", "tests/clock.py");
    passes(&project);
}

#[test]
fn adding_tests() {
    let project = blog();
    project.write(
        "tests/test_posts.py",
        "from app.posts import publish\n\n\ndef test_it(post):\n    post.phase = 'odd'\n",
    );
    passes(&project);
}

#[test]
fn what_main_has_tightened_since_is_not_held_against_a_branch() {
    let project = blog();
    project.git(&["switch", "main"]);
    project.edit(YAML, "floors:", "retired_fields: [stage]\nfloors:");
    project.commit();
    project.git(&["switch", "change"]);
    passes(&project);
}
