//! What a query in a string does with a database's columns.

pub trait QueryLanguage: Sync {
    /// `parts` are a string's literal text, with `None` wherever code splices a value in. A string that is no query
    /// touches nothing.
    fn touches(&self, parts: &[Option<&str>]) -> Vec<Touch>;
}

/// One write or test of a column.
pub struct Touch {
    /// The column is in one of these. There are none if the query does not show them.
    pub tables: Vec<String>,
    pub column: Named,
    pub is_write: bool,
    pub operands: Vec<Operand>,
}

/// How a query says which column it means.
#[derive(Clone, PartialEq)]
pub enum Named {
    Name(String),
    /// By its place in the table, as `INSERT INTO orders VALUES (…)` does.
    Position(usize),
    /// Code splices the name in.
    Any,
}

/// What a column is given, or is compared with.
#[derive(Clone, PartialEq)]
pub enum Operand {
    Text(String),
    /// The bound parameter at this position, from 0.
    Position(usize),
    Keyword(String),
    /// The value at this position of the string's parts.
    Spliced(usize),
    /// Another column, with the tables that it may be in.
    Column(Vec<String>, String),
    /// Something that the database works out.
    Computed,
}
