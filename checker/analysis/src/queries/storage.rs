//! The columns that hold a vocabulary, as the code's models declare them.

use heck::ToSnakeCase;
use vocable_ir::*;
use vocable_semantics::VocabularyId;

use crate::analysis::Analysis;
use crate::program::{At, Extent};

pub struct ModelColumn {
    /// The table's name, or else the model's.
    pub table: String,
    pub name: Word,
    /// The field's name in its class.
    pub field: Extent,
    /// Each value that it keeps in another spelling: that spelling, and the value.
    pub stored: Vec<(Word, Word)>,
    /// All that it can load, if a row that holds anything else raises.
    pub lists: Option<Vec<Word>>,
    /// Its type is generated, and so turns an alias into its value.
    pub decodes: bool,
    /// The most characters that it takes, if its model says.
    pub width: Option<usize>,
}

impl Analysis {
    pub fn columns(&self, vocabulary: VocabularyId) -> Vec<ModelColumn> {
        let (program, mut found) = (&*self.program, Vec::<ModelColumn>::new());
        for (name, slots) in &self.slots.fields {
            let own = slots.iter().filter(|it| it.carried.vocabulary == vocabulary);
            for (slot, class) in own.flat_map(|slot| slot.of.iter().flatten().map(move |it| (slot, *it))) {
                let column = program.column_of(class, *name);
                // A type that only adds a field to a model's, as `Team & { role: Role }` does, adds no column.
                let is_mapped = |at: At| program.module(at.unit).tables.iter().any(|it| it.class == at.node);
                let Some((holder, field)) =
                    program.field_for(class, &column).filter(|it| is_mapped(class) || is_mapped(it.0))
                else {
                    continue;
                };
                let key: At = holder.to(field.key);
                let table = program.table_of(class).map(|it| it.to_string());
                found.push(ModelColumn {
                    table: table.unwrap_or_else(|| program.symbol_at(program.extent(class)).to_snake_case()),
                    name: column,
                    field: program.extent(key),
                    stored: self.slots.stored(slot.carried),
                    lists: self.is_strict(holder, field).then(|| self.listed_by(program.annotations(class, *name))),
                    width: width(&program.sources.file(key.unit).text[program.node(key).span.range().end..]),
                    decodes: self.slots.reads_aliases(class, *name),
                });
            }
        }
        found.order_by_key(|it| it.field);
        found.dedup_by_key(|it| (it.field, it.table.clone()));
        found
    }

    fn is_strict(&self, class: At, field: &Field) -> bool {
        let (program, file) = (&*self.program, self.program.sources.file(class.unit));
        let key = program.node(class.to(field.key)).span;
        program.module(class.unit).strict.iter().any(|it| it.0.contains(key))
            || file.language.dialect(&file.path) == "prisma"
                && !self.listed_by(Vec::from_iter(field.annotation.map(|it| class.to(it)))).is_empty()
    }

    fn listed_by(&self, annotations: Vec<At>) -> Vec<Word> {
        let mut tracer = self.tracer();
        let allowed = annotations.into_iter().map(|it| tracer.allowed_by(it)).collect();
        tracer.wire(&allowed).iter().filter_map(|it| it.text()).collect()
    }
}

/// The length that a column's declaration gives, which `rest` starts with.
fn width(rest: &str) -> Option<usize> {
    let mut depth = 0;
    let ends = |sign: char| {
        depth += i32::from(sign == '(') - i32::from(sign == ')');
        sign == '\n' && depth == 0
    };
    let own = rest.split(ends).next()?;
    let after =
        ["max_length=", "String(length=", "String(", "length: "].iter().find_map(|it| Some(own.split_once(it)?.1))?;
    after.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}
