//! A `persisted` vocabulary has an alias, and a column or a schema refuses it: an enum column of SQLAlchemy or Prisma,
//! or an owner that zod, pydantic or serde validates with. There is no finding once an owner in the database lacks the
//! alias, since no row can then hold it.
//!
//! The code raises when it loads old data.
//!
//! ```python
//! status: Mapped[Status] = mapped_column(Enum(Status))  # on_hold: { aliases: [paused] }
//! ```
//!
//! Migrate the data, or decode the alias: with [a generated column type or schema](frameworks.md), with
//! `#[serde(alias = "paused")]`, or with a validator that runs first.

use vocable_analysis::owners::Owner;
use vocable_semantics::{Rule, Value, Vocabulary};

use crate::evidence::Evidence;
use crate::finding::Finding;

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let stored = evidence.registry.vocabularies.iter().filter(|it| it.persisted);
    let values = stored.flat_map(|vocabulary| vocabulary.values.iter().map(move |it| (vocabulary, it)));
    values
        .flat_map(|(vocabulary, value)| {
            value.aliases.iter().flat_map(move |it| unread(evidence, vocabulary, value, it))
        })
        .collect()
}

fn unread(evidence: &Evidence, vocabulary: &Vocabulary, value: &Value, alias: &str) -> Vec<Finding> {
    let owners = || {
        evidence.owners.iter().filter(|it| it.vocabulary == vocabulary.id && it.members.is_ok() && it.entry.is_some())
    };
    let databases = Vec::from_iter(owners().filter(|it| it.declared.as_ref().is_some_and(|it| it.migration.is_some())));
    // A column that stores members by name holds the alias in that form.
    let holds = |owner: &Owner| {
        let mut members = owner.members.iter().flatten();
        members
            .any(|it| it.text == alias || vocabulary.value(&it.text).is_none() && it.text.eq_ignore_ascii_case(alias))
    };
    let is_limited = |table: &str, column: &str| {
        let limits = databases.iter().filter(|it| !holds(it)).flat_map(|it| &it.declared).flat_map(|it| &it.columns);
        limits.clone().any(|it| it.table.eq_ignore_ascii_case(table) && it.name.eq_ignore_ascii_case(column))
    };
    let all = evidence.columns(vocabulary.id);
    let columns = Vec::from_iter(all.iter().filter(|it| !is_limited(&it.table, &it.name)));
    let finding = |extent, what: String| {
        let message = format!("{what} cannot read {alias:?}, which stored data may hold for {:?}", value.text);
        let finding = evidence.in_code(Rule::UnreadAlias, extent, message).about(vocabulary).value(alias);
        finding.note(evidence.entry(&value.at), "the alias is registered here")
    };
    let refusing = columns.iter().filter(|it| it.lists.as_ref().is_some_and(|all| all.iter().all(|it| *it != alias)));
    let mut findings = Vec::from_iter(refusing.map(|it| {
        finding(it.field, format!("the column `{}.{}`", it.table, it.name)).help(
            "migrate its rows and its type, or give it a type that decodes aliases, as `sqlalchemy: true` generates",
        )
    }));
    let is_let_out = match all.is_empty() {
        true => databases.is_empty() || databases.iter().any(|it| holds(it)),
        false => columns
            .iter()
            .any(|it| !it.decodes && it.lists.as_ref().is_none_or(|all| all.iter().any(|it| *it == alias))),
    };
    for owner in owners().filter(|it| is_let_out && !it.has(alias)) {
        findings.extend(evidence.refusing(owner, alias, &value.text).map(|it| {
            finding(it, format!("this schema, by `{}`,", owner.name))
                .help("decode the alias before it is validated, or migrate the data and then retire the alias")
        }));
    }
    findings
}
