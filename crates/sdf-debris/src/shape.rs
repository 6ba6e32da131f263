//! What a piece collides as, and how it weighs. It is built once, and shared by all pieces of its kind.

use sdf_core::{Rotation, Vec3};

use crate::convex::Convex;
use crate::lanes::{greater, lesser};
use crate::math::{Quat, V3};

/// No moment of inertia is less than this share of the largest. A splinter would otherwise spin about its length
/// faster than a step can follow.
const MIN_MOMENT_SHARE: f32 = 0.15;
/// Masses in kg, and sizes in metres, count as within this factor of 1. That keeps every product inside `f32`.
const RANGE: f32 = 1.0e6;
/// A contact is kept this share of the piece's radius before it touches, and may drift as far before it is found anew.
const MARGIN_SHARE: f32 = 0.05;
/// The least and the most of that, in metres.
const MARGINS: [f32; 2] = [0.002, 0.01];

/// One or more hulls round a centre of mass at the origin.
#[derive(Debug)]
pub struct Shape {
    /// In the space of the principal axes of inertia, as is all else here.
    pub(crate) parts: Box<[Convex]>,
    /// Takes that space to the one that the hulls were given in.
    pub(crate) principal: Quat<f32>,
    pub(crate) inverse_mass: f32,
    /// One over the square root of each moment of inertia.
    pub(crate) agility: V3,
    /// From each axis to the corner that is farthest from it, in metres.
    pub(crate) arms: V3,
    /// From the origin to the farthest corner, in metres.
    pub(crate) radius: f32,
    /// A point well inside one of the hulls, which the centre of mass of a curved shard may not be.
    pub(crate) core: V3,
    /// How deep that point is, in metres.
    pub(crate) core_depth: f32,
    /// See [`MARGIN_SHARE`].
    pub(crate) margin: f32,
}

impl Shape {
    /// `hulls` are polyhedra, and there is at least one. `moments` are about the principal axes, in kg·m², and `axes`
    /// turns those into the space of the hulls.
    pub fn new(hulls: &[Convex], kg: f32, moments: &Vec3, axes: &Rotation) -> Self {
        let principal =
            if axes.coords.iter().all(|part| part.is_finite()) { *axes } else { Rotation::identity() };
        let principal = Quat::from(principal);
        let parts: Box<[Convex]> =
            hulls.iter().map(|hull| hull.rotated(|vector| principal.inverse().rotate(vector))).collect();
        let corners = || parts.iter().flat_map(|part| part.corners.iter().copied());
        let radius = corners().map(V3::length).fold(1.0 / RANGE, greater);
        let depth = |part: &Convex, point: V3| part.face_under(point).map_or(0.0, |(_, height)| -height);
        // The centre of mass is preferred while it is at least half as deep as the middle of any hull.
        let cores = parts.iter().flat_map(|part| [(part, V3::ZERO, 2.0), (part, part.centre, 1.0)]);
        let cores =
            cores.map(|(part, point, weight)| (weight * depth(part, point), point, depth(part, point)));
        let (_, core, core_depth) = cores.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a piece has a hull");

        // The solver is given the square root of the mass. At a ratio of 1,000 a plank grinds a shard into the floor.
        let mass = lesser(greater(kg, 1.0 / RANGE), RANGE).sqrt();
        // These are the squares of the radii of gyration. They are kept to what a body of this size can have, which
        // also replaces one that is not a number.
        let (most, least) = (radius * radius, radius * radius / 100.0);
        let gyration = V3::from(*moments).map(|moment| lesser(greater(moment / kg, least), most));
        let least = MIN_MOMENT_SHARE * greater(gyration.x, greater(gyration.y, gyration.z));
        Self {
            principal,
            inverse_mass: 1.0 / mass,
            agility: gyration.map(|gyration| 1.0 / (mass * greater(gyration, least)).sqrt()),
            arms: corners()
                .map(|corner| V3::splat(corner.square()) - corner.scaled(corner))
                .fold(V3::ZERO, V3::max)
                .map(f32::sqrt),
            radius,
            core,
            core_depth: greater(core_depth, 0.0),
            margin: lesser(greater(MARGIN_SHARE * radius, MARGINS[0]), MARGINS[1]),
            parts,
        }
    }

    /// The most that a corner is moved by a small turn about the principal axes, in metres.
    #[inline(always)]
    pub(crate) fn swing(&self, turn: V3) -> f32 {
        lesser(turn.map(f32::abs).dot(self.arms), turn.length() * self.radius)
    }

    /// A solid box of these full sizes.
    pub fn cuboid(size: &Vec3, kg: f32) -> Self {
        let moments = size.map(|side| kg * (size.norm_squared() - side * side) / 12.0);
        Self::new(&[Convex::cuboid(size)], kg, &moments, &Rotation::identity())
    }
}
