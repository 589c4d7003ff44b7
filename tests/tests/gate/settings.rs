//! Edits to the registry alone.

use crate::*;

const REGISTRY: &str = "\
version: 1
scan: { entrypoints: [a.py::run] }
rules: { dead-value: off }
vocabularies:
  phase:
    values:
      draft:
      live:
      old: { legacy: Rows hold it. }
    slots: [{ field: phase }]
    producers: [a.py::run]
  open: { subset: { of: phase, without: [live] } }
  tone: { values: [calm, loud], literals: forbid }
projections:
  tone_of: { from: phase, to: tone, map: { draft: calm, live: loud }, rejects: [old] }
tables:
  next:
    inputs: { phase: phase }
    output: tone
    rows:
      - { id: first, when: { phase: draft }, then: calm }
      - { id: rest, then: loud }
records:
  note: { fields: { body: string } }
retired_fields: [stage]
";

fn edited(old: &str, new: &str) -> Project {
    let project = Project::new(&[(YAML, REGISTRY), ("a.py", "def run(post):\n    post.phase = 'live'\n")]);
    project.commit();
    as_base(&project);
    project.edit(YAML, old, new);
    project
}

#[test]
fn these_need_approval() {
    for (old, new, reason) in [
        ("entrypoints: [a.py::run]", "entrypoints: []", "the callers of `a.py::run`"),
        ("    producers: [a.py::run]\n", "", "any code may now choose a value"),
        ("producers: [a.py::run]", "producers: ['*::*']", "a wildcard"),
        ("old: { legacy: Rows hold it. }", "old:", "code may write \"old\" again"),
        ("      live:", "      live: { aliases: [lvie] }", "may now hold \"lvie\""),
        ("without: [live]", "without: [old]", "its slots now take \"live\""),
        (", literals: forbid", "", "code may spell values again"),
        ("live: loud", "live: calm", "an old input has another answer"),
        ("phase: draft }", "phase: [draft, live] }", "live"),
        ("body: string", "body: json", "not known to be safe"),
        ("body: string", "body: string, by: string", "messages without it are now refused"),
        ("[stage]", "[]", "code may use the field again"),
        ("retired_fields", "models: [{ name: a::b, means: inspects }]\nretired_fields", "`models`"),
    ] {
        needs_approval(&edited(old, new), "loosened-policy", reason);
    }
}

#[test]
fn these_do_not() {
    for (old, new) in [
        ("dead-value: off", "dead-value: warning"),
        ("[calm, loud]", "[calm, loud, shrill]"),
        ("without: [live]", "without: [live, old]"),
        ("Rows hold it.", "Some rows hold it."),
        (
            "      - { id: rest",
            "      - { id: second, when: { phase: live }, then: loud, because: It is out. }\n      - { id: rest",
        ),
        ("body: string", "body: string, by: { type: string, optional: true }"),
    ] {
        passes(&edited(old, new));
    }
}
