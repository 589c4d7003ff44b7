//! Statements and declarations.

use super::expression::is_path;
use super::linkage::required;
use super::pattern::Binder;
use super::{Lowering, bare, is_function};
use crate::lower::Lower;
use crate::piece::Parsed;
use crate::syntax::Syntax;
use vocable_ir::*;

/// A block's statements, sorted into the order they take effect.
#[derive(Default)]
pub(super) struct Body {
    pub imports: Vec<NodeId>,
    pub functions: Vec<NodeId>,
    pub steps: Vec<NodeId>,
}

impl Body {
    pub fn ordered(self) -> Vec<NodeId> {
        [self.imports, self.functions, self.steps].concat()
    }
}

impl Lowering {
    pub(super) fn statements(&mut self, block: Syntax) -> Vec<NodeId> {
        if block.kind() == "ERROR" {
            return vec![block.hole(&mut self.ir)];
        }
        let mut body = Body::default();
        block.children().for_each(|statement| self.confined(statement, &mut body));
        body.ordered()
    }

    /// The statements of a file, with its pieces in their places.
    pub(super) fn around_pieces(&mut self, parsed: &Parsed) -> Vec<NodeId> {
        let (mut body, text) = (Body::default(), parsed.tree.source);
        for statement in parsed.tree.root().children().map(Some).chain([None]) {
            while let Some((piece, value)) = parsed.place_before(statement, &mut self.ir) {
                let (keywords, name) =
                    (&text[piece.lines.range().start..piece.name.range().start], &text[piece.name.range()]);
                let variable = self.ir.declare(name);
                if keywords.starts_with("export") {
                    self.ir.export(name, variable);
                }
                if keywords.contains("function") { &mut body.functions } else { &mut body.steps }
                    .push(self.ir.assign(piece.name, variable, value));
            }
            statement.into_iter().for_each(|statement| self.statement(statement, &[], &mut body));
        }
        body.ordered()
    }

    pub(super) fn confined(&mut self, statement: Syntax, body: &mut Body) {
        if !statement.is_damaged() || statement.keeps_blocks() {
            self.statement(statement, &[], body);
        }
        if statement.is_damaged() {
            body.steps.push(statement.hole(&mut self.ir));
        }
    }

    /// A statement in a scope of its own.
    fn scoped(&mut self, parent: Syntax, statement: Option<Syntax>) -> NodeId {
        self.ir.enter(ScopeKind::Block);
        let steps = match statement {
            Some(block) if block.kind() == "statement_block" => self.statements(block),
            _ => {
                let mut body = Body::default();
                statement.into_iter().for_each(|statement| self.statement(statement, &[], &mut body));
                body.ordered()
            }
        };
        self.ir.leave();
        self.ir.block(statement.unwrap_or(parent).span(), steps)
    }

    pub(super) fn statement(&mut self, node: Syntax, labels: &[Word], body: &mut Body) {
        let span = node.span();
        let label = || node.field("label").map(|label| word(label.text()));
        let step = match node.kind() {
            "expression_statement" => match node.first() {
                Some(inner) if inner.kind() == "internal_module" => return self.statement(inner, &[], body),
                inner => self.or_unknown(node, inner),
            },
            "lexical_declaration" | "variable_declaration" => {
                let binder = if node.kind() == "lexical_declaration" { Binder::Lexical } else { Binder::Var };
                return node.children().for_each(|it| self.declarator(it, binder, &mut body.steps));
            }
            "function_declaration" | "generator_function_declaration" => {
                let declared = self.named(node, |this| this.function(node, Role::Plain));
                return body.functions.push(declared);
            }
            "class_declaration" | "abstract_class_declaration" => self.named(node, |this| this.class(node)),
            "enum_declaration" => self.named(node, |this| this.enumeration(node)),
            "internal_module" | "module" if node.field("name").is_some_and(|it| it.kind() != "string") => {
                self.named(node, |this| this.namespace(node))
            }
            "interface_declaration" | "type_alias_declaration" => return self.type_declaration(node),
            "ambient_declaration" => return self.ambient(node, body),
            "import_statement" | "import_alias" => return self.import(node, body),
            "export_statement" => return self.export(node, body),
            "statement_block" => self.scoped(node, Some(node)),
            "return_statement" => {
                let value = node.first().map(|value| self.expression(value)).unwrap_or_else(|| self.nothing(span));
                self.ir.add(span, Kind::Return(value))
            }
            "throw_statement" => {
                let thrown = self.operands(node);
                body.steps.push(self.ir.unsupported(span, &thrown));
                self.ir.add(span, Kind::Throw)
            }
            "if_statement" => self.conditional(node),
            "switch_statement" => self.switch(node),
            "for_statement" | "for_in_statement" | "while_statement" | "do_statement" => self.repeat(node, labels),
            "try_statement" => self.attempt(node),
            "break_statement" => self.ir.add(span, Kind::Break(label())),
            "continue_statement" => self.ir.add(span, Kind::Continue(label())),
            "labeled_statement" => {
                let (mut inner, labels) = (Body::default(), [labels, label().as_slice()].concat());
                node.field("body").into_iter().for_each(|it| self.statement(it, &labels, &mut inner));
                let inner = self.ir.block(span, inner.ordered());
                self.ir.add(span, Kind::Breakable { label: label(), body: inner })
            }
            "empty_statement" | "debugger_statement" | "hash_bang_line" | "function_signature" | "module" => return,
            // `with` can give any name another meaning.
            "with_statement" => self.ir.hole(span, vec![span], "`with` is not supported", node.source()),
            _ => self.expression(node),
        };
        body.steps.push(step);
    }

    /// Declares the name of `node`, and assigns it what `lower` makes.
    fn named(&mut self, node: Syntax, lower: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        let name = declared_name(node).unwrap_or(node);
        let is_merged =
            matches!(node.kind(), "enum_declaration" | "internal_module" | "module") && self.ir.is_defined(name.text());
        let outer = self.ir.open_symbol(name.text());
        let mut value = lower(self);
        self.ir.close_symbol(outer, name.span(), value, Some(node.span()));
        let variable = self.ir.declare(name.text());
        // Enums and namespaces add to what already has their name.
        if is_merged {
            let earlier = self.ir.add(name.span(), Kind::Variable(variable));
            value = self.ir.either(name.span(), &[earlier, value]);
        }
        self.ir.assign(name.span(), variable, value)
    }

    fn declarator(&mut self, node: Syntax, binder: Binder, out: &mut Vec<NodeId>) {
        let Some(target) = node.field("name") else { return };
        let (written, is_name) = (node.field("value"), target.kind() == "identifier");
        let annotation = node.field("type").map(|it| self.annotation(it));
        if is_name {
            let variable = self.variable(target, binder);
            self.ir.variable_mut(variable).annotation = annotation;
            if written.is_none() && binder == Binder::Var {
                return;
            }
        }
        let is_code = written.is_some_and(is_function);
        let outer = (is_name && (self.ir.is_top_level() || is_code)).then(|| self.ir.open_symbol(target.text()));
        let mut value = written.map(|it| self.expression(it)).unwrap_or_else(|| self.nothing(target.span()));
        if is_name && matches!(self.ir.kind(value), Kind::Object(object) if object.validates.is_some()) {
            self.schemas.insert(word(target.text()));
        }
        if let Some(module) = written.and_then(required) {
            self.note_required(target, module);
        }
        if let Some(annotation) = annotation {
            value = self.ir.add(self.ir.span(value), Kind::Typed { value, annotation });
        }
        match outer {
            Some(outer) => self.ir.close_symbol(outer, target.span(), value, Some(node.span())),
            None if is_name => self.ir.define(target.text(), target.span(), value),
            None => out.push(self.ir.no_text(node.span(), &[value])),
        }
        self.bind(target, value, if is_name { Binder::Assign } else { binder }, out);
    }

    fn enumeration(&mut self, node: Syntax) -> NodeId {
        let mut entries = Vec::new();
        for member in node.field("body").into_iter().flat_map(Syntax::children) {
            let key = self.key(member.field("name").unwrap_or(member));
            let written = member.field("value").filter(|it| !matches!(it.kind(), "number" | "unary_expression"));
            let is_earlier = |entry: &&Entry| {
                entry
                    .key()
                    .and_then(|key| self.ir.kind(key).literal())
                    .is_some_and(|name| written.is_some_and(|it| name == it.text()))
            };
            let earlier = entries.iter().find(is_earlier).map(|entry| entry.value());
            let value = earlier
                .or_else(|| written.map(|it| self.expression(it)))
                .unwrap_or_else(|| self.ir.add(member.span(), Kind::Scalar(None)));
            entries.push(Entry::Pair { key, value });
            // A numeric member also maps its number back to its name.
            if !matches!(self.ir.kind(value), Kind::Text(_)) {
                entries.push(Entry::Pair { key: self.ir.add(member.span(), Kind::Scalar(None)), value: key });
            }
        }
        let members = self.ir.object(node.span(), Shape::Record, entries);
        self.ir.adjust(members, |object| (object.defines, object.mutability) = (true, Mutability::Readonly));
        members
    }

    fn namespace(&mut self, node: Syntax) -> NodeId {
        let span = node.span();
        self.namespaces.push(Vec::new());
        let contents = self.scoped(node, node.field("body"));
        let mut members = Vec::new();
        for (name, variable) in self.namespaces.pop().unwrap_or_default() {
            members.push(Entry::Pair {
                key: self.ir.text(span, &name),
                value: self.ir.add(span, Kind::Variable(variable)),
            });
        }
        let mut inner = node.field_text("name").split('.').skip(1).collect::<Vec<_>>();
        loop {
            let object = self.ir.object(span, Shape::Record, members);
            self.ir.adjust(object, |object| object.defines = true);
            let Some(name) = inner.pop() else { return self.ir.block(span, vec![contents, object]) };
            members = vec![Entry::Pair { key: self.ir.text(span, name.trim()), value: object }];
        }
    }

    /// `declare` gives types, and promises values that come from elsewhere.
    fn ambient(&mut self, node: Syntax, body: &mut Body) {
        let is_typed =
            |it: &Syntax| matches!(it.kind(), "interface_declaration" | "type_alias_declaration" | "enum_declaration");
        node.children().filter(is_typed).for_each(|inner| self.statement(inner, &[], body));
        let declarators = node.children().flat_map(Syntax::children).filter(|it| it.kind() == "variable_declarator");
        for (name, written) in declarators.filter_map(|it| it.field("name").zip(it.field("type"))) {
            let (variable, annotation) = (self.ir.declare(name.text()), self.annotation(written));
            let value = self.ir.unknown(name.span(), Reason::ExternalCode, &[]);
            self.ir.variable_mut(variable).annotation = Some(annotation);
            body.steps.push(self.ir.assign(name.span(), variable, value));
        }
    }

    fn conditional(&mut self, node: Syntax) -> NodeId {
        let (mut arms, mut clause) = (Vec::new(), Some(node));
        while let Some(current) = clause {
            let is_if = current.kind() == "if_statement";
            let when = is_if.then(|| self.operand(current, "condition"));
            arms.push(Arm {
                when,
                then: self.scoped(current, if is_if { current.field("consequence") } else { clause }),
            });
            clause = current.field("alternative").and_then(Syntax::first).filter(|_| is_if);
        }
        self.ir.branch(node.span(), arms)
    }

    fn switch(&mut self, node: Syntax) -> NodeId {
        let (span, subject) = (node.span(), bare(node.field("value").unwrap_or(node)));
        let mut steps = Vec::new();
        let is_reread = is_path(subject.field("argument").filter(|_| subject.has("typeof")).unwrap_or(subject));
        let held = (!is_reread && subject.kind() != "true").then(|| {
            let value = self.operand(node, "value");
            self.ir.hold(value, &mut steps)
        });
        self.ir.enter(ScopeKind::Block);
        let mut arms = Vec::new();
        for case in node.field("body").into_iter().flat_map(Syntax::children) {
            let when = case.field("value").map(|value| match held {
                Some(variable) => {
                    let (subject, against) =
                        (self.ir.add(subject.span(), Kind::Variable(variable)), self.expression(value));
                    self.ir.test(case.span(), Test::Equals, subject, Some(against))
                }
                None if subject.kind() == "true" => self.expression(value),
                None => self.equality(case.span(), "===", subject, value).unwrap_or_else(|| self.expression(value)),
            });
            let mut body = Body::default();
            case.fields("body").for_each(|statement| self.statement(statement, &[], &mut body));
            steps.append(&mut body.functions);
            arms.push(Arm { when, then: self.ir.block(case.span(), body.ordered()) });
        }
        self.ir.leave();
        let body = self.ir.add(span, Kind::Branch { arms: arms.into(), falls_through: true });
        steps.push(self.ir.add(span, Kind::Breakable { label: None, body }));
        self.ir.block(span, steps)
    }

    fn repeat(&mut self, node: Syntax, labels: &[Word]) -> NodeId {
        let span = node.span();
        let mut setup = Body::default();
        let walked = node.field("right").map(|right| self.expression(right));
        setup.steps.extend(walked.map(|walked| self.ir.no_text(span, &[walked])));
        // A `let` in a counting loop is carried from turn to turn, so closures may see it change.
        self.ir.enter(if walked.is_some() { ScopeKind::Block } else { ScopeKind::Loop });
        node.field("initializer").into_iter().for_each(|it| self.statement(it, &[], &mut setup));
        let first = self.ir.next_id();
        let mut turn = Vec::new();
        if let (Some(walked), Some(target)) = (walked, node.field("left")) {
            let at = self.ir.span(walked);
            let element = match self.ir.mapping_of_entries(walked) {
                _ if node.field_text("operator") == "in" => self.ir.view(at, walked, Part::Keys),
                Some(mapping) => self.ir.entry_of(at, mapping),
                None => self.ir.view(at, walked, Part::Elements),
            };
            let binder = match node.field_text("kind") {
                "" => Binder::Assign,
                "var" => Binder::Var,
                _ => Binder::Lexical,
            };
            self.bind(target, element, binder, &mut turn);
        }
        let is_do = node.kind() == "do_statement";
        let before = is_do.then(|| self.scoped(node, node.field("body")));
        let condition = match node.fields("condition").find(|it| it.is_named()) {
            Some(empty) if empty.kind() == "empty_statement" => {
                Some(self.ir.add(span, Kind::Scalar(Some(word("true")))))
            }
            condition => condition.map(|it| self.expression(it)),
        };
        turn.extend((!is_do).then(|| self.scoped(node, node.field("body"))));
        let step = node.field("increment").map(|it| self.expression(it));
        self.ir.leave();
        let turn = self.ir.block(span, turn);
        let repeated = self.ir.repeat(span, first, turn);
        let condition = condition.unwrap_or(repeated.condition);
        let repeated = Loop { labels: labels.to_vec(), before, condition, step, ..repeated };
        setup.steps.push(self.ir.add(span, Kind::Loop(Box::new(repeated))));
        self.ir.block(span, setup.ordered())
    }

    fn attempt(&mut self, node: Syntax) -> NodeId {
        let first = self.ir.next_id();
        let body = self.scoped(node, node.field("body"));
        let handlers = node.field("handler").map(|clause| {
            self.ir.enter(ScopeKind::Block);
            let mut steps = Vec::new();
            if let Some(parameter) = clause.field("parameter") {
                let caught = self.ir.unknown(parameter.span(), Reason::Unsupported, &[]);
                let caught = self.ir.typed(caught, Type::Other);
                self.bind(parameter, caught, Binder::Lexical, &mut steps);
            }
            steps.push(self.scoped(clause, clause.field("body")));
            self.ir.leave();
            self.ir.block(clause.span(), steps)
        });
        let finally = node.field("finalizer").map(|clause| self.scoped(clause, clause.field("body")));
        let it =
            Try { first, body, handlers: handlers.into_iter().collect(), otherwise: None, finally, implicit: false };
        self.ir.add(node.span(), Kind::Try(Box::new(it)))
    }
}

/// The name that a declaration binds. That of `namespace A.B` is `A`.
pub(super) fn declared_name(node: Syntax) -> Option<Syntax> {
    std::iter::successors(node.field("name"), |name| name.field("object")).last()
}
