//! The attributes of an object or a module, seen as a mapping: `__dict__`, `vars`, `globals` and `locals`.

use super::Lowering;
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

pub(super) fn is_namespace(node: Syntax) -> bool {
    match node.kind() {
        "attribute" => node.field_text("attribute") == "__dict__",
        "call" => matches!(node.field_text("function"), "vars" | "globals" | "locals"),
        _ => false,
    }
}

impl Lowering {
    /// Whether this call of `name` asks for the local variables, where those are the module's.
    pub(super) fn gives_globals(&self, call: Syntax, name: &str) -> bool {
        matches!(name, "vars" | "locals")
            && self.ir.is_top_level()
            && self.ir.scope_kind() != ScopeKind::Class
            && call.field("arguments").is_some_and(|it| it.first().is_none())
    }

    /// What the keys of a container are.
    pub(super) fn keys_of(&self, container: Option<Syntax>) -> Access {
        match container {
            Some(node) if is_namespace(node) => Access::Attribute,
            Some(node) if self.namespaces.iter().any(|name| *name == node.text()) => Access::Property,
            _ => Access::Item,
        }
    }

    /// A part of `parent` that is indexed, spread or asked for a member on the spot. A namespace is then its object.
    pub(super) fn container(&mut self, parent: Syntax, part: Option<Syntax>) -> NodeId {
        match part {
            Some(node) if is_namespace(node) => self.owner_of(node),
            _ => self.or_unknown(parent, part),
        }
    }

    /// A namespace that is passed on. An empty mapping goes with its object, and whatever is stored in that
    /// is copied to the attributes.
    pub(super) fn exposed(&mut self, node: Syntax) -> NodeId {
        let (span, target) = (node.span(), self.owner_of(node));
        let source = self.ir.object(span, Shape::Mapping, Vec::new());
        self.ir.adjust(source, |object| object.mutability = Mutability::Readonly);
        let copy = self.ir.add(span, Kind::Merge { target, source, access: Access::Attribute });
        let both = self.ir.either(span, &[target, source]);
        self.ir.block(span, vec![copy, both])
    }

    /// `target.__dict__ = value`. Unless that is a literal, other objects may share it and write to it.
    pub(super) fn replace_namespace(&mut self, span: Span, target: NodeId, value: NodeId) -> NodeId {
        let source = match self.ir.kind(value) {
            Kind::Object(_) => value,
            _ => self.ir.unknown(span, Reason::DynamicAttribute, &[value]),
        };
        self.ir.add(span, Kind::Merge { target, source, access: Access::Attribute })
    }

    fn owner_of(&mut self, namespace: Syntax) -> NodeId {
        if namespace.kind() == "call" { self.call(namespace) } else { self.attribute(namespace) }
    }
}
