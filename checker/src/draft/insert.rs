//! Puts an entry into the text of a registry, and leaves the rest as it is.

use super::Entry;

impl Entry {
    /// `registry`, with this as the last of its vocabularies.
    pub fn inserted_in(&self, registry: &str) -> String {
        let end = if registry.contains("\r\n") { "\r\n" } else { "\n" };
        let mut lines: Vec<String> = registry.split_inclusive('\n').map(str::to_owned).collect();
        lines.last_mut().filter(|it| !it.ends_with('\n')).into_iter().for_each(|it| it.push_str(end));
        let code = |line: &str| {
            line.trim_start_matches('\u{feff}').split('#').next().unwrap_or_default().trim_end().to_owned()
        };
        let head = lines.iter().position(|it| ["vocabularies:", "vocabularies: {}"].contains(&code(it).as_str()));
        let head = head.unwrap_or_else(|| {
            lines.extend([end.to_owned(), format!("vocabularies:{end}")]);
            lines.len() - 1
        });
        lines[head] = lines[head].replacen(": {}", ":", 1);
        let below = (head + 1..lines.len()).filter(|it| !code(&lines[*it]).is_empty());
        let block: Vec<usize> = below.take_while(|it| lines[*it].starts_with(' ')).collect();
        let step = block.first().map_or(2, |it| lines[*it].len() - lines[*it].trim_start().len());
        let indented = |line: &str| {
            let own = line.trim_start();
            format!("{}{own}{end}", " ".repeat((line.len() - own.len()) / 2 * step))
        };
        lines.insert(block.last().unwrap_or(&head) + 1, self.text().lines().map(indented).collect());
        lines.concat()
    }
}
