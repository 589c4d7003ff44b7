//! What a store of format 1 has imported. Each open line was one commit, under an id made of its text and of how many
//! open lines before it had that text.

use std::collections::HashMap;

use sha2::{Digest, Sha256};

use super::plan::{Item, unboxed};
use crate::agent::Todo;
use crate::{OperationId, Result};

pub(super) struct Lines<'p> {
    name: &'p str,
    plan: &'p str,
    /// By text, how many commits are accounted for, and how many ticked items may yet claim one.
    counts: HashMap<&'p str, (usize, usize)>,
    /// The highest todo that an item has been found to have.
    last: i64,
}

/// Without its bullet and its box.
fn first_line<'p>(plan: &'p str, item: &Item) -> &'p str {
    let line = plan[item.start..].trim_start().lines().next().unwrap_or_default().trim_end();
    let is_bullet = |word: &str| {
        matches!(word, "-" | "*" | "+") || word.strip_suffix(['.', ')']).is_some_and(|it| it.parse::<u32>().is_ok())
    };
    let text = line.split_once(char::is_whitespace).filter(|it| is_bullet(it.0)).map_or(line, |it| it.1.trim_start());
    unboxed(text).map_or(text, |(text, _)| text)
}

impl<'p> Lines<'p> {
    pub fn new(name: &'p str, plan: &'p str) -> Self {
        Self { name, plan, counts: HashMap::new(), last: 0 }
    }

    /// Takes the items in order. A ticked one may have been open when it was imported. It is taken to have been, if
    /// the todo is older than that of an item between it and its open namesake.
    pub fn todo_of(
        &mut self,
        item: &Item,
        mut receipt: impl FnMut(OperationId) -> Result<Option<Todo>>,
    ) -> Result<Option<Todo>> {
        let line = first_line(self.plan, item);
        let digest = base16ct::lower::encode_string(&Sha256::digest(line)[..16]);
        let (taken, ticked) = self.counts.entry(line).or_default();
        while let Some(todo) = receipt(format!("{}/{digest}-{taken}", self.name).into())? {
            let is_earlier = *ticked > 0 && todo.number() < self.last;
            self.last = self.last.max(todo.number());
            match (item.is_finished, is_earlier) {
                (true, _) => *ticked += 1,
                (false, true) => (*taken, *ticked) = (*taken + 1, *ticked - 1),
                (false, false) => *taken += 1,
            }
            if item.is_finished || !is_earlier {
                return Ok(Some(todo));
            }
        }
        Ok(None)
    }
}
