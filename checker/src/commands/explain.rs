//! `vocable explain`.

use vocable_semantics::{Rule, nearest};

use vocable_analysis::Session;

use super::{Options, Outcome, gather, subject};
use crate::failure::Failure;
use crate::report;

pub(super) fn run(options: &Options, session: &mut Session, topic: &str) -> Outcome {
    if let Some(rule) = Rule::named(topic) {
        return Ok((report::rule(rule, options.format), true));
    }
    // A misspelt rule needs no registry to be corrected.
    let or_rule = |failure| match nearest(topic, Rule::ALL.iter().map(|rule| rule.name())) {
        Some(nearest) if !matches!(failure, Failure::NoValue { .. }) => {
            Failure::NoRule { name: topic.to_owned(), nearest }
        }
        _ => failure,
    };
    let project = options.project().map_err(or_rule)?;
    let (vocabulary, value) = subject(&project.registry, topic).map_err(or_rule)?;
    Ok((report::explanation(&gather(session, &project, Vec::new()), vocabulary, value, options.format), true))
}
