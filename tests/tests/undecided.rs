//! How a place whose holder's type was lost is counted, listed and accepted.

use serde_json::json;
use vocable_tests::Project;

const REGISTRY: &str = "\
version: 1
vocabularies:
  phase: { values: [draft, live], slots: [{ field: phase, of: post.py::Post }] }
";

const POST: &str = "\
from sqlalchemy.orm import Session

class Post:
    phase = 'draft'

def publish(thing):
    thing.phase = 'live'

def reopen(db: Session):
    db.get(Post, 1).phase = 'live'
";

fn project() -> Project {
    Project::new(&[("semantics.yaml", REGISTRY), ("post.py", POST)])
}

#[test]
fn one_whose_strings_fit_is_counted_and_listed() {
    let project = project();
    let output = project.run(&[]);
    assert!(output.status == 0 && output.stdout.contains("Undecided: 1 place"), "{}", output.stdout);
    let coverage = &project.run(&["--format", "json"]).json()["coverage"];
    assert_eq!([&coverage["undecided"], &coverage["vocabularies"]["phase"]["undecided"]], [1, 1]);
    let listed = &project.run(&["sites", "--format", "json"]).json()["undecided"];
    let expected = json!([{
        "field": "phase", "vocabularies": ["phase"], "role": "producer", "path": "post.py", "line": 7, "column": 19,
        "symbol": "publish", "values": ["live"], "unknown": false, "reason": "untyped-parameter",
        "lost": { "path": "post.py", "line": 6, "column": 13 },
    }]);
    assert_eq!(*listed, expected);
}

#[test]
fn a_stray_string_is_an_error_that_says_what_would_settle_it() {
    let project = project();
    project.edit("post.py", "thing.phase = 'live'", "thing.phase = 'lvie'");
    let output = project.run(&[]);
    assert_eq!(output.status, 1);
    for part in ["error[undecided-site]", "def publish(thing):", "did you mean \"live\"?", "annotate the parameter"] {
        assert!(output.stdout.contains(part), "{}", output.stdout);
    }
    project.run(&["--update-baseline", "--approve"]);
    assert_eq!(project.run(&[]).status, 0);
}

#[test]
fn a_library_with_no_model_hides_no_write() {
    let project = project();
    project.edit("post.py", "1).phase = 'live'", "1).phase = 'lvie'");
    assert_eq!(project.findings(), ["post.py:10 unregistered-value lvie"]);
    let output = project.run(&["--no-models", "--format", "concise"]);
    assert!(
        output.status == 1 && output.stdout.starts_with("post.py:10:29: error[undecided-site]"),
        "{}",
        output.stdout
    );
}
