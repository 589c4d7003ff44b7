//! The table that a model stands for, in SQLAlchemy, SQLModel and Django.

use heck::ToSnakeCase;

use super::column::{arguments, keyword};
use super::{Lowering, last_name};
use crate::syntax::Syntax;
use vocable_ir::*;

/// The Django application that a file of models is in: `shop`, for `shop/models/order.py`.
pub(super) fn application(path: &str) -> &str {
    let mut folders = path.rsplit('/').skip(1).skip_while(|it| *it == "models");
    folders.next().unwrap_or_default()
}

fn assignments<'t>(class: Syntax<'t>) -> impl Iterator<Item = Syntax<'t>> + Clone {
    let statements = class.field("body").into_iter().flat_map(Syntax::children);
    statements.filter_map(Syntax::first).filter(|it| it.kind() == "assignment")
}

fn assigned<'t>(class: Syntax<'t>, name: &str) -> Option<Syntax<'t>> {
    assignments(class).find(|it| it.field_text("left") == name)?.field("right")
}

fn text<'t>(string: Syntax<'t>) -> Option<&'t str> {
    Some(string.child("string_content").filter(|_| !string.has("interpolation"))?.text())
}

fn is_sqlmodel(class: Syntax) -> bool {
    let mut options = class.field("superclasses").into_iter().flat_map(Syntax::children);
    options.any(|it| it.field_text("name") == "table" && it.field_text("value") == "True")
}

impl Lowering {
    /// What SQLModel makes of the open class's fields: a column of an enum keeps its members by name.
    pub(super) fn sqlmodel_columns(&mut self, class: Syntax) {
        for statement in assignments(class).filter(|_| is_sqlmodel(class)) {
            let (name, call) = (statement.field_text("left"), statement.field("right"));
            let column = call.and_then(|it| keyword(it, &["sa_column"]));
            let (listed, default) =
                (column.and_then(|it| self.column_type(statement, it)), column.and_then(|it| self.column(it)));
            let is_plain = statement.field_text("type").contains("str")
                || call.is_some_and(|it| keyword(it, &["sa_column", "sa_type"]).is_some());
            let Some(open) = self.classes.last_mut() else { return };
            open.class.intercepts = true;
            let Some(field) = open.class.fields.iter_mut().find(|it| it.name == name) else { continue };
            let by_name = field
                .annotation
                .filter(|_| !is_plain)
                .map(|it| self.ir.annotation(self.ir.span(it), Type::Spelt(it, By::Name)));
            field.annotation = listed.or(by_name).or(field.annotation);
            let values: Vec<NodeId> = field.value.into_iter().chain(default).collect();
            field.value = default.map(|it| self.ir.either(self.ir.span(it), &values)).or(field.value);
        }
    }

    pub(super) fn table(&mut self, node: Syntax, class: NodeId) {
        let (own, mut columns, mut is_django) = (node.field_text("name"), Vec::new(), false);
        for (name, call) in assignments(node).filter_map(|it| Some((it.field_text("left"), it.field("right")?))) {
            let call = keyword(call, &["sa_column"]).unwrap_or(call);
            let head = if call.kind() == "call" { self.head(call) } else { continue };
            if self.library.means(&head, Sense::Column) {
                is_django |= !matches!(last_name(&head), "Column" | "mapped_column");
                let given = if is_django {
                    keyword(call, &["db_column"])
                } else {
                    keyword(call, &["name"]).or(arguments(call).next())
                };
                columns.push((word(name), word(given.and_then(text).unwrap_or(name))));
            }
        }
        let meta = node.field("body").and_then(|it| it.children().find(|it| it.field_text("name") == "Meta"));
        let option = |name: &str| assigned(meta?, name);
        let is_abstract = option("abstract").or(assigned(node, "__abstract__")).is_some_and(|it| it.text() == "True");
        let bases = node.field_text("superclasses");
        let name = match assigned(node, "__tablename__").or(option("db_table")) {
            Some(given) => text(given).map(str::to_owned),
            None if is_abstract => None,
            None if is_sqlmodel(node) => Some(own.to_lowercase()),
            None if bases.contains("db.Model") => Some(own.to_snake_case()),
            // A form's and a serializer's fields are declared much as a model's are.
            None if is_django && !bases.contains("Form") && !bases.contains("Serializer") => Some(format!(
                "{}_{}",
                option("app_label").and_then(text).unwrap_or(&self.application),
                own.to_lowercase()
            )),
            None => None,
        };
        columns.retain(|(field, column)| field != column);
        if name.is_some() || !columns.is_empty() {
            self.ir.table(Table { class, name: name.as_deref().map(word), columns });
        }
    }
}
