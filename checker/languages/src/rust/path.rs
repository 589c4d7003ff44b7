//! Paths, and `use`.

use super::{Lowering, is_capital, method_key, plain};
use crate::syntax::Syntax;
use vocable_ir::*;

/// Empty if it starts from something other than a name, as `<T as Trait>::x` does.
pub(super) fn segments(node: Syntax) -> Vec<Word> {
    match node.kind() {
        "scoped_identifier" | "scoped_type_identifier" => {
            let mut path = node.field("path").map(segments);
            if path.as_ref().is_some_and(Vec::is_empty) {
                return Vec::new();
            }
            path.get_or_insert_default().push(word(plain(node.field_text("name"))));
            path.unwrap_or_default()
        }
        "generic_type" | "generic_type_with_turbofish" => node.field("type").map(segments).unwrap_or_default(),
        "generic_function" => node.field("function").map(segments).unwrap_or_default(),
        "generic_pattern" => node.first().map(segments).unwrap_or_default(),
        "identifier" | "type_identifier" | "primitive_type" | "self" | "super" | "crate" => {
            vec![word(plain(node.text()))]
        }
        _ => Vec::new(),
    }
}

/// Whether it goes through a type to a name with a capital.
pub(super) fn is_variant(path: &[Word]) -> bool {
    matches!(path, [.., holder, name] if is_capital(holder) && is_capital(name))
}

/// Each path that a `use` imports, with the name that it gets. A glob has none.
pub(super) fn imports(node: Syntax, prefix: &[Word], found: &mut Vec<(Vec<Word>, Option<Word>, Span)>) {
    let joined = |rest: Option<Syntax>| {
        let mut path = [prefix, &rest.map(segments).unwrap_or_default()].concat();
        path.pop_if(|last| *last == "self" && !prefix.is_empty());
        path
    };
    match node.kind() {
        "use_list" => node.children().for_each(|child| imports(child, prefix, found)),
        "scoped_use_list" => {
            node.field("list").into_iter().for_each(|list| imports(list, &joined(node.field("path")), found))
        }
        "use_wildcard" => found.push((joined(node.first()), None, node.span())),
        "use_as_clause" => {
            found.push((joined(node.field("path")), Some(word(plain(node.field_text("alias")))), node.span()))
        }
        _ => found.extend(joined(Some(node)).last().map(|name| (joined(Some(node)), Some(*name), node.span()))),
    }
}

fn key_of(path: &[Word], position: usize) -> String {
    let is_function = position > 0 && is_capital(&path[position - 1]) && !is_capital(&path[position]);
    if is_function { method_key(&path[position]) } else { path[position].to_string() }
}

impl Lowering {
    /// The item that a path names. Locals are in another namespace.
    pub(super) fn path(&mut self, span: Span, path: &[Word]) -> NodeId {
        let Some(head) = path.first() else { return self.ir.unknown(span, Reason::Unsupported, &[]) };
        let ups = path.iter().take_while(|name| **name == "super").count();
        let import =
            |this: &mut Self, module: String| this.ir.add(span, Kind::Import { module: word(&module), name: None });
        let (mut node, taken) = match head.as_str() {
            "Self" if let Some(own) = self.own_type.clone().filter(|own| own.first() != Some(head)) => {
                (self.path(span, &own), 1)
            }
            "crate" => (import(self, "crate".to_owned()), 1),
            "super" if ups > self.depth => (import(self, vec!["super"; ups - self.depth].join("::")), ups),
            "super" | "self" if ups == self.depth => (self.ir.add(span, Kind::ThisModule), ups.max(1)),
            // An inline module's items are in scope.
            "super" | "self" => return self.path(span, &path[ups.max(1)..]),
            _ if path.len() > 1 && self.children.contains(head) => (import(self, format!("self::{head}")), 1),
            _ => (self.ir.name(span, head), 1),
        };
        for position in taken..path.len() {
            let key = self.ir.text(span, &key_of(path, position));
            node = self.ir.add(span, Kind::Read { target: node, key, access: Access::Attribute, missing: None });
        }
        node
    }

    /// A path in an expression or a pattern, which may be a variant that a glob brought in.
    pub(super) fn value_path(&mut self, span: Span, path: &[Word]) -> NodeId {
        match path {
            [.., last] if *last == "None" && !self.is_own_none(path) => self.nothing(span),
            [name] if self.may_be_opened(name) => {
                let enums = self.opened.clone();
                let choices: Vec<NodeId> = enums.iter().map(|it| self.path(span, &[it, path].concat())).collect();
                self.ir.either(span, &choices)
            }
            _ => self.path(span, path),
        }
    }

    fn is_own_none(&self, path: &[Word]) -> bool {
        match path {
            [name] => !self.opened.is_empty() || self.declared.contains(name),
            _ => path[path.len() - 2] != "Option",
        }
    }

    pub(super) fn may_be_opened(&self, name: &Word) -> bool {
        let is_prelude = matches!(name.as_str(), "Some" | "Ok" | "Err" | "Self");
        !self.opened.is_empty() && is_capital(name) && !is_prelude && !self.declared.contains(name)
    }

    /// The library's name for a path, going by this file's imports.
    pub(super) fn qualified(&self, path: &[Word]) -> String {
        let head = path.first().map(|head| self.imported.get(head).cloned().unwrap_or(head.to_string()));
        head.into_iter().chain((1..path.len()).map(|position| key_of(path, position))).collect::<Vec<_>>().join(".")
    }

    pub(super) fn import(&mut self, path: &[Word], name: Option<Word>, span: Span, out: &mut Vec<NodeId>) {
        match name {
            // `use serde_json;` only says again what the name means.
            Some(name) if name == "_" || path == [name] => {}
            Some(name) => {
                let value = self.path(span, path);
                self.imported.insert(name, self.qualified(path));
                let variable = self.ir.declare(&name);
                out.push(self.ir.assign(span, variable, value));
            }
            None if path.last().is_some_and(|last| is_capital(last)) => self.opened.push(path.to_vec()),
            None => {
                let ups = path.iter().take(self.depth).take_while(|name| **name == "super").count();
                let specifier = self.qualified(&path[ups..]).replace('.', "::");
                if !specifier.is_empty() {
                    self.ir.export_all_of(word(&specifier));
                }
            }
        }
    }
}
