//! Svelte's components: props by `export let` or `$props()`, stores, and the blocks of a template.

use super::markup::{Attribute, Bytes, Clause, Element, Markup, Piece};
use super::template::Tag;
use super::{Dialect, PROPS, hoisted};
use crate::lower::Lower;
use crate::syntax::Syntax;
use crate::typescript::pattern::{Binder, names};
use crate::typescript::statement::Body;
use crate::typescript::{Lowering, bare, undefined};
use vocable_ir::*;

/// The bytes before and after the last `keyword` that is in no brackets.
fn split(text: &str, bytes: &Bytes, keyword: &str) -> Option<(Bytes, Bytes)> {
    let own = &text[bytes.clone()];
    let is_outside =
        |at: usize| own[..at].matches(['(', '[', '{']).count() == own[..at].matches([')', ']', '}']).count();
    let (at, _) = words_in(own)
        .filter(|(at, it)| *it == keyword && own[..*at].ends_with(char::is_whitespace) && is_outside(*at))
        .last()?;
    Some((bytes.start..bytes.start + at, bytes.start + at + keyword.len()..bytes.end))
}

impl Lowering {
    pub(super) fn svelte(&mut self, text: &str, body: &mut Body) {
        let (mut template, mut instance) = (Vec::new(), None);
        for node in self.markup(text, 0, Dialect::Svelte) {
            match node {
                Markup::Element(it) if it.name == "script" && it.attribute(&["module", "context"]).is_some() => {
                    let script = self.script(text, &it);
                    body.steps.extend(self.statements(script.root()));
                }
                Markup::Element(it) if it.name == "script" => instance = Some(self.script(text, &it)),
                _ => template.push(node),
            }
        }
        let (shared, own) = instance.as_ref().map(hoisted).unwrap_or_default();
        self.lower_all(&shared, body);
        self.export_component(text, body, |this| {
            let (mut inner, mut fields) = (Body::default(), Vec::new());
            let rest = this.ir.name(Span::default(), PROPS);
            inner.imports.push(this.declare_as(Span::default(), "$$restProps", rest));
            this.stores(text, &mut inner.imports);
            for statement in own {
                let declaration = statement.field("declaration").filter(|it| it.has("let") || it.has("var"));
                match (declaration, statement.field("body").filter(|_| statement.field_text("label") == "$")) {
                    _ if statement.is_damaged() => this.lower_all(&[statement], &mut inner),
                    (Some(declaration), _) => {
                        fields.extend(declaration.children().filter_map(|it| this.exported_prop(it, &mut inner.steps)))
                    }
                    (_, Some(reaction)) => this.reaction(reaction, &mut inner.steps),
                    _ => {
                        let taking = statement
                            .children()
                            .find(|it| it.field("value").is_some_and(|it| it.field_text("function") == "$props"));
                        let written = taking
                            .and_then(|it| it.field("type").or(it.field("value")?.field("type_arguments")?.first()));
                        this.component.props = written.map(|it| this.annotation(it)).or(this.component.props);
                        this.lower_all(&[statement], &mut inner);
                        let parts = taking.and_then(|it| it.field("name")).into_iter().flat_map(Syntax::children);
                        let bindable = parts.filter(|it| it.field_text("right").starts_with("$bindable"));
                        bindable.for_each(|it| this.send_back(it.field_text("left")));
                    }
                }
            }
            if fields.iter().any(|it| it.annotation.is_some()) {
                this.component.props = Some(this.ir.structural(Span::default(), "", Vec::new(), fields));
            }
            inner.steps.push(this.later(Span::from(0..text.len()), |this| vec![this.nodes(text, &template)]));
            inner.ordered()
        });
    }

    /// `$orders` is what the store `orders` has. Only its type is known.
    fn stores(&mut self, text: &str, out: &mut Vec<NodeId>) {
        let mut seen = rustc_hash::FxHashSet::default();
        for (at, name) in words_in(text) {
            let Some(store) = name.strip_prefix('$').filter(|it| self.component.declared.contains(&word(it))) else {
                continue;
            };
            if !text[at + name.len()..].starts_with(['(', '<']) && seen.insert(name) {
                let span = Span::from(at..at + name.len());
                let (_, steps) = self.open(span, "", Role::Plain, false);
                let store = self.ir.name(span, store);
                let closure = self.close(span, [steps, vec![store]].concat());
                let of = self.ir.annotation(span, Type::OfValue(store));
                let value = self.ir.of_type(span, Type::Member(of, Some(word("value"))));
                out.extend([closure, self.declare_as(span, name, value)]);
            }
        }
    }

    /// One of the names in `export let status: Status = "open"`.
    fn exported_prop(&mut self, declarator: Syntax, out: &mut Vec<NodeId>) -> Option<Field> {
        let name = declarator.field("name")?;
        let (annotation, mut value) =
            (declarator.field("type").map(|it| self.annotation(it)), self.prop(name.span(), name.text()));
        if let Some(default) = declarator.field("value").map(|it| self.expression(it)) {
            value = self.ir.logic(declarator.span(), Logic::Default(undefined()), value, default);
        }
        self.bind(name, value, Binder::Lexical, out);
        self.send_back(name.text());
        Some(Field { key: self.key(name), name: word(name.text()), value: None, annotation, place: Place::Instance })
    }

    /// A parent that binds this prop gets whatever its variable is given.
    fn send_back(&mut self, prop: &str) {
        let variable = self.ir.reference(prop);
        self.component.events.insert(super::events::update(prop), variable);
    }

    /// `$: statement`, which runs again at each change, and declares what it assigns.
    fn reaction(&mut self, statement: Syntax, out: &mut Vec<NodeId>) {
        let assignment = statement.first().map(bare).filter(|it| it.kind() == "assignment_expression");
        let target = assignment
            .and_then(|it| it.field("left"))
            .filter(|it| it.kind() == "identifier" || it.kind().ends_with("pattern"));
        for name in target.into_iter().flat_map(names).filter(|it| !it.text().starts_with('$')) {
            if self.component.declared.insert(word(name.text())) {
                let unset = self.ir.add(name.span(), Kind::Absent(Word::default()));
                out.push(self.declare_as(name.span(), name.text(), unset));
            }
        }
        out.push(self.later(statement.span(), |this| {
            let mut body = Body::default();
            this.statement(statement, &[], &mut body);
            body.ordered()
        }));
    }

    pub(super) fn svelte_block(&mut self, text: &str, clauses: &[Clause]) -> NodeId {
        let Some(first) = clauses.first() else { return self.nothing(Span::default()) };
        let (span, head) = (Span::from(first.head.clone()), first.head.clone());
        let mut steps = Vec::new();
        match first.keyword {
            "#if" => {
                let arm = |clause: &Clause| {
                    let condition = if clause.keyword == "#if" {
                        Some(clause.head.clone())
                    } else {
                        split(text, &clause.head, "if").map(|it| it.1)
                    };
                    Arm { when: condition.map(|it| self.code(text, it)), then: self.nodes(text, &clause.children) }
                };
                let arms = clauses.iter().map(arm).collect();
                return self.ir.branch(span, arms);
            }
            "#each" => {
                let (list, patterns) = split(text, &head, "as").map_or((head, None), |it| (it.0, Some(it.1)));
                // The key comes last, in parentheses.
                let key = patterns.as_ref().and_then(|it| Some(it.start + text[it.clone()].find(" (")?..it.end));
                let patterns = patterns.map(|it| it.start..key.as_ref().map_or(it.end, |key| key.start));
                steps.push(self.for_each(text, list, patterns, |this| {
                    let steps = key
                        .map(|it| this.code(text, it))
                        .into_iter()
                        .chain([this.nodes(text, &first.children)])
                        .collect();
                    this.ir.block(span, steps)
                }));
                steps.extend(clauses[1..].iter().map(|it| self.nodes(text, &it.children)).collect::<Vec<_>>());
            }
            "#await" => {
                let inline = ["then", "catch"].into_iter().find_map(|it| Some((it, split(text, &head, it)?)));
                let promise = self.code(text, inline.as_ref().map_or(head, |it| it.1.0.clone()));
                steps.push(self.ir.no_text(span, &[promise]));
                for clause in clauses {
                    let (keyword, pattern) = match &inline {
                        _ if clause.keyword != "#await" => (&clause.keyword[1..], clause.head.clone()),
                        Some((keyword, (_, pattern))) => (*keyword, pattern.clone()),
                        None => ("", clause.head.end..clause.head.end),
                    };
                    self.ir.enter(ScopeKind::Block);
                    let given = if keyword == "then" {
                        self.patterns(text, pattern, &mut |this, _| this.ir.add(span, Kind::Await(promise)))
                    } else {
                        self.received(text, pattern)
                    };
                    steps.extend([given, self.nodes(text, &clause.children)]);
                    self.ir.leave();
                }
            }
            "#snippet" => return self.svelte_snippet(text, first),
            "@const" => {
                return self.snippet(text, head, ["const", ";"], |this, root| {
                    let declarator = root.first()?.first()?;
                    let value = this.operand(declarator, "value");
                    this.bind(declarator.field("name")?, value, Binder::Lexical, &mut steps);
                    Some(this.ir.block(span, steps))
                });
            }
            "#key" | "@html" | "@render" | "@debug" => {
                steps.extend([self.code(text, head), self.nodes(text, &first.children)])
            }
            _ => steps.extend([self.unread(text, head, "this block is not read"), self.nodes(text, &first.children)]),
        }
        self.ir.block(span, steps)
    }

    /// `{#snippet row(order)}` is a function, which the component around it may call too.
    fn svelte_snippet(&mut self, text: &str, clause: &Clause) -> NodeId {
        let (span, head) = (Span::from(clause.head.clone()), &text[clause.head.clone()]);
        let name = words_in(head).next().map_or("", |it| it.1);
        let parameters = head
            .find('(')
            .zip(head.rfind(')'))
            .filter(|it| it.0 < it.1)
            .map(|(open, close)| clause.head.start + open + 1..clause.head.start + close);
        let (_, mut steps) = self.open(span, name, Role::Plain, false);
        steps.extend(
            parameters.map(|it| self.patterns(text, it, &mut |this, _| this.ir.parameter(span, "", Binding::Position))),
        );
        steps.push(self.nodes(text, &clause.children));
        let function = self.close(span, steps);
        let declared = self.declare_as(span, name, function);
        let is_rendered = text.contains(&format!("@render {name}("));
        if is_rendered { declared } else { self.handed(span, &[declared]) }
    }

    /// An attribute of Svelte's or Astro's.
    pub(super) fn braced_attribute(&mut self, text: &str, element: &Element, attribute: &Attribute, tag: &mut Tag) {
        let (at, span) = (attribute.at.clone(), Span::from(attribute.at.clone()));
        let (directive, name) =
            attribute.name.split_once(':').filter(|_| attribute.name != "class:list").unwrap_or(("", attribute.name));
        let code = if let [Piece::Code(bytes)] = &attribute.value[..] { Some(bytes.clone()) } else { None };
        // With no value, `bind:status` is `bind:status={status}`.
        let own = code.unwrap_or(at.end - name.len()..at.end);
        let written = text[own.clone()].trim_start();
        match (directive, name) {
            ("", "") if let Some(prefix) = ["...", "@attach"].into_iter().find(|it| written.starts_with(it)) => {
                let value = self.code(text, own.end - written.len() + prefix.len()..own.end);
                if prefix == "..." { tag.props.push(Entry::Spread(value)) } else { tag.kept.push(value) }
            }
            ("", "this") if element.name == "svelte:component" => tag.component = Some(self.code(text, own)),
            ("", _) => {
                let value = self.attribute_value(text, attribute);
                self.give(tag, element, (if name.is_empty() { written.trim_end() } else { name }, at), value);
            }
            ("let", _) => tag.received.push(own),
            ("bind", _) => {
                let value = self.code(text, own.clone());
                if tag.instance.is_some() {
                    self.give(tag, element, (name, at), value)
                } else {
                    tag.kept.push(self.ir.no_text(span, &[value]))
                }
                tag.models.push((own, name.to_owned()));
            }
            _ => tag.kept.push(self.attribute_value(text, attribute)),
        }
    }
}
