//! With no registry: the check, and `new-drift` under `--base`.

use vocable_tests::{Project, items, text};

const FILES: [(&str, &str); 6] = [
    (
        "api/orders.py",
        "from enum import StrEnum\n\nclass OrderStatus(StrEnum):\n    OPEN = 'open'\n    PAID = 'paid'\n    LOST = 'lost'\n",
    ),
    ("api/forms.py", "VALID_ORDER_STATUSES = {'open', 'paid', 'lost'}\n"),
    ("db/migrations/001_init.sql", "CREATE TYPE order_status AS ENUM ('open', 'paid', 'lost');\n"),
    ("web/order.ts", "export type OrderStatus = 'open' | 'paid' | 'lost';\n"),
    (
        "web/badge.ts",
        "import { t } from 'i18next';\nimport type { OrderStatus } from './order';\n\
         export const ORDER_STATUS_TONES = { open: 1, paid: 2, lost: 3 };\n\
         export const label = (status: OrderStatus) => t(`order.status.${status}`);\n",
    ),
    ("web/locales/en.json", r#"{ "order": { "status": { "open": "Open", "paid": "Paid", "lost": "Lost" } } }"#),
];

fn shop() -> Project {
    let project = Project::empty();
    FILES.iter().for_each(|(path, text)| project.write(path, text));
    project.commit();
    project
}

/// Each finding of a check against the last commit, as its rule, path and value.
fn gate(project: &Project) -> Vec<String> {
    let output = project.run(&["--base", "HEAD", "--format", "json"]);
    assert!(output.status < 2, "{}", output.stderr);
    let line = |it: &serde_json::Value| {
        format!("{} {} {}", text(&it["rule"]), text(&it["path"]), it["value"].as_str().unwrap_or("-"))
    };
    items(&output.json()["findings"]).iter().map(line).collect()
}

fn add_to_python(project: &Project) {
    project.edit("api/orders.py", "    LOST = 'lost'\n", "    LOST = 'lost'\n    HELD = 'held'\n");
}

#[test]
fn the_summary_says_that_nothing_is_proved() {
    let project = shop();
    let output = project.run(&[]);
    assert!(output.status == 0 && output.stdout.contains("no registry, so nothing is proved"), "{}", output.stdout);
    project.write(
        "web/pay.ts",
        "import type { OrderStatus } from './order';\nexport const next: OrderStatus = 'payed';\n",
    );
    let report = project.run(&["--format", "json"]).json();
    let finding = &report["findings"][0];
    assert_eq!((text(&finding["vocabulary"]), &finding["inferred"]), ("order_status", &true.into()));
    assert_eq!((text(&finding["help"]), &report["coverage"]["sites"]), ("did you mean \"paid\"?", &0.into()));
}

#[test]
fn what_shows_that_a_registry_was_meant_stops_the_check() {
    let project = shop();
    assert_eq!(project.run(&["--registry", "semantics.yaml"]).status, 2);
    assert_eq!(project.run(&["--update-baseline"]).status, 2);
    project.write("semantics.baseline.json", r#"{ "schema_version": 1, "findings": [] }"#);
    let output = project.run(&[]);
    assert!(output.status == 2 && output.stderr.contains("has no registry beside it"), "{}", output.stderr);
    assert_eq!(Project::empty().run(&[]).status, 2);
}

#[test]
fn a_registry_without_the_key_infers_nothing() {
    let project = shop();
    project.write("semantics.yaml", "version: 1\n");
    project.commit();
    add_to_python(&project);
    project.write("web/pay.ts", "export const side: 'a' | 'b' = 'c';\n");
    assert!(gate(&project).is_empty());
}

#[test]
fn each_copy_that_did_not_follow_is_named() {
    let project = shop();
    project.edit("web/order.ts", "'lost'", "'lost' | 'held'");
    let copies = ["api/forms.py", "api/orders.py", "db/migrations/001_init.sql", "web/badge.ts", "web/locales/en.json"];
    assert_eq!(gate(&project), copies.map(|it| format!("new-drift {it} held")));
    let report = project.run(&["--base", "HEAD"]).stdout;
    assert!(report.contains("ALTER TYPE order_status ADD VALUE 'held'"), "{report}");

    add_to_python(&project);
    project.edit("api/forms.py", "'lost'", "'lost', 'held'");
    project.edit("web/badge.ts", "lost: 3", "lost: 3, held: 4");
    project.edit("web/locales/en.json", r#""lost": "Lost""#, r#""lost": "Lost", "held": "Held""#);
    project.write("db/migrations/002_held.sql", "ALTER TYPE order_status ADD VALUE 'held';\n");
    assert_eq!(gate(&project), [""; 0]);
}

#[test]
fn a_value_that_a_type_lost_is_stale_in_its_copies_but_not_in_the_database() {
    let project = shop();
    project.edit("api/orders.py", "    LOST = 'lost'\n", "");
    assert_eq!(
        gate(&project),
        ["api/forms.py", "web/badge.ts", "web/order.ts"].map(|it| format!("new-drift {it} lost"))
    );
}

#[test]
fn drift_that_the_base_had_is_not_new() {
    let project = shop();
    add_to_python(&project);
    project.write("web/pay.ts", "export const side: 'a' | 'b' = 'c';\n");
    project.commit();
    project.git(&["mv", "web/pay.ts", "web/payment.ts"]);
    project.edit("api/orders.py", "    HELD = 'held'\n", "    HELD = 'held'\n    SENT = 'sent'\n");
    let output = project.run(&["--base", "HEAD"]);
    assert!(output.status == 0 && output.stdout.contains("1 as at the merge base"), "{}", output.stdout);
    project.write("web/more.ts", "export const side: 'a' | 'b' = 'c';\n");
    assert_eq!(gate(&project).len(), 1);
}

#[test]
fn a_copy_is_followed_to_its_new_file() {
    let project = shop();
    project.git(&["mv", "api/forms.py", "api/validation.py"]);
    add_to_python(&project);
    assert!(gate(&project).contains(&"new-drift api/validation.py held".to_owned()));
}

#[test]
fn a_comment_on_either_twin_accepts_it_with_no_approval_and_never_goes_stale() {
    let project = shop();
    project.write("semantics.yaml", "version: 1\ninfer: true\n");
    project.commit();
    add_to_python(&project);
    let all = gate(&project).len();
    project.edit("web/order.ts", "export", "// vocable: ignore[new-drift] held orders are not shown\nexport");
    assert_eq!(gate(&project).len(), all - 1);
    project.edit("api/orders.py", "'held'", "'held'  # vocable: ignore[new-drift] only in memory");
    assert_eq!(gate(&project), [""; 0]);
    project.commit();
    assert_eq!((gate(&project).len(), project.run(&[]).status), (0, 0));
}

#[test]
fn two_things_with_the_same_values_may_part() {
    let project = Project::empty();
    project.write("roles.ts", "export type TeamRole = 'admin' | 'manager' | 'member' | 'billing_contact';\n");
    project.write("orgs.ts", "export type OrganisationRole = 'admin' | 'manager' | 'member' | 'billing_contact';\n");
    project.commit();
    project.edit("orgs.ts", "'admin'", "'owner' | 'admin'");
    assert_eq!(gate(&project), [""; 0]);
}

#[test]
fn to_delete_the_registry_or_its_key_loosens_policy() {
    let project = shop();
    project.write("semantics.yaml", "version: 1\n");
    project.commit();
    project.write("semantics.yaml", "version: 1\ninfer: true\n");
    assert_eq!(gate(&project), [""; 0]);
    project.commit();
    project.write("semantics.yaml", "version: 1\n");
    assert_eq!(gate(&project), ["loosened-policy semantics.yaml -"]);
    project.git(&["rm", "--force", "semantics.yaml"]);
    assert_eq!(gate(&project), ["loosened-policy semantics.yaml -"]);
    assert_eq!(project.run(&["--base", "HEAD", "--approve"]).status, 0);
}

#[test]
fn a_renamed_set_is_followed() {
    let project = shop();
    add_to_python(&project);
    project.edit("api/orders.py", "OrderStatus", "OrderState");
    assert!(gate(&project).contains(&"new-drift web/order.ts held".to_owned()));
}

#[test]
fn what_need_not_follow_is_not_named() {
    let project = shop();
    project.write("web/parcel.ts", "export type ParcelStatus = 'open' | 'paid' | 'lost';\n");
    project.edit("web/badge.ts", "TONES =", "TONES: Partial<Record<OrderStatus, number>> =");
    project.commit();
    add_to_python(&project);
    project.write("db/migrations/002_held.ts", "knex.raw(\"ALTER TYPE order_status ADD VALUE 'held'\");\n");
    assert_eq!(
        gate(&project),
        ["api/forms.py", "web/locales/en.json", "web/order.ts"].map(|it| format!("new-drift {it} held"))
    );
}

#[test]
fn a_new_migration_can_accept_that_it_goes_first() {
    let project = shop();
    let statement = "ALTER TYPE order_status ADD VALUE 'held';\n";
    project.write("db/migrations/002_held.sql", statement);
    assert!(gate(&project).contains(&"new-drift api/orders.py held".to_owned()));
    project.write(
        "db/migrations/002_held.sql",
        format!("-- vocable: ignore[new-drift] the code comes later\n{statement}"),
    );
    assert_eq!(gate(&project), [""; 0]);
}

#[test]
fn sqlalchemys_name_for_a_type_is_its_classs() {
    let project = Project::empty();
    project.write(FILES[0].0, FILES[0].1);
    let column = "sa.Column('status', sa.Enum('open', 'paid', 'lost', name='orderstatus'))";
    let head = "import sqlalchemy as sa\nfrom alembic import op\nrevision = 'a'\ndown_revision = None\n";
    project.write("alembic/versions/a.py", format!("{head}def upgrade():\n    op.create_table('orders', {column})\n"));
    project.commit();
    add_to_python(&project);
    assert_eq!(gate(&project), ["new-drift alembic/versions/a.py held"]);
}
