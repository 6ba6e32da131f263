//! Parry's convex polyhedra, built from our hulls at any size.

use parry3d::shape::{ConvexPolyhedron, Cuboid, SharedShape};
use rapier3d::math::{Pose, Vector};
use sdf_core::Vec3;
use sdf_fracture::Hull;

use crate::convert::to_vector;

/// The bits of an `f32` that hold its exponent. They alone make the power of two at or below it.
const EXPONENT_BITS: u32 = 0x7F80_0000;
/// The least size of the box that stands in for a hull, in metres.
const MIN_BOX: f32 = 1.0e-6;
/// How many of its own sizes that box may be from the origin. `f32` has a hundred steps across it there.
const MAX_OFFSET: f32 = 1.0e5;

/// The hulls as one shape. `None` if there are none, or one has collapsed.
pub(crate) fn polyhedra(hulls: &[Hull]) -> Option<SharedShape> {
    joined(hulls.iter().map(|hull| polyhedron(hull, &Vec3::repeat(1.0))).collect::<Option<_>>()?)
}

/// The hull at `scale`. `None` if it has collapsed.
fn polyhedron(hull: &Hull, scale: &Vec3) -> Option<ConvexPolyhedron> {
    let hull = hull.transformed(scale, &Vec3::zeros());
    // Parry takes a triangle under a third of a millimetre to have no normal. So a hull is built at about a metre,
    // and then shrunk. A power of two does that exactly.
    let size =
        f32::from_bits(hull.bounds()?.size().max().to_bits() & EXPONENT_BITS).clamp(f32::MIN_POSITIVE, 1.0);
    let points = hull.points().iter().map(|point| to_vector(point) / size).collect();
    // Not `from_convex_hull`: its eigen solver calls the platform's `acos`.
    let built = ConvexPolyhedron::from_convex_mesh(points, hull.triangles())?;
    if built.faces().is_empty() { None } else { built.scaled(Vector::splat(size)) }
}

/// `unscaled`, which was built from `hull`, at `scale`. One that the scale flattens becomes its box.
pub(crate) fn rescaled(unscaled: &ConvexPolyhedron, hull: &Hull, scale: &Vec3) -> ConvexPolyhedron {
    // Parry's own scaling is many times as quick, but it gets the normals right only if it is even and no mirror.
    let is_even = scale.x > 0.0 && *scale == Vec3::repeat(scale.x);
    let built = if is_even { unscaled.clone().scaled(to_vector(scale)) } else { polyhedron(hull, scale) };
    built.unwrap_or_else(|| {
        let aabb = unscaled.local_aabb().scaled(to_vector(scale));
        let size = aabb.extents().max(Vector::splat(MIN_BOX));
        let (corners, triangles) = Cuboid::new(Vector::splat(0.5)).to_trimesh();
        // Far from the origin, a thin box has no corners of its own in `f32`, so it is kept nearer.
        let centre = (aabb.center() / size).clamp(Vector::splat(-MAX_OFFSET), Vector::splat(MAX_OFFSET));
        let corners = corners.into_iter().map(|corner| corner + centre).collect();
        let cube = ConvexPolyhedron::from_convex_mesh(corners, &triangles);
        cube.and_then(|cube| cube.scaled(size)).expect("a cube of a metre is a polyhedron")
    })
}

/// The polyhedra as one shape. `None` if there are none.
pub(crate) fn joined(mut polyhedra: Vec<ConvexPolyhedron>) -> Option<SharedShape> {
    // A lone hull is not wrapped in a compound, whose contacts are dearer.
    if polyhedra.len() < 2 {
        return polyhedra.pop().map(SharedShape::new);
    }
    Some(SharedShape::compound(
        polyhedra.into_iter().map(|child| (Pose::IDENTITY, SharedShape::new(child))).collect(),
    ))
}
