//! Which changes to the registry are known to be safe. Any other loosens the check.

use vocable_semantics::{Change, Composition, Rule, Value, Vocabulary};

use super::{Comparison, Loosening, key};

/// The reason given for a change that nothing here classifies.
const UNCLASSIFIED: &str = "that is not known to be safe";

/// The options of a target that only add to what it generates.
const OPTIONS: [&str; 6] = ["schemars", "django", "sqlalchemy", "pydantic", "zod", "tolerant"];

/// A change in words, which a reason can follow.
pub fn describe(change: &Change) -> String {
    let (whole, (last, holder)) = (change.key.join("."), change.key.split_last().expect("a change has a key"));
    match [&change.before, &change.after].map(|side| side.as_ref().map(|it| it.text.as_str())) {
        [None, Some("")] => format!("`{}` gains `{last}`", holder.join(".")),
        [Some(""), None] => format!("`{}` loses `{last}`", holder.join(".")),
        _ if last == "doc" => format!("`{whole}` is rewritten"),
        [Some(old), Some(new)] if !old.is_empty() && !new.is_empty() => {
            format!("`{whole}` goes from `{old}` to `{new}`")
        }
        [_, Some(new)] if !new.is_empty() => format!("`{whole}` is set to `{new}`"),
        [old, _] => format!("`{whole}` is no longer `{}`", old.unwrap_or_default()),
    }
}

fn unless(is_safe: bool, reason: &str) -> Option<String> {
    (!is_safe).then(|| reason.to_owned())
}

impl<'p> Comparison<'p> {
    pub(super) fn loosened_settings(&self) -> Vec<Loosening> {
        let mut found = Vec::new();
        let mut tables: Vec<(&str, String)> = Vec::new();
        for (change, reason) in self.changes.iter().flat_map(|change| self.reasons(change)) {
            let vocabulary = match key(change)[..] {
                ["vocabularies", name, ..] | ["floors", "producers", name] => Some(name.to_owned()),
                // Each of its rows has the same reason.
                ["tables", name, "rows", ..] if tables.contains(&(name, reason.clone())) => continue,
                ["tables", name, ..] => {
                    tables.push((name, reason.clone()));
                    None
                }
                _ => None,
            };
            let message = format!("{}: {reason}", describe(change));
            found.push(Loosening { spot: self.now.entry(&change.at), symbol: None, vocabulary, message });
        }
        found
    }

    /// Why a change loosens the check, or else those of its parts that do.
    pub(super) fn reasons(&self, change: &'p Change) -> Vec<(&'p Change, String)> {
        match self.reason(change) {
            Some(reason) => vec![(change, reason)],
            None => change.parts.iter().filter_map(|part| Some((part, self.reason_within(part)?))).collect(),
        }
    }

    /// Why one key inside an entry loosens the check, when adding or removing the entry itself is safe.
    fn reason_within(&self, part: &Change) -> Option<String> {
        match key(part)[..] {
            ["vocabularies", _, "values", _, "external" | "legacy" | "aliases", ..] if part.after.is_some() => {
                self.reason(part)
            }
            ["vocabularies", _, "values", _, "doc" | "label" | "name" | "external" | "legacy" | "aliases", ..]
            | ["vocabularies", _, "slots", _, "field" | "returns" | "argument" | "of" | "in" | "when" | "path", ..]
            | ["vocabularies", _, "interpreters", _, "ignores", _]
            | ["tables", _, "rows", _, "when" | "then" | "reject" | "because", ..]
            | ["generate", _, "language" | "only" | "dialect" | "columns", ..] => None,
            ["generate", _, option, ..] if OPTIONS.contains(&option) => None,
            ["vocabularies", _, "values" | "slots" | "interpreters", _, _, ..]
            | ["tables", _, "rows", _, _, ..]
            | ["generate", ..] => Some(UNCLASSIFIED.to_owned()),
            // Nothing relied on a new vocabulary, projection, table, record or field.
            _ => None,
        }
    }

    fn reason(&self, change: &Change) -> Option<String> {
        let (then, now) = (&self.then.registry, &self.now.registry);
        let (is_added, is_removed) = (change.before.is_none(), change.after.is_none());
        match key(change)[..] {
            ["vocabularies" | "projections", _, "owners" | "slots" | "interpreters", _]
                if is_removed && self.matched_nothing(change) =>
            {
                None
            }
            ["vocabularies" | "projections" | "tables" | "records", _, "doc"] | ["records", _, "fields", _, "doc"] => {
                None
            }
            ["vocabularies" | "projections" | "tables" | "records" | "use" | "retired_fields", _] if is_added => None,
            ["infer"] => unless(now.infers || !then.infers, "the sets that are not listed are no longer checked"),
            ["retired_fields", _] => Some("code may use the field again".to_owned()),
            ["vocabularies", name] => {
                unless(self.went_with_its_code(then.vocabulary(name)?), "its code is no longer checked")
            }
            ["vocabularies", name, ref rest @ ..] => {
                self.in_vocabulary(then.vocabulary(name)?, now.vocabulary(name)?, rest, change)
            }
            ["scan", list @ ("include" | "exclude" | "tests"), ref glob @ ..] => {
                self.in_scan(list, glob.first().copied(), is_added)
            }
            ["scan", "entrypoints", _] => self.dropped_entry_point(&change.before.as_ref()?.at),
            ["projections", name, ref rest @ ..] => self.in_projection(name, rest, change),
            ["tables", _, "rows", _, "because"] => None,
            ["tables", name, "rows"]
            | ["tables", name, "rows", _]
            | ["tables", name, "rows", _, "when" | "then" | "reject", ..] => {
                let [old, new] = [then, now].map(|registry| registry.tables.iter().find(|it| it.name == name));
                new?.departure(now, old?, then)
            }
            ["records", _, "fields", _] if is_added => {
                let is_optional = |part: &Change| key(part).last() == Some(&"optional") && is_true(part);
                unless(change.parts.iter().any(is_optional), "messages without it are now refused")
            }
            ["generate", _] => self.changed_target(change),
            ["generate", _, option, ..] if OPTIONS.contains(&option) => unless(is_true(change), "less is generated"),
            ["generate", _, "columns", _] => unless(is_added, "the column is no longer held to those values"),
            ["generate", _, "only"] => unless(is_removed, "less is generated"),
            ["generate", _, "only", name] => unless(is_added || now.names().all(|it| it != name), "less is generated"),
            ["floors", "files", language] => self.lowered_file_floor(language),
            ["floors", "producers", name] => self.lowered_producer_floor(name),
            ["rules", name] => {
                let rule = Rule::named(name)?;
                unless(now.level(rule) >= then.level(rule), "the rule's findings count for less")
            }
            _ => Some(UNCLASSIFIED.to_owned()),
        }
    }

    fn in_vocabulary(&self, old: &Vocabulary, new: &Vocabulary, key: &[&str], change: &Change) -> Option<String> {
        let (is_added, is_removed) = (change.before.is_none(), change.after.is_none());
        let before = || change.before.as_ref().map(|it| &it.at);
        match *key {
            // Whether a value may go is for `breaking-change` to say.
            ["values", _, "doc" | "label"] | ["values", _] => None,
            ["values", text, "external" | "legacy" | "aliases", ..] => {
                let value = new.value(text)?;
                match key[2..] {
                    ["external"] => self.newly_external(old, value),
                    ["legacy"] => self.changed_legacy(old, value),
                    [_, alias] if is_added => new_alias(old, value, alias),
                    _ => None,
                }
            }
            ["external"] if is_added => new.values.iter().find_map(|value| self.newly_external(old, value)),
            ["external"] => None,
            ["union", _] | ["subset", "of"] | ["subset", "without", _] => self.widened(old, new),
            ["retired", text] => {
                let is_kept = new.retired.iter().any(|it| it == text);
                unless(is_kept || new.decode(text).is_some(), "the value could come back")
            }
            ["persisted"] => unless(new.persisted || !old.persisted, "a stored value could then be removed"),
            ["literals"] => unless(new.forbids_literals || !old.forbids_literals, "code may spell values again"),
            ["owners", _] => self.dropped_owner(old, new, before()?),
            ["slots", _] => self.dropped_slot(old, new, before()?),
            ["interpreters", _] => self.changed_interpreter(old, new, change),
            ["interpreters", _, "ignores", text] => {
                let earlier = new
                    .value(text)
                    .into_iter()
                    .flat_map(|value| value.aliases.iter().chain(self.earlier(old, value).map(|it| &it.text)));
                let is_respelt = earlier.into_iter().any(|it| is_ignored_by(old, key[1], it));
                unless(is_removed || is_respelt, "the interpreter need no longer handle it")
            }
            ["producers"] => unless(is_added, "any code may now choose a value"),
            ["producers", _] => self.added_producer(old, new, &change.after.as_ref()?.at),
            _ => Some(UNCLASSIFIED.to_owned()),
        }
    }

    /// Why a change to a union or subset is not safe: it takes in a value that the base had elsewhere, or one whose
    /// `external`, `legacy` or aliases loosen the check. A value that is new to the registry is safe.
    fn widened(&self, old: &Vocabulary, new: &Vocabulary) -> Option<String> {
        let reason = |value: &Value| {
            let home = self.then.registry.vocabulary(&self.now.registry[value.home].name);
            let is_taken_in =
                self.earlier(old, value).is_none() && home.is_some_and(|it| self.earlier(it, value).is_some());
            unless(!is_taken_in, &format!("its slots now take {:?}", value.text))
                .or_else(|| self.newly_external(old, value))
                .or_else(|| self.changed_legacy(old, value))
                .or_else(|| value.aliases.iter().find_map(|alias| new_alias(old, value, alias)))
        };
        new.values.iter().filter(|_| new.composition != Composition::Listed).find_map(reason)
    }

    fn in_projection(&self, name: &str, key: &[&str], change: &Change) -> Option<String> {
        let (then, now) = (&self.then.registry, &self.now.registry);
        let [old, new] = [then, now].map(|registry| registry.projections.iter().find(|it| it.name == name));
        let old = old?;
        let Some(new) = new else {
            let has_lost_an_end = [old.from, old.to].iter().any(|end| now.vocabulary(&then[*end].name).is_none());
            let has_lost_its_code = !old.owners.is_empty() && old.owners.iter().all(|it| self.is_deleted(it));
            return unless(has_lost_an_end || has_lost_its_code, "the mapping is no longer checked");
        };
        match *key {
            ["map" | "rejects", input] => {
                let (input, was) =
                    old.map.iter().find(|(it, _)| now[new.from].decode(it).is_some_and(|it| it.text == input))?;
                let is = new.apply(&now[new.from].decode(input)?.text)?.ok();
                // An answer that has left the registry may be replaced by any.
                let was = match was {
                    Some(text) => Some(now[new.to].decode(text)?.text.as_str()),
                    None => None,
                };
                unless(change.after.is_none() || is == was, "an old input has another answer")
            }
            ["owners", _] => {
                let owner = old.owners.iter().find(|it| Some(&it.at) == change.before.as_ref().map(|it| &it.at))?;
                self.dropped(owner, |path, name| new.owners.iter().any(|it| it.path == path && it.name == name))
            }
            _ => Some(UNCLASSIFIED.to_owned()),
        }
    }
}

pub(super) fn is_true(change: &Change) -> bool {
    change.after.as_ref().is_some_and(|it| it.text.eq_ignore_ascii_case("true"))
}

fn is_ignored_by(old: &Vocabulary, site: &str, text: &str) -> bool {
    old.interpreters.iter().any(|it| it.site.to_string() == site && it.ignores.iter().any(|it| it == text))
}

impl Comparison<'_> {
    /// What `value` was in `old`, under this spelling, one that is now its alias, or the one that it was renamed from.
    fn earlier<'v>(&self, old: &'v Vocabulary, value: &Value) -> Option<&'v Value> {
        let renamed = || old.values.iter().find(|it| self.respelt(&old.name, &it.text) == value.text);
        value.spellings().find_map(|text| old.value(text)).or_else(renamed)
    }

    fn newly_external(&self, old: &Vocabulary, value: &Value) -> Option<String> {
        let was_external = |it: &Value| it.external.is_some();
        let was = self.earlier(old, value).map_or_else(|| old.values.iter().all(was_external), was_external);
        unless(was || value.external.is_none(), &format!("nothing need write {:?}", value.text))
    }

    fn changed_legacy(&self, old: &Vocabulary, value: &Value) -> Option<String> {
        match (self.earlier(old, value).is_some_and(|it| it.legacy.is_some()), value.legacy.is_some()) {
            (false, true) => Some(format!("nothing need write {:?}", value.text)),
            (true, false) => Some(format!("code may write {:?} again", value.text)),
            _ => None,
        }
    }
}

/// An alias is safe where it keeps a spelling that the base could read, or one that a renamed value had on the way.
fn new_alias(old: &Vocabulary, value: &Value, alias: &str) -> Option<String> {
    let is_own = |was: &Value| value.spellings().any(|it| it == was.text);
    let is_renamed = old.value(&value.text).is_none() && old.values.iter().any(is_own);
    let is_kept = old.decode(alias).map_or(is_renamed && old.retired.iter().all(|it| it != alias), is_own);
    unless(is_kept, &format!("owners and tests may now hold {alias:?}"))
}
