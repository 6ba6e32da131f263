//! Corrections to Rapier's contacts, without which plates and rods go through floors or trip on them.

use parry3d::shape::{TriMesh, TypedShape};
use rapier3d::math::{MAX_MANIFOLD_POINTS, Pose, Vector};
use rapier3d::prelude::{Collider, ModifiableManifold, NEW_CONTACT_BIT, RigidBody};

use crate::stretched::Stretched;

/// A patch gets more corners once its two sides pass each other by this much in a step, in metres. With less, no
/// corner can cross the 2 cm that Rapier looks ahead.
const FAST_TRAVEL: f32 = 0.005;
/// A part pierces a triangle once it overlaps it by this much, in metres. One that rests on it sinks in less.
const PIERCING: f32 = 0.0005;
/// A patch is with a triangle's face, and not its edge, if their normals are within 25°, whose cosine this is.
pub(crate) const FACE_ON: f32 = 0.9;
/// A part skims a plane if its lowest point is within this many metres of it.
pub(crate) const SKIMMING: f32 = 0.002;
/// Points nearer than this to each other, in metres, are one corner that was found twice.
const SAME_CORNER: f32 = 0.001;

/// Gives a fast body that is about to land on one corner the contacts of its other corners too. `step` is in seconds.
///
/// Rapier keeps a far corner only if it is about to touch at the speed that it has. But stopping the near corner swings
/// the far one down faster, and a plate ends the step half way through the floor.
pub(crate) fn add_far_corners(
    patch: &mut ModifiableManifold,
    colliders: [&Collider; 2],
    bodies: [Option<&RigidBody>; 2],
    step: f32,
) {
    let (manifold, contacts) = (patch.manifold, &mut *patch.solver_contacts);
    if contacts.len() >= manifold.points.len().min(MAX_MANIFOLD_POINTS) {
        return;
    }
    let nearest = contacts[0];
    let [first, second] =
        bodies.map(|body| body.map_or(Default::default(), |body| body.velocity_at_point(nearest.anchor1)));
    if first.distance(second) * step < FAST_TRAVEL {
        return;
    }

    // The points of a compound's patch are in the space of its child.
    let frame =
        |collider: &Collider, child: Option<&Pose>| *collider.position() * child.copied().unwrap_or_default();
    let frames =
        [frame(colliders[0], manifold.subshape_pos1()), frame(colliders[1], manifold.subshape_pos2())];
    while contacts.len() < MAX_MANIFOLD_POINTS {
        // The corner that is farthest from those in hand steadies the body most.
        let spreads = manifold.points.iter().enumerate().map(|(index, point)| {
            let anchor = frames[0] * point.local_p1;
            let distances = contacts.iter().map(|contact| contact.anchor1.distance(anchor));
            (index, distances.fold(f32::MAX, f32::min))
        });
        let farthest = spreads.max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((index, _)) = farthest.filter(|(_, spread)| *spread > SAME_CORNER) else { return };
        let point = &manifold.points[index];
        // A contact cannot be made from outside Rapier, only copied.
        let mut contact = nearest;
        (contact.anchor1, contact.anchor2) = (frames[0] * point.local_p1, frames[1] * point.local_p2);
        contact.dist = point.dist;
        contact.contact_id = [index as u32 | if point.data.impulse == 0.0 { NEW_CONTACT_BIT } else { 0 }];
        contacts.push(contact);
    }
}

/// Whether a patch is with a triangle that pushes a convex part where the mesh as a whole would not.
///
/// Each triangle pushes the shortest way out of itself alone. So a rod that dips through a mesh is pushed up by some and
/// down by others, and stays there; and a plate that slides over one meets the edge of the next head on.
pub(crate) fn misleads(
    patch: &ModifiableManifold,
    colliders: [&Collider; 2],
    bodies: [Option<&RigidBody>; 2],
) -> bool {
    let Some(side) = bodies.iter().position(|body| !body.is_some_and(RigidBody::is_dynamic)) else {
        return false;
    };
    let Some(mesh) = mesh_of(colliders[side]) else { return false };
    let (contact, parts) = (patch.solver_contacts[0], [patch.manifold.subshape1, patch.manifold.subshape2]);
    let (level, face, body, child) = (colliders[side], parts[side], colliders[1 - side], parts[1 - side]);
    let (surface, outward) = [(contact.anchor1, *patch.normal), (contact.anchor2, -*patch.normal)][side];

    let to_centre = || body.position() * centre_of_part(body, child) - surface;
    if patch.solver_contacts.iter().any(|contact| contact.dist < -PIERCING) && to_centre().dot(outward) < 0.0
    {
        return true;
    }
    let Some(normal) = mesh.triangle(face).normal().map(|normal| level.rotation() * normal) else {
        return false;
    };
    if normal.dot(outward).abs() >= FACE_ON {
        return false;
    }
    // A part that skims the triangle's plane goes over its edge, and not into it.
    let normal = normal * normal.dot(to_centre()).signum();
    corner_of_part(body, child, body.position(), -normal)
        .is_some_and(|corner| (corner - surface).dot(normal).abs() < SKIMMING)
}

/// The mesh that a collider is, if it is one.
pub(crate) fn mesh_of(collider: &Collider) -> Option<&TriMesh> {
    // Asking a scaled hull for its type would have it copied.
    if collider.shape().as_shape::<Stretched>().is_some() {
        return None;
    }
    if let TypedShape::TriMesh(mesh) = collider.shape().as_typed_shape() { Some(mesh) } else { None }
}

/// The point of a convex body, or of a compound's `child`, that is farthest along `direction` with the body at `pose`.
pub(crate) fn corner_of_part(body: &Collider, child: u32, pose: &Pose, direction: Vector) -> Option<Vector> {
    let Some(compound) = body.shape().as_composite_shape() else {
        return Some(body.shape().as_support_map()?.support_point(pose, direction));
    };
    let mut corner = None;
    compound.map_part_at(child, &mut |offset, part, _| {
        let pose = pose * offset.copied().unwrap_or_default();
        corner = part.as_support_map().map(|part| part.support_point(&pose, direction));
    });
    corner
}

/// A point well inside a compound's `child`, or the centre of mass of any other dynamic body. It is in the body's own space.
pub(crate) fn centre_of_part(body: &Collider, child: u32) -> Vector {
    if body.shape().as_composite_shape().is_none() {
        return body.mass_properties().local_com;
    }
    // The middle of its box would not do, as that of a wedge lies on a face. This is the mean of eight corners.
    let signs = |bits: u32| Vector::from([1, 2, 4].map(|bit| if bits & bit == 0 { -1.0 } else { 1.0 }));
    (0..8).filter_map(|bits| corner_of_part(body, child, &Pose::IDENTITY, signs(bits))).sum::<Vector>() / 8.0
}
