//! Mends the contacts of a hull that is exactly flush with a large box, as a prop is that a designer has just placed.
//!
//! With a gap of nothing, Parry now and then takes the two to overlap deeply in some other direction, and the prop
//! jumps a centimetre sideways.

use parry3d::shape::{Cuboid, SupportMap};
use rapier3d::geometry::ContactManifold;
use rapier3d::math::{Pose, Real, Vector};

/// An overlap is doubted if it is this much deeper than the way out through a face of the box, in metres.
const DOUBTFUL: Real = 0.002;
/// The gap at which the contacts are found anew, in metres. It is well above the rounding of a floor 100 m wide.
const CLEAR_GAP: Real = 0.001;

/// `pose` is the hull's in the box's space, and `find` fills the manifold for another such pose.
pub(crate) fn mend(
    cuboid: &Cuboid,
    hull: &impl SupportMap,
    pose: &Pose,
    manifold: &mut ContactManifold,
    find: impl FnOnce(&Pose, &mut ContactManifold),
) {
    let deepest = manifold.points.iter().map(|point| point.dist).fold(0.0, Real::min);
    if deepest > -DOUBTFUL {
        return;
    }
    // No true overlap is deeper than the shortest way out, so any shorter way shows it to be false.
    let ways_out = (0..3).flat_map(|axis| [Vector::AXES[axis], -Vector::AXES[axis]]).map(|normal| {
        (hull.support_point(pose, -normal).dot(normal) - cuboid.half_extents.dot(normal.abs()), normal)
    });
    let shortest = ways_out.max_by(|a, b| a.0.total_cmp(&b.0));
    let Some((gap, normal)) = shortest.filter(|(gap, _)| *gap > deepest + DOUBTFUL) else { return };
    let lift = (CLEAR_GAP - gap).max(0.0);
    manifold.clear();
    manifold.local_n1 = normal;
    find(&Pose::from_parts(pose.translation + normal * lift, pose.rotation), manifold);
    let closing = lift * normal.dot(manifold.local_n1);
    for point in &mut manifold.points {
        point.dist -= closing;
    }
}
