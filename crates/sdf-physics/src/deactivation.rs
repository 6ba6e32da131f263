//! Tidies the active set: what nothing awake is near goes back to the sleeping set, and forgets its contacts.

use std::sync::Arc;

use rapier3d::prelude::{ColliderHandle, RigidBody};
use sdf_core::Pose;

use crate::active_set::{ActiveSet, Clutter};
use crate::convert::{from_aabb, from_pose, to_aabb, to_pose};
use crate::record::Residence;
use crate::{Handle, Role, Space};

/// What is this near a body that is awake stays active, in metres, or it would come and go all the time.
const LINGER: f32 = 0.75;
/// Heaps of more bodies stay active while they sleep, since bringing one back would hold up a tick.
const SMALL_HEAP: usize = 64;
/// The fewest steps from one tidying to the next, unless all sleeps.
const TIDY_INTERVAL: u32 = 30;
/// Tidying visits every active body, so it waits until more than one in this many has come, gone or fallen asleep.
const BODIES_PER_CHANGE: usize = 8;
/// Rapier's lists never shrink, so it is replaced once they are this many times longer than is needed.
const MAX_OVERSIZE: usize = 4;

/// A body that goes from an old active set into a new one.
struct Staying {
    handle: Handle,
    asleep: bool,
    /// Where a kinematic body was sent.
    target: Option<Pose>,
}

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// Whether enough has changed in the active set to repay tidying it.
    pub(crate) fn is_cluttered(&self) -> bool {
        let active = self.active.rapier.colliders.len();
        self.role == Role::Gameplay && self.clutter.bodies as usize > active / BODIES_PER_CHANGE
    }

    /// Deactivates what nothing awake is near, if that is due.
    pub(crate) fn tidy(&mut self) {
        if !self.is_cluttered() || (self.clutter.steps < TIDY_INTERVAL && !self.is_idle()) {
            return;
        }
        let kept = self.kept();
        let all = self.active.rapier.colliders.iter().map(|(collider, _)| (collider, kept[index(collider)]));
        let all = Vec::from_iter(all);
        let staying = all.iter().filter(|(_, stays)| *stays).count();
        if staying == 0 || self.active.wear.peak as usize > MAX_OVERSIZE * (staying + SMALL_HEAP) {
            self.rebuild_active_set(&all);
        } else {
            let leaving = all.iter().filter(|(_, stays)| !stays).map(|&(collider, _)| collider);
            for collider in leaving.clone() {
                self.record_as_sleeping(collider);
            }
            // Those that are welded go together.
            for collider in leaving {
                if self.active.rapier.colliders.contains(collider) {
                    self.active_mut().remove(collider);
                }
            }
        }
        self.clutter = Clutter::default();
    }

    /// By collider index: the bodies in a heap that is large or near something awake, and what those lie on.
    fn kept(&self) -> Vec<bool> {
        let rapier = &self.active.rapier;
        let size = rapier.colliders.iter().map(|(collider, _)| index(collider) + 1).max().unwrap_or(0);
        let mut kept = vec![false; size];
        for handle in self.awake() {
            let around = to_aabb(&self.bounds(handle).grown(LINGER));
            for (near, _) in rapier.query_pipeline().intersect_aabb_conservative(around) {
                kept[index(near)] = true;
            }
        }

        // A heap stays or goes as a whole, since removing one body wakes all that it has a pair with.
        let mut seen = vec![false; size];
        let (mut heap, mut ground) = (Vec::new(), Vec::new());
        for (first, collider) in rapier.colliders.iter() {
            if collider.parent().is_none() || seen[index(first)] {
                continue;
            }
            self.find_heap(first, &mut seen, &mut heap, &mut ground);
            let stays = heap.len() > SMALL_HEAP || heap.iter().any(|&member| kept[index(member)]);
            for member in heap.drain(..).chain(ground.drain(..)) {
                kept[index(member)] |= stays;
            }
        }
        kept
    }

    /// Fills `heap` with the bodies that chains of pairs join to `first`, and `ground` with the fixed shapes under them.
    fn find_heap(
        &self,
        first: ColliderHandle,
        seen: &mut [bool],
        heap: &mut Vec<ColliderHandle>,
        ground: &mut Vec<ColliderHandle>,
    ) {
        debug_assert!(heap.is_empty() && ground.is_empty(), "the last heap would be counted with this one");
        let rapier = &self.active.rapier;
        seen[index(first)] = true;
        heap.push(first);
        let mut visited = 0;
        while let Some(&member) = heap.get(visited) {
            visited += 1;
            let pairs = rapier.narrow_phase.contact_pairs_with(member);
            let paired =
                pairs.map(|pair| if pair.collider1 == member { pair.collider2 } else { pair.collider1 });
            for other in paired.chain(self.active.weld_of(member).iter().copied()) {
                // A pair names a removed collider until the next step.
                let Some(collider) = rapier.colliders.get(other) else { continue };
                if collider.parent().is_none() {
                    // A floor does not join the heaps that lie on it.
                    ground.push(other);
                } else if !seen[index(other)] {
                    seen[index(other)] = true;
                    heap.push(other);
                }
            }
        }
    }

    /// Notes that a body is in the sleeping set, and leaves its collider for the caller to remove.
    fn record_as_sleeping(&mut self, collider: ColliderHandle) -> Handle {
        let own = &self.active.rapier.colliders[collider];
        let handle = Handle::of(own);
        debug_assert_eq!(self.collider(handle), Some(collider), "a record and its collider name each other");
        let residence = Residence::Sleeping(self.active.state(collider), from_aabb(&own.compute_aabb()));
        self.sleeping.set_residence(handle, residence);
        handle
    }

    /// Starts a new active set with the bodies that stay. They lose their contacts, which the next step finds again.
    fn rebuild_active_set(&mut self, all: &[(ColliderHandle, bool)]) {
        // Every body goes by way of its record, which holds all that is needed to add it again.
        let mut staying = Vec::new();
        for &(collider, stays) in all {
            let handle = self.record_as_sleeping(collider);
            if stays {
                let body = self.active.body(collider);
                let kinematic = body.filter(|body| body.is_kinematic());
                staying.push(Staying {
                    handle,
                    asleep: body.is_none_or(RigidBody::is_sleeping),
                    target: kinematic.map(|body| from_pose(body.next_position())),
                });
            }
        }
        self.active = Arc::new(ActiveSet::new(&self.gravity(), self.step_length()));
        self.woken.clear();
        for Staying { handle, asleep, target } in staying {
            let collider = self.activate(handle);
            self.edited = true;
            if asleep {
                self.active_mut().keep_asleep(collider);
            } else if let Some(target) = target {
                // Not `move_kinematic`, which would take it for a new move and drop a pawn's gait.
                self.edit_body(handle, |body| body.set_next_kinematic_position(to_pose(&target)));
            } else {
                self.woken.push(collider);
            }
        }
    }
}

fn index(collider: ColliderHandle) -> usize {
    collider.into_raw_parts().0 as usize
}
