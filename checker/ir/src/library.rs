//! The names of one language's libraries, each with what it means. The rows come from tables.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{Meaning, Sense};

/// One name that a table gives.
pub struct Known {
    /// It counts if it comes from any of these, or from a module inside one. `*` is any or none. A global has none.
    pub packages: Arc<[String]>,
    /// The end of its dotted name. `console.*` stands for each member of `console`.
    pub name: String,
    pub sense: Option<Sense>,
    /// The position of its row among all rows.
    pub row: usize,
}

#[derive(Default)]
pub struct Library {
    /// By the last part of the name.
    names: FxHashMap<String, Vec<Known>>,
    methods: FxHashMap<String, Vec<Sense>>,
}

fn last_part(name: &str) -> &str {
    &name[name.bytes().rposition(|it| matches!(it, b'.' | b'/')).map_or(0, |at| at + 1)..]
}

/// What comes before `part` in `name`, if that ends with it.
fn before<'n>(name: &'n str, part: &str) -> Option<&'n str> {
    name.strip_suffix(part).filter(|rest| rest.is_empty() || rest.ends_with(['.', '/']))
}

impl Known {
    /// `holder` is `name` without its last part.
    fn is(&self, name: &str, holder: &str) -> bool {
        let rest = match self.name.strip_suffix('*') {
            Some(own) => before(holder, own),
            None => before(name, &self.name),
        };
        let Some(rest) = rest else { return false };
        // A package's default export goes by the package's own name.
        let is_from = |package: &String| {
            let is_inside = || rest.strip_prefix(package).is_some_and(|it| it.starts_with(['.', '/']));
            // Every dotted name meets each wildcard's row, and the first letter rules out most.
            package == "*" || package.bytes().next() == name.bytes().next() && (package == name || is_inside())
        };
        if self.packages.is_empty() { rest.is_empty() } else { self.packages.iter().any(is_from) }
    }
}

impl Library {
    /// An earlier row wins.
    pub fn add(&mut self, known: Known) {
        self.names.entry(last_part(&known.name).to_owned()).or_default().push(known);
    }

    pub fn add_method(&mut self, name: &str, sense: Sense) {
        self.methods.entry(name.to_owned()).or_default().push(sense);
    }

    /// The rows for a dotted name, such as `sqlalchemy.orm.Session`.
    pub fn rows<'l>(&'l self, name: &'l str) -> impl Iterator<Item = &'l Known> {
        let name = name.strip_prefix("node:").unwrap_or(name);
        let (holder, last) = name.split_at(name.len() - last_part(name).len());
        let wildcards = holder.as_bytes().contains(&b'.').then(|| self.names.get("*")).flatten();
        self.names.get(last).into_iter().chain(wildcards).flatten().filter(move |it| it.is(name, holder))
    }

    pub fn senses<'l>(&'l self, name: &'l str) -> impl Iterator<Item = Sense> + 'l {
        self.rows(name).filter_map(|it| it.sense)
    }

    pub fn means(&self, name: &str, sense: Sense) -> bool {
        self.senses(name).any(|it| it == sense)
    }

    /// What calling the function of this dotted name does.
    pub fn function(&self, name: &str) -> Option<Meaning> {
        self.senses(name).find_map(Sense::meaning)
    }

    /// What a method of this name may mean, whatever its receiver.
    pub fn method_senses(&self, name: &str) -> &[Sense] {
        self.methods.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn method(&self, name: &str) -> Option<Meaning> {
        self.method_senses(name).iter().find_map(|it| it.meaning())
    }

    /// Whether the value of this dotted name is data from outside the program, or a part of such data.
    pub fn is_input(&self, name: &str) -> bool {
        let mut holders = name.match_indices('.').map(|(end, _)| &name[..end]).chain([name]);
        holders.any(|holder| self.means(holder, Sense::Call(Meaning::Input)))
    }

    /// The last part of each name or method that has one of the wanted senses. Code that uses one holds its word.
    pub fn words(&self, is_wanted: impl Fn(Sense) -> bool) -> Vec<&str> {
        let names = self.names.iter().filter(|(_, all)| all.iter().filter_map(|it| it.sense).any(&is_wanted));
        let methods = self.methods.iter().filter(|(_, all)| all.iter().copied().any(&is_wanted));
        names.map(|(name, _)| name.as_str()).chain(methods.map(|(name, _)| name.as_str())).collect()
    }
}
