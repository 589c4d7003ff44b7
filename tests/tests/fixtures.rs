//! The tracer and the rules, against the documents in `fixtures/`.

use vocable_tests::fixture::check;

#[test]
fn python() {
    check("python.md");
}

#[test]
fn typescript() {
    check("typescript.md");
}

#[test]
fn rust() {
    check("rust.md");
}

#[test]
fn slots() {
    check("slots.md");
}

#[test]
fn rules() {
    check("rules.md");
}

#[test]
fn frameworks() {
    check("frameworks.md");
}

#[test]
fn bindings() {
    check("bindings.md");
}

#[test]
fn places() {
    check("places.md");
}

#[test]
fn libraries() {
    check("libraries.md");
}

#[test]
fn queries() {
    check("queries.md");
}

#[test]
fn orms() {
    check("orms.md");
}

#[test]
fn documents() {
    check("documents.md");
}

#[test]
fn components() {
    check("components.md");
}

#[test]
fn inferred() {
    check("inferred.md");
}

#[test]
fn changes() {
    check("changes.md");
}
