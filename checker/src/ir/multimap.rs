//! A read-only map from small numbers to lists, in two allocations.

pub struct Multimap<T> {
    ends: Vec<u32>,
    items: Vec<T>,
}

impl<T> Default for Multimap<T> {
    fn default() -> Self {
        Self { ends: Vec::new(), items: Vec::new() }
    }
}

impl<T: Copy + PartialEq> Multimap<T> {
    /// Keeps the order of `pairs` within each key, without immediate repeats.
    pub fn new(keys: usize, mut pairs: Vec<(u32, T)>) -> Self {
        pairs.sort_by_key(|(key, _)| *key);
        pairs.dedup();
        let mut ends = vec![0; keys];
        for (key, _) in &pairs {
            ends[*key as usize] += 1;
        }
        for key in 1..keys {
            ends[key] += ends[key - 1];
        }
        Self { ends, items: pairs.iter().map(|(_, item)| *item).collect() }
    }

    pub fn get(&self, key: usize) -> &[T] {
        let start = key.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.items[start as usize..self.ends[key] as usize]
    }
}
