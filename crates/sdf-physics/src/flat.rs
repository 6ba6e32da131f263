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
        let half = cuboid.half_extents;
        let axis = (centre.abs() - half).max_position();
        let normal = Vector::AXES[axis] * centre[axis].signum();
        let within = |point: Vector| (0..3).all(|other| other == axis || point[other].abs() <= half[other]);
        over_plane((normal, half[axis]), within, hull, pose, reach, manifold)
    } else if let Some((triangle, front)) = flat.as_triangle().and_then(|own| Some((own, own.normal()?))) {
        let normal = front * front.dot(centre - triangle.a).signum();
        let edges = [[triangle.a, triangle.b], [triangle.b, triangle.c], [triangle.c, triangle.a]];
        let within =
            |point: Vector| edges.iter().all(|&[from, to]| (to - from).cross(point - from).dot(front) >= 0.0);
        over_plane((normal, normal.dot(triangle.a)), within, hull, pose, reach, manifold)
    } else {
        false
    }
}

fn over_plane(
    (normal, offset): (Vector, Real),
    within: impl Fn(Vector) -> bool,
    hull: &ConvexPolyhedron,
    pose: &Pose,
    reach: Real,
    manifold: &mut ContactManifold,
) -> bool {
    let (up, base) = (pose.rotation.inverse() * normal, normal.dot(pose.translation) - offset);
    let corners = (0..).zip(hull.points()).map(|(index, &corner)| (index, corner, up.dot(corner) + base));
    let near = corners.filter(|(.., gap)| *gap <= reach);
    if !near.clone().all(|(_, corner, _)| within(pose * corner)) {
        return false;
    }
    // Of more than four Rapier keeps the widest, on which a round piece would rock. So it gets the lowest, and those level with them.
    let mut lowest = [Real::MAX; 4];
    for (.., mut gap) in near.clone() {
        lowest.iter_mut().for_each(|low| (*low, gap) = (low.min(gap), low.max(gap)));
    }
    let limit = lowest[3].max(lowest[0] + LEVEL);
    // The new points go behind the old ones, whose impulses they inherit.
    let old = manifold.points.len();
    for (index, corner, gap) in near.filter(|(.., gap)| *gap <= limit) {
        let [face, own] = [PackedFeatureId::face(0), PackedFeatureId::vertex(index)];
        let mut point = TrackedContact::new(pose * corner - normal * gap, corner, face, own, gap);
        if let Some(before) = manifold.points[..old].iter().find(|before| before.fid2 == own) {
            point.data = before.data;
        }
        manifold.points.push(point);
    }
    manifold.points.drain(..old);
    (manifold.local_n1, manifold.local_n2) = (normal, -up);
    true
}
