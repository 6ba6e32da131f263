//! What a space knows of one body, on the stage or off it.

use rapier3d::prelude::{ColliderHandle, RigidBody};
use sdf_core::{Bounds, Layers, Vec3};

use crate::convert::{from_aabb, from_vector};
use crate::shelf::{Place, Record};
use crate::{BodyState, Handle, Motion, Shape, Space};

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// A body's tag.
    pub fn tag(&self, handle: Handle) -> T {
        self.record(handle).tag
    }

    /// A body's shape.
    pub fn shape(&self, handle: Handle) -> &Shape {
        &self.record(handle).shape
    }

    /// A body's layers.
    pub fn layers(&self, handle: Handle) -> Layers {
        self.record(handle).facts.layers
    }

    /// The mass of a dynamic body, in kg.
    pub fn mass(&self, handle: Handle) -> Option<f32> {
        if let Motion::Dynamic(mass) = self.record(handle).facts.motion { Some(mass.0.mass()) } else { None }
    }

    /// A body's pose and motion.
    pub fn state(&self, handle: Handle) -> BodyState {
        match self.record(handle).facts.place {
            Place::Shelf(state, _) => state,
            Place::Stage(collider) => self.stage.state(collider),
        }
    }

    /// The velocity with which a body starts the next step, in m/s.
    pub fn next_velocity(&self, handle: Handle) -> Vec3 {
        from_vector(match self.body(handle) {
            Some(body) if body.is_dynamic() => body.linvel(),
            Some(body) => (body.next_position().translation - body.translation()) / self.step_length(),
            None => Default::default(),
        })
    }

    /// The smallest box round a body.
    pub fn bounds(&self, handle: Handle) -> Bounds {
        match self.record(handle).facts.place {
            Place::Shelf(_, bounds) => bounds,
            Place::Stage(collider) => from_aabb(&self.stage.rapier.colliders[collider].compute_aabb()),
        }
    }

    /// Whether the solver moves the body, here or where it is simulated.
    pub fn is_dynamic(&self, handle: Handle) -> bool {
        matches!(self.record(handle).facts.motion, Motion::Dynamic(_))
    }

    /// Whether nothing moves the body.
    pub fn is_fixed(&self, handle: Handle) -> bool {
        matches!(self.record(handle).facts.motion, Motion::Fixed)
    }

    /// Whether Rapier has switched the body off because its numbers stopped being finite.
    pub fn has_failed(&self, handle: Handle) -> bool {
        self.body(handle).is_some_and(|body| !body.is_enabled())
    }

    /// The unit vector against gravity; +Y without gravity.
    pub fn up(&self) -> Vec3 {
        -self.gravity().try_normalize(0.0).unwrap_or(-Vec3::y())
    }

    pub(crate) fn gravity(&self) -> Vec3 {
        from_vector(self.stage.rapier.gravity)
    }

    /// In seconds.
    pub(crate) fn step_length(&self) -> f32 {
        self.stage.rapier.integration_parameters.dt
    }

    pub(crate) fn staged(&self, handle: Handle) -> Option<ColliderHandle> {
        if let Place::Stage(collider) = self.record(handle).facts.place { Some(collider) } else { None }
    }

    pub(crate) fn body(&self, handle: Handle) -> Option<&RigidBody> {
        self.stage.body(self.staged(handle)?)
    }

    pub(crate) fn record(&self, handle: Handle) -> &Record<T> {
        self.shelf.records.get(handle.0).expect("a handle is dropped when its body is removed")
    }
}
