//! A shape as the debris solver takes it: convex parts, which are found and built one at a time.

use parry3d::bounding_volume::Aabb;
use parry3d::shape::{ConvexPolyhedron, SharedShape, TypedShape};
use rapier3d::math::{Pose as Offset, Vector};
use sdf_core::{Bounds, Pose, Vec3};
use sdf_debris::Convex;

use crate::convert::{from_vector, to_aabb, to_pose, to_vector};
use crate::{ScalableShape, Shape};

impl Shape {
    /// Calls `visit` with the number of each part that may reach into `bounds`, when the shape is at `pose`.
    pub fn for_each_part_near(&self, pose: &Pose, bounds: &Bounds, mut visit: impl FnMut(u32)) {
        let (unscaled, scale) = self.unscaled();
        let Some(parts) = unscaled.as_composite_shape() else { return visit(0) };
        let own = to_aabb(bounds).transform_by(&to_pose(pose).inverse());
        // A mirror swaps the two corners.
        let own = Aabb::from_points([own.mins / scale, own.maxs / scale]);
        parts.bvh().intersect_aabb(&own).for_each(visit);
    }

    /// The part of that number, in the shape's own space. The shape must be no tile.
    pub fn convex_part(&self, part: u32) -> Convex {
        let (unscaled, scale) = self.unscaled();
        convex_part(unscaled, part, scale)
    }

    fn unscaled(&self) -> (&SharedShape, Vector) {
        match (&self.source, self.stretched()) {
            (Some(source), Some(stretched)) => (&source.unscaled, stretched.scale),
            _ => (self.shared(), Vector::ONE),
        }
    }
}

impl ScalableShape {
    /// Its hulls at `scale`.
    pub fn convex_parts(&self, scale: &Vec3) -> Vec<Convex> {
        let part = |part: u32| convex_part(&self.unscaled, part, to_vector(scale));
        (0..self.source_hulls().len() as u32).map(part).collect()
    }
}

fn convex_part(shape: &SharedShape, part: u32, scale: Vector) -> Convex {
    let scaled = |point: Vector| from_vector(point * scale);
    match shape.as_typed_shape() {
        TypedShape::Ball(ball) => Convex::capsule([Vec3::zeros(); 2], ball.radius),
        TypedShape::Capsule(own) => Convex::capsule([own.segment.a, own.segment.b].map(scaled), own.radius),
        TypedShape::Cuboid(cuboid) => Convex::cuboid(&scaled(cuboid.half_extents * 2.0)),
        TypedShape::TriMesh(mesh) => {
            let corners = |part: u32| mesh.triangle(part).vertices().map(scaled);
            // Each neighbour holds the middle of an edge, and few other triangles come near to those.
            let [a, b, c] = *mesh.triangle(part).vertices();
            let bounds = Aabb::from_points([a.midpoint(b), b.midpoint(c), c.midpoint(a)]);
            Convex::triangle(corners(part), mesh.bvh().intersect_aabb(&bounds).map(corners))
        }
        TypedShape::ConvexPolyhedron(hull) => polyhedron(hull, &Offset::IDENTITY, scale),
        TypedShape::Compound(compound) => {
            let (offset, child) = &compound.shapes()[part as usize];
            polyhedron(child.as_convex_polyhedron().expect("a compound is made of hulls"), offset, scale)
        }
        _ => unreachable!("no other kind of shape is ever made"),
    }
}

fn polyhedron(hull: &ConvexPolyhedron, offset: &Offset, scale: Vector) -> Convex {
    let corners = Vec::from_iter(hull.points().iter().map(|&point| from_vector(offset * point * scale)));
    let faces = hull.faces().iter().map(|face| {
        &hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize..]
            [..face.num_vertices_or_edges as usize]
    });
    Convex::polyhedron(&corners, faces)
}
