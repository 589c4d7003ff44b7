//! Renaming a vocabulary.

use crate::*;

const REGISTRY: &str = "\
version: 1
rules: { dead-value: off }
vocabularies:
  phase: { values: [draft, live], slots: [{ field: phase }] }  # a post's
  wire: { values: [dead] }
  any: { union: [phase, wire] }
  seen: { subset: { of: 'phase', without: [draft] } }
projections:
  lit: { from: phase, to: wire, map: { draft: dead, live: dead } }
tables:
  next: { inputs: { phase: phase }, output: phase, rows: [{ id: all, then: live }] }
records:
  post: { fields: { phase: phase, history: { list: { type: phase, nullable: true } } } }
generate:
  - { language: python, path: made.py }
  - { language: typescript, path: made.ts, only: [phase] }
  - { language: sql, path: made.sql, columns: { posts.phase: phase } }
floors: { producers: { phase: 1 } }
models: [{ name: codes::parse, means: decodes, vocabulary: phase }]
";

#[test]
fn the_registry_the_bindings_and_their_users_follow() {
    let files = [
        (
            "post.py",
            "from made import Phase, parse_phase\n__all__ = ['Phase']\ndef move(post, to: 'Phase'):\n    post.phase = parse_phase(to)\n    post.phase = 'lve'\n",
        ),
        (
            "post.ts",
            "import { type Phase as P, PHASE_VALUES } from './made';\nexport const all: readonly P[] = PHASE_VALUES;\n",
        ),
        ("moon.py", "class Phase: pass\n"),
        (
            "src/lib.rs",
            "#[owner(\"phase.yaml\", phase)]\nenum Own { Draft, Live }\n#[interpreter(phase as Own)]\nfn phase() {}\n",
        ),
    ];
    let project = Project::new(&files);
    project.write(YAML, REGISTRY);
    project.run(&["generate"]);
    project.run(&["--update-baseline", "--approve"]);
    project.commit();

    let report = renamed(&project, "phase", "post_stage");
    let follows = |text: &str| {
        let names = [
            ("Phase", "PostStage"),
            ("parse_phase", "parse_post_stage"),
            ("PHASE_", "POST_STAGE_"),
            (", phase)", ", post_stage)"),
            ("(phase as", "(post_stage as"),
        ];
        names.iter().fold(text.to_owned(), |text, it| text.replace(it.0, it.1))
    };
    for (path, code) in files {
        assert_eq!(project.read(path), if path == "moon.py" { code.to_owned() } else { follows(code) });
    }
    // Only fields, an input and a column are still called so.
    assert_eq!(project.read(YAML).matches("phase").count(), 4, "{}", project.read(YAML));
    assert_eq!((places(&report["left"]), items(&report["steps"]).len()), (vec![], 1));
    let output = project.run(&["--base", "main"]);
    assert!(output.stdout.ends_with("No errors, 1 in the baseline.\n"), "{}", output.stdout);

    renamed(&project, "post_stage", "phase");
    assert_eq!(project.git(&["diff"]), "");
}

#[test]
fn a_name_that_the_code_has_taken_is_refused() {
    let project =
        Project::new(&[(YAML, REGISTRY), ("post.py", "from made import Phase\nStage = 1\nprint(Phase, Stage)\n")]);
    project.run(&["generate"]);
    is_refused(&project, "phase", "stage", "`Stage` is taken, at post.py:2");
}
