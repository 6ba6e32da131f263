//! Keeps on the stage only what is awake and what it could touch, so that Rapier never looks over a whole level.
//!
//! Whenever a body that can move is on the stage, so is all that it touches: it may be woken in the middle of a step.

use std::collections::BTreeSet;
use std::sync::Arc;

use rapier3d::prelude::{ColliderHandle, RigidBody};
use sdf_core::{Bounds, Vec3};

use crate::convert::{from_aabb, from_pose, from_vector, to_aabb};
use crate::shelf::Place;
use crate::stage::Stage;
use crate::{Handle, Role, Space};

/// Bodies whose boxes are this near may have a contact, in metres. Rapier looks 2 cm ahead.
pub(crate) const TOUCH: f32 = 0.03;
/// A body that can go farther than this in a step, in metres, may fling what it strikes past what that touches.
const FLING: f32 = 0.1;
/// Covers a bounce at 120 m/s, at 60 ticks a second. In metres.
const MAX_STRIDE: f32 = 4.0;
/// What is this near a body that is awake stays on the stage, in metres, or it would come and go all the time.
const LINGER: f32 = 0.75;
/// Larger heaps stay on the stage while they sleep, since bringing one back would hold up a tick.
const SMALL_HEAP: usize = 64;
/// The fewest steps from one tidying to the next, unless all sleeps.
const TIDY_INTERVAL: u32 = 30;

/// What decides when the stage is next tidied.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Clutter {
    /// Bodies that have entered, left or gone to sleep since it last was.
    pub(crate) bodies: u32,
    pub(crate) steps: u32,
}

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// Puts a body on the stage, awake, unless it is there.
    pub(crate) fn stage_awake(&mut self, handle: Handle) -> ColliderHandle {
        let record = self.shelf.records.get(handle.0).expect("a handle is dropped when its body is removed");
        let collider = match record.facts.place {
            Place::Stage(collider) => return collider,
            Place::Shelf(state, _) => Arc::make_mut(&mut self.stage).enter(handle, &record.spec(state)),
        };
        self.shelf.put(handle, Place::Stage(collider));
        self.clutter.bodies += 1;
        collider
    }

    /// Brings on all that the coming step could touch.
    pub(crate) fn gather(&mut self) {
        let mut fast = Vec::new();
        for handle in self.awake() {
            let bounds = self.bounds(handle);
            let stride = self.stride(handle, &bounds);
            // A driven body meets only what it touches as the step begins. A dynamic one is swept, and may be turned aside.
            let reach = if self.is_dynamic(handle) {
                bounds.grown(stride).union(&bounds.swept(self.travel(handle)))
            } else {
                bounds
            };
            self.bring_on(handle, reach.grown(TOUCH));
            fast.extend((stride > FLING).then_some((stride, handle)));
        }
        fast.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut flung = BTreeSet::new();
        for (stride, handle) in fast {
            // Its speed can pass through all that touches within the step.
            let mut chain = vec![handle];
            while let Some(link) = chain.pop() {
                let first = chain.len();
                self.for_each_near(&self.bounds(link).grown(TOUCH), |other| {
                    chain.extend(
                        (other != handle && self.is_dynamic(other) && flung.insert(other.0)).then_some(other),
                    );
                });
                chain[first..]
                    .iter()
                    .for_each(|&other| self.bring_on(other, self.bounds(other).grown(stride)));
            }
        }
    }

    /// Brings on, asleep, what `seeker` collides with in `bounds`, and all that touches those in turn.
    fn bring_on(&mut self, seeker: Handle, bounds: Bounds) {
        let (mut next, mut later) = (Some((seeker, bounds)), Vec::new());
        while let Some((seeker, bounds)) = next {
            for other in self.shelf.near(&bounds) {
                if (self.is_dynamic(seeker) || self.is_dynamic(other))
                    && self.layers(seeker).meet(self.layers(other))
                {
                    later.extend((!self.is_fixed(other)).then(|| (other, self.bounds(other).grown(TOUCH))));
                    let collider = self.stage_awake(other);
                    self.stage_mut().doze(collider);
                }
            }
            next = later.pop();
        }
    }

    /// How far a body goes in the coming step if nothing is in its way, gravity apart.
    fn travel(&self, handle: Handle) -> Vec3 {
        let fastest = self.stage.rapier.integration_parameters.max_linear_velocity();
        self.next_velocity(handle).cap_magnitude(fastest) * self.step_length()
    }

    /// How far the coming step can take any point of a body, or of one that it strikes, in any direction. In metres.
    fn stride(&self, handle: Handle, bounds: &Bounds) -> f32 {
        let (Some(body), step) = (self.body(handle), self.step_length()) else { return 0.0 };
        let turn = if body.is_dynamic() {
            body.angvel().length() * step
        } else {
            // At least the angle between them.
            4.0 * (body.position().rotation.inverse() * body.next_position().rotation).xyz().length()
        };
        let centre = from_vector(body.center_of_mass());
        let radius = (centre - bounds.min).abs().sup(&(bounds.max - centre).abs()).norm();
        let fall = self.gravity().norm() * step * step;
        // A light body leaves a heavy one at up to twice its speed.
        (2.0 * (self.travel(handle).norm() + fall) + turn.min(2.0) * radius).min(MAX_STRIDE)
    }

    /// Whether enough has changed on the stage to repay tidying it.
    pub(crate) fn is_cluttered(&self) -> bool {
        self.role == Role::Gameplay && self.clutter.bodies as usize > self.stage.rapier.colliders.len() / 8
    }

    /// Shelves what nothing awake is near, if that is due.
    pub(crate) fn tidy(&mut self) {
        if !self.is_cluttered() || (self.clutter.steps < TIDY_INTERVAL && !self.is_idle()) {
            return;
        }
        let kept = self.kept();
        let all = self.stage.rapier.colliders.iter().map(|(collider, _)| (collider, kept[index(collider)]));
        let all = Vec::from_iter(all);
        let staying = all.iter().filter(|(_, stays)| *stays).count();
        if staying == 0 || self.stage.wear.peak as usize > 4 * staying + 4 * SMALL_HEAP {
            self.rebuild_stage(&all);
        } else {
            for &(collider, _) in all.iter().filter(|(_, stays)| !stays) {
                self.shelve(collider);
                self.stage_mut().leave(collider);
            }
        }
        self.clutter = Clutter::default();
    }

    /// By collider index: the bodies in a heap that is large or near something awake, and what those lie on.
    fn kept(&self) -> Vec<bool> {
        let rapier = &self.stage.rapier;
        let size = rapier.colliders.iter().map(|(collider, _)| index(collider) + 1).max().unwrap_or(0);
        let (mut kept, mut seen) = (vec![false; size], vec![false; size]);
        for handle in self.awake() {
            let round = to_aabb(&self.bounds(handle).grown(LINGER));
            rapier
                .query_pipeline()
                .intersect_aabb_conservative(round)
                .for_each(|(near, _)| kept[index(near)] = true);
        }
        let (mut heap, mut ground) = (Vec::new(), Vec::new());
        for (first, _) in rapier.colliders.iter().filter(|(_, collider)| collider.parent().is_some()) {
            if std::mem::replace(&mut seen[index(first)], true) {
                continue;
            }
            heap.push(first);
            let mut visited = 0;
            while let Some(&member) = heap.get(visited) {
                visited += 1;
                for pair in rapier.narrow_phase.contact_pairs_with(member) {
                    let other = if pair.collider1 == member { pair.collider2 } else { pair.collider1 };
                    match rapier.colliders.get(other).map(|other| other.parent()) {
                        Some(None) => ground.push(other),
                        Some(Some(_)) if !std::mem::replace(&mut seen[index(other)], true) => {
                            heap.push(other)
                        }
                        _ => {}
                    }
                }
            }
            let stays = heap.len() > SMALL_HEAP || heap.iter().any(|&member| kept[index(member)]);
            heap.drain(..).chain(ground.drain(..)).for_each(|member| kept[index(member)] |= stays);
        }
        kept
    }

    /// Notes that a body is on the shelf, and leaves its collider for the caller to remove.
    fn shelve(&mut self, collider: ColliderHandle) -> Handle {
        let own = &self.stage.rapier.colliders[collider];
        let handle = Handle::of(own);
        self.shelf.put(handle, Place::Shelf(self.stage.state(collider), from_aabb(&own.compute_aabb())));
        handle
    }

    /// Starts a new stage with the bodies that stay. They lose their contacts, which the next step finds again.
    fn rebuild_stage(&mut self, all: &[(ColliderHandle, bool)]) {
        let mut staying = Vec::new();
        for &(collider, stays) in all {
            let handle = self.shelve(collider);
            let body = self.stage.body(collider);
            let target = body.filter(|body| body.is_kinematic()).map(|body| from_pose(body.next_position()));
            staying.extend(stays.then_some((handle, body.is_none_or(RigidBody::is_sleeping), target)));
        }
        self.stage = Arc::new(Stage::new(self.role, &self.gravity(), self.step_length()));
        self.roused.clear();
        for (handle, asleep, target) in staying {
            let collider = self.stage_awake(handle);
            self.edited = true;
            match target {
                _ if asleep => self.stage_mut().doze(collider),
                Some(target) => self.move_kinematic(handle, &target),
                None => self.roused.push(collider),
            }
        }
    }

    /// Wakes the dynamic bodies that collide with this one and are next to it by their boxes, if they pass `test`.
    pub(crate) fn wake_neighbours(&mut self, handle: Handle, test: impl Fn(&Self, Handle) -> bool) {
        let mut near = Vec::new();
        self.for_each_near(&self.bounds(handle).grown(TOUCH), |other| {
            let collides =
                self.is_dynamic(other) && other != handle && self.layers(handle).meet(self.layers(other));
            if collides && test(self, other) {
                near.push(other);
            }
        });
        near.into_iter().for_each(|other| self.wake(other));
    }
}

fn index(collider: ColliderHandle) -> usize {
    collider.into_raw_parts().0 as usize
}
