//! `--base`, in real git repositories.

mod base;
mod breaks;
mod diff;
mod dodges;
mod honest;
mod jobs;
mod renames;
mod settings;

use vocable_tests::{Project, items, text};

const YAML: &str = "semantics.yaml";
const BASELINE: &str = "semantics.baseline.json";

const REGISTRY: &str = "\
version: 1
scan:
  exclude: [vendor]
vocabularies:
  phase:
    doc: Where a post stands.
    values:
      draft:
      live:
      done:
    retired: [hidden]
    owners:
      - app/models.py::Phase
    slots:
      - { field: phase }
      - { returns: app/queue.py::next_phase }
    interpreters:
      - { site: web/badge.ts::colour, ignores: [done] }
  size:
    values: [small, large]
    persisted: true
    slots: [{ field: size }]
floors:
  files: { python: 5 }
  producers: { phase: 6 }
";

const MODELS: &str = r#"from typing import Literal

Phase = Literal["draft", "live", "done"]


class Post:
    phase: Phase = "draft"
"#;

const POSTS: &str = r#"def publish(post, clock):
    post.published_at = clock.now()
    post.phase = "live"


def finish(post, archive):
    archive.keep(post.title, post.body)
    post.phase = "done"
"#;

const NOTIFY: &str = r#"from .models import Phase


def announce(title: str, reached: Phase) -> None:
    print("the post", title, "is now", reached)


def announce_all(titles):
    for title in titles:
        announce(title, "live")
"#;

const QUEUE: &str = r#"def next_phase(queue):
    queue.advance(steps=1)
    return "live"


def resize(image):
    image.size = "small" if image.width < 100 else "large"
"#;

/// Holds one finding in the baseline, and one under a comment.
const IMPORTER: &str = r#"def load(post, row):
    post.title = row["title"].strip()
    post.phase = "imported"


def restore(post, backup):
    post.body = backup.read_body()
    post.phase = "restored"  # vocable: ignore[unregistered-value] only the old reader sees it
"#;

const BADGE: &str = r#"export function colour(post: { phase: string }): string {
  if (post.phase === "draft") return "grey";
  if (post.phase === "live") return "green";
  return "black";
}
"#;

/// A clean project on `main`, with a branch for the change.
fn blog() -> Project {
    let project = Project::new(&[
        (YAML, REGISTRY),
        ("app/models.py", MODELS),
        ("app/posts.py", POSTS),
        ("app/notify.py", NOTIFY),
        ("app/queue.py", QUEUE),
        ("app/importer.py", IMPORTER),
        ("web/badge.ts", BADGE),
        ("vendor/lib.py", "thing.phase = 'theirs'\n"),
    ]);
    project.run(&["--update-baseline", "--approve"]);
    assert_eq!(project.read(BASELINE).matches("\"count\"").count(), 1, "{}", project.read(BASELINE));
    project.commit();
    project.git(&["switch", "--create", "change"]);
    project
}

const JOB: &str = "import type { Phase } from './phase';\nexport interface Job {\n  id: number;\n  step: Phase;\n}\n";

/// One whose slots all come from annotations.
fn typed() -> Project {
    let registry = "version: 1\nrules: { dead-value: off }\nvocabularies:\n  phase:\n    values: [draft, live, done]\n    \
                    owners: [models.py::Phase, phase.ts::Phase]\n";
    let posts = "from models import Post\n\n\ndef publish(post: Post, clock):\n    post.at = clock.now()\n    post.phase = 'live'\n";
    let phase = "export type Phase = 'draft' | 'live' | 'done';\n";
    let project = Project::new(&[
        (YAML, registry),
        ("models.py", MODELS),
        ("posts.py", posts),
        ("phase.ts", phase),
        ("job.ts", JOB),
    ]);
    project.commit();
    as_base(&project);
    project
}

/// Commits to `main`, and starts the change from there.
fn as_base(project: &Project) {
    project.git(&["switch", "main"]);
    project.commit();
    project.git(&["switch", "--force-create", "change"]);
}

fn rename(project: &Project, old: &str, new: &str) {
    project.write(new, project.read(old));
    project.git(&["rm", "--force", old]);
}

/// The errors against `main`, each as `rule: message`.
fn errors(project: &Project) -> Vec<String> {
    let output = project.run(&["--base", "main", "--format", "json"]);
    let report = output.json();
    let errors = items(&report["findings"]).iter().filter(|it| it["severity"] == "error");
    let errors: Vec<String> = errors.map(|it| format!("{}: {}", text(&it["rule"]), text(&it["message"]))).collect();
    assert_eq!((output.status, &report["ok"]), (i32::from(!errors.is_empty()), &errors.is_empty().into()));
    errors
}

/// Only `--base` objects to the change, with this in its words, and only `--approve` lets it pass.
#[track_caller]
fn needs_approval(project: &Project, rule: &str, words: &str) {
    project.commit();
    let plain = project.run(&[]);
    assert_eq!(plain.status, 0, "the plain check should be fooled:\n{}{}", plain.stdout, plain.stderr);
    let errors = errors(project);
    assert!(errors.iter().any(|it| it.starts_with(rule) && it.contains(words)), "{errors:#?}");
    let approved = project.run(&["--base", "main", "--approve"]);
    assert!(approved.status == 0 && approved.stdout.contains(&format!("note[{rule}]")), "{}", approved.stdout);
}

/// The change passes, both before it is committed and after.
#[track_caller]
fn passes(project: &Project) {
    assert_eq!(errors(project), [""; 0]);
    project.commit();
    assert_eq!(errors(project), [""; 0]);
}
