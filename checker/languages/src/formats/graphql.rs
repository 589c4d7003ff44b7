//! GraphQL's enums.

use std::sync::LazyLock;

use indexmap::IndexMap;
use vocable_ir::{Company, Declared, Document, Member, OwnerSource, Schema};

use super::{parse, whole};
use crate::syntax::{Grammar, Syntax};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_graphql::LANGUAGE.into(), &[]));

pub struct GraphQl;

impl OwnerSource for GraphQl {
    fn name(&self) -> &'static str {
        "graphql"
    }

    fn takes(&self, path: &str) -> bool {
        [".graphql", ".graphqls", ".gql"].iter().any(|it| path.ends_with(it))
    }

    /// One file may `extend` the enum of another.
    fn company<'p>(&self, _path: &'p str) -> Company<'p> {
        Company::Folder
    }

    fn may_define(&self, text: &str) -> bool {
        text.contains("enum")
    }

    fn read(&self, documents: &[Document]) -> Result<Box<dyn Schema>, String> {
        let mut enums = IndexMap::new();
        for document in documents.iter().filter(|it| self.may_define(&it.text)) {
            let tree = parse(&GRAMMAR, document);
            whole(tree.root(), document)?;
            let mut nodes = vec![tree.root()];
            while let Some(node) = nodes.pop() {
                let is_enum = matches!(node.kind(), "enum_type_definition" | "enum_type_extension");
                let Some(name) = node.child("name").filter(|_| is_enum) else {
                    nodes.extend(node.children().collect::<Vec<_>>().into_iter().rev());
                    continue;
                };
                let place = document.mark(name.span());
                let (own, members) = enums.entry(name.text().to_owned()).or_insert((place.clone(), Vec::new()));
                if node.kind() == "enum_type_definition" {
                    *own = place;
                }
                let values = node.child("enum_values_definition").into_iter().flat_map(Syntax::children);
                let values = values.filter_map(|it| it.child("enum_value"));
                members.extend(values.map(|it| Member::new(it.text(), document.mark(it.span()))));
            }
        }
        // By custom a schema spells `paid` as `PAID`, and its server maps one to the other.
        let sets = enums.into_iter().map(|(name, (place, members))| {
            let lower = members.iter().map(|it| Member::new(&it.text.to_lowercase(), it.place.clone())).collect();
            Declared { readings: Ok(vec![members, lower]), ..Declared::named(&name, place, Ok(Vec::new())) }
        });
        Ok(Box::new(sets.collect::<Vec<_>>()))
    }
}
