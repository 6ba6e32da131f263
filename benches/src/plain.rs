//! What a competent user would write on Rapier alone: one world with default parameters, the profile's damping and
//! friction, and each piece as the prebuilt hull of its whole mesh. Nothing is frozen.

use std::hint::black_box;

use rapier3d::pipeline::PhysicsWorld;
use rapier3d::prelude::*;
use sdf_author::Baked;
use sdf_sim::{Collision, Hull};

use crate::layout::pawn_position;
use crate::shapes::{hull, vector};
use crate::{Engine, Layout, Tally};

/// One Rapier world.
pub struct Plain {
    world: PhysicsWorld,
    prop: Baked,
    /// Each with its centre in the prop.
    pieces: Vec<(ColliderBuilder, Vector)>,
    props: Vec<RigidBodyHandle>,
    /// Each with its prop and its index.
    loose: Vec<(u64, u32, RigidBodyHandle)>,
    pawn: Option<RigidBodyHandle>,
    tick: u64,
}

impl Plain {
    /// The layout, not yet stepped.
    pub fn new(layout: &Layout) -> Self {
        let (mut world, asset) = (PhysicsWorld::new(), &layout.prop.asset);
        let (size, centre) = layout.floor();
        let floor = ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0);
        world.insert_collider(floor.translation(vector(&centre)), None);
        let Collision::Hulls(intact) = &asset.collision else { unreachable!("the fixtures simulate") };
        let intact = hull(intact.iter().flat_map(Hull::points).map(vector));
        let weighed = |shape: SharedShape, kg| {
            let mut mass = shape.mass_properties(1.0);
            mass.set_mass(kg, true);
            ColliderBuilder::new(shape)
                .mass_properties(mass)
                .friction(layout.prop.profile.geometry_collection_friction)
        };
        let collider = weighed(intact, asset.mass.kg());
        let body = if layout.fixed { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
        let props = layout
            .places
            .iter()
            .map(|at| world.insert(body.clone().translation(vector(at)), collider.clone()).0)
            .collect();
        let pieces = asset.pieces.iter().map(|piece| {
            let shape = hull(piece.mesh.positions.iter().copied().map(Vector::from_array));
            (weighed(shape, piece.mass.kg()), vector(&piece.mass.centre()))
        });
        Self {
            world,
            prop: layout.prop.clone(),
            pieces: pieces.collect(),
            props,
            loose: Vec::new(),
            pawn: None,
            tick: 0,
        }
    }
}

fn copy(from: &PhysicsWorld) -> PhysicsWorld {
    PhysicsWorld {
        islands: from.islands.clone(),
        broad_phase: from.broad_phase.clone(),
        narrow_phase: from.narrow_phase.clone(),
        bodies: from.bodies.clone(),
        colliders: from.colliders.clone(),
        ..PhysicsWorld::new()
    }
}

impl Engine for Plain {
    type Snapshot = PhysicsWorld;

    fn tick(&mut self) {
        self.world.step();
        self.tick += 1;
        self.world
            .islands
            .active_bodies()
            .for_each(|body| _ = black_box(*self.world.bodies[body].position()));
    }

    fn walk(&mut self) {
        let place = vector(&pawn_position(self.tick));
        let pawn = *self.pawn.get_or_insert_with(|| {
            let body = RigidBodyBuilder::kinematic_position_based().translation(place);
            self.world.insert(body, ColliderBuilder::capsule_y(0.6, 0.3)).0
        });
        self.world.bodies[pawn].set_next_kinematic_translation(place);
    }

    fn smash(&mut self, prop: usize) {
        let pose = *self.world.remove_body(self.props[prop]).expect("a prop breaks once").position();
        let (profile, middle) = (&self.prop.profile, vector(&self.prop.asset.mass.centre()));
        for (index, (collider, centre)) in (0..).zip(&self.pieces) {
            // As the profile launches them, less the chance.
            let heading = Vector::X
                .lerp((*centre - middle).normalize_or_zero(), profile.geometry_collection_radial_bias);
            let far =
                (centre.distance(middle) * 100.0 / profile.geometry_collection_damage_radius_cm).min(1.0);
            let fade = 1.0 + (profile.geometry_collection_distant_fragment_scale - 1.0) * far;
            let body = RigidBodyBuilder::dynamic()
                .pose(pose * Pose::from_translation(*centre))
                .linvel(
                    heading.normalize_or_zero() * fade * profile.geometry_collection_break_velocity_cm_s
                        / 100.0,
                )
                .linear_damping(profile.geometry_collection_linear_damping)
                .angular_damping(profile.geometry_collection_angular_damping);
            self.loose.push((prop as u64, index, self.world.insert(body, collider.clone()).0));
        }
    }

    fn toss(&mut self, prop: usize, speed: f32) {
        self.world.bodies[self.props[prop]].set_linvel(Vector::Y * speed, true);
    }

    fn snapshot(&self) -> PhysicsWorld {
        copy(&self.world)
    }

    fn restore(&mut self, snapshot: &PhysicsWorld) {
        self.world = copy(snapshot);
    }

    fn tally(&self) -> Tally {
        let bodies = || self.loose.iter().map(|&(prop, index, body)| (prop, index, &self.world.bodies[body]));
        let lying = bodies().filter(|(.., body)| body.translation().y > -1.0).map(|(prop, index, body)| {
            let rotation = sdf_sim::Rotation::new_unchecked(body.rotation().to_array().into());
            (prop, index, sdf_sim::Pose::from_parts(body.translation().to_array().into(), rotation))
        });
        let (lying, spawned) = (Vec::from_iter(lying), self.loose.len() as u64);
        let moving = bodies().filter(|(.., body)| !body.is_sleeping()).count();
        Tally { spawned, lost: spawned - lying.len() as u64, moving, ..Tally::default() }
            .with_pieces(&self.prop.asset, &lying)
    }
}
