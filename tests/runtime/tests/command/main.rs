//! The `vocable-runtime` binary, and the clients that start it.

mod changes;
mod clients;
mod cluster;
mod fleet;
mod home;
mod imports;
mod kills;
mod libpq;
mod loops;
mod outages;
mod released;
mod serve;
mod spending;
mod status;
mod stops;
mod supervision;

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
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

    /// Runs a script with `vr` for the command, and no store in its environment. Gives what it printed.
    #[track_caller]
    fn script(&self, script: &str) -> Output {
        let script = format!("vr() {{ vocable-runtime \"$@\"; }}\n{script}");
        let mut shell = self.program("sh");
        shell.env_remove("VOCABLE_STORE").env("GIT_CONFIG_GLOBAL", "/dev/null").args(["-ec", &script]);
        let output = Output::of(&mut shell);
        assert_eq!(output.status, 0, "{script}\n{}{}", output.stdout, output.stderr);
        output
    }

    /// With all its output added to the file `log`.
    fn start(&self, line: &str) -> Running {
        let log = std::fs::File::options().create(true).append(true).open(self.0.path("log")).unwrap();
        Running(self.command(line).stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
    }

    fn has_logged(&self, words: &str) -> bool {
        self.lines("log").iter().any(|line| line.contains(words))
    }

    /// The lines of JSON that a loop prints.
    #[track_caller]
    fn looped(&self, status: i32, line: &str) -> Vec<Value> {
        let output = self.run(&format!("--json loop g {line}"));
        assert_eq!(output.status, status, "{line}: {}{}", output.stdout, output.stderr);
        output.stdout.lines().map(|line| line.parse().unwrap()).collect()
    }

    fn statuses(&self) -> String {
        self.runtime().all_todos("g").unwrap().iter().map(|todo| todo.status.as_str()).collect::<Vec<_>>().join(" ")
    }

    fn write(&self, file: &str, text: &str) {
        std::fs::write(self.0.path(file), text).unwrap();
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

/// A process that does not outlive a test which fails.
struct Running(Child);

impl Running {
    #[track_caller]
    fn status(&mut self) -> Option<i32> {
        wait_for(|| self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Runs the cases side by side, since each spends its time waiting.
fn each<T: Send>(cases: impl IntoIterator<Item = T>, check: impl Fn(T) + Sync) {
    std::thread::scope(|scope| cases.into_iter().for_each(|case| drop(scope.spawn(|| check(case)))));
}

#[track_caller]
fn wait_for(mut has_happened: impl FnMut() -> bool) {
    for _ in 0..12_000 {
        if has_happened() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("it never happened");
}
