//! Whether a table still answers as an earlier one did.

use crate::cover::{Region, Search, Space, TooHard};
use crate::registry::Registry;
use crate::table::{Input, Outcome, Table};

/// Rows as regions, each with one answer. `None` is a rejection.
type Answers<'r> = Vec<(Region, Option<&'r str>)>;

impl Table {
    /// How this table answers otherwise than `earlier`, of the registry `then`, on an input that both
    /// take. A value that has become an alias stands for its new spelling, and an answer that has left
    /// the registry may be replaced by any.
    #[doc(hidden)]
    pub fn departure(&self, now: &Registry, earlier: &Table, then: &Registry) -> Option<String> {
        if self.inputs.iter().map(|it| &it.name).ne(earlier.inputs.iter().map(|it| &it.name)) {
            return Some("its inputs are not the same".to_owned());
        }
        self.other_answer(now, earlier, then).unwrap_or(Some("it is too tangled to be compared".to_owned()))
    }

    fn other_answer(&self, now: &Registry, earlier: &Table, then: &Registry) -> Result<Option<String>, TooHard> {
        let kept = |(old, new): (&Input, &Input)| {
            let respelt = |text: &String| match new.vocabulary {
                Some(id) => now[id].decode(text).map(|value| value.text.clone()),
                None => new.values.contains(text).then(|| text.clone()),
            };
            old.values.iter().filter_map(|text| Some((text.clone(), respelt(text)?))).unzip()
        };
        let (old_values, new_values): (Vec<Vec<_>>, Vec<Vec<_>>) =
            earlier.inputs.iter().zip(&self.inputs).map(kept).unzip();
        let search = &mut Search::new();
        let (old, new) = (earlier.answers(then, &old_values, search)?, self.answers(now, &new_values, search)?);
        for (rank, (region, was)) in old.iter().enumerate() {
            let Some(expected) = was.map_or(Some(None), |text| now[self.output].decode(text).map(|it| Some(&*it.text)))
            else {
                continue;
            };
            for (other, (theirs, is)) in new.iter().enumerate().filter(|(_, (_, is))| *is != expected) {
                let both = search.meet(region, theirs)?;
                if both.iter().any(|values| values.first().is_none()) {
                    continue;
                }
                let above: Vec<&Region> = old[..rank].iter().chain(&new[..other]).map(|(region, _)| region).collect();
                let Some(found) = search.uncovered(&both, &above)? else { continue };
                let inputs = self.inputs.iter().zip(&new_values).zip(found);
                let inputs: Vec<String> =
                    inputs.map(|((it, values), at)| format!("{}: {}", it.name, values[at])).collect();
                let [is, was] = [is, was].map(|it| it.map_or("a rejection".to_owned(), |text| format!("{text:?}")));
                return Ok(Some(format!("{{ {} }} gives {is}, and gave {was}", inputs.join(", "))));
            }
        }
        Ok(None)
    }

    fn answers<'r>(
        &'r self,
        registry: &'r Registry,
        values: &[Vec<String>],
        search: &mut Search,
    ) -> Result<Answers<'r>, TooHard> {
        let (space, mut answers) = (Space::new(values), Answers::new());
        for row in &self.rows {
            let region = search.region(&space, row.when.iter().map(Vec::as_slice))?;
            match row.outcome {
                Outcome::Value(ref value) => answers.push((region, Some(value))),
                Outcome::Reject(_) => answers.push((region, None)),
                Outcome::Project { projection, input } => {
                    for text in &row.when[input] {
                        let part = search.narrowed(&region, input, space.values(input, std::slice::from_ref(text)))?;
                        answers.push((part, registry.projections[projection].apply(text).and_then(Result::ok)));
                    }
                }
            }
        }
        Ok(answers)
    }
}
