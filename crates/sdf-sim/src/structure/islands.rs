//! Finds the pieces that broken bonds have cut off.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::instance::Structure;

impl Structure {
    /// The groups of pieces that hold together, include one of `starts`, and reach no anchor; each in order.
    ///
    /// Each search heads for the anchors and stops at the first, or at a piece that an earlier search found one from.
    /// Pieces that are `absent` are taken to have no bonds.
    pub(crate) fn islands(
        &self,
        starts: impl IntoIterator<Item = u32>,
        absent: &BTreeSet<u32>,
    ) -> Vec<Vec<u32>> {
        let mut islands = Vec::new();
        // For each piece met so far, the start of the search that met it.
        let mut found_by = BTreeMap::new();
        for start in starts {
            if absent.contains(&start) || found_by.contains_key(&start) {
                continue;
            }
            found_by.insert(start, start);
            let (mut members, mut anchored) = (Vec::new(), false);
            // The piece that was nearest to an anchor comes first, so most searches end long before they fill the graph.
            let mut frontier = BinaryHeap::from([Reverse((0, start))]);
            while !anchored && let Some(Reverse((_, piece))) = frontier.pop() {
                members.push(piece);
                anchored = self.holds(self.anchor_of(piece));
                for &(other, bond) in &self.graph.neighbours[piece as usize] {
                    if !self.holds(bond) || absent.contains(&other) {
                        continue;
                    }
                    match found_by.get(&other) {
                        // An island is searched to its end, so an earlier search that left this piece out met an anchor.
                        Some(&search) => anchored |= search != start,
                        None => {
                            found_by.insert(other, start);
                            frontier.push(Reverse((self.footing.depth[other as usize], other)));
                        }
                    }
                }
            }
            if !anchored {
                members.sort_unstable();
                islands.push(members);
            }
        }
        islands
    }
}
