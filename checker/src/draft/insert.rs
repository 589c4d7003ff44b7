//! Puts an entry into the text of a registry, and leaves the rest as it is.

use super::Entry;
use crate::edit::yaml::Yaml;

impl Entry {
    /// `registry`, with this as the last of its vocabularies. `None` if those stand between braces.
    pub fn inserted_in(&self, registry: &str) -> Option<String> {
        let file = Yaml::of(registry)?;
        let Some((key, held)) = file.root.entries().iter().find(|it| it.0.text() == Some("vocabularies")) else {
            let head = file.adding(&file.root, "", "vocabularies:").filter(|_| !file.root.is_flow)?;
            return self.inserted_in(&file.spliced(vec![(head.0, format!("\n{}", head.1))])?.text);
        };
        let outer = file.indent(key.range.start).len();
        let step = held.entries().first().map_or(2, |it| file.indent(it.0.range.start).len().saturating_sub(outer));
        let indented = |line: &str| {
            let own = line.trim_start();
            format!("\n{}{own}", " ".repeat(outer + (line.len() - own.len()) / 2 * step))
        };
        let entry: String = self.text().lines().map(indented).collect();
        let end = registry[held.range.end..].find('\n').map_or(registry.len(), |it| held.range.end + it);
        let splices = match (held.entries(), held.is_flow) {
            ([], true) => vec![(key.range.end + 1..held.range.end, String::new()), (end..end, entry)],
            (_, true) => return None,
            _ => vec![(end..end, entry)],
        };
        Some(file.spliced(splices)?.text)
    }
}
