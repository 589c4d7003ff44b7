//! Fields that a framework manages, such as Django's and SQLAlchemy's columns.

use super::{Lowering, last_name, library};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

fn arguments(call: Syntax) -> impl Iterator<Item = Syntax> + Clone {
    call.field("arguments").into_iter().flat_map(Syntax::children)
}

fn keyword<'t>(call: Syntax<'t>, names: &[&str]) -> Option<Syntax<'t>> {
    arguments(call).find(|it| it.kind() == "keyword_argument" && names.contains(&it.field_text("name")))?.field("value")
}

impl Lowering {
    fn is_column(&self, call: Syntax) -> bool {
        self.ir.scope_kind() == ScopeKind::Class && call.kind() == "call" && library::is_column(&self.head(call))
    }

    /// The defaults of the column that a call declares, if it declares one.
    pub(super) fn column(&mut self, call: Syntax) -> Option<NodeId> {
        if !self.is_column(call) {
            return None;
        }
        self.classes.last_mut()?.class.intercepts = true;
        let (mut defaults, mut options) = (Vec::new(), Vec::new());
        for argument in arguments(call) {
            let (name, written) = (argument.field_text("name"), argument.field("value").unwrap_or(argument));
            let value = self.expression(written);
            match argument.kind() {
                "keyword_argument" if library::DEFAULTS.contains(&name) => defaults.push(self.called_or_kept(value)),
                "keyword_argument" if library::CHOICES.contains(&name) => {
                    options.push(self.ir.no_text(written.span(), &[value]))
                }
                "dictionary_splat" => defaults.push(value),
                _ => options.push(value),
            }
        }
        let span = if let [only] = defaults[..] { self.ir.span(only) } else { call.span() };
        let steps = vec![
            self.ir.opaque(span, Opacity::Escape(Reason::ExternalCode), &options),
            self.ir.either(span, &defaults),
        ];
        Some(self.ir.block(span, steps))
    }

    /// A default, or what it returns if it is a function.
    fn called_or_kept(&mut self, value: NodeId) -> NodeId {
        let (span, mut steps) = (self.ir.span(value), Vec::new());
        if matches!(self.ir.kind(value), Kind::Text(_) | Kind::Absent(_) | Kind::Scalar(_) | Kind::Read { .. }) {
            return value;
        }
        let held = self.ir.hold(value, &mut steps);
        let [tested, callee, kept] = [(); 3].map(|()| self.ir.add(span, Kind::Variable(held)));
        let (when, called) = (self.ir.test(span, Test::IsText, tested, None), self.ir.plain_call(span, callee, &[]));
        steps.push(self.ir.choose(span, when, kept, called));
        self.ir.block(span, steps)
    }

    /// The type that the right side of an assignment gives a field: by its choices, its pattern, or the
    /// model that it refers to.
    pub(super) fn column_type(&mut self, statement: Syntax, call: Syntax) -> Option<NodeId> {
        if self.ir.scope_kind() == ScopeKind::Class
            && let Some(listed) = self.pattern_type(call)
        {
            return Some(listed);
        }
        if !self.is_column(call) || statement.field("type").is_some_and(|it| !it.text().contains("str")) {
            return None;
        }
        if let Some(choices) = keyword(call, &library::CHOICES) {
            return Some(self.among(choices));
        }
        if matches!(last_name(&self.head(call)), "ForeignKey" | "OneToOneField") {
            return Some(self.annotation(arguments(call).next()?));
        }
        let listing =
            arguments(call).find(|it| it.kind() == "call" && matches!(last_name(&self.head(*it)), "Enum" | "ENUM"))?;
        let arms = arguments(listing).filter(|it| it.kind() != "keyword_argument").map(|it| match it.kind() {
            "string" => self.literal(it),
            "list_splat" => self.among(it.first().unwrap_or(it)),
            _ => self.annotation(it),
        });
        let arms = arms.collect();
        Some(self.ir.annotation(listing.span(), Type::Union(arms)))
    }

    /// The type of the values that a list of choices, or an enum's, offers.
    fn among(&mut self, choices: Syntax) -> NodeId {
        let whole = choices.field("object").filter(|_| choices.field_text("attribute") == "choices");
        if let Some(class) = whole {
            return self.annotation(class);
        }
        let listed = self.expression(choices);
        let of = self.ir.annotation(choices.span(), Type::OfValue(listed));
        self.ir.annotation(choices.span(), Type::Member(of, None))
    }

    /// The type that a call such as `Field(pattern="^(a|b)$")` spells.
    pub(super) fn pattern_type(&mut self, call: Syntax) -> Option<NodeId> {
        let call = call.first().filter(|_| call.kind() == "type").unwrap_or(call);
        let pattern = keyword(call, &["pattern", "regex"])?.child("string_content")?;
        self.ir.alternatives(pattern.span(), pattern.text())
    }

    /// The `values` and `choices` that Django gives a class of choices.
    pub(super) fn add_choice_lists(&mut self, span: Span, class: &mut Class) {
        let members: Vec<NodeId> =
            class.fields.iter().filter(|it| it.place == Place::Member).filter_map(|it| it.value).collect();
        let label = self.ir.unknown(span, Reason::ComputedString, &[]);
        let pairs =
            members.iter().map(|value| self.ir.tuple(span, vec![Entry::Item(*value), Entry::Item(label)])).collect();
        for (name, items) in [("choices", pairs), ("values", members)] {
            let (key, value) =
                (self.ir.text(span, name), self.ir.tuple(span, items.into_iter().map(Entry::Item).collect()));
            class.fields.push(Field {
                key,
                name: word(name),
                value: Some(value),
                annotation: None,
                place: Place::Class,
            });
        }
    }
}
