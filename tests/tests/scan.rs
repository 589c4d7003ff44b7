//! Code in the scan is read, or the report says that it was not.

use serde_json::json;
use vocable_tests::{Project, REGISTRY, items};

const TYPO: &str = "ROW = {'phase': 'typo'}\n";

/// A project whose only value is written, so that all findings are about `files`.
fn with(scan: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    project.write("semantics.yaml", REGISTRY.replace("draft, live, done", "live") + scan);
    project.write("base.py", "ROW = {'phase': 'live'}\n");
    project
}

#[test]
fn a_script_is_known_by_its_first_line() {
    let project = with(
        "",
        &[
            ("bin/sync", &format!("#!/usr/bin/env python3\n{TYPO}")),
            ("bin/serve", "#!/usr/bin/env -S node --no-warnings\nconst row = { phase: 'slip' };\n"),
            ("bin/clean", &format!("#!/bin/sh\n{TYPO}")),
            ("NOTES", TYPO),
        ],
    );
    assert_eq!(project.findings(), ["bin/serve:2 unregistered-value slip", "bin/sync:2 unregistered-value typo"]);
}

#[test]
fn a_file_with_a_tests_name_counts_once_other_code_imports_it() {
    let project = with("", &[("test_mode.py", TYPO), ("ab.test.ts", "export const row = { phase: 'slip' };\n")]);
    assert_eq!(project.findings(), [""; 0]);
    project.write("app.py", "import test_mode\n");
    project.write("app.ts", "export { row } from './ab.test';\n");
    assert_eq!(project.findings(), ["ab.test.ts:1 unregistered-value slip", "test_mode.py:1 unregistered-value typo"]);
}

#[test]
fn a_coding_line_says_how_to_read_the_file() {
    let project = with("", &[]);
    project.write("old.py", b"# -*- coding: cp1251 -*-\nROW = {'phase': '\xe4\xe0'}\n");
    assert_eq!(project.findings(), ["old.py:2 unregistered-value да"]);
}

#[test]
fn the_registry_may_end_in_yml() {
    let project = with("", &[("app.py", TYPO)]);
    std::fs::rename(project.root().join("semantics.yaml"), project.root().join("semantics.yml")).unwrap();
    assert_eq!(project.findings(), ["app.py:1 unregistered-value typo"]);
}

#[test]
fn installed_packages_are_left_out_unless_they_are_named() {
    let files = [
        ("web/node_modules/lib/index.js", "export const row = { phase: 'slip' };\n"),
        ("tools/pyvenv.cfg", "home = /usr/bin\n"),
        ("tools/bin/activate_this.py", TYPO),
    ];
    assert_eq!(with("", &files).findings(), [""; 0]);
    let named = with("scan: { include: [base.py, web/node_modules/lib] }\n", &files);
    assert_eq!(named.findings(), ["web/node_modules/lib/index.js:1 unregistered-value slip"]);
}

#[test]
fn an_include_that_matches_nothing_is_an_error() {
    let project = with("scan: { include: [base.py, servre] }\n", &[("server/app.py", TYPO)]);
    let output = project.run(&[]);
    assert!(output.status == 1 && output.stdout.contains("`servre` in `scan.include` matches no code"));
}

#[test]
fn an_absent_submodule_is_an_error() {
    let project = with("", &[]);
    project.commit();
    let commit = project.git(&["rev-parse", "HEAD"]);
    project.git(&["update-index", "--add", "--cacheinfo", &format!("160000,{},billing", commit.trim())]);
    std::fs::create_dir(project.root().join("billing")).unwrap();
    assert_eq!(project.findings(), ["billing:1 unparsed-code"]);
    project.write("semantics.yaml", project.read("semantics.yaml") + "scan: { exclude: [billing] }\n");
    assert_eq!(project.findings(), [""; 0]);
}

#[test]
fn what_a_sparse_checkout_hides_is_an_error() {
    let project = with("", &[("api/app.py", "\n"), ("jobs/app.py", TYPO), ("jobs/notes.txt", TYPO)]);
    project.commit();
    project.git(&["sparse-checkout", "set", "api"]);
    assert_eq!(project.findings(), ["jobs/app.py:1 unparsed-code"]);
}

#[test]
fn a_kind_of_file_that_is_not_read_is_a_warning_if_it_names_a_slot() {
    let page = "class Page {\n  row.phase = \"typo\";\n}\n";
    let project = with("", &[("a.java", page), ("b.java", page), ("main.go", "package main\n")]);
    let output = project.run(&["--format", "json"]);
    let [finding] = &items(&output.json()["findings"]).to_vec()[..] else { panic!("{}", output.stdout) };
    let shown = ["severity", "path", "line", "column"].map(|it| finding[it].clone());
    assert_eq!((output.status, json!(shown)), (0, json!(["warning", "a.java", 2, 7])));
}

#[test]
fn a_long_union_is_an_owner() {
    let values: Vec<String> = (0..300).map(|it| format!("'v{it}'")).collect();
    let registry = format!(
        "version: 1\nvocabularies:\n  code: {{ values: [{}], external: Elsewhere., owners: [a.ts::Code] }}\n",
        values[1..].join(", ")
    );
    let code = format!("export type Code = {};\n", values.join(" | "));
    let project = Project::new(&[("semantics.yaml", &registry), ("a.ts", &code)]);
    assert_eq!(project.findings(), ["a.ts:1 owner-mismatch v0"]);
}
