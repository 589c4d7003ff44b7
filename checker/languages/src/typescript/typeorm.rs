//! TypeORM's entities.

use heck::ToSnakeCase;

use super::Lowering;
use super::drizzle::option;
use super::string::unquote;
use crate::syntax::Syntax;
use vocable_ir::*;

/// What a field's `@Column(…)` says.
pub(super) struct Column {
    pub name: Option<Word>,
    pub listed: Option<NodeId>,
    pub default: Option<NodeId>,
}

fn arguments(decorator: Syntax) -> impl Iterator<Item = Syntax> {
    decorator.first().and_then(|it| it.field("arguments")).into_iter().flat_map(Syntax::children)
}

impl Lowering {
    fn decorator_name(&self, decorator: Syntax) -> Option<String> {
        self.qualified(decorator.first()?.field("function")?)
    }

    /// The table that `@Entity(…)` gives a class, if that is among the decorators of `holder`.
    pub(super) fn entity(&self, holder: Syntax, class: Syntax) -> Option<Word> {
        let is_entity = |it: &Syntax| self.decorator_name(*it).is_some_and(|it| it == "typeorm.Entity");
        let given = arguments(holder.fields("decorator").find(is_entity)?)
            .find_map(|it| option(it, "name").or(Some(it)).filter(|it| it.kind() == "string"));
        Some(word(&given.map_or_else(|| class.field_text("name").to_snake_case(), unquote)))
    }

    pub(super) fn entity_column(&mut self, decorator: Syntax, handed: &mut Vec<NodeId>) -> Option<Column> {
        self.library.means(&self.decorator_name(decorator)?, Sense::Column).then_some(())?;
        let given = |key: &str| arguments(decorator).find_map(|it| option(it, key));
        let mut listed = given("enum").map(|it| self.among(it, handed));
        if given("array").is_some() || decorator.text().contains("simple-array") {
            listed = listed.map(|it| self.ir.annotation(self.ir.span(it), Type::Collection(it)));
        }
        let name = given("name").filter(|it| it.kind() == "string").map(|it| word(&unquote(it)));
        Some(Column { name, listed, default: given("default").map(|it| self.column_default(it, handed)) })
    }
}
