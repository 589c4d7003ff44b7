//! Decision tables: ordered rows, of which the first that matches decides.

use crate::problem::Location;
use crate::registry::{Registry, VocabularyId};

/// A table in which some row matches every input, and every row decides some input.
#[derive(Debug)]
#[non_exhaustive]
pub struct Table {
    pub name: String,
    pub at: Location,
    pub doc: Option<String>,
    pub inputs: Vec<Input>,
    pub output: VocabularyId,
    pub rows: Vec<Row>,
}

/// One thing that a table decides on.
#[derive(Debug)]
#[non_exhaustive]
pub struct Input {
    pub name: String,
    pub at: Location,
    /// `None` for a boolean.
    pub vocabulary: Option<VocabularyId>,
    /// In order. A boolean's are `false` and `true`.
    pub values: Vec<String>,
}

/// A condition on a table's inputs, with what follows from it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Row {
    pub id: String,
    pub at: Location,
    /// For each input, the values that match, in the input's order.
    pub when: Vec<Vec<String>>,
    pub outcome: Outcome,
    pub because: Option<String>,
}

/// What a row gives. It is closed, since a tool could do nothing with a form that it did not know.
#[derive(Debug)]
pub enum Outcome {
    Value(String),
    /// Positions in the registry's projections and the table's inputs.
    Project {
        projection: usize,
        input: usize,
    },
    Reject(String),
}

impl Table {
    /// The row that decides for one value of each input, with its result or its reason to reject.
    /// `None` if these are not the table's inputs.
    pub fn decide<'r>(&'r self, registry: &'r Registry, inputs: &[&str]) -> Option<(&'r Row, Result<&'r str, String>)> {
        let matches =
            |row: &&Row| row.when.iter().zip(inputs).all(|(allowed, input)| allowed.iter().any(|it| it == input));
        let row = self.rows.iter().find(matches).filter(|_| inputs.len() == self.inputs.len())?;
        let result = match &row.outcome {
            Outcome::Value(value) => Ok(value.as_str()),
            Outcome::Project { projection, input } => registry.projections[*projection].apply(inputs[*input])?,
            Outcome::Reject(reason) => Err(reason.clone()),
        };
        Some((row, result))
    }
}
