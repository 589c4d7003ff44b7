//! The forms of a type, and of the environment in which one is read.

use std::hash::{Hash, Hasher};

use vocable_ir::{Target, Word, id};
use vocable_semantics::Term;

use crate::program::At;
use crate::solver::Answer;

id!(TypeId);
id! {
    /// Some types in order.
    List
}
id! {
    /// What the type variables and the unannotated parameters around a node stand for.
    Env
}

impl TypeId {
    pub const PLAIN: Self = Self(0);
    pub const GUESS: Self = Self(1);
    pub const LIMIT: Self = Self(2);
}

impl Env {
    pub const EMPTY: Self = Self(0);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Ty<'p> {
    /// A string, a number, or a library's own value. Nothing of the program's is inside it.
    Plain,
    /// No type, but a mark: the arms beside it come from the stores that are in sight, and other code may add more.
    Guess,
    /// The search for the type met a limit.
    Limit,
    Unknown {
        at: At,
        loss: Loss,
    },
    /// What a library with no model gave at this call or read.
    Foreign {
        at: At,
        env: Env,
    },
    /// Data from outside the program, which may be the answer to one of its own requests.
    Input {
        is_response: bool,
    },
    /// A string that the code spells, which may name a field.
    Text(Word),
    Instance {
        class: At,
        env: Env,
    },
    /// The class whose instances have this type.
    Class(TypeId),
    /// A mapping, or some keywords, with the fields of a type.
    Fields {
        of: TypeId,
        purpose: Purpose,
    },
    /// A string that comes from this field of `holder`, and has the type `of`. With no name, `holder` is instead the
    /// annotation that names the string's type.
    Field {
        holder: TypeId,
        name: Word,
        of: TypeId,
    },
    /// What the literal at `at` makes.
    Literal {
        at: At,
        env: Env,
    },
    List(TypeId),
    Table(TypeId),
    Tuple(List),
    /// A function or a function's type.
    Function {
        at: At,
        env: Env,
        is_bound: bool,
    },
    Module(Target),
    /// A library's function, class or value, by its dotted name.
    Named {
        name: Word,
        at: At,
    },
    /// An instance of a library's class, which a table may describe.
    Library {
        class: Word,
        arguments: List,
        at: At,
    },
    /// A function or a record that a table describes.
    Modelled(Instantiated<'p>),
    /// A type variable that nothing has bound.
    Variable(Key),

    // These are put off, and are never among the arms of an answer.
    Union(List),
    Of(At, Env),
    Written(At, Env),
    Termed(Instantiated<'p>),
}

impl Ty<'_> {
    /// In the order of the constants of [`TypeId`].
    pub(super) const CONSTANTS: [Self; 3] = [Ty::Plain, Ty::Guess, Ty::Limit];

    /// Whether it tests the fields of a row, as a query's `where` does.
    pub fn is_filter(self) -> bool {
        matches!(self, Ty::Fields { purpose: Purpose::Tests, .. })
    }

    /// Whether it may be anything.
    pub fn is_lost(self) -> bool {
        matches!(self, Ty::Limit | Ty::Unknown { .. } | Ty::Foreign { .. } | Ty::Named { .. } | Ty::Variable(_))
    }
}

/// What is done with the entries of a mapping that stands for a type's fields.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    Writes,
    /// They are written once they have been validated.
    Validated,
    Tests,
}

/// Why a type is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Loss {
    Parameter,
    Any,
    Member,
    Import,
    Library,
    Mixed,
    Unsupported,
    Limit,
}

impl Loss {
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Loss::Parameter => {
                ("untyped-parameter", "this parameter has no annotation, and not all its callers are seen")
            }
            Loss::Any => ("any", "this type allows anything"),
            Loss::Member => ("untyped-member", "nothing declares the type of this"),
            Loss::Import => ("unresolved-import", "this import leads to no file in the scan"),
            Loss::Library => ("unmodelled-library", "this comes from a library that has no model"),
            Loss::Mixed => ("mixed-types", "this has several types, and the field is not the same slot in all"),
            Loss::Unsupported => ("unsupported", "the type of this form is not followed"),
            Loss::Limit => ("limit", "the search reached its limit here"),
        }
    }

    /// The name in reports.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// What to tell the reader at the place where the type was lost.
    pub fn meaning(self) -> &'static str {
        self.words().1
    }
}

/// A term of a table, as the code at `at` came to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Instantiated<'p> {
    pub term: Same<'p>,
    pub row: usize,
    pub env: Env,
    pub at: At,
}

impl<'p> Instantiated<'p> {
    /// A part of its term.
    pub fn to(self, term: &'p Term) -> Self {
        Self { term: Same(term), ..self }
    }
}

/// A term that equals only itself.
#[derive(Clone, Copy)]
pub struct Same<'p>(pub &'p Term);

impl PartialEq for Same<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Same<'_> {}

impl Hash for Same<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

/// What an environment can bind.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    /// A type variable or a parameter in the code.
    Node(At),
    /// A term's variable.
    Letter(Word),
    /// The receiver.
    Own,
    /// The class that has the instance as an attribute, as a model has its manager.
    Owner,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Frame {
    Empty,
    Bound {
        key: Key,
        to: TypeId,
        outer: Env,
    },
    /// The call at `call`, as read in `caller`. It binds what its arguments say, when that is asked for.
    Call {
        callee: TypeId,
        call: At,
        caller: Env,
        outer: Env,
    },
}

/// The arms of a union, in the order that they were found. An absent value has none.
#[derive(Clone, Default, PartialEq)]
pub struct Types(Vec<TypeId>);

impl Types {
    /// A union with more arms is cut short.
    pub(super) const MANY: usize = 200;

    pub fn iter(&self) -> impl Iterator<Item = TypeId> + '_ {
        self.0.iter().copied()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, arm: TypeId) -> bool {
        self.0.contains(&arm)
    }

    pub fn add(&mut self, arm: TypeId) {
        let arm = if self.len() > Self::MANY { TypeId::LIMIT } else { arm };
        self.0.extend((!self.contains(arm)).then_some(arm));
    }

    pub fn with(mut self, other: impl Into<Types>) -> Self {
        self.merge(other.into());
        self
    }

    pub fn filter(&self, mut keep: impl FnMut(TypeId) -> bool) -> Self {
        Self(self.iter().filter(|arm| keep(*arm)).collect())
    }

    /// `None` if it has no arm.
    pub fn some(self) -> Option<Self> {
        let has_arm = self.iter().any(|arm| arm != TypeId::GUESS);
        has_arm.then_some(self)
    }
}

impl Answer for Types {
    fn covers(&self, other: &Self) -> bool {
        other.iter().all(|arm| self.contains(arm))
    }

    #[inline(never)]
    fn merge(&mut self, other: Self) {
        if self.is_empty() { *self = other } else { other.iter().for_each(|arm| self.add(arm)) }
    }

    fn bulk(&self) -> usize {
        0
    }
}

impl From<TypeId> for Types {
    fn from(arm: TypeId) -> Self {
        Self(vec![arm])
    }
}

impl FromIterator<Types> for Types {
    fn from_iter<T: IntoIterator<Item = Types>>(all: T) -> Self {
        all.into_iter().fold(Self::default(), Self::with)
    }
}
