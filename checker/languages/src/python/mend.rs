//! Where tree-sitter-python reads valid code wrongly, or not at all.

use std::sync::LazyLock;

use regex::Regex;

use crate::syntax::{Mend, Patch, Tree};

pub(super) const MENDS: [Mend; 3] = [type_parameter_defaults, one_line_procedures, wrong_trees];

fn wrong_trees(tree: &Tree) -> Vec<Patch> {
    let mut patches = Vec::new();
    for node in tree.all() {
        match node.kind() {
            // `type(x).a = "b"` is read as an alias. Any other name in the keyword's place will do.
            "type_alias_statement" if node.field_text("left").starts_with(['(', '[']) => {
                let start = node.span().range().start;
                patches.push((start..start + "type".len(), b'_'));
            }
            // In `f"{a:=10}"` the `=` is an alignment, and assigns nothing.
            "interpolation" => {
                let walrus = node.field("expression").and_then(|inner| inner.child(":="));
                patches.extend(walrus.map(|it| (it.span().range().start + 1..it.span().range().end, b'<')));
            }
            // In `a & b ^ c` the `^` is taken to bind tighter. A `|` in its place does not.
            "binary_operator" if node.field_text("operator") == "&" => {
                let signs = node.children().filter_map(|side| side.field("operator")).filter(|it| it.text() == "^");
                patches.extend(signs.map(|it| (it.span().range(), b'|')));
            }
            _ => {}
        }
    }
    patches
}

/// `def f[T = int]` and its kin. The parameters say nothing that is traced, so they are blanked.
fn type_parameter_defaults(tree: &Tree) -> Vec<Patch> {
    static OPENING: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\b(def|class|type)\s+\w+\s*\[").expect("the pattern is valid"));
    if !tree.has_error() {
        return Vec::new();
    }
    let mut patches = Vec::new();
    for opening in OPENING.find_iter(tree.source) {
        let (start, mut depth) = (opening.end() - 1, 0);
        let length = tree.source[start..].bytes().position(|byte| {
            depth += i32::from(byte == b'[') - i32::from(byte == b']');
            depth == 0
        });
        let range = length.map(|length| start..start + length + 1);
        patches.extend(range.filter(|it| tree.source[it.clone()].contains('=')).map(|it| (it, b' ')));
    }
    patches
}

/// In `def f() -> None: a[0] = 1` the body is read as a bound on the type, which says nothing that is traced.
fn one_line_procedures(tree: &Tree) -> Vec<Patch> {
    static RETURNS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^[ \t]*(?:async )?def .*?\) *(-> *None) *: *\w").expect("the pattern is valid")
    });
    if !tree.has_error() {
        return Vec::new();
    }
    RETURNS.captures_iter(tree.source).filter_map(|found| Some((found.get(1)?.range(), b' '))).collect()
}
