//! A draft, and its text.

use super::slots::{Reach, Slot};
use crate::edit::yaml::scalar;
use crate::finding::some_of;

const MAX_LINE_BYTES: usize = 110;

#[derive(Default)]
pub struct Draft {
    pub exclude: Vec<String>,
    pub entries: Vec<Entry>,
    /// An owner of each stored vocabulary that is left inferred, since too much of what writes it cannot be traced.
    pub(super) noisy: Vec<String>,
    /// It stands in for a registry, so code that could not be read is no error.
    pub proves_nothing: bool,
    /// How many files of each language are scanned.
    pub(super) files: Vec<(&'static str, usize)>,
}

/// One vocabulary.
#[derive(Default)]
pub struct Entry {
    pub name: String,
    /// The values that some owner lacks.
    pub drift: Vec<&'static str>,
    /// The name that it would have if no other had it.
    pub(super) stem: String,
    pub(super) values: Vec<&'static str>,
    pub owners: Vec<String>,
    pub(super) slots: Vec<Slot>,
    /// Where it is stored: its values and owners on the side of the database.
    pub(super) stored: Option<(Vec<&'static str>, Vec<String>)>,
    pub(super) producers: usize,
    /// The values that some field is given by way of an owner, in a slot or not.
    pub(super) given: Vec<&'static str>,
    pub(super) is_external: bool,
    /// Its check would be a run of false alarms.
    pub(super) is_noisy: bool,
}

/// `items` between brackets after `head`, on as many lines as they need.
fn flow(head: &str, (open, close): (&str, &str), items: impl IntoIterator<Item = String>) -> String {
    let indent = " ".repeat(head.len() - head.trim_start().len() + 2);
    let mut lines = vec![format!("{head}{open}")];
    for (position, item) in items.into_iter().enumerate() {
        let last = lines.len() - 1;
        match position {
            0 => lines[last] += &item,
            _ if lines[last].len() + item.len() < MAX_LINE_BYTES => lines[last] += &format!(", {item}"),
            _ => {
                lines[last].push(',');
                lines.push(format!("{indent}{item}"));
            }
        }
    }
    lines.join("\n") + close
}

fn list(head: &str, items: &[impl AsRef<str>]) -> String {
    flow(head, ("[", "]"), items.iter().map(|it| scalar(it.as_ref())))
}

/// A count that ordinary changes stay above.
fn floors<'n>(head: &str, counts: impl Iterator<Item = (&'n str, usize)>, tenths: usize) -> Option<String> {
    let floor = |(name, count): (&str, usize)| format!("{}: {}", scalar(name), (count * tenths / 10).max(1));
    let floors: Vec<String> = counts.filter(|(_, count)| *count > 0).map(floor).collect();
    (!floors.is_empty()).then(|| flow(head, ("{ ", " }"), floors))
}

impl Draft {
    pub fn text(&self) -> String {
        let mut lines = vec![
            "# Drafted by `vocable init`. Keep what is right, and run `vocable` after each edit.\nversion: 1\n\n\
             # Also check the closed sets that are not listed here, wherever the code shows that they are carried.\n\
             infer: true"
                .to_owned(),
        ];
        if !self.exclude.is_empty() {
            lines.push("\nscan:\n  # Code that is installed, built or kept for history.".to_owned());
            lines.push(list("  exclude: ", &self.exclude));
        }
        if !self.entries.is_empty() {
            lines.push(
                "\n# An owner defines the values, and a slot carries them. Whatever is annotated with an owner's type"
                    .to_owned(),
            );
            lines.push("# is a slot without being listed.\nvocabularies:".to_owned());
            lines.extend(self.entries.iter().map(Entry::text));
        }
        if !self.noisy.is_empty() {
            lines.push(
                "\n# These are stored too, but much of what writes them cannot be traced. `vocable add` registers one:"
                    .to_owned(),
            );
            lines.extend(self.noisy.iter().map(|it| format!("#   {}", scalar(it))));
        }
        lines.extend(self.proves_nothing.then(|| "rules: { unparsed-code: warning }".to_owned()));
        if let Some(files) = floors("  files: ", self.files.iter().copied(), 8) {
            lines.push(
                "\n# The check fails if it sees less than this, so that a move or a rename cannot blind it.\nfloors:"
                    .to_owned(),
            );
            lines.push(files);
            lines.extend(floors("  producers: ", self.entries.iter().map(|it| (it.name.as_str(), it.producers)), 5));
        }
        lines.join("\n") + "\n"
    }
}

impl Entry {
    pub fn text(&self) -> String {
        let mut lines = vec![format!("  {}:", scalar(&self.name))];
        if !self.drift.is_empty() {
            lines.push(format!("    # Drift: not every owner has {}.", some_of(&self.drift)));
        }
        lines.push(list("    values: ", &self.values));
        lines.extend(self.stored.is_some().then(|| "    persisted: true".to_owned()));
        if self.is_external {
            lines.push(
                "    external: Many values are not seen to be written here. Delete this line to list them.".to_owned(),
            );
        }
        let block = |key: &str, items: Vec<String>| match &items[..] {
            [] => None,
            [only] if !only.contains('\n') => Some(format!("    {key}: [{only}]")),
            _ => Some(items.iter().fold(format!("    {key}:"), |text, item| format!("{text}\n      - {item}"))),
        };
        let slot = |Slot { field, reach }: &Slot| match reach {
            Reach::Everywhere => format!("{{ field: {} }}", scalar(field)),
            Reach::Of(class) => format!("{{ field: {}, of: {} }}", scalar(field), scalar(class)),
            Reach::In(places) => {
                list(&format!("        {{ field: {}, in: ", scalar(field)), places).trim_start().to_owned() + " }"
            }
        };
        lines.extend(block("owners", self.owners.iter().map(|it| scalar(it)).collect()));
        lines.extend(block("slots", self.slots.iter().map(slot).collect()));
        lines.join("\n")
    }
}
