//! Splits large static shapes into tiles, because Rapier's cost of adding a contact grows with those a collider has.
//!
//! A tile claims only its own window in the broad phase but is solid well past it, so nothing trips on a seam.

use parry3d::bounding_volume::{Aabb, BoundingSphere, BoundingVolume};
use parry3d::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use parry3d::shape::{
    self as parry, CompositeShape, FeatureId, PolygonalFeatureMap, ShapeType, SharedShape, SupportMap,
    TypedShape,
};
use rapier3d::math::{Real, Vector};
use rapier3d::prelude::MassProperties;
use sdf_core::Vec3;

use crate::Shape;
use crate::convert::from_vector;

/// The usual width of a tile, in metres.
const TILE_WIDTH: f32 = 24.0;
/// A larger shape gets wider tiles.
const MAX_TILES: u32 = 2048;
/// Tiles get wider by this factor until there are few enough.
const WIDENING: f32 = 1.5;
/// A triangle this near a window counts as in it, in metres, so that rounding drops no tile at a seam.
const SEAM_MARGIN: f32 = 0.01;

#[derive(Clone)]
pub(crate) struct Tile {
    pub(crate) solid: SharedShape,
    /// The box that it claims in the broad phase.
    window: Aabb,
}

/// Shapes that together stand for `shape`, each with its offset.
pub(crate) fn tiles(shape: &Shape) -> Vec<(Vec3, Shape)> {
    let whole = shape.shared().compute_local_aabb();
    // Odd counts keep seams away from the middle, where most things are placed.
    let counts_at = |width: f32| whole.extents().to_array().map(|size| (size / width) as u32 / 2 * 2 + 1);
    let mut width = TILE_WIDTH;
    while counts_at(width).map(u64::from).iter().product::<u64>() > MAX_TILES.into() {
        width *= WIDENING;
    }
    let [columns, rows, layers] = counts_at(width);
    let mesh = shape.shared().as_trimesh();
    // Only boxes and meshes are large enough to matter.
    if columns * rows * layers == 1 || (mesh.is_none() && shape.shared().as_cuboid().is_none()) {
        return vec![(Vec3::zeros(), shape.clone())];
    }
    let size = whole.extents() / Vector::new(columns as f32, rows as f32, layers as f32);
    let tile = |index: u32| {
        let cell =
            [index % columns, index / columns % rows, index / (columns * rows)].map(|step| step as f32);
        let [low, high] = [0.0, 1.0].map(|side| whole.mins + (Vector::from(cell) + side) * size);
        let window = Aabb::new(low, high);
        let (offset, solid) = match mesh {
            Some(mesh) => {
                // Every tile shares the whole mesh. A window with no triangle in it needs no tile.
                mesh.bvh().intersect_aabb(&window.loosened(SEAM_MARGIN)).next()?;
                (Vector::ZERO, shape.shared().clone())
            }
            // A nearer, smaller box keeps contacts precise far from the origin.
            None => {
                let reach = window.loosened(width).intersection(&whole)?;
                let half = reach.half_extents();
                (reach.center(), SharedShape::cuboid(half.x, half.y, half.z))
            }
        };
        Some((
            from_vector(offset),
            SharedShape::new(Tile { solid, window: window.translated(-offset) }).into(),
        ))
    };
    (0..columns * rows * layers).filter_map(tile).collect()
}

impl RayCast for Tile {
    fn cast_local_ray_and_get_normal(&self, ray: &Ray, reach: Real, solid: bool) -> Option<RayIntersection> {
        self.solid.cast_local_ray_and_get_normal(ray, reach, solid)
    }
}

impl PointQuery for Tile {
    fn project_local_point(&self, point: Vector, solid: bool) -> PointProjection {
        self.solid.project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vector) -> (PointProjection, FeatureId) {
        self.solid.project_local_point_and_get_feature(point)
    }
}

impl parry::Shape for Tile {
    fn compute_local_aabb(&self) -> Aabb {
        self.window
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.window.bounding_sphere()
    }

    fn clone_dyn(&self) -> Box<dyn parry::Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, _: Vector, _: u32) -> Option<Box<dyn parry::Shape>> {
        None
    }

    fn mass_properties(&self, _: Real) -> MassProperties {
        MassProperties::default()
    }

    /// Parry casts a shape to the type named here, so this must not be the solid's.
    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        self.solid.as_typed_shape()
    }

    fn ccd_thickness(&self) -> Real {
        self.solid.ccd_thickness()
    }

    fn ccd_angular_thickness(&self) -> Real {
        self.solid.ccd_angular_thickness()
    }

    fn is_convex(&self) -> bool {
        self.solid.is_convex()
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        self.solid.as_support_map()
    }

    fn as_composite_shape(&self) -> Option<&(dyn CompositeShape + Sync)> {
        self.solid.as_composite_shape()
    }

    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, Real)> {
        self.solid.as_polygonal_feature_map()
    }
}

#[cfg(test)]
mod tests;
