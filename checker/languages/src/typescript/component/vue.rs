//! Vue's single-file components: `<script setup>`, and the directives of a template.

use heck::ToLowerCamelCase;

use super::markup::{Attribute, Bytes, Element, Markup};
use super::template::Tag;
use super::{Dialect, PROPS, hoisted, names_in};
use crate::lower::Lower;
use crate::syntax::{Syntax, Tree};
use crate::typescript::implicit::COMPOSABLE;
use crate::typescript::statement::Body;
use crate::typescript::{Lowering, bare};
use vocable_ir::*;

/// The words of a template's code that are neither its variables nor the component's.
const GLOBALS: &str = "true false null undefined in of typeof instanceof new as void if else return const let async \
    await function delete console isNaN isFinite parseInt parseFloat encodeURI encodeURIComponent decodeURIComponent";
/// The calls whose result a template takes as it is, and those that give a cell.
const PLAIN: [&str; 4] = ["defineProps", "withDefaults", "defineEmits", "reactive"];
pub(super) const CELLS: [&str; 6] = ["ref", "shallowRef", "computed", "toRef", "defineModel", "useTemplateRef"];

/// How a template gets at what a script has under a name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exposure {
    Plain,
    Cell,
    /// It may or may not be a cell.
    Either,
}

/// Going by how `scope` declares the name.
pub(super) fn exposure<'t>(scope: impl Iterator<Item = Syntax<'t>>, name: &str) -> Exposure {
    let mut statements = scope.filter(|it| super::declared_by(*it).iter().any(|it| it.text() == name));
    let Some(statement) = statements.next() else { return Exposure::Either };
    let value =
        statement.children().find(|it| it.field_text("name") == name).and_then(|it| it.field("value")).map(bare);
    let is_of_cells =
        |it: Syntax| it.field("value").is_some_and(|it| matches!(it.field_text("function"), "toRefs" | "storeToRefs"));
    match (statement.kind(), value.map(|it| (it.kind(), it.field_text("function")))) {
        (_, Some((_, function))) if CELLS.contains(&function) => Exposure::Cell,
        (_, None) if statement.children().any(is_of_cells) => Exposure::Cell,
        (_, Some((_, function))) if PLAIN.contains(&function) => Exposure::Plain,
        _ if name.starts_with(char::is_uppercase)
            || statement.has("let")
            || statement.text().contains("defineProps") =>
        {
            Exposure::Plain
        }
        (_, Some(("call_expression" | "await_expression" | "identifier" | "member_expression", _))) => Exposure::Either,
        ("import_statement" | "lexical_declaration", None) => Exposure::Either,
        _ => Exposure::Plain,
    }
}

/// Whether a name in a template may be one of the component's own.
pub(super) fn may_be_own(name: &str) -> bool {
    !name.starts_with('$') && !GLOBALS.split_whitespace().any(|it| it == name)
}

impl Lowering {
    pub(super) fn vue(&mut self, text: &str, body: &mut Body) {
        let (mut template, mut setup, mut plain) = (Vec::new(), None, None);
        for block in self.markup(text, 0, Dialect::Vue) {
            match block {
                Markup::Element(it) if it.name == "script" => {
                    *(if it.attribute(&["setup"]).is_some() { &mut setup } else { &mut plain }) =
                        Some(self.script(text, &it));
                }
                Markup::Element(it) if it.name == "template" => {
                    template.extend(
                        it.raw.map(|it| Markup::Broken(it, "its language is not read")).into_iter().chain(it.children),
                    );
                }
                Markup::Broken(..) => template.push(block),
                _ => {}
            }
        }
        let (shared, own) = setup.as_ref().map(hoisted).unwrap_or_default();
        let statements = plain
            .iter()
            .flat_map(|it| if it.root().kind() == "ERROR" { vec![it.root()] } else { it.root().children().collect() });
        let (exported, statements): (Vec<Syntax>, Vec<Syntax>) =
            statements.partition(|it| super::options::exported(*it).is_some());
        self.auto_imports(plain.iter().chain(&setup), body);
        let is_taken = statements.iter().any(|it| it.has("default"));
        self.lower_all(&[statements, shared.clone()].concat(), body);
        let options = exported.first().and_then(|it| super::options::exported(*it));
        if is_taken {
            // A class, or something else that is not followed, has the template's names.
            return body.steps.push(self.later(Span::default(), |this| vec![this.nodes(text, &template)]));
        }
        self.export_component(text, body, |this| match options.filter(|_| setup.is_none()) {
            Some(options) => this.with_options(text, options, &template),
            None => {
                let mut inner = Body::default();
                inner
                    .steps
                    .extend(options.map(|it| this.expression(it)).map(|it| this.handed(this.ir.span(it), &[it])));
                this.lower_all(&own, &mut inner);
                inner.steps.push(this.setup_template(text, &template, &[shared, own].concat()));
                inner.ordered()
            }
        });
    }

    /// Nuxt imports the functions that a script calls, and the types that it names, if it does not declare them.
    fn auto_imports<'t>(&mut self, scripts: impl Iterator<Item = &'t Tree<'t>>, body: &mut Body) {
        let used = scripts.flat_map(Tree::all).filter_map(|it| match it.kind() {
            "type_identifier" => Some(it).filter(|it| it.text().len() > 1),
            _ => {
                it.field("function").filter(|it| it.kind() == "identifier" && it.text().starts_with(char::is_lowercase))
            }
        });
        for (name, span) in used.map(|it| (it.text(), it.span())) {
            let is_known = self.library.rows(name).next().is_some()
                || name.starts_with("define")
                || matches!(name, "watch" | "withDefaults" | "require");
            if !is_known && self.component.declared.insert(word(name)) {
                let import = self
                    .ir
                    .add(span, Kind::Import { module: word(&format!("{COMPOSABLE}{name}")), name: Some(word(name)) });
                body.imports.push(self.declare_as(span, name, import));
            }
        }
    }

    fn setup_template(&mut self, text: &str, template: &[Markup], statements: &[Syntax]) -> NodeId {
        let has_props = statements.iter().any(|it| it.text().contains("defineProps"));
        let names = names_in(text, template).into_iter().filter(|it| may_be_own(it.0));
        let outer: Vec<_> = names
            .map(|(name, span)| {
                (name, span, self.component.declared.contains(&word(name)).then(|| self.ir.reference(name)))
            })
            .collect();
        let closure = self.later(Span::from(0..text.len()), |this| {
            let mut steps = Vec::new();
            for (name, span, variable) in outer {
                let value = match variable.map(|it| (it, exposure(statements.iter().copied(), name))) {
                    None if has_props
                        && !name.starts_with(char::is_uppercase)
                        && !text[span.range().end..].starts_with('(') =>
                    {
                        this.prop(span, name)
                    }
                    None | Some((_, Exposure::Plain)) => continue,
                    Some((variable, how)) => {
                        this.component.exposed.insert(word(name), vec![(variable, word("value"))]);
                        this.unwrapped(span, variable, how)
                    }
                };
                steps.push(this.declare_as(span, name, value));
            }
            let props = this.ir.name(Span::default(), PROPS);
            steps.extend([this.declare_as(Span::default(), "$props", props), this.nodes(text, template)]);
            steps
        });
        self.component.exposed.clear();
        closure
    }

    /// What a variable has, or if that is a cell its value.
    pub(super) fn unwrapped(&mut self, span: Span, variable: VariableId, how: Exposure) -> NodeId {
        let whole = self.ir.add(span, Kind::Variable(variable));
        match how {
            Exposure::Plain => whole,
            Exposure::Cell => self.read(span, whole, "value"),
            Exposure::Either => {
                let [tested, text, cell] = [(); 3].map(|()| self.ir.add(span, Kind::Variable(variable)));
                let (is_text, inner) = (self.ir.test(span, Test::IsText, tested, None), self.read(span, cell, "value"));
                let any = self.ir.either(span, &[whole, inner]);
                let (value, of) =
                    (self.ir.choose(span, is_text, text, any), self.ir.annotation(span, Type::OfValue(whole)));
                self.ir.typed(value, Type::Library(word("vue.Unwrapped"), [of].into()))
            }
        }
    }

    /// `defineProps<Props>()`, `defineProps({…})`, or either in `withDefaults(…, {…})`.
    pub(super) fn defined_props(&mut self, call: Syntax) -> Option<NodeId> {
        let (span, given) = (call.span(), Vec::from_iter(call.field("arguments")?.children()));
        let (mut steps, mut defaults) = (Vec::new(), Vec::new());
        match (call.field_text("function"), &given[..]) {
            ("withDefaults", [props, listed]) if listed.kind() == "object" => {
                steps.push(self.expression(*props));
                for pair in listed.children() {
                    let Some((key, value)) = pair.field("key").zip(pair.field("value")) else { continue };
                    defaults.push(Entry::Pair { key: self.key(key), value: self.default_value(value, &mut steps) });
                }
            }
            ("defineProps", []) => {
                self.component.props =
                    call.field("type_arguments").and_then(Syntax::first).map(|it| self.annotation(it))
            }
            ("defineProps", [declared]) => defaults = self.declared_props(*declared, &mut steps),
            _ => return None,
        }
        steps.extend([self.default_props(span, defaults), self.ir.name(span, PROPS)]);
        Some(self.ir.block(span, steps))
    }

    /// Lets the props be their defaults too.
    pub(super) fn default_props(&mut self, span: Span, defaults: Vec<Entry>) -> NodeId {
        let (given, mut value) = (self.ir.name(span, PROPS), self.ir.object(span, Shape::Record, defaults));
        if let Some(annotation) = self.component.props {
            value = self.ir.add(span, Kind::Typed { value, annotation });
        }
        let (variable, value) = (self.ir.reference(PROPS), self.ir.either(span, &[given, value]));
        self.ir.assign(span, variable, value)
    }

    /// Lowers the first of `nodes`, with the others that are its `v-else`. It also says how many it took.
    pub(super) fn vue_elements(&mut self, text: &str, nodes: &[Markup]) -> (NodeId, usize) {
        let mut elements = nodes.iter().map_while(|it| if let Markup::Element(it) = it { Some(it) } else { None });
        let first = elements.next().expect("the caller has seen it");
        let Some(condition) = first.attribute(&["v-if"]).and_then(Attribute::whole) else {
            return (self.repeated(text, first, None), 1);
        };
        // In Vue 2 a condition beside `v-for` sees the loop's variables, and in Vue 3 it cannot name them.
        if first.attribute(&["v-for"]).is_some() {
            return (self.repeated(text, first, Some(condition)), 1);
        }
        let others = elements.take_while(|it| it.attribute(&["v-else-if", "v-else"]).is_some());
        let arm = |element: &Element| {
            let when =
                element.attribute(&["v-if", "v-else-if"]).and_then(Attribute::whole).map(|it| self.code(text, it));
            Arm { when, then: self.repeated(text, element, None) }
        };
        let arms: Vec<Arm> = std::iter::once(first).chain(others).map(arm).collect();
        let taken = arms.len();
        (self.ir.branch(first.tag.clone().into(), arms), taken)
    }

    fn repeated(&mut self, text: &str, element: &Element, condition: Option<Bytes>) -> NodeId {
        let once = |this: &mut Self| {
            let when = condition.map(|it| this.code(text, it));
            let then = this.tag(text, element);
            this.ir.branch(element.tag.clone().into(), vec![Arm { when, then }])
        };
        let Some(head) = element.attribute(&["v-for"]).and_then(Attribute::whole) else { return once(self) };
        let Some((at, _)) = words_in(&text[head.clone()]).find(|it| matches!(it.1, "in" | "of")) else {
            let steps = vec![self.unread(text, head, "the grammar cannot read it"), once(self)];
            return self.ir.block(element.tag.clone().into(), steps);
        };
        let before = &text[head.start..head.start + at];
        let inner = before
            .find('(')
            .zip(before.rfind(')'))
            .filter(|it| it.0 < it.1)
            .map_or(0..at, |(open, close)| open + 1..close);
        self.for_each(text, head.start + at + 2..head.end, Some(head.start + inner.start..head.start + inner.end), once)
    }

    /// A handler is a function, or statements that see `$event`.
    fn handler(&mut self, text: &str, bytes: Bytes, instance: Option<VariableId>, event: &str) -> NodeId {
        let span = Span::from(bytes.clone());
        self.later(span, |this| {
            let sent = this.sent(span, instance, event);
            let start = this.declare_as(span, "$event", sent);
            let around =
                if text[bytes.clone()].trim_start().starts_with(['{']) || text[bytes.clone()].contains("function") {
                    ["(", "\n)"]
                } else {
                    ["", "\n;"]
                };
            vec![
                start,
                this.snippet(text, bytes, around, |this, root| {
                    // The caller of `it => order.status = it` is the tag. One with a type is taken at its word.
                    let is_simple = |it: &Syntax| {
                        it.kind() == "arrow_function" && !it.field_text("parameters").contains([':', ',', '.'])
                    };
                    if let Some(function) = root.first().and_then(Syntax::first).filter(is_simple) {
                        let function = this.expression(function);
                        return Some(this.ir.plain_call(span, function, &[sent]));
                    }
                    let steps = this.statements(root);
                    Some(this.handed(span, &steps))
                }),
            ]
        })
    }

    pub(super) fn vue_attribute(&mut self, text: &str, element: &Element, attribute: &Attribute, tag: &mut Tag) {
        let (written, at, value) = (attribute.name, attribute.at.clone(), attribute.whole());
        let (directive, argument) = match written.split_at(written.ceil_char_boundary(1)) {
            (":" | ".", rest) => ("v-bind", rest),
            ("@", rest) => ("v-on", rest),
            ("#", rest) => ("v-slot", rest),
            _ if written.starts_with("v-") => {
                written.split_once(':').unwrap_or((written.split('.').next().unwrap_or(written), ""))
            }
            _ if written == "slot-scope" => ("v-slot", ""),
            _ => ("", written),
        };
        let own = argument.split('.').next().unwrap_or_default();
        let name = if tag.instance.is_some() && own.contains('-') { own.to_lower_camel_case() } else { own.to_owned() };
        match (directive, value.filter(|it| !text[it.clone()].trim().is_empty())) {
            ("", _) => {
                let value = self.attribute_value(text, attribute);
                self.give(tag, element, (&name, at), value);
            }
            // `:status` alone is `:status="status"`.
            ("v-bind", None) => {
                let value = self.ir.name(at.clone().into(), &name);
                self.give(tag, element, (&name, at), value);
            }
            ("v-for" | "v-if" | "v-else-if", _) | (_, None) => {}
            // The component calls a function that is named, and so may the element inside it.
            ("v-on", Some(bytes))
                if tag.instance.is_some()
                    && words_in(&text[bytes.clone()]).next().is_some_and(|it| it.1 == text[bytes.clone()].trim()) =>
            {
                let (key, value) = (self.ir.text(at.into(), &super::events::listener(own)), self.code(text, bytes));
                tag.props.push(Entry::Pair { key, value });
                tag.kept.push(value);
            }
            ("v-on", Some(bytes)) => tag.kept.push(self.handler(text, bytes, tag.instance, own)),
            ("v-slot", Some(bytes)) => tag.received.push(bytes),
            (_, Some(bytes)) => {
                let (value, is_model) = (self.code(text, bytes.clone()), directive == "v-model");
                let prop = if name.is_empty() { "modelValue" } else { &name };
                tag.models.extend((is_model || argument.contains(".sync")).then(|| (bytes, prop.to_owned())));
                match (directive, name.as_str()) {
                    ("v-bind", "") => tag.props.push(Entry::Spread(value)),
                    ("v-bind", "is") if element.name == "component" => tag.component = Some(value),
                    ("v-bind", _) if own.starts_with('[') => {
                        let key = self.ir.unknown(at.into(), Reason::DynamicKey, &[]);
                        tag.props.push(Entry::Pair { key, value });
                    }
                    // It is `value` in Vue 2.
                    ("v-model", "") if tag.instance.is_some() => {
                        ["modelValue", "value"].iter().for_each(|it| self.give(tag, element, (it, at.clone()), value))
                    }
                    ("v-bind" | "v-model", _) if !name.is_empty() => self.give(tag, element, (&name, at), value),
                    _ => tag.kept.push(value),
                }
            }
        }
    }
}
