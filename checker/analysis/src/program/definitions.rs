//! Where a name is defined. This follows only names, so it serves for types and for the registry's
//! symbols, and says nothing about what a variable holds at run time.

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{At, Export, Program};
use crate::sources::UnitId;
use vocable_ir::*;

/// Which of two things with one name is meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Types,
    Values,
    /// As `Types`, but the search ends at the first annotation, which may give a generic type its arguments.
    Annotations,
}

#[derive(Clone, Copy)]
pub(crate) enum Found {
    Node(At),
    Module(Target),
    /// Something outside the scan, by its dotted name.
    Outside(Word),
}

struct Search<'p> {
    program: &'p Program,
    seen: FxHashSet<At>,
}

impl Program {
    /// The classes, functions, types and other values that a dotted name leads to.
    pub fn definitions(&self, at: At, space: Space) -> Vec<At> {
        nodes(self.lookup(at, space))
    }

    /// Likewise, with the modules and the names outside the scan.
    pub(crate) fn lookup(&self, at: At, space: Space) -> Vec<Found> {
        Search { program: self, seen: FxHashSet::with_capacity_and_hasher(14, FxBuildHasher) }.node(at, space)
    }

    /// The files that the top of a file imports, or takes a definition from.
    pub fn imported_by(&self, file: FileId) -> Vec<FileId> {
        let (unit, mut found) = (self.sources.top_of(file), Vec::new());
        for node in self.module(unit).ids() {
            let Kind::Import { module, .. } = *self.module(unit).kind(node) else { continue };
            let named = self.lookup(At { unit, node }, Space::Values).into_iter().filter_map(|it| match it {
                Found::Node(at) => Some(self.target(at.unit)),
                Found::Module(target) => Some(target),
                Found::Outside(_) => None,
            });
            let targets = named.chain(self.resolve(unit, module));
            found.extend(targets.filter_map(|it| if let Target::File(id) = it { Some(id) } else { None }));
        }
        found
    }

    /// The keys and values, and if asked the annotations, that a class or object gives `name`.
    pub(crate) fn members(&self, holder: At, name: Word, with_types: bool) -> Vec<(At, At)> {
        let pairs: Vec<(NodeId, NodeId)> = match self.kind(holder) {
            Kind::Class(class) => (class.fields.iter().filter(|field| field.name == name))
                .flat_map(|field| {
                    [field.annotation.filter(|_| with_types), field.value].map(|it| Some((field.key, it?)))
                })
                .flatten()
                .collect(),
            Kind::Object(object) => (object.entries.iter())
                .filter_map(|entry| match *entry {
                    Entry::Pair { key, value } if self.kind(holder.to(key)).literal() == Some(name) => {
                        Some((key, value))
                    }
                    _ => None,
                })
                .collect(),
            _ => Vec::new(),
        };
        pairs.into_iter().map(|(key, value)| (holder.to(key), holder.to(value))).collect()
    }
}

/// The library's name for what is imported from `module`.
pub(crate) fn dotted(module: Word, name: Option<Word>) -> Word {
    name.filter(|name| *name != DEFAULT_EXPORT).map_or(module, |name| word(&format!("{module}.{name}")))
}

fn nodes(found: Vec<Found>) -> Vec<At> {
    found.into_iter().filter_map(|it| if let Found::Node(at) = it { Some(at) } else { None }).collect()
}

impl Search<'_> {
    fn node(&mut self, at: At, space: Space) -> Vec<Found> {
        if self.seen.insert(at) { vocable_ir::stack::with_room(|| self.step(at, space)) } else { Vec::new() }
    }

    fn step(&mut self, at: At, space: Space) -> Vec<Found> {
        let program = self.program;
        match program.kind(at) {
            Kind::Variable(variable) => self.variable(at.unit, *variable, space),
            Kind::Type(_) if space == Space::Annotations => vec![Found::Node(at)],
            Kind::Import { module, name } => {
                let targets = program.resolve(at.unit, *module).into_iter();
                match name {
                    _ if targets.len() == 0 => vec![Found::Outside(dotted(*module, *name))],
                    Some(name) => {
                        targets.flat_map(|it| self.exports(program.exports(at.unit, it, *name), space)).collect()
                    }
                    None => targets.map(Found::Module).collect(),
                }
            }
            Kind::ThisModule => vec![Found::Module(Target::File(program.sources.file(at.unit).id))],
            Kind::Piece(rank) => {
                program.defined_by(at.unit, *rank).into_iter().flat_map(|it| self.node(it, space)).collect()
            }
            Kind::Starred { module, name, .. } => self.exports(program.starred(at.unit, &[*module], *name), space),
            Kind::Read { target, key, access: Access::Attribute, .. } => {
                let Some(name) = program.kind(at.to(*key)).literal() else { return Vec::new() };
                let mut found = Vec::new();
                for holder in self.node(at.to(*target), Space::Values) {
                    match holder {
                        Found::Module(target) => {
                            found.extend(self.exports(program.exports(at.unit, target, name), space))
                        }
                        Found::Outside(outer) => found.push(Found::Outside(dotted(outer, Some(name)))),
                        Found::Node(holder) => {
                            for (_, member) in program.members(holder, name, false) {
                                found.extend(self.node(member, space));
                            }
                        }
                    }
                }
                found
            }
            Kind::Typed { value: inner, .. } | Kind::Assign { value: inner, .. } | Kind::Type(Type::Named(inner)) => {
                self.node(at.to(*inner), space)
            }
            Kind::Object(object) if let Some(allowed) = object.validates.filter(|_| space != Space::Values) => {
                self.node(at.to(allowed), space)
            }
            // The type of a validator stands for what it allows.
            Kind::Type(Type::OfValue(value)) if space == Space::Types => {
                match program.definitions(at.to(*value), Space::Values)[..] {
                    [only] if matches!(program.kind(only), Kind::Object(it) if it.validates.is_some()) => {
                        self.node(only, Space::Types)
                    }
                    _ => vec![Found::Node(at)],
                }
            }
            Kind::Block(items) => items.last().map(|last| self.node(at.to(*last), space)).unwrap_or_default(),
            Kind::Either(choices) => choices.iter().flat_map(|choice| self.node(at.to(*choice), space)).collect(),
            Kind::Call(call) => match call.model {
                Some((_, model)) if matches!(program.kind(at.to(model)), Kind::Either(_) | Kind::Import { .. }) => {
                    self.node(at.to(model), space)
                }
                _ => vec![Found::Node(at)],
            },
            _ => vec![Found::Node(at)],
        }
    }

    fn variable(&mut self, unit: UnitId, id: VariableId, space: Space) -> Vec<Found> {
        let module = self.program.module(unit);
        let variable = module.variable(id);
        if variable.global && !variable.declared {
            if let Some(capture) = self.program.capture(unit, variable.name) {
                return self.node(capture, space);
            }
            let starred = self.exports(self.program.starred(unit, &module.stars, variable.name), space);
            return if starred.is_empty() { vec![Found::Outside(variable.name)] } else { starred };
        }
        let nodes =
            if space != Space::Values && !variable.types.is_empty() { &variable.types } else { &variable.assignments };
        nodes.iter().flat_map(|node| self.node(At { unit, node: *node }, space)).collect()
    }

    fn exports(&mut self, exports: Vec<Export>, space: Space) -> Vec<Found> {
        let follow = |export| match export {
            Export::Variable(unit, variable) if self.program.module(unit).variable(variable).declared => {
                self.variable(unit, variable, space)
            }
            Export::Module(target) => vec![Found::Module(target)],
            _ => Vec::new(),
        };
        exports.into_iter().flat_map(follow).collect()
    }
}
