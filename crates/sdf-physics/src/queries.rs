//! Questions about a space. None of them changes it.

use parry3d::query::{self, Ray};
use rapier3d::math as glam;
use rapier3d::prelude::{ColliderHandle, ContactManifold, QueryFilter};
use sdf_core::{Bounds, Pose, Vec3};

use crate::convert::{from_vector, to_aabb, to_pose, to_vector};
use crate::{Handle, Shape, Space};

/// One patch where a body touched, or nearly touched, another during the last step.
#[derive(Clone, Copy, Debug)]
pub struct Contact<T> {
    /// The other body.
    pub other: Handle,
    /// Its tag.
    pub tag: T,
    /// Its part, if it has several.
    pub part: Option<u32>,
    /// The way it pushes this body, of unit length.
    pub normal: Vec3,
    /// The middle of the push, in the world.
    pub point: Vec3,
    /// The gap when the step began, in metres; negative for an overlap.
    pub gap: f32,
    /// How hard it pushed, in N·s.
    pub impulse: f32,
}

/// The first thing along a ray.
#[derive(Clone, Copy, Debug)]
pub struct RayHit<T> {
    /// Its tag.
    pub tag: T,
    /// Its part, if it has several.
    pub part: Option<u32>,
    /// From the ray's origin, in metres.
    pub distance: f32,
    /// The surface's normal there; zero if the ray starts inside.
    pub normal: Vec3,
}

impl<T: Copy + Ord + Sync> Space<T> {
    /// The body's contacts.
    pub fn contacts(&self, handle: Handle) -> impl Iterator<Item = Contact<T>> + '_ {
        self.rapier.narrow_phase.contact_pairs_with(handle.0).flat_map(move |pair| {
            let first = pair.collider1 == handle.0;
            let other = if first { pair.collider2 } else { pair.collider1 };
            pair.solver_manifolds().iter().filter_map(move |manifold| self.contact(manifold, other, first))
        })
    }

    fn contact(&self, manifold: &ContactManifold, other: ColliderHandle, first: bool) -> Option<Contact<T>> {
        let (tag, shape) = self.live_entry(other)?;
        let points = &manifold.data.solver_contacts;
        let gap = points.iter().map(|point| point.dist).reduce(f32::min)?;
        let (mut impulse, mut weighted, mut last) = (0.0, glam::Vector::ZERO, glam::Vector::ZERO);
        for point in points {
            let push = manifold.points[point.contact_indices()[0] as usize].data.impulse;
            let (on_first, on_second) = manifold.data.solver_contact_world_points(point, &self.rapier.bodies);
            last = if first { on_second } else { on_first };
            impulse += push;
            weighted += last * push;
        }
        Some(Contact {
            other: Handle(other),
            tag: *tag,
            part: shape.part(if first { manifold.subshape2 } else { manifold.subshape1 }),
            normal: from_vector(if first { -manifold.data.normal } else { manifold.data.normal }),
            point: from_vector(if impulse > 0.0 { weighted / impulse } else { last }),
            gap,
            impulse,
        })
    }

    /// Calls `visit` with each body whose box overlaps `bounds`, in an order that the space's history fixes.
    pub fn for_each_near(&self, bounds: &Bounds, mut visit: impl FnMut(Handle)) {
        let queries = self.rapier.query_pipeline();
        for (collider, _) in queries.intersect_aabb_conservative(to_aabb(bounds)) {
            // The tree's boxes are padded, and outlive their colliders by a step.
            if self.bounds(Handle(collider)).overlaps(bounds) {
                visit(Handle(collider));
            }
        }
    }

    /// Whether `shape` at `pose` comes within `reach` metres of the body.
    pub fn within(&self, handle: Handle, shape: &Shape, pose: &Pose, reach: f32) -> bool {
        let collider = self.collider(handle);
        query::contact(&to_pose(pose), &*shape.shared, collider.position(), collider.shape(), reach)
            .is_ok_and(|contact| contact.is_some())
    }

    /// The first body within `reach` metres along the unit vector `direction` whose tag passes `accept`.
    pub fn cast_ray(
        &self,
        origin: &Vec3,
        direction: &Vec3,
        reach: f32,
        accept: impl Fn(T) -> bool,
    ) -> Option<RayHit<T>> {
        let ray = Ray::new(to_vector(origin), to_vector(direction));
        let accept = |collider, _: &_| accept(self.tag(Handle(collider)));
        let queries = self.rapier.query_pipeline_with_filter(QueryFilter::new().predicate(&accept));
        let (collider, hit) = queries.cast_ray_and_get_normal(&ray, reach, true)?;
        let (handle, shape) = (Handle(collider), self.shape(Handle(collider)));
        Some(RayHit {
            tag: self.tag(handle),
            part: shape.part(hit.subshape),
            distance: hit.time_of_impact,
            normal: from_vector(hit.normal),
        })
    }
}
