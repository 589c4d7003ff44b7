//! Expressions.

use super::namespace::is_namespace;
use super::{Lowering, library, none};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

/// Each clause of a comprehension is inside the one before.
const MAX_CLAUSES: usize = 100;

impl Lower for Lowering {
    fn builder(&mut self) -> &mut Builder {
        &mut self.ir
    }

    fn expression(&mut self, node: Syntax) -> NodeId {
        let span = node.span();
        match node.kind() {
            "identifier" => self.ir.name(span, node.text()),
            "string" | "concatenated_string" => self.string(node),
            "none" => self.nothing(span),
            "true" | "false" => self.ir.add(span, Kind::Scalar(Some(word(node.text())))),
            "integer" => self.ir.add(span, Kind::Scalar(node.text().parse::<i64>().ok().map(|n| word(&n.to_string())))),
            "float" | "ellipsis" => self.ir.add(span, Kind::Scalar(None)),
            "parenthesized_expression" => self.or_unknown(node, node.first()),
            "attribute" | "call" if is_namespace(node) => self.exposed(node),
            "attribute" => self.attribute(node),
            "subscript" => self.subscript(node),
            "call" => self.call(node),
            "tuple" if let Some(pair) = self.column_pair(node) => pair,
            "list" | "set" | "tuple" | "expression_list" | "pattern_list" => self.sequence(node),
            "dictionary" => {
                let entries: Vec<Entry> = node.children().map(|entry| self.entry(entry)).collect();
                let tests: Vec<NodeId> =
                    entries.iter().filter_map(|it| self.keyed_lookup(it.key()?, it.value())).collect();
                let mapping = self.ir.object(span, Shape::Mapping, entries);
                if tests.is_empty() { mapping } else { self.ir.block(span, [tests, vec![mapping]].concat()) }
            }
            "list_comprehension" | "set_comprehension" | "dictionary_comprehension" => self.comprehension(node),
            "generator_expression" => self.lazy_comprehension(node),
            "conditional_expression" => self.conditional(node),
            "boolean_operator" => {
                let operator = if node.field_text("operator") == "and" { Logic::And } else { Logic::Or };
                let (left, right) = (self.operand(node, "left"), self.operand(node, "right"));
                self.ir.logic(span, operator, left, right)
            }
            "not_operator" => {
                let argument = self.operand(node, "argument");
                self.ir.add(span, Kind::Not(argument))
            }
            "comparison_operator" => self.comparison(node),
            "binary_operator" => {
                let (left, right) = (self.operand(node, "left"), self.operand(node, "right"));
                self.binary(span, node.field_text("operator"), left, right)
            }
            "unary_operator" => match node.text().parse() {
                Ok(number) => self.ir.position(span, number),
                Err(_) => {
                    let argument = self.operand(node, "argument");
                    self.ir.no_text(span, &[argument])
                }
            },
            "named_expression" => {
                let value = self.operand(node, "value");
                self.walrus(span, node, value)
            }
            "lambda" => self.lambda(node),
            "await" => {
                let value = self.or_unknown(node, node.first());
                self.ir.add(span, Kind::Await(value))
            }
            "yield" => {
                let mut value = node.first().map(|value| self.expression(value)).unwrap_or_else(|| self.nothing(span));
                if node.has("from") {
                    value = self.ir.view(span, value, Part::Elements);
                }
                self.ir.yield_value(span, value)
            }
            "slice" => {
                let bounds = self.operands(node);
                self.ir.no_text(span, &bounds)
            }
            _ => {
                let operands = self.operands(node);
                self.ir.unsupported(span, &operands)
            }
        }
    }
}

impl Lowering {
    fn walrus(&mut self, span: Span, node: Syntax, value: NodeId) -> NodeId {
        let variable = self.ir.declare_hoisted(node.field_text("name"));
        self.ir.assign(span, variable, value)
    }

    fn conditional(&mut self, node: Syntax) -> NodeId {
        let [then, when, otherwise] = [0, 1, 2].map(|position| node.children().nth(position));
        // The grammar ends `x := a if b else c` after `a`.
        let walrus = then.filter(|then| then.kind() == "named_expression");
        let when = self.or_unknown(node, when);
        let then = walrus.map_or(then, |walrus| walrus.field("value"));
        let span = Span { start: then.unwrap_or(node).span().start, ..node.span() };
        let then = self.or_unknown(node, then);
        let otherwise = self.or_unknown(node, otherwise);
        let chosen = self.ir.choose(span, when, then, otherwise);
        walrus.map_or(chosen, |walrus| self.walrus(node.span(), walrus, chosen))
    }

    pub(super) fn attribute(&mut self, node: Syntax) -> NodeId {
        let (span, name) = (node.span(), node.field_text("attribute"));
        let target = self.container(node, node.field("object"));
        match name {
            "__class__" => self.ir.add(span, Kind::ClassOf(target)),
            "__dict__" | "__members__" => self.ir.either(span, &[target]),
            _ if node.field_text("object").trim_start_matches("self.") == "request"
                && library::is_request_data(name) =>
            {
                let read = self.member(span, target, node.field("attribute").unwrap_or(node));
                let input = self.ir.unknown(span, Reason::ExternalInput, &[]);
                self.ir.either(span, &[input, read])
            }
            _ => self.member(span, target, node.field("attribute").unwrap_or(node)),
        }
    }

    pub(super) fn member(&mut self, span: Span, target: NodeId, name: Syntax) -> NodeId {
        let key = self.ir.text(name.span(), name.text());
        self.ir.add(span, Kind::Read { target, key, access: Access::Attribute, missing: None })
    }

    /// The key of a subscript, and whether it is an attribute's name after all.
    pub(super) fn subscript_key(&mut self, node: Syntax) -> (NodeId, Access) {
        let keys: Vec<NodeId> = node.fields("subscript").map(|key| self.expression(key)).collect();
        let key = match keys[..] {
            [key] if !node.has(",") => key,
            _ => self.ir.tuple(node.span(), keys.into_iter().map(Entry::Item).collect()),
        };
        (key, self.keys_of(node.field("value")))
    }

    fn subscript(&mut self, node: Syntax) -> NodeId {
        let span = node.span();
        let target = self.container(node, node.field("value"));
        if node.field("value").and_then(|it| self.qualified(it)).is_some_and(|name| name == "sys.modules") {
            let name = node.field("subscript").unwrap_or(node);
            match name.child("string_content") {
                Some(module) => return self.ir.add(span, Kind::Import { module: word(module.text()), name: None }),
                None if name.text() == "__name__" => return self.ir.add(span, Kind::ThisModule),
                None => {}
            }
        }
        if let Some(slice) = node.child("slice") {
            let mut operands = vec![target, self.nothing(span)];
            for token in slice.tokens() {
                match token.kind() {
                    ":" => operands.push(self.nothing(span)),
                    _ => *operands.last_mut().expect("it starts with two") = self.expression(token),
                }
            }
            let otherwise = self.ir.compute(span, Operation::Slice, &operands);
            return self.ir.slice(span, target, otherwise);
        }
        let (key, access) = self.subscript_key(node);
        self.ir.add(span, Kind::Read { target, key, access, missing: None })
    }

    fn sequence(&mut self, node: Syntax) -> NodeId {
        let entry = |child: Syntax| match child.kind() {
            "list_splat" | "parenthesized_list_splat" => Entry::Elements(self.or_unknown(child, child.first())),
            _ => Entry::Item(self.expression(child)),
        };
        let entries = node.children().map(entry).collect();
        match node.kind() {
            "list" => self.ir.object(node.span(), Shape::Sequence, entries),
            // A set has no positions, so it is a sequence of whatever the written one holds.
            "set" => {
                let written = self.ir.tuple(node.span(), entries);
                self.ir.object(node.span(), Shape::Sequence, vec![Entry::Elements(written)])
            }
            _ => self.ir.tuple(node.span(), entries),
        }
    }

    fn entry(&mut self, node: Syntax) -> Entry {
        match node.kind() {
            "pair" => {
                let key = self.column_key(node).unwrap_or_else(|| self.operand(node, "key"));
                Entry::Pair { key, value: self.operand(node, "value") }
            }
            _ => Entry::Spread(self.container(node, node.first())),
        }
    }

    fn comparison(&mut self, node: Syntax) -> NodeId {
        let span = node.span();
        let operator = node.field_text("operators");
        if let ([length, bound], "<" | "<=" | ">" | ">=") = (&node.children().collect::<Vec<_>>()[..], operator)
            && length.kind() == "call"
            && self.head(*length) == "len"
            && let Some(subject) =
                length.field("arguments").filter(|it| it.kind() == "argument_list").and_then(Syntax::first)
        {
            let (subject, bound) = (self.expression(subject), self.expression(*bound));
            return self.ir.length_test(span, operator, subject, bound);
        }
        let operands = self.operands(node);
        let mut tests = Vec::new();
        for (pair, operator) in operands.windows(2).zip(node.fields("operators")) {
            let test = match operator.kind() {
                "==" | "is" | "!=" | "is not" if matches!(self.ir.kind(pair[1]), Kind::Absent(_)) => {
                    self.ir.test(span, Test::IsAbsent, pair[0], None)
                }
                "==" | "!=" => self.ir.test(span, Test::Equals, pair[0], Some(pair[1])),
                "is" | "is not" => self.ir.test(span, Test::Identical, pair[0], Some(pair[1])),
                "in" | "not in" => self.ir.test(span, Test::Within, pair[0], Some(pair[1])),
                _ => self.ir.no_text(span, pair),
            };
            let negated = matches!(operator.kind(), "!=" | "is not" | "not in");
            tests.push(if negated { self.ir.add(span, Kind::Not(test)) } else { test });
        }
        let all = tests.into_iter().reduce(|left, right| self.ir.logic(span, Logic::And, left, right));
        all.unwrap_or_else(|| self.ir.no_text(span, &operands))
    }

    pub(super) fn binary(&mut self, span: Span, operator: &str, left: NodeId, right: NodeId) -> NodeId {
        let (operands, in_place, operator) = ([left, right], operator.ends_with('='), operator.trim_end_matches('='));
        let is_constant = |node| matches!(self.ir.kind(node), Kind::Text(_) | Kind::Scalar(_));
        // A list takes a string's characters by `+=`, though not by `+`.
        let may_extend = in_place && matches!(self.ir.kind(right), Kind::Text(_));
        let (otherwise, entries) = match operator {
            "%" => {
                let values = self.ir.items_of(right).unwrap_or_else(|| vec![right]);
                return self.ir.compute(span, Operation::FillInOrder, &[&[left], &values[..]].concat());
            }
            "+" if !may_extend && operands.into_iter().any(is_constant) => {
                return self.ir.compute(span, Operation::Add, &operands);
            }
            "-" | "/" | "//" | "**" if matches!(self.ir.kind(right), Kind::Scalar(_)) => {
                return self.ir.no_text(span, &operands);
            }
            "+" => (self.ir.compute(span, Operation::Add, &operands), operands.map(Entry::Elements).to_vec()),
            "|" => (self.ir.unknown(span, Reason::Unsupported, &[]), operands.map(Entry::Elements).to_vec()),
            "-" | "&" => {
                let some = self.ir.compared(span, left, right, operator == "&");
                (self.ir.unknown(span, Reason::Unsupported, &[]), vec![Entry::Many(some)])
            }
            "^" | "*" => {
                let entries = operands.map(|source| Entry::Many(self.ir.view(span, source, Part::Elements))).to_vec();
                (self.ir.unknown(span, Reason::Unsupported, &[]), entries)
            }
            _ => return self.ir.unknown(span, Reason::Unsupported, &operands),
        };
        let sequence = self.ir.object(span, Shape::Sequence, entries);
        let mapping =
            (operator == "|").then(|| self.ir.object(span, Shape::Mapping, operands.map(Entry::Spread).to_vec()));
        self.ir.add(span, Kind::Overloaded(Box::new(Overloaded { operands, otherwise, sequence, mapping, in_place })))
    }

    pub(super) fn call(&mut self, node: Syntax) -> NodeId {
        let span = node.span();
        let function = node.field("function");
        let name = function.and_then(|function| self.qualified(function)).unwrap_or_default();
        if name == "super"
            && let Some(receiver) = self.receiver(span)
        {
            return self.ir.add(span, Kind::Super(receiver));
        }
        if let Some(class) = self.class_made_by(node, &name) {
            return class;
        }
        if let Some(query) = self.query(node, &name) {
            return query;
        }
        let callee = match function {
            Some(method) if method.kind() == "attribute" && method.field_text("attribute") == "json" => {
                let target = self.operand(method, "object");
                self.member(method.span(), target, method.field("attribute").unwrap_or(method))
            }
            _ => self.or_unknown(node, function),
        };
        let method = function.filter(|it| it.kind() == "attribute").map(|it| it.field_text("attribute"));
        let known = match self.library.function(&name) {
            _ if self.gives_globals(node, &name) => Some((Trigger::Function(word(&name)), Meaning::ThisModule)),
            Some(Meaning::Is(_)) if node.field_text("arguments").ends_with(", str)") => {
                Some((Trigger::Function(word(&name)), Meaning::Is(Test::IsText)))
            }
            Some(Meaning::Is(_)) if library::names_sequences(node.field_text("arguments")) => {
                Some((Trigger::Function(word(&name)), Meaning::Is(Test::IsSequence)))
            }
            Some(Meaning::Configure) => Some((Trigger::Unscanned, Meaning::Configure)),
            Some(meaning) => Some((Trigger::Function(word(&name)), meaning)),
            None if name.ends_with("parser.error") => Some((Trigger::Method, Meaning::Exit)),
            None => method.and_then(|name| {
                Some((Trigger::Method, self.library.method(name)?.keyed_by(self.keys_of(function?.field("object")))))
            }),
        };
        let senses = self.library.method_senses(method.unwrap_or_default());
        let (is_negated, writes_rows) = (senses.contains(&Sense::Negated), senses.contains(&Sense::Writes));
        let wrote_rows = std::mem::replace(&mut self.writes_rows, writes_rows);
        // A library call uses up a generator at once. Anything else may keep it for later.
        let is_eager =
            name != "iter" && known.is_some_and(|(_, meaning)| !matches!(meaning, Meaning::Same(_) | Meaning::Add(_)));
        let takes_factory = matches!(known, Some((_, Meaning::FieldDefault | Meaning::Defaulting)));
        let arguments = match node.field("arguments") {
            Some(list) if list.kind() == "argument_list" => list
                .children()
                .map(|it| {
                    takes_factory.then(|| self.factory(it)).flatten().unwrap_or_else(|| self.argument(it, is_eager))
                })
                .collect(),
            only => only.into_iter().map(|it| self.argument(it, is_eager)).collect(),
        };
        let call = self.ir.call(span, callee, arguments, known, none());
        self.writes_rows = wrote_rows;
        if self.library.means(&name, Sense::Casts)
            && let Some(written) = node.field("arguments").and_then(Syntax::first)
        {
            let annotation = self.annotation(written);
            return self.ir.add(span, Kind::Typed { value: call, annotation });
        }
        if is_negated { self.ir.add(span, Kind::Not(call)) } else { call }
    }

    /// An argument such as `default_factory=list`, as a function that makes an empty one.
    fn factory(&mut self, node: Syntax) -> Option<Argument> {
        let (name, span) = (node.field("value").unwrap_or(node), node.span());
        let shape = match name.text() {
            "list" | "set" | "tuple" | "frozenset" => Shape::Sequence,
            "dict" => Shape::Mapping,
            _ => return None,
        };
        self.ir.open_function("", None);
        let empty = self.ir.object(span, shape, Vec::new());
        let body = vec![self.ir.add(span, Kind::Return(empty))];
        let value = self.ir.close_function(span, body, none());
        let keyword = node.field("name").map(|name| self.ir.text(name.span(), name.text()));
        Some(Argument { passing: keyword.map_or(Passing::Position, Passing::Keyword), value })
    }

    pub(super) fn argument(&mut self, node: Syntax, is_eager: bool) -> Argument {
        let (passing, value) = match node.kind() {
            "keyword_argument" => {
                let name = node.field("name").unwrap_or(node);
                (Passing::Keyword(self.ir.text(name.span(), name.text())), self.operand(node, "value"))
            }
            "list_splat" => (Passing::Elements, self.or_unknown(node, node.first())),
            "dictionary_splat" => (Passing::Keywords, self.container(node, node.first())),
            "generator_expression" if is_eager => (Passing::Position, self.comprehension(node)),
            _ => (Passing::Position, self.expression(node)),
        };
        Argument { passing, value }
    }

    fn comprehension(&mut self, node: Syntax) -> NodeId {
        let mut entry = None;
        let loops = self.clauses(node, &mut |this, body| {
            let made = match body.kind() {
                "pair" => this.entry(body),
                _ => Entry::Many(this.expression(body)),
            };
            entry = Some(made);
            let parts: Vec<NodeId> = made.key().into_iter().chain([made.value()]).collect();
            this.ir.no_text(body.span(), &parts)
        });
        let shape = if node.kind() == "dictionary_comprehension" { Shape::Mapping } else { Shape::Sequence };
        let result = self.ir.object(node.span(), shape, entry.into_iter().collect());
        self.ir.block(node.span(), vec![loops, result])
    }

    /// A generator expression reads its variables when it is consumed, as a closure does.
    fn lazy_comprehension(&mut self, node: Syntax) -> NodeId {
        if self.ir.scope_kind() == ScopeKind::Class || node.text().contains(":=") {
            return self.comprehension(node);
        }
        self.ir.open_function("", None);
        let loops = self.clauses(node, &mut |this, body| {
            let value = this.expression(body);
            this.ir.yield_value(body.span(), value)
        });
        let function = self.ir.close_function(node.span(), vec![loops], none());
        self.ir.plain_call(node.span(), function, &[])
    }

    fn clauses(&mut self, node: Syntax, body: &mut dyn FnMut(&mut Self, Syntax) -> NodeId) -> NodeId {
        let clauses: Vec<Syntax> = node.children().filter(|child| child.role() != "body").collect();
        if clauses.len() > MAX_CLAUSES {
            let hole = self.ir.hole(node.span(), vec![node.span()], "it is nested too deeply", node.source());
            let steps = vec![hole, body(self, node.field("body").unwrap_or(node))];
            return self.ir.block(node.span(), steps);
        }
        self.nest(node, &clauses, true, body)
    }

    fn nest(
        &mut self,
        node: Syntax,
        clauses: &[Syntax],
        is_first: bool,
        body: &mut dyn FnMut(&mut Self, Syntax) -> NodeId,
    ) -> NodeId {
        let Some((clause, rest)) = clauses.split_first() else {
            return body(self, node.field("body").unwrap_or(node.first().unwrap_or(node)));
        };
        if clause.kind() != "for_in_clause" {
            let when = Some(self.or_unknown(*clause, clause.first()));
            let then = self.nest(node, rest, false, body);
            return self.ir.branch(clause.span(), vec![Arm { when, then }]);
        }
        // The first iterable belongs to the scope outside.
        let mut steps = Vec::new();
        let walk = self.iterable(*clause, &mut steps);
        if is_first {
            self.ir.enter(ScopeKind::Loop);
        }
        let first = self.ir.next_id();
        let mut turn = Vec::new();
        self.bind_element(*clause, walk, &mut turn);
        turn.push(self.nest(node, rest, false, body));
        if is_first {
            self.ir.leave();
        }
        let turn = self.ir.block(clause.span(), turn);
        let repeated = self.ir.repeat(clause.span(), first, turn);
        steps.push(self.ir.add(clause.span(), Kind::Loop(Box::new(repeated))));
        self.ir.block(clause.span(), steps)
    }
}
