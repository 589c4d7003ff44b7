//! React Router's `./+types/…` modules. A build step writes them, so they are read off the route's own exports.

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
            let exported = functions.into_iter().filter(|function| words_in(name.source()).any(|it| it.1 == *function));
            let result = |function| {
                let (target, key) = (self.ir.add(span, Kind::ThisModule), self.ir.text(span, function));
                let read = self.ir.add(span, Kind::Read { target, key, access: Access::Attribute, missing: None });
                let function = self.ir.annotation(span, Type::OfValue(read));
                self.ir.annotation(span, Type::Library(word("ReturnType"), [function].into()))
            };
            let results = exported.map(result).collect();
            let annotation = Some(self.ir.annotation(span, Type::Union(results)));
            Field { key: self.ir.text(span, prop), name: word(prop), value: None, annotation, place: Place::Instance }
        };
        let fields = PROPS.map(field).into();
        Some(self.ir.structural(span, "", Vec::new(), fields))
    }
}
