//! SQL: a schema's file, a folder of migrations, and the queries in code's strings.

mod allowed;
mod catalogue;
mod clauses;
mod history;
mod migration;
mod placeholder;
mod query;
mod statement;
mod table;
mod token;

use vocable_ir::{Company, Document, OwnerSource, Schema};

pub(super) use catalogue::{Catalogue, Engine};
pub use migration::updating;
pub use query::Queries;
pub(super) use token::{identifier, literal};

pub struct Sql;

impl OwnerSource for Sql {
    fn name(&self) -> &'static str {
        "sql"
    }

    fn takes(&self, path: &str) -> bool {
        (path.ends_with(".sql") || path.ends_with(".SQL")) && !history::is_undoing(path)
    }

    fn company<'p>(&self, path: &'p str) -> Company<'p> {
        history::folder(path).map_or(Company::None, Company::History)
    }

    fn may_define(&self, text: &str) -> bool {
        vocable_ir::ascii_words_in(text)
            .any(|(_, it)| it.eq_ignore_ascii_case("enum") || it.eq_ignore_ascii_case("check"))
    }

    fn read(&self, documents: &[Document]) -> Result<Box<dyn Schema>, String> {
        let mut catalogue = Catalogue::new(Engine::of(documents.iter().map(|it| &*it.text)));
        for document in history::in_order(documents) {
            let text = history::forward(&document.text);
            catalogue.run(&text, &|span| document.mark(span));
        }
        Ok(Box::new(catalogue))
    }
}
