//! Patterns, as a test and the bindings that follow it.

use super::path::{is_variant, segments};
use super::{Local, Lowering, is_capital, plain};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

/// What a pattern is matched against.
#[derive(Clone, Copy)]
pub(super) struct Subject {
    pub variable: VariableId,
    /// It is visibly a `&mut`, so the bindings may point into it.
    pub is_borrow: bool,
}

/// One step from a subject to a part of it.
#[derive(Clone, Copy)]
enum Step {
    Field(Word, Span),
    Nth(u32),
    Element,
    /// A payload that is not followed, with its type if that is known.
    Hidden(Option<NodeId>),
}

struct Matching {
    subject: Subject,
    steps: Vec<Step>,
    /// Each name with the value that it takes. An or-pattern has several for one name.
    bindings: Vec<(Local, NodeId)>,
    /// The statements that must come before those.
    held: Vec<NodeId>,
}

impl Lowering {
    pub(super) fn declare(
        &mut self,
        name: &str,
        is_mutable: bool,
        is_borrow: bool,
        origin: Option<(VariableId, Word)>,
    ) -> VariableId {
        // No item can have such a name.
        let variable = self.ir.declare(&format!("{name}'{}", self.ir.next_id().0));
        self.locals.push(Local { name: word(name), variable, is_mutable, is_borrow, origin });
        variable
    }

    /// Binds a pattern that cannot fail.
    pub(super) fn bind(&mut self, pattern: Syntax, subject: Subject, out: &mut Vec<NodeId>) {
        let (test, bindings) = self.pattern(pattern, subject);
        out.extend(test.into_iter().chain(bindings));
    }

    /// The test, unless it cannot fail, and the statements that bind its names.
    pub(super) fn pattern(&mut self, pattern: Syntax, subject: Subject) -> (Option<NodeId>, Vec<NodeId>) {
        let mut matching = Matching { subject, steps: Vec::new(), bindings: Vec::new(), held: Vec::new() };
        let (test, mut out) = (self.test(pattern, &mut matching, false), matching.held);
        while let Some((local, first)) = matching.bindings.first().copied() {
            let values: Vec<NodeId> =
                matching.bindings.extract_if(.., |(it, _)| it.name == local.name).map(|(_, value)| value).collect();
            let span = self.ir.span(first);
            let value = if values.len() == 1 { first } else { self.ir.either(span, &values) };
            let variable = self.declare(&local.name, local.is_mutable, local.is_borrow, local.origin);
            out.push(self.ir.assign(span, variable, value));
            if let Some((holder, field)) = local.origin.filter(|_| local.is_borrow) {
                out.push(self.alter_field(span, holder, field));
            }
        }
        (test, out)
    }

    fn part(&mut self, span: Span, subject: Subject, steps: &[Step]) -> NodeId {
        let start = self.read(span, subject.variable);
        steps.iter().fold(start, |target, step| match *step {
            Step::Field(name, span) => {
                let key = self.ir.text(span, &name);
                self.ir.add(span, Kind::Read { target, key, access: Access::Attribute, missing: None })
            }
            Step::Nth(position) => self.ir.view(span, target, Part::Nth(position)),
            Step::Element => self.ir.view(span, target, Part::Elements),
            Step::Hidden(annotation) => {
                let value = self.ir.unknown(span, Reason::Unsupported, &[]);
                annotation.map_or(value, |annotation| self.ir.add(span, Kind::Typed { value, annotation }))
            }
        })
    }

    fn inside(&mut self, step: Step, node: Syntax, matching: &mut Matching) -> Option<NodeId> {
        matching.steps.push(step);
        let test = self.test(node, matching, false);
        matching.steps.pop();
        test
    }

    fn name(&mut self, node: Syntax, matching: &mut Matching, is_mutable: bool, is_borrow: bool) {
        let value = self.part(node.span(), matching.subject, &matching.steps);
        let origin = match matching.steps.split_last() {
            Some((Step::Field(name, _), [])) => Some((matching.subject.variable, *name)),
            Some((Step::Field(name, _), before)) => {
                let holder = self.part(node.span(), matching.subject, before);
                Some((self.ir.hold(holder, &mut matching.held), *name))
            }
            _ => None,
        };
        let (name, variable, is_borrow) =
            (word(plain(node.text())), matching.subject.variable, is_borrow || matching.subject.is_borrow);
        matching
            .bindings
            .push((Local { name, variable, is_mutable: is_mutable || is_borrow, is_borrow, origin }, value));
    }

    fn equals(&mut self, span: Span, against: NodeId, matching: &Matching) -> Option<NodeId> {
        let subject = self.part(span, matching.subject, &matching.steps);
        Some(self.ir.test(span, Test::Equals, subject, Some(against)))
    }

    fn all(&mut self, span: Span, tests: Vec<Option<NodeId>>) -> Option<NodeId> {
        tests.into_iter().flatten().reduce(|left, right| self.ir.logic(span, Logic::And, left, right))
    }

    fn test(&mut self, node: Syntax, matching: &mut Matching, is_mutable: bool) -> Option<NodeId> {
        let span = node.span();
        let parts: Vec<Syntax> =
            node.tokens().filter(|it| it.is_named() && it.role() != "type" || it.kind() == "_").collect();
        match node.kind() {
            "_" | "remaining_field_pattern" | "mutable_specifier" => None,
            "identifier" if !is_capital(node.text()) => {
                self.name(node, matching, is_mutable, false);
                None
            }
            "identifier" | "scoped_identifier" | "generic_pattern" => {
                let against = self.value_path(span, &segments(node));
                // `None` may stand inside a `Some`, which is not told from its contents.
                if matches!(self.ir.kind(against), Kind::Absent(_)) {
                    Some(self.ir.no_text(span, &[]))
                } else {
                    self.equals(span, against, matching)
                }
            }
            "string_literal" | "raw_string_literal" | "char_literal" | "boolean_literal" | "integer_literal" => {
                let against = self.expression(node);
                self.equals(span, against, matching)
            }
            "ref_pattern"
                if let Some(name) =
                    node.first().filter(|it| it.kind() == "mut_pattern").and_then(|it| it.children().last()) =>
            {
                self.name(name, matching, true, true);
                None
            }
            "ref_pattern" | "reference_pattern" | "mut_pattern" => {
                self.test(*parts.last()?, matching, node.kind() == "mut_pattern")
            }
            "captured_pattern" => {
                let tests = parts.iter().map(|part| self.test(*part, matching, false)).collect();
                self.all(span, tests)
            }
            "or_pattern" => {
                let tests: Vec<Option<NodeId>> = parts.iter().map(|part| self.test(*part, matching, false)).collect();
                tests
                    .into_iter()
                    .collect::<Option<Vec<_>>>()?
                    .into_iter()
                    .reduce(|left, right| self.ir.logic(span, Logic::Or, left, right))
            }
            "tuple_pattern" if parts.len() == 1 && !node.has(",") => self.test(parts[0], matching, false),
            "tuple_pattern" | "slice_pattern" => {
                let mut tests = self.positions(&parts, matching, |position| position.map_or(Step::Element, Step::Nth));
                tests.extend((node.kind() == "slice_pattern").then(|| Some(self.ir.no_text(span, &[]))));
                self.all(span, tests)
            }
            "tuple_struct_pattern" | "struct_pattern" => self.constructor(node, &parts, matching),
            _ => Some(self.ir.no_text(span, &[])),
        }
    }

    /// After a `..` the position is not known.
    fn positions(
        &mut self,
        parts: &[Syntax],
        matching: &mut Matching,
        step: impl Fn(Option<u32>) -> Step,
    ) -> Vec<Option<NodeId>> {
        let is_rest = |part: &Syntax| part.text().ends_with("..");
        let rest = parts.iter().position(is_rest).unwrap_or(parts.len());
        let test = |(position, part): (usize, &Syntax)| match is_rest(part) {
            true => self.test(*part, matching, false),
            false => self.inside(step((position < rest).then_some(position as u32)), *part, matching),
        };
        parts.iter().enumerate().map(test).collect()
    }

    fn constructor(&mut self, node: Syntax, parts: &[Syntax], matching: &mut Matching) -> Option<NodeId> {
        let (span, path) = (node.span(), node.field("type").map(segments).unwrap_or_default());
        let wrapper = path
            .last()
            .map(|it| it.as_str())
            .filter(|_| matches!(&path[..], [_]) || matches!(path[0].as_str(), "Option" | "Result"));
        let is_variant = is_variant(&path) || matches!(&path[..], [name] if self.may_be_opened(name));
        let mut tests = vec![if is_variant && wrapper.is_none_or(|it| !matches!(it, "Some" | "Ok" | "Err")) {
            let against = self.value_path(span, &path);
            self.equals(span, against, matching)
        } else {
            Some(self.ir.no_text(span, &[]))
        }];
        let is_wrapper = wrapper.is_some_and(|it| matches!(it, "Some" | "Ok" | "Err"));
        let payload = path.split_last().filter(|_| is_variant && !is_wrapper).map(|(variant, holder)| {
            let holder = self.named_type(span, holder);
            self.ir.annotation(span, Type::Member(holder, Some(*variant)))
        });
        match (wrapper, parts) {
            (Some("Some" | "Ok"), [inner]) => tests.push(self.test(*inner, matching, false)),
            _ if node.kind() == "tuple_struct_pattern" => {
                let is_hidden = is_variant || wrapper == Some("Err");
                let types: Vec<Option<NodeId>> = (0..parts.len())
                    .map(|it| Some(self.ir.annotation(span, Type::Member(payload?, Some(word(&it.to_string()))))))
                    .collect();
                let step = |position: Option<u32>| match position {
                    Some(position) if !is_hidden => Step::Field(word(&position.to_string()), span),
                    _ => Step::Hidden(position.and_then(|it| types[it as usize])),
                };
                tests.extend(self.positions(parts, matching, step));
            }
            _ => {
                for field in parts {
                    let Some(name) = field.field("name") else { continue };
                    matching.steps.push(Step::Field(word(plain(name.text())), name.span()));
                    match field.field("pattern") {
                        Some(inner) => tests.push(self.test(inner, matching, false)),
                        None => self.name(
                            name,
                            matching,
                            field.has("mutable_specifier"),
                            field.has("ref") && field.has("mutable_specifier"),
                        ),
                    }
                    matching.steps.pop();
                }
            }
        }
        self.all(span, tests)
    }
}
