//! Shapes and spaces for the unit tests.

use sdf_core::{Layers, Pose, Purpose, Random, Rotation, Vec3};
use sdf_fracture::{Hull, Point};

use crate::{BodyMass, BodySpec, BodyState, Handle, Motion, Role, Shape, Space, Surface, Workers};

/// In m/s².
pub(crate) const GRAVITY: f32 = 9.81;
pub(crate) const FLOOR_TAG: u32 = 0;
pub(crate) const ROUGH: Surface =
    Surface { friction: 0.8, restitution: 0.0, linear_damping: 0.0, angular_damping: 0.0 };

pub(crate) fn random(seed: u64) -> Random {
    Random::new(seed, Purpose::Probe, [0, 0])
}

/// A point within `radius` metres of the origin.
pub(crate) fn point(random: &mut Random, radius: f64) -> Vec3 {
    (random.in_ball() * radius).cast()
}

pub(crate) fn rotation(random: &mut Random) -> Rotation {
    Rotation::new_normalize([(); 4].map(|()| random.amount(-1.0, 1.0)).into())
}

pub(crate) fn at(x: f32, y: f32, z: f32) -> Pose {
    Pose::translation(x, y, z)
}

/// An upright prism with 13 sides, round the origin.
pub(crate) fn drum(radius: f64, height: f64) -> Shape {
    // The cosine and sine of a thirteenth of a turn.
    let (cosine, sine) = (0.885_456_025_653_209_9, 0.464_723_172_043_768_5);
    let rim = std::iter::successors(Some([radius, 0.0]), |[x, z]| {
        Some([x * cosine - z * sine, x * sine + z * cosine])
    });
    let corners = rim.take(13).flat_map(|[x, z]| [-0.5, 0.5].map(|side| Point::new(x, side * height, z)));
    Shape::hulls(&[Hull::around(&Vec::from_iter(corners), 64).unwrap()]).unwrap()
}

/// A gameplay space with a floor whose top is at height 0.
pub(crate) fn space_with_floor(ticks_per_second: f32) -> (Space<u32>, Handle) {
    let mut space = Space::new(Role::Gameplay, &Vec3::new(0.0, -GRAVITY, 0.0), 1.0 / ticks_per_second);
    let floor = Shape::cuboid(&Vec3::new(40.0, 1.0, 40.0));
    let tiles = space.add_static(FLOOR_TAG, &floor, &at(0.0, -0.5, 0.0), ROUGH, Layers::default());
    (space, tiles[0])
}

/// Adds a dynamic cube of 1 kg, with sides of half a metre.
pub(crate) fn add_cube(space: &mut Space<u32>, tag: u32, pose: Pose) -> Handle {
    let shape = Shape::cuboid(&Vec3::repeat(0.5));
    let motion = Motion::Dynamic(BodyMass::of_primitive(&shape, 1.0).unwrap());
    space.add(tag, &BodySpec::new(&shape, motion, BodyState::at(pose), ROUGH))
}

pub(crate) fn workers() -> Workers {
    Workers::new(1).unwrap()
}

/// Steps until a step would change nothing.
pub(crate) fn settle(space: &mut Space<u32>) {
    let workers = workers();
    for _ in 0..1000 {
        if space.is_at_rest() {
            return;
        }
        space.step(&workers);
    }
    panic!("the space never came to rest");
}

/// A square mesh round the origin, `cells` squares of `width` metres wide, with hills and dips of `relief` metres.
pub(crate) fn ground(cells: u32, width: f32, relief: f32) -> Shape {
    let (side, mut random) = (cells + 1, random(cells.into()));
    let along = |index: u32| (index as f32 - cells as f32 / 2.0) * width;
    let point = |at: u32| Vec3::new(along(at % side), relief * random.amount(-1.0, 1.0), along(at / side));
    let points = Vec::from_iter((0..side * side).map(point));
    let corners = (0..cells * side).filter(|at| at % side < cells);
    let triangles = corners.flat_map(|at| [[at, at + side, at + 1], [at + 1, at + side, at + side + 1]]);
    Shape::triangles(&points, &Vec::from_iter(triangles)).unwrap()
}

/// A box as a prop has it: a hull, and a mass of `density` kg/m³.
pub(crate) fn slab(size: [f64; 3], density: f32) -> (Shape, Motion) {
    let corner =
        |bits: usize| Point::from([0, 1, 2].map(|axis| size[axis] * ((bits >> axis & 1) as f64 - 0.5)));
    let hull = Hull::around(&Vec::from_iter((0..8).map(corner)), 8).unwrap();
    let mass = BodyMass::new(&hull.mass(density.into())).unwrap();
    (Shape::hulls(&[hull]).unwrap(), Motion::Dynamic(mass))
}
