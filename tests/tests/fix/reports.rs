//! Fixes in the reports, and `--diff`.

use serde_json::Value;
use vocable_tests::{items, text};

use crate::values::gain;
use crate::*;

/// `text` with an edit made, whose ends are each a line and a column.
fn edited(text: &str, ends: [[&Value; 2]; 2], new: &str) -> String {
    let [start, end] = ends.map(|[line, column]| {
        let start: usize = text.split_inclusive('\n').take(line.as_u64().unwrap() as usize - 1).map(str::len).sum();
        start + text[start..].chars().take(column.as_u64().unwrap() as usize - 1).map(char::len_utf8).sum::<usize>()
    });
    format!("{}{new}{}", &text[..start], &text[end..])
}

#[test]
fn json_and_sarif_hold_the_edits_that_fix_makes() {
    let code = "from .models import Phase\ntitle = 'café'; post.phase = 'live'\n";
    let project = blog("    literals: forbid\n", &[("app/run.py", code)]);
    let [json, sarif] = ["json", "sarif"].map(|it| project.run(&["--format", it]).json());
    assert!(project.run(&[]).stdout.contains("= fix: write `Phase.LIVE`"));
    let fixed = project.run(&["--fix", "--format", "json"]).json();
    assert_eq!((&fixed["ok"], &fixed["fixed"]), (&true.into(), &json["findings"]));

    let [edit] = items(&json["findings"][0]["fix"]["edits"]) else { panic!("{json}") };
    let ends = [[&edit["line"], &edit["column"]], [&edit["end_line"], &edit["end_column"]]];
    assert_eq!(edited(code, ends, text(&edit["text"])), project.read(text(&edit["path"])));
    let change = &sarif["runs"][0]["results"][0]["fixes"][0]["artifactChanges"][0];
    let (region, new) = (&change["replacements"][0]["deletedRegion"], &change["replacements"][0]["insertedContent"]);
    let ends = [[&region["startLine"], &region["startColumn"]], [&region["endLine"], &region["endColumn"]]];
    assert_eq!(edited(code, ends, text(&new["text"])), project.read(text(&change["artifactLocation"]["uri"])));
}

#[test]
fn diff_writes_nothing_and_shows_every_round() {
    let project = blog("generate: [{ language: python, path: app/made.py }]\n", &[]);
    gain(&project, "held");
    project.git(&["rm", "--quiet", "app/made.py"]);
    project.commit();
    let output = project.run(&["--fix", "--diff"]);
    assert_eq!((output.status, project.git(&["status", "--porcelain"]).as_str()), (1, ""));
    assert!(output.stdout.ends_with("Nothing was written. 0 errors would be left.\n"), "{}", output.stdout);
    assert!(output.stdout.starts_with(text(&project.run(&["--fix", "--diff", "--format", "json"]).json()["diff"])));
    project.write("the.patch", &output.stdout);
    project.git(&["apply", "the.patch"]);
    assert_eq!(project.findings(), [""; 0]);
    assert_eq!(project.run(&["--diff"]).status, 2);
}
