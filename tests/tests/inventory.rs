//! `vocable inventory`, which needs no registry.

use serde_json::{Value, json};
use vocable_tests::{Project, items, text};

fn project(files: &[(&str, &str)]) -> Project {
    let project = Project::empty();
    files.iter().for_each(|(path, text)| project.write(path, text));
    project
}

fn inventory(files: &[(&str, &str)]) -> Value {
    let output = project(files).run(&["inventory", "--format", "json"]);
    assert_eq!(output.status, 0, "{}", output.stderr);
    output.json()
}

/// Each twin, as its symbols and then its differences.
fn twins(files: &[(&str, &str)]) -> Vec<String> {
    let words = |list: &Value| items(list).iter().map(text).collect::<Vec<_>>().join(" ");
    let line = |it: &Value| format!("{} | {}", words(&it["symbols"]), words(&it["differences"]));
    items(&inventory(files)["twins"]).iter().map(line).collect()
}

const ROLES: [(&str, &str); 3] = [
    ("api/roles.py", "from typing import Literal\nRole = Literal['user', 'system', 'tool']\n"),
    ("sdk/role.rs", "#[derive(serde::Serialize)]\n#[serde(rename_all = \"snake_case\")]\nenum Role { User, System }\n"),
    ("web/role.ts", "export type Role = 'user' | 'system' | 'tool';\n"),
];

#[test]
fn drift_comes_first_and_says_who_lacks_what() {
    let agreeing = [
        ("api/a.py", "ALERT_LEVELS = ('info', 'page')\n"),
        ("web/a.ts", "export type AlertLevel = 'info' | 'page';\n"),
    ];
    let project = project(&[&agreeing[..], &ROLES[..]].concat());
    let drift = "drift: role (\"user\", \"system\", \"tool\")
  api/roles.py:2 Role
  sdk/role.rs:3 Role lacks \"tool\"
  web/role.ts:1 Role

";
    let summary = "Found 5 closed sets in 5 files. Twins: 1 drifting, 1 agreeing. Deliberate subsets: 0.\n";
    let (short, all) = (project.run(&["inventory"]), project.run(&["inventory", "--all"]));
    assert!(short.stdout.starts_with(&format!("{drift}{summary}")), "{}", short.stdout);
    assert!(all.stdout.starts_with(&format!("{drift}agree: alert_level")), "{}", all.stdout);
    assert_eq!((short.status, all.status), (0, 0));
}

#[test]
fn json_lists_each_set_with_its_place() {
    let report = inventory(&ROLES);
    let set = json!({ "symbol": "sdk/role.rs::Role", "language": "rust", "file": "sdk/role.rs", "line": 3, "values": ["user", "system"] });
    assert_eq!((&report["schema_version"], &report["sets"][1]), (&json!(1), &set));
    assert_eq!(twins(&ROLES), ["api/roles.py::Role sdk/role.rs::Role web/role.ts::Role | tool"]);
}

#[test]
fn common_values_alone_make_no_twin() {
    let priority = ("a.py", "from typing import Literal\nPriority = Literal['low', 'medium', 'high']\n");
    assert!(twins(&[priority, ("b.ts", "export type Volume = 'low' | 'medium' | 'high';\n")]).is_empty());
    let field = ("b.ts", "export interface Ticket { priority: 'low' | 'medium' | 'high' }\n");
    assert_eq!(twins(&[priority, field]), ["a.py::Priority b.ts::Ticket.priority | "]);
}

#[test]
fn a_table_that_lacks_a_key_has_drifted_unless_it_has_a_fallback() {
    let status = ("status.ts", "export type OrderStatus = 'open' | 'paid' | 'sent' | 'lost';\n");
    let table = "const ORDER_STATUS_LABELS = { open: 'Is open', paid: 'Was paid', sent: 'On its way' };\n";
    let [bare, guarded] =
        ["", " ?? 'Other'"].map(|it| format!("{table}export const label = (it) => ORDER_STATUS_LABELS[it]{it};\n"));
    assert_eq!(twins(&[status, ("label.ts", &bare)]), ["label.ts::ORDER_STATUS_LABELS status.ts::OrderStatus | lost"]);
    assert!(twins(&[status, ("label.ts", &guarded)]).is_empty());
}

#[test]
fn a_table_of_labels_is_read_by_its_keys() {
    let window = ("window.py", "from typing import Literal\nLimitWindow = Literal['daily', 'weekly', 'monthly']\n");
    let labels = "export const LIMIT_WINDOW_LABELS = { daily: 'Daily', weekly: 'Weekly', monthly: 'Monthly' };\n";
    assert_eq!(twins(&[window, ("labels.ts", labels)]), ["labels.ts::LIMIT_WINDOW_LABELS window.py::LimitWindow | "]);
}

#[test]
fn a_set_that_is_made_from_another_is_a_subset() {
    let code = "from enum import StrEnum
class Status(StrEnum):
    OPEN = 'open'
    PAID = 'paid'
    LOST = 'lost'
FINAL = {Status.PAID, Status.LOST}
";
    let report = inventory(&[("a.py", code)]);
    assert_eq!(report["subsets"], json!([{ "symbol": "a.py::FINAL", "of": "a.py::Status" }]));
    assert_eq!(report["twins"], json!([]));
}

#[test]
fn a_value_cannot_write_to_the_terminal() {
    let output = project(&[("a.py", "MODES = ('fast\\x1b[2J', 'slow')\n")]).run(&["inventory"]);
    assert!(output.stdout.contains("slow") && !output.stdout.contains('\x1b'), "{}", output.stdout);
}

#[test]
fn a_table_of_characters_is_no_set() {
    let report = inventory(&[
        ("a.rs", "const GREEK: &[(char, char)] = &[('α', 'ω'), ('Α', 'Ω')];\n"),
        ("b.py", "SIZES = ('S', 'M')\n"),
    ]);
    assert_eq!(items(&report["sets"]).iter().map(|it| text(&it["symbol"])).collect::<Vec<_>>(), ["b.py::SIZES"]);
}

#[test]
fn the_settings_of_sibling_classes_are_no_twins() {
    let class = |name| format!("class {name}:\n    BASE_HEADERS = {{'Accept': 'a/b', 'User-Agent': '{name}'}}\n");
    assert!(twins(&[("auth.py", &(class("Plain") + &class("Azure")))]).is_empty());
}
