//! Statements and declarations.

use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::Writer;

impl Writer<'_> {
    pub(super) fn statements(&mut self, directives: &[Directive], statements: &[Statement]) {
        for directive in directives {
            self.node("expression_statement", directive.span, |this| this.leaf("string", directive.expression.span));
        }
        statements.iter().for_each(|statement| self.statement(statement));
    }

    pub(super) fn block(&mut self, span: Span, directives: &[Directive], statements: &[Statement]) {
        self.node("statement_block", span, |this| this.statements(directives, statements));
    }

    /// The lowering sees through the parentheses of `if (…)` and its kin, so they are left out.
    fn statement(&mut self, statement: &Statement) {
        let span = statement.span();
        match statement {
            Statement::ExpressionStatement(it) => self.around("expression_statement", span, &it.expression),
            Statement::BlockStatement(it) => self.block(span, &[], &it.body),
            Statement::ReturnStatement(it) => {
                self.node("return_statement", span, |this| this.optional("", it.argument.as_ref()));
            }
            Statement::ThrowStatement(it) => self.around("throw_statement", span, &it.argument),
            Statement::IfStatement(it) => self.node("if_statement", span, |this| {
                this.field("condition").expression(&it.test);
                this.field("consequence").statement(&it.consequent);
                if let Some(otherwise) = &it.alternate {
                    this.field("alternative").node("else_clause", otherwise.span(), |this| this.statement(otherwise));
                }
            }),
            Statement::SwitchStatement(it) => self.switch(it),
            Statement::ForStatement(it) => self.counting_loop(it),
            Statement::ForInStatement(it) => self.walking_loop(span, &it.left, "in", &it.right, &it.body),
            Statement::ForOfStatement(it) => self.walking_loop(span, &it.left, "of", &it.right, &it.body),
            Statement::WhileStatement(it) => self.node("while_statement", span, |this| {
                this.field("condition").expression(&it.test);
                this.field("body").statement(&it.body);
            }),
            Statement::DoWhileStatement(it) => self.node("do_statement", span, |this| {
                this.field("body").statement(&it.body);
                this.field("condition").expression(&it.test);
            }),
            Statement::TryStatement(it) => self.attempt(it),
            Statement::BreakStatement(it) => self.node("break_statement", span, |this| this.label(it.label.as_ref())),
            Statement::ContinueStatement(it) => {
                self.node("continue_statement", span, |this| this.label(it.label.as_ref()))
            }
            Statement::LabeledStatement(it) => self.node("labeled_statement", span, |this| {
                this.label(Some(&it.label));
                this.field("body").statement(&it.body);
            }),
            Statement::EmptyStatement(_) => self.leaf("empty_statement", span),
            Statement::DebuggerStatement(_) => self.leaf("debugger_statement", span),
            Statement::WithStatement(_) => self.give_up(),
            _ if let Some(declaration) = statement.as_declaration() => self.declaration(declaration),
            _ => self.linkage(statement.to_module_declaration()),
        }
    }

    fn label(&mut self, label: Option<&LabelIdentifier>) {
        label.into_iter().for_each(|it| self.field("label").leaf("statement_identifier", it.span));
    }

    fn switch(&mut self, switch: &SwitchStatement) {
        self.node("switch_statement", switch.span, |this| {
            this.field("value").expression(&switch.discriminant);
            this.field("body").node("switch_body", switch.span, |this| {
                for case in &switch.cases {
                    this.node(if case.test.is_some() { "switch_case" } else { "switch_default" }, case.span, |this| {
                        this.optional("value", case.test.as_ref());
                        case.consequent.iter().for_each(|statement| this.field("body").statement(statement));
                    });
                }
            });
        });
    }

    fn counting_loop(&mut self, it: &ForStatement) {
        self.node("for_statement", it.span, |this| {
            match &it.init {
                Some(ForStatementInit::VariableDeclaration(it)) => this.field("initializer").variables(it, it.span),
                start => this.optional("initializer", start.as_ref().map(ForStatementInit::to_expression)),
            }
            match &it.test {
                Some(test) => this.field("condition").expression(test),
                None => this.field("condition").leaf("empty_statement", Span::empty(it.span.start)),
            }
            this.optional("increment", it.update.as_ref());
            this.field("body").statement(&it.body);
        });
    }

    fn walking_loop(
        &mut self,
        span: Span,
        left: &ForStatementLeft,
        operator: &'static str,
        right: &Expression,
        body: &Statement,
    ) {
        self.node("for_in_statement", span, |this| {
            match left {
                ForStatementLeft::VariableDeclaration(it) => match &it.declarations[..] {
                    [only] if only.init.is_none() && !it.kind.is_using() => {
                        this.field("kind").token(it.kind.as_str(), it.span.start);
                        this.field("left").pattern(&only.id);
                    }
                    _ => this.give_up(),
                },
                _ => this.field("left").target(left.to_assignment_target()),
            }
            this.operator(operator, left.span());
            this.field("right").expression(right);
            this.field("body").statement(body);
        });
    }

    fn attempt(&mut self, it: &TryStatement) {
        self.node("try_statement", it.span, |this| {
            this.field("body").block(it.block.span, &[], &it.block.body);
            if let Some(handler) = &it.handler {
                this.field("handler").node("catch_clause", handler.span, |this| {
                    if let Some(caught) = &handler.param {
                        this.field("parameter").pattern(&caught.pattern);
                        this.annotated("type", caught.type_annotation.as_deref());
                    }
                    this.field("body").block(handler.body.span, &[], &handler.body.body);
                });
            }
            if let Some(last) = &it.finalizer {
                this.field("finalizer")
                    .node("finally_clause", last.span, |this| this.field("body").block(last.span, &[], &last.body));
            }
        });
    }

    pub(super) fn declaration(&mut self, declaration: &Declaration) {
        let span = declaration.span();
        if !declaration.declare() {
            return self.declared(declaration, span);
        }
        self.has_given_up |= !self.rest(span.start).starts_with("declare");
        let inner = Span::new(self.past("declare", span.start), span.end);
        self.node("ambient_declaration", span, |this| this.declared(declaration, inner));
    }

    /// A declaration, whose `span` leaves out any `declare`.
    fn declared(&mut self, declaration: &Declaration, span: Span) {
        match declaration {
            Declaration::VariableDeclaration(it) => self.variables(it, span),
            Declaration::FunctionDeclaration(it) => self.function_declaration(it, span),
            Declaration::ClassDeclaration(it) => self.class_declaration(it, span, &it.decorators),
            Declaration::TSInterfaceDeclaration(it) => self.interface(it, span),
            Declaration::TSTypeAliasDeclaration(it) => self.node("type_alias_declaration", span, |this| {
                this.field("name").leaf("type_identifier", it.id.span);
                this.type_parameters(it.type_parameters.as_deref());
                this.field("value").annotation(&it.type_annotation);
            }),
            Declaration::TSEnumDeclaration(it) => self.node("enum_declaration", span, |this| {
                this.field("name").leaf("identifier", it.id.span);
                this.field("body").node("enum_body", it.body.span, |this| {
                    it.body.members.iter().for_each(|member| this.enum_member(member));
                });
            }),
            Declaration::TSNamespaceDeclaration(it) => {
                let TSNamespaceDeclarationBody::TSModuleBlock(body) = &it.body else { return self.give_up() };
                let kind = if it.kind == TSNamespaceDeclarationKind::Module { "module" } else { "internal_module" };
                self.node(kind, span, |this| {
                    this.field("name").leaf("identifier", it.id.span);
                    this.field("body").block(body.span, &body.directives, &body.body);
                });
            }
            Declaration::TSExternalModuleDeclaration(it) => self.node("module", span, |this| {
                this.field("name").leaf("string", it.id.span);
                it.body.iter().for_each(|body| this.field("body").block(body.span, &body.directives, &body.body));
            }),
            Declaration::TSGlobalDeclaration(it) if it.declare => {
                self.block(it.body.span, &it.body.directives, &it.body.body)
            }
            Declaration::TSGlobalDeclaration(_) => self.give_up(),
            Declaration::TSImportEqualsDeclaration(it) => self.import_alias(it),
        }
    }

    fn variables(&mut self, declaration: &VariableDeclaration, span: Span) {
        // The grammar reads `using a = b` as an assignment.
        self.has_given_up |= declaration.kind.is_using();
        let kind = if declaration.kind.is_var() { "variable_declaration" } else { "lexical_declaration" };
        self.node(kind, span, |this| {
            this.flag(true, declaration.kind.as_str(), span);
            for it in &declaration.declarations {
                this.node("variable_declarator", it.span, |this| {
                    this.field("name").pattern(&it.id);
                    this.annotated("type", it.type_annotation.as_deref());
                    this.optional("value", it.init.as_ref());
                });
            }
        });
    }

    fn enum_member(&mut self, member: &TSEnumMember) {
        let (kind, name) = match &member.id {
            TSEnumMemberName::Identifier(it) => ("property_identifier", it.span),
            TSEnumMemberName::String(it) => ("string", it.span),
            TSEnumMemberName::ComputedString(_) | TSEnumMemberName::ComputedTemplateString(_) => return self.give_up(),
        };
        let Some(value) = &member.initializer else { return self.field("name").leaf(kind, name) };
        self.node("enum_assignment", member.span, |this| {
            this.field("name").leaf(kind, name);
            this.field("value").expression(value);
        });
    }
}
