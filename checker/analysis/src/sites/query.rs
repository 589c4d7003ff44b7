//! One string that may be a query, as its literal text and the values that code splices in.

use crate::program::{At, Program, Space, Spliced};
use vocable_ir::*;

/// What makes parameters of a list or a mapping in a tagged template, as in `sql(order)`.
const EXPANDERS: [&str; 4] = ["sql", "tx", "Prisma.join", "sql.join"];
const COMPARISONS: [&str; 5] = ["=", "!=", "<>", "in ", "not in "];

pub(super) struct Query {
    pub at: At,
    /// The text between the values that code splices in.
    pub texts: Vec<Option<Word>>,
    /// By part: the value, where it is one value to the database and no piece of SQL.
    pub values: Vec<Option<At>>,
    /// How many of its parameters have a position that is known.
    pub counted: usize,
}

/// A tagged template binds each value that it is given.
pub(super) fn is_tagged(module: &Module, string: NodeId) -> bool {
    module.users(string).iter().any(|it| match module.kind(*it) {
        Kind::Opaque { result: Opacity::Unknown(Reason::Unsupported), operands } => operands.len() == 1,
        _ => false,
    })
}

/// The column's full name, for `orders.status` in ``sql`${orders.status} = 'paid'` ``.
fn column(program: &Program, value: At, next: Option<&Spliced>, words: &[Word]) -> Option<Word> {
    let (Kind::Read { target, key, .. }, Spliced::Text(next)) = (program.kind(value), next?) else { return None };
    let name = program.literal(value.to(*key)).filter(|it| words.contains(it))?;
    COMPARISONS.iter().any(|it| next.trim_start().to_lowercase().starts_with(it)).then_some(())?;
    let tables = program.definitions(value.to(*target), Space::Types);
    let whole = |class| Some(format!("main.\"{}\".\"{}\"", program.table_of(class)?, program.column_of(class, name)));
    Some(tables.into_iter().flat_map(|it| program.meanings(it)).find_map(whole).map_or(name, |it| word(&it)))
}

fn expanded(program: &Program, value: At) -> At {
    let Kind::Call(call) = program.kind(value) else { return value };
    let first = call.arguments.first().filter(|_| EXPANDERS.contains(&program.text(value.to(call.callee))));
    first.map_or(value, |it| value.to(it.value))
}

impl Query {
    /// `words` are the names of the columns that matter.
    pub fn of(program: &Program, at: At, words: &[Word]) -> Self {
        let is_tagged = is_tagged(program.module(at.unit), at.node);
        let parts = match program.kind(at) {
            Kind::Compute { operands, .. } if is_tagged => {
                let part = |(position, it): (usize, &NodeId)| {
                    let text = program.literal(at.to(*it)).filter(|_| position % 2 == 0);
                    text.map_or(Spliced::Value(at.to(*it)), Spliced::Text)
                };
                operands.iter().enumerate().map(part).collect()
            }
            _ => program.parts(at),
        };
        let mut query = Self { at, texts: Vec::new(), values: Vec::new(), counted: usize::MAX };
        for (position, part) in parts.iter().enumerate() {
            let (text, value) = match *part {
                Spliced::Text(text) => (Some(text), None),
                Spliced::Value(value) if is_tagged => match column(program, value, parts.get(position + 1), words) {
                    Some(name) => (Some(name), None),
                    None => (None, Some(expanded(program, value))),
                },
                Spliced::Value(value) if query.count("'") % 2 == 1 => (None, Some(value)),
                Spliced::Value(value) => (program.constant_text(value), None),
            };
            // Spliced SQL may have parameters of its own, which shift those after it unless they are numbered.
            if text.is_none() && value.is_none() && !Self::is_numbered(program.text(at)) {
                query.counted = query.counted.min(query.count("?") + query.count("%s"));
            }
            query.texts.push(text);
            query.values.push(value);
        }
        query
    }

    /// What is spliced in right after `SET`, with its position among the parts.
    pub fn spliced_assignments(&self, program: &Program) -> Option<(usize, At)> {
        let is_set = |it: &Option<Word>| {
            it.is_some_and(|it| it.split_whitespace().last().is_some_and(|it| it.eq_ignore_ascii_case("set")))
        };
        let position = self.texts.iter().position(is_set)? + 1;
        match program.parts(self.at).get(position)? {
            Spliced::Value(value) if self.values.get(position)?.is_none() => Some((position, *value)),
            _ => None,
        }
    }

    /// Whether some code has a parameter such as `$2`.
    pub fn is_numbered(code: &str) -> bool {
        code.split('$').skip(1).any(|it| it.starts_with(|it: char| it.is_ascii_digit()))
    }

    fn count(&self, mark: &str) -> usize {
        self.texts.iter().flatten().map(|it| it.matches(mark).count()).sum()
    }

    /// Whether the one piece that is spliced into it has all its parameters, as in `status IN ({marks})`.
    pub fn has_one_list(&self) -> bool {
        self.texts.iter().skip(1).filter(|it| it.is_none()).count() == 1
            && ["?", "%", "$", ":"].iter().all(|it| self.count(it) == 0)
    }
}
