//! The `vocable-runtime` binary, and the clients that start it.

mod changes;
mod clients;
mod kills;
mod loops;
mod serve;
mod status;

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use serde_json::{Value, json};
use vocable_runtime::Runtime;
use vocable_runtime::agent::*;
use vocable_runtime_tests::place::{Kind, Place};
use vocable_tests::{Output, items};

static BINARY: LazyLock<PathBuf> = LazyLock::new(|| vocable_tests::binary("vocable-runtime"));

/// A store, and a folder to work in.
struct Shell(Place);

impl Shell {
    /// With the goal `g`, and this many todos in it.
    fn with_goal(settings: &str, todos: usize) -> Self {
        let shell = Self(Place::new(Kind::Sqlite));
        shell.ok(&format!("goal create g {settings}"));
        (1..=todos).for_each(|number| drop(shell.ok(&format!("todo add g 'todo {number}'"))));
        shell
    }

    /// Any program, which finds the binary on its path and the store in its environment.
    fn program(&self, name: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(name);
        let path = format!("{}:{}", BINARY.parent().unwrap().display(), std::env::var("PATH").unwrap());
        command.current_dir(self.0.path("")).env("PATH", path).env("TMPDIR", self.0.path(""));
        command.env("VOCABLE_STORE", &self.0.url).env_remove("VOCABLE_RUNTIME");
        command
    }

    fn command(&self, line: &str) -> Command {
        let mut command = self.program(&*BINARY);
        command.args(shlex::split(line.trim_start_matches("vocable-runtime ")).unwrap());
        command
    }

    fn run(&self, line: &str) -> Output {
        Output::of(&mut self.command(line))
    }

    #[track_caller]
    fn exits(&self, status: i32, line: &str) -> Value {
        let output = self.run(&format!("--json {}", line.trim_start_matches("vocable-runtime ")));
        assert_eq!(output.status, status, "{line}: {}{}", output.stdout, output.stderr);
        output.json()
    }

    #[track_caller]
    fn ok(&self, line: &str) -> Value {
        self.exits(0, line)
    }

    fn lines(&self, file: &str) -> Vec<String> {
        std::fs::read_to_string(self.0.path(file)).unwrap_or_default().lines().map(str::to_owned).collect()
    }

    fn runtime(&self) -> Runtime {
        Runtime::open(&self.0.url).unwrap()
    }

    fn events(&self, kind: EventKind) -> usize {
        let history = self.runtime().history("g", Default::default()).unwrap();
        history.iter().flat_map(|entry| &entry.events).filter(|event| event.kind == kind).count()
    }
}

#[track_caller]
fn wait_for(mut has_happened: impl FnMut() -> bool) {
    for _ in 0..6000 {
        if has_happened() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("it never happened");
}
