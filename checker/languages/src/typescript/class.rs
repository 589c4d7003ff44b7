//! Classes.

use super::Lowering;
use super::function::is_property;
use super::typeorm::Column;
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

struct OpenClass {
    fields: Vec<Field>,
    methods: Vec<FunctionId>,
    /// What runs when the class is defined.
    steps: Vec<NodeId>,
    intercepts: bool,
    /// Each field whose column has another name, and that name.
    columns: Vec<(Word, Word)>,
}

impl Lowering {
    pub(super) fn class_expression(&mut self, node: Syntax) -> NodeId {
        self.self_named(node, |this| this.class(node))
    }

    pub(super) fn decorated(&mut self, decorator: Syntax, value: NodeId) -> NodeId {
        let callee = self.or_unknown(decorator, decorator.first());
        self.ir.decorate(decorator.span(), callee, value)
    }

    pub(super) fn class(&mut self, node: Syntax) -> NodeId {
        let (span, generics) = (node.span(), self.type_parameters(node));
        let extended = node.child("class_heritage").and_then(|heritage| heritage.child("extends_clause"));
        let bases: Vec<NodeId> = extended.map(|clause| self.operand(clause, "value")).into_iter().collect();
        let steps = vec![self.ir.no_text(span, &bases)];
        let mut open =
            OpenClass { fields: Vec::new(), methods: Vec::new(), steps, intercepts: false, columns: Vec::new() };
        let table = self.table.take().or(self.entity(node, node));

        let mut decorators = Vec::new();
        for member in node.field("body").into_iter().flat_map(Syntax::children) {
            if member.kind() == "decorator" {
                decorators.push(member);
                continue;
            }
            decorators.extend(member.fields("decorator"));
            self.member_definition(member, std::mem::take(&mut decorators), &mut open);
            if member.is_damaged() {
                open.intercepts = true;
                open.steps.push(member.hole(&mut self.ir));
            }
        }
        let OpenClass { fields, methods, mut steps, intercepts, columns } = open;
        let (name, constructor) = (word(node.field_text("name")), word("constructor"));
        let implemented = node.child("class_heritage").and_then(|heritage| heritage.child("implements_clause"));
        let mut interfaces = Vec::new();
        if let Some((base, listed)) = bases.first().zip(extended.and_then(|it| it.field("type_arguments"))) {
            let named = self.ir.annotation(self.ir.span(*base), Type::Named(*base));
            interfaces.push(self.apply_types(named, Some(listed)));
        }
        interfaces.extend(implemented.into_iter().flat_map(Syntax::children).map(|it| self.annotation(it)));
        let class = Class { name, bases, interfaces, fields, form: Form::Plain, constructor, intercepts };
        let class = self.ir.add(span, Kind::Class(Box::new(class)));
        self.ir.adopt(class, &methods);
        if table.is_some() || !columns.is_empty() {
            self.ir.table(Table { class, name: table, columns });
        }
        self.ir.close_generics(generics, class);
        steps.push(node.fields("decorator").fold(class, |value, decorator| self.decorated(decorator, value)));
        self.ir.block(span, steps)
    }

    fn member_definition(&mut self, node: Syntax, decorators: Vec<Syntax>, open: &mut OpenClass) {
        let (span, is_static) = (node.span(), node.has("static"));
        let plain = if is_static { Role::OfClass } else { Role::Plain };
        if let ("class_static_block", Some(block)) = (node.kind(), node.field("body")) {
            let (id, mut steps) = self.open(span, "", Role::OfClass, true);
            steps.extend(self.statements(block));
            let initialiser = self.close(span, steps);
            open.methods.push(id);
            return open.steps.push(self.ir.no_text(span, &[initialiser]));
        }
        if let ("abstract_method_signature", Some(written)) = (node.kind(), node.field("name")) {
            let (key, annotation) = (self.key(written), Some(self.signature(node)));
            let (name, place) = (word(written.text()), Place::Instance);
            return open.fields.push(Field { key, name, value: None, annotation, place });
        }
        let Some(written) = node.field("name").filter(|_| node.kind().ends_with("_definition")) else { return };
        let key = self.key(written);
        let name = self.ir.kind(key).literal();
        let outer = self.ir.open_symbol(name.map_or(written.text(), |name| name.as_str()));
        let mut value = match node.field("value") {
            _ if node.kind() == "method_definition" => {
                let role = match written.text() {
                    "constructor" => Role::Constructor,
                    _ if node.has("get") => Role::Getter,
                    _ if node.has("set") => Role::Setter,
                    _ => plain,
                };
                let method = self.function(node, role);
                if let Kind::Function(id) = *self.ir.kind(method) {
                    open.methods.push(id);
                }
                // A constructor that returns a value may replace the instance with it.
                let is_replacing = |it: Syntax| it.kind() == "return_statement" && it.first().is_some();
                open.intercepts |= role == Role::Constructor
                    && node.field("body").is_some_and(|body| body.children().any(is_replacing));
                self.declare_properties(node, open);
                // A framework passes what a parameter's decorator asks for.
                let mut parameters = node.field("parameters").into_iter().flat_map(Syntax::children);
                if let Some(decorator) =
                    parameters.find_map(|it| it.field("decorator")).filter(|_| role != Role::Constructor)
                {
                    let applied = self.decorated(decorator, method);
                    open.steps.push(applied);
                }
                Some(method)
            }
            // An initialiser runs later, with the new instance as `this`.
            Some(initial) => {
                let (id, mut steps) = self.open(span, "", plain, true);
                let value = self.expression(initial);
                steps.push(value);
                let initialiser = self.close(span, steps);
                open.methods.push(id);
                open.steps.push(self.ir.no_text(span, &[initialiser]));
                Some(value)
            }
            None => None,
        };
        self.ir.close_symbol(outer, written.span(), value.unwrap_or(key), Some(span));
        let mut annotation = node.field("type").map(|it| self.annotation(it));
        // A decorator can replace its member with anything, and call it with anything.
        for decorator in decorators {
            if let Some(Column { name: column, listed, default }) = self.entity_column(decorator, &mut open.steps) {
                open.columns.extend(name.zip(column));
                let is_open = node.field("type").is_none_or(|it| words_in(it.text()).any(|it| it.1 == "string"));
                annotation = listed.filter(|_| is_open).or(annotation);
                let values: Vec<NodeId> = value.into_iter().chain(default).collect();
                value = default.map(|it| self.ir.either(self.ir.span(it), &values)).or(value);
                continue;
            }
            let head = decorator.first().and_then(|it| self.qualified(it.field("function")?));
            if head.is_some_and(|it| self.library.means(&it, Sense::Validates)) {
                self.ir.shield(key);
            }
            let mut operands = vec![self.or_unknown(decorator, decorator.first())];
            operands.extend(value.filter(|_| node.kind() == "method_definition"));
            let replaced = self.ir.unsupported(decorator.span(), &operands);
            match node.kind() {
                "method_definition" => value = Some(self.ir.either(span, &[value.unwrap_or(key), replaced])),
                _ => open.steps.push(replaced),
            }
        }
        let place = if is_static { Place::Class } else { Place::Instance };
        match name {
            Some(name) => open.fields.push(Field { key, name, value, annotation, place }),
            None => {
                open.intercepts |= !written.text().contains("Symbol.");
                let entry = self.ir.object(
                    span,
                    Shape::Record,
                    value.map(|value| Entry::Pair { key, value }).into_iter().collect(),
                );
                open.steps.push(self.ir.unsupported(span, &[key, entry]));
            }
        }
    }

    fn declare_properties(&mut self, method: Syntax, open: &mut OpenClass) {
        for parameter in method.field("parameters").into_iter().flat_map(Syntax::children).filter(|it| is_property(*it))
        {
            let Some(name) = parameter.field("pattern") else { continue };
            let (key, annotation) = (self.key(name), parameter.field("type").map(|it| self.annotation(it)));
            open.fields.push(Field { key, name: word(name.text()), value: None, annotation, place: Place::Instance });
        }
    }
}
