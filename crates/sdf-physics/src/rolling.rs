//! Rolling resistance, which Rapier lacks. Without it a barrel that is knocked over rolls across the whole room.

use rapier3d::math::Vector;
use rapier3d::prelude::{ColliderHandle, RigidBody};

use crate::convert::{from_vector, to_vector};
use crate::{FACES_UP, Space};

/// The coefficient of rolling resistance: the share of its load that holds a body back. It is that of a barrel on rough
/// boards.
const RESISTANCE: f32 = 0.05;
/// Below this speed of rolling, in m/s, the resistance fades. In full it would hold a box that is balanced on an edge.
const FULL_SPEED: f32 = 0.25;
/// A body that rolls more slowly than this, in m/s, is about to sleep and is left alone.
const STILL: f32 = 0.03;

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// Call it just before a step.
    pub(crate) fn resist_rolling(&mut self, awake: &[ColliderHandle]) {
        // All are judged as things stand, so that their order does not matter.
        let slowed = awake.iter().filter_map(|&collider| Some((collider, self.slowed_spin(collider)?)));
        for (collider, spin) in Vec::from_iter(slowed) {
            self.active_mut().body_mut(collider).set_angvel(spin, false);
        }
    }

    /// The spin that is left to a body that rolls on what it presses hardest. `None` for any other.
    fn slowed_spin(&self, collider: ColliderHandle) -> Option<Vector> {
        let rapier = &self.active.rapier;
        let body = self.active.body(collider).filter(|body| body.is_dynamic())?;
        let pairs = rapier.narrow_phase.contact_pairs_with(collider);
        let loads = pairs.map(|pair| (pair.total_impulse(), pair));
        let (load, pair) = loads.max_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()))?;
        // The impulse points out of the first body.
        let (other, down) = if pair.collider1 == collider {
            (pair.collider2, load.try_normalize()?)
        } else {
            (pair.collider1, -load.try_normalize()?)
        };
        // A pair outlives a collider that was removed, until the step.
        let ground = rapier.colliders.get(other)?.parent().map(|ground| &rapier.bodies[ground]);
        let roll = (body.angvel() - ground.map(RigidBody::angvel).unwrap_or_default()).reject_from(down);

        let shape = self.shape(self.active.handle(collider)?);
        let radius = shape.reach_along(&self.active.state(collider).pose.rotation, &from_vector(down))
            - (body.center_of_mass() - body.translation()).dot(down);
        let speed = roll.length() * radius;
        let up = to_vector(&self.up());
        if speed < STILL || down.dot(up) > -FACES_UP {
            return None;
        }
        // The flats of a round hull hold it back on a slope already. With this too, barrels would stick on gentle ones.
        let descent = roll.normalize().cross(down).dot(up).max(0.0);
        let resistance = (RESISTANCE - descent).max(0.0) * (speed / FULL_SPEED).min(1.0);
        // No more than its weight counts, so that a landing does not stop a tumble.
        let load = load.length().min(body.mass() * rapier.gravity.length() * self.step_length());
        let torque = roll.normalize() * (resistance * load * radius);
        let change = body.mass_properties().effective_world_inv_inertia.mul_vec(torque);
        Some(body.angvel() - change.clamp_length_max(roll.length()))
    }
}

#[cfg(test)]
mod tests;
