//! React's state, and the places where it types a component's props.

use super::{Lowering, library};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

impl Lowering {
    /// A call of `useState` or `useReducer`.
    pub(super) fn hook(&mut self, call: Syntax) -> Option<NodeId> {
        let (span, name) = (call.span(), self.qualified(call.field("function")?)?);
        let written: Vec<Syntax> = call.field("arguments")?.children().collect();
        let (reducer, initial) = match (name.as_str(), &written[..]) {
            _ if written.iter().any(|it| it.kind() == "spread_element") => return None,
            ("react.useState", [] | [_]) => (None, written.first()),
            ("react.useReducer", [reducer, initial]) => (Some(self.expression(*reducer)), Some(initial)),
            _ => return None,
        };
        let initial = initial.map(|it| self.expression(*it)).unwrap_or_else(|| self.nothing(span));
        let annotation = call.field("type_arguments").and_then(Syntax::first).map(|it| self.annotation(it));
        Some(self.ir.state(span, initial, reducer, annotation))
    }

    /// Gives a component's first parameter the type among `arguments`, those of the generic `name`.
    pub(super) fn type_props(&mut self, component: NodeId, name: &str, arguments: Option<Syntax>) {
        let props = library::props_position(name).and_then(|position| arguments?.children().nth(position));
        let (Some(props), Kind::Function(id)) = (props, self.ir.kind(component)) else { return };
        let (id, annotation) = (*id, self.annotation(props));
        // The receiver comes first.
        if let Some(parameter) = self.ir.function_mut(id).parameters.get_mut(1) {
            parameter.annotation.get_or_insert(annotation);
        }
    }

    /// The fields that a class has by extending `Component<Props, State>`.
    pub(super) fn component_fields(&mut self, clause: Syntax) -> Vec<Field> {
        let base = clause.field("value").and_then(|base| self.qualified(base)).unwrap_or_default();
        let arguments = clause.field("type_arguments").filter(|_| library::props_position(&base).is_some());
        let field = |(written, name): (Syntax, &str)| Field {
            key: self.ir.text(written.span(), name),
            name: word(name),
            value: None,
            annotation: Some(self.annotation(written)),
            place: Place::Instance,
        };
        arguments.into_iter().flat_map(Syntax::children).zip(["props", "state"]).map(field).collect()
    }
}
