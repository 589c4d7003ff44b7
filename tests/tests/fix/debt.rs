//! Suppressions and baseline entries that accept nothing any more.

use crate::*;

#[test]
fn stale_comments_go_and_leave_the_code_as_it_was() {
    let files = [
        ("a.py", "x = 1  # vocable: ignore[unknown-value] why\n", "x = 1\n"),
        ("b.py", "if x:\n    # vocable: ignore[unknown-value] why\n    y = 1\n", "if x:\n    y = 1\n"),
        ("c.py", "x = 1  # noqa: E1  # vocable: ignore[unknown-value] why\n", "x = 1  # noqa: E1\n"),
        ("d.py", "x = 1  # vocable: ignore[unknown-value] why  # type: ignore\n", "x = 1  # type: ignore\n"),
        (
            "e.py",
            "p.phase = 'x'  # vocable: ignore[unknown-value, unregistered-value=x] why\n",
            "p.phase = 'x'  # vocable: ignore[unregistered-value=x] why\n",
        ),
        (
            "f.tsx",
            "const a = <p>\n  {/* vocable: ignore[unknown-value] why */}\n  <b />\n</p>;\n",
            "const a = <p>\n  <b />\n</p>;\n",
        ),
        (
            "g.ts",
            "/* vocable: ignore[unknown-value] why */ f();\ng(); // vocable: ignore[dead-value=*] off\n",
            "f();\ng(); // vocable: ignore[dead-value=*] off\n",
        ),
    ];
    let project = blog(
        "# vocable: ignore[stale-entry] why\ninfer: false\n",
        &Vec::from_iter(files.iter().map(|it| (it.0, it.1))),
    );
    is_mended(&project);
    files.iter().for_each(|(path, _, after)| assert_eq!(project.read(path), *after));
    assert_eq!(project.read(YAML), format!("{REGISTRY}infer: false\n"));
}

#[test]
fn a_comment_that_is_only_misspelt_stays() {
    is_left(&blog("", &[("a.py", "p.phase = 'x'  # vocable: ignore[unregisterd-value] why\n")]));
}

const IMPORTER: &str = "def load(post, row):\n    post.title = row['title'].strip()\n    post.phase = 'old'\n\n\n\
                        def restore(post, backup):\n    post.phase = 'older'\n";

fn indebted() -> Project {
    let project = blog("", &[("app/importer.py", IMPORTER)]);
    project.run(&["--update-baseline", "--approve"]);
    project.commit();
    project
}

#[test]
fn debt_goes_with_its_finding_and_follows_its_code() {
    let project = indebted();
    project.write("app/importer.py", IMPORTER.replace("'older'", "'draft'").replace("def load", "def read"));
    is_mended(&project);
    let baseline = project.read(BASELINE);
    assert!(baseline.contains("\"symbol\":\"read\"") && baseline.matches("\"count\"").count() == 1, "{baseline}");
}

#[test]
fn a_new_finding_is_never_accepted() {
    let project = indebted();
    project.edit("app/importer.py", "'older'", "'oldest'");
    assert_eq!(project.run(&["--fix"]).status, 1);
    assert_eq!(project.findings(), ["app/importer.py:7 unregistered-value oldest"]);
}

#[test]
fn debt_stays_while_an_entry_has_lost_the_code_that_it_is_in() {
    let project = indebted();
    project.write("app/note.py", "post.phase = 'odd'  # vocable: ignore[unregistered-value] why\n");
    project.edit(YAML, "field: phase", "field: fase");
    is_left(&project);
}

#[test]
fn debt_follows_a_move_that_is_committed_and_a_vocabulary_that_is_renamed_by_hand() {
    let project = indebted();
    project.git(&["mv", "app/importer.py", "app/loader.py"]);
    project.commit();
    assert_eq!(project.run(&["--fix"]).status, 0);
    project.edit(YAML, "  phase:", "  stage:");
    assert_eq!(project.run(&["--fix"]).status, 0);
    assert!(project.read(BASELINE).contains(r#""vocabulary":"stage","value":"older","path":"app/loader.py""#));
}
