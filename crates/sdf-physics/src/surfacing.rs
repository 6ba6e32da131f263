//! Brings a point that lies just under a surface back out of it.

use parry3d::query::PointQueryWithLocation;
use sdf_core::Vec3;
use sdf_core::vectors::unit;

use crate::convert::{from_vector, to_vector};
use crate::{Handle, Space};

/// How far outside the point ends up, in metres.
const CLEARANCE: f32 = 0.01;
/// A point that is this near a surface is on it, in metres.
const ON_SURFACE: f32 = 1.0e-4;

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// Just outside the body, by the shortest way, if `point` is on it or at most `depth` metres inside.
    ///
    /// A triangle mesh has no inside, so there it is the back of the nearest triangle.
    pub fn surfaced(&self, handle: Handle, point: &Vec3, depth: f32) -> Option<Vec3> {
        let (pose, shape) = (self.state(handle).pose, self.shape(handle).unfolded());
        let local = pose.inverse_transform_point(&(*point).into()).coords;
        let (nearest, outwards) = match shape.as_trimesh() {
            Some(mesh) => {
                let (found, (triangle, _)) =
                    mesh.project_local_point_and_get_location(to_vector(&local), false);
                (from_vector(found.point), from_vector(mesh.triangle(triangle).normal()?))
            }
            None => {
                let nearest_to = |point: Vec3| shape.project_local_point(to_vector(&point), false);
                let found = nearest_to(local);
                let mut outwards = from_vector(found.point) - local;
                if outwards.norm() > ON_SURFACE && !found.is_inside {
                    return None;
                }
                // On the surface the nearest point gives no direction, so it is sought from a little farther out.
                if outwards.norm() <= ON_SURFACE {
                    let middle = from_vector(shape.compute_local_aabb().center());
                    let beyond = local + unit(local - middle) * CLEARANCE;
                    outwards = beyond - from_vector(nearest_to(beyond).point);
                }
                (from_vector(found.point), unit(outwards))
            }
        };
        let is_under = (nearest - local).dot(&outwards) >= -ON_SURFACE && (nearest - local).norm() <= depth;
        is_under.then(|| pose.transform_point(&(nearest + outwards * CLEARANCE).into()).coords)
    }
}
