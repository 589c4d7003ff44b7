//! YAML as a tree, with its aliases and merges expanded.

use granit_parser::{Event, Parser, ScalarStyle};
use rustc_hash::FxHashMap;
use vocable_ir::Span;

use super::{Content, Data, Invalid, MAX_LEVELS};

/// With aliases expanded.
const MAX_ITEMS: usize = 2_000_000;

/// A node, with how many items and levels it comes to.
#[derive(Clone)]
struct Sized {
    data: Data,
    items: usize,
    levels: usize,
}

pub(super) fn parse(text: &str) -> Result<Vec<Data>, Invalid> {
    // Each collection that is open: where it starts, its anchor and its children. The first holds the documents.
    let mut open: Vec<(Span, usize, Vec<Sized>)> = vec![Default::default()];
    let (mut anchors, mut total) = (FxHashMap::<usize, Sized>::default(), 0);
    for event in Parser::new_from_str(text) {
        let (event, at) =
            event.map_err(|it| (it.marker().byte_offset().unwrap_or(0), format!("invalid YAML: {}", it.info())))?;
        let span = Span::from(at.byte_range().unwrap_or_default());
        let leaf = |content| Sized { data: Data { span, content }, items: 1, levels: 0 };
        let (node, anchor) = match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let is_null = matches!(style, ScalarStyle::Plain { .. })
                    && matches!(&*value, "" | "~" | "null" | "Null" | "NULL");
                (leaf(if is_null { Content::Other } else { Content::Text(value.as_ref().into()) }), anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let node = anchors.get(&anchor_id).cloned().unwrap_or(leaf(Content::Other));
                total += node.items;
                (node, 0)
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. }
                if open.len() <= MAX_LEVELS =>
            {
                open.push((span, anchor_id, Vec::new()));
                continue;
            }
            Event::SequenceStart { .. } | Event::MappingStart { .. } => (leaf(Content::Other), 0),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let (span, anchor, children) = open.pop().unwrap_or_default();
                let items = 1 + children.iter().map(|it| it.items).sum::<usize>();
                let levels = 1 + children.iter().map(|it| it.levels).max().unwrap_or(0);
                let children = children.into_iter().map(|it| it.data);
                let content = match event {
                    Event::SequenceEnd { .. } => Content::List(children.collect()),
                    _ => mapping(children.collect()),
                };
                (Sized { data: Data { span, content }, items, levels }, anchor)
            }
            _ => continue,
        };
        total += 1;
        if open.len() + node.levels > MAX_LEVELS {
            return Err((span.range().start, format!("it is past the limit of {MAX_LEVELS} levels")));
        }
        if total > MAX_ITEMS {
            return Err((span.range().start, "it is past the limit of 2 million items, with aliases expanded".into()));
        }
        anchors.extend((anchor != 0).then(|| (anchor, node.clone())));
        open.last_mut().into_iter().for_each(|it| it.2.push(node.clone()));
    }
    Ok(open.into_iter().flat_map(|it| it.2).map(|it| it.data).collect())
}

/// What `<<` merges in comes first, so that the mapping's own entries win.
fn mapping(children: Vec<Data>) -> Content {
    let (mut merged, mut own) = (Vec::new(), Vec::new());
    for [key, value] in children.as_chunks().0 {
        if key.text() != Some("<<") {
            own.push((key.clone(), value.clone()));
            continue;
        }
        for source in value.items().iter().rev().chain([value]) {
            if let Content::Map(entries) = &source.content {
                merged.extend(entries.iter().cloned());
            }
        }
    }
    Content::Map([merged, own].concat().into())
}
