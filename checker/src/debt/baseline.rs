//! The findings that are accepted as debt, in a file beside the registry. An entry has no line
//! number, so it survives edits around it.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use vocable_ir::{Files, Inserted};

use crate::edit::Revision;
use crate::failure::Failure;
use crate::files::as_typed;
use crate::finding::{Finding, Quoter};

pub const FILE_NAME: &str = "semantics.baseline.json";
const SCHEMA_VERSION: u32 = 1;

/// What the findings of one entry have in common.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Debt {
    pub path: String,
    pub symbol: Option<String>,
    pub rule: String,
    pub vocabulary: Option<String>,
    pub value: Option<String>,
}

impl Debt {
    pub fn of(finding: &Finding) -> Self {
        let Finding { symbol, vocabulary, value, .. } = finding.clone();
        Self { path: finding.spot.path.clone(), symbol, rule: finding.rule.name().to_owned(), vocabulary, value }
    }

    pub fn place(&self) -> String {
        self.symbol.as_ref().map_or(self.path.clone(), |symbol| format!("{}::{symbol}", self.path))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    rule: String,
    vocabulary: Option<String>,
    value: Option<String>,
    path: String,
    symbol: Option<String>,
    count: NonZeroUsize,
}

#[derive(Deserialize)]
struct Header {
    schema_version: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written<T> {
    #[serde(rename = "schema_version")]
    _version: u32,
    findings: Vec<T>,
}

pub struct Baseline {
    pub file: PathBuf,
    /// How many findings each entry accepts, and its line in the file.
    pub entries: BTreeMap<Debt, (usize, usize)>,
}

impl Baseline {
    /// An empty one if there is no file.
    pub fn beside(files: &dyn Files, registry: &Path) -> Result<Self, Failure> {
        let file = registry.with_file_name(FILE_NAME);
        match files.bytes(&as_typed(&file)) {
            Ok(bytes) => Self::parse(file, &encoding_rs::UTF_8.decode(&bytes).0),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self { file, entries: BTreeMap::new() }),
            Err(error) => Err(Failure::Baseline { file, cause: error.to_string() }),
        }
    }

    fn parse(file: PathBuf, text: &str) -> Result<Self, Failure> {
        let invalid = |cause: String| Failure::Baseline { file: file.clone(), cause };
        let Header { schema_version } = serde_json::from_str(text).map_err(|error| invalid(error.to_string()))?;
        if schema_version != SCHEMA_VERSION {
            return Err(invalid(format!(
                "its `schema_version` is {schema_version}, and this release reads {SCHEMA_VERSION}"
            )));
        }
        let written: Written<Entry> = serde_json::from_str(text).map_err(|error| invalid(error.to_string()))?;
        let raw: Written<&RawValue> = serde_json::from_str(text).map_err(|error| invalid(error.to_string()))?;
        let (mut entries, mut line, mut counted) = (BTreeMap::new(), 1, 0);
        for (Entry { rule, vocabulary, value, path, symbol, count }, raw) in
            written.findings.into_iter().zip(raw.findings)
        {
            let offset = raw.get().as_ptr().addr() - text.as_ptr().addr();
            line += text[std::mem::replace(&mut counted, offset)..offset].matches('\n').count();
            let (total, _): &mut (usize, _) =
                entries.entry(Debt { path, symbol, rule, vocabulary, value }).or_insert((0, line));
            *total = total.saturating_add(count.get());
        }
        Ok(Self { file, entries })
    }

    /// The same file, with entries for `findings` alone. Of those that are alike, `accepted` says how many.
    pub fn accepting(&self, findings: &[Finding], accepted: impl Fn(&Debt, usize) -> usize) -> Self {
        let mut counts: BTreeMap<Debt, usize> = BTreeMap::new();
        findings.iter().for_each(|finding| *counts.entry(Debt::of(finding)).or_default() += 1);
        let kept =
            counts.into_iter().map(|(debt, count)| (accepted(&debt, count), debt)).filter(|(count, _)| *count > 0);
        Self {
            file: self.file.clone(),
            entries: kept.zip(4..).map(|((count, debt), line)| (debt, (count, line))).inserted(),
        }
    }

    /// The same file, with each entry under the debt that `change` makes of it.
    pub fn mapped(&self, change: impl Fn(&Debt) -> Debt) -> Self {
        let mut entries = BTreeMap::<Debt, (usize, usize)>::new();
        for (debt, (count, line)) in &self.entries {
            entries.entry(change(debt)).or_insert((0, *line)).0 += count;
        }
        Self { file: self.file.clone(), entries }
    }

    /// Puts it in place of `stored`, unless the two have the same entries.
    pub fn put(&self, stored: &Self, revision: &mut Revision) -> Result<(), Failure> {
        let counts = |it: &'_ Self| Vec::from_iter(it.entries.iter().map(|(debt, it)| (debt.clone(), it.0)));
        let path = Quoter::of(revision.files()).path(&self.file);
        if counts(self) == counts(stored) { Ok(()) } else { revision.set(&path, &self.text()) }
    }

    pub fn write(&self) -> Result<(), Failure> {
        let written = crate::replace::draft(&self.file, self.text())
            .and_then(|draft| draft.persist(&self.file).map_err(|it| it.error));
        written.map(drop).map_err(|cause| Failure::Write { path: self.file.display().to_string(), cause })
    }

    /// Each entry has a line of its own, so that changes merge.
    pub fn text(&self) -> String {
        let entry = |(debt, (count, _)): (&Debt, &(usize, usize))| {
            let Debt { path, symbol, rule, vocabulary, value } = debt.clone();
            let entry = Entry { rule, vocabulary, value, path, symbol, count: NonZeroUsize::new(*count)? };
            Some(format!("\n    {}", serde_json::to_string(&entry).ok()?))
        };
        let entries: Vec<String> = self.entries.iter().filter_map(entry).collect();
        format!("{{\n  \"schema_version\": {SCHEMA_VERSION},\n  \"findings\": [{}\n  ]\n}}\n", entries.join(","))
    }
}
