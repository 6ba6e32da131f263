//! What an asset's props share whatever their scales. It is built when the asset is added.

use std::sync::{Arc, OnceLock};

use sdf_core::{Bounds, PhysicsStatus, Vec3};
use sdf_fracture::{Asset, Collision};
use sdf_physics::{ScalableShape, spans_enough};

use super::piece::PieceModel;

/// Pieces collide slightly small in gameplay, so that neighbouring chunks do not start out touching and pop apart.
const PIECE_SHRINK: f32 = 0.98;
/// A mesh fills a hull if their volumes differ by no more than this share. A loophole in a wall takes more.
const SAME_VOLUME: f64 = 0.001;

pub(super) struct Model {
    /// The box round the intact mesh; `None` if there is no mesh.
    pub(super) bounds: Option<Bounds>,
    /// What collides while it is whole.
    pub(super) shape: Option<Arc<ScalableShape>>,
    /// Why that cannot simulate, if it cannot.
    pub(super) refusal: Option<PhysicsStatus>,
    /// Those of the first level, and then those of the second.
    pub(super) pieces: Vec<PieceModel>,
    triangles: OnceLock<Option<Arc<ScalableShape>>>,
}

impl Model {
    /// `None` if a piece has a hull that has collapsed.
    pub(super) fn new(asset: &Asset) -> Option<Self> {
        let bounds = asset.intact.bounds();
        let (shape, refusal) = match convex_shape(asset, bounds) {
            Ok(hulls) => (Some(hulls), None),
            // It still blocks and can be hit, by its triangles, but only hulls can simulate.
            Err(refusal) => (ScalableShape::triangles(&asset.intact), Some(refusal)),
        };
        // Glass and its frame must leave no gap for a ray.
        let shrink = if asset.panes.is_empty() { PIECE_SHRINK } else { 1.0 };
        let pieces = asset.all_pieces().map(|piece| PieceModel::new(piece, shrink)).collect::<Option<_>>()?;
        Some(Self { bounds, shape: shape.map(Arc::new), refusal, pieces, triangles: OnceLock::new() })
    }

    /// The intact mesh of its `asset` as a shape. Several hulls will not do, as they may close a doorway.
    pub(super) fn exact_shape(&self, asset: &Asset) -> Option<&Arc<ScalableShape>> {
        if self.refusal.is_some() || fills_its_hull(asset) {
            return self.shape.as_ref();
        }
        self.triangles.get_or_init(|| ScalableShape::triangles(&asset.intact).map(Arc::new)).as_ref()
    }
}

/// Whether it collides as one hull, and its mesh is that very solid, as a plain wall or slab is.
fn fills_its_hull(asset: &Asset) -> bool {
    let (Collision::Hulls(hulls), mesh) = (&asset.collision, &asset.intact) else { return false };
    let [hull] = &hulls[..] else { return false };
    let solid = hull.mass(1.0);
    let cone = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| Vec3::from(mesh.positions[corner as usize]) - solid.centre());
        f64::from(a.dot(&b.cross(&c))) / 6.0
    };
    (mesh.triangles.iter().map(cone).sum::<f64>() / f64::from(solid.kg()) - 1.0).abs() <= SAME_VOLUME
}

/// The asset's hulls as one shape, or why it has none that can simulate.
fn convex_shape(asset: &Asset, bounds: Option<Bounds>) -> Result<ScalableShape, PhysicsStatus> {
    let bounds = bounds.ok_or(PhysicsStatus::RefusedNoIntact)?;
    let Collision::Hulls(hulls) = &asset.collision else {
        return Err(PhysicsStatus::RefusedComplexAsSimple);
    };
    let shape = spans_enough(hulls, &bounds).then(|| ScalableShape::hulls(hulls.clone())).flatten();
    Ok(shape.ok_or(PhysicsStatus::RefusedNoSimpleCollision)?.seen_as(&asset.intact))
}
