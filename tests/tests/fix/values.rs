//! A value that the owners have gained.

use crate::*;

pub fn gain(project: &Project, value: &str) {
    project.write("app/models.py", format!("{MODELS}    NEW = '{value}'\n"));
    project.edit("web/phase.ts", " }", &format!(", New: '{value}' }}"));
}

#[test]
fn it_is_registered_and_the_bindings_follow() {
    let project = blog("generate: [{ language: python, path: app/made.py }]\n", &[]);
    gain(&project, "on hold");
    is_mended(&project);
    assert!(project.read(YAML).contains("values: [draft, live, \"on hold\"]  # in order\n"));
    assert!(project.read("app/made.py").contains("ON_HOLD"));
}

#[test]
fn each_form_of_list_keeps_its_layout() {
    let forms = [
        ("\n      - draft\n      - live  # last", "\n      - draft\n      - live  # last\n      - held"),
        (
            "\n      draft: New.\n      live:\n        doc: Seen.",
            "\n      draft: New.\n      live:\n        doc: Seen.\n      held:",
        ),
        (" { draft: , live: }", " { draft: , live: , held: }"),
        (" [\n      draft,\n      live,\n    ]", " [\n      draft,\n      live,\n      held,\n    ]"),
    ];
    for (before, after) in forms {
        let whole = |values: &str| {
            format!("\u{feff}{}", REGISTRY.replace(" [draft, live]  # in order", values)).replace('\n', "\r\n")
        };
        let project = blog("", &[]);
        project.write(YAML, whole(before));
        gain(&project, "held");
        is_mended(&project);
        assert_eq!(project.read(YAML), whole(after));
    }
}

#[test]
fn it_is_not_if_an_owner_lacks_it_or_it_was_retired() {
    let project = blog("", &[]);
    project.write("app/models.py", format!("{MODELS}    HELD = 'held'\n"));
    is_left(&project);
    let project = blog("    retired: [held]\n", &[]);
    gain(&project, "held");
    is_left(&project);
}

#[test]
fn it_is_not_if_a_projection_would_need_an_answer() {
    let project = blog("projections:\n  same: { from: phase, to: phase, map: { draft: draft, live: live } }\n", &[]);
    gain(&project, "held");
    is_left(&project);
}

#[test]
fn what_the_new_value_shows_is_still_reported() {
    let table = "const LABELS = { draft: 'a', live: 'b' };\nexport const label = (post) => LABELS[post.phase];\n";
    let project = blog("", &[("web/label.js", table)]);
    gain(&project, "held");
    assert_eq!(project.run(&["--fix"]).status, 1);
    assert_eq!(project.findings(), ["web/label.js:2 unhandled-value held"]);
}
