//! Whether code still works where a value has two spellings.

use vocable_ir::*;

use crate::program::{At, Extent, Program};

impl Program {
    /// Whether the code that tests for an old spelling at `test` is ready for the `new` one as well: the same decision
    /// names that too, or only translates the old one into it.
    pub fn also_handles(&self, test: Extent, new: &str) -> bool {
        let module = self.module(test.unit);
        let at = |node| At { unit: test.unit, node };
        let is_query =
            |it: &NodeId| matches!(module.kind(*it), Kind::Text(_)) && module.node(*it).span.contains(test.span);
        let has_it = |it| query_has(self.text(at(it)), (test.span.start - module.node(it).span.start) as usize, new);
        if module.ids().filter(is_query).any(has_it) {
            return true;
        }
        let Some(own) = module
            .within(test.span)
            .filter(|it| module.node(*it).span == test.span)
            .max_by_key(|it| (matches!(module.kind(*it), Kind::Test { .. } | Kind::Read { .. }), *it))
        else {
            return false;
        };
        let spells = |node: NodeId| {
            module.within(module.node(node).span).any(|it| match *module.kind(it) {
                Kind::Text(text) => {
                    text == new || !self.text(at(it)).ends_with(['"', '\'']) && folded(&text) == folded(new)
                }
                Kind::Variable(_) | Kind::Read { .. } => self.constant_text(at(it)).is_some_and(|it| it == new),
                _ => false,
            })
        };
        // Out to the whole condition, or to the whole query that has the filter.
        let outer = |node: &NodeId| {
            module.users(*node).iter().copied().rfind(|it| match module.kind(*it) {
                Kind::Logic { operator: Logic::And, right, .. } if right == node => {
                    !matches!(module.kind(*node), Kind::Call(_) | Kind::Object(_))
                }
                Kind::Logic { operator: Logic::And, right, .. } => !matches!(module.kind(*right), Kind::Call(_)),
                Kind::Logic { .. } | Kind::Not(_) | Kind::Typed { .. } | Kind::Overloaded(_) | Kind::Test { .. } => {
                    true
                }
                Kind::Call(_) | Kind::Read { .. } | Kind::Object(_) => !matches!(module.kind(own), Kind::Test { .. }),
                _ => false,
            })
        };
        let condition = std::iter::successors(Some(own), outer).last().unwrap_or(own);
        // A query goes on in the methods that are called on it, and filters are joined by operators.
        let extends = |it: &NodeId| match module.kind(*it) {
            Kind::Call(call) => module.node(call.callee).span.contains(test.span),
            Kind::Compute { .. } | Kind::Overloaded(_) => self.text(at(*it)).contains(") | "),
            _ => false,
        };
        let is_around = |it: &NodeId| {
            module.node(*it).span.contains(test.span) && module.node(*it).function == module.node(own).function
        };
        if module.ids().filter(is_around).filter(extends).any(spells) {
            return true;
        }
        // A variable may keep the answer for a later condition.
        let kept = module
            .users(condition)
            .iter()
            .find_map(|it| if let Kind::Assign { variable, .. } = *module.kind(*it) { Some(variable) } else { None });
        let reads = module.ids().filter(|it| matches!(*module.kind(*it), Kind::Variable(id) if Some(id) == kept));
        if reads.filter_map(|it| std::iter::successors(Some(it), outer).last()).any(spells) {
            return true;
        }
        let decides = |it: &NodeId| matches!(module.kind(*it), Kind::Branch { arms, .. } if arms.iter().any(|it| it.when == Some(condition)));
        let Some(branch) = module.users(condition).iter().copied().find(decides) else { return spells(condition) };
        let arms = |node: NodeId| if let Kind::Branch { arms, .. } = module.kind(node) { &arms[..] } else { &[] };
        // `a ? x : b ? y : z` is one decision, and so are two `if`s in a row.
        let neighbours = module.users(branch).iter().flat_map(|it| match module.kind(*it) {
            Kind::Block(items) => {
                let position = items.iter().position(|it| *it == branch).unwrap_or_default();
                items[position.saturating_sub(1)..items.len().min(position + 2)].to_vec()
            }
            _ => vec![*it],
        });
        let chain = std::iter::successors(Some(branch), |it| arms(*it).last().map(|it| it.then));
        if neighbours.chain(chain).flat_map(arms).filter_map(|it| it.when).any(spells) {
            return true;
        }
        let Kind::Test { subject, .. } = *module.kind(own) else { return false };
        let (name, function) = (self.text(at(subject)), module.node(own).function);
        let then = arms(branch).iter().find(|it| it.when == Some(condition)).map(|it| it.then);
        let keeps_others =
            module.ids().filter(|it| module.node(*it).function == function).any(|it| match *module.kind(it) {
                Kind::Return(value) => self.text(at(value)) == name,
                Kind::Assign { .. } | Kind::Store { .. } => {
                    then.is_some_and(|own| module.node(own).span.contains(module.node(it).span))
                        && self.text(at(it)).starts_with(name)
                }
                _ => false,
            });
        let is_kept =
            |result: &str| name.strip_prefix(result).is_some_and(|it| it.is_empty() || it.starts_with(['.', '[']));
        then.is_some_and(spells) && (keeps_others || arms(branch).iter().any(|it| is_kept(self.text(at(it.then)))))
    }

    /// The test that a string is compared by, if it stands in one.
    pub fn test_with(&self, at: At) -> Option<Extent> {
        let mut users = self.module(at.unit).users(at.node).iter().map(|it| at.to(*it));
        users.find(|it| matches!(self.kind(*it), Kind::Test { .. })).map(|it| self.extent(it))
    }

    /// Whether the key at `key` has `text` for its entry, as in `{"cancelled": "canceled"}`.
    pub fn maps_to(&self, key: Extent, text: &str) -> bool {
        let module = self.module(key.unit);
        let entries =
            module.ids().filter_map(|it| if let Kind::Object(it) = module.kind(it) { Some(&it.entries) } else { None });
        entries.flatten().filter(|it| it.key().is_some_and(|it| module.node(it).span == key.span)).any(|it| {
            let value = At { unit: key.unit, node: it.value() };
            self.literal(value).or_else(|| self.constant_text(value)).is_some_and(|it| it == text)
        })
    }
}

/// Whether a query has `new` for the column that it tests at the byte `test`.
fn query_has(query: &str, test: usize, new: &str) -> bool {
    let column = query[test..].find('\'').and_then(|it| column_before(&query[..test + it]));
    query.match_indices(&format!("'{new}'")).any(|(at, _)| column_before(&query[..at]) == column)
}

/// The last name in some SQL, apart from the strings and keywords that may stand between a column and a value.
fn column_before(sql: &str) -> Option<String> {
    const BETWEEN: [&str; 10] = ["in", "not", "is", "any", "array", "when", "then", "else", "distinct", "from"];
    let code = sql.rsplit('\'').step_by(2);
    // What follows `::` is a type.
    let names = |part| Vec::from_iter(words_in(part).filter(|(at, _)| !part[..*at].ends_with("::")));
    let words = code.flat_map(|it: &str| names(it).into_iter().rev());
    words.map(|it| it.1.to_lowercase()).find(|it| !BETWEEN.contains(&it.as_str()))
}
