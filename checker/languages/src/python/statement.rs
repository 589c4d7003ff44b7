//! Statements, and the targets that they assign.

use super::namespace::is_namespace;
use super::{Lowering, library};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

/// What a `for` walks.
#[derive(Clone, Copy)]
pub(super) enum Walk {
    Elements(NodeId),
    /// `for key, value in mapping.items()`, where the value is known to be that key's.
    Items(NodeId),
}

impl Lowering {
    pub(super) fn statements(&mut self, block: Syntax) -> Vec<NodeId> {
        let mut out = Vec::new();
        if block.kind() == "ERROR" {
            return vec![block.hole(&mut self.ir)];
        }
        for statement in block.children() {
            if !statement.is_damaged() || statement.keeps_blocks() {
                self.statement(statement, &mut out);
            }
            if statement.is_damaged() {
                out.push(statement.hole(&mut self.ir));
            }
        }
        out
    }

    pub(super) fn block(&mut self, parent: Syntax, block: Option<Syntax>) -> NodeId {
        let statements = block.map(|block| self.statements(block)).unwrap_or_default();
        self.ir.block(block.unwrap_or(parent).span(), statements)
    }

    pub(super) fn statement(&mut self, node: Syntax, out: &mut Vec<NodeId>) {
        let earlier = self.metadata.len();
        self.bare_statement(node, out);
        out.extend(self.metadata.drain(earlier..));
    }

    fn bare_statement(&mut self, node: Syntax, out: &mut Vec<NodeId>) {
        let span = node.span();
        match node.kind() {
            "expression_statement" => {
                for child in node.children() {
                    match child.kind() {
                        // The grammar takes `match [a]:` and its first case for an annotated target.
                        "assignment"
                            if child.field_text("left").starts_with("match")
                                && child.field_text("type").starts_with("case") =>
                        {
                            out.push(self.ir.hole(
                                child.span(),
                                vec![child.span()],
                                "the grammar cannot read it",
                                child.source(),
                            ));
                        }
                        "assignment" => self.assignment(child, out),
                        "augmented_assignment" => self.augmented(child, out),
                        "string" if !child.has("interpolation") => {}
                        _ => out.push(self.expression(child)),
                    }
                }
            }
            "return_statement" => {
                let value = node.first().map(|value| self.expression(value)).unwrap_or_else(|| self.nothing(span));
                out.push(self.ir.add(span, Kind::Return(value)));
            }
            "raise_statement" => {
                out.extend(self.operands(node));
                out.push(self.ir.add(span, Kind::Throw));
            }
            "assert_statement" => {
                let condition = self.or_unknown(node, node.first());
                let when = Some(self.ir.add(span, Kind::Not(condition)));
                let mut failure: Vec<NodeId> = node.children().skip(1).map(|it| self.expression(it)).collect();
                failure.push(self.ir.add(span, Kind::Throw));
                let then = self.ir.block(span, failure);
                out.push(self.ir.branch(span, vec![Arm { when, then }]));
            }
            "if_statement" => {
                let arms = std::iter::once(node).chain(node.fields("alternative")).map(|clause| Arm {
                    when: clause.field("condition").map(|condition| self.expression(condition)),
                    then: self.block(clause, clause.field("consequence").or(clause.field("body"))),
                });
                let arms = arms.collect();
                out.push(self.ir.branch(span, arms));
            }
            "for_statement" | "while_statement" => self.repeat(node, out),
            "break_statement" => out.push(self.ir.add(span, Kind::Break(None))),
            "continue_statement" => out.push(self.ir.add(span, Kind::Continue(None))),
            "try_statement" => out.push(self.attempt(node)),
            "with_statement" => self.with(node, out),
            "match_statement" => self.match_statement(node, out),
            "function_definition" | "class_definition" | "decorated_definition" => self.definition(node, out),
            "import_statement" | "import_from_statement" => self.import(node, out),
            "global_statement" | "nonlocal_statement" => {
                node.children().for_each(|name| self.ir.borrow(name.text(), node.kind() == "global_statement"));
            }
            "delete_statement" => node.children().for_each(|target| self.delete(target, out)),
            "type_alias_statement" => {
                let name = node.field("left").and_then(Syntax::first).unwrap_or(node);
                let name = if name.kind() == "generic_type" { name.first().unwrap_or(name) } else { name };
                let listed = node.field("left").and_then(Syntax::first).and_then(|it| it.child("type_parameter"));
                let generics = self.type_parameters(listed);
                let value = self.annotation(node.field("right").unwrap_or(node));
                let value = self.ir.close_alias(generics, value);
                self.ir.define(name.text(), name.span(), value);
                self.bind_name(name, value, None, out);
            }
            "pass_statement" | "future_import_statement" => {}
            _ => out.push(self.expression(node)),
        }
    }

    fn delete(&mut self, target: Syntax, out: &mut Vec<NodeId>) {
        match target.kind() {
            "subscript" => {
                let (container, (key, _)) = (self.container(target, target.field("value")), self.subscript_key(target));
                out.push(self.ir.test(target.span(), Test::HasKey, key, Some(container)));
                out.push(self.ir.add(target.span(), Kind::Disturb(container)));
            }
            "expression_list" | "tuple" => target.children().for_each(|inner| self.delete(inner, out)),
            _ => out.push(self.expression(target)),
        }
    }

    fn assignment(&mut self, node: Syntax, out: &mut Vec<NodeId>) {
        let chain = std::iter::successors(Some(node), |it| it.field("right").filter(|it| it.kind() == "assignment"));
        let chain: Vec<Syntax> = chain.collect();
        let targets: Vec<Syntax> = chain.iter().filter_map(|link| link.field("left")).collect();
        let written = chain.last().and_then(|link| link.field("right"));
        let annotation = written.and_then(|it| self.column_type(node, it));
        // SQLAlchemy makes a column of a bare annotation too.
        if written.is_none()
            && node.field_text("type").starts_with("Mapped[")
            && !node.source().contains("type_annotation_map")
        {
            self.ir.mark_strict(node.span(), Vec::new());
        }
        let annotation = annotation.or_else(|| node.field("type").map(|it| self.annotation(it)));
        let Some(target) = targets.first().copied() else { return };
        if let Some(annotation) = annotation.or_else(|| self.annotation_from_parameter(target, written?)) {
            self.declare_field(node, target, annotation);
            self.field_options(node, out);
        }
        let Some(written) = written else { return };

        let is_name = target.kind() == "identifier";
        if is_name && self.keys_of(Some(written)) != Access::Item {
            self.namespaces.push(word(target.text()));
        }
        let encloses = is_name && (self.ir.is_top_level() || written.kind() == "lambda");
        let outer = encloses.then(|| self.ir.open_symbol(target.text()));
        let mut value = match self.is_alias(node, written) {
            true => self.alias(written),
            false => self.assigned_value(target, written),
        };
        if let Some(annotation) = annotation.filter(|_| !matches!(self.ir.kind(value), Kind::Type(_))) {
            value = self.ir.add(written.span(), Kind::Typed { value, annotation });
        }
        match outer {
            Some(outer) => self.ir.close_symbol(outer, target.span(), value, Some(node.span())),
            None if is_name => self.ir.define(target.text(), target.span(), value),
            None => {}
        }
        if target.text() == "__all__" && self.ir.is_top_level() {
            let names =
                self.ir.items_of(value).and_then(|items| items.iter().map(|it| self.ir.kind(*it).literal()).collect());
            self.ir.set_public(names.filter(|_| node.source().matches("__all__").count() == 1));
            // Its strings are names of variables, and no keys.
            value = self.ir.unknown(written.span(), Reason::Unsupported, &[value]);
        }
        out.push(self.ir.no_text(written.span(), &[value]));
        for target in targets {
            match target.kind() {
                "identifier" => self.bind_name(target, value, annotation, out),
                _ => self.bind(target, value, out),
            }
        }
    }

    fn augmented(&mut self, node: Syntax, out: &mut Vec<NodeId>) {
        let (span, operator) = (node.span(), node.field_text("operator"));
        let Some(target) = node.field("left") else { return };
        let (before, operand) = (self.expression(target), self.operand(node, "right"));
        let value = self.binary(node.field("right").map_or(span, Syntax::span), operator, before, operand);
        out.push(self.ir.no_text(span, &[value]));
        if target.kind() == "identifier" && self.ir.is_top_level() && matches!(operator, "+=" | "|=") {
            self.ir.define(target.text(), target.span(), value);
        }
        // A list, set or dict changes in place, for every alias of it.
        if matches!(self.ir.kind(value), Kind::Overloaded(_)) {
            if !matches!(operator, "+=" | "|=") {
                out.push(self.ir.add(span, Kind::Disturb(before)));
            }
            if !matches!(operator, "-=" | "&=") {
                out.push(self.ir.add(span, Kind::Merge { target: before, source: operand, access: Access::Item }));
            }
        }
        match *self.ir.kind(before) {
            Kind::Read { target, key, access, .. } => {
                out.push(self.ir.add(span, Kind::Store { target, key: Some(key), value, access }));
            }
            _ => self.bind(target, value, out),
        }
    }

    pub(super) fn bind_name(&mut self, name: Syntax, value: NodeId, annotation: Option<NodeId>, out: &mut Vec<NodeId>) {
        self.add_field(name, value);
        let variable = self.ir.declare(name.text());
        let declared = &mut self.ir.variable_mut(variable).annotation;
        *declared = annotation.or(*declared);
        out.push(self.ir.assign(name.span(), variable, value));
    }

    pub(super) fn bind(&mut self, target: Syntax, value: NodeId, out: &mut Vec<NodeId>) {
        let span = target.span();
        match target.kind() {
            "identifier" => self.bind_name(target, value, None, out),
            "attribute" if is_namespace(target) => {
                let owner = self.operand(target, "object");
                out.push(self.replace_namespace(span, owner, value));
            }
            "attribute" => {
                let name = target.field("attribute").unwrap_or(target);
                let (target, key) = (self.operand(target, "object"), Some(self.ir.text(name.span(), name.text())));
                out.push(self.ir.add(span, Kind::Store { target, key, value, access: Access::Attribute }));
            }
            "subscript" => {
                let container = self.container(target, target.field("value"));
                let (key, access) = self.subscript_key(target);
                let (key, value) = match target.has("slice") {
                    true => (None, self.ir.view(span, value, Part::Elements)),
                    false => (Some(key), value),
                };
                out.extend(key.is_none().then(|| self.ir.add(span, Kind::Disturb(container))));
                out.push(self.ir.add(span, Kind::Store { target: container, key, value, access }));
                out.extend(key.and_then(|key| self.keyed_lookup(key, value)));
            }
            "parenthesized_expression" | "as_pattern_target" | "tuple_pattern" if !target.has(",") => {
                match target.first() {
                    Some(inner) => self.bind(inner, value, out),
                    None if target.kind() == "as_pattern_target" => self.bind_name(target, value, None, out),
                    None => {}
                }
            }
            "pattern_list" | "tuple_pattern" | "list_pattern" | "tuple" | "list" | "expression_list" => {
                self.unpack(target, value, out);
            }
            _ => {
                let operands = [self.expression(target), value];
                out.push(self.ir.unsupported(span, &operands));
            }
        }
    }

    fn unpack(&mut self, targets: Syntax, value: NodeId, out: &mut Vec<NodeId>) {
        let is_starred = |target: &Syntax| matches!(target.kind(), "list_splat_pattern" | "list_splat");
        let count = targets.children().count();
        let star = targets.children().position(|target| is_starred(&target));
        let written = self.ir.items_of(value).filter(|items| star.is_none() && items.len() == count);
        let span = self.ir.span(value);
        for (position, target) in targets.children().enumerate() {
            let element = match &written {
                Some(items) => items[position],
                None if star.is_some_and(|star| star <= position) => self.ir.view(span, value, Part::Elements),
                None => self.ir.view(span, value, Part::Nth(position as u32)),
            };
            match target.first().filter(|_| is_starred(&target)) {
                Some(inner) => {
                    let rest = self.ir.object(span, Shape::Sequence, vec![Entry::Many(element)]);
                    self.bind(inner, rest, out);
                }
                None => self.bind(target, element, out),
            }
        }
    }

    /// Lowers the iterable of a `for` statement or clause.
    pub(super) fn iterable(&mut self, node: Syntax, out: &mut Vec<NodeId>) -> Walk {
        let iterable = self.operand(node, "right");
        out.push(self.ir.no_text(node.span(), &[iterable]));
        let takes_pairs = node.field("left").is_some_and(|left| left.children().count() == 2 && left.has(","));
        match self.ir.mapping_of_entries(iterable).filter(|_| takes_pairs) {
            Some(mapping) => Walk::Items(mapping),
            None => Walk::Elements(iterable),
        }
    }

    pub(super) fn bind_element(&mut self, node: Syntax, walk: Walk, out: &mut Vec<NodeId>) {
        let Some(target) = node.field("left") else { return };
        let span = node.field("right").unwrap_or(node).span();
        let element = match walk {
            Walk::Elements(iterable) => self.ir.view(span, iterable, Part::Elements),
            Walk::Items(mapping) => self.ir.entry_of(span, mapping),
        };
        self.bind(target, element, out);
    }

    fn repeat(&mut self, node: Syntax, out: &mut Vec<NodeId>) {
        let walk = (node.kind() == "for_statement").then(|| self.iterable(node, out));
        let first = self.ir.next_id();
        let condition = node.field("condition").map(|condition| self.expression(condition));
        let mut turn = Vec::new();
        walk.into_iter().for_each(|walk| self.bind_element(node, walk, &mut turn));
        turn.push(self.block(node, node.field("body")));
        let turn = self.ir.block(node.span(), turn);
        let mut repeated = self.ir.repeat(node.span(), first, turn);
        repeated.condition = condition.unwrap_or(repeated.condition);
        repeated.otherwise = node.field("alternative").map(|clause| self.block(clause, clause.field("body")));
        out.push(self.ir.add(node.span(), Kind::Loop(Box::new(repeated))));
    }

    /// Lowers `value` or `value as target`, where the target gets something of which only the type is known.
    fn opaque_binding(&mut self, node: Syntax, type_of: impl FnOnce(NodeId) -> Type, out: &mut Vec<NodeId>) {
        let (value, target) = match node.kind() {
            "as_pattern" => (node.first(), node.field("alias")),
            _ => (Some(node), None),
        };
        let value = self.or_unknown(node, value);
        let entered = self.ir.unknown(node.span(), Reason::Unsupported, &[value]);
        let entered = self.ir.typed(entered, type_of(value));
        out.push(entered);
        target.into_iter().for_each(|target| self.bind(target, entered, out));
    }

    fn attempt(&mut self, node: Syntax) -> NodeId {
        let first = self.ir.next_id();
        let body = self.block(node, node.field("body"));
        let mut it = Try { first, body, handlers: Vec::new(), otherwise: None, finally: None, implicit: false };
        let (mut shares, last_share) = (Vec::new(), node.children().filter(|it| it.has("*")).last().map(Syntax::span));
        for clause in node.children().skip(1) {
            let (first, mut steps) = (self.ir.next_id(), Vec::new());
            clause.fields("value").for_each(|caught| self.opaque_binding(caught, Type::Named, &mut steps));
            steps.push(self.block(clause, clause.child("block")));
            let block = self.ir.block(clause.span(), steps);
            match clause.kind() {
                "else_clause" => it.otherwise = Some(block),
                "finally_clause" => it.finally = Some(block),
                // Each `except*` may take its share of a group, whatever those before it did or raised.
                _ if clause.has("*") => {
                    let handlers = vec![self.ir.block(clause.span(), Vec::new())];
                    let share = Try { first, body: block, handlers, otherwise: None, finally: None, implicit: true };
                    shares.push(self.ir.add(clause.span(), Kind::Try(Box::new(share))));
                }
                _ => it.handlers.push(block),
            }
            if Some(clause.span()) == last_share {
                it.handlers.push(self.ir.block(node.span(), std::mem::take(&mut shares)));
            }
        }
        self.ir.add(node.span(), Kind::Try(Box::new(it)))
    }

    fn with(&mut self, node: Syntax, out: &mut Vec<NodeId>) {
        let (mut may_swallow, mut implicit) = (false, true);
        let items = node.child("with_clause").into_iter().flat_map(Syntax::children).filter_map(|it| it.field("value"));
        // Brackets around the items may be read as a tuple, which is no context manager.
        for mut value in items.flat_map(|it| if it.kind() == "tuple" { it.children().collect() } else { vec![it] }) {
            if value.kind() == "parenthesized_expression" {
                value = value.first().unwrap_or(value);
            }
            let manager = if value.kind() == "as_pattern" { value.first().unwrap_or(value) } else { value };
            let head = self.head(manager);
            may_swallow |= !library::names_a_lock(&head) && !self.library.means(&head, Sense::Propagates);
            implicit &= head != "contextlib.suppress";
            let method = word(if node.has("async") { "__aenter__" } else { "__enter__" });
            self.opaque_binding(value, |manager| Type::Result(manager, method), out);
        }
        // Entering a context runs code, which may change what a guard has seen.
        out.push(self.ir.unsupported(node.span(), &[]));
        let first = self.ir.next_id();
        let body = self.block(node, node.field("body"));
        let handlers = may_swallow.then(|| self.ir.block(node.span(), Vec::new())).into_iter().collect();
        let it = Try { first, body, handlers, otherwise: None, finally: None, implicit };
        out.push(self.ir.add(node.span(), Kind::Try(Box::new(it))));
    }

    fn import(&mut self, node: Syntax, out: &mut Vec<NodeId>) {
        let dotted = |name: &str| name.split_whitespace().collect::<String>();
        let from = node.field("module_name").map(|module| dotted(module.text()));
        if let (Some(module), true) = (&from, node.has("wildcard_import")) {
            self.ir.import_all_of(node.span(), word(module), out);
            for name in library::modelled_names(module) {
                self.imported.insert(word(name), (word(module), Some(word(name))));
                let value = self.ir.add(node.span(), Kind::Import { module: word(module), name: Some(word(name)) });
                let variable = self.ir.declare(name);
                out.push(self.ir.assign(node.span(), variable, value));
            }
        }
        for item in node.fields("name") {
            let (written, alias) = (item.field("name").unwrap_or(item), item.field("alias"));
            let local = alias.or(written.first()).unwrap_or(written);
            let path = if alias.is_some() { dotted(written.text()) } else { local.text().to_owned() };
            let (module, name) = from.as_ref().map_or((word(&path), None), |module| (word(module), Some(word(&path))));
            self.imported.insert(word(local.text()), (module, name));
            let value = self.ir.add(written.span(), Kind::Import { module, name });
            self.bind_name(local, value, None, out);
        }
    }
}
