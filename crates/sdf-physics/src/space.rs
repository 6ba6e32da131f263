//! One physics world: its two sets of bodies, and what it knows of each body in either.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rapier3d::prelude::{ColliderHandle, RigidBody};
use sdf_core::{Bounds, Layers, Vec3};

use crate::active_set::{ActiveSet, Clutter};
use crate::convert::{from_aabb, from_vector, to_vector};
use crate::pace::Pace;
use crate::record::{Record, Residence};
use crate::sleeping_set::SleepingSet;
use crate::slots::Slots;
use crate::{BodyMass, BodyState, Handle, Motion, Role, Shape};

/// A physics world whose bodies carry tags of type `T`.
///
/// A clone goes on exactly as the original does, and shares with it all that neither has changed.
#[derive(Clone)]
pub struct Space<T> {
    pub(crate) role: Role,
    pub(crate) sleeping: SleepingSet<T>,
    pub(crate) active: Arc<ActiveSet>,
    pub(crate) clutter: Clutter,
    /// By slot, for the kinematic bodies that have moved lately.
    pub(crate) paces: BTreeMap<u32, Pace>,
    /// By slot, the bodies that pawns have lately pushed. Each has what friction has left of the pawn's velocity, or
    /// zero if it is too heavy to slide.
    pub(crate) shoved: BTreeMap<u32, Vec3>,
    /// Whether a step has work to do even if everything sleeps.
    pub(crate) edited: bool,
    /// Bodies added or edited since the last step, which Rapier may not count as awake yet.
    pub(crate) woken: Vec<ColliderHandle>,
    /// The slots of the bodies that were added still since the last step. They wait in the sleeping set, awake.
    pub(crate) newcomers: BTreeSet<u32>,
    /// See [`Space::moved`].
    pub(crate) moved: Vec<Handle>,
    /// See [`Space::spare_rubble`]. It is `None` between edits.
    pub(crate) spared: Option<Vec<Handle>>,
}

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// An empty space. `gravity` is in m/s² and `step` in seconds.
    pub fn new(role: Role, gravity: &Vec3, step: f32) -> Self {
        Self {
            role,
            sleeping: SleepingSet::new(Slots::new()),
            active: Arc::new(ActiveSet::new(gravity, step)),
            clutter: Clutter::default(),
            paces: BTreeMap::new(),
            shoved: BTreeMap::new(),
            edited: false,
            woken: Vec::new(),
            newcomers: BTreeSet::new(),
            moved: Vec::new(),
            spared: None,
        }
    }

    pub(crate) fn active_mut(&mut self) -> &mut ActiveSet {
        Arc::make_mut(&mut self.active)
    }

    /// Whether all bodies sleep and none was edited.
    pub fn is_idle(&self) -> bool {
        !self.edited && self.newcomers.is_empty() && self.active.rapier.islands.num_active_bodies() == 0
    }

    /// The bodies that the next step moves, unless it wakes more. They are in no useful order, and some come twice.
    pub(crate) fn awake(&self) -> impl Iterator<Item = Handle> + '_ {
        let colliders = self.active.awake().chain(self.woken.iter().copied());
        colliders.filter_map(|collider| self.active.handle(collider))
    }

    /// The colliders of the same bodies, in order and once each.
    pub(crate) fn awake_colliders(&self) -> Vec<ColliderHandle> {
        let mut colliders = Vec::from_iter(self.awake().filter_map(|body| self.collider(body)));
        colliders.sort_unstable_by_key(|collider| collider.into_raw_parts());
        colliders.dedup();
        colliders
    }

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
        self.record(handle).stored.layers
    }

    /// The mass of a dynamic body, in kg.
    pub fn mass(&self, handle: Handle) -> Option<f32> {
        if let Motion::Dynamic(mass) = self.record(handle).stored.motion { Some(mass.0.mass()) } else { None }
    }

    /// The energy of a dynamic body's motion, its spin included, in joules.
    pub fn kinetic_energy(&self, handle: Handle) -> Option<f32> {
        let Motion::Dynamic(BodyMass(mass)) = self.record(handle).stored.motion else { return None };
        let BodyState { pose, velocity, spin, .. } = self.state(handle);
        let spin = mass.principal_inertia_local_frame.inverse()
            * to_vector(&pose.rotation.inverse_transform_vector(&spin));
        Some(0.5 * (mass.mass() * velocity.norm_squared() + mass.principal_inertia().dot(spin * spin)))
    }

    /// A body's pose and motion.
    pub fn state(&self, handle: Handle) -> BodyState {
        match self.record(handle).stored.residence {
            Residence::Sleeping(state, _) => state,
            Residence::Active(collider) => {
                let mut state = self.active.state(collider);
                if let Motion::Dynamic(mass) = self.record(handle).stored.motion
                    && self.active.is_welded(collider)
                {
                    state.velocity += state.spin.cross(&(state.pose.rotation * mass.centre()));
                }
                self.paces.get(&handle.0).map_or(state, |pace| BodyState { velocity: pace.last, ..state })
            }
        }
    }

    /// The velocity with which a body starts the next step, in m/s.
    ///
    /// A kinematic body's is evened out over its last few moves. A pawn that slides into a thing keeps the speed that it
    /// wanted.
    pub fn next_velocity(&self, handle: Handle) -> Vec3 {
        match self.body(handle) {
            Some(body) if body.is_dynamic() => from_vector(body.linvel()),
            Some(_) => self.gait(handle).wanted,
            None => Vec3::zeros(),
        }
    }

    /// The smallest box round a body.
    pub fn bounds(&self, handle: Handle) -> Bounds {
        let Record { shape, stored, .. } = self.record(handle);
        match stored.residence {
            Residence::Sleeping(_, bounds) => bounds,
            // Rapier's box round it differs in the last bits, and a replica has no active set.
            Residence::Active(collider) if shape.as_deferred().is_some() => {
                shape.bounds(&self.active.state(collider).pose)
            }
            Residence::Active(collider) => from_aabb(&self.active.rapier.colliders[collider].compute_aabb()),
        }
    }

    /// Whether the solver moves the body, here or where it is simulated.
    pub fn is_dynamic(&self, handle: Handle) -> bool {
        matches!(self.record(handle).stored.motion, Motion::Dynamic(_))
    }

    /// Whether nothing moves the body.
    pub fn is_fixed(&self, handle: Handle) -> bool {
        matches!(self.record(handle).stored.motion, Motion::Fixed)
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
        from_vector(self.active.rapier.gravity)
    }

    /// The solver moves nothing faster than this, in m/s.
    pub(crate) fn top_speed(&self) -> f32 {
        self.active.rapier.integration_parameters.max_linear_velocity()
    }

    /// In seconds.
    pub(crate) fn step_length(&self) -> f32 {
        self.active.rapier.integration_parameters.dt
    }

    /// `None` for a body in the sleeping set.
    pub(crate) fn collider(&self, handle: Handle) -> Option<ColliderHandle> {
        if let Residence::Active(collider) = self.record(handle).stored.residence {
            Some(collider)
        } else {
            None
        }
    }

    /// `None` for a body that is fixed, or in the sleeping set.
    pub(crate) fn body(&self, handle: Handle) -> Option<&RigidBody> {
        self.active.body(self.collider(handle)?)
    }

    pub(crate) fn record(&self, handle: Handle) -> &Record<T> {
        self.sleeping.records.get(handle.0).expect("a handle is dropped when its body is removed")
    }
}
