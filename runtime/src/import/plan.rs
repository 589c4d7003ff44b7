//! Reads a plan: the list items of a Markdown file, or the lines of a file that has no list.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

/// How much of a heading or a parent each item repeats.
const CONTEXT_BYTES: usize = 500;

#[derive(Default)]
pub(super) struct Item {
    /// Where it starts in the file, in bytes.
    pub start: usize,
    pub text: String,
    /// The nearest heading above it.
    pub heading: String,
    /// The headings and the item that it stands under.
    pub context: String,
    /// The code, tables and HTML within it.
    pub blocks: Vec<String>,
    /// It is ticked or struck out, or is a detail of an item that is.
    pub is_finished: bool,
}

fn short(text: &str) -> &str {
    &text[..text.floor_char_boundary(CONTEXT_BYTES)]
}

/// The text after a box such as `[ ]`, and whether the box closes the item.
pub(super) fn unboxed(text: &str) -> Option<(&str, bool)> {
    let mut rest = text.strip_prefix('[')?.chars();
    let (mark, after) = (rest.next()?, rest.as_str().strip_prefix(']')?);
    let is_box = mark.is_whitespace() || "xX-~✓✔".contains(mark);
    (is_box && !after.starts_with('(')).then(|| (after.trim_start(), !mark.is_whitespace()))
}

impl Item {
    /// Takes the box off its text. Without one, it shares its parent's fate.
    fn finish(&mut self, is_parent_finished: bool) {
        let (text, is_ticked) = unboxed(&self.text).unwrap_or((&self.text, is_parent_finished));
        let is_struck =
            ["~~", "<s>", "<del>", "<strike>"].iter().any(|it| text.trim_start_matches(['*', '_']).starts_with(it));
        (self.text, self.is_finished) = (text.to_owned(), is_ticked || is_struck);
    }
}

#[derive(Default)]
struct Reader<'t> {
    source: &'t str,
    items: Vec<Item>,
    /// The positions of the items that have not ended, and of each item's parent.
    open: Vec<usize>,
    parents: Vec<Option<usize>>,
    headings: Vec<(HeadingLevel, String)>,
    is_in_heading: bool,
    /// The inline text of this line so far. It is kept as it was written, with its links and code.
    run: Option<Range<usize>>,
    /// Where the block that is passed over ends.
    passed: usize,
    /// What a file without a list must not read as lines.
    hidden: Vec<Range<usize>>,
}

impl Reader<'_> {
    fn end_run(&mut self) {
        let Some(run) = self.run.take() else { return };
        let text = match (self.is_in_heading, self.headings.last_mut(), self.open.last()) {
            (true, Some((_, heading)), _) => heading,
            (_, _, Some(item)) => &mut self.items[*item].text,
            _ => return,
        };
        text.extend((!text.is_empty()).then_some(' '));
        *text += self.source[run].trim();
    }

    fn extend_run(&mut self, part: Range<usize>) {
        // An escape's backslash is in no event.
        let start = part.start - usize::from(self.source[..part.start].ends_with('\\'));
        self.run.get_or_insert(start..start).end = part.end;
    }

    fn pass(&mut self, block: Range<usize>, is_hidden: bool) {
        let text = &self.source[block.clone()];
        if let Some(item) = self.open.last().filter(|_| !text.trim_start().starts_with("<!--")) {
            let indent = self.source[..block.start].rsplit('\n').next().unwrap_or_default();
            let margin = |line: &str| line.bytes().take(indent.len()).take_while(|it| b" \t>".contains(it)).count();
            self.items[*item]
                .blocks
                .push(text.lines().map(|line| &line[margin(line)..]).collect::<Vec<_>>().join("\n"));
        }
        self.hidden.extend(is_hidden.then(|| block.clone()));
        self.passed = block.end;
    }

    fn read(&mut self, event: Event, range: Range<usize>) {
        use Tag::{Emphasis, Image, Link, Strikethrough, Strong};
        let is_comment = self.source[range.clone()].trim_start().starts_with("<!--");
        match event {
            Event::Text(_) | Event::Code(_) | Event::TaskListMarker(_) => return self.extend_run(range),
            Event::InlineHtml(_) if !is_comment => return self.extend_run(range),
            Event::Start(Emphasis | Strong | Strikethrough | Link { .. } | Image { .. }) => {
                return self.extend_run(range.start..range.start);
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link | TagEnd::Image) => {
                return self.extend_run(range.end..range.end);
            }
            _ => self.end_run(),
        }
        match event {
            Event::Start(Tag::Item) => {
                let path: Vec<&str> = self.headings.iter().map(|(_, heading)| short(heading)).collect();
                let (heading, context) = (path.last().copied().unwrap_or_default().to_owned(), path.join(" > "));
                self.parents.push(self.open.last().copied());
                self.open.push(self.items.len());
                self.items.push(Item { start: range.start, heading, context, ..Item::default() });
            }
            Event::End(TagEnd::Item) => drop(self.open.pop()),
            Event::Start(Tag::Heading { level, .. }) if self.open.is_empty() => {
                self.headings.retain(|(above, _)| *above < level);
                self.headings.push((level, String::new()));
                self.is_in_heading = true;
            }
            Event::End(TagEnd::Heading(_)) => self.is_in_heading = false,
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => self.pass(range, true),
            Event::Start(Tag::CodeBlock(_) | Tag::Table(_) | Tag::HtmlBlock) => self.pass(range, is_comment),
            Event::Rule | Event::InlineHtml(_) => self.hidden.push(range),
            _ => {}
        }
    }

    fn list(mut self) -> Vec<Item> {
        for (position, parent) in self.parents.into_iter().enumerate() {
            let (before, rest) = self.items.split_at_mut(position);
            let (item, parent) = (&mut rest[0], parent.map(|parent| &before[parent]));
            item.finish(parent.is_some_and(|parent| parent.is_finished));
            let under = [&*item.context, parent.map_or("", |parent| short(&parent.text))];
            item.context = under.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join(" > ");
        }
        self.items
    }

    fn lines(self) -> Vec<Item> {
        let (shown, mut start) = (blanked(self.source, self.hidden), 0);
        let item = |line: &str| {
            let mut item = Item { start, text: line.trim().to_owned(), ..Item::default() };
            start += line.len();
            item.finish(false);
            item
        };
        shown.split_inclusive('\n').map(item).filter(|item| !item.text.starts_with('#')).collect()
    }
}

/// With spaces for those parts, so that all else keeps its place.
fn blanked(source: &str, parts: Vec<Range<usize>>) -> String {
    let mut bytes = source.as_bytes().to_owned();
    parts.into_iter().flatten().for_each(|at| bytes[at] = if bytes[at] == b'\n' { b'\n' } else { b' ' });
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The front matter, and each comment that begins within one block and ends in another. Markdown would show such a
/// comment, but its writer meant to hide it.
fn unseen(source: &str) -> Vec<Range<usize>> {
    // The library takes any text between two rules for metadata, wherever it stands.
    let first = Parser::new_ext(source, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter().next();
    let front = first.filter(|(event, _)| matches!(event, Event::Start(Tag::MetadataBlock(_))));
    let (mut parts, mut is_code, last_end) =
        (Vec::from_iter(front.map(|(_, range)| range)), false, source.rfind("-->"));
    for (event, Range { start, end }) in Parser::new(source).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_code = true,
            Event::End(TagEnd::CodeBlock) => is_code = false,
            Event::Text(_)
                if !is_code && parts.last().is_none_or(|part| part.end <= start) && Some(start) < last_end =>
            {
                let mut marks = source[start..end].match_indices('<').map(|(at, _)| start + at);
                let opening = marks.find(|at| source[*at..].starts_with("<!--") && !source[..*at].ends_with('\\'));
                parts.extend(opening.and_then(|at| Some(at..at + source[at..].find("-->")? + 3)));
            }
            _ => {}
        }
    }
    parts
}

/// `source` must end its lines with `\n`.
pub(super) fn read(source: &str) -> Vec<Item> {
    let source = &blanked(source, unseen(source));
    let options = Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES;
    let mut reader = Reader { source, ..Reader::default() };
    for (event, range) in Parser::new_ext(source, options).into_offset_iter() {
        if range.start >= reader.passed || matches!(event, Event::End(TagEnd::Item)) {
            reader.read(event, range);
        }
    }
    let mut items = if reader.items.is_empty() { reader.lines() } else { reader.list() };
    items.retain(|item| !item.text.is_empty());
    items
}
