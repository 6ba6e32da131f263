//! The collision shapes and masses of an asset at one scale. They are built at spawn, never at a break.

use std::sync::Arc;

use sdf_core::{AssetId, Bounds, DestructionMode, MAX_COORDINATE, PhysicsStatus, Profile, Rules, Vec3};
use sdf_fracture::{Asset, Collision};
use sdf_physics::{BodyMass, Shape, spans_enough};

use super::piece::{PiecePrototype, scaled_hulls};
use crate::collections::digest;
use crate::structure::Graph;

/// Pieces collide slightly small, so that neighbours do not start out touching and pop apart.
const PIECE_SHRINK: f32 = 0.98;

/// How a prop comes apart.
pub(crate) enum Kind {
    /// Into its baked pieces, once its health is gone.
    Plain,
    /// Into shards, which each hit cracks out of a pane.
    Glass,
    /// Bond by bond, with what is left carrying its own weight.
    Structure(Arc<Graph>),
}

/// An asset at one scale, ready to simulate.
pub(crate) struct Prototype {
    pub(crate) id: AssetId,
    pub(crate) asset: Asset,
    pub(crate) rules: Arc<Rules>,
    pub(crate) kind: Kind,
    pub(crate) scale: Vec3,
    /// The box round the intact mesh, in the prop's space; `None` if there is no mesh.
    pub(crate) bounds: Option<Bounds>,
    /// The centre of mass, in the prop's space.
    pub(crate) centre: Vec3,
    pub(crate) kg: f32,
    /// What collides while it is whole.
    pub(crate) shape: Option<Shape>,
    /// The mass to simulate with, or why the asset cannot simulate.
    pub(crate) mass: Result<BodyMass, PhysicsStatus>,
    /// Those of the first level, and then those of the second.
    pub(crate) pieces: Vec<Arc<PiecePrototype>>,
}

impl Prototype {
    /// `None` if the scale makes a part of it too small or too large to simulate.
    pub(super) fn new(id: AssetId, asset: &Asset, rules: &Arc<Rules>, scale: &Vec3) -> Option<Self> {
        let points = Vec::from_iter(
            asset.intact.positions.iter().map(|&point| scale.component_mul(&Vec3::from(point))),
        );
        if points.iter().any(|point| point.amax() > MAX_COORDINATE) {
            return None;
        }
        let bounds = Bounds::of(points.iter().copied());
        let mass = asset.mass.scaled(scale);
        let (shape, body_mass) = match convex_shape(asset, scale, bounds) {
            Ok(hulls) => (Some(hulls), BodyMass::new(&mass).ok_or(PhysicsStatus::RefusedByPhysicsEngine)),
            // It still blocks and can be hit, by its triangles, but only hulls can simulate.
            Err(refusal) => (Shape::triangles(&points, &asset.intact.triangles), Err(refusal)),
        };
        let kind = if rules.profile().structure {
            Kind::Structure(Arc::new(Graph::new(asset, scale)))
        } else if rules.profile().destruction_mode == DestructionMode::Glass && !asset.panes.is_empty() {
            Kind::Glass
        } else {
            Kind::Plain
        };
        // Glass and its frame must leave no gap for a ray.
        let shrink = if asset.panes.is_empty() { PIECE_SHRINK } else { 1.0 };
        let pieces = asset.all_pieces().map(|piece| PiecePrototype::new(piece, scale, shrink).map(Arc::new));
        let weightless_centre = bounds.map_or_else(Vec3::zeros, |bounds| bounds.centre());
        Some(Self {
            id,
            asset: asset.clone(),
            rules: rules.clone(),
            kind,
            scale: *scale,
            bounds,
            centre: if mass.kg() > 0.0 { mass.centre() } else { weightless_centre },
            kg: mass.kg(),
            shape,
            mass: body_mass,
            pieces: pieces.collect::<Option<_>>()?,
        })
    }

    pub(crate) fn profile(&self) -> &Profile {
        self.rules.profile()
    }

    pub(crate) fn is_structure(&self) -> bool {
        matches!(self.kind, Kind::Structure(_))
    }

    /// Whether it is glass with several panes, or a frame.
    pub(crate) fn is_window(&self) -> bool {
        matches!(self.kind, Kind::Glass) && self.asset.pieces.len() > 1
    }

    /// A digest of all that gives its pieces their numbers. Saves store it, so it must never change.
    pub(crate) fn geometry_digest(&self) -> u64 {
        let glass = matches!(self.kind, Kind::Glass);
        digest(&(self.asset.fingerprint(), self.scale, glass, self.is_structure()))
    }

    /// The pieces that a first break makes.
    pub(crate) fn first_level(&self) -> &[Arc<PiecePrototype>] {
        &self.pieces[..self.asset.pieces.len()]
    }

    /// Some of its pieces as one shape. `None` if there are none, or it has no such piece.
    pub(crate) fn shape_of(&self, pieces: &[u32]) -> Option<Shape> {
        let part =
            |&index: &u32| self.pieces.get(index as usize).map(|part| (index, part.centre, &part.shape));
        Shape::of_parts(pieces.iter().map(part).collect::<Option<Vec<_>>>()?)
    }
}

/// The asset's hulls as one shape, or why it has none that can simulate.
fn convex_shape(asset: &Asset, scale: &Vec3, bounds: Option<Bounds>) -> Result<Shape, PhysicsStatus> {
    let bounds = bounds.ok_or(PhysicsStatus::RefusedNoIntact)?;
    let Collision::Hulls(hulls) = &asset.collision else {
        return Err(PhysicsStatus::RefusedComplexAsSimple);
    };
    let hulls = scaled_hulls(hulls, scale);
    if !spans_enough(&hulls, &bounds) {
        return Err(PhysicsStatus::RefusedNoSimpleCollision);
    }
    Shape::hulls(&hulls).ok_or(PhysicsStatus::RefusedNoSimpleCollision)
}
