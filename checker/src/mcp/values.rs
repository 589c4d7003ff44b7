//! The tool `values`.

use schemars::JsonSchema;
use serde::Deserialize;
use vocable_analysis::Analysis;
use vocable_ir::words_in;

use super::named::{Found, Named};
use super::tools::{Call, inside};
use crate::evidence::Evidence;
use crate::failure::Failure;
use crate::live::{Cursor, Offer, State, Token, line_at};

/// Lists the strings that may go somewhere, each with its meaning. Give a `name`, or a `path` and a `line`. With neither,
/// it lists the registered vocabularies.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Values {
    /// A field, a parameter, a type or a vocabulary: `status`, `Order.status`, `OrderStatus` or `order_status`.
    name: Option<String>,
    /// A file of code.
    path: Option<String>,
    /// A line of that file, counted from 1, which writes or compares a value or names a field.
    line: Option<usize>,
    /// Where on the line the value is or would go, in characters from 1. The default is each string on the line.
    column: Option<usize>,
}

impl Call for Values {
    const NAME: &str = "values";

    fn answer(self, State { options, session, .. }: &mut State) -> Result<String, Failure> {
        let project = options.project_or_draft()?;
        let program = session.read(project.files.clone(), &project.registry);
        let evidence = || Evidence::new(Analysis::of_files(program.clone(), project.registry.clone(), &[]), Vec::new());
        let found = match self {
            Self { name: None, path: None, line: None, column: None } => return Ok(vocabularies(&evidence())),
            Self { name: Some(name), path: None, line: None, column: None } => {
                Named::new(&name, None).among(&evidence().with_inventory())
            }
            Self { name: None, path: Some(path), line: Some(line), column } => {
                let path = inside(&*project.files, &path)?;
                let text =
                    &program.sources.find(&path).ok_or_else(|| Failure::NotScanned { file: path.clone().into() })?.text;
                let start = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
                let missing = || Failure::NoLine { file: path.clone().into(), line };
                let bytes = (line > 0 && start < text.len()).then(|| line_at(text, start)).ok_or_else(missing)?;
                let offset = |column: usize| {
                    text[bytes.clone()]
                        .char_indices()
                        .nth(column.saturating_sub(1))
                        .map_or(bytes.end, |it| start + it.0)
                };
                // A column may be that of the string's first quote.
                let at = |offset: usize| {
                    Token::strings_on(text, start)
                        .into_iter()
                        .find(|it| it.range.start == offset + 1)
                        .unwrap_or(Token::at(text, offset))
                };
                let tokens = column.map_or_else(|| Token::strings_on(text, start), |it| vec![at(offset(it))]);
                let mut cursor = Cursor { session, project: &project, path: &path, whole: None };
                let mut found = Found::new();
                for token in tokens {
                    let place = format!("in place of {:?}", &text[token.range.clone()]);
                    found.extend(cursor.expected(&token).into_iter().map(|it| (it, vec![place.clone()])));
                }
                if found.is_empty() {
                    let (evidence, line) = (evidence().with_inventory(), &text[bytes]);
                    let words: indexmap::IndexSet<&str> = words_in(line).map(|it| it.1).collect();
                    found = words.into_iter().flat_map(|it| Named::new(it, Some(&path)).among(&evidence)).collect();
                    found.iter_mut().for_each(|it| it.1.insert(0, "perhaps here, going by a name alone".to_owned()));
                }
                found
            }
            _ => return Err(Failure::Arguments("give either `name`, or `path` and `line`".to_owned())),
        };
        let nothing = "Vocable knows of no closed set there. That does not show that any string will do.";
        Ok(if found.is_empty() { nothing.to_owned() } else { Vec::from_iter(found.iter().map(described)).join("\n") })
    }
}

fn vocabularies(evidence: &Evidence) -> String {
    let line = |it: &vocable_semantics::Vocabulary| {
        let doc = it.doc.iter().flat_map(|it| it.lines()).next().map(|it| format!(": {it}")).unwrap_or_default();
        format!("{} ({} values){doc}\n", it.name, it.values.len())
    };
    let listed = String::from_iter(evidence.registry.vocabularies.iter().map(line));
    let more = "Other sets are inferred from the code: ask for one by its `name`.";
    if listed.is_empty() { format!("No vocabulary is registered. {more}") } else { listed + more }
}

fn described((offer, why): &(Offer, Vec<String>)) -> String {
    const MAX_REASONS: usize = 5;
    let mut lines = vec![format!("{}, at {}:{}", offer.title(), offer.place.path, offer.place.line)];
    let mut why = Vec::from_iter(indexmap::IndexSet::<String>::from_iter(why.iter().cloned()));
    if why.len() > MAX_REASONS {
        let more = why.split_off(MAX_REASONS).len();
        why.push(format!("and {more} more"));
    }
    lines.extend((!why.is_empty()).then(|| format!("Goes {}.", why.join(", "))));
    lines.extend(offer.doc.iter().map(|it| it.trim().to_owned()));
    lines.extend(
        offer.forbids_literals.then(|| "Write the member of its enum or constant, and not the string.".to_owned()),
    );
    lines
        .extend(offer.choices.iter().map(|it| format!("  {:?} {}", it.text, it.notes.join(" ")).trim_end().to_owned()));
    lines.join("\n") + "\n"
}
