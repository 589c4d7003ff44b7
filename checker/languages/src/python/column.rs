//! Fields that a framework manages, such as Django's and SQLAlchemy's columns.

use super::{Lowering, last_name};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

/// The keywords that give a column's default, and those that list what it allows.
const DEFAULTS: [&str; 6] = ["default", "server_default", "db_default", "insert_default", "onupdate", "initial"];
const CHOICES: [&str; 2] = ["choices", "objects"];
/// The attribute by which a generated field or column type names the type of its values.
const HELD_TYPE: &str = "_holds";

pub(super) fn arguments(call: Syntax) -> impl Iterator<Item = Syntax> + Clone {
    call.field("arguments").into_iter().flat_map(Syntax::children)
}

pub(super) fn keyword<'t>(call: Syntax<'t>, names: &[&str]) -> Option<Syntax<'t>> {
    arguments(call).find(|it| it.kind() == "keyword_argument" && names.contains(&it.field_text("name")))?.field("value")
}

/// The string that a piece of SQL is: `a`, for `text("'a'")` or `text("'a'::status")`.
fn quoted<'t>(sql: Syntax<'t>) -> Option<&'t str> {
    let given = arguments(sql).next().filter(|_| last_name(sql.field_text("function")) == "text")?;
    let (text, rest) = given.child("string_content")?.text().strip_prefix('\'')?.split_once('\'')?;
    (rest.is_empty() || rest.starts_with("::")).then_some(text)
}

impl Lowering {
    /// What kind of managed field a call declares.
    fn managed(&self, call: Syntax) -> Option<Sense> {
        let head = (self.ir.scope_kind() == ScopeKind::Class && call.kind() == "call").then(|| self.head(call))?;
        self.library.senses(&head).find(|it| matches!(it, Sense::Column | Sense::Relation(_)))
    }

    /// The defaults of the column that a call declares, if it declares one.
    pub(super) fn column(&mut self, call: Syntax) -> Option<NodeId> {
        self.managed(call)?;
        self.classes.last_mut()?.class.intercepts = true;
        let (mut defaults, mut options) = (Vec::new(), Vec::new());
        for argument in arguments(call) {
            let (name, written) = (argument.field_text("name"), argument.field("value").unwrap_or(argument));
            let value = self.expression(written);
            match argument.kind() {
                // The database takes this text as it is.
                "keyword_argument"
                    if name == "server_default" && (written.kind() == "string" || quoted(written).is_some()) =>
                {
                    let value = quoted(written).map_or(value, |it| self.ir.text(written.span(), it));
                    let text = self.ir.annotation(written.span(), Type::Other);
                    defaults.push(self.ir.typed(value, Type::Spelt(text, By::Name)));
                }
                "keyword_argument" if DEFAULTS.contains(&name) => defaults.push(self.called_or_kept(value)),
                "keyword_argument" if CHOICES.contains(&name) => {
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
        let (managed, declared) = (self.managed(call)?, statement.field("type"));
        if let Sense::Relation(relation) = managed {
            return self.relation(call, relation).filter(|_| declared.is_none());
        }
        if let Some(held) = self.held_type(call) {
            return Some(held);
        }
        let is_listing = |it: &Syntax| it.kind() == "call" && matches!(last_name(&self.head(*it)), "Enum" | "ENUM");
        let (listing, choices) = (arguments(call).find(is_listing), keyword(call, &CHOICES));
        let written = match (declared, choices, listing) {
            (Some(declared), ..) if !declared.text().contains("str") && !declared.text().contains("Enum[") => {
                self.annotation(declared)
            }
            (_, Some(choices), _) => return Some(self.among(choices)),
            (_, _, Some(listing)) => {
                let arms = arguments(listing).filter(|it| it.kind() != "keyword_argument").map(|it| match it.kind() {
                    "string" => self.literal(it),
                    "list_splat" => self.among(it.first().unwrap_or(it)),
                    _ => self.annotation(it),
                });
                let arms = arms.collect();
                self.ir.annotation(listing.span(), Type::Union(arms))
            }
            (None, ..) => return Some(self.ir.annotation(call.span(), Type::Other)),
            _ => return None,
        };
        // SQLAlchemy stores an enum's members by name, unless the column has some other type or is told otherwise.
        let is_type = |it: Syntax| !matches!(it.kind(), "keyword_argument" | "string");
        let is_enum =
            listing.is_some() || !arguments(call).any(is_type) && !call.source().contains("type_annotation_map");
        if is_enum && self.head(call).contains("sqlalchemy") {
            self.ir.mark_strict(statement.span(), Vec::new());
        }
        let by_name = is_enum && !call.text().contains("values_callable") && !call.text().contains("type_=");
        Some(if by_name { self.ir.annotation(self.ir.span(written), Type::Spelt(written, By::Name)) } else { written })
    }

    /// What a generated class says that a column holds, in `PhaseField()` or `mapped_column(PhaseType())`. It
    /// stores values, and never members' names.
    fn held_type(&mut self, call: Syntax) -> Option<NodeId> {
        let mut candidates = [call].into_iter().chain(
            arguments(call).map(|it| it.field("value").filter(|_| it.kind() == "keyword_argument").unwrap_or(it)),
        );
        let found = candidates.find(|it| self.library.means(&self.head(*it), Sense::VocabularyColumn))?;
        let (span, target) = (found.span(), self.expression(found.field("function").unwrap_or(found)));
        let key = self.ir.text(span, HELD_TYPE);
        let held = self.ir.add(span, Kind::Read { target, key, access: Access::Attribute, missing: None });
        Some(self.ir.annotation(span, Type::Named(held)))
    }

    /// The type of a field that refers to other rows. It also gives their class the way back.
    fn relation(&mut self, call: Syntax, relation: Relation) -> Option<NodeId> {
        let (span, target) = (call.span(), keyword(call, &["to", "argument"]).or(arguments(call).next())?);
        let own = self.classes.last()?.class.name;
        let holder = match target.child("string_content").map(|it| last_name(it.text())) {
            Some("self") => self.ir.annotation(span, Type::Anywhere(own)),
            Some(name) => self.ir.annotation(span, Type::Anywhere(word(name))),
            None if target.kind() == "keyword_argument" => return None,
            None => self.annotation(target),
        };
        let is_query = keyword(call, &["lazy"]).is_some_and(|it| it.text().contains("dynamic"));
        let some = |ir: &mut Builder, row: NodeId, is_many: bool| match relation {
            Relation::Either if is_query && row == holder => {
                ir.annotation(span, Type::Library(word("sqlalchemy.Query"), [row].into()))
            }
            Relation::Either => {
                let many = ir.annotation(span, Type::Collection(row));
                ir.annotation(span, Type::Union([row, many].into()))
            }
            _ if is_many => ir.annotation(span, Type::Library(word("django.Manager"), [row].into())),
            _ => row,
        };
        let (row, lower) = (self.ir.annotation(span, Type::Anywhere(own)), own.to_lowercase());
        let annotation = some(&mut self.ir, row, relation != Relation::OneToOne);
        let named = keyword(call, &["related_name", "backref"]).into_iter().flat_map(Syntax::descendants);
        let names = match named.into_iter().find(|it| it.kind() == "string_content") {
            Some(name) => vec![name.text().replace("%(class)s", &lower)],
            None if relation == Relation::Either => Vec::new(),
            None => vec![format!("{lower}_set"), lower],
        };
        names.iter().for_each(|name| self.ir.backlink(Backlink { name: word(name), holder, annotation }));
        Some(some(&mut self.ir, holder, relation == Relation::ToMany))
    }

    /// The type of the values that a list of choices, or an enum's, offers.
    fn among(&mut self, choices: Syntax) -> NodeId {
        let whole = choices.field("object").filter(|_| choices.field_text("attribute") == "choices");
        if let Some(class) = whole {
            return self.annotation(class);
        }
        let listed = self.expression(choices);
        let of = self.ir.annotation(choices.span(), Type::OfValue(listed));
        self.ir.annotation(choices.span(), Type::Keys(of))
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
