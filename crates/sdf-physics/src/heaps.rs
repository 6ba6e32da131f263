//! Keeps a disturbance in a large heap local.
//!
//! Rapier wakes all that touches, so one nudge would have it simulate ten thousand crates. Instead only the *zone* round
//! what stirs is free to move. The bodies that touch the zone are *locked*: they are in the active set, but nothing
//! moves them, so they need no surroundings of their own. The zone spreads for as long as what is in it stirs.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rapier3d::prelude::RigidBody;
use sdf_core::Vec3;

use crate::activation::TOUCH;
use crate::{Handle, Space};

/// A heap of no more bodies than this enters and leaves the active set whole.
pub(crate) const SMALL_HEAP: usize = 64;
/// The zone reaches at least this many bodies out from one that stirs.
const RINGS: u32 = 2;
/// The zone holds enough mass to take up its momentum at this speed, in m/s. Friction stops that within a step, so the
/// locked bodies round it take nothing that would have been seen.
const ABSORBED_SPEED: f32 = 0.1;
/// Bodies this near to the zone enter with it, in metres. It is more than a body that does not stir looks ahead.
const RIM: f32 = 2.0 * TOUCH;
/// One box is over another if they share this much of the smaller's width, and not just an edge.
const SHARED_WIDTH: f32 = 0.1;

impl<T: Copy + Ord + Send + Sync> Space<T> {
    pub(crate) fn is_locked(&self, body: Handle) -> bool {
        self.collider(body).is_some_and(|collider| self.active.is_locked(collider))
    }

    /// Whether a dynamic body is in a heap of more than [`SMALL_HEAP`].
    pub(crate) fn is_in_large_heap(&self, body: Handle) -> bool {
        let (mut seen, mut queue) = (BTreeSet::from([body.0]), VecDeque::from([body]));
        while let Some(member) = queue.pop_front() {
            let neighbours = self.dynamic_neighbours(member);
            // Only a large heap has locked bodies, which saves most of the counting.
            if neighbours.iter().any(|&other| self.is_locked(other)) {
                return true;
            }
            queue.extend(neighbours.into_iter().filter(|other| seen.insert(other.0)));
            if seen.len() > SMALL_HEAP {
                return true;
            }
        }
        false
    }

    /// Frees the zone round those of the `awake` bodies that stir, and brings in what touches it.
    pub(crate) fn free_zone(&mut self, awake: &[Handle]) {
        if !self.active.has_locked_bodies() {
            return;
        }
        let edited = self.woken.iter().filter_map(|&collider| self.active.handle(collider));
        let stirring = awake.iter().copied().filter(|&body| self.stirs(body)).chain(edited);
        let mut freed = Vec::from_iter(self.zone_round(stirring).into_iter().map(Handle));
        freed.retain(|&body| self.collider(body).is_none() || self.is_locked(body));
        for &body in &freed {
            if let Some(collider) = self.collider(body) {
                self.active_mut().unlock(collider);
            } else {
                let collider = self.activate(body);
                self.active_mut().keep_asleep(collider);
            }
        }
        for body in freed {
            self.activate_sleepers(body, self.bounds(body).grown(RIM));
        }
    }

    /// Whether an awake body is the host's, or is too fast to fall asleep.
    fn stirs(&self, handle: Handle) -> bool {
        let is_fast = |body: &RigidBody| {
            let radius = self.bounds(handle).size().norm() / 2.0;
            // Rapier compares its threshold with half the speed.
            body.linvel().length() + body.angvel().length() * radius
                > 2.0 * body.activation().normalized_linear_threshold
        };
        self.body(handle).is_some_and(|body| body.is_kinematic() || is_fast(body))
    }

    /// The slots of the bodies that must be free to move, because of these `sources`. It holds those that are not locked.
    pub(crate) fn zone_round(&self, sources: impl Iterator<Item = Handle>) -> BTreeSet<u32> {
        let sources = BTreeSet::from_iter(sources.filter(|&body| !self.is_locked(body)).map(|body| body.0));
        // By slot, how many bodies out from a source each one is.
        let mut rings = BTreeMap::new();
        for &source in &sources {
            if !rings.contains_key(&source) {
                self.spread_from(Handle(source), &sources, &mut rings);
            }
        }
        rings.into_keys().collect()
    }

    /// Adds to `rings` the zone of one disturbance: that of `first`, and of all the `sources` that it comes upon.
    fn spread_from(&self, first: Handle, sources: &BTreeSet<u32>, rings: &mut BTreeMap<u32, u32>) {
        // A pawn moves things only by pushing them, which makes them sources, or by carrying them.
        rings.insert(first.0, if self.strength(first).is_some() { RINGS } else { 0 });
        let (mut momentum, mut kg) = (self.momentum(first), self.mass(first).unwrap_or(0.0));
        let (mut queue, mut edge, mut last_ring) = (VecDeque::from([first]), Vec::new(), RINGS);
        while !queue.is_empty() {
            while let Some(body) = queue.pop_front() {
                let ring = rings[&body.0];
                let reach = if sources.contains(&body.0) {
                    self.reach(body).0
                } else {
                    self.bounds(body).grown(TOUCH)
                };
                let mut neighbours = self.dynamic_bodies_in(&reach, body);
                neighbours.sort_unstable_by_key(|other| other.0);
                if ring >= last_ring {
                    edge.push(body);
                    // A locked body would hang in the air if what bears it sank.
                    neighbours.retain(|&other| self.is_on_top(other, body));
                }
                for other in neighbours {
                    let is_source = sources.contains(&other.0);
                    let (known, next) = (rings.get(&other.0).copied(), if is_source { 0 } else { ring + 1 });
                    if known.is_none() {
                        kg += self.mass(other).unwrap_or(0.0);
                        momentum += if is_source { self.momentum(other) } else { 0.0 };
                    }
                    if known.is_none_or(|known| next < known) {
                        rings.insert(other.0, next);
                        queue.push_back(other);
                    }
                }
            }
            if momentum > kg * ABSORBED_SPEED {
                last_ring += 1;
                queue.extend(edge.drain(..));
            }
        }
    }

    /// What a body can hand on to those that it touches, in N·s.
    fn momentum(&self, body: Handle) -> f32 {
        match self.mass(body) {
            Some(kg) => kg * self.next_velocity(body).norm(),
            None if self.strength(body).is_some() => 0.0,
            // Nothing stops a door or a lift, however slowly it goes.
            None if self.next_pose(body) != self.state(body).pose
                || self.next_velocity(body) != Vec3::zeros() =>
            {
                f32::INFINITY
            }
            None => 0.0,
        }
    }

    /// Whether the box of `upper` is over that of `lower`, with its base higher than the middle of that.
    fn is_on_top(&self, upper: Handle, lower: Handle) -> bool {
        let ([upper, lower], up) = ([upper, lower].map(|body| self.bounds(body)), self.up());
        let shared = upper.max.inf(&lower.max) - upper.min.sup(&lower.min);
        let least = upper.size().inf(&lower.size()) * SHARED_WIDTH;
        (upper.centre() - lower.centre()).dot(&up) > upper.size().dot(&up.abs()) / 2.0
            && (0..3).all(|axis| axis == up.iamax() || shared[axis] > least[axis])
    }
}

#[cfg(test)]
mod tests;
