//! A [`ScalableShape`] at one scale, as Parry sees it. The scale is applied to each question, and nothing is copied.
//!
//! Two things need more: finding the nearby parts takes a tree of boxes at this scale, and Rapier sweeps a fast body
//! well only if it is one of Parry's own shapes. Each is made when first needed, and lasts as long as this value does.
//! So the solver and each query get a value of their own, by [`Stretched::unfolded`], and a prop at rest keeps neither.

use std::sync::{Arc, OnceLock};

use parry3d::bounding_volume::{Aabb, BoundingSphere};
use parry3d::partitioning::Bvh;
use parry3d::query::details::{
    NormalConstraints, local_point_projection_on_support_map,
    local_ray_intersection_with_support_map_with_params,
};
use parry3d::query::gjk::VoronoiSimplex;
use parry3d::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use parry3d::shape::{
    self as parry, CompositeShape, ConvexPolyhedron, FeatureId, PolygonalFeature, PolygonalFeatureMap,
    ShapeType, SharedShape, SupportMap, TypedShape,
};
use rapier3d::math::{Pose, Real, Vector};
use rapier3d::prelude::MassProperties;

use crate::ScalableShape;

#[derive(Clone)]
pub(crate) struct Stretched {
    source: Arc<ScalableShape>,
    pub(crate) scale: Vector,
    /// The one hull of the source that this is; `None` if it is all of several, or a mesh.
    hull: Option<u32>,
    /// Whether it passes for its copy where Parry asks for a shape's type. Rapier asks that of every shape that it
    /// is given, and after that only to sweep.
    is_unfolded: bool,
    tree: OnceLock<Box<Bvh>>,
    copy: OnceLock<SharedShape>,
}

impl Stretched {
    pub(crate) fn new(source: Arc<ScalableShape>, scale: Vector) -> Self {
        let hull = (source.source_hulls().len() == 1).then_some(0);
        Self { source, scale, hull, is_unfolded: false, tree: OnceLock::new(), copy: OnceLock::new() }
    }

    /// The same shape, to be used and then dropped with all that it has made.
    pub(crate) fn unfolded(&self) -> SharedShape {
        // A mesh's tree is most of its size, so nothing would be saved by not copying it.
        if self.is_mesh() {
            return self.copy_for_now();
        }
        SharedShape::new(Self { is_unfolded: true, ..Self::new(self.source.clone(), self.scale) })
    }

    /// One of Parry's own shapes that is the same as this.
    pub(crate) fn copy_for_now(&self) -> SharedShape {
        self.source.recent_copy(self.scale)
    }

    /// The unscaled polyhedron, if this is one hull.
    pub(crate) fn polyhedron(&self) -> Option<&ConvexPolyhedron> {
        self.hull.map(|index| self.source.polyhedron(index))
    }

    fn is_mesh(&self) -> bool {
        self.source.source_hulls().is_empty()
    }

    fn copy(&self) -> &SharedShape {
        let whole = self.copy.get_or_init(|| self.copy_for_now());
        match (whole.as_compound(), self.hull) {
            (Some(compound), Some(index)) => &compound.shapes()[index as usize].1,
            _ => whole,
        }
    }

    fn part(&self, index: u32) -> Self {
        Self { hull: Some(index), ..Self::new(self.source.clone(), self.scale) }
    }

    /// Each of its hulls, with its index.
    fn parts(&self) -> impl Iterator<Item = (u32, Self)> + '_ {
        let all = 0..self.source.source_hulls().len() as u32;
        self.hull.map_or(all, |index| index..index + 1).map(|index| (index, self.part(index)))
    }

    fn convex(&self) -> &ConvexPolyhedron {
        self.polyhedron().expect("only a lone hull offers itself as convex")
    }
}

impl SupportMap for Stretched {
    fn local_support_point(&self, direction: Vector) -> Vector {
        self.convex().local_support_point(direction * self.scale) * self.scale
    }
}

impl PolygonalFeatureMap for Stretched {
    fn local_support_feature(&self, direction: Vector, feature: &mut PolygonalFeature) {
        self.convex().local_support_feature(direction * self.scale, feature);
        for corner in &mut feature.vertices {
            *corner *= self.scale;
        }
    }

    fn is_convex_polyhedron(&self) -> bool {
        true
    }
}

impl CompositeShape for Stretched {
    fn map_part_at(
        &self,
        index: u32,
        visit: &mut dyn FnMut(Option<&Pose>, &dyn parry::Shape, Option<&dyn NormalConstraints>),
    ) {
        if (index as usize) < self.source.source_hulls().len() {
            visit(None, &self.part(index), None);
        }
    }

    fn bvh(&self) -> &Bvh {
        self.tree.get_or_init(|| {
            let compound =
                self.source.unscaled.as_compound().expect("only several hulls offer themselves as parts");
            let mut tree = compound.bvh().clone();
            tree.scale(self.scale);
            Box::new(tree)
        })
    }
}

impl RayCast for Stretched {
    fn cast_local_ray_and_get_normal(&self, ray: &Ray, reach: Real, solid: bool) -> Option<RayIntersection> {
        if self.is_mesh() {
            return self.copy_for_now().cast_local_ray_and_get_normal(ray, reach, solid);
        }
        let hits = self.parts().filter_map(|(index, part)| {
            let simplex = &mut VoronoiSimplex::new();
            let hit = local_ray_intersection_with_support_map_with_params(&part, simplex, ray, reach, solid)?;
            Some(hit.with_subshape(index))
        });
        hits.min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact))
    }
}

impl PointQuery for Stretched {
    fn project_local_point(&self, point: Vector, solid: bool) -> PointProjection {
        if self.is_mesh() {
            // An even scale keeps the nearest point the nearest.
            if self.scale.abs() == Vector::splat(self.scale.x.abs()) {
                let found = self.source.unscaled.project_local_point(point / self.scale, solid);
                return PointProjection { point: found.point * self.scale, ..found };
            }
            return self.copy_for_now().project_local_point(point, solid);
        }
        let found = self.parts().map(|(index, part)| {
            local_point_projection_on_support_map(&part, &mut VoronoiSimplex::new(), point, solid)
                .with_subshape(index)
        });
        let away = |found: &PointProjection| found.point.distance_squared(point);
        found.min_by(|a, b| away(a).total_cmp(&away(b))).expect("what is no mesh has a hull")
    }

    fn project_local_point_and_get_feature(&self, point: Vector) -> (PointProjection, FeatureId) {
        (self.project_local_point(point, false), FeatureId::Unknown)
    }
}

impl parry::Shape for Stretched {
    fn compute_local_aabb(&self) -> Aabb {
        self.polyhedron().map_or(self.source.aabb, ConvexPolyhedron::local_aabb).scaled(self.scale)
    }

    fn compute_aabb(&self, pose: &Pose) -> Aabb {
        match self.polyhedron() {
            Some(hull) => Aabb::from_points(hull.points().iter().map(|&point| pose * (point * self.scale))),
            None => self.compute_local_aabb().transform_by(pose),
        }
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.compute_local_aabb().bounding_sphere()
    }

    fn clone_dyn(&self) -> Box<dyn parry::Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, _: Vector, _: u32) -> Option<Box<dyn parry::Shape>> {
        None
    }

    /// A body has a mass of its own, so only a sweep asks, for the middle of a hull.
    fn mass_properties(&self, density: Real) -> MassProperties {
        self.copy().mass_properties(density)
    }

    /// Parry casts a shape to the type named here, so this must not be the copy's.
    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        if self.is_unfolded { self.copy().as_typed_shape() } else { TypedShape::Custom(self) }
    }

    /// A mesh is never swept, and has no hull to be thin.
    fn ccd_thickness(&self) -> Real {
        self.parts()
            .map(|(_, part)| part.compute_local_aabb().half_extents().min_element())
            .fold(Real::MAX, Real::min)
    }

    fn ccd_angular_thickness(&self) -> Real {
        self.source.unscaled.ccd_angular_thickness()
    }

    fn is_convex(&self) -> bool {
        self.hull.is_some()
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        self.is_convex().then_some(self)
    }

    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, Real)> {
        self.is_convex().then_some((self, 0.0))
    }

    fn as_composite_shape(&self) -> Option<&(dyn CompositeShape + Sync)> {
        if self.is_mesh() { self.copy().as_composite_shape() } else { (!self.is_convex()).then_some(self) }
    }
}

#[cfg(test)]
mod tests;
