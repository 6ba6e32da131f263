//! Brings into the active set what is awake and what it could touch, so that Rapier never looks over a whole level.
//!
//! Whenever a body that can move is in the active set, so is all that it touches: it may be woken in the middle of
//! a step. Of a large heap only a part enters, and the rim of that part is locked: see [`crate::heaps`].

use std::collections::BTreeSet;
use std::sync::Arc;

use rapier3d::prelude::{ColliderHandle, RigidBodyHandle};
use sdf_core::{Bounds, Pose, Vec3};

use crate::convert::from_vector;
use crate::record::Residence;
use crate::{Handle, Role, Shape, Space};

/// Bodies whose boxes are this near may have a contact, in metres. Rapier looks 2 cm ahead.
pub(crate) const TOUCH: f32 = 0.03;
/// A body that can go farther than this in a step, in metres, may fling what it strikes past what that touches.
const FLING: f32 = 0.1;
/// The longest stride, in metres. It covers a bounce at 120 m/s, at 60 ticks a second.
const MAX_STRIDE: f32 = 4.0;
/// A light body leaves a heavy one that strikes it at up to this multiple of the heavy one's speed.
const BOUNCE_GAIN: f32 = 2.0;
/// No turn moves a point farther than this many times its distance from the centre: across the circle.
const MAX_CHORD: f32 = 2.0;

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// Puts a body in the active set, awake, unless it is there.
    pub(crate) fn activate(&mut self, handle: Handle) -> ColliderHandle {
        let record =
            self.sleeping.records.get(handle.0).expect("a handle is dropped when its body is removed");
        let collider = match record.stored.residence {
            Residence::Active(collider) => return collider,
            Residence::Sleeping(state, _) => {
                Arc::make_mut(&mut self.active).insert(handle, &record.spec(state))
            }
        };
        self.sleeping.set_residence(handle, Residence::Active(collider));
        self.newcomers.remove(&handle.0);
        self.clutter.bodies += 1;
        collider
    }

    /// Activates a body that is about to be pushed, moved or woken. `None` if nothing here moves it.
    pub(crate) fn prepare_to_move(&mut self, handle: Handle) -> Option<RigidBodyHandle> {
        if self.role == Role::Replica || self.is_fixed(handle) {
            return None;
        }
        let collider = self.activate(handle);
        self.active_mut().unlock(collider);
        self.woken.push(collider);
        self.edited = true;
        self.active.rapier.colliders[collider].parent()
    }

    /// Wakes a body and all that sleep with it.
    pub fn wake(&mut self, handle: Handle) {
        let is_spared = self.spared.is_some()
            && self.record(handle).stored.rest_speed.is_some()
            && self.state(handle).asleep;
        if let (true, Some(spared)) = (is_spared, &mut self.spared) {
            spared.push(handle);
        } else if let Some(body) = self.prepare_to_move(handle) {
            self.active_mut().rapier.wake_up(body, true);
        }
    }

    /// Until [`Space::stop_sparing`], no edit wakes rubble that sleeps: the bodies that have a rest speed.
    pub fn spare_rubble(&mut self) {
        self.spared = Some(Vec::new());
    }

    /// Returns the bodies that would have woken, and are still there.
    pub fn stop_sparing(&mut self) -> Vec<Handle> {
        self.spared.take().unwrap_or_default()
    }

    /// Wakes the dynamic bodies that are next to this one by their boxes.
    pub(crate) fn wake_neighbours(&mut self, handle: Handle) {
        for other in self.dynamic_neighbours(handle) {
            self.disturb(other);
        }
    }

    /// Wakes only those of them that are next to its true `shape` at `pose`. A level's mesh has a box round many
    /// bodies that it does not touch.
    pub(crate) fn wake_touching(&mut self, handle: Handle, shape: &Shape, pose: &Pose) {
        let mut touching = self.dynamic_neighbours(handle);
        touching.retain(|&other| self.within(other, shape, pose, TOUCH));
        for other in touching {
            self.disturb(other);
        }
    }

    /// Wakes a body whose surroundings have changed. A newcomer has yet to be judged by them, and is left to that.
    fn disturb(&mut self, handle: Handle) {
        if !self.newcomers.contains(&handle.0) {
            self.wake(handle);
        }
    }

    /// The dynamic bodies that collide with this one, and are next to it by their boxes.
    pub(crate) fn dynamic_neighbours(&self, handle: Handle) -> Vec<Handle> {
        self.dynamic_bodies_in(&self.bounds(handle).grown(TOUCH), handle)
    }

    /// The dynamic bodies that collide with this one, and whose boxes overlap `bounds`.
    pub(crate) fn dynamic_bodies_in(&self, bounds: &Bounds, handle: Handle) -> Vec<Handle> {
        let mut neighbours = Vec::new();
        self.for_each_near(bounds, |other| {
            if self.is_dynamic(other) && other != handle && self.layers(handle).meet(self.layers(other)) {
                neighbours.push(other);
            }
        });
        neighbours
    }

    /// Activates all that the coming step could touch.
    pub(crate) fn activate_within_reach(&mut self) {
        // The order in which bodies enter decides Rapier's numbering of them, and so the last bits of a step.
        let mut awake = Vec::from_iter(self.awake().filter(|&handle| !self.is_locked(handle)));
        awake.sort_unstable_by_key(|handle| handle.0);
        awake.dedup();

        let mut fast = Vec::new();
        for &handle in &awake {
            let (reach, stride) = self.reach(handle);
            self.activate_sleepers(handle, reach);
            if stride > FLING {
                fast.push((stride, handle));
            }
        }
        self.free_zone(&awake);

        // Each body that may be flung is visited once. With the fastest first, it gets the longest stride.
        fast.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut flung = BTreeSet::new();
        for (stride, handle) in fast {
            self.activate_around_flung(handle, stride, &mut flung);
        }
    }

    /// The box round all that an awake body could touch in the coming step, and its stride.
    pub(crate) fn reach(&self, handle: Handle) -> (Bounds, f32) {
        let bounds = self.bounds(handle);
        let stride = self.stride(handle, &bounds);
        // A kinematic body meets only what it touches as the step begins. A dynamic one is swept, and may be
        // turned aside.
        let reach = if self.is_dynamic(handle) {
            bounds.grown(stride).union(&bounds.swept(self.travel(handle)))
        } else {
            bounds
        };
        (reach.grown(TOUCH), stride)
    }

    /// A fast body's speed can pass, within one step, through every chain of bodies that touch. So each link that is
    /// not yet in `flung` gets what lies within `stride` metres of it.
    fn activate_around_flung(&mut self, fast: Handle, stride: f32, flung: &mut BTreeSet<u32>) {
        let mut chain = vec![fast];
        while let Some(link) = chain.pop() {
            let first_new = chain.len();
            self.for_each_near(&self.bounds(link).grown(TOUCH), |other| {
                // A sleeper that is left out is on layers that the chain does not meet, or behind locked bodies.
                let can_move =
                    self.is_dynamic(other) && self.collider(other).is_some() && !self.is_locked(other);
                if other != fast && can_move && flung.insert(other.0) {
                    chain.push(other);
                }
            });
            for &other in &chain[first_new..] {
                self.activate_sleepers(other, self.bounds(other).grown(stride));
            }
        }
    }

    /// Activates, still asleep, what `seeker` collides with in `bounds`, and all that touches those in turn. Of a
    /// large heap it takes only what is in `bounds`, and locks that.
    pub(crate) fn activate_sleepers(&mut self, seeker: Handle, bounds: Bounds) {
        // The first search is kept out of the list, so that finding nothing allocates nothing.
        let mut next = Some((seeker, bounds));
        let mut later = Vec::new();
        let first = seeker;
        while let Some((seeker, bounds)) = next {
            let is_in_small_heap = seeker != first && self.is_dynamic(seeker);
            for other in self.sleeping.near(&bounds) {
                // Rapier makes no contact between two bodies unless it moves one of them.
                let has_contacts = self.is_dynamic(seeker) || self.is_dynamic(other);
                if !has_contacts || !self.layers(seeker).meet(self.layers(other)) {
                    continue;
                }
                let locks = !is_in_small_heap && self.is_dynamic(other) && self.is_in_large_heap(other);
                // Nothing passes through a fixed body, so the search stops there. A floor would bring in the level.
                if !self.is_fixed(other) && !locks {
                    later.push((other, self.bounds(other).grown(TOUCH)));
                }
                debug_assert!(self.collider(other).is_none(), "a body that is awake would be put to sleep");
                let collider = self.activate(other);
                self.active_mut().keep_asleep(collider);
                if locks {
                    self.active_mut().lock(collider);
                }
            }
            next = later.pop();
        }
    }

    /// How far a body goes in the coming step if nothing is in its way, gravity apart.
    fn travel(&self, handle: Handle) -> Vec3 {
        let step = self.step_length();
        let travel =
            if self.is_dynamic(handle) { self.next_velocity(handle) * step } else { self.sent_by(handle) };
        travel.cap_magnitude(self.top_speed() * step)
    }

    /// How far the coming step can take any point of a body, or of one that it strikes, in any direction. In metres.
    fn stride(&self, handle: Handle, bounds: &Bounds) -> f32 {
        let Some(body) = self.body(handle) else { return 0.0 };
        let step = self.step_length();
        let turn = if body.is_dynamic() {
            body.angvel().length() * step
        } else {
            // A quaternion's vector is the sine of half its angle, so four times that is at least the angle.
            4.0 * (body.position().rotation.inverse() * body.next_position().rotation).xyz().length()
        };
        // A turn moves the farthest corner of the box most.
        let centre = from_vector(body.center_of_mass());
        let radius = (centre - bounds.min).abs().sup(&(bounds.max - centre).abs()).norm();
        let fall = self.gravity().norm() * step * step;
        (BOUNCE_GAIN * (self.travel(handle).norm() + fall) + turn.min(MAX_CHORD) * radius).min(MAX_STRIDE)
    }
}

#[cfg(test)]
mod tests;
