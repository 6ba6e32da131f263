//! The triangles that a prop is seen as, for rays. One tree serves every scale, as the ray is scaled instead.

use std::cell::Cell;

use parry3d::bounding_volume::BoundingVolume;
use parry3d::partitioning::BvhNode;
use parry3d::query::{Ray, RayCast, RayIntersection};
use parry3d::shape::{FeatureId, SharedShape, TriMesh};
use rapier3d::math::{Real, Vector};
use sdf_core::Vec3;
use sdf_fracture::{Mesh, Point};

use crate::convert::{from_vector, to_vector};
use crate::triangles::triangle_mesh;

/// A ray does not pass through a gap that is narrower than about this share of the prop's diagonal. The joints
/// between a crate's planks are such gaps, and a player who aims at a crate means to hit it.
const CRACK: Real = 0.01;
/// The most that the two lips of a crack differ in depth, in widths of it. A wall is seen at 80° or squarer.
const MAX_STEP: Real = 12.0;
/// Boxes are tested grown by this share of the distances involved, so that rounding loses no triangle.
const BOX_MARGIN: Real = 1.0e-5;

#[derive(Clone)]
pub(crate) struct Skin(SharedShape);

#[derive(Clone, Copy)]
struct Hit {
    /// In lengths of the ray's direction.
    time: Real,
    /// Out of the triangle's front, of any length.
    normal: Vector,
}

impl Skin {
    /// `None` if no triangle has an area.
    pub(crate) fn new(mesh: &Mesh) -> Option<Self> {
        let points = Vec::from_iter(mesh.positions.iter().map(|&point| Vec3::from(point)));
        triangle_mesh(&points, &mesh.triangles).map(Self)
    }

    pub(crate) fn into_shape(self) -> SharedShape {
        self.0
    }

    fn mesh(&self) -> &TriMesh {
        self.0.as_trimesh().expect("it was built from triangles")
    }

    /// Where a ray meets it at `scale`. `may_be_inside` says whether the ray starts within the prop's collision.
    pub(crate) fn cast(
        &self,
        scale: Vector,
        ray: &Ray,
        reach: Real,
        may_be_inside: bool,
    ) -> Option<RayIntersection> {
        // Its direction is scaled too, so distances along it are unchanged.
        let unscaled = Ray::new(ray.origin / scale, ray.dir / scale);
        let first = self.first(&unscaled, if may_be_inside { Real::MAX } else { reach });
        // From inside, the first thing in any direction is the back of a face.
        if may_be_inside && first.is_some_and(|hit| hit.normal.dot(unscaled.dir) > 0.0) {
            return Some(RayIntersection::new(0.0, Vector::ZERO, FeatureId::Unknown));
        }
        let hit = first.filter(|hit| hit.time <= reach).or_else(|| self.across_crack(&unscaled, reach))?;
        // A sheet is seen from both sides.
        let normal = (hit.normal / scale).normalize_or(-ray.dir);
        let facing = if normal.dot(ray.dir) > 0.0 { -normal } else { normal };
        Some(RayIntersection::new(hit.time, facing, FeatureId::Unknown))
    }

    /// The nearer lip of a crack that the ray runs through: rays just to either side of it both hit.
    fn across_crack(&self, ray: &Ray, reach: Real) -> Option<Hit> {
        let width = CRACK * self.mesh().local_aabb().extents().length();
        let (across, up) = ray.dir.try_normalize()?.any_orthonormal_pair();
        [across, up].into_iter().find_map(|side| {
            let beside = |sign: Real| self.first(&ray.translate_by(side * (sign * width)), reach);
            let (left, right) = (beside(-1.0)?, beside(1.0)?);
            // One that passes between two things far apart in depth has gone through no crack.
            let is_one_surface = (left.time - right.time).abs() * ray.dir.length() <= MAX_STEP * width;
            is_one_surface.then_some(if left.time <= right.time { left } else { right })
        })
    }

    fn first(&self, ray: &Ray, reach: Real) -> Option<Hit> {
        let mesh = self.mesh();
        let aabb = mesh.local_aabb();
        let margin = BOX_MARGIN * (aabb.maxs.abs().max(aabb.mins.abs()).length() + ray.origin.length());
        let entry = |node: &BvhNode, best| {
            node.aabb().loosened(margin).cast_local_ray(ray, best, true).unwrap_or(Real::MAX)
        };
        // The lower index wins a tie, so that the answer does not depend on the shape of the tree.
        let best = Cell::new(None::<(Hit, u32)>);
        mesh.bvh().find_best(reach.next_up().min(Real::MAX), entry, |index, _| {
            let hit = crossing(mesh.triangle(index).vertices(), ray).filter(|hit| hit.time <= reach)?;
            if best.get().is_none_or(|(other, other_index)| (hit.time, index) < (other.time, other_index)) {
                best.set(Some((hit, index)));
            }
            Some(hit.time.next_up())
        });
        best.get().map(|(hit, _)| hit)
    }
}

/// Where a ray crosses a triangle, from either side.
///
/// Two triangles work out their shared edge from the same numbers, with opposite signs. So no ray passes between them.
fn crossing(corners: &[Vector; 3], ray: &Ray) -> Option<Hit> {
    let precise = |vector: Vector| -> Point { from_vector(vector).cast() };
    let (direction, [a, b, c]) =
        (precise(ray.dir), corners.map(|corner| precise(corner) - precise(ray.origin)));
    let sides = [(a, b), (b, c), (c, a)].map(|(from, to)| from.cross(&to).dot(&direction));
    if sides.iter().any(|&side| side > 0.0) && sides.iter().any(|&side| side < 0.0) {
        return None;
    }
    let normal = (b - a).cross(&(c - a)).try_normalize(0.0)?;
    let time = normal.dot(&a) / normal.dot(&direction);
    // A ray in the triangle's plane gives no number.
    (time >= 0.0 && time.is_finite()).then(|| Hit { time: time as Real, normal: to_vector(&normal.cast()) })
}
