//! What became of the pieces, measured in one way for every engine.

use sdf_sim::Asset;

use crate::shapes::{Lying, penetration};

/// What became of the pieces.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// How many came loose.
    pub spawned: u64,
    /// How many a budget removed.
    pub evicted: u64,
    /// How many did not collide with other debris.
    pub alone: u64,
    /// How many left the world.
    pub lost: u64,
    /// How many still move.
    pub moving: usize,
    /// The fewest pieces that a broken prop has left.
    pub fewest: usize,
    /// How far the lowest corner is in the floor, in metres.
    pub in_floor: f32,
    /// The deepest overlap of two pieces, in metres.
    pub in_each_other: f32,
}

impl Tally {
    /// Fills in what is measured from where the pieces are, on the same hulls for any engine.
    pub(crate) fn with_pieces(self, asset: &Asset, pieces: &[Lying]) -> Self {
        let mut counts = std::collections::BTreeMap::new();
        pieces.iter().for_each(|piece| *counts.entry(piece.0).or_insert(0) += 1);
        let (in_floor, in_each_other) = penetration(asset, pieces);
        Self { fewest: counts.into_values().min().unwrap_or(0), in_floor, in_each_other, ..self }
    }
}
