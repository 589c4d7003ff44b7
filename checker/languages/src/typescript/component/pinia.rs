//! Pinia's stores. `defineStore` makes one instance, and gives a function that returns it.

use super::options::{members, name_of, returned};
use super::vue::{Exposure, exposure};
use crate::lower::Lower;
use crate::syntax::Syntax;
use crate::typescript::{Lowering, bare, is_function};
use vocable_ir::*;

fn is_spread(member: &Syntax) -> bool {
    member.kind() == "spread_element"
}

impl Lowering {
    /// `None` if the call does not show all that the store has.
    pub(super) fn store_definition(&mut self, call: Syntax) -> Option<NodeId> {
        self.qualified(call.field("function")?)
            .filter(|it| matches!(it.as_str(), "defineStore" | "pinia.defineStore"))?;
        let (span, given) = (call.span(), Vec::from_iter(call.field("arguments")?.children().map(bare)));
        let definition = *given.get(1).or(given.first())?;
        let parts = match definition.kind() {
            "object" => definition.children().flat_map(|it| [vec![it], members(Some(it))].concat()).collect(),
            _ if is_function(definition) => returned(Some(definition)).1,
            _ => Vec::new(),
        };
        (!parts.is_empty() && !parts.iter().any(is_spread)).then_some(())?;
        let (_, mut steps) = self.open(span, "", Role::Plain, false);
        let this = self.ir.declare("this");
        let mut entries = Vec::new();
        let state = match is_function(definition) {
            true => {
                self.setup_store(definition, &mut entries, &mut steps);
                None
            }
            false => self.options_store(definition, &mut entries, &mut steps),
        };
        let state = state.map(|it| self.ir.annotation(span, Type::OfValue(it)));
        for name in ["$id", "$state"] {
            let value = self.ir.unknown(span, Reason::ExternalCode, &[]);
            entries.push(Entry::Pair { key: self.ir.text(span, name), value });
        }
        let instance = self.ir.object(span, Shape::Record, entries);
        self.ir.adjust(instance, |it| it.defines = true);
        // Its state keeps the type that it is declared with.
        let arms = state.into_iter().chain([self.ir.annotation(span, Type::OfValue(instance))]).collect();
        let instance = self.ir.typed(instance, Type::Union(arms));
        steps.push(self.ir.assign(span, this, instance));
        let (_, start) = self.open(span, "", Role::Plain, false);
        let instance = self.ir.name(span, "this");
        let getter = self.close_returning(span, start, instance);
        let maker = self.close_returning(span, steps, getter);
        Some(self.ir.plain_call(span, maker, &[]))
    }

    /// `store.$patch(…)`, which takes a part of the state, or a function that changes it.
    pub(super) fn patch(&mut self, call: Syntax) -> Option<NodeId> {
        let (span, given) = (call.span(), call.field("arguments")?.first()?);
        let (target, source) = (self.operand(call.field("function")?, "object"), self.expression(given));
        if is_function(given) {
            return Some(self.ir.plain_call(span, source, &[target]));
        }
        let entries =
            if let Kind::Object(it) = self.ir.kind(source) { it.entries.to_vec() } else { vec![Entry::Spread(source)] };
        self.ir.adjust(source, |it| it.defines = true);
        let write = |entry: Entry| match entry {
            Entry::Pair { key, value } => Kind::Store { target, key: Some(key), value, access: Access::Attribute },
            _ => Kind::Merge { target, source: entry.value(), access: Access::Property },
        };
        let steps = entries.into_iter().map(|it| self.ir.add(span, write(it))).collect();
        Some(self.ir.block(span, steps))
    }

    /// The instance has the value of each cell that the function returns, and what it is given goes to the cell.
    fn setup_store(&mut self, setup: Syntax, entries: &mut Vec<Entry>, steps: &mut Vec<NodeId>) {
        let ((statements, exposed), function) = (returned(Some(setup)), self.expression(setup));
        let result = self.ir.plain_call(setup.span(), function, &[]);
        let result = self.ir.hold(result, steps);
        for member in exposed {
            let (name, span) = (name_of(member), member.span());
            let is_own = member.kind() == "shorthand_property_identifier";
            let how = if is_own { exposure(statements.iter().copied(), name) } else { Exposure::Either };
            let whole = self.ir.add(span, Kind::Variable(result));
            let given = self.read(span, whole, name);
            let cell = self.ir.hold(given, steps);
            entries.push(Entry::Pair { key: self.ir.text(span, name), value: self.unwrapped(span, cell, how) });
            if how != Exposure::Plain {
                let (held, own) = (self.ir.add(span, Kind::Variable(cell)), format!("$${name}"));
                steps.push(self.declare_as(span, &own, held));
                steps.push(self.later(span, |this| {
                    let (instance, target) = (this.ir.name(span, "this"), this.ir.name(span, &own));
                    let (value, key) = (this.read(span, instance, name), Some(this.ir.text(span, "value")));
                    vec![this.ir.add(span, Kind::Store { target, key, value, access: Access::Attribute })]
                }));
            }
        }
    }

    /// Gives the state.
    fn options_store(&mut self, options: Syntax, entries: &mut Vec<Entry>, steps: &mut Vec<NodeId>) -> Option<NodeId> {
        let mut state = None;
        for part in options.children() {
            let span = part.span();
            match name_of(part) {
                "state" => {
                    let function = self.option_value(part);
                    let made = self.ir.plain_call(span, function, &[]);
                    entries.push(Entry::Spread(*state.insert(made)));
                }
                kind @ ("getters" | "actions") if !members(Some(part)).is_empty() => {
                    for member in members(Some(part)) {
                        let (span, mut value) = (member.span(), self.option_value(member));
                        if kind == "getters" {
                            let instance = self.ir.name(span, "this");
                            value = self.ir.plain_call(span, value, &[instance]);
                        }
                        entries.push(Entry::Pair { key: self.ir.text(span, name_of(member)), value });
                    }
                }
                _ => {
                    let value = self.option_value(part);
                    steps.push(self.handed(span, &[value]));
                }
            }
        }
        state
    }
}
