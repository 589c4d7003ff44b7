//! Classes.

use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::Writer;

impl Writer<'_> {
    /// `decorators` are those that no `export` has taken.
    pub(super) fn class_declaration(&mut self, class: &Class, span: Span, decorators: &[Decorator]) {
        let kind = if class.r#abstract { "abstract_class_declaration" } else { "class_declaration" };
        self.class(kind, class, span, decorators);
    }

    pub(super) fn class(&mut self, kind: &'static str, class: &Class, span: Span, decorators: &[Decorator]) {
        self.node(kind, span, |this| {
            this.decorators(decorators);
            class.id.iter().for_each(|name| this.field("name").leaf("type_identifier", name.span));
            this.type_parameters(class.type_parameters.as_deref());
            this.heritage(class);
            this.field("body").node("class_body", class.body.span, |this| {
                class.body.body.iter().for_each(|member| this.class_member(member));
            });
        });
    }

    pub(super) fn decorators(&mut self, decorators: &[Decorator]) {
        decorators.iter().for_each(|it| self.field("decorator").around("decorator", it.span, &it.expression));
    }

    fn heritage(&mut self, class: &Class) {
        let head = Span::new(class.span.start, class.body.span.start);
        self.node("class_heritage", head, |this| {
            if let Some(base) = &class.heritage {
                this.node("extends_clause", head, |this| {
                    this.field("value").expression(&base.expression);
                    this.type_arguments(base.type_arguments.as_deref());
                });
            }
            this.node("implements_clause", head, |this| {
                for it in &class.implements {
                    this.named_type(it.span, &it.expression, it.type_arguments.as_deref());
                }
            });
        });
    }

    fn class_member(&mut self, member: &ClassElement) {
        let span = self.without_separator(member.span());
        match member {
            ClassElement::MethodDefinition(it) => self.method(it, span),
            ClassElement::PropertyDefinition(it) => self.node("public_field_definition", span, |this| {
                this.field_name(span, &it.decorators, it.r#static, &it.key, it.computed);
                this.annotated("type", it.type_annotation.as_deref());
                this.optional("value", it.value.as_ref());
            }),
            ClassElement::AccessorProperty(it) => self.node("public_field_definition", span, |this| {
                this.field_name(span, &it.decorators, it.r#static, &it.key, it.computed);
                this.annotated("type", it.type_annotation.as_deref());
                this.optional("value", it.value.as_ref());
            }),
            ClassElement::StaticBlock(it) => self.node("class_static_block", span, |this| {
                let braces = Span::new(this.past("static", span.start), span.end);
                this.flag(true, "static", span);
                this.field("body").block(braces, &[], &it.body);
            }),
            ClassElement::TSIndexSignature(it) => self.index_signature(it, span),
        }
    }

    fn field_name(
        &mut self,
        span: Span,
        decorators: &[Decorator],
        is_static: bool,
        key: &PropertyKey,
        is_computed: bool,
    ) {
        self.decorators(decorators);
        self.flag(is_static, "static", span);
        self.field("name").key(key, is_computed);
    }

    /// Unlike a field's, a method's decorators stand beside it.
    fn method(&mut self, method: &MethodDefinition, span: Span) {
        self.decorators(&method.decorators);
        let span = Span::new(method.decorators.last().map_or(span.start, |it| self.next_token(it.span.end)), span.end);
        let kind = match method.r#type {
            MethodDefinitionType::TSAbstractMethodDefinition => "abstract_method_signature",
            MethodDefinitionType::MethodDefinition if method.value.body.is_none() => "method_signature",
            MethodDefinitionType::MethodDefinition => "method_definition",
        };
        // The lowering has no place for the decorators of a signature.
        self.has_given_up |= method.value.body.is_none() && !method.decorators.is_empty();
        self.node(kind, span, |this| {
            this.flag(method.kind == MethodDefinitionKind::Get, "get", span);
            this.flag(method.kind == MethodDefinitionKind::Set, "set", span);
            this.field_name(span, &[], method.r#static, &method.key, method.computed);
            this.function_parts(&method.value);
        });
    }
}
