//! Every place where a project spells one string, and whether it means a vocabulary's value there.
//!
//! Sites and owners settle some. The others go with those that they *meet*: a string meets the one that it is compared
//! with, the key that it looks up, and the literal of the type that it has. What meets only the vocabulary's is the
//! vocabulary's, and what also meets another set's serves both.

mod company;
mod meetings;
mod members;
mod translations;
mod web;

use vocable_ir::*;
use vocable_semantics::{Vocabulary, VocabularyId};

pub use members::Member;

use self::web::{Tie, Web};
use crate::analysis::Analysis;
use crate::inventory::Inventory;
use crate::program::{At, Extent, Program};
use crate::trace::Tracer;
use crate::types::Typing;

#[derive(Clone)]
pub struct Spelling {
    pub mark: Mark,
    /// `None` in a document, or in a part of a string.
    pub at: Option<At>,
    pub form: Form,
    pub standing: Standing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A string, or a part of one.
    Text,
    /// The key of a literal or of a type, which may be put in quotes: `{ paid: 1 }`.
    Key,
    /// A key that is also a variable's name: `{ paid }`.
    Shorthand,
    /// What is read or assigned: `totals.paid`.
    Attribute,
    /// A name that cannot be put in quotes, such as a keyword argument's.
    Name,
    /// An expression that comes to the string: `"PAID".lower()`.
    Computed,
}

#[derive(Clone)]
pub enum Standing {
    /// It is in an owner or at a site, or meets one that is.
    Certain,
    /// The code around it is the vocabulary's by its names and its other strings. Only an inventory shows that.
    Likely,
    /// It is the vocabulary's, and this place has another use for it.
    Shared(Mark),
    Foreign,
    /// Nothing shows what it belongs to.
    Doubtful,
}

struct Search<'a> {
    analysis: &'a Analysis,
    program: &'a Program,
    inventory: Option<&'a Inventory>,
    vocabulary: &'a Vocabulary,
    text: Word,
    tracer: Tracer<'a>,
    typing: Typing<'a>,
    web: Web,
}

impl Analysis {
    /// `text` is a value, an alias or a retired value that `vocabulary` itself lists. Generated code and migrations are
    /// left out.
    pub fn spellings(&self, vocabulary: &Vocabulary, text: &str, inventory: Option<&Inventory>) -> Vec<Spelling> {
        let (program, text) = (&*self.program, word(text));
        let (tracer, typing, web) = (self.tracer().trusting(), Typing::exact(program), Web::default());
        let mut search = Search { analysis: self, program, inventory, vocabulary, text, tracer, typing, web };
        let (exact, longer) = search.strings();
        search.owners();
        search.sites();
        search.twins();
        for at in exact {
            search.node(at);
            search.meetings(at);
            search.company(at);
        }
        search.translations(&longer);
        longer.into_iter().for_each(|at| search.quoted_within(at));

        let mut found = search.web.settle();
        found.retain(|it| program.sources.find(&it.mark.document.path).is_none_or(|it| is_current(program, it)));
        found.order_by(|one, other| {
            (&one.mark.document.path, one.mark.span).cmp(&(&other.mark.document.path, other.mark.span))
        });
        found
    }
}

fn is_current(program: &Program, file: &File) -> bool {
    !file.is_generated && !program.sources.documents.is_history(file)
}

/// The nodes of the units that may hold `text`.
fn nodes_near<'p>(program: &'p Program, text: &str) -> impl Iterator<Item = At> + use<'p> {
    let mut units = program.holding(text, Mention::Anyhow);
    units.retain(|it| is_current(program, program.sources.file(*it)));
    program.load(&units);
    units.into_iter().flat_map(|unit| program.module(unit).ids().map(move |node| At { unit, node }))
}

/// How the string or key at `at` is written.
fn form(program: &Program, at: At) -> Form {
    let (module, source) = (program.module(at.unit), program.text(at));
    let holder = module.users(at.node).iter().map(|it| module.kind(*it)).find(|it| it.has_key(at.node));
    let Some(holder) = holder.filter(|_| !source.ends_with(['"', '\'', '`'])) else { return Form::Text };
    let (text, span) = (&program.sources.file(at.unit).text, program.node(at).span.range());
    let (before, after) = (text[..span.start].trim_end(), text[span.end..].trim_start());
    let has_quoted_keys = program.language(at.unit).traits().has_field_types;
    match holder {
        _ if !has_quoted_keys => Form::Name,
        Kind::Call(_) => Form::Name,
        Kind::Class(_) => Form::Key,
        _ if before.ends_with('.') => Form::Attribute,
        _ if after.starts_with([':', '(']) => Form::Key,
        Kind::Object(it) if it.defines => Form::Key,
        _ if (after.starts_with([',', '}']) || matches!(holder, Kind::Read { .. })) && !before.ends_with('(') => {
            Form::Shorthand
        }
        _ => Form::Name,
    }
}

impl Search<'_> {
    /// The nodes that are the string, and those that are a longer one which has it.
    fn strings(&self) -> (Vec<At>, Vec<At>) {
        let (program, mut exact, mut longer) = (self.program, Vec::new(), Vec::new());
        for at in nodes_near(program, &self.text) {
            let (Kind::Text(text) | Kind::Type(Type::Literal(text))) = *program.kind(at) else { continue };
            // A library's model has strings that the code does not spell.
            if text.contains(self.text.as_str()) && program.text(at).contains(self.text.as_str()) {
                if text == self.text { &mut exact } else { &mut longer }.push(at);
            }
        }
        (exact, longer)
    }

    fn node(&mut self, at: At) -> usize {
        self.web.node(self.program.mark(self.program.extent(at)), Some(at), form(self.program, at))
    }

    /// Whether a slot or an owner of `vocabulary` has the string for the same reason.
    fn is_ours(&self, vocabulary: VocabularyId) -> bool {
        let (other, home) = (&self.analysis.registry[vocabulary], self.vocabulary.id);
        other.decode(&self.text).map_or_else(|| other.values.iter().any(|it| it.home == home), |it| it.home == home)
    }

    /// Whether another string is the vocabulary's, or was.
    fn knows(&self, text: &str) -> bool {
        self.vocabulary.decode(text).is_some() || self.vocabulary.retired.iter().any(|it| it == text)
    }

    /// Ties a node to a slot or an owner of `vocabulary`, which stands at `place`.
    fn tie(&mut self, node: usize, vocabulary: VocabularyId, tie: Tie, place: Mark) {
        if self.is_ours(vocabulary) { self.web.claim(node, tie) } else { self.web.disown(node, place) }
    }

    fn owners(&mut self) {
        let (program, text) = (self.program, self.text);
        for owner in &self.analysis.owners {
            let is_history = owner.declared.is_some() && !program.sources.files.is_file(&owner.path);
            for member in owner.members.iter().flatten().filter(|it| it.text == text && !is_history) {
                let node = match (&member.mark, member.origin) {
                    (Some(mark), _) => self.web.node(mark.clone(), None, Form::Text),
                    (_, Some(at)) => self.node(at),
                    _ => continue,
                };
                self.tie(node, owner.vocabulary, Tie::Owner, self.web.mark(node));
            }
        }
        for vocabulary in &self.analysis.registry.vocabularies {
            for site in vocabulary.interpreters.iter().flat_map(|it| program.each_of(&it.site)) {
                let declared = program.declared(&site.path, &site.name).and_then(Result::ok);
                let members = declared.iter().flat_map(|it| it.readings.iter().flatten().flatten());
                let mut nodes = Vec::from_iter(
                    members.filter(|it| it.text == text).map(|it| self.web.node(it.place.clone(), None, Form::Text)),
                );
                for (at, _) in program.symbol(&site).unwrap_or_default() {
                    nodes.extend(self.named_by(at, false).into_iter().map(|it| self.node(it)));
                }
                nodes.into_iter().for_each(|it| self.tie(it, vocabulary.id, Tie::Site, self.web.mark(it)));
            }
        }
        for projection in &self.analysis.registry.projections {
            for (at, _) in projection.owners.iter().flat_map(|it| program.symbol(it).unwrap_or_default()) {
                for (vocabulary, is_result) in [(projection.from, false), (projection.to, true)] {
                    for origin in self.named_by(at, is_result) {
                        let node = self.node(origin);
                        self.tie(node, vocabulary, Tie::Site, self.web.mark(node));
                    }
                }
            }
        }
    }

    fn sites(&mut self) {
        let (program, sites, text) = (self.program, &self.analysis.sites, self.text);
        let written = sites.producers.iter().flat_map(|site| {
            site.origins.iter().filter(|it| it.0 == text).map(|it| (site.vocabulary, site.extent, it.1))
        });
        // A translation's key names each value, and spells none.
        // To be compared with a vocabulary that lacks the string is no use of it.
        let knows_it = |id| self.is_ours(id) || self.analysis.registry[id].decode(&text).is_some();
        let tests = Vec::from_iter(sites.interpreters.iter().filter(|it| knows_it(it.vocabulary)))
            .into_iter()
            .flat_map(|site| {
                let own =
                    site.names.iter().filter(|it| it.text == text && !(site.is_lookup && it.origin == site.extent));
                own.map(|it| (site.vocabulary, site.extent, it.origin))
            });
        for (vocabulary, site, origin) in written.chain(tests) {
            for node in self.spelt_at(origin) {
                self.tie(node, vocabulary, Tie::Site, program.mark(site));
            }
        }
        // `status.upper() == "PAID"`, or a column that holds members' names.
        for named in sites
            .interpreters
            .iter()
            .filter(|it| self.is_ours(it.vocabulary))
            .flat_map(|it| &it.names)
            .collect::<Vec<_>>()
        {
            if named.text != text && folded(&named.text) == folded(&text) && !self.knows(&named.text) {
                self.web.node(program.mark(named.origin), None, Form::Text);
            }
        }
    }

    /// A query or an address that may have the value: `status = 'paid'`, `?status=paid`.
    fn quoted_within(&mut self, at: At) {
        let (source, start) = (self.program.text(at), self.program.node(at).span.range().start);
        for (offset, _) in source.match_indices(self.text.as_str()) {
            let (before, after) = (&source[..offset], &source[offset + self.text.len()..]);
            let quote = before.chars().next_back().filter(|it| ['"', '\''].contains(it) && before.len() > 1);
            let is_quoted = quote.is_some_and(|it| after.trim_start_matches('\\').starts_with(it) && after.len() > 1);
            if is_quoted || before.ends_with('=') && after.starts_with(['&', '"', '\'', '`']) {
                let span = Span::from(start + offset..start + offset + self.text.len());
                self.web.node(self.program.mark(Extent { unit: at.unit, span }), None, Form::Text);
            }
        }
    }
}
