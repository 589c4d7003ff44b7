//! What release 0.1 stored. `../../released` has stores that it wrote, and what it printed of them.

use std::path::Path;

use crate::*;

fn released(name: &str) -> PathBuf {
    vocable_tests::repository().join("tests/runtime/released").join(name)
}

pub fn copy(name: &str, to: &Path) {
    assert!(Command::new("cp").arg("-r").arg(released(name)).arg(to).status().unwrap().success());
}

fn printed(name: &str) -> Value {
    std::fs::read_to_string(released(name)).unwrap().parse().unwrap()
}

/// The release's tables in PostgreSQL, with the rows of its SQLite store.
fn in_postgres(shell: &Shell) {
    copy("state.db", &shell.0.path("old.db"));
    let (old, mut client) = (rusqlite::Connection::open(shell.0.path("old.db")).unwrap(), shell.0.postgres());
    let schema = "CREATE TABLE vocable_store (format bigint NOT NULL, identity text NOT NULL);
        CREATE TABLE vocable_commits (goal text, revision bigint, operation text NOT NULL, parent text NOT NULL,
            digest text NOT NULL, body text NOT NULL, PRIMARY KEY (goal, revision), UNIQUE (goal, operation));
        CREATE TABLE vocable_goals (goal text PRIMARY KEY);
        CREATE TABLE vocable_checkpoints (goal text PRIMARY KEY, revision bigint NOT NULL, digest text NOT NULL, state text NOT NULL);";
    let inserts = "SELECT format('INSERT INTO vocable_store VALUES (1, %Q);', identity) FROM store
        UNION ALL SELECT format('INSERT INTO vocable_goals VALUES (%Q);', name) FROM goals
        UNION ALL SELECT format('INSERT INTO vocable_checkpoints VALUES (%Q, %d, %Q, %Q);', goal, revision, digest, state) FROM checkpoints
        UNION ALL SELECT format('INSERT INTO vocable_commits VALUES (%Q, %d, %Q, %Q, %Q, %Q);',
            name, id - (number << 40), operation, parent, digest, body) FROM goals JOIN commits ON id >> 40 = number";
    let inserts: String = old
        .prepare(inserts)
        .unwrap()
        .query_map([], |row| row.get::<_, String>(0))
        .unwrap()
        .map(Result::unwrap)
        .collect();
    client.batch_execute(&format!("{schema}{inserts}")).unwrap();
}

#[test]
fn store_1_opens_whole_and_replays_before_and_after_its_upgrade() {
    each(vocable_runtime_tests::place::KINDS, |kind| {
        let shell = Shell(Place::new(kind));
        match kind {
            Kind::Sqlite => std::fs::create_dir(shell.0.path("store"))
                .map(|()| copy("state.db", &shell.0.path("store/state.db")))
                .unwrap(),
            Kind::File => copy("files", &shell.0.path("store")),
            Kind::Postgres => in_postgres(&shell),
        }
        let first = shell.ok("audit");
        assert!(kind == Kind::File || first == printed("audit.json"), "{first}");
        for round in ["upgrade", "after"] {
            for (goal, todos) in printed("todos.json").as_object().unwrap() {
                let found = shell.ok(&format!("todo list '{goal}' --all"));
                let timeless = |it: &Value| {
                    items(&it["todos"])
                        .iter()
                        .map(|todo| (todo["id"].clone(), todo["status"].clone()))
                        .collect::<Vec<_>>()
                };
                assert!(
                    if kind == Kind::File { timeless(&found) == timeless(todos) } else { found == *todos },
                    "{goal}: {found}"
                );
            }
            assert_eq!(
                shell.ok("--op add-failing todo add main failing --priority p2 --note 'a note'")["replayed"],
                true
            );
            assert_eq!(shell.ok("turn run main --agent ada --turn completed -- false")["replayed"], true);
            assert_eq!(shell.ok("status --all")["ok"], true);
            assert_eq!(shell.ok("turn show main --agent ada --turn completed")["record"]["result_kind"], "completed");
            assert_eq!(shell.ok("turn prune main")["pruned"], 0);
            for goal in printed("todos.json").as_object().unwrap().keys() {
                let settled = shell.run(&format!("history '{goal}' --all")).stdout.matches(" ended its turn ").count();
                let listed = shell.ok(&format!("turn list '{goal}' --all"));
                assert_eq!(items(&listed["records"]).len(), settled + items(&listed["turns"]).len(), "{goal}");
            }
            let audit = shell.ok("audit");
            assert!(items(&first["goals"]).iter().all(|goal| items(&audit["goals"]).contains(goal)));
            shell.ok(&format!("goal create {round}"));
        }
        for line in ["goal update main --clear slots", "goal resume main", "todo add main new"] {
            shell.ok(line);
        }
        assert_eq!(shell.ok("turn run main --agent ada --turn new -- echo hi")["result_kind"], "completed");
        assert_eq!(shell.ok("turn show main --agent ada --turn new")["record"]["runs"][0]["output"], "hi\n");
        assert_eq!(shell.ok("audit")["ok"], true);
    });
}

#[test]
fn what_the_release_imported_is_not_imported_again_and_its_view_follows_the_project() {
    let shell = Shell(Place::new(Kind::Sqlite));
    std::fs::create_dir_all(shell.0.path("store")).and_then(|()| std::fs::create_dir(shell.0.path("notes"))).unwrap();
    copy("imported.db", &shell.0.path("store/state.db"));
    let ticked = imports::PLAN.replace("  - [ ] Write tests", "  - [x] Write tests");
    shell.write("plan.md", &format!("{ticked}\n## Later\n\n- [ ] Write tests\n"));
    for added in [1, 0] {
        assert_eq!(shell.ok("todo import g plan.md")["added"], added);
    }
    shell.exits(1, "repair run g");
    copy("view.md", &shell.0.path("notes/GOAL.md"));
    shell.ok("repair run g");
    assert!(shell.lines("notes/GOAL.md").concat().contains("Write tests"));
}

#[test]
fn a_gate_that_the_release_opened_for_one_todo_covers_that_todo() {
    let shell = Shell(Place::new(Kind::File));
    copy("files", &shell.0.path("store"));
    assert!(shell.run("gate list gates").stdout.contains("pay (no) (for t2 only)"));
    assert_eq!(shell.ok("todo add gates later --requires spend:gpu")["todo"]["obstacle"], "missing_gate");
}
