//! Questions about a space. None of them changes it.

use std::cell::Cell;

use parry3d::query::{self, Ray, RayIntersection, ShapeCastOptions};
use parry3d::shape::SharedShape;
use rapier3d::math as glam;
use rapier3d::prelude::{ColliderHandle, ContactManifold};
use sdf_core::{Bounds, Pose, Vec3};

use crate::convert::{from_vector, to_aabb, to_pose, to_vector};
use crate::record::{Record, Residence};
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

/// Where a ray or a moving shape meets a body.
#[derive(Clone, Copy, Debug)]
pub struct CastHit {
    /// The body.
    pub handle: Handle,
    /// Its part, if it has several.
    pub part: Option<u32>,
    /// How far the ray or the shape had come, in metres.
    pub distance: f32,
    /// On the body, in the world.
    pub point: Vec3,
    /// Out of the body there; zero if a ray starts inside.
    pub normal: Vec3,
}

impl<T: Copy + Ord + Send + Sync> Space<T> {
    /// Whether [`Space::contacts`] tells what bears the body.
    ///
    /// It does not for one that was put to sleep without the solver, or is locked at the rim of a large heap's awake part.
    /// Neither has moved.
    pub fn knows_contacts(&self, handle: Handle) -> bool {
        self.collider(handle).is_some() && !self.is_locked(handle)
    }

    /// The body's contacts, if it is in the active set. All that the last step left awake is.
    pub fn contacts(&self, handle: Handle) -> impl Iterator<Item = Contact<T>> + '_ {
        let pairs =
            |own| self.active.rapier.narrow_phase.contact_pairs_with(own).map(move |pair| (own, pair));
        self.collider(handle).into_iter().flat_map(pairs).flat_map(move |(own, pair)| {
            let first = pair.collider1 == own;
            let other = if first { pair.collider2 } else { pair.collider1 };
            pair.solver_manifolds().iter().filter_map(move |manifold| self.contact(manifold, other, first))
        })
    }

    fn contact(&self, manifold: &ContactManifold, other: ColliderHandle, first: bool) -> Option<Contact<T>> {
        let other = self.active.handle(other)?;
        let Record { tag, shape, .. } = self.record(other);
        // Without flags the pair is on layers that do not meet, and pushes nothing.
        if manifold.data.solver_flags.is_empty() {
            return None;
        }
        let points = &manifold.data.solver_contacts;
        let gap = points.iter().map(|point| point.dist).reduce(f32::min)?;
        // The patch acts at the mean of its points, weighted by their pushes. With no push, any point will do.
        let mut impulse = 0.0;
        let mut weighted = glam::Vector::ZERO;
        let mut last = glam::Vector::ZERO;
        for point in points {
            let push = manifold.points[point.contact_indices()[0] as usize].data.impulse;
            let (on_first, on_second) =
                manifold.data.solver_contact_world_points(point, &self.active.rapier.bodies);
            last = if first { on_second } else { on_first };
            impulse += push;
            weighted += last * push;
        }
        Some(Contact {
            other,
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
        let queries = self.active.rapier.query_pipeline();
        for (_, collider) in queries.intersect_aabb_conservative(to_aabb(bounds)) {
            // The tree's boxes are padded, and outlive their colliders by a step.
            if self.bounds(Handle::of(collider)).overlaps(bounds) {
                visit(Handle::of(collider));
            }
        }
        for handle in self.sleeping.near(bounds) {
            visit(handle);
        }
    }

    /// A body's pose and shape, as Parry takes them.
    fn posed_shape(&self, handle: Handle) -> (glam::Pose, SharedShape) {
        let record = self.record(handle);
        match record.stored.residence {
            Residence::Sleeping(state, _) => (to_pose(&state.pose), record.shape.unfolded()),
            Residence::Active(collider) => {
                let collider = &self.active.rapier.colliders[collider];
                (*collider.position(), collider.shared_shape().clone())
            }
        }
    }

    /// Whether `shape` at `pose` comes within `reach` metres of the body.
    pub fn within(&self, handle: Handle, shape: &Shape, pose: &Pose, reach: f32) -> bool {
        // This comes first, as finding how deep an overlap is takes many times as long.
        self.overlaps(handle, shape, pose) || {
            let (at, body) = self.posed_shape(handle);
            query::contact(&to_pose(pose), &*shape.unfolded(), &at, &*body, reach)
                .is_ok_and(|contact| contact.is_some())
        }
    }

    /// Parry now and then finds no contact between shapes that only just overlap.
    fn overlaps(&self, handle: Handle, shape: &Shape, pose: &Pose) -> bool {
        let (at, body) = self.posed_shape(handle);
        query::intersection_test(&to_pose(pose), &*shape.unfolded(), &at, &*body)
            .is_ok_and(|found| found.intersecting)
    }

    /// The point of a body that is nearest to `point`, which is itself if it is inside.
    pub fn nearest_point(&self, handle: Handle, point: &Vec3) -> Vec3 {
        self.shape(handle).nearest_point(&self.state(handle).pose, point)
    }

    /// The first accepted body within `reach` metres along the unit vector `direction`.
    pub fn cast_ray(
        &self,
        origin: &Vec3,
        direction: &Vec3,
        reach: f32,
        accept: impl Fn(Handle) -> bool,
    ) -> Option<CastHit> {
        let ray = Ray::new(to_vector(origin), to_vector(direction));
        let active = self.cast_ray_at_active(&ray, reach, &accept);
        // Each set gives its nearest hit. The active one wins a tie.
        let hits = active.into_iter().chain(self.sleeping.cast_ray(&ray, reach, &accept));
        let (handle, hit) = hits.min_by(|a, b| a.1.time_of_impact.total_cmp(&b.1.time_of_impact))?;
        let distance = hit.time_of_impact;
        Some(CastHit {
            handle,
            part: self.shape(handle).part(hit.subshape),
            distance,
            point: origin + direction * distance,
            normal: from_vector(hit.normal),
        })
    }

    /// The same among the active set. Rapier's own search would ask the colliders, which know nothing of skins.
    fn cast_ray_at_active(
        &self,
        ray: &Ray,
        reach: f32,
        accept: impl Fn(Handle) -> bool,
    ) -> Option<(Handle, RayIntersection)> {
        let queries = self.active.rapier.query_pipeline();
        let best = Cell::new(None::<(Handle, RayIntersection)>);
        queries.bvh.cast_ray(ray, reach, |leaf, _| {
            let (collider, _) = queries.colliders.get_unknown_gen(leaf)?;
            let handle = Some(Handle::of(collider)).filter(|&handle| accept(handle))?;
            let shape = self.shape(handle);
            if !shape.is_within_reach(&self.bounds(handle), ray, reach) {
                return None;
            }
            let hit = shape.cast_ray(collider.position(), ray, reach)?;
            if best.get().is_none_or(|(_, other)| hit.time_of_impact < other.time_of_impact) {
                best.set(Some((handle, hit)));
            }
            Some(hit.time_of_impact)
        });
        best.get()
    }

    /// Every accepted body that `shape` comes within `skin` metres of as it moves from `pose` by `travel`.
    ///
    /// They are in the order met, and then by tag.
    pub fn sweep(
        &self,
        shape: &Shape,
        pose: &Pose,
        travel: &Vec3,
        skin: f32,
        accept: impl Fn(Handle) -> bool,
    ) -> Vec<CastHit> {
        let mut met = Vec::new();
        self.for_each_near(&shape.bounds(pose).swept(*travel).grown(skin), |handle| {
            if accept(handle)
                && let Some(hit) = self.cast_against(handle, shape, pose, travel, skin)
            {
                met.push(hit);
            }
        });
        met.sort_by(|a, b| {
            a.distance.total_cmp(&b.distance).then(self.tag(a.handle).cmp(&self.tag(b.handle)))
        });
        met
    }

    fn cast_against(
        &self,
        handle: Handle,
        shape: &Shape,
        pose: &Pose,
        travel: &Vec3,
        skin: f32,
    ) -> Option<CastHit> {
        let (at, body) = self.posed_shape(handle);
        let start = to_pose(pose);
        let cast_hit = |child, distance, point, normal| CastHit {
            handle,
            part: self.shape(handle).part(child),
            distance,
            point: from_vector(point),
            normal: from_vector(normal),
        };
        // A cast finds nothing without travel, and no usable normal from inside.
        if let Ok(Some(contact)) = query::contact(&at, &*body, &start, &*shape.unfolded(), skin) {
            return Some(cast_hit(contact.subshape1, 0.0, contact.point1, contact.normal1));
        }
        // An overlap that has no contact has no normal either, so it gets the way out from the nearest point.
        if self.overlaps(handle, shape, pose) {
            let point = to_vector(&self.nearest_point(handle, &pose.translation.vector));
            return Some(cast_hit(0, 0.0, point, (start.translation - point).normalize_or_zero()));
        }
        let options =
            ShapeCastOptions { max_time_of_impact: 1.0, target_distance: skin, ..Default::default() };
        let still = glam::Vector::ZERO;
        let cast =
            query::cast_shapes(&at, still, &*body, &start, to_vector(travel), &*shape.unfolded(), options);
        let Ok(Some(hit)) = cast else { return None };
        Some(cast_hit(
            hit.subshape1,
            hit.time_of_impact * travel.norm(),
            at.transform_point(hit.witness1),
            at.rotation * hit.normal1,
        ))
    }
}
