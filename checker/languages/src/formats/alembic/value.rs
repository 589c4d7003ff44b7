//! What an expression in a revision comes to.

use std::rc::Rc;

use crate::syntax::Syntax;

/// Stands in a string for a part that is not known.
pub(super) const UNKNOWN: &str = "__unknown__";

#[derive(Clone)]
pub(super) enum Value<'t> {
    None,
    Bool(bool),
    /// A string, or a piece of SQL.
    Text(Rc<str>),
    List(Rc<[Value<'t>]>),
    Map(Rc<[(Value<'t>, Value<'t>)]>),
    Function(Syntax<'t>),
    /// An enum class of the revision's own: each member's name and value.
    Class(&'t str, Rc<[(&'t str, Value<'t>)]>),
    /// Something imported, by its dotted name.
    Name(Rc<str>),
    Enum(Rc<Enum>),
    /// A column's name, and its other arguments.
    Column(Rc<str>, Rc<[Value<'t>]>),
    /// A `CheckConstraint`: its name if it has one, and its SQL.
    Check(Option<Rc<str>>, Rc<str>),
    /// What `batch_alter_table` gives for this table.
    Batch(Rc<str>),
    /// A connection, a session or an inspector.
    Database,
    /// It depends on what the database holds. A test of it is taken for a guard against doing something twice.
    Inspected,
    /// One of SQLAlchemy's that lists nothing.
    Other,
    Unknown,
}

pub(super) struct Enum {
    pub name: Option<String>,
    /// `None` if they are not all known.
    pub members: Option<Vec<String>>,
    pub is_native: bool,
    /// False if its column is a plain string to the database.
    pub is_enforced: bool,
}

impl<'t> Value<'t> {
    pub fn text(text: &str) -> Self {
        // A revision can double a string in a loop.
        if text.len() > 1 << 20 { Self::Unknown } else { Self::Text(text.into()) }
    }

    pub fn list(items: Vec<Self>) -> Self {
        if items.len() > 10_000 { Self::Unknown } else { Self::List(items.into()) }
    }

    /// The string, if all of it is known.
    pub fn known(&self) -> Option<String> {
        if let Self::Text(text) = self
            && !text.contains(UNKNOWN)
        {
            Some(text.to_string())
        } else {
            None
        }
    }

    /// What it puts into a string.
    pub fn shown(&self) -> String {
        match self {
            Self::Text(text) => text.to_string(),
            Self::List(items) => format!("({})", items.iter().map(Self::quoted).collect::<Vec<_>>().join(", ")),
            _ => UNKNOWN.to_owned(),
        }
    }

    pub fn quoted(&self) -> String {
        if let Self::Text(text) = self { format!("'{text}'") } else { UNKNOWN.to_owned() }
    }

    /// What a loop gets.
    pub fn items(&self) -> Option<Vec<Self>> {
        match self {
            Self::List(items) => Some(items.to_vec()),
            Self::Map(entries) => Some(entries.iter().map(|it| it.0.clone()).collect()),
            Self::Class(_, members) => {
                let member = |(name, value): &(&str, Self)| {
                    Self::Map([(Self::text("name"), Self::text(name)), (Self::text("value"), value.clone())].into())
                };
                Some(members.iter().map(member).collect())
            }
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<Self> {
        let Self::Map(entries) = self else { return None };
        entries.iter().rfind(|it| matches!(&it.0, Self::Text(own) if **own == *key)).map(|it| it.1.clone())
    }

    pub fn truth(&self) -> Option<bool> {
        match self {
            Self::None => Some(false),
            Self::Bool(it) => Some(*it),
            Self::Text(text) => Some(!text.is_empty()),
            Self::List(items) => Some(!items.is_empty()),
            Self::Map(entries) => Some(!entries.is_empty()),
            Self::Inspected | Self::Unknown | Self::Name(_) | Self::Other => None,
            _ => Some(true),
        }
    }

    pub fn equals(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::None, Self::None) => Some(true),
            (Self::Bool(one), Self::Bool(other)) => Some(one == other),
            (Self::None, it) | (it, Self::None) => it.truth().map(|_| false),
            _ => Some(self.known()? == other.known()?),
        }
    }

    /// What comes of some values in a way that is not followed.
    pub fn derived<'v>(operands: impl IntoIterator<Item = &'v Self>) -> Self
    where
        't: 'v,
    {
        let is_inspected = |it: &Self| matches!(it, Self::Inspected | Self::Database);
        if operands.into_iter().any(is_inspected) { Self::Inspected } else { Self::Unknown }
    }
}

/// The arguments of a call.
#[derive(Default)]
pub(super) struct Arguments<'t> {
    pub listed: Vec<Value<'t>>,
    pub named: Vec<(String, Value<'t>)>,
}

impl<'t> Arguments<'t> {
    pub fn keyword(&self, name: &str) -> Option<&Value<'t>> {
        self.named.iter().find(|it| it.0 == name).map(|it| &it.1).filter(|it| !matches!(it, Value::None))
    }

    /// The one that is given by this position or by this name.
    pub fn get(&self, position: usize, name: &str) -> Option<&Value<'t>> {
        self.listed.get(position).filter(|it| !matches!(it, Value::None)).or_else(|| self.keyword(name))
    }

    pub fn all(&self) -> impl Iterator<Item = &Value<'t>> {
        self.listed.iter().chain(self.named.iter().map(|it| &it.1))
    }
}
