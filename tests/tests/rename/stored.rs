//! The steps for stored data, taken in a real database.

use std::process::Command;

use vocable_tests::Output;

use crate::*;

/// The statement that a step has between backticks.
fn statement(report: &Value) -> &str {
    text(&report["steps"][0]).split("a migration with `").nth(1).unwrap().split('`').next().unwrap()
}

fn postgres(script: &str) -> String {
    let url = std::env::var("VOCABLE_TEST_POSTGRES").expect("run it under `tests/with-postgres`");
    let output = Output::of(Command::new("psql").args([&url, "-qAt", "-v", "ON_ERROR_STOP=1", "-c"]).arg(format!(
        "BEGIN; CREATE SCHEMA renamed{0}; SET LOCAL search_path = renamed{0}; {script} ROLLBACK;",
        script.len()
    )));
    assert_eq!(output.status, 0, "{script}\n{}", output.stderr);
    output.stdout
}

#[test]
fn the_printed_migration_runs_and_makes_the_check_clean() {
    let schemas = [
        (
            "phase",
            "CREATE TYPE phase AS ENUM ('draft', 'live', 'done'); CREATE TABLE posts (phase phase DEFAULT 'live');",
        ),
        ("posts.phase", "CREATE TABLE posts (phase text DEFAULT 'live' CHECK (phase IN ('draft', 'live', 'done')));"),
        (
            "posts.phase",
            "CREATE DOMAIN step AS text CHECK (VALUE IN ('draft', 'live', 'done')); CREATE TABLE posts (phase step DEFAULT 'live');",
        ),
    ];
    for (owner, schema) in schemas {
        let more = format!("persisted: true\nowners: [db/migrations::{owner}]");
        let files =
            [(YAML, &*registry(&more)), ("db/migrations/001.sql", schema), ("post.py", "post.phase = 'live'\n")];
        let project = Project::new(&files);
        project.commit();
        let report = renamed(&project, "phase.live", "on_air");
        assert_eq!((project.read("db/migrations/001.sql").as_str(), project.run(&[]).status), (schema, 1));
        let (step, insert) = (statement(&report), "INSERT INTO posts DEFAULT VALUES;");
        assert_eq!(
            postgres(&format!("{schema} {insert} {step} {insert} SELECT phase FROM posts;")),
            "on_air\non_air\n"
        );
        project.write("db/migrations/002.sql", step);
        let output = project.run(&["--base", "main"]);
        assert_eq!(output.status, 0, "{}", output.stdout);
    }
}

const MODEL: &str = "from enum import StrEnum\nfrom sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column\n\
    class Phase(StrEnum):\n    DRAFT = 'draft'\n    LIVE = 'live'\n    DONE = 'done'\n\
    class Base(DeclarativeBase): pass\n\
    class Post(Base):\n    __tablename__ = 'posts'\n    phase: Mapped[Phase] = mapped_column(default=Phase.DRAFT)\n";

#[test]
fn a_column_that_stores_names_needs_the_members_new_name() {
    let project = Project::new(&[(YAML, &registry("owners: [post.py::Phase]")), ("post.py", MODEL)]);
    let report = renamed(&project, "phase.live", "on_air");
    assert_eq!(statement(&report), r#"UPDATE "posts" SET "phase" = 'ON_AIR' WHERE "phase" = 'LIVE';"#);
}

#[test]
fn a_rust_enum_goes_on_reading_the_old_spelling() {
    let code = "#[derive(Deserialize)]\n#[serde(rename_all = \"snake_case\")]\npub enum Phase {\n    Draft,\n    \
                ‹Live|#[serde(alias = \"live\")]\n    OnAir›,\n    Done,\n}\npub struct Post { pub phase: Phase }\n\
                pub fn new() -> Post { Post { phase: Phase::Draft } }\n";
    let report = check(&registry("persisted: true\nowners: [src/lib.rs::Phase]"), &[("src/lib.rs", code)]);
    assert_eq!(places(&report["findings"]), [""; 0]);
}

#[test]
fn a_variant_whose_name_cannot_give_the_spelling_gets_an_attribute() {
    let code = "#[derive(Serialize)]\n#[serde(rename_all = \"lowercase\")]\npub enum Phase { Draft, Live, Done }\n";
    let project = Project::new(&[(YAML, &registry("owners: [src/lib.rs::Phase]")), ("src/lib.rs", code)]);
    renamed(&project, "phase.live", "on_air");
    assert!(project.read("src/lib.rs").contains("Draft, #[serde(rename = \"on_air\")] OnAir, Done"));
}

#[test]
fn so_does_one_whose_member_was_spelt_as_its_value() {
    let yaml = registry("owners: [post.py::Phase]").replace("live", "LIVE");
    let project = Project::new(&[(YAML, &yaml), ("post.py", &MODEL.replace("'live'", "'LIVE'"))]);
    let report = renamed(&project, "phase.LIVE", "OnAir");
    assert_eq!(statement(&report), r#"UPDATE "posts" SET "phase" = 'ON_AIR' WHERE "phase" = 'LIVE';"#);
}

#[test]
fn a_column_that_is_too_narrow_has_to_grow() {
    let code = "from django.db import models\nclass Post(models.Model):\n    \
                phase = models.CharField(max_length=5, choices=[('draft', 'A'), ('live', 'B'), ('done', 'C')])\n";
    let project = Project::new(&[(YAML, &registry("owners: [app/models.py::Post.phase]")), ("app/models.py", code)]);
    assert!(
        text(&renamed(&project, "phase.live", "on_air")["steps"][0]).ends_with("which holds 5 characters at most.")
    );
}

#[test]
fn a_type_that_adds_a_field_to_a_model_has_no_column() {
    let schema =
        "enum Phase {\n  draft\n  live\n  done\n}\nmodel Post {\n  phase Phase\n}\nmodel Blog {\n  id Int\n}\n";
    let code = "import { Blog, Phase } from '@prisma/client';\nexport type Shown = Blog & { phase: Phase };\n";
    let project =
        Project::new(&[(YAML, &registry("owners: [schema.prisma::Phase]")), ("schema.prisma", schema), ("a.ts", code)]);
    let report = renamed(&project, "phase.live", "on_air");
    assert_eq!((items(&report["steps"]).len(), statement(&report).contains("\"Post\"")), (1, true));
}
