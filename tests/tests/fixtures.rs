//! The tracer and the rules, against the documents in `fixtures/`.

use vocable_tests::fixture::{check_findings, check_sites};

#[test]
fn python() {
    check_sites("python.md");
}

#[test]
fn typescript() {
    check_sites("typescript.md");
}

#[test]
fn rust() {
    check_sites("rust.md");
}

#[test]
fn slots() {
    check_sites("slots.md");
}

#[test]
fn rules() {
    check_findings("rules.md");
}

#[test]
fn frameworks() {
    check_findings("frameworks.md");
}

#[test]
fn bindings() {
    check_sites("bindings.md");
}
