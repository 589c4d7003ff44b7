//! The types that a model gives a library's names, such as `<T>(type<T>, *any) -> list<T>`.

/// Terms that nest deeper are refused.
const MAX_NESTING: usize = 32;

/// A type, as a model writes it.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// `list<T>`, a library's class, or a symbol such as `models.py::Order`.
    Name(String, Vec<Term>),
    /// One capital letter, or `Self`.
    Variable(String),
    /// `A | B`. Of several functions, the first that takes a call's arguments counts.
    Union(Vec<Term>),
    /// `[A, B]`.
    Tuple(Vec<Term>),
    /// `{ data: T }`.
    Record(Vec<(String, Term)>),
    Function(Box<Callable>),
    /// `T[K]`, or with a name that is no variable `T[model]`.
    Member(Box<Term>, Box<Term>),
}

/// `<T>(first: T, *any) -> T`.
#[derive(Clone, Debug, PartialEq)]
pub struct Callable {
    /// Those that a call may give, in order.
    pub variables: Vec<String>,
    pub parameters: Vec<Parameter>,
    pub result: Term,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// Empty if it has none.
    pub name: String,
    /// One star takes the other positions, and two the other keywords.
    pub stars: usize,
    pub term: Term,
}

impl Term {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let mut parser = Parser { rest: text, nesting: 0 };
        let term = parser.union()?;
        if parser.rest.trim().is_empty() { Ok(term) } else { parser.expected("the end") }
    }

    /// Whether the variable of this name stands anywhere in it.
    pub fn has(&self, variable: &str) -> bool {
        match self {
            Term::Variable(own) => own == variable,
            Term::Name(_, parts) | Term::Union(parts) | Term::Tuple(parts) => parts.iter().any(|it| it.has(variable)),
            Term::Record(fields) => fields.iter().any(|(_, it)| it.has(variable)),
            Term::Function(it) => it.result.has(variable) || it.parameters.iter().any(|it| it.term.has(variable)),
            Term::Member(whole, key) => whole.has(variable) || key.has(variable),
        }
    }
}

struct Parser<'t> {
    rest: &'t str,
    nesting: usize,
}

type Parsed<T> = Result<T, String>;

impl<'t> Parser<'t> {
    fn expected<T>(&self, what: &str) -> Parsed<T> {
        Err(match self.rest.trim() {
            "" => format!("expected {what}, and the type ends"),
            rest => format!("expected {what} before `{}`", rest.chars().take(20).collect::<String>()),
        })
    }

    fn takes(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn name(&mut self) -> Parsed<&'t str> {
        let text = self.rest.trim_start();
        let is_lone_colon = |at: usize| !text[at + 1..].starts_with(':') && !text[..at].ends_with(':');
        let ends = |&(at, it): &(usize, char)| " \n<>()[]{},|*".contains(it) || it == ':' && is_lone_colon(at);
        let (name, rest) = text.split_at(text.char_indices().find(ends).map_or(text.len(), |(at, _)| at));
        if name.is_empty() {
            return self.expected("a name");
        }
        self.rest = rest;
        Ok(name)
    }

    /// The items up to `end`, with commas between them.
    fn list<T>(&mut self, end: &str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.takes(end) {
            if !items.is_empty() && !self.takes(",") {
                return self.expected(&format!("`,` or `{end}`"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn union(&mut self) -> Parsed<Term> {
        let outer = self.nesting;
        let mut arms = Vec::new();
        while arms.is_empty() || self.takes("|") {
            self.nest()?;
            let mut arm = self.primary()?;
            while self.takes("[") {
                self.nest()?;
                let key = self.primary()?;
                arm = if self.takes("]") { Term::Member(arm.into(), key.into()) } else { return self.expected("`]`") };
            }
            arms.push(arm);
            self.nesting = outer;
        }
        Ok(if arms.len() == 1 { arms.remove(0) } else { Term::Union(arms) })
    }

    fn nest(&mut self) -> Parsed<()> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING { Err(format!("it nests more than {MAX_NESTING} deep")) } else { Ok(()) }
    }

    fn primary(&mut self) -> Parsed<Term> {
        if self.takes("[") {
            return self.list("]", Self::union).map(Term::Tuple);
        }
        if self.takes("{") {
            return self.list("}", |this| this.parameter().map(|it| (it.name, it.term))).map(Term::Record);
        }
        let variables = if self.takes("<") { self.list(">", |this| this.name().map(str::to_owned))? } else { vec![] };
        if self.takes("(") {
            let mut parameters = self.list(")", Self::parameter)?;
            return match self.takes("->") {
                true => Ok(Term::Function(Box::new(Callable { variables, parameters, result: self.union()? }))),
                false if parameters.len() == 1 => Ok(parameters.remove(0).term),
                false => self.expected("`->`"),
            };
        }
        Ok(match self.name()? {
            "Self" => Term::Variable("Self".to_owned()),
            name if matches!(name.as_bytes(), [b'A'..=b'Z']) && !self.rest.starts_with('<') => {
                Term::Variable(name.to_owned())
            }
            name => Term::Name(name.to_owned(), if self.takes("<") { self.list(">", Self::union)? } else { vec![] }),
        })
    }

    fn parameter(&mut self) -> Parsed<Parameter> {
        let stars = usize::from(self.takes("*")) + usize::from(self.takes("*"));
        let before = self.rest;
        let name = self.name().ok().filter(|_| self.takes(":")).unwrap_or_else(|| {
            self.rest = before;
            ""
        });
        Ok(Parameter { name: name.to_owned(), stars, term: self.union()? })
    }
}
