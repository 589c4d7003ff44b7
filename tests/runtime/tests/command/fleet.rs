//! Many loops on one store.

use std::collections::BTreeSet;

use crate::*;

/// Sixteen agents go through 200 goals of 25 todos in pairs, so that they meet on goals as well as on the store.
fn no_host_runs_twice(kind: Kind) {
    let shell = Shell(Place::new(kind));
    let mut runtime = shell.runtime();
    for goal in (0..200).map(|number| format!("g{number}")) {
        runtime.create_goal(&goal, CreateGoal::new()).unwrap();
        runtime.import_todos(&goal, "plan", "plan", &"work\n".repeat(25)).unwrap();
    }
    each(0..16, |agent| {
        for goal in (agent / 2..200).step_by(8) {
            let output = shell
                .run(&format!("loop g{goal} --agent a{agent} -- sh -c 'read -r envelope; echo \"$envelope\" >> runs'"));
            assert_eq!(output.status, 0, "{}{}", output.stdout, output.stderr);
        }
    });
    let runs: Vec<Envelope> = shell.lines("runs").iter().map(|line| serde_json::from_str(line).unwrap()).collect();
    let todos: BTreeSet<_> = runs.iter().map(|run| (&run.goal, &run.todo.id)).collect();
    assert_eq!((runs.len(), todos.len(), &shell.ok("audit")["ok"]), (5000, 5000, &json!(true)));
}

#[test]
fn on_sqlite_16_loops_run_5000_hosts_once_each() {
    no_host_runs_twice(Kind::Sqlite);
}

#[test]
fn on_postgres_16_loops_run_5000_hosts_once_each() {
    no_host_runs_twice(Kind::Postgres);
}
