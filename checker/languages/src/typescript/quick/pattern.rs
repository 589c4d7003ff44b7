//! The targets of declarations and of assignments. oxc has a type for each, and the grammar one set of kinds.

use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::Writer;

const SHORTHAND: &str = "shorthand_property_identifier_pattern";

impl Writer<'_> {
    pub(super) fn pattern(&mut self, pattern: &BindingPattern) {
        let span = pattern.span();
        match pattern {
            // The grammar takes it for a name in some patterns, and for the value in others.
            BindingPattern::BindingIdentifier(_) if span.source_text(self.text) == "undefined" => self.give_up(),
            BindingPattern::BindingIdentifier(_) => self.leaf("identifier", span),
            BindingPattern::AssignmentPattern(it) => self.node("assignment_pattern", span, |this| {
                this.field("left").pattern(&it.left);
                this.field("right").expression(&it.right);
            }),
            BindingPattern::ObjectPattern(it) => self.node("object_pattern", span, |this| {
                it.properties.iter().for_each(|property| this.property_pattern(property));
                it.rest.iter().for_each(|rest| this.rest_pattern(rest));
            }),
            BindingPattern::ArrayPattern(it) => self.node("array_pattern", span, |this| {
                for element in &it.elements {
                    element.iter().for_each(|element| this.pattern(element));
                    this.flag(true, ",", span);
                }
                it.rest.iter().for_each(|rest| this.rest_pattern(rest));
            }),
        }
    }

    pub(super) fn rest_pattern(&mut self, rest: &BindingRestElement) {
        let span = Span::new(rest.span.start, rest.argument.span().end);
        self.node("rest_pattern", span, |this| this.pattern(&rest.argument));
    }

    fn property_pattern(&mut self, property: &BindingProperty) {
        match &property.value {
            value if !property.shorthand => self.node("pair_pattern", property.span, |this| {
                this.field("key").key(&property.key, property.computed);
                this.field("value").pattern(value);
            }),
            BindingPattern::AssignmentPattern(it) => self.shorthand(property.span, it.left.span(), Some(&it.right)),
            name => self.shorthand(property.span, name.span(), None),
        }
    }

    /// The `a` of `{ a }`, or the `a = 1` of `{ a = 1 }`.
    fn shorthand(&mut self, span: Span, name: Span, default: Option<&Expression>) {
        let Some(default) = default else { return self.leaf(SHORTHAND, name) };
        self.node("object_assignment_pattern", span, |this| {
            this.field("left").leaf(SHORTHAND, name);
            this.field("right").expression(default);
        });
    }

    pub(super) fn target(&mut self, target: &AssignmentTarget) {
        match target {
            AssignmentTarget::ObjectAssignmentTarget(it) => self.node("object_pattern", it.span, |this| {
                it.properties.iter().for_each(|property| this.property_target(property));
                it.rest.iter().for_each(|rest| this.rest_target(rest));
            }),
            AssignmentTarget::ArrayAssignmentTarget(it) => self.node("array_pattern", it.span, |this| {
                for element in &it.elements {
                    element.iter().for_each(|element| this.target_with_default(element));
                    this.flag(true, ",", it.span);
                }
                it.rest.iter().for_each(|rest| this.rest_target(rest));
            }),
            _ => self.simple_target(target.to_simple_assignment_target()),
        }
    }

    pub(super) fn simple_target(&mut self, target: &SimpleAssignmentTarget) {
        match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(it) => self.reference(it),
            SimpleAssignmentTarget::TSAsExpression(it) => {
                self.cast("as_expression", it.span, &it.expression, &it.type_annotation);
            }
            SimpleAssignmentTarget::TSNonNullExpression(it) => {
                self.around("non_null_expression", it.span, &it.expression)
            }
            SimpleAssignmentTarget::TSSatisfiesExpression(_) | SimpleAssignmentTarget::TSTypeAssertion(_) => {
                self.give_up()
            }
            _ => self.member(target.to_member_expression()),
        }
    }

    fn rest_target(&mut self, rest: &AssignmentTargetRest) {
        self.node("rest_pattern", rest.span, |this| this.target(&rest.target));
    }

    fn target_with_default(&mut self, target: &AssignmentTargetMaybeDefault) {
        match target {
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => {
                self.node("assignment_pattern", it.span, |this| {
                    this.field("left").target(&it.binding);
                    this.field("right").expression(&it.init);
                });
            }
            _ => self.target(target.to_assignment_target()),
        }
    }

    fn property_target(&mut self, property: &AssignmentTargetProperty) {
        match property {
            AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => {
                self.shorthand(it.span, it.binding.span, it.init.as_ref());
            }
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
                self.node("pair_pattern", it.span, |this| {
                    this.field("key").key(&it.name, it.computed);
                    this.field("value").target_with_default(&it.binding);
                })
            }
        }
    }
}
