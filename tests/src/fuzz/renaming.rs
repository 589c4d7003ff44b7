//! Renames a value in a program, runs it again, and renames the value back.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use serde_json::Value;

use super::generate::program;
use super::{Fuzzer, Tally};
use crate::{Output, Project, items};

/// The only value of `phase`, and a spelling that no program has.
const OLD: &str = "v0";
const NEW: &str = "vx";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Renamed {
    /// No site wrote the value when the program ran.
    Idle,
    /// It sorts the value or takes it apart, so that even to replace it everywhere changes other strings.
    Sensitive,
    /// The rename wrote nothing, since it would have changed another string.
    Refused,
    /// It listed a place that it left, or the check then had an unknown, and the program ran otherwise.
    Partly,
    /// It listed a place that it left, which changed what reaches another, so that renaming back left that one
    /// or was refused.
    Uneven,
    /// Each site wrote the same strings, but for that one.
    Wholly,
}

impl Fuzzer {
    pub fn rename(&mut self, seed: u64) -> Tally {
        match self.renamed(seed) {
            Ok(outcome) => Tally { programs: 1, renamed: [(outcome, 1)].into(), ..Tally::default() },
            Err(failure) => Tally { programs: 1, failures: vec![failure], ..Tally::default() },
        }
    }

    fn renamed(&mut self, seed: u64) -> Result<Renamed, String> {
        let (project, files) = self.project(&program(&self.grammar, seed));
        let before = self.execute(project.root()).unwrap_or_default();
        if !before.values().flatten().any(|it| it == OLD) {
            return Ok(Renamed::Idle);
        }
        let respelt =
            |all: &BTreeSet<String>| all.iter().map(|it| if it == OLD { NEW } else { it }.to_owned()).collect();
        let expected: BTreeMap<usize, BTreeSet<String>> =
            before.iter().map(|(site, it)| (*site, respelt(it))).collect();
        files.iter().for_each(|(path, code)| project.write(path, code.replace(OLD, NEW)));
        let is_sensitive = self.execute(project.root()).as_ref() != Some(&expected);
        files.iter().for_each(|(path, code)| project.write(path, code));
        let paths = || files.iter().map(|it| it.0.as_str()).chain(["semantics.yaml"]);
        let texts = |project: &Project| Vec::from_iter(paths().map(|it| project.read(it)));
        let failure = |what: String| {
            let files = files.iter().map(|(path, code)| format!("--- {path}\n{code}"));
            Err(format!("seed {seed}: {what}\n{}", files.collect::<String>()))
        };
        let original = texts(&project);
        let Some(report) = self.renaming(&project, OLD, NEW) else {
            return if texts(&project) == original { Ok(Renamed::Refused) } else { failure("a refusal wrote".into()) };
        };
        let is_open =
            |it: &Value| it["rule"] == "unknown-value" || it["rule"] == "undecided-site" || it["value"] == OLD;
        let is_whole = items(&report["left"]).is_empty() && !items(&report["findings"]).iter().any(is_open);
        let after = self.execute(project.root());
        let is_same = after.as_ref() == Some(&expected);
        if after.is_none() || is_whole && !is_same && !is_sensitive {
            return failure(format!("it wrote {after:?}, not {expected:?}"));
        }
        let is_told = !items(&report["left"]).is_empty();
        if self.renaming(&project, NEW, OLD).is_none() {
            return if is_told { Ok(Renamed::Uneven) } else { failure("renaming back was refused".into()) };
        }
        let [was, is] = [original, texts(&project)].map(|it| it.concat());
        if let Some((was, is)) =
            was.split('\n').zip(is.split('\n')).find(|it| it.0 != it.1).or((was != is).then_some(("", "")))
        {
            return if is_told {
                Ok(Renamed::Uneven)
            } else {
                failure(format!("renaming back gave `{is}` for `{was}`"))
            };
        }
        Ok(if is_same {
            Renamed::Wholly
        } else if is_sensitive {
            Renamed::Sensitive
        } else {
            Renamed::Partly
        })
    }

    /// The report, unless the rename was refused.
    fn renaming(&self, project: &Project, old: &str, new: &str) -> Option<Value> {
        let arguments = ["rename", &format!("phase.{old}"), new, "--format", "json"];
        let output = Output::of(Command::new(&self.vocable).args(arguments).current_dir(project.root()));
        (output.status == 0).then(|| output.json())
    }
}
