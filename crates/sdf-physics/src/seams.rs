//! Lets a body slide over the seam between two floor tiles or triangles, where Rapier would have it meet the side of the next.

use parry3d::bounding_volume::BoundingVolume;
use rapier3d::math::{Pose, Vector};
use rapier3d::prelude::{Collider, ModifiableManifold, RigidBody};

use crate::Shape;
use crate::convert::{from_pose, from_vector, to_aabb};
use crate::thin::{FACE_ON, SKIMMING, corner_of_part, mesh_of};

/// Whether a patch is with the side of a solid whose top the body skims or clears, as at the seam of two floor tiles.
pub(crate) fn trips(
    patch: &ModifiableManifold,
    colliders: [&Collider; 2],
    bodies: [Option<&RigidBody>; 2],
    (up, step): (Vector, f32),
) -> bool {
    let Some(side) = bodies.iter().position(|body| !body.is_some_and(RigidBody::is_dynamic)) else {
        return false;
    };
    let (tile, body, outward) = (colliders[side], colliders[1 - side], [*patch.normal, -*patch.normal][side]);
    let top = top_of(tile, up);
    if top.dot(outward) >= FACE_ON || mesh_of(tile).is_some() {
        return false;
    }
    let parts = [patch.manifold.subshape1, patch.manifold.subshape2];
    let lowest = corner_of_part(body, parts[1 - side], body.position(), -top);
    let highest = corner_of_part(tile, parts[side], tile.position(), top);
    lowest.zip(highest).is_some_and(|(lowest, highest)| {
        let height = (lowest - highest).dot(top);
        let [own, theirs] = [1 - side, side]
            .map(|side| bodies[side].map_or(0.0, |body| body.velocity_at_point(lowest).dot(top)));
        // The rim of a plate is well clear of the floor, and would still be stopped short of the seam.
        height > -SKIMMING && (height < SKIMMING || height + (own - theirs) * step > 0.0)
    })
}

/// Whether a body both starts and ends the step that it has been given over the top of a tile, or over all the near
/// triangles of a mesh, and so needs no sweep against it. Each comes with its shape.
pub(crate) fn passes_over(
    (body, shape): (&RigidBody, &Shape),
    floor: (&Collider, &Shape),
    up: Vector,
) -> bool {
    let reach = |shape: &Shape, pose: &Pose, way: Vector| {
        pose.translation.dot(way) + shape.reach_along(&from_pose(pose).rotation, &from_vector(way))
    };
    let (poses, at) = ([body.position(), body.next_position()], floor.0.position());
    let lowest = |top: Vector| -reach(shape, poses[0], -top).max(reach(shape, poses[1], -top));
    let Some(mesh) = mesh_of(floor.0) else {
        let top = top_of(floor.0, up);
        return lowest(top) > reach(floor.1, at, top) - SKIMMING;
    };
    let [start, end] = poses.map(|pose| to_aabb(&shape.bounds(&from_pose(&at.inv_mul(pose)))));
    // The triangles of a flat floor all have one normal.
    let mut last = (Vector::ZERO, 0.0);
    mesh.bvh().intersect_aabb(&start.merged(&end).loosened(SKIMMING)).all(|index| {
        let triangle = mesh.triangle(index).transformed(at);
        let Some(normal) = triangle.normal() else { return true };
        let top = normal * normal.dot(body.center_of_mass() - triangle.a).signum();
        if top != last.0 {
            last = (top, lowest(top));
        }
        last.1 > triangle.a.dot(top) - SKIMMING
    })
}

/// The tiles of a ramp are turned with it, so their top is along the axis of their own that is nearest to up.
fn top_of(tile: &Collider, up: Vector) -> Vector {
    let own_up = tile.rotation().inverse() * up;
    let axis = Vector::AXES[own_up.abs().max_position()];
    tile.rotation() * axis * axis.dot(own_up).signum()
}
