//! The Python that revisions use to put their names, lists and SQL together.

use super::statement::Run;
use super::value::{Arguments, UNKNOWN, Value};
use crate::python::unescape;
use crate::syntax::Syntax;

impl<'t> Run<'t, '_> {
    pub fn part(&mut self, node: Syntax<'t>, field: &'static str) -> Value<'t> {
        node.field(field).map_or(Value::Unknown, |it| self.evaluate(it))
    }

    fn each(&mut self, node: Syntax<'t>) -> Vec<Value<'t>> {
        node.children().map(|it| self.evaluate(it)).collect()
    }

    pub fn evaluate(&mut self, node: Syntax<'t>) -> Value<'t> {
        match node.kind() {
            _ if !self.afford(1) => Value::Unknown,
            "identifier" => self.variable(node.text()).cloned().unwrap_or_else(|| Value::Name(node.text().into())),
            "none" => Value::None,
            "true" | "false" => Value::Bool(node.kind() == "true"),
            "integer" | "float" => Value::Other,
            "string" => self.string(node),
            "concatenated_string" => Value::text(&self.each(node).iter().map(Value::shown).collect::<String>()),
            "parenthesized_expression" | "await" => node.first().map_or(Value::Unknown, |it| self.evaluate(it)),
            "list" | "tuple" | "set" | "expression_list" => Value::list(self.arguments(node).listed),
            "dictionary" if node.children().all(|it| it.kind() == "pair") => {
                Value::Map(node.children().map(|it| (self.part(it, "key"), self.part(it, "value"))).collect())
            }
            "list_comprehension" | "set_comprehension" | "generator_expression" => {
                let (clauses, mut items) = (Vec::from_iter(node.children().skip(1)), Vec::new());
                self.comprehension(node, &clauses, &mut items).map_or_else(|lost| lost, |()| Value::list(items))
            }
            "dictionary_comprehension" => {
                let (clauses, mut pairs) = (Vec::from_iter(node.children().skip(1)), Vec::new());
                let entry =
                    |pair: &Value<'t>| pair.items().and_then(|it| Some((it.first()?.clone(), it.get(1)?.clone())));
                self.comprehension(node, &clauses, &mut pairs)
                    .map_or_else(|lost| lost, |()| Value::Map(pairs.iter().filter_map(entry).collect()))
            }
            "pair" => Value::list(self.each(node)),
            "lambda" => Value::Function(node),
            "assignment" | "augmented_assignment" if let Some(target) = node.field("left") => {
                let value = if node.kind() == "assignment" { self.part(node, "right") } else { self.binary(node) };
                self.bind(target, value.clone());
                value
            }
            "attribute" => {
                let holder = self.part(node, "object");
                self.attribute(&holder, node.field_text("attribute"))
            }
            "subscript" => {
                let (holder, key) = (self.part(node, "value"), self.part(node, "subscript"));
                let item = || holder.items()?.get(node.field_text("subscript").parse::<usize>().ok()?).cloned();
                key.known().and_then(|it| holder.get(&it)).or_else(item).unwrap_or(Value::derived([&holder, &key]))
            }
            "call" => self.call(node),
            "binary_operator" => self.binary(node),
            "comparison_operator" => self.comparison(node),
            "not_operator" => {
                let operand = self.part(node, "argument");
                operand.truth().map_or(Value::derived([&operand]), |it| Value::Bool(!it))
            }
            "boolean_operator" => {
                let (left, stops_at) = (self.part(node, "left"), node.field_text("operator") == "or");
                if left.truth() == Some(stops_at) {
                    return left;
                }
                let right = self.part(node, "right");
                if left.truth().is_some() || matches!(right, Value::Bool(it) if it == stops_at) {
                    right
                } else {
                    Value::derived([&left, &right])
                }
            }
            "conditional_expression" if let [then, when, otherwise] = node.children().collect::<Vec<_>>()[..] => {
                let condition = self.evaluate(when);
                condition
                    .truth()
                    .map_or(Value::derived([&condition]), |it| self.evaluate(if it { then } else { otherwise }))
            }
            _ => Value::derived(&self.each(node)),
        }
    }

    fn string(&mut self, node: Syntax<'t>) -> Value<'t> {
        let (prefix, mut text) = (node.first().map_or("", Syntax::text).to_lowercase(), String::new());
        for piece in node.children() {
            match piece.kind() {
                "string_start" | "string_end" => {}
                "interpolation" => {
                    let value = self.part(piece, "expression");
                    text += &if piece.field_text("type_conversion") == "!r" { value.quoted() } else { value.shown() };
                }
                _ if unescape(piece.text(), prefix.contains('r'), prefix.contains('f'), &mut text).is_some() => {}
                _ => text += UNKNOWN,
            }
        }
        Value::text(&text)
    }

    /// An error is what kept it from being worked out.
    fn comprehension(
        &mut self,
        node: Syntax<'t>,
        clauses: &[Syntax<'t>],
        items: &mut Vec<Value<'t>>,
    ) -> Result<(), Value<'t>> {
        let Some((clause, rest)) = clauses.split_first().filter(|_| self.afford(clauses.len())) else {
            items.push(self.part(node, "body"));
            return Ok(());
        };
        let Some(target) = clause.field("left") else {
            let condition = clause.first().map_or(Value::Unknown, |it| self.evaluate(it));
            return if condition.truth().ok_or(condition)? { self.comprehension(node, rest, items) } else { Ok(()) };
        };
        let walked = self.part(*clause, "right");
        walked.items().ok_or(Value::derived([&walked]))?.into_iter().try_for_each(|item| {
            self.bind(target, item);
            self.comprehension(node, rest, items)
        })
    }

    fn binary(&mut self, node: Syntax<'t>) -> Value<'t> {
        let (left, right) = (self.part(node, "left"), self.part(node, "right"));
        match (node.field_text("operator").trim_end_matches('='), &left, &right) {
            ("+" | "|", Value::List(one), Value::List(other)) => Value::list([&one[..], other].concat()),
            ("-", Value::List(all), Value::List(some)) if all.iter().chain(&**some).all(|it| it.known().is_some()) => {
                Value::list(
                    all.iter().filter(|it| some.iter().all(|other| it.equals(other) == Some(false))).cloned().collect(),
                )
            }
            ("+", Value::Text(_), _) | ("+", _, Value::Text(_)) => Value::text(&(left.shown() + &right.shown())),
            ("%", Value::Text(template), _) => {
                let mut values = right.items().unwrap_or(vec![right.clone()]).into_iter();
                let mut next = || values.next().map_or(UNKNOWN.to_owned(), |it| it.shown());
                let filled: String = template
                    .split_inclusive("%s")
                    .map(|it| it.strip_suffix("%s").map_or(it.to_owned(), |it| it.to_owned() + &next()))
                    .collect();
                Value::text(&filled.replace("%(", UNKNOWN).replace("%r", UNKNOWN))
            }
            _ => Value::derived([&left, &right]),
        }
    }

    fn comparison(&mut self, node: Syntax<'t>) -> Value<'t> {
        let (operands, operator) = (self.each(node), node.field("operators").map_or("", Syntax::kind));
        let holds = match (operator, &operands[..]) {
            ("==" | "!=" | "is" | "is not", [left, right]) => left.equals(right),
            ("in" | "not in", [part, Value::Text(whole)]) => part.known().map(|it| whole.contains(&it)),
            ("in" | "not in", [item, list]) => {
                list.items().and_then(|all| all.iter().try_fold(false, |found, it| Some(found || it.equals(item)?)))
            }
            _ => None,
        };
        holds.map_or(Value::derived(&operands), |it| Value::Bool(it != matches!(operator, "!=" | "is not" | "not in")))
    }

    fn arguments(&mut self, list: Syntax<'t>) -> Arguments<'t> {
        let mut all = Arguments::default();
        for node in list.children() {
            match (node.kind(), node.first()) {
                ("keyword_argument", _) => {
                    all.named.push((node.field_text("name").to_owned(), self.part(node, "value")))
                }
                ("list_splat", Some(inner)) => {
                    all.listed.extend(self.evaluate(inner).items().unwrap_or(vec![Value::Unknown]))
                }
                ("dictionary_splat", Some(inner)) => {
                    if let Value::Map(entries) = self.evaluate(inner) {
                        all.named.extend(entries.iter().map(|(name, value)| (name.shown(), value.clone())));
                    }
                }
                _ => all.listed.push(self.evaluate(node)),
            }
        }
        all
    }

    fn call(&mut self, node: Syntax<'t>) -> Value<'t> {
        let Some((function, list)) = node.field("function").zip(node.field("arguments")) else { return Value::Unknown };
        let receiver = function.field("object").filter(|_| function.kind() == "attribute");
        let (callee, method) = (self.evaluate(receiver.unwrap_or(function)), function.field_text("attribute"));
        let arguments = match list.kind() {
            "argument_list" => self.arguments(list),
            _ => Arguments { listed: vec![self.evaluate(list)], named: Vec::new() },
        };
        let (at, first) = (self.document.mark(node.span()), arguments.listed.first().unwrap_or(&Value::None));
        match (&callee, method) {
            (Value::Function(function), "") => self.invoke(*function, &arguments),
            (Value::Name(name), "") => built_in(name, first).unwrap_or_else(|| self.library(name, &arguments, &at)),
            (Value::Name(module), _) => {
                let name = format!("{module}.{method}");
                built_in(&name, first).unwrap_or_else(|| self.library(&name, &arguments, &at))
            }
            (Value::List(items), "append" | "add" | "extend") => {
                let added = if method == "extend" { first.items() } else { Some(vec![first.clone()]) };
                let grown = added.map_or(Value::derived([first]), |it| Value::list([&items[..], &it].concat()));
                self.set(function.field_text("object"), grown);
                Value::None
            }
            (Value::List(_) | Value::Map(_), "remove" | "discard" | "pop" | "insert" | "update" | "clear") => {
                self.set(function.field_text("object"), Value::Inspected);
                Value::Inspected
            }
            (Value::Text(text), _) => of_text(text, method, &arguments),
            (Value::Map(entries), "items") => {
                Value::List(entries.iter().map(|it| Value::list(vec![it.0.clone(), it.1.clone()])).collect())
            }
            (Value::Map(entries), "values") => Value::List(entries.iter().map(|it| it.1.clone()).collect()),
            (Value::Map(_), "keys") => callee.items().map_or(Value::Unknown, Value::list),
            (Value::Map(_), "get") => first.known().and_then(|it| callee.get(&it)).unwrap_or(Value::Inspected),
            _ => self.method(&callee, method, &arguments, &at),
        }
    }
}

fn built_in<'t>(name: &str, first: &Value<'t>) -> Option<Value<'t>> {
    Some(match (name, first) {
        ("list" | "tuple" | "set" | "frozenset" | "sorted", Value::None) => Value::list(Vec::new()),
        ("list" | "tuple" | "set" | "frozenset" | "sorted", _) => Value::list(first.items()?),
        ("str" | "textwrap.dedent", Value::Text(_)) => first.clone(),
        ("repr", Value::Text(_)) => Value::text(&first.quoted()),
        ("bool", _) => Value::Bool(first.truth()?),
        ("any" | "all", _) => {
            let (items, sought) = (first.items()?, name == "any");
            let truths: Option<Vec<bool>> = items.iter().map(Value::truth).collect();
            truths.map_or(Value::derived(&items), |it| Value::Bool(it.contains(&sought) == sought))
        }
        _ => return None,
    })
}

fn of_text<'t>(text: &str, method: &str, arguments: &Arguments<'t>) -> Value<'t> {
    let known = |position: usize| arguments.listed.get(position)?.known();
    let joined = |items: Vec<Value>| items.iter().map(Value::shown).collect::<Vec<_>>().join(text);
    let filled = || {
        let (mut pieces, mut next) = (text.split('{'), 0..);
        let start = pieces.next()?.to_owned();
        pieces.try_fold(start, |filled, piece| {
            let (name, after) = piece.split_once('}')?;
            let position = if name.is_empty() { next.next() } else { name.parse().ok() };
            Some(
                filled
                    + &arguments.get(position.unwrap_or(usize::MAX), name).map_or(UNKNOWN.to_owned(), Value::shown)
                    + after,
            )
        })
    };
    let made = match method {
        "startswith" => return known(0).map_or(Value::Unknown, |it| Value::Bool(text.starts_with(&it))),
        "join" => arguments.listed.first().and_then(Value::items).map(joined),
        "format" => filled(),
        "lower" => Some(text.to_lowercase()),
        "upper" => Some(text.to_uppercase()),
        "replace" => known(0).zip(known(1)).map(|(from, to)| text.replace(&from, &to)),
        "strip" if arguments.listed.is_empty() => Some(text.trim().to_owned()),
        "bindparams" | "execution_options" | "columns" => Some(text.to_owned()),
        _ => None,
    };
    made.map_or(Value::Unknown, |it| Value::text(&it))
}
