//! Items. They hold wherever they stand in their scope, so they are lowered in the order of need.

use super::attribute::{Attributes, attributed};
use super::path::{imports, segments};
use super::spelling::{self, Spelling};
use super::{Lowering, method_key, plain};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

type Item<'t> = (Syntax<'t>, Attributes);

/// Derives that make no instance.
const PLAIN_DERIVES: [&str; 11] =
    ["Clone", "Copy", "Debug", "Eq", "Error", "Hash", "JsonSchema", "Ord", "PartialEq", "PartialOrd", "Serialize"];

/// `None` for a statement.
pub(super) fn rank(node: Syntax) -> Option<u8> {
    Some(match node.kind() {
        "macro_definition" | "extern_crate_declaration" | "foreign_mod_item" | "union_item" => 0,
        "mod_item" if node.field("body").is_none() => 0,
        "use_declaration" => 1,
        "function_item" | "struct_item" | "enum_item" | "trait_item" => 2,
        "mod_item" | "type_item" => 3,
        "const_item" | "static_item" => 4,
        "impl_item" => 5,
        _ => return None,
    })
}

fn name_of(item: Syntax<'_>) -> &str {
    plain(item.field_text("name"))
}

fn is_for(implementation: Syntax, item: Syntax) -> bool {
    implementation.kind() == "impl_item"
        && !implementation.is_damaged()
        && matches!(item.kind(), "struct_item" | "enum_item")
        && !item.is_damaged()
        && implementation.field("type").map(segments).is_some_and(|path| path == [word(name_of(item))])
}

/// Each derive that parses an enum and refuses a string that no variant has. With it are its attribute, the option that
/// gives a variant another spelling, and those that make one take the rest.
const READERS: [(&str, &str, &str, &[&str]); 3] = [
    ("Deserialize", "serde", "alias", &["other", "untagged"]),
    ("EnumString", "strum", "serialize", &["default"]),
    ("Type", "sqlx", "rename", &[]),
];

impl Lowering {
    /// Lowers a file or an inline module. Gives the names that it defines.
    pub(super) fn items(&mut self, list: Syntax, out: &mut Vec<NodeId>) -> Vec<Word> {
        let (items, others): (Vec<Item>, Vec<Item>) =
            attributed(list).into_iter().partition(|(node, _)| rank(*node).is_some());
        let names = self.hoist(items, out);
        for (node, attributes) in others {
            self.statement(node, &attributes, out);
        }
        names
    }

    pub(super) fn hoist(&mut self, mut items: Vec<Item>, out: &mut Vec<NodeId>) -> Vec<Word> {
        items.retain(|(_, attributes)| !attributes.is_test());
        items.order_by_key(|(node, _)| rank(*node));
        let mut names = Vec::new();
        for (node, _) in &items {
            let mut imported = Vec::new();
            node.field("argument").into_iter().for_each(|tree| imports(tree, &[], &mut imported));
            names.extend(
                imported.into_iter().filter_map(|(path, name, _)| name.filter(|it| *it != "_" && path != [*it])),
            );
            names.extend((rank(*node) > Some(1) && !name_of(*node).is_empty()).then(|| word(name_of(*node))));
        }
        self.declared.extend(&names);
        let implementations: Vec<Syntax> =
            items.iter().map(|(node, _)| *node).filter(|it| it.kind() == "impl_item").collect();
        for (node, attributes) in &items {
            if node.kind() == "impl_item" && items.iter().any(|(item, _)| is_for(*node, *item)) {
                continue;
            }
            self.conditionally(node.span(), attributes, out, |this, out| match node.kind() {
                _ if node.is_damaged() => this.damaged(*node, out),
                "struct_item" | "enum_item" => {
                    let own: Vec<Syntax> = implementations.iter().copied().filter(|it| is_for(*it, *node)).collect();
                    this.define(*node, out, |this| this.class(*node, attributes, &own));
                }
                "mod_item" => this.module(*node, &names, out),
                _ => this.item(*node, attributes, out),
            });
        }
        names
    }

    /// What stands under `#[cfg]` may or may not be there.
    pub(super) fn conditionally(
        &mut self,
        span: Span,
        attributes: &Attributes,
        out: &mut Vec<NodeId>,
        lower: impl FnOnce(&mut Self, &mut Vec<NodeId>),
    ) {
        if !attributes.is_conditional() {
            return lower(self, out);
        }
        let (when, mut inner) = (Some(self.ir.no_text(span, &[])), Vec::new());
        lower(self, &mut inner);
        let then = self.ir.block(span, inner);
        out.push(self.ir.branch(span, vec![Arm { when, then }]));
    }

    fn define(&mut self, item: Syntax, out: &mut Vec<NodeId>, lower: impl FnOnce(&mut Self) -> NodeId) -> VariableId {
        let outer = self.ir.open_symbol(name_of(item));
        let value = lower(self);
        self.ir.close_symbol(outer, item.field("name").unwrap_or(item).span(), value, Some(item.span()));
        let variable = self.ir.declare(name_of(item));
        out.push(self.ir.assign(item.span(), variable, value));
        variable
    }

    fn item(&mut self, node: Syntax, attributes: &Attributes, out: &mut Vec<NodeId>) {
        match node.kind() {
            "use_declaration" => {
                let mut found = Vec::new();
                node.field("argument").into_iter().for_each(|tree| imports(tree, &[], &mut found));
                found.into_iter().for_each(|(path, name, span)| self.import(&path, name, span, out));
            }
            "extern_crate_declaration" => {
                let alias = node.field("alias").map(|alias| word(alias.text()));
                alias.into_iter().for_each(|alias| self.import(&[word(name_of(node))], Some(alias), node.span(), out));
            }
            "function_item" => {
                let mut escapes = Vec::new();
                self.define(node, out, |this| this.function(node, attributes.has_macro(), false, &mut escapes));
                out.append(&mut escapes);
            }
            "const_item" | "static_item" => {
                let variable = self.define(node, out, |this| this.constant(node));
                self.ir.variable_mut(variable).annotation = node.field("type").map(|written| self.annotation(written));
            }
            "type_item" => {
                let (Some(written), variable) = (node.field("type"), self.ir.declare(name_of(node))) else { return };
                let (meaning, value) = (self.annotation(written), self.path(written.span(), &segments(written)));
                self.ir.define(name_of(node), node.field("name").unwrap_or(node).span(), meaning);
                self.ir.variable_mut(variable).types.push(meaning);
                out.push(self.ir.assign(node.span(), variable, value));
            }
            "impl_item" | "trait_item" => self.distant_methods(node, out),
            "macro_definition" => self.macro_definition(node, out),
            _ => {}
        }
    }

    fn constant(&mut self, node: Syntax) -> NodeId {
        let value = self.or_unknown(node, node.field("value"));
        // Any code may assign a `static mut`.
        if node.has("mutable_specifier") { self.ir.unsupported(node.span(), &[value]) } else { value }
    }

    fn module(&mut self, node: Syntax, siblings: &[Word], out: &mut Vec<NodeId>) {
        let (name, span) = (word(name_of(node)), node.span());
        let Some(body) = node.field("body") else {
            self.children.insert(name);
            if !siblings.contains(&name) {
                let module = self.ir.add(span, Kind::Import { module: word(&format!("self::{name}")), name: None });
                let variable = self.ir.declare(&name);
                out.push(self.ir.assign(span, variable, module));
            }
            return;
        };
        let (mut inner, mut members) = (Vec::new(), Vec::new());
        self.define(node, out, |this| {
            this.ir.enter(ScopeKind::Block);
            this.depth += 1;
            let names = this.scoped(|this| this.items(body, &mut inner));
            members.extend(names.into_iter().map(|name| (name, this.ir.declare(&name))));
            this.depth -= 1;
            this.ir.leave();
            let entry = |(name, variable): &(Word, VariableId)| Entry::Pair {
                key: this.ir.text(span, name),
                value: this.read(span, *variable),
            };
            let entries = members.iter().map(entry).collect();
            // What a glob or `semantics!` brings in is found only through the file.
            let is_open = body.children().any(|it| {
                it.text().contains("semantics!") || it.text().starts_with("pub use") && it.text().contains('*')
            });
            let object = if is_open {
                this.ir.add(span, Kind::ThisModule)
            } else {
                this.ir.object(span, Shape::Record, entries)
            };
            this.ir.adjust(object, |it| (it.defines, it.mutability) = (true, Mutability::Frozen));
            this.ir.block(span, [&inner[..], &[object]].concat())
        });
        // That is how a glob of this module finds them.
        for (name, variable) in members.into_iter().filter(|(name, _)| !siblings.contains(name)) {
            let (value, outer) = (self.read(span, variable), self.ir.declare(&name));
            let earlier = self.read(span, outer);
            let is_first = self.flattened.insert(outer);
            let value = if is_first { value } else { self.ir.either(span, &[earlier, value]) };
            out.push(self.ir.assign(span, outer, value));
        }
    }

    fn class(&mut self, node: Syntax, attributes: &Attributes, implementations: &[Syntax]) -> NodeId {
        let (name, span) = (word(name_of(node)), node.span());
        let outer = self.own_type.replace(vec![name]);
        let own = node.field("body").map(attributed).unwrap_or_default();
        let generics = self.type_parameters(node);
        let (mut fields, form) = if node.kind() == "enum_item" {
            // `Debug` has a `fmt` too.
            let spelling = implementations.iter().filter(|it| !it.field_text("trait").ends_with("Debug"));
            let methods: Vec<Syntax> =
                spelling.flat_map(|it| it.field("body").into_iter().flat_map(Syntax::children)).collect();
            self.variants(attributes, &own, &methods)
        } else {
            (self.fields(&own), Form::Record { indexable: false })
        };
        let (mut functions, mut escapes) = (Vec::new(), Vec::new());
        for (id, step) in self.serde_writes(attributes, &own, &fields) {
            functions.extend(id);
            escapes.push(step);
        }
        for implementation in implementations {
            for (member, attributes) in
                implementation.field("body").into_iter().flat_map(attributed).filter(|(_, it)| !it.is_test())
            {
                let is_handed_over = implementation.field("trait").is_some() || attributes.has_macro();
                let Some((name, value)) = self.member(member, is_handed_over, false, &mut escapes) else { continue };
                functions.extend(if let Kind::Function(id) = self.ir.kind(value) { Some(*id) } else { None });
                let key = self.ir.text(member.span(), &name);
                fields.push(Field {
                    key,
                    name: word(&name),
                    value: Some(value),
                    annotation: None,
                    place: Place::Shared,
                });
            }
        }
        let intercepts =
            node.kind() == "struct_item" && attributes.options("derive").any(|it| !PLAIN_DERIVES.contains(&&*it.name));
        let (bases, interfaces, constructor) = (Vec::new(), Vec::new(), word("{}"));
        let class = Class { name, bases, interfaces, fields, form, constructor, intercepts };
        let class = self.ir.add(span, Kind::Class(Box::new(class)));
        self.ir.adopt(class, &functions);
        self.ir.close_generics(generics, class);
        self.own_type = outer;
        if escapes.is_empty() { class } else { self.ir.block(span, [&escapes[..], &[class]].concat()) }
    }

    fn fields(&mut self, own: &[Item]) -> Vec<Field> {
        let field = |(position, (node, _)): (usize, &Item)| {
            let (name, written) = match node.field("name") {
                Some(name) => (word(plain(name.text())), node.field("type")),
                None => (word(&position.to_string()), Some(*node)),
            };
            let key = self.ir.text(node.field("name").unwrap_or(*node).span(), &name);
            Field {
                key,
                name,
                value: None,
                annotation: written.map(|it| self.annotation(it)),
                place: Place::Positional,
            }
        };
        own.iter().enumerate().map(field).collect()
    }

    fn variants(&mut self, shared: &Attributes, own: &[Item], methods: &[Syntax]) -> (Vec<Field>, Form) {
        let spellings = spelling::of(shared, own, methods);
        let (mut fields, mut stored) = (Vec::new(), spellings.stored.into_iter().flatten());
        for ((variant, _), spelling) in own.iter().zip(spellings.variants) {
            let (name, span) = (word(name_of(*variant)), variant.field("name").unwrap_or(*variant).span());
            let value = Some(match spelling {
                Spelling::Text(text) => self.ir.text(span, &text),
                Spelling::Skipped => self.nothing(span),
                Spelling::Open => self.ir.unknown(span, Reason::ComputedString, &[]),
            });
            if let (Some(value), Some(Spelling::Text(text))) = (value, stored.next()) {
                self.ir.store_as(value, &text);
            }
            let annotation = variant.field("body").map(|payload| {
                let parts = self.fields(&attributed(payload));
                self.ir.structural(payload.span(), "", Vec::new(), parts)
            });
            fields.push(Field { key: self.ir.text(span, &name), name, value, annotation, place: Place::Member });
        }
        for (derive, library, alias, fallbacks) in READERS {
            let is_strict = shared.has("derive", &[derive]) && !own.iter().any(|it| it.1.has(library, fallbacks));
            let values = fields.iter().map(|it| self.ir.kind(it.value?).literal());
            let aliases = own.iter().zip(values).flat_map(|((_, attributes), value)| {
                let options = attributes.options(library).filter(|it| it.name == alias);
                options.filter_map(move |it| Some((word(it.text.as_deref()?), value?)))
            });
            let aliases = Vec::from_iter(aliases);
            own.first()
                .filter(|_| is_strict)
                .into_iter()
                .for_each(|it| self.ir.mark_strict(it.0.span(), aliases.clone()));
        }
        if let (false, Some((first, _))) = (spellings.are_referred, own.first()) {
            let (key, name) = (self.ir.text(first.span(), "as_ref()"), word("as_ref()"));
            self.ir.open_function("", None);
            self.ir.parameter(first.span(), "self", Binding::Position);
            let other = self.ir.unknown(first.span(), Reason::ComputedString, &[]);
            let body = vec![self.ir.add(first.span(), Kind::Return(other))];
            let value = Some(self.ir.close_function(first.span(), body, Word::default()));
            fields.push(Field { key, name, value, annotation: None, place: Place::Shared });
        }
        const HOOK: &str = "to_string()";
        if let (false, Some((first, _))) = (spellings.are_shown, own.first()) {
            let (key, value) =
                (self.ir.text(first.span(), HOOK), Some(self.ir.unknown(first.span(), Reason::ComputedString, &[])));
            fields.push(Field { key, name: word(HOOK), value, annotation: None, place: Place::Shared });
        }
        (
            fields,
            Form::Enum(Enum {
                textual: false,
                is_tag: true,
                is_spelt: spellings.are_given,
                shows_value: true,
                show_hook: HOOK,
                format_hook: HOOK,
                missing_hook: "",
            }),
        )
    }

    /// What serde writes on its own: a field's default, and an enum's tag. It also notes the fields' other names.
    fn serde_writes(
        &mut self,
        shared: &Attributes,
        own: &[Item],
        fields: &[Field],
    ) -> Vec<(Option<FunctionId>, NodeId)> {
        let mut writes = Vec::new();
        for ((_, attributes), field) in own.iter().zip(fields) {
            let span = self.ir.span(field.key);
            if let (Some(tag), Some(value)) = (shared.text("serde", "tag"), field.value) {
                let key = self.ir.text(span, tag);
                writes.push((None, self.ir.object(span, Shape::Table, vec![Entry::Pair { key, value }])));
            }
            if field.place == Place::Member {
                continue;
            }
            attributes.text("serde", "rename").into_iter().for_each(|name| self.ir.alias(field.key, name));
            if let Some(text) = ["arg", "clap"].iter().find_map(|it| attributes.text(it, "default_value")) {
                let (id, method) = self.ir.implied_write(span, &field.name, |ir, _, _| ir.text(span, text));
                writes.push((Some(id), method));
            }
            if let Some(function) = attributes.text("serde", "default") {
                let function = self.path(span, &function.split("::").map(word).collect::<Vec<_>>());
                let (id, method) =
                    self.ir.implied_write(span, &field.name, |ir, _, _| ir.plain_call(span, function, &[]));
                writes.extend([(None, function), (Some(id), method)]);
            }
        }
        writes
    }

    /// A function or constant of an `impl`, with its key.
    fn member(
        &mut self,
        node: Syntax,
        escapes: bool,
        types_self: bool,
        out: &mut Vec<NodeId>,
    ) -> Option<(String, NodeId)> {
        let name = match node.kind() {
            _ if node.is_damaged() => None,
            "function_item" => Some(method_key(name_of(node))),
            "const_item" => Some(name_of(node).to_owned()),
            "macro_invocation" => None,
            _ => return None,
        };
        let Some(name) = name else {
            self.statement(node, &Attributes::default(), out);
            return None;
        };
        let outer = self.ir.open_symbol(name_of(node));
        let value = if node.kind() == "const_item" {
            self.constant(node)
        } else {
            self.function(node, escapes, types_self, out)
        };
        self.ir.close_symbol(outer, node.field("name").unwrap_or(node).span(), value, Some(node.span()));
        Some((name, value))
    }

    /// A trait's own methods, or those for a type that is defined elsewhere, which are stored into it.
    fn distant_methods(&mut self, node: Syntax, out: &mut Vec<NodeId>) {
        let path = node.field("type").map(segments).unwrap_or_default();
        let (outer_type, is_trait) =
            (self.own_type.replace(path.clone()), node.kind() == "trait_item" || node.field("trait").is_some());
        let outer = self.ir.open_symbol(path.last().map_or(name_of(node), |name| name.as_str()));
        for (member, attributes) in node.field("body").map(attributed).unwrap_or_default() {
            let escapes = is_trait || attributes.has_macro();
            let Some((name, value)) =
                (!attributes.is_test()).then(|| self.member(member, escapes, true, out)).flatten()
            else {
                continue;
            };
            let (span, access) = (member.span(), Access::Attribute);
            let (target, key) = (self.path(span, &path), Some(self.ir.text(span, &name)));
            out.push(if path.is_empty() {
                value
            } else {
                self.ir.add(span, Kind::Store { target, key, value, access })
            });
        }
        self.ir.leave_symbol(outer);
        self.own_type = outer_type;
    }
}
