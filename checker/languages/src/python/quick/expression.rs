//! Expressions, from the loosest operator to the tightest.

use super::token::NEWLINE;
use super::{Parser, Read};

fn precedence(operator: &str) -> u8 {
    match operator {
        "|" => 1,
        "^" => 2,
        "&" => 3,
        "<<" | ">>" => 4,
        "+" | "-" => 5,
        "*" | "/" | "//" | "%" | "@" => 6,
        "**" => POWER,
        _ => 0,
    }
}

const POWER: u8 = 7;

impl Parser<'_> {
    /// One item, or several with commas as a node of this kind.
    pub(super) fn several(&mut self, kind: &'static str, item: fn(&mut Self) -> Read) -> Read {
        let mark = self.tree.mark();
        item(self)?;
        if !self.is(",") {
            return Some(());
        }
        self.node_from(mark, kind, |this| {
            while this.eat(",")? && !matches!(this.token.kind, NEWLINE | ";" | "=" | ":" | ")" | "in") {
                item(this)?;
            }
            Some(())
        })
    }

    pub(super) fn expressions(&mut self) -> Read {
        self.several("expression_list", Self::element)
    }

    pub(super) fn element(&mut self) -> Read {
        match self.token.kind {
            "*" => self.prefixed("list_splat", Self::expression),
            "yield" => self.prefixed("yield", |this| match this.token.kind {
                NEWLINE | ")" | ";" => Some(()),
                "from" => this.take().and_then(|()| this.expression()),
                _ => this.expressions(),
            }),
            _ => self.expression(),
        }
    }

    pub(super) fn expression(&mut self) -> Read {
        if self.is("lambda") {
            return self.prefixed("lambda", |this| {
                if !this.is(":") {
                    this.field("parameters", |this| this.node("lambda_parameters", |it| it.parameters(":")))?;
                }
                this.expect(":")?;
                this.field("body", Self::expression)
            });
        }
        let mark = self.tree.mark();
        self.disjunction_or_conditional()?;
        if !self.is(":=") {
            return Some(());
        }
        self.named(mark, "named_expression")
    }

    /// The rest of `name = value` or `name := value`.
    fn named(&mut self, mark: usize, kind: &'static str) -> Read {
        (self.tree.mark() == mark + 1 && *self.tree.kind(mark) == "identifier").then(|| self.tree.field("name"))?;
        self.node_from(mark, kind, |this| this.take().and_then(|()| this.field("value", Self::expression)))
    }

    pub(super) fn disjunction_or_conditional(&mut self) -> Read {
        let mark = self.tree.mark();
        self.disjunction()?;
        if !self.is("if") {
            return Some(());
        }
        self.node_from(mark, "conditional_expression", |this| {
            this.take()?;
            this.disjunction()?;
            this.expect("else")?;
            this.expression()
        })
    }

    fn infix(&mut self, mark: usize, kind: &'static str, right: impl FnOnce(&mut Self) -> Read) -> Read {
        self.tree.field("left");
        self.node_from(mark, kind, |this| this.field("operator", Self::take).and_then(|()| this.field("right", right)))
    }

    fn chain(&mut self, operator: &str, operand: fn(&mut Self) -> Read) -> Read {
        let mark = self.tree.mark();
        operand(self)?;
        while self.is(operator) {
            self.infix(mark, "boolean_operator", operand)?;
        }
        Some(())
    }

    fn disjunction(&mut self) -> Read {
        self.chain("or", |this| this.chain("and", Self::comparison))
    }

    fn comparison(&mut self) -> Read {
        if self.is("not") {
            return self.prefixed("not_operator", |this| this.field("argument", Self::comparison));
        }
        let mark = self.tree.mark();
        self.binary(0)?;
        let operand_end = self.tree.mark();
        while let first @ ("<" | "<=" | "==" | "!=" | ">=" | ">" | "in" | "is" | "not") = self.token.kind {
            let mut span = self.token.span;
            self.advance(span.range().end)?;
            let kind = match (first, self.token.kind) {
                ("not", "in") => "not in",
                ("is", "not") => "is not",
                ("not", _) => return None,
                _ => first,
            };
            if kind != first {
                span.end = self.token.span.end;
                self.advance(span.range().end)?;
            }
            self.tree.leaf(kind, false, span);
            self.tree.field("operators");
            self.binary(0)?;
        }
        if self.tree.mark() > operand_end {
            self.tree.close(mark, "comparison_operator");
        }
        Some(())
    }

    /// An expression whose operators all bind tighter than `floor`.
    pub(super) fn binary(&mut self, floor: u8) -> Read {
        let mark = self.tree.mark();
        match self.token.kind {
            "+" | "-" | "~" => self.node("unary_operator", |this| {
                this.field("operator", Self::take)?;
                this.field("argument", |this| this.binary(POWER - 1))
            })?,
            "await" => self.prefixed("await", Self::primary)?,
            _ => self.primary()?,
        }
        while let own @ 1.. = precedence(self.token.kind)
            && own > floor
        {
            self.infix(mark, "binary_operator", |this| this.binary(own.min(POWER - 1)))?;
        }
        Some(())
    }

    pub(super) fn primary(&mut self) -> Read {
        let mark = self.tree.mark();
        self.atom()?;
        loop {
            let (role, kind, rest): (_, _, fn(&mut Self) -> Read) = match self.token.kind {
                "." => ("object", "attribute", |this| this.take().and_then(|()| this.field("attribute", Self::name))),
                "(" => ("function", "call", |this| this.field("arguments", Self::arguments)),
                "[" => ("value", "subscript", |this| {
                    this.take().filter(|()| !this.is("]"))?;
                    this.list("]", |this| this.field("subscript", Self::index))?;
                    this.expect("]")
                }),
                _ => return Some(()),
            };
            self.tree.field(role);
            self.node_from(mark, kind, rest)?;
        }
    }

    fn index(&mut self) -> Read {
        let (mark, mut is_slice) = (self.tree.mark(), false);
        loop {
            if !matches!(self.token.kind, ":" | "," | "]") {
                self.expression()?;
            }
            if !self.eat(":")? {
                break;
            }
            is_slice = true;
        }
        if is_slice {
            self.tree.close(mark, "slice");
        }
        (self.tree.mark() > mark).then_some(())
    }

    pub(super) fn arguments(&mut self) -> Read {
        self.display(")", ["argument_list", "argument_list", "generator_expression"], |this| {
            let mark = this.tree.mark();
            if this.is("**") { this.prefixed("dictionary_splat", Self::expression) } else { this.element() }?;
            if this.is("=") { this.named(mark, "keyword_argument") } else { Some(()) }
        })
    }

    fn atom(&mut self) -> Read {
        match self.token.kind {
            kind @ ("identifier" | "integer" | "float") => self.take_as(kind, true),
            "None" => self.take_as("none", true),
            "True" => self.take_as("true", true),
            "False" => self.take_as("false", true),
            "..." => self.take_as("ellipsis", true),
            "string_start" => {
                let mark = self.tree.mark();
                self.node("string", Self::string)?;
                let first_end = self.tree.mark();
                while self.is("string_start") {
                    self.node("string", Self::string)?;
                }
                if self.tree.mark() > first_end {
                    self.tree.close(mark, "concatenated_string");
                }
                Some(())
            }
            "(" => self.display(")", ["parenthesized_expression", "tuple", "generator_expression"], Self::element),
            "[" => self.display("]", ["list", "list", "list_comprehension"], Self::element),
            "{" => self.braces(),
            _ => None,
        }
    }

    fn braces(&mut self) -> Read {
        let mut is_set = None;
        self.display("}", ["dictionary", "dictionary", "dictionary_comprehension"], |this| {
            let (mark, is_splat) = (this.tree.mark(), this.is("**"));
            if is_splat { this.prefixed("dictionary_splat", Self::expression) } else { this.element() }?;
            let is_element = !is_splat && !this.is(":");
            if !is_splat && !is_element {
                this.tree.field("key");
                this.node_from(mark, "pair", |this| this.take().and_then(|()| this.field("value", Self::expression)))?;
            }
            (*is_set.get_or_insert(is_element) == is_element).then_some(())
        })?;
        if is_set == Some(true) {
            let kind = self.tree.kind(self.tree.mark() - 1);
            *kind = if *kind == "dictionary" { "set" } else { "set_comprehension" };
        }
        Some(())
    }

    /// Items in brackets. The kinds are for one with no comma, for any other number, and for a comprehension.
    fn display(&mut self, end: &str, kinds: [&'static str; 3], mut item: impl FnMut(&mut Self) -> Read) -> Read {
        let mut form = 1;
        self.prefixed("", |this| {
            if !this.is(end) {
                item(this)?;
                if this.eat(",")? {
                    this.list(end, item)?;
                } else if this.is(end) {
                    form = 0;
                } else {
                    form = 2;
                    this.tree.field("body");
                    this.clauses(end)?;
                }
            }
            this.expect(end)
        })?;
        *self.tree.kind(self.tree.mark() - 1) = kinds[form];
        Some(())
    }

    fn clauses(&mut self, end: &str) -> Read {
        while !self.is(end) {
            match self.token.kind {
                "if" => self.prefixed("if_clause", Self::disjunction)?,
                _ => self.node("for_in_clause", |this| this.for_in(Self::disjunction))?,
            }
        }
        Some(())
    }
}
