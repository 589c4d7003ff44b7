//! A damaged registry or baseline is either taken, or refused at a place in it. Nothing crashes.
//!
//! `MUTATIONS=0..100000` sets the seeds, and `MUTATE_ALSO=FILE` adds a registry of your own.

use std::fs::{read, read_to_string};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use vocable_semantics::Registry;
use vocable_tests::{Project, blocks, repository};

const ROOT: &str = "version: 1
include: mutant.yaml
generate: [{ language: rust, path: a.rs, schemars: true }, { language: python, path: a.py },
  { language: typescript, path: a.ts }, { language: markdown, path: a.md }, { language: json-schema, path: a.json }]
";

/// What means something to YAML, JSON, a glob or a generated language.
const TOKENS: &str = "[|]|{|}|,|: |- |? |&a |*a|<<: |!!str |!x |#|\"|'|\\|\\0|\\u2028|>-\n|---\n|...\n|%YAML 1.2\n|\n|\r|\r\n|\t|  \
    |\0|\u{feff}|\u{85}|\u{2028}|é|ß|İ|完|🦀|~|null|true|0|-1|1e999|18446744073709551615|[]|{}|\"\"|*|**|/|..|::|.|_|*/\
    |self|Self|crate|type|class|new|bool|string|json|Option|Result|Error|__proto__|r#a";

fn seeds(quick: u64) -> Range<u64> {
    let Ok(range) = std::env::var("MUTATIONS") else { return 0..quick };
    let bounds = range.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    bounds.expect("MUTATIONS is FIRST..END")
}

/// Each word, and each byte between words.
fn tokens(text: &[u8]) -> Vec<&[u8]> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    text.chunk_by(|one, next| is_word(one) && is_word(next)).collect()
}

fn mutate(text: &[u8], rng: &mut Rng) -> Vec<u8> {
    let odd = TOKENS.split('|').chain(["|\n"]).collect::<Vec<_>>();
    let (odd, byte) = (odd[rng.usize(..odd.len())].as_bytes(), [rng.u8(..)]);
    let quoted = [b"\"", odd, b"\""].concat();
    let mut parts: Vec<&[u8]> = match rng.u8(..8) {
        0 => text.chunks(1).collect(),
        1 | 2 => text.split_inclusive(|byte| *byte == b'\n').collect(),
        _ => tokens(text),
    };
    let words: Vec<usize> = (0..parts.len()).filter(|it| parts[*it].len() > 1).collect();
    if parts.is_empty() {
        return odd.to_vec();
    }
    let mut pick =
        || rng.choice(&words).copied().filter(|_| rng.u8(..4) > 0).unwrap_or_else(|| rng.usize(..parts.len()));
    let (here, there) = (pick(), pick());
    let (old, other) = (parts[here], parts[there]);
    match rng.u8(..12) {
        0 => drop(parts.remove(here)),
        1 => parts.truncate(here),
        2 => parts.swap(here, there),
        3 => parts.insert(here, other),
        4 => parts.insert(here, odd),
        5 => parts[here] = &byte,
        6 => parts[here] = odd,
        7 => parts[here] = other,
        // A name that is changed everywhere still resolves, and so reaches the generator.
        kind => {
            let new = [odd, odd, &quoted, other][usize::from(kind - 8)];
            parts.iter_mut().filter(|it| **it == old).for_each(|it| *it = new);
        }
    }
    parts.concat()
}

/// Calls `check` with a mutant of one of `originals` in `file`, and counts those that it says were taken.
fn run(project: &Project, file: &str, originals: &[Vec<u8>], seeds: Range<u64>, check: impl Fn(u64) -> bool) {
    let mut taken = 0;
    for seed in seeds.clone() {
        let mut rng = Rng::with_seed(seed);
        let original = originals[rng.usize(..originals.len())].clone();
        let rounds = if rng.bool() { 1 } else { rng.usize(2..5) };
        project.write(file, (0..rounds).fold(original, |text, _| mutate(&text, &mut rng)));
        let Ok(is_taken) = catch_unwind(AssertUnwindSafe(|| check(seed))) else {
            let mutant = read(project.root().join(file)).unwrap();
            panic!("MUTATIONS={seed}..{} fails, on:\n{}", seed + 1, String::from_utf8_lossy(&mutant));
        };
        taken += u64::from(is_taken);
    }
    let count = seeds.end - seeds.start;
    println!("{taken} of {count} mutants of {file} were taken");
    assert!(count < 100 || (1..count).contains(&taken), "the mutants are too much alike");
}

#[test]
fn registries() {
    let files = ["semantics/agent.yaml", "semantics/registry.yaml", "tests/bindings/semantics.yaml"];
    let files =
        files.map(|it| repository().join(it)).into_iter().chain(std::env::var_os("MUTATE_ALSO").map(Into::into));
    let examples = ["docs/registry.md", "docs/bindings.md"].map(|page| blocks(page, "yaml").remove(0));
    let originals: Vec<_> = files.map(|it| read_to_string(it).unwrap()).chain(examples).map(Vec::from).collect();
    let project = Project::new(&[("semantics.yaml", ROOT), ("billing.yaml", "")]);
    run(&project, "mutant.yaml", &originals, seeds(250), |seed| {
        let loaded = Registry::load(&project.root().join("semantics.yaml"));
        for problem in loaded.as_ref().err().into_iter().flat_map(|it| &it.problems) {
            let text = read(&problem.at.file).unwrap_or_default();
            let lines = 1 + text.iter().filter(|byte| matches!(byte, b'\n' | b'\r')).count();
            assert!((1..=lines + 1).contains(&problem.at.line) && problem.at.column > 0, "{problem}");
        }
        // Starting the command costs far more than loading, so only some refusals are shown.
        if loaded.is_ok() || seed % 8 == 0 {
            let output = project.run(&["generate", "--check"]);
            assert!(
                if output.status == 2 { output.stderr.contains("--> ") } else { loaded.is_ok() },
                "{}",
                output.stderr
            );
        }
        loaded.is_ok()
    });
}

#[test]
fn baselines() {
    let file = "semantics.baseline.json";
    let project = Project::new(&[("a.py", "def f(post, raw):\n    post.phase = 'lvé'\n    post.next.phase = raw\n")]);
    assert_eq!(project.run(&["--update-baseline", "--approve"]).status, 0);
    run(&project, file, &[project.read(file).into()], seeds(100), |_| {
        let output = project.run(&[]);
        let is_located = ["at line ", "`schema_version` is"].iter().any(|it| output.stderr.contains(it));
        assert!(output.status < 2 || output.stderr.contains(file) && is_located, "{}", output.stderr);
        output.status < 2
    });
}
