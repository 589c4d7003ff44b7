//! JSX. An element is a call of its component with an object of props.

use super::string::inside;
use super::{Lowering, library};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

const PICK_HANDLER: &str = "onValueChange";

impl Lowering {
    pub(super) fn element(&mut self, node: Syntax) -> NodeId {
        self.element_with(node, None)
    }

    /// An element, with `more` props that replace its own.
    pub(super) fn element_with(&mut self, node: Syntax, more: Option<Syntax>) -> NodeId {
        let (span, tag) = (node.span(), node.field("open_tag").unwrap_or(node));
        let name = tag.field("name");
        let is_component =
            |name: &Syntax| name.kind() == "member_expression" || !name.text().starts_with(char::is_lowercase);
        let component = name.filter(is_component).map(|name| self.expression(name));
        let (mut props, mut native, mut picks) = (Vec::new(), Vec::new(), Vec::new());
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
            match first.text() {
                // Its keys are the names of CSS properties.
                "style" => self.ir.adjust(value, |object| object.defines = true),
                PICK_HANDLER => picks.extend(self.pick(node, value)),
                _ => {}
            }
            match library::is_reserved(first.text())
                || component.is_none() && library::is_html_attribute(tag.field_text("name"), first.text())
            {
                true => native.push(value),
                false => props.push(Entry::Pair { key: self.ir.text(first.span(), first.text()), value }),
            }
        }
        props.extend(more.map(|it| Entry::Spread(self.expression(it))));
        let is_content = |child: &Syntax| child.role().is_empty() && node.kind() == "jsx_element";
        let children: Vec<NodeId> = node.children().filter(is_content).map(|child| self.embedded(child)).collect();
        let Some(component) = component else {
            let props = self.ir.object(tag.span(), Shape::Record, props);
            // The browser gives a handler only its own values.
            native.push(self.ir.typed(props, Type::Other));
            let attributes = self.ir.opaque(tag.span(), Opacity::Escape(Reason::ExternalCode), &native);
            return self.ir.no_text(span, &[&[attributes], &children[..], &picks].concat());
        };
        if !children.is_empty() {
            let (key, value) = (self.ir.text(span, "children"), self.ir.either(span, &children));
            props.push(Entry::Pair { key, value });
        }
        let props = self.ir.object(tag.span(), Shape::Record, props);
        let call = self.ir.plain_call(tag.span(), component, &[props]);
        self.apply_types(call, tag.field("type_arguments"));
        self.ir.no_text(span, &[&native[..], &[call], &picks].concat())
    }

    /// The call by which a list of options, such as a select's, gives its handler the value of the one that is picked.
    fn pick(&mut self, list: Syntax, handler: NodeId) -> Option<NodeId> {
        let is_option = |tag: &Syntax| {
            matches!(tag.kind(), "jsx_opening_element" | "jsx_self_closing_element")
                && ["Item", "Option", "Trigger", "Radio"].iter().any(|it| tag.field_text("name").ends_with(it))
        };
        let mut values = Vec::new();
        let mut waiting: Vec<Syntax> = list.children().filter(|it| it.role().is_empty()).collect();
        while let Some(node) = waiting.pop() {
            let tag = node.field("open_tag").unwrap_or(node);
            let named = |name: &str| tag.fields("attribute").find(|it| it.first().is_some_and(|it| it.text() == name));
            let value = named("value").filter(|_| is_option(&tag)).and_then(|it| it.child("string"));
            values.extend(value.map(|it| self.ir.text(it.span(), inside(it.text()))));
            // A list inside this one has a handler of its own.
            if named(PICK_HANDLER).is_none() {
                waiting.extend(node.children().filter(|it| it.role() != "open_tag"));
            }
        }
        let picked = (!values.is_empty()).then(|| self.ir.either(list.span(), &values))?;
        Some(self.ir.plain_call(list.span(), handler, &[picked]))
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
