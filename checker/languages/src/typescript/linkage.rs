//! `import` and `export`, and CommonJS's `module.exports`.

use super::statement::{Body, declared_name};
use super::string::unquote;
use super::{Lowering, pattern};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

fn exported_name(node: Syntax) -> String {
    if node.kind() == "string" { unquote(node) } else { node.text().to_owned() }
}

/// The module, if `value` is a call of `require`.
pub(super) fn required(value: Syntax) -> Option<Word> {
    let specifier = value.field("arguments").filter(|_| value.field_text("function") == "require")?.first()?;
    (specifier.kind() == "string").then(|| word(&unquote(specifier)))
}

impl Lowering {
    /// Notes the library's names for what `const { z } = require("zod")` declares.
    pub(super) fn note_required(&mut self, target: Syntax, module: Word) {
        if target.kind() == "identifier" {
            self.imported.insert(word(target.text()), (module, None));
        }
        for part in target.children() {
            let [name, local] = ["key", "value"].map(|it| word(part.field(it).unwrap_or(part).text()));
            self.imported.insert(local, (module, Some(name)));
        }
    }

    pub(super) fn import(&mut self, node: Syntax, body: &mut Body) {
        if let ("import_alias", Some(local)) = (node.kind(), node.first()) {
            let (value, variable) = (self.or_unknown(node, node.children().nth(1)), self.ir.declare(local.text()));
            return body.steps.push(self.ir.assign(local.span(), variable, value));
        }
        let required = node.child("import_require_clause");
        let Some(module) = required.unwrap_or(node).field("source").map(unquote) else { return };
        if required.or(node.child("import_clause")).is_none() {
            return body.imports.push(self.ir.add(node.span(), Kind::Import { module: word(&module), name: None }));
        }
        let mut bind = |local: Syntax, name: Option<String>| {
            let (module, name) = (word(&module), name.as_deref().map(word));
            self.imported.insert(word(local.text()), (module, name));
            let value = self.ir.add(local.span(), Kind::Import { module, name });
            let variable = self.ir.declare(local.text());
            body.imports.push(self.ir.assign(local.span(), variable, value));
        };
        required.and_then(Syntax::first).into_iter().for_each(|local| bind(local, None));
        for clause in node.child("import_clause").into_iter().flat_map(Syntax::children) {
            match clause.kind() {
                "identifier" => {
                    bind(clause, Some(super::prisma::validator_in(&module).unwrap_or(DEFAULT_EXPORT).to_owned()))
                }
                "namespace_import" => bind(clause.first().unwrap_or(clause), None),
                _ => clause.children().for_each(|specifier| {
                    let name = specifier.field("name").unwrap_or(specifier);
                    bind(specifier.field("alias").unwrap_or(name), Some(exported_name(name)));
                }),
            }
        }
    }

    fn publish(&mut self, name: &str, variable: VariableId) {
        match self.namespaces.last_mut() {
            Some(members) => members.push((word(name), variable)),
            None => self.ir.export(name, variable),
        }
    }

    fn publish_value(&mut self, name: &str, value: NodeId, out: &mut Vec<NodeId>) {
        let variable = self.ir.hold(value, out);
        self.publish(name, variable);
    }

    pub(super) fn export(&mut self, node: Syntax, body: &mut Body) {
        let is_default = node.has("default");
        if let Some(declaration) = node.field("declaration") {
            self.table = self.entity(node, declaration);
            self.statement(declaration, &[], body);
            for decorator in node.fields("decorator") {
                let class = declared_name(declaration).map(|name| self.expression(name));
                let applied = class.map(|class| self.decorated(decorator, class));
                body.steps.extend(applied);
            }
            let inner =
                declaration.first().filter(|_| declaration.kind() == "ambient_declaration").unwrap_or(declaration);
            let declarators = inner.children().filter(|it| it.kind() == "variable_declarator");
            let names = declarators.filter_map(|it| it.field("name")).flat_map(pattern::names);
            for name in names.chain(declared_name(inner)) {
                let variable = self.ir.reference(name.text());
                self.publish(if is_default { DEFAULT_EXPORT } else { name.text() }, variable);
            }
            return;
        }
        if is_default || node.has("=") {
            let written = node.field("value").or(node.children().last());
            let name = written.and_then(|it| it.field("name")).map_or(DEFAULT_EXPORT, Syntax::text);
            let outer = self.ir.open_symbol(name);
            let value = self.or_unknown(node, written);
            self.ir.close_symbol(outer, node.span(), value, Some(node.span()));
            return self.publish_value(if is_default { DEFAULT_EXPORT } else { WHOLE_MODULE }, value, &mut body.steps);
        }
        let module = node.field("source").map(|source| word(&unquote(source)));
        for specifier in node.child("export_clause").into_iter().flat_map(Syntax::children) {
            let local = specifier.field("name").unwrap_or(specifier);
            let name = exported_name(specifier.field("alias").unwrap_or(local));
            match module {
                Some(module) => {
                    let value =
                        self.ir.add(local.span(), Kind::Import { module, name: Some(word(&exported_name(local))) });
                    self.publish_value(&name, value, &mut body.imports);
                }
                None => {
                    let variable = self.ir.reference(local.text());
                    self.publish(&name, variable);
                }
            }
        }
        match (module, node.child("namespace_export").and_then(|it| it.tokens().last())) {
            (Some(module), Some(name)) => {
                let value = self.ir.add(name.span(), Kind::Import { module, name: None });
                self.publish_value(&exported_name(name), value, &mut body.imports);
            }
            (Some(module), None) if node.has("*") => self.ir.export_all_of(module),
            _ => {}
        }
    }

    /// The variable that stands for `module.exports`, or for `exports.name`.
    pub(super) fn common_export(&mut self, member: Syntax) -> Option<VariableId> {
        let name = match (member.field_text("object"), member.field_text("property")) {
            ("module", "exports") => WHOLE_MODULE,
            ("exports" | "module.exports", name) if !name.is_empty() && !replaces_exports(member) => name,
            _ => return None,
        };
        let variable = self.ir.declare_global(&format!("exports {name}"));
        self.ir.export(name, variable);
        Some(variable)
    }
}

fn replaces_exports(member: Syntax) -> bool {
    member.field_text("object") == "module.exports" && member.source().contains("module.exports =")
}
