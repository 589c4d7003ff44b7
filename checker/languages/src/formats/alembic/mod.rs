//! Alembic's revisions. No code is run: each `upgrade` is followed as far as its own file shows, and what it does to
//! the schema is put to the catalogue as SQL.

mod expression;
mod operation;
mod statement;
mod value;

use rustc_hash::FxHashMap;
use vocable_ir::{Company, Document, OwnerSource, Pace, Schema};

use self::statement::Run;
use self::value::Value;
use super::sql::{Catalogue, Engine};
use crate::path::ancestors;
use crate::python;
use crate::syntax::Tree;

pub struct Alembic;

fn versions(path: &str) -> Option<&str> {
    ancestors(path).skip(1).find(|folder| folder.rsplit('/').next() == Some("versions"))
}

impl OwnerSource for Alembic {
    fn name(&self) -> &'static str {
        "alembic"
    }

    fn takes(&self, path: &str) -> bool {
        path.ends_with(".py") && versions(path).is_some()
    }

    fn company<'p>(&self, path: &'p str) -> Company<'p> {
        versions(path).map_or(Company::None, Company::History)
    }

    fn may_define(&self, text: &str) -> bool {
        text.contains("down_revision")
    }

    fn read(&self, documents: &[Document]) -> Result<Box<dyn Schema>, String> {
        let documents: Vec<&Document> = documents.iter().filter(|it| self.may_define(&it.text)).collect();
        let parse = |it: &'_ Document| std::iter::once(0..it.text.len()).collect::<Vec<_>>();
        let trees: Vec<Tree> = documents.iter().map(|it| python::parse(&it.text, &parse(it), Pace::Quick)).collect();
        let mut catalogue = Catalogue::new(engine(&documents));
        catalogue.is_alembic = true;
        let mut revisions = Vec::new();
        for (tree, document) in trees.iter().zip(&documents) {
            let run = Run::of(tree, document, &mut catalogue);
            let parents = ["down_revision", "depends_on"].map(|it| run.global(it).ok_or(it));
            let names = |value: &Value| {
                value
                    .items()
                    .unwrap_or(vec![value.clone()])
                    .iter()
                    .filter(|it| !matches!(it, Value::None))
                    .map(Value::known)
                    .collect::<Option<Vec<_>>>()
            };
            let unread = |name: &str| format!("`{name}` is not spelt out, at {}:1", document.path);
            let id = run.global("revision").and_then(Value::known).ok_or_else(|| unread("revision"))?;
            let after = parents[0].ok().and_then(names).ok_or_else(|| unread("down_revision"))?;
            revisions.push(Revision {
                id,
                after,
                needs: parents[1].ok().and_then(names).unwrap_or_default(),
                document,
            });
        }
        for position in in_order(&revisions)? {
            Run::of(&trees[position], documents[position], &mut catalogue).upgrade(&trees[position]);
        }
        catalogue.forget_defaults();
        Ok(Box::new(catalogue))
    }
}

/// PostgreSQL, unless the history is written for another alone. Only there does an enum outlive its column's type.
fn engine(documents: &[&Document]) -> Engine {
    let has = |word: &str| documents.iter().any(|it| it.text.contains(word));
    match () {
        () if has("postgres") || has("ALTER TYPE") => Engine::Postgres,
        () if has("mysql") => Engine::MySql,
        () if has("sqlite") || has("batch_alter_table") => Engine::Sqlite,
        () => Engine::Postgres,
    }
}

struct Revision<'d> {
    id: String,
    after: Vec<String>,
    /// These may be in another folder.
    needs: Vec<String>,
    document: &'d Document,
}

/// The positions of the revisions, each after its parents.
fn in_order(revisions: &[Revision]) -> Result<Vec<usize>, String> {
    let positions: FxHashMap<&str, usize> = revisions.iter().map(|it| it.id.as_str()).zip(0..).collect();
    let (mut children, mut waiting) = (vec![Vec::new(); revisions.len()], vec![0; revisions.len()]);
    for (position, Revision { id, after, needs, document }) in revisions.iter().enumerate() {
        if let Some(absent) = after.iter().find(|it| !positions.contains_key(it.as_str())) {
            return Err(format!("there is no revision `{absent}`, which `{}` follows", document.path));
        }
        if positions[id.as_str()] != position {
            return Err(format!("`{}` is not the only file of the revision `{id}`", document.path));
        }
        for parent in after.iter().chain(needs).filter_map(|it| positions.get(it.as_str())) {
            children[*parent].push(position);
            waiting[position] += 1;
        }
    }
    let (mut ready, mut order): (Vec<usize>, _) =
        ((0..revisions.len()).rev().filter(|it| waiting[*it] == 0).collect(), Vec::new());
    while let Some(next) = ready.pop() {
        order.push(next);
        for child in children[next].iter().rev() {
            waiting[*child] -= 1;
            ready.extend((waiting[*child] == 0).then_some(*child));
        }
    }
    match waiting.iter().position(|it| *it > 0) {
        Some(stuck) => Err(format!("the revisions before `{}` form a loop", revisions[stuck].document.path)),
        None => Ok(order),
    }
}
