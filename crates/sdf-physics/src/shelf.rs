//! What is known of each body, and a tree for finding those that are off the [stage](crate::stage).
//!
//! No answer depends on the tree's shape, so it may be rebuilt at any time and is never sent to a peer.

use std::cell::Cell;
use std::sync::Arc;

use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::{Ray, RayCast, RayIntersection};
use rapier3d::prelude::ColliderHandle;
use sdf_core::{Bounds, Layers};
use serde::{Deserialize, Serialize};

use crate::convert::{to_aabb, to_pose};
use crate::slots::Slots;
use crate::{BodySpec, BodyState, Handle, Motion, Shape, Surface};

/// A body may move this far before its leaf must, in metres.
const LEAF_MARGIN: f32 = 0.05;
/// Rays test a body's box grown by this much, in metres. It is less than the above.
const RAY_MARGIN: f32 = 0.01;
/// Every query looks at each stray.
const MAX_STRAYS: usize = 64;
/// Smaller trees are never rebuilt.
const SMALL_TREE: u32 = 256;

#[derive(Clone)]
pub(crate) struct Record<T> {
    pub(crate) tag: T,
    pub(crate) shape: Shape,
    pub(crate) facts: Facts,
}

/// All of a record that a peer is sent.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Facts {
    pub(crate) motion: Motion,
    pub(crate) surface: Surface,
    pub(crate) layers: Layers,
    pub(crate) rest_speed: Option<f32>,
    pub(crate) place: Place,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Place {
    Shelf(BodyState, Bounds),
    Stage(ColliderHandle),
}

impl<T> Record<T> {
    /// As it would be added to a stage in `state`.
    pub(crate) fn spec(&self, state: BodyState) -> BodySpec<'_> {
        let Facts { motion, surface, layers, rest_speed, .. } = self.facts;
        BodySpec { layers, rest_speed, ..BodySpec::new(&self.shape, motion, state, surface) }
    }

    fn shelved(&self) -> Option<(&BodyState, &Bounds)> {
        match &self.facts.place {
            Place::Shelf(state, bounds) => Some((state, bounds)),
            Place::Stage(_) => None,
        }
    }
}

#[derive(Clone)]
pub(crate) struct Shelf<T> {
    pub(crate) records: Slots<Record<T>>,
    /// By slot. A leaf stays when its body goes on stage or away, which spares copying a shared tree.
    tree: Arc<Bvh>,
    /// Slots whose leaves wait to be put in, rather than copy a shared tree for each.
    strays: Vec<u32>,
    /// Leaves put in or moved since the tree was built.
    wear: u32,
}

impl<T: Clone> Shelf<T> {
    pub(crate) fn new(records: Slots<Record<T>>) -> Self {
        let mut shelf = Self { records, tree: Arc::default(), strays: Vec::new(), wear: 0 };
        shelf.rebuild();
        shelf
    }

    /// Notes where a body now is.
    pub(crate) fn put(&mut self, handle: Handle, place: Place) {
        self.records.place(handle.0).iter_mut().for_each(|record| record.facts.place = place);
        let Place::Shelf(_, bounds) = place else { return };
        if self.tree.leaf_node(handle.0).is_some_and(|leaf| leaf.contains_aabb(&leaf_box(&bounds))) {
            return;
        }
        self.strays.push(handle.0);
        if Arc::strong_count(&self.tree) > 1 && self.strays.len() <= MAX_STRAYS {
            return;
        }
        let tree = Arc::make_mut(&mut self.tree);
        for slot in self.strays.drain(..) {
            if let Some((_, bounds)) = self.records.get(slot).and_then(Record::shelved) {
                let _ = tree.reinsert_or_update_with_change_detection(leaf_box(bounds), slot, LEAF_MARGIN);
                self.wear += 1;
            }
        }
        // Leaves that come in rows make a deep tree.
        if self.wear > SMALL_TREE.max(self.tree.leaf_count() / 2) {
            self.rebuild();
        }
    }

    fn rebuild(&mut self) {
        let leaves = self.records.all().enumerate().filter_map(|(slot, record)| {
            Some((slot, to_aabb(&record.as_ref()?.shelved()?.1.grown(LEAF_MARGIN))))
        });
        let leaves = Vec::from_iter(leaves);
        let mut tree = Bvh::new();
        // Parry's bulk build numbers one or two leaves wrongly.
        if leaves.len() > 2 {
            tree = Bvh::from_iter(BvhBuildStrategy::Binned, leaves);
        } else {
            leaves.into_iter().for_each(|(slot, aabb)| tree.insert(aabb, slot as u32));
        }
        (self.tree, self.wear) = (Arc::new(tree), 0);
    }

    /// The shelved bodies whose boxes overlap `bounds`, by slot.
    pub(crate) fn near(&self, bounds: &Bounds) -> Vec<Handle> {
        let overlaps = |&slot: &u32| {
            self.records.get(slot).and_then(Record::shelved).is_some_and(|(_, own)| own.overlaps(bounds))
        };
        let aabb = to_aabb(bounds);
        let mut near = Vec::from_iter(
            self.tree.intersect_aabb(&aabb).chain(self.strays.iter().copied()).filter(overlaps).map(Handle),
        );
        near.sort_unstable_by_key(|handle| handle.0);
        near.dedup();
        near
    }

    /// The first accepted shelved body on a ray.
    pub(crate) fn cast_ray(
        &self,
        ray: &Ray,
        reach: f32,
        accept: impl Fn(Handle) -> bool,
    ) -> Option<(Handle, RayIntersection)> {
        let best = Cell::new(None::<((f32, u32), RayIntersection)>);
        let strike = |slot: u32, _| {
            let record = self.records.get(slot)?;
            let (state, bounds) = record.shelved().filter(|_| accept(Handle(slot)))?;
            let entry = to_aabb(&bounds.grown(RAY_MARGIN)).cast_local_ray(ray, reach, true)?;
            let hit = record.shape.shared.cast_ray_and_get_normal(&to_pose(&state.pose), ray, reach, true)?;
            // A tile is solid past its box, where the tree may or may not have looked.
            let rank = (hit.time_of_impact.max(entry), slot);
            if best.get().is_none_or(|(other, _)| rank < other) {
                best.set(Some((rank, hit)));
            }
            // A little beyond, so that the search goes on to any tie.
            Some(rank.0 * 1.001 + RAY_MARGIN)
        };
        self.strays.iter().for_each(|&slot| _ = strike(slot, reach));
        self.tree.cast_ray(ray, reach, strike);
        best.get().map(|((_, slot), hit)| (Handle(slot), hit))
    }
}

/// The least that a body's leaf must hold.
fn leaf_box(bounds: &Bounds) -> Aabb {
    to_aabb(&bounds.grown(2.0 * RAY_MARGIN))
}
