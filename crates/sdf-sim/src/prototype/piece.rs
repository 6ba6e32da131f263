//! The collision shapes and mass of one piece: once for all scales, and at each scale that breaks.

use std::sync::{Arc, LazyLock};

use sdf_core::{Bounds, Vec3};
use sdf_fracture::{Hull, Mass, Piece, Point, Wrap};
use sdf_physics::{ScalableShape, Shape};

/// One hull stands in for a loose piece's several if it is nowhere farther from them than this, in metres. What lies on
/// that hull is drawn this far above the piece, and from 2 cm on it is seen to hang in the air.
const SNUG: f32 = 0.015;
/// Half the size of what stands in for a shard that Parry cannot build, in metres.
const SPECK: f64 = 0.0005;

type LooseShape = LazyLock<Arc<sdf_debris::Shape>, Box<dyn FnOnce() -> Arc<sdf_debris::Shape> + Send>>;

/// One piece, with its origin at its centre of mass.
pub(crate) struct PiecePrototype {
    /// What queries find, and what it collides as while it stands or is in a chunk.
    pub(crate) shape: Shape,
    /// What it collides as once it is loose: one hull round all of it if that is close enough, and else its own.
    pub(crate) loose: LooseShape,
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
            loose: ready(sdf_debris::Shape::cuboid(size, kg)),
            kg,
            centre: Vec3::zeros(),
            radius: size.norm() / 2.0,
            half_thickness: size.min() / 2.0,
        })
    }

    /// A piece that is made during play. Each of its shapes waits until it is needed, which for most shards that stand
    /// is never. `None` if it has no hulls.
    pub(super) fn deferred(piece: &Arc<Piece>, scale: Vec3) -> Option<Self> {
        let bounds = Bounds::of(corners(&piece.hulls, &scale))?;
        let source = piece.clone();
        let build = move || PieceModel::new(&source, 1.0).unwrap_or_else(|| PieceModel::speck(&source));
        let model = Arc::new(LazyLock::new(build));
        let same = model.clone();
        let shape = Shape::deferred(&bounds, move || model.shape.copied(&scale));
        let loose: LooseShape = LazyLock::new(Box::new(move || Arc::new(same.loose_shape(&scale))));
        Some(Self::measured(&piece.hulls, &piece.mass, &scale, shape, loose))
    }

    /// `hulls` and `mass` are at a scale of 1, and the two shapes at `scale`.
    fn measured(hulls: &[Hull], mass: &Mass, scale: &Vec3, shape: Shape, loose: LooseShape) -> Self {
        let (mass, corners) = (mass.scaled(scale), corners(hulls, scale));
        let axes = mass.inertia().frame;
        let along_axes = Bounds::of(corners.clone().map(|corner| axes.inverse_transform_vector(&corner)));
        Self {
            shape,
            loose,
            kg: mass.kg().max(f32::MIN_POSITIVE),
            centre: mass.centre(),
            radius: corners.map(|corner| corner.norm()).fold(0.0, f32::max),
            half_thickness: along_axes.map_or(0.0, |bounds| bounds.size().min() / 2.0),
        }
    }
}

fn corners(hulls: &[Hull], scale: &Vec3) -> impl Iterator<Item = Vec3> + Clone {
    hulls.iter().flat_map(Hull::points).map(|corner| corner.component_mul(scale))
}

fn ready(shape: sdf_debris::Shape) -> LooseShape {
    let shape = Arc::new(shape);
    LazyLock::new(Box::new(|| shape))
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

    /// A cube of a millimetre, which stands in for a piece whose hulls have collapsed.
    fn speck(piece: &Piece) -> Self {
        let corner =
            |bits: u32| Point::from([1, 2, 4].map(|bit| if bits & bit == 0 { -SPECK } else { SPECK }));
        let mut speck = piece.clone();
        speck.hulls = Vec::from_iter(Hull::around(&Vec::from_iter((0..8).map(corner)), 8));
        Self::new(&speck, 1.0).expect("a cube is a polyhedron")
    }

    /// The piece at any scale at all. This runs at a break, where there is no way to refuse.
    pub(super) fn at(&self, scale: &Vec3) -> PiecePrototype {
        let (shape, loose) = (self.shape.copied(scale), ready(self.loose_shape(scale)));
        PiecePrototype::measured(self.shape.source_hulls(), &self.mass, scale, shape, loose)
    }

    fn loose_hulls(&self, scale: &Vec3) -> &ScalableShape {
        let snug = self.wrap.as_ref().filter(|(_, slack)| slack * scale.amax() <= SNUG);
        snug.map_or(&self.shape, |(one_hull, _)| one_hull)
    }

    fn loose_shape(&self, scale: &Vec3) -> sdf_debris::Shape {
        let mass = self.mass.scaled(scale);
        let inertia = mass.inertia();
        // Loose pieces have their full size, or they would be seen to lie in each other.
        let hulls = self.loose_hulls(scale).convex_parts(&(scale / self.shrink));
        sdf_debris::Shape::new(&hulls, mass.kg().max(f32::MIN_POSITIVE), &inertia.moments, &inertia.frame)
    }
}

#[cfg(test)]
mod tests {
    use sdf_fracture::Asset;

    use super::*;

    #[test]
    fn one_hull_stands_in_only_where_nothing_would_be_seen_to_hang_over_the_piece() {
        // Two boards with a gap of 2 cm, whose middle is 1 cm from both.
        let square = [[0.0, 0.0], [0.2, 0.0], [0.2, 0.2], [0.0, 0.2]];
        let mut piece = Asset::pane(&square, &[], 0.05).unwrap().pieces[0].clone();
        piece.hulls.push(piece.hulls[0].transformed(&Vec3::repeat(1.0), &(Vec3::x() * 0.22)));
        let model = PieceModel::new(&piece, 1.0).unwrap();
        let hulls_at = |scale: f32| model.loose_hulls(&Vec3::repeat(scale)).source_hulls().len();
        assert_eq!([hulls_at(1.0), hulls_at(2.0)], [1, 2]);
    }
}
