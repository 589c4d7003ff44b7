//! Owners and tables as libraries have them written.

use crate::*;

#[test]
fn a_prisma_default_follows_and_an_import_that_cannot_be_read_is_listed() {
    let schema =
        "enum Phase {\n  draft\n  ‹live|on_air›\n  done\n}\nmodel Post {\n  phase Phase @default(‹live|on_air›)\n}\n";
    let code = "import { Phase } from '@acme/generated';\nexport const first = Phase.live;\n";
    let report = check(&registry("owners: [schema.prisma::Phase]"), &[("schema.prisma", schema), ("a.ts", code)]);
    assert_eq!(places(&report["left"]), ["a.ts:2"]);
}

#[test]
fn a_member_whose_string_follows_from_its_name_needs_only_that() {
    let python = "from enum import StrEnum, auto\nclass Phase(StrEnum):\n    DRAFT = auto()\n    ‹LIVE|ON_AIR› = auto()\n    DONE = auto()\n";
    let strum = "#[derive(strum::Display)]\n#[strum(serialize_all = \"snake_case\")]\npub enum Phase { Draft, ‹Live|OnAir›, Done }\n";
    let tagged = "#[derive(Serialize)]\n#[serde(tag = \"kind\", rename_all = \"snake_case\")]\n\
                  pub enum Step { Draft, ‹Live|OnAir›, Done { at: u64 } }\npub fn first() -> Step { Step::‹Live|OnAir› }\n";
    let owners = registry("owners: [a.py::Phase, a.rs::Phase, b.rs::Step]");
    let report =
        check(&owners, &[("a.py", python), ("a.rs", strum), ("b.rs", tagged), ("b.py", "post.phase = 'done'\n")]);
    assert_eq!((places(&report["left"]), places(&report["findings"])), (vec![], vec![]));
}

#[test]
fn a_parser_that_is_written_by_hand_goes_on_taking_the_alias() {
    let code = |variant: &str, shown: &str, taken: &str| {
        format!(
            "pub enum Phase {{ Draft, {variant}, Done }}\nimpl Phase {{\n    pub fn as_str(&self) -> &str {{\n        \
             match self {{ Self::Draft => \"draft\", Self::{variant} => {shown}, Self::Done => \"done\" }}\n    }}\n    \
             pub fn parse(text: &str) -> Option<Self> {{\n        match text {{ {taken} => Some(Self::{variant}), _ => None }}\n    }}\n}}\n"
        )
    };
    let before = code("Live", "\"live\"", "\"live\"");
    let project = Project::new(&[(YAML, &registry("persisted: true\nowners: [a.rs::Phase]")), ("a.rs", &before)]);
    project.commit();
    renamed(&project, "phase.live", "on_air");
    assert_eq!(project.read("a.rs"), code("OnAir", "\"on_air\"", "\"on_air\" | \"live\""));
    renamed(&project, "phase.on_air", "live");
    assert_eq!(project.git(&["diff"]), "");
}

#[test]
fn types_that_pick_from_an_owner_follow_it() {
    let code = "export type Phase = 'draft' | '‹live|on_air›' | 'done';\nexport type Idle = Exclude<Phase, '‹live|on_air›'>;\n\
                export type Seen = Extract<Phase, '‹live|on_air›' | 'done'>;\n";
    assert_eq!(places(&check(&registry("owners: [a.ts::Phase]"), &[("a.ts", code)])["left"]), [""; 0]);
}

#[test]
fn a_table_goes_with_the_vocabulary_that_its_type_or_its_keys_name() {
    let code = "export type Phase = 'draft' | '‹live|on_air›' | 'done';\nexport type Wire = 'live' | 'earth' | 'done';\n\
                const typed: Record<Phase, number> = { draft: 1, ‹live|on_air›: 2, done: 3 };\n\
                const wires = { live: 1, earth: 2, done: 3 };\n\
                export const weigh = (phase: Phase, wire: Wire) => [typed[phase], (typed as any)[wire], (wires as any)[phase]];\n";
    let both = registry("owners: [a.ts::Phase]") + "  wire: { values: [live, earth, done], owners: [a.ts::Wire] }\n";
    assert!(places(&check(&both, &[("a.ts", code)])["left"]).contains(&"a.ts:4".to_owned()));
}

#[test]
fn what_only_looks_like_the_value_is_listed() {
    let python = "counts = {'draft': 0, 'live': 0, 'done': 0}\npost.phase = 'done'\ncounts[post.phase] += 1\nshow(**counts)\n\
                  print('{live} live'.format(**counts))\n";
    let files = [
        ("a.py", python),
        (
            "a.ts",
            "export enum Phase { Draft = 'draft', ‹Live = 'live'|OnAir = 'on_air'›, Done = 'done' }\nexport const seen = /^(live|done)$/;\n",
        ),
        ("a.html", "@if (post.phase === phases.Live) {}\n"),
        ("services/migrations/importer.go", "post.Phase = \"live\"\n"),
        ("db/migrations/001_first.go", "post.Phase = \"live\"\n"),
        ("package-lock.json", "{ \"live\": 1 }\n"),
    ];
    let mut left = places(&check(&registry("owners: [a.ts::Phase]"), &files)["left"]);
    left.sort();
    assert_eq!(left, ["a.html:1", "a.py:1", "a.py:5", "a.ts:2", "services/migrations/importer.go:1"]);
}

#[test]
fn a_slot_may_pass_on_the_alias_past_a_test() {
    let code = "def show(phase):\n    page.phase = phase\n\n\ndef route(post):\n    if post.phase != '‹live|on_air›':\n        show(post.phase)\n";
    check(&registry("persisted: true"), &[("a.py", code)]);
}

#[test]
fn a_vocabulary_that_takes_the_value_from_the_owner_must_be_a_subset() {
    let code = "from enum import StrEnum\nfrom typing import Literal\nclass Phase(StrEnum):\n    DRAFT = 'draft'\n    \
                LIVE = 'live'\n    DONE = 'done'\nSeen = Literal[Phase.LIVE, Phase.DONE]\npost.phase = Phase.DONE\n";
    let both = registry("owners: [a.py::Phase]") + "  seen: { values: [live, done], owners: [a.py::Seen] }\n";
    let project = Project::new(&[(YAML, &both), ("a.py", code)]);
    is_refused(&project, "phase.live", "on_air", "a `subset` of the other");
    project.edit(YAML, "values: [live, done]", "subset: { of: phase, without: [draft] }");
    assert_eq!(places(&renamed(&project, "phase.live", "on_air")["findings"]), [""; 0]);
}
