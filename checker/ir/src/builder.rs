//! What a front end calls to make a [`Module`].

use crate::scopes::Scopes;
use crate::*;

pub struct Builder {
    pub(crate) module: Module,
    scopes: Scopes,
    /// The functions being built, innermost last, each with what it has yielded.
    open: Vec<(FunctionId, Vec<NodeId>)>,
    /// The dotted name of the definition being built.
    symbol: String,
    exports: Vec<(Word, VariableId)>,
    /// The type parameters in scope, innermost last.
    type_variables: Vec<(Word, NodeId)>,
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

impl Builder {
    pub fn new() -> Self {
        let mut builder = Self {
            module: Module::default(),
            scopes: Scopes::new(),
            open: Vec::new(),
            symbol: String::new(),
            exports: Vec::new(),
            type_variables: Vec::new(),
        };
        // Most units need no more, and the list is cut to size at the end.
        builder.module.nodes.reserve(256);
        builder.push_function(Word::default(), None);
        builder
    }

    pub fn add(&mut self, span: Span, kind: Kind) -> NodeId {
        let id = self.next_id();
        self.module.nodes.push(Node { kind, span, function: self.current() });
        id
    }

    pub fn next_id(&self) -> NodeId {
        NodeId(self.module.nodes.len() as u32)
    }

    pub fn kind(&self, id: NodeId) -> &Kind {
        self.module.kind(id)
    }

    pub fn span(&self, id: NodeId) -> Span {
        self.module.node(id).span
    }

    pub fn text(&mut self, span: Span, text: &str) -> NodeId {
        self.add(span, Kind::Text(word(text)))
    }

    pub fn position(&mut self, span: Span, position: i64) -> NodeId {
        self.add(span, Kind::Scalar(Some(word(&position.to_string()))))
    }

    pub fn opaque(&mut self, span: Span, result: Opacity, operands: &[NodeId]) -> NodeId {
        self.add(span, Kind::Opaque { result, operands: operands.into() })
    }

    pub fn no_text(&mut self, span: Span, operands: &[NodeId]) -> NodeId {
        self.opaque(span, Opacity::NoText, operands)
    }

    pub fn unknown(&mut self, span: Span, reason: Reason, operands: &[NodeId]) -> NodeId {
        self.opaque(span, Opacity::Unknown(reason), operands)
    }

    /// The safe lowering of any syntax.
    pub fn unsupported(&mut self, span: Span, operands: &[NodeId]) -> NodeId {
        self.opaque(span, Opacity::Escape(Reason::Unsupported), operands)
    }

    pub fn block(&mut self, span: Span, items: Vec<NodeId>) -> NodeId {
        self.add(span, Kind::Block(items.into()))
    }

    pub fn either(&mut self, span: Span, choices: &[NodeId]) -> NodeId {
        self.add(span, Kind::Either(choices.into()))
    }

    pub fn compute(&mut self, span: Span, operation: Operation, operands: &[NodeId]) -> NodeId {
        self.add(span, Kind::Compute { operation, operands: operands.into() })
    }

    pub fn logic(&mut self, span: Span, operator: Logic, left: NodeId, right: NodeId) -> NodeId {
        self.add(span, Kind::Logic { operator, left, right })
    }

    pub fn test(&mut self, span: Span, test: Test, subject: NodeId, against: Option<NodeId>) -> NodeId {
        self.add(span, Kind::Test { test, subject, against })
    }

    /// Compares the length of `subject` with `bound`, by one of the four operators of order.
    pub fn length_test(&mut self, span: Span, operator: &str, subject: NodeId, bound: NodeId) -> NodeId {
        let longer = self.test(span, Test::Longer { or_equal: matches!(operator, ">=" | "<") }, subject, Some(bound));
        if operator.starts_with('>') { longer } else { self.add(span, Kind::Not(longer)) }
    }

    pub fn branch(&mut self, span: Span, arms: Vec<Arm>) -> NodeId {
        self.add(span, Kind::Branch { arms: arms.into(), falls_through: false })
    }

    pub fn choose(&mut self, span: Span, when: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        self.branch(span, vec![Arm { when: Some(when), then }, Arm { when: None, then: otherwise }])
    }

    /// A loop that runs `body` any number of times. `first` is the body's first node.
    pub fn repeat(&mut self, span: Span, first: NodeId, body: NodeId) -> Loop {
        let condition = self.no_text(span, &[]);
        let (labels, body) = (Vec::new(), Some(body));
        Loop { first, labels, before: None, condition, body, step: None, otherwise: None }
    }

    pub fn view(&mut self, span: Span, of: NodeId, part: Part) -> NodeId {
        self.add(span, Kind::View { of, part })
    }

    pub fn item(&mut self, span: Span, target: NodeId, key: NodeId, missing: Option<Word>) -> NodeId {
        self.add(span, Kind::Read { target, key, access: Access::Item, missing })
    }

    pub fn object(&mut self, span: Span, shape: Shape, entries: Vec<Entry>) -> NodeId {
        let mutability = Mutability::Mutable;
        let object =
            Object { shape, entries, mutability, defines: false, is_set: false, total: false, validates: None };
        self.add(span, Kind::Object(Box::new(object)))
    }

    pub fn tuple(&mut self, span: Span, entries: Vec<Entry>) -> NodeId {
        let tuple = self.object(span, Shape::Sequence, entries);
        self.adjust(tuple, |object| object.mutability = Mutability::Frozen);
        tuple
    }

    /// Changes `node` if it is an object literal.
    pub fn adjust(&mut self, node: NodeId, change: impl FnOnce(&mut Object)) {
        if let Kind::Object(object) = &mut self.module.nodes[node.index()].kind {
            change(object);
        }
    }

    pub fn plain_call(&mut self, span: Span, callee: NodeId, values: &[NodeId]) -> NodeId {
        let position = |value: &NodeId| Argument { passing: Passing::Position, value: *value };
        let arguments = values.iter().map(position).collect();
        self.add(span, Kind::Call(Box::new(Call { callee, arguments, constructs: false, model: None })))
    }

    pub fn mark_construction(&mut self, call: NodeId) {
        if let Kind::Call(call) = &mut self.module.nodes[call.index()].kind {
            call.constructs = true;
        }
    }

    /// Applies a decorator that, if it is a library's, hands back what it was given.
    pub fn decorate(&mut self, span: Span, decorator: NodeId, value: NodeId) -> NodeId {
        let first = self.next_id();
        self.decorated(span, first, decorator, &[value])
    }

    /// Applies a decorator that, if it is a library's, gives something that may call `value`.
    pub fn wrap(&mut self, span: Span, decorator: NodeId, value: NodeId) -> NodeId {
        let wrapper = self.unknown(span, Reason::ExternalCode, &[]);
        self.decorated(span, wrapper, decorator, &[value, wrapper])
    }

    fn decorated(&mut self, span: Span, first: NodeId, callee: NodeId, results: &[NodeId]) -> NodeId {
        let arguments = vec![Argument { passing: Passing::Position, value: results[0] }];
        let model = Some((Trigger::Unscanned, self.either(span, results)));
        self.modelled_call(span, first, Call { callee, arguments, constructs: false, model })
    }

    /// Adds a call whose model is every node from `first` on.
    pub fn modelled_call(&mut self, span: Span, first: NodeId, call: Call) -> NodeId {
        if first < self.next_id() {
            self.module.models.push((first, self.next_id()));
        }
        self.add(span, Kind::Call(Box::new(call)))
    }

    pub fn annotation(&mut self, span: Span, written: Type) -> NodeId {
        self.add(span, Kind::Type(written))
    }

    /// Gives a class, function or alias its type parameters, or a name or a call its type arguments.
    pub fn set_generics(&mut self, node: NodeId, types: Vec<NodeId>) {
        if !types.is_empty() {
            self.module.generics.insert(node, types.into());
        }
    }

    /// Starts a generic definition. Pass the result to [`Self::close_generics`].
    pub fn open_generics(&self) -> usize {
        self.type_variables.len()
    }

    pub fn declare_type_variable(&mut self, span: Span, name: &str, bound: Option<NodeId>) {
        let variable = self.annotation(span, Type::Variable(bound));
        self.type_variables.push((word(name), variable));
    }

    pub fn type_variable(&self, name: &str) -> Option<NodeId> {
        self.type_variables.iter().rfind(|(own, _)| *own == name).map(|(_, variable)| *variable)
    }

    /// Makes the type variables that were declared since `outer` the parameters of `definition`.
    pub fn close_generics(&mut self, outer: usize, definition: NodeId) -> NodeId {
        let own = self.type_variables.drain(outer..).map(|(_, variable)| variable).collect();
        self.set_generics(definition, own);
        definition
    }

    /// Likewise for an alias, whose type may be a name that has arguments of its own.
    pub fn close_alias(&mut self, outer: usize, meaning: NodeId) -> NodeId {
        if outer == self.type_variables.len() {
            return meaning;
        }
        let alias = self.annotation(self.span(meaning), Type::Union([meaning].into()));
        self.close_generics(outer, alias)
    }

    /// What lets through only values of the type `allowed`.
    pub fn validator(&mut self, span: Span, allowed: NodeId) -> NodeId {
        let validator = self.object(span, Shape::Record, Vec::new());
        self.adjust(validator, |it| {
            (it.defines, it.mutability, it.validates) = (true, Mutability::Frozen, Some(allowed))
        });
        validator
    }

    pub fn typed(&mut self, value: NodeId, written: Type) -> NodeId {
        let annotation = self.annotation(self.span(value), written);
        self.add(self.span(value), Kind::Typed { value, annotation })
    }

    /// A value of which only the type is known.
    pub fn of_type(&mut self, span: Span, written: Type) -> NodeId {
        let value = self.unknown(span, Reason::ExternalCode, &[]);
        self.typed(value, written)
    }

    /// A parameter of a function's type.
    pub fn typed_parameter(
        &mut self,
        span: Span,
        name: &str,
        binding: Binding,
        annotation: Option<NodeId>,
    ) -> Parameter {
        let (name, node) = (word(name), self.annotation(span, Type::Other));
        Parameter { name, node, binding, variable: None, default: None, annotation, is_lazy: false }
    }

    pub fn function_type(&mut self, span: Span, parameters: Vec<Parameter>, result: Option<NodeId>) -> NodeId {
        self.annotation(span, Type::Function(Box::new(FunctionType { parameters, result })))
    }

    /// Notes that a validator lets through only what fits the type `record`.
    pub fn schema(&mut self, record: NodeId) -> NodeId {
        self.module.schemas.push(record);
        record
    }

    pub fn backlink(&mut self, backlink: Backlink) {
        self.module.backlinks.push(backlink);
    }

    pub fn table(&mut self, table: Table) {
        self.module.tables.push(table);
    }

    pub fn store_as(&mut self, value: NodeId, text: &str) {
        self.module.stored.push((value, word(text)));
    }

    pub fn mark_strict(&mut self, span: Span, also: Vec<(Word, Word)>) {
        self.module.strict.push((span, also));
    }

    pub fn shield(&mut self, key: NodeId) {
        self.module.shielded.push(key);
    }

    pub fn alias(&mut self, key: NodeId, name: &str) {
        self.module.aliases.push((key, word(name)));
    }

    /// A method that nothing calls, and that stores into a field what a framework would. `value` makes that of the
    /// receiver and the field's own value. The class has yet to [adopt](Self::adopt) the method.
    pub fn implied_write(
        &mut self,
        span: Span,
        name: &str,
        value: impl FnOnce(&mut Self, NodeId, NodeId) -> NodeId,
    ) -> (FunctionId, NodeId) {
        let id = self.open_function("", None);
        let (target, key, access) = (self.of_type(span, Type::Own), self.text(span, name), Access::Attribute);
        let current = self.add(span, Kind::Read { target, key, access, missing: None });
        let (value, key) = (value(self, target, current), Some(self.text(span, name)));
        let store = self.add(span, Kind::Store { target, key, value, access });
        (id, self.close_function(span, vec![store], Word::default()))
    }

    /// A function that merges into its class's instance what `method` makes of a mapping of the instance's fields.
    pub fn implied_merge(&mut self, span: Span, method: NodeId) -> (FunctionId, NodeId) {
        let id = self.open_function("", None);
        let (target, given) = (self.of_type(span, Type::Own), self.object(span, Shape::Mapping, Vec::new()));
        let source = self.plain_call(span, method, &[target, given]);
        let merge = self.add(span, Kind::Merge { target, source, access: Access::Attribute });
        (id, self.close_function(span, vec![merge], Word::default()))
    }

    /// A type that any value with these fields has.
    pub fn structural(&mut self, span: Span, name: &str, bases: Vec<NodeId>, fields: Vec<Field>) -> NodeId {
        let (name, (interfaces, constructor, intercepts)) = (word(name), Default::default());
        let class = Class { name, bases, interfaces, fields, form: Form::Structural, constructor, intercepts };
        self.add(span, Kind::Class(Box::new(class)))
    }

    /// The type that a pattern such as `^(a|b)$` spells, if it only lists strings.
    pub fn alternatives(&mut self, span: Span, pattern: &str) -> Option<NodeId> {
        let listed = pattern.strip_prefix("^(")?.strip_suffix(")$")?.trim_start_matches("?:");
        let is_plain = |letter: char| letter.is_alphanumeric() || "|_- :/".contains(letter);
        let listed = listed.chars().all(is_plain).then(|| listed.split('|'))?;
        let arms = listed.map(|text| self.annotation(span, Type::Literal(word(text)))).collect();
        Some(self.annotation(span, Type::Union(arms)))
    }

    pub fn enter(&mut self, kind: ScopeKind) {
        self.scopes.enter(kind, self.current());
    }

    pub fn leave(&mut self) {
        self.scopes.leave();
    }

    pub fn scope_kind(&self) -> ScopeKind {
        self.scopes.kind()
    }

    pub fn reference(&mut self, name: &str) -> VariableId {
        self.scopes.reference(word(name))
    }

    pub fn declare(&mut self, name: &str) -> VariableId {
        self.scopes.declare(word(name))
    }

    pub fn declare_hoisted(&mut self, name: &str) -> VariableId {
        self.scopes.declare_hoisted(word(name))
    }

    pub fn declare_global(&mut self, name: &str) -> VariableId {
        self.scopes.declare_global(word(name))
    }

    pub fn borrow(&mut self, name: &str, global: bool) {
        self.scopes.borrow(word(name), global);
    }

    pub fn variable_mut(&mut self, variable: VariableId) -> &mut Variable {
        &mut self.scopes.variables[variable.index()]
    }

    pub fn name(&mut self, span: Span, name: &str) -> NodeId {
        let variable = self.reference(name);
        self.add(span, Kind::Variable(variable))
    }

    pub fn assign(&mut self, span: Span, variable: VariableId, value: NodeId) -> NodeId {
        self.add(span, Kind::Assign { variable, value })
    }

    /// Puts `value` in a new nameless variable, so that guards can narrow it.
    pub fn hold(&mut self, value: NodeId, out: &mut Vec<NodeId>) -> VariableId {
        let variable = self.scopes.temporary();
        out.push(self.assign(self.span(value), variable, value));
        variable
    }

    pub fn export(&mut self, name: &str, variable: VariableId) {
        self.exports.push((word(name), variable));
    }

    pub fn export_globals(&mut self) {
        for variable in self.scopes.globals() {
            self.exports.push((self.scopes.variables[variable.index()].name, variable));
        }
    }

    pub fn export_all_of(&mut self, module: Word) {
        self.module.stars.push(module);
    }

    /// A star import, which may replace any variable declared so far.
    pub fn import_all_of(&mut self, span: Span, module: Word, out: &mut Vec<NodeId>) {
        self.export_all_of(module);
        for variable in self.scopes.globals() {
            let name = self.scopes.variables[variable.index()].name;
            let prior = self.add(span, Kind::Variable(variable));
            let value = self.add(span, Kind::Starred { module, name, prior });
            out.push(self.assign(span, variable, value));
        }
    }

    pub fn set_public(&mut self, names: Option<Vec<Word>>) {
        self.module.public = names.map_or(Public::Unclear, Public::Listed);
    }

    pub fn is_top_level(&self) -> bool {
        self.current() == FunctionId::TOP
    }

    /// Appends `name` to the symbol of what is built next. Pass the result to [`Self::close_symbol`].
    pub fn open_symbol(&mut self, name: &str) -> usize {
        let outer = self.symbol.len();
        if outer > 0 {
            self.symbol.push('.');
        }
        self.symbol.push_str(name);
        outer
    }

    pub fn close_symbol(&mut self, outer: usize, name_span: Span, value: NodeId, encloses: Option<Span>) {
        let name = word(&self.symbol);
        self.module.definitions.push(Definition { name, name_span, value, encloses });
        self.leave_symbol(outer);
    }

    /// Ends a symbol that only lends its name to those inside it.
    pub fn leave_symbol(&mut self, outer: usize) {
        self.symbol.truncate(outer);
    }

    /// Whether the definition being built already has a member of this name.
    pub fn is_defined(&mut self, name: &str) -> bool {
        let outer = self.open_symbol(name);
        let symbol = word(&self.symbol);
        self.symbol.truncate(outer);
        self.module.definitions.iter().any(|definition| definition.name == symbol)
    }

    /// Records a definition that lends its name to no code.
    pub fn define(&mut self, name: &str, name_span: Span, value: NodeId) {
        let outer = self.open_symbol(name);
        self.close_symbol(outer, name_span, value, None);
    }

    fn current(&self) -> FunctionId {
        self.open.last().map_or(FunctionId::TOP, |(function, _)| *function)
    }

    fn push_function(&mut self, name: Word, missing: Option<Word>) -> FunctionId {
        let id = FunctionId(self.module.functions.len() as u32);
        self.module.functions.push(Function {
            name,
            symbol: word(&self.symbol),
            node: NodeId(0),
            first: self.next_id(),
            parent: self.current(),
            parameters: Vec::new(),
            annotation: None,
            body: NodeId(0),
            role: Role::Plain,
            owner: None,
            deferred: false,
            caches: false,
            takes_input: false,
            generates: None,
            missing,
        });
        self.open.push((id, Vec::new()));
        id
    }

    pub fn open_function(&mut self, name: &str, missing: Option<Word>) -> FunctionId {
        let id = self.push_function(word(name), missing);
        self.enter(ScopeKind::Function);
        id
    }

    pub fn function_mut(&mut self, id: FunctionId) -> &mut Function {
        &mut self.module.functions[id.index()]
    }

    /// The function that is being built.
    pub fn open_one(&self) -> &Function {
        self.module.function(self.current())
    }

    /// The open function's parameters.
    pub fn parameters(&mut self) -> &mut Vec<Parameter> {
        &mut self.function_mut(self.current()).parameters
    }

    /// Adds a parameter to the open function, and returns the node for its value.
    pub fn parameter(&mut self, span: Span, name: &str, binding: Binding) -> NodeId {
        let position = self.parameters().len() as u32;
        let node = self.add(span, Kind::Parameter(position));
        let name = word(name);
        let parameter =
            Parameter { name, node, binding, variable: None, default: None, annotation: None, is_lazy: false };
        self.parameters().push(parameter);
        node
    }

    /// Completes the parameter that was added last.
    pub fn describe_parameter(
        &mut self,
        variable: Option<VariableId>,
        default: Option<NodeId>,
        annotation: Option<NodeId>,
    ) {
        if let Some(last) = self.parameters().last_mut() {
            (last.variable, last.default, last.annotation) = (variable, default, annotation);
        }
    }

    pub fn yield_value(&mut self, span: Span, value: NodeId) -> NodeId {
        if let Some((_, yields)) = self.open.last_mut() {
            yields.push(value);
        }
        let paused = self.add(span, Kind::Await(value));
        self.unknown(span, Reason::Unsupported, &[paused])
    }

    /// Ends the open function, which returns `fallback` if it runs off its end.
    pub fn close_function(&mut self, span: Span, mut body: Vec<NodeId>, fallback: Word) -> NodeId {
        let end = Span { start: span.end, end: span.end };
        let nothing = self.add(end, Kind::Absent(fallback));
        body.push(self.add(end, Kind::Return(nothing)));
        let body = self.block(span, body);
        let id = self.current();
        let yields = self.open.last().map(|(_, yields)| yields.clone()).unwrap_or_default();
        if !yields.is_empty() {
            let sequence = self.tuple(span, yields.into_iter().map(Entry::Many).collect());
            let generates = Some(self.add(span, Kind::Return(sequence)));
            let function = self.function_mut(id);
            (function.generates, function.deferred) = (generates, true);
        }
        self.open.pop();
        self.leave();
        let node = self.add(span, Kind::Function(id));
        let function = self.function_mut(id);
        (function.body, function.node) = (body, node);
        node
    }

    /// Makes `owner` the class or object literal that each of `functions` is written in.
    pub fn adopt(&mut self, owner: NodeId, functions: &[FunctionId]) {
        for function in functions {
            self.function_mut(*function).owner = Some(owner);
        }
    }

    /// Stands for a definition that is lowered apart, and gives its value. To this file it is a
    /// closure that reads `names`.
    pub fn piece<'n>(&mut self, span: Span, piece: u32, names: impl IntoIterator<Item = &'n str>) -> NodeId {
        self.open_function("", None);
        let reads = names.into_iter().map(|name| self.name(span, name)).collect();
        let captures = self.add(span, Kind::Captures { piece, reads });
        let closure = self.close_function(span, vec![captures], Word::default());
        let defined = self.add(span, Kind::Piece(piece));
        self.module.pieces.push((defined, captures));
        self.block(span, vec![closure, defined])
    }

    pub fn finish(mut self, body: Vec<NodeId>, directives: Vec<Span>) -> Module {
        let body = self.block(Span::default(), body);
        let ((variables, resolved), mut module) = (self.scopes.resolve(), self.module);
        module.variables = variables;
        for parameter in module.functions.iter_mut().flat_map(|function| &mut function.parameters) {
            parameter.variable = parameter.variable.map(|variable| resolved[variable.index()]);
        }
        module.directives = directives;
        let globals = module.variables.iter().zip(0..).filter(|(variable, _)| variable.global);
        module.globals = globals.map(|(variable, id)| (variable.name, VariableId(id))).collect();
        (module.functions[0].body, module.functions[0].node) = (body, body);
        for (name, variable) in self.exports {
            let variable = resolved[variable.index()];
            if module.exports.insert(name, variable) != Some(variable) {
                module.variables[variable.index()].exported_as.push(name);
            }
        }
        let mut uses = Vec::with_capacity(2 * module.nodes.len());
        for (node, id) in module.nodes.iter_mut().zip((0..).map(NodeId)) {
            match &mut node.kind {
                Kind::Variable(variable) => *variable = resolved[variable.index()],
                Kind::Assign { variable, .. } => {
                    *variable = resolved[variable.index()];
                    module.variables[variable.index()].assignments.push(id);
                }
                Kind::Text(text) | Kind::Import { name: Some(text), .. } | Kind::Starred { name: text, .. } => {
                    module.spellings.entry(*text).or_default().push(id);
                }
                Kind::Opaque { result: Opacity::Unknown(Reason::ExternalInput), .. } => {
                    module.functions[node.function.index()].takes_input = true;
                }
                Kind::Function(function) => {
                    let parameters = &module.functions[function.index()].parameters;
                    uses.extend(parameters.iter().filter_map(|it| Some((it.default?.0, id))));
                }
                _ => {}
            }
            node.kind.operands(|operand| uses.push((operand.0, id)));
        }
        let is_blind = |id: &NodeId| match *module.kind(*id) {
            Kind::Store { key: Some(key), access, .. } => {
                access != Access::Item && module.kind(key).literal().is_none()
            }
            ref kind => matches!(kind, Kind::Merge { .. }),
        };
        module.blind_writes = module.ids().filter(is_blind).collect();
        module.nodes.shrink_to_fit();
        module.functions.shrink_to_fit();
        module.users = Multimap::new(module.nodes.len(), uses);
        module.flow = flow::analyse(&module);
        module
    }
}
