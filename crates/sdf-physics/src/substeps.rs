//! How finely the solver divides a step.
//!
//! Each substep carries a load across about one contact. With too few, a stack's answer to a lean comes late and feeds
//! it, so the stack sways more and more and never sleeps. What counts is their number in a second, whatever the tick rate.

use rapier3d::prelude::{ColliderHandle, ContactManifold, ContactPair, RigidBody};

use crate::convert::to_vector;
use crate::{FACES_UP, Space};

/// The least substeps in a step, which is Rapier's usual number.
const MIN_SUBSTEPS: usize = 4;
/// The least substeps in a second. It is what that gives at 60 ticks a second.
const USUAL_RATE: f32 = 240.0;
/// The same while a stack is awake. It holds ten crates or twenty plates still.
const STACK_RATE: f32 = 480.0;
/// How often each substep takes out the speed with which it has parted overlaps. With Rapier's once, a jolt throws the
/// top of a stack up nearly twice as fast. It holds for every step, as a stack that is woken has no contacts to know it by.
const RELAXATIONS: usize = 2;
/// The same while a stack is awake, which damps its sway.
const STACK_RELAXATIONS: usize = 3;

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// Call it just before a step.
    ///
    /// Rapier can give more to one stack alone. But a lift then moves in time with only some of its loads, and the rest
    /// float over it or sink in.
    pub(crate) fn choose_substeps(&mut self, awake: &[ColliderHandle]) {
        let has_stack = awake.iter().any(|&collider| self.is_in_a_stack(collider));
        let rate = if has_stack { STACK_RATE } else { USUAL_RATE };
        let solver = &mut self.active_mut().rapier.integration_parameters;
        solver.num_solver_iterations = ((rate * solver.dt).round() as usize).max(MIN_SUBSTEPS);
        solver.num_internal_stabilization_iterations =
            if has_stack { STACK_RELAXATIONS } else { RELAXATIONS };
    }

    /// Whether the body has one dynamic body under it and another on top.
    fn is_in_a_stack(&self, collider: ColliderHandle) -> bool {
        let (rapier, up) = (&self.active.rapier, to_vector(&self.up()));
        // A pair outlives a collider that was removed, until the step.
        let is_dynamic = |collider| {
            rapier.colliders.contains(collider)
                && self.active.body(collider).is_some_and(RigidBody::is_dynamic)
        };
        let has_neighbour = |side: f32| {
            let is_there = |pair: &ContactPair| {
                // A patch's normal points out of the first body.
                let (other, way) =
                    if pair.collider1 == collider { (pair.collider2, side) } else { (pair.collider1, -side) };
                let faces = |patch: &ContactManifold| {
                    !patch.data.solver_contacts.is_empty() && way * patch.data.normal.dot(up) >= FACES_UP
                };
                is_dynamic(other) && pair.solver_manifolds().iter().any(faces)
            };
            rapier.narrow_phase.contact_pairs_with(collider).any(is_there)
        };
        // What has a test of sleep of its own is rubble, and may tremble.
        let is_neat = |body| self.record(body).stored.rest_speed.is_none();
        is_dynamic(collider)
            && self.active.handle(collider).is_some_and(is_neat)
            && has_neighbour(1.0)
            && has_neighbour(-1.0)
    }
}

#[cfg(test)]
mod tests;
