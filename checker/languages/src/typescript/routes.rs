//! React Router's `./+types/…` modules. A build step writes them, so they are read off the route's own exports instead.

use super::Lowering;
use crate::syntax::Syntax;
use vocable_ir::*;

/// Each prop of a route's component, and the functions whose result it is.
const PROPS: [(&str, [&str; 2]); 2] =
    [("loaderData", ["loader", "clientLoader"]), ("actionData", ["action", "clientAction"])];

impl Lowering {
    /// The type `Route.ComponentProps`, if that is what `name` is.
    pub(super) fn route_props(&mut self, name: Syntax) -> Option<NodeId> {
        let (span, qualified) = (name.span(), self.type_name(name));
        if !qualified.contains("/+types/") || !qualified.ends_with(".ComponentProps") {
            return None;
        }
        let field = |(prop, functions): (&str, [&str; 2])| {
            let results = functions.map(|function| {
                let function = self.ir.name(span, function);
                let function = self.ir.annotation(span, Type::OfValue(function));
                self.ir.annotation(span, Type::Library(word("ReturnType"), [function].into()))
            });
            let annotation = Some(self.ir.annotation(span, Type::Union(results.into())));
            Field { key: self.ir.text(span, prop), name: word(prop), value: None, annotation, place: Place::Instance }
        };
        let fields = PROPS.map(field).into();
        Some(self.ir.structural(span, "", Vec::new(), fields))
    }
}
