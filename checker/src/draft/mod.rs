//! Drafts a registry's entries from the code, for `vocable init` and `vocable add`.

mod insert;
mod owners;
mod scan;
mod slots;
mod trial;
mod yaml;

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use vocable_analysis::Analysis;
use vocable_analysis::inventory::{Inventory, Name, Seen, Twin};
use vocable_analysis::program::Program;
use vocable_ir::{Files, Inserted, Order};
use vocable_semantics::Registry;

pub use yaml::{Draft, Entry};

use self::owners::Candidate;
use crate::evidence::Evidence;
use crate::failure::Failure;
use crate::files::{Overlay, load_registry};

/// A longer set is a catalogue, such as routes or locales.
const MAX_VALUES: usize = 48;
const MAX_TRIALS: usize = 4;

impl Draft {
    /// One that only says what to scan.
    pub fn of(files: &Arc<dyn Files>) -> Result<Self, Failure> {
        Ok(Self { exclude: scan::strays(&**files, &Self::default().registry(files)?.scan), ..Self::default() })
    }

    /// The registry that the draft's text gives.
    pub fn registry(&self, files: &Arc<dyn Files>) -> Result<Arc<Registry>, Failure> {
        let file = files.root().join("<draft>.yaml");
        Ok(Arc::new(load_registry(&Overlay::new(files.clone()).with(&file, self.text()), &file)?))
    }

    /// Adds the vocabularies that are stored or cross a language, as far as their check bears them out.
    pub fn fill(&mut self, program: &Arc<Program>, inventory: &Inventory) -> Result<(), Failure> {
        let mut all = owners::candidates(program, inventory);
        all.retain(|it| (it.stored.is_some() || it.crosses(&inventory.sets)) && it.owners.values.len() <= MAX_VALUES);
        all.order_by_key(|it| it.stored.is_none());
        self.propose(program, inventory, &all);
        // A slot may get other places once a vocabulary is dropped, so what is left is tried again.
        let mut trial = self.tried_on(program)?;
        for _ in 1..MAX_TRIALS {
            let before = self.text();
            self.narrow(&trial);
            self.noisy.extend(
                self.entries
                    .iter()
                    .filter(|it| it.is_noisy && it.stored.is_some())
                    .filter_map(|it| it.owners.first().cloned()),
            );
            self.entries.retain(|it| !it.owners.is_empty() && !it.is_noisy);
            if self.text() == before {
                break;
            }
            trial = self.tried_on(program)?;
        }
        self.measure(&trial);
        self.entries.order_by(|one, other| one.stem.cmp(&other.stem));
        self.number(BTreeSet::new());
        Ok(())
    }

    /// The entry for the set at this position and its twins, with a name that `registry` lacks.
    pub fn entry(
        program: &Arc<Program>,
        inventory: &Inventory,
        set: usize,
        registry: &Registry,
    ) -> Result<Entry, Failure> {
        let own = inventory.sets[set].source.filter(|_| inventory.sets[set].is_alias).unwrap_or(set);
        let known = owners::candidates(program, inventory).into_iter().find(|it| it.owners.sets.contains(&own));
        let candidate =
            known.unwrap_or_else(|| Candidate { owners: Twin::of(&inventory.sets, vec![set]), stored: None });
        let mut draft = Self::default();
        draft.propose(program, inventory, &[candidate]);
        draft.entries[0]
            .owners
            .retain(|it| registry.vocabularies.iter().flat_map(|it| &it.owners).all(|own| own.to_string() != *it));
        draft.narrow(&draft.tried_on(program)?);
        draft.measure(&draft.tried_on(program)?);
        draft.number(registry.names().map(str::to_owned).inserted());
        Ok(draft.entries.remove(0))
    }

    fn propose(&mut self, program: &Program, inventory: &Inventory, candidates: &[Candidate]) {
        let (index, mut claimed) = (slots::Index::new(program, &inventory.sightings), Vec::new());
        let writes = inventory.sightings.iter().filter(|it| it.how == Seen::Written);
        let given: FxHashSet<_> = writes.flat_map(|it| it.texts.iter().map(|it| it.1)).collect();
        for Candidate { owners, stored } in candidates {
            let mut slots = index.slots(&inventory.sets, owners);
            slots.retain(|slot| !claimed.iter().any(|other| slot.overlaps(other)));
            claimed.extend(slots.iter().cloned());
            // `provider` says too little of one model's field, where `account_provider` says enough.
            let (name, first) = (owners.name(&inventory.sets), &inventory.sets[owners.sets[0]]);
            let is_vague = name.is_common() || name.word_count() == 1 && owners.sets.len() == 1;
            let name = if is_vague { Name::of(&first.symbol) } else { name }
                .snake()
                .replace(|it: char| !it.is_ascii_alphanumeric(), "_");
            let members = owners.sets.iter().flat_map(|it| &inventory.sets[*it].values);
            self.entries.push(Entry {
                stem: if name.starts_with(char::is_alphabetic) { name } else { format!("set_{name}") },
                values: owners.values.iter().map(|it| it.as_str()).collect(),
                drift: owners.differences.iter().map(|it| it.as_str()).collect(),
                owners: owners::symbols(&inventory.sets, owners),
                stored: stored
                    .as_ref()
                    .map(|it| (it.values.iter().map(|it| it.as_str()).collect(), owners::symbols(&inventory.sets, it))),
                slots,
                given: members
                    .filter(|it| it.1.is_some_and(|at| given.contains(&at)))
                    .map(|it| it.0.as_str())
                    .collect(),
                ..Entry::default()
            });
        }
        self.number(BTreeSet::new());
    }

    fn tried_on(&self, program: &Arc<Program>) -> Result<Evidence, Failure> {
        Ok(Evidence::new(Analysis::of(program.clone(), self.registry(&program.sources.files)?), Vec::new()))
    }

    /// Tells apart the vocabularies that would have one name, or one of `names`.
    fn number(&mut self, mut names: BTreeSet<String>) {
        for Entry { name, stem, .. } in &mut self.entries {
            let mut numbered = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
            *name = numbered.find(|name| names.insert(name.clone())).unwrap_or_default();
        }
    }
}
