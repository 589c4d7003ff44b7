//! One unit of code, lowered.

use rustc_hash::FxHashMap;

use crate::{Backlink, Flow, Function, FunctionId, Kind, Multimap, Node, NodeId, Span, VariableId, Word};

#[derive(Default)]
pub struct Module {
    pub nodes: Vec<Node>,
    pub functions: Vec<Function>,
    pub variables: Vec<Variable>,
    /// Named things, for the registry's symbols and for naming a site.
    pub definitions: Vec<Definition>,
    pub exports: FxHashMap<Word, VariableId>,
    /// Modules whose names all come through this one.
    pub stars: Vec<Word>,
    pub public: Public,
    pub holes: Vec<Hole>,
    /// Comments that address the checker.
    pub directives: Vec<Span>,
    pub flow: Flow,
    /// For each piece that is lowered apart, its `Piece` and `Captures` nodes.
    pub pieces: Vec<(NodeId, NodeId)>,
    pub(crate) globals: FxHashMap<Word, VariableId>,
    /// In order: the first node of each call's model, and the call, which follows its last.
    pub(crate) models: Vec<(NodeId, NodeId)>,
    /// The nodes that take each node as an operand.
    pub users: Multimap<NodeId>,
    /// The nodes that spell a word: strings, keys, field names and imported names.
    pub spellings: FxHashMap<Word, Vec<NodeId>>,
    /// The merges, and the stores to an attribute whose name is computed.
    pub blind_writes: Vec<NodeId>,
    pub backlinks: Vec<Backlink>,
    /// The keys of the fields that a framework keeps unchecked input out of.
    pub shielded: Vec<NodeId>,
    /// The types of records that a validator's schema spells, in order.
    pub schemas: Vec<NodeId>,
    /// The key of a class's field, and another name that it has in constructors or on the wire.
    pub aliases: Vec<(NodeId, Word)>,
    pub tables: Vec<Table>,
    /// The string of an enum's member, and the other one that a database keeps for it.
    pub stored: Vec<(NodeId, Word)>,
    /// The columns, schemas and first members of enums that refuse to load a string which they do not list. Each has
    /// the other strings that it takes, with the value that each becomes.
    pub strict: Vec<(Span, Vec<(Word, Word)>)>,
    pub(crate) generics: FxHashMap<NodeId, Box<[NodeId]>>,
}

/// A class whose instances are the rows of a database's table.
pub struct Table {
    pub class: NodeId,
    /// `None` where the class only gives columns to its heirs.
    pub name: Option<Word>,
    /// Each field whose column has another name, and that name.
    pub columns: Vec<(Word, Word)>,
}

/// The names that a star import takes from a module.
#[derive(Default)]
pub enum Public {
    #[default]
    Usual,
    Listed(Vec<Word>),
    /// The module computes its list.
    Unclear,
}

/// The export that stands for a whole module, as `module.exports = …` makes.
pub const WHOLE_MODULE: &str = "export=";
/// The export that an importer may call anything.
pub const DEFAULT_EXPORT: &str = "default";

impl Module {
    #[inline]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    #[inline]
    pub fn kind(&self, id: NodeId) -> &Kind {
        &self.node(id).kind
    }

    #[inline]
    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id.index()]
    }

    #[inline]
    pub fn variable(&self, id: VariableId) -> &Variable {
        &self.variables[id.index()]
    }

    pub fn ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    #[inline]
    pub fn users(&self, id: NodeId) -> &[NodeId] {
        self.users.get(id.index())
    }

    #[inline]
    pub fn spelling(&self, text: Word) -> &[NodeId] {
        self.spellings.get(&text).map_or(&[], Vec::as_slice)
    }

    /// The type parameters of a class, function or alias, or the type arguments of a name or a call.
    pub fn generics(&self, id: NodeId) -> &[NodeId] {
        self.generics.get(&id).map_or(&[], |it| it)
    }

    /// The call whose model `id` is part of.
    pub fn modelling(&self, id: NodeId) -> Option<NodeId> {
        let (first, call) = self.models.get(self.models.partition_point(|(_, call)| *call <= id))?;
        (*first <= id).then_some(*call)
    }

    /// The call that has `id` as its callee.
    pub fn call_of(&self, id: NodeId) -> Option<NodeId> {
        self.users(id).iter().copied().find(|user| matches!(self.kind(*user), Kind::Call(call) if call.callee == id))
    }

    /// The `Assign` node that alone decides what the `Variable` node `read` holds.
    pub fn sole_assignment(&self, read: NodeId) -> Option<NodeId> {
        self.flow.sole_assignment(self.flow.def_of(read)?)
    }

    /// The variables that the piece at this position names, each with its read.
    pub fn captures(&self, piece: usize) -> impl Iterator<Item = (NodeId, &Variable)> {
        let reads = match self.pieces.get(piece).map(|(_, captures)| self.kind(*captures)) {
            Some(Kind::Captures { reads, .. }) => &reads[..],
            _ => &[],
        };
        reads.iter().filter_map(|read| {
            if let Kind::Variable(id) = self.kind(*read) { Some((*read, self.variable(*id))) } else { None }
        })
    }

    /// The variable of the outermost scope that has this name.
    pub fn global(&self, name: Word) -> Option<VariableId> {
        self.globals.get(&name).copied()
    }

    /// The nodes that lie within `span`.
    pub fn within(&self, span: Span) -> impl Iterator<Item = NodeId> {
        self.ids().filter(move |id| span.contains(self.node(*id).span))
    }

    /// The dotted name of the innermost function, class or top-level variable around `span`.
    pub fn symbol_at(&self, span: Span) -> &'static str {
        (self.definitions.iter())
            .filter(|definition| definition.encloses.is_some_and(|outer| outer.contains(span)))
            .max_by_key(|definition| definition.name.len())
            .map_or("<module>", |definition| definition.name.as_str())
    }

    pub fn hole_at(&self, span: Span) -> Option<&Hole> {
        self.holes.iter().find(|hole| hole.parts.iter().any(|part| part.contains(span)))
    }

    pub fn hole_naming(&self, name: Word) -> Option<&Hole> {
        self.holes.iter().find(|hole| hole.words.contains_key(&name))
    }
}

pub struct Variable {
    pub name: Word,
    /// The function whose activation holds it.
    pub function: FunctionId,
    /// False for a name that nothing in the file declares: a builtin or a global.
    pub declared: bool,
    /// Declared in the file's outermost scope.
    pub global: bool,
    /// Whether each turn of a loop has its own.
    pub per_iteration: bool,
    pub annotation: Option<NodeId>,
    /// Types of the same name, in a language that keeps them apart from values.
    pub types: Vec<NodeId>,
    /// `Assign` nodes.
    pub assignments: Vec<NodeId>,
    pub exported_as: Vec<Word>,
}

pub struct Definition {
    /// Dotted, from the top of the file.
    pub name: Word,
    pub name_span: Span,
    pub value: NodeId,
    /// The code that takes its symbol from this definition. A local variable names none.
    pub encloses: Option<Span>,
}

/// A statement that the grammar could not read.
pub struct Hole {
    /// The statement, without the blocks inside it that did parse.
    pub parts: Vec<Span>,
    /// Each word in it, with its first place.
    pub words: indexmap::IndexMap<Word, Span>,
    pub cause: &'static str,
    /// Stands for the hole in a trace, and is located at the error.
    pub node: NodeId,
}
