use std::sync::Arc;

use vocable_analysis::Session;
use vocable_analysis::inventory::Inventory;
use vocable_ir::{Files, Pace};
use vocable_languages::READERS;

use super::Folder;
use crate::debt::Findings;
use crate::evidence::Evidence;
use crate::files::{Overlay, load_registry};
use crate::policy::Base;
use crate::project::Project;
use crate::report::{self, Format};
use crate::verdict::Verdict;

const REGISTRY: &str = "\
version: 1
vocabularies:
  phase:
    values: [draft, live, done]
    owners: [app/phase.py::PHASES, web/phase.ts::Phase]
    slots: [{ field: phase }]
";
const STEPS: &str = "def following(is_ready):\n    return 'live' if is_ready else 'draft'\n";

fn blog() -> Folder {
    Folder::new(&[
        ("semantics.yaml", REGISTRY),
        ("app/phase.py", "PHASES = ('draft', 'live', 'done')\n"),
        ("app/posts.py", "from .steps import following\n\ndef publish(post):\n    post.phase = following(post.ok)\n"),
        ("app/steps.py", STEPS),
        ("src/lib.rs", "struct Post { phase: &'static str }\nfn end() -> Post { Post { phase: \"done\" } }\n"),
        ("web/badge.ts", "export function isLive(post) {\n  return post.phase === 'live';\n}\n"),
        ("web/phase.ts", "export type Phase = 'draft' | 'live' | 'done';\n"),
    ])
}

fn session() -> Session {
    Session::new(READERS, Pace::Quick, vocable_analysis::sources::Tables::All)
}

fn analyse(session: &mut Session, files: Arc<dyn Files>) -> Evidence {
    let registry = load_registry(&*files, &files.root().join("semantics.yaml")).unwrap();
    Evidence::new(session.analyse(files, registry.into()), Vec::new())
}

/// All that the commands would print.
fn reports(evidence: &Evidence) -> String {
    let (verdict, inventory) = (Verdict::new(evidence, Findings::of(evidence), None), Inventory::of(&evidence.program));
    report::check(evidence, &verdict, Format::Json)
        + &report::sites(evidence, None, Format::Json)
        + &report::inventory(&evidence.program, &inventory, true, Format::Json)
}

fn lowered(evidence: &Evidence) -> Vec<&str> {
    evidence.program.lowered().into_iter().map(|file| &*file.path).collect()
}

/// Gives `session` the edits unsaved, saves them, and compares its reports with those of a fresh run.
#[track_caller]
fn edit(session: &mut Session, folder: &Folder, edits: &[(&str, &str)]) -> Evidence {
    let overlay = edits.iter().fold(Overlay::new(folder.disk()), |overlay, (path, text)| overlay.with(path, *text));
    let edited = analyse(session, Arc::new(overlay));
    let unsaved = reports(&edited);
    edits.iter().for_each(|(path, text)| folder.write(path, text));
    assert_eq!(unsaved, reports(&analyse(&mut self::session(), folder.disk())));
    edited
}

#[test]
fn an_unsaved_edit_gives_the_analysis_of_a_fresh_run_and_lowers_only_its_file() {
    let (folder, mut session) = (blog(), session());
    let first = analyse(&mut session, folder.disk());
    let before = reports(&first);
    assert_eq!(lowered(&first).len(), 6);
    assert!(before.contains(r#""ok": true"#), "{before}");

    let edited = edit(&mut session, &folder, &[("app/steps.py", &STEPS.replace("'live'", "'lvie'"))]);
    assert_eq!(lowered(&edited), ["app/steps.py"]);
    // The site is in a file that was not lowered again.
    let found = Findings::of(&edited).open;
    assert!(found.iter().any(|it| it.spot.path == "app/posts.py" && it.value.as_deref() == Some("lvie")));
    assert_eq!(reports(&first), before, "an earlier analysis stays as it was");
}

#[test]
fn a_file_keeps_its_id_whatever_comes_and_goes_around_it() {
    let (folder, mut session) = (blog(), session());
    let ids =
        |evidence: &Evidence| ["app/steps.py", "web/badge.ts"].map(|it| evidence.program.sources.find(it).unwrap().id);
    let first = analyse(&mut session, folder.disk());
    reports(&first);
    std::fs::remove_file(folder.root().join("app/posts.py")).unwrap();
    let edits =
        [("a/new.py", "def f(post):\n    post.phase = 'new'\n"), ("app/steps.py", "def a(): ...\ndef b(): ...\n")];
    let edited = edit(&mut session, &folder, &edits);
    assert_eq!(ids(&edited), ids(&first));
    assert_eq!(lowered(&edited), ["a/new.py", "app/steps.py"]);
}

#[test]
fn unsaved_settings_count_and_lower_nothing() {
    let (folder, mut session) = (blog(), session());
    folder.write("web/set.ts", "import { FIRST } from '@/first';\npost.phase = FIRST;\n");
    folder.write("web/first.ts", "export const FIRST = 'drfat';\n");
    assert!(reports(&analyse(&mut session, folder.disk())).contains("unknown-value"));
    let config = r#"{ "compilerOptions": { "paths": { "@/*": ["./web/*"] } } }"#;
    let registry = REGISTRY.replace("vocabularies", "scan: { tests: [src] }\nvocabularies");
    let edited = edit(&mut session, &folder, &[("tsconfig.json", config), ("semantics.yaml", &registry)]);
    assert!(reports(&edited).contains("drfat") && reports(&edited).contains("dead-value"));
    assert_eq!(lowered(&edited), [""; 0]);
}

/// There are enough edits that the index has to join its segments several times.
#[test]
fn a_long_run_of_edits_never_differs_from_a_fresh_run() {
    let (folder, mut session) = (blog(), session());
    reports(&analyse(&mut session, folder.disk()));
    for turn in 0..40 {
        let path = format!("app/{}.py", (b'a' + turn % 26 * 7 % 26) as char);
        let text =
            format!("def f(post):\r\n    post.{} = 'v{turn}'\r\n", if turn % 3 == 0 { "title" } else { "phase" });
        assert_eq!(lowered(&edit(&mut session, &folder, &[(&path, &text)])), [&path]);
    }
}

#[test]
fn the_base_shares_each_unchanged_files_module_with_the_work_tree() {
    let (folder, mut session) = (blog(), session());
    folder.commit();
    let committed = reports(&analyse(&mut self::session(), folder.disk()));
    folder.write("app/steps.py", "def following(is_ready):\n    return 'done'\n");
    let now = analyse(&mut session, folder.disk());
    assert_ne!(reports(&now), committed);

    let head =
        Project { files: now.program.sources.files.clone(), registry: now.registry.clone(), is_registered: true };
    let then = analyse(&mut session, Base::read("HEAD", &head, false).unwrap().project.files);
    assert_eq!(reports(&then), committed);
    assert_eq!(lowered(&then), ["app/steps.py"]);
}
