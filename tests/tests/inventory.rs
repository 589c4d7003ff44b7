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
    let set = json!({ "symbol": "sdk/role.rs::Role", "kind": "definition", "language": "rust", "file": "sdk/role.rs", "line": 3, "values": ["user", "system"] });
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

#[test]
fn drift_that_does_harm_comes_first_with_both_places() {
    let files = [
        ("a/level.py", "from typing import Literal\nAlertLevel = Literal['info', 'warn', 'page']\n"),
        ("a/level.ts", "export type AlertLevel = 'info' | 'warn';\n"),
        (
            "b/job.py",
            "from typing import Literal\nJobState = Literal['idle', 'busy', 'stuck']\nclass Job:\n    state: JobState\n\
             def watch(job: Job):\n    job.state = 'stuck'\n",
        ),
        ("b/job.ts", "export type JobState = 'idle' | 'busy';\n"),
    ];
    let report = inventory(&files);
    let harm = json!({ "value": "stuck", "writer": { "file": "b/job.py", "line": 6 }, "reader": { "file": "b/job.ts", "line": 1 } });
    assert_eq!((&report["twins"][0]["harm"], &report["twins"][1]["harm"]), (&harm, &Value::Null));
    let shown = project(&files).run(&["inventory"]).stdout;
    assert!(
        shown.starts_with("drift: job_state") && shown.contains("harm: \"stuck\" is written at b/job.py:6"),
        "{shown}"
    );
}

#[test]
fn a_tagged_enum_is_a_twin_of_its_discriminated_union() {
    let rust = "#[derive(serde::Serialize)]\n#[serde(tag = \"op\", rename_all = \"snake_case\")]\n\
                pub enum ClientMessage { Join { id: u32 }, Leave, Kick { id: u32 } }\n";
    let union = "export type ClientMessage = { op: 'join'; id: number } | { op: 'leave' };\n";
    assert_eq!(twins(&[("a.rs", rust), ("b.ts", union)]), ["a.rs::ClientMessage b.ts::ClientMessage.op | kick"]);
}

#[test]
fn a_union_that_takes_any_string_is_still_a_twin() {
    let python = ("a.py", "from typing import Literal\nJobState = Literal['idle', 'busy', 'stuck']\n");
    for rest in ["string", "(string & {})"] {
        let open = format!("export type JobState = 'idle' | 'busy' | {rest};\n");
        assert_eq!(twins(&[python, ("b.ts", &open)]), ["a.py::JobState b.ts::JobState | stuck"]);
    }
}

#[test]
fn a_parser_drifts_if_it_has_another_spelling_than_serde() {
    let code = |attribute: &str| {
        format!(
            "#[derive(serde::Serialize)]\n{attribute}pub enum Level {{ Debug, Info }}\nimpl std::str::FromStr for Level {{\n\
             type Err = ();\nfn from_str(text: &str) -> Result<Self, ()> {{\n\
             match text {{ \"debug\" => Ok(Self::Debug), \"info\" => Ok(Self::Info), _ => Err(()) }}\n}}\n}}\n"
        )
    };
    assert_eq!(twins(&[("a.rs", &code(""))]), ["a.rs::Level a.rs::Level.from_str | Debug Info debug info"]);
    assert_eq!(twins(&[("a.rs", &code("#[serde(rename_all = \"lowercase\")]\n"))]), [""; 0]);
}

#[test]
fn a_catch_all_is_no_difference() {
    let rust = "#[derive(serde::Deserialize)]\n#[serde(rename_all = \"snake_case\")]\n\
                pub enum JobState { Idle, Busy, #[serde(other)] Unknown }\n";
    let union = "export type JobState = 'idle' | 'busy';\n";
    assert_eq!(twins(&[("a.rs", rust), ("b.ts", union)]), ["a.rs::JobState b.ts::JobState | "]);
}

#[test]
fn styling_menus_and_the_types_of_single_pages_are_no_drift() {
    let pairs = [
        ["export type ButtonSize = 'sm' | 'md' | 'lg' | 'xl';\n", "export type ButtonSize = 'sm' | 'md' | 'lg';\n"],
        ["type Tab = 'members' | 'roles' | 'audit' | 'keys';\n", "type Tab = 'members' | 'roles' | 'audit';\n"],
        [
            "export type SortOrder = 'newest' | 'oldest' | 'name' | 'size';\n",
            "export const SORT_ORDERS = [{ value: 'newest', label: 'New' }, { value: 'oldest', label: 'Old' }, { value: 'name', label: 'A to Z' }];\n",
        ],
    ];
    for [one, other] in pairs {
        assert_eq!(twins(&[("a.ts", one), ("b.ts", other)]), [""; 0], "{one}");
    }
}

#[test]
fn the_arguments_of_a_function_are_compared_with_a_set_of_its_name() {
    let files = [
        ("a.py", "from typing import Literal\nAuditTopic = Literal['login', 'logout', 'export']\n"),
        ("b.ts", "import { sendTopic } from 'bus';\nsendTopic('login');\nsendTopic('logout');\nsendTopic('purge');\n"),
    ];
    assert_eq!(twins(&files), ["a.py::AuditTopic b.ts::sendTopic | purge"]);
    assert_eq!(inventory(&files)["sets"][1]["kind"], "writes");
}

#[test]
fn a_file_that_is_kept_as_it_was_is_no_stale_copy() {
    let events = |more: &str| format!("export const PAYMENT_EVENTS = ['paid', 'refunded', 'disputed'{more}];\n");
    let of = |one: &str, other: &str| twins(&[(one, &events("")), (other, &events(", 'voided'"))]).len();
    assert_eq!((of("hook-old.ts", "hook.ts"), of("api/v1/hook.ts", "api/v2/hook.ts")), (0, 0));
    assert_eq!((of("folder.ts", "hook.ts"), of("api/v1/hook.ts", "lib/hook.ts")), (1, 1));
}

#[test]
fn a_mapping_that_spreads_an_enum_extends_it() {
    let files = [
        ("migrations/001.sql", "CREATE TYPE \"JobState\" AS ENUM ('IDLE', 'BUSY', 'DONE', 'LOST');\n"),
        ("a.ts", "export const JobState = { IDLE: 'IDLE', BUSY: 'BUSY', DONE: 'DONE', LOST: 'LOST' } as const;\n"),
        (
            "b.ts",
            "import { JobState } from './a';\nexport const WiderJobState = { ...JobState, ALL: 'ALL' } as const;\n",
        ),
    ];
    assert_eq!(twins(&files), ["a.ts::JobState migrations::JobState | "]);
}

#[test]
fn a_label_in_a_prop_is_no_drift_and_another_word_is() {
    let files = |word: &str| {
        let page = format!(
            "import {{ Plan }} from './plan';\nfunction Badge(props: {{ plan: string }}) {{ return <b>{{props.plan}}</b>; }}\n\
             export const Page = () => <><Badge plan={{Plan.Team}} /><Badge plan=\"{word}\" /></>;\n"
        );
        twins(&[("plan.ts", "export enum Plan { Pro = 'Pro', Team = 'Team' }\n"), ("page.tsx", &page)]).len()
    };
    assert_eq!((files("pro"), files("gold")), (0, 1));
}

#[test]
fn a_word_that_a_name_repeats_tells_it_from_another() {
    let python = "from typing import Literal\nUserUserGrant = Literal['read', 'write', 'share']\n\
                  UserGrant = Literal['read', 'write', 'share', 'audit']\n";
    let wide = "export type UserGrant = 'read' | 'write' | 'share' | 'audit';\n";
    let narrow = "export type UserUserGrant = 'read' | 'write' | 'share';\n";
    let all = twins(&[("a.py", python), ("b.ts", wide), ("c.ts", narrow)]);
    assert_eq!(all, ["a.py::UserUserGrant c.ts::UserUserGrant | ", "a.py::UserGrant b.ts::UserGrant | "]);
}

#[test]
fn each_list_has_its_own_keys_to_sort_by() {
    let python = "from typing import Literal\nclass Invoices:\n    FIELD: Literal['created', 'updated', 'name']\n";
    let query = "export interface Members { FIELD: 'created' | 'updated' | 'name' | 'joined' }\n";
    let of =
        |field| twins(&[("a.py", &python.replace("FIELD", field)), ("b.ts", &query.replace("FIELD", field))]).len();
    assert_eq!((of("sort_by"), of("badge_source")), (0, 1));
}

#[test]
fn one_write_of_several_strays_is_listed_once() {
    let code = "from django.db import models\nclass Job(models.Model):\n    \
                lane = models.CharField(choices=[('fast', 'F'), ('slow', 'S')])\n\
                def run(lane):\n    Job.objects.create(lane=lane)\n\
                run('fast'), run('slow'), run('bus'), run('bike')\n";
    assert_eq!(twins(&[("a.py", code)]), ["a.py::Job.lane a.py::run | bike bus"]);
}
