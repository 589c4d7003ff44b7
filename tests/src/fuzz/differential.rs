//! Runs a program, traces it, and compares the two site by site.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use super::generate::program;
use super::grammar::Grammar;
use super::tree::Tree;
use super::{Renamed, report};
use crate::{Project, items, repository, text};

/// The values of the vocabulary `level` in each language's `programs.yaml`.
const LEVELS: [&str; 2] = ["low", "high"];

#[derive(Clone, Copy)]
pub struct Language {
    pub name: &'static str,
    folder: &'static str,
    /// The name of its grammar and of its registry.
    subject: &'static str,
    /// The module that every program imports.
    shared: &'static str,
    extension: &'static str,
    runner: &'static [&'static str],
}

pub const PYTHON: Language = Language {
    name: "python",
    folder: "python",
    subject: "programs",
    shared: "shared",
    extension: "py",
    runner: &["python3", "-B", "run.py"],
};
pub const TYPESCRIPT: Language =
    Language { name: "typescript", folder: "typescript", extension: "ts", runner: &["node", "run.mjs"], ..PYTHON };
pub const PYTHON_PLACES: Language = Language { name: "python-places", subject: "places", shared: "orders", ..PYTHON };
pub const TYPESCRIPT_PLACES: Language =
    Language { name: "typescript-places", subject: "places", shared: "orders", ..TYPESCRIPT };

impl Language {
    fn folder(self) -> PathBuf {
        repository().join("tests/fuzz").join(self.folder)
    }

    fn file(self, name: &str) -> String {
        std::fs::read_to_string(self.folder().join(name)).expect("the fuzzer's files are there")
    }

    pub fn grammar(self) -> String {
        self.file(&format!("{}.grammar", self.subject))
    }
}

/// Sites are counted only if they wrote a string when the program ran.
#[derive(Default)]
pub struct Tally {
    pub programs: usize,
    /// Those that the language refused, or that killed the interpreter.
    pub invalid: usize,
    pub resolved: usize,
    pub forwarded: usize,
    pub unknown: usize,
    pub undecided: usize,
    /// How many programs each outcome of a rename had.
    pub renamed: BTreeMap<Renamed, usize>,
    /// The smallest form of each program that has an unsound site, or gets no report.
    pub failures: Vec<String>,
}

impl Tally {
    pub fn sites(&self) -> usize {
        self.resolved + self.forwarded + self.unknown + self.undecided
    }

    pub fn add(&mut self, other: Tally) {
        self.programs += other.programs;
        self.invalid += other.invalid;
        self.resolved += other.resolved;
        self.forwarded += other.forwarded;
        self.unknown += other.unknown;
        self.undecided += other.undecided;
        other.renamed.into_iter().for_each(|(outcome, count)| *self.renamed.entry(outcome).or_default() += count);
        self.failures.extend(other.failures);
    }
}

pub struct Fuzzer {
    language: Language,
    pub(super) grammar: Grammar,
    pub(super) vocable: PathBuf,
    runner: Option<Child>,
}

impl Fuzzer {
    pub fn new(language: Language, grammar: &str, vocable: &Path) -> Self {
        Self { language, grammar: Grammar::read(grammar), vocable: vocable.to_owned(), runner: None }
    }

    pub fn run(&mut self, seed: u64) -> Tally {
        let mut modules = program(&self.grammar, seed);
        let mut tally = self.compare(&modules);
        if !tally.failures.is_empty() {
            while (0..modules.len()).rev().filter(|module| self.shrink(&mut modules, *module)).count() > 0 {}
            let mut report = format!("seed {seed}: {}\n", self.compare(&modules).failures.join("; "));
            let files = self.texts(&modules).into_iter().filter(|(path, _)| !path.contains("_relay"));
            files.for_each(|(path, code)| report += &format!("--- {path}\n{code}"));
            tally.failures = vec![report];
        }
        tally
    }

    /// Whether the module could be made smaller, with the program still failing.
    fn shrink(&mut self, modules: &mut [(String, Tree)], module: usize) -> bool {
        let (before, mut position) = (modules[module].1.size(), 1);
        while position < modules[module].1.size() {
            let kept = modules[module].1.clone();
            let fails = kept.reductions(position).into_iter().any(|smaller| {
                modules[module].1 = smaller;
                !self.compare(modules).failures.is_empty()
            });
            if !fails {
                (modules[module].1, position) = (kept, position + 1);
            }
        }
        modules[module].1.size() < before
    }

    fn texts(&self, modules: &[(String, Tree)]) -> Vec<(String, String)> {
        modules.iter().map(|(name, tree)| (format!("app/{name}.{}", self.language.extension), tree.text())).collect()
    }

    /// The program on disk, and the text of each file that was generated.
    pub(super) fn project(&self, modules: &[(String, Tree)]) -> (Project, Vec<(String, String)>) {
        let (project, files) = (Project::empty(), self.texts(modules));
        let shared = format!("{}.{}", self.language.shared, self.language.extension);
        project.write("semantics.yaml", self.language.file(&format!("{}.yaml", self.language.subject)));
        project.write(&format!("app/{shared}"), self.language.file(&shared));
        files.iter().for_each(|(path, code)| project.write(path, code));
        (project, files)
    }

    fn compare(&mut self, modules: &[(String, Tree)]) -> Tally {
        let (project, files) = self.project(modules);
        let mut tally = Tally { programs: 1, ..Tally::default() };
        let Some(writes) = self.execute(project.root()) else { return Tally { invalid: 1, ..tally } };
        if writes.is_empty() {
            return tally;
        }
        let report: Value = match report(&self.vocable, &["sites", "phase", "--format", "json"], &project) {
            Ok(json) => serde_json::from_slice(&json).expect("the report is JSON"),
            Err(ending) => return Tally { failures: vec![ending], ..tally },
        };
        for (site, written) in writes {
            let (path, line) = place(&files, site);
            let is_here = |it: &&Value| it["role"] == "producer" && it["path"] == path && it["line"] == line;
            let sites: Vec<&Value> = items(&report["sites"]).iter().filter(is_here).collect();
            let all = |field: &'static str| sites.iter().flat_map(move |it| items(&it[field]));
            let is_forwarded = all("forwards").any(|it| it == "level");
            let undecided: Vec<&Value> = items(&report["undecided"]).iter().filter(is_here).collect();
            // A helper that copies a whole mapping is the site of what is in it.
            let copies = items(&report["sites"]).iter().filter(|it| it["symbol"] == "patch");
            let elsewhere = || undecided.iter().copied().chain(copies.clone()).flat_map(|it| items(&it["values"]));
            let is_covered = |value: &&String| {
                all("values").chain(elsewhere()).any(|it| text(it) == *value)
                    || is_forwarded && LEVELS.contains(&value.as_str())
            };
            match written.iter().find(|value| !is_covered(value)) {
                _ if all("unknown").next().is_some() => tally.unknown += 1,
                Some(lost) => tally.failures.push(format!("{path}:{line} wrote {lost:?}")),
                None if !undecided.is_empty() => tally.undecided += 1,
                None if is_forwarded => tally.forwarded += 1,
                None => tally.resolved += 1,
            }
        }
        tally
    }

    /// The strings that each site wrote, or `None` if the program is invalid.
    pub(super) fn execute(&mut self, root: &Path) -> Option<BTreeMap<usize, BTreeSet<String>>> {
        let Language { runner: command, .. } = self.language;
        let runner = self.runner.get_or_insert_with(|| {
            let mut runner = Command::new(command[0]);
            runner.args(&command[1..]).current_dir(self.language.folder()).env("PYTHONHASHSEED", "0");
            runner.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the interpreter is installed")
        });
        writeln!(runner.stdin.as_mut()?, "{}", root.display()).expect("the runner is listening");
        let mut answer = String::new();
        BufReader::new(runner.stdout.as_mut()?).read_line(&mut answer).expect("the runner prints UTF-8");
        if answer.is_empty() {
            self.stop();
        }
        serde_json::from_str(&answer).ok()
    }

    fn stop(&mut self) {
        // Waiting closes its input, which ends it.
        self.runner.take().into_iter().for_each(|mut runner| drop(runner.wait()));
    }
}

impl Drop for Fuzzer {
    fn drop(&mut self) {
        self.stop();
    }
}

fn place(files: &[(String, String)], site: usize) -> (&str, usize) {
    let number = site.to_string();
    let find = |code: &str| code.lines().position(|line| line.contains(&number));
    files.iter().find_map(|(path, code)| Some((path.as_str(), find(code)? + 1))).expect("the site is in the text")
}
