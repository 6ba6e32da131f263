//! The active set: a Rapier world that holds the bodies being simulated, and what is next to them.

use rapier3d::pipeline::PhysicsWorld;
use rapier3d::prelude::{
    ActiveHooks, CoefficientCombineRule, ColliderBuilder, ColliderHandle, Group, InteractionGroups,
    InteractionTestMode, LockedAxes, MassProperties, RigidBody, RigidBodyBuilder, RigidBodyHandle,
    SharedShape,
};
use sdf_core::{Layers, Vec3};

use crate::convert::{from_pose, from_vector, to_pose, to_vector};
use crate::dispatcher::Dispatcher;
use crate::{BodySpec, BodyState, Handle, Motion};

/// How deep a sweep lets a body sink, in metres. At Rapier's 5 mm, pots pass through 2 cm floors.
const ALLOWED_ERROR: f32 = 0.0005;
/// A body that is added as a ball of this radius, in metres, is never fast enough for Rapier to sweep it.
const UNSWEPT_RADIUS: f32 = 100.0;
/// The gravity that the delays and speeds of sleep are meant for, in m/s².
const USUAL_GRAVITY: f32 = 9.8;
/// Sleep is slowed to no less than this share of its pace. Slower moves are lost in the rounding of positions.
const MIN_TEMPO: f32 = 0.01;
/// How fast overlapping bodies are eased apart, in m/s. Any faster, and a stack that lands flies apart.
const SEPARATION_SPEED: f32 = 0.6;
/// This many bodies may leave before their pairs are shed. Each leaves about 100 bytes behind.
const SPARE_DEPARTURES: usize = 2048;
/// This many more may leave for each body that is there, so that shedding costs a fixed amount for each departure.
const DEPARTURES_PER_BODY: usize = 4;

pub(crate) struct ActiveSet {
    pub(crate) rapier: PhysicsWorld,
    pub(crate) wear: Wear,
    /// Sleepers that have just entered, each with its usual threshold of sleep.
    entered_asleep: Vec<(RigidBodyHandle, f32)>,
    /// How many bodies are locked. See [`crate::heaps`].
    locked: usize,
}

/// What decides when the active set is next tidied.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Clutter {
    /// Bodies that have entered, left or gone to sleep since it last was.
    pub(crate) bodies: u32,
    /// Steps since then.
    pub(crate) steps: u32,
}

/// What Rapier has kept of the bodies that have gone.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Wear {
    /// The most bodies that it has held. Rapier's lists never shrink, and some of its steps walk them.
    pub(crate) peak: u32,
    /// Bodies removed since the broad phase was new.
    departures: u32,
}

impl ActiveSet {
    pub(crate) fn new(gravity: &Vec3, step: f32) -> Self {
        let mut rapier = PhysicsWorld::new();
        rapier.gravity = to_vector(gravity);
        rapier.narrow_phase.set_query_dispatcher(Dispatcher);
        let solver = &mut rapier.integration_parameters;
        solver.dt = step;
        solver.normalized_max_corrective_velocity = SEPARATION_SPEED;
        solver.normalized_allowed_linear_error = ALLOWED_ERROR;
        // A recycled contact reports the gap of an earlier tick.
        solver.contact_recycling = false;
        // Clustered contacts flicker, and keep bodies of many hulls from ever resting.
        solver.contact_clustering = false;
        Self { rapier, wear: Wear::default(), entered_asleep: Vec::new(), locked: 0 }
    }

    /// Adds a body, awake. Queries see it at once.
    pub(crate) fn insert(&mut self, handle: Handle, spec: &BodySpec) -> ColliderHandle {
        self.insert_onto(handle, spec, None)
    }

    /// A rigid body like that of `spec`, which has all its mass itself and no collider yet.
    pub(crate) fn insert_frame(&mut self, spec: &BodySpec, mass: MassProperties) -> RigidBodyHandle {
        let mut body = self.rigid_body(spec).expect("only what moves is welded");
        body.set_additional_mass_properties(mass, false);
        self.rapier.bodies.insert(body)
    }

    /// The same as [`ActiveSet::insert`], but as a massless part of the [frame](ActiveSet::insert_frame) `onto`, if that is given.
    pub(crate) fn insert_onto(
        &mut self,
        handle: Handle,
        spec: &BodySpec,
        onto: Option<RigidBodyHandle>,
    ) -> ColliderHandle {
        let mass = match (spec.motion, onto) {
            (Motion::Dynamic(mass), None) => mass.0,
            _ => MassProperties::default(),
        };
        let mut hooks = ActiveHooks::empty();
        // Every contact has a dynamic body on one side.
        let is_dynamic = matches!(spec.motion, Motion::Dynamic(_));
        hooks.set(ActiveHooks::FILTER_CONTACT_PAIRS | ActiveHooks::MODIFY_SOLVER_CONTACTS, is_dynamic);
        // Rapier takes the thickness by which it decides to sweep a body from the shape that it is added with.
        let stand_in = (is_dynamic && onto.is_none() && spec.shape.is_bulky())
            .then(|| SharedShape::ball(UNSWEPT_RADIUS));
        let is_replaced = stand_in.is_some() || spec.shape.stretched().is_some();
        let collider = ColliderBuilder::new(stand_in.unwrap_or_else(|| spec.shape.shared().clone()))
            .user_data(handle.user_data())
            .mass_properties(mass)
            .friction(spec.surface.friction)
            .friction_combine_rule(CoefficientCombineRule::Max)
            .restitution(spec.surface.restitution)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .solver_groups(layer_groups(spec.layers))
            .collision_groups(layer_groups(spec.layers))
            .active_hooks(hooks);
        // A fixed shape is a collider with no body, which Rapier never has to visit.
        let pose = to_pose(&spec.state.pose);
        let collider = match (onto, self.rigid_body(spec)) {
            (Some(whole), _) => {
                let offset = self.rapier.bodies[whole].position().inv_mul(&pose);
                self.rapier.insert_collider(collider.position(offset), Some(whole))
            }
            (None, Some(body)) => self.rapier.insert(body, collider).1,
            (None, None) => self.rapier.insert_collider(collider.position(pose), None),
        };
        // Only now, or Rapier would have it copied in asking what type it is.
        if is_replaced {
            self.rapier.colliders[collider].set_shape(spec.shape.unfolded());
        }
        // Rapier would do this only at the next step, and queries would miss the body until then.
        self.add_to_broad_phase(collider);
        self.wear.peak = self.wear.peak.max(self.rapier.colliders.len() as u32);
        collider
    }

    pub(crate) fn add_to_broad_phase(&mut self, collider: ColliderHandle) {
        let PhysicsWorld { broad_phase, colliders, bodies, integration_parameters, .. } = &mut self.rapier;
        let aabb = colliders[collider].compute_broad_phase_aabb(integration_parameters, bodies);
        broad_phase.set_aabb(integration_parameters, collider, aabb);
    }

    /// Starts a new broad phase once many bodies have left. Call it straight after a step. Contacts are kept.
    ///
    /// Rapier's never drops the pairs of a collider whose slot is filled again before the next step.
    pub(crate) fn shed_dead_pairs(&mut self) {
        if self.wear.departures as usize
            <= SPARE_DEPARTURES + DEPARTURES_PER_BODY * self.rapier.colliders.len()
        {
            return;
        }
        debug_assert!(!self.has_new_sleepers(), "pairs are shed only straight after a step");
        self.rapier.broad_phase = Default::default();
        self.wear.departures = 0;
        let enabled = self.rapier.colliders.iter_enabled().map(|(collider, _)| collider);
        for collider in Vec::from_iter(enabled) {
            self.add_to_broad_phase(collider);
        }
    }

    fn rigid_body(&self, spec: &BodySpec) -> Option<RigidBody> {
        let body = match spec.motion {
            Motion::Fixed => return None,
            Motion::Kinematic | Motion::Pawn(_) => RigidBodyBuilder::kinematic_position_based(),
            Motion::Dynamic(_) => RigidBodyBuilder::dynamic()
                .linvel(to_vector(&spec.state.velocity))
                .angvel(to_vector(&spec.state.spin))
                .linear_damping(spec.surface.linear_damping)
                .angular_damping(spec.surface.angular_damping),
        };
        let mut body = body.pose(to_pose(&spec.state.pose)).build();
        if let Some(speed) = spec.rest_speed {
            // Rapier compares its threshold with half the speed.
            body.activation_mut().normalized_linear_threshold = speed / 2.0;
        }
        if body.is_dynamic() {
            let (activation, tempo) = (body.activation_mut(), self.tempo());
            activation.normalized_linear_threshold *= tempo;
            activation.time_until_sleep /= tempo;
        }
        Some(body)
    }

    /// How fast things fall and topple, compared with on Earth, and at most 1.
    ///
    /// Under weak gravity the same motions play more slowly. A test of sleep that is slowed alike tells them from rest
    /// just as well, where the usual one would stop a body that is only starting to fall.
    fn tempo(&self) -> f32 {
        let share = self.rapier.gravity.length() / USUAL_GRAVITY;
        // With none at all nothing falls, and there is nothing to wait for.
        if share == 0.0 { 1.0 } else { share.sqrt().clamp(MIN_TEMPO, 1.0) }
    }

    /// Makes a body that has just entered sleep on, unless it touches one that is awake.
    ///
    /// Rapier wakes a sleeper at its first contact. So the body stays awake but overdue to sleep: the next step finds its
    /// contacts, and then puts it to sleep before the solver runs. Call [`ActiveSet::restore_sleep_thresholds`] after that step.
    pub(crate) fn keep_asleep(&mut self, collider: ColliderHandle) {
        let Some(body) = self.rapier.colliders[collider].parent() else { return };
        let activation = self.rapier.bodies[body].activation_mut();
        activation.time_since_can_sleep = activation.time_until_sleep;
        // With no threshold, whatever speed it was stored with counts as still.
        let threshold = std::mem::replace(&mut activation.normalized_linear_threshold, f32::MAX);
        debug_assert!(
            !self.entered_asleep.last().is_some_and(|(last, _)| *last == body),
            "it would lose its threshold"
        );
        self.entered_asleep.push((body, threshold));
    }

    /// Whether a body waits for the step that [`ActiveSet::keep_asleep`] needs.
    pub(crate) fn has_new_sleepers(&self) -> bool {
        !self.entered_asleep.is_empty()
    }

    /// Ends what [`ActiveSet::keep_asleep`] began.
    pub(crate) fn restore_sleep_thresholds(&mut self) {
        for (body, threshold) in self.entered_asleep.drain(..) {
            let activation = self.rapier.bodies[body].activation_mut();
            activation.normalized_linear_threshold = threshold;
            // It touched something awake, and must now be still for the whole delay like any other body.
            if !activation.sleeping {
                activation.time_since_can_sleep = 0.0;
            }
        }
    }

    /// Stops a dynamic body, and lets nothing move it. It keeps its contacts, and sleeps and wakes with them.
    pub(crate) fn lock(&mut self, collider: ColliderHandle) {
        self.locked += usize::from(!self.is_locked(collider));
        let body = self.body_mut(collider);
        body.set_vels(Default::default(), false);
        body.set_locked_axes(LockedAxes::all(), false);
    }

    /// Ends what [`ActiveSet::lock`] began, if it did.
    pub(crate) fn unlock(&mut self, collider: ColliderHandle) {
        if self.is_locked(collider) {
            self.locked -= 1;
            self.body_mut(collider).set_locked_axes(LockedAxes::empty(), false);
        }
    }

    pub(crate) fn is_locked(&self, collider: ColliderHandle) -> bool {
        self.has_locked_bodies() && self.body(collider).is_some_and(|body| !body.locked_axes().is_empty())
    }

    pub(crate) fn has_locked_bodies(&self) -> bool {
        self.locked > 0
    }

    /// Call it when the bodies have been replaced.
    pub(crate) fn count_locked_bodies(&mut self) {
        self.locked = self.rapier.bodies.iter().filter(|(_, body)| !body.locked_axes().is_empty()).count();
    }

    /// Removes a body, with all that are welded to it. Those that have a pair with it wake at the next step.
    pub(crate) fn remove(&mut self, collider: ColliderHandle) {
        self.locked -= usize::from(self.is_locked(collider));
        self.wear.departures = self.wear.departures.saturating_add(1);
        match self.rapier.colliders[collider].parent() {
            Some(body) => {
                self.rapier.remove_body(body);
            }
            None => {
                self.rapier.remove_collider(collider);
            }
        }
    }

    /// `None` for a collider removed since the last step, which its contacts still name.
    pub(crate) fn handle(&self, collider: ColliderHandle) -> Option<Handle> {
        self.rapier.colliders.get(collider).map(Handle::of)
    }

    pub(crate) fn body(&self, collider: ColliderHandle) -> Option<&RigidBody> {
        self.rapier.colliders[collider].parent().map(|body| &self.rapier.bodies[body])
    }

    /// The colliders of its rigid body, which are several if it is [welded](crate::welds). A fixed one has none.
    pub(crate) fn weld_of(&self, collider: ColliderHandle) -> &[ColliderHandle] {
        self.body(collider).map_or(&[], RigidBody::colliders)
    }

    pub(crate) fn is_welded(&self, collider: ColliderHandle) -> bool {
        self.weld_of(collider).len() > 1
    }

    /// The body of a collider that has one. Rapier looks it over in the next step.
    pub(crate) fn body_mut(&mut self, collider: ColliderHandle) -> &mut RigidBody {
        let body = self.rapier.colliders[collider].parent().expect("only a fixed collider has no body");
        &mut self.rapier.bodies[body]
    }

    /// The colliders of the bodies that Rapier counts as awake, which leaves out those added since the last step.
    pub(crate) fn awake(&self) -> impl Iterator<Item = ColliderHandle> + '_ {
        let bodies = self.rapier.islands.active_bodies().filter_map(|body| self.rapier.bodies.get(body));
        bodies.flat_map(|body| body.colliders().iter().copied())
    }

    /// The velocity of a welded body is that of its origin, and not of its centre of mass.
    pub(crate) fn state(&self, collider: ColliderHandle) -> BodyState {
        match self.body(collider) {
            None => BodyState::at(from_pose(self.rapier.colliders[collider].position())),
            Some(body) if body.colliders().len() > 1 => {
                let own = &self.rapier.colliders[collider];
                BodyState {
                    pose: from_pose(own.position()),
                    velocity: from_vector(body.velocity_at_point(own.translation())),
                    spin: from_vector(body.angvel()),
                    asleep: body.is_sleeping(),
                }
            }
            Some(body) => BodyState {
                pose: from_pose(body.position()),
                velocity: from_vector(body.linvel()),
                spin: from_vector(body.angvel()),
                asleep: body.is_sleeping(),
            },
        }
    }
}

impl Clone for ActiveSet {
    fn clone(&self) -> Self {
        let from = &self.rapier;
        // Field by field, which shares the shapes. The pipelines hold only scratch space.
        let rapier = PhysicsWorld {
            gravity: from.gravity,
            integration_parameters: from.integration_parameters,
            islands: from.islands.clone(),
            broad_phase: from.broad_phase.clone(),
            narrow_phase: from.narrow_phase.clone(),
            bodies: from.bodies.clone(),
            colliders: from.colliders.clone(),
            ccd_solver: from.ccd_solver.clone(),
            ..PhysicsWorld::new()
        };
        Self { rapier, entered_asleep: self.entered_asleep.clone(), ..*self }
    }
}

fn layer_groups(layers: Layers) -> InteractionGroups {
    let [on, with] = [layers.on, layers.collides_with].map(Group::from_bits_retain);
    InteractionGroups::new(on, with, InteractionTestMode::And)
}

impl Handle {
    /// The body that a collider of the active set stands for.
    pub(crate) fn of(collider: &rapier3d::prelude::Collider) -> Self {
        Self(collider.user_data as u32)
    }

    /// What its collider carries, for [`Handle::of`].
    pub(crate) fn user_data(self) -> u128 {
        self.0.into()
    }
}
