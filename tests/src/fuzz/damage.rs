//! Damages the fixtures' source files at random. The checker must still end, with a report.

use std::path::Path;

use fastrand::Rng;

use super::report;
use crate::Project;
use crate::fixture::projects;

/// What an editor, a merge or a half-typed line leaves in a file, with a bar between each two.
const SCRAPS: &str = "(|)|[|]|{|}|<|>|\"|'|`|\"\"\"|${|f\"{|r#\"|/*|*/|//|#|\\|\\\n|\n|\n    |\t|\r|\r\n|\0|\u{c}|\u{feff}|é|名前|\
    \u{1f980}|\u{2028}|,|;|:|::|.|...|?.|=|=>|->|:=|*|**|!|?|@|&mut |\\u{|\\x|\\N{|0|-1|99999999999999999999|phase|\"phase\"|\
    def |class |fn |impl |function |async |await |yield |return |import |from |export |use |as |in |if |else |match |case |\
    for |while |try |lambda |global |let |const |type |enum |new |super|this|self|json!|<<<<<<< HEAD\n";

pub struct Damage {
    projects: Vec<Vec<(String, String)>>,
}

impl Default for Damage {
    fn default() -> Self {
        let names = ["python.md", "typescript.md", "rust.md", "slots.md", "rules.md", "frameworks.md"];
        Self { projects: names.into_iter().flat_map(projects).collect() }
    }
}

impl Damage {
    /// What went wrong with the project that this seed gives, if anything did.
    pub fn run(&self, vocable: &Path, seed: u64) -> Option<String> {
        let (mut random, project) = (Rng::with_seed(seed), Project::new(&[]));
        let mut shown = String::new();
        for (path, code) in &self.projects[random.usize(..self.projects.len())] {
            let mut bytes = code.clone().into_bytes();
            let count = if path.ends_with(".yaml") { 0 } else { random.usize(..8) };
            (0..count).for_each(|_| self.damage(&mut bytes, &mut random));
            shown += &format!("--- {path}\n{}\n", String::from_utf8_lossy(&bytes));
            project.write(path, bytes);
        }
        ["check", "inventory"].into_iter().find_map(|command| {
            let ending = report(vocable, &[command], &project).err()?;
            Some(format!("seed {seed}: {ending}{shown}"))
        })
    }

    fn damage(&self, bytes: &mut Vec<u8>, random: &mut Rng) {
        let part = stretch(bytes, random);
        let new: Vec<u8> = match random.u8(..8) {
            0 => Vec::new(),
            1 => bytes[part.clone()].repeat([2, 3, 40][random.usize(..3)]),
            2 => bytes[stretch(bytes, random)].to_vec(),
            3 => {
                let other = random.choice(&self.projects).and_then(|files| random.choice(files));
                let other = other.expect("there are fixtures").1.as_bytes();
                other[stretch(other, random)].to_vec()
            }
            4 => vec![random.u8(..)],
            kind => {
                let scrap = random.choice(SCRAPS.split('|').collect::<Vec<_>>()).expect("there are scraps");
                [scrap.as_bytes(), if kind == 5 { &[] } else { &bytes[part.clone()] }].concat()
            }
        };
        bytes.splice(part, new);
    }
}

/// A few bytes, words or lines.
fn stretch(bytes: &[u8], random: &mut Rng) -> std::ops::Range<usize> {
    let is_edge: fn(&u8) -> bool =
        [|_: &u8| true, |it: &u8| !it.is_ascii_alphanumeric(), |it: &u8| *it == b'\n'][random.usize(..3)];
    let edges: Vec<usize> = (0..bytes.len()).filter(|at| is_edge(&bytes[*at])).chain([bytes.len()]).collect();
    let first = random.usize(..edges.len());
    edges[first]..edges[(first + random.usize(..4)).min(edges.len() - 1)]
}
