//! The code has the parts that `docs/architecture.md` lists, and each uses only those above it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{read_dir, read_to_string};
use std::path::{Path, PathBuf};

use vocable_tests::repository;

fn page() -> String {
    read_to_string(repository().join("docs/architecture.md")).unwrap()
}

fn rows(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.lines()
        .filter(|line| line.starts_with("| `"))
        .map(|row| row.trim_matches('|').split('|').map(str::trim).collect())
}

fn sources(path: &Path) -> Vec<PathBuf> {
    match read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

/// The first name of each path that follows `prefix`: `a` and `c`, in `{a::b, c}`.
fn names_after<'c>(code: &'c str, prefix: &str) -> Vec<&'c str> {
    let name = |text: &'c str| text.trim_start().split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap();
    let names = |rest: &'c str| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').map(name).collect(),
        None => vec![name(rest)],
    };
    // A link in a comment is no use of a name.
    let is_comment = |at: usize| code[..at].rsplit('\n').next().unwrap().trim_start().starts_with("//");
    let found = code.match_indices(prefix).filter(|(at, _)| !is_comment(*at));
    found.flat_map(|(at, _)| names(&code[at + prefix.len()..])).collect()
}

fn check(folder: &str) {
    let (page, source) = (page(), repository().join(folder).join("src"));
    let section = page.split(&format!("## `{folder}`\n")).nth(1).unwrap().split("\n#").next().unwrap();
    let mut ranks = BTreeMap::new();
    for (rank, row) in rows(section).enumerate() {
        ranks.extend(row[0].split('`').skip(1).step_by(2).map(|part| (part, rank)));
    }
    let entries = read_dir(&source).unwrap().map(|entry| entry.unwrap().path());
    let parts: Vec<(String, PathBuf)> = (entries.map(|it| (it.file_stem().unwrap().to_str().unwrap().to_owned(), it)))
        .filter(|(name, _)| !["lib", "main", "bin", "tests"].contains(&name.as_str()))
        .collect();
    let (listed, found): (BTreeSet<&str>, BTreeSet<&str>) =
        (ranks.keys().copied().filter(|it| *it != "agent").collect(), parts.iter().map(|it| it.0.as_str()).collect());
    assert_eq!(listed, found, "the parts of {folder}");

    // What the root exports again counts as its own part's.
    let root = read_to_string(source.join("lib.rs")).unwrap_or_default();
    for (part, rank) in ranks.clone() {
        for path in root.split(&format!("pub use {part}::")).skip(1).map(|rest| rest.split(';').next().unwrap()) {
            ranks.extend(
                path.split(|it: char| !it.is_alphanumeric())
                    .filter(|it| it.starts_with(char::is_uppercase))
                    .map(|it| (it, rank)),
            );
        }
    }
    let mut wrong = Vec::new();
    for (part, path) in &parts {
        for file in sources(path) {
            let code = read_to_string(&file).unwrap();
            let later = names_after(&code, "crate::").into_iter().filter(|it| ranks.get(it) > ranks.get(part.as_str()));
            wrong.extend(
                later.map(|name| format!("{} uses `{name}`", file.strip_prefix(repository()).unwrap().display())),
            );
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn no_part_uses_a_later_one() {
    ["checker/ir", "checker/languages", "checker/analysis", "checker", "runtime"].into_iter().for_each(check);
}

#[test]
fn each_part_has_a_job_and_a_must_not() {
    let page = page();
    assert!(rows(&page).count() > 40);
    rows(&page).for_each(|row| assert!(row.len() == 3 && !row.contains(&""), "{row:?}"));
}

#[test]
fn the_checkers_crates_know_only_what_they_may() {
    let forbidden = [
        ("ir", &["vocable-", "tree-sitter"][..]),
        ("languages", &["vocable-analysis", "vocable-semantics"]),
        ("analysis", &["vocable-languages", "tree-sitter"]),
    ];
    for (name, others) in forbidden {
        let manifest = read_to_string(repository().join(format!("checker/{name}/Cargo.toml"))).unwrap();
        let dependencies = manifest.split("[dependencies]").nth(1).unwrap();
        others.iter().for_each(|other| assert!(!dependencies.contains(other), "{name} depends on {other}"));
    }
}

#[test]
fn the_runtimes_command_uses_only_what_the_library_exports() {
    let root = read_to_string(repository().join("runtime/src/lib.rs")).unwrap();
    let is_exported = |name: &str| {
        let mut names = root.lines().filter(|line| line.starts_with("pub ")).flat_map(|line| line.rsplit("::").next());
        names.any(|list| list.split([' ', ',', ';', '{', '}']).any(|it| it == name))
    };
    for file in sources(&repository().join("runtime/src/cli")) {
        let code = read_to_string(&file).unwrap();
        for name in names_after(&code, "crate::").into_iter().filter(|it| it.starts_with(char::is_lowercase)) {
            assert!(is_exported(name), "{} uses `{name}`", file.display());
        }
    }
}
