//! A glass prop's panes, as they are now.

use std::sync::Arc;

use sdf_core::Vec3;
use sdf_fracture::{Flat, Joints, Pane};

use super::prop::Prop;
use crate::prototype::{Kind, Shard};

impl Prop {
    pub(crate) fn pane(&self, pane: u32) -> &Pane {
        &self.prototype.asset.panes[pane as usize]
    }

    pub(crate) fn pane_indices(&self) -> std::ops::Range<u32> {
        0..self.prototype.asset.panes.len() as u32
    }

    /// Whether it has such a pane, and something of that is left.
    pub(crate) fn has_glass_in(&self, pane: u32) -> bool {
        matches!(self.prototype.kind, Kind::Glass)
            && self.pane_indices().contains(&pane)
            && !self.shards_of(pane).is_empty()
    }

    /// What is left of a pane. One that has not cracked is a single shard, under its baked piece's index.
    pub(crate) fn shards_of(&self, pane: u32) -> Vec<Arc<Shard>> {
        if self.standing.as_ref().is_none_or(|standing| standing.contains(&pane)) {
            let glass = self.pane(pane);
            let outline = glass.outline().stretched(&glass.stretch(&self.scale));
            return vec![Arc::new(Shard::new(pane, pane, outline))];
        }
        self.shards.iter().filter(|shard| shard.pane == pane).cloned().collect()
    }

    /// A point of a pane's plane, which is in true metres, in the asset's space.
    pub(crate) fn pane_point(&self, pane: u32, at: &Flat) -> Vec3 {
        let glass = self.pane(pane);
        glass.place(&at.component_div(&glass.stretch(&self.scale)))
    }

    /// The cracks round the shards that are `held`, in the asset's space.
    pub(crate) fn crack_lines(&self, pane: u32, joints: &Joints, held: &[bool]) -> Vec<[Vec3; 2]> {
        joints.lines(held).map(|ends| ends.map(|at| self.pane_point(pane, &at))).collect()
    }
}
