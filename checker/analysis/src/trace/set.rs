//! Reads a definition as a closed set of strings.

use indexmap::IndexSet;

use super::{Atom, Context, Selector, Tracer, Values};
use crate::program::{At, Space};
use vocable_ir::*;

/// Types that nest deeper are not read.
const MAX_NESTING: usize = 32;

impl Tracer<'_> {
    /// The strings that a definition lists, with an unknown for any part that cannot be read. There may be several
    /// readings: a mapping gives its values and then its keys, and a list of records first gives each column.
    pub fn readings(&mut self, at: At) -> Vec<Values> {
        if matches!(self.program.kind(at), Kind::Type(_)) {
            return vec![self.literals(at, MAX_NESTING)];
        }
        let values = self.eval(at, Context::ANY);
        let mut readings = vec![values.flat_map(|atom| self.listed(atom, Selector::Values, at))];
        let has_keys = |atom| match atom {
            Atom::Object { at, .. } => {
                matches!(self.program.kind(at), Kind::Object(it) if it.shape != Shape::Sequence && !it.defines)
            }
            _ => false,
        };
        if values.iter().any(has_keys) {
            readings.push(values.flat_map(|atom| self.listed(atom, Selector::Keys, at)));
        } else if readings[0].is_open() {
            readings.splice(..0, self.columns(&values, at));
        }
        readings
    }

    /// For a list of records such as `{ value, label }`, the strings under each key.
    fn columns(&mut self, lists: &Values, at: At) -> Vec<Values> {
        let rows = self.parts_of(lists, Selector::Values);
        let keys: IndexSet<Word> = self.parts_of(&rows, Selector::Keys).iter().filter_map(Atom::text).collect();
        let column =
            |key| self.parts_of(&rows, Selector::Key(key)).flat_map(|cell| self.listed(cell, Selector::Values, at));
        keys.into_iter().map(column).collect()
    }

    fn parts_of(&mut self, objects: &Values, selector: Selector) -> Values {
        objects.flat_map(|atom| {
            if let Atom::Object { at, context } = atom { self.written_part(at, context, selector) } else { atom.into() }
        })
    }

    /// [`Self::part`], without the unknown for an object that gets out of sight or meets a limit. So a constant is
    /// judged by what is written in it and visibly stored, even if it is also handed to a library.
    pub fn written_part(&mut self, at: At, context: Context, selector: Selector) -> Values {
        let is_escape = |atom| matches!(atom, Atom::Unknown { reason: Reason::EscapedContainer | Reason::Limit, .. });
        self.part(at, context, selector).filter(|atom| !is_escape(atom))
    }

    /// The strings that a membership test finds in `container`.
    pub fn listed_in(&mut self, container: Atom, at: At) -> Values {
        self.listed(container, Selector::Keys, at)
    }

    fn listed(&mut self, atom: Atom, selector: Selector, at: At) -> Values {
        let items = match atom {
            _ if let Some(allowed) = self.validated_type(atom) => self.allowed_by(allowed),
            // A catch-all variant, whose value may be any string, is no part of the list.
            Atom::Class { at: class, .. } if self.enum_form(class).is_some_and(|form| form.is_tag) => {
                self.wire(&self.all_members(class, None)).filter(|value| !value.is_open())
            }
            Atom::Class { at: class, .. } if self.enum_form(class).is_some() => self.all_members(class, None),
            Atom::Class { at: class, .. } => {
                let program = self.program;
                let fields = self
                    .lineage(class)
                    .into_iter()
                    .flat_map(|it| program.class(it).into_iter().flat_map(|own| &own.fields));
                let names: IndexSet<Word> =
                    fields.map(|field| field.name).filter(|name| !name.starts_with('_')).collect();
                names
                    .into_iter()
                    .map(|name| self.defined(class, name, None, atom).filter(|it| it.text().is_some()))
                    .collect()
            }
            Atom::Object { at: object, context } => {
                let is_sequence = self.shape(atom) == Some(Shape::Sequence);
                let selector = if is_sequence { Selector::Values } else { selector };
                // A column's choices may be in groups: `{"Audio": {"cd": "CD"}}`.
                let is_choices = selector == Selector::Keys
                    && matches!(self.program.kind(at), Kind::Type(_))
                    && self.program.language(at.unit).traits().has_open_modules;
                self.written_part(object, context, selector).flat_map(|item| match item {
                    // In `[("draft", "Draft"), …]`, each pair is a value and its label.
                    Atom::Object { at, context } if is_sequence && self.shape(item) == Some(Shape::Sequence) => {
                        let label = self.written_part(at, context, Selector::Key(word("1")));
                        self.grouped(&label, at)
                            .unwrap_or_else(|| self.written_part(at, context, Selector::Key(word("0"))))
                    }
                    Atom::Text { text, .. } if is_choices && !is_sequence => {
                        let label = self.written_part(object, context, Selector::Key(text));
                        let group = label.only().filter(|it| matches!(it, Atom::Object { .. }));
                        group.map_or(item.into(), |it| self.listed(it, selector, at))
                    }
                    other => other.into(),
                })
            }
            // Django calls a function that is given as a column's choices.
            Atom::Function(closure)
                if selector == Selector::Keys
                    && self.program.function(closure.at).is_some_and(|it| it.parameters.is_empty()) =>
            {
                let returned: Values =
                    self.returns(closure.at).into_iter().map(|(_, it)| self.eval(it, Context::ANY)).collect();
                returned
                    .flat_map(|it| if let Atom::Object { .. } = it { self.listed(it, selector, at) } else { it.into() })
            }
            other => other.into(),
        };
        self.wire(&items).flat_map(|item| match item {
            Atom::Text { .. } | Atom::Vouched { .. } => item.into(),
            Atom::Absent(_) | Atom::Vacant { .. } | Atom::Missing | Atom::Scalar(_) | Atom::Unlisted(_) => {
                Values::default()
            }
            _ => self.lost(item, Reason::Unsupported, at),
        })
    }

    /// The values of the pairs that stand in place of a label, as in `("Audio", [("cd", "CD")])`.
    fn grouped(&mut self, label: &Values, at: At) -> Option<Values> {
        let group = label.only().filter(|it| self.shape(*it) == Some(Shape::Sequence))?;
        let rows = self.parts_of(label, Selector::Values);
        let are_pairs = !rows.is_empty() && rows.iter().all(|it| self.shape(it) == Some(Shape::Sequence));
        let is_inside = matches!(group, Atom::Object { at: own, .. } if own != at);
        (are_pairs && is_inside).then(|| {
            let firsts = self.parts_of(&rows, Selector::Key(word("0")));
            self.wire(&firsts)
        })
    }

    /// The keys that a table's own annotation allows, and whether it may lack some.
    pub fn declared_keys(&mut self, table: At) -> Option<(Values, bool)> {
        let (program, module) = (self.program, self.program.module(table.unit));
        let annotation = module.users(table.node).iter().find_map(|user| match *module.kind(*user) {
            Kind::Typed { annotation, .. } => Some(annotation),
            Kind::Assign { variable, .. } => module.variable(variable).annotation,
            _ => None,
        })?;
        let [written] = program.meanings(table.to(annotation))[..] else { return None };
        let Kind::Type(Type::Table { keys, is_partial, .. }) = *program.kind(written) else { return None };
        Some((keys.map(|it| self.allowed_by(written.to(it))).unwrap_or_default(), is_partial))
    }

    /// The strings that a type allows.
    pub fn allowed_by(&mut self, at: At) -> Values {
        self.literals(at, MAX_NESTING)
    }

    fn literals(&mut self, at: At, nesting: usize) -> Values {
        let program = self.program;
        let unread = Values::unknown(Reason::Unsupported, at);
        let Some(nesting) = nesting.checked_sub(1) else { return unread };
        let mut of_value = |of: NodeId, selector| match program.meanings(at.to(of))[..] {
            [only] if let Kind::Type(Type::OfValue(value)) = *program.kind(only) => {
                Some(self.eval(only.to(value), Context::ANY).flat_map(|atom| self.listed(atom, selector, at)))
            }
            _ => None,
        };
        match program.kind(at) {
            Kind::Type(Type::Literal(text)) => Atom::Text { text: *text, origin: at }.into(),
            Kind::Type(Type::Absent) => Values::default(),
            Kind::Type(Type::Union(arms)) => arms.iter().map(|arm| self.literals(at.to(*arm), nesting)).collect(),
            Kind::Type(Type::Collection(inner) | Type::Spelt(inner, _)) => self.literals(at.to(*inner), nesting),
            Kind::Type(Type::Named(_)) => match program.definitions(at, Space::Types) {
                none if none.is_empty() => unread,
                definitions => definitions.into_iter().map(|it| self.literals(it, nesting)).collect(),
            },
            Kind::Type(Type::OfValue(value)) => self.literals(at.to(*value), nesting),
            Kind::Object(object) if let Some(allowed) = object.validates => self.literals(at.to(allowed), nesting),
            Kind::Type(Type::Keys(of)) => of_value(*of, Selector::Keys).unwrap_or_else(|| {
                let fields = |class: At| {
                    let keys = program.ancestry(class).into_iter().flat_map(|it| {
                        program
                            .class(it)
                            .into_iter()
                            .flat_map(move |own| own.fields.iter().map(move |field| (it, field)))
                    });
                    program.class(class).map(|_| {
                        keys.map(|(it, field)| Atom::Text { text: field.name, origin: it.to(field.key) })
                            .collect::<Values>()
                    })
                };
                program.meanings(at.to(*of)).into_iter().map(|class| fields(class).unwrap_or(unread.clone())).collect()
            }),
            Kind::Type(Type::Member(of, None)) => of_value(*of, Selector::Values).unwrap_or(unread),
            Kind::Type(Type::Member(of, Some(name)))
                if let Kind::Type(Type::Member(list, None)) = *program.kind(at.to(*of))
                    && let Kind::Type(Type::OfValue(value)) = *program.kind(at.to(list)) =>
            {
                let lists = self.eval(at.to(value), Context::ANY);
                let rows = self.parts_of(&lists, Selector::Values);
                self.parts_of(&rows, Selector::Key(*name)).flat_map(|cell| self.listed(cell, Selector::Values, at))
            }
            Kind::Type(Type::Member(of, Some(name)))
                if let [only] = program.meanings(at.to(*of))[..]
                    && let Kind::Type(Type::OfValue(value)) = *program.kind(only) =>
            {
                let objects = self.eval(only.to(value), Context::ANY);
                self.parts_of(&objects, Selector::Key(*name)).flat_map(|cell| self.listed(cell, Selector::Values, at))
            }
            Kind::Type(Type::Member(of, Some(name))) => {
                let annotations: Vec<At> = program
                    .meanings(at.to(*of))
                    .into_iter()
                    .flat_map(|class| program.annotations(class, *name))
                    .collect();
                if annotations.is_empty() {
                    unread
                } else {
                    annotations.into_iter().map(|it| self.literals(it, nesting)).collect()
                }
            }
            Kind::Type(Type::Filter(all, some, keeps)) => {
                let (all, some) = (self.literals(at.to(*all), nesting), self.literals(at.to(*some), nesting));
                let is_among = |atom: Atom| some.iter().any(|other| other.text() == atom.text());
                if some.is_open() { unread } else { all.filter(|atom| atom.is_open() || is_among(atom) == *keeps) }
            }
            Kind::Type(_) => unread,
            Kind::Class(_) if self.enum_form(at).is_none() => unread,
            _ => self.eval(at, Context::ANY).flat_map(|atom| self.listed(atom, Selector::Values, at)),
        }
    }
}
