//! `vocable diff`.

use serde_json::{Value, json};

use crate::*;

pub fn changes(project: &Project) -> Vec<Value> {
    let output = project.run(&["diff", "--base", "main", "--format", "json"]);
    assert_eq!((output.status, &output.json()["schema_version"]), (0, &json!(1)));
    items(&output.json()["changes"]).to_vec()
}

fn sites(change: &Value) -> Vec<String> {
    let site = |it: &Value| {
        format!("{}::{}{}", text(&it["path"]), text(&it["symbol"]), if it["must_change"] == true { "!" } else { "" })
    };
    items(&change["sites"]).iter().map(site).collect()
}

#[test]
fn no_change() {
    let project = blog();
    assert_eq!(changes(&project), [Value::Null; 0]);
    assert!(project.run(&["diff", "--base", "main"]).stdout.starts_with("The registry has not changed since "));
}

#[test]
fn a_new_value_lists_the_code_that_must_learn_it() {
    let project = blog();
    project.write("app/sort.py", "def rank(post):\n    return 1 if post.phase in ('draft', 'live') else 2\n");
    project.edit(YAML, "      done:", "      done:\n      paused:");
    let [change] = &changes(&project)[..] else { panic!() };
    assert_eq!(change["key"], json!(["vocabularies", "phase", "values", "paused"]));
    assert_eq!(
        (&change["kind"], &change["breaks"], &change["loosens"]),
        (&json!("added"), &json!(["readers"]), &Value::Null)
    );
    assert_eq!(sites(change), ["app/models.py::Phase!", "web/badge.ts::colour!", "app/sort.py::rank"]);
    let output = project.run(&["diff", "--base", "main"]).stdout;
    let shown = vocable_tests::blocks("docs/gate.md", "text").remove(1);
    assert!(output.starts_with(&shown), "{output}");
}

#[test]
fn a_lost_value_breaks_source_and_what_is_stored() {
    let project = blog();
    project.edit(YAML, "[small, large]", "[large]");
    project.edit(YAML, "      live:\n", "");
    let changes = changes(&project);
    let of = |value: &str| changes.iter().find(|it| it["key"][3] == value).unwrap();
    assert_eq!((&of("live")["breaks"], &of("small")["breaks"]), (&json!(["source"]), &json!(["source", "data"])));
    assert_eq!(sites(of("small")), ["app/queue.py::resize!"]);
    assert!(project.run(&["diff", "--base", "main"]).stdout.contains("breaks source and stored data"));
}

#[test]
fn a_dropped_slot_lists_what_is_no_longer_checked() {
    let project = blog();
    project.edit(YAML, "      - { returns: app/queue.py::next_phase }\n", "");
    let [change] = &changes(&project)[..] else { panic!() };
    assert_eq!((&change["kind"], &change["loosens"]), (&json!("removed"), &json!("the code is still there")));
    assert_eq!(sites(change), ["app/queue.py::next_phase"]);
}

/// What a change of a record's fields, and a new value, break where the base generates `targets`.
fn breaks(targets: &str) -> Vec<String> {
    let project = blog();
    let more = format!(
        "  tone: {{ values: [calm] }}\nrecords:\n  note:\n    fields:\n      body: string\ngenerate: [{targets}]\nfloors:"
    );
    project.edit(YAML, "floors:", &more);
    project.run(&["generate"]);
    as_base(&project);
    project.edit(YAML, "body: string", "body: string\n      by: string\n      at: { type: int, optional: true }");
    project.edit(YAML, "[calm]", "[calm, loud]");
    changes(&project).iter().map(|it| format!("{} {}", text(&it["key"][3]), it["breaks"]).replace('"', "")).collect()
}

#[test]
fn a_new_value_or_field_breaks_old_readers_unless_they_are_tolerant() {
    let (strict, tolerant) =
        ("{ language: python, path: a.py }", "{ language: typescript, path: b.ts, tolerant: true }");
    let broken = ["loud [readers]", "by [source,data,readers]", "at [readers]"];
    assert_eq!(breaks(""), broken);
    assert_eq!(breaks(&format!("{strict}, {tolerant}")), broken);
    assert_eq!(breaks(tolerant), ["loud []", "by [source,data]", "at []"]);
}
