//! The readers of documents, one a format.

mod alembic;
mod data;
mod go;
mod graphql;
mod protobuf;
mod sql;

use vocable_ir::{Document, OwnerSource};

pub(crate) use sql::Queries;
pub use sql::updating;

use crate::syntax::{Grammar, Syntax, Tree};

pub(crate) const SOURCES: &[&dyn OwnerSource] =
    &[&sql::Sql, &alembic::Alembic, &data::Json, &data::Yaml, &protobuf::Protobuf, &go::Go, &graphql::GraphQl];

fn parse<'d>(grammar: &Grammar, document: &'d Document) -> Tree<'d> {
    Tree::parse(grammar, &document.text, std::slice::from_ref(&(0..document.text.len())), &[])
}

/// Refuses a node that has an error anywhere in it.
fn whole(node: Syntax, document: &Document) -> Result<(), String> {
    node.error().map_or(Ok(()), |(at, cause)| Err(format!("{cause}, at {}", document.mark(at).shown())))
}
