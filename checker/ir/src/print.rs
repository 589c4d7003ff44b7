//! Prints a module for people, one node a line. `%3` is a node, `$1` a variable and `d4` a definition.

use crate::*;

pub struct Printer<'m> {
    pub module: &'m Module,
    /// The file that its spans are in.
    pub file: &'m File,
}

fn node(id: NodeId) -> String {
    format!("%{}", id.0)
}

fn nodes<'n>(ids: impl IntoIterator<Item = &'n NodeId>) -> String {
    list(ids.into_iter().copied().map(node))
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// ` name %3`, for a part that may be left out.
fn optional(name: &str, id: Option<NodeId>) -> String {
    id.map(|id| format!(" {name} {}", node(id))).unwrap_or_default()
}

fn flags(all: &[(bool, &str)]) -> String {
    all.iter().filter(|(is_set, _)| *is_set).map(|(_, name)| format!(" {name}")).collect()
}

impl Printer<'_> {
    /// Each function with its nodes, and then what the module offers to others.
    pub fn whole(&self) -> String {
        let module = self.module;
        let mut bodies = vec![String::new(); module.functions.len()];
        for id in module.ids() {
            let (line, column) = self.file.position(module.node(id).span);
            let model = module.modelling(id).map(|call| format!("  (in the model of {})", node(call)));
            let generics = Some(nodes(module.generics(id))).filter(|it| !it.is_empty()).map(|it| format!(" <{it}>"));
            let place = format!("{line}:{column}");
            let model = generics.unwrap_or_default() + &model.unwrap_or_default();
            bodies[module.node(id).function.index()] +=
                &format!("  {place:<8}{} = {}{}{model}\n", node(id), self.kind(id), self.reaching(id));
        }
        let functions = bodies.into_iter().zip(0..).map(|(body, id)| self.header(FunctionId(id)) + "\n" + &body);
        let mut text: String = functions.collect();
        for id in module.flow.ids().filter(|id| !matches!(module.flow.def(*id), Def::Assigned(_) | Def::Unguarded)) {
            text += &format!("d{} = {}\n", id.0, self.def(id));
        }
        for (variable, id) in module.variables.iter().zip(0..) {
            for name in &variable.exported_as {
                text += &format!("export {} as {:?}\n", self.variable(VariableId(id)), name.as_str());
            }
        }
        text.extend(module.stars.iter().map(|star| format!("export all of {:?}\n", star.as_str())));
        text.extend(module.holes.iter().map(|hole| format!("hole {}: {}\n", node(hole.node), hole.cause)));
        text
    }

    fn header(&self, id: FunctionId) -> String {
        if id == FunctionId::TOP {
            return "top level".to_owned();
        }
        let function = self.module.function(id);
        let parameter = |it: &Parameter| {
            format!("{} {:?}{}{}", it.name, it.binding, optional("typed", it.annotation), optional("or", it.default))
        };
        format!(
            "function {} {}({}){} {:?}{}{}",
            id.0,
            function.symbol,
            list(function.parameters.iter().map(parameter)),
            optional("->", function.annotation),
            function.role,
            optional("of", function.owner),
            flags(&[(function.deferred, "deferred"), (function.caches, "caches")]),
        )
    }

    fn variable(&self, id: VariableId) -> String {
        format!("${}{}", id.0, self.module.variable(id).name)
    }

    /// For a read of a variable, what reaches it.
    fn reaching(&self, id: NodeId) -> String {
        let def = self.module.flow.def_of(id).filter(|_| matches!(self.module.kind(id), Kind::Variable(_)));
        def.map(|def| format!(" from {}", self.def_name(def))).unwrap_or_default()
    }

    /// An assignment goes by its node.
    fn def_name(&self, id: DefId) -> String {
        if let Def::Assigned(assignment) = self.module.flow.def(id) { node(*assignment) } else { format!("d{}", id.0) }
    }

    pub fn def(&self, id: DefId) -> String {
        let names = |parts: &[DefId]| list(parts.iter().map(|part| self.def_name(*part)));
        match self.module.flow.def(id) {
            Def::Unguarded => "unguarded".to_owned(),
            Def::Unassigned(variable) => format!("unassigned {}", self.variable(*variable)),
            Def::Assigned(assignment) => node(*assignment),
            Def::Merged(parts) if parts.is_empty() => "unreachable".to_owned(),
            Def::Merged(parts) => format!("merge of {}", names(parts)),
            Def::Looped(parts) => format!("loop head of {}", names(parts)),
            Def::Guarded { subject, test, outcome, .. } => {
                format!("{}, given that {} is {outcome:?}", node(*subject), node(*test))
            }
            Def::Survived { prior, call } => format!("{}, given that {} returned", self.def_name(*prior), node(*call)),
            Def::Stale(fresh) => format!("stale {}", self.def_name(*fresh)),
        }
    }

    pub fn kind(&self, id: NodeId) -> String {
        let label = |label: &Option<Word>| label.map(|it| format!(" {it}")).unwrap_or_default();
        match self.module.kind(id) {
            Kind::Text(text) => format!("{:?}", text.as_str()),
            Kind::Absent(spelling) => format!("absent {spelling}").trim_end().to_owned(),
            Kind::Scalar(spelling) => format!("scalar{}", label(spelling)),
            Kind::Opaque { result, operands } => format!("opaque {result:?}({})", nodes(operands)),
            Kind::Variable(variable) => self.variable(*variable),
            Kind::Parameter(position) => format!("parameter {position}"),
            Kind::Import { module, name } => format!("import {:?}{}", module.as_str(), label(name)),
            Kind::Starred { module, name, prior } => {
                format!("starred {:?} {name} or {}", module.as_str(), node(*prior))
            }
            Kind::ThisModule => "this module".to_owned(),
            Kind::Piece(rank) => format!("piece {rank}"),
            Kind::Captures { piece, reads } => format!("piece {piece} captures {}", nodes(reads)),
            Kind::Read { target, key, access, missing } => {
                let missing = missing.map(|spelling| format!(" or {spelling}")).unwrap_or_default();
                format!("read {access:?} {}[{}]{missing}", node(*target), node(*key))
            }
            Kind::Store { target, key, value, access } => {
                format!("store {access:?} {}[{}] <- {}", node(*target), nodes(key), node(*value))
            }
            Kind::Merge { target, source, access } => {
                format!("merge {access:?} {} <- {}", node(*target), node(*source))
            }
            Kind::Disturb(target) => format!("disturb {}", node(*target)),
            Kind::View { of, part } => format!("view {part:?} of {}", node(*of)),
            Kind::Object(it) => object(it),
            Kind::Function(function) => format!("function {}", function.0),
            Kind::Class(it) => class(it),
            Kind::Super(receiver) => format!("super of {}", node(*receiver)),
            Kind::ClassOf(value) => format!("class of {}", node(*value)),
            Kind::Call(it) => call(it),
            Kind::Compute { operation, operands } => format!("compute {operation:?}({})", nodes(operands)),
            Kind::Overloaded(it) => format!(
                "overloaded({}) sequence {}{} otherwise {}{}",
                nodes(&it.operands),
                node(it.sequence),
                optional("mapping", it.mapping),
                node(it.otherwise),
                flags(&[(it.in_place, "in place")]),
            ),
            Kind::Either(choices) => format!("either {}", nodes(choices)),
            Kind::Logic { operator, left, right } => format!("logic {operator:?}({})", nodes([left, right])),
            Kind::Not(operand) => format!("not {}", node(*operand)),
            Kind::Test { test, subject, against } => {
                format!("test {test:?} {}{}", node(*subject), optional("against", *against))
            }
            Kind::Await(value) => format!("await {}", node(*value)),
            Kind::Typed { value, annotation } => format!("{} typed {}", node(*value), node(*annotation)),
            Kind::Type(it) => format!("type {}", written(it)),
            Kind::Validate { schema, value } => format!("validate {} by {}", node(*value), node(*schema)),
            Kind::Assign { variable, value } => format!("assign {} <- {}", self.variable(*variable), node(*value)),
            Kind::Block(items) => format!("block [{}]", nodes(items)),
            Kind::Branch { arms, falls_through } => {
                let arm = |it: &Arm| format!("{}: {}", it.when.map_or("else".to_owned(), node), node(it.then));
                format!("branch [{}]{}", list(arms.iter().map(arm)), flags(&[(*falls_through, "falls through")]))
            }
            Kind::Loop(it) => {
                let parts = [("before", it.before), ("while", Some(it.condition)), ("do", it.body), ("step", it.step)];
                let parts = parts.map(|(name, part)| optional(name, part)).concat();
                format!("loop{parts}{}", optional("otherwise", it.otherwise))
            }
            Kind::Breakable { label: name, body } => format!("breakable{} {}", label(name), node(*body)),
            Kind::Break(name) => format!("break{}", label(name)),
            Kind::Continue(name) => format!("continue{}", label(name)),
            Kind::Return(value) => format!("return {}", node(*value)),
            Kind::Throw => "throw".to_owned(),
            Kind::Try(it) => {
                let ends = optional("otherwise", it.otherwise) + &optional("finally", it.finally);
                format!("try {} handlers [{}]{ends}", node(it.body), nodes(&it.handlers))
            }
        }
    }
}

fn object(it: &Object) -> String {
    let entry = |entry: &Entry| match *entry {
        Entry::Item(value) => node(value),
        Entry::Many(value) => format!("many {}", node(value)),
        Entry::Elements(source) => format!("elements of {}", node(source)),
        Entry::Pair { key, value } => format!("{}: {}", node(key), node(value)),
        Entry::Spread(source) => format!("entries of {}", node(source)),
    };
    let flags = flags(&[(it.defines, "defines"), (it.is_set, "set"), (it.total, "total")]);
    let (entries, validates) = (list(it.entries.iter().map(entry)), optional("validates", it.validates));
    format!("{:?} {:?} [{entries}]{flags}{validates}", it.mutability, it.shape)
}

fn class(it: &Class) -> String {
    let field = |it: &Field| {
        format!("{:?} {}{}{}", it.place, it.name, optional("typed", it.annotation), optional("<-", it.value))
    };
    let form = if let Form::Enum(_) = it.form { "Enum".to_owned() } else { format!("{:?}", it.form) };
    let (bases, fields) = (nodes(it.bases.iter().chain(&it.interfaces)), list(it.fields.iter().map(field)));
    format!("class {form} {}({bases}) [{fields}]{}", it.name, flags(&[(it.intercepts, "intercepts")]))
}

fn call(it: &Call) -> String {
    let argument = |it: &Argument| match it.passing {
        Passing::Position => node(it.value),
        Passing::Keyword(name) => format!("{}: {}", node(name), node(it.value)),
        Passing::Elements => format!("elements of {}", node(it.value)),
        Passing::Keywords => format!("entries of {}", node(it.value)),
    };
    let model = it.model.map(|(trigger, model)| match trigger {
        Trigger::Function(name) => format!(", which is {} if that is the library's {name}", node(model)),
        Trigger::Method => format!(", which is {} if that is a library's method", node(model)),
        Trigger::Unscanned => format!(", which is {} if that is outside the scan", node(model)),
    });
    let verb = if it.constructs { "construct" } else { "call" };
    format!("{verb} {}({}){}", node(it.callee), list(it.arguments.iter().map(argument)), model.unwrap_or_default())
}

fn written(it: &Type) -> String {
    match it {
        Type::Named(name) => format!("named {}", node(*name)),
        Type::Literal(text) => format!("{:?}", text.as_str()),
        Type::Absent => "absent".to_owned(),
        Type::Union(arms) => format!("union {}", nodes(arms)),
        Type::Collection(element) => format!("collection of {}", node(*element)),
        Type::Tuple(items) => format!("tuple of {}", nodes(items)),
        Type::Table { keys, values, is_partial } => {
            format!("table of {}{}{}", node(*values), optional("by", *keys), flags(&[(*is_partial, "partial")]))
        }
        Type::Variable(bound) => format!("variable{}", optional("within", *bound)),
        Type::Function(it) => {
            let parameter = |it: &Parameter| format!("{}{}", it.name, optional("typed", it.annotation));
            format!("function ({}){}", list(it.parameters.iter().map(parameter)), optional("->", it.result))
        }
        Type::Class(of) => format!("class of {}", node(*of)),
        Type::Own => "own".to_owned(),
        Type::Predicate(of) => format!("predicate of {}", node(*of)),
        Type::Result(of, method) => format!("result of {method} of {}", node(*of)),
        Type::Library(name, arguments) => format!("library {name}({})", nodes(arguments)),
        Type::Anywhere(name) => format!("class {name} anywhere"),
        Type::Row { is_certain } => format!("row{}", flags(&[(*is_certain, "certain")])),
        Type::Index(of, key) => format!("member {} of {}", node(*key), node(*of)),
        Type::Any => "any".to_owned(),
        Type::Spelt(of, by) => format!("{} by {by:?}", node(*of)),
        Type::Member(of, name) => format!("member {} of {}", name.map_or("any", |it| it.as_str()), node(*of)),
        Type::OfValue(value) => format!("of the value {}", node(*value)),
        Type::Keys(of) => format!("keys of {}", node(*of)),
        Type::Filter(all, some, keeps) => {
            format!("{} {} {}", node(*all), if *keeps { "within" } else { "without" }, node(*some))
        }
        Type::Other => "other".to_owned(),
    }
}
