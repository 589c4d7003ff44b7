//! What the three kinds of template share: code in its places, and elements.

use heck::ToUpperCamelCase;

use super::Dialect;
use super::markup::{Attribute, Bytes, Element, Markup, Piece};
use crate::lower::Lower;
use crate::syntax::Syntax;
use crate::typescript::implicit::COMPONENT;
use crate::typescript::pattern::Binder;
use crate::typescript::{Flavour, Lowering, library};
use vocable_ir::*;

/// What an element's attributes come to.
#[derive(Default)]
pub(super) struct Tag {
    pub props: Vec<Entry>,
    /// What only the framework gets.
    pub kept: Vec<NodeId>,
    /// It gets what the component returns.
    pub instance: Option<VariableId>,
    /// The places that the element writes its value back to, each with the prop that it is bound to.
    pub models: Vec<(Bytes, String)>,
    pub component: Option<NodeId>,
    /// The patterns that a component's slot gives values to.
    pub received: Vec<Bytes>,
}

impl Lowering {
    pub(super) fn unread(&mut self, text: &str, bytes: Bytes, cause: &'static str) -> NodeId {
        let first = bytes.start..bytes.start + text[bytes.clone()].lines().next().map_or(0, str::len);
        self.ir.hole(first.into(), vec![bytes.into()], cause, text)
    }

    /// Parses some bytes as if they stood between two others, and lowers the first statement. An error makes a hole.
    pub(super) fn snippet(
        &mut self,
        text: &str,
        bytes: Bytes,
        around: [&str; 2],
        lower: impl FnOnce(&mut Self, Syntax) -> Option<NodeId>,
    ) -> NodeId {
        let flavour = if self.component.dialect == Dialect::Astro { Flavour::Jsx } else { Flavour::Plain };
        let tree = self.parser.parse_between(flavour, text, bytes.clone(), around);
        self.component.directives.extend(tree.directives());
        let lowered = (!tree.has_error()).then(|| lower(self, tree.root())).flatten();
        lowered.unwrap_or_else(|| self.unread(text, bytes, "the grammar cannot read it"))
    }

    pub(super) fn code(&mut self, text: &str, bytes: Bytes) -> NodeId {
        let own = text[bytes.clone()].trim();
        // It may be no more than a comment.
        let comments = own.starts_with("/*") && own.find("*/") == Some(own.len() - 2)
            || own.lines().all(|it| it.trim_start().starts_with("//"));
        if comments {
            self.component.directives.extend(own.contains("vocable:").then_some(Span::from(bytes.clone())));
            return self.nothing(bytes.into());
        }
        self.snippet(text, bytes, ["(", "\n)"], |this, root| Some(this.expression(root.first()?.first()?.first()?)))
    }

    /// Declares each of a list of patterns, as a function's parameters are, with what `value` gives for its position.
    pub(super) fn patterns(
        &mut self,
        text: &str,
        bytes: Bytes,
        value: &mut dyn FnMut(&mut Self, usize) -> NodeId,
    ) -> NodeId {
        let span = Span::from(bytes.clone());
        self.snippet(text, bytes, ["(", ")=>0"], |this, root| {
            let mut steps = Vec::new();
            for (position, parameter) in root.first()?.first()?.field("parameters")?.children().enumerate() {
                let mut given = value(this, position);
                if let Some(annotation) = parameter.field("type").map(|it| this.annotation(it)) {
                    given = this.ir.add(span, Kind::Typed { value: given, annotation });
                }
                this.bind(parameter.field("pattern")?, given, Binder::Lexical, &mut steps);
            }
            Some(this.ir.block(span, steps))
        })
    }

    /// Likewise with values that come from a library or another component.
    pub(super) fn received(&mut self, text: &str, bytes: Bytes) -> NodeId {
        let span = Span::from(bytes.clone());
        self.patterns(text, bytes, &mut |this, _| this.ir.unknown(span, Reason::ExternalCode, &[]))
    }

    /// What `inside` makes, for each element of `list`. The patterns take the element and its key.
    pub(super) fn for_each(
        &mut self,
        text: &str,
        list: Bytes,
        patterns: Option<Bytes>,
        inside: impl FnOnce(&mut Self) -> NodeId,
    ) -> NodeId {
        self.notice_loop(text, &text[list.clone()]);
        let (span, list) = (Span::from(list.clone()), self.code(text, list));
        let mut steps = vec![self.ir.no_text(span, &[list])];
        // Only Vue takes the values of an object.
        let first = if self.component.dialect == Dialect::Vue { Part::Values } else { Part::Elements };
        self.ir.enter(ScopeKind::Block);
        steps.extend(patterns.map(|it| {
            self.patterns(text, it, &mut |this, position| {
                this.ir.view(span, list, if position == 0 { first } else { Part::Keys })
            })
        }));
        steps.push(inside(self));
        self.ir.leave();
        self.ir.block(span, steps)
    }

    pub(super) fn nodes(&mut self, text: &str, nodes: &[Markup]) -> NodeId {
        let (mut steps, mut rest) = (Vec::new(), nodes);
        self.ir.enter(ScopeKind::Block);
        while let Some(first) = rest.first() {
            let (step, taken) = match first {
                Markup::Element(_) if self.component.dialect == Dialect::Vue => self.vue_elements(text, rest),
                Markup::Element(element) => (self.tag(text, element), 1),
                Markup::Code(bytes) => (self.code(text, bytes.clone()), 1),
                Markup::Block(clauses) => (self.svelte_block(text, clauses), 1),
                Markup::Broken(bytes, cause) => (self.unread(text, bytes.clone(), cause), 1),
            };
            steps.push(step);
            rest = &rest[taken..];
        }
        self.ir.leave();
        let span = steps.first().map_or(Span::default(), |it| self.ir.span(*it));
        let shown = self.ir.no_text(span, &[]);
        self.ir.block(span, [steps, vec![shown]].concat())
    }

    pub(super) fn attribute_value(&mut self, text: &str, attribute: &Attribute) -> NodeId {
        let piece = |it: &Piece| match it {
            Piece::Text(bytes) => {
                self.ir.text(bytes.clone().into(), &html_escape::decode_html_entities(&text[bytes.clone()]))
            }
            Piece::Code(bytes) => self.code(text, bytes.clone()),
        };
        match attribute.value.iter().map(piece).collect::<Vec<_>>()[..] {
            [] => self.ir.add(attribute.at.clone().into(), Kind::Scalar(Some(word("true")))),
            [only] => only,
            ref parts => self.ir.compute(attribute.at.clone().into(), Operation::Interpolate, parts),
        }
    }

    pub(super) fn give(&mut self, tag: &mut Tag, element: &Element, (name, at): (&str, Bytes), value: NodeId) {
        let is_styling = matches!(name, "class" | "style" | "class:list");
        if is_styling {
            // Its keys are the names of classes and of CSS properties.
            let within = (0..=value.0).rev().map(NodeId).take_while(|it| self.ir.span(*it).start as usize >= at.start);
            within.collect::<Vec<_>>().into_iter().for_each(|it| self.ir.adjust(it, |object| object.defines = true));
        }
        if let Some(options) = self.options.filter(|_| name == "value" && matches!(element.name, "option" | "input")) {
            let target = self.ir.add(at.clone().into(), Kind::Variable(options));
            tag.kept
                .push(self.ir.add(at.clone().into(), Kind::Store { target, key: None, value, access: Access::Item }));
        }
        match is_styling
            || matches!(name, "key" | "ref" | "slot")
            || tag.instance.is_none() && library::is_html_attribute(element.name, name)
        {
            true => tag.kept.push(value),
            false => tag.props.push(Entry::Pair { key: self.ir.text(at.into(), name), value }),
        }
    }

    /// The component that a tag names. Vue finds one that the file does not import by its name.
    fn named_by(&mut self, text: &str, element: &Element) -> NodeId {
        let (bytes, name) = (element.tag.start + 1..element.tag.start + 1 + element.name.len(), element.name);
        let (span, long) = (Span::from(bytes.clone()), name.to_upper_camel_case());
        let own = [word(name), word(&long)].into_iter().find(|it| self.component.declared.contains(it));
        match self.component.components.get(&long).copied().or(own) {
            _ if name == "svelte:self" || name == "Astro.self" => {
                let module = self.ir.add(span, Kind::ThisModule);
                self.read(span, module, DEFAULT_EXPORT)
            }
            _ if self.component.dialect != Dialect::Vue || name.contains('.') => self.code(text, bytes),
            Some(own) => self.ir.name(span, &own),
            None => {
                let module = word(&format!("{COMPONENT}{}", long.strip_prefix("Lazy").unwrap_or(&long)));
                self.ir.add(span, Kind::Import { module, name: Some(word(DEFAULT_EXPORT)) })
            }
        }
    }

    /// An element, apart from the attributes that repeat it or make it conditional.
    pub(super) fn tag(&mut self, text: &str, element: &Element) -> NodeId {
        let (span, name, mut steps) = (Span::from(element.tag.clone()), element.name, Vec::new());
        if name == "script" && self.component.dialect == Dialect::Astro {
            return self.client_script(text, element);
        }
        let is_vue = self.component.dialect == Dialect::Vue;
        let is_component = name.starts_with(char::is_uppercase) && name != "Fragment"
            || name.contains('.')
            || matches!(name, "svelte:component" | "svelte:self")
            || is_vue
                && (name.contains('-')
                    || name == "component"
                    || self.component.components.contains_key(&name.to_upper_camel_case()));
        // A `select` and a radio button write back one of the values in sight.
        let is_radio = element
            .attribute(&["type"])
            .and_then(Attribute::whole)
            .is_some_and(|it| matches!(&text[it], "radio" | "checkbox"));
        let outer = self.options;
        let options =
            (name == "select" && has_only_options(&element.children) || name == "input" && is_radio).then(|| {
                let values = self.ir.object(span, Shape::Sequence, Vec::new());
                self.ir.hold(values, &mut steps)
            });
        self.options = options.or(outer);
        let instance = is_component.then(|| self.ir.declare(&format!("$$tag{}", element.tag.start)));
        let mut tag = Tag { instance, ..Tag::default() };
        for attribute in &element.attributes {
            if is_vue {
                self.vue_attribute(text, element, attribute, &mut tag)
            } else {
                self.braced_attribute(text, element, attribute, &mut tag)
            }
        }
        let options = options.or_else(|| is_vue.then(|| self.offered(element, &tag.props, &mut steps))?);
        let props = self.ir.object(span, Shape::Record, tag.props);
        match instance {
            Some(instance) => {
                let component = tag.component.unwrap_or_else(|| self.named_by(text, element));
                let result = self.ir.plain_call(span, component, &[props]);
                steps.push(self.ir.assign(span, instance, result));
            }
            None => tag.kept.push(self.ir.typed(props, Type::Other)),
        }
        steps.push(self.handed(span, &tag.kept));
        self.ir.enter(ScopeKind::Block);
        tag.received.into_iter().for_each(|bytes| steps.push(self.received(text, bytes)));
        steps.push(self.nodes(text, &element.children));
        self.ir.leave();
        self.options = outer;
        tag.models.into_iter().for_each(|model| steps.push(self.written_back(text, model, options, instance)));
        self.ir.block(span, steps)
    }

    /// The values that a select of Vuetify's can give: each of its `items`, or that item's `value`.
    fn offered(&mut self, element: &Element, props: &[Entry], steps: &mut Vec<NodeId>) -> Option<VariableId> {
        let (span, name) = (Span::from(element.tag.clone()), element.name.to_upper_camel_case());
        let named = |it: &Entry| Some((self.ir.kind(it.key()?).literal()?.to_upper_camel_case(), it.value()));
        let props: Vec<(String, NodeId)> = props.iter().map(named).collect::<Option<_>>()?;
        let prop = |name: &str| props.iter().find(|it| it.0 == name).map(|it| it.1);
        let is_plain = ["ReturnObject", "Multiple"].iter().all(|it| prop(it).is_none());
        let items = prop("Items").filter(|_| is_plain && ["VSelect", "VAutocomplete"].contains(&name.as_str()))?;
        let key = prop("ItemValue").map_or(Some(word("value")), |it| self.ir.kind(it).literal())?;
        let item = self.ir.view(span, items, Part::Elements);
        let item = self.ir.hold(item, steps);
        let [tested, text, record] = [(); 3].map(|()| self.ir.add(span, Kind::Variable(item)));
        let (is_text, value) = (self.ir.test(span, Test::IsText, tested, None), self.read(span, record, &key));
        let value = self.ir.choose(span, is_text, text, value);
        let values = self.ir.object(span, Shape::Sequence, vec![Entry::Many(value)]);
        Some(self.ir.hold(values, steps))
    }

    /// The store that a two-way binding makes: of one of `options`, or else of what the tag is sent.
    fn written_back(
        &mut self,
        text: &str,
        (bytes, prop): (Bytes, String),
        options: Option<VariableId>,
        instance: Option<VariableId>,
    ) -> NodeId {
        let span = Span::from(bytes.clone());
        self.later(span, |this| {
            let value = match options.map(|it| this.ir.add(span, Kind::Variable(it))) {
                Some(options) => this.ir.view(span, options, Part::Elements),
                None if instance.is_some() => this.sent(span, instance, &super::events::update(&prop)),
                None => this.ir.unknown(span, Reason::ExternalInput, &[]),
            };
            vec![this.snippet(text, bytes, ["(", "\n)"], |this, root| {
                let mut steps = vec![this.ir.no_text(span, &[value])];
                let target = root.first()?.first()?.first()?;
                match target.kind() {
                    // Svelte takes a getter and a setter.
                    "sequence_expression" => steps.extend([this.operands(target)].map(|it| this.handed(span, &it))),
                    _ => this.bind(target, value, Binder::Assign, &mut steps),
                }
                Some(this.ir.block(span, steps))
            })]
        })
    }
}

/// Whether all that a `select` can give is the `value` of an option in sight.
fn has_only_options(nodes: &[Markup]) -> bool {
    nodes.iter().all(|node| match node {
        Markup::Element(it) if it.name == "option" => it.attribute(&["value", ":value", "v-bind:value"]).is_some(),
        Markup::Element(it) => matches!(it.name, "optgroup" | "template" | "hr") && has_only_options(&it.children),
        Markup::Block(clauses) => {
            clauses.iter().all(|it| !it.keyword.starts_with('@') && has_only_options(&it.children))
        }
        Markup::Code(_) | Markup::Broken(..) => false,
    })
}
