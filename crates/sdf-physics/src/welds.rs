//! Dynamic bodies that move as one. Rapier holds them as one rigid body, of which each is a collider.
//!
//! Each keeps its handle, shape, mass and contacts. A weld is not remembered: the caller names it at every step, and
//! whatever edits one of its bodies, or takes it out of the active set, undoes it until then.

use rapier3d::prelude::{MassProperties, RigidBodyHandle};
use sdf_core::Pose;
use sdf_fracture::Mass;

use crate::convert::{from_pose, from_vector, to_pose, to_vector};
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
        let masses = Vec::from_iter(members.iter().map(|&member| match self.record(member).stored.motion {
            Motion::Dynamic(BodyMass(mass)) => mass,
            _ => unreachable!("only dynamic bodies are welded"),
        }));
        let (pose, mass) = principal_frame(&masses, &states);
        let first = self.record(members[0]).clone();
        let frame = self.active_mut().insert_frame(&first.spec(BodyState::at(pose)), mass);
        for (&member, state) in members.iter().zip(&states) {
            if let Some(collider) = self.collider(member) {
                self.active_mut().remove(collider);
            }
            self.put_in(member, BodyState::at(state.pose), Some(frame));
        }

        let rapier = &mut self.active_mut().rapier;
        let whole = &mut rapier.bodies[frame];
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

    /// Adds to the active set, awake, a body that has no collider there; as a part of `onto`, if given.
    fn put_in(&mut self, handle: Handle, state: BodyState, onto: Option<RigidBodyHandle>) {
        let record = self.record(handle).clone();
        let collider = self.active_mut().insert_onto(handle, &record.spec(state), onto);
        self.sleeping.set_residence(handle, Residence::Active(collider));
        self.woken.push(collider);
        self.edited = true;
    }
}

/// The pose of the centre of mass and the principal axes of some bodies together, and their mass in that frame.
///
/// Rapier would add up their masses itself, but finds the axes with the platform's maths unless they are X, Y and Z.
fn principal_frame(masses: &[MassProperties], states: &[BodyState]) -> (Pose, MassProperties) {
    let origin = states[0].pose.translation.vector;
    let whole = Mass::combined(masses.iter().zip(states).map(|(mass, BodyState { pose, .. })| {
        let centre = pose.translation.vector - origin + pose.rotation * from_vector(mass.local_com);
        let axes =
            from_pose(&rapier3d::math::Pose::from_rotation(mass.principal_inertia_local_frame)).rotation;
        Mass::with_inertia(
            mass.mass(),
            &centre,
            &from_vector(mass.principal_inertia()),
            &(pose.rotation * axes),
        )
    }));
    let inertia = whole.inertia();
    let mass = MassProperties::new(Default::default(), whole.kg(), to_vector(&inertia.moments));
    (Pose::from_parts((origin + whole.centre()).into(), inertia.frame), mass)
}

#[cfg(test)]
mod tests;
