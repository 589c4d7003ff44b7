//! Where a name is defined. This follows only names, so it serves for types and for the registry's
//! symbols, and says nothing about what a variable holds at run time.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use vocable_semantics::{Symbol, nearest};

use super::{At, Export, Program};
use crate::ir::*;
use crate::languages::Target;
use crate::sources::FileId;

/// Which of two things with one name is meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Space {
    Types,
    Values,
}

#[derive(Clone, Copy)]
enum Found {
    Node(At),
    Module(Target),
}

struct Search<'p> {
    program: &'p Program<'p>,
    seen: FxHashSet<At>,
}

impl Program<'_> {
    /// The classes, functions, types and other values that a dotted name leads to.
    pub fn definitions(&self, at: At, space: Space) -> Vec<At> {
        nodes(Search { program: self, seen: FxHashSet::default() }.node(at, space))
    }

    /// The nodes that a registry's symbol names, each with the place of its name, or else why there
    /// is none.
    pub fn symbol(&self, symbol: &Symbol) -> Result<Vec<(At, Span)>, String> {
        self.symbol_in(&symbol.path, &symbol.name)
    }

    pub fn symbol_in(&self, path: &str, name: &str) -> Result<Vec<(At, Span)>, String> {
        let Some(file) = self.sources.find(path) else {
            let paths = self.sources.wholes().map(|file| &*file.path);
            let hint = nearest(path, paths).map(|near| format!("; did you mean `{near}`?"));
            let is_there = self.sources.root.join(path).exists();
            let problem = if is_there { "is not in the scan" } else { "does not exist" };
            return Err(format!("`{}` {problem}{}", path, hint.filter(|_| !is_there).unwrap_or_default()));
        };
        let outermost = name.split('.').next();
        let pieces = self.sources.with_pieces(file).filter(|piece| self.sources.get(*piece).name() == outermost);
        let mut found: Vec<(At, Span)> = pieces.flat_map(|piece| self.named(piece, name)).collect();
        let own = self
            .named(file, name)
            .into_iter()
            .filter(|(at, _)| found.is_empty() || !matches!(self.kind(*at), Kind::Assign { .. }));
        found.extend(own.collect::<Vec<_>>());
        if found.is_empty() {
            let definitions = self.sources.with_pieces(file).flat_map(|source| &self.module(source).definitions);
            let names = definitions.map(|definition| definition.name.as_str());
            let hint = nearest(name, names).map(|near| format!("; did you mean `{near}`?"));
            return Err(format!("`{}` defines no `{}`{}", path, name, hint.unwrap_or_default()));
        }
        Ok(found)
    }

    /// The text of the function, class or top-level variable that the file at `path` defines as `name`.
    pub fn text_of(&self, path: &str, name: &str) -> Option<&str> {
        self.defined_in(path, Some(name)).remove(name)
    }

    /// Each such name in the file, with its text. Given a name, it only parses the code around that.
    pub fn defined_in(&self, path: &str, around: Option<&str>) -> BTreeMap<&'static str, &str> {
        let mut found = BTreeMap::new();
        for file in self.sources_of(path, around) {
            for definition in &self.module(file).definitions {
                let Some(span) = definition.encloses else { continue };
                let (text, known) = (&self.sources.get(file).text[span.range()], found.entry(definition.name.as_str()));
                let known: &mut &str = known.or_default();
                *known = std::cmp::max_by_key(*known, text, |it| it.len());
            }
        }
        found
    }

    /// The file at `path` and its pieces, or only those that can hold the symbol `around`.
    pub fn sources_of(&self, path: &str, around: Option<&str>) -> Vec<FileId> {
        let outermost = around.and_then(|name| name.split('.').next());
        let all = self.sources.find(path).into_iter().flat_map(|file| self.sources.with_pieces(file));
        all.filter(|it| self.sources.get(*it).name().zip(outermost).is_none_or(|(own, name)| own == name)).collect()
    }

    fn named(&self, file: FileId, name: &str) -> Vec<(At, Span)> {
        let module = self.module(file);
        let defined = module.definitions.iter().filter(|definition| definition.name == name);
        let mut found: Vec<(At, Span)> = defined.map(|it| (At { file, node: it.value }, it.name_span)).collect();
        let Some((outer, last)) = name.rsplit_once('.') else {
            let imported = module.exports.get(&word(name)).filter(|_| found.is_empty());
            let assignments = imported.into_iter().flat_map(|variable| &module.variable(*variable).assignments);
            found.extend(
                assignments.map(|node| (At { file, node: *node }, module.node(*node).span)).collect::<Vec<_>>(),
            );
            return found;
        };
        let holders = self.named(file, outer).into_iter().flat_map(|(at, _)| self.definitions(at, Space::Types));
        for (key, member) in holders.flat_map(|holder| self.declarations(holder, word(last))) {
            if !found.iter().any(|(known, _)| *known == member) {
                found.push((member, self.node(key).span));
            }
        }
        found
    }

    /// What each arm of a type, or the nearest of its bases, gives `name`.
    fn declarations(&self, holder: At, name: Word) -> Vec<(At, At)> {
        let (mut waiting, mut seen, mut found) = (self.meanings(holder), FxHashSet::default(), Vec::new());
        waiting.reverse();
        while let Some(arm) = waiting.pop() {
            let mut own = self.members(arm, name, true);
            if seen.insert(arm) {
                let bases = self.class(arm).filter(|_| own.is_empty()).into_iter().flat_map(|class| &class.bases);
                waiting.extend(bases.flat_map(|base| self.meanings(arm.to(*base))).rev());
                found.append(&mut own);
            }
        }
        found
    }

    /// The keys and values, and if asked the annotations, that a class or object gives `name`.
    fn members(&self, holder: At, name: Word, with_types: bool) -> Vec<(At, At)> {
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

fn nodes(found: Vec<Found>) -> Vec<At> {
    found.into_iter().filter_map(|it| if let Found::Node(at) = it { Some(at) } else { None }).collect()
}

impl Search<'_> {
    fn node(&mut self, at: At, space: Space) -> Vec<Found> {
        if self.seen.insert(at) { crate::stack::with_room(|| self.step(at, space)) } else { Vec::new() }
    }

    fn step(&mut self, at: At, space: Space) -> Vec<Found> {
        let program = self.program;
        match program.kind(at) {
            Kind::Variable(variable) => self.variable(at.file, *variable, space),
            Kind::Import { module, name } => {
                let targets = program.resolve(at.file, *module).into_iter();
                match name {
                    Some(name) => {
                        targets.flat_map(|it| self.exports(program.exports(at.file, it, *name), space)).collect()
                    }
                    None => targets.map(Found::Module).collect(),
                }
            }
            Kind::Piece(rank) => {
                program.defined_by(at.file, *rank).into_iter().flat_map(|it| self.node(it, space)).collect()
            }
            Kind::Starred { module, name, .. } => self.exports(program.starred(at.file, &[*module], *name), space),
            Kind::Read { target, key, access: Access::Attribute, .. } => {
                let Some(name) = program.kind(at.to(*key)).literal() else { return Vec::new() };
                let mut found = Vec::new();
                for holder in self.node(at.to(*target), Space::Values) {
                    match holder {
                        Found::Module(target) => {
                            found.extend(self.exports(program.exports(at.file, target, name), space))
                        }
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
            Kind::Object(object) if let (Some(allowed), Space::Types) = (object.validates, space) => {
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
                Some((trigger, model))
                    if trigger != Trigger::Typing
                        && matches!(program.kind(at.to(model)), Kind::Either(_) | Kind::Import { .. }) =>
                {
                    self.node(at.to(model), space)
                }
                _ => vec![Found::Node(at)],
            },
            _ => vec![Found::Node(at)],
        }
    }

    fn variable(&mut self, file: FileId, id: VariableId, space: Space) -> Vec<Found> {
        let module = self.program.module(file);
        let variable = module.variable(id);
        if variable.global && !variable.declared {
            if let Some(capture) = self.program.capture(file, variable.name) {
                return self.node(capture, space);
            }
            return self.exports(self.program.starred(file, &module.stars, variable.name), space);
        }
        let nodes =
            if space == Space::Types && !variable.types.is_empty() { &variable.types } else { &variable.assignments };
        nodes.iter().flat_map(|node| self.node(At { file, node: *node }, space)).collect()
    }

    fn exports(&mut self, exports: Vec<Export>, space: Space) -> Vec<Found> {
        let follow = |export| match export {
            Export::Variable(file, variable) if self.program.module(file).variable(variable).declared => {
                self.variable(file, variable, space)
            }
            Export::Module(target) => vec![Found::Module(target)],
            _ => Vec::new(),
        };
        exports.into_iter().flat_map(follow).collect()
    }
}
