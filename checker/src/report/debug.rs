//! What `vocable debug` prints.

use vocable_analysis::program::Program;
use vocable_analysis::queries::Journal;
use vocable_ir::{File, Printer};

use super::escape::printable;
use super::listing::Listing;
use super::text::site;
use crate::evidence::Evidence;

pub fn ir(program: &Program, file: &File) -> String {
    let unit = |id| {
        let title = match program.sources.unit(id) {
            unit if let Some((rank, name)) = unit.rank.zip(unit.name()) => {
                format!("{}, piece {rank}: {name}", file.path)
            }
            _ => file.path.to_string(),
        };
        (title, Printer { module: program.module(id), file }.whole())
    };
    sections(program.sources.with_pieces(program.sources.top_of(file.id)).map(unit))
}

pub fn trace(evidence: &Evidence, file: &File, line: usize) -> String {
    let listing = Listing::of(evidence, None);
    let here = listing.sites.iter().filter(|it| it.place.path == &*file.path && it.place.line == line);
    let sites: String = here.map(|it| format!("{}: {}\n", it.vocabulary, site(it))).collect();
    let Journal { writes, reads, unasked, types } = evidence.journal(file, line);
    let none = match evidence.registry.vocabularies.is_empty() {
        true => "none, since there is no registry with a vocabulary",
        false if !file.is_checked() => "none, since this is test code or generated code",
        false => "none",
    };
    let parts = [
        ("Sites", if sites.is_empty() { none.to_owned() } else { sites }),
        ("Types", types),
        ("Asked about writes", writes),
        ("Asked about tests and tables", reads),
        ("The line's values, which no site asked for", unasked),
    ];
    sections(parts.into_iter().filter(|(_, text)| !text.is_empty()).map(|(title, text)| (title.to_owned(), text)))
}

fn sections(all: impl Iterator<Item = (String, String)>) -> String {
    let section = |(title, text)| format!("== {title}\n{text}").lines().map(|it| printable(it) + "\n").collect();
    all.map(section).collect::<Vec<String>>().join("\n")
}
