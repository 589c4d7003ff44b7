//! Decision tables: ordered rows, of which the first that matches decides.

use crate::cover::{Region, Search};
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

    /// How this table answers otherwise than `earlier`, of the registry `then`, on an input that both
    /// take. A value that has become an alias stands for its new spelling, and an answer that has left
    /// the registry may be replaced by any.
    pub fn departure(&self, now: &Registry, earlier: &Table, then: &Registry) -> Option<String> {
        if self.inputs.iter().map(|it| &it.name).ne(earlier.inputs.iter().map(|it| &it.name)) {
            return Some("its inputs are not the same".to_owned());
        }
        let kept = |(old, new): (&Input, &Input)| {
            let respelt = |text: &String| match new.vocabulary {
                Some(id) => now[id].decode(text).map(|value| value.text.clone()),
                None => new.values.contains(text).then(|| text.clone()),
            };
            old.values.iter().filter_map(|text| Some((text.clone(), respelt(text)?))).unzip()
        };
        let (old_values, new_values): (Vec<Vec<_>>, Vec<Vec<_>>) =
            earlier.inputs.iter().zip(&self.inputs).map(kept).unzip();
        let (old, new) = (earlier.answers(then, &old_values), self.answers(now, &new_values));
        let mut search = Search::new();
        for (rank, (region, was)) in old.0.iter().zip(&old.1).enumerate() {
            let Some(expected) = was.map_or(Some(None), |text| now[self.output].decode(text).map(|it| Some(&*it.text)))
            else {
                continue;
            };
            for (other, is) in new.1.iter().enumerate().filter(|(_, is)| **is != expected) {
                let meet = |(one, two): (&Vec<bool>, &Vec<bool>)| one.iter().zip(two).map(|(a, b)| *a && *b).collect();
                let both: Region = region.iter().zip(&new.0[other]).map(meet).collect();
                if both.iter().any(|values| !values.contains(&true)) {
                    continue;
                }
                let Ok(found) = search.uncovered(&both, &[&old.0[..rank], &new.0[..other]].concat()) else {
                    return Some("it is too tangled to be compared".to_owned());
                };
                let Some(found) = found else { continue };
                let inputs = self.inputs.iter().zip(&new_values).zip(found);
                let inputs: Vec<String> =
                    inputs.map(|((it, values), at)| format!("{}: {}", it.name, values[at])).collect();
                let [is, was] = [is, was].map(|it| it.map_or("a rejection".to_owned(), |text| format!("{text:?}")));
                return Some(format!("{{ {} }} gives {is}, and gave {was}", inputs.join(", ")));
            }
        }
        None
    }

    /// The rows as regions of these values, each with one answer. `None` is a rejection.
    fn answers<'r>(&'r self, registry: &'r Registry, values: &[Vec<String>]) -> (Vec<Region>, Vec<Option<&'r str>>) {
        let parts = |row: &'r Row| {
            let flags =
                |(all, allowed): (&Vec<String>, &Vec<String>)| all.iter().map(|it| allowed.contains(it)).collect();
            let region: Region = values.iter().zip(&row.when).map(flags).collect();
            match row.outcome {
                Outcome::Value(ref value) => vec![(region, Some(value.as_str()))],
                Outcome::Reject(_) => vec![(region, None)],
                Outcome::Project { projection, input } => {
                    let part = |text: &String| {
                        let mut part = region.clone();
                        part[input] = values[input].iter().map(|it| it == text).collect();
                        (part, registry.projections[projection].apply(text).and_then(Result::ok))
                    };
                    row.when[input].iter().map(part).collect()
                }
            }
        };
        self.rows.iter().flat_map(parts).unzip()
    }
}
