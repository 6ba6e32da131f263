//! Adding, moving and removing bodies.

use rapier3d::math::Vector;
use rapier3d::prelude::RigidBody;
use sdf_core::{Layers, Pose, Vec3};

use crate::convert::{to_pose, to_vector};
use crate::record::{Record, Residence, StoredBody};
use crate::{BodySpec, BodyState, Gait, Handle, Motion, Role, Shape, Space, Surface, tile};

/// The fastest spin that a push leaves, in rad/s. No step can follow a faster one.
const TOP_SPIN: f32 = 1000.0;

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// Adds a body. Queries see it at once, and what it touches wakes.
    pub fn add(&mut self, tag: T, spec: &BodySpec) -> Handle {
        let is_fixed = matches!(spec.motion, Motion::Fixed);
        let state = if is_fixed { BodyState::at(spec.state.pose) } else { spec.state };

        // The record comes first, since a collider needs the handle.
        let mut residence = Residence::sleeping(spec.shape, state);
        let handle = self.add_record(tag, spec, residence);

        let simulated = self.role == Role::Gameplay && !is_fixed;
        if simulated && spec.may_be_at_rest() {
            residence = Residence::sleeping(spec.shape, BodyState { asleep: false, ..state });
            self.newcomers.insert(handle.0);
        } else if simulated {
            let collider = self.active_mut().insert(handle, spec);
            residence = Residence::Active(collider);
            self.edited = true;
            self.woken.push(collider);
            self.clutter.bodies += 1;
        }
        self.sleeping.set_residence(handle, residence);

        // A body that is awake wakes what it touches in the next step. A fixed one has to do it here.
        if self.role == Role::Gameplay && is_fixed {
            self.wake_touching(handle, spec.shape, &state.pose);
        }
        handle
    }

    /// Adds a body that is known to lie at rest where it is. It sleeps until something disturbs it, and wakes nothing.
    pub fn add_asleep(&mut self, tag: T, spec: &BodySpec) -> Handle {
        let residence = Residence::sleeping(spec.shape, BodyState::at(spec.state.pose));
        let handle = self.add_record(tag, spec, residence);
        self.sleeping.set_residence(handle, residence);
        handle
    }

    fn add_record(&mut self, tag: T, spec: &BodySpec, residence: Residence) -> Handle {
        let BodySpec { motion, surface, layers, rest_speed, .. } = *spec;
        let stored = StoredBody { motion, surface, layers, rest_speed, residence };
        Handle(self.sleeping.records.insert(Record { tag, shape: spec.shape.clone(), stored }))
    }

    /// Adds a fixed shape of any size, in tiles if it is large.
    pub fn add_static(
        &mut self,
        tag: T,
        shape: &Shape,
        pose: &Pose,
        surface: Surface,
        layers: Layers,
    ) -> Vec<Handle> {
        let add = |(offset, tile): (Vec3, Shape)| {
            let state = BodyState::at(pose * Pose::from(offset));
            self.add(tag, &BodySpec::new(&tile, Motion::Fixed, state, surface).on(layers))
        };
        tile::tiles(shape).into_iter().map(add).collect()
    }

    /// Removes a body. What touched it wakes.
    pub fn remove(&mut self, handle: Handle) {
        self.unweld(handle);
        if self.role == Role::Gameplay {
            // Rapier would wake only the neighbours that are in the active set.
            self.wake_neighbours(handle);
        }
        if let Some(collider) = self.collider(handle) {
            self.active_mut().remove(collider);
            self.clutter.bodies += u32::from(self.role == Role::Gameplay);
            self.edited = true;
        }
        self.newcomers.remove(&handle.0);
        self.paces.remove(&handle.0);
        self.shoved.remove(&handle.0);
        self.spared.iter_mut().for_each(|spared| spared.retain(|&other| other != handle));
        self.sleeping.records.remove(handle.0);
    }

    /// Moves a kinematic body to `pose` during the next step.
    pub fn move_kinematic(&mut self, handle: Handle, pose: &Pose) {
        let state = self.state(handle);
        // Hosts often send a pose every tick, whether it has changed or not.
        if state.asleep && state.pose == *pose {
            return;
        }
        // A pawn that is sent where it is sliding anyway, perhaps to turn it, keeps its gait.
        if self.next_pose(handle).translation != pose.translation {
            self.set_gait(handle, None);
        }
        self.edit_body(handle, |body| body.set_next_kinematic_position(to_pose(pose)));
    }

    /// Moves a pawn as [`Space::slide`] found that it can, during the next step.
    pub fn move_pawn(&mut self, handle: Handle, pose: &Pose, gait: Gait) {
        self.move_kinematic(handle, pose);
        // One that gets nowhere may still be pressing on something.
        if gait.wanted != gait.actual {
            self.wake(handle);
        }
        if !self.state(handle).asleep {
            self.set_gait(handle, Some(gait));
        }
    }

    /// Gives a dynamic body an impulse in N·s, at a point of the world or at its centre of mass.
    pub fn push(&mut self, handle: Handle, impulse: &Vec3, point: Option<&Vec3>) {
        let top_speed = self.top_speed();
        self.unweld(handle);
        self.edit_body(handle, |body| {
            match point {
                Some(point) => body.apply_impulse_at_point(to_vector(impulse), to_vector(point), true),
                None => body.apply_impulse(to_vector(impulse), true),
            }
            restrain(body, top_speed);
        });
    }

    /// Changes a dynamic body's velocity by `change` m/s, whatever its mass.
    #[cfg(test)]
    pub(crate) fn accelerate(&mut self, handle: Handle, change: &Vec3) {
        self.edit_body(handle, |body| body.set_linvel(body.linvel() + to_vector(change), true));
    }

    /// Sets a dynamic body's velocity in m/s, and its spin in rad/s.
    pub fn launch(&mut self, handle: Handle, velocity: &Vec3, spin: &Vec3) {
        let top_speed = self.top_speed();
        self.unweld(handle);
        self.edit_body(handle, |body| {
            body.set_linvel(to_vector(velocity), true);
            body.set_angvel(to_vector(spin), true);
            restrain(body, top_speed);
        });
    }

    pub(crate) fn edit_body(&mut self, handle: Handle, edit: impl FnOnce(&mut RigidBody)) {
        if let Some(body) = self.prepare_to_move(handle) {
            edit(&mut self.active_mut().rapier.bodies[body]);
        }
    }

    /// Gives a body of a replica its pose and motion. Queries see it at once.
    pub fn place(&mut self, handle: Handle, state: BodyState) {
        if self.role == Role::Replica && !self.is_fixed(handle) {
            self.sleeping.set_residence(handle, Residence::sleeping(self.shape(handle), state));
        }
    }
}

/// Holds a body to the speeds that the solver will, so that what looks ahead of the solver sees the same.
fn restrain(body: &mut RigidBody, top_speed: f32) {
    // By its largest part first, since the square of a length could overflow.
    let capped = |vector: Vector, most: f32| {
        let largest = vector.abs().max_element();
        if largest > most { vector * (most / largest) } else { vector }.clamp_length_max(most)
    };
    body.set_linvel(capped(body.linvel(), top_speed), true);
    body.set_angvel(capped(body.angvel(), TOP_SPIN), true);
}
