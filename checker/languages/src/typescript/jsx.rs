//! JSX. An element is a call of its component with an object of props.

use super::string::inside;
use super::{Lowering, library};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

impl Lowering {
    pub(super) fn element(&mut self, node: Syntax) -> NodeId {
        let (span, tag) = (node.span(), node.field("open_tag").unwrap_or(node));
        let name = tag.field("name");
        let is_component =
            |name: &Syntax| name.kind() == "member_expression" || !name.text().starts_with(char::is_lowercase);
        let component = name.filter(is_component).map(|name| self.expression(name));
        let (mut props, mut native) = (Vec::new(), Vec::new());
        for attribute in tag.fields("attribute") {
            let Some(first) = attribute.first() else { continue };
            if attribute.kind() == "jsx_expression" {
                props.push(Entry::Spread(self.or_unknown(first, first.first())));
                continue;
            }
            let value = match attribute.children().nth(1) {
                Some(text) if text.kind() == "string" => {
                    self.ir.text(text.span(), &html_escape::decode_html_entities(inside(text.text())))
                }
                Some(written) => self.embedded(written),
                None => self.ir.add(attribute.span(), Kind::Scalar(Some(word("true")))),
            };
            match component.is_none() && library::is_html_attribute(tag.field_text("name"), first.text()) {
                true => native.push(value),
                false => props.push(Entry::Pair { key: self.ir.text(first.span(), first.text()), value }),
            }
        }
        let is_content = |child: &Syntax| child.role().is_empty() && node.kind() == "jsx_element";
        let children: Vec<NodeId> = node.children().filter(is_content).map(|child| self.embedded(child)).collect();
        let Some(component) = component else {
            let props = self.ir.object(tag.span(), Shape::Record, props);
            native.push(props);
            let attributes = self.ir.opaque(tag.span(), Opacity::Escape(Reason::ExternalCode), &native);
            return self.ir.no_text(span, &[&[attributes], &children[..]].concat());
        };
        if !children.is_empty() {
            let (key, value) = (self.ir.text(span, "children"), self.ir.either(span, &children));
            props.push(Entry::Pair { key, value });
        }
        let props = self.ir.object(tag.span(), Shape::Record, props);
        // A class takes them as its field. Only that the type exists matters, so nothing runs it.
        let class = self.ir.annotation(tag.span(), Type::Named(component));
        let annotation = self.ir.annotation(tag.span(), Type::Member(class, Some(word("props"))));
        self.ir.add(tag.span(), Kind::Typed { value: props, annotation });
        let call = self.ir.plain_call(tag.span(), component, &[props]);
        self.ir.no_text(span, &[call])
    }

    fn embedded(&mut self, node: Syntax) -> NodeId {
        match (node.kind(), node.first()) {
            ("jsx_expression", Some(inner)) => self.expression(inner),
            ("jsx_expression", None) => self.nothing(node.span()),
            ("jsx_text" | "html_character_reference", _) => self.ir.unknown(node.span(), Reason::ComputedString, &[]),
            _ => self.expression(node),
        }
    }
}
