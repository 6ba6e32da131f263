//! Puts back a fast body that a step has left in or through a floor, a wall or a heavier body.
//!
//! Rapier's sweeps pass over whatever a body touches as the step begins, and leave it to the contacts. Those fail for a
//! thin thing that lands on its edge, since they count on a spin that Rapier then caps. It ends up with a corner through
//! the floor, and pushing on that corner only turns it over. Large bodies are not swept against moving ones at all.

use parry3d::bounding_volume::Aabb;
use parry3d::query::{self, Ray, ShapeCastOptions};
use rapier3d::math::{Pose, Vector};
use rapier3d::prelude::{Collider, ColliderHandle, ContactManifold, RigidBody};

use crate::convert::to_vector;
use crate::packing::unflagged;
use crate::thin::{centre_of_part, corner_of_part, mesh_of};
use crate::{FACES_UP, Handle, Space};

/// A corner that is less deep than this, in metres, is left to the contacts. So is a body that moves less in a step.
const TOLERATED_DEPTH: f32 = 0.002;
/// Nor is a thin body left deeper than this share of its thickness, as a mesh lets go of one whose centre is through.
const TOLERATED_SHARE: f32 = 0.2;
/// A body is put back this far off the surface, in metres. Shapes that touch exactly have no reliable normal.
const CLEARANCE: f32 = 0.0005;
/// A body is lifted by no more than this many steps' travel. Any deeper overlap is not of its own making.
const MAX_LIFT_IN_STEPS: f32 = 2.0;

/// How a body that is awake began a step.
pub(crate) struct Start {
    collider: ColliderHandle,
    pose: Pose,
    /// The farthest that its speed and spin would take any point of it in the step, in metres.
    travel: f32,
    /// Its smallest size, in metres.
    thickness: f32,
}

impl Start {
    /// How deep a corner may be left, in metres.
    fn tolerance(&self) -> f32 {
        TOLERATED_DEPTH.min(TOLERATED_SHARE * self.thickness)
    }
}

/// Where a body should have stopped.
struct Stop {
    /// The share of the step at which its centre crossed.
    share: f32,
    pose: Pose,
    /// Out of the thing that it crossed.
    normal: Vector,
    /// What takes away its speed into the thing that it crossed, in m/s.
    braking: Vector,
}

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// In the order of their colliders. Call it just before a step.
    pub(crate) fn starts(&self, awake: &[ColliderHandle]) -> Vec<Start> {
        let start = |collider: ColliderHandle| {
            let shape = self.active.rapier.colliders[collider].shape();
            let body = self.active.body(collider)?;
            let size = shape.compute_local_aabb().extents();
            let (radius, thickness) = (size.length() / 2.0, size.min_element());
            let speed = body.linvel().length() + body.angvel().length() * radius;
            Some(Start { collider, pose: *body.position(), travel: speed * self.step_length(), thickness })
        };
        awake.iter().copied().filter_map(start).collect()
    }

    /// Call it just after that step.
    pub(crate) fn undo_crossings(&mut self, starts: &[Start]) {
        for start in starts {
            let Some(body) = self.active.body(start.collider) else { continue };
            let travel = start.travel.max(body.translation().distance(start.pose.translation));
            if travel <= start.tolerance() || !body.is_dynamic() || !body.is_enabled() {
                continue;
            }
            if let Some(Stop { pose, braking, .. }) = self.first_stop(start, starts) {
                // A bulky body was not swept. It keeps its speed as if it had been, so that the next step sees it land.
                let own = self.active.handle(start.collider);
                let is_bulky = own.is_some_and(|own| self.shape(own).is_bulky());
                self.put_back(start.collider, pose, if is_bulky { Vector::ZERO } else { braking });
            }
            let lift = self.lift(start).clamp_length_max(MAX_LIFT_IN_STEPS * travel);
            if lift != Vector::ZERO {
                let pose = self.active.rapier.colliders[start.collider].position().append_translation(lift);
                self.put_back(start.collider, pose, Vector::ZERO);
            }
        }
    }

    fn put_back(&mut self, collider: ColliderHandle, pose: Pose, braking: Vector) {
        let active = self.active_mut();
        let Some(body) = active.rapier.colliders[collider].parent() else { return };
        let body = &mut active.rapier.bodies[body];
        body.set_linvel(body.linvel() + braking, true);
        body.set_position(pose, true);
        // Rapier would move the collider only at the next step, and queries would miss it until then.
        let colliders = &mut active.rapier.colliders;
        colliders[collider].set_position(pose);
        // A snapshot cannot hold a collider that is flagged as only moved. The body's own flag tells the next step.
        colliders[collider] = unflagged(&colliders[collider]);
        let flagged = colliders.take_modified();
        debug_assert!(flagged.iter().all(|other| *other == collider), "the step has cleared all other flags");
        active.add_to_broad_phase(collider);
    }

    /// Whether `body` must keep out of `obstacle`. A pawn walks into things, and a lighter body gives way unless it is pinned.
    fn yields_to(&self, body: &Collider, obstacle: &Collider) -> bool {
        let (body, obstacle) = (Handle::of(body), Handle::of(obstacle));
        self.strength(obstacle).is_none()
            && (self.mass(obstacle).is_none_or(|kg| Some(kg) > self.mass(body))
                || self.is_ballasted(obstacle))
            && self.layers(body).meet(self.layers(obstacle))
    }

    /// Whether a body may be put back from `obstacle` along `way`. Only up from one that moves, which could otherwise
    /// squeeze it through a wall.
    fn may_put_back(&self, obstacle: &Collider, way: Vector) -> bool {
        obstacle.parent().is_none() || way.dot(to_vector(&self.up())) >= FACES_UP * way.length()
    }

    /// The move that takes a body's corners back out of what it had contacts with.
    fn lift(&self, start: &Start) -> Vector {
        let rapier = &self.active.rapier;
        let (own, mut lift) = (&rapier.colliders[start.collider], Vector::ZERO);
        for pair in rapier.narrow_phase.contact_pairs_with(start.collider) {
            let is_first = pair.collider1 == start.collider;
            let obstacle = &rapier.colliders[if is_first { pair.collider2 } else { pair.collider1 }];
            if !pair.has_any_active_contact() || !self.yields_to(own, obstacle) {
                continue;
            }
            for patch in pair.solver_manifolds() {
                lift += self
                    .way_out(start, lift, obstacle, patch, is_first)
                    .filter(|way| self.may_put_back(obstacle, *way))
                    .unwrap_or_default();
            }
        }
        lift
    }

    /// The further move that takes a body that is moved by `lift` out of the surface of one patch, if it is deep in it.
    fn way_out(
        &self,
        start: &Start,
        lift: Vector,
        obstacle: &Collider,
        patch: &ContactManifold,
        is_first: bool,
    ) -> Option<Vector> {
        let (child, face) =
            if is_first { (patch.subshape1, patch.subshape2) } else { (patch.subshape2, patch.subshape1) };
        let own = &self.active.rapier.colliders[start.collider];
        let pose = own.position().append_translation(lift);
        let centre = pose * centre_of_part(own, child);
        let (surface, outward) = if let Some(mesh) = mesh_of(obstacle) {
            // Where a body pierces a triangle, the patch's normal is the shortest way out of that one triangle. Its
            // contacts may have been dropped for that, and then nothing else brings the corner out.
            if patch.data.solver_contacts.is_empty() && patch.points.iter().all(|point| point.dist >= 0.0) {
                return None;
            }
            let triangle = mesh.triangle(face).transformed(obstacle.position());
            let normal = triangle.normal()?;
            (triangle.a, normal * normal.dot(centre - triangle.a).signum())
        } else {
            let contact = patch.data.solver_contacts.first()?;
            let (on_first, on_second) =
                patch.data.solver_contact_world_points(contact, &self.active.rapier.bodies);
            if is_first { (on_second, -patch.data.normal) } else { (on_first, patch.data.normal) }
        };
        let corner = corner_of_part(own, child, &pose, -outward)?;
        if (surface - corner).dot(outward) <= start.tolerance() {
            return None;
        }
        // The corner may only hang past an edge. It is through if the surface lies between it and the centre.
        let ray = Ray::new(centre, corner - centre);
        let hit = obstacle.shape().cast_ray_and_get_normal(obstacle.position(), &ray, 1.0, true)?;
        let depth = (ray.point_at(hit.time_of_impact) - corner).dot(hit.normal);
        (hit.time_of_impact > 0.0 && depth > start.tolerance()).then(|| hit.normal * (depth + CLEARANCE))
    }

    /// Where a body first met something that its centre has gone into.
    fn first_stop(&self, start: &Start, starts: &[Start]) -> Option<Stop> {
        let rapier = &self.active.rapier;
        let (own, body) = (&rapier.colliders[start.collider], self.active.body(start.collider)?);
        let (from, to) = (start.pose * body.local_center_of_mass(), body.center_of_mass());
        // With a shorter move its corners go in first, and are lifted out.
        if from.distance(to) <= TOLERATED_SHARE * start.thickness {
            return None;
        }
        let mut first: Option<Stop> = None;
        let queries = rapier.query_pipeline();
        for (other, obstacle) in queries.intersect_aabb_conservative(Aabb::new(from.min(to), from.max(to))) {
            if other == start.collider || !self.yields_to(own, obstacle) {
                continue;
            }
            // Seen from the obstacle, which may have moved too, this is where the body began.
            let moved =
                starts.binary_search_by_key(&other.into_raw_parts(), |start| start.collider.into_raw_parts());
            let pose = moved
                .map_or(start.pose, |index| *obstacle.position() * starts[index].pose.inv_mul(&start.pose));
            let velocity = self.active.body(other).map_or(Vector::ZERO, |other| other.velocity_at_point(to));
            if let Some(stop) = stop_at(own, body, &pose, obstacle, velocity)
                && self.may_put_back(obstacle, stop.normal)
                && first.as_ref().is_none_or(|first| stop.share < first.share)
            {
                first = Some(stop);
            }
        }
        first
    }
}

/// `None` unless the centre of `body` has gone into an obstacle of this `velocity` on its way from `start`.
fn stop_at(
    own: &Collider,
    body: &RigidBody,
    start: &Pose,
    obstacle: &Collider,
    velocity: Vector,
) -> Option<Stop> {
    let (at, shape) = (obstacle.position(), obstacle.shape());
    let centre = start * body.local_center_of_mass();
    let travel = body.center_of_mass() - centre;
    let crossing = shape.cast_ray_and_get_normal(at, &Ray::new(centre, travel), 1.0, true)?;
    // One that starts inside is on its way out.
    if crossing.time_of_impact == 0.0 {
        return None;
    }
    let options = ShapeCastOptions::with_max_time_of_impact(crossing.time_of_impact);
    let share_at_touch =
        match query::cast_shapes(at, Vector::ZERO, shape, start, travel, own.shape(), options) {
            Ok(Some(touch)) => touch.time_of_impact,
            // Parry now and then misses a tiny shape that already lies on a huge one.
            _ if own.shape().contains_local_point(body.local_center_of_mass()) => 0.0,
            // The centre of a stool may well pass through a rail that the stool itself never meets.
            _ => return None,
        };
    Some(Stop {
        share: crossing.time_of_impact,
        pose: start.append_translation(travel * share_at_touch + crossing.normal * CLEARANCE),
        normal: crossing.normal,
        braking: crossing.normal * (velocity - body.linvel()).dot(crossing.normal).max(0.0),
    })
}
