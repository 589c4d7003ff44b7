//! Functions, classes and types.

use crate::{FunctionId, NodeId, VariableId, Word};

pub struct Function {
    pub name: Word,
    /// Dotted, from the top of the file.
    pub symbol: Word,
    /// The `Function` node.
    pub node: NodeId,
    /// Every node from here up to its own is inside it.
    pub first: NodeId,
    pub parent: FunctionId,
    pub parameters: Vec<Parameter>,
    pub annotation: Option<NodeId>,
    pub body: NodeId,
    pub role: Role,
    /// The class or object literal that it is written in.
    pub owner: Option<NodeId>,
    /// The body may run after the call has returned, as that of a generator or an `async` function does.
    pub deferred: bool,
    /// Calls may share one result, as with `functools.cache`.
    pub caches: bool,
    /// Its own code takes data from outside the program.
    pub takes_input: bool,
    /// The `Return` of a generator's sequence, which stands for all the others.
    pub generates: Option<NodeId>,
    /// The spelling of an argument that is left out, such as `undefined`. Without it, a default fills in or the call
    /// raises.
    pub missing: Option<Word>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Plain,
    /// Never takes a receiver.
    Static,
    /// Its receiver is the class.
    OfClass,
    Getter,
    Setter,
    Constructor,
}

pub struct Parameter {
    pub name: Word,
    /// The `Parameter` node.
    pub node: NodeId,
    pub binding: Binding,
    pub variable: Option<VariableId>,
    pub default: Option<NodeId>,
    pub annotation: Option<NodeId>,
    /// A function may stand in for the argument, which is then whatever that returns, as in `setPhase(() => "live")`.
    pub is_lazy: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binding {
    /// Takes the receiver and never an argument, as `this` does. In a function that has no such parameter, a receiver
    /// takes the first position, as with Python's `self`.
    Receiver,
    Position,
    PositionOrKeyword,
    Keyword,
    OtherPositions,
    /// A sequence of all arguments, whichever other parameters take them: JavaScript's `arguments`.
    AllPositions,
    OtherKeywords,
}

impl Binding {
    /// Whether it takes any number of arguments, as `*args` does.
    pub fn gathers(self) -> bool {
        matches!(self, Binding::OtherPositions | Binding::AllPositions | Binding::OtherKeywords)
    }
}

pub struct Class {
    pub name: Word,
    pub bases: Vec<NodeId>,
    /// Types that it is declared to fit: its interfaces, and each base that it gives type arguments.
    pub interfaces: Vec<NodeId>,
    pub fields: Vec<Field>,
    pub form: Form,
    /// The name of the method that constructs an instance, such as `__init__`.
    pub constructor: Word,
    /// Has a hook that can answer for any attribute, such as `__getattr__`, a metaclass or a database column.
    pub intercepts: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Plain,
    /// Its annotated fields are its constructor's parameters, as a dataclass's are. If it is `indexable` it is a tuple
    /// too, as a `NamedTuple` is.
    Record {
        indexable: bool,
    },
    /// Only a type, as an interface or a `TypedDict` is: any value with such fields is one.
    Structural,
    Enum(Enum),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Enum {
    /// A member is a string, and equals its value.
    pub textual: bool,
    /// A member is only a tag, as a Rust variant is. It has no `value` or `name` to read, and the program may define
    /// any conversion for it.
    pub is_tag: bool,
    /// Something gives its members strings to be written as. If not, they never leave the program.
    pub is_spelt: bool,
    /// A member converts to its value rather than to `Class.NAME`.
    pub shows_value: bool,
    /// The method that would replace that conversion.
    pub show_hook: &'static str,
    /// The method that would replace it in a template.
    pub format_hook: &'static str,
    /// The method that would choose a member for any other value.
    pub missing_hook: &'static str,
}

/// The attributes that give an enum member's value and its name.
pub const MEMBER_VALUE: &str = "value";
pub const MEMBER_NAME: &str = "name";

pub struct Field {
    /// A `Text` node.
    pub key: NodeId,
    pub name: Word,
    pub value: Option<NodeId>,
    pub annotation: Option<NodeId>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// Seen through the class and through its instances.
    Shared,
    Class,
    Instance,
    /// A record's field that its constructor takes by position too.
    Positional,
    /// One of an enum's members.
    Member,
    /// The type leaves out its base's field of this name.
    Omitted,
}

pub enum Type {
    /// What a dotted name means as a type. [`crate::Module::generics`] has its arguments.
    Named(NodeId),
    Literal(Word),
    Absent,
    Union(Box<[NodeId]>),
    /// A list or set of the type.
    Collection(NodeId),
    Tuple(Box<[NodeId]>),
    /// A mapping, which need not have each key if it `is_partial`.
    Table {
        keys: Option<NodeId>,
        values: NodeId,
        is_partial: bool,
    },
    /// A parameter of a generic type or function, with the type that it must extend.
    Variable(Option<NodeId>),
    Function(Box<FunctionType>),
    /// The class whose instances have the type.
    Class(NodeId),
    /// The class whose method it is in.
    Own,
    /// The result of a function that says whether its first argument has the type.
    Predicate(NodeId),
    /// What calling a value's method of this name gives.
    Result(NodeId, Word),
    /// A library's class that the code does not name, as a relation's manager is.
    Library(Word, Box<[NodeId]>),
    /// The top-level class of this name, in whichever file has it.
    Anywhere(Word),
    /// A row of the query whose lookup this is part of. If it `is_certain`, the lookup can be nothing but a query's.
    Row {
        is_certain: bool,
    },
    /// The type of the member that a type's strings name, as in `T[K]`.
    Index(NodeId, NodeId),
    /// The type of one member, as in `Order["status"]`, or without a name of any, as in `List[number]`.
    Member(NodeId, Option<Word>),
    /// The type of a dotted name's value: `typeof PHASES`.
    OfValue(NodeId),
    Keys(NodeId),
    /// The first type's values that the second has (`true`, as `Extract`) or lacks (`false`, as `Exclude`).
    Filter(NodeId, NodeId, bool),
    /// The type, with an enum's members kept as strings.
    Spelt(NodeId, By),
    /// It allows anything, or is not understood.
    Any,
    /// A string, a number, or anything else that has no fields of the program's.
    Other,
}

/// Which string stands for an enum's member.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum By {
    Value,
    Name,
}

pub struct FunctionType {
    /// Each has a node of its own, which holds nothing.
    pub parameters: Vec<Parameter>,
    pub result: Option<NodeId>,
}

/// The attribute that a relation adds to the class that it refers to, as `related_name` does.
pub struct Backlink {
    pub name: Word,
    /// The type that gets the attribute.
    pub holder: NodeId,
    pub annotation: NodeId,
}
