//! What rules and policy may ask beyond the sites. Each answer is in strings and places, so that its reader need
//! not know how the tracer works.

mod aliases;
mod field;
mod journal;
mod mapping;
mod members;
mod names;
mod outside;
mod readers;
mod storage;

use vocable_ir::Word;
use vocable_semantics::Vocabulary;

pub use field::{FieldAccess, FieldUse};
pub use journal::Journal;
pub use mapping::Unmapped;
pub use names::NameUses;
pub use outside::Lookalike;
pub use storage::ModelColumn;

use crate::analysis::Analysis;
use crate::owners::{Spelt, closest_reading};
use crate::program::{At, Extent};
use crate::sites::names_from;
use crate::trace::{Atom, Context, Tracer};

/// A run of questions, of which the later reuse the work of the earlier. An answer at the limit of its budget
/// depends on what was asked before, so ask in an order that is the same on every run.
pub struct Inquiry<'a> {
    tracer: Tracer<'a>,
}

impl Analysis {
    pub fn inquiry(&self) -> Inquiry<'_> {
        Inquiry { tracer: self.tracer().trusting() }
    }

    /// Whether a function can return a string that the code spells.
    pub fn returns_text(&self, function: At) -> bool {
        let mut tracer = self.tracer();
        let mut values = tracer.returns(function).into_iter().map(|(_, value)| value);
        values.any(|value| tracer.eval(value, Context::LIVE).iter().any(|atom| matches!(atom, Atom::Text { .. })))
    }
}

impl Inquiry<'_> {
    /// The keys of a table, or the items of a list, an enum or a type.
    pub fn keys(&mut self, definition: At) -> Vec<Spelt> {
        Spelt::among(&self.tracer.readings(definition).pop().unwrap_or_default())
    }

    /// The strings that a definition would have as an owner of `vocabulary`.
    pub fn members(&mut self, definition: At, vocabulary: &Vocabulary) -> Vec<Spelt> {
        Spelt::among(&closest_reading(&mut self.tracer, definition, vocabulary))
    }

    /// The strings that code tests the value of `at` for, or has in a table that it looks the value up in.
    pub fn told_apart(&mut self, at: At) -> Vec<Word> {
        names_from(&mut self.tracer, at)
    }

    /// A call that makes a whole `class` of a value that cannot be traced, as `Order(**payload)` does.
    pub fn decoding(&mut self, class: At) -> Option<Extent> {
        self.tracer.decoding(class).map(|call| self.tracer.program.extent(call))
    }
}
