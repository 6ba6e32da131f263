//! The collision shapes and mass of one piece: once for all scales, and at each scale that breaks.

use std::sync::Arc;

use sdf_core::{Bounds, Vec3};
use sdf_fracture::{Hull, Mass, Piece, Wrap};
use sdf_physics::{ScalableShape, Shape};

/// One hull stands in for a loose piece's several if it is nowhere farther from them than this, in metres.
const SNUG: f32 = 0.03;

/// One piece, with its origin at its centre of mass.
pub(crate) struct PiecePrototype {
    /// What queries find, and what it collides as while it stands or is in a chunk.
    pub(crate) shape: Shape,
    /// What it collides as once it is loose: one hull round all of it if that is close enough, and else its own.
    pub(crate) loose: Arc<sdf_debris::Shape>,
    pub(crate) kg: f32,
    /// Its origin in the prop's space.
    pub(crate) centre: Vec3,
    /// From its origin to its farthest corner, in metres.
    pub(crate) radius: f32,
    /// Half its size along the thinnest of its principal axes, in metres.
    pub(crate) half_thickness: f32,
}

impl PiecePrototype {
    /// A box of these full sizes, centred on the origin.
    pub(crate) fn cuboid(size: &Vec3, kg: f32) -> Option<Self> {
        (size.min() > 0.0 && size.max().is_finite() && kg > 0.0 && kg.is_finite()).then(|| Self {
            shape: Shape::cuboid(size),
            loose: Arc::new(sdf_debris::Shape::cuboid(size, kg)),
            kg,
            centre: Vec3::zeros(),
            radius: size.norm() / 2.0,
            half_thickness: size.min() / 2.0,
        })
    }
}

/// A piece at a scale of 1, with all the work done that no scale changes.
pub(super) struct PieceModel {
    shape: ScalableShape,
    /// One hull round its several, and about how far that gets from them, in metres.
    wrap: Option<(ScalableShape, f32)>,
    mass: Mass,
    /// Of its hulls, in m³.
    pub(super) volume: f32,
    /// By what factor those are smaller than the piece.
    shrink: f32,
}

impl PieceModel {
    /// Its hulls are made smaller by the factor `shrink`. `None` if one has collapsed.
    pub(super) fn new(piece: &Piece, shrink: f32) -> Option<Self> {
        let shrunk = |hull: &Hull| hull.transformed(&Vec3::repeat(shrink), &Vec3::zeros());
        let hulls = Vec::from_iter(piece.hulls.iter().map(shrunk));
        let wrap = if hulls.len() > 1 { Wrap::around(&hulls) } else { None };
        let wrap = wrap.and_then(|wrap| Some((ScalableShape::hulls(vec![wrap.hull])?, wrap.slack)));
        let volume = piece.hulls.iter().map(|hull| hull.mass(1.0).kg()).sum();
        Some(Self { shape: ScalableShape::hulls(hulls)?, wrap, mass: piece.mass, volume, shrink })
    }

    /// The piece at any scale at all. This runs at a break, where there is no way to refuse.
    pub(super) fn at(&self, scale: &Vec3) -> PiecePrototype {
        let mass = self.mass.scaled(scale);
        let corners = self.shape.source_hulls().iter().flat_map(Hull::points);
        let corners = corners.map(|corner| corner.component_mul(scale));
        let inertia = mass.inertia();
        let axes = inertia.frame;
        let along_axes = Bounds::of(corners.clone().map(|corner| axes.inverse_transform_vector(&corner)));
        let radius = corners.map(|corner| corner.norm()).fold(0.0, f32::max);

        let snug = self.wrap.as_ref().filter(|(_, slack)| slack * scale.amax() <= SNUG);
        // Loose pieces have their full size, or they would be seen to lie in each other.
        let hulls = snug.map_or(&self.shape, |(one_hull, _)| one_hull).convex_parts(&(scale / self.shrink));
        let kg = mass.kg().max(f32::MIN_POSITIVE);
        PiecePrototype {
            shape: self.shape.copied(scale),
            loose: Arc::new(sdf_debris::Shape::new(&hulls, kg, &inertia.moments, &axes)),
            kg,
            centre: mass.centre(),
            radius,
            half_thickness: along_axes.map_or(0.0, |bounds| bounds.size().min() / 2.0),
        }
    }
}
