//! Dynamic bodies that move as one. Rapier holds them as one rigid body, of which each is a collider.
//!
//! Each keeps its handle, shape, mass and contacts. A weld is not remembered: the caller names it at every step, and
//! whatever edits one of its bodies, or takes it out of the active set, undoes it until then.

use rapier3d::prelude::ColliderHandle;

use crate::convert::{to_pose, to_vector};
use crate::record::Residence;
use crate::{BodyMass, BodyState, Handle, Motion, Space};

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// The bodies that the last step moved as one with this, itself included, in the order in which they were named.
    pub fn welded_with(&self, handle: Handle) -> Vec<Handle> {
        let Some(collider) = self.collider(handle).filter(|&own| self.active.is_welded(own)) else {
            return vec![handle];
        };
        self.active.weld_of(collider).iter().filter_map(|&member| self.active.handle(member)).collect()
    }

    /// Makes these dynamic bodies one, as they lie, and parts them from any others. Their momentum is kept.
    pub(crate) fn weld(&mut self, members: &[Handle]) {
        if self.welded_with(members[0]) == members {
            return;
        }
        for &member in members {
            self.unweld(member);
        }
        if members.len() == 1 {
            return;
        }
        let states = Vec::from_iter(members.iter().map(|&member| self.state(member)));
        let mut first = None;
        for (&member, state) in members.iter().zip(&states) {
            if let Some(collider) = self.collider(member) {
                self.active_mut().remove(collider);
            }
            let collider = self.put_in(member, BodyState::at(state.pose), first);
            first.get_or_insert(collider);
        }

        let masses = Vec::from_iter(members.iter().map(|&member| match self.record(member).stored.motion {
            Motion::Dynamic(BodyMass(mass)) => mass,
            _ => unreachable!("only dynamic bodies are welded"),
        }));
        let rapier = &mut self.active_mut().rapier;
        let whole = first.and_then(|first| rapier.colliders[first].parent()).expect("it has just been added");
        let whole = &mut rapier.bodies[whole];
        whole.recompute_mass_properties_from_colliders(&rapier.colliders);
        for (mass, state) in masses.iter().zip(&states) {
            let pose = to_pose(&state.pose);
            whole.apply_impulse_at_point(
                to_vector(&state.velocity) * mass.mass(),
                pose * mass.local_com,
                true,
            );
            let axes = pose.rotation * mass.principal_inertia_local_frame;
            let turning = mass.principal_inertia() * (axes.inverse() * to_vector(&state.spin));
            whole.apply_torque_impulse(axes * turning, true);
        }
    }

    /// Gives this body, and each that is welded with it, a rigid body of its own that moves as it did.
    pub(crate) fn unweld(&mut self, handle: Handle) {
        let Some(collider) = self.collider(handle).filter(|&own| self.active.is_welded(own)) else { return };
        let members = Vec::from_iter(self.welded_with(handle).into_iter().map(|own| (own, self.state(own))));
        self.active_mut().remove(collider);
        for (member, state) in members {
            self.put_in(member, state, None);
        }
    }

    /// Adds to the active set, awake, a body that has no collider there; as a part of the body of `onto`, if given.
    fn put_in(&mut self, handle: Handle, state: BodyState, onto: Option<ColliderHandle>) -> ColliderHandle {
        let record = self.record(handle).clone();
        let collider = self.active_mut().insert_onto(handle, &record.spec(state), onto);
        self.sleeping.set_residence(handle, Residence::Active(collider));
        self.woken.push(collider);
        self.edited = true;
        collider
    }
}

#[cfg(test)]
mod tests;
