//! JSX. An element is a call of its component with an object of props.

use super::string::inside;
use super::{Lowering, library};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

const PICK_HANDLER: &str = "onValueChange";

fn is_tag(node: Syntax) -> bool {
    matches!(node.kind(), "jsx_opening_element" | "jsx_self_closing_element")
}

fn is_option(tag: Syntax) -> bool {
    is_tag(tag)
        && ["Item", "Option", "Trigger", "Radio"].iter().any(|it| tag.field_text("name").ends_with(it))
        && tag.fields("attribute").any(|it| it.first().is_some_and(|it| it.text() == "value"))
}

/// Whether nobody can ever pick an option. A spread might enable it again.
fn is_disabled(tag: Syntax) -> bool {
    tag.fields("attribute").any(|it| ["disabled", "disabled={true}"].contains(&it.text()))
        && tag.fields("attribute").all(|it| it.kind() != "jsx_expression")
}

/// Whether nothing in a list but its visible options can add one. All else in it is HTML, text, or one of the list's
/// own parts, as `SelectContent` is of `Select`.
fn shows_all_options(list: Syntax) -> bool {
    let name = list.field("open_tag").map_or("", |it| it.field_text("name"));
    let mut waiting: Vec<Syntax> = list.children().filter(|it| it.role().is_empty()).collect();
    while let Some(node) = waiting.pop() {
        let tag = node.field("open_tag").unwrap_or(node);
        let own = tag.field_text("name");
        match node.kind() {
            _ if is_option(tag) || is_tag(tag) && own.ends_with("Trigger") => continue,
            _ if is_tag(tag)
                && own.starts_with(char::is_uppercase)
                && !own.starts_with(name.trim_end_matches(".Root"))
                && own != "FormControl" =>
            {
                return false;
            }
            "jsx_expression" if node.first().is_some() && !node.descendants().any(is_tag) => return false,
            _ => waiting.extend(node.children().filter(|it| !matches!(it.role(), "open_tag" | "attribute"))),
        }
    }
    true
}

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
        let (mut props, mut native, mut steps, mut handler) = (Vec::new(), Vec::new(), Vec::new(), None);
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
                PICK_HANDLER if component.is_some() && node.descendants().any(is_option) => {
                    handler = Some(value);
                    if shows_all_options(node) {
                        continue;
                    }
                }
                "value" if let Some(options) = self.options.filter(|_| is_option(tag) && !is_disabled(tag)) => {
                    let target = self.ir.add(span, Kind::Variable(options));
                    native.push(self.ir.add(span, Kind::Store { target, key: None, value, access: Access::Item }));
                }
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
        // A list of options, such as a select's, gives its handler the value of the one that is picked.
        let outer = self.options;
        if handler.is_some() {
            let values = self.ir.object(tag.span(), Shape::Sequence, Vec::new());
            self.options = Some(self.ir.hold(values, &mut steps));
        }
        let children: Vec<NodeId> = node.children().filter(is_content).map(|child| self.embedded(child)).collect();
        let mut picks = Vec::new();
        if let Some((handler, options)) = handler.zip(std::mem::replace(&mut self.options, outer)) {
            let options = self.ir.add(tag.span(), Kind::Variable(options));
            let picked = self.ir.view(tag.span(), options, Part::Elements);
            picks.push(self.ir.plain_call(tag.span(), handler, &[picked]));
        }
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
        self.ir.no_text(span, &[&steps[..], &native, &[call], &picks].concat())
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
