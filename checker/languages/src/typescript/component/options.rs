//! Vue's options style, in which one object has a component's props, data, computed values and methods.

use heck::ToUpperCamelCase;

use super::markup::Markup;
use super::vue::{Exposure, exposure, may_be_own};
use super::{PROPS, names_in};
use crate::lower::Lower;
use crate::syntax::Syntax;
use crate::typescript::drizzle::option;
use crate::typescript::{Lowering, bare, is_function};
use vocable_ir::*;

/// The options, if a statement exports them: `export default defineComponent({…})`.
pub(super) fn exported(statement: Syntax) -> Option<Syntax> {
    let value = bare(statement.field("value").filter(|_| statement.has("default") && !statement.is_damaged())?);
    let options = value.field("arguments").and_then(Syntax::first).map_or(value, bare);
    Some(options).filter(|it| it.kind() == "object")
}

pub(super) fn name_of<'t>(member: Syntax<'t>) -> &'t str {
    member.field("key").or(member.field("name")).unwrap_or(member).text().trim_matches(['"', '\''])
}

/// The members of the literal that is a member's value.
pub(super) fn members(member: Option<Syntax>) -> Vec<Syntax> {
    let object = member.and_then(|it| it.field("value")).map(bare).filter(|it| it.kind() == "object");
    object.into_iter().flat_map(Syntax::children).collect()
}

/// The body of a member that is a function, and the members of the literal that it ends by returning.
pub(super) fn returned(member: Option<Syntax>) -> (Vec<Syntax>, Vec<Syntax>) {
    let body = member.and_then(|it| it.field("value").map_or(it, bare).field("body")).map(bare);
    let statements: Vec<Syntax> =
        body.filter(|it| it.kind() == "statement_block").into_iter().flat_map(Syntax::children).collect();
    let result =
        statements.iter().rfind(|it| it.kind() == "return_statement").and_then(|it| it.first()).map(bare).or(body);
    (statements, result.filter(|it| it.kind() == "object").into_iter().flat_map(Syntax::children).collect())
}

impl Lowering {
    /// Takes the props' type from their declaration, and gives their defaults.
    pub(super) fn declared_props(&mut self, declared: Syntax, handed: &mut Vec<NodeId>) -> Vec<Entry> {
        let (mut fields, mut defaults, mut is_typed) = (Vec::new(), Vec::new(), false);
        for (key, written) in bare(declared).children().filter_map(|it| it.field("key").zip(it.field("value"))) {
            let of = option(written, "type").unwrap_or(written);
            // `Object as PropType<Order>`, or `Object as () => Order`.
            let cast = of.children().nth(1).filter(|_| of.kind() == "as_expression");
            is_typed |= cast.is_some();
            let annotation = match cast {
                Some(cast) => self.annotation(cast.field("return_type").unwrap_or(cast)),
                None if matches!(of.text(), "String" | "Number" | "Boolean") => {
                    self.ir.annotation(of.span(), Type::Other)
                }
                None => self.ir.annotation(of.span(), Type::Any),
            };
            for member in written.children().filter(|_| written.kind() == "object") {
                match (name_of(member), member.field("value")) {
                    ("default", Some(value)) => {
                        defaults.push(Entry::Pair { key: self.key(key), value: self.default_value(value, handed) })
                    }
                    ("default", None) => {
                        let factory = self.option_value(member);
                        defaults.push(Entry::Pair {
                            key: self.key(key),
                            value: self.ir.plain_call(member.span(), factory, &[]),
                        });
                    }
                    ("validator", _) => {
                        let (validator, value) = (self.option_value(member), self.prop(key.span(), key.text()));
                        handed.push(self.ir.plain_call(member.span(), validator, &[value]));
                    }
                    _ => {}
                }
            }
            let key = self.key(key);
            let name = self.ir.kind(key).literal().unwrap_or_default();
            fields.push(Field { key, name, value: None, annotation: Some(annotation), place: Place::Instance });
        }
        self.component.props = is_typed.then(|| self.ir.structural(declared.span(), "", Vec::new(), fields));
        defaults
    }

    /// What a member has. Its functions see the component's `this`.
    pub(super) fn option_value(&mut self, member: Syntax) -> NodeId {
        let written = member.field("value").map_or(member, bare);
        match written.kind() {
            "method_definition" | "function_expression" | "arrow_function" => {
                self.function_with(written, Role::Plain, false)
            }
            "object" => {
                let parts: Vec<NodeId> = written.children().map(|it| self.option_value(it)).collect();
                self.handed(written.span(), &parts)
            }
            "spread_element" => self.or_unknown(written, written.first()),
            _ => self.expression(written),
        }
    }

    /// Likewise, under the symbol `name`, in a variable of its own.
    fn held_option(&mut self, member: Syntax, name: Syntax, steps: &mut Vec<NodeId>) -> VariableId {
        let outer = self.ir.open_symbol(name_of(name));
        let value = self.option_value(member);
        self.ir.close_symbol(
            outer,
            name.field("key").or(name.field("name")).unwrap_or(name).span(),
            value,
            Some(name.span()),
        );
        self.ir.hold(value, steps)
    }

    pub(super) fn call_held(&mut self, span: Span, function: VariableId, given: &[NodeId]) -> NodeId {
        let callee = self.ir.add(span, Kind::Variable(function));
        self.ir.plain_call(span, callee, given)
    }

    /// The steps of the component's function.
    pub(super) fn with_options(&mut self, text: &str, options: Syntax, template: &[Markup]) -> Vec<NodeId> {
        let (span, mut steps, this) = (options.span(), Vec::new(), self.ir.declare("this"));
        let part = |name: &str| options.children().find(|it| name_of(*it) == name);
        let declared = part("props").and_then(|it| it.field("value"));
        let defaults = declared.map(|it| self.declared_props(it, &mut steps)).unwrap_or_default();
        steps.push(self.default_props(span, defaults));
        // Each name that the instance is known to have.
        let mut own: Vec<(&str, Span, NodeId)> = Vec::new();
        for prop in declared.into_iter().flat_map(|it| bare(it).children()) {
            own.push((name_of(prop), prop.span(), self.prop(prop.span(), name_of(prop))));
        }
        let mut loose = Vec::new();
        for (member, is_computed) in ["computed", "methods"]
            .into_iter()
            .flat_map(|it| members(part(it)).into_iter().map(move |own| (own, it == "computed")))
        {
            let accessors = members(Some(member));
            let getter = accessors.iter().copied().find(|it| name_of(*it) == "get").unwrap_or(member);
            loose.extend(
                accessors
                    .iter()
                    .filter(|it| name_of(**it) != "get")
                    .map(|it| self.option_value(*it))
                    .collect::<Vec<_>>(),
            );
            let is_known = getter.kind() == "method_definition" || getter.field("value").is_some_and(is_function);
            if !is_known {
                loose.push(self.option_value(member));
                continue;
            }
            let function = self.held_option(getter, member, &mut steps);
            let value = if is_computed {
                self.call_held(member.span(), function, &[])
            } else {
                self.ir.add(member.span(), Kind::Variable(function))
            };
            own.push((name_of(member), member.span(), value));
        }
        let [data, setup] = ["data", "setup"].map(|name| {
            let function = self.option_value(part(name)?);
            let (props, context) = (self.ir.name(span, PROPS), self.ir.of_type(span, Type::Other));
            let result = self.ir.plain_call(span, function, &[props, context]);
            Some(self.ir.hold(result, &mut steps))
        });
        for member in options.children() {
            match name_of(member) {
                "props" | "data" | "setup" => {}
                "computed" | "methods" | "watch" if !members(Some(member)).is_empty() => {}
                "components" => self.register(&members(Some(member)), &mut loose),
                _ => loose.push(self.option_value(member)),
            }
        }
        steps.push(self.handed(span, &loose));

        let mut used = names_in(text, template);
        let on_this =
            options.descendants().filter(|it| it.field_text("object") == "this").filter_map(|it| it.field("property"));
        used.extend(on_this.map(|it| (it.text(), it.span())));
        let watchers = members(part("watch"));
        used.extend(watchers.iter().filter_map(|it| Some((name_of(*it).split('.').next()?, it.span()))));
        let ((_, in_data), (statements, in_setup)) = (returned(part("data")), returned(part("setup")));
        let mut exposed = Vec::new();
        for (name, span) in used.into_iter().filter(|it| may_be_own(it.0)) {
            let mut holders = vec![(this, word(name))];
            let has = |members: &[Syntax]| members.iter().find(|it| name_of(**it) == name).map(|it| it.kind());
            let is_spread =
                in_setup.iter().any(|it| it.kind() == "spread_element") && !name.starts_with(char::is_uppercase);
            let value = match (has(&in_setup), has(&in_data), own.iter().any(|it| it.0 == name)) {
                (.., true) => None,
                (None, Some(_), _) => {
                    data.map(|it| self.ir.add(span, Kind::Variable(it))).map(|it| self.read(span, it, name))
                }
                (kind, ..) if let Some(setup) = setup.filter(|_| kind.is_some() || is_spread) => {
                    let how = if kind == Some("shorthand_property_identifier") {
                        exposure(statements.iter().copied(), name)
                    } else {
                        Exposure::Either
                    };
                    let result = self.ir.add(span, Kind::Variable(setup));
                    let given = self.read(span, result, name);
                    let cell = self.ir.hold(given, &mut steps);
                    holders.extend((how != Exposure::Plain).then_some((cell, word("value"))));
                    Some(self.unwrapped(span, cell, how))
                }
                _ => continue,
            };
            own.extend(value.map(|it| (name, span, it)));
            exposed.push((name, span, holders));
        }
        // Mixins and plugins may give it any other.
        let rest = Entry::Spread(self.ir.unknown(span, Reason::ExternalCode, &[]));
        let entries =
            own.iter().map(|(name, span, value)| Entry::Pair { key: self.ir.text(*span, name), value: *value });
        let entries = std::iter::once(rest).chain(entries).collect();
        let instance = self.ir.object(span, Shape::Record, entries);
        self.ir.adjust(instance, |it| it.defines = true);
        steps.push(self.ir.assign(span, this, instance));
        steps.push(self.later(span, |this| watchers.iter().map(|it| this.watcher(*it)).collect()));
        steps.push(self.later(Span::from(0..text.len()), |lowering| {
            let mut steps = Vec::new();
            for (name, span, holders) in exposed {
                let instance = lowering.ir.name(span, "this");
                let value = lowering.read(span, instance, name);
                steps.push(lowering.declare_as(span, name, value));
                lowering.component.exposed.insert(word(name), holders);
            }
            let props = lowering.ir.name(Span::default(), PROPS);
            steps.extend([lowering.declare_as(Span::default(), "$props", props), lowering.nodes(text, template)]);
            steps
        }));
        steps
    }

    /// A member of the option `watch`, which is called with what its name leads to: `"order.status"(now) {…}`.
    fn watcher(&mut self, member: Syntax) -> NodeId {
        let handler = members(Some(member)).into_iter().find(|it| name_of(*it) == "handler").unwrap_or(member);
        let (span, function) =
            (member.field("key").or(member.field("name")).unwrap_or(member).span(), self.option_value(handler));
        if handler.kind() != "method_definition" && !handler.field("value").is_some_and(is_function) {
            return self.handed(span, &[function]);
        }
        let instance = self.ir.name(span, "this");
        let value = name_of(member).split('.').fold(instance, |holder, name| self.read(span, holder, name));
        self.ir.plain_call(span, function, &[value, value])
    }

    /// The option `components`, which gives tags their names.
    fn register(&mut self, members: &[Syntax], loose: &mut Vec<NodeId>) {
        for member in members {
            match member.field("value").unwrap_or(*member) {
                own if own.kind().ends_with("identifier") => {
                    _ = self.component.components.insert(name_of(*member).to_upper_camel_case(), word(own.text()))
                }
                _ => loose.push(self.option_value(*member)),
            }
        }
    }
}
