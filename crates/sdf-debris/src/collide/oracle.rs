//! The answers that the tests expect, found in `f64` by trying every face, edge and corner.

use sdf_core::{Pose, Vec3};
use sdf_fracture::{Hull, Point};

/// The triangles round a convex shape. Those of a capsule's line have no area.
pub(super) struct Surface(Vec<[Point; 3]>);

impl Surface {
    pub(super) fn of_hull(hull: &Hull, pose: &Pose) -> Self {
        let corner = |index: u32| {
            pose.cast::<f64>().transform_point(&hull.points()[index as usize].cast().into()).coords
        };
        Self(hull.triangles().iter().map(|face| face.map(corner)).collect())
    }

    pub(super) fn of_triangle(corners: [Vec3; 3]) -> Self {
        Self(vec![corners.map(|corner| corner.cast())])
    }

    fn corners(&self) -> impl Iterator<Item = &Point> {
        self.0.iter().flatten()
    }

    fn edges(&self) -> impl Iterator<Item = [Point; 2]> {
        self.0.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
    }

    /// The gap from this to `other` along a unit vector.
    pub(super) fn gap_along(&self, other: &Self, axis: &Point) -> f64 {
        let least = other.corners().map(|corner| corner.dot(axis)).fold(f64::MAX, f64::min);
        least - self.corners().map(|corner| corner.dot(axis)).fold(f64::MIN, f64::max)
    }

    /// The distance between the two, or else the least move that parts them, negated.
    pub(super) fn gap(&self, other: &Self) -> f64 {
        let normals = self.0.iter().chain(&other.0).map(|[a, b, c]| (b - a).cross(&(c - a)));
        let crossings =
            self.edges().flat_map(|[a, b]| other.edges().map(move |[c, d]| (b - a).cross(&(d - c))));
        let axes = normals.chain(crossings).filter_map(|axis| axis.try_normalize(1.0e-14));
        let widest = axes
            .flat_map(|axis| [axis, -axis])
            .map(|axis| self.gap_along(other, &axis))
            .fold(f64::MIN, f64::max);
        if widest <= 0.0 {
            return widest;
        }
        let corners = self
            .corners()
            .map(|corner| other.distance(corner))
            .chain(other.corners().map(|corner| self.distance(corner)));
        let edges =
            self.edges().flat_map(|own| other.edges().filter_map(move |theirs| between_middles(own, theirs)));
        corners.chain(edges).fold(f64::MAX, f64::min)
    }

    /// From a point to the surface, from either side.
    pub(super) fn distance(&self, point: &Point) -> f64 {
        let to_face = |&[a, b, c]: &[Point; 3]| {
            let normal = (b - a).cross(&(c - a)).try_normalize(0.0)?;
            let is_over = [[a, b], [b, c], [c, a]]
                .iter()
                .all(|[from, to]| (to - from).cross(&(point - from)).dot(&normal) >= 0.0);
            is_over.then(|| (point - a).dot(&normal).abs())
        };
        let to_edge = |[from, to]: [Point; 2]| {
            let share = (point - from).dot(&(to - from)) / (to - from).norm_squared().max(f64::MIN_POSITIVE);
            (from.lerp(&to, share.clamp(0.0, 1.0)) - point).norm()
        };
        self.0.iter().filter_map(to_face).chain(self.edges().map(to_edge)).fold(f64::MAX, f64::min)
    }
}

/// The distance between two segments, if they are nearest where neither ends.
fn between_middles([a, b]: [Point; 2], [c, d]: [Point; 2]) -> Option<f64> {
    let normal = (b - a).cross(&(d - c));
    let shares = [d - c, b - a].map(|along| (c - a).cross(&along).dot(&normal) / normal.norm_squared());
    shares.iter().all(|share| (0.0..=1.0).contains(share)).then(|| (c - a).dot(&normal.normalize()).abs())
}
