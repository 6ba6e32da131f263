//! A tree of boxes, four to a node, for finding the pieces near a place.
//!
//! Its leaves lie in one row, sorted along a Morton curve, and each level above groups the one below in fours. So it has
//! no links, and is quick to build anew. A leaf that moves only stretches the boxes above it, until so many have moved
//! that the tree is sorted again.

use crate::lanes::{LANES, Lanes, greater};
use crate::math::{Aabb, V3, Wide, xyz};

/// Bits of each coordinate in a leaf's place along the curve. The rest of 64 hold its slot.
const CURVE_BITS: u32 = 13;
const SLOT_BITS: u32 = 64 - 3 * CURVE_BITS;
/// A tree is not sorted again for fewer changes than this. A small one is quick whatever its order.
const MIN_WEAR: usize = 64;

#[derive(Clone, Copy)]
struct Node {
    min: Wide,
    max: Wide,
}

#[derive(Clone, Default)]
pub(crate) struct Tree {
    /// The leaves' boxes first, and the one root last.
    levels: Vec<Vec<Node>>,
    /// The slot at each leaf. A slot that has gone leaves its leaf empty.
    slots: Vec<u32>,
    /// By slot.
    leaves: Vec<Option<u32>>,
    /// Changes since it was sorted.
    wear: usize,
}

impl Node {
    const EMPTY: Self = {
        let (high, low) = (Lanes::splat(f32::MAX), Lanes::splat(f32::MIN));
        Self { min: xyz(high, high, high), max: xyz(low, low, low) }
    };

    #[inline(always)]
    fn get(&self, lane: usize) -> Aabb {
        Aabb {
            min: self.min.map(|part| part.to_array()[lane]),
            max: self.max.map(|part| part.to_array()[lane]),
        }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, bounds: &Aabb) {
        for (corners, corner) in [(&mut self.min, bounds.min), (&mut self.max, bounds.max)] {
            corners.x.set(lane, corner.x);
            corners.y.set(lane, corner.y);
            corners.z.set(lane, corner.z);
        }
    }

    fn union(&self) -> Aabb {
        Aabb { min: self.min.map(Lanes::least), max: self.max.map(Lanes::greatest) }
    }
}

impl Tree {
    /// Adds a slot, or moves it.
    pub(crate) fn set(&mut self, slot: u32, bounds: &Aabb) {
        debug_assert!(slot >> SLOT_BITS == 0, "a slot must fit beside its place on the curve");
        if self.leaves.len() <= slot as usize {
            self.leaves.resize(slot as usize + 1, None);
        }
        let mut index = match self.leaves[slot as usize] {
            Some(leaf) => leaf as usize,
            None => self.append(slot),
        };
        self.wear += 1;
        self.levels[0][index / LANES].set(index % LANES, bounds);
        for level in &mut self.levels[1..] {
            index /= LANES;
            let (node, lane) = (&mut level[index / LANES], index % LANES);
            let own = node.get(lane);
            if own.contains(bounds) {
                break;
            }
            node.set(lane, &own.union(bounds));
        }
    }

    pub(crate) fn remove(&mut self, slot: u32) {
        if let Some(leaf) = self.leaves.get_mut(slot as usize).and_then(Option::take) {
            self.levels[0][leaf as usize / LANES].set(leaf as usize % LANES, &Aabb::EMPTY);
            self.wear += 1;
        }
    }

    /// Gives a slot an empty leaf at the end of the row. Pieces that are added together are near each other.
    fn append(&mut self, slot: u32) -> usize {
        let leaf = self.slots.len();
        self.slots.push(slot);
        self.leaves[slot as usize] = Some(leaf as u32);
        if self.levels.is_empty() {
            self.levels.push(Vec::new());
        }
        let mut index = leaf;
        for level in &mut self.levels {
            index /= LANES;
            if index < level.len() {
                return leaf;
            }
            level.push(Node::EMPTY);
        }
        self.raise_root();
        leaf
    }

    /// Adds levels until the last has one node.
    fn raise_root(&mut self) {
        while let Some(top) = self.levels.last().filter(|top| top.len() > 1) {
            let level = nodes(top.iter().map(Node::union));
            self.levels.push(level);
        }
    }

    /// Sorts the leaves again once there have been as many changes as there are leaves.
    pub(crate) fn tidy(&mut self) {
        if self.wear < MIN_WEAR.max(self.slots.len()) {
            return;
        }
        let bounds = |leaf: u32| self.levels[0][leaf as usize / LANES].get(leaf as usize % LANES);
        let is_kept = |&leaf: &u32| self.leaves[self.slots[leaf as usize] as usize] == Some(leaf);
        let kept = Vec::from_iter((0..self.slots.len() as u32).filter(is_kept));
        let all = Aabb::of(kept.iter().map(|&leaf| bounds(leaf).centre()));
        let size = all.max - all.min;
        let per_metre =
            ((1 << CURVE_BITS) - 1) as f32 / greater(greater(size.x, size.y), greater(size.z, 1.0));
        let key = |&leaf: &u32| {
            along_curve((bounds(leaf).centre() - all.min) * per_metre) << SLOT_BITS | u64::from(leaf)
        };
        let mut keys = Vec::from_iter(kept.iter().map(key));
        keys.sort_unstable();

        let order = keys.iter().map(|key| (key & ((1 << SLOT_BITS) - 1)) as u32);
        let row = nodes(order.clone().map(bounds));
        self.slots = order.map(|leaf| self.slots[leaf as usize]).collect();
        for (leaf, &slot) in (0..).zip(&self.slots) {
            self.leaves[slot as usize] = Some(leaf);
        }
        self.levels = vec![row];
        self.raise_root();
        self.wear = 0;
    }

    /// Calls `visit` with each slot whose box overlaps `bounds`, in an order that the tree's history fixes.
    #[inline]
    pub(crate) fn for_each_near(&self, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        if !self.slots.is_empty() {
            let bounds = Node { min: bounds.min.wide(), max: bounds.max.wide() };
            self.search(self.levels.len() - 1, 0, &bounds, &mut visit);
        }
    }

    fn search(&self, level: usize, index: usize, bounds: &Node, visit: &mut impl FnMut(u32)) {
        let overlapping = |node: &Node| {
            let nowhere_above = |a: &Wide, b: &Wide| a.x.at_most(b.x) & a.y.at_most(b.y) & a.z.at_most(b.z);
            (nowhere_above(&node.min, &bounds.max) & nowhere_above(&bounds.min, &node.max)).lanes()
        };
        for child in overlapping(&self.levels[level][index]).map(|lane| index * LANES + lane) {
            match level {
                0 => visit(self.slots[child]),
                // Most nodes are on the lowest level, which is worth sparing a call for.
                1 => overlapping(&self.levels[0][child])
                    .for_each(|lane| visit(self.slots[child * LANES + lane])),
                _ => self.search(level - 1, child, bounds, visit),
            }
        }
    }
}

/// The boxes in fours.
fn nodes(boxes: impl ExactSizeIterator<Item = Aabb>) -> Vec<Node> {
    let mut nodes = vec![Node::EMPTY; boxes.len().div_ceil(LANES)];
    for (index, bounds) in boxes.enumerate() {
        nodes[index / LANES].set(index % LANES, &bounds);
    }
    nodes
}

/// The bits of a cell's three coordinates, interleaved.
fn along_curve(cell: V3) -> u64 {
    let spread = |coordinate: f32| {
        let mut bits = u64::from(coordinate as u16) & ((1 << CURVE_BITS) - 1);
        // Each round moves the upper half of every run of bits up, until two zeros follow each bit.
        for (shift, mask) in
            [(16, 0xFF00_00FF), (8, 0xF0_0F00_F00F), (4, 0xC30_C30C_30C3), (2, 0x2492_4924_9249)]
        {
            bits = (bits | bits << shift) & mask;
        }
        bits
    };
    spread(cell.x) << 2 | spread(cell.z) << 1 | spread(cell.y)
}

#[cfg(test)]
mod tests;
