//! Expressions.

use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::Writer;

impl Writer<'_> {
    pub(super) fn expression(&mut self, expression: &Expression) {
        let span = expression.span();
        match expression {
            Expression::Identifier(it) => self.reference(it),
            Expression::StringLiteral(_) => self.leaf("string", span),
            Expression::NumericLiteral(_) | Expression::BigIntLiteral(_) => self.leaf("number", span),
            Expression::BooleanLiteral(it) => self.boolean(it),
            Expression::NullLiteral(_) => self.leaf("null", span),
            Expression::ThisExpression(_) => self.leaf("this", span),
            Expression::Super(_) => self.leaf("super", span),
            Expression::ImportMeta(_) | Expression::NewTarget(_) => self.leaf("meta_property", span),
            Expression::RegExpLiteral(it) => self.node("regex", span, |this| {
                let pattern = Span::sized(span.start + 1, it.regex.pattern.text.len() as u32);
                this.field("pattern").leaf("regex_pattern", pattern);
            }),
            Expression::TemplateLiteral(it) => self.template(it),
            Expression::ArrayExpression(it) => self.array(it),
            Expression::ObjectExpression(it) => self.object(it),
            Expression::ArrowFunctionExpression(it) => self.arrow(it),
            Expression::FunctionExpression(it) => self.function_expression(it),
            Expression::ClassExpression(it) => self.class("class", it, span, &it.decorators),
            Expression::JSXElement(it) => self.element(it),
            Expression::JSXFragment(it) => self.fragment(it),
            Expression::StaticMemberExpression(_)
            | Expression::ComputedMemberExpression(_)
            | Expression::PrivateFieldExpression(_) => self.member(expression.to_member_expression()),
            Expression::ChainExpression(it) => match &it.expression {
                ChainElement::CallExpression(call) => self.call(call),
                ChainElement::TSNonNullExpression(it) => self.around("non_null_expression", it.span, &it.expression),
                member => self.member(member.to_member_expression()),
            },
            Expression::CallExpression(it) => self.call(it),
            Expression::NewExpression(it) => self.node("new_expression", span, |this| {
                this.field("constructor").expression(&it.callee);
                this.arguments(&it.callee, it.type_arguments.as_deref(), &it.arguments, span);
            }),
            // The grammar has no place for the types in ``sql<Row>`…` ``.
            Expression::TaggedTemplateExpression(it) => self.node("call_expression", span, |this| {
                this.field("function").expression(&it.tag);
                this.field("arguments").template(&it.quasi);
            }),
            Expression::ImportExpression(it) if it.phase.is_none() => self.dynamic_import(it),
            Expression::ParenthesizedExpression(it) => self.around("parenthesized_expression", span, &it.expression),
            Expression::AwaitExpression(it) => self.around("await_expression", span, &it.argument),
            Expression::YieldExpression(it) => self.node("yield_expression", span, |this| {
                this.flag(it.delegate, "*", span);
                it.argument.iter().for_each(|value| this.expression(value));
            }),
            Expression::SequenceExpression(it) => {
                self.node("sequence_expression", span, |this| it.expressions.iter().for_each(|it| this.expression(it)));
            }
            Expression::ConditionalExpression(it) => self.node("ternary_expression", span, |this| {
                this.field("condition").expression(&it.test);
                this.field("consequence").expression(&it.consequent);
                this.field("alternative").expression(&it.alternate);
            }),
            Expression::UnaryExpression(it) => self.unary(it),
            Expression::BinaryExpression(it) => self.binary(span, &it.left, it.operator.as_str(), &it.right),
            Expression::LogicalExpression(it) => self.binary(span, &it.left, it.operator.as_str(), &it.right),
            Expression::PrivateInExpression(it) => self.node("binary_expression", span, |this| {
                this.field("left").leaf("private_property_identifier", it.left.span);
                this.operator("in", it.left.span);
                this.field("right").expression(&it.right);
            }),
            Expression::AssignmentExpression(it) => self.assignment(it),
            Expression::UpdateExpression(it) => self.update(it),
            Expression::TSAsExpression(it) => self.cast("as_expression", span, &it.expression, &it.type_annotation),
            Expression::TSSatisfiesExpression(it) => {
                self.cast("satisfies_expression", span, &it.expression, &it.type_annotation);
            }
            Expression::TSNonNullExpression(it) => self.around("non_null_expression", span, &it.expression),
            Expression::TSTypeAssertion(it) => self.node("type_assertion", span, |this| {
                let brackets = Span::new(span.start, this.next_token(it.type_annotation.span().end) + 1);
                this.node("type_arguments", brackets, |this| this.cast_target(&it.type_annotation));
                this.expression(&it.expression);
            }),
            Expression::TSInstantiationExpression(it) => self.node("instantiation_expression", span, |this| {
                this.expression(&it.expression);
                this.type_arguments(Some(&it.type_arguments));
            }),
            Expression::ImportExpression(_) | Expression::V8IntrinsicExpression(_) => self.give_up(),
        }
    }

    /// A node with one expression in it.
    pub(super) fn around(&mut self, kind: &'static str, span: Span, inner: &Expression) {
        self.node(kind, span, |this| this.expression(inner));
    }

    pub(super) fn optional(&mut self, role: &'static str, expression: Option<&Expression>) {
        expression.into_iter().for_each(|it| self.field(role).expression(it));
    }

    pub(super) fn reference(&mut self, name: &IdentifierReference) {
        self.leaf(if name.span.source_text(self.text) == "undefined" { "undefined" } else { "identifier" }, name.span);
    }

    pub(super) fn boolean(&mut self, literal: &BooleanLiteral) {
        self.leaf(if literal.value { "true" } else { "false" }, literal.span);
    }

    pub(super) fn cast(&mut self, kind: &'static str, span: Span, value: &Expression, target: &TSType) {
        self.node(kind, span, |this| {
            this.expression(value);
            this.cast_target(target);
        });
    }

    fn cast_target(&mut self, target: &TSType) {
        if target.span().source_text(self.text) != "const" {
            self.annotation(target);
        }
    }

    fn template(&mut self, template: &TemplateLiteral) {
        self.node("template_string", template.span, |this| {
            this.template_parts("template_substitution", &template.quasis, |this, position| {
                this.expression(&template.expressions[position]);
            });
        });
    }

    /// A template's texts, and between each two a node of this `kind`, which `inside` fills.
    pub(super) fn template_parts(
        &mut self,
        kind: &'static str,
        texts: &[TemplateElement],
        inside: impl Fn(&mut Self, usize),
    ) {
        for (position, text) in texts.iter().enumerate() {
            if !text.span.is_empty() {
                self.leaf("string_fragment", text.span);
            }
            if let Some(next) = texts.get(position + 1) {
                self.node(kind, Span::new(text.span.end, next.span.start), |this| inside(this, position));
            }
        }
    }

    fn array(&mut self, array: &ArrayExpression) {
        // Commas only serve to find the gaps in `[a, , b]`.
        let has_gaps = array.elements.iter().any(ArrayExpressionElement::is_elision);
        self.node("array", array.span, |this| {
            for element in &array.elements {
                match element {
                    ArrayExpressionElement::Elision(gap) => this.token(",", gap.span.start),
                    ArrayExpressionElement::SpreadElement(it) => this.spread(it),
                    _ => this.expression(element.to_expression()),
                }
                this.flag(has_gaps && !element.is_elision(), ",", array.span);
            }
        });
    }

    fn spread(&mut self, spread: &SpreadElement) {
        self.around("spread_element", spread.span, &spread.argument);
    }

    fn object(&mut self, object: &ObjectExpression) {
        self.node("object", object.span, |this| {
            for member in &object.properties {
                match member {
                    ObjectPropertyKind::SpreadProperty(it) => this.spread(it),
                    ObjectPropertyKind::ObjectProperty(it) => this.property(it),
                }
            }
        });
    }

    fn property(&mut self, property: &ObjectProperty) {
        let span = property.span;
        match &property.value {
            _ if property.shorthand => self.leaf("shorthand_property_identifier", span),
            Expression::FunctionExpression(function) if property.method || property.kind != PropertyKind::Init => {
                self.node("method_definition", span, |this| {
                    this.flag(property.kind == PropertyKind::Get, "get", span);
                    this.flag(property.kind == PropertyKind::Set, "set", span);
                    this.field("name").key(&property.key, property.computed);
                    this.function_parts(function);
                });
            }
            value => self.node("pair", span, |this| {
                this.field("key").key(&property.key, property.computed);
                this.field("value").expression(value);
            }),
        }
    }

    pub(super) fn key(&mut self, key: &PropertyKey, is_computed: bool) {
        match key {
            PropertyKey::StaticIdentifier(it) => self.leaf("property_identifier", it.span),
            PropertyKey::PrivateIdentifier(it) => self.leaf("private_property_identifier", it.span),
            _ if is_computed => {
                let Some(before) = self.text[..key.span().start as usize].trim_end().strip_suffix('[') else {
                    return self.give_up();
                };
                let brackets = Span::new(before.len() as u32, self.next_token(key.span().end) + 1);
                self.around("computed_property_name", brackets, key.to_expression());
            }
            _ => self.expression(key.to_expression()),
        }
    }

    pub(super) fn member(&mut self, member: &MemberExpression) {
        let kind = if member.is_computed() { "subscript_expression" } else { "member_expression" };
        self.node(kind, member.span(), |this| {
            this.field("object").expression(member.object());
            this.flag(member.optional(), "optional_chain", member.span());
            match member {
                MemberExpression::ComputedMemberExpression(it) => this.field("index").expression(&it.expression),
                MemberExpression::StaticMemberExpression(it) => {
                    this.field("property").leaf("property_identifier", it.property.span);
                }
                MemberExpression::PrivateFieldExpression(it) => {
                    this.field("property").leaf("private_property_identifier", it.field.span);
                }
            }
        });
    }

    fn call(&mut self, call: &CallExpression) {
        self.node("call_expression", call.span, |this| {
            this.field("function").expression(&call.callee);
            this.flag(call.optional, "?.", call.span);
            this.arguments(&call.callee, call.type_arguments.as_deref(), &call.arguments, call.span);
        });
    }

    /// What follows the callee in `call`. In `new Date` that is nothing.
    fn arguments(
        &mut self,
        callee: &Expression,
        types: Option<&TSTypeParameterInstantiation>,
        arguments: &[Argument],
        call: Span,
    ) {
        self.type_arguments(types);
        let before = types.map_or(callee.span(), |it| it.span);
        if before.end == call.end {
            return;
        }
        let parentheses = Span::new(self.past("?.", before.end), call.end);
        self.field("arguments").node("arguments", parentheses, |this| {
            for argument in arguments {
                match argument {
                    Argument::SpreadElement(it) => this.spread(it),
                    _ => this.expression(argument.to_expression()),
                }
            }
        });
    }

    fn dynamic_import(&mut self, import: &ImportExpression) {
        let keyword = Span::sized(import.span.start, "import".len() as u32);
        self.node("call_expression", import.span, |this| {
            this.field("function").leaf("import", keyword);
            let parentheses = Span::new(this.next_token(keyword.end), import.span.end);
            this.field("arguments").node("arguments", parentheses, |this| {
                this.expression(&import.source);
                import.options.iter().for_each(|it| this.expression(it));
            });
        });
    }

    pub(super) fn unary(&mut self, unary: &UnaryExpression) {
        self.node("unary_expression", unary.span, |this| {
            this.field("operator").token(unary.operator.as_str(), unary.span.start);
            this.field("argument").expression(&unary.argument);
        });
    }

    fn binary(&mut self, span: Span, left: &Expression, operator: &'static str, right: &Expression) {
        self.node("binary_expression", span, |this| {
            this.field("left").expression(left);
            this.operator(operator, left.span());
            this.field("right").expression(right);
        });
    }

    fn assignment(&mut self, assignment: &AssignmentExpression) {
        let is_plain = assignment.operator.is_assign();
        let kind = if is_plain { "assignment_expression" } else { "augmented_assignment_expression" };
        self.node(kind, assignment.span, |this| {
            this.field("left").target(&assignment.left);
            if !is_plain {
                this.operator(assignment.operator.as_str(), assignment.left.span());
            }
            this.field("right").expression(&assignment.right);
        });
    }

    fn update(&mut self, update: &UpdateExpression) {
        self.node("update_expression", update.span, |this| {
            if update.prefix {
                this.field("operator").token(update.operator.as_str(), update.span.start);
            }
            this.field("argument").simple_target(&update.argument);
            if !update.prefix {
                this.operator(update.operator.as_str(), update.argument.span());
            }
        });
    }
}
