//! Contacts of a hull that is over one flat face: simply its corners that are near. Most debris lies like that.

use parry3d::query::TrackedContact;
use parry3d::shape::{ConvexPolyhedron, PackedFeatureId, Shape};
use rapier3d::geometry::ContactManifold;
use rapier3d::math::{Pose, Real, Vector};

/// Corners within this many metres of the lowest are level with it.
const LEVEL: Real = 0.001;

/// Fills `manifold` and returns true, unless `flat` is no box or triangle, or a near corner is past its face's edge.
///
/// `pose` is the hull's, in the space of `flat`. Its origin must be inside the piece that it belongs to.
pub(crate) fn contacts(
    flat: &dyn Shape,
    hull: &ConvexPolyhedron,
    pose: &Pose,
    reach: Real,
    manifold: &mut ContactManifold,
) -> bool {
    let centre = pose.translation;
    if let Some(cuboid) = flat.as_cuboid() {
        // The face that the hull is over is the one that its origin is farthest outside.
        let half = cuboid.half_extents;
        let axis = (centre.abs() - half).max_position();
        let normal = Vector::AXES[axis] * centre[axis].signum();
        let within = |point: Vector| (0..3).all(|other| other == axis || point[other].abs() <= half[other]);
        over_plane(normal, half[axis], within, hull, pose, reach, manifold)
    } else if let Some((triangle, front)) = flat.as_triangle().and_then(|own| Some((own, own.normal()?))) {
        // A triangle collides from both sides.
        let normal = front * front.dot(centre - triangle.a).signum();
        let edges = [[triangle.a, triangle.b], [triangle.b, triangle.c], [triangle.c, triangle.a]];
        let within =
            |point: Vector| edges.iter().all(|&[from, to]| (to - from).cross(point - from).dot(front) >= 0.0);
        over_plane(normal, normal.dot(triangle.a), within, hull, pose, reach, manifold)
    } else {
        false
    }
}

/// A corner of the hull, in its own space, and its height over the face in metres.
struct Corner {
    index: u32,
    at: Vector,
    gap: Real,
}

/// The face lies `offset` metres along `normal`. `within` says whether a point is over it.
fn over_plane(
    normal: Vector,
    offset: Real,
    within: impl Fn(Vector) -> bool,
    hull: &ConvexPolyhedron,
    pose: &Pose,
    reach: Real,
    manifold: &mut ContactManifold,
) -> bool {
    // Heights are measured in the hull's space, which turns one vector instead of every corner.
    let up = pose.rotation.inverse() * normal;
    let base = normal.dot(pose.translation) - offset;
    let corners = (0..).zip(hull.points()).map(|(index, &at)| Corner { index, at, gap: up.dot(at) + base });
    let near = corners.filter(|corner| corner.gap <= reach);
    // Past the edge, the hull may touch with an edge or a face of its own, which only the general way finds.
    if !near.clone().all(|corner| within(pose * corner.at)) {
        return false;
    }

    // Of more than four points Rapier keeps the widest, on which a round piece would rock. So it gets the lowest
    // four, and those level with the very lowest.
    let mut lowest = [Real::MAX; 4];
    for Corner { mut gap, .. } in near.clone() {
        // One pass of an insertion sort: each place keeps the lower gap, and hands the higher one on.
        for low in &mut lowest {
            (*low, gap) = (low.min(gap), low.max(gap));
        }
    }
    let limit = lowest[3].max(lowest[0] + LEVEL);

    // The new points go behind the old ones, whose impulses they inherit.
    let old = manifold.points.len();
    for Corner { index, at, gap } in near.filter(|corner| corner.gap <= limit) {
        let [face, own] = [PackedFeatureId::face(0), PackedFeatureId::vertex(index)];
        let mut point = TrackedContact::new(pose * at - normal * gap, at, face, own, gap);
        if let Some(before) = manifold.points[..old].iter().find(|before| before.fid2 == own) {
            point.data = before.data;
        }
        manifold.points.push(point);
    }
    manifold.points.drain(..old);
    manifold.local_n1 = normal;
    manifold.local_n2 = -up;
    true
}

#[cfg(test)]
mod tests;
