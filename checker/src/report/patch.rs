//! Changes to files, as a patch that `git apply` takes.

use super::escape::printable;
use crate::edit::Revision;

/// `prefix` leads from the top of the repository to the root.
pub(super) fn of(revision: &Revision, prefix: &str) -> String {
    let file = |it: &crate::edit::Rewritten| {
        let [before, after] = [it.before.as_deref().unwrap_or_default(), &it.after].map(String::from_utf8_lossy);
        let path = super::from_top(prefix, &it.path);
        // git takes a name that has a space to end at a tab.
        let named = |side: &str| format!("{side}/{path}{}", if path.contains(' ') { "\t" } else { "" });
        let old = if it.before.is_some() { named("a") } else { "/dev/null".to_owned() };
        similar::TextDiff::from_lines(&before, &after).unified_diff().header(&old, &named("b")).to_string()
    };
    revision.rewritten().map(file).collect()
}

/// Likewise, for a terminal. Tabs and line ends stay, since the patch would not apply without them.
pub(super) fn text(revision: &Revision, prefix: &str) -> String {
    let line = |line: &str| {
        let own = line.trim_end_matches(['\r', '\n']);
        Vec::from_iter(own.split('\t').map(printable)).join("\t") + &line[own.len()..]
    };
    of(revision, prefix).split_inclusive('\n').map(line).collect()
}
