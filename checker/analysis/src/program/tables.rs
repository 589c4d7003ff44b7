//! Which classes stand for a database's tables, and which of their fields for its columns.

use std::sync::Arc;

use heck::{ToSnakeCase, ToUpperCamelCase};

use super::{At, Program};
use vocable_ir::*;

/// A class's name may have these besides that of its table.
const ROW_WORDS: [&str; 6] = ["row", "record", "model", "entity", "db", "table"];

/// What `order_items` and `OrderItemRow` have in common.
fn stem(name: &str) -> String {
    let snake = name.to_snake_case();
    let words = snake.split('_').filter(|it| !ROW_WORDS.contains(it));
    words.map(|it| format!("_{}", it.trim_end_matches(['s', 'e', 'i', 'y']))).collect()
}

impl Program {
    /// Whether a class is a database's model, or gives columns to one.
    pub(crate) fn is_row(&self, class: At) -> bool {
        self.table_of(class).is_some() || self.module(class.unit).tables.iter().any(|it| it.class == class.node)
    }

    /// What a class and those that it extends say of their table.
    fn mappings(&self, class: At) -> impl Iterator<Item = &Table> {
        self.ancestry(class)
            .into_iter()
            .filter_map(|it| self.module(it.unit).tables.iter().find(|own| own.class == it.node))
    }

    pub(crate) fn table_of(&self, class: At) -> Option<Word> {
        self.mappings(class).find_map(|it| it.name)
    }

    pub(crate) fn column_of(&self, class: At, field: Word) -> Word {
        self.mappings(class).flat_map(|it| &it.columns).find(|it| it.0 == field).map_or(field, |it| it.1)
    }

    /// The field that a class has for a column, and the class that declares it.
    pub(crate) fn field_for(&self, class: At, column: &str) -> Option<(At, &Field)> {
        let is_it = |field: &&Field| {
            let own = self.column_of(class, field.name);
            own.eq_ignore_ascii_case(column) || own.to_snake_case() == column
        };
        self.ancestry(class)
            .into_iter()
            .find_map(|holder| Some((holder, self.class(holder)?.fields.iter().find(is_it)?)))
    }

    /// The classes that say that they stand for a table.
    pub(crate) fn mapped_to(&self, table: &str) -> Arc<[At]> {
        self.mapped.get(word(&table.to_lowercase()), || {
            // A library makes a table's name of its class's, and Django puts the application's before that.
            let own = table.split_once('_').map_or(table, |it| it.1);
            let words =
                [table.to_owned(), table.to_lowercase(), table.to_upper_camel_case(), own.to_upper_camel_case()];
            let mut units = self.with_tops(words.iter().flat_map(|it| self.mentioning(it, Mention::Anyhow)).collect());
            units.retain(|it| {
                !self.sources.unit(*it).is_function() && !self.sources.documents.is_history(self.sources.file(*it))
            });
            self.load(&units);
            let own = |unit| {
                let tables = self
                    .module(unit)
                    .tables
                    .iter()
                    .filter(|it| it.name.is_some_and(|it| it.eq_ignore_ascii_case(table)));
                tables.map(move |it| At { unit, node: it.class })
            };
            units.into_iter().flat_map(own).collect()
        })
    }

    /// Whether a class's rows are a table's, if anything tells. A class that names no table goes by its own name.
    pub(crate) fn is_row_of(&self, class: At, table: &str) -> Option<bool> {
        if let Some(own) = self.table_of(class) {
            return Some(own.eq_ignore_ascii_case(table));
        }
        let name = self.class(class).map(|it| it.name.as_str()).filter(|it| !it.is_empty());
        let (own, wanted) = (stem(name.unwrap_or_else(|| self.symbol_at(self.extent(class)))), stem(table));
        // `Order` may or may not be a row of `shop_orders`.
        (own == wanted || own.is_empty() || !wanted.ends_with(&own)).then_some(own == wanted)
    }

    /// Each string of an enum that a database keeps in another spelling: that spelling, and the string. A column
    /// that `is_by_name` keeps the members' names.
    pub(crate) fn stored_spellings(&self, definition: At, is_by_name: bool) -> Vec<(Word, Word)> {
        if is_by_name {
            let spelling = |it: &Field| Some((it.name, self.literal(definition.to(it.value?))?));
            return self.enum_members(definition).filter_map(spelling).collect();
        }
        let (module, span) = (self.module(definition.unit), self.node(definition).span);
        let own = module.stored.iter().filter(|(value, _)| span.contains(module.node(*value).span));
        own.filter_map(|(value, stored)| Some((*stored, module.kind(*value).literal()?))).collect()
    }
}
