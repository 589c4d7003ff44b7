//! Vue's cells, and the calls that tie one to something else.

use super::Dialect;
use super::options::name_of;
use super::vue::{CELLS, Exposure};
use crate::lower::Lower;
use crate::syntax::Syntax;
use crate::typescript::expression::is_path;
use crate::typescript::string::unquote;
use crate::typescript::{Lowering, is_function};
use vocable_ir::*;

/// The code after `const name = `, in the last such declaration before `at`.
fn declaration<'t>(at: Syntax<'t>, name: &str) -> &'t str {
    at.source()[..at.span().range().start].rsplit_once(&format!("const {name} = ")).map_or("", |it| it.1)
}

/// The fields that are taken from `toRefs(holder)`: those of the pattern that it is assigned to, or else those of the
/// literal that `holder` is made of.
fn fields<'t>(call: Syntax<'t>, holder: Syntax<'t>) -> Option<Vec<&'t str>> {
    let before = call.source()[..call.span().range().start].trim_end();
    if let Some(pattern) = before.strip_suffix('=').and_then(|it| it.trim_end().strip_suffix('}')) {
        let parts = pattern.rsplit_once('{').filter(|it| !it.1.contains(['.', '/', '}']))?.1.split(',');
        return Some(parts.filter_map(|it| Some(words_in(it).next()?.1)).collect());
    }
    let literal = declaration(call, holder.text()).strip_prefix("reactive")?.split_once("({")?.1.split_once("})")?.0;
    let keys = words_in(literal).filter(|(at, it)| literal[at + it.len()..].trim_start().starts_with([':', ',']));
    (!literal.contains("...")).then(|| keys.map(|it| it.1).collect::<indexmap::IndexSet<_>>().into_iter().collect())
}

impl Lowering {
    fn is_vue(&self, call: Syntax) -> bool {
        let name = call.field("function").and_then(|it| self.qualified(it)).unwrap_or_default();
        name.starts_with("vue.")
            || name.starts_with("pinia.")
            || name.contains("composition-api")
            || !name.contains('.') && (self.component.dialect == Dialect::Vue || name == "storeToRefs")
    }

    /// `watch`, `computed`, `toRef`, `toRefs` or `storeToRefs`, where no table can say what it does.
    pub(super) fn tying_call(&mut self, call: Syntax) -> Option<NodeId> {
        let (span, given) = (call.span(), Vec::from_iter(call.field("arguments")?.children()));
        let mut steps = Vec::new();
        let result = match (call.field_text("function"), &given[..]) {
            _ if !self.is_vue(call) => return None,
            ("watch", [source, callback, ..])
                if is_function(*callback) && (is_function(*source) || is_path(*source)) =>
            {
                self.watch(call, *source, *callback, &mut steps)
            }
            ("computed", [accessors]) if accessors.kind() == "object" => {
                let [get, set] = ["get", "set"].map(|name| accessors.children().find(|it| name_of(*it) == name));
                let [get, set] = [get?, set?].map(|it| self.option_value(it));
                let value = self.ir.plain_call(span, get, &[]);
                let set = self.ir.hold(set, &mut steps);
                let cell = self.cell(span, value, &mut steps, |this, value| this.call_held(span, set, &[value]));
                self.typed_cell(call, cell)
            }
            ("toRef", [holder, key]) if key.kind() == "string" => {
                let holder = self.expression(*holder);
                let holder = self.ir.hold(holder, &mut steps);
                self.field_cell(span, holder, &unquote(*key), &mut steps)
            }
            ("toRefs" | "storeToRefs", [holder]) => {
                let (names, holder) = (fields(call, *holder)?, self.expression(*holder));
                let holder = self.ir.hold(holder, &mut steps);
                let entry = |name| Entry::Pair {
                    key: self.ir.text(span, name),
                    value: self.field_cell(span, holder, name, &mut steps),
                };
                let entries = names.into_iter().map(entry).collect();
                self.defining(span, entries)
            }
            _ => return None,
        };
        Some(self.ir.block(span, [steps, vec![result]].concat()))
    }

    /// A cell that starts with `value`. `send` is given whatever is put into it later, which a blank twin collects.
    pub(super) fn cell(
        &mut self,
        span: Span,
        value: NodeId,
        steps: &mut Vec<NodeId>,
        send: impl FnOnce(&mut Self, NodeId) -> NodeId,
    ) -> NodeId {
        let [cell, twin] = [value, self.ir.add(span, Kind::Absent(Word::default()))].map(|value| {
            let entries = [(UNWRAPS, self.ir.add(span, Kind::Scalar(None))), ("value", value)];
            let entries = entries.map(|(key, value)| Entry::Pair { key: self.ir.text(span, key), value });
            let cell = self.ir.object(span, Shape::Record, entries.into());
            self.ir.adjust(cell, |it| it.defines = true);
            cell
        });
        let held = self.ir.hold(twin, steps);
        steps.push(self.later(span, |this| {
            let value = this.unwrapped(span, held, Exposure::Cell);
            let sent = send(this, value);
            vec![this.ir.no_text(span, &[sent])]
        }));
        let twin = self.ir.add(span, Kind::Variable(held));
        self.ir.either(span, &[cell, twin])
    }

    /// With the type that its call gives it, as `computed<Status>(…)` does.
    pub(super) fn typed_cell(&mut self, call: Syntax, cell: NodeId) -> NodeId {
        let of = call.field("type_arguments").and_then(Syntax::first).map(|it| self.annotation(it));
        of.map_or(cell, |of| self.ir.typed(cell, Type::Library(word("vue.Ref"), [of].into())))
    }

    fn field_cell(&mut self, span: Span, holder: VariableId, name: &str, steps: &mut Vec<NodeId>) -> NodeId {
        let whole = self.ir.add(span, Kind::Variable(holder));
        let value = self.read(span, whole, name);
        self.cell(span, value, steps, |this, value| {
            let (target, key) = (this.ir.add(span, Kind::Variable(holder)), Some(this.ir.text(span, name)));
            this.ir.add(span, Kind::Store { target, key, value, access: Access::Attribute })
        })
    }

    /// It calls back with the source's value, and keeps neither.
    fn watch(&mut self, call: Syntax, source: Syntax, callback: Syntax, steps: &mut Vec<NodeId>) -> NodeId {
        let (span, watched) = (call.span(), self.expression(source));
        let (held, callback) = (self.ir.hold(watched, steps), self.expression(callback));
        let is_cell = words_in(declaration(call, source.text())).next().is_some_and(|it| CELLS.contains(&it.1));
        self.later(span, |this| {
            let value = match is_function(source) {
                true => this.call_held(span, held, &[]),
                false => this.unwrapped(span, held, if is_cell { Exposure::Cell } else { Exposure::Either }),
            };
            vec![this.ir.plain_call(span, callback, &[value, value])]
        })
    }
}
