//! A table from cells to definitions whose copies share what they have in common. So a branch costs
//! what it changes, however many variables its function has.

use std::rc::Rc;

use super::DefId;

const BITS: u32 = 4;
const WIDTH: usize = 1 << BITS;

#[derive(Clone)]
enum Block {
    Defs([Option<DefId>; WIDTH]),
    Blocks([Option<Rc<Block>>; WIDTH]),
}

#[derive(Clone, Default)]
pub(super) struct Table {
    root: Option<Rc<Block>>,
    /// How many levels of blocks stand above the definitions.
    height: u32,
}

fn digit(cell: usize, height: u32) -> usize {
    (cell >> (BITS * height)) % WIDTH
}

impl Table {
    fn has_room(&self, cell: usize) -> bool {
        cell >> (BITS * (self.height + 1)) == 0
    }

    fn grow(&mut self) {
        let mut root = self.root.take();
        self.root = Some(Rc::new(Block::Blocks(std::array::from_fn(|_| root.take()))));
        self.height += 1;
    }

    pub fn get(&self, cell: usize) -> Option<DefId> {
        let (mut block, mut height) = (self.root.as_ref().filter(|_| self.has_room(cell))?, self.height);
        loop {
            match &**block {
                Block::Defs(defs) => return defs[digit(cell, 0)],
                Block::Blocks(blocks) => (block, height) = (blocks[digit(cell, height)].as_ref()?, height - 1),
            }
        }
    }

    pub fn set(&mut self, cell: usize, def: DefId) {
        while !self.has_room(cell) {
            self.grow();
        }
        let (mut block, mut height) = (&mut self.root, self.height);
        loop {
            let empty = || if height == 0 { Block::Defs([None; WIDTH]) } else { Block::Blocks(Default::default()) };
            match Rc::make_mut(block.get_or_insert_with(|| Rc::new(empty()))) {
                Block::Defs(defs) => return defs[digit(cell, 0)] = Some(def),
                Block::Blocks(blocks) => (block, height) = (&mut blocks[digit(cell, height)], height - 1),
            }
        }
    }

    /// The cells whose entries differ, in order.
    pub fn differences(&self, other: &Table) -> Vec<usize> {
        let (mut tables, mut cells) = ([self.clone(), other.clone()], Vec::new());
        for table in &mut tables {
            (table.height..self.height.max(other.height)).for_each(|_| table.grow());
        }
        compare(tables.each_ref().map(|table| table.root.as_deref()), 0, &mut cells);
        cells
    }
}

fn compare(blocks: [Option<&Block>; 2], prefix: usize, cells: &mut Vec<usize>) {
    if blocks[0].map(std::ptr::from_ref) == blocks[1].map(std::ptr::from_ref) {
        return;
    }
    for digit in 0..WIDTH {
        let parts = blocks.map(|block| match block {
            Some(Block::Defs(defs)) => (defs[digit], None),
            Some(Block::Blocks(blocks)) => (None, blocks[digit].as_deref()),
            None => (None, None),
        });
        cells.extend((parts[0].0 != parts[1].0).then_some(prefix * WIDTH + digit));
        compare(parts.map(|(_, block)| block), prefix * WIDTH + digit, cells);
    }
}
