//! The sleeping set: every body's record, and a tree for finding those that are not in the active set.
//!
//! No answer depends on the tree's shape, so it may be rebuilt at any time and is never sent to a peer.

use std::cell::Cell;
use std::sync::Arc;

use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::{Ray, RayCast, RayIntersection};
use sdf_core::Bounds;

use crate::Handle;
use crate::convert::{to_aabb, to_pose};
use crate::record::{Record, Residence};
use crate::slots::Slots;

/// A leaf is this much larger than its body, in metres, so that a body that has barely moved keeps it.
const LEAF_MARGIN: f32 = 0.05;
/// Rays test a body's box grown by this much, in metres, so that rounding loses no hit on a face of the box.
const RAY_MARGIN: f32 = 0.01;
const _: () = assert!(2.0 * RAY_MARGIN < LEAF_MARGIN, "a new leaf must hold its `leaf_box`");
/// A ray's search goes on to this multiple of the nearest hit so far, so that it also finds any tie.
const TIE_REACH: f32 = 1.001;
/// The most leaves that wait outside a shared tree. Every query looks at each of them.
const MAX_STRAYS: usize = 64;
/// A tree is rebuilt only after more changes of leaves than this. A small one is quick whatever its shape.
const MIN_WEAR_TO_REBUILD: u32 = 256;

/// A ray's hit on one body.
#[derive(Clone, Copy)]
struct RankedHit {
    /// The distance in metres, and then the slot, which settles a tie. The lowest wins.
    rank: (f32, u32),
    hit: RayIntersection,
}

#[derive(Clone)]
pub(crate) struct SleepingSet<T> {
    pub(crate) records: Slots<Record<T>>,
    /// By slot. A leaf stays when its body is activated or removed, which spares copying a shared tree.
    tree: Arc<Bvh>,
    /// Slots whose leaves wait to be put in, rather than copy a shared tree for each.
    strays: Vec<u32>,
    /// Leaves put in or moved since the tree was built.
    wear: u32,
}

impl<T: Clone> SleepingSet<T> {
    pub(crate) fn new(records: Slots<Record<T>>) -> Self {
        let mut set = Self { records, tree: Arc::default(), strays: Vec::new(), wear: 0 };
        set.rebuild();
        set
    }

    /// Notes where a body now is.
    pub(crate) fn set_residence(&mut self, handle: Handle, residence: Residence) {
        let record = self.records.slot_mut(handle.0);
        debug_assert!(record.is_some(), "a removed body has no residence");
        if let Some(record) = record {
            record.stored.residence = residence;
        }
        let Residence::Sleeping(_, bounds) = residence else { return };
        // Most bodies go back to sleep about where they were, and the old leaf will do.
        if self.tree.leaf_node(handle.0).is_some_and(|leaf| leaf.contains_aabb(&leaf_box(&bounds))) {
            return;
        }
        self.strays.push(handle.0);
        // Writing to a tree that a snapshot shares would copy all of it, so a few leaves wait outside.
        if Arc::strong_count(&self.tree) > 1 && self.strays.len() <= MAX_STRAYS {
            return;
        }
        let tree = Arc::make_mut(&mut self.tree);
        for slot in self.strays.drain(..) {
            // A stray may have been activated or removed while it waited.
            if let Some((_, bounds)) = self.records.get(slot).and_then(Record::asleep_at) {
                let _ = tree.reinsert_or_update_with_change_detection(leaf_box(bounds), slot, LEAF_MARGIN);
                self.wear += 1;
            }
        }
        // Leaves that come in rows make a deep tree.
        if self.wear > MIN_WEAR_TO_REBUILD.max(self.tree.leaf_count() / 2) {
            self.rebuild();
        }
    }

    fn rebuild(&mut self) {
        let leaves = self.records.all().enumerate().filter_map(|(slot, record)| {
            Some((slot, to_aabb(&record.as_ref()?.asleep_at()?.1.grown(LEAF_MARGIN))))
        });
        let leaves = Vec::from_iter(leaves);
        let mut tree = Bvh::new();
        // Parry's bulk build numbers one or two leaves wrongly.
        if leaves.len() > 2 {
            tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
        } else {
            for (slot, aabb) in leaves {
                tree.insert(aabb, slot as u32);
            }
        }
        self.tree = Arc::new(tree);
        self.wear = 0;
    }

    /// The sleeping bodies whose boxes overlap `bounds`, by slot.
    pub(crate) fn near(&self, bounds: &Bounds) -> Vec<Handle> {
        // Leaves are padded and may be stale, so the record has the last word.
        let overlaps = |&slot: &u32| {
            self.records.get(slot).and_then(Record::asleep_at).is_some_and(|(_, own)| own.overlaps(bounds))
        };
        let aabb = to_aabb(bounds);
        let mut near = Vec::from_iter(
            self.tree.intersect_aabb(&aabb).chain(self.strays.iter().copied()).filter(overlaps).map(Handle),
        );
        // Sorting hides the tree's shape. A stray may also have its old leaf, and so be found twice.
        near.sort_unstable_by_key(|handle| handle.0);
        near.dedup();
        near
    }

    /// The first accepted sleeping body on a ray.
    pub(crate) fn cast_ray(
        &self,
        ray: &Ray,
        reach: f32,
        accept: impl Fn(Handle) -> bool,
    ) -> Option<(Handle, RayIntersection)> {
        let best = Cell::new(None::<RankedHit>);
        let strike = |slot: u32, _| {
            let record = self.records.get(slot)?;
            let (state, bounds) = record.asleep_at().filter(|_| accept(Handle(slot)))?;
            let entry = to_aabb(&bounds.grown(RAY_MARGIN)).cast_local_ray(ray, reach, true)?;
            if !record.shape.is_within_reach(bounds, ray, reach) {
                return None;
            }
            let hit = record.shape.cast_ray(&to_pose(&state.pose), ray, reach)?;
            // A tile is solid past its box, where the tree may or may not have looked.
            let rank = (hit.time_of_impact.max(entry), slot);
            if best.get().is_none_or(|other| rank < other.rank) {
                best.set(Some(RankedHit { rank, hit }));
            }
            Some(rank.0 * TIE_REACH + RAY_MARGIN)
        };
        for &slot in &self.strays {
            strike(slot, reach);
        }
        self.tree.cast_ray(ray, reach, strike);
        best.get().map(|RankedHit { rank: (_, slot), hit }| (Handle(slot), hit))
    }
}

/// The least that a body's leaf must hold.
fn leaf_box(bounds: &Bounds) -> Aabb {
    to_aabb(&bounds.grown(2.0 * RAY_MARGIN))
}

#[cfg(test)]
mod tests;
