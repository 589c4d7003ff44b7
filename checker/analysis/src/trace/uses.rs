//! The places that a value reaches.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::Context;
use crate::program::At;
use crate::types::TypeId;
use vocable_ir::Word;
use vocable_ir::{NodeId, Reason};

/// What kind of value is followed forward. That decides which uses are recorded, and whether it matters that the value
/// gets out of sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Following {
    /// A list, mapping or record, for what changes it. Nothing may be missed.
    Container,
    /// A function or class, for what calls it. Nothing may be missed.
    Callable,
    /// A class, for what extends it.
    Heirs,
    /// A string, for where it is a key.
    Key,
    /// What was read from a slot, for what tests it or looks it up.
    Value,
    /// A query's text or a prepared statement, for the calls that bind its parameters.
    Query,
    /// What is written under this name, for the types that its mapping is later given.
    Field(Word),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Usage {
    /// It is stored into, merged into or disturbed.
    Target,
    /// It is called, perhaps with a receiver already bound.
    Callee {
        bound: bool,
    },
    /// A class extends it.
    Base,
    /// It is a key, a keyword or a field's name.
    Key,
    Tested,
    /// It is made part of a longer string.
    Spliced,
    /// It is an argument of a library's function, or the receiver of a method.
    Handed,
    /// The mapping that has it goes to a place of this type.
    Held(TypeId),
    /// It goes where it cannot be followed.
    Escape(Reason),
}

/// One place that the followed value reaches. In `items.append(x)`, the model's store is a `user` of the `operand`
/// `items`, with the usage `Target`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Use {
    pub user: At,
    /// The user's operand that holds the value.
    pub operand: NodeId,
    pub context: Context,
    pub usage: Usage,
    /// Whether the operand is the value or a container around it. Only an escape is recorded for a container.
    pub depth: Depth,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Depth {
    Itself,
    /// In a container, as `items` is in `[items]`.
    Inside,
    /// Directly under a key that may be a slot, as `items` is in `{"tags": items}` if `tags` is one.
    InSlot,
}

impl Use {
    /// A use of the value itself, in [`Context::ANY`].
    pub fn plain(user: At, operand: NodeId, usage: Usage) -> Self {
        Self { user, operand, context: Context::ANY, usage, depth: Depth::Itself }
    }

    pub fn escape(self) -> Option<(Reason, At)> {
        if let Usage::Escape(reason) = self.usage { Some((reason, self.user)) } else { None }
    }

    pub fn operand(self) -> At {
        self.user.to(self.operand)
    }
}

#[derive(Clone, Default)]
pub struct Uses(Option<Rc<IndexSet<Use, FxBuildHasher>>>);

impl Uses {
    pub fn escaping(reason: Reason, at: At) -> Self {
        let mut uses = Self::default();
        uses.escape(reason, at);
        uses
    }

    pub fn add(&mut self, found: Use) {
        Rc::make_mut(self.0.get_or_insert_default()).insert(found);
    }

    pub fn escape(&mut self, reason: Reason, at: At) {
        self.add(Use::plain(at, at.node, Usage::Escape(reason)));
    }

    pub fn iter(&self) -> impl Iterator<Item = Use> + use<> {
        let set = self.0.clone();
        (0..).map_while(move |index| set.as_ref()?.get_index(index).copied())
    }

    pub fn targets(&self) -> impl Iterator<Item = Use> + use<> {
        self.iter().filter(|found| found.usage == Usage::Target)
    }

    pub fn merge(&mut self, other: &Uses) {
        other.iter().for_each(|found| self.add(found));
    }

    pub fn covers(&self, other: &Uses) -> bool {
        other.iter().all(|found| self.0.as_ref().is_some_and(|set| set.contains(&found)))
    }
}
