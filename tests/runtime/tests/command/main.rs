//! The `vocable-runtime` binary, and the clients that start it.

mod by_hand;
mod changes;
mod clients;
mod cluster;
mod events;
mod fleet;
mod home;
mod imports;
mod kills;
mod libpq;
mod loops;
mod monitors;
mod outages;
mod outlook;
mod presets;
mod project;
mod prompts;
mod records;
mod released;
mod results;
mod serve;
mod spending;
mod status;
mod stops;
mod supervision;
mod worktrees;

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
        let (own, system) = (self.0.path("bin"), std::env::var("PATH").unwrap());
        let path = format!("{}:{}:{system}", own.display(), BINARY.parent().unwrap().display());
        command.current_dir(self.0.path("")).env("PATH", path).env("TMPDIR", self.0.path(""));
        command.env("VOCABLE_STORE", &self.0.url).env_remove("VOCABLE_RUNTIME").env("GIT_CONFIG_GLOBAL", "/dev/null");
        command
    }

    /// Puts a script on the path.
    fn install(&self, name: &str, script: &str) {
        std::fs::create_dir_all(self.0.path("bin")).unwrap();
        // A file that this process has open for writing, as another test forks, could not be run.
        self.write(&format!("bin/{name}.text"), script);
        self.script(&format!("cp bin/{name}.text bin/{name}; chmod +x bin/{name}"));
    }

    /// Puts `claude`, `codex` and `prompted` on the path.
    fn with_stand_ins(self) -> Self {
        let script = std::fs::read_to_string(vocable_tests::repository().join("tests/runtime/agents/stand_in.py"));
        ["claude", "codex", "prompted"].iter().for_each(|name| self.install(name, script.as_ref().unwrap()));
        self
    }

    /// Makes the folder a git repository on the branch `main`, which ignores what the tests keep in it.
    fn with_repository(self) -> Self {
        self.write(".gitignore", "/store\n/bin\n/log\n/out\n/.tmp*\n");
        self.script(
            "git init -qb main; git config user.name Ada; git config user.email ada@example.org
             mkdir out; echo start > shared.txt; git add .gitignore shared.txt; git commit -qm Start",
        );
        self
    }

    #[track_caller]
    fn git(&self, line: &str) -> String {
        self.script(&format!("git {line}")).stdout.trim_end().to_owned()
    }

    /// Runs a turn of `ada`, whose host keeps its envelope and gives this result.
    #[track_caller]
    fn reports(&self, turn: &str, result: Value) -> Value {
        self.write("result", &result.to_string());
        let host = r#"sh -c 'cat > envelope; cp result "$VOCABLE_RESULT"'"#;
        self.run(&format!("--json turn run g --agent ada --turn {turn} -- {host}")).json()
    }

    /// That of the last host of [`reports`](Self::reports).
    fn envelope(&self) -> Value {
        self.lines("envelope")[0].parse().unwrap()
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
        shell.env_remove("VOCABLE_STORE").args(["-ec", &script]);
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
