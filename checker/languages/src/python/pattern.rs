//! `match` statements, as conditions that also assign.

use super::{Lowering, none};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

/// What a pattern looks at. It is read anew for each test, so that each sees the guards before it.
#[derive(Clone, Copy)]
enum Subject<'t, 'a> {
    Written(Syntax<'t>),
    Held(VariableId, Span),
    /// A tuple that is written out, whose parts can be narrowed one by one.
    Parts(&'a [Subject<'t, 'a>], Span),
}

fn is_path(node: Syntax) -> bool {
    match node.kind() {
        "identifier" => true,
        "attribute" => node.field("object").is_some_and(is_path),
        "subscript" => {
            node.field("value").is_some_and(is_path)
                && node.fields("subscript").all(|key| key.kind() == "string" && !key.has("interpolation"))
        }
        _ => false,
    }
}

impl Lowering {
    pub(super) fn match_statement(&mut self, node: Syntax, out: &mut Vec<NodeId>) {
        let mut written: Vec<Syntax> = node.fields("subject").collect();
        let mut is_tuple = node.has(",");
        if let [tuple] = written[..]
            && tuple.kind() == "tuple"
            && !is_tuple
            && !tuple.has("list_splat")
        {
            (written, is_tuple) = (tuple.children().collect(), true);
        }
        let body = node.field("body").unwrap_or(node);
        let mut part = |it: &Syntax<'_>| match is_path(*it) && !is_rebound(*it, body) {
            true => None,
            false => Some(self.held(*it, out)),
        };
        let held: Vec<Option<VariableId>> = written.iter().map(&mut part).collect();
        let parts: Vec<Subject> = (written.iter().zip(held))
            .map(|(it, held)| held.map_or(Subject::Written(*it), |variable| Subject::Held(variable, it.span())))
            .collect();
        let subject = match parts[..] {
            [only] if !is_tuple => only,
            _ => Subject::Parts(&parts, node.span()),
        };
        let mut arms = Vec::new();
        for clause in body.children() {
            if clause.is_damaged() {
                let when = Some(self.ir.no_text(clause.span(), &[]));
                arms.push(Arm { when, then: clause.hole(&mut self.ir) });
                continue;
            }
            let patterns: Vec<Syntax> = clause.children().filter(|it| it.kind() == "case_pattern").collect();
            let mut when = match patterns[..] {
                [only] if !clause.has(",") => self.pattern(only, subject),
                _ => self.sequence_pattern(clause, &patterns, subject),
            };
            if let Some(guard) = clause.field("guard") {
                let guard = self.or_unknown(guard, guard.first());
                when = self.ir.logic(clause.span(), Logic::And, when, guard);
            }
            arms.push(Arm { when: Some(when), then: self.block(clause, clause.field("consequence")) });
        }
        out.push(self.ir.branch(node.span(), arms));
    }

    fn held(&mut self, written: Syntax, out: &mut Vec<NodeId>) -> VariableId {
        let value = self.expression(written);
        self.ir.hold(value, out)
    }

    fn subject(&mut self, subject: Subject) -> NodeId {
        match subject {
            Subject::Written(node) => self.expression(node),
            Subject::Held(variable, span) => self.ir.add(span, Kind::Variable(variable)),
            Subject::Parts(parts, span) => {
                let items = parts.iter().map(|part| Entry::Item(self.subject(*part))).collect();
                self.ir.tuple(span, items)
            }
        }
    }

    /// A condition that holds, after `steps` have run.
    fn always(&mut self, span: Span, steps: Vec<NodeId>) -> NodeId {
        let truth = self.ir.add(span, Kind::Scalar(Some(word("True"))));
        let steps = self.ir.no_text(span, &steps);
        self.ir.logic(span, Logic::Or, steps, truth)
    }

    fn all(&mut self, span: Span, conditions: Vec<NodeId>) -> NodeId {
        let all = conditions.into_iter().reduce(|left, right| self.ir.logic(span, Logic::And, left, right));
        all.unwrap_or_else(|| self.always(span, Vec::new()))
    }

    fn capture(&mut self, name: Syntax, value: NodeId) -> NodeId {
        let mut steps = Vec::new();
        self.bind_name(name, value, None, &mut steps);
        self.always(name.span(), steps)
    }

    /// Matches `pattern` against a part of the subject.
    fn nested(&mut self, pattern: Option<Syntax>, value: NodeId) -> NodeId {
        let (span, mut steps) = (self.ir.span(value), Vec::new());
        let variable = self.ir.hold(value, &mut steps);
        let mut conditions = vec![self.always(span, steps)];
        conditions.extend(pattern.map(|pattern| self.pattern(pattern, Subject::Held(variable, span))));
        self.all(span, conditions)
    }

    fn dotted(&mut self, node: Syntax) -> NodeId {
        let mut names = node.children();
        let first = names.next().unwrap_or(node);
        let root = self.ir.name(first.span(), first.text());
        names.fold(root, |target, name| self.member(node.span(), target, name))
    }

    fn pattern(&mut self, node: Syntax, subject: Subject) -> NodeId {
        let span = node.span();
        match node.kind() {
            "case_pattern" if node.has("-") => self.ir.no_text(span, &[]),
            "case_pattern" | "tuple_pattern" if !node.has(",") && node.text() != "()" => match node.first() {
                Some(inner) => self.pattern(inner, subject),
                None => self.always(span, Vec::new()),
            },
            "_" => self.always(span, Vec::new()),
            "union_pattern" => {
                let choices = node.tokens().filter(|it| it.is_named() || it.kind() == "_");
                let choices: Vec<NodeId> = choices.map(|choice| self.pattern(choice, subject)).collect();
                let any = choices.into_iter().reduce(|left, right| self.ir.logic(span, Logic::Or, left, right));
                any.unwrap_or_else(|| self.ir.no_text(span, &[]))
            }
            "as_pattern" => {
                let mut conditions: Vec<NodeId> =
                    node.first().map(|it| self.pattern(it, subject)).into_iter().collect();
                let value = self.subject(subject);
                conditions.extend(node.children().nth(1).map(|name| self.capture(name, value)));
                self.all(span, conditions)
            }
            "dotted_name" if node.children().count() == 1 => {
                let value = self.subject(subject);
                self.capture(node, value)
            }
            "none" => {
                let value = self.subject(subject);
                self.ir.test(span, Test::IsAbsent, value, None)
            }
            "dotted_name" | "string" | "concatenated_string" => {
                let value = self.subject(subject);
                let against = if node.kind() == "dotted_name" { self.dotted(node) } else { self.expression(node) };
                self.ir.test(span, Test::Equals, value, Some(against))
            }
            "list_pattern" | "tuple_pattern" => {
                self.sequence_pattern(node, &node.children().collect::<Vec<_>>(), subject)
            }
            "dict_pattern" => self.mapping_pattern(node, subject),
            "class_pattern" => self.class_pattern(node, subject),
            _ => self.ir.no_text(span, &[]),
        }
    }

    fn sequence_pattern(&mut self, node: Syntax, patterns: &[Syntax], subject: Subject) -> NodeId {
        let span = node.span();
        let star = patterns.iter().position(|pattern| pattern.has("splat_pattern"));
        let mut conditions = vec![self.ir.no_text(span, &[])];
        for (position, pattern) in patterns.iter().enumerate() {
            if let Subject::Parts(parts, _) = subject
                && star.is_none()
                && parts.len() == patterns.len()
            {
                conditions.push(self.pattern(*pattern, parts[position]));
                continue;
            }
            let whole = self.subject(subject);
            let is_placed = star.is_none_or(|star| position < star);
            let element = self.ir.view(
                pattern.span(),
                whole,
                if is_placed { Part::Nth(position as u32) } else { Part::Elements },
            );
            match pattern.child("splat_pattern") {
                Some(splat) => {
                    let rest = self.ir.object(splat.span(), Shape::Sequence, vec![Entry::Many(element)]);
                    conditions.extend(splat.first().map(|name| self.capture(name, rest)));
                }
                None => conditions.push(self.nested(Some(*pattern), element)),
            }
        }
        self.all(span, conditions)
    }

    fn mapping_pattern(&mut self, node: Syntax, subject: Subject) -> NodeId {
        let mut conditions = vec![self.ir.no_text(node.span(), &[])];
        let keys = node.fields("key").filter(|key| key.is_named());
        for (key, pattern) in keys.zip(node.fields("value")) {
            let whole = self.subject(subject);
            let span = key.span();
            let key = if key.kind() == "dotted_name" { self.dotted(key) } else { self.expression(key) };
            let value = self.ir.item(span, whole, key, Some(none()));
            conditions.push(self.nested(Some(pattern), value));
        }
        if let Some(name) = node.child("splat_pattern").and_then(Syntax::first) {
            let whole = self.subject(subject);
            let rest = self.ir.object(name.span(), Shape::Mapping, vec![Entry::Spread(whole)]);
            conditions.push(self.capture(name, rest));
        }
        self.all(node.span(), conditions)
    }

    fn class_pattern(&mut self, node: Syntax, subject: Subject) -> NodeId {
        let (span, name) = (node.span(), node.first().unwrap_or(node));
        let (value, class) = (self.subject(subject), self.dotted(name));
        let test = if name.text() == "str" { Test::IsText } else { Test::IsInstance };
        let mut conditions = vec![self.ir.test(span, test, value, Some(class))];
        for argument in node.children().skip(1) {
            // The grammar hangs `as name` above the keyword, where it belongs to the keyword's value.
            let alias = argument.child("as_pattern");
            let keyword = alias.and_then(Syntax::first).unwrap_or(argument).child("keyword_pattern");
            let whole = self.subject(subject);
            conditions.push(match keyword {
                Some(keyword) => {
                    let value = self.member(keyword.span(), whole, keyword.first().unwrap_or(keyword));
                    let matched = self.nested(keyword.children().nth(1), value);
                    let named = alias.and_then(|it| it.children().nth(1)).map(|name| self.capture(name, value));
                    self.all(span, [matched].into_iter().chain(named).collect())
                }
                None if test == Test::IsText => self.pattern(argument, subject),
                None => {
                    let value = self.ir.unsupported(argument.span(), &[whole]);
                    self.nested(Some(argument), value)
                }
            });
        }
        self.all(span, conditions)
    }
}

/// Whether a pattern or guard may assign the variable that `path` starts at.
fn is_rebound(path: Syntax, body: Syntax) -> bool {
    let root = vocable_ir::words_in(path.text()).next().map_or("", |(_, root)| root);
    let mut heads = body.children().flat_map(Syntax::children).filter(|part| part.role() != "consequence");
    heads.any(|head| {
        let may_bind = head.role() != "guard" || head.text().contains(":=");
        may_bind && vocable_ir::words_in(head.text()).any(|(_, name)| name == root)
    })
}
