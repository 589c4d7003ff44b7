//! `vocable check --watch`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use vocable_tests::{Project, vocable};

struct Watch {
    child: Child,
    /// What it has printed for each check.
    reports: Receiver<String>,
}

impl Watch {
    fn start(project: &Project, arguments: &[&str]) -> Self {
        let ((output, input), (sender, reports)) = (std::io::pipe().unwrap(), mpsc::channel());
        let mut command = vocable(project.root());
        command.args(["check", "--watch", "--format", "concise"]).args(arguments).stdin(Stdio::null());
        let child = command.stdout(input.try_clone().unwrap()).stderr(input).spawn().unwrap();
        std::thread::spawn(move || {
            let mut report = String::new();
            for line in BufReader::new(output).lines().map_while(Result::ok) {
                match line.as_str() {
                    "Watching for changes." => drop(sender.send(std::mem::take(&mut report))),
                    _ => report += &(line + "\n"),
                }
            }
        });
        Self { child, reports }
    }

    fn next(&self) -> String {
        self.reports.recv_timeout(Duration::from_secs(120)).expect("it checks again")
    }

    /// One change may come as several, and be checked when half made.
    fn comes_to(&self, words: &str) {
        while !self.next().contains(words) {}
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

#[test]
fn it_reports_what_a_cold_check_would_after_each_change() {
    let project = Project::new(&[("post.py", "post.phase = 'live'\n")]);
    let watch = Watch::start(&project, &[]);
    let cold = || project.run(&["--format", "concise"]).stdout;
    assert_eq!(watch.next(), cold());
    project.write("new/folder/more.ts", "post.phase = 'lvie';\n");
    watch.comes_to("has no value \"lvie\"");
    project.edit("new/folder/more.ts", "lvie", "done");
    watch.comes_to(&cold());
    std::fs::rename(project.root().join("new"), project.root().join("moved")).unwrap();
    project.edit("moved/folder/more.ts", "done", "dnoe");
    watch.comes_to("moved/folder/more.ts:1");
    project.edit("moved/folder/more.ts", "dnoe", "gone");
    watch.comes_to("has no value \"gone\"");
}

#[test]
fn it_outlasts_a_registry_that_is_invalid_for_a_while() {
    let project = Project::new(&[("post.py", "post.phase = 'live'\n")]);
    let watch = Watch::start(&project, &[]);
    watch.next();
    project.edit("semantics.yaml", "values", "vaules");
    watch.comes_to("did you mean `values`");
    project.edit("semantics.yaml", "vaules: [draft, live, done]", "values: [live]");
    watch.comes_to("No errors.");
}

#[test]
fn it_follows_a_registry_outside_the_root() {
    let project = Project::new(&[("code/post.py", "post.phase = 'live'\n")]);
    let watch = Watch::start(&project, &["--root", "code", "--registry", "semantics.yaml"]);
    watch.next();
    project.edit("semantics.yaml", "live, ", "");
    watch.comes_to("has no value \"live\"");
}

#[test]
fn it_never_writes() {
    for flag in ["--fix", "--update-baseline"] {
        let output = Project::new(&[]).run(&["check", "--watch", flag]);
        assert!(output.status == 2 && output.stderr.contains("cannot be used with"), "{}", output.stderr);
    }
}
