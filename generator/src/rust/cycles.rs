//! Finds the fields through which a record holds itself, and which so need a `Box`.

use std::collections::HashMap;

use vocable_semantics::{Field, Record, Shape};

/// The record that a field holds in place, rather than in a list or map.
fn inline(field: &Field) -> Option<usize> {
    match field.shape.layers().find(|shape| !matches!(shape, Shape::Nullable(_))) {
        Some(Shape::Record(position)) => Some(*position),
        _ => None,
    }
}

pub(super) struct Cycles<'r> {
    records: &'r [Record],
    /// By name. Records that hold each other have the same number.
    components: HashMap<&'r str, usize>,
}

impl<'r> Cycles<'r> {
    /// Kosaraju's algorithm, with no recursion, since a chain of records can be long.
    pub fn new(records: &'r [Record]) -> Self {
        let (mut holders, mut is_seen) = (vec![Vec::new(); records.len()], vec![false; records.len()]);
        let (mut waiting, mut finished): (Vec<_>, _) = ((0..records.len()).map(|it| (it, false)).collect(), Vec::new());
        while let Some((position, is_finished)) = waiting.pop() {
            if is_finished {
                finished.push(position);
            } else if !std::mem::replace(&mut is_seen[position], true) {
                waiting.push((position, true));
                for inner in records[position].fields.iter().filter_map(inline) {
                    holders[inner].push(position);
                    waiting.push((inner, false));
                }
            }
        }
        let mut components = HashMap::new();
        for root in finished.into_iter().rev() {
            let mut waiting = vec![root];
            while let Some(position) = waiting.pop() {
                components.entry(records[position].name.as_str()).or_insert_with(|| {
                    waiting.extend(&holders[position]);
                    root
                });
            }
        }
        Self { records, components }
    }

    pub fn leads_back(&self, record: &Record, field: &Field) -> bool {
        inline(field).is_some_and(|inner| self.components[&*self.records[inner].name] == self.components[&*record.name])
    }
}
