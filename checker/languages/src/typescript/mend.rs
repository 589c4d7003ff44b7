//! Where tree-sitter-typescript reads valid code wrongly, or not at all. Each mend changes syntax
//! that only concerns types, or text that is only displayed.

use std::sync::LazyLock;

use regex::Regex;

use vocable_ir::Order;

use crate::syntax::{Mend, Patch, Syntax, Tree};

pub(super) const MENDS: [Mend; 4] = [type_syntax, generic_signatures, bare_ampersands, wrong_trees];

/// Whether a postfix operator should have bound to the last operand of `node`, not to all of it.
fn binds_loosely(node: Syntax) -> bool {
    matches!(node.kind(), "binary_expression" | "unary_expression" | "await_expression" | "ternary_expression")
}

fn wrong_trees(tree: &Tree) -> Vec<Patch> {
    let mut blanks = Vec::new();
    let after = |node: Syntax, operand: Syntax| operand.span().range().end..node.span().range().end;
    for node in tree.all() {
        match node.kind() {
            // `await f<T>(x)` is read as a call of `await f`. A promise stands for its value, so `await` can go.
            "call_expression" if let Some(first) = node.first().filter(|it| it.kind() == "await_expression") => {
                let start = first.span().range().start;
                blanks.push(start..start + "await".len());
            }
            // `!f<T>(x)` is read as a call of `!f`.
            "call_expression" | "instantiation_expression" if node.first().is_some_and(binds_loosely) => {
                blanks.extend(node.field("type_arguments").map(|types| types.span().range()));
            }
            // `a ?? b!.c` is read as `(a ?? b)!.c`.
            "non_null_expression" => {
                blanks.extend(node.first().filter(|it| binds_loosely(*it)).map(|it| after(node, it)))
            }
            "binary_expression" => {
                let (Some(left), Some(right)) = (node.field("left"), node.field("right")) else { continue };
                // `a ?? b as T + c` is read as `(a ?? b) as T + c`. A cast that no operator follows
                // is harmless wherever it hangs, since it leaves the value alone.
                if matches!(left.kind(), "as_expression" | "satisfies_expression") {
                    blanks.extend(left.first().filter(|it| it.kind() == "binary_expression").map(|it| after(left, it)));
                }
                // ``sql<Row>`…` `` is read as two comparisons.
                if node.field_text("operator") == ">"
                    && right.text().starts_with('`')
                    && left.field_text("operator") == "<"
                {
                    blanks.extend(
                        left.field("operator").map(|open| open.span().range().start..right.span().range().start),
                    );
                }
            }
            _ => {}
        }
    }
    blanks.into_iter().map(|range| (range, b' ')).collect()
}

/// Patches the first group of each match that `pattern` has in a damaged statement.
fn patch(tree: &Tree, pattern: &Regex, byte: u8) -> Vec<Patch> {
    let mut patches = Vec::new();
    for (offset, text) in tree.damaged_text() {
        let groups = pattern.captures_iter(text).filter_map(|found| found.iter().skip(1).flatten().next());
        patches.extend(groups.map(|group| (offset + group.start()..offset + group.end(), byte)));
    }
    patches
}

fn type_syntax(tree: &Tree) -> Vec<Patch> {
    /// `typeof import("m")` and `import("m").T` become a name.
    static IMPORTS: LazyLock<Regex> = LazyLock::new(|| {
        let import = r#"(import\(\s*["'][^"'\n]*["']\s*\))"#;
        Regex::new(&format!(r"typeof\s+{import}|{import}\.[A-Z]")).expect("the pattern is valid")
    });
    /// `export type *`, and the variance in `<in out T>`.
    static MODIFIERS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\bexport\s+(type)\s*\*|[<,]\s*(in\s+out|in|out)\s+[A-Z_]").expect("the pattern is valid")
    });
    match tree.has_error() {
        true => [patch(tree, &IMPORTS, b'_'), patch(tree, &MODIFIERS, b' ')].concat(),
        false => Vec::new(),
    }
}

/// In a type without semicolons, `<T>(x: T): T` is read as the end of the line before.
fn generic_signatures(tree: &Tree) -> Vec<Patch> {
    static SIGNATURE: LazyLock<Regex> = LazyLock::new(|| {
        let comments = r"(?:\s*(?:/\*(?:[^*]|\*+[^*/])*\*+/|//.*)\n)*";
        Regex::new(&format!(r"(?:[\w)\]}}]|[^=]>)\n{comments}\s*( )<\s*(?:const )?[A-Z]\w*(?:,| extends| =|>\()"))
            .expect("the pattern is valid")
    });
    if tree.has_error() { patch(tree, &SIGNATURE, b';') } else { Vec::new() }
}

/// A `&` in JSX text that starts no character reference. Outside text it is an operator, which
/// parses and so is never directly inside an error.
fn bare_ampersands(tree: &Tree) -> Vec<Patch> {
    static AMPERSAND: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[^&](&)(?:[^&=#\w]|\w+[^;\w]|\w+=)").expect("the pattern is valid"));
    if !tree.has_error() || !tree.source.contains("</") && !tree.source.contains("/>") {
        return Vec::new();
    }
    let mut operators: Vec<usize> = (tree.all())
        .filter(|node| matches!(node.kind(), "binary_expression" | "intersection_type") && !node.is_damaged())
        .filter_map(|node| Some(node.child("&")?.span().range().start))
        .collect();
    operators.order_by(Ord::cmp);
    let mut patches = patch(tree, &AMPERSAND, b'+');
    patches.retain(|(range, _)| operators.binary_search(&range.start).is_err());
    patches
}
