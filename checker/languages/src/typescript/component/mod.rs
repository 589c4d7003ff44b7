//! Vue, Svelte and Astro files. As in JSX, a component is a function that takes an object of props, and a tag is a
//! call of it. The function runs the script, and then makes a closure of the template.

mod astro;
mod events;
mod markup;
mod options;
mod pinia;
mod refs;
mod svelte;
mod template;
mod vue;

use heck::ToLowerCamelCase;
use rustc_hash::{FxHashMap, FxHashSet};

use self::markup::{Bytes, Element, Markup, Reader};
use super::statement::{Body, declared_name};
use super::{Flavour, Lowering, pattern};
use crate::syntax::{Syntax, Tree};
use vocable_ir::*;

/// The variable that has the component's props.
const PROPS: &str = "$$props";

#[derive(Clone, Copy, Default, PartialEq)]
enum Dialect {
    #[default]
    None,
    Vue,
    Svelte,
    Astro,
}

/// What the lowering knows of the component around it.
#[derive(Default)]
pub(super) struct Scope {
    dialect: Dialect,
    /// The names that its scripts declare at their top.
    declared: FxHashSet<Word>,
    /// The type of its props.
    props: Option<NodeId>,
    /// For a name in the template, the holders and keys that assigning it stores into.
    exposed: FxHashMap<Word, Vec<(VariableId, Word)>>,
    /// The variable that each tag's name stands for, where the two differ.
    components: FxHashMap<String, Word>,
    /// The variable that has what is sent with each event.
    events: indexmap::IndexMap<String, VariableId>,
    /// What it sends depends on which tag uses it.
    is_generic: bool,
    directives: Vec<Span>,
}

/// The prop's name, if `text` starts with an attribute whose name has hyphens.
pub(super) fn hyphenated(text: &str) -> Option<String> {
    let end = text.bytes().take(64).position(|it| !it.is_ascii_alphanumeric() && it != b'-')?;
    (text[end..].starts_with("=\"") || text[end..].starts_with(".sync")).then(|| text[..end].to_lower_camel_case())
}

/// The names that a statement declares.
fn declared_by(statement: Syntax) -> Vec<Syntax> {
    let statement = statement.field("declaration").unwrap_or(statement);
    match statement.kind() {
        "import_statement" => statement.descendants().filter(|it| it.kind() == "identifier").collect(),
        "lexical_declaration" | "variable_declaration" => {
            statement.children().filter_map(|it| it.field("name")).flat_map(pattern::names).collect()
        }
        _ => Vec::from_iter(declared_name(statement)),
    }
}

/// Splits a script's statements into those that are the same for each instance of the component, and the others.
fn hoisted<'t>(script: &'t Tree) -> (Vec<Syntax<'t>>, Vec<Syntax<'t>>) {
    let root = script.root();
    let statements: Vec<Syntax> = if root.kind() == "ERROR" { vec![root] } else { root.children().collect() };
    let is_type = |it: Syntax| {
        matches!(
            it.field("declaration").unwrap_or(it).kind(),
            "import_statement"
                | "interface_declaration"
                | "type_alias_declaration"
                | "enum_declaration"
                | "ambient_declaration"
        )
    };
    let is_constant = |it: Syntax| {
        it.field("declaration").unwrap_or(it).has("const")
            && declared_by(it).iter().all(|name| name.text().starts_with(char::is_uppercase))
    };
    let own = statements.iter().filter(|it| !is_type(**it) && !is_constant(**it)).flat_map(|it| declared_by(*it));
    let mut own: FxHashSet<&str> = own.map(Syntax::text).chain(["Astro", "defineProps", "$props"]).collect();
    statements.into_iter().partition(|statement| {
        let uses_own = || {
            statement.descendants().any(|it| {
                it.kind().ends_with("identifier") && it.kind() != "property_identifier" && own.contains(it.text())
            })
        };
        let is_shared = is_type(*statement) || is_constant(*statement) && !uses_own();
        own.extend(declared_by(*statement).into_iter().filter(|_| !is_shared).map(Syntax::text));
        is_shared
    })
}

impl Lowering {
    pub(super) fn lower_component(mut self, text: &str, dialect: &str) -> Module {
        let mut body = Body::default();
        match dialect {
            "vue" => self.vue(text, &mut body),
            "svelte" => self.svelte(text, &mut body),
            _ => self.astro(text, &mut body),
        }
        let mut directives = std::mem::take(&mut self.component.directives);
        directives.order_by(Ord::cmp);
        self.ir.finish([self.hoisted.concat(), body.ordered()].concat(), directives)
    }

    fn markup<'t>(&mut self, text: &'t str, start: usize, dialect: Dialect) -> Vec<Markup<'t>> {
        let mut reader = Reader::new(text, start, dialect != Dialect::Vue);
        let nodes = reader.children();
        let directives = reader.comments.into_iter().filter(|it| text[it.clone()].contains("vocable:"));
        self.component.directives.extend(directives.map(Span::from));
        self.component.dialect = dialect;
        nodes
    }

    fn parsed<'t>(&mut self, text: &'t str, bytes: Bytes, flavour: Flavour) -> Tree<'t> {
        let tree = self.parser.parse(flavour, text, &[bytes]);
        let names = tree.root().children().flat_map(declared_by);
        self.component.declared.extend(names.map(|it| word(it.text())));
        self.component.directives.extend(tree.directives());
        tree
    }

    /// The code of a `<script>`.
    fn script<'t>(&mut self, text: &'t str, script: &Element) -> Tree<'t> {
        let language = script.attribute(&["lang"]).and_then(|it| it.whole()).map_or("js", |it| &text[it]);
        let bytes = script.raw.clone().unwrap_or(script.tag.end..script.tag.end);
        match language {
            "ts" | "typescript" => self.parsed(text, bytes, Flavour::Plain),
            "js" | "jsx" | "tsx" | "javascript" => self.parsed(text, bytes, Flavour::Jsx),
            _ => Tree::refused(text, &[bytes], "its language is not read"),
        }
    }

    fn lower_all(&mut self, statements: &[Syntax], body: &mut Body) {
        for statement in statements {
            match statement.kind() {
                "ERROR" => body.steps.push(statement.hole(&mut self.ir)),
                _ => self.confined(*statement, body),
            }
        }
    }

    /// Makes the component's function, of what `inside` gives, and exports it.
    fn export_component(&mut self, text: &str, body: &mut Body, inside: impl FnOnce(&mut Self) -> Vec<NodeId>) {
        let (span, start) = (Span::from(0..text.len()), Span::default());
        let (_, mut steps) = self.open(span, "", Role::Plain, false);
        let (given, variable) = (self.ir.parameter(start, PROPS, Binding::Position), self.ir.declare(PROPS));
        steps.push(self.ir.assign(start, variable, given));
        // What a script exports from inside it is the instance's, and not the module's.
        self.namespaces.push(Vec::new());
        if self.component.dialect == Dialect::Vue {
            self.declare_events(text);
        }
        steps.extend(inside(self));
        steps.push(self.return_events());
        self.namespaces.pop();
        self.ir.variable_mut(variable).annotation = self.component.props;
        self.ir.describe_parameter(Some(variable), None, self.component.props);
        let function = self.close(span, steps);
        let exported = self.ir.hold(function, &mut body.steps);
        self.ir.export(DEFAULT_EXPORT, exported);
    }

    /// Code that the framework runs later, any number of times.
    fn later(&mut self, span: Span, inside: impl FnOnce(&mut Self) -> Vec<NodeId>) -> NodeId {
        let (_, mut steps) = self.open(span, "", Role::Plain, false);
        steps.extend(inside(self));
        let function = self.close(span, steps);
        self.handed(span, &[function])
    }

    fn close_returning(&mut self, span: Span, mut steps: Vec<NodeId>, result: NodeId) -> NodeId {
        steps.push(self.ir.add(span, Kind::Return(result)));
        self.close(span, steps)
    }

    /// The framework gets hold of these.
    fn handed(&mut self, span: Span, values: &[NodeId]) -> NodeId {
        self.ir.opaque(span, Opacity::Escape(Reason::ExternalCode), values)
    }

    fn read(&mut self, span: Span, target: NodeId, name: &str) -> NodeId {
        let key = self.ir.text(span, name);
        self.ir.add(span, Kind::Read { target, key, access: Access::Attribute, missing: Some(super::undefined()) })
    }

    fn prop(&mut self, span: Span, name: &str) -> NodeId {
        let props = self.ir.name(span, PROPS);
        self.read(span, props, name)
    }

    fn declare_as(&mut self, span: Span, name: &str, value: NodeId) -> NodeId {
        let variable = self.ir.declare(name);
        self.ir.assign(span, variable, value)
    }

    /// In a template, assigning a name may store into a cell or an instance.
    pub(super) fn write_through(&mut self, name: Syntax, value: NodeId, out: &mut Vec<NodeId>) {
        let span = name.span();
        for (holder, key) in self.component.exposed.get(&word(name.text())).cloned().unwrap_or_default() {
            let (target, key) = (self.ir.add(span, Kind::Variable(holder)), Some(self.ir.text(span, &key)));
            out.push(self.ir.add(span, Kind::Store { target, key, value, access: Access::Attribute }));
        }
    }

    /// A call that the framework's compiler or runtime gives a meaning which no table can say.
    pub(super) fn component_call(&mut self, call: Syntax) -> Option<NodeId> {
        match (self.component.dialect, call.field_text("function")) {
            (Dialect::Svelte, "$props") => Some(self.ir.name(call.span(), PROPS)),
            (Dialect::Vue, "defineProps" | "withDefaults") => self.defined_props(call),
            (Dialect::Svelte, "$bindable") if call.field_text("arguments") == "()" => Some(self.nothing(call.span())),
            (Dialect::Vue, "defineModel") => self.defined_model(call),
            (Dialect::Vue, name) if matches!(name.rsplit(['.', '$']).next(), Some("emit" | "emits")) => self.emit(call),
            (_, "watch" | "computed" | "toRef" | "toRefs" | "storeToRefs") => self.tying_call(call),
            (_, name) if name.ends_with(".$patch") => self.patch(call),
            (_, "defineStore") => self.store_definition(call),
            _ => None,
        }
    }
}

/// The names in some markup's code that may be variables, each with its first place.
fn names_in<'t>(text: &'t str, nodes: &[Markup]) -> indexmap::IndexMap<&'t str, Span> {
    let mut names = indexmap::IndexMap::new();
    markup::each_code(nodes, &mut |bytes| {
        for (offset, name) in words_in(&text[bytes.clone()]) {
            let (start, before) = (bytes.start + offset, &text[..bytes.start + offset]);
            let is_variable = (!before.ends_with('.') || before.ends_with("...")) && !before.ends_with('\'');
            if is_variable && !name.starts_with(|it: char| it.is_ascii_digit()) {
                names.entry(name).or_insert(Span::from(start..start + name.len()));
            }
        }
    });
    names
}
