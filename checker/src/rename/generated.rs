//! Follows a vocabulary's new name into the code that uses its bindings: `OrderStatus`, `parse_order_status`, and
//! Rust's macros.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;
use vocable_ir::{Document, File, Inserted, words_in};
use vocable_semantics::Registry;

use super::names::{respellings, whole};
use super::{Plan, leftovers};
use crate::edit::Edit;
use crate::evidence::Evidence;
use crate::failure::Failure;

/// What a macro is given after any path: `step`, in `#[owner("semantics.yaml", step)]`.
static MACRO: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:#\[(?:\w+::)?(?:owner|interpreter)|semantics!)\s*\((?:\s*"[^"]*")?([^)]*)\)"#)
        .expect("the pattern is valid")
});

/// Each generated file's text, with that of the `semantics!` macro.
fn generated(registry: &Registry) -> Vec<String> {
    let files = vocable_generator::files(registry).into_iter().flatten().map(|it| it.1);
    files.chain(vocable_generator::expansion(registry, true)).collect()
}

/// The names that only the old bindings have, each with the one that takes its place.
fn renamed(before: &Registry, after: &Registry, old: &str, new: &str) -> BTreeMap<String, String> {
    let texts = [before, after].map(generated);
    let [was, is] =
        texts.each_ref().map(|all| all.iter().flat_map(|it| words_in(it)).map(|it| it.1).inserted::<BTreeSet<_>>());
    let successor = |name: &str| {
        let mut candidates =
            respellings(old, new).filter(|it| name.contains(&it.0)).map(|it| name.replacen(&it.0, &it.1, 1));
        Some((name.to_owned(), candidates.find(|it| is.contains(it.as_str()) && !was.contains(it.as_str()))?))
    };
    was.iter().filter_map(|it| successor(it)).collect()
}

impl Plan {
    pub(super) fn generated_names(
        &mut self,
        evidence: &Evidence,
        after: &Registry,
        old: &str,
        new: &str,
    ) -> Result<(), Failure> {
        let (names, sources) = (renamed(&evidence.registry, after, old, new), &evidence.program.sources);
        let mut used = BTreeSet::new();
        for file in sources.scanned().filter(|it| !it.is_generated) {
            for (name, successor) in names.iter().filter(|it| file.text.contains(it.0)) {
                if self.generated_name(evidence, file, name, successor)? {
                    used.insert(name.as_str());
                }
            }
        }
        let is_target = |path: &str| evidence.registry.targets.iter().any(|it| it.path == path);
        let is_code = |path: &str| vocable_ir::language_of(sources.readers.languages, path).is_some();
        let unread = leftovers::holding(&*sources.files, &Vec::from_iter(used.iter().copied()));
        for document in
            unread.iter().filter(|it| sources.find(&it.path).is_none() && is_code(&it.path) && !is_target(&it.path))
        {
            for range in used.iter().flat_map(|it| whole(&document.text, it)) {
                self.leave(&document.mark(range), "its file is outside the scan");
            }
        }
        Ok(())
    }

    /// Renames a word throughout a file in which it only ever means what is generated, and says whether it did.
    fn generated_name(
        &mut self,
        evidence: &Evidence,
        file: &File,
        name: &str,
        successor: &str,
    ) -> Result<bool, Failure> {
        let (uses, document) =
            (evidence.uses_of_name(file, name), Document { path: file.path.clone(), text: file.text.clone() });
        if uses.generated.is_empty() {
            return Ok(false);
        }
        if let Some(taken) =
            whole(&file.text, successor).next().filter(|_| evidence.uses_of_name(file, successor).is_bound())
        {
            return Err(Failure::Unsafe {
                cause: format!("`{successor}` is taken, at {}", document.mark(taken).shown()),
            });
        }
        for range in whole(&file.text, name) {
            let (mark, span) = (document.mark(range.clone()), range.into());
            let is_among = |spans: &[vocable_ir::Span]| spans.iter().any(|it| it.contains(span));
            match () {
                () if is_among(&uses.strings) => {
                    self.leave(&mark, format!("this string may name what is now `{successor}`"))
                }
                () if !uses.others.is_empty() && !is_among(&uses.generated) => {}
                () => self.take(&*evidence.program.sources.files, &mark, Edit::within(&mark, 0..name.len(), successor)),
            }
        }
        Ok(true)
    }

    pub(super) fn macros(&mut self, evidence: &Evidence, old: &str, new: &str) {
        let sources = &evidence.program.sources;
        for file in sources.scanned().filter(|it| !it.is_generated && it.path.ends_with(".rs")) {
            let document = Document { path: file.path.clone(), text: file.text.clone() };
            for given in MACRO.captures_iter(&file.text).filter_map(|it| it.get(1)) {
                let mark = document.mark(given.range());
                whole(given.as_str(), old)
                    .for_each(|it| self.take(&*sources.files, &mark, Edit::within(&mark, it, new)));
            }
        }
    }
}
