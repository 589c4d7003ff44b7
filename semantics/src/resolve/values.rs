//! The values of each vocabulary: listed, or taken from others by a union or a subset.

use std::collections::{HashMap, HashSet};

use super::{Named, find, text, texts};
use crate::decode::{Form, Text, items};
use crate::limit;
use crate::problem::{Location, Problems};
use crate::registry::{Composition, Value, Vocabulary, VocabularyId};
use crate::written;

/// `values` is empty only where a problem was reported, and then causes no further one.
#[derive(Clone)]
pub(super) struct Set {
    pub composition: Composition,
    pub values: Vec<Value>,
    pub retired: Vec<String>,
    /// How many unions and subsets stand between it and the farthest list.
    depth: usize,
}

impl Set {
    fn new(composition: Composition) -> Self {
        Self { composition, values: Vec::new(), retired: Vec::new(), depth: 0 }
    }

    /// The bytes of each value, alias and retired value.
    fn sizes(&self) -> impl Iterator<Item = usize> {
        let sizes = self.values.iter().map(|Value { text, doc, label, legacy, external, name, .. }| {
            text.len() + [doc, label, legacy, external, name].into_iter().flatten().map(String::len).sum::<usize>()
        });
        sizes.chain(self.values.iter().flat_map(|value| &value.aliases).chain(&self.retired).map(String::len))
    }
}

pub(super) fn resolve(written: &Named<written::Vocabulary>, problems: &mut Problems) -> Vec<Set> {
    let mut resolver = Resolver { written, done: vec![None; written.len()], open: Vec::new(), problems };
    (0..written.len() as u32).for_each(|id| resolver.finish(VocabularyId(id)));
    resolver.done.into_iter().flatten().collect()
}

/// Reports `value` unless the vocabulary has it.
pub(super) fn require(value: &Text, vocabulary: &Vocabulary, problems: &mut Problems) {
    if vocabulary.value(&value.value).is_none() {
        stray(value, &vocabulary.name, &vocabulary.values, problems);
    }
}

fn stray(value: &Text, name: &str, values: &[Value], problems: &mut Problems) {
    if !values.is_empty() {
        let message = format!("`{name}` has no value `{}`", value.value);
        problems.unknown(&value.at, message, &value.value, &mut values.iter().map(|value| value.text.as_str()));
    }
}

struct Resolver<'a> {
    written: &'a Named<'a, written::Vocabulary>,
    done: Vec<Option<Set>>,
    open: Vec<VocabularyId>,
    problems: &'a mut Problems,
}

impl Resolver<'_> {
    fn finish(&mut self, id: VocabularyId) {
        if self.done[id.0 as usize].is_some() {
            return;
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
        if let Some(Text { value: reason, at }) = &written.external
            && self.problems.spend(limit::EXPANDED_BYTES, reason.len() * set.values.len(), at).is_some()
        {
            set.values.iter_mut().for_each(|value| _ = value.external.get_or_insert_with(|| reason.clone()));
        }
        let spellings: HashSet<&str> = set.values.iter().flat_map(Value::spellings).collect();
        for retired in items(&written.retired) {
            if spellings.contains(retired.value.as_str()) {
                let message = format!("`{}` is retired, and `{}` still has it", retired.value, name.value);
                self.problems.advise(&retired.at, message, "a retired value is never reused");
            }
            set.retired.push(retired.value.clone());
        }
        self.done[id.0 as usize] = Some(set);
    }

    /// The vocabulary that a union or subset names.
    fn part(&mut self, name: &Text) -> Option<(VocabularyId, Set)> {
        let id = find(name, self.written, self.problems)?;
        if self.open.contains(&id) {
            self.problems.add(&name.at, format!("`{}` is made from itself", name.value));
            return None;
        }
        self.problems.within(limit::COMPOSITIONS, self.open.len(), &name.at)?;
        self.finish(id);
        let set = self.done[id.0 as usize].as_ref()?;
        // A chain that is written from the bottom up never has more than one link open.
        self.problems.within(limit::COMPOSITIONS, set.depth + 1, &name.at)?;
        self.problems.take(set.sizes(), &name.at)?;
        Some((id, Set { depth: set.depth + 1, ..set.clone() }))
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
            if let Some(label) = detail.label.as_ref().filter(|it| it.value.trim().is_empty()) {
                self.problems.advise(
                    &label.at,
                    "a label cannot be blank",
                    "leave it out, and one is made from the value",
                );
            }
            set.values.push(Value {
                text: value.value.clone(),
                at: value.at.clone(),
                home,
                doc,
                label: text(&detail.label),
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
        let (mut complete, mut depth) = (true, 0);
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
            depth = depth.max(set.depth);
            values.extend(set.values);
            retired.extend(set.retired);
        }
        let mut seen = HashSet::new();
        retired.retain(|text| !holders.contains_key(text) && seen.insert(text.clone()));
        values.retain(|_| complete);
        Set { composition: Composition::Union(ids), values, retired, depth }
    }

    fn subset(&mut self, name: &Text, subset: &written::Subset) -> Set {
        let Some(of) = &subset.of else {
            self.problems.add(&name.at, format!("the subset `{}` has no `of`", name.value));
            return Set::new(Composition::Listed);
        };
        let Some((id, mut set)) = self.part(of) else { return Set::new(Composition::Listed) };
        let texts: HashSet<&str> = set.values.iter().map(|value| value.text.as_str()).collect();
        for value in items(&subset.without).iter().filter(|it| !texts.contains(it.value.as_str())) {
            stray(value, &of.value, &set.values, self.problems);
        }
        let without: HashSet<&str> = items(&subset.without).iter().map(|it| it.value.as_str()).collect();
        let had_values = !set.values.is_empty();
        set.values.retain(|value| !without.contains(value.text.as_str()));
        if had_values && set.values.is_empty() {
            self.problems.add(&name.at, format!("the subset `{}` leaves no value", name.value));
        }
        Set { composition: Composition::Subset(id), ..set }
    }
}
