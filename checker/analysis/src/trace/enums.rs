//! Enum members, and calling an enum to decode a value.

use super::{Atom, Context, Step, Tracer, Values, Voucher};
use crate::program::At;
use crate::slots::Carried;
use vocable_ir::*;

/// What a string means to a slot.
pub enum InColumn {
    /// What it means anywhere.
    Same,
    /// It stands for this: the member that it names in a column of names, or what a tolerant slot may hold.
    Name(Atom),
    /// The column stores members by name, and it is a member's value.
    Misnamed,
}

impl Tracer<'_> {
    pub fn in_column(&mut self, slot: Carried, atom: Atom) -> InColumn {
        // A tolerant slot takes any string from outside, since nothing that is read from it counts as proved.
        let is_kept = match atom {
            Atom::Instance { class, .. } | Atom::Member { class, .. } => self.slots.tolerated_by(class).is_some(),
            _ => matches!(atom, Atom::Unknown { reason: Reason::ExternalInput, .. }),
        };
        if is_kept && slot.unknown.is_some() {
            return InColumn::Name(Atom::Unlisted(slot.vocabulary));
        }
        let (Some(class), Atom::Text { text, origin }) = (slot.members.filter(|_| slot.is_by_name), atom) else {
            return InColumn::Same;
        };
        if self.program.enum_members(class).any(|it| it.name == text) && !self.origins.is_owned(origin) {
            return InColumn::Name(Atom::Member { class, name: text, by: None });
        }
        // A member that is a string too is found by its value, but not in text that goes to the database as it is.
        let module = self.program.module(origin.unit);
        let is_raw = |user: &NodeId| match *module.kind(*user) {
            Kind::Typed { annotation, .. } => matches!(module.kind(annotation), Kind::Type(Type::Spelt(..))),
            _ => false,
        };
        let is_found =
            self.enum_form(class).is_some_and(|it| it.textual) && !module.users(origin.node).iter().any(is_raw);
        let is_value = self.slots.registry[slot.vocabulary].value(&text).is_some();
        if is_value && !is_found && !self.origins.is_owned(origin) { InColumn::Misnamed } else { InColumn::Same }
    }

    pub(super) fn enum_form(&self, class: At) -> Option<Enum> {
        self.program.enum_form(class)
    }

    pub fn all_members(&self, class: At, by: Option<Voucher>) -> Values {
        self.program.enum_members(class).map(|field| Atom::Member { class, name: field.name, by }).collect()
    }

    /// Whether `atom` equals a string, as a `StrEnum`'s member does. A plain `Enum`'s member only has one as its value.
    pub(super) fn is_textual(&self, atom: Atom) -> bool {
        match atom {
            Atom::Member { class, .. } => self.enum_form(class).is_some_and(|form| form.textual),
            _ => atom.text().is_some(),
        }
    }

    /// `values` with each enum member replaced by its value.
    pub fn wire(&mut self, values: &Values) -> Values {
        if !values.iter().any(|atom| matches!(atom, Atom::Member { .. })) {
            return values.clone();
        }
        values.flat_map(|atom| self.member_value(atom, 4))
    }

    /// What `.name` can be for the member `own`. A member with the value of an earlier one is only an alias, and has
    /// that one's name.
    pub(super) fn names_of(&mut self, class: At, own: Word, at: At) -> Values {
        let (value, mut names) = (self.wire(&Atom::Member { class, name: own, by: None }.into()), Values::default());
        for member in self.all_members(class, None).iter() {
            let Atom::Member { name, .. } = member else { continue };
            if name == own {
                break;
            }
            let earlier = self.wire(&member.into());
            let is_equal = |one: Atom, other: Atom| match (one, other) {
                (Atom::Scalar(one), Atom::Scalar(other)) => one.is_some() && one == other,
                _ => one.text() == other.text(),
            };
            if value.is_open() || earlier.is_open() || value.iter().any(|it| earlier.iter().any(|e| is_equal(it, e))) {
                names.add(Atom::Text { text: name, origin: at });
            }
        }
        names.with(Atom::Text { text: own, origin: at })
    }

    fn member_value(&mut self, atom: Atom, nesting: usize) -> Values {
        let Atom::Member { class, name, by } = atom else { return atom.into() };
        let fields = self.program.class(class).into_iter().flat_map(|class| &class.fields);
        let written = fields.filter(|field| field.name == name).filter_map(|field| field.value);
        let mut values: Values = written.map(|value| self.eval(class.to(value), Context::ANY)).collect();
        // In an enum with its own `__new__`, the value of `A = ("a", "label")` is taken to be the first element.
        if self.program.class(class).is_some_and(|class| class.intercepts) {
            values = values.flat_map(|atom| match atom {
                Atom::Object { .. } => self.view(&atom.into(), Part::Nth(0), class),
                other => other.into(),
            });
        }
        // A member that is a string makes one of whatever it is given: `"1"` of `A = 1`.
        if self.enum_form(class).is_some_and(|form| form.textual) {
            values = values.flat_map(|atom| match atom {
                Atom::Absent(text) | Atom::Scalar(Some(text)) => Atom::Text { text, origin: class }.into(),
                Atom::Scalar(None) | Atom::Vacant { .. } => Values::unknown(Reason::ComputedString, class),
                other => other.into(),
            });
        }
        let values = values.flat_map(|inner| match nesting {
            0 => Values::unknown(Reason::Limit, class),
            _ => self.member_value(inner, nesting - 1),
        });
        let Some(by) = by else { return values };
        let listed = &self.slots.registry[by.vocabulary];
        values.flat_map(|atom| match atom {
            Atom::Text { text, .. } if listed.decode(&text).is_some() => Atom::Vouched { text, by }.into(),
            other => other.into(),
        })
    }

    /// What a generated decoder makes of `inputs`. It turns an alias into its value, and raises for
    /// any other string, unless it is tolerant.
    pub(super) fn parse(&mut self, parsed: Carried, inputs: &Values, at: At) -> Values {
        let (vocabulary, listed) = (parsed.vocabulary, &self.slots.registry[parsed.vocabulary]);
        let values =
            self.wire(inputs).flat_map(|input| match (input, input.text().and_then(|text| listed.decode(&text))) {
                (Atom::Text { origin, .. }, Some(value)) => Atom::Text { text: word(&value.text), origin }.into(),
                (Atom::Vouched { by, .. }, Some(value)) => {
                    Atom::Vouched { text: word(&value.text), by: Voucher { vocabulary, ..by } }.into()
                }
                _ if input.is_open() || matches!(input, Atom::Instance { .. }) => {
                    let by = Voucher { vocabulary, decoded: true };
                    self.through(
                        listed.values.iter().map(|value| Atom::Vouched { text: word(&value.text), by }).collect(),
                        at,
                        Step::Decoded,
                    )
                }
                _ => Values::default(),
            });
        let known = parsed.members.map_or(values.clone(), |class| self.decode(class, &values, at));
        let Some(unknown) = parsed.unknown else { return known };
        let kept = self.wire(inputs).flat_map(|input| match input.text() {
            Some(text) if listed.decode(&text).is_none() => input.into(),
            None if input.is_open() || matches!(input, Atom::Instance { .. } | Atom::Unlisted(_)) => {
                Atom::kept_by(unknown).into()
            }
            _ => Values::default(),
        });
        [known, kept].into_iter().collect()
    }

    /// The members that a call such as `Phase(raw)` can give for `inputs`. An unknown input can give any member, and
    /// those are vouched for if the enum owns a vocabulary.
    pub(super) fn decode(&mut self, class: At, inputs: &Values, at: At) -> Values {
        let owned = self.slots.owned_by(class);
        let members = self.all_members(class, None);
        let has_hook =
            self.enum_form(class).is_some_and(|form| !self.definers(class, word(form.missing_hook), None).is_empty());
        let wired: Vec<(Word, Values)> = (members.iter())
            .filter_map(|member| {
                if let Atom::Member { name, .. } = member { Some((name, self.wire(&member.into()))) } else { None }
            })
            .collect();
        let untraced = owned.map(|vocabulary| Voucher { vocabulary, decoded: true });
        let inputs = self.wire(inputs);
        inputs.flat_map(|input| {
            let by = match input {
                Atom::Vouched { by, .. } => Some(Voucher { vocabulary: owned.unwrap_or(by.vocabulary), ..by }),
                _ => None,
            };
            let selects = |value: Atom| value.is_open() || value.text() == input.text();
            let chosen: Values = (wired.iter().filter(|(_, values)| values.iter().any(selects)))
                .map(|(name, _)| Atom::Member { class, name: *name, by })
                .collect();
            match input {
                Atom::Unlisted(_) | Atom::Absent(_) | Atom::Vacant { .. } if !has_hook => {
                    chosen.filter(|_| input.is_absent())
                }
                _ if input.is_open() || has_hook && chosen.is_empty() => {
                    let all = self.all_members(class, untraced);
                    self.through(all, at, Step::Decoded)
                }
                _ => chosen,
            }
        })
    }
}
