//! A space that answers queries about bodies which are simulated elsewhere. To Rapier they are all fixed.

use rapier3d::pipeline::PhysicsWorld;

use crate::convert::to_pose;
use crate::space::slot;
use crate::{BodyState, Handle, Role, Space};

#[derive(Clone, Copy)]
pub(crate) struct Puppet {
    /// Whether the solver moves it, where it is simulated.
    pub(crate) dynamic: bool,
    pub(crate) state: BodyState,
}

impl<T: Copy + Ord + Sync> Space<T> {
    /// Turns the space into one of [`Role::Puppets`]. Handles stay good.
    pub fn stop_simulating(&mut self) {
        let moving = self.rapier.colliders.iter().filter(|(_, collider)| collider.parent().is_some());
        for handle in Vec::from_iter(moving.map(|(handle, _)| Handle(handle))) {
            let puppet = Puppet { dynamic: self.is_dynamic(handle), state: self.state(handle) };
            self.puppets.insert(slot(handle.0), puppet);
            self.rapier.colliders.set_parent(handle.0, None, &mut self.rapier.bodies);
        }
        let rapier = &mut self.rapier;
        (rapier.bodies, rapier.islands, rapier.narrow_phase) = Default::default();
        (self.role, self.edited) = (Role::Puppets, true);
        self.roused.clear();
    }

    /// Gives a puppet its pose and motion. Queries see it at once.
    pub fn place(&mut self, handle: Handle, state: BodyState) {
        let Some(puppet) = self.puppets.get_mut(&slot(handle.0)) else { return };
        puppet.state = state;
        self.rapier.colliders[handle.0].set_position(to_pose(&state.pose));
        self.show_to_queries(handle.0);
        self.edited = true;
    }

    /// All that a step does for puppets: it keeps the tree of boxes trim.
    pub(crate) fn tidy_puppets(&mut self) {
        let PhysicsWorld { broad_phase, colliders, bodies, integration_parameters, .. } = &mut self.rapier;
        let (modified, removed) = (colliders.take_modified(), colliders.take_removed());
        broad_phase.update(integration_parameters, colliders, bodies, &modified, &removed, &mut Vec::new());
    }
}
