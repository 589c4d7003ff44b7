//! Both servers answer real clients: `pytest-lsp`, and the official MCP client for Python.

use std::process::Command;

use vocable_tests::drivers::succeeds;
use vocable_tests::{binary, repository};

/// pytest fails if it finds no test.
#[track_caller]
fn passes(file: &str) {
    let mut pytest = Command::new(repository().join("target/linters/bin/pytest"));
    pytest.arg(file).env("VOCABLE", binary("vocable")).env("PYTHONDONTWRITEBYTECODE", "1");
    succeeds(pytest.current_dir(repository().join("tests/clients")));
}

#[test]
fn diagnostics() {
    passes("test_diagnostics.py");
}

#[test]
fn requests() {
    passes("test_requests.py");
}

#[test]
fn the_registry() {
    passes("test_registry.py");
}

#[test]
fn malformed_messages() {
    passes("test_protocol.py");
}

#[test]
fn mcp() {
    passes("test_mcp.py");
}
