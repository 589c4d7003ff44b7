//! `vocable generate` writes all of its files or none.

use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};

use vocable_tests::Project;

const TARGETS: &str = "\
generate:
  - { language: python, path: api/phases.py }
  - { language: typescript, path: web/phases.ts }
";

fn with_values(values: &str, targets: &str) -> Project {
    let registry = format!("version: 1\nvocabularies:\n  phase:\n    values: {values}\n{targets}");
    Project::new(&[("semantics.yaml", &registry)])
}

fn read(project: &Project, path: &str) -> String {
    fs::read_to_string(project.root().join(path)).unwrap()
}

#[track_caller]
fn refuses(project: &Project, words: &[&str]) {
    let output = project.run(&["generate"]);
    assert_eq!(output.status, 2, "{}", output.stdout);
    assert!(words.iter().all(|word| output.stderr.contains(word)), "{}", output.stderr);
    assert!(!project.root().join("api/phases.py").exists(), "it wrote a file");
}

#[test]
fn check_says_what_is_stale_and_generate_mends_only_that() {
    let project = with_values("[draft, live]", TARGETS);
    assert_eq!(project.run(&["generate", "--check"]).status, 1);
    assert_eq!(
        project.findings()[1..],
        ["semantics.yaml:6 stale-binding", "semantics.yaml:7 stale-binding"],
        "after the empty scan"
    );
    assert_eq!(project.run(&["generate"]).status, 0);
    let fresh = read(&project, "web/phases.ts");
    project.write("web/phases.ts", fresh.replace("live", "lyve"));
    let states = |arguments: &[&str]| {
        let files = &project.run(&[arguments, &["--format", "json"]].concat()).json()["files"];
        format!("{} {}", files[0]["state"], files[1]["state"])
    };
    assert_eq!(states(&["generate", "--check"]), r#""current" "stale""#);

    let inode = || project.root().join("api/phases.py").metadata().unwrap().ino();
    let before = inode();
    assert_eq!(states(&["generate"]), r#""current" "written""#);
    assert_eq!((inode(), read(&project, "web/phases.ts")), (before, fresh));
    assert_eq!(fs::read_dir(project.root().join("web")).unwrap().count(), 1, "a draft was left");
}

#[test]
fn crlf_is_not_stale_in_the_output_or_the_registry() {
    let project = with_values("\n      draft: |\n        One.\n\n        Two.\n      live:", TARGETS);
    project.run(&["generate"]);
    for path in ["semantics.yaml", "api/phases.py", "web/phases.ts"] {
        project.write(path, format!("\u{feff}{}", read(&project, path).replace('\n', "\r\n")));
    }
    assert_eq!(project.run(&["generate", "--check"]).status, 0);
}

#[test]
fn values_without_an_identifier_are_errors_of_generation_alone() {
    for values in ["[in.use, in_use]", "[age, -age]", "[k, K]", "['>']", "[m³]", "[2fa]", "[_]"] {
        refuses(&with_values(values, TARGETS), &["semantics.yaml:4:", "set `name`"]);
        let glossary = "generate: [{ language: markdown, path: glossary.md }]";
        assert_eq!(with_values(values, glossary).run(&["generate"]).status, 0);
        assert_eq!(with_values(values, "").run(&["sites"]).status, 0);
    }
}

#[test]
fn only_takes_what_it_names_and_what_that_needs() {
    let rest = "  open: { subset: { of: phase, without: [live] } }\n  signs: { values: ['<'] }\n\
                generate: [{ language: python, path: out.py, only: [open] }]\n";
    let project = with_values("[draft, live]", rest);
    assert_eq!(project.run(&["generate"]).status, 0);
    let code = read(&project, "out.py");
    assert!(code.contains("class Open(") && code.contains("class Phase(") && !code.contains("Signs"), "{code}");
}

#[test]
fn a_file_that_it_did_not_write_is_kept() {
    let project = with_values("[draft]", TARGETS);
    project.write("web/phases.ts", "export const mine = 1;\n");
    refuses(&project, &["semantics.yaml:7:", "did not generate"]);
    assert_eq!(read(&project, "web/phases.ts"), "export const mine = 1;\n");
}

#[test]
fn nothing_is_written_outside_the_root() {
    let outside = Project::empty();
    for path in ["../phases.ts", &outside.root().join("phases.ts").to_string_lossy()] {
        refuses(&with_values("[draft]", &TARGETS.replace("web/phases.ts", path)), &["semantics.yaml:7:", "root"]);
    }
    let project = with_values("[draft]", TARGETS);
    symlink(outside.root(), project.root().join("web")).unwrap();
    refuses(&project, &["semantics.yaml:7:", "outside the root"]);

    let dangling = with_values("[draft]", &TARGETS.replace("web/", ""));
    symlink(outside.root().join("phases.ts"), dangling.root().join("phases.ts")).unwrap();
    refuses(&dangling, &["semantics.yaml:7:"]);
    assert_eq!(fs::read_dir(outside.root()).unwrap().count(), 0);
}

#[test]
fn a_path_that_cannot_be_a_file_stops_everything() {
    let project = with_values("[draft]", TARGETS);
    project.write("web", "a file where a folder should be");
    refuses(&project, &["semantics.yaml:7:", "web/phases.ts"]);
    refuses(&with_values("[draft]", &TARGETS.replace("web/phases.ts", "api/Phases.py")), &["twice"]);
}

#[test]
fn an_option_on_another_language_is_refused_at_its_target() {
    let misfits = [
        ("rust", "django: true", "only a Python target can have `django`"),
        ("typescript", "sqlalchemy: true", "only a Python target can have `sqlalchemy`"),
        ("json-schema", "pydantic: false", "only a Python target can have `pydantic`"),
        ("python", "zod: true", "only a TypeScript target can have `zod`"),
        ("sql", "tolerant: true", "only a Rust, Python or TypeScript target can have `tolerant`"),
        ("python", "dialect: sqlite", "only an SQL target can have `dialect`"),
        ("python", "columns: { posts.phase: phase }", "only an SQL target can have `columns`"),
        ("sql", "dialect: mysql", "expected one of `postgres`, `sqlite`"),
        ("sql", "dialect: sqlite", "needs `columns`"),
        ("sql", "dialect: sqlite, only: [phase], columns: { posts.phase: phase }", "cannot have `only`"),
        ("sql", "dialect: sqlite, columns: { main.posts.phase: phase }", "does not name a column"),
        ("sql", "dialect: sqlite, columns: { a_b.c: phase, A.b_c: phase }", "would both be called"),
        ("sql", "columns: { phase: phase }", "`phase` does not name a column"),
        ("sql", "columns: { posts.: phase }", "`posts.` does not name a column"),
        ("sql", "columns: { posts.phase: phaze }", "did you mean `phase`?"),
        ("sql", r#"columns: { "posts.a\nb": phase }"#, "cannot be printed"),
        ("sql", &format!("columns: {{ posts.{}: phase }}", "é".repeat(32)), "limit of 63 bytes"),
    ];
    for (language, options, message) in misfits {
        let target = format!("generate: [{{ language: {language}, path: api/phases.py, {options} }}]");
        refuses(&with_values("[draft]", &target), &["semantics.yaml:5:", message]);
    }
}

#[test]
fn a_name_that_an_option_needs_is_refused_only_with_that_option() {
    let vocabulary = |name: &str| format!("  {name}: {{ values: [one] }}");
    let function =
        |name: &str| format!("projections: {{ {name}: {{ from: phase, to: phase, map: {{ draft: draft }} }} }}");
    let field = |name: &str| format!("records: {{ post: {{ fields: {{ {name}: string }} }} }}");
    let clashes = [
        ("python", "django", vocabulary("phase_field"), "would both be called `PhaseField`"),
        ("python", "sqlalchemy", vocabulary("phase_type"), "would both be called `PhaseType`"),
        ("python", "tolerant", vocabulary("unknown_phase"), "would both be called `UnknownPhase`"),
        ("python", "pydantic", vocabulary("annotated"), "with `pydantic` need the name `Annotated`"),
        ("python", "django", function("models"), "with `django` need the name `models`"),
        ("rust", "tolerant", vocabulary("tolerant_phase"), "would both be called `TolerantPhase`"),
        ("rust", "tolerant", field("unknown_fields"), "set `name` on the field"),
        ("typescript", "zod", function("phase_schema"), "would both be called `phaseSchema`"),
        ("typescript", "zod", function("z"), "with `zod` need the name `z`"),
        ("typescript", "zod", field("constructor"), "what every object inherits"),
    ];
    for (language, option, entry, message) in clashes {
        let project = |is_on: bool| {
            let target = format!("{{ language: {language}, path: api/phases.py, {option}: {is_on} }}");
            with_values("[draft]", &format!("{entry}\ngenerate: [{target}]"))
        };
        refuses(&project(true), &["semantics.yaml:5:", message]);
        assert_eq!(project(false).run(&["generate"]).status, 0, "{entry}");
    }
}

#[test]
fn text_that_a_database_or_a_reader_cannot_take_is_refused_at_its_value() {
    let sql = |options: &str| format!("generate: [{{ language: sql, path: phases.sql, {options} }}]");
    let long = format!("{{ draft: {{ aliases: [{}] }} }}", "x".repeat(64));
    refuses(&with_values(&long, &sql("")), &["semantics.yaml:4:", "63 bytes", "`columns`"]);
    refuses(&with_values(r#"["a\0b"]"#, &sql("")), &["semantics.yaml:4:", "U+0000"]);
    refuses(&with_values("{ draft: { label: ' ' } }", ""), &["semantics.yaml:4:", "blank"]);

    let checked = with_values(&long, &sql("only: [], columns: { blog.posts.phase: phase }"));
    assert_eq!(checked.run(&["generate"]).status, 0);
    let script = read(&checked, "phases.sql");
    assert!(script.contains(r#"ALTER TABLE "blog"."posts""#) && script.contains(&"x".repeat(64)), "{script}");
}

#[test]
fn generated_code_adds_nothing_to_the_check_or_the_inventory_until_it_is_stale() {
    let targets = "infer: true
generate:
  - { language: sql, path: db/migrations/2_phases.sql, columns: { posts.phase: phase } }
  - { language: sql, path: db/lite.sql, dialect: sqlite, columns: { posts.phase: phase } }
  - { language: python, path: phases.py, tolerant: true, django: true, sqlalchemy: true, pydantic: true }
  - { language: typescript, path: phases.ts, tolerant: true, zod: true }
";
    let values = "{ draft: { label: Not yet }, live: { aliases: [public] }, done: }";
    let reports = |project: &Project| {
        project.write("db/migrations/1_posts.sql", "CREATE TABLE posts (phase text);");
        project.write("app.py", "SIZES = ['small', 'large']\n");
        assert_eq!(project.run(&["generate"]).status, 0);
        (project.findings(), project.run(&["inventory", "--all", "--format", "json"]).json())
    };
    let project = with_values(values, targets);
    let without = with_values(
        values,
        "infer: true\ngenerate: [{ language: python, path: phases.py }, { language: typescript, path: phases.ts }]",
    );
    assert_eq!(reports(&project), reports(&without));
    project.edit("db/lite.sql", "'live'", "'lyve'");
    assert!(project.findings().iter().any(|it| it.starts_with("db/lite.sql") && it.ends_with("stale-binding")));
}
