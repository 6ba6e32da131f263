//! The collision shapes and masses of an asset at one scale. They are built at spawn, never at a break.

use std::sync::Arc;

use sdf_core::{AssetId, Bounds, DestructionMode, PhysicsStatus, Rules, Vec3};
use sdf_fracture::{Asset, Collision, Hull, Piece, Wrap};
use sdf_physics::{BodyMass, Shape, spans_enough};

use crate::structure::Graph;

/// Pieces collide slightly small, so that neighbours do not start out touching and pop apart.
const PIECE_SHRINK: f32 = 0.98;
/// One hull stands in for a loose piece's several if it is nowhere farther from them than this, in metres.
const SNUG: f32 = 0.03;

/// An asset at one scale, ready to simulate.
pub(crate) struct Form {
    pub(crate) id: AssetId,
    pub(crate) asset: Asset,
    pub(crate) rules: Arc<Rules>,
    pub(crate) scale: Vec3,
    /// The box round the mesh and the centre of mass, in the prop's space.
    pub(crate) bounds: Option<Bounds>,
    pub(crate) centre: Vec3,
    pub(crate) kg: f32,
    /// If it is a structure.
    pub(crate) graph: Option<Arc<Graph>>,
    pub(crate) shape: Option<Shape>,
    /// The mass to simulate with, or why the asset cannot simulate.
    pub(crate) mass: std::result::Result<BodyMass, PhysicsStatus>,
    /// Of both levels.
    pub(crate) pieces: Vec<Arc<PieceForm>>,
}

/// One piece at that scale, with its origin at its centre of mass.
pub(crate) struct PieceForm {
    pub(crate) shape: Shape,
    /// One hull round all of it, which collides several times as fast.
    pub(crate) wrapped: Shape,
    /// That hull if it is close enough to `shape` to pass for it in a pile, and else `shape`.
    pub(crate) tumbling: Shape,
    /// For the solver, the square root of `kg`: at a ratio of 1,000 a plank grinds a shard into the floor.
    pub(crate) mass: BodyMass,
    pub(crate) kg: f32,
    /// Its origin in the prop's space.
    pub(crate) centre: Vec3,
    /// From its origin to its farthest corner, and half its size the thinnest way, in metres.
    pub(crate) radius: f32,
    pub(crate) half_thickness: f32,
}

impl Form {
    /// Whether a hit cracks its panes.
    pub(crate) fn cracks(&self) -> bool {
        !self.asset.panes.is_empty() && self.rules.profile().destruction_mode == DestructionMode::Glass
    }

    /// Whether it is several panes, or has a frame.
    pub(crate) fn is_window(&self) -> bool {
        self.cracks() && self.asset.pieces.len() > 1
    }

    /// Some of its pieces as one shape. `None` if there are none, or it has no such piece.
    pub(crate) fn shape_of(&self, pieces: &[u32]) -> Option<Shape> {
        let part =
            |&index: &u32| self.pieces.get(index as usize).map(|part| (index, part.centre, &part.shape));
        Shape::of_parts(pieces.iter().map(part).collect::<Option<Vec<_>>>()?)
    }

    pub(crate) fn new(id: AssetId, asset: &Asset, rules: &Arc<Rules>, scale: &Vec3) -> Option<Self> {
        let points = Vec::from_iter(
            asset.intact.positions.iter().map(|&point| scale.component_mul(&Vec3::from(point))),
        );
        let bounds = Bounds::of(points.iter().copied());
        if points.iter().any(|point| point.amax() > sdf_core::MAX_COORDINATE) {
            return None;
        }
        let mass = asset.mass.scaled(scale);
        let hulls = match (&asset.collision, &bounds) {
            (_, None) => Err(PhysicsStatus::RefusedNoIntact),
            (Collision::Hulls(hulls), Some(bounds)) => Some(scaled(hulls, scale))
                .filter(|hulls| spans_enough(hulls, bounds))
                .and_then(|hulls| Shape::hulls(&hulls))
                .ok_or(PhysicsStatus::RefusedNoSimpleCollision),
            _ => Err(PhysicsStatus::RefusedComplexAsSimple),
        };
        // Glass and its frame must leave no gap for a ray.
        let shrink = if asset.panes.is_empty() { PIECE_SHRINK } else { 1.0 };
        let weightless_centre = bounds.map_or_else(Vec3::zeros, |bounds| bounds.centre());
        Some(Self {
            id,
            asset: asset.clone(),
            rules: rules.clone(),
            scale: *scale,
            bounds,
            kg: mass.kg(),
            graph: rules.profile().structure.then(|| Arc::new(Graph::new(asset, scale))),
            centre: if mass.kg() > 0.0 { mass.centre() } else { weightless_centre },
            mass: hulls
                .clone()
                .and_then(|_| BodyMass::new(&mass).ok_or(PhysicsStatus::RefusedByPhysicsEngine)),
            shape: hulls.ok().or_else(|| Shape::triangles(&points, &asset.intact.triangles)),
            pieces: asset
                .all_pieces()
                .map(|piece| PieceForm::new(piece, scale, shrink).map(Arc::new))
                .collect::<Option<_>>()?,
        })
    }
}

impl PieceForm {
    /// A box of these full sizes, centred on the origin.
    pub(crate) fn cuboid(size: &Vec3, kg: f32) -> Option<Self> {
        let shape = Shape::cuboid(size);
        Some(Self {
            mass: BodyMass::of_primitive(&shape, kg.sqrt())?,
            wrapped: shape.clone(),
            tumbling: shape.clone(),
            shape,
            kg,
            centre: Vec3::zeros(),
            radius: size.norm() / 2.0,
            half_thickness: size.min() / 2.0,
        })
    }

    pub(crate) fn new(piece: &Piece, scale: &Vec3, shrink: f32) -> Option<Self> {
        let hulls = scaled(&piece.hulls, &(scale * shrink));
        let mass = piece.mass.scaled(scale);
        let corners = || hulls.iter().flat_map(Hull::points);
        let axes = mass.inertia().frame;
        let along_axes = Bounds::of(corners().map(|corner| axes.inverse_transform_vector(corner)))?;
        let shape = Shape::hulls(&hulls)?;
        let wrap = (hulls.len() > 1).then(|| Wrap::around(&hulls)).flatten();
        let wrapped = wrap.as_ref().and_then(|wrap| Shape::hulls(std::slice::from_ref(&wrap.hull)));
        let wrapped = wrapped.unwrap_or_else(|| shape.clone());
        Some(Self {
            tumbling: if wrap.is_some_and(|wrap| wrap.slack <= SNUG) { &wrapped } else { &shape }.clone(),
            wrapped,
            shape,
            mass: BodyMass::new(&mass.centred().with_kg(mass.kg().sqrt()))?,
            kg: mass.kg(),
            centre: mass.centre(),
            radius: corners().map(|corner| corner.norm()).fold(0.0, f32::max),
            half_thickness: along_axes.size().min() / 2.0,
        })
    }
}

fn scaled(hulls: &[Hull], scale: &Vec3) -> Vec<Hull> {
    hulls.iter().map(|hull| hull.transformed(scale, &Vec3::zeros())).collect()
}
