//! The files of translations, and the keys that code builds to look a value up in them.

use std::collections::BTreeSet;
use std::sync::Arc;

use vocable_ir::*;

use crate::program::{At, Program, Space, Spliced};
use crate::sources::UnitId;

const FOLDERS: [&str; 11] = [
    "locale",
    "locales",
    "i18n",
    "l10n",
    "lang",
    "langs",
    "languages",
    "messages",
    "translation",
    "translations",
    "dictionaries",
];
/// A file of one of these names is a translation in any folder.
const LANGUAGES: [&str; 12] = ["en", "de", "fr", "es", "it", "pt", "nl", "pl", "ru", "ja", "ko", "zh"];
pub(crate) const TRANSLATORS: [&str; 9] = ["t", "$t", "tc", "$tc", "translate", "_", "$_", "gettext", "instant"];
const FALLBACKS: [&str; 3] = ["defaultValue", "defaultMessage", "default"];
/// The functions that tell whether a key has a translation.
const GUARDS: [&str; 4] = ["te", "$te", "has", "exists"];
const PLURALS: [&str; 4] = ["_one", "_other", "_plural", "."];
const MAX_NESTING: usize = 16;

/// A string with one value spliced into it, as `order.status.${status}` has.
pub(crate) struct Key {
    pub at: At,
    pub value: At,
    pub prefix: String,
    suffix: String,
    /// What the translator was made for, as in `useTranslations("Order")`.
    namespaces: Vec<Word>,
    pub has_fallback: bool,
}

/// What one file has for a key.
#[derive(Clone)]
pub struct Translations {
    /// The dotted path of the keys, without the value.
    pub table: String,
    /// One of them.
    pub place: Mark,
    /// Each value that has no translation, with the key that it needs.
    pub lacks: Vec<(Word, String)>,
    /// It has keys there that are for no value.
    has_others: bool,
    /// What comes before the value in each key.
    prefix: String,
}

/// The part of a path that names a language, as `pt-BR` does.
pub fn language_tag(path: &str) -> Option<&str> {
    let is_among_locales = path.split('/').any(|it| FOLDERS.contains(&it));
    path.rsplit_once('.')?.0.rsplit(['/', '.']).take(3).find(|tag| {
        let (language, region) = tag.split_at(tag.find(|it: char| !it.is_lowercase()).unwrap_or(tag.len()));
        let mut parts = region.split(['-', '_']).filter(|it| !it.is_empty());
        let is_short = language.bytes().all(|it| it.is_ascii_lowercase())
            && (language.len() == 2 || language.len() == 3 && *tag != language);
        let is_joined = region.starts_with(['-', '_']) || region.bytes().all(|it| it.is_ascii_uppercase());
        is_joined
            && parts.all(|it| (2..=4).contains(&it.len()))
            && (LANGUAGES.contains(&language) || is_short && is_among_locales)
    })
}

/// The files that may be translations.
fn paths(program: &Program) -> impl Iterator<Item = &str> {
    let code = program.sources.scanned().filter(|it| it.is_checked()).map(|it| &*it.path);
    program.sources.documents.in_scan().iter().map(String::as_str).chain(code)
}

/// The keys in all files of translations that have `piece` in them.
pub(crate) fn keys_with(program: &Program, piece: Word) -> BTreeSet<String> {
    let files =
        paths(program).filter(|it| language_tag(it).is_some()).map(|it| keys_of(program, it, &[(piece, piece)]));
    files
        .flat_map(|keys| Vec::from_iter(keys.iter().filter(|it| it.0.contains(piece.as_str())).map(|it| it.0.clone())))
        .collect()
}

fn stem(path: &str) -> &str {
    path.rsplit('/').next().and_then(|it| it.split('.').next()).unwrap_or_default()
}

impl Key {
    /// `whole` is a template, a sum or the value alone. One with no dot has to go straight to a translator.
    pub fn of(program: &Program, whole: At) -> Option<Self> {
        let parts = program.parts(whole);
        let is_key = |it: &Spliced| !matches!(it, Spliced::Text(text) if text.contains([' ', '/', '\n', '=']));
        parts.iter().all(is_key).then_some(())?;
        let (mut sides, mut value) = ([String::new(), String::new()], None);
        for part in parts {
            match part {
                Spliced::Text(text) => sides[usize::from(value.is_some())] += &text,
                Spliced::Value(at) if let Some(text) = program.constant_text(at) => {
                    sides[usize::from(value.is_some())] += &text
                }
                Spliced::Value(at) => value.replace(at).is_none().then_some(())?,
            }
        }
        let holders = Vec::from_iter(program.local_reads(whole).into_iter().chain([whole]));
        let call = holders.iter().flat_map(|it| calls_with(program, *it)).find(|it| !GUARDS.contains(&it.0));
        (call.is_some_and(|it| TRANSLATORS.contains(&it.0)) || sides[0].contains('.')).then_some(())?;
        let (callee, value) = (call.map(|it| whole.to(it.1.callee)), value?);
        let has_fallback =
            call.is_some_and(|it| gives_default(program, it.1, value)) || is_guarded(program, whole, &holders);
        let [prefix, suffix] = sides;
        let (namespaces, prefix) = match prefix.split_once(':') {
            Some((namespace, rest)) => (vec![word(namespace)], rest.to_owned()),
            None => (callee.map(|it| namespaces(program, it)).unwrap_or_default(), prefix),
        };
        Some(Self { at: whole, value, prefix, suffix, namespaces, has_fallback })
    }

    /// Those that a unit builds, or hands straight to a translator.
    pub fn all_in(program: &Program, unit: UnitId) -> impl Iterator<Item = Self> {
        let all = program.module(unit).ids().map(move |node| At { unit, node });
        let is_whole = |at: &At| match program.kind(*at) {
            Kind::Compute { operation: Operation::Add | Operation::Interpolate, .. } => {
                program.whole_string(*at) == *at
            }
            Kind::Variable(_) | Kind::Read { .. } => calls_with(program, *at).any(|it| TRANSLATORS.contains(&it.0)),
            _ => false,
        };
        all.filter(is_whole).filter_map(|it| Self::of(program, it))
    }

    /// The key as the code would spell it for one value.
    pub fn with(&self, piece: &str) -> String {
        format!("{}{piece}{}", self.prefix, self.suffix)
    }

    /// Whether one of `keys` may be this one for `piece`. It costs far less than to search the files.
    pub fn may_be_among(&self, keys: &BTreeSet<String>, piece: &str) -> bool {
        // The first part may be a file's name.
        let whole = self.with(piece);
        let own = if self.prefix.contains('.') { whole.split_once('.').map_or(&*whole, |it| it.1) } else { &whole };
        keys.iter().any(|it| it.contains(own))
    }

    /// Where each file spells the part of its keys that stands for `value`, which is among `pieces`.
    pub fn entries(&self, program: &Program, pieces: &[(Word, Word)], value: Word) -> Vec<Mark> {
        let Some((_, piece)) = pieces.iter().find(|it| it.0 == value) else { return Vec::new() };
        let mut found = Vec::new();
        for (path, Translations { prefix, .. }) in self.files(program, pieces) {
            let wanted = format!("{prefix}{piece}{}", self.suffix);
            let is_end = |rest: &str| rest.is_empty() || PLURALS.iter().any(|it| rest.starts_with(it));
            for (key, mark) in keys_of(program, path, pieces).iter() {
                // In a tree of keys, the value may be any one on the way to this.
                let Some(rest) = key.strip_prefix(&wanted).filter(|it| is_end(it)) else { continue };
                let tail = format!("{piece}{}", format!("{}{rest}", self.suffix).split('.').next().unwrap_or_default());
                let before = &mark.document.text[..mark.span.range().end];
                let is_key = |at: &usize| {
                    let after = mark.document.text[at + tail.len()..].trim_start_matches(['"', '\'']);
                    *at >= mark.span.range().start || after.trim_start().starts_with(':')
                };
                let start = before.rmatch_indices(&tail).map(|it| it.0).find(is_key);
                found.extend(start.map(|at| mark.document.mark(at..at + piece.len())));
            }
        }
        found
    }

    /// The value may be anything, so only a file's keys tell whether they are for `values`.
    pub fn translations_if_about(&self, program: &Program, values: &[Word]) -> Vec<Translations> {
        let mut found = self.translations(program, &Vec::from_iter(values.iter().map(|it| (*it, *it))));
        let is_about =
            found.iter().all(|it| !it.has_others) && found.iter().any(|it| it.lacks.len() + 2 <= values.len());
        found.retain(|_| is_about);
        found
    }

    /// The files that have a translation for any of `pieces`, each of which is a value and what it puts into the key.
    fn files<'p>(&self, program: &'p Program, pieces: &[(Word, Word)]) -> Vec<(&'p str, Translations)> {
        let sources = &program.sources;
        let mut found: Vec<(&str, Translations)> =
            paths(program).filter_map(|path| Some((path, self.in_file(program, path, pieces)?))).collect();
        let is_named = |path: &str| self.namespaces.iter().any(|it| *it == stem(path));
        let has_named = found.iter().any(|it| is_named(it.0));
        found.retain(|it| !has_named || is_named(it.0));
        // Each application of a repository has its own, which are the nearest.
        let own = &sources.file(self.at.unit).path;
        let nearness = |path: &str| path.split('/').zip(own.split('/')).take_while(|(one, other)| one == other).count();
        let nearest = found.iter().map(|it| nearness(it.0)).max();
        found.retain(|it| Some(nearness(it.0)) == nearest);
        found
    }

    /// Those of the files that have to translate every one of `pieces`.
    pub fn translations(&self, program: &Program, pieces: &[(Word, Word)]) -> Vec<Translations> {
        let mut found = self.files(program, pieces);
        // Of one language's files, the key is in that which has most of it.
        let language = |path: &'_ str| language_tag(path).map(str::to_owned);
        found.order_by_key(|(path, it)| (language(path), it.lacks.len()));
        found.dedup_by_key(|it| language(it.0));
        // A region's file needs only the keys in which it differs from its language's.
        let tags = Vec::from_iter(found.iter().filter_map(|it| language_tag(it.0)));
        found.retain(|it| {
            language_tag(it.0).and_then(|it| it.split_once(['-', '_'])).is_none_or(|it| !tags.contains(&it.0))
        });
        found.into_iter().map(|it| it.1).collect()
    }

    fn in_file(&self, program: &Program, path: &str, pieces: &[(Word, Word)]) -> Option<Translations> {
        let tag = language_tag(path)?;
        let (keys, own) = (keys_of(program, path, pieces), self.prefix.as_str());
        let starting = |key: &str| keys.get(keys.partition_point(|it| *it.0 < *key)).filter(|it| it.0.starts_with(key));
        let find = |key: &str| {
            starting(key)
                .filter(|it| it.0 == key)
                .or_else(|| PLURALS.iter().find_map(|it| starting(&format!("{key}{it}"))))
        };
        // A file may stand for its keys' first part, or have all its keys under its language.
        let inner = own.strip_prefix(stem(path)).and_then(|it| it.strip_prefix('.'));
        let prefixes = self
            .namespaces
            .iter()
            .map(|it| format!("{it}.{own}"))
            .chain([own.to_owned()])
            .chain(inner.map(str::to_owned));
        let mut prefixes = prefixes.flat_map(|it| {
            ["", tag, "translation"].map(|root| if root.is_empty() { it.clone() } else { format!("{root}.{it}") })
        });
        prefixes.find_map(|prefix| {
            let wanted = pieces.iter().map(|(value, piece)| (*value, format!("{prefix}{piece}{}", self.suffix)));
            let place = wanted.clone().find_map(|it| find(&it.1))?.1.clone();
            // An entry that is not spelt out may be any.
            let lacks: Vec<_> = wanted
                .clone()
                .filter(|it| find(&it.1).is_none() && starting(&format!("{prefix}*")).is_none())
                .collect();
            let mut group = keys.iter().filter(|it| it.0.starts_with(&prefix) && it.0.ends_with(&self.suffix));
            let has_others = group.any(|own| wanted.clone().all(|it| !own.0.starts_with(&it.1)));
            // At the top of a file, one word may be there for some other reason.
            let table = prefix.trim_end_matches(['.', '_', '-']).to_owned();
            (!table.is_empty() || lacks.len() + 2 <= pieces.len()).then_some(Translations {
                table,
                place,
                lacks,
                has_others,
                prefix: prefix.clone(),
            })
        })
    }
}

/// The calls whose first argument is `at`, each with the last name of its callee.
fn calls_with(program: &Program, at: At) -> impl Iterator<Item = (&str, &Call)> {
    program.module(at.unit).users(at.node).iter().filter_map(move |user| match program.kind(at.to(*user)) {
        Kind::Call(call) if call.arguments.first().is_some_and(|it| it.value == at.node) => {
            Some((program.text(at.to(call.callee)).rsplit('.').next()?, &**call))
        }
        _ => None,
    })
}

/// Whether a translator is given a text, or the `value` itself, for a key that is missing.
fn gives_default(program: &Program, call: &Call, value: At) -> bool {
    let names_one = |key: NodeId| program.literal(value.to(key)).is_some_and(|it| FALLBACKS.contains(&it.as_str()));
    call.arguments.iter().skip(1).any(|it| match (it.passing, program.kind(value.to(it.value))) {
        (Passing::Keyword(key), _) => names_one(key),
        (_, Kind::Object(options)) => options.entries.iter().filter_map(|it| it.key()).any(names_one),
        (_, kind) => matches!(kind, Kind::Text(_)) || program.text(value.to(it.value)) == program.text(value),
    })
}

/// Whether code asks for the key first, as in `te(key) ? t(key) : …`, or lists another: `t([key, "unknown"])`.
fn is_guarded(program: &Program, key: At, holders: &[At]) -> bool {
    let module = program.module(key.unit);
    let is_given_to = |at: At, names: &[&str]| calls_with(program, at).any(|it| names.contains(&it.0));
    let mut copies =
        module.ids().map(|it| key.to(it)).filter(|it| holders.contains(it) || program.text(*it) == program.text(key));
    let has_later = |list: &At| match program.kind(*list) {
        Kind::Object(it) => it.entries.last().is_some_and(|it| it.value() != key.node),
        _ => false,
    };
    let mut lists = module.users(key.node).iter().map(|it| key.to(*it)).filter(has_later);
    copies.any(|it| is_given_to(it, &GUARDS)) || lists.any(|it| is_given_to(it, &TRANSLATORS))
}

/// The strings that were given to what made a translator.
fn namespaces(program: &Program, translator: At) -> Vec<Word> {
    let module = program.module(translator.unit);
    let inner = |node: &NodeId| match *module.kind(*node) {
        Kind::Variable(id) => module.variable(id).assignments.first().copied().filter(|it| it < node),
        Kind::Assign { value, .. } | Kind::Await(value) | Kind::Read { target: value, .. } => Some(value),
        _ => None,
    };
    let made = std::iter::successors(Some(translator.node), inner).last().map(|it| module.kind(it));
    let Some(Kind::Call(call)) = made else { return Vec::new() };
    let given = call.arguments.iter().flat_map(|it| match module.kind(it.value) {
        Kind::Object(options) => {
            let is_language = |it: &&Entry| {
                it.key().and_then(|key| module.kind(key).literal()).is_some_and(|it| it == "locale" || it == "lng")
            };
            options.entries.iter().filter(|it| !is_language(it)).map(|it| it.value()).collect()
        }
        _ => vec![it.value],
    });
    given.filter_map(|it| module.kind(it).literal()).collect()
}

/// A file's dotted keys, in order. One that has none of `pieces` in its text is not parsed.
fn keys_of(program: &Program, path: &str, pieces: &[(Word, Word)]) -> Arc<[(String, Mark)]> {
    let (documents, file) = (&program.sources.documents, program.sources.find(path));
    let document =
        file.map(|it| Document { path: it.path.clone(), text: it.text.clone() }).or_else(|| documents.open(path).ok());
    let Some(document) = document.filter(|it| pieces.iter().any(|piece| it.text.contains(piece.1.as_str()))) else {
        return [].into();
    };
    program.translations.get(word(path), || {
        let mut keys = Vec::new();
        match file.map(|it| program.sources.top_of(it.id)) {
            Some(unit) => {
                for definition in program.module(unit).definitions.iter().filter(|it| !it.name.contains('.')) {
                    let at = At { unit, node: definition.value };
                    [String::new(), format!("{}.", definition.name)]
                        .iter()
                        .for_each(|it| add_keys(program, at, it, MAX_NESTING, &mut keys));
                }
            }
            None => keys = documents.schema(&[document.path.to_string()]).map(|it| it.texts()).unwrap_or_default(),
        }
        keys.order_by(|one, other| one.0.cmp(&other.0));
        keys.into()
    })
}

/// Adds the keys of the literal that `at` leads to, and tells whether there is one. `*` stands for any key.
fn add_keys(program: &Program, at: At, prefix: &str, nesting: usize, keys: &mut Vec<(String, Mark)>) {
    let literal = |at: At| match program.definitions(at, Space::Values)[..] {
        [only]
            if nesting > 0
                && let Kind::Object(object) = program.kind(only) =>
        {
            Some((only, object))
        }
        _ => None,
    };
    let Some((at, object)) = literal(at).filter(|_| keys.len() < 200_000) else { return };
    let mark = |node| program.mark(program.extent(at.to(node)));
    for entry in &object.entries {
        let value = at.to(entry.value());
        match (entry.key().and_then(|key| Some((key, program.literal(at.to(key))?))), literal(value)) {
            (Some((_, name)), Some(_)) => add_keys(program, value, &format!("{prefix}{name}."), nesting - 1, keys),
            (Some((key, name)), None) => keys.push((format!("{prefix}{name}"), mark(key))),
            (None, Some(_)) if entry.key().is_none() => add_keys(program, value, prefix, nesting - 1, keys),
            (None, _) => keys.push((format!("{prefix}*"), mark(value.node))),
        }
    }
}
