//! An index from words to the units that hold them, which decides what is worth parsing.
//!
//! It may name a unit that lacks the word, and never omits one that has it. The first revision makes one large
//! [`Segment`]. A later one shares that, and adds a small one for the files that have changed.

use std::sync::{Arc, MutexGuard, PoisonError};

use vocable_ir::{Mention, Unit, ascii_words_in};

use super::UnitId;
use super::segment::Segment;
use super::shelf::Content;

/// Each segment costs every search a look. With more than this, all but the largest are made into one.
const MAX_SEGMENTS: usize = 8;

/// Where the words of a file are.
#[derive(Clone)]
pub(super) struct Home {
    segment: Arc<Segment>,
    /// The number that its top has there. Its pieces have the next ones.
    first: u32,
}

pub(crate) struct Index {
    /// Each with the unit that each of its numbers stands for, if this revision has that unit.
    segments: Vec<(Arc<Segment>, Vec<Option<UnitId>>)>,
    /// By unit: its segment's position, and its number there.
    numbers: Vec<(u32, u32)>,
}

fn home(content: &Content) -> MutexGuard<'_, Option<Home>> {
    content.home.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Index {
    /// `contents` are the revision's files, in order.
    pub(super) fn new(contents: &[Arc<Content>]) -> Self {
        let mut shared: Vec<Arc<Segment>> = Vec::new();
        for Home { segment, .. } in contents.iter().filter_map(|it| home(it).clone()) {
            shared.extend((!shared.iter().any(|it| Arc::ptr_eq(it, &segment))).then_some(segment));
        }
        if shared.len() >= MAX_SEGMENTS {
            shared = Vec::from_iter(shared.into_iter().max_by_key(|segment| segment.units));
        }
        let is_shared = |home: &Home| shared.iter().any(|it| Arc::ptr_eq(it, &home.segment));
        let fresh: Vec<_> = contents.iter().filter(|it| !home(it).as_ref().is_some_and(is_shared)).collect();
        if !fresh.is_empty() {
            let units: Vec<Unit> = fresh.iter().flat_map(|it| it.file.units()).collect();
            let (segment, mut first) = (Arc::new(Segment::new(&units)), 0);
            for content in fresh {
                *home(content) = Some(Home { segment: segment.clone(), first });
                first += content.modules.len() as u32;
            }
            shared.push(segment);
        }

        let segments = shared.into_iter().map(|segment| (segment.clone(), vec![None; segment.units])).collect();
        let mut index = Self { segments, numbers: Vec::new() };
        for content in contents {
            let Home { segment, first } = home(content).clone().expect("each file has been indexed");
            let position = index.segments.iter().position(|it| Arc::ptr_eq(&it.0, &segment)).expect("it is shared");
            for number in first..first + content.modules.len() as u32 {
                index.segments[position].1[number as usize] = Some(UnitId(index.numbers.len() as u32));
                index.numbers.push((position as u32, number));
            }
        }
        index
    }

    pub fn holds(&self, unit: UnitId, word: &str) -> bool {
        let (segment, number) = self.numbers[unit.index()];
        self.segments[segment as usize].0.holds(number, word)
    }

    /// In order. `None` if `text` has no ASCII word to search for.
    pub fn find(&self, text: &str, mention: Mention) -> Option<Vec<UnitId>> {
        let (_, longest) = ascii_words_in(text).max_by_key(|(_, word)| word.len()).filter(|_| text.is_ascii())?;
        let (mention, mut found) = (if longest == text { mention } else { Mention::Anyhow }, Vec::new());
        for (segment, units) in &self.segments {
            found.extend(segment.find(longest, mention).filter_map(|number| units[number as usize]));
        }
        found.sort();
        found.dedup();
        Some(found)
    }
}
