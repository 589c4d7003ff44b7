//! Macros. The library's are read as the code that they stand for, and any other is a hole.

use std::ops::Range;

use super::EXPANSION;
use super::library::{self, Macro};
use super::path::segments;
use super::{Lowering, RUST, method_key, plain, string};
use crate::lower::Lower;
use crate::syntax::{Syntax, Tree};
use vocable_ir::*;

const UNEXPANDED: &str = "macros are not expanded";

/// Reads part of a macro's input as a list of expressions, and hands it over as an array.
pub(super) fn reread<T>(source: &str, range: Range<usize>, lower: impl FnOnce(Syntax) -> Option<T>) -> Option<T> {
    let tree = Tree::parse_as(&RUST, source, range.start.checked_sub(1)?, &format!("[{}\n];", source.get(range)?));
    lower(tree.root().first()?.first().filter(|_| !tree.has_error())?)
}

fn inside(tokens: Syntax) -> Range<usize> {
    tokens.span().range().start + 1..tokens.span().range().end - 1
}

impl Lowering {
    pub(super) fn invocation(&mut self, node: Syntax) -> NodeId {
        let name = node.field("macro").map(segments).and_then(|path| path.last().copied()).unwrap_or_default();
        let known = library::invocation(&name).filter(|_| !self.macros.contains_key(&name));
        let read = known
            .zip(node.child("token_tree"))
            .and_then(|(known, tokens)| self.known_macro(known, node.span(), tokens));
        read.unwrap_or_else(|| self.unexpanded(node, self.macros.get(&name) == Some(&true)))
    }

    fn known_macro(&mut self, known: Macro, span: Span, tokens: Syntax) -> Option<NodeId> {
        let (source, range) = (tokens.source(), inside(tokens));
        match known {
            Macro::Json => self.json(&tokens.tokens().collect::<Vec<_>>().split_last()?.1[1..]),
            Macro::Pairs => self.json(&[tokens]).filter(|_| tokens.text().starts_with('{')),
            Macro::Input => Some(self.ir.unknown(span, Reason::ExternalInput, &[])),
            Macro::Query => reread(source, range, |list| {
                let row = list.first().filter(|it| it.kind().ends_with("identifier"));
                let operands: Vec<NodeId> =
                    list.children().skip(usize::from(row.is_some())).map(|it| self.expression(it)).collect();
                let query = self.ir.unknown(span, Reason::ExternalCode, &operands);
                let database = self.ir.annotation(span, Type::Other);
                let row = row.map(|it| self.annotation(it)).unwrap_or_else(|| self.ir.annotation(span, Type::Other));
                Some(self.ir.typed(query, Type::Library(word("sqlx.QueryAs"), [database, row].into())))
            }),
            Macro::Semantics => {
                self.ir.export_all_of(word(EXPANSION));
                Some(self.nothing(span))
            }
            Macro::Matches => {
                let comma = tokens.tokens().find(|token| token.text().starts_with(','))?.span().range().start;
                let pattern = source[comma + 1..range.end].trim_end().trim_end_matches(',');
                let text = format!("match {}{{{pattern}\n=>()}}", &source[range.start..comma]);
                let tree = Tree::parse_as(&RUST, source, range.start.checked_sub("match ".len())?, &text);
                self.matches(tree.root().first()?.first().filter(|_| !tree.has_error())?)
            }
            // A logger's arguments have a syntax of their own.
            Macro::Inspect => {
                reread(source, range, |list| Some(self.inspect(list))).or_else(|| Some(self.ir.no_text(span, &[])))
            }
            _ => reread(source, range, |list| self.with_arguments(known, span, list)),
        }
    }

    /// `name = value` names an argument.
    fn macro_argument(&mut self, node: Syntax) -> NodeId {
        if node.kind() == "assignment_expression" { self.operand(node, "right") } else { self.expression(node) }
    }

    fn inspect(&mut self, list: Syntax) -> NodeId {
        let operands: Vec<NodeId> = list.children().map(|argument| self.macro_argument(argument)).collect();
        self.ir.no_text(list.span(), &operands)
    }

    fn with_arguments(&mut self, known: Macro, span: Span, list: Syntax) -> Option<NodeId> {
        let steps = match known {
            Macro::List => return Some(self.sequence(list)),
            Macro::Format => return self.format(span, &list.children().collect::<Vec<_>>()),
            Macro::Concat => {
                let parts = self.operands(list);
                return Some(self.ir.compute(span, Operation::Interpolate, &parts));
            }
            Macro::Same => return Some(self.expression(list.first().filter(|_| list.children().count() == 1)?)),
            Macro::Write => self.alter(list.first()?, false).into_iter().chain([self.inspect(list)]).collect(),
            Macro::Assert => {
                let holds = self.expression(list.first()?);
                let (when, then) = (Some(self.ir.add(span, Kind::Not(holds))), self.fail(span));
                vec![self.ir.branch(span, vec![Arm { when, then }])]
            }
            Macro::Compare => {
                let mut operands = self.operands(list);
                let [subject, against, ..] = operands[..] else { return None };
                operands.push(self.ir.test(span, Test::Equals, subject, Some(against)));
                return Some(self.ir.no_text(span, &operands[2..]));
            }
            Macro::Bail => vec![self.inspect(list), self.fail(span)],
            _ => vec![self.inspect(list), self.ir.add(span, Kind::Throw)],
        };
        Some(self.ir.block(span, steps))
    }

    /// Returns an error, or panics.
    fn fail(&mut self, span: Span) -> NodeId {
        let nothing = self.nothing(Span { start: span.end, end: span.end });
        let steps = [Kind::Return(nothing), Kind::Throw].map(|kind| self.ir.add(span, kind));
        self.ir.block(span, steps.to_vec())
    }

    fn format(&mut self, span: Span, arguments: &[Syntax]) -> Option<NodeId> {
        let (template, rest) = arguments.split_first()?;
        let values: Vec<NodeId> = rest.iter().map(|argument| self.macro_argument(*argument)).collect();
        let unknown = |this: &mut Self| Some(this.ir.unknown(span, Reason::ComputedString, &values));
        let Some(text) = string::literal(*template).filter(|it| !it.contains("{{") && !it.contains("}}")) else {
            return unknown(self);
        };
        let (mut pieces, mut next) = (text.split('{'), 0..);
        let mut parts = vec![self.ir.text(template.span(), pieces.next()?)];
        for piece in pieces {
            let Some((name, after)) = piece.split_once('}').filter(|(name, _)| !name.contains(':')) else {
                return unknown(self);
            };
            let position = if name.is_empty() { next.next() } else { name.parse().ok() };
            parts.push(match position.or(rest.iter().position(|argument| argument.field_text("left") == name)) {
                Some(position) => *values.get(position)?,
                None if let Some(local) = self.local(name) => self.read(template.span(), local.variable),
                None => self.path(template.span(), &[word(name)]),
            });
            parts.push(self.ir.text(template.span(), after));
        }
        Some(self.ir.compute(span, Operation::Interpolate, &parts))
    }

    pub(super) fn macro_definition(&mut self, node: Syntax, out: &mut Vec<NodeId>) {
        let returns = words_in(node.text()).any(|(_, text)| text == "return");
        self.macros.insert(word(plain(node.field_text("name"))), returns);
        out.push(self.unread(node, UNEXPANDED, false));
    }

    fn unexpanded(&mut self, node: Syntax, returns: bool) -> NodeId {
        let (span, value) = (node.span(), self.unread(node, UNEXPANDED, false));
        if !returns && !node.descendants().any(|token| token.text() == "return") {
            return value;
        }
        let (when, then) = (Some(self.ir.no_text(span, &[])), self.ir.add(span, Kind::Return(value)));
        let exit = self.ir.branch(span, vec![Arm { when, then }]);
        self.ir.block(span, vec![value, exit, value])
    }

    pub(super) fn damaged(&mut self, node: Syntax, out: &mut Vec<NodeId>) {
        out.push(self.unread(node, "the grammar cannot read it", true));
        if !self.ir.is_top_level() {
            let (when, value) = (Some(self.ir.no_text(node.span(), &[])), out[out.len() - 1]);
            let then = self.ir.add(node.span(), Kind::Return(value));
            out.extend([self.ir.branch(node.span(), vec![Arm { when, then }]), value]);
        }
    }

    /// Text that may do anything to whatever it names. If it `declares`, it may also have hidden a local.
    fn unread(&mut self, node: Syntax, cause: &'static str, declares: bool) -> NodeId {
        let span = node.span();
        let code = node.descendants().filter(|it| {
            it.tokens().next().is_none() && !it.kind().ends_with("content")
                || string::literal(*it).is_some_and(|text| !text.contains(' '))
        });
        let parts: Vec<Span> = if declares { vec![span] } else { code.map(Syntax::span).collect() };
        let names: Vec<&str> = words_in(node.text()).map(|(_, name)| name).collect();
        let locals: Vec<_> = self.locals.iter().filter(|local| names.contains(&local.name.as_str())).copied().collect();
        let reads: Vec<NodeId> = locals.iter().map(|local| self.read(span, local.variable)).collect();
        let hole = self.ir.inert_hole(span, parts, cause, node.source(), &reads, method_key);
        let mut steps = vec![hole];
        for (local, before) in locals.iter().zip(reads).filter(|(local, _)| local.is_mutable || declares) {
            let value = self.ir.either(span, &[before, hole]);
            steps.push(self.ir.assign(span, local.variable, value));
        }
        steps.push(hole);
        self.ir.block(span, steps)
    }
}
