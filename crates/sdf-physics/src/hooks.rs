//! What Rapier asks of a space in the middle of a step: at which points a pair collides.

use std::collections::BTreeMap;

use rapier3d::prelude::{ContactModificationContext, ModifiableContacts, PhysicsHooks};
use sdf_core::Vec3;

use crate::record::Record;
use crate::slots::Slots;
use crate::{Handle, Motion, pawn, thin};

pub(crate) struct Hooks<'a, T> {
    pub(crate) records: &'a Slots<Record<T>>,
    /// As in the space.
    pub(crate) shoved: &'a BTreeMap<u32, Vec3>,
    /// The unit vector against gravity.
    pub(crate) up: rapier3d::math::Vector,
    /// In seconds.
    pub(crate) step: f32,
}

impl<T: Copy + Ord + Send + Sync> PhysicsHooks for Hooks<'_, T> {
    fn modify_solver_contacts(&self, pair: &mut ContactModificationContext) {
        let ModifiableContacts::Rigid(patch) = &mut pair.contacts else { return };
        if patch.solver_contacts.is_empty() {
            return;
        }
        let colliders = [pair.collider1, pair.collider2].map(|collider| &pair.colliders[collider]);
        let bodies = [pair.rigid_body1, pair.rigid_body2].map(|body| Some(&pair.bodies[body?]));
        // The normal points out of the first body.
        for (side, outward) in [*patch.normal, -*patch.normal].into_iter().enumerate() {
            let Some(body) = bodies[side] else { continue };
            if !body.is_kinematic() {
                if self.shoved.get(&Handle::of(colliders[side]).0).is_some_and(|left| *left != Vec3::zeros())
                {
                    pawn::ease_friction(patch.friction, body, outward, self.up);
                }
                continue;
            }
            let record = self.records.get(Handle::of(colliders[side]).0);
            if record.is_some_and(|record| matches!(record.stored.motion, Motion::Pawn(_))) {
                return pawn::limit_contacts(patch.solver_contacts, body, outward, self.up);
            }
        }
        if thin::misleads(patch, colliders, bodies)
            || thin::trips(patch, colliders, bodies, (self.up, self.step))
        {
            patch.solver_contacts.clear();
        } else {
            thin::add_far_corners(patch, colliders, bodies, self.step);
        }
    }
}
