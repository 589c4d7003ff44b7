//! What annotations say. They type receivers and make slots, and never decide what a value can be.
//!
//! A type is given as the nodes that it leads to, with unions taken apart: classes, collections,
//! and whatever else could not be followed further.

use crate::program::{At, Program, Space};
use vocable_ir::*;

/// How many steps one question may take. Past that, nothing more is known of the type.
const FUEL: usize = 400;

struct Typing<'p> {
    program: &'p Program,
    fuel: usize,
    /// The copies whose originals are being typed now. It stops `a = a.copy()` from leading back to itself.
    copies: Vec<At>,
    /// Some choice had both typed and untyped sides, as `order or load()` has if `load` is not annotated.
    is_partial: bool,
}

impl Program {
    fn typing(&self) -> Typing<'_> {
        Typing { program: self, fuel: FUEL, copies: Vec::new(), is_partial: false }
    }

    /// The type that an annotation, or a definition of a type, stands for.
    pub fn meanings(&self, annotation: At) -> Vec<At> {
        self.typing().meanings(annotation)
    }

    /// A class and those that it extends, nearest first, going by names alone.
    pub fn ancestry(&self, class: At) -> Vec<At> {
        self.typing().ancestry(class)
    }

    /// The annotations of a field, in the nearest class that has any.
    pub fn annotations(&self, class: At, name: Word) -> Vec<At> {
        self.typing().annotations(class, name)
    }

    /// The type that an expression is declared to have.
    pub fn declared(&self, at: At) -> Vec<At> {
        self.typing().declared(at)
    }

    /// The type whose fields a write through an expression sets: its own, or for a database query that of its rows.
    pub fn written_through(&self, at: At) -> Vec<At> {
        self.typing().written_through(at)
    }

    /// Whether [`Self::declared`] covers only some of the expressions that the value can come from, as for
    /// `order or load()` if `load` is not annotated.
    pub fn is_partly_declared(&self, at: At) -> bool {
        let mut typing = self.typing();
        typing.declared(at);
        typing.is_partial
    }

    /// Whether an expression is declared to be a list or set, and nothing else.
    pub fn is_collection(&self, at: At) -> bool {
        let declared = self.declared(at);
        !declared.is_empty() && declared.iter().all(|it| matches!(self.kind(*it), Kind::Type(Type::Collection(_))))
    }

    /// The type of the place that an expression's value goes to: `Order` for the literal in `order: Order = {…}`.
    pub fn expected(&self, at: At) -> Vec<At> {
        self.typing().expected(at)
    }

    /// The functions and classes that a callee names.
    pub fn named_callees(&self, callee: At) -> Vec<At> {
        self.typing().callees(callee)
    }
}

impl Typing<'_> {
    fn spend(&mut self) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        self.fuel > 0
    }

    fn each(&mut self, items: impl IntoIterator<Item = At>, mut find: impl FnMut(&mut Self, At) -> Vec<At>) -> Vec<At> {
        let mut all = Vec::new();
        for item in items {
            for found in find(self, item) {
                if !all.contains(&found) {
                    all.push(found);
                }
            }
        }
        all
    }

    fn annotated(&mut self, at: At, annotation: Option<NodeId>) -> Vec<At> {
        self.each(annotation.map(|it| at.to(it)), Self::meanings)
    }

    fn meanings(&mut self, at: At) -> Vec<At> {
        if !self.spend() {
            return vec![at];
        }
        match self.program.kind(at) {
            Kind::Type(Type::Absent) => Vec::new(),
            Kind::Type(Type::Union(arms)) => self.each(arms.iter().map(|arm| at.to(*arm)), Self::meanings),
            Kind::Type(Type::QueryOf(value)) => self.queries(at.to(*value)),
            Kind::Type(Type::Member(of, name)) => {
                let holders = self.meanings(at.to(*of));
                Some(self.parts(holders, *name)).filter(|parts| !parts.is_empty()).unwrap_or(vec![at])
            }
            Kind::Type(Type::Named(_)) | Kind::Variable(_) | Kind::Read { .. } | Kind::Block(_) => {
                let definitions = self.program.definitions(at, Space::Types);
                if definitions.is_empty() { vec![at] } else { self.each(definitions, Self::meanings) }
            }
            _ => vec![at],
        }
    }

    fn queries(&mut self, at: At) -> Vec<At> {
        let mut declared = self.declared(at);
        declared.retain(|it| matches!(self.program.kind(*it), Kind::Type(Type::Query(_))));
        declared
    }

    fn written_through(&mut self, at: At) -> Vec<At> {
        let declared = self.declared(at);
        self.each(declared, |this, it| match this.program.kind(it) {
            Kind::Type(Type::Query(row)) => this.meanings(it.to(*row)),
            _ => vec![it],
        })
    }

    fn ancestry(&mut self, class: At) -> Vec<At> {
        let (program, mut all, mut done) = (self.program, vec![class], 0);
        while let Some(current) = all.get(done).copied() {
            done += 1;
            let bases =
                program.class(current).into_iter().flat_map(|class| class.bases.iter().chain(&class.interfaces));
            for base in self.each(bases.map(|base| current.to(*base)), Self::meanings) {
                if program.class(base).is_some() && !all.contains(&base) {
                    all.push(base);
                }
            }
        }
        all
    }

    fn nearest(&mut self, class: At, name: Word, pick: impl Fn(At, &Field) -> Option<NodeId>) -> Vec<At> {
        let program = self.program;
        let own = |holder: At| {
            let fields = program.class(holder)?.fields.iter().filter(|field| field.name == name);
            let found: Vec<At> = fields.filter_map(|field| Some(holder.to(pick(holder, field)?))).collect();
            (!found.is_empty()).then_some(found)
        };
        own(class).or_else(|| self.ancestry(class).into_iter().find_map(own)).unwrap_or_default()
    }

    fn annotations(&mut self, class: At, name: Word) -> Vec<At> {
        let program = self.program;
        self.nearest(class, name, |holder, field| {
            let getter = || program.function(holder.to(field.value?)).filter(|it| it.role == Role::Getter)?.annotation;
            field.annotation.or_else(getter)
        })
    }

    /// The type of one field of `holders`, or of any of their elements.
    fn parts(&mut self, holders: Vec<At>, name: Option<Word>) -> Vec<At> {
        self.each(holders, |this, holder| match (this.program.kind(holder), name) {
            (Kind::Class(_), Some(name)) => {
                let annotations = this.annotations(holder, name);
                this.each(annotations, Self::meanings)
            }
            (Kind::Type(Type::Collection(_) | Type::Query(_)), Some(name)) if name.parse::<i64>().is_err() => {
                Vec::new()
            }
            (Kind::Type(Type::Collection(element) | Type::Table(element) | Type::Query(element)), _) => {
                this.meanings(holder.to(*element))
            }
            _ => Vec::new(),
        })
    }

    fn callees(&mut self, callee: At) -> Vec<At> {
        let program = self.program;
        let mut found = program.definitions(callee, Space::Values);
        if let Kind::Read { target, key, .. } = *program.kind(callee)
            && let Some(name) = program.literal(callee.to(key)).filter(|_| found.is_empty())
        {
            let holders = self.declared(callee.to(target));
            found = self.each(holders, |this, class| this.nearest(class, name, |_, field| field.value));
        }
        found.retain(|at| matches!(program.kind(*at), Kind::Class(_) | Kind::Function(_)));
        found
    }

    fn declared(&mut self, at: At) -> Vec<At> {
        if !self.spend() {
            return Vec::new();
        }
        let (program, module) = (self.program, self.program.module(at.unit));
        let through = |this: &mut Self, nodes: &[NodeId]| this.any_of(nodes.iter().map(|it| at.to(*it)));
        match module.kind(at.node) {
            Kind::Variable(id) => match module.variable(*id) {
                Variable { annotation: annotation @ Some(_), .. } => self.annotated(at, *annotation),
                variable if !variable.declared => self.each(program.capture(at.unit, variable.name), Self::declared),
                variable => match module.sole_assignment(at.node) {
                    Some(only) => through(self, &[only]),
                    None => through(self, &variable.assignments),
                },
            },
            Kind::Parameter(position) => self.parameter(at, *position as usize),
            Kind::Typed { annotation, .. } => self.meanings(at.to(*annotation)),
            Kind::Read { target, key, .. } => {
                let holders = self.declared(at.to(*target));
                self.parts(holders, program.literal(at.to(*key)))
            }
            Kind::View { of, part } if *part != Part::Keys => {
                let mut holders = self.declared(at.to(*of));
                holders.retain(|it| {
                    *part == Part::Values
                        || matches!(program.kind(*it), Kind::Type(Type::Collection(_) | Type::Query(_)))
                });
                self.parts(holders, None)
            }
            Kind::Call(call) => {
                let callees = self.callees(at.to(call.callee));
                match call.model.filter(|_| callees.is_empty()) {
                    Some((_, model)) => through(self, &[model]),
                    None => self.each(callees, |this, callee| match program.function(callee) {
                        Some(function) => this.annotated(callee, function.annotation),
                        None => vec![callee],
                    }),
                }
            }
            Kind::Overloaded(it) if it.mapping.is_some() => self.original(at, it.otherwise),
            // `{ ...order, note: x }` has the type of `order`, and `note` is checked as a write. A second spread or a
            // computed key could replace a field unchecked, so then the copy has no type.
            Kind::Object(object)
                if let [Entry::Spread(original), rest @ ..] = &object.entries[..]
                    && rest.iter().all(|it| it.key().is_some_and(|key| module.kind(key).literal().is_some())) =>
            {
                self.original(at, *original)
            }
            Kind::Assign { value, .. } | Kind::Await(value) => through(self, &[*value]),
            Kind::Logic { operator: Logic::And, right, .. } => through(self, &[*right]),
            Kind::Logic { left, right, .. } => through(self, &[*left, *right]),
            Kind::Either(choices) => through(self, choices),
            Kind::Block(items) => through(self, &items[items.len().saturating_sub(1)..]),
            Kind::Branch { arms, .. } => self.any_of(arms.iter().map(|arm| at.to(arm.then))),
            _ => Vec::new(),
        }
    }

    fn any_of(&mut self, choices: impl Iterator<Item = At>) -> Vec<At> {
        let mut has_untyped = false;
        let types = self.each(choices, |this, choice| {
            let types = this.declared(choice);
            let mut value = choice;
            while let Kind::Assign { value: inner, .. } | Kind::Await(inner) = this.program.kind(value) {
                value.node = *inner;
            }
            let may_be_anything = matches!(
                this.program.kind(value),
                Kind::Variable(_) | Kind::Read { .. } | Kind::Call(_) | Kind::Parameter(_) | Kind::View { .. }
            );
            // A choice that leads back to itself adds nothing to the others.
            has_untyped |= types.is_empty() && may_be_anything && this.fuel > 0 && this.copies.is_empty();
            types
        });
        self.is_partial |= has_untyped && !types.is_empty();
        types
    }

    /// The type that a copy takes from its original.
    fn original(&mut self, copy: At, original: NodeId) -> Vec<At> {
        if self.copies.contains(&copy) {
            return Vec::new();
        }
        self.copies.push(copy);
        let types = self.declared(copy.to(original));
        self.copies.pop();
        types
    }

    fn parameter(&mut self, at: At, position: usize) -> Vec<At> {
        let (module, function) = (self.program.module(at.unit), self.program.enclosing(at));
        let owner = function.owner.map(|owner| at.to(owner)).filter(|owner| self.program.class(*owner).is_some());
        match (function.parameters[position].annotation, owner) {
            (None, Some(owner)) if position == 0 && !matches!(function.role, Role::Static | Role::OfClass) => {
                vec![owner]
            }
            // A callback takes the types of what the library hands it.
            (None, _) => {
                let place = function.parameters[..position].iter().filter(|it| it.binding != Binding::Receiver).count();
                let given = module.call_of(function.node).and_then(|call| match module.kind(call) {
                    Kind::Call(call) => call.arguments.get(place).map(|argument| at.to(argument.value)),
                    _ => None,
                });
                self.each(given, Self::declared)
            }
            (annotation, _) => self.annotated(at, annotation),
        }
    }

    fn expected(&mut self, at: At) -> Vec<At> {
        let users = self.program.module(at.unit).users(at.node);
        self.each(users.iter().map(|user| at.to(*user)), |this, user| this.expected_by(user, at.node))
    }

    fn expected_by(&mut self, user: At, node: NodeId) -> Vec<At> {
        if !self.spend() {
            return Vec::new();
        }
        let (program, module) = (self.program, self.program.module(user.unit));
        match module.kind(user.node) {
            Kind::Typed { annotation, .. } => self.meanings(user.to(*annotation)),
            Kind::Return(_) => match program.enclosing(user) {
                Function { annotation: annotation @ Some(_), .. } => self.annotated(user, *annotation),
                function => self.each(module.call_of(function.node).map(|call| user.to(call)), Self::expected),
            },
            Kind::Assign { variable, .. } => match module.variable(*variable).annotation {
                None => {
                    let reads = module.flow.def_of(user.node).map(|def| module.flow.reads(def)).unwrap_or_default();
                    self.each(reads.into_iter().map(|read| user.to(read)), Self::expected)
                }
                annotation => self.annotated(user, annotation),
            },
            Kind::Store { target, key, value, .. } if *value == node => {
                let mut holders = self.declared(user.to(*target));
                if holders.is_empty() {
                    holders = self
                        .each(module.sole_assignment(*target).map(|assignment| user.to(assignment)), |this, it| {
                            this.expected_by(it, it.node)
                        });
                }
                self.parts(holders, key.and_then(|key| program.literal(user.to(key))))
            }
            Kind::Captures { .. } => self.each(program.captured(user, node), Self::expected),
            Kind::Merge { target, source, .. } if *source == node => self.written_through(user.to(*target)),
            Kind::Validate { value, .. } if *value == node => self.expected(user),
            Kind::Object(object) => match object.entries.iter().find(|entry| entry.value() == node) {
                Some(Entry::Spread(_) | Entry::Elements(_)) => self.expected(user),
                Some(entry) => {
                    let holders = self.expected(user);
                    self.parts(holders, entry.key().and_then(|key| program.literal(user.to(key))))
                }
                None => Vec::new(),
            },
            Kind::Class(class) => {
                let field = class.fields.iter().find(|field| field.value == Some(node));
                field.map(|field| self.parts(vec![user], Some(field.name))).unwrap_or_default()
            }
            Kind::Call(call) if call.model.is_some_and(|(_, model)| model == node) => self.expected(user),
            Kind::Call(call) if call.callee != node => {
                let callees = self.callees(user.to(call.callee));
                if callees.is_empty() && matches!(call.model, Some((Trigger::Typing, _))) {
                    return self.written_through(user);
                }
                self.each(callees, |this, callee| this.expected_argument(user, call, node, callee))
            }
            Kind::Block(items) if items.last() == Some(&node) => self.expected(user),
            Kind::Branch { arms, .. } if arms.iter().any(|arm| arm.then == node) => self.expected(user),
            Kind::Either(_) | Kind::Logic { .. } | Kind::Await(_) => self.expected(user),
            _ => Vec::new(),
        }
    }

    fn expected_argument(&mut self, at: At, call: &Call, node: NodeId, callee: At) -> Vec<At> {
        let program = self.program;
        let Some(place) = call.arguments.iter().position(|argument| argument.value == node) else { return Vec::new() };
        let is_structural = program.class(callee).is_some_and(|class| class.form == Form::Structural);
        let keyword = match call.arguments[place].passing {
            // Calling such a type copies a mapping.
            Passing::Position | Passing::Keywords if is_structural => return vec![callee],
            Passing::Keyword(name) => program.literal(at.to(name)),
            Passing::Position => None,
            Passing::Elements | Passing::Keywords => return Vec::new(),
        };
        let constructors =
            program.class(callee).map(|class| self.nearest(callee, class.constructor, |_, field| field.value));
        if constructors.as_ref().is_some_and(Vec::is_empty) {
            return self.parts(vec![callee], keyword);
        }
        self.each(constructors.unwrap_or(vec![callee]), |this, callee| {
            let Some(function) = program.function(callee) else { return Vec::new() };
            let has_receiver = function.parameters.first().is_some_and(|first| first.binding == Binding::Receiver)
                || function.owner.is_some() && function.role != Role::Static;
            let parameter = match keyword {
                Some(name) => function.parameters.iter().find(|parameter| parameter.name == name),
                None => function.parameters.get(place + usize::from(has_receiver)),
            };
            this.annotated(callee, parameter.and_then(|parameter| parameter.annotation))
        })
    }
}
