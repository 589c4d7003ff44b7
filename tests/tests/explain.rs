//! `vocable explain`.

use serde_json::json;
use vocable_tests::Project;

const REGISTRY: &str = "version: 1
vocabularies:
  phase:
    values: [draft, live]
    owners: [posts.py::PHASES]
    slots: [{ field: phase }]
  colour: { values: [grey, green] }
projections:
  phase_to_colour: { from: phase, to: colour, map: { draft: grey, live: green } }
";

const POSTS: &str = "import os
PHASES = ('draft',)

def publish(post):
    if post.phase == 'draft':
        post.phase = 'live'

def restore(post):
    post.phase = os.environ['PHASE']
";

fn project() -> Project {
    Project::new(&[("semantics.yaml", REGISTRY), ("posts.py", POSTS)])
}

#[test]
fn a_rule_has_its_page_with_no_registry() {
    let output = Project::empty().run(&["explain", "dead-value"]);
    assert!(output.status == 0 && output.stdout.contains("Nothing writes a value"), "{}", output.stdout);
}

#[test]
fn a_value_has_its_owners_sites_and_projections() {
    let output = project().run(&["explain", "phase.live"]);
    for line in [
        "phase.live (semantics.yaml:4)",
        "  posts.py::PHASES lacks \"live\"",
        "  posts.py:6:22 publish writes \"live\"",
        "  phase_to_colour (phase to colour): \"live\" -> \"green\"",
    ] {
        assert!(output.stdout.lines().any(|it| it == line), "{line}\n{}", output.stdout);
    }
    assert!(!output.stdout.contains("draft"), "{}", output.stdout);
}

#[test]
fn an_unknown_site_says_what_would_settle_it() {
    let report = project().run(&["explain", "phase", "--format", "json"]).json();
    let [known, unknown] = vocable_tests::items(&report["producers"]) else { panic!("{report}") };
    assert!(known["help"].is_null() && vocable_tests::text(&unknown["help"]).contains("`PHASES`"), "{report}");
    assert_eq!(report["interpreters"][0]["values"], json!(["draft"]));
}

#[test]
fn a_misspelt_topic_gets_the_nearest() {
    for (topic, nearest) in [("dead-valu", "dead-value"), ("phse", "phase"), ("phase.lve", "live")] {
        let output = project().run(&["explain", topic]);
        assert!(
            output.status == 2 && output.stderr.contains(&format!("did you mean `{nearest}`")),
            "{}",
            output.stderr
        );
    }
}
