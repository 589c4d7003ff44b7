//! The hidden commands that show the IR and a trace. The manual's tests have their usual output.

use vocable_tests::Project;

#[test]
fn a_cycle_shows_its_rounds_and_each_question_once() {
    let code =
        "def f(post, more):\n    a, b = 'draft', 'live'\n    while more():\n        a, b = b, a\n    post.phase = a\n";
    let project = Project::new(&[("a.py", code)]);
    let output = project.run(&["debug", "trace", "a.py:5:18"]).stdout;
    assert!(output.contains(r#"phase: a.py:5:18 f writes "draft", "live""#), "{output}");
    assert!(output.contains("rounds)") && output.contains("(as above)"), "{output}");
}

#[test]
fn an_argument_is_found_though_its_search_belongs_to_the_callees_file() {
    let registry = "{ version: 1, vocabularies: { p: { values: [a], slots: [{ argument: to, of: 'a.ts::go' }] } } }";
    let (callee, caller) = ("export function go(to) {}\n", "import { go } from './a';\ngo(process.env.TO);\n");
    let project = Project::new(&[("semantics.yaml", registry), ("a.ts", callee), ("b.ts", caller)]);
    let output = project.run(&["debug", "trace", "b.ts:2"]).stdout;
    assert!(output.contains("== Asked about writes\nNode b.ts:2") && output.contains("external-input"), "{output}");
}

#[test]
fn the_ir_needs_no_registry_and_shows_holes() {
    let project = Project::empty();
    project.write("a.rs", "fn f() { let x = \"a\\u{1b}\"; }\nfn g() { let = ; }\n");
    let output = project.run(&["debug", "ir", "a.rs"]).stdout;
    assert!(output.contains(r#"= "a\u{1b}""#) && output.contains("the grammar cannot read it"), "{output}");
    assert!(project.run(&["debug", "trace", "a.rs:1"]).stdout.contains("there is no registry"));
}

#[test]
fn a_place_that_is_not_there_is_an_error() {
    let project = Project::new(&[("a.py", "x = 1\n")]);
    for (place, cause) in [("b.py:1", "`b.py` is not in the scan"), ("a.py:2", "has no line 2"), ("a.py", "`:LINE`")] {
        let output = project.run(&["debug", "trace", place]);
        assert!(output.status == 2 && output.stderr.contains(cause), "{}", output.stderr);
    }
    assert!(!project.run(&["--help"]).stdout.contains("debug"));
}
