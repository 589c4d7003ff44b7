//! The files that define sets and are not code. None is listed or read until something asks.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use vocable_ir::*;
use vocable_semantics::{Globs, Registry, nearest};

use crate::parallel;

/// A folder of such a name may be history, whose code has each set as it once was.
pub const HISTORY: [&str; 3] = ["migrations", "_migrations", "alembic"];

/// Whether a file is one step in such a folder: it has a number, or a way up. The folder may as well hold live code,
/// such as importers from other products.
pub fn is_migration(path: &str, text: &str) -> bool {
    let mut below = path.split('/').skip_while(|it| !HISTORY.contains(it)).peekable();
    let is_numbered = |name: &str| {
        name.starts_with(|it: char| it.is_ascii_digit())
            || name.as_bytes().windows(3).any(|it| it.iter().all(u8::is_ascii_digit))
    };
    let ways_up = ["def upgrade(", " up(", ".up =", " up =", " up:", "migrations.Migration"];
    below.peek().is_some() && (below.any(is_numbered) || ways_up.iter().any(|it| text.contains(it)))
}

type Read = Result<Arc<dyn Schema>, String>;

pub struct Documents {
    files: Arc<dyn Files>,
    readers: &'static Readers,
    include: Option<Globs>,
    exclude: Globs,
    /// The paths of the generated SQL, which only repeats the registry.
    generated: Vec<String>,
    in_scan: OnceLock<Vec<String>>,
    /// By the paths that were read together.
    read: Mutex<FxHashMap<Vec<String>, Read>>,
}

/// What the scan's documents define.
#[derive(Default)]
pub struct Survey {
    /// Each with the path that a symbol would have, and its format.
    pub sets: Vec<(String, &'static str, Declared)>,
    pub unreadable: Vec<Unreadable>,
}

struct Scope {
    readers: &'static Readers,
    /// With a `/` at its end, unless it is the root.
    folder: String,
    exclude: Globs,
}

impl Selection for Scope {
    fn excludes(&self, path: &str) -> bool {
        let installed = || self.readers.languages.iter().flat_map(|it| it.conventions().installed);
        let is_installed = |inner: &str| inner.split('/').any(|part| installed().any(|it| *it == part));
        let is_outside =
            path.strip_prefix(&self.folder).map_or(!self.folder.starts_with(&format!("{path}/")), is_installed);
        // A folder of migrations is excluded to keep its code out of the scan, and not what the code comes to.
        let outer = path.split('/').take_while(|it| !HISTORY.contains(it)).collect::<Vec<_>>().join("/");
        is_outside || !outer.is_empty() && self.exclude.matches(&outer)
    }

    fn wants(&self, path: &str) -> bool {
        self.readers.sources.iter().any(|it| it.takes(path))
    }

    fn key(&self) -> String {
        format!("documents {:?}", (&self.folder, self.exclude.written()))
    }
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |it| it.0)
}

impl Documents {
    pub(super) fn new(files: Arc<dyn Files>, readers: &'static Readers, registry: &Registry) -> Self {
        let (include, exclude) = (registry.scan.include.clone(), registry.scan.exclude.clone());
        let sql = registry.targets.iter().filter(|it| it.language == vocable_semantics::Language::Sql);
        let generated = sql.map(|it| it.path.clone()).collect();
        Self { files, readers, include, exclude, generated, in_scan: OnceLock::new(), read: Mutex::default() }
    }

    fn source(&self, path: &str) -> Option<&'static dyn OwnerSource> {
        self.readers.sources.iter().copied().find(|it| it.takes(path))
    }

    fn list(&self, folder: &str, exclude: Globs) -> (Vec<String>, Vec<Unreadable>) {
        let folder = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let listing = self.files.list(Arc::new(Scope { readers: self.readers, folder, exclude }));
        let mut paths: Vec<String> = listing.files.into_iter().map(|it| it.path).collect();
        paths.order_by(Ord::cmp);
        (paths, [listing.closed, listing.broken, listing.absent].concat())
    }

    /// Those below a folder, whether or not the scan covers it.
    pub fn under(&self, folder: &str) -> Result<Vec<String>, String> {
        let (paths, unreadable) = self.list(folder, Globs::default());
        unreadable.first().map_or(Ok(paths), |it| Err(format!("cannot read `{}`: {}", it.path, it.cause)))
    }

    /// Those that the scan covers, apart from tests' data and generated SQL.
    pub fn in_scan(&self) -> &[String] {
        self.in_scan.get_or_init(|| {
            let is_test = |path: &str| self.readers.languages.iter().any(|it| it.is_test(path));
            let mut paths = self.list("", self.exclude.clone()).0;
            paths.retain(|path| self.include.as_ref().is_none_or(|it| it.matches(path)) && !is_test(path));
            paths.retain(|path| !self.generated.contains(path));
            paths
        })
    }

    /// Whether a file of code is a migration.
    pub fn is_history(&self, file: &File) -> bool {
        let is_revision =
            |it: &dyn OwnerSource| matches!(it.company(&file.path), Company::History(_)) && it.may_define(&file.text);
        is_migration(&file.path, &file.text) || self.source(&file.path).is_some_and(is_revision)
    }

    pub fn open(&self, path: &str) -> Result<Document, String> {
        match self.files.text(path.as_ref()) {
            Ok(text) if text.len() > MAX_PARSED_BYTES => Err(format!("`{path}` is past the limit of 8 MiB")),
            Ok(text) => Ok(Document { path: path.into(), text }),
            Err(error) => Err(format!("cannot read `{path}`: {error}")),
        }
    }

    /// What some files of one format define together.
    pub fn schema(&self, paths: &[String]) -> Read {
        let lock = || self.read.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().get(paths).cloned();
        known.unwrap_or_else(|| {
            let source = paths.first().and_then(|it| self.source(it)).ok_or("no format reads it")?;
            let documents: Result<Vec<Document>, String> = paths.iter().map(|it| self.open(it)).collect();
            let read = documents.and_then(|it| stack::with_room(|| source.read(&it))).map(Arc::from);
            lock().entry(paths.to_vec()).or_insert(read).clone()
        })
    }

    /// The files that are read together, by format and by the path of the file or folder.
    fn groups<'p>(&self, paths: &'p [String]) -> BTreeMap<(&'p str, &'static str), Vec<String>> {
        let mut groups: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for (path, source) in paths.iter().filter_map(|it| Some((it, self.source(it)?))) {
            let home = match source.company(path) {
                Company::None => path,
                Company::Folder => folder_of(path),
                Company::History(folder) => folder,
            };
            groups.entry((home, source.name())).or_default().push(path.clone());
        }
        groups
    }

    /// Whether a symbol with this path is in a document or a folder of them, given that it is no scanned code.
    pub(crate) fn covers(&self, path: &str) -> bool {
        self.source(path).is_some() || self.files.kind(path.as_ref()) == Some(PathKind::Folder)
    }

    /// The files that the path of a symbol stands for.
    fn meant_by(&self, path: &str) -> Result<Vec<String>, String> {
        let is_history =
            |path: &str| self.source(path).is_some_and(|it| matches!(it.company(path), Company::History(_)));
        match self
            .source(path)
            .filter(|_| self.files.kind(path.as_ref()) != Some(PathKind::Folder))
            .map(|it| it.company(path))
        {
            Some(_) if !self.files.exists(path) => Err(format!("`{path}` does not exist")),
            Some(Company::None) => Ok(vec![path.to_owned()]),
            Some(Company::History(folder)) => {
                Err(format!("`{path}` is one migration, and so only history; name its folder, `{folder}`"))
            }
            Some(Company::Folder) => {
                let (folder, format) = (folder_of(path), self.source(path).map(OwnerSource::name));
                let mut others = self.under(folder)?;
                others.retain(|it| {
                    it != path && folder_of(it) == folder && self.source(it).map(OwnerSource::name) == format
                });
                Ok([vec![path.to_owned()], others].concat())
            }
            None => {
                let paths = self.under(path)?;
                let mut histories = self.groups(&paths);
                histories.retain(|_, paths| is_history(&paths[0]));
                // What lies in a folder below a history, such as `archive`, is no part of it.
                if let Some((_, own)) = histories.iter().find(|it| it.0.0 == path) {
                    return Ok(own.clone());
                }
                let mut loose = paths.clone();
                // A schema may be split among files, with no order but that of their names.
                loose.retain(|it| it.ends_with(".sql"));
                match Vec::from_iter(&histories)[..] {
                    [] if loose.is_empty() => Err(format!("`{path}` is a folder, and has no migrations")),
                    [] => Ok(loose),
                    [(_, only)] => Ok(only.clone()),
                    [(one, _), (other, _), ..] => {
                        Err(format!("`{path}` has several histories; name one, such as `{}` or `{}`", one.0, other.0))
                    }
                }
            }
        }
    }

    /// The set that a symbol names, or why there is none.
    pub fn find(&self, path: &str, selector: &str) -> Result<Declared, String> {
        let schema = self.schema(&self.meant_by(path)?)?;
        schema.find(selector).ok_or_else(|| {
            let sets = schema.sets();
            let hint = nearest(selector, sets.iter().map(|it| it.selector.as_str()))
                .map(|near| format!("; did you mean `{near}`?"));
            format!("`{path}` defines no `{selector}`{}", hint.unwrap_or_default())
        })
    }

    /// The sets that a symbol with this path could name.
    pub fn sets(&self, path: &str) -> Vec<Declared> {
        self.meant_by(path).and_then(|it| self.schema(&it)).map(|it| it.sets()).unwrap_or_default()
    }

    /// Whether a symbol names something, or its files are there and cannot be read.
    pub fn may_have(&self, path: &str, selector: &str) -> bool {
        let paths = self.meant_by(path);
        paths.map_or(self.files.is_file(path), |it| self.schema(&it).ok().is_none_or(|it| it.find(selector).is_some()))
    }

    pub fn survey(&self) -> Survey {
        let groups = Vec::from_iter(self.groups(self.in_scan()));
        let one = |((home, format), paths): &((&str, &'static str), Vec<String>)| {
            let (source, mut found) = (self.source(&paths[0]), Survey::default());
            let may_define = |path: &String| {
                source.zip(self.files.text(path.as_ref()).ok()).is_some_and(|(it, text)| it.may_define(&text))
            };
            let is_history = source.is_some_and(|it| matches!(it.company(&paths[0]), Company::History(_)));
            match paths.iter().any(may_define).then(|| self.schema(paths)) {
                Some(Ok(schema)) => found.sets.extend(schema.sets().into_iter().map(|set| {
                    (if is_history { (*home).to_owned() } else { set.place.document.path.to_string() }, *format, set)
                })),
                Some(Err(cause)) => found.unreadable.push(Unreadable { path: (*home).to_owned(), cause }),
                None => {}
            }
            found
        };
        let (sets, unreadable): (Vec<_>, Vec<_>) =
            parallel::map(&groups, one).into_iter().map(|it| (it.sets, it.unreadable)).unzip();
        Survey { sets: sets.concat(), unreadable: unreadable.concat() }
    }
}
