//! Which value of which vocabulary stands at one place of a file.

use vocable_ir::{Kind, Mark, Word, words_in};
use vocable_semantics::VocabularyId;

use crate::analysis::Analysis;
use crate::program::{At, Extent};
use crate::trace::{Atom, Context};

/// A string at a site or in an owner. It need not be one of the vocabulary's values.
#[derive(Clone, Copy, PartialEq)]
pub struct Meant {
    pub text: Word,
    pub vocabulary: VocabularyId,
}

impl Analysis {
    /// What the string, the key or the member at a byte of a file stands for.
    pub fn meant_at(&self, path: &str, offset: u32) -> Vec<Meant> {
        let mut found = self.spelt_at(path, offset);
        if found.is_empty() {
            found = self.member_named_at(path, offset).unwrap_or_default();
        }
        let mut distinct = Vec::new();
        found.into_iter().for_each(|it| distinct.extend((!distinct.contains(&it)).then_some(it)));
        distinct
    }

    fn spelt_at(&self, path: &str, offset: u32) -> Vec<Meant> {
        let (program, sites) = (&self.program, &self.sites);
        let file = program.sources.find(path).map(|it| it.id);
        // A query or a computed string may stand for several, so the text has to be right there.
        let has_it = |source: &str, start: u32, text: Word| {
            let around = |at: usize| (start + at as u32).saturating_sub(1)..=start + (at + text.len()) as u32;
            source.match_indices(text.as_str()).any(|it| around(it.0).contains(&offset))
        };
        let in_code = |extent: Extent, text| {
            let own = program.sources.file(extent.unit);
            Some(own.id) == file && has_it(&own.text[extent.span.range()], extent.span.start, text)
        };
        let in_document = |Mark { document, span }: &Mark, text| {
            *document.path == *path && has_it(&document.text[span.range()], span.start, text)
        };
        let written =
            sites.producers.iter().flat_map(|site| site.origins.iter().map(|it| (site.vocabulary, it.0, it.1)));
        let tested = sites
            .interpreters
            .iter()
            .flat_map(|site| site.names.iter().map(|it| (site.vocabulary, it.text, it.origin)));
        let undecided = sites
            .undecided
            .iter()
            .flat_map(|place| place.vocabularies.iter().flat_map(|id| place.texts.iter().map(|it| (*id, it.0, it.1))));
        let at_sites = written.chain(tested).chain(undecided).filter(|it| in_code(it.2, it.1)).map(|it| (it.0, it.1));
        let members = self.owners.iter().flat_map(|own| own.members.iter().flatten().map(|it| (own.vocabulary, it)));
        let in_owners = members.filter(|(_, it)| {
            it.origin.is_some_and(|at| in_code(program.extent(at), it.text))
                || it.mark.as_ref().is_some_and(|mark| in_document(mark, it.text))
        });
        let all = in_owners.map(|(id, it)| (id, it.text)).chain(at_sites);
        all.map(|(vocabulary, text)| Meant { text, vocabulary }).collect()
    }

    /// The `PAID` of `Status.PAID`, where it is used or defined.
    fn member_named_at(&self, path: &str, offset: u32) -> Option<Vec<Meant>> {
        let (program, file) = (&self.program, self.program.sources.find(path)?);
        let (start, name) = words_in(&file.text).find(|(at, word)| at + word.len() >= offset as usize)?;
        (start <= offset as usize).then_some(())?;
        let is_around =
            |at: At| program.sources.file(at.unit).id == file.id && program.node(at).span.range().contains(&start);
        let units = program.units_of(path, None).into_iter();
        let nodes = units.flat_map(|unit| program.module(unit).ids().map(move |node| At { unit, node }));
        let reads = nodes.filter(|it| {
            matches!(program.kind(*it), Kind::Read { .. } | Kind::Variable(_))
                && is_around(*it)
                && program.text(*it).ends_with(name)
        });
        let mut tracer = self.tracer().trusting();
        let mut origins = Vec::new();
        for read in reads {
            let values = tracer.aside(|it| it.eval(read, Context::SEALED));
            origins.extend(tracer.wire(&values).only().and_then(|it| match it {
                Atom::Text { origin, .. } => Some(origin),
                _ => None,
            }));
        }
        let is_defined_here = |origin: At| {
            program.sources.file(origin.unit).id == file.id
                && self.member_at(origin).is_some_and(|(holder, own)| own == name && is_around(holder))
        };
        let members = self.owners.iter().flat_map(|own| own.members.iter().flatten().map(|it| (own.vocabulary, it)));
        let named = members.filter(|it| it.1.origin.is_some_and(|at| origins.contains(&at) || is_defined_here(at)));
        Some(named.map(|(vocabulary, it)| Meant { text: it.text, vocabulary }).collect())
    }
}
