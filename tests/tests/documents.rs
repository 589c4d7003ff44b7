//! What each command knows of files that are not code, and what it says of bad ones.

use vocable_tests::{Project, items, text};

const MODEL: &str = "from enum import StrEnum

class Phase(StrEnum):
    DRAFT = 'draft'
    LIVE = 'live'
    DONE = 'done'

def publish(post):
    post.phase = Phase.LIVE
";
const TYPE: &str = "CREATE TYPE phase AS ENUM ('draft', 'live');";
const ADDED: &str = "ALTER TYPE phase ADD VALUE 'done';";

fn owned(owners: &str) -> Project {
    let registry =
        format!("version: 1\nvocabularies:\n  phase:\n    values: [draft, live, done]\n    owners: [{owners}]\n");
    Project::new(&[("semantics.yaml", &registry), ("main.py", "")])
}

#[test]
fn inventory_and_init_take_the_last_state_of_a_history() {
    let project = Project::empty();
    project.write("models.py", MODEL);
    project.write("db/migrations/1_a.sql", TYPE);
    project.write("db/migrations/2_b.sql", ADDED);
    project.write("api.yaml", "openapi: 3.1.0\ncomponents:\n  schemas:\n    Phase:\n      enum: [draft, live]\n");
    project.write("package-lock.json", "{ not JSON, and with no vocabulary");
    let report = project.run(&["inventory", "--format", "json"]).json();
    let mut sets =
        Vec::from_iter(items(&report["sets"]).iter().map(|it| (text(&it["symbol"]), items(&it["values"]).len())));
    sets.sort_unstable();
    let expected = [("api.yaml::components.schemas.Phase", 2), ("db/migrations::phase", 3), ("models.py::Phase", 3)];
    assert_eq!((sets, items(&report["unreadable"]).len()), (expected.to_vec(), 0));

    assert_eq!(project.run(&["init"]).status, 0);
    let (registry, explained) = (project.read("semantics.yaml"), project.run(&["explain", "phase"]).stdout);
    for (symbol, _) in expected {
        assert!(registry.contains(symbol), "{registry}");
        assert!(explained.contains(symbol.split("::").next().unwrap()), "{explained}");
    }
    assert_eq!(project.run(&[]).status, 0);
    project.write("db/migrations/3_c.sql", "ALTER TYPE phase ADD VALUE 'held';");
    assert_eq!(project.run(&[]).status, 1);
}

#[test]
fn the_base_is_read_from_its_commit() {
    let project = owned("db::phase");
    project.write("db/1_a.sql", TYPE);
    project.write("db/2_b.sql", ADDED);
    project.commit();
    project.edit("semantics.yaml", "done]", "done, held]");
    let diff = project.run(&["diff", "--base", "main"]);
    assert!(diff.stdout.contains("db/1_a.sql"), "{}{}", diff.stdout, diff.stderr);

    project.edit("semantics.yaml", "db::phase", "");
    assert_eq!([project.run(&[]).status, project.run(&["--base", "main"]).status], [0, 1]);

    project.edit("semantics.yaml", "done, held]", "done]");
    project.git(&["mv", "db", "schema"]);
    project.edit("semantics.yaml", "[]", "[schema::phase]");
    let moved = project.run(&["--base", "main"]);
    assert_eq!(moved.status, 0, "{}", moved.stdout);
}

#[test]
fn a_bad_file_is_named_with_its_cause() {
    let aliases: String = (1..40).map(|it| format!("a{it}: &a{it} [*a{0}, *a{0}]\n", it - 1)).collect();
    let nested = |open: &str, close: &str| open.repeat(50_000) + &close.repeat(50_000);
    for (path, content, words) in [
        ("a.json", "{\n\"Phase\": [\"draft\" \"live\"".to_owned(), "a.json:2"),
        ("a.yaml", "Phase:\n  - [draft\n".to_owned(), "a.yaml:"),
        ("a.proto", "syntax = \"proto3\";\nenum Phase { = }".to_owned(), "a.proto:2"),
        ("a.graphql", "\nenum Phase { draft ) }".to_owned(), "a.graphql:2"),
        ("a.go", "package a\ntype Phase string\nconst ( A Phase = = \"draft\" )".to_owned(), "a.go:3"),
        ("a.sql", "\nCREATE TYPE Phase AS ENUM ('draft".to_owned(), "a.sql:2"),
        ("a.sql", format!("CREATE TYPE Phase AS ENUM {};", nested("(", ")")), "a.sql:1"),
        ("a.json", nested("[", "]"), "a.json:1"),
        ("a.yaml", nested("[", "]"), "a.yaml:1"),
        ("a.yaml", format!("a0: &a0 [x]\n{aliases}"), "limit"),
        ("a.json", " ".repeat(9 << 20), "8 MiB"),
    ] {
        let project = owned(&format!("{path}::Phase"));
        project.write(path, content);
        let output = project.run(&["--format", "json"]);
        let is_named = output.stdout.contains("stale-entry") && output.stdout.contains(words);
        assert!(output.status == 1 && is_named, "{path}, {words}: {}{}", output.stdout, output.stderr);
    }
}
