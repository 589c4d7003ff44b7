//! All that is known of one revision under one registry.

use std::sync::Arc;

use vocable_ir::FileId;
use vocable_semantics::Registry;

use crate::owners::{self, Owner};
use crate::program::{At, Program};
use crate::sites::{self, Sites};
use crate::slots::Slots;
use crate::sources::UnitId;
use crate::trace::{Origins, Tracer};

/// It borrows nothing, and later revisions leave it as it is.
pub struct Analysis {
    pub registry: Arc<Registry>,
    pub program: Arc<Program>,
    pub slots: Slots,
    pub owners: Vec<Owner>,
    pub sites: Sites,
    pub(crate) origins: Origins,
}

impl Analysis {
    /// One program may be analysed under several registries, whichever of them chose its files.
    pub fn of(program: Arc<Program>, registry: Arc<Registry>) -> Self {
        Self::within(program, registry, None)
    }

    /// Finds most of the sites in some files, at a fraction of the cost. It proves nothing.
    pub fn of_files(program: Arc<Program>, registry: Arc<Registry>, files: &[FileId]) -> Self {
        let tops = Vec::from_iter(files.iter().map(|it| program.sources.top_of(*it)));
        Self::within(program, registry, Some(&tops))
    }

    fn within(program: Arc<Program>, registry: Arc<Registry>, tops: Option<&[UnitId]>) -> Self {
        let slots = Slots::new(registry.clone(), program.clone());
        let (owners, origins) = owners::read(&slots);
        let sites = sites::find(&slots, &origins, tops);
        Self { registry, program, slots, owners, sites, origins }
    }

    /// Whether the string at `origin` is one of an owner's members.
    pub fn is_owned(&self, origin: At) -> bool {
        self.origins.is_owned(origin)
    }

    pub(crate) fn tracer(&self) -> Tracer<'_> {
        Tracer::new(&self.slots, &self.origins)
    }
}
