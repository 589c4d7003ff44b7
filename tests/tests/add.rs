//! `vocable add`.

use vocable_tests::Project;

const ENTRY: &str =
    "  lane:\n    values: [fast, slow]\n    owners:\n      - api/lanes.py::Lane\n      - web/lanes.ts::Lane\n";

fn project(registry: Option<&str>) -> Project {
    let project = Project::empty();
    project.write("api/lanes.py", "from typing import Literal\nLane = Literal['fast', 'slow']\ndef pick(on) -> Lane:\n    return 'fast' if on else 'slow'\n");
    project.write("web/lanes.ts", "export type Lane = 'fast' | 'slow';\n");
    registry.into_iter().for_each(|it| project.write("semantics.yaml", it));
    project
}

fn added_to(registry: &str) -> String {
    let project = project(Some(registry));
    let output = project.run(&["add", "api/lanes.py::Lane"]);
    assert_eq!(output.status, 0, "{}", output.stderr);
    project.read("semantics.yaml")
}

fn refusal(project: &Project, symbol: &str) -> String {
    let output = project.run(&["add", symbol]);
    assert_eq!(output.status, 2, "{}", output.stdout);
    output.stderr
}

#[test]
fn it_goes_last_among_the_vocabularies_and_leaves_the_rest_as_it_is() {
    let (before, after) =
        ("version: 1\nvocabularies:  # ours\n  tone: { values: [calm] }\n", "\n# Later.\nfloors: {}\n");
    assert_eq!(added_to(&format!("{before}{after}")), format!("{before}{ENTRY}{after}"));
}

#[test]
fn it_keeps_to_how_the_file_was_saved() {
    let before = "\u{feff}version: 1\r\nvocabularies:\r\n    tone:\r\n        values: [calm]";
    assert_eq!(
        added_to(before),
        format!("{before}\r\n{}", ENTRY.trim_end().replace("  ", "    ").replace('\n', "\r\n"))
    );
}

#[test]
fn it_starts_the_list_or_the_registry_if_there_is_none() {
    assert_eq!(added_to("version: 1\n"), format!("version: 1\n\nvocabularies:\n{ENTRY}"));
    let project = project(None);
    assert_eq!(project.run(&["add", "Lane", "--format", "json"]).json()["vocabulary"], "lane");
    project.edit("api/lanes.py", "if on else 'slow'", "if on else input()");
    assert!(project.findings().contains(&"api/lanes.py:4 unknown-value".to_owned()), "{:?}", project.findings());
}

#[test]
fn it_lists_the_fields_that_carry_the_set() {
    let project =
        project(Some("version: 1\nvocabularies:\n  refund_reason: { values: [other], external: Elsewhere. }\n"));
    project.write(
        "shop/refunds.py",
        "REFUND_REASONS = ('late', 'broken')\nROWS = [{'refund_reason': 'late'}, {'refund_reason': 'broken'}]\n",
    );
    let output = project.run(&["add", "REFUND_REASONS"]);
    assert!(
        output.stdout.contains("refund_reason_2:") && output.stdout.contains("slots: [{ field: refund_reason }]"),
        "{}",
        output.stdout
    );
    assert!(output.stdout.contains("It has 2 producer sites. The check passes."), "{}", output.stdout);
}

#[test]
fn what_it_cannot_do_changes_nothing() {
    let registry = "version: 1\nvocabularies: { tone: { values: [calm] } }\n";
    let project = project(Some(registry));
    project.write("cli/lanes.py", "Lane = ('left', 'right')\n");
    assert!(refusal(&project, "api/lanes.py::Lanes").contains("did you mean `api/lanes.py::Lane`?"));
    assert!(refusal(&project, "Lane").contains("may be any of api/lanes.py::Lane, cli/lanes.py::Lane"));
    assert!(refusal(&project, "api/lanes.py::Lane").contains("cannot find where to put"));
    assert_eq!(project.read("semantics.yaml"), registry);
    project.write("semantics.yaml", format!("version: 1\nvocabularies:\n{ENTRY}"));
    assert!(refusal(&project, "web/lanes.ts::Lane").contains("is an owner of `lane` already"));
}

#[test]
fn the_twin_of_a_registered_set_belongs_among_its_owners() {
    let project =
        project(Some("version: 1\nvocabularies:\n  lane: { values: [fast, slow], owners: [api/lanes.py::Lane] }\n"));
    assert!(refusal(&project, "web/lanes.ts::Lane").contains("under the `owners` of `lane`"));
}
