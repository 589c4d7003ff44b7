//! `vocable explain`.

use vocable_semantics::{Rule, nearest};

use vocable_analysis::Session;

use super::{Options, Outcome, gather, vocabulary};
use crate::failure::Failure;
use crate::report;

pub(super) fn run(options: &Options, session: &mut Session, topic: &str) -> Outcome {
    if let Some(rule) = Rule::named(topic) {
        return Ok((report::rule(rule, options.format), true));
    }
    // A misspelt rule needs no registry to be corrected.
    let or_rule = |failure| match nearest(topic, Rule::ALL.iter().map(|rule| rule.name())) {
        Some(nearest) => Failure::NoRule { name: topic.to_owned(), nearest },
        None => failure,
    };
    let project = options.project().map_err(or_rule)?;
    let (name, value) = match topic.split_once('.').filter(|_| project.registry.vocabulary(topic).is_none()) {
        Some((name, value)) => (name, Some(value)),
        None => (topic, None),
    };
    let vocabulary = vocabulary(&project.registry, name).map_err(or_rule)?;
    let find = |text: &str| {
        vocabulary.decode(text).ok_or_else(|| {
            let nearest = nearest(text, vocabulary.values.iter().map(|it| it.text.as_str())).map(str::to_owned);
            Failure::NoValue { vocabulary: name.to_owned(), value: text.to_owned(), nearest }
        })
    };
    let value = value.map(find).transpose()?;
    Ok((report::explanation(&gather(session, &project, Vec::new()), vocabulary, value, options.format), true))
}
