//! The bindings for each framework run in the real library, and the SQL in real databases.

use std::process::Command;

use vocable_tests::drivers::{python, succeeds};
use vocable_tests::{Project, blocks, repository};

/// Runs a file of `unittest` cases, which some versions of Python let pass if it has none.
#[track_caller]
fn passes(file: &str) {
    let report = python(&[file]).stderr;
    assert!(report.ends_with("\nOK\n") && !report.contains("Ran 0 tests"), "{report}");
}

#[test]
fn django() {
    passes("with_django.py");
}

#[test]
fn sqlalchemy_and_alembic() {
    passes("with_sqlalchemy.py");
}

#[test]
fn pydantic_and_fastapi() {
    passes("with_fastapi.py");
}

#[test]
fn sql() {
    passes("with_sql.py");
}

/// Which helpers and imports a module needs depends on its options and on what it holds.
#[test]
fn each_mix_of_options_has_what_it_uses_and_no_more() {
    let mut registry = "\
version: 1
vocabularies: { phase: { values: { draft: , live: { aliases: [public] } } } }
records: { bare: {}, note: { fields: { text: string } }, post: { fields: { phase: phase, views: { list: int } } } }
tables: { first: { inputs: { ready: bool }, output: phase, rows: [{ id: only, then: draft }] } }
generate:
"
    .to_owned();
    let options = ["tolerant", "django", "sqlalchemy", "pydantic"];
    for only in ["", "phase", "bare", "note", "post, first"] {
        let name = only.replace(", ", "_");
        for mix in 0..1 << options.len() {
            let chosen = options.iter().enumerate().filter(|(bit, _)| mix >> bit & 1 == 1);
            let chosen: String = chosen.map(|(_, option)| format!(", {option}: true")).collect();
            registry += &format!("  - {{ language: python, path: of_{name}_{mix}.py, only: [{only}]{chosen} }}\n");
        }
        for (mix, chosen) in ["tolerant: true", "zod: true", "tolerant: true, zod: true"].iter().enumerate() {
            registry +=
                &format!("  - {{ language: typescript, path: of_{name}_{mix}.ts, only: [{only}], {chosen} }}\n");
        }
    }
    let project = Project::new(&[
        ("semantics.yaml", &registry),
        (
            "tsconfig.json",
            &serde_json::json!({ "extends": repository().join("tests/lint/tsconfig.json"), "include": ["."] })
                .to_string(),
        ),
    ]);
    assert_eq!(project.run(&["generate"]).status, 0);
    let run = |program: &str, arguments: &[&str]| {
        succeeds(Command::new(repository().join(program)).args(arguments).current_dir(project.root()));
    };
    run("target/linters/bin/ruff", &["check", "--no-cache"]);
    run("target/linters/bin/python", &["-c", "import glob; [__import__(it[:-3]) for it in glob.glob('*.py')]"]);
    run("tests/lint/node_modules/.bin/tsc", &["--skipLibCheck"]);
}

#[test]
fn the_page_opens_with_a_registry_that_generates() {
    let project = Project::new(&[("semantics.yaml", &blocks("docs/frameworks.md", "yaml")[0])]);
    assert_eq!(project.run(&["generate"]).status, 0);
    assert!(project.read("db/semantics.sql").contains("IN ('pending', 'paid', 'canceled', 'cancelled')"));
}
