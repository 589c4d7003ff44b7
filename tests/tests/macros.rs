//! The macros accept what agrees with the registry, and fail the build for the rest.

use std::process::Command;

use serde::{Deserialize, Serialize};
use vocable_macros::{interpreter, owner};
use vocable_tests::{Project, repository};

pub mod expanded {
    vocable_macros::semantics!("bindings/semantics.yaml", schemars);
}

pub mod tolerant {
    vocable_macros::semantics!("bindings/semantics.yaml", tolerant, schemars, non_exhaustive);
}

pub mod few {
    vocable_macros::semantics!("bindings/semantics.yaml", only = [carrier_to_lane]);
}

#[owner("misuse/semantics.yaml", phase)]
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    Draft,
    #[serde(alias = "review")]
    InReview,
    #[serde(rename = "live")]
    Public,
}

impl Stage {
    #[interpreter("misuse/semantics.yaml", phase as Stage)]
    fn label(self, edits: u8) -> &'static str {
        match (self, edits) {
            _ if edits > 9 => "busy",
            (Self::Draft, 0) => "empty",
            (Self::Draft | Self::InReview, _) => "hidden",
            (Self::Public, _) => "shown",
        }
    }
}

#[test]
fn correct_uses_compile_and_run() {
    assert_eq!(few::carrier_to_lane(few::Carrier::Courier), Ok(few::Lane::Fast));
    assert_eq!(schemars::schema_for!(expanded::Parcel), schemars::schema_for!(vocable_tests::bindings::Parcel));
    let newer = serde_json::json!({ "class": "many", "content-type": "", "colour": "red" });
    assert_eq!(serde_json::json!(tolerant::TolerantOdd::from_json(&newer).unwrap()), newer);
    assert_eq!(serde_json::from_str::<Stage>("\"review\"").unwrap().label(0), "hidden");
}

#[test]
fn each_misuse_has_its_message() {
    trybuild::TestCases::new().compile_fail("misuse/*.rs");
}

#[test]
fn a_change_to_an_included_file_rebuilds() {
    let manifest = format!(
        "[package]\nname = 'shop'\nedition = '2024'\n[dependencies]\nserde = {{ version = '1', features = ['derive'] }}\n\
         vocable-macros = {{ path = {:?} }}\n",
        repository().join("macros")
    );
    let project = Project::new(&[
        ("Cargo.toml", &manifest),
        ("Cargo.lock", &std::fs::read_to_string(repository().join("Cargo.lock")).unwrap()),
        ("semantics.yaml", "version: 1\ninclude: [phases.yaml]\n"),
        ("phases.yaml", "vocabularies: { phase: { values: [Draft] } }\n"),
    ]);
    let check = || {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["check", "--offline", "--target-dir", env!("CARGO_TARGET_TMPDIR")]).current_dir(project.root());
        let output = cargo.output().unwrap();
        (output.status.success(), String::from_utf8(output.stderr).unwrap())
    };
    let uses = [
        ("vocable_macros::semantics!(\"semantics.yaml\"); pub const ALL: [Phase; 1] = Phase::ALL;", "size of 2"),
        (
            "#[vocable_macros::owner(phase)] pub enum Phase { Draft }",
            "lacks \"Live\", which `phase` has (phases.yaml:1:42)",
        ),
    ];
    for (code, complaint) in uses {
        project.write("src/lib.rs", code);
        project.write("phases.yaml", "vocabularies: { phase: { values: [Draft] } }\n");
        let (is_built, messages) = check();
        assert!(is_built, "{messages}");
        project.write("phases.yaml", "vocabularies: { phase: { values: [Draft, Live] } }\n");
        let (is_built, messages) = check();
        assert!(!is_built && messages.contains(complaint), "{messages}");
    }
}
