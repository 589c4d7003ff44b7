//! Finds an item by its text, in a list that keeps its written order.

/// The list's positions, sorted by text.
#[derive(Debug)]
pub(crate) struct Lookup(Vec<usize>);

impl Lookup {
    pub fn new<T>(items: &[T], text_of: fn(&T) -> &str) -> Self {
        let mut positions: Vec<usize> = (0..items.len()).collect();
        positions.sort_by_key(|position| text_of(&items[*position]));
        Self(positions)
    }

    pub fn position<T>(&self, items: &[T], text_of: fn(&T) -> &str, text: &str) -> Option<usize> {
        let found = self.0.binary_search_by_key(&Some(text), |position| items.get(*position).map(text_of));
        found.ok().map(|found| self.0[found])
    }
}
