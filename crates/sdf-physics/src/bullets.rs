//! Which bodies Rapier sweeps against moving ones too. It calls them bullets.
//!
//! A bullet is swept against the pose in which another body ends the step. So it would be stopped by what it rides on:
//! a plate would stay behind, and sink through a table that rises. A body is therefore a bullet only while it flies.

use rapier3d::prelude::ColliderHandle;

use crate::Space;

/// Only a body with a shorter diagonal is a bullet, in metres. Two bullets are never swept against each other, so the
/// planks and tables that they fall on must stay above it.
const SMALL_PROP: f32 = 1.0;
/// A slower body lies still, in m/s. If the step moves it far, that is with what it lies on.
const STILL: f32 = 0.1;
/// A body rides with a neighbour that goes its way at this share of its speed, or more.
const RIDING: f32 = 0.25;

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// Call it just before a step.
    pub(crate) fn choose_bullets(&mut self, awake: &[ColliderHandle]) {
        for &collider in awake {
            let Some(body) = self.active.body(collider).filter(|body| body.is_dynamic()) else { continue };
            let is_bullet = self.is_bullet(collider);
            if is_bullet != body.is_ccd_enabled() {
                self.active_mut().body_mut(collider).enable_ccd(is_bullet);
            }
        }
    }

    fn is_bullet(&self, collider: ColliderHandle) -> bool {
        let rapier = &self.active.rapier;
        // A pair outlives a collider that was removed, until the step.
        let velocity_of = |collider| {
            let body = rapier.colliders.get(collider).and_then(|collider| collider.parent());
            body.map(|body| rapier.bodies[body].linvel()).unwrap_or_default()
        };
        let velocity = velocity_of(collider);
        let goes_its_way = |other| velocity_of(other).dot(velocity) >= RIDING * velocity.length_squared();
        let mut neighbours = rapier
            .narrow_phase
            .contact_pairs_with(collider)
            .map(|pair| if pair.collider1 == collider { pair.collider2 } else { pair.collider1 });
        velocity.length() >= STILL
            && rapier.colliders[collider].shape().compute_local_aabb().extents().length() < SMALL_PROP
            && !neighbours.any(goes_its_way)
    }
}
