//! The columns of a database that are slots: those that an owner lists, and those of models' fields.

use heck::{ToLowerCamelCase, ToSnakeCase};
use vocable_ir::*;
use vocable_semantics::{Location, VocabularyId};

use super::{Carried, FieldSlot, Slots};
use crate::program::At;
use crate::sources::UnitId;

/// A column that a document shows.
pub(crate) struct ColumnSlot {
    pub column: Column,
    pub carried: Carried,
    pub entry: Option<Location>,
}

/// What a column in a query is.
pub(crate) enum Verdict {
    /// The slot, and the registry's entries that make it one.
    Slot(Carried, Vec<Location>),
    /// It may be one of these.
    Undecided(Vec<Carried>),
    Other,
}

impl Slots {
    /// Makes a slot of a column, and of each model's field for it.
    pub(super) fn add_column(&mut self, column: Column, vocabulary: VocabularyId, entry: Option<Location>) {
        let (program, carried) = (self.program.clone(), Carried::new(vocabulary, None));
        for class in program.mapped_to(&column.table).iter().copied() {
            let field = program.field_for(class, &column.name).map(|it| it.1.name);
            // An enum that is no owner has spellings of its own, which nothing here ties to the column's.
            let is_enum = |name| {
                program
                    .annotations(class, name)
                    .into_iter()
                    .flat_map(|it| program.meanings(it))
                    .any(|it| program.enum_form(it).is_some())
            };
            if let Some(name) = field.filter(|it| self.of_model(class, *it).is_none() && !is_enum(*it)) {
                let slot =
                    FieldSlot { carried, of: Some(vec![class]), within: None, when: Vec::new(), entry: entry.clone() };
                self.fields.entry(name).or_default().push(slot);
            }
        }
        self.columns.push(ColumnSlot { column, carried, entry });
    }

    pub(super) fn add_owned_columns(&mut self) {
        let owned = self.owners.iter().flat_map(|owner| {
            owner.declared.iter().flat_map(|it| &it.columns).map(|it| (it.clone(), owner.vocabulary))
        });
        owned
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|(column, vocabulary)| self.add_column(column, vocabulary, None));
    }

    /// Drops each slot of some class for which `keeps` is false. The columns stay slots in queries.
    pub(crate) fn keep_fields(&mut self, keeps: impl Fn(At, Word) -> bool) {
        self.fields.retain(|name, slots| {
            slots.retain(|slot| slot.of.iter().flatten().all(|class| keeps(*class, *name)));
            !slots.is_empty()
        });
    }

    fn of_model(&self, class: At, field: Word) -> Option<&FieldSlot> {
        self.program.ancestry(class).into_iter().find_map(|it| self.of_class(it, field))
    }

    /// Each slot of some class, with that class and the field's name.
    fn typed(&self) -> impl Iterator<Item = (&FieldSlot, At, Word)> {
        let slots = self.fields.iter().flat_map(|(name, slots)| slots.iter().map(|it| (it, *name)));
        slots.flat_map(|(slot, name)| slot.of.iter().flatten().map(move |class| (slot, *class, name)))
    }

    /// The names that a query has for a column that may be a slot, and for its table.
    pub(crate) fn column_words(&self) -> [Vec<Word>; 2] {
        let program = &*self.program;
        let fields = self.fields.keys().flat_map(|it| [*it, word(&it.to_snake_case())]);
        let renamed = self.typed().map(|(_, class, name)| program.column_of(class, name));
        let columns = fields.chain(renamed).chain(self.columns.iter().map(|it| it.column.name)).collect();
        let tables = self.typed().filter_map(|(_, class, _)| program.table_of(class));
        [columns, tables.chain(self.columns.iter().map(|it| it.column.table)).collect()].map(|mut words: Vec<Word>| {
            words.order_by_key(|it| it.as_str());
            words.dedup();
            words
        })
    }

    /// The columns of a table that are certain to be slots, each with its position if that is known.
    pub(crate) fn columns_in(&self, table: &str) -> Vec<(Word, Option<usize>)> {
        let shown = self.columns.iter().map(|it| &it.column).filter(|it| it.table.eq_ignore_ascii_case(table));
        let mut found: Vec<_> = shown.map(|it| (it.name, it.position)).collect();
        for (_, class, field) in
            self.typed().filter(|it| self.program.table_of(it.1).is_some_and(|it| it.eq_ignore_ascii_case(table)))
        {
            let name = self.program.column_of(class, field);
            found.extend(found.iter().all(|it| it.0 != name).then_some((name, None)));
        }
        found
    }

    /// The slot of the field that a table's own model has for a column.
    fn of_mapped(&self, table: &str, column: &str) -> Option<&FieldSlot> {
        let classes = self.program.mapped_to(table);
        classes.iter().find_map(|class| self.of_model(*class, self.program.field_for(*class, column)?.1.name))
    }

    /// What a query in `unit` means by a column that is in one of `tables`, or with none in any table.
    pub(crate) fn of_column(&self, tables: &[String], column: &str, unit: UnitId) -> Verdict {
        let (program, names) =
            (&*self.program, [column.to_owned(), column.to_lowercase(), column.to_lower_camel_case()]);
        let is_named = |name: &str| names.iter().any(|it| it == name);
        let plain = || {
            let slots = names.iter().flat_map(|it| self.fields(word(it)));
            slots.filter(|it| it.of.is_none() && it.when.is_empty() && it.may_be_in(program, unit))
        };
        let slot = |carried, entry: &Option<Location>| {
            Verdict::Slot(carried, plain().filter_map(|it| it.entry.clone()).chain(entry.clone()).collect())
        };
        let shown = || self.columns.iter().filter(|it| it.column.name.eq_ignore_ascii_case(column));
        let mut possible = Vec::from_iter(shown().filter(|_| tables.is_empty()).map(|it| it.carried));
        for table in tables {
            let listed = shown().find(|it| it.column.table.eq_ignore_ascii_case(table));
            match self.of_mapped(table, column).filter(|it| {
                it.when.is_empty() && it.within.as_ref().is_none_or(|it| it.matches(&program.sources.file(unit).path))
            }) {
                Some(field) => {
                    return slot(field.carried, &field.entry.clone().or(listed.and_then(|it| it.entry.clone())));
                }
                None if let Some(it) = listed => return slot(it.carried, &it.entry),
                None => {}
            }
        }
        let is_unmapped = tables.iter().all(|it| program.mapped_to(it).is_empty());
        // A query builder's clause may name the field instead.
        let is_meant =
            |class: At, name: Word| is_named(&program.column_of(class, name)) || tables.is_empty() && is_named(&name);
        for (own, class, _) in self.typed().filter(|(own, class, name)| own.when.is_empty() && is_meant(*class, *name))
        {
            let answers = Vec::from_iter(tables.iter().map(|it| program.is_row_of(class, it)));
            match is_unmapped && own.may_be_in(program, unit) {
                true if answers.contains(&Some(true)) => return slot(own.carried, &own.entry),
                true if tables.is_empty() || answers.contains(&None) => possible.push(own.carried),
                _ => {}
            }
        }
        match plain().next() {
            Some(own) => slot(own.carried, &None),
            None if possible.is_empty() => Verdict::Other,
            None => Verdict::Undecided(possible),
        }
    }

    /// Each value that a slot's column keeps in another spelling: that spelling, and the value.
    pub(crate) fn stored(&self, carried: Carried) -> Vec<(Word, Word)> {
        let own = self.owners.iter().filter(|it| it.vocabulary == carried.vocabulary);
        let owners = own.flat_map(|it| it.definitions.iter().flatten()).map(|it| it.0);
        let is_by_name = carried.is_by_name && carried.members.is_some();
        let mut enums =
            carried.members.into_iter().chain(owners).map(|it| self.program.stored_spellings(it, is_by_name));
        let mut found = enums.find(|it| !it.is_empty()).unwrap_or_default();
        found.retain(|(stored, value)| stored != value);
        found
    }

    /// Likewise for the columns of a set that a database defines.
    pub(crate) fn stored_in(&self, declared: &Declared, vocabulary: VocabularyId) -> Vec<(Word, Word)> {
        let model = |it: &Column| {
            let by_name = || {
                self.typed()
                    .find(|(_, class, name)| {
                        it.name == *name && self.program.is_row_of(*class, &it.table) == Some(true)
                    })
                    .map(|it| it.0)
            };
            self.of_mapped(&it.table, &it.name)
                .or_else(by_name)
                .map(|it| it.carried)
                .filter(|it| it.vocabulary == vocabulary)
        };
        match declared.migration {
            Some(_) => self.stored(declared.columns.iter().find_map(model).unwrap_or(Carried::new(vocabulary, None))),
            None => Vec::new(),
        }
    }
}
