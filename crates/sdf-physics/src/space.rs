//! One physics world: adding, moving and removing bodies, and stepping.

use std::collections::BTreeSet;
use std::sync::Arc;

use rapier3d::prelude::{ColliderHandle, PairFilterContext, PhysicsHooks, RigidBody, SolverFlags};
use sdf_core::{Layers, Pose, Vec3};

use crate::convert::{to_pose, to_vector};
use crate::shelf::{Facts, Place, Record, Shelf};
use crate::slots::Slots;
use crate::stage::Stage;
use crate::staging::{Clutter, TOUCH};
use crate::{BodySpec, BodyState, CollisionFilter, Handle, Motion, Shape, Surface, Workers, tile};

/// What a space is for, which decides how its solver is tuned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Many bodies of which few move, with contacts exact enough to measure falls by.
    Gameplay,
    /// Many small bodies that only have to look right. All stay on the stage.
    Debris,
    /// Nothing simulates: bodies are put where another space says, by [`Space::place`].
    Replica,
}

/// A physics world whose bodies carry tags of type `T`.
///
/// A clone goes on exactly as the original does, and shares with it all that neither has changed.
#[derive(Clone)]
pub struct Space<T> {
    pub(crate) role: Role,
    pub(crate) shelf: Shelf<T>,
    pub(crate) stage: Arc<Stage>,
    pub(crate) clutter: Clutter,
    /// Pairs that pass through each other, the lower tag first.
    passing: BTreeSet<(T, T)>,
    /// Whether a step has work to do even if everything sleeps.
    pub(crate) edited: bool,
    /// Bodies added or edited since the last step, which Rapier may not count as awake yet.
    pub(crate) roused: Vec<ColliderHandle>,
    moved: Vec<Handle>,
}

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// An empty space. `gravity` is in m/s² and `step` in seconds.
    pub fn new(role: Role, gravity: &Vec3, step: f32) -> Self {
        Self {
            role,
            shelf: Shelf::new(Slots::new()),
            stage: Arc::new(Stage::new(role, gravity, step)),
            clutter: Clutter::default(),
            passing: BTreeSet::new(),
            edited: false,
            roused: Vec::new(),
            moved: Vec::new(),
        }
    }

    pub(crate) fn stage_mut(&mut self) -> &mut Stage {
        Arc::make_mut(&mut self.stage)
    }

    /// Adds a body. Queries see it at once, and what it touches wakes.
    pub fn add(&mut self, tag: T, spec: &BodySpec) -> Handle {
        let BodySpec { motion, surface, layers, rest_speed, .. } = *spec;
        let state = if matches!(motion, Motion::Fixed) { BodyState::at(spec.state.pose) } else { spec.state };
        let mut place = Place::Shelf(state, spec.shape.bounds(&state.pose));
        let facts = Facts { motion, surface, layers, rest_speed, place };
        let handle = Handle(self.shelf.records.insert(Record { tag, shape: spec.shape.clone(), facts }));
        let simulated = self.role == Role::Gameplay && !matches!(motion, Motion::Fixed);
        if simulated || self.role == Role::Debris {
            let collider = self.stage_mut().enter(handle, spec);
            (place, self.edited) = (Place::Stage(collider), true);
            self.roused.extend(simulated.then_some(collider));
            self.clutter.bodies += u32::from(simulated);
        }
        self.shelf.put(handle, place);
        if self.role == Role::Gameplay && !simulated {
            self.wake_neighbours(handle, |space, other| space.within(other, spec.shape, &state.pose, TOUCH));
        }
        handle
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
        if self.role == Role::Gameplay {
            self.wake_neighbours(handle, |_, _| true);
        }
        if let Some(collider) = self.staged(handle) {
            self.stage_mut().leave(collider);
            self.clutter.bodies += u32::from(self.role == Role::Gameplay);
            self.edited = true;
        }
        self.shelf.records.remove(handle.0);
    }

    /// Moves a driven body to `pose` during the next step.
    pub fn move_kinematic(&mut self, handle: Handle, pose: &Pose) {
        let state = self.state(handle);
        // Hosts often send a pose every tick, whether it has changed or not.
        if state.asleep && state.pose == *pose {
            return;
        }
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
        if let Some(body) = self.rouse(handle) {
            edit(&mut self.stage_mut().rapier.bodies[body]);
        }
    }

    /// Wakes a body and all that sleep with it.
    pub fn wake(&mut self, handle: Handle) {
        if let Some(body) = self.rouse(handle) {
            self.stage_mut().rapier.wake_up(body, true);
        }
    }

    /// `None` if nothing here moves the body.
    fn rouse(&mut self, handle: Handle) -> Option<rapier3d::prelude::RigidBodyHandle> {
        if self.role == Role::Replica || self.is_fixed(handle) {
            return None;
        }
        let collider = self.stage_awake(handle);
        self.roused.push(collider);
        self.edited = true;
        self.stage.rapier.colliders[collider].parent()
    }

    /// Changes which debris a body collides with.
    pub fn set_filter(&mut self, handle: Handle, filter: CollisionFilter) {
        if let Some(collider) = self.staged(handle) {
            self.stage_mut().rapier.colliders[collider].set_collision_groups(filter.groups());
            self.edited = true;
        }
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
        !self.edited && self.stage.rapier.islands.num_active_bodies() == 0
    }

    /// Whether a step would change nothing at all, not even [`Space::moved`].
    pub fn is_at_rest(&self) -> bool {
        self.is_idle() && self.moved.is_empty() && !self.is_cluttered()
    }

    /// Advances one step, unless it is idle.
    pub fn step(&mut self, workers: &Workers) {
        self.moved.clear();
        self.tidy();
        if self.is_idle() {
            return;
        }
        match self.role {
            Role::Debris => self.stage_mut().set_lookaheads(),
            _ => self.gather(),
        }
        self.edited = false;
        self.roused.clear();
        let Self { stage, shelf, passing, moved, clutter, .. } = self;
        let stage = Arc::make_mut(stage);
        let awake_before = Vec::from_iter(stage.awake());
        workers.step(&mut stage.rapier, &Passing { records: &shelf.records, pairs: passing });
        stage.end_dozing();
        stage.shed_dead_pairs();

        let asleep = |&collider: &ColliderHandle| stage.body(collider).is_some_and(RigidBody::is_sleeping);
        let dozed = Vec::from_iter(awake_before.into_iter().filter(asleep));
        clutter.bodies = clutter.bodies.saturating_add(dozed.len() as u32);
        clutter.steps = clutter.steps.saturating_add(1);
        let broken =
            stage.rapier.quarantine().bodies().iter().map(|&body| stage.rapier.bodies[body].colliders()[0]);
        moved
            .extend(stage.awake().chain(dozed).chain(broken).filter_map(|collider| stage.handle(collider)));
        moved.sort_by_cached_key(|handle| shelf.records.get(handle.0).map(|record| record.tag));
        moved.dedup();
    }

    /// The bodies that the last step moved or put to sleep, in the order of their tags.
    pub fn moved(&self) -> &[Handle] {
        &self.moved
    }

    /// The bodies that the next step moves, unless it wakes more, by slot.
    pub(crate) fn awake(&self) -> Vec<Handle> {
        let colliders = self.stage.awake().chain(self.roused.iter().copied());
        let mut awake = Vec::from_iter(colliders.filter_map(|collider| self.stage.handle(collider)));
        awake.sort_unstable_by_key(|handle| handle.0);
        awake.dedup();
        awake
    }

    /// The same in the order of their tags, each with its velocity in m/s.
    pub fn movers(&self) -> Vec<(Handle, Vec3)> {
        let mut movers = self.awake();
        movers.sort_by_cached_key(|&handle| self.tag(handle));
        movers.into_iter().map(|handle| (handle, self.next_velocity(handle))).collect()
    }

    /// Gives a puppet its pose and motion. Queries see it at once.
    pub fn place(&mut self, handle: Handle, state: BodyState) {
        if self.role == Role::Replica && !self.is_fixed(handle) {
            self.shelf.put(handle, Place::Shelf(state, self.shape(handle).bounds(&state.pose)));
        }
    }
}

struct Passing<'a, T> {
    records: &'a Slots<Record<T>>,
    pairs: &'a BTreeSet<(T, T)>,
}

impl<T: Copy + Ord + Send + Sync> PhysicsHooks for Passing<'_, T> {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [pair.collider1, pair.collider2]
            .map(|collider| Some(self.records.get(Handle::of(&pair.colliders[collider]).0)?.tag));
        (!self.pairs.contains(&(a?.min(b?), a?.max(b?)))).then(SolverFlags::default)
    }
}
