//! The registry's own text.

use crate::*;

const WHOLE: &str = "\
# The blog.
version: 1
rules: { dead-value: off }
vocabularies:
  phase:   # where a post stands
    values:
      draft: Not seen.
      \"live\": { external: The scheduler writes it. }   # seen
      done:
    slots: [{ field: phase }]
    interpreters: [{ site: post.py::rank, ignores: ['live'] }]
  unseen: { subset: { of: phase, without: [live] } }
  wire:
    values: [live, dead]
    slots: [{ field: wire, when: { phase: live } }]
projections:
  to_wire: { from: phase, to: wire, map: { live: live, draft: dead }, rejects: [done] }
  to_phase: { from: wire, to: phase, map: { live: live, dead: done } }
tables:
  next:
    inputs: { phase: phase, wire: wire }
    output: phase
    rows:
      - { id: lit, when: { phase: [draft, live], wire: live }, then: live }
      - { id: rest, then: done }
";

#[test]
fn each_entry_follows_and_the_gate_needs_no_approval() {
    let code = "def rank(post):\n    return post.phase in ('draft', 'done')\nsend({'phase': 'live', 'wire': 'dead'})\n";
    let project = Project::new(&[(YAML, WHOLE), ("post.py", code)]);
    project.commit();
    renamed(&project, "unseen.draft", "sketch");
    renamed(&project, "phase.sketch", "draft");
    renamed(&project, "phase.live", "on_air");
    let changes = [
        ("\"live\": {", "\"on_air\": {"),
        ("      done:\n", "      done:\n    retired: [live]\n"),
        ("['live']", "['on_air']"),
        ("without: [live]", "without: [on_air]"),
        ("phase: live }", "phase: on_air }"),
        ("{ live: live, draft", "{ on_air: live, draft"),
        ("{ live: live, dead", "{ live: on_air, dead"),
        ("[draft, live], wire: live }, then: live", "[draft, on_air], wire: live }, then: on_air"),
    ];
    assert_eq!(project.read(YAML), changes.iter().fold(WHOLE.to_owned(), |text, it| text.replacen(it.0, it.1, 1)));
    let output = project.run(&["--base", "main"]);
    assert_eq!(output.status, 0, "{}", output.stdout);
}

#[test]
fn a_persisted_value_keeps_its_old_spelling_in_each_form_of_list() {
    let forms = [
        (" [draft, live]", " { draft: , on_air: { aliases: [live] } }"),
        (
            " [\n      live,  # seen\n      draft,\n    ]",
            " {\n      on_air: { aliases: [live] },  # seen\n      draft: ,\n    }",
        ),
        (" live", " { on_air: { aliases: [live] } }"),
        ("\n      - live  # seen\n      - draft", "\n      on_air: { aliases: [live] }  # seen\n      draft:"),
        ("\n    - draft\n    - 'live'", "\n      draft:\n      'on_air': { aliases: [live] }"),
        (" { live: Seen., draft: }", " { on_air: { doc: Seen., aliases: [live] }, draft: }"),
        (
            "\n      live: Seen, by all.  # so\n      draft:",
            "\n      on_air:\n        doc: Seen, by all.  # so\n        aliases: [live]\n      draft:",
        ),
        (
            "\n      live: >\n        Seen.\n      draft:",
            "\n      on_air:\n        doc: >\n          Seen.\n        aliases: [live]\n      draft:",
        ),
        (
            "\n      live:\n        aliases:\n          - lit",
            "\n      on_air:\n        aliases:\n          - lit\n          - live",
        ),
        ("\n      live: { aliases: lit }", "\n      on_air: { aliases: [lit, live] }"),
        ("\n      live: { doc: Seen. }", "\n      on_air: { doc: Seen., aliases: [live] }"),
    ];
    let whole =
        |values: &str| format!("version: 1\nvocabularies:\n  phase:\n    values:{values}\n    persisted: true\n");
    for (before, after) in forms {
        let project = Project::new(&[(YAML, &whole(before))]);
        project.commit();
        renamed(&project, "phase.live", "on_air");
        assert_eq!(project.read(YAML), whole(after));
        renamed(&project, "phase.on_air", "live");
        assert_eq!(project.read(YAML), whole(before));
    }
}

#[test]
fn a_spelling_that_was_committed_stays_readable_when_it_is_taken_back() {
    let project = Project::new(&[(YAML, &registry("persisted: true"))]);
    renamed(&project, "phase.live", "on_air");
    project.commit();
    renamed(&project, "phase.on_air", "live");
    assert!(project.read(YAML).contains("{ draft: , live: { aliases: [on_air] }, done: }"), "{}", project.read(YAML));
}

#[test]
fn an_included_file_and_an_earlier_list_of_retired_values() {
    let included = "vocabularies:\n  phase: { values: [draft, live], retired: [hidden] }\n";
    let project = Project::new(&[(YAML, "version: 1\ninclude: [more/phase.yaml]\n"), ("more/phase.yaml", included)]);
    renamed(&project, "phase.live", "no");
    assert_eq!(
        project.read("more/phase.yaml"),
        "vocabularies:\n  phase: { values: [draft, \"no\"], retired: [hidden, live] }\n"
    );
}

#[test]
fn names_that_cannot_be_taken() {
    let more = "retired: [hidden]\n";
    let others = "  wire: { values: [dead] }\n  any: { union: [phase, wire] }\nuse: [agent]\n";
    let project = Project::new(&[(YAML, &(registry(more) + others))]);
    is_refused(&project, "phase.live", "done", "`phase` has it already");
    is_refused(&project, "phase.live", "dead", "`any` has it already");
    is_refused(&project, "phase.live", "hidden", "never reused");
    is_refused(&project, "phase.live", "a\"b", "would have to escape");
    is_refused(&project, "phase.live", "", "it is empty");
    is_refused(&project, "phase.lve", "x", "did you mean `live`?");
    is_refused(&project, "phase", "wire", "has that name already");
    is_refused(&project, "todo_status", "mine", "is built in");
}

#[test]
fn a_list_that_an_anchor_shares_is_not_changed() {
    let text = "version: 1\nvocabularies:\n  phase: { values: &both [draft, live] }\n  stage: { values: *both }\n";
    let project = Project::new(&[(YAML, text)]);
    is_refused(&project, "phase.live", "on_air", "a YAML alias");
    is_refused(&project, "stage.live", "on_air", "nothing was written");
}
