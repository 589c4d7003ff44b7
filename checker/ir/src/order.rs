//! Sorting that is compiled once.
//!
//! The standard sort is large, and is compiled again for each closure that it is given, and for each type that is
//! collected into a `BTreeSet` or a `BTreeMap`. Use these in their place, unless a profile shows the sort.

use std::cmp::Ordering;

pub trait Order<T> {
    /// As `sort_by`, and as stable.
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (one, other) in swaps(self.len(), &|one, other| compare(&self[one], &self[other])) {
            self.swap(one, other);
        }
    }
}

/// The swaps that sort a list, given how the items at two of its first positions compare.
#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let (mut sources, mut swaps) = (Vec::from_iter(0..count), Vec::new());
    sources.sort_by(|one, other| compare(*one, *other));
    // Each cycle is walked once. A position that has its item is marked as its own source.
    for start in 0..count {
        let mut position = start;
        while sources[position] != start && sources[position] != position {
            let source = std::mem::replace(&mut sources[position], position);
            swaps.push((position, source));
            position = source;
        }
        sources[position] = position;
    }
    swaps
}

pub trait Inserted: Iterator + Sized {
    /// As `collect`, but one item at a time, so that a tree needs no sort.
    fn inserted<C: Default + Extend<Self::Item>>(self) -> C {
        let mut all = C::default();
        all.extend(self);
        all
    }
}

impl<I: Iterator> Inserted for I {}

#[cfg(test)]
mod tests {
    use super::Order;

    #[test]
    fn it_agrees_with_the_stable_sort_on_every_short_list() {
        for (length, code) in (0..7).flat_map(|length| (0..4usize.pow(length)).map(move |code| (length, code))) {
            let mut ours: Vec<(usize, u32)> = (0..length).map(|at| (code >> (2 * at) & 3, at)).collect();
            let mut theirs = ours.clone();
            ours.order_by_key(|it| it.0);
            theirs.sort_by_key(|it| it.0);
            assert_eq!(ours, theirs);
        }
    }
}
