//! The modules that code reaches with no path to them: Prisma's generated client, and what Nuxt imports on its own.

use std::sync::LazyLock;

use heck::{ToKebabCase, ToUpperCamelCase};
use regex::Regex;
use rustc_hash::FxHashMap;
use vocable_ir::{File, FileId, FileSet};

use super::prisma::SCHEMA;
use crate::path::{join, split_path};

/// With a name after it, the specifier of a component that a template uses and does not import.
pub(super) const COMPONENT: &str = "<component>/";
/// Likewise for a function or a type.
pub(super) const COMPOSABLE: &str = "<composable>/";

static GENERATOR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^generator[^}]*\}").expect("the pattern is valid"));
static EXPORTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^export (?:const|(?:async )?function|type|interface|enum) (\w+)").expect("the pattern is valid")
});

#[derive(Default)]
pub(super) struct Implicit {
    /// The files of each Prisma schema, and the folder that its client is written to if it says.
    schemas: Vec<(Vec<FileId>, Option<String>)>,
    /// The folders that zod-prisma-types writes to and that are not scanned, each with its schema's first file.
    validators: Vec<(String, FileId)>,
    /// By specifier.
    named: FxHashMap<String, Vec<FileId>>,
    /// The words by which code may reach a file.
    spellings: FxHashMap<FileId, Vec<String>>,
}

fn shared_folders(one: &str, other: &str) -> usize {
    split_path(one).0.split('/').zip(split_path(other).0.split('/')).take_while(|(one, other)| one == other).count()
}

/// The folder that a schema's generator of this kind writes to.
fn output(parts: &[&File], provider: &str, default: Option<&str>) -> Option<String> {
    parts.iter().find_map(|file| {
        let mut generators = GENERATOR.find_iter(&file.text).map(|it| it.as_str());
        let line =
            generators.find(|it| it.contains(provider))?.lines().find(|it| it.trim_start().starts_with("output"));
        let folder = line.and_then(|it| it.split('"').nth(1)).or(default)?;
        Some(join(split_path(&file.path).0, folder)).filter(|it| !it.contains("node_modules"))
    })
}

impl Implicit {
    pub fn new(scanned: &FileSet) -> Self {
        let (mut implicit, has_components) =
            (Self::default(), scanned.all().iter().any(|it| it.path.ends_with(".vue")));
        for file in scanned.all().iter().filter(|it| !it.is_test) {
            let folders = || file.path.split('/').rev().skip(1);
            if let Some(stem) = file.path.strip_suffix(".vue") {
                // Nuxt puts the folders below `components` before the name.
                let long = stem.rsplit_once("components/").map_or("", |it| it.1.trim_end_matches("/index"));
                for name in [split_path(stem).1, long].map(str::to_upper_camel_case) {
                    implicit.add(
                        format!("{COMPONENT}{name}"),
                        file.id,
                        [name.to_kebab_case(), format!("Lazy{name}"), name],
                    );
                }
            } else if folders().take(1).any(|it| matches!(it, "composables" | "utils" | "stores" | "types"))
                && has_components
            {
                for name in EXPORTED.captures_iter(&file.text).map(|it| it[1].to_owned()) {
                    implicit.add(format!("{COMPOSABLE}{name}"), file.id, [name]);
                }
            }
        }
        implicit.add_schemas(scanned.all().iter().filter(|it| it.path.ends_with(".prisma")).collect());
        implicit.validators.retain(|(folder, _)| !scanned.paths().any(|it| it.starts_with(folder.as_str())));
        implicit
    }

    fn add(&mut self, specifier: String, file: FileId, words: impl IntoIterator<Item = String>) {
        let files = self.named.entry(specifier).or_default();
        files.extend((!files.contains(&file)).then_some(file));
        self.spellings.entry(file).or_default().extend(words.into_iter().filter(|it| it.len() > 1 && it != "Lazy"));
    }

    /// A file with no `datasource` is part of the schema of the nearest that has one.
    fn add_schemas(&mut self, files: Vec<&File>) {
        let is_main = |it: &&File| it.text.lines().any(|it| it.starts_with("datasource "));
        let mains: Vec<&File> = files.iter().copied().filter(is_main).collect();
        let main = |file: &File| {
            let nearest = mains.iter().rev().max_by_key(|it| (it.id == file.id, shared_folders(&it.path, &file.path)));
            nearest.map_or(files[0].id, |it| it.id)
        };
        for first in files.iter().filter(|it| main(it) == it.id) {
            let parts: Vec<&File> = files.iter().copied().filter(|it| main(it) == first.id).collect();
            let (output, zod) =
                (output(&parts, "\"prisma-client", None), output(&parts, "zod-prisma-types", Some("generated/zod")));
            let folders = output.iter().chain(&zod).map(|it| split_path(it).1.to_owned());
            let words: Vec<String> = folders.chain(["prisma".to_owned()]).collect();
            self.validators.extend(zod.map(|it| (it + "/", first.id)));
            parts.iter().for_each(|it| self.spellings.entry(it.id).or_default().extend(words.clone()));
            self.schemas.push((parts.iter().map(|it| it.id).collect(), output));
        }
    }

    /// The files that a specifier means, given the paths that it may stand for.
    pub fn resolve(&self, scanned: &FileSet, from: FileId, specifier: &str, paths: &[String]) -> Option<Vec<FileId>> {
        let nearest = |files: &mut dyn DoubleEndedIterator<Item = FileId>| {
            let own = &scanned.get(from).path;
            files.rev().max_by_key(|it| shared_folders(own, &scanned.get(*it).path)).map(|it| vec![it])
        };
        let is_within = |output: &String| {
            let inner = |path: &String| Some(path.strip_prefix(output.as_str())?.trim_end_matches(".js").to_owned());
            paths.iter().filter_map(inner).any(|it| {
                matches!(&*it, "" | "/client" | "/index" | "/enums" | "/models" | "/browser" | "/edge" | "/default")
            })
        };
        match specifier {
            SCHEMA => self.schemas.iter().find(|it| it.0.contains(&from)).map(|it| it.0.clone()),
            "@prisma/client" | "@prisma/client/edge" | ".prisma/client" => {
                nearest(&mut self.schemas.iter().map(|it| it.0[0]))
            }
            _ if let Some((_, schema)) =
                self.validators.iter().find(|it| paths.iter().any(|path| format!("{path}/").starts_with(&it.0))) =>
            {
                Some(vec![*schema])
            }
            _ if let Some(files) = self.named.get(specifier) => nearest(&mut files.iter().copied()),
            _ => self.schemas.iter().find(|it| it.1.as_ref().is_some_and(is_within)).map(|it| vec![it.0[0]]),
        }
    }

    pub fn spellings(&self, file: FileId) -> &[String] {
        self.spellings.get(&file).map_or(&[], Vec::as_slice)
    }
}
