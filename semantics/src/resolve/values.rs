//! The values of each vocabulary: listed, or taken from others by a union or a subset.

use std::collections::{HashMap, HashSet};

use super::{Named, find, text, texts};
use crate::decode::{Form, Text, items};
use crate::problem::{Location, Problems};
use crate::registry::{Composition, Value, VocabularyId};
use crate::written;

const MAX_NESTING: usize = 64;

/// `values` is empty only where a problem was reported, and then causes no further one.
#[derive(Clone)]
pub(super) struct Set {
    pub composition: Composition,
    pub values: Vec<Value>,
    pub retired: Vec<String>,
}

impl Set {
    fn new(composition: Composition) -> Self {
        Self { composition, values: Vec::new(), retired: Vec::new() }
    }
}

pub(super) fn resolve(written: &Named<written::Vocabulary>, problems: &mut Problems) -> Vec<Set> {
    let mut resolver = Resolver { written, done: HashMap::new(), open: Vec::new(), problems };
    (0..written.len() as u32).map(|id| resolver.set(VocabularyId(id))).collect()
}

/// Reports `value` unless the vocabulary `name` has it.
pub(super) fn require(value: &Text, name: &str, values: &[Value], problems: &mut Problems) {
    if !values.is_empty() && !values.iter().any(|known| known.text == value.value) {
        let known: Vec<&str> = values.iter().map(|value| value.text.as_str()).collect();
        let message = format!("`{name}` has no value `{}`", value.value);
        problems.unknown(&value.at, message, &value.value, &known);
    }
}

struct Resolver<'a> {
    written: &'a Named<'a, written::Vocabulary>,
    done: HashMap<VocabularyId, Set>,
    open: Vec<VocabularyId>,
    problems: &'a mut Problems,
}

impl Resolver<'_> {
    fn set(&mut self, id: VocabularyId) -> Set {
        if let Some(set) = self.done.get(&id) {
            return set.clone();
        }
        let (name, written) = self.written[id.0 as usize];
        self.open.push(id);
        let mut set = match (&written.values, &written.union, &written.subset) {
            (Some(_), None, None) => self.listed(id, name, written),
            (None, Some(arms), None) => self.union(name, &arms.0),
            (None, None, Some(subset)) => self.subset(name, subset),
            _ => {
                let message = format!("`{}` needs exactly one of `values`, `union` and `subset`", name.value);
                self.problems.add(&name.at, message);
                Set::new(Composition::Listed)
            }
        };
        self.open.pop();
        for value in &mut set.values {
            value.external = value.external.take().or_else(|| text(&written.external));
        }
        for retired in items(&written.retired) {
            if set.values.iter().flat_map(Value::spellings).any(|text| text == retired.value) {
                let message = format!("`{}` is retired, and `{}` still has it", retired.value, name.value);
                self.problems.advise(&retired.at, message, "a retired value is never reused");
            }
            set.retired.push(retired.value.clone());
        }
        self.done.insert(id, set.clone());
        set
    }

    /// The vocabulary that a union or subset names.
    fn part(&mut self, name: &Text) -> Option<(VocabularyId, Set)> {
        let id = find(name, self.written, self.problems)?;
        if self.open.contains(&id) {
            self.problems.add(&name.at, format!("`{}` is made from itself", name.value));
            return None;
        }
        if self.open.len() > MAX_NESTING {
            let message = format!("unions and subsets nest past the limit of {MAX_NESTING}");
            self.problems.add(&name.at, message);
            return None;
        }
        Some((id, self.set(id)))
    }

    fn listed(&mut self, home: VocabularyId, name: &Text, written: &written::Vocabulary) -> Set {
        let plain = written::Value::default();
        let listed: Vec<(&Text, Option<String>, &written::Value)> = match &written.values {
            Some(Form::Short(list)) => list.0.iter().map(|value| (value, None, &plain)).collect(),
            Some(Form::Long(map)) => (map.0.iter())
                .map(|(value, detail)| match detail {
                    None => (value, None, &plain),
                    Some(Form::Short(doc)) => (value, Some(doc.value.clone()), &plain),
                    Some(Form::Long(detail)) => (value, text(&detail.doc), detail),
                })
                .collect(),
            None => Vec::new(),
        };
        if listed.is_empty() {
            self.problems.add(&name.at, format!("`{}` has no values", name.value));
        }
        let mut seen: HashMap<&str, &Location> = HashMap::new();
        let mut set = Set::new(Composition::Listed);
        for (value, doc, detail) in listed {
            for spelling in std::iter::once(value).chain(items(&detail.aliases)) {
                if spelling.value.is_empty() {
                    let help = "the empty string means absent, and every slot may hold it";
                    self.problems.advise(&spelling.at, "a value cannot be empty", help);
                } else if let Some(first) = seen.insert(&spelling.value, &spelling.at) {
                    let what = format!("the value `{}`", spelling.value);
                    self.problems.duplicate(&spelling.at, &what, first);
                }
            }
            set.values.push(Value {
                text: value.value.clone(),
                at: value.at.clone(),
                home,
                doc,
                aliases: texts(items(&detail.aliases)),
                legacy: text(&detail.legacy),
                external: text(&detail.external),
                name: text(&detail.name),
            });
        }
        set
    }

    fn union(&mut self, name: &Text, arms: &[Text]) -> Set {
        if arms.is_empty() {
            self.problems.add(&name.at, format!("the union `{}` has no arms", name.value));
        }
        let (mut ids, mut values, mut retired) = (Vec::new(), Vec::new(), Vec::new());
        let mut holders: HashMap<String, &str> = HashMap::new();
        let mut complete = true;
        for arm in arms {
            let Some((id, set)) = self.part(arm) else {
                complete = false;
                continue;
            };
            for spelling in set.values.iter().flat_map(Value::spellings) {
                if let Some(other) = holders.insert(spelling.to_owned(), &arm.value) {
                    let message = format!("`{other}` and `{}` both have `{spelling}`", arm.value);
                    self.problems.advise(&arm.at, message, "the arms of a union must be disjoint");
                    complete = false;
                }
            }
            ids.push(id);
            values.extend(set.values);
            retired.extend(set.retired);
        }
        let mut seen = HashSet::new();
        retired.retain(|text| !holders.contains_key(text) && seen.insert(text.clone()));
        values.retain(|_| complete);
        Set { composition: Composition::Union(ids), values, retired }
    }

    fn subset(&mut self, name: &Text, subset: &written::Subset) -> Set {
        let Some(of) = &subset.of else {
            self.problems.add(&name.at, format!("the subset `{}` has no `of`", name.value));
            return Set::new(Composition::Listed);
        };
        let Some((id, mut set)) = self.part(of) else { return Set::new(Composition::Listed) };
        let without = items(&subset.without);
        for value in without {
            require(value, &of.value, &set.values, self.problems);
        }
        let had_values = !set.values.is_empty();
        set.values.retain(|value| !without.iter().any(|left_out| left_out.value == value.text));
        if had_values && set.values.is_empty() {
            self.problems.add(&name.at, format!("the subset `{}` leaves no value", name.value));
        }
        Set { composition: Composition::Subset(id), ..set }
    }
}
