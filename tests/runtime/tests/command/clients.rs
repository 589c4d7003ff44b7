//! The Python and TypeScript clients, under real Python and Node. `tests/run` compiles the second.

use std::os::unix::fs::{PermissionsExt, symlink};

use vocable_tests::{blocks, repository};

use crate::*;

fn python(shell: &Shell, source: &str) -> Command {
    std::fs::write(shell.0.path("main.py"), source).unwrap();
    let mut command = shell.program("python3");
    command.args(["-B", "-W", "error", "main.py"]).env("PYTHONPATH", repository().join("runtime/hosts/python"));
    command
}

fn typescript(shell: &Shell, source: &str) -> Command {
    let package = repository().join("runtime/hosts/typescript");
    let mut command = shell.program("node");
    command.arg("main.mjs");
    if std::fs::create_dir(shell.0.path("node_modules")).is_err() {
        return command;
    }
    symlink(&package, shell.0.path("node_modules/vocable-runtime")).unwrap();
    symlink(package.join("node_modules/@types"), shell.0.path("node_modules/@types")).unwrap();
    std::fs::write(shell.0.path("main.mts"), source).unwrap();
    let mut tsc = shell.program(package.join("node_modules/.bin/tsc"));
    succeeds(tsc.args("--strict --skipLibCheck --target es2022 --module nodenext --types node main.mts".split(' ')));
    command
}

fn source(name: &str) -> String {
    std::fs::read_to_string(repository().join("tests/runtime/clients").join(name)).unwrap()
}

/// Commands that each take the turn `1` of `ada`, with a script for a host and a script for each effect.
pub const CLIENTS: [fn(&Shell) -> Command; 2] =
    [|shell| python(shell, &source("once.py")), |shell| typescript(shell, &source("once.mts"))];

#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let output = Output::of(command);
    assert_eq!(output.status, 0, "{}{}", output.stdout, output.stderr);
    output.stdout
}

#[test]
fn a_python_and_a_typescript_host_work_one_goal_together() {
    for kind in [Kind::Sqlite, Kind::Postgres] {
        let shell = Shell(Place::new(kind));
        shell.ok("goal create g");
        for flags in ["flaky --agent py", "flaky --agent ts", "publish --waits-on t1,t2 --requires publish:site"] {
            shell.ok(&format!("todo add g {flags}"));
        }
        (0..17).for_each(|_| drop(shell.ok("todo add g plain")));
        let hosts = [python(&shell, &source("together.py")), typescript(&shell, &source("together.mts"))];
        let hosts = hosts.map(|mut host| host.stdout(Stdio::piped()).spawn().unwrap());
        wait_for(|| shell.events(EventKind::TodoCompleted) == 19);
        assert_eq!(shell.ok("status")["attention_queue"]["items"][0]["status"], "gate_open");
        shell.ok("gate approve g g1");
        for host in hosts {
            let output = host.wait_with_output().unwrap();
            let said = String::from_utf8(output.stdout).unwrap();
            assert!(output.status.success() && said.matches("validation_failed repair\n").count() == 1, "{said}");
            assert!(said.contains("completed ") && said.ends_with("finished\n"), "{said}");
        }
        let (mut effects, mut runtime) = (shell.lines("effects"), shell.runtime());
        effects.sort_by_key(|todo| todo[1..].parse::<u32>().unwrap());
        assert_eq!(effects, (1..=20).map(|number| format!("t{number}")).collect::<Vec<_>>());
        let history = runtime.history("g", Default::default()).unwrap();
        assert_eq!(history.iter().filter(|entry| entry.command == CommandKind::Repair).count(), 1);
        assert_eq!((runtime.goal("g").unwrap().status, runtime.quota("g").unwrap().spent), (GoalStatus::Done, 20));
        runtime.audit("g").unwrap();
    }
}

/// Stands in for the binary. It leaves its pid, and if asked to, loses one reply and dies.
const WRAPPER: &str = r#"#!/bin/sh
echo $$ > pid
if rm lose-reply 2>/dev/null; then head -n 1 | vocable-runtime serve > /dev/null; exit 1; fi
exec vocable-runtime serve
"#;

fn withstands_faults(host: fn(&Shell, &str) -> Command, name: &str) {
    let shell = Shell(Place::new(Kind::Sqlite));
    std::fs::write(shell.0.path("wrapper"), WRAPPER).unwrap();
    std::fs::set_permissions(shell.0.path("wrapper"), std::fs::Permissions::from_mode(0o755)).unwrap();
    // The child shares the host's standard error, so this returns only once it has ended too.
    assert_eq!(succeeds(&mut host(&shell, &source(name))), "all held\n");
}

#[test]
fn the_python_client_withstands_faults() {
    withstands_faults(python, "faults.py");
}

#[test]
fn the_typescript_client_withstands_faults() {
    withstands_faults(typescript, "faults.mts");
}

#[test]
fn the_manuals_examples_run_and_then_replay() {
    for (language, host) in [("python", python as fn(&Shell, &str) -> Command), ("ts", typescript)] {
        let shell = Shell(Place::new(Kind::Sqlite));
        let mut example = host(&shell, &blocks("docs/hosts.md", language)[0]);
        let (first, second) = (succeeds(&mut example), succeeds(&mut example));
        assert!(
            first.starts_with("sending") && first.ends_with("\nterminal\n") && second == "terminal\n",
            "{first}{second}"
        );
    }
    let shell = Shell(Place::new(Kind::Sqlite));
    let mut example = python(&shell, &blocks("docs/hosts.md", "python")[1]);
    assert_eq!([succeeds(&mut example), succeeds(&mut example)], ["True 1\n", "True 0\n"]);
}

#[test]
fn the_manuals_first_examples_run_as_they_are_written() {
    for page in ["README.md", "docs/coding-agents.md", "docs/hosts.md"] {
        let script = blocks(page, "sh").into_iter().find(|it| it.contains("vocable-runtime loop")).unwrap();
        let shell = Shell(Place::new(Kind::Sqlite)).with_stand_ins().with_repository();
        shell.write("tasks.md", "- [ ] One\n- [ ] Two\n");
        shell.write("Makefile", "test:\n\ttrue\n");
        shell.script("git add .; git commit -qm Plan");
        let said = shell.script(&script).stdout;
        assert!(said.matches(" completed: ").count() == 2 && said.ends_with("finished: Nothing is left.\n"), "{said}");
    }
}

#[test]
fn each_clients_loop_repairs_polls_waits_and_ends() {
    each([(python as fn(&Shell, &str) -> Command, "loops.py"), (typescript, "loops.mts")], |(host, name)| {
        let shell = Shell::with_goal("--validate 'test ! -e broken' --view GOAL.md", 2);
        shell.ok("todo add g publish --requires publish:site");
        shell.ok("todo add g watch --monitor 'test -e GOAL.md' --every 0.1");
        assert_eq!(succeeds(&mut host(&shell, &source(name))), "all held\n");
        assert_eq!(shell.statuses(), "done done done done open");
    });
}

#[test]
fn cancelling_an_asyncio_task_stops_its_turn() {
    let shell = Shell(Place::new(Kind::Sqlite));
    assert_eq!(succeeds(&mut python(&shell, &source("cancels.py"))), "all held\n");
}
