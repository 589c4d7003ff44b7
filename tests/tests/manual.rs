//! The manual says what the product does.

use std::fs::{read_dir, read_to_string};
use std::process::Command;

use vocable_tests::{Output, Project, blocks, repository, vocable};

fn first_block(page: &str, language: &str) -> String {
    blocks(&format!("docs/{page}"), language).remove(0)
}

#[test]
fn this_repository_is_clean_and_the_readme_shows_its_report() {
    let output = Output::of(&mut vocable(repository()));
    assert_eq!(output.status, 0, "{}", output.stdout);
    assert!(read_to_string(repository().join("README.md")).unwrap().contains(&output.stdout), "{}", output.stdout);
}

#[test]
fn the_registry_page_opens_with_a_valid_registry() {
    let example = first_block("registry.md", "yaml");
    let output = Project::new(&[("semantics.yaml", &example), ("billing.yaml", "version: 1\n")]).run(&["sites"]);
    assert_eq!((output.status, output.stderr.as_str()), (0, ""));
}

#[test]
fn the_bindings_page_opens_with_an_example_that_runs() {
    let (registry, code) = (first_block("bindings.md", "yaml"), first_block("bindings.md", "python"));
    let project = Project::new(&[("semantics.yaml", &registry)]);
    assert_eq!(project.run(&["generate"]).status, 0);
    let output = Output::of(Command::new("python3").args(["-c", &code]).current_dir(project.root()));
    assert_eq!(Some(output.stdout.as_str()), code.rsplit("# ").next(), "{}", output.stderr);
}

/// Set `UPDATE_DOCS` to write the page.
#[test]
fn the_rules_page_is_the_rules_own_comments() {
    let mut files: Vec<_> =
        read_dir(repository().join("checker/src/rules")).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let mut rules = String::new();
    for file in files {
        let source = read_to_string(&file).unwrap();
        if source.contains("pub(super) fn check(") {
            rules += &format!("\n### `{}`\n\n", file.file_stem().unwrap().to_string_lossy().replace('_', "-"));
            let comment = source.lines().map_while(|line| line.strip_prefix("//!"));
            comment.for_each(|line| rules += &format!("{}\n", line.strip_prefix(' ').unwrap_or(line)));
        }
    }
    let path = repository().join("docs/rules.md");
    let page = read_to_string(&path).unwrap();
    let expected = format!("{}## Each rule\n{rules}", page.split("## Each rule\n").next().unwrap());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &expected).unwrap();
    }
    assert!(read_to_string(path).unwrap() == expected, "run the tests with UPDATE_DOCS=1");
}
