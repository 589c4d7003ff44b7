//! An invalid registry is refused, with every error at its place.

use vocable_tests::{Project, items};

/// Each error as `line:column message (help)`.
fn errors(project: &Project) -> Vec<String> {
    let output = project.run(&[]);
    assert_eq!((output.status, output.stdout.as_str()), (2, ""), "{}", output.stderr);
    let one = |block: &str| {
        let after = |prefix| block.lines().find_map(|line| line.trim_start().strip_prefix(prefix));
        let place = after("--> ")?.trim_start_matches("semantics.yaml:");
        Some(format!(
            "{place} {}{}",
            after("error: ")?,
            after("= help: ").map_or(String::new(), |help| format!(" ({help})"))
        ))
    };
    output.stderr.split("\n\n").filter_map(one).collect()
}

#[track_caller]
fn refuses(registry: &str, expected: &[&str]) {
    let found = errors(&Project::new(&[("semantics.yaml", registry)]));
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (found, expected) in found.iter().zip(expected) {
        let (place, words) = expected.split_once(' ').unwrap();
        assert!(found.starts_with(&format!("{place} ")) && found.contains(words), "{found:?} is not {expected:?}");
    }
}

#[test]
fn all_errors_are_collected_with_the_nearest_name() {
    let registry = "\
version: 1
vocabularies:
  phase:
    values: [draft, draft]
    slot: []
  open: { subset: { of: phaze, without: [] } }
rules: { dead-valeu: warning }
";
    refuses(
        registry,
        &["4:21 twice", "5:5 did you mean `slots`?", "6:25 did you mean `phase`?", "7:10 did you mean `dead-value`?"],
    );
}

#[test]
fn a_duplicate_key_does_not_overwrite_the_first() {
    refuses("version: 1\nvocabularies:\n  a: { values: [x] }\n  a: { values: [y] }\n", &["4:3 twice"]);
}

#[test]
fn the_version_is_required_and_known() {
    refuses("vocabularies: {}\n", &["1:1 version"]);
    refuses("version: 7\nfuture_key: 1\n", &["1:10 7"]);
    refuses("", &["1:1 version"]);
}

#[test]
fn compositions_must_make_sense() {
    let start = "version: 1\nvocabularies:\n  a: { values: [x, y] }\n  b: { values: [y] }\n";
    refuses(&format!("{start}  c: {{ union: [a, b] }}\n"), &["5:19 y"]);
    refuses(&format!("{start}  c: {{ subset: {{ of: a, without: [z] }} }}\n"), &["5:35 z"]);
    refuses(&format!("{start}  c: {{ union: [a, c] }}\n"), &["5:19 itself"]);
    refuses(&format!("{start}  c: {{ values: [x], retired: [x] }}\n"), &["5:31 retired"]);
}

#[test]
fn a_projection_covers_every_value_once() {
    let start = "version: 1\nvocabularies:\n  a: { values: [x, y] }\n  b: { values: [z] }\nprojections:\n";
    refuses(&format!("{start}  p: {{ from: a, to: b, map: {{ x: z }} }}\n"), &["6:3 y"]);
    refuses(&format!("{start}  p: {{ from: a, to: b, map: {{ x: z, y: w }} }}\n"), &["6:40 w"]);
    refuses(&format!("{start}  p: {{ from: a, to: b, map: {{ x: z, y: z }}, rejects: [y] }}\n"), &["6:55 y"]);
}

#[test]
fn a_table_has_no_gap_and_no_hidden_row() {
    let with = |rows: &[&str]| {
        let start = "version: 1\nvocabularies:\n  a: { values: [x, y] }\ntables:\n  t:\n    \
                     inputs: { a: a, late: bool }\n    output: a\n    rows:\n";
        rows.iter().fold(start.to_owned(), |yaml, row| format!("{yaml}    - {{ {row} }}\n"))
    };
    let (one, two) = ("id: one, when: { a: x }, then: x", "id: two, when: { a: y, late: true }, then: y");
    refuses(&with(&[one, two]), &["5:3 { a: y, late: false }"]);
    let late = "id: late, when: { late: true }, then: x";
    refuses(&with(&[one, two, late, "id: rest, reject: No."]), &["11:13 hidden by `one`, `two`"]);
    refuses(&with(&["id: one, when: { lat: true }, then: z"]), &["9:26 did you mean `late`?", "9:45 no value `z`"]);
    refuses(&with(&["id: one, then: x, reject: No."]), &["9:7 exactly one"]);
    refuses(&with(&["id: one, then: { project: p, input: a }"]), &["9:35 projection `p`"]);
    refuses(&with(&[one, "id: one, then: y"]), &["10:13 twice"]);
}

#[test]
fn a_record_has_known_types_and_an_end() {
    let with = |fields: &str| format!("version: 1\nrecords:\n  r:\n    fields: {{ {fields} }}\n");
    refuses(&with("a: strng"), &["4:18 did you mean `string`?"]);
    refuses(&with("a: { list: int, map: int }"), &["4:18 exactly one"]);
    refuses(&with("a: { list: { type: int, optional: true } }"), &["4:26 only a field"]);
    refuses(&with("a: r"), &["3:3 without end"]);
}

#[test]
fn a_no_break_space_is_named() {
    refuses("version:\u{a0}1\nvocabularies:\n  a: { values: [x] }\n", &["2:13 line 1 has a no-break space"]);
}

#[test]
fn slots_and_symbols_have_a_form() {
    let with = |line: &str| format!("version: 1\nvocabularies:\n  a:\n    values: [x]\n    {line}\n");
    refuses("version: 1\nscan: { include: ['!old'] }\n", &["2:19 cannot be negated"]);
    refuses("version: 1\nscan:\n  include:\n    - **/*.py\n", &["4:7 in quotes"]);
    refuses(&with("owners: [models.py]"), &["5:14 path::Dotted.name"]);
    refuses(&with("owners: [../models.py::A]"), &["5:14 outside the root"]);
    refuses(&with("slots: [{ argument: to }]"), &["5:13 add `of: "]);
    refuses(&with("slots: [{ field: a, returns: m.py::f }]"), &["5:13 field"]);
}

#[test]
fn broken_yaml_is_located() {
    refuses("version: 1\nvocabularies:\n  a: { values: [x }\n", &["3:16 YAML"]);
    refuses(&format!("version: 1\ninclude: {}{}\n", "[".repeat(100), "]".repeat(100)), &["2:73 64"]);
    refuses("version: 1\nscan: &a { include: *a }\n", &["2:21 its own anchor"]);
    refuses("version: 1\nscan:\n\tinclude: [a]\n", &["3:2 tab"]);
    refuses("version: 1\nretired_fields: [a\0b]\n", &["2:19 YAML"]);
    refuses("version: 1\n\0rules: { dead-value: off }\n", &["2:1 YAML"]);
    refuses("version: 1\n# \0\nrules: { dead-value: off }\n", &["2:3 YAML"]);
}

#[test]
fn a_place_counts_characters_whatever_the_line_ends() {
    let registry = "version: 1\nvocabularies:\n  état: { values: [prêt, 完了,\tprêt] }\n";
    for end in ["\n", "\r\n", "\r"] {
        refuses(&format!("\u{feff}{}", registry.replace('\n', end)), &["3:30 `prêt` appears twice"]);
    }
    refuses("\u{feff}version: 7\n", &["1:10 7"]);

    let project = Project::empty();
    project.write("semantics.yaml", b"version: 1\r\n# \xc3\xa9t\xe9\r\n");
    assert_eq!(errors(&project), ["2:5 this is not UTF-8 (save the file as UTF-8)"]);
}

#[test]
fn anchors_merges_and_names_in_any_script_are_read() {
    let registry = "\u{feff}version: 1\r
vocabularies:\r
  état: &shared\r
    values:\t[prêt, 完了]\r
    slots: [{ field: état }]\r
  phase: { slots: [{ field: phase }], <<: *shared }\r
";
    let project = Project::new(&[("semantics.yaml", registry), ("a.py", "A = {'état': 'prêt', 'phase': '完了'}\n")]);
    assert_eq!(project.findings(), ["semantics.yaml:4 dead-value prêt", "semantics.yaml:4 dead-value 完了"]);
}

#[test]
fn included_files_add_to_the_registry() {
    let project = Project::new(&[
        ("semantics.yaml", "version: 1\ninclude: [parts/posts.yaml]\n"),
        ("parts/posts.yaml", "vocabularies:\n  phase: { values: [draft, live], slots: [{ field: phase }] }\n"),
        ("app.py", "ROW = {'phase': 'draft'}\n"),
    ]);
    assert_eq!(project.findings(), ["parts/posts.yaml:2 dead-value live"]);

    project.write("parts/posts.yaml", "include: [missing.yaml]\n");
    let found = errors(&project);
    assert!(found[0].starts_with("parts/posts.yaml:1:11 ") && found[0].contains("missing.yaml"), "{found:?}");
}

#[test]
fn the_schema_describes_the_keys_and_needs_no_registry() {
    let schema = Project::empty().run(&["schema"]).json();
    assert_eq!(schema["additionalProperties"], false);
    assert!(schema["properties"]["vocabularies"]["description"].is_string());
    assert_eq!(items(&schema["$defs"]["Level"]["enum"]), ["off", "warning", "error"]);
    assert!(schema["$defs"]["Slot"]["properties"]["in"].is_object());
}

#[test]
fn a_built_in_registry_is_generated_and_checked_where_it_is_used() {
    let registry = "version: 1\nuse: [agent]\ngenerate: [{ language: python, path: agent.py, only: [turn_result] }]\n";
    let host = "from agent import TurnResult\n\ndef work() -> TurnResult:\n    return {'kind': 'finished'}\n";
    let project = Project::new(&[("semantics.yaml", registry), ("host.py", host)]);
    assert_eq!(project.run(&["generate"]).status, 0);
    assert_eq!(project.findings(), ["host.py:4 unregistered-value finished"]);
    let coverage = &project.run(&["--format", "json"]).json()["coverage"]["vocabularies"];
    assert_eq!(coverage.as_object().unwrap().keys().collect::<Vec<_>>(), ["host_result_kind"]);
    refuses("version: 1\nuse: [agnet]\n", &["2:7 agent"]);
}

#[test]
fn a_clash_with_a_built_in_registry_is_shown_in_the_users_file() {
    let with = |name: &str| {
        let target = "generate: [{ language: python, path: a.py }]";
        format!("version: 1\nuse: [agent]\nvocabularies:\n  {name}: {{ values: [x] }}\n{target}\n")
    };
    refuses(&with("priority"), &["4:3 twice"]);
    refuses(&with("envelope"), &["4:3 twice"]);
    refuses(&with("string"), &["4:3 built-in type"]);
    refuses(&with("Envelope"), &["4:3 `envelope` (built in)"]);
}

#[test]
fn a_model_has_a_package_a_known_meaning_and_a_type_that_parses() {
    let with = |row: &str| format!("version: 1\nmodels:\n  - {row}\n");
    refuses(&with("{ name: retry, means: wraps }"), &["3:5 names no package"]);
    refuses(&with("{ name: a::b, means: retruns }"), &["3:26 returns"]);
    refuses(&with("{ name: a::b }"), &["3:5 one of `means`, `type` and `extends`"]);
    refuses(&with("{ name: a::b, means: decodes }"), &["3:5 go together"]);
    refuses(&with("{ name: a::b, type: '(T -> T' }"), &["3:25 this is not a type"]);
    refuses(&with(&format!("{{ name: a::b, type: '{}' }}", "list<".repeat(2000))), &["3:25 this is not a type"]);
}
