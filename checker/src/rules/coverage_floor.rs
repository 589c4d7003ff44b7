//! Fewer files were scanned, or fewer producer sites found, than `floors` asks for, or no file was
//! scanned at all.
//!
//! A check that sees less finds less. A moved folder or a renamed field should not turn it green.
//!
//! ```yaml
//! floors:
//!   files: { python: 120 }  # 80 were scanned
//! ```
//!
//! Correct `scan` or the slots. If the code really shrank, lower the floor.

use vocable_semantics::Rule;

use crate::evidence::Evidence;
use crate::finding::Finding;

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let (registry, files, mut findings) = (&evidence.registry, evidence.files(), Vec::new());
    if files.iter().all(|(_, count)| *count == 0) {
        let finding = evidence.in_registry(Rule::CoverageFloor, &registry.at, "no file was scanned".to_owned());
        findings.push(finding.help("check the root, `scan.include`, `scan.exclude` and what git ignores"));
    }
    for floor in &registry.file_floors {
        let count = files.iter().find(|(language, _)| *language == floor.of).map_or(0, |(_, count)| *count);
        if count < floor.least {
            let message = format!("the floor for {} files is {}, and the scan has {count}", floor.of, floor.least);
            findings.push(
                evidence
                    .in_registry(Rule::CoverageFloor, &floor.at, message)
                    .help("correct `scan` or, if the files are gone, lower the floor"),
            );
        }
    }
    for floor in &registry.producer_floors {
        let (vocabulary, count) = (&registry[floor.of], evidence.producers(floor.of).count());
        if count < floor.least {
            let message = format!(
                "the floor for producer sites of `{}` is {}, and the scan has {count}",
                vocabulary.name, floor.least
            );
            let finding = evidence.in_registry(Rule::CoverageFloor, &floor.at, message).about(vocabulary);
            findings.push(finding.help("correct the slots or, if the sites are gone, lower the floor"));
        }
    }
    findings
}
