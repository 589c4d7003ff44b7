//! JSX.

use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::Writer;

impl Writer<'_> {
    pub(super) fn element(&mut self, element: &JSXElement) {
        let (opening, span) = (&element.opening_element, element.span);
        let Some(closing) = &element.closing_element else { return self.tag("jsx_self_closing_element", opening) };
        self.node("jsx_element", span, |this| {
            this.field("open_tag").tag("jsx_opening_element", opening);
            this.content(&element.children, closing.span);
        });
    }

    pub(super) fn fragment(&mut self, fragment: &JSXFragment) {
        self.node("jsx_element", fragment.span, |this| {
            this.field("open_tag").leaf("jsx_opening_element", fragment.opening_fragment.span);
            this.content(&fragment.children, fragment.closing_fragment.span);
        });
    }

    fn tag(&mut self, kind: &'static str, tag: &JSXOpeningElement) {
        self.node(kind, tag.span, |this| {
            match &tag.name {
                JSXElementName::MemberExpression(it) => this.field("name").dotted_name(it),
                JSXElementName::NamespacedName(it) => this.field("name").namespaced_name(it),
                name => this.field("name").leaf("identifier", name.span()),
            }
            this.type_arguments(tag.type_arguments.as_deref());
            for attribute in &tag.attributes {
                match attribute {
                    JSXAttributeItem::Attribute(it) => this.field("attribute").attribute(it),
                    JSXAttributeItem::SpreadAttribute(it) => {
                        this.field("attribute").embedded_spread(it.span, &it.argument)
                    }
                }
            }
        });
    }

    fn dotted_name(&mut self, name: &JSXMemberExpression) {
        self.node("member_expression", name.span, |this| {
            match &name.object {
                JSXMemberExpressionObject::MemberExpression(it) => this.field("object").dotted_name(it),
                first => this.field("object").leaf("identifier", first.span()),
            }
            this.field("property").leaf("property_identifier", name.property.span);
        });
    }

    fn namespaced_name(&mut self, name: &JSXNamespacedName) {
        self.node("jsx_namespace_name", name.span, |this| {
            this.leaf("identifier", name.namespace.span);
            this.leaf("identifier", name.name.span);
        });
    }

    fn attribute(&mut self, attribute: &JSXAttribute) {
        self.node("jsx_attribute", attribute.span, |this| {
            match &attribute.name {
                JSXAttributeName::Identifier(it) => this.leaf("property_identifier", it.span),
                JSXAttributeName::NamespacedName(it) => this.namespaced_name(it),
            }
            match &attribute.value {
                Some(JSXAttributeValue::StringLiteral(it)) => this.leaf("string", it.span),
                Some(JSXAttributeValue::ExpressionContainer(it)) => this.embedded(it),
                Some(JSXAttributeValue::Element(it)) => this.element(it),
                Some(JSXAttributeValue::Fragment(it)) => this.fragment(it),
                None => {}
            }
        });
    }

    fn embedded(&mut self, braces: &JSXExpressionContainer) {
        self.node("jsx_expression", braces.span, |this| this.optional("", braces.expression.as_expression()));
    }

    fn embedded_spread(&mut self, braces: Span, value: &Expression) {
        let spread = Span::new(self.next_token(braces.start + 1), value.span().end);
        self.node("jsx_expression", braces, |this| this.around("spread_element", spread, value));
    }

    /// All that follows the opening tag.
    fn content(&mut self, children: &[JSXChild], closing: Span) {
        for child in children {
            match child {
                JSXChild::Text(it) => self.displayed(it.span),
                JSXChild::Element(it) => self.element(it),
                JSXChild::Fragment(it) => self.fragment(it),
                JSXChild::ExpressionContainer(it) => self.embedded(it),
                JSXChild::Spread(it) => self.embedded_spread(it.span, &it.expression),
            }
        }
        self.field("close_tag").leaf("jsx_closing_element", closing);
    }

    /// Text, which the grammar splits at each character reference.
    fn displayed(&mut self, span: Span) {
        let (text, mut from) = (span.source_text(self.text), span.start);
        for at in memchr::memchr_iter(b'&', text.as_bytes()) {
            let Some(length) = reference_length(&text[at..]) else { continue };
            let reference = Span::sized(span.start + at as u32, length as u32);
            self.plain_text(Span::new(from, reference.start));
            self.leaf("html_character_reference", reference);
            from = reference.end;
        }
        self.plain_text(Span::new(from, span.end));
    }

    /// A line break, and the blanks after it, are only layout.
    fn plain_text(&mut self, span: Span) {
        let text = span.source_text(self.text);
        if !(text.is_empty() || text.starts_with('\n') && text.trim_ascii().is_empty()) {
            self.leaf("jsx_text", span);
        }
    }
}

/// The length of the `&amp;` or `&#38;` that `text` starts with.
fn reference_length(text: &str) -> Option<usize> {
    let name = text[1..].bytes().take_while(|it| it.is_ascii_alphanumeric() || *it == b'#').count();
    (name > 0 && text[1 + name..].starts_with(';')).then_some(name + 2)
}
