//! Protocol Buffers' enums.

use std::sync::LazyLock;

use heck::ToShoutySnakeCase;
use vocable_ir::{Declared, Document, Member, OwnerSource, Schema};

use super::{parse, whole};
use crate::syntax::{Grammar, Syntax};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_proto::LANGUAGE.into(), &[]));

const UNSET: [&str; 4] = ["UNSPECIFIED", "UNKNOWN", "INVALID", "UNSET"];

pub struct Protobuf;

impl OwnerSource for Protobuf {
    fn name(&self) -> &'static str {
        "protobuf"
    }

    fn takes(&self, path: &str) -> bool {
        path.ends_with(".proto")
    }

    fn may_define(&self, text: &str) -> bool {
        text.contains("enum")
    }

    fn read(&self, documents: &[Document]) -> Result<Box<dyn Schema>, String> {
        let mut sets = Vec::new();
        for document in documents {
            let tree = parse(&GRAMMAR, document);
            whole(tree.root(), document)?;
            add(tree.root(), "", document, &mut sets);
        }
        Ok(Box::new(sets))
    }
}

/// An enum inside a message goes by both names: `Order.Status`.
fn add(holder: Syntax, outer: &str, document: &Document, sets: &mut Vec<Declared>) {
    for node in holder.children() {
        if let Some((name, body)) = node.child("message_name").zip(node.child("message_body")) {
            add(body, &format!("{outer}{}.", name.text()), document, sets);
        }
        let Some((name, body)) = node.child("enum_name").zip(node.child("enum_body")) else { continue };
        let names = body.children().filter(|it| it.kind() == "enum_field").filter_map(Syntax::first);
        let members = names.map(|it| Member::new(it.text(), document.mark(it.span()))).collect();
        let declared = Declared::named(&format!("{outer}{}", name.text()), document.mark(name.span()), Ok(Vec::new()));
        sets.push(Declared { readings: Ok(readings(name.text(), members)), ..declared });
    }
}

/// The style guide spells `todo` as `LANE_TODO`, and starts with a `LANE_UNSPECIFIED` that stands for no value.
fn readings(name: &str, all: Vec<Member>) -> Vec<Vec<Member>> {
    // `ORDER_STATUS_`, or else `STATUS_`.
    let whole = format!("_{}_", name.to_shouty_snake_case());
    let mut endings = whole.match_indices('_').map(|(at, _)| &whole[at + 1..]);
    let prefix = endings.find(|prefix| all.iter().any(|it| it.text.starts_with(prefix))).unwrap_or_default();
    let is_unset = all.first().is_some_and(|it| UNSET.iter().any(|end| it.text.ends_with(end)));
    let spellings: [&dyn Fn(&str) -> String; 3] =
        [&str::to_owned, &|text| text.strip_prefix(prefix).unwrap_or(text).to_owned(), &|text| {
            text.strip_prefix(prefix).unwrap_or(text).to_lowercase()
        }];
    let spelt = |members: &[Member], spell: &dyn Fn(&str) -> String| {
        members.iter().map(|it| Member::new(&spell(&it.text), it.place.clone())).collect()
    };
    [&all[usize::from(is_unset)..], &all].iter().flat_map(|it| spellings.map(|spell| spelt(it, spell))).collect()
}
