//! Expressions.

use super::pattern::Binder;
use super::string::identifier;
use super::string::unquote;
use super::{Lowering, bare, is_function, library, undefined};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

impl Lower for Lowering {
    fn builder(&mut self) -> &mut Builder {
        &mut self.ir
    }

    fn expression(&mut self, node: Syntax) -> NodeId {
        let span = node.span();
        match node.kind() {
            "identifier" | "shorthand_property_identifier" | "type_identifier" | "this" => {
                self.ir.name(span, &identifier(node))
            }
            "string" => self.ir.text(span, &unquote(node)),
            "template_string" => self.template(node),
            "null" | "undefined" => self.ir.add(span, Kind::Absent(word(node.kind()))),
            "true" | "false" => self.ir.add(span, Kind::Scalar(Some(word(node.kind())))),
            "number" => {
                let is_plain = node.text().parse::<i32>().is_ok_and(|number| number.to_string() == node.text());
                self.ir.add(span, Kind::Scalar(is_plain.then(|| word(node.text()))))
            }
            "regex" => {
                let is_blank = matches!(node.field_text("pattern"), r"\s" | r"\s+" | " +" | r"^\s+|\s+$");
                self.ir.add(span, Kind::Scalar(is_blank.then(|| word(BLANKS))))
            }
            "meta_property" => self.ir.name(span, node.text()),
            "super" => {
                let receiver = self.ir.name(span, "this");
                self.ir.add(span, Kind::Super(receiver))
            }
            "parenthesized_expression" | "non_null_expression" | "instantiation_expression" => {
                self.or_unknown(node, node.first())
            }
            "as_expression" | "satisfies_expression" | "type_assertion" => self.cast(node),
            "member_expression" | "subscript_expression" | "nested_identifier" => self.member(node),
            "call_expression" if self.is_schema(node) => self.validator(node),
            "call_expression" | "new_expression" => self
                .hook(node)
                .or_else(|| self.component_call(node))
                .or_else(|| self.drizzle(node))
                .unwrap_or_else(|| self.call(node)),
            "object" => self.object(node),
            "array" => self.array(node),
            "ternary_expression" => {
                let [when, then, otherwise] =
                    ["condition", "consequence", "alternative"].map(|it| self.operand(node, it));
                self.ir.choose(span, when, then, otherwise)
            }
            "binary_expression" => self.binary(node),
            "unary_expression" => self.unary(node),
            "sequence_expression" => {
                let steps = self.operands(node);
                self.ir.block(span, steps)
            }
            "await_expression" => {
                let value = self.or_unknown(node, node.first());
                self.ir.add(span, Kind::Await(value))
            }
            "yield_expression" => {
                let mut value = node.first().map(|value| self.expression(value)).unwrap_or_else(|| self.nothing(span));
                if node.has("*") {
                    value = self.ir.view(span, value, Part::Elements);
                }
                self.ir.yield_value(span, value)
            }
            "assignment_expression" => self.assignment(node),
            "augmented_assignment_expression" | "update_expression" => self.augmented(node),
            "arrow_function" | "function_expression" | "generator_function" => self.function_expression(node),
            "class" => self.class_expression(node),
            "jsx_element" | "jsx_self_closing_element" => self.element(node),
            _ => {
                let operands = self.operands(node);
                self.ir.unsupported(span, &operands)
            }
        }
    }
}

impl Lowering {
    fn cast(&mut self, node: Syntax) -> NodeId {
        let (written, target) = match node.kind() {
            "type_assertion" => (node.children().nth(1), node.first().and_then(Syntax::first)),
            _ => (node.first(), node.children().nth(1)),
        };
        let first = self.ir.next_id();
        let value = self.or_unknown(node, written);
        match target.filter(|target| target.text() != "const") {
            Some(target) => {
                let annotation = self.annotation(target);
                self.ir.add(self.ir.span(value), Kind::Typed { value, annotation })
            }
            None => {
                for inner in (first.0..=value.0).map(NodeId) {
                    self.ir.adjust(inner, |object| object.mutability = object.mutability.max(Mutability::Readonly));
                }
                value
            }
        }
    }

    /// The object and the key of a member or subscript.
    pub(super) fn place(&mut self, node: Syntax) -> (NodeId, NodeId, Access) {
        let target = self.operand(node, "object");
        match node.field("property") {
            Some(name) => (target, self.ir.text(name.span(), &identifier(name)), Access::Attribute),
            None => (target, self.in_chain(node, node.field("index")), Access::Property),
        }
    }

    /// An index or argument of `link`. After `?.` it may be skipped, and with it whatever it assigns.
    fn in_chain(&mut self, link: Syntax, operand: Option<Syntax>) -> NodeId {
        let then = self.or_unknown(link, operand);
        let mut chain = std::iter::successors(Some(link), |it| it.first());
        let assigns = |it: Syntax| it.kind().ends_with("assignment_expression") || it.kind() == "update_expression";
        if !chain.any(|it| it.has("?.") || it.has("optional_chain"))
            || !operand.is_some_and(|it| it.descendants().any(assigns))
        {
            return then;
        }
        let when = Some(self.ir.no_text(link.span(), &[]));
        self.ir.branch(self.ir.span(then), vec![Arm { when, then }])
    }

    fn member(&mut self, node: Syntax) -> NodeId {
        let (span, object, property) = (node.span(), node.field_text("object"), node.field_text("property"));
        if let Some(variable) = self.common_export(node) {
            return self.ir.add(span, Kind::Variable(variable));
        }
        if let Some(test) = self.passes_schema(node) {
            return test;
        }
        let (target, key, access) = self.place(node);
        if property == "constructor" && object == "this" {
            return self.ir.add(span, Kind::ClassOf(target));
        }
        let read = self.ir.add(span, Kind::Read { target, key, access, missing: Some(undefined()) });
        if library::is_request_data(object, property) {
            let input = self.ir.unknown(span, Reason::ExternalInput, &[]);
            return self.ir.either(span, &[input, read]);
        }
        if node.has("optional_chain") {
            // `?.` tests its left side. Only that the test exists matters, so nothing runs it.
            self.ir.test(span, Test::IsAbsent, target, None);
        }
        read
    }

    /// The name that a property definition or pattern spells.
    pub(super) fn key(&mut self, node: Syntax) -> NodeId {
        match node.kind() {
            "computed_property_name" => self.or_unknown(node, node.first()),
            "string" | "number" => self.expression(node),
            _ => self.ir.text(node.span(), &identifier(node)),
        }
    }

    fn object(&mut self, node: Syntax) -> NodeId {
        let (mut entries, mut methods, mut setters) = (Vec::new(), Vec::new(), Vec::new());
        for member in node.children() {
            let name = member.field("key").or(member.field("name")).unwrap_or(member);
            if member.kind() == "spread_element" {
                entries.push(Entry::Spread(self.or_unknown(member, member.first())));
                continue;
            }
            let (key, written) = (self.key(name), member.field("value").unwrap_or(member));
            let is_code = member.kind() == "method_definition" || is_function(written);
            let symbol = self.ir.kind(key).literal().filter(|_| is_code).map(|name| self.ir.open_symbol(&name));
            let mut value = match member.kind() {
                "method_definition" => {
                    self.function(member, if member.has("set") { Role::Setter } else { Role::Plain })
                }
                _ => self.expression(written),
            };
            symbol.into_iter().for_each(|outer| self.ir.close_symbol(outer, name.span(), value, Some(member.span())));
            if library::is_ordering(name.text(), written.text()) {
                (key.0..=value.0).for_each(|inner| self.ir.adjust(NodeId(inner), |it| it.defines = true));
            }
            if let Kind::Function(id) = *self.ir.kind(value) {
                methods.push(id);
            }
            if member.kind() == "method_definition" && member.has("set") {
                setters.push(value);
                continue;
            }
            if member.kind() == "method_definition" && member.has("get") {
                value = self.ir.plain_call(member.span(), value, &[]);
            }
            entries.push(match name.text() {
                "__proto__" if member.kind() == "pair" => Entry::Spread(value),
                _ => Entry::Pair { key, value },
            });
        }
        if !setters.is_empty() {
            let unknown = self.ir.unsupported(node.span(), &setters);
            entries.push(Entry::Many(unknown));
        }
        let object = self.ir.object(node.span(), Shape::Record, entries);
        self.ir.adopt(object, &methods);
        object
    }

    fn array(&mut self, node: Syntax) -> NodeId {
        let (mut entries, mut is_filled) = (Vec::new(), false);
        for token in node.tokens() {
            match token.kind() {
                "," if !is_filled => entries.push(Entry::Item(self.nothing(token.span()))),
                "spread_element" => entries.push(Entry::Elements(self.or_unknown(token, token.first()))),
                _ if token.is_named() => entries.push(Entry::Item(self.expression(token))),
                _ => {}
            }
            is_filled = token.is_named();
        }
        self.ir.object(node.span(), Shape::Sequence, entries)
    }

    fn unary(&mut self, node: Syntax) -> NodeId {
        let span = node.span();
        if let Ok(number) = node.text().parse() {
            return self.ir.position(span, number);
        }
        let argument = self.operand(node, "argument");
        match node.field_text("operator") {
            "!" => self.ir.add(span, Kind::Not(argument)),
            "typeof" => self.ir.unknown(span, Reason::ComputedString, &[argument]),
            "void" => {
                let steps = vec![argument, self.nothing(span)];
                self.ir.block(span, steps)
            }
            operator => {
                let mut steps = vec![argument];
                if let (Kind::Read { target, .. }, "delete") = (self.ir.kind(argument), operator) {
                    steps.push(self.ir.add(span, Kind::Disturb(*target)));
                }
                self.ir.no_text(span, &steps)
            }
        }
    }

    fn binary(&mut self, node: Syntax) -> NodeId {
        let (span, operator) = (node.span(), node.field_text("operator"));
        let sides = node.field("left").zip(node.field("right"));
        if let Some(test) = sides.and_then(|(left, right)| self.equality(span, operator, left, right)) {
            return test;
        }
        if let (Some((length, bound)), "<" | "<=" | ">" | ">=") = (sides, operator)
            && length.field_text("property") == "length"
            && !length.has("optional_chain")
        {
            let (subject, bound) = (self.operand(length, "object"), self.expression(bound));
            return self.ir.length_test(span, operator, subject, bound);
        }
        let (left, right) = (self.operand(node, "left"), self.operand(node, "right"));
        match operator {
            "in" => self.ir.test(span, Test::HasKey, left, Some(right)),
            "instanceof" => self.ir.test(span, Test::IsInstance, left, Some(right)),
            _ => self.operator(span, operator, left, right),
        }
    }

    fn operator(&mut self, span: Span, operator: &str, left: NodeId, right: NodeId) -> NodeId {
        match operator {
            "&&" => self.ir.logic(span, Logic::And, left, right),
            "||" => self.ir.logic(span, Logic::Or, left, right),
            "??" => self.ir.logic(span, Logic::Nullish, left, right),
            "+" => self.ir.compute(span, Operation::Add, &[left, right]),
            _ => self.ir.no_text(span, &[left, right]),
        }
    }

    /// A comparison that amounts to a test, or to its negation.
    pub(super) fn equality(&mut self, span: Span, operator: &str, left: Syntax, right: Syntax) -> Option<NodeId> {
        let is_absent = |side: Syntax| matches!(side.kind(), "null" | "undefined");
        let is_typeof = |side: Syntax| side.kind() == "unary_expression" && side.field_text("operator") == "typeof";
        let (left, right) = if is_absent(left) || is_typeof(right) { (right, left) } else { (left, right) };
        let search = left.field("function").filter(|it| it.field_text("property") == "indexOf");
        let sought = left.field("arguments").filter(|it| it.children().count() == 1).and_then(Syntax::first);
        let is_found = match (operator, right.text()) {
            ("!==" | "!=" | ">", "-1") | (">=", "0") => Some(true),
            ("===" | "==", "-1") | ("<", "0") => Some(false),
            _ => None,
        };
        let (test, holds) = match (operator, search.zip(sought).zip(is_found)) {
            (_, Some(((search, sought), holds))) => {
                let (list, sought) = (self.operand(search, "object"), self.expression(sought));
                (self.ir.test(span, Test::Within, sought, Some(list)), holds)
            }
            ("===" | "==" | "!==" | "!=", None) => {
                let subject = if is_typeof(left) && right.kind() == "string" { left.field("argument")? } else { left };
                let subject = self.expression(subject);
                let test = match right.kind() {
                    "string" if is_typeof(left) => match unquote(right).as_str() {
                        "string" => self.ir.test(span, Test::IsText, subject, None),
                        "undefined" => {
                            let nothing = self.nothing(span);
                            self.ir.test(span, Test::Equals, subject, Some(nothing))
                        }
                        _ => self.ir.test(span, Test::IsOther, subject, None),
                    },
                    _ if is_absent(right) && operator.len() == 2 => self.ir.test(span, Test::IsAbsent, subject, None),
                    _ => {
                        let against = self.expression(right);
                        let test = if operator.len() == 2 { Test::Coerced } else { Test::Equals };
                        self.ir.test(span, test, subject, Some(against))
                    }
                };
                // Whatever a lookup finds, the key was there.
                if let Kind::Read { target, key, .. } = *self.ir.kind(subject)
                    && matches!(self.ir.kind(key), Kind::Variable(_))
                    && (right.kind() == "undefined" || is_absent(right) && operator.len() == 2)
                {
                    let has_key = self.ir.test(self.ir.span(subject), Test::HasKey, key, Some(target));
                    let is_present = self.ir.add(span, Kind::Not(test));
                    (self.ir.logic(span, Logic::And, has_key, is_present), operator.starts_with('!'))
                } else {
                    (test, operator.starts_with('='))
                }
            }
            _ => return None,
        };
        Some(if holds { test } else { self.ir.add(span, Kind::Not(test)) })
    }

    fn assignment(&mut self, node: Syntax) -> NodeId {
        let (span, target) = (node.span(), node.field("left").unwrap_or(node));
        let name = target.field("property").unwrap_or(target);
        let is_code = node.field("right").is_some_and(is_function) && name.children().next().is_none();
        let symbol = is_code.then(|| self.ir.open_symbol(name.text()));
        let value = self.operand(node, "right");
        symbol.into_iter().for_each(|outer| self.ir.close_symbol(outer, name.span(), value, Some(span)));
        let mut steps = vec![self.ir.no_text(span, &[value])];
        self.bind(target, value, if node.has("using") { Binder::Lexical } else { Binder::Assign }, &mut steps);
        match steps[..] {
            [_, only] if matches!(self.ir.kind(only), Kind::Assign { .. }) && bare(target).kind() == "identifier" => {
                only
            }
            _ => {
                steps.push(value);
                self.ir.block(span, steps)
            }
        }
    }

    fn augmented(&mut self, node: Syntax) -> NodeId {
        let (span, operator) = (node.span(), node.field_text("operator").trim_end_matches('='));
        let target = node.field("left").or(node.field("argument"));
        let before = self.or_unknown(node, target);
        let operand = node.field("right").map(|right| self.expression(right));
        let is_logical = matches!(operator, "&&" | "||" | "??");
        let value = match operand {
            Some(operand) if is_logical => operand,
            Some(operand) => self.operator(self.ir.span(operand), operator, before, operand),
            None => self.ir.no_text(span, &[before]),
        };
        let read = match self.ir.kind(before) {
            Kind::Typed { value, .. } => *value,
            _ => before,
        };
        let write = match *self.ir.kind(read) {
            Kind::Read { target, key, access, .. } => {
                self.ir.add(span, Kind::Store { target, key: Some(key), value, access })
            }
            Kind::Variable(variable) => self.ir.assign(span, variable, value),
            _ => self.ir.unsupported(span, &[before, value]),
        };
        if is_logical { self.operator(span, operator, before, write) } else { write }
    }

    pub(super) fn call(&mut self, node: Syntax) -> NodeId {
        let span = node.span();
        let function = node.field("function").or(node.field("constructor")).unwrap_or(node);
        let list = node.field("arguments");
        let written: Vec<Syntax> = list.into_iter().flat_map(Syntax::children).collect();
        let method = Some(bare(function)).filter(|it| it.kind() == "member_expression");
        if let Some(test) = method.and_then(|method| self.search(span, method, &written)) {
            return test;
        }
        let callee = match (function.kind(), &written[..]) {
            ("import", [specifier, ..]) if specifier.kind() == "string" => {
                return self.ir.add(span, Kind::Import { module: word(&unquote(*specifier)), name: None });
            }
            ("call_expression" | "new_expression", _) if function.span() == span => {
                return self.ir.unsupported(span, &[]);
            }
            ("super", _) => {
                let (target, key) = (self.expression(function), self.ir.text(function.span(), "constructor"));
                self.ir.add(function.span(), Kind::Read { target, key, access: Access::Attribute, missing: None })
            }
            _ => self.expression(function),
        };
        let position = |value| Argument { passing: Passing::Position, value };
        let (mut arguments, first) = (Vec::new(), written.first().map(|first| first.kind()));
        let template = list.filter(|it| it.kind() == "template_string");
        arguments.extend(template.into_iter().flat_map(|it| self.tagged(it)).map(position));
        for argument in written.into_iter().filter(|_| template.is_none()) {
            match argument.kind() {
                "spread_element" => {
                    arguments
                        .push(Argument { passing: Passing::Elements, value: self.in_chain(node, argument.first()) });
                }
                _ => arguments.push(position(self.in_chain(node, Some(argument)))),
            }
        }
        let name = self.qualified(function).unwrap_or_default();
        let known = match self.library.function(&name) {
            Some(meaning) => Some((Trigger::Function(word(&name)), meaning)),
            None => (method.filter(|_| node.kind() == "call_expression"))
                .and_then(|method| self.library.method(method.field_text("property")))
                .map(|meaning| (Trigger::Method, meaning)),
        };
        // The model of `call` and `bind` leaves the receiver as it is.
        let changes_receiver = !matches!(first, Some("this" | "null" | "undefined"));
        let known = known.filter(|known| {
            !changes_receiver || !matches!(known, (Trigger::Method, Meaning::Invoke(_) | Meaning::Bind))
        });
        let call = self.ir.call(span, callee, arguments, known, undefined());
        self.apply_types(call, node.field("type_arguments"));
        if node.has("?.") || node.has("optional_chain") {
            self.ir.test(span, Test::IsAbsent, callee, None);
        }
        if node.kind() == "new_expression" {
            self.ir.mark_construction(call);
        }
        call
    }

    /// `schema.safeParse(value).success`, which tests that the schema allows the value.
    fn passes_schema(&mut self, node: Syntax) -> Option<NodeId> {
        let call = node.field("object").filter(|_| node.field_text("property") == "success")?;
        let (method, span) = (call.field("function")?, node.span());
        let value = call.field("arguments")?.first().filter(|it| is_path(*it))?;
        (self.library.method(method.field_text("property")) == Some(Meaning::Validate { wraps: true })).then_some(())?;
        let (schema, subject) = (self.operand(method, "object"), self.expression(value));
        let value = self.ir.unknown(span, Reason::ExternalInput, &[]);
        let allowed = self.ir.add(span, Kind::Validate { schema, value });
        let list = self.ir.tuple(span, vec![Entry::Many(allowed)]);
        Some(self.ir.test(span, Test::Within, subject, Some(list)))
    }

    /// `list.some((item) => item === value)`, which is how typed code spells `includes`.
    fn search(&mut self, span: Span, method: Syntax, arguments: &[Syntax]) -> Option<NodeId> {
        let [callback] = arguments else { return None };
        if method.field_text("property") != "some" || callback.kind() != "arrow_function" {
            return None;
        }
        let listed = callback.field("parameters").filter(|list| list.children().count() == 1);
        let item = callback.field("parameter").or_else(|| listed?.first()?.field("pattern"))?.text();
        let body = callback.field("body").filter(|body| body.field_text("operator") == "===")?;
        let (left, right) = (body.field("left")?, body.field("right")?);
        let sought = if left.text() == item { right } else { Some(left).filter(|_| right.text() == item)? };
        if !is_path(sought) || vocable_ir::words_in(sought.text()).any(|(_, name)| name == item) {
            return None;
        }
        let (list, sought) = (self.operand(method, "object"), self.expression(sought));
        Some(self.ir.test(span, Test::Within, sought, Some(list)))
    }
}

/// Whether reading `node` again gives the same and changes nothing.
pub(super) fn is_path(node: Syntax) -> bool {
    let node = bare(node);
    match node.kind() {
        "identifier" | "shorthand_property_identifier" | "this" => true,
        "member_expression" => node.field("object").is_some_and(is_path),
        "subscript_expression" => {
            node.field("object").is_some_and(is_path) && node.field("index").is_some_and(|it| it.kind() == "string")
        }
        _ => false,
    }
}
