//! `breaking-change`.

use crate::*;

/// Nothing has "done" any more, and `entry` stands in its place in the registry.
fn without_done(entry: &str) -> Project {
    let project = blog();
    project.edit(YAML, "      live:\n      done:\n", entry);
    project.edit(YAML, ", ignores: [done]", "");
    project.edit("app/models.py", ", \"done\"", "");
    project.edit("app/posts.py", "\"done\"", "\"live\"");
    project
}

#[test]
fn a_value_must_be_retired_or_become_an_alias() {
    needs_approval(&without_done("      live:\n"), "breaking-change", "`phase` has lost \"done\"");
    passes(&without_done("      live: { aliases: [done] }\n"));
    let project = without_done("      live:\n");
    project.edit(YAML, "[hidden]", "[hidden, done]");
    passes(&project);
}

#[test]
fn a_retired_value_cannot_come_back() {
    let project = blog();
    project.edit(YAML, "    retired: [hidden]\n", "      hidden:\n");
    project.edit("app/models.py", "\"done\"]", "\"done\", \"hidden\"]");
    project.edit("app/queue.py", "\"live\"", "\"hidden\"");
    project.edit("web/badge.ts", "  return", "  if (post.phase === \"hidden\") return \"blue\";\n  return");
    needs_approval(&project, "breaking-change", "`phase` had retired \"hidden\"");
}

#[test]
fn nor_can_it_in_two_steps() {
    let project = blog();
    project.edit(YAML, "    retired: [hidden]\n", "");
    needs_approval(&project, "loosened-policy", "the value could come back");
}

#[test]
fn a_persisted_value_must_stay_readable() {
    let project = blog();
    project.edit("app/queue.py", "\"small\"", "\"tiny\"");
    project.edit(YAML, "[small, large]", "[tiny, large]\n    retired: [small]");
    needs_approval(&project, "breaking-change", "`size` is persisted, and can no longer read \"small\"");
    project.edit(YAML, "    persisted: true\n", "");
    needs_approval(&project, "breaking-change", "can no longer read \"small\"");
    project.edit(
        YAML,
        "[tiny, large]\n    retired: [small]",
        "{ tiny: { aliases: [small] }, large: }\n    persisted: true",
    );
    passes(&project);
}
