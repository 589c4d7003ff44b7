//! Statements, and the targets that they assign.

use super::token::{END, NEWLINE};
use super::{Parser, Read};

impl Parser<'_> {
    /// Those that start in this column.
    pub(super) fn statements(&mut self, column: usize) -> Read {
        while !self.is(END) && self.indent >= column {
            (self.indent == column).then(|| self.statement())??;
        }
        Some(())
    }

    fn statement(&mut self) -> Read {
        let (mark, column) = (self.tree.mark(), self.indent);
        let follows = |this: &Self, keyword| this.indent == column && this.is(keyword);
        let otherwise = |this: &mut Self| this.prefixed("else_clause", |this| this.suite("body", column));
        let alternative =
            |this: &mut Self| if follows(this, "else") { this.field("alternative", otherwise) } else { Some(()) };
        let tested =
            |this: &mut Self, role| this.field("condition", Self::expression).and_then(|()| this.suite(role, column));
        let is_async = self.eat("async")?;
        match self.token.kind {
            "def" => self.node_from(mark, "function_definition", |this| this.function(column)),
            "for" => self.node_from(mark, "for_statement", |this| {
                this.for_in(Self::expressions)?;
                this.suite("body", column)?;
                alternative(this)
            }),
            "with" => self.node_from(mark, "with_statement", |this| {
                this.take()?;
                this.node("with_clause", Self::with_items)?;
                this.suite("body", column)
            }),
            _ if is_async => None,
            "if" => self.prefixed("if_statement", |this| {
                tested(this, "consequence")?;
                while follows(this, "elif") {
                    this.field("alternative", |this| this.prefixed("elif_clause", |it| tested(it, "consequence")))?;
                }
                alternative(this)
            }),
            "while" => self.prefixed("while_statement", |this| tested(this, "body").and_then(|()| alternative(this))),
            "try" => self.prefixed("try_statement", |this| {
                this.suite("body", column)?;
                while follows(this, "except") {
                    this.prefixed("except_clause", |this| {
                        if !this.is(":") {
                            this.field("value", Self::aliased)?;
                        }
                        this.suite("", column)
                    })?;
                }
                if follows(this, "else") {
                    otherwise(this)?;
                }
                if follows(this, "finally") {
                    this.prefixed("finally_clause", |it| it.suite("", column))
                } else {
                    Some(())
                }
            }),
            "class" => self.prefixed("class_definition", |this| {
                this.generic_name()?;
                if this.is("(") {
                    this.field("superclasses", Self::arguments)?;
                }
                this.suite("body", column)
            }),
            "@" => self.node("decorated_definition", |this| {
                while follows(this, "@") {
                    this.prefixed("decorator", Self::expression)?;
                    this.end_line()?;
                }
                let is_definition = ["def", "async", "class"].into_iter().any(|keyword| follows(this, keyword));
                is_definition.then(|| this.field("definition", Self::statement))?
            }),
            _ => self.line(),
        }
    }

    /// A colon and its block, in a statement that starts in `column`.
    fn suite(&mut self, role: &'static str, column: usize) -> Read {
        self.expect(":")?;
        let block = |this: &mut Self| match this.end_line() {
            Some(()) => (!this.is(END) && this.indent > column).then(|| this.statements(this.indent))?,
            None if this.is(NEWLINE) => None,
            None => this.line(),
        };
        self.field(role, |this| this.node("block", block))
    }

    fn function(&mut self, column: usize) -> Read {
        self.take()?;
        self.generic_name().filter(|()| self.is("("))?;
        self.field("parameters", |this| {
            this.prefixed("parameters", |this| this.parameters(")").and_then(|()| this.expect(")")))
        })?;
        if self.eat("->")? {
            self.annotation("return_type")?;
        }
        self.suite("body", column)
    }

    /// The name of a function or a class, and any type parameters.
    fn generic_name(&mut self) -> Read {
        self.field("name", Self::name)?;
        if self.is("[") { self.field("type_parameters", Self::type_parameters) } else { Some(()) }
    }

    /// `[K, V: Base]`.
    fn type_parameters(&mut self) -> Read {
        let parameter = |this: &mut Self| {
            let mark = this.tree.mark();
            this.node("type", Self::name)?;
            if this.eat(":")? {
                this.annotation("")?;
                this.tree.close(mark, "constrained_type");
                this.tree.close(mark, "type");
            }
            Some(())
        };
        self.prefixed("type_parameter", |this| {
            (!this.is("]")).then(|| this.list("]", parameter))??;
            this.expect("]")
        })
    }

    /// Whether the token is the `type` of an alias, which is a keyword only before a name.
    fn starts_alias(&self) -> bool {
        let rest = &self.text[self.token.span.range().start..];
        matches!(rest.strip_prefix(b"type "), Some([b'A'..=b'Z' | b'_', ..]))
    }

    fn alias(&mut self) -> Read {
        self.take_as("type", false)?;
        let name = |this: &mut Self| {
            let mark = this.tree.mark();
            this.name()?;
            if this.is("[") { this.node_from(mark, "generic_type", Self::type_parameters) } else { Some(()) }
        };
        self.field("left", |this| this.node("type", name))?;
        self.expect("=")?;
        self.annotation("right")
    }

    /// Brackets at the start may hold all the items, or only be part of the first.
    fn with_items(&mut self) -> Read {
        let item = |this: &mut Self| this.node("with_item", |this| this.field("value", Self::aliased));
        if !self.text[self.token.span.range().start..].starts_with(b"(\n") {
            return self.list(":", item);
        }
        self.take()?;
        self.list(")", item)?;
        self.expect(")")
    }

    /// tree-sitter gives some of these kinds of their own, which mean the same.
    fn annotation(&mut self, role: &'static str) -> Read {
        self.field(role, |this| this.node("type", Self::expression))
    }

    pub(super) fn parameters(&mut self, end: &str) -> Read {
        self.list(end, |this| {
            let mark = this.tree.mark();
            match this.token.kind {
                "/" => return this.prefixed("positional_separator", |_| Some(())),
                "*" => {
                    this.take()?;
                    let kind =
                        if this.is(",") { "keyword_separator" } else { this.name().map(|()| "list_splat_pattern")? };
                    this.tree.close(mark, kind);
                }
                "**" => this.prefixed("dictionary_splat_pattern", Self::name)?,
                _ => this.name()?,
            }
            let (name, is_typed) = (this.tree.mark() - 1, end != ":" && this.eat(":")?);
            if is_typed {
                this.annotation("type")?;
            }
            if this.eat("=")? {
                this.field("value", Self::expression)?;
                this.tree.field_at(name, "name");
                this.tree.close(mark, if is_typed { "typed_default_parameter" } else { "default_parameter" });
            } else if is_typed {
                this.tree.close(mark, "typed_parameter");
            }
            Some(())
        })
    }

    fn aliased(&mut self) -> Read {
        let mark = self.tree.mark();
        self.expression()?;
        if !self.is("as") {
            return Some(());
        }
        self.node_from(mark, "as_pattern", |this| {
            this.take()?;
            this.field("alias", |this| this.node("as_pattern_target", Self::primary))
        })
    }

    pub(super) fn for_in(&mut self, iterable: fn(&mut Self) -> Read) -> Read {
        self.eat("async")?;
        self.expect("for")?;
        self.several(
            "expression_list",
            |it| if it.is("*") { it.prefixed("list_splat", Self::name) } else { it.primary() },
        )?;
        self.target()?;
        self.expect("in")?;
        self.field("right", iterable)
    }

    /// Makes the latest expression the left side of an assignment.
    fn target(&mut self) -> Read {
        self.tree.field("left");
        self.pattern(self.tree.mark() - 1)
    }

    fn pattern(&mut self, position: usize) -> Read {
        let kind = self.tree.kind(position);
        *kind = match *kind {
            "identifier" | "attribute" | "subscript" => return Some(()),
            "expression_list" => "pattern_list",
            "tuple" => "tuple_pattern",
            "list" => "list_pattern",
            "list_splat" => "list_splat_pattern",
            _ => return None,
        };
        self.tree.children(position).into_iter().try_for_each(|child| self.pattern(child))
    }

    fn line(&mut self) -> Read {
        self.simple()?;
        while self.eat(";")? && !self.is(NEWLINE) {
            self.simple()?;
        }
        self.end_line()
    }

    fn simple(&mut self) -> Read {
        let is_over = |this: &Self| this.is(NEWLINE) || this.is(";");
        match self.token.kind {
            "pass" => self.prefixed("pass_statement", |_| Some(())),
            "break" => self.prefixed("break_statement", |_| Some(())),
            "continue" => self.prefixed("continue_statement", |_| Some(())),
            "del" => self.prefixed("delete_statement", Self::expressions),
            "assert" => self.prefixed("assert_statement", |this| this.list(NEWLINE, Self::expression)),
            "global" => self.prefixed("global_statement", |this| this.list(NEWLINE, Self::name)),
            "nonlocal" => self.prefixed("nonlocal_statement", |this| this.list(NEWLINE, Self::name)),
            "import" => self.prefixed("import_statement", |this| this.list(NEWLINE, Self::imported)),
            "from" => self.import_from(),
            "return" => self.prefixed("return_statement", |it| if is_over(it) { Some(()) } else { it.expressions() }),
            "raise" => self.prefixed("raise_statement", |this| {
                if !is_over(this) {
                    this.expression()?;
                }
                if this.eat("from")? { this.field("cause", Self::expression) } else { Some(()) }
            }),
            "identifier" if self.starts_alias() => self.node("type_alias_statement", Self::alias),
            _ => self.node("expression_statement", |this| {
                this.assignment()?;
                // tree-sitter makes no tuple of `a, b` on its own.
                (*this.tree.kind(this.tree.mark() - 1) != "expression_list").then_some(())
            }),
        }
    }

    /// An expression, or an assignment to it.
    fn assignment(&mut self) -> Read {
        let mark = self.tree.mark();
        self.expressions()?;
        match self.token.kind {
            "=" | ":" => self.node_from(mark, "assignment", |this| {
                this.target()?;
                if this.eat(":")? {
                    this.annotation("type")?;
                }
                if this.eat("=")? { this.field("right", Self::assignment) } else { Some(()) }
            }),
            // Any other operator with that ending has been read.
            operator if operator.ends_with('=') => self.node_from(mark, "augmented_assignment", |this| {
                this.target()?;
                this.field("operator", Self::take)?;
                this.field("right", Self::expressions)
            }),
            _ => Some(()),
        }
    }

    fn dotted(&mut self) -> Read {
        self.node("dotted_name", |this| {
            this.name()?;
            while this.eat(".")? {
                this.name()?;
            }
            Some(())
        })
    }

    fn imported(&mut self) -> Read {
        let mark = self.tree.mark();
        self.field("name", Self::dotted)?;
        if !self.is("as") {
            return Some(());
        }
        let alias = |this: &mut Self| this.take().and_then(|()| this.field("alias", Self::name));
        self.field("name", |this| this.node_from(mark, "aliased_import", alias))
    }

    fn import_from(&mut self) -> Read {
        let mark = self.tree.mark();
        self.take()?;
        let is_future = self.text[self.token.span.range()] == *b"__future__";
        self.field("module_name", |this| match this.token.kind {
            "identifier" => this.dotted(),
            _ => this.node("relative_import", |this| {
                this.node("import_prefix", |this| {
                    (this.eat(".")? || this.eat("...")?).then_some(())?;
                    while this.eat(".")? || this.eat("...")? {}
                    Some(())
                })?;
                if this.is("import") { Some(()) } else { this.dotted() }
            }),
        })?;
        self.expect("import")?;
        self.node_from(mark, if is_future { "future_import_statement" } else { "import_from_statement" }, |this| {
            if this.is("*") {
                this.prefixed("wildcard_import", |_| Some(()))
            } else if this.eat("(")? {
                this.list(")", Self::imported).and_then(|()| this.expect(")"))
            } else {
                this.list(NEWLINE, Self::imported)
            }
        })
    }
}
