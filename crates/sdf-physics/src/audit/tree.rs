//! Rapier's broad phase: a tree of boxes, and the pairs that it has found.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::arena::{Id, Sparse};
use super::bodies::Sets;
use super::numbers::{Counter, Point, Unused};

/// Rapier walks its tree by recursion. One of a million boxes is some 25 deep.
const MAX_DEPTH: u32 = 256;
/// The two bits above a node's count of leaves say whether it has changed, and one value of them means nothing.
const COUNT_BITS: u32 = 30;
const NO_SUCH_CHANGE: u32 = 0b10;

#[derive(Deserialize)]
pub(super) struct BroadPhase {
    tree: Tree,
    /// Rapier looks up all of these with care, so they may be wrong.
    _pairs: Vec<([Id; 2], u32)>,
    _neighbours: Vec<(u32, Vec<Id>)>,
    _last_updated: Vec<u32>,
    _updated: Vec<Id>,
    _changes: u32,
    _reinserts: bool,
    _frame: u32,
    _strategy_and_is_adaptive: [Unused; 2],
}

/// A node's address is twice the index of its pair, and one more for the second.
#[derive(Deserialize)]
struct Tree {
    pairs: Vec<[Node; 2]>,
    /// By pair, the address of the node that it is under.
    parents: Vec<u64>,
    /// By the index of a collider, the address of its leaf.
    leaves: Sparse<u64>,
    _optimizer: (u32, Counter),
    free: Vec<u32>,
}

#[derive(Deserialize)]
struct Node {
    min: Point,
    /// The index of the pair under it, or of a leaf's collider.
    under: u32,
    max: Point,
    count_and_change: u32,
}

impl Node {
    fn count(&self) -> u32 {
        self.count_and_change & ((1 << COUNT_BITS) - 1)
    }
}

impl BroadPhase {
    pub(super) fn is_sound(&self, sets: &Sets) -> bool {
        let leaves = &self.tree.leaves;
        let known =
            BTreeSet::from_iter(sets.colliders().chain(sets.removed.iter().copied()).map(|id| id.index));
        self.tree.is_sound()
            && leaves.iter().all(|(index, _)| known.contains(&index))
            && sets.colliders().all(|id| leaves.get(id.index).is_some())
    }
}

impl Tree {
    fn is_sound(&self) -> bool {
        let (mut reached, leaves) = (BTreeSet::new(), self.leaves.iter().count());
        let found = match &self.pairs[..] {
            [] => Some(0),
            // A tree of one leaf has nothing beside it.
            [[_, second]] if second.count() == 0 => {
                reached.insert(0).then(|| self.count_under(0, 0, &mut reached)).flatten()
            }
            _ => self.count_in(0, 0, &mut reached),
        };
        found == Some(leaves as u32)
            && (leaves != 1 || self.pairs.len() == 1)
            && self.leaves.is_sound()
            && self.parents.len() == self.pairs.len()
            && self.free.iter().all(|&pair| (pair as usize) < self.pairs.len() && reached.insert(pair))
    }

    /// How many leaves a pair of nodes has under it. `None` if it has been `reached` before, or anything there is wrong.
    fn count_in(&self, pair: u32, depth: u32, reached: &mut BTreeSet<u32>) -> Option<u32> {
        if depth > MAX_DEPTH || !reached.insert(pair) {
            return None;
        }
        let first = 2 * u64::from(pair);
        Some(self.count_under(first, depth, reached)? + self.count_under(first + 1, depth, reached)?)
    }

    fn count_under(&self, address: u64, depth: u32, reached: &mut BTreeSet<u32>) -> Option<u32> {
        let node = &self.pairs.get((address / 2) as usize)?[(address % 2) as usize];
        let is_linked = match node.count() {
            1 => self.leaves.get(node.under) == Some(&address),
            count => {
                self.parents.get(node.under as usize) == Some(&address)
                    && self.count_in(node.under, depth + 1, reached)? == count
            }
        };
        let is_box = node.min.iter().zip(&node.max).all(|(min, max)| min.0 <= max.0);
        (is_linked && is_box && node.count_and_change >> COUNT_BITS != NO_SUCH_CHANGE).then_some(node.count())
    }
}
