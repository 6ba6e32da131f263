//! One Rapier world: adding, moving and removing bodies, stepping, and exact copies.

use std::collections::{BTreeMap, BTreeSet};

use rapier3d::pipeline::PhysicsWorld;
use rapier3d::prelude::{
    ActiveHooks, CoefficientCombineRule, Collider, ColliderBuilder, ColliderHandle, Group, InteractionGroups,
    InteractionTestMode, MassProperties, PairFilterContext, PhysicsHooks, RigidBody, RigidBodyBuilder,
    RigidBodyHandle, SolverFlags,
};
use sdf_core::{Bounds, Layers, Pose, Vec3};

use crate::convert::{from_aabb, from_pose, from_vector, to_pose, to_vector};
use crate::dispatcher::Dispatcher;
use crate::puppets::Puppet;
use crate::{BodySpec, BodyState, Handle, Motion, Shape, Surface, tile};

/// How deep a sweep lets a body sink, in metres. At Rapier's 5 mm, pots pass through 2 cm floors.
const ALLOWED_ERROR: f32 = 0.0005;
/// Props with a shorter diagonal, in metres, are swept against moving bodies too. Two such props are never
/// swept against each other, so the planks and tables that they fall on must stay above it.
const SMALL_PROP: f32 = 1.0;
/// How far ahead debris looks for contacts, in metres.
const DEBRIS_LOOKAHEAD: f32 = 0.5;
/// How fast overlapping bodies are eased apart, in m/s. Any faster, and a stack that lands flies apart.
const SEPARATION_SPEED: f32 = 0.6;

/// What a space is for, which decides how its solver is tuned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Few bodies, with contacts exact enough to measure falls by.
    Gameplay,
    /// Many small bodies that only have to look right.
    Debris,
    /// Nothing simulates: bodies are put where another space says, by [`Space::place`].
    Puppets,
}

/// A physics world whose bodies carry tags of type `T`. A clone goes on exactly as the original does.
pub struct Space<T> {
    pub(crate) rapier: PhysicsWorld,
    pub(crate) role: Role,
    /// By collider index.
    pub(crate) entries: Vec<Option<(T, Shape)>>,
    /// Pairs that pass through each other, the lower tag first.
    passing: BTreeSet<(T, T)>,
    /// Whether a step has work to do even if everything sleeps.
    pub(crate) edited: bool,
    /// Bodies added or edited since the last step, which Rapier may not count as awake yet.
    pub(crate) roused: Vec<ColliderHandle>,
    awake_before_step: Vec<RigidBodyHandle>,
    stirred: Vec<Handle>,
    /// By collider index, the bodies that move in a space of [`Role::Puppets`].
    pub(crate) puppets: BTreeMap<usize, Puppet>,
}

impl<T: Copy + Ord + Sync> Space<T> {
    /// An empty space. `gravity` is in m/s² and `step` in seconds.
    pub fn new(role: Role, gravity: &Vec3, step: f32) -> Self {
        let mut rapier = PhysicsWorld::new();
        rapier.gravity = to_vector(gravity);
        rapier.narrow_phase.set_query_dispatcher(Dispatcher);
        let solver = &mut rapier.integration_parameters;
        solver.dt = step;
        solver.normalized_max_corrective_velocity = SEPARATION_SPEED;
        solver.normalized_allowed_linear_error = ALLOWED_ERROR;
        match role {
            Role::Gameplay => {
                // A recycled contact reports the gap of an earlier tick.
                solver.contact_recycling = false;
                // Clustered contacts flicker, and keep bodies of many hulls from ever resting.
                solver.contact_clustering = false;
            }
            Role::Debris => solver.num_solver_iterations = 2,
            Role::Puppets => {}
        }
        Self {
            rapier,
            role,
            entries: Vec::new(),
            passing: BTreeSet::new(),
            edited: false,
            roused: Vec::new(),
            awake_before_step: Vec::new(),
            stirred: Vec::new(),
            puppets: BTreeMap::new(),
        }
    }

    /// Adds a body. Queries see it at once.
    pub fn add(&mut self, tag: T, spec: &BodySpec) -> Handle {
        let mut collider = ColliderBuilder::new(spec.shape.shared.clone())
            .mass_properties(if let Motion::Dynamic(mass) = spec.motion {
                mass.0
            } else {
                MassProperties::default()
            })
            .friction(spec.surface.friction)
            .friction_combine_rule(CoefficientCombineRule::Max)
            .restitution(spec.surface.restitution)
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .solver_groups(layer_groups(spec.layers))
            // Only these groups spare the work of finding contacts, and among debris the broods need that most.
            .collision_groups(match self.role {
                Role::Gameplay | Role::Puppets => layer_groups(spec.layers),
                Role::Debris => groups(spec.brood),
            });
        if spec.passable {
            collider = collider.active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
        }
        let handle = match self.rigid_body(spec) {
            Some(body) => {
                let mut body = body.build();
                // Rapier compares its threshold with half the speed.
                spec.rest_speed
                    .into_iter()
                    .for_each(|speed| body.activation_mut().normalized_linear_threshold = speed / 2.0);
                self.rapier.insert(body, collider).1
            }
            None => self.rapier.insert_collider(collider.position(to_pose(&spec.state.pose)), None),
        };
        self.show_to_queries(handle);
        if self.role == Role::Puppets && !matches!(spec.motion, Motion::Fixed) {
            let dynamic = matches!(spec.motion, Motion::Dynamic(_));
            self.puppets.insert(slot(handle), Puppet { dynamic, state: spec.state });
        }
        if self.entries.len() <= slot(handle) {
            self.entries.resize(slot(handle) + 1, None);
        }
        self.entries[slot(handle)] = Some((tag, spec.shape.clone()));
        self.edited = true;
        if self.role == Role::Gameplay && matches!(spec.motion, Motion::Dynamic(_)) {
            self.roused.push(handle);
        }
        Handle(handle)
    }

    pub(crate) fn show_to_queries(&mut self, handle: ColliderHandle) {
        let PhysicsWorld { broad_phase, colliders, bodies, integration_parameters, .. } = &mut self.rapier;
        let aabb = colliders[handle].compute_broad_phase_aabb(integration_parameters, bodies);
        broad_phase.set_aabb(integration_parameters, handle, aabb);
    }

    fn rigid_body(&self, spec: &BodySpec) -> Option<RigidBodyBuilder> {
        let body = match spec.motion {
            _ if self.role == Role::Puppets => return None,
            Motion::Fixed => return None,
            Motion::Driven => RigidBodyBuilder::kinematic_position_based(),
            Motion::Dynamic(_) => RigidBodyBuilder::dynamic()
                .linvel(to_vector(&spec.state.velocity))
                .angvel(to_vector(&spec.state.spin))
                .linear_damping(spec.surface.linear_damping)
                .angular_damping(spec.surface.angular_damping),
        };
        let body = body.pose(to_pose(&spec.state.pose));
        Some(match (self.role, spec.motion) {
            (Role::Debris, _) => body.soft_ccd_prediction(DEBRIS_LOOKAHEAD),
            (_, Motion::Dynamic(_)) => {
                body.ccd_enabled(spec.shape.bounds(&Pose::identity()).size().norm() < SMALL_PROP)
            }
            _ => body,
        })
    }

    /// Adds a fixed shape of any size, in tiles if it is large.
    pub fn add_scenery(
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

    /// Removes a body. What touched it wakes at the next step.
    pub fn remove(&mut self, handle: Handle) {
        match self.collider(handle).parent() {
            Some(body) => drop(self.rapier.remove_body(body)),
            None => drop(self.rapier.remove_collider(handle.0)),
        }
        self.puppets.remove(&slot(handle.0));
        self.entries[slot(handle.0)] = None;
        self.edited = true;
    }

    /// Moves a driven body to `pose` during the next step.
    pub fn drive(&mut self, handle: Handle, pose: &Pose) {
        self.edit_body(handle, |body| body.set_next_kinematic_position(to_pose(pose)));
    }

    /// Gives a dynamic body an impulse in N·s, at a point of the world or at its centre of mass.
    pub fn push(&mut self, handle: Handle, impulse: &Vec3, point: Option<&Vec3>) {
        self.edit_body(handle, |body| match point {
            Some(point) => body.apply_impulse_at_point(to_vector(impulse), to_vector(point), true),
            None => body.apply_impulse(to_vector(impulse), true),
        });
    }

    /// Changes a dynamic body's velocity by `change` m/s, whatever its mass.
    pub fn accelerate(&mut self, handle: Handle, change: &Vec3) {
        self.edit_body(handle, |body| body.set_linvel(body.linvel() + to_vector(change), true));
    }

    fn edit_body(&mut self, handle: Handle, edit: impl FnOnce(&mut RigidBody)) {
        if let Some(body) = self.collider(handle).parent() {
            edit(&mut self.rapier.bodies[body]);
            self.roused.push(handle.0);
            self.edited = true;
        }
    }

    /// Wakes a body and all that sleep with it.
    pub fn wake(&mut self, handle: Handle) {
        if let Some(body) = self.collider(handle).parent() {
            self.rapier.wake_up(body, true);
            self.edited = true;
        }
    }

    /// Makes a body collide with its brood from now on.
    pub fn leave_brood(&mut self, handle: Handle) {
        self.rapier.colliders[handle.0].set_collision_groups(groups(None));
        self.edited = true;
    }

    /// Lets two bodies, one of them passable, go through each other. Returns whether that is new.
    pub fn let_pass(&mut self, a: T, b: T) -> bool {
        self.passing.insert((a.min(b), a.max(b)))
    }

    /// Makes the passing pairs that fail `keep` collide again.
    pub fn retain_passing(&mut self, mut keep: impl FnMut(&Self, T, T) -> bool) {
        let mut passing = std::mem::take(&mut self.passing);
        passing.retain(|&(a, b)| keep(self, a, b));
        self.passing = passing;
    }

    /// Whether all bodies sleep and none was edited.
    pub fn is_idle(&self) -> bool {
        !self.edited && self.rapier.islands.num_active_bodies() == 0
    }

    /// Advances one step, unless it is idle.
    pub fn step(&mut self) {
        self.stirred.clear();
        if self.is_idle() {
            return;
        }
        self.edited = false;
        if self.role == Role::Puppets {
            return self.tidy_puppets();
        }
        self.roused.clear();
        self.awake_before_step.clear();
        self.awake_before_step.extend(self.rapier.islands.active_bodies());
        self.rapier.step_with_events(&Passing { entries: &self.entries, pairs: &self.passing }, &());

        let bodies = &self.rapier.bodies;
        let dozed = self.awake_before_step.iter().copied().filter(|&body| bodies[body].is_sleeping());
        let broken = self.rapier.quarantine().bodies().iter().copied();
        let stirred = self.rapier.islands.active_bodies().chain(dozed).chain(broken);
        self.stirred.extend(stirred.map(|body| Handle(bodies[body].colliders()[0])));
        let entries = &self.entries;
        self.stirred.sort_unstable_by_key(|handle| entries[slot(handle.0)].as_ref().map(|(tag, _)| *tag));
        self.stirred.dedup();
    }

    /// The bodies that the last step moved or put to sleep, in the order of their tags.
    pub fn stirred(&self) -> &[Handle] {
        &self.stirred
    }

    /// The bodies that the next step may move, in the order of their tags, each with its velocity in m/s.
    pub fn movers(&self) -> Vec<(Handle, Vec3)> {
        let awake = self
            .rapier
            .islands
            .active_bodies()
            .filter_map(|body| Some(self.rapier.bodies.get(body)?.colliders()[0]));
        let live =
            awake.chain(self.roused.iter().copied()).filter(|&collider| self.live_entry(collider).is_some());
        let mut movers = Vec::from_iter(live.map(Handle));
        movers.sort_unstable_by_key(|&handle| self.tag(handle));
        movers.dedup();
        movers.into_iter().map(|handle| (handle, self.next_velocity(handle))).collect()
    }

    /// The velocity with which a body starts the next step, in m/s.
    pub fn next_velocity(&self, handle: Handle) -> Vec3 {
        from_vector(match self.body(handle) {
            Some(body) if body.is_dynamic() => body.linvel(),
            Some(body) => {
                (body.next_position().translation - body.translation())
                    / self.rapier.integration_parameters.dt
            }
            None => Default::default(),
        })
    }

    /// The mass of a dynamic body, in kg.
    pub fn mass(&self, handle: Handle) -> Option<f32> {
        self.is_dynamic(handle).then(|| self.collider(handle).mass())
    }

    /// A body's layers.
    pub fn layers(&self, handle: Handle) -> Layers {
        let groups = self.collider(handle).solver_groups();
        Layers { on: groups.memberships.bits(), collides_with: groups.filter.bits() }
    }

    /// A body's tag.
    pub fn tag(&self, handle: Handle) -> T {
        self.entry(handle.0).0
    }

    /// A body's shape.
    pub fn shape(&self, handle: Handle) -> &Shape {
        &self.entry(handle.0).1
    }

    /// A body's pose and motion.
    pub fn state(&self, handle: Handle) -> BodyState {
        let Some(body) = self.body(handle) else {
            let fixed = || BodyState::at(from_pose(self.collider(handle).position()));
            return self.puppets.get(&slot(handle.0)).map_or_else(fixed, |puppet| puppet.state);
        };
        BodyState {
            pose: from_pose(body.position()),
            velocity: from_vector(body.linvel()),
            spin: from_vector(body.angvel()),
            asleep: body.is_sleeping(),
        }
    }

    /// The smallest box round a body.
    pub fn bounds(&self, handle: Handle) -> Bounds {
        from_aabb(&self.collider(handle).compute_aabb())
    }

    /// Whether the solver moves the body.
    pub fn is_dynamic(&self, handle: Handle) -> bool {
        self.body(handle).is_some_and(RigidBody::is_dynamic)
            || self.puppets.get(&slot(handle.0)).is_some_and(|puppet| puppet.dynamic)
    }

    /// Whether nothing moves the body.
    pub fn is_fixed(&self, handle: Handle) -> bool {
        self.body(handle).is_none() && !self.puppets.contains_key(&slot(handle.0))
    }

    /// Whether Rapier has switched the body off because its numbers stopped being finite.
    pub fn has_failed(&self, handle: Handle) -> bool {
        self.body(handle).is_some_and(|body| !body.is_enabled())
    }

    /// The unit vector against gravity; +Y without gravity.
    pub fn up(&self) -> Vec3 {
        -from_vector(self.rapier.gravity).try_normalize(0.0).unwrap_or(-Vec3::y())
    }

    pub(crate) fn collider(&self, handle: Handle) -> &Collider {
        &self.rapier.colliders[handle.0]
    }

    pub(crate) fn body(&self, handle: Handle) -> Option<&RigidBody> {
        self.collider(handle).parent().map(|body| &self.rapier.bodies[body])
    }

    /// `None` for a collider removed since the last step, which its contacts still name.
    pub(crate) fn live_entry(&self, handle: ColliderHandle) -> Option<&(T, Shape)> {
        self.entries.get(slot(handle))?.as_ref().filter(|_| self.rapier.colliders.contains(handle))
    }

    fn entry(&self, handle: ColliderHandle) -> &(T, Shape) {
        self.live_entry(handle).expect("a handle is dropped when its body is removed")
    }
}

impl<T: Clone> Clone for Space<T> {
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
        Self {
            rapier,
            entries: self.entries.clone(),
            passing: self.passing.clone(),
            roused: self.roused.clone(),
            awake_before_step: Vec::new(),
            stirred: self.stirred.clone(),
            puppets: self.puppets.clone(),
            ..*self
        }
    }
}

pub(crate) fn slot(handle: ColliderHandle) -> usize {
    handle.into_raw_parts().0 as usize
}

fn layer_groups(layers: Layers) -> InteractionGroups {
    let [on, with] = [layers.on, layers.collides_with].map(Group::from_bits_retain);
    InteractionGroups::new(on, with, InteractionTestMode::And)
}

/// Group 0 is everything else; broods take turns with the other 31.
fn groups(brood: Option<u32>) -> InteractionGroups {
    let own = Group::from_bits_retain(brood.map_or(1, |brood| 2 << (brood % 31)));
    InteractionGroups::new(own, if brood.is_some() { !own } else { Group::ALL }, InteractionTestMode::And)
}

struct Passing<'a, T> {
    entries: &'a [Option<(T, Shape)>],
    pairs: &'a BTreeSet<(T, T)>,
}

impl<T: Copy + Ord + Sync> PhysicsHooks for Passing<'_, T> {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] =
            [pair.collider1, pair.collider2].map(|collider| Some(self.entries[slot(collider)].as_ref()?.0));
        (!self.pairs.contains(&(a?.min(b?), a?.max(b?)))).then(SolverFlags::default)
    }
}
