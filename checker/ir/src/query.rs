//! What a query in a string does with a database's columns.

pub trait QueryLanguage: Sync {
    /// `parts` are a string's literal text, with `None` wherever code splices a value in. A string that is no query
    /// touches nothing. If it is only a clause, it belongs to the first of `others` that is a statement.
    fn touches(&self, parts: &[Option<&str>], others: &[String]) -> Vec<Touch>;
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
    /// Code splices the name in, or gives a mapping of columns to values, which is then the operand.
    Any,
}

/// What a column is given, or is compared with.
#[derive(Clone, PartialEq)]
pub enum Operand {
    /// A literal, with how many equal ones the query has before it, and in all.
    Text {
        text: String,
        rank: usize,
        count: usize,
    },
    /// The bound parameter at this position, from 0.
    Position(usize),
    Keyword(String),
    /// The string's bound parameter of this rank, whose position code works out, as in `$${count}`.
    Counted(usize),
    /// The value at this position of the string's parts.
    Spliced(usize),
    /// Another column, with the tables that it may be in.
    Column(Vec<String>, String),
    /// Something that the database works out.
    Computed,
}
