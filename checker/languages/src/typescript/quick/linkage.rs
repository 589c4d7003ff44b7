//! `import` and `export`.

use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::Writer;

impl Writer<'_> {
    pub(super) fn linkage(&mut self, declaration: &ModuleDeclaration) {
        let span = declaration.span();
        match declaration {
            ModuleDeclaration::ImportDeclaration(it) => self.import(it),
            ModuleDeclaration::ExportDeclaration(it) => match &it.declaration {
                Declaration::ClassDeclaration(class) if !class.declare => self.export_class(span, class, false),
                // The lowering would not see what these export.
                Declaration::TSImportEqualsDeclaration(_) => self.give_up(),
                inner => self.node("export_statement", span, |this| this.field("declaration").declaration(inner)),
            },
            ModuleDeclaration::ExportDefaultDeclaration(it) => self.export_default(span, &it.declaration),
            ModuleDeclaration::ExportNamedDeclaration(it) => {
                self.node("export_statement", span, |this| this.export_clause(span, &it.specifiers));
            }
            ModuleDeclaration::ExportFromDeclaration(it) => self.node("export_statement", span, |this| {
                this.export_clause(span, &it.specifiers);
                this.field("source").leaf("string", it.source.span);
            }),
            ModuleDeclaration::ExportAllDeclaration(it) => self.node("export_statement", span, |this| {
                match &it.exported {
                    Some(name) => this.node("namespace_export", name.span(), |this| this.exported_name(name)),
                    None => this.flag(true, "*", span),
                }
                this.field("source").leaf("string", it.source.span);
            }),
            ModuleDeclaration::TSExportAssignment(it) => self.node("export_statement", span, |this| {
                this.flag(true, "=", span);
                this.expression(&it.expression);
            }),
            ModuleDeclaration::TSNamespaceExportDeclaration(it) => {
                self.node("export_statement", span, |this| this.leaf("identifier", it.id.span));
            }
        }
    }

    fn import(&mut self, import: &ImportDeclaration) {
        self.has_given_up |= import.phase.is_some();
        self.node("import_statement", import.span, |this| {
            if let Some(specifiers) = &import.specifiers {
                let clause = Span::new(import.span.start, import.source.span.start);
                this.node("import_clause", clause, |this| this.import_clause(clause, specifiers));
            }
            this.field("source").leaf("string", import.source.span);
            for attribute in import.with_clause.iter().flat_map(|it| &it.with_entries) {
                if let ImportAttributeKey::Identifier(key) = &attribute.key {
                    this.node("import_attribute", attribute.span, |this| this.leaf("property_identifier", key.span));
                }
            }
        });
    }

    fn import_clause(&mut self, span: Span, specifiers: &[ImportDeclarationSpecifier]) {
        for specifier in specifiers {
            match specifier {
                ImportDeclarationSpecifier::ImportDefaultSpecifier(it) => self.leaf("identifier", it.local.span),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(it) => {
                    self.node("namespace_import", it.span, |this| this.leaf("identifier", it.local.span));
                }
                ImportDeclarationSpecifier::ImportSpecifier(_) => break,
            }
        }
        self.node("named_imports", span, |this| {
            for specifier in specifiers {
                let ImportDeclarationSpecifier::ImportSpecifier(it) = specifier else { continue };
                this.node("import_specifier", it.span, |this| {
                    this.field("name").exported_name(&it.imported);
                    if it.local.span != it.imported.span() {
                        this.field("alias").leaf("identifier", it.local.span);
                    }
                });
            }
        });
    }

    /// `import a = b.c`, or `import a = require("b")`.
    pub(super) fn import_alias(&mut self, import: &TSImportEqualsDeclaration) {
        let (span, local) = (import.span, import.id.span);
        if let TSModuleReference::ExternalModuleReference(module) = &import.module_reference {
            return self.node("import_statement", span, |this| {
                this.node("import_require_clause", local.merge(module.span), |this| {
                    this.leaf("identifier", local);
                    this.field("source").leaf("string", module.expression.span);
                });
            });
        }
        self.node("import_alias", span, |this| {
            this.leaf("identifier", local);
            match &import.module_reference {
                TSModuleReference::QualifiedName(name) => this.qualified("nested_identifier", name),
                name => this.leaf("identifier", name.span()),
            }
        });
    }

    fn exported_name(&mut self, name: &ModuleExportName) {
        self.leaf(
            if matches!(name, ModuleExportName::StringLiteral(_)) { "string" } else { "identifier" },
            name.span(),
        );
    }

    fn export_clause(&mut self, span: Span, specifiers: &[ExportSpecifier]) {
        self.node("export_clause", span, |this| {
            for it in specifiers {
                this.node("export_specifier", it.span, |this| {
                    this.field("name").exported_name(&it.local);
                    if it.exported.span() != it.local.span() {
                        this.field("alias").exported_name(&it.exported);
                    }
                });
            }
        });
    }

    fn export_default(&mut self, span: Span, exported: &ExportDefaultDeclarationKind) {
        if let ExportDefaultDeclarationKind::ClassDeclaration(class) = exported {
            return self.export_class(span, class, true);
        }
        self.node("export_statement", span, |this| {
            this.flag(true, "default", span);
            match exported {
                ExportDefaultDeclarationKind::FunctionDeclaration(it) => match (&it.id, &it.body) {
                    (Some(_), _) => this.field("declaration").function_declaration(it, it.span),
                    (None, Some(_)) => this.field("value").function_expression(it),
                    (None, None) => this.give_up(),
                },
                ExportDefaultDeclarationKind::TSInterfaceDeclaration(it) => {
                    this.field("declaration").interface(it, it.span)
                }
                _ => this.field("value").expression(exported.to_expression()),
            }
        });
    }

    /// The decorators before `export` are the statement's, and those after it the class's.
    fn export_class(&mut self, span: Span, class: &Class, is_default: bool) {
        let is_before = class.decorators.first().is_some_and(|it| it.span.start <= span.start);
        let (outer, inner) = class.decorators.split_at(if is_before { class.decorators.len() } else { 0 });
        let keyword = outer.last().map_or(span.start, |it| it.span.end);
        let own = Span::new(self.past("default", self.past("export", keyword)), class.span.end);
        // The lowering finds the class that a statement's decorators take by its name.
        self.has_given_up |= is_before && (class.id.is_none() || own.start > class.body.span.start);
        self.node("export_statement", outer.first().map_or(span, |it| it.span.merge(span)), |this| {
            this.decorators(outer);
            this.flag(is_default, "default", span);
            match class.id {
                Some(_) => this.field("declaration").class_declaration(class, own, inner),
                None => this.field("value").class("class", class, own, inner),
            }
        });
    }
}
