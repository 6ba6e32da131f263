//! What the tests share: random hulls, and a level to drop them on.

use std::sync::Arc;

use sdf_core::{Bounds, Layers, Pose, Purpose, Random, Rotation, Vec3};
use sdf_fracture::Hull;

use crate::math::{Aabb, Transform};
use crate::{Convex, Key, Material, Motion, OneThread, PieceSpec, Shape, Slot, Solver, Surroundings};

pub(crate) const GRAVITY: f32 = 9.81;
pub(crate) const ROUGH: Material =
    Material { friction: 0.6, restitution: 0.0, linear_damping: 0.0, angular_damping: 1.5 };

pub(crate) fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

pub(crate) fn random(seed: u64) -> Random {
    Random::new(seed, Purpose::Launch, [0, 0])
}

pub(crate) fn in_ball(random: &mut Random) -> Vec3 {
    random.in_ball().cast()
}

pub(crate) fn any_turn(random: &mut Random) -> Rotation {
    let axis = in_ball(random);
    Rotation::new_normalize([axis.x, axis.y, axis.z, random.amount(-0.7, 0.7)].into())
}

/// A lump, a plate or a splinter, of 4 to 24 corners and up to `radius` metres, round its centre of mass.
pub(crate) fn any_hull(random: &mut Random, radius: f32) -> Hull {
    let proportions = [v(1.0, 0.8, 0.7), v(1.0, 0.7, 0.04), v(1.0, 0.1, 0.06)][random.count(0, 2) as usize];
    loop {
        let corners = (0..random.count(4, 24))
            .map(|_| in_ball(random).normalize().component_mul(&proportions) * radius);
        let corners = Vec::from_iter(corners.map(|corner| corner.cast()));
        // Four points can be nearly in one plane.
        let is_full = |hull: &Hull| hull.mass(1.0).kg() > 0.2 * (proportions * radius).product();
        if let Some(hull) = Hull::around(&corners, corners.len()).filter(is_full) {
            return hull.transformed(&Vec3::repeat(1.0), &-hull.mass(1.0).centre());
        }
    }
}

pub(crate) fn convex(hull: &Hull) -> Convex {
    Convex::polyhedron(hull.points(), hull.triangles().iter().map(|face| &face[..]))
}

pub(crate) fn shape(hull: &Hull) -> Arc<Shape> {
    let mass = hull.mass(2000.0);
    Arc::new(Shape::new(&[convex(hull)], mass.kg(), &mass.inertia().moments, &mass.inertia().frame))
}

pub(crate) fn block(size: Vec3) -> Arc<Shape> {
    Arc::new(Shape::cuboid(&size, 2000.0 * size.product()))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Name {
    Level(usize),
    Body(usize),
}

impl Key for Name {
    fn is_level(self) -> bool {
        matches!(self, Self::Level(_))
    }
}

#[derive(Clone)]
struct Thing {
    name: Name,
    pose: Pose,
    parts: Vec<Convex>,
}

impl Thing {
    fn bounds(&self) -> impl Iterator<Item = Bounds> {
        let at = Transform::new(self.pose.into());
        let bounds = move |part: &Convex| {
            Aabb::of(part.corners.iter().map(|&corner| at.to_outer(corner))).grown(part.rounding)
        };
        self.parts.iter().map(move |part| bounds(part).into())
    }
}

#[derive(Clone, Default)]
struct Things(Vec<Thing>);

impl Things {
    fn get(&self, name: Name) -> &Thing {
        self.0.iter().find(|thing| thing.name == name).unwrap()
    }
}

impl Surroundings<Name> for Things {
    fn parts_near(
        &self,
        bounds: &Bounds,
        _: Layers,
        wanted: impl Fn(Name) -> bool,
        found: &mut Vec<(Name, u32)>,
    ) {
        for thing in self.0.iter().filter(|thing| wanted(thing.name)) {
            let near = (0..).zip(thing.bounds()).filter(|(_, own)| own.overlaps(bounds));
            found.extend(near.map(|(part, _)| (thing.name, part)));
        }
    }

    fn part(&self, name: Name, part: u32) -> Convex {
        self.get(name).parts[part as usize].clone()
    }

    fn pose(&self, name: Name) -> Pose {
        self.get(name).pose
    }
}

/// A solver with things round it.
#[derive(Clone)]
pub(crate) struct Yard {
    pub(crate) solver: Solver<Name>,
    things: Things,
    pub(crate) rate: u32,
    pub(crate) material: Material,
    pub(crate) slots: Vec<Slot>,
}

impl Yard {
    pub(crate) fn new(rate: u32, gravity: f32) -> Self {
        let solver = Solver::new(&v(0.0, -gravity, 0.0), 1.0 / rate as f32);
        Self { solver, things: Things::default(), rate, material: ROUGH, slots: Vec::new() }
    }

    /// With a floor whose top is at height 0.
    pub(crate) fn with_floor(rate: u32, gravity: f32) -> Self {
        let mut yard = Self::new(rate, gravity);
        yard.add_box(Name::Level(0), v(100.0, 1.0, 100.0), v(0.0, -0.5, 0.0));
        yard
    }

    pub(crate) fn add_thing(&mut self, name: Name, parts: Vec<Convex>, pose: impl Into<Pose>) {
        self.things.0.push(Thing { name, pose: pose.into(), parts });
        self.solver.change_thing(name, Some(&self.bounds_of(name)));
    }

    pub(crate) fn add_box(&mut self, name: Name, size: Vec3, pose: impl Into<Pose>) {
        self.add_thing(name, vec![Convex::cuboid(&size)], pose);
    }

    pub(crate) fn remove_thing(&mut self, name: Name) {
        self.things.0.retain(|thing| thing.name != name);
        self.solver.wake_what_rests_on(name);
        self.solver.change_thing(name, None);
    }

    fn bounds_of(&self, name: Name) -> Bounds {
        self.things.get(name).bounds().reduce(|all, own| all.union(&own)).unwrap()
    }

    /// Moves a thing during one step, and wakes what is in its way.
    pub(crate) fn step_moving(&mut self, name: Name, to: impl Into<Pose>) {
        let (thing, to) = (self.things.0.iter_mut().find(|thing| thing.name == name).unwrap(), to.into());
        let from = std::mem::replace(&mut thing.pose, to);
        let stride = self.solver.move_thing(name, [&from, &to], &self.bounds_of(name));
        for slot in self.solver.near(&self.bounds_of(name).grown(stride)) {
            self.solver.wake(slot);
        }
        self.step();
    }

    /// Adds a piece in a group of its own.
    pub(crate) fn throw(
        &mut self,
        shape: &Arc<Shape>,
        pose: impl Into<Pose>,
        velocity: Vec3,
        spin: Vec3,
    ) -> Slot {
        let slot = self.solver.add(PieceSpec {
            shape: shape.clone(),
            motion: Motion { pose: pose.into(), velocity, spin },
            material: self.material,
            layers: Layers::default(),
            group: self.slots.len() as u32,
            impact_speed: Some(1.0),
        });
        self.slots.push(slot);
        slot
    }

    pub(crate) fn put(&mut self, shape: &Arc<Shape>, pose: impl Into<Pose>) -> Slot {
        self.throw(shape, pose, Vec3::zeros(), Vec3::zeros())
    }

    pub(crate) fn step(&mut self) {
        self.solver.step(&self.things, &OneThread);
    }

    pub(crate) fn step_on(&mut self, threads: &impl crate::Threads) {
        self.solver.step(&self.things, threads);
    }

    pub(crate) fn run(&mut self, seconds: f32) -> &mut Self {
        (0..(seconds * self.rate as f32).round() as u32).for_each(|_| self.step());
        self
    }

    pub(crate) fn at(&self, slot: Slot) -> Vec3 {
        self.solver.position(slot)
    }
}

/// A square of `cells` by `cells` cells of two triangles, each `cell` metres wide, whose points `place` gives from
/// their two coordinates.
pub(crate) fn grid(cells: u32, cell: f32, place: impl Fn(f32, f32) -> Vec3) -> Vec<Convex> {
    let point = |[x, z]: [u32; 2]| {
        place((x as f32 - cells as f32 / 2.0) * cell, (z as f32 - cells as f32 / 2.0) * cell)
    };
    let places = (0..cells * cells).map(|at| [at % cells, at / cells]);
    let triangles = places
        .flat_map(|[x, z]| [[[x, z], [x, z + 1], [x + 1, z]], [[x + 1, z], [x, z + 1], [x + 1, z + 1]]]);
    let triangles = Vec::from_iter(triangles.map(|corners| corners.map(&point)));
    // A triangle's neighbours are no more than a row of cells away.
    let row = 2 * cells as usize + 2;
    let near =
        |index: usize| triangles[index.saturating_sub(row)..triangles.len().min(index + row)].iter().copied();
    (0..triangles.len()).map(|index| Convex::triangle(triangles[index], near(index))).collect()
}
