//! Functions and their parameters.

use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::Writer;

impl Writer<'_> {
    pub(super) fn function_expression(&mut self, function: &Function) {
        let kind = if function.generator { "generator_function" } else { "function_expression" };
        self.node(kind, function.span, |this| this.function_parts(function));
    }

    pub(super) fn function_declaration(&mut self, function: &Function, span: Span) {
        let kind = match function.body {
            None => "function_signature",
            Some(_) if function.generator => "generator_function_declaration",
            Some(_) => "function_declaration",
        };
        self.node(kind, span, |this| this.function_parts(function));
    }

    pub(super) fn function_parts(&mut self, function: &Function) {
        self.flag(function.r#async, "async", function.span);
        function.id.iter().for_each(|name| self.field("name").leaf("identifier", name.span));
        self.parameters(function.type_parameters.as_deref(), function.this_param.as_deref(), &function.params);
        self.annotated("return_type", function.return_type.as_deref());
        function.body.iter().for_each(|body| self.function_body(body));
    }

    fn function_body(&mut self, body: &FunctionBody) {
        self.field("body").block(body.span, &body.directives, &body.statements);
    }

    pub(super) fn arrow(&mut self, arrow: &ArrowFunctionExpression) {
        self.node("arrow_function", arrow.span, |this| {
            this.flag(arrow.r#async, "async", arrow.span);
            match &arrow.params.items[..] {
                [only] if !this.rest(arrow.params.span.start).starts_with('(') => {
                    this.field("parameter").pattern(&only.pattern);
                }
                _ => this.parameters(arrow.type_parameters.as_deref(), None, &arrow.params),
            }
            this.annotated("return_type", arrow.return_type.as_deref());
            match &arrow.body {
                ArrowFunctionBody::FunctionBody(body) => this.function_body(body),
                result => this.field("body").expression(result.to_expression()),
            }
        });
    }

    /// `<T>(this: Row, a: T, ...rest: T[])`.
    pub(super) fn parameters(
        &mut self,
        types: Option<&TSTypeParameterDeclaration>,
        receiver: Option<&TSThisParameter>,
        list: &FormalParameters,
    ) {
        self.type_parameters(types);
        self.field("parameters").node("formal_parameters", list.span, |this| {
            if let Some(receiver) = receiver {
                this.node("required_parameter", receiver.span, |this| {
                    this.field("pattern").leaf("this", receiver.this_span);
                    this.annotated("type", receiver.type_annotation.as_deref());
                });
            }
            list.items.iter().for_each(|parameter| this.parameter(parameter));
            if let Some(rest) = &list.rest {
                this.node("required_parameter", rest.span, |this| {
                    this.decorators(&rest.decorators);
                    this.field("pattern").rest_pattern(&rest.rest);
                    this.annotated("type", rest.type_annotation.as_deref());
                });
            }
        });
    }

    fn parameter(&mut self, parameter: &FormalParameter) {
        let (kind, span) =
            (if parameter.optional { "optional_parameter" } else { "required_parameter" }, parameter.span());
        self.node(kind, span, |this| {
            this.decorators(&parameter.decorators);
            this.flag(parameter.accessibility.is_some(), "accessibility_modifier", span);
            this.flag(parameter.readonly, "readonly", span);
            this.field("pattern").pattern(&parameter.pattern);
            this.annotated("type", parameter.type_annotation.as_deref());
            this.optional("value", parameter.initializer.as_deref());
        });
    }
}
