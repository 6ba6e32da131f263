//! What decides which pieces a full budget evicts.

use sdf_debris::Slot;

/// A piece's standing among those that came loose with it.
#[derive(Clone, Copy)]
pub(super) struct Rank {
    /// 0 for the heaviest.
    pub(super) place: u32,
    /// Whether it is in the heaviest quarter.
    pub(super) chief: bool,
}

impl Rank {
    /// Of pieces that weigh `kg` each, in the same order.
    pub(super) fn all(kg: impl Iterator<Item = f32>) -> Vec<Self> {
        let mut by_weight = Vec::from_iter(kg.enumerate());
        by_weight.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut ranks = vec![Self { place: 0, chief: true }; by_weight.len()];
        for (place, (index, _)) in (0..).zip(by_weight) {
            ranks[index] = Self { place, chief: 4 * (place as usize) < ranks.len() };
        }
        ranks
    }
}

/// What decides when a piece is evicted. A full budget goes through these, and not through the pieces.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub(super) slot: Slot,
    pub(super) due: u64,
    pub(super) born: u64,
    pub(super) rank: Rank,
}
