//! Runs the `vocable` binary on projects made for one test. No test reaches inside the checker.

#[path = "../bindings/generated/bindings.rs"]
pub mod bindings;
pub mod drivers;
pub mod fixture;
pub mod fuzz;
#[path = "../bindings/generated/shop.rs"]
pub mod shop;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

/// One vocabulary with one slot, for tests that are about the code.
pub const REGISTRY: &str = "\
version: 1
vocabularies:
  phase:
    values: [draft, live, done]
    slots: [{ field: phase }]
";

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the tests are in a workspace")
}

/// Cargo builds no other package's binary for a test, so the first test to need it does.
pub fn binary(name: &str) -> PathBuf {
    let arguments = ["build", "--workspace", "--bins", "--message-format", "json-render-diagnostics"];
    let built = Command::new(env!("CARGO")).args(arguments).current_dir(repository()).output().expect("cargo runs");
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>().flatten();
    let mut binaries = messages.filter_map(|it| it["executable"].as_str().map(PathBuf::from));
    binaries.find(|it| it.ends_with(name)).expect("cargo names the binary")
}

static BINARY: LazyLock<PathBuf> = LazyLock::new(|| binary("vocable"));

/// The code blocks of one language in a page of the repository.
pub fn blocks(page: &str, language: &str) -> Vec<String> {
    let page = std::fs::read_to_string(repository().join(page)).expect("the page exists");
    page.split(&format!("```{language}\n"))
        .skip(1)
        .filter_map(|rest| rest.split("```").next())
        .map(str::to_owned)
        .collect()
}

pub fn vocable(folder: &Path) -> Command {
    let mut command = Command::new(&*BINARY);
    command.current_dir(folder).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    command
}

pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the binary runs");
        let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).expect("it prints UTF-8"));
        let status =
            output.status.code().filter(|status| *status <= 2).unwrap_or_else(|| panic!("it crashed: {stderr}"));
        Self { status, stdout, stderr }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON: {}{}", self.stdout, self.stderr))
    }
}

pub struct Project(TempDir);

impl Project {
    /// A project with [`REGISTRY`], unless `files` has another.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self::empty();
        project.write("semantics.yaml", REGISTRY);
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn empty() -> Self {
        Self(TempDir::with_prefix("café project ").expect("there is room for a folder"))
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        write(&self.root().join(path), content);
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root().join(path)).expect("the file exists")
    }

    /// Replaces the first `old` in a file.
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "`{path}` has no `{old}`");
        self.write(path, text.replacen(old, new, 1));
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid"]).args(arguments);
        let output = git.env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(self.root()).output().expect("git runs");
        assert!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    /// Commits everything, in a new repository on `main` if there is none.
    pub fn commit(&self) {
        self.git(&["init", "--initial-branch", "main"]);
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message", "Change"]);
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        Output::of(vocable(self.root()).args(arguments))
    }

    /// Each finding, as `path:line rule value`.
    pub fn findings(&self) -> Vec<String> {
        let report = self.run(&["--format", "json"]).json();
        let line = |it: &Value| format!("{}:{} {}", text(&it["path"]), it["line"], fixture::finding(it));
        items(&report["findings"]).iter().map(line).collect()
    }
}

fn write(path: &Path, content: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.parent().expect("it is in a project")).expect("the folder can be made");
    std::fs::write(path, content).expect("the file can be written");
}

pub fn items(list: &Value) -> &[Value] {
    list.as_array().expect("it is a list")
}

pub fn text(value: &Value) -> &str {
    value.as_str().expect("it is a string")
}
