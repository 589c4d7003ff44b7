//! One named part of any value, and the names that classes define.

use super::value::Closure;
use super::{Atom, Context, Selector, Tracer, Values};
use crate::program::At;
use vocable_ir::*;

/// A longer dotted name is in no library table.
const MAX_DOTS: usize = 5;

impl Tracer<'_> {
    /// The part of `holder` with this name, with [`Atom::Missing`] if there may be none.
    pub fn member(&mut self, holder: Atom, name: Word, access: Access, at: At) -> Values {
        let is_attribute = access != Access::Item;
        match holder {
            Atom::Object { at: object, context } => match self.shape(holder) {
                Some(Shape::Mapping) if access == Access::Attribute => Atom::Scalar(None).into(),
                Some(Shape::Table) if is_attribute => Atom::Scalar(None).into(),
                _ => self.part(object, context, Selector::Key(name)).flat_map(|atom| match atom {
                    Atom::Function(closure) if closure.receiver.is_none() && self.takes_this(closure.at) => {
                        self.bound(closure, holder)
                    }
                    other => other.into(),
                }),
            },
            Atom::Pair { .. } if matches!(name.as_str(), "0" | "1") => {
                self.view(&holder.into(), Part::Nth(u32::from(name == "1")), at)
            }
            Atom::Table(entry) => self.slot_values(entry, at).with(Atom::Missing),
            Atom::Module(target) => self.module_member(at, target, name),
            Atom::External { name: outer, .. }
                if self.program.language(at.unit).conventions().names_member(&name)
                    && self.program.models(at.unit).library.means(&outer, Sense::NamesMembers) =>
            {
                Atom::Text { text: name, origin: at }.into()
            }
            Atom::External { name: outer, .. } if is_attribute && outer.matches('.').count() < MAX_DOTS => {
                Atom::External { name: word(&format!("{outer}.{name}")), at }.into()
            }
            Atom::Absent(_) | Atom::Vacant { .. } => Atom::VACANT.into(),
            // A slot may hold an enum's members as well as their strings.
            Atom::Vouched { .. } | Atom::Unlisted(_) if is_attribute && name == MEMBER_VALUE => holder.into(),
            Atom::Unlisted(_) => Atom::VACANT.into(),
            // In Rust, `parse` may name both a module and a function. `parse::run` is in the module alone.
            Atom::Function(closure) if self.program.language(closure.at.unit).traits().has_fixed_items => {
                Values::default()
            }
            Atom::Text { .. } if access == Access::Attribute => Atom::Scalar(None).into(),
            Atom::Member { class, name: own, by } if is_attribute => match name.as_str() {
                _ if !self.definers(class, name, None).is_empty() => self.attribute(holder, name, at),
                _ if self.enum_form(class).is_some_and(|form| form.is_tag) => self.attribute(holder, name, at),
                MEMBER_VALUE => self.wire(&holder.into()),
                MEMBER_NAME if by.is_none() => self.names_of(class, own, at),
                _ => Values::unknown(Reason::DynamicAttribute, at),
            },
            Atom::Class { at: class, .. } => match self
                .all_members(class, None)
                .filter(|it| matches!(it, Atom::Member { name: own, .. } if own == name))
            {
                member if !member.is_empty() => member,
                _ if is_attribute => self.attribute(holder, name, at),
                _ if self.enum_form(class).is_some() => Atom::Missing.into(),
                _ => Values::unknown(Reason::DynamicAttribute, at),
            },
            Atom::Instance { .. } | Atom::Super { .. } if is_attribute => self.attribute(holder, name, at),
            Atom::Instance { class, .. } => match self.indexed_field(class, name) {
                Some(field) => self.attribute(holder, field, at),
                None => Values::unknown(Reason::DynamicKey, at),
            },
            _ => self.lost(holder, Reason::DynamicAttribute, at),
        }
    }

    /// The field at a position of a record that is also a tuple, as a `NamedTuple` is.
    fn indexed_field(&mut self, class: At, position: Word) -> Option<Word> {
        self.program.class(class).filter(|class| class.form == Form::Record { indexable: true })?;
        Some(self.record_signature(class)?.parameters.get(position.parse::<usize>().ok()?)?.0)
    }

    pub(super) fn takes_this(&self, function: At) -> bool {
        self.program
            .function(function)
            .and_then(|it| it.parameters.first())
            .is_some_and(|first| first.binding == Binding::Receiver)
    }

    pub(super) fn bound(&mut self, closure: Closure, receiver: Atom) -> Values {
        Atom::Function(Closure { receiver: Some(self.intern(receiver)), ..closure }).into()
    }

    /// An attribute that goes through a class, with its getters run.
    fn attribute(&mut self, holder: Atom, name: Word, at: At) -> Values {
        let found = match holder {
            Atom::Super { after, receiver } => {
                let receiver = self.atom(receiver);
                let classes = self.classes_of(receiver);
                let inherited: Values =
                    classes.into_iter().map(|class| self.defined(class, name, Some(after), receiver)).collect();
                match inherited.is_empty() {
                    true if self.is_opaque(after) => Values::unknown(Reason::ExternalCode, at),
                    true => Atom::Missing.into(),
                    false => inherited,
                }
            }
            _ => self.stored_attribute(holder, name),
        };
        found.flat_map(|atom| match atom {
            Atom::Function(closure) if self.program.function(closure.at).is_some_and(|it| it.role == Role::Getter) => {
                self.invoke(atom, at, Context::ANY)
            }
            other => other.into(),
        })
    }

    /// The classes that `holder` may be, or be an instance of.
    pub(super) fn classes_of(&mut self, holder: Atom) -> Vec<At> {
        match holder {
            Atom::Instance { class, made: None } | Atom::Class { at: class, exact: false } => self.family(class),
            Atom::Instance { class, .. } | Atom::Class { at: class, .. } | Atom::Member { class, .. } => vec![class],
            _ => Vec::new(),
        }
    }

    /// What the class bodies give `name` for a lookup in `class`, with methods bound to `receiver`.
    pub(super) fn defined(&mut self, class: At, name: Word, after: Option<At>, receiver: Atom) -> Values {
        let through_class = matches!(receiver, Atom::Class { .. });
        let hidden = if through_class { Place::Instance } else { Place::Class };
        let mut values = Values::default();
        for definer in self.definers(class, name, after) {
            let fields = self.program.class(definer).into_iter().flat_map(|it| &it.fields);
            for field in fields.filter(|it| it.name == name && it.place != hidden) {
                let Some(value) = field.value else { continue };
                let role = self.role_of(definer.to(value));
                // `Order.status` is the property object, and does not run the getter.
                if role == Role::Getter && through_class && field.place == Place::Shared {
                    values.merge(Values::unknown(Reason::DynamicAttribute, definer.to(value)));
                    continue;
                }
                values.merge(self.eval(definer.to(value), Context::ANY).flat_map(|atom| {
                    match (atom, role, receiver) {
                        (_, Role::Setter, _) => Values::default(),
                        (Atom::Function(Closure { receiver: Some(_), .. }), ..) | (_, Role::Static, _) => atom.into(),
                        (Atom::Function(closure), Role::OfClass, Atom::Instance { made, .. }) => {
                            self.bound(closure, Atom::Class { at: class, exact: made.is_some() })
                        }
                        (Atom::Function(closure), Role::OfClass, Atom::Member { .. }) => {
                            self.bound(closure, Atom::Class { at: class, exact: true })
                        }
                        // A decorator stands between the getter and the read.
                        (Atom::Function(closure), Role::Getter, _) if closure.at != definer.to(value) => {
                            Values::unknown(Reason::DynamicAttribute, definer.to(value))
                        }
                        (Atom::Function(closure), Role::OfClass | Role::Getter, _) => self.bound(closure, receiver),
                        (Atom::Function(closure), ..) if !through_class => self.bound(closure, receiver),
                        // It may be a descriptor, which answers for the attribute.
                        (Atom::Instance { class, .. }, ..) if self.is_opaque(class) => {
                            Values::unknown(Reason::DynamicAttribute, definer.to(value))
                        }
                        _ => atom.into(),
                    }
                }));
            }
        }
        values
    }

    /// The method that a field's value is, under any decorators.
    pub fn method_under(&self, value: At) -> Option<&Function> {
        match self.program.kind(value) {
            Kind::Call(call) if call.arguments.len() == 1 => self.method_under(value.to(call.arguments[0].value)),
            Kind::Either(choices) => self.method_under(value.to(*choices.first()?)),
            _ => self.program.function(value).filter(|function| !function.name.is_empty()),
        }
    }

    pub(super) fn role_of(&self, value: At) -> Role {
        self.program.function(value).or(self.method_under(value)).map_or(Role::Plain, |function| function.role)
    }
}
