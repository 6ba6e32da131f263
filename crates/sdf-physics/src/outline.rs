//! The edges of a shape, for debug drawing.

use parry3d::shape::{Shape as ParryShape, TypedShape};
use rapier3d::math as glam;
use sdf_core::{Pose, Vec3};

use crate::Shape;
use crate::convert::{from_vector, to_pose};

/// Straight lines in a circle.
const ARC_STEPS: u32 = 16;

impl Shape {
    /// Its edges at `pose`.
    pub fn outline(&self, pose: &Pose) -> Vec<[Vec3; 2]> {
        outline(&*self.plain(), &to_pose(pose))
    }
}

fn outline(shape: &dyn ParryShape, pose: &glam::Pose) -> Vec<[Vec3; 2]> {
    let (points, edges) = match shape.as_typed_shape() {
        TypedShape::Ball(ball) => ball.to_outline(ARC_STEPS),
        TypedShape::Capsule(capsule) => capsule.to_outline(ARC_STEPS),
        TypedShape::Cuboid(cuboid) => cuboid.to_outline(),
        TypedShape::ConvexPolyhedron(hull) => {
            let mut used = hull.edges_adj_to_face().to_vec();
            used.sort_unstable();
            used.dedup();
            (
                hull.points().to_vec(),
                used.into_iter().map(|edge| hull.edges()[edge as usize].vertices).collect(),
            )
        }
        TypedShape::TriMesh(mesh) => (
            mesh.vertices().to_vec(),
            mesh.indices().iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect(),
        ),
        TypedShape::Compound(compound) => {
            return compound
                .shapes()
                .iter()
                .flat_map(|(at, child)| outline(&**child, &(pose * at)))
                .collect();
        }
        _ => return Vec::new(),
    };
    edges
        .into_iter()
        .map(|ends| ends.map(|end| from_vector(pose.transform_point(points[end as usize]))))
        .collect()
}
