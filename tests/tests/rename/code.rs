//! What changes in the code, and what is left alone.

use std::process::Command;

use vocable_tests::Output;

use crate::*;

const PYTHON: &str = r#"from enum import StrEnum


class Phase(StrEnum):
    DRAFT = "draft"
    ‹LIVE|ON_AIR› = '‹live|on_air›'
    DONE = "done"

    def is_seen(self):
        return self is Phase.‹LIVE|ON_AIR› or self == self.‹LIVE|ON_AIR›


class Wire(StrEnum):
    LIVE = "live"
    DEAD = "dead"


def publish(post, wire, is_early):
    post.phase = "‹live|on_air›" if is_early else "‹live|on_air›"
    post.phase = Phase["‹LIVE|ON_AIR›"]
    wire.state = Wire.LIVE
    counts = {"draft": 0, "‹live|on_air›": 0, "done": 0}
    counts[post.phase] += 1
    match post.phase:
        case "‹live|on_air›" | "done":
            return counts["‹live|on_air›"]
"#;

const TYPESCRIPT: &str = r#"import { z } from "zod";
export enum Phase { Draft = "draft", ‹Live|OnAir› = "‹live|on_air›", Done = "done" }
export const schema = z.enum(["draft", "‹live|on_air›", "done"]);
const LABELS = { draft: "Draft", ‹live|on_air›: "Live", done: "Done" };
export function show(post: { phase: string }, t: (key: string) => string) {
  const { ‹live|on_air: live› } = LABELS;
  if (post.phase === Phase.‹Live|OnAir› || post.phase === `‹live|on_air›`) return LABELS.‹live|on_air› + live;
  return LABELS[post.phase] + t(`phase.${post.phase}`) + t("phase.‹live|on_air›") + t("wire.live");
}
"#;

const RUST: &str = r#"#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase { Draft, ‹Live|OnAir›, Done }

#[derive(Serialize)]
pub enum Stage {
    #[serde(rename = "draft")] First,
    #[serde(rename = "‹live|on_air›")] ‹Live|OnAir›,
    #[serde(rename = "done")] Last,
}

impl Phase {
    pub fn as_str(&self) -> &str {
        match self { Self::Draft => "draft", Self::‹Live|OnAir› => "‹live|on_air›", Self::Done => "done" }
    }
}

pub fn is_seen(phase: Phase) -> bool {
    use Phase::*;
    matches!(phase, ‹Live|OnAir›)
}

#[cfg(test)]
mod tests {
    fn seen() { assert!(super::is_seen(super::Phase::‹Live|OnAir›)); }
}
"#;

#[test]
fn owners_members_sites_tables_and_translations() {
    let owners = "owners: [post.py::Phase, post.ts::Phase, post.ts::schema, src/lib.rs::Phase, src/lib.rs::Stage, \
                  'api.json::components.schemas.Phase', api.proto::Phase]";
    let report = check(
        &registry(owners),
        &[
            ("post.py", PYTHON),
            ("post.ts", TYPESCRIPT),
            ("src/lib.rs", RUST),
            ("api.json", r#"{"components": {"schemas": {"Phase": {"enum": ["draft", "‹live|on_air›", "done"]}}}}"#),
            ("api.proto", "enum Phase { PHASE_DRAFT = 0; PHASE_‹LIVE|ON_AIR› = 1; PHASE_DONE = 2; }\n"),
            (
                "locales/en.json",
                r#"{"phase": {"draft": "D", "‹live|on_air›": "L", "done": "D"}, "wire": {"live": "L"}}"#,
            ),
            ("locales/en-GB.json", r#"{"phase.‹live|on_air›": "On"}"#),
            ("locales/de.yaml", "phase:\n  draft: E\n  ‹live|on_air›:\n    short: L\n  done: F\n"),
            (
                "tests/test_post.py",
                "from post import Phase\nassert post.phase == '‹live|on_air›' == Phase.‹LIVE|ON_AIR›\n",
            ),
        ],
    );
    assert_eq!((places(&report["left"]), places(&report["findings"])), (vec![], vec![]));
}

#[test]
fn generated_bindings_and_the_code_that_uses_their_members() {
    let targets = "generate: [{ language: python, path: made.py }, { language: typescript, path: made.ts }]\n";
    let report = check(
        &(registry("") + targets),
        &[
            (
                "post.py",
                "import made\nfrom made import Phase as P\npost.phase = P.‹LIVE|ON_AIR›\nprint(made.Phase.‹LIVE|ON_AIR›)\n",
            ),
            ("post.ts", "import { Phase } from './made';\nexport const first = { phase: Phase.‹LIVE|ON_AIR› };\n"),
        ],
    );
    assert_eq!(places(&report["findings"]), [""; 0]);
    assert!(items(&report["files"]).contains(&"made.ts".into()));
}

#[test]
fn a_query_changes_only_the_slots_own_literals() {
    let code = "db.execute(\"UPDATE posts SET note = 'live', phase = '‹live|on_air›' WHERE wire = 'live' AND phase <> '‹live|on_air›'\")\n\
                db.execute('SELECT 1 FROM posts WHERE phase = ?', ('‹live|on_air›',))\n";
    assert_eq!(places(&check(&registry(""), &[("post.py", code)])["left"]), ["post.py:1"]);
}

#[test]
fn a_literal_that_also_serves_something_else_is_left_and_listed() {
    let code = "OWN = '‹live|on_air›'\nBOTH = 'live'\nFOLDER = 'live'\nSEEN = ['live', 'done']\n\n\n\
                def publish(post, job):\n    post.phase = OWN\n    print('now', OWN)\n    post.phase = BOTH\n    post.wire = BOTH\n    \
                post.phase = FOLDER\n    open(f'logs/{FOLDER}.txt')\n    return post.phase in SEEN, job.step in SEEN\n";
    let other = "  wire:\n    values: [live, dead]\n    slots: [{ field: wire }]\n";
    let report = check(&(registry("") + other), &[("post.py", code)]);
    assert_eq!(places(&report["left"]), ["post.py:2", "post.py:3", "post.py:4"]);
    assert_eq!(report["left"][1]["reason"], "it also serves something else, at post.py:13");
    assert_eq!(places(&report["findings"]), ["post.py:10", "post.py:12", "post.py:14"]);
}

#[test]
fn what_cannot_be_changed_is_listed() {
    let code = "def publish(post, totals):\n    post.phase = 'LIVE'.lower()\n    totals[f'{post.phase}_count'] += 1\n    \
                if post.phase.startswith('li') or post.phase.startswith('dr'):\n        send('live')\n";
    let files = [
        ("post.py", code),
        ("seed.json", "[{\"phase\": \"live\"}]"),
        ("main.go", "if phase == \"live\" {}\n"),
        ("migrations/1.sql", "SELECT 'live';"),
    ];
    let report = check(&registry(""), &files);
    assert_eq!(
        places(&report["left"]),
        ["main.go:1", "post.py:2", "post.py:3", "post.py:4", "post.py:5", "seed.json:1"]
    );
}

/// No slot reaches the interface, and its `Badge` is a set of its own that has the value too.
const INTERFACE: &str = r#"export type PostPhase = "draft" | "‹live|on_air›" | "done";
type Badge = "live" | "grey" | "gone";
const ORDER = ["all", "draft", "‹live|on_air›", "done"];
const COLOURS: Record<PostPhase, string> = { draft: "a", ‹live|on_air›: "b", done: "c" };
export function badge(state: string): Badge {
  if (state === "‹live|on_air›") return "live";
  return state === "draft" ? "grey" : state === "done" ? "gone" : "grey";
}
export const isLit = (state: string) => badge(state) === "live";
export const isSeen = (state: PostPhase) => state === "‹live|on_air›" && COLOURS.‹live|on_air› && ORDER;
"#;

#[test]
fn code_outside_the_slots_follows_only_where_vocabularies_are_inferred() {
    let server =
        "from typing import Literal\nPostPhase = Literal['draft', '‹live|on_air›', 'done']\npost.phase = 'done'\n";
    let listed = registry("owners: [post.py::PostPhase]");
    let report = check(&format!("{listed}infer: true\n"), &[("post.py", server), ("post.ts", INTERFACE)]);
    assert_eq!(
        places(&report["inferred"]),
        ["post.ts:1", "post.ts:3", "post.ts:4", "post.ts:6", "post.ts:10", "post.ts:10"]
    );
    assert_eq!(places(&report["left"]), [""; 0]);

    let report = check(&listed, &[("post.py", server), ("post.ts", &INTERFACE.replace("‹live|on_air›", "live"))]);
    assert_eq!(places(&report["left"]), ["post.ts:1", "post.ts:3", "post.ts:4", "post.ts:6", "post.ts:10"]);
}

#[test]
fn a_set_of_another_name_is_left_even_with_the_same_values() {
    let code = "export type Ticket = 'draft' | 'live' | 'done';\nexport const all = ['draft', 'live', 'done'];\n\
                export const post = { phase: '‹live|on_air›' };\n";
    let report = check(&(registry("") + "infer: true\n"), &[("post.ts", code)]);
    assert_eq!(places(&report["left"]), ["post.ts:1", "post.ts:2"]);
}

#[test]
fn a_spelling_that_is_no_identifier_gives_code_that_runs() {
    let code = "const LABELS = { draft: 1, live: 2, done: 3 };\nconst post = { phase: 'live' };\nconst { live } = LABELS;\n\
                console.log(post.phase, LABELS[post.phase], LABELS.live, LABELS?.live, live);\n";
    let project = Project::new(&[(YAML, &registry("")), ("post.js", code)]);
    renamed(&project, "phase.live", "on air: 1");
    let output = Output::of(Command::new("node").arg("post.js").current_dir(project.root()));
    assert_eq!(output.stdout, "on air: 1 2 2 2 2\n", "{}", output.stderr);
    assert_eq!(project.findings(), [""; 0]);
}

#[test]
fn debt_and_comments_follow_the_value() {
    let code = "def publish(post):\n    post.phase = 'live'  # vocable: ignore[bare-literal=live] soon\n\n\ndef show(post):\n    post.phase = 'live'\n";
    let project = Project::new(&[(YAML, &registry("literals: forbid")), ("post.py", code)]);
    project.run(&["--update-baseline", "--approve"]);
    project.commit();
    renamed(&project, "phase.live", "on_air");
    assert!(project.read("post.py").contains("ignore[bare-literal=on_air]"));
    let output = project.run(&["--base", "main"]);
    assert!(output.stdout.ends_with("No errors, 1 suppressed, 1 in the baseline.\n"), "{}", output.stdout);
}
