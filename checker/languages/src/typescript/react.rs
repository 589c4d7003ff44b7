//! React's state.

use super::Lowering;
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

impl Lowering {
    /// A call of `useState`, `useReducer` or `cloneElement`.
    pub(super) fn hook(&mut self, call: Syntax) -> Option<NodeId> {
        let (span, name) = (call.span(), self.qualified(call.field("function")?)?);
        let written: Vec<Syntax> = call.field("arguments")?.children().collect();
        let (reducer, initial) = match (name.as_str(), &written[..]) {
            ("react.cloneElement", [element, props]) if element.kind().starts_with("jsx_") => {
                return Some(self.element_with(*element, Some(*props)));
            }
            _ if written.iter().any(|it| it.kind() == "spread_element") => return None,
            ("react.useState", [] | [_]) => (None, written.first()),
            ("react.useReducer", [reducer, given, start]) => {
                let [reducer, given, start] = [reducer, given, start].map(|it| self.expression(*it));
                let initial = self.ir.plain_call(span, start, &[given]);
                return Some(self.ir.state(span, initial, Some(reducer), None));
            }
            ("react.useReducer", [reducer, initial]) => (Some(self.expression(*reducer)), Some(initial)),
            _ => return None,
        };
        let initial = initial.map(|it| self.expression(*it)).unwrap_or_else(|| self.nothing(span));
        let given = call.field("type_arguments").and_then(Syntax::first).filter(|_| reducer.is_none());
        let annotation = given.map(|it| self.annotation(it));
        Some(self.ir.state(span, initial, reducer, annotation))
    }
}
