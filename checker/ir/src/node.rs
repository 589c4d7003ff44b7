//! The kinds of node. Statements are expressions whose value nobody uses.

use crate::{Class, FunctionId, NodeId, Operation, Reason, Span, Type, VariableId, Word};

pub struct Node {
    pub kind: Kind,
    pub span: Span,
    pub function: FunctionId,
}

/// A node's operands are always made before it, and one node may be the operand of several.
pub enum Kind {
    Text(Word),
    /// `None`, `null` or `undefined`, with its spelling. The empty word stands for an absence that code is not expected
    /// to print, so that putting it into a string makes no new string.
    Absent(Word),
    /// A number or boolean, with its spelling where that is known.
    Scalar(Option<Word>),
    /// Something that is not followed.
    Opaque {
        result: Opacity,
        operands: Box<[NodeId]>,
    },
    Variable(VariableId),
    /// What a call binds to the parameter at this position of the node's function.
    Parameter(u32),
    /// A module, or one name in it.
    Import {
        module: Word,
        name: Option<Word>,
    },
    /// What `name` holds after `from module import *`: the module's own if it has one, and otherwise `prior`.
    Starred {
        module: Word,
        name: Word,
        prior: NodeId,
    },
    ThisModule,
    /// What the file's piece at this position defines.
    Piece(u32),
    /// In the top of a file, stands for the code of the piece at this position. It has a read of each of the file's
    /// variables that the piece names, and the piece gets their values through those reads.
    Captures {
        piece: u32,
        reads: Box<[NodeId]>,
    },
    /// `target.key` or `target[key]`. `missing` spells the result for an absent key, such as `undefined`. Without it
    /// the read raises.
    Read {
        target: NodeId,
        key: NodeId,
        access: Access,
        missing: Option<Word>,
    },
    /// Without a key, adds an element at no fixed position. Its result is `value`.
    Store {
        target: NodeId,
        key: Option<NodeId>,
        value: NodeId,
        access: Access,
    },
    /// Copies every entry of `source` into `target`.
    Merge {
        target: NodeId,
        source: NodeId,
        access: Access,
    },
    /// Removes or reorders entries.
    Disturb(NodeId),
    /// Any one of a container's parts, such as the element that `for x in items` gives `x`.
    View {
        of: NodeId,
        part: Part,
    },
    Object(Box<Object>),
    Function(FunctionId),
    Class(Box<Class>),
    /// `super`: this receiver, with lookups starting after the class whose method the node is in.
    Super(NodeId),
    ClassOf(NodeId),
    Call(Box<Call>),
    Compute {
        operation: Operation,
        operands: Box<[NodeId]>,
    },
    Overloaded(Box<Overloaded>),
    /// Any one of these, with no condition to say which.
    Either(Box<[NodeId]>),
    Logic {
        operator: Logic,
        left: NodeId,
        right: NodeId,
    },
    Not(NodeId),
    Test {
        test: Test,
        subject: NodeId,
        against: Option<NodeId>,
    },
    Await(NodeId),
    /// A cast or an annotated initialiser. It types a receiver and says nothing of the value.
    Typed {
        value: NodeId,
        annotation: NodeId,
    },
    Type(Type),
    /// What the validator `schema` makes of `value`, or with an empty choice what it gives of its own. A string stands
    /// for the decoder of the vocabulary that it names.
    Validate {
        schema: NodeId,
        value: NodeId,
    },
    /// Its result is `value`.
    Assign {
        variable: VariableId,
        value: NodeId,
    },
    /// Its result is the last item's.
    Block(Box<[NodeId]>),
    /// Runs the first arm whose condition holds, or else the arm that has none.
    Branch {
        arms: Box<[Arm]>,
        falls_through: bool,
    },
    Loop(Box<Loop>),
    /// A statement that `Break` can leave: by label, or without one if it has none.
    Breakable {
        label: Option<Word>,
        body: NodeId,
    },
    Break(Option<Word>),
    Continue(Option<Word>),
    Return(NodeId),
    Throw,
    Try(Box<Try>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Opacity {
    /// The result is no string, and the operands are only looked at.
    NoText,
    /// The result may be any string, and the operands are only looked at.
    Unknown(Reason),
    /// The result may be anything, and anything may be done to the operands.
    Escape(Reason),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Attribute,
    Item,
    /// Both at once, as `x["a"]` is in a language where it also means `x.a`.
    Property,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// What a loop gets: a sequence's elements or a mapping's keys.
    Elements,
    /// The element that unpacking gets at this position.
    Nth(u32),
    /// The elements of a sequence, and nothing of any other value. `dict(x)` takes its pairs so, since `x` may be a
    /// mapping instead.
    Pairs,
    Keys,
    Values,
}

/// The key under which a validator has the values that it gives of its own, such as a default.
pub const IMPLIED: &str = "<implied>";

/// A record with this key is a cell, which a template takes for the `value` in it. It is the mark that Vue uses.
pub const UNWRAPS: &str = "__v_isRef";

pub struct Object {
    pub shape: Shape,
    pub entries: Vec<Entry>,
    pub mutability: Mutability,
    /// Defines members, as an enum does, so that its keys are no fields.
    pub defines: bool,
    /// It is a sequence whose keys are its elements, as a `Set`'s are.
    pub is_set: bool,
    /// Has an answer for any key, as a `defaultdict` has.
    pub total: bool,
    /// It is a validator, which lets through only values of this type.
    pub validates: Option<NodeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Sequence,
    /// Keys are items, and attributes are the language's methods, as in a `dict`.
    Mapping,
    /// A mapping that a loop walks as pairs, such as JavaScript's `Map`.
    Table,
    /// Keys are attributes, as in a JavaScript object.
    Record,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mutability {
    Mutable,
    /// Declared read-only, as by `as const`. Visible stores still count, but library code is trusted not to change it.
    Readonly,
    Frozen,
}

#[derive(Clone, Copy)]
pub enum Entry {
    /// The next element.
    Item(NodeId),
    /// Any number of elements, each a value of this node, as in a comprehension.
    Many(NodeId),
    /// Every element of another container.
    Elements(NodeId),
    Pair {
        key: NodeId,
        value: NodeId,
    },
    /// Every entry of another mapping.
    Spread(NodeId),
}

/// An operator whose meaning depends on what its operands are, as `a + b` adds strings or joins lists. Each meaning is
/// a node: `sequence` applies if an operand is one, `mapping` likewise, and `otherwise` if neither is.
pub struct Overloaded {
    pub operands: [NodeId; 2],
    pub otherwise: NodeId,
    pub sequence: NodeId,
    pub mapping: Option<NodeId>,
    /// If the left operand is a container that can change, the result is that same container.
    pub in_place: bool,
}

pub struct Call {
    pub callee: NodeId,
    pub arguments: Vec<Argument>,
    /// Makes an instance even if the callee is a plain function.
    pub constructs: bool,
    /// What the call does if the callee turns out to be the library's, as `items.append(x)` is then a `Store`.
    pub model: Option<(Trigger, NodeId)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trigger {
    /// The callee is the library function with this dotted name.
    Function(Word),
    /// The callee is a method that no scanned code defines for the receiver.
    Method,
    /// The callee is anything outside the scan, and may also keep its arguments.
    Unscanned,
}

#[derive(Clone, Copy)]
pub struct Argument {
    pub passing: Passing,
    pub value: NodeId,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    Position,
    /// The name is a `Text` node.
    Keyword(NodeId),
    Elements,
    Keywords,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Logic {
    And,
    Or,
    /// The right side replaces an absent left.
    Nullish,
    /// The right side replaces a left that is absent with this spelling.
    Default(Word),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Test {
    Equals,
    /// Equals, once an object on either side has been converted to a string: JavaScript's `==`.
    Coerced,
    /// Equals, except that a string is not the enum member that has its value: Python's `is`.
    Identical,
    /// Among a sequence's elements or a mapping's keys.
    Within,
    HasKey,
    IsAbsent,
    IsText,
    /// Is of some type that no string is.
    IsOther,
    /// Is of one of the language's own types of sequence.
    IsSequence,
    IsInstance,
    /// `len(subject) > against`, or with `or_equal` `>=`.
    Longer {
        or_equal: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Arm {
    pub when: Option<NodeId>,
    pub then: NodeId,
}

pub struct Loop {
    /// Every node from here up to the loop's own is inside it.
    pub first: NodeId,
    pub labels: Vec<Word>,
    /// Runs each turn before the condition, as the body of `do … while` does. A `Continue` in it goes on to the
    /// condition.
    pub before: Option<NodeId>,
    pub condition: NodeId,
    pub body: Option<NodeId>,
    pub step: Option<NodeId>,
    /// Runs when the condition fails.
    pub otherwise: Option<NodeId>,
}

pub struct Try {
    /// Every node from here up to `body` is inside the body.
    pub first: NodeId,
    pub body: NodeId,
    pub handlers: Vec<NodeId>,
    /// Runs after a body that did not raise.
    pub otherwise: Option<NodeId>,
    pub finally: Option<NodeId>,
    /// It stands for a `with` block, whose manager may swallow an exception but is not there to handle one.
    pub implicit: bool,
}

impl Entry {
    pub fn key(self) -> Option<NodeId> {
        if let Entry::Pair { key, .. } = self { Some(key) } else { None }
    }

    pub fn value(self) -> NodeId {
        let (Entry::Item(value)
        | Entry::Many(value)
        | Entry::Elements(value)
        | Entry::Pair { value, .. }
        | Entry::Spread(value)) = self;
        value
    }
}

impl Kind {
    /// The key that this node spells, if it is a literal string or whole number.
    #[inline]
    pub fn literal(&self) -> Option<Word> {
        match self {
            Kind::Text(text) => Some(*text),
            Kind::Scalar(Some(text)) if text.parse::<i64>().is_ok() => Some(*text),
            _ => None,
        }
    }

    /// Whether `operand` names one of this node's keys, keywords or fields.
    #[inline]
    pub fn has_key(&self, operand: NodeId) -> bool {
        match self {
            Kind::Read { key, .. } | Kind::Store { key: Some(key), .. } => *key == operand,
            Kind::Object(object) => object.entries.iter().any(|entry| entry.key() == Some(operand)),
            Kind::Call(call) => call.arguments.iter().any(|it| it.passing == Passing::Keyword(operand)),
            Kind::Class(class) => class.fields.iter().any(|field| field.key == operand),
            _ => false,
        }
    }

    /// Visits the operands in the order they run. Types are not run, so they are left out.
    pub fn operands(&self, mut visit: impl FnMut(NodeId)) {
        let mut all = |ids: &[Option<NodeId>]| ids.iter().flatten().copied().for_each(&mut visit);
        match self {
            Kind::Text(_)
            | Kind::Absent(_)
            | Kind::Scalar(_)
            | Kind::Variable(_)
            | Kind::Parameter(_)
            | Kind::Import { .. }
            | Kind::ThisModule
            | Kind::Piece(_)
            | Kind::Function(_)
            | Kind::Type(_)
            | Kind::Break(_)
            | Kind::Continue(_)
            | Kind::Throw => {}
            Kind::Starred { prior: one, .. }
            | Kind::Disturb(one)
            | Kind::View { of: one, .. }
            | Kind::Super(one)
            | Kind::ClassOf(one)
            | Kind::Not(one)
            | Kind::Await(one)
            | Kind::Typed { value: one, .. }
            | Kind::Assign { value: one, .. }
            | Kind::Breakable { body: one, .. }
            | Kind::Return(one) => visit(*one),
            Kind::Opaque { operands: many, .. }
            | Kind::Compute { operands: many, .. }
            | Kind::Captures { reads: many, .. }
            | Kind::Either(many)
            | Kind::Block(many) => many.iter().copied().for_each(visit),
            Kind::Read { target: left, key: right, .. }
            | Kind::Merge { target: left, source: right, .. }
            | Kind::Validate { schema: left, value: right }
            | Kind::Logic { left, right, .. } => all(&[Some(*left), Some(*right)]),
            Kind::Store { target, key, value, .. } => all(&[Some(*target), *key, Some(*value)]),
            Kind::Test { subject, against, .. } => all(&[Some(*subject), *against]),
            Kind::Object(object) => object.entries.iter().for_each(|entry| match *entry {
                Entry::Pair { key, value } => all(&[Some(key), Some(value)]),
                other => all(&[Some(other.value())]),
            }),
            Kind::Class(class) => {
                class.bases.iter().for_each(|base| all(&[Some(*base)]));
                class.fields.iter().for_each(|field| all(&[Some(field.key), field.value]));
            }
            Kind::Call(call) => {
                all(&[Some(call.callee)]);
                for argument in &call.arguments {
                    if let Passing::Keyword(name) = argument.passing {
                        all(&[Some(name)]);
                    }
                    all(&[Some(argument.value)]);
                }
                all(&[call.model.map(|(_, model)| model)]);
            }
            Kind::Overloaded(it) => {
                all(&it.operands.map(Some));
                all(&[Some(it.otherwise), Some(it.sequence), it.mapping]);
            }
            Kind::Branch { arms, .. } => arms.iter().for_each(|arm| all(&[arm.when, Some(arm.then)])),
            Kind::Loop(it) => all(&[it.before, Some(it.condition), it.body, it.step, it.otherwise]),
            Kind::Try(it) => {
                all(&[Some(it.body)]);
                it.handlers.iter().for_each(|handler| all(&[Some(*handler)]));
                all(&[it.otherwise, it.finally]);
            }
        }
    }
}
