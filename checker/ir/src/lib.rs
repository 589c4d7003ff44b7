//! The language-neutral form of code, and the traits through which code and files reach the rest of the checker.
//!
//! A front end builds a [`Module`] through [`Builder`]. Names are resolved to variables, every read
//! of a variable knows the assignments and guards that reach it, and library calls carry a model
//! made of the same few primitives as all other code.
//!
//! This crate must not know a parser, the registry or the disk.

mod builder;
mod declaration;
mod document;
mod file;
mod files;
mod flow;
mod hole;
mod interned;
mod language;
mod library;
mod model;
mod module;
mod multimap;
mod node;
mod operation;
mod order;
mod print;
mod query;
mod reason;
mod scopes;
mod sense;
pub mod stack;
mod words;

pub use builder::Builder;
pub use declaration::*;
pub use document::{Column, Company, Declared, Document, Mark, Member, Migration, OwnerSource, Schema};
pub use file::{File, FileId, FileSet, Piece, Unit};
pub use files::{
    Files, Listed, Listing, MAX_PARSED_BYTES, PathKind, Selection, Unreadable, check_size, decode, encoding,
};
pub use flow::{Def, DefId, Flow, Outcome};
pub use interned::{Word, word};
pub use language::*;
pub use library::{Known, Library};
pub use model::{Callback, Meaning};
pub use module::*;
pub use multimap::Multimap;
pub use node::*;
pub use operation::{BLANKS, Operation};
pub use order::{Inserted, Order};
pub use print::Printer;
pub use query::{Named, Operand, QueryLanguage, Touch};
pub use reason::Reason;
pub use scopes::ScopeKind;
pub use sense::{Base, Generic, Relation, Sense};
pub use words::{Mention, Mentions, ascii_words_in, folded, is_word_byte, words_in};

/// Declares a position in some list.
#[macro_export]
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
                $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id!(NodeId);
id!(VariableId);
id!(FunctionId);

impl FunctionId {
    /// The module's own code.
    pub const TOP: FunctionId = FunctionId(0);
}

/// A range of bytes in the file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl From<std::ops::Range<usize>> for Span {
    fn from(range: std::ops::Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

impl Span {
    pub fn contains(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}
