//! `vocable init` leaves a check that passes today and fails on tomorrow's mistake.

use std::fs::read_to_string;

use serde_json::json;
use vocable_tests::Project;

const ORDERS: &str = "ORDER_STATUSES = ('pending', 'paid', 'canceled')

def settle(order, ok):
    order['status'] = 'paid' if ok else 'canceled'

def place():
    return {'status': 'pending'}
";

fn shop() -> Project {
    let project = Project::empty();
    project.write("shop/orders.py", ORDERS);
    project.write("health/probe.py", "def probe(up):\n    return {'status': 'green' if up else 'red'}\n");
    project.write("web/order.ts", "export type OrderStatus = 'pending' | 'paid';\n");
    project.write("web/node_modules/other/index.ts", "export type OrderStatus = 'pending' | 'paid' | 'held';\n");
    project
}

fn registry(project: &Project) -> String {
    read_to_string(project.root().join("semantics.yaml")).unwrap()
}

#[test]
fn the_check_passes_until_a_value_is_misspelt() {
    let project = shop();
    let report = project.run(&["init", "--format", "json"]).json();
    assert_eq!((&report["vocabularies"], &report["baselined"]), (&json!(["order_status"]), &json!(1)));
    assert_eq!(project.run(&[]).status, 0);
    let today = project.run(&["--no-baseline"]);
    assert!(today.status == 1 && today.stdout.contains("`OrderStatus` lacks \"canceled\""), "{}", today.stdout);

    project.write("shop/refunds.py", "def refund(order):\n    order['status'] = 'cancelled'\n");
    assert_eq!(project.findings(), ["shop/refunds.py:2 unregistered-value cancelled"]);
}

#[test]
fn a_common_field_is_a_slot_only_where_it_is_seen_to_be_one() {
    let project = shop();
    project.run(&["init"]);
    let text = registry(&project);
    assert!(text.contains("slots: [{ field: status, in: [shop] }]"), "{text}");
    assert!(!text.contains("node_modules") && !text.contains("held"), "{text}");
}

#[test]
fn the_floors_notice_code_that_left_the_slots() {
    let project = shop();
    project.run(&["init"]);
    project.write("shop/orders.py", ORDERS.replace("'status'", "'state'"));
    assert!(project.findings().iter().any(|it| it.contains("coverage-floor")), "{:?}", project.findings());
}

#[test]
fn it_never_replaces_a_file() {
    for name in ["semantics.yaml", "semantics/registry.yaml", "semantics.baseline.json"] {
        let project = shop();
        project.write(name, "mine");
        let output = project.run(&["init"]);
        assert!(output.status == 2 && output.stderr.contains("exists already"), "{}", output.stderr);
        assert_eq!(read_to_string(project.root().join(name)).unwrap(), "mine");
    }
}

#[test]
fn a_folder_with_no_code_gets_no_registry() {
    let project = Project::empty();
    let output = project.run(&["init"]);
    assert!(output.status == 2 && output.stderr.contains("no Python, TypeScript or Rust"), "{}", output.stderr);
    assert!(!project.root().join("semantics.yaml").exists());
}

#[test]
fn values_and_paths_stay_text_in_the_draft() {
    let project = Project::empty();
    let code = "from typing import Literal
Answer = Literal['null', '010', 'a: #b', 'é\"\\n]', '*x']
def reply() -> Answer:
    return '010'
";
    project.write("my app/[id], é.py", code);
    project.write("answer.ts", "export type Answer = 'null' | '010' | 'a: #b' | 'é\"\\n]' | '*x';\n");
    let output = project.run(&["init"]);
    assert_eq!((output.status, project.run(&["--no-baseline"]).status), (0, 0), "{}", output.stderr);
    let report = project.run(&["explain", "answer", "--format", "json"]).json();
    let values: Vec<_> = vocable_tests::items(&report["values"]).iter().map(|it| it["value"].clone()).collect();
    assert_eq!(values, ["null", "010", "a: #b", "é\"\n]", "*x"]);
}

#[test]
fn a_slot_leaves_out_a_table_that_is_about_its_field() {
    let project = Project::empty();
    project.write("shop/kinds.py", "REFUND_REASONS = ('late', 'broken')\n");
    project.write("web/kinds.ts", "export type RefundReason = 'late' | 'broken';\n");
    for (number, reason) in ["late", "broken"].iter().cycle().take(12).enumerate() {
        project.write(&format!("shop/refund_{number}.py"), format!("REFUND = {{'refund_reason': '{reason}'}}\n"));
    }
    project.write("cli/flags.py", "FLAGS = {key: flag for key, flag in [('refund_reason', '--why')]}\n");
    project.run(&["init"]);
    assert!(registry(&project).contains("{ field: refund_reason, in: [shop] }"), "{}", registry(&project));
    assert_eq!(project.run(&["--no-baseline"]).status, 0);
}

#[test]
fn it_registers_each_stored_set_and_leaves_the_others_inferred() {
    let project = Project::empty();
    let model = |it| {
        format!("class Row{it}(models.Model):\n    step = models.CharField(choices=[('a{it}', 'A'), ('b{it}', 'B')])\n")
    };
    project.write("models.py", format!("from django.db import models\n{}", String::from_iter((0..25).map(model))));
    project.write("button.ts", "export type Tone = 'calm' | 'loud';\n");
    let report = project.run(&["init", "--format", "json"]).json();
    assert_eq!(vocable_tests::items(&report["vocabularies"]).len(), 25);
    assert!(!registry(&project).contains("calm"), "{}", registry(&project));
    project.write("page.ts", "import type { Tone } from './button';\nexport const tone: Tone = 'shrill';\n");
    assert_eq!(project.findings(), ["page.ts:2 unregistered-value shrill"]);
}

#[test]
fn explain_lists_what_looks_like_a_vocabulary_outside_its_slots() {
    let project = shop();
    project.run(&["init"]);
    project.write("report/totals.py", "def is_done(row):\n    return row[3] in ('paid', 'canceled')\n");
    let outside = project.run(&["explain", "order_status", "--format", "json"]).json()["outside"].clone();
    assert_eq!(
        outside,
        json!([{ "path": "report/totals.py", "line": 2, "symbol": "is_done", "values": ["paid", "canceled"] }])
    );
}

#[test]
fn a_value_that_is_written_outside_the_slots_is_not_called_dead() {
    let dead = |more: &str| {
        let project = Project::empty();
        project.write("web/lane.ts", "export type Lane = 'fast' | 'slow' | 'bus' | 'bike';\n");
        let python = "from dataclasses import dataclass\nfrom enum import StrEnum\n\
                      class Lane(StrEnum):\n    FAST = 'fast'\n    SLOW = 'slow'\n    BUS = 'bus'\n    BIKE = 'bike'\n\
                      @dataclass\nclass Car:\n    lane: Lane\n\
                      CARS = [Car(lane=Lane.FAST), Car(lane=Lane.SLOW), Car(lane=Lane.BUS)]\n";
        project.write("api/lane.py", format!("{python}{more}"));
        project.run(&["init"]);
        project.run(&["--no-baseline"]).stdout.contains("nothing in the scan writes \"bike\"")
    };
    let elsewhere = "def sign(on):\n    return [{'type': Lane.BIKE}, {'type': 'stop'}, {'type': 'yield'}]\n";
    assert_eq!((dead(""), dead(elsewhere)), (true, false));
}

#[test]
fn a_folder_of_live_code_is_scanned_though_it_is_called_migrations() {
    let project = shop();
    project.write("shop/migrations/0001_initial.py", "order['status'] = 'cancelled'\n");
    project.write("shop/services/migrations/importer.py", "def load(order):\n    order['status'] = 'paid'\n");
    project.run(&["init"]);
    assert!(registry(&project).contains("exclude: [shop/migrations]"), "{}", registry(&project));
    project.edit("shop/services/migrations/importer.py", "'paid'", "'payed'");
    assert_eq!(project.findings(), ["shop/services/migrations/importer.py:2 unregistered-value payed"]);
}

#[test]
fn of_two_sets_with_the_same_values_a_field_goes_to_the_one_that_it_is_declared_with() {
    let project = Project::empty();
    let names = ["OrganisationMemberRole", "TeamMemberRole"];
    let sets = names.map(|it| format!("enum {it} {{\n  ADMIN\n  MANAGER\n  MEMBER\n}}\n"));
    let model = "model Group {\n  organisationRole OrganisationMemberRole\n  teamRole TeamMemberRole\n}\n";
    project.write("schema.prisma", sets.concat() + model);
    let types = names.map(|it| format!("CREATE TYPE \"{it}\" AS ENUM ('ADMIN', 'MANAGER', 'MEMBER');\n"));
    project.write("migrations/001.sql", types.concat());
    project.write(
        "app/groups.ts",
        "import { OrganisationMemberRole, TeamMemberRole } from '@prisma/client';\n\
         export const rows = [{ teamRole: TeamMemberRole.ADMIN }, { teamRole: TeamMemberRole.MEMBER }];\n\
         export const first = (role: OrganisationMemberRole) => ({ teamRole: OrganisationMemberRole.ADMIN, role });\n",
    );
    project.run(&["init"]);
    let text = registry(&project);
    let (organisation, team) = text.split_once("  team_member_role:").unwrap();
    assert!(!organisation.contains("field: teamRole") && team.contains("field: teamRole"), "{text}");
}
