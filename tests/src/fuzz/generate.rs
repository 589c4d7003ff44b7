//! Derives a random program from a grammar, with variables that are in scope and of the right type.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::grammar::{Grammar, Part, Production, is_symbol};
use super::tree::Tree;

/// The modules in the order that they can import each other. The last one is run.
const MODULES: [&str; 3] = ["first", "second", "main"];
/// Sites are numbered from here, so that a search of the text finds each one's line.
const FIRST_SITE: usize = 90_000;
const MAX_DEPTH: usize = 7;

#[derive(Clone)]
struct Variable {
    /// A name, or a path such as `this.x`.
    text: String,
    kind: char,
    home: Home,
    is_writable: bool,
    /// When it was last mentioned.
    mentioned: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Home {
    Module,
    Function,
    /// No declaration can name it.
    Elsewhere,
}

#[derive(Clone, Default)]
struct Scope {
    variables: Vec<Variable>,
    marks: Vec<String>,
    is_function: bool,
    is_nested: bool,
}

struct Derivation<'g> {
    grammar: &'g Grammar,
    random: Rng,
    /// Chooses the productions that this program may use. With few of them, they meet more often.
    swarm: u64,
    /// Few strings make guards hold, and many keep a lost value from hiding behind an equal one.
    alphabet: usize,
    scope: Scope,
    texts: Vec<String>,
    /// Counts names, sites and mentions.
    clock: usize,
    depth: usize,
    /// Past this count, statements no longer nest.
    end: usize,
}

/// Each module's name and text.
pub fn program(grammar: &Grammar, seed: u64) -> Vec<(String, Tree)> {
    let mut random = Rng::with_seed(seed);
    let (swarm, alphabet) = (random.u64(..), [4, 8, 1_000, 1_000][random.usize(..4)]);
    let (scope, texts, clock, depth, end) = Default::default();
    let mut derivation = Derivation { grammar, random, swarm, alphabet, scope, texts, clock, depth, end };
    let (mut files, mut exports) = (Vec::new(), Vec::new());
    for module in &MODULES[derivation.random.usize(..2)..] {
        files.push((module.to_string(), derivation.module(&exports)));
        let declared = derivation.scope.variables.iter().filter(|it| it.home == Home::Module);
        exports.extend(declared.map(|variable| (*module, variable.clone())));
        let relay = derivation.derive("Relay").text().replace("MODULE", module);
        files.push((format!("{module}_relay"), Tree::Text(relay)));
    }
    files
}

impl<'g> Derivation<'g> {
    fn module(&mut self, exports: &[(&str, Variable)]) -> Tree {
        self.scope = Scope::default();
        let mut lines = Vec::new();
        for (module, variable) in exports {
            if self.random.u8(..3) > 0 {
                lines.push(self.import(module, variable));
            }
        }
        let starts = self.grammar.productions("Start").iter().filter(|_| exports.is_empty());
        for production in starts {
            self.end = self.clock + 4;
            let parts = self.expand(production, BTreeMap::new());
            lines.push(Tree::Derived { symbol: String::new(), simplest: String::new(), parts });
        }
        for (symbol, count) in [("Declaration", self.random.usize(1..6)), ("Driver", self.random.usize(1..4))] {
            for _ in 0..count {
                self.end = self.clock + self.random.usize(10..60);
                lines.push(self.derive(symbol));
            }
        }
        let lines = Tree::Lines { symbol: "Statement".to_owned(), simplest: String::new(), parts: lines };
        let parts = vec![self.derive("Prelude"), Tree::Text("\n".to_owned()), lines, Tree::Text("\n".to_owned())];
        Tree::Derived { symbol: String::new(), simplest: String::new(), parts }
    }

    fn import(&mut self, module: &str, variable: &Variable) -> Tree {
        let alias = self.fresh(variable.kind);
        let text = self.derive("Import").text();
        let text = text.replace("MODULE", module).replace("NAME", &variable.text).replace("ALIAS", &alias);
        let (statement, known) = text.split_once(" ⇒ ").expect("an import says what it binds");
        let (text, is_writable) = (known.trim_start_matches('=').to_owned(), known.starts_with('='));
        self.scope.variables.push(Variable { text, is_writable, home: Home::Elsewhere, ..*variable });
        Tree::Derived { symbol: String::new(), simplest: String::new(), parts: vec![Tree::Text(statement.to_owned())] }
    }

    fn tick(&mut self) -> usize {
        self.clock += 1;
        self.clock
    }

    fn fresh(&mut self, kind: char) -> String {
        format!("{kind}{}", self.tick())
    }

    fn text(&mut self) -> String {
        let text = match self.random.u8(..24) {
            0 => ["low", "high"][self.random.usize(..2)].to_owned(),
            1 => ["a", "b", "", " V1 ", "v1_v2", "0"][self.random.usize(..6)].to_owned(),
            _ => format!("v{}", self.texts.len() % self.alphabet),
        };
        self.texts.push(format!("\"{text}\""));
        format!("\"{text}\"")
    }

    /// The positions of the variables that a word such as `=s2` can stand for.
    fn candidates(&self, word: &str) -> impl Iterator<Item = usize> {
        let fits = move |it: &Variable| {
            it.kind == kind_of(word)
                && match word.as_bytes()[0] {
                    b'=' => it.is_writable,
                    b'%' => it.home == Home::Module,
                    b'&' => it.home == Home::Function,
                    _ => true,
                }
        };
        self.scope.variables.iter().enumerate().filter(move |(_, it)| fits(it)).map(|(position, _)| position)
    }

    fn is_possible(&self, production: &Production) -> bool {
        production.tags().all(|words| match &words[0][..] {
            "need" if words[1].starts_with('#') => self.scope.marks.contains(&words[1]),
            "need" => self.candidates(&words[1]).next().is_some(),
            _ => variables_in(words).all(|it| it.starts_with(['+', '^']) || self.candidates(it).next().is_some()),
        })
    }

    fn choose(&mut self, symbol: &str) -> &'g Production {
        let all = self.grammar.productions(symbol);
        let is_spent = self.depth >= MAX_DEPTH || self.clock > self.end;
        let is_allowed = |(position, it): &(usize, &Production)| {
            Rng::with_seed(self.swarm ^ (*position * all.len()) as u64).u8(..it.rarity) == 0
                && (!is_spent || it.is_leaf() || it.is_flat() && self.depth < 2 * MAX_DEPTH)
                && self.is_possible(it)
        };
        let weighted: Vec<&Production> =
            all.iter().enumerate().filter(is_allowed).flat_map(|(_, it)| std::iter::repeat_n(it, it.weight)).collect();
        self.random.choice(weighted).unwrap_or(&all[0])
    }

    /// The variable that `word` stands for throughout one production.
    fn bind(&mut self, word: &str, bound: &mut BTreeMap<String, Variable>) -> Variable {
        if let Some(known) = bound.get(word) {
            return known.clone();
        }
        let (kind, mentioned) = (kind_of(word), self.tick());
        let mut candidates: Vec<usize> = self.candidates(word).collect();
        candidates.sort_by_key(|it| self.scope.variables[*it].mentioned);
        let variable = if word.starts_with(['+', '^']) {
            let is_free = |name: &String| !name.contains(['.', '[']) && bound.values().all(|it| it.text != *name);
            let shadowed = candidates.pop().filter(|_| word.starts_with('^') && self.random.u8(..3) == 0);
            let shadowed = shadowed.map(|it| self.scope.variables[it].text.clone());
            let text = shadowed.filter(|it| is_free(it) && it.starts_with(kind)).unwrap_or_else(|| self.fresh(kind));
            Variable { text, kind, home: Home::Elsewhere, is_writable: true, mentioned }
        } else {
            // What was just mentioned is mentioned again, so that one statement bears on the next.
            let position = if self.random.bool() { candidates.pop() } else { self.random.choice(candidates) };
            let variable = &mut self.scope.variables[position.expect("the production was possible")];
            variable.mentioned = mentioned;
            variable.clone()
        };
        bound.insert(word.to_owned(), variable.clone());
        variable
    }

    fn derive(&mut self, symbol: &str) -> Tree {
        let production = self.choose(symbol);
        self.depth += 1;
        let parts = self.expand(production, BTreeMap::new());
        self.depth -= 1;
        Tree::Derived { symbol: symbol.to_owned(), simplest: self.simplest(symbol), parts }
    }

    fn simplest(&mut self, symbol: &str) -> String {
        let first = &self.grammar.productions(symbol)[0];
        if first.tags().any(|words| is_variable(&words[0])) {
            return String::new();
        }
        let part = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Tag(words) if is_symbol(&words[0]) => self.simplest(words[0].trim_end_matches(['*', '+'])),
            Part::Tag(_) => format!("\"z{}\"", self.random.u8(..)),
        };
        first.parts.iter().map(part).collect()
    }

    fn expand(&mut self, production: &Production, mut bound: BTreeMap<String, Variable>) -> Vec<Tree> {
        production.tags().flat_map(variables_in).for_each(|word| drop(self.bind(word, &mut bound)));
        let mut parts = Vec::new();
        for part in &production.parts {
            let words = match part {
                Part::Text(text) => {
                    parts.extend((!text.is_empty()).then(|| Tree::Text(text.clone())));
                    continue;
                }
                Part::Tag(words) => words,
            };
            parts.push(Tree::Text(match &words[0][..] {
                word if is_symbol(word) => {
                    parts.push(self.hole(word, &words[1..], &mut bound));
                    continue;
                }
                "declare" | "fix" => {
                    words[1..].iter().for_each(|word| self.introduce(word, words[0] == "declare", &mut bound));
                    parts.extend(self.first_use().into_iter().flatten());
                    continue;
                }
                "need" => continue,
                "text" => self.text(),
                "known" if self.texts.is_empty() => self.text(),
                "known" => self.texts[self.texts.len().saturating_sub(self.random.usize(1..12))].clone(),
                "site" => (FIRST_SITE + self.tick()).to_string(),
                "export" => if self.scope.is_nested { "" } else { "export " }.to_owned(),
                word => self.bind(word, &mut bound).text,
            }));
        }
        parts
    }

    /// A line that uses the latest variable, since the parameters of a function that nothing calls are unknown.
    fn first_use(&mut self) -> Option<[Tree; 2]> {
        let variable = self.scope.variables.last()?.clone();
        let uses = self.grammar.productions("Use").iter();
        let name = variable.kind.to_string();
        let fitting = uses.filter(|it| it.tags().any(|words| words[0] == name) && self.is_possible(it));
        let production = self.random.choice(fitting.collect::<Vec<_>>())?;
        let end = std::mem::take(&mut self.end);
        let parts = self.expand(production, BTreeMap::from([(name, variable)]));
        self.end = end;
        let line = Tree::Derived { symbol: String::new(), simplest: String::new(), parts };
        Some([Tree::Text("\n".to_owned()), line])
    }

    fn hole(&mut self, symbol: &str, words: &[String], bound: &mut BTreeMap<String, Variable>) -> Tree {
        if let Some(symbol) = symbol.strip_suffix('+') {
            return self.derive(symbol);
        }
        let outer = self.scope.clone();
        self.scope.is_nested = true;
        for word in words {
            match &word[..] {
                "function" => (self.scope.is_function, self.scope.marks) = (true, Vec::new()),
                "unmarked" => self.scope.marks.clear(),
                "frozen" => self.scope.variables.iter_mut().for_each(|it| it.is_writable = false),
                _ if word.starts_with('#') => self.scope.marks.push(word.clone()),
                _ => self.introduce(word.trim_end_matches('!'), !word.ends_with('!'), bound),
            }
        }
        let tree = match symbol.strip_suffix('*') {
            Some(symbol) => {
                let count = self.random.usize(1..=if self.depth <= 2 { 5 } else { 3 });
                let parts = (0..count).map(|_| self.derive(symbol)).collect();
                Tree::Lines { symbol: symbol.to_owned(), simplest: self.simplest(symbol), parts }
            }
            None => self.derive(symbol),
        };
        let inner = std::mem::replace(&mut self.scope, outer);
        for variable in &mut self.scope.variables {
            let same = inner.variables.iter().find(|it| it.text == variable.text);
            variable.mentioned = same.map_or(variable.mentioned, |it| it.mentioned);
        }
        tree
    }

    /// Puts a production's variable in scope, or a path such as `s:$o.x`.
    fn introduce(&mut self, word: &str, is_writable: bool, bound: &mut BTreeMap<String, Variable>) {
        let mut variable = match word.split_once(':') {
            Some((kind, path)) => {
                let text = match path.strip_prefix('$') {
                    Some(rest) => self.bind(root_of(rest), bound).text + &rest[root_of(rest).len()..],
                    None => path.to_owned(),
                };
                Variable { text, kind: kind_of(kind), home: Home::Elsewhere, is_writable, mentioned: 0 }
            }
            None => self.bind(word, bound),
        };
        if word.starts_with(['+', '^']) {
            variable.home = if self.scope.is_function { Home::Function } else { Home::Module };
        }
        (variable.is_writable, variable.mentioned) = (is_writable, self.tick());
        self.scope.variables.retain(|it| it.text != variable.text);
        self.scope.variables.push(variable);
    }
}

fn is_variable(word: &str) -> bool {
    word.chars().filter(char::is_ascii_alphabetic).count() == 1 && !is_symbol(word)
}

/// The variable that a path such as `+g()` starts with.
fn root_of(path: &str) -> &str {
    &path[..path.find(['.', '[', '(', '!']).unwrap_or(path.len())]
}

/// The variables that a tag names.
fn variables_in(words: &[String]) -> impl Iterator<Item = &str> {
    let roots = words.iter().filter_map(|word| Some(root_of(word.split_once('$')?.1)));
    roots.chain(Some(&words[0][..]).filter(|word| is_variable(word)))
}

fn kind_of(word: &str) -> char {
    word.chars().find(char::is_ascii_lowercase).expect("a variable has a letter")
}
