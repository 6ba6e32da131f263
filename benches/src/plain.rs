//! What a competent user would write on Rapier alone: one world with default parameters, the profile's damping and
//! friction, and each piece as the hulls that SDF uses, built beforehand. Nothing is frozen.

use std::hint::black_box;

use rapier3d::pipeline::PhysicsWorld;
use rapier3d::prelude::*;
use sdf_author::Baked;
use sdf_sim::{Collision, Hull};

use crate::layout::pawn_position;
use crate::shapes::{hull, loose_hulls, pose, vector};
use crate::tally::Lying;
use crate::{Engine, Ground, Launches, Layout, Rubble, Tally};

/// One Rapier world.
pub struct Plain {
    world: PhysicsWorld,
    prop: Baked,
    ground: Ground,
    launches: Launches,
    pieces: Vec<ColliderBuilder>,
    props: Vec<RigidBodyHandle>,
    /// Each with its prop and its index.
    loose: Vec<(usize, u32, RigidBodyHandle)>,
    pawn: Option<RigidBodyHandle>,
    tick: u64,
}

impl Plain {
    /// The layout, not yet stepped. Only the props that have `launches` can break.
    pub fn new(layout: &Layout, launches: Launches) -> Self {
        let (mut world, asset) = (PhysicsWorld::new(), &layout.prop.asset);
        let friction = layout.prop.profile.geometry_collection_friction;
        world.insert_collider(ground(layout).friction(friction), None);
        let Collision::Hulls(intact) = &asset.collision else { unreachable!("the fixtures simulate") };
        let intact = hull(intact.iter().flat_map(Hull::points).map(vector));
        let weighed = |shape: SharedShape, kg| {
            let mut mass = shape.mass_properties(1.0);
            mass.set_mass(kg, true);
            ColliderBuilder::new(shape).mass_properties(mass).friction(friction)
        };
        let collider = weighed(intact, asset.mass.kg());
        let body = if layout.fixed { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
        let props = layout
            .places
            .iter()
            .map(|at| world.insert(body.clone().translation(vector(at)), collider.clone()).0);
        let props = props.collect();
        let pieces = asset.pieces.iter().map(|piece| {
            let hulls = loose_hulls(piece)
                .into_iter()
                .map(|own| (Pose::IDENTITY, hull(own.points().iter().map(vector))));
            let mut hulls = Vec::from_iter(hulls);
            weighed(
                if hulls.len() == 1 { hulls.remove(0).1 } else { SharedShape::compound(hulls) },
                piece.mass.kg(),
            )
        });
        Self {
            world,
            prop: layout.prop.clone(),
            ground: layout.ground,
            launches,
            pieces: pieces.collect(),
            props,
            loose: Vec::new(),
            pawn: None,
            tick: 0,
        }
    }
}

fn ground(layout: &Layout) -> ColliderBuilder {
    if layout.ground == Ground::Terrain {
        let (points, triangles) = layout.terrain();
        let flags = TriMeshFlags::FIX_INTERNAL_EDGES;
        return ColliderBuilder::trimesh_with_flags(points.iter().map(vector).collect(), triangles, flags)
            .expect("the terrain is a valid mesh");
    }
    let (size, centre) = layout.floor();
    ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0).translation(vector(&centre))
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

impl Rubble for Plain {
    fn tick(&mut self) {
        self.world.step();
        self.tick += 1;
        self.world
            .islands
            .active_bodies()
            .for_each(|body| _ = black_box(*self.world.bodies[body].position()));
    }

    fn smash(&mut self, prop: usize) {
        self.world.remove_body(self.props[prop]).expect("a prop breaks once");
        for launch in &self.launches[&prop] {
            let body = RigidBodyBuilder::dynamic()
                .pose(pose(&launch.pose))
                .linvel(vector(&launch.velocity))
                .angvel(vector(&launch.spin))
                .linear_damping(self.prop.profile.geometry_collection_linear_damping)
                .angular_damping(self.prop.profile.geometry_collection_angular_damping);
            self.loose.push((
                prop,
                launch.index,
                self.world.insert(body, self.pieces[launch.index as usize].clone()).0,
            ));
        }
    }

    fn tally(&self) -> Tally {
        let lying = self.loose.iter().map(|&(prop, index, body)| {
            let body = &self.world.bodies[body];
            let rotation = sdf_sim::Rotation::new_unchecked(body.rotation().to_array().into());
            Lying {
                prop,
                index,
                pose: sdf_sim::Pose::from_parts(body.translation().to_array().into(), rotation),
            }
        });
        let moving = self.loose.iter().filter(|(.., body)| !self.world.bodies[*body].is_sleeping()).count();
        Tally { spawned: self.loose.len() as u64, moving, ..Tally::default() }.with_pieces(
            &self.prop.asset,
            self.ground,
            lying.collect(),
        )
    }
}

impl Engine for Plain {
    type Snapshot = PhysicsWorld;

    fn walk(&mut self) {
        let place = vector(&pawn_position(self.tick));
        let pawn = *self.pawn.get_or_insert_with(|| {
            let body = RigidBodyBuilder::kinematic_position_based().translation(place);
            self.world.insert(body, ColliderBuilder::capsule_y(0.6, 0.3)).0
        });
        self.world.bodies[pawn].set_next_kinematic_translation(place);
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
}
