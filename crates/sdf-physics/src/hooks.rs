//! What Rapier asks of a space in the middle of a step: whether a pair is swept, and at which points it collides.

use std::collections::BTreeMap;

use rapier3d::prelude::{
    Collider, ContactModificationContext, ModifiableContacts, PairFilterContext, PhysicsHooks, SolverFlags,
};
use sdf_core::Vec3;

use crate::record::Record;
use crate::slots::Slots;
use crate::{Handle, Motion, pawn, seams, thin};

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
    /// Rapier asks this both for contacts and for sweeps. Only by the time of the sweep has a body somewhere to go.
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [own, other] = [pair.collider1, pair.collider2].map(|collider| &pair.colliders[collider]);
        let shape = |collider: &Collider| Some(&self.records.get(Handle::of(collider).0)?.shape);
        let body = pair.rigid_body1.map(|body| &pair.bodies[body]);
        let swept = body.filter(|body| body.is_dynamic() && body.next_position() != body.position());
        let passes = |body| Some(seams::passes_over((body, shape(own)?), (other, shape(other)?), self.up));
        let is_spared = other.parent().is_none() && swept.and_then(passes) == Some(true);
        (!is_spared).then_some(SolverFlags::default())
    }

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
            || seams::trips(patch, colliders, bodies, (self.up, self.step))
        {
            patch.solver_contacts.clear();
        } else {
            thin::add_far_corners(patch, colliders, bodies, self.step);
        }
    }
}
