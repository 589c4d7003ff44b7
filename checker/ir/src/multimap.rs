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
        let (mut ends, mut latest) = (vec![0u32; keys], vec![None; keys]);
        pairs.retain(|(key, item)| latest[*key as usize].replace(*item) != Some(*item));
        pairs.iter().for_each(|(key, _)| ends[*key as usize] += 1);
        ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
        let mut items: Vec<T> = pairs.iter().map(|(_, item)| *item).collect();
        for (key, item) in pairs {
            items[ends[key as usize] as usize] = item;
            ends[key as usize] += 1;
        }
        Self { ends, items }
    }

    pub fn get(&self, key: usize) -> &[T] {
        let start = key.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.items[start as usize..self.ends[key] as usize]
    }
}
