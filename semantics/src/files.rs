//! Reads a registry file and everything that it includes.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::decode::{Decode, Text, items};
use crate::problem::{Location, Problems};
use crate::settings::Tree;
use crate::{limit, written, yaml};

const FORMAT: usize = 1;
const BUILT_IN: [(&str, &str); 1] = [("agent", include_str!("../agent.yaml"))];

/// Where a registry's files come from.
#[doc(hidden)]
pub trait Reader {
    /// The same for all paths to one file.
    fn identity(&self, path: &Path) -> io::Result<PathBuf>;

    /// The whole file, or enough of it to show that it is too large.
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>>;
}

pub(crate) struct Disk;

impl Reader for Disk {
    fn identity(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path)
    }

    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        // Opening a pipe would wait for a writer.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut bytes = Vec::new();
        fs::File::open(path)?.take(limit::FILE_BYTES.most as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// The files in the order they are first named. One that is named again is read once, so a
/// diamond or a cycle of includes is harmless.
pub(crate) fn read(
    reader: &dyn Reader,
    path: &Path,
    settings: &mut Tree,
    problems: &mut Problems,
) -> Vec<(PathBuf, written::File)> {
    let mut files = Vec::new();
    let mut seen = HashSet::new();
    let mut waiting: Vec<(PathBuf, Option<Location>)> = vec![(path.to_owned(), None)];
    while let Some((path, included_at)) = waiting.pop() {
        if !seen.insert(reader.identity(&path).unwrap_or_else(|_| path.clone())) {
            continue;
        }
        let Some(file) = read_one(reader, &path, included_at, settings, problems) else { continue };
        let folder = path.parent().unwrap_or(Path::new(""));
        let included = items(&file.include).iter().rev();
        let included = included.take_while(|name| problems.spend(limit::INCLUDES, 1, &name.at).is_some());
        waiting.extend(included.map(|name| (folder.join(&name.value), Some(name.at.clone()))));
        files.push((path, file));
    }
    files
}

/// The built-in registries of these names, once each.
pub(crate) fn built_in<'a>(names: impl Iterator<Item = &'a Text>, problems: &mut Problems) -> Vec<written::File> {
    let known = BUILT_IN.map(|(name, _)| name);
    let used: Vec<usize> = names.filter_map(|name| problems.position(name, "built-in registry", &known)).collect();
    let decode = |(name, text)| {
        let root = yaml::parse(&Location::start_of_built_in(name).file, text, problems)?;
        let mut file = written::File::decode(&root, problems)?;
        for (name, vocabulary) in file.vocabularies.iter_mut().flat_map(|named| &mut named.0) {
            vocabulary.external = Some(Text { value: "The runtime writes it.".to_owned(), at: name.at.clone() });
        }
        Some(file)
    };
    (0..BUILT_IN.len())
        .filter(|position| used.contains(position))
        .map(|position| BUILT_IN[position])
        .filter_map(decode)
        .collect()
}

fn read_one(
    reader: &dyn Reader,
    path: &Path,
    included_at: Option<Location>,
    settings: &mut Tree,
    problems: &mut Problems,
) -> Option<written::File> {
    let is_root = included_at.is_none();
    let text = text_of(reader, path, &included_at.unwrap_or_else(|| Location::start_of(path)), problems)?;
    let root = yaml::parse(path, &text, problems)?;
    match root.get("version") {
        // A newer format may have any keys, so nothing else is said of the file.
        Some(node) => match usize::decode(node, problems) {
            Some(FORMAT) | None => {}
            Some(version) => {
                let message = format!("this release reads registry version {FORMAT}, not {version}");
                let help = if version > FORMAT { "upgrade Vocable" } else { "write `version: 1`" };
                problems.advise(&node.at, message, help);
                return None;
            }
        },
        None if is_root => {
            problems.advise(&root.at, "the registry has no `version`", "start it with `version: 1`");
        }
        None => {}
    }
    settings.absorb(&root);
    written::File::decode(&root, problems)
}

/// `at` is where the file is named.
fn text_of(reader: &dyn Reader, path: &Path, at: &Location, problems: &mut Problems) -> Option<String> {
    problems.spend(limit::FILE_BYTES, 0, at)?;
    let bytes = match reader.bytes(path) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
            problems.spend(limit::FILE_BYTES, limit::FILE_BYTES.most + 1, at);
            return None;
        }
        Err(error) => {
            problems.add(at, format!("cannot read `{}`: {error}", path.display()));
            return None;
        }
    };
    problems.spend(limit::FILE_BYTES, bytes.len(), at)?;
    let text = String::from_utf8(bytes).map_err(|error| {
        let valid = String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
        problems.advise(&Location::after(path, &valid), "this is not UTF-8", "save the file as UTF-8");
    });
    text.ok()
}
