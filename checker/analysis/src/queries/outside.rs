//! The strings that look like a vocabulary's values, and that none of its sites or owners accounts for.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;
use vocable_ir::*;
use vocable_semantics::Vocabulary;

use crate::analysis::Analysis;
use crate::program::{At, Extent};

/// The values that one function or constant spells on its own.
pub struct Lookalike {
    /// The first of them.
    pub extent: Extent,
    pub texts: IndexSet<Word>,
}

impl Analysis {
    /// One word alone counts if it is made of several, or if its line names a field that is one of the slots.
    pub fn lookalikes(&self, vocabulary: &Vocabulary) -> Vec<Lookalike> {
        let (program, sites) = (&*self.program, &self.sites);
        let written = sites.producers.iter().flat_map(|it| it.values.iter().map(|it| it.origin).chain([it.extent]));
        let named = sites.interpreters.iter().flat_map(|it| &it.names).map(|it| it.origin);
        let owners = self.owners.iter().flat_map(|it| &it.definitions).map(|it| program.extent(it.0));
        let (known, owners): (FxHashSet<Extent>, Vec<Extent>) = (written.chain(named).collect(), owners.collect());
        let fields = self.slots.fields.iter().filter(|it| it.1.iter().any(|it| it.carried.vocabulary == vocabulary.id));
        let fields: Vec<&str> = fields.map(|it| it.0.as_str()).collect();

        let values: Vec<Word> = vocabulary.values.iter().flat_map(|it| it.spellings()).map(word).collect();
        let firsts = values.iter().filter_map(|it| words_in(it).next());
        let mut units: Vec<_> = firsts.flat_map(|it| program.mentioning(it.1, Mention::Anyhow)).collect();
        units.sort();
        units.dedup();
        program.load(&units);
        let mut groups = IndexMap::<_, (Lookalike, bool)>::new();
        for at in units.into_iter().flat_map(|unit| program.module(unit).ids().map(move |node| At { unit, node })) {
            let (Kind::Text(text) | Kind::Type(Type::Literal(text))) = *program.kind(at) else { continue };
            let (module, extent, file) = (program.module(at.unit), program.extent(at), program.sources.file(at.unit));
            let is_name =
                |user: &NodeId| module.kind(*user).has_key(at.node) && !matches!(module.kind(*user), Kind::Object(_));
            if !values.contains(&text)
                || !file.is_checked()
                || known.contains(&extent)
                || self.is_owned(at)
                || owners.iter().any(|it| it.contains(extent))
                || module.users(at.node).iter().any(is_name)
            {
                continue;
            }
            let before = file.text[..extent.span.range().start].rsplit('\n').next().unwrap_or_default();
            let is_quoted = program.text(at).starts_with(['"', '\'', '`']);
            let is_telling = is_quoted && (text.contains(['_', '-']) || fields.iter().any(|it| before.contains(it)));
            let group = groups.entry((at.unit, program.symbol_at(extent)));
            let (group, stands_alone) = group.or_insert((Lookalike { extent, texts: IndexSet::new() }, false));
            group.texts.insert(text);
            *stands_alone |= is_telling;
        }
        groups.into_values().filter(|(it, stands_alone)| *stands_alone || it.texts.len() > 1).map(|it| it.0).collect()
    }
}
