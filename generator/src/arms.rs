//! Projections and tables in one form: conditions to try in order, each with its result.

use std::collections::{BTreeMap, HashMap, HashSet};

use vocable_semantics::{Input, Outcome, Projection, Registry, Row, Table, Vocabulary};

use crate::plan::{Plan, tested};

pub(crate) struct Function<'r> {
    pub name: &'r str,
    pub doc: String,
    /// Each with its vocabulary, unless it is a boolean.
    pub inputs: Vec<(&'r str, Option<&'r Vocabulary>)>,
    pub output: &'r Vocabulary,
    pub is_table: bool,
    pub arms: Vec<Arm<'r>>,
}

pub(crate) struct Arm<'r> {
    /// Positions of inputs, each with the values that it must have. The last arm has none.
    pub when: Vec<(usize, Vec<&'r str>)>,
    pub row: Option<&'r Row>,
    pub result: Result<&'r str, String>,
}

impl<'r> Function<'r> {
    pub fn all(plan: &Plan<'r>) -> Vec<Self> {
        let projections = plan.projections.iter().map(|it| Self::projection(plan.registry, it));
        projections.chain(plan.tables.iter().map(|it| Self::table(plan.registry, it))).collect()
    }

    fn projection(registry: &'r Registry, projection: &'r Projection) -> Self {
        let (from, output) = (&registry[projection.from], &registry[projection.to]);
        let values: Vec<&str> = from.values.iter().map(|value| value.text.as_str()).collect();
        let arm = |(values, result)| Arm { when: vec![(0, values)], row: None, result };
        let arms =
            simplified(grouped(projection, &values).into_iter().map(arm).collect(), vec![values.into_iter().collect()]);
        let doc = projection.doc.clone().unwrap_or_else(|| format!("Maps `{}` to `{}`.", from.name, output.name));
        Self { name: &projection.name, doc, inputs: vec![("value", Some(from))], output, is_table: false, arms }
    }

    fn table(registry: &'r Registry, table: &'r Table) -> Self {
        let texts = |values: &'r [String]| values.iter().map(String::as_str).collect::<Vec<_>>();
        let mut arms = Vec::new();
        for row in &table.rows {
            let mut when: BTreeMap<_, _> = tested(table, row).map(|(input, values)| (input, texts(values))).collect();
            let mut arm = |when: &BTreeMap<_, _>, result| {
                arms.push(Arm { when: when.clone().into_iter().collect(), row: Some(row), result })
            };
            match &row.outcome {
                Outcome::Value(value) => arm(&when, Ok(value)),
                Outcome::Reject(reason) => arm(&when, Err(reason.clone())),
                Outcome::Project { projection, input } => {
                    for (values, result) in grouped(&registry.projections[*projection], &texts(&row.when[*input])) {
                        when.insert(*input, values);
                        arm(&when, result);
                    }
                }
            }
        }
        let (output, input) =
            (&registry[table.output], |it: &'r Input| (it.name.as_str(), it.vocabulary.map(|id| &registry[id])));
        Self {
            name: &table.name,
            doc: table
                .doc
                .clone()
                .unwrap_or_else(|| format!("Decides `{}`, by the first row that matches.", output.name)),
            inputs: table.inputs.iter().map(input).collect(),
            output,
            is_table: true,
            arms: simplified(
                arms,
                table.inputs.iter().map(|it| it.values.iter().map(String::as_str).collect()).collect(),
            ),
        }
    }

    pub fn rejects(&self) -> bool {
        self.arms.iter().any(|arm| arm.result.is_err())
    }

    pub fn tests(&self, input: usize) -> bool {
        self.arms.iter().any(|arm| arm.when.iter().any(|(tested, _)| *tested == input))
    }
}

/// `values`, grouped by what the projection makes of them.
fn grouped<'r>(projection: &'r Projection, values: &[&'r str]) -> Vec<(Vec<&'r str>, Result<&'r str, String>)> {
    let mut groups: Vec<(Vec<&str>, Result<&str, String>)> = Vec::new();
    let mut positions = HashMap::new();
    for (value, result) in values.iter().filter_map(|value| Some((*value, projection.apply(value)?))) {
        let position = *positions.entry(result.clone()).or_insert(groups.len());
        groups.extend((position == groups.len()).then(|| (Vec::new(), result)));
        groups[position].0.push(value);
    }
    groups
}

/// Drops the tests that earlier arms have settled, which type checkers would take for mistakes.
fn simplified<'r>(arms: Vec<Arm<'r>>, mut left: Vec<HashSet<&'r str>>) -> Vec<Arm<'r>> {
    let mut kept: Vec<Arm> = Vec::new();
    for mut arm in arms {
        arm.when.iter_mut().for_each(|(input, values)| values.retain(|value| left[*input].contains(value)));
        if arm.when.iter().any(|(_, values)| values.is_empty()) || kept.last().is_some_and(|last| last.when.is_empty())
        {
            continue;
        }
        arm.when.retain(|(input, values)| values.len() < left[*input].len());
        if let [(input, values)] = &arm.when[..] {
            values.iter().for_each(|value| _ = left[*input].remove(value));
        }
        kept.push(arm);
    }
    // Some arm matches every input, so the last matches all that reach it.
    kept.last_mut().into_iter().for_each(|last| last.when.clear());
    kept
}
