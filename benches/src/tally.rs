//! What became of the pieces, measured in one way for every engine.

use std::collections::BTreeMap;

use rapier3d::parry::query::contact;
use sdf_sim::{Asset, Pose};

use crate::Ground;
use crate::shapes::{hull, pose, vector};

/// A piece whose centre is this far under the ground is lost, in metres.
const LOST_DEPTH: f32 = 0.25;

/// A piece at the end.
pub(crate) struct Lying {
    pub(crate) prop: usize,
    /// Among its asset's pieces.
    pub(crate) index: u32,
    pub(crate) pose: Pose,
}

/// What became of the pieces.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// How many came loose.
    pub spawned: u64,
    /// How many a budget removed.
    pub evicted: u64,
    /// How many passed through other debris for a time.
    pub alone: u64,
    /// How many left the world, or went through the ground.
    pub lost: u64,
    /// How many still move.
    pub moving: usize,
    /// The fewest pieces that a broken prop has left.
    pub fewest: usize,
    /// The depth that 95% of the overlaps are within, of pieces with each other and with the ground, in metres.
    pub usual_overlap: f32,
    /// The deepest of them, in metres.
    pub worst_overlap: f32,
    /// The height over the ground that 95% of the pieces' centres are under, in metres.
    pub height: f32,
    /// For SDF, the share of its frozen pieces that fall by 3 cm when all are thawed.
    pub unsupported: Option<f32>,
}

impl Tally {
    /// Fills in what is measured from where the pieces are, on the asset's own hulls.
    pub(crate) fn with_pieces(self, asset: &Asset, ground: Ground, mut pieces: Vec<Lying>) -> Self {
        let (all, clearance) =
            (pieces.len(), |piece: &Lying| ground.clearance(&piece.pose.translation.vector));
        pieces.retain(|piece| clearance(piece) > -LOST_DEPTH);
        let mut counts = BTreeMap::new();
        for piece in &pieces {
            *counts.entry(piece.prop).or_insert(0) += 1;
        }
        let [usual_overlap, worst_overlap] = percentiles(overlaps(asset, ground, &pieces));
        Self {
            lost: self.lost + (all - pieces.len()) as u64,
            fewest: counts.into_values().min().unwrap_or(0),
            usual_overlap,
            worst_overlap,
            height: percentiles(pieces.iter().map(clearance).collect())[0],
            ..self
        }
    }
}

/// The 95th and the 100th.
fn percentiles(mut values: Vec<f32>) -> [f32; 2] {
    values.sort_by(f32::total_cmp);
    [95, 100].map(|rank| values.get(values.len().saturating_sub(1) * rank / 100).copied().unwrap_or(0.0))
}

/// The depth of each hull that is in the ground, and of each two that are in each other, in metres.
fn overlaps(asset: &Asset, ground: Ground, pieces: &[Lying]) -> Vec<f32> {
    let shapes =
        asset.pieces.iter().map(|piece| piece.hulls.iter().map(|own| hull(own.points().iter().map(vector))));
    let shapes = Vec::from_iter(shapes.map(Vec::from_iter));
    let (mut parts, mut depths) = (Vec::new(), Vec::new());
    for (owner, piece) in pieces.iter().enumerate() {
        let at = pose(&piece.pose);
        for (shape, own) in shapes[piece.index as usize].iter().zip(&asset.pieces[piece.index as usize].hulls)
        {
            parts.push((owner, at, shape, shape.compute_aabb(&at)));
            let corners =
                own.points().iter().map(|corner| piece.pose.transform_point(&(*corner).into()).coords);
            depths.push(corners.map(|corner| -ground.clearance(&corner)).fold(f32::MIN, f32::max));
        }
    }
    parts.sort_by(|a, b| a.3.mins.x.total_cmp(&b.3.mins.x));
    for (place, (owner, at, shape, bounds)) in parts.iter().enumerate() {
        let alongside = parts[place + 1..].iter().take_while(|other| other.3.mins.x <= bounds.maxs.x);
        for (_, other_at, other, _) in
            alongside.filter(|other| other.0 != *owner && other.3.intersection(bounds).is_some())
        {
            let found = contact(at, shape.0.as_ref(), other_at, other.0.as_ref(), 0.0);
            depths.extend(found.ok().flatten().map(|contact| -contact.dist));
        }
    }
    depths.retain(|&depth| depth > 0.0);
    depths
}
