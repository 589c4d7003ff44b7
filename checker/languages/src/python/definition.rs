//! Functions and classes.

use super::{Lowering, last_name, library, none};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

pub(super) struct OpenClass {
    pub class: Class,
    pub methods: Vec<FunctionId>,
    /// The first parameter of the method being lowered.
    receiver: Option<Word>,
    /// Whether a record's further fields are taken by keyword only.
    keywords_only: bool,
    /// A base that is not the library's may say what an enum's `auto()` gives.
    may_inherit_hook: bool,
    /// Its `auto()` gives a member's name as it is spelt, and not in lower case.
    keeps_case: bool,
    /// The names that an enum's `_ignore_` lists.
    ignored: Vec<Word>,
    /// It is an enum that gives a member some other value than the first thing written for it.
    computes_values: bool,
}

impl Lowering {
    pub(super) fn definition(&mut self, node: Syntax, out: &mut Vec<NodeId>) {
        let inner = node.field("definition").unwrap_or(node);
        let Some(name) = inner.field("name") else { return };
        let (mut role, mut is_record, mut keywords_only, mut decorators) = (Role::Plain, false, false, Vec::new());
        let (mut caches, mut hooks, library) = (false, Vec::new(), self.library.clone());
        for written in node.children().filter(|it| it.kind() == "decorator").filter_map(Syntax::first) {
            let head = self.head(written);
            caches |= library.means(&head, Sense::Caches);
            hooks.extend(
                library
                    .senses(&head)
                    .filter_map(|it| if let Sense::Hook(at) = it { Some((written, at)) } else { None }),
            );
            let transparent =
                library.senses(&head).find_map(|it| if let Sense::Transparent(role) = it { Some(role) } else { None });
            if matches!(head.as_str(), "typing.overload" | "typing_extensions.overload") {
                return;
            } else if library.means(&head, Sense::Record) {
                (is_record, keywords_only) = (true, has_keyword(written, "kw_only", "True"));
            } else if let Some(given) = transparent {
                role = if given == Role::Plain { role } else { given };
            } else {
                decorators.push(self.expression(written));
            }
        }
        out.push(self.ir.no_text(node.span(), &decorators));
        // With no base, only a decorator can have given a class a constructor that it does not write.
        is_record |= !decorators.is_empty() && inner.field("superclasses").is_none();
        let outer = self.ir.open_symbol(name.text());
        let generics = self.type_parameters(inner.field("type_parameters"));
        let defined = match inner.kind() {
            "class_definition" => self.class(inner, is_record, keywords_only, out),
            _ => self.function(inner, role),
        };
        self.ir.close_generics(generics, defined);
        out.extend((!hooks.is_empty()).then_some(defined));
        hooks.into_iter().for_each(|(decorator, position)| self.hook(decorator, position, defined, out));
        self.ir.close_symbol(outer, name.span(), defined, Some(node.span()));
        if let Kind::Function(id) = *self.ir.kind(defined) {
            self.ir.function_mut(id).caches = caches;
            if self.ir.scope_kind() == ScopeKind::Class && library::is_called_implicitly(name.text()) {
                out.push(self.ir.unsupported(name.span(), &[defined]));
            }
        }
        let value = decorators.into_iter().rfold(defined, |value, decorator| match inner.kind() {
            "class_definition" => self.ir.decorate(self.ir.span(decorator), decorator, value),
            _ => self.ir.wrap(self.ir.span(decorator), decorator, value),
        });
        self.bind_name(name, value, None, out);
    }

    pub(super) fn lambda(&mut self, node: Syntax) -> NodeId {
        self.function(node, Role::Plain)
    }

    fn function(&mut self, node: Syntax, mut role: Role) -> NodeId {
        let name = node.field_text("name");
        let is_method = self.ir.scope_kind() == ScopeKind::Class && node.kind() != "lambda";
        match name {
            "__init__" if is_method => role = Role::Constructor,
            "__new__" | "__init_subclass__" | "__class_getitem__" if is_method => role = Role::OfClass,
            _ => {}
        }
        // Defaults and annotations belong to the scope outside.
        let written: Vec<Syntax> = node.field("parameters").into_iter().flat_map(Syntax::children).collect();
        let outside: Vec<(Option<NodeId>, Option<NodeId>)> =
            (written.iter()).map(|it| self.default_and_type(*it)).collect();
        let annotation = node.field("return_type").map(|it| self.annotation(it));

        let id = self.ir.open_function(name, None);
        let mut body = Vec::new();
        let mut binding = Binding::PositionOrKeyword;
        for (parameter, (default, annotation)) in written.into_iter().zip(outside) {
            let typed = parameter.first().filter(|_| parameter.kind() == "typed_parameter");
            let target = parameter.field("name").or(typed).unwrap_or(parameter);
            let own = match target.kind() {
                "positional_separator" => {
                    self.ir.parameters().iter_mut().for_each(|earlier| earlier.binding = Binding::Position);
                    continue;
                }
                "keyword_separator" => {
                    binding = Binding::Keyword;
                    continue;
                }
                "list_splat_pattern" => {
                    binding = Binding::Keyword;
                    Binding::OtherPositions
                }
                "dictionary_splat_pattern" => Binding::OtherKeywords,
                _ => binding,
            };
            let name = target.first().unwrap_or(target);
            let value = self.ir.parameter(name.span(), name.text(), own);
            let variable = self.ir.declare(name.text());
            body.push(self.ir.assign(name.span(), variable, value));
            let is_rest = matches!(own, Binding::OtherPositions | Binding::OtherKeywords);
            let annotation = annotation.filter(|_| !is_rest);
            self.ir.variable_mut(variable).annotation = annotation;
            self.ir.describe_parameter(Some(variable), default, annotation);
        }
        let receiver = self.ir.parameters().first().map(|first| first.name);
        if let Some(open) = self.classes.last_mut().filter(|_| is_method) {
            open.methods.push(id);
            open.receiver = receiver.filter(|_| role != Role::Static);
            open.class.intercepts |= library::intercepts(name);
        }
        match node.field("body") {
            Some(result) if node.kind() == "lambda" => {
                let value = self.expression(result);
                body.push(self.ir.add(result.span(), Kind::Return(value)));
            }
            block => body.extend(block.map(|block| self.statements(block)).unwrap_or_default()),
        }
        let function = self.ir.function_mut(id);
        (function.role, function.annotation, function.deferred) = (role, annotation, node.has("async"));
        self.ir.close_function(node.span(), body, none())
    }

    /// A default such as `Depends(load)` or `Query(pattern=…)` says more of a parameter than its annotation.
    fn default_and_type(&mut self, parameter: Syntax) -> (Option<NodeId>, Option<NodeId>) {
        let (written, declared) = (parameter.field("value"), parameter.field("type").map(|it| self.annotation(it)));
        let default = written.map(|it| self.expression(it));
        let Some((call, value)) = written.zip(default).filter(|(it, _)| it.kind() == "call") else {
            return (default, declared);
        };
        let is_given = declared.is_none() && self.library.means(&self.head(call), Sense::Dependency);
        let given = is_given.then(|| self.ir.annotation(call.span(), Type::OfValue(value)));
        (default, given.or_else(|| self.pattern_type(call)).or(declared))
    }

    /// In a constructor, `self.state = state` gives the attribute the parameter's annotation.
    pub(super) fn annotation_from_parameter(&mut self, target: Syntax, value: Syntax) -> Option<NodeId> {
        let (open, name) = (self.classes.last()?, target.field("attribute")?.text());
        let is_declared = open.class.fields.iter().any(|it| it.name == name);
        let function = Some(self.ir.open_one()).filter(|it| it.name == "__init__" && !is_declared)?;
        function.parameters.iter().find(|it| it.name == value.text())?.annotation
    }

    /// The receiver of the method being lowered.
    pub(super) fn receiver(&mut self, span: Span) -> Option<NodeId> {
        let name = self.classes.last()?.receiver?;
        Some(self.ir.name(span, &name))
    }

    fn class(&mut self, node: Syntax, is_record: bool, keywords_only: bool, out: &mut Vec<NodeId>) -> NodeId {
        let written: Vec<Syntax> = node.field("superclasses").into_iter().flat_map(Syntax::children).collect();
        let names: Vec<String> = written.iter().map(|base| last_name(&self.head(*base)).to_owned()).collect();
        let is_standard = |base: &Syntax| {
            base.text() == "str" || self.head(*base).starts_with("enum.") || last_name(&self.head(*base)) == "StrEnum"
        };
        let may_inherit_hook = !written.iter().all(is_standard);
        let mut stored = node.text().split("._value_ = ").skip(1).filter_map(|rest| rest.lines().next());
        let computes_values = stored.any(|value| !node.text().contains(&format!("(cls, {}", value.trim())));
        let mixes_in_str = names.iter().any(|name| name == "str");
        let heads: Vec<String> = written.iter().map(|base| self.head(*base)).collect();
        let keeps_case = heads.iter().any(|it| it.starts_with("strenum.") || it.ends_with("TextChoices"));
        let may_inherit_hook = may_inherit_hook && !heads.iter().all(|it| it.ends_with("TextChoices"));
        let reads_environment = heads.iter().any(|it| self.library.means(it, Sense::Base(Base::Settings)));
        let form = (names.iter())
            .find_map(|name| library::enumeration(name, mixes_in_str).map(Form::Enum).or(library::form_of_base(name)))
            .unwrap_or(if is_record { Form::Record { indexable: false } } else { Form::Plain });
        let (mut bases, mut interfaces, mut intercepts) = (Vec::new(), Vec::new(), false);
        for base in written {
            match base.kind() {
                "keyword_argument" => {
                    intercepts |= base.field_text("name") == "metaclass" && !base.text().ends_with("ABCMeta");
                    // It is an argument of a hook in some base.
                    let (hook, argument) =
                        (self.ir.unknown(base.span(), Reason::Unsupported, &[]), self.argument(base, false));
                    out.push(self.ir.call(base.span(), hook, vec![argument], None, none()));
                }
                "subscript" => {
                    bases.push(self.operand(base, "value"));
                    interfaces.push(self.annotation(base));
                }
                _ if matches!(form, Form::Enum(_)) && base.text() == "str" => {}
                _ => bases.push(self.expression(base)),
            }
        }
        out.push(self.ir.no_text(node.span(), &bases));
        let name = word(node.field_text("name"));
        let class =
            Class { name, bases, interfaces, fields: Vec::new(), form, constructor: word("__init__"), intercepts };
        self.classes.push(OpenClass {
            class,
            methods: Vec::new(),
            receiver: None,
            keywords_only,
            may_inherit_hook,
            keeps_case,
            ignored: Vec::new(),
            computes_values,
        });
        self.ir.enter(ScopeKind::Class);
        out.push(self.block(node, node.field("body")));
        self.sqlmodel_columns(node);
        self.class_options(node, reads_environment, out);
        self.ir.leave();
        let mut open = self.classes.pop().expect("it was pushed above");
        if names.iter().any(|name| name == "TextChoices") {
            self.add_choice_lists(node.span(), &mut open.class);
        }
        let class = self.ir.add(node.span(), Kind::Class(Box::new(open.class)));
        self.ir.adopt(class, &open.methods);
        self.table(node, class);
        class
    }

    /// Records an annotated attribute, in a class body or on the receiver.
    pub(super) fn declare_field(&mut self, statement: Syntax, target: Syntax, annotation: NodeId) {
        let in_body = self.ir.scope_kind() == ScopeKind::Class;
        let wrapper = statement.field("type").map(|it| self.head(it)).unwrap_or_default();
        let Some(open) = self.classes.last_mut() else { return };
        open.keywords_only |= last_name(&wrapper) == "KW_ONLY";
        let not_positional = |value| has_keyword(value, "kw_only", "True") || has_keyword(value, "init", "False");
        let (name, place) = match target.kind() {
            "identifier" if in_body => match open.class.form {
                Form::Enum(_) => return,
                _ if last_name(&wrapper) == "ClassVar" => (target, Place::Shared),
                Form::Record { .. }
                    if statement.field("right").is_some_and(|it| has_keyword(it, "kw_only", "False")) =>
                {
                    (target, Place::Positional)
                }
                Form::Record { .. } if !open.keywords_only && !statement.field("right").is_some_and(not_positional) => {
                    (target, Place::Positional)
                }
                _ => (target, Place::Instance),
            },
            "attribute" if open.receiver.is_some_and(|receiver| receiver == target.field_text("object")) => {
                (target.field("attribute").unwrap_or(target), Place::Instance)
            }
            _ => return,
        };
        let key = self.ir.text(name.span(), name.text());
        open.class.fields.push(Field {
            key,
            name: word(name.text()),
            value: None,
            annotation: Some(annotation),
            place,
        });
    }

    /// Records an assignment in a class body.
    pub(super) fn add_field(&mut self, name: Syntax, value: NodeId) {
        let Some(open) = self.classes.last_mut().filter(|_| self.ir.scope_kind() == ScopeKind::Class) else { return };
        let is_data = !matches!(self.ir.kind(value), Kind::Function(_) | Kind::Class(_));
        let is_reserved = name.text().starts_with("__") || name.text().starts_with('_') && name.text().ends_with('_');
        if name.text() == "_ignore_" {
            let listed = &name.source()[self.ir.span(value).range()];
            open.ignored.extend(words_in(listed).map(|(_, name)| word(name)));
        }
        let is_ignored = is_reserved || open.ignored.iter().any(|it| *it == name.text());
        let is_member = matches!(open.class.form, Form::Enum(_)) && is_data && !is_ignored;
        let place = if is_member { Place::Member } else { Place::Shared };
        let key = self.ir.text(name.span(), name.text());
        open.class.fields.push(Field { key, name: word(name.text()), value: Some(value), annotation: None, place });
    }

    /// The right side of an assignment, where an enum's members have forms of their own.
    pub(super) fn assigned_value(&mut self, target: Syntax, written: Syntax) -> NodeId {
        let open = self.classes.last().filter(|_| self.ir.scope_kind() == ScopeKind::Class);
        let Some(Form::Enum(form)) = open.map(|open| open.class.form) else {
            return self.column(written).unwrap_or_else(|| self.expression(written));
        };
        let has_hook = open.is_some_and(|open| {
            open.may_inherit_hook || open.class.fields.iter().any(|it| it.name == "_generate_next_value_")
        });
        let span = written.span();
        match written.kind() {
            _ if open.is_some_and(|open| open.computes_values) => self.ir.unknown(span, Reason::Unsupported, &[]),
            "call" if last_name(&self.head(written)) == "auto" => match form.shows_value {
                _ if has_hook => self.ir.unknown(span, Reason::Unsupported, &[]),
                true if open.is_some_and(|open| open.keeps_case) => self.ir.text(span, target.text()),
                true => self.ir.text(span, &target.text().to_lowercase()),
                false if form.textual => self.ir.unknown(span, Reason::Unsupported, &[]),
                false => self.ir.add(span, Kind::Scalar(None)),
            },
            // The rest of the tuple is a label, or goes to the enum's own constructor.
            "expression_list" | "tuple" if form.textual => self.or_unknown(written, written.first()),
            _ => self.expression(written),
        }
    }
}

fn has_keyword(call: Syntax, name: &str, value: &str) -> bool {
    let mut arguments = call.field("arguments").into_iter().flat_map(Syntax::children);
    arguments.any(|it| it.field_text("name") == name && it.field_text("value") == value)
}
