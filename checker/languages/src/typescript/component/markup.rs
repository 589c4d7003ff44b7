//! The tags, attributes and blocks of a component's file, with the places of the code between them.

use std::ops::Range;

/// Deeper markup is a hole.
const MAX_DEPTH: usize = 256;
const VOID: [&str; 14] =
    ["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"];

pub(super) type Bytes = Range<usize>;

pub(super) enum Markup<'t> {
    Element(Element<'t>),
    /// `{{ code }}` or `{code}`.
    Code(Bytes),
    /// Svelte's `{#if …}…{:else}…{/if}`, by its clauses, or a lone tag such as `{@const …}`.
    Block(Vec<Clause<'t>>),
    /// It could not be read, for this reason.
    Broken(Bytes, &'static str),
}

#[derive(Default)]
pub(super) struct Element<'t> {
    pub name: &'t str,
    /// The opening tag.
    pub tag: Bytes,
    pub attributes: Vec<Attribute<'t>>,
    pub children: Vec<Markup<'t>>,
    /// What is between the tags, if that is no markup.
    pub raw: Option<Bytes>,
}

pub(super) struct Attribute<'t> {
    /// Empty for `{name}` and `{...spread}`.
    pub name: &'t str,
    pub at: Bytes,
    pub value: Vec<Piece>,
}

pub(super) enum Piece {
    Text(Bytes),
    Code(Bytes),
}

pub(super) struct Clause<'t> {
    /// With its sign: `#if`, `:else`, `@const`.
    pub keyword: &'t str,
    pub head: Bytes,
    pub children: Vec<Markup<'t>>,
}

impl Attribute<'_> {
    /// Its value, if that is one piece.
    pub fn whole(&self) -> Option<Bytes> {
        if let [Piece::Text(bytes) | Piece::Code(bytes)] = &self.value[..] { Some(bytes.clone()) } else { None }
    }
}

impl<'t> Element<'t> {
    pub fn attribute(&self, names: &[&str]) -> Option<&Attribute<'t>> {
        self.attributes.iter().find(|it| names.contains(&it.name))
    }
}

pub(super) struct Reader<'t> {
    text: &'t str,
    at: usize,
    /// Code stands in `{…}`, in text and in attributes. Otherwise it stands in `{{…}}`, and only in text.
    has_braces: bool,
    /// The names of the elements that are open.
    open: Vec<&'t str>,
    depth: usize,
    pub comments: Vec<Bytes>,
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str, at: usize, has_braces: bool) -> Self {
        Self { text, at, has_braces, open: Vec::new(), depth: 0, comments: Vec::new() }
    }

    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    /// Goes past the next `end`, and gives what came before it.
    fn until(&mut self, end: &str) -> Option<Bytes> {
        let before = self.at..self.at + self.rest().find(end)?;
        self.at = before.end + end.len();
        Some(before)
    }

    fn take(&mut self, is_part: impl Fn(char) -> bool) -> Bytes {
        let start = self.at;
        self.at += self.rest().find(|it| !is_part(it)).unwrap_or(self.rest().len());
        start..self.at
    }

    /// Gives up on the rest of the file.
    fn broken(&mut self, start: usize, cause: &'static str) -> Markup<'t> {
        self.at = self.text.len();
        Markup::Broken(start..self.at, cause)
    }

    /// Reads up to the tag or the clause that ends what is open.
    pub fn children(&mut self) -> Vec<Markup<'t>> {
        let mut found = Vec::new();
        self.depth += 1;
        loop {
            self.take(|it| it != '<' && it != '{');
            let (start, rest) = (self.at, self.rest());
            let read = match rest.as_bytes() {
                [] => break,
                _ if self.depth > MAX_DEPTH => Some(self.broken(start, "it is nested too deeply")),
                [b'<', b'!', ..] => {
                    let end = self.until(if rest.starts_with("<!--") { "-->" } else { ">" });
                    self.comments.push(start..self.at);
                    if end.is_some() { continue } else { None }
                }
                [b'<', b'/', ..] => {
                    let name = rest[2..].split(|it: char| it == '>' || it.is_whitespace()).next().unwrap_or_default();
                    if self.open.iter().any(|it| it.eq_ignore_ascii_case(name)) {
                        break;
                    }
                    if self.until(">").is_some() { continue } else { None }
                }
                [b'<', first, ..] if first.is_ascii_alphabetic() || *first == b'>' => {
                    self.element().map(Markup::Element)
                }
                [b'{', b'{', ..] if !self.has_braces => {
                    self.at += 2;
                    self.until("}}").map(Markup::Code)
                }
                [b'{', b':', ..] | [b'{', b'/', b'a'..=b'z', ..] if self.has_braces && self.open.contains(&"{") => {
                    break;
                }
                [b'{', b'#' | b'@', ..] if self.has_braces => self.block(),
                [b'{', ..] if self.has_braces => self.braced().map(Markup::Code),
                _ => {
                    self.at += 1;
                    continue;
                }
            };
            found.push(read.unwrap_or_else(|| self.broken(start, "a tag, a comment or a brace is not closed")));
        }
        self.depth -= 1;
        found
    }

    /// The code between a `{` and its `}`.
    fn braced(&mut self) -> Option<Bytes> {
        let (bytes, start) = (self.text.as_bytes(), self.at + 1);
        // Each is `}`, or the backtick of a template.
        let mut closers = vec![b'}'];
        while let Some(closer) = closers.last().copied() {
            self.at += 1;
            let (rest, before) = (bytes.get(self.at..)?, bytes[self.at - 1]);
            let line = || &rest[..memchr::memchr(b'\n', rest).unwrap_or(rest.len())];
            match (rest, closer) {
                ([b'\\', ..], _) => self.at += 1,
                ([own, ..], _) if *own == closer => drop(closers.pop()),
                ([b'{', ..], _) if closer == b'}' || before == b'$' => closers.push(b'}'),
                (_, b'`') => {}
                ([b'`', ..], _) => closers.push(b'`'),
                // An apostrophe in markup's text starts no string.
                ([quote @ (b'"' | b'\''), ..], _) if !before.is_ascii_alphanumeric() => {
                    let line = line();
                    self.at += (1..line.len()).find(|it| line[*it] == *quote && line[it - 1] != b'\\').unwrap_or(0);
                }
                ([b'/', b'*', ..], _) => self.at += memchr::memmem::find(rest, b"*/")? + 1,
                ([b'/', b'/', ..], _) if before.is_ascii_whitespace() || before == b'{' => self.at += line().len() - 1,
                _ => {}
            }
        }
        self.at += 1;
        Some(start..self.at - 1)
    }

    fn block(&mut self) -> Option<Markup<'t>> {
        let mut clauses = Vec::new();
        while self.rest().starts_with('{') {
            let inner = self.braced()?;
            let length = self.text[inner.start + 1..inner.end].find(|it: char| !it.is_ascii_alphabetic());
            let end = length.map_or(inner.end, |it| inner.start + 1 + it);
            let keyword = &self.text[inner.start..end];
            if keyword.starts_with('/') {
                break;
            }
            self.open.push("{");
            let children = if keyword.starts_with('@') { Vec::new() } else { self.children() };
            self.open.pop();
            clauses.push(Clause { keyword, head: end..inner.end, children });
            if keyword.starts_with('@') {
                break;
            }
        }
        Some(Markup::Block(clauses))
    }

    fn element(&mut self) -> Option<Element<'t>> {
        let start = self.at;
        self.at += 1;
        let mut element = Element {
            name: &self.text[self.take(|it| !it.is_whitespace() && it != '/' && it != '>')],
            ..Element::default()
        };
        let is_code = matches!(element.name, "script" | "style");
        while (self.take(|it| it.is_whitespace() || it == '/'), !self.rest().starts_with('>')).1 {
            element.attributes.push(self.attribute(self.has_braces && !is_code)?);
        }
        self.at += 1;
        element.tag = start..self.at;
        if self.text[..self.at].ends_with("/>") || VOID.contains(&element.name) {
            return Some(element);
        }
        // At its top, a Vue file has blocks in any language.
        let language = element.attribute(&["lang"]).and_then(Attribute::whole).map(|it| &self.text[it]);
        let is_block = !self.has_braces
            && self.open.is_empty()
            && (element.name != "template" || language.is_some_and(|it| it != "html"));
        if is_code || is_block || element.attribute(&["v-pre", "is:raw"]).is_some() && element.name != "div" {
            element.raw = Some(self.until(&format!("</{}", element.name))?);
            self.until(">")?;
            return Some(element);
        }
        self.open.push(element.name);
        element.children = self.children();
        self.open.pop();
        let closing =
            self.rest().strip_prefix("</").and_then(|it| it.split(|it: char| it == '>' || it.is_whitespace()).next());
        if closing.is_some_and(|it| it.eq_ignore_ascii_case(element.name)) {
            self.until(">")?;
        }
        Some(element)
    }

    fn attribute(&mut self, has_code: bool) -> Option<Attribute<'t>> {
        if self.has_braces && self.rest().starts_with('{') {
            let code = self.braced()?;
            return Some(Attribute { name: "", at: code.clone(), value: vec![Piece::Code(code)] });
        }
        let start = self.at;
        self.at += self.rest().chars().next()?.len_utf8();
        let at = start..self.take(|it| !it.is_whitespace() && !"=>/".contains(it)).end;
        let mut attribute = Attribute { name: &self.text[at.clone()], at, value: Vec::new() };
        if !self.rest().trim_start().starts_with('=') {
            return Some(attribute);
        }
        _ = (self.until("="), self.take(char::is_whitespace));
        let quote = self.rest().chars().next().filter(|it| matches!(it, '"' | '\''));
        self.at += usize::from(quote.is_some());
        loop {
            let text = self.take(|it| {
                !(has_code && it == '{') && quote.map_or(!it.is_whitespace() && it != '>', |quote| it != quote)
            });
            let is_end = !has_code || !self.rest().starts_with('{');
            let is_closing = quote.is_none() && &self.text[text.clone()] == "/";
            attribute.value.extend(
                (!text.is_empty() && !is_closing || is_end && attribute.value.is_empty()).then_some(Piece::Text(text)),
            );
            if is_end {
                self.at += usize::from(quote.is_some() && self.rest().chars().next().map(|_| true)?);
                return Some(attribute);
            }
            attribute.value.push(Piece::Code(self.braced()?));
        }
    }
}

/// Calls `visit` with each stretch of some markup that may be code.
pub(super) fn each_code(nodes: &[Markup], visit: &mut dyn FnMut(Bytes)) {
    for node in nodes {
        match node {
            Markup::Code(bytes) | Markup::Broken(bytes, _) => visit(bytes.clone()),
            Markup::Block(clauses) => {
                clauses.iter().for_each(|it| (visit(it.head.clone()), each_code(&it.children, visit)).1)
            }
            Markup::Element(element) => {
                for attribute in &element.attributes {
                    let is_directive =
                        attribute.name.starts_with([':', '@', '#', '.']) || attribute.name.starts_with("v-");
                    let pieces = attribute.value.iter().filter(|it| is_directive || matches!(it, Piece::Code(_)));
                    pieces.for_each(|(Piece::Text(bytes) | Piece::Code(bytes))| visit(bytes.clone()));
                    if attribute.value.is_empty() {
                        visit(attribute.at.clone());
                    }
                }
                each_code(&element.children, visit);
            }
        }
    }
}
