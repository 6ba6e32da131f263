//! Leaves out of a solve the nodes of pieces that have gone, so that the stump of a large structure costs little.

use serde::{Deserialize, Serialize};

/// Nodes are kept or left out in runs of this many, which keeps the solver's smaller groups as they were.
const RUN: u32 = 16;

/// Which of a building's nodes the solver has. It numbers them without gaps, and has the ground last as well.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Occupancy {
    /// The building's number for each of the solver's nodes, but the ground.
    nodes: Vec<u32>,
}

impl Occupancy {
    /// That of springs with these `ends` among `count` nodes and the ground. They are given the solver's numbers.
    pub(super) fn renumber(count: u32, ends: Vec<&mut u32>) -> Self {
        let mut is_used = vec![false; count.div_ceil(RUN) as usize];
        // The solver needs a node, even if nothing stands.
        is_used[0] = ends.is_empty();
        for end in ends.iter().filter(|end| ***end < count) {
            is_used[(**end / RUN) as usize] = true;
        }
        let (mut nodes, mut firsts) = (Vec::new(), Vec::new());
        for (first, is_used) in (0..count).step_by(RUN as usize).zip(is_used) {
            firsts.push(nodes.len() as u32);
            if is_used {
                nodes.extend(first..(first + RUN).min(count));
            }
        }
        for end in ends {
            *end = if *end < count { firsts[(*end / RUN) as usize] + *end % RUN } else { nodes.len() as u32 };
        }
        Self { nodes }
    }

    /// Without the ground.
    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Whether it can be of a building of `count` nodes, for one that was read from bytes.
    pub(super) fn fits(&self, count: usize) -> bool {
        !self.nodes.is_empty() && self.nodes.iter().all(|&node| (node as usize) < count)
    }

    /// The solver's entries, from the building's.
    pub(super) fn gather<T: Copy>(&self, all: &[T]) -> Vec<T> {
        self.nodes.iter().map(|&node| all[node as usize]).chain(all.last().copied()).collect()
    }

    /// Writes the solver's entries into the building's.
    pub(super) fn scatter<T: Copy>(&self, own: &[T], all: &mut [T]) {
        for (&node, entry) in self.nodes.iter().zip(own) {
            all[node as usize] = *entry;
        }
    }
}
