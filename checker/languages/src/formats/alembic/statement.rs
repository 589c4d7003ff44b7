//! Follows the statements of one revision.

use rustc_hash::FxHashMap;
use vocable_ir::{Document, Span, words_in};

use super::value::{Arguments, Value};
use crate::formats::sql::Catalogue;
use crate::syntax::{Syntax, Tree};

/// For one revision.
const MAX_STEPS: usize = 200_000;
const MAX_CALLS: usize = 16;

pub(super) struct Run<'t, 'c> {
    pub catalogue: &'c mut Catalogue,
    pub document: &'t Document,
    /// The module's variables, and then those of each call.
    frames: Vec<FxHashMap<&'t str, Value<'t>>>,
    steps: usize,
    /// The code at hand runs on a condition that the history does not decide.
    pub is_conditional: bool,
    /// The call at hand may already have returned.
    may_have_returned: bool,
}

/// How a statement ends.
enum Exit<'t> {
    Onward,
    /// `continue`.
    Turn,
    Break,
    Return(Value<'t>),
}

impl<'t, 'c> Run<'t, 'c> {
    /// One that has followed the top of the module.
    pub fn of(tree: &'t Tree, document: &'t Document, catalogue: &'c mut Catalogue) -> Self {
        let frames = vec![FxHashMap::default()];
        let mut run = Self { catalogue, document, frames, steps: 0, is_conditional: false, may_have_returned: false };
        run.block(Some(tree.root()));
        run
    }

    pub fn global(&self, name: &str) -> Option<&Value<'t>> {
        self.frames[0].get(name)
    }

    pub fn variable(&self, name: &str) -> Option<&Value<'t>> {
        self.frames.iter().rev().find_map(|frame| frame.get(name))
    }

    pub fn upgrade(mut self, tree: &Tree) {
        let upgrade = self.global("upgrade").cloned();
        if let Some(Value::Function(function)) = upgrade {
            self.invoke(function, &Arguments::default());
        }
        let unread = tree.root().error().map(|it| it.0);
        let is_followed = self.steps < MAX_STEPS && matches!(upgrade, Some(Value::Function(_)));
        if let Some(at) = unread.or((!is_followed).then(Span::default)) {
            self.catalogue.doubt(&self.document.text, &self.document.mark(at));
        }
    }

    /// False once the revision has had its share.
    pub fn afford(&mut self, steps: usize) -> bool {
        self.steps += steps;
        self.steps < MAX_STEPS
    }

    pub fn invoke(&mut self, function: Syntax<'t>, arguments: &Arguments<'t>) -> Value<'t> {
        if self.frames.len() > MAX_CALLS {
            self.steps = MAX_STEPS;
            return Value::Unknown;
        }
        let mut frame = FxHashMap::default();
        let parameters = function.field("parameters").into_iter().flat_map(Syntax::children);
        for (position, parameter) in parameters.filter(|it| !it.kind().ends_with("separator")).enumerate() {
            let name = words_in(parameter.text()).next().map_or("", |it| it.1);
            let given =
                arguments.listed.get(position).or(arguments.named.iter().find(|it| it.0 == name).map(|it| &it.1));
            let value = match (parameter.text().bytes().take_while(|it| *it == b'*').count(), given) {
                (0, Some(given)) => given.clone(),
                (0, None) => self.part(parameter, "value"),
                (1, _) => Value::list(arguments.listed.iter().skip(position).cloned().collect()),
                _ => Value::Map(arguments.named.iter().map(|(name, it)| (Value::text(name), it.clone())).collect()),
            };
            frame.insert(name, value);
        }
        self.frames.push(frame);
        let outer = std::mem::take(&mut self.may_have_returned);
        let result = match function.kind() {
            "lambda" => self.part(function, "body"),
            _ => {
                if let Exit::Return(value) = self.block(function.field("body")) {
                    value
                } else {
                    Value::None
                }
            }
        };
        self.frames.pop();
        let is_plain = matches!(result, Value::None | Value::Bool(_) | Value::List(_));
        if std::mem::replace(&mut self.may_have_returned, outer) && is_plain { Value::Inspected } else { result }
    }

    fn block(&mut self, block: Option<Syntax<'t>>) -> Exit<'t> {
        let mut exits = block.into_iter().flat_map(Syntax::children).map(|statement| self.statement(statement));
        exits.find(|it| !matches!(it, Exit::Onward)).unwrap_or(Exit::Onward)
    }

    /// Runs code that `condition` may or may not lead to. What follows it runs either way.
    fn perhaps(&mut self, condition: &Value, run: &dyn Fn(&mut Self) -> Exit<'t>) {
        let outer = self.is_conditional;
        self.is_conditional |= !matches!(condition, Value::Inspected);
        let exit = run(self);
        self.may_have_returned |= matches!(exit, Exit::Return(_));
        self.is_conditional = outer;
    }

    /// `clauses` are an `if` and then its `elif`s and `else`.
    fn branch(&mut self, clauses: &[Syntax<'t>]) -> Exit<'t> {
        let Some((first, rest)) = clauses.split_first() else { return Exit::Onward };
        let Some(test) = first.field("condition") else { return self.block(first.field("body")) };
        let condition = self.evaluate(test);
        match condition.truth() {
            Some(true) => return self.block(first.field("consequence")),
            Some(false) => return self.branch(rest),
            None => {
                self.perhaps(&condition, &|run| run.block(first.field("consequence")));
                self.perhaps(&condition, &|run| run.branch(rest));
            }
        }
        Exit::Onward
    }

    fn repeat(&mut self, node: Syntax<'t>) -> Exit<'t> {
        let walked = self.part(node, "right");
        let turn = |run: &mut Self, item: Value<'t>| {
            node.field("left").into_iter().for_each(|target| run.bind(target, item.clone()));
            run.block(node.field("body"))
        };
        let Some(items) = walked.items() else {
            self.perhaps(&walked, &|run| turn(run, Value::derived([&walked])));
            return Exit::Onward;
        };
        for item in items {
            match turn(self, item) {
                Exit::Break => break,
                exit @ Exit::Return(_) => return exit,
                Exit::Onward | Exit::Turn => {}
            }
        }
        Exit::Onward
    }

    fn statement(&mut self, node: Syntax<'t>) -> Exit<'t> {
        match node.kind() {
            _ if !self.afford(1) => return Exit::Return(Value::Unknown),
            "expression_statement" => node.children().for_each(|it| _ = self.evaluate(it)),
            "import_statement" | "import_from_statement" => self.import(node),
            "decorated_definition" => return node.field("definition").map_or(Exit::Onward, |it| self.statement(it)),
            "function_definition" => self.set(node.field_text("name"), Value::Function(node)),
            "class_definition" => {
                let class = self.class(node);
                self.set(node.field_text("name"), class);
            }
            "if_statement" => {
                return self.branch(&Vec::from_iter([node].into_iter().chain(node.fields("alternative"))));
            }
            "for_statement" => return self.repeat(node),
            "with_statement" => {
                for item in node.child("with_clause").into_iter().flat_map(Syntax::children).filter_map(Syntax::first) {
                    let value = self.evaluate(item.first().filter(|_| item.kind() == "as_pattern").unwrap_or(item));
                    item.field("alias").into_iter().for_each(|alias| self.set(alias.text(), value.clone()));
                }
                return self.block(node.field("body"));
            }
            "try_statement" => {
                let exit = self.block(node.field("body"));
                let later = node.children().filter(|it| matches!(it.kind(), "else_clause" | "finally_clause"));
                later.for_each(|clause| _ = self.block(clause.child("block")));
                return exit;
            }
            "return_statement" => return Exit::Return(node.first().map_or(Value::None, |it| self.evaluate(it))),
            "raise_statement" => return Exit::Return(Value::Unknown),
            "continue_statement" => return Exit::Turn,
            "break_statement" => return Exit::Break,
            "while_statement" | "match_statement" => {
                let outermost = node.field("body").into_iter().flat_map(Syntax::children);
                let blocks = outermost.filter_map(|it| it.field("consequence").filter(|_| it.kind() == "case_clause"));
                for block in blocks.chain(node.field("body").filter(|_| node.kind() == "while_statement")) {
                    self.perhaps(&Value::Unknown, &|run| run.block(Some(block)));
                }
            }
            _ => {}
        }
        Exit::Onward
    }

    fn import(&mut self, node: Syntax<'t>) {
        let module = node.field("module_name").map(|it| it.text().to_owned() + ".").unwrap_or_default();
        for name in node.fields("name") {
            let (local, own) = match name.field("alias") {
                Some(alias) => (alias.text(), name.field_text("name")),
                None => [name.text().split('.').next().unwrap_or_default(); 2].into(),
            };
            self.set(local, Value::Name(format!("{module}{own}").into()));
        }
    }

    fn class(&mut self, node: Syntax<'t>) -> Value<'t> {
        if !node.field_text("superclasses").contains("Enum") {
            return Value::Other;
        }
        let assignments = node.field("body").into_iter().flat_map(Syntax::children).filter_map(Syntax::first);
        let members = assignments.filter(|it| it.kind() == "assignment" && !it.text().starts_with('_'));
        Value::Class(
            node.field_text("name"),
            members.map(|it| (it.field_text("left"), self.part(it, "right"))).collect(),
        )
    }

    pub fn set(&mut self, name: &'t str, value: Value<'t>) {
        self.frames.last_mut().into_iter().for_each(|frame| _ = frame.insert(name, value.clone()));
    }

    pub fn bind(&mut self, target: Syntax<'t>, value: Value<'t>) {
        match target.kind() {
            "identifier" => self.set(target.text(), value),
            "subscript" => self.set(target.field_text("value"), Value::derived([&value])),
            "attribute" => {}
            _ => {
                let items = value.items().filter(|it| it.len() == target.children().count());
                for (position, part) in target.children().enumerate() {
                    self.bind(part, items.as_ref().map_or(Value::derived([&value]), |it| it[position].clone()));
                }
            }
        }
    }
}
