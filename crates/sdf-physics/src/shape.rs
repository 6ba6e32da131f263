//! Collision shapes, built once and shared.

use std::sync::Arc;

use parry3d::query::{Ray, RayCast, RayIntersection};
use parry3d::shape::SharedShape;
use rapier3d::math as glam;
use sdf_core::{Bounds, Pose, Rotation, Vec3};
use sdf_fracture::Hull;

use crate::ScalableShape;
use crate::convert::{from_aabb, from_vector, to_aabb, to_pose, to_vector};
use crate::deferred::Deferred;
use crate::polyhedron::polyhedra;
use crate::stretched::Stretched;
use crate::triangles::triangle_mesh;

/// A compound of more parts than this is [bulky](Shape::is_bulky).
const BULKY: usize = 128;

/// A collision shape. Cloning it copies nothing.
#[derive(Clone)]
pub struct Shape {
    pub(crate) geometry: Geometry,
    /// The part that each child of a compound belongs to; `None` if the shape is all one part.
    pub(crate) parts: Option<Arc<[u32]>>,
    /// What it was stretched from, which may have a skin for rays.
    pub(crate) source: Option<Arc<ScalableShape>>,
}

#[derive(Clone)]
pub(crate) enum Geometry {
    Built(SharedShape),
    Deferred(Arc<Deferred<Shape>>),
}

impl From<SharedShape> for Shape {
    fn from(shared: SharedShape) -> Self {
        Self { geometry: Geometry::Built(shared), parts: None, source: None }
    }
}

impl ScalableShape {
    /// The shape at `scale`, which shares all its geometry with this. It is for a whole prop.
    pub fn stretched(self: &Arc<Self>, scale: &Vec3) -> Shape {
        let shared = if *scale == Vec3::repeat(1.0) {
            self.unscaled.clone()
        } else {
            SharedShape::new(Stretched::new(self.clone(), to_vector(scale)))
        };
        Shape { source: Some(self.clone()), ..shared.into() }
    }

    /// The shape at `scale`, with geometry of its own. No scale makes it fail.
    pub fn copied(&self, scale: &Vec3) -> Shape {
        self.copy_at(scale).into()
    }
}

impl Shape {
    /// A box of these full sizes, centred on the origin.
    pub fn cuboid(size: &Vec3) -> Self {
        SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0).into()
    }

    /// A sphere round the origin.
    pub fn ball(radius: f32) -> Self {
        SharedShape::ball(radius).into()
    }

    /// A capsule along Y, centred on the origin. `height` includes its round ends.
    pub fn capsule(radius: f32, height: f32) -> Self {
        SharedShape::capsule_y(height / 2.0 - radius, radius).into()
    }

    /// One or more hulls as a single part. `None` if there are none, or one has collapsed.
    pub fn hulls(hulls: &[Hull]) -> Option<Self> {
        polyhedra(hulls).map(Self::from)
    }

    /// A triangle mesh, which collides from both sides. `None` if it has no triangle with an area.
    pub fn triangles(points: &[Vec3], triangles: &[[u32; 3]]) -> Option<Self> {
        triangle_mesh(points, triangles).map(Self::from)
    }

    /// The shape that `build` makes when it is first needed. That must fill `bounds`, and be no stretched one.
    pub fn deferred(bounds: &Bounds, build: impl FnOnce() -> Self + Send + 'static) -> Self {
        let geometry = Geometry::Deferred(Arc::new(Deferred::new(to_aabb(bounds), build)));
        Self { geometry, parts: None, source: None }
    }

    pub(crate) fn as_deferred(&self) -> Option<&Deferred<Self>> {
        if let Geometry::Deferred(deferred) = &self.geometry { Some(deferred) } else { None }
    }

    /// Several convex shapes as one, each at an offset and with a part number. `None` if there are none.
    ///
    /// It is [deferred](Shape::deferred) if any of them is.
    pub fn of_parts<'a>(parts: impl IntoIterator<Item = (u32, Vec3, &'a Self)>) -> Option<Self> {
        let parts = Vec::from_iter(parts);
        if parts.iter().all(|(_, _, shape)| shape.as_deferred().is_none()) {
            return Self::compound(parts);
        }
        let boxes = parts.iter().map(|&(_, offset, shape)| shape.bounds(&offset.into()));
        let bounds = boxes.reduce(|all, one| all.union(&one))?;
        let parts =
            Vec::from_iter(parts.into_iter().map(|(number, offset, shape)| (number, offset, shape.clone())));
        Some(Self::deferred(&bounds, move || {
            let parts = parts.iter().map(|(number, offset, shape)| (*number, *offset, shape));
            Self::compound(parts).expect("there is a part, since they have a box")
        }))
    }

    fn compound<'a>(parts: impl IntoIterator<Item = (u32, Vec3, &'a Self)>) -> Option<Self> {
        let (mut numbers, mut children) = (Vec::new(), Vec::new());
        for (number, offset, shape) in parts {
            let pose = to_pose(&offset.into());
            // Parry allows no compound inside another, so the children of one are taken out.
            let shape = shape.plain();
            match shape.as_compound() {
                Some(compound) => {
                    children.extend(compound.shapes().iter().map(|(at, child)| (pose * at, child.clone())))
                }
                None => children.push((pose, shape)),
            }
            numbers.resize(children.len(), number);
        }
        (!children.is_empty())
            .then(|| Self { parts: Some(numbers.into()), ..SharedShape::compound(children).into() })
    }

    /// Whether it has too many parts to sweep, as a falling wall has. It is [put back](crate::crossing) instead.
    pub(crate) fn is_bulky(&self) -> bool {
        self.parts.as_ref().is_some_and(|parts| parts.len() > BULKY)
    }

    /// Whether one is a clone of the other.
    pub fn is(&self, other: &Self) -> bool {
        match (&self.geometry, &other.geometry) {
            (Geometry::Built(own), Geometry::Built(other)) => Arc::ptr_eq(&own.0, &other.0),
            (Geometry::Deferred(own), Geometry::Deferred(other)) => Arc::ptr_eq(own, other),
            _ => false,
        }
    }

    /// The smallest box round the shape at `pose`.
    pub fn bounds(&self, pose: &Pose) -> Bounds {
        from_aabb(&match &self.geometry {
            Geometry::Built(shared) => shared.compute_aabb(&to_pose(pose)),
            Geometry::Deferred(deferred) => deferred.aabb.transform_by(&to_pose(pose)),
        })
    }

    /// How far a convex shape or a compound of them, turned by `rotation`, reaches along the unit vector `direction`.
    pub fn reach_along(&self, rotation: &Rotation, direction: &Vec3) -> f32 {
        let local = to_vector(&rotation.inverse_transform_vector(direction));
        // Stretching a shape stretches its reach just as stretching the direction does.
        let local = self.stretched().map_or(local, |stretched| local * stretched.scale);
        let unscaled = self.source.as_ref().map_or(self.shared(), |source| &source.unscaled);
        let whole = [(Default::default(), unscaled.clone())];
        let children = whole[0].1.as_compound().map_or(&whole[..], |compound| compound.shapes());
        let farthest =
            children.iter().filter_map(|(at, child)| Some(child.as_support_map()?.support_point(at, local)));
        farthest.map(|point| point.dot(local)).fold(0.0, f32::max)
    }

    /// How far a point is from the shape at `pose`; 0 inside.
    pub fn distance(&self, pose: &Pose, point: &Vec3) -> f32 {
        self.shared().distance_to_point(&to_pose(pose), to_vector(point), true)
    }

    /// The point of the shape at `pose` that is nearest to `point`, which is itself if it is inside.
    pub fn nearest_point(&self, pose: &Pose, point: &Vec3) -> Vec3 {
        from_vector(self.shared().project_point(&to_pose(pose), to_vector(point), true).point)
    }

    /// Parry's shape. A deferred one is built by this.
    pub(crate) fn shared(&self) -> &SharedShape {
        match &self.geometry {
            Geometry::Built(shared) => shared,
            Geometry::Deferred(deferred) => deferred.shape.shared(),
        }
    }

    /// The shape to give Parry for anything to do with its parts, and to drop afterwards. See [`Stretched`].
    pub(crate) fn unfolded(&self) -> SharedShape {
        self.stretched().map_or_else(|| self.shared().clone(), Stretched::unfolded)
    }

    /// The same as one of Parry's own types, which may take a copy.
    pub(crate) fn plain(&self) -> SharedShape {
        self.stretched().map_or_else(|| self.shared().clone(), Stretched::copy_for_now)
    }

    pub(crate) fn stretched(&self) -> Option<&Stretched> {
        self.source.as_ref().and_then(|_| self.shared().as_shape())
    }

    /// Where a ray meets what is seen of the shape at `pose`; at once if it starts inside.
    pub(crate) fn cast_ray(&self, pose: &glam::Pose, ray: &Ray, reach: f32) -> Option<RayIntersection> {
        let Some((source, skin)) =
            self.source.as_ref().and_then(|source| Some((source, source.skin.as_ref()?)))
        else {
            return self.shared().cast_ray_and_get_normal(pose, ray, reach, true);
        };
        let scale = self.stretched().map_or(glam::Vector::ONE, |stretched| stretched.scale);
        let ray = ray.inverse_transform_by(pose);
        // Triangles alone have no inside.
        let origin = ray.origin / scale;
        let may_be_inside = !source.source_hulls().is_empty()
            && source.aabb.contains_local_point(origin)
            && source.unscaled.contains_local_point(origin);
        skin.cast(scale, &ray, reach, may_be_inside).map(|hit| hit.transform_by(pose))
    }

    /// Whether a ray may hit it, if it fills `bounds`. A skin can stick out of that box, where one tree of bodies
    /// would find it and another would not. So every peer is held to the box itself.
    pub(crate) fn is_within_reach(&self, bounds: &Bounds, ray: &Ray, reach: f32) -> bool {
        self.source.is_none() || to_aabb(bounds).intersects_local_ray(ray, reach)
    }

    /// The part that a compound's child belongs to.
    pub(crate) fn part(&self, child: u32) -> Option<u32> {
        let built = self.as_deferred().map_or(self, |deferred| &deferred.shape);
        built.parts.as_ref()?.get(child as usize).copied()
    }
}
