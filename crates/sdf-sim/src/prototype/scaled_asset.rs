//! An asset at one scale. It holds a few numbers, and shares its geometry with every other scale.

use std::sync::{Arc, OnceLock};

use sdf_core::{AssetId, Bounds, DestructionMode, MAX_COORDINATE, PhysicsStatus, Profile, Rules, Vec3};
use sdf_fracture::Asset;
use sdf_physics::{BodyMass, Shape};

use super::model::Model;
use super::piece::PiecePrototype;
use super::pieces::Pieces;
use crate::collections::digest;
use crate::structure::{Graph, JointCache};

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
    pub(crate) pieces: Pieces,
    pub(crate) joints: JointCache,
    /// The shape of each of a structure's clusters while all its pieces stand.
    clusters: Box<[OnceLock<Option<Shape>>]>,
}

impl Prototype {
    /// `None` if the scale takes a part of it out of the world.
    pub(super) fn new(
        id: AssetId,
        asset: &Asset,
        model: &Arc<Model>,
        rules: &Arc<Rules>,
        scale: &Vec3,
    ) -> Option<Self> {
        // A mirror swaps the two corners.
        let scaled =
            |bounds: Bounds| Bounds::of([bounds.min, bounds.max].map(|corner| corner.component_mul(scale)));
        let bounds = model.bounds.and_then(scaled);
        if bounds.is_some_and(|bounds| bounds.min.amax().max(bounds.max.amax()) > MAX_COORDINATE) {
            return None;
        }
        let mass = asset.mass.scaled(scale);
        let body_mass = match model.refusal {
            Some(refusal) => Err(refusal),
            None => BodyMass::new(&mass).ok_or(PhysicsStatus::RefusedByPhysicsEngine),
        };
        let kind = if rules.profile().structure {
            Kind::Structure(Arc::new(Graph::new(asset, scale)))
        } else if rules.profile().destruction_mode == DestructionMode::Glass && !asset.panes.is_empty() {
            Kind::Glass
        } else {
            Kind::Plain
        };
        let weightless_centre = bounds.map_or_else(Vec3::zeros, |bounds| bounds.centre());
        let (shape, clusters) = match &kind {
            Kind::Structure(graph) => (model.exact_shape(asset), graph.clusters.len()),
            Kind::Plain | Kind::Glass => (model.shape.as_ref(), 0),
        };
        Some(Self {
            id,
            asset: asset.clone(),
            rules: rules.clone(),
            kind,
            scale: *scale,
            bounds,
            centre: if mass.kg() > 0.0 { mass.centre() } else { weightless_centre },
            kg: mass.kg(),
            shape: shape.map(|shape| shape.stretched(scale)),
            mass: body_mass,
            pieces: Pieces::new(model.clone(), *scale),
            joints: JointCache::default(),
            clusters: vec![OnceLock::new(); clusters].into(),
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
    pub(crate) fn cut_digest(&self) -> u64 {
        digest(&(self.asset.fingerprint(), matches!(self.kind, Kind::Glass), self.is_structure()))
    }

    /// A digest of that and of its scale. Saves of the first format store it, so it must never change.
    pub(crate) fn geometry_digest(&self) -> u64 {
        let glass = matches!(self.kind, Kind::Glass);
        digest(&(self.asset.fingerprint(), self.scale, glass, self.is_structure()))
    }

    /// The pieces that a first break makes.
    pub(crate) fn first_level(&self) -> &[Arc<PiecePrototype>] {
        &self.pieces[..self.asset.pieces.len()]
    }

    /// The pieces of the second level that one of the first breaks into.
    pub(crate) fn children_of(&self, piece: u32) -> std::ops::Range<u32> {
        self.asset.piece(piece).map_or(0..0, |piece| piece.children.clone())
    }

    /// Whether these pieces together are large enough to stay in gameplay.
    pub(crate) fn is_rubble(&self, pieces: &[u32]) -> bool {
        // The iron frame of a crate is thrown with its planks, and would batter whatever stood on it.
        let is_fitting = |&piece: &u32| self.asset.part_of(piece).is_some_and(|part| part.first_piece > 0);
        if !matches!(self.kind, Kind::Structure(_)) && pieces.iter().all(is_fitting) {
            return false;
        }
        self.rules.si().rubble_volume.is_some_and(|least| self.volume_of(pieces) >= least)
    }

    /// In m³.
    pub(crate) fn volume_of(&self, pieces: &[u32]) -> f32 {
        pieces.iter().map(|&piece| self.pieces.volume_of(piece)).sum()
    }

    /// The shape of those `pieces` that stand in a structure's section of this index.
    pub(crate) fn standing_shape(&self, index: u32, pieces: &[u32]) -> Option<Shape> {
        let Kind::Structure(graph) = &self.kind else { return None };
        if pieces.len() == graph.centres.len() && self.shape.is_some() {
            self.shape.clone()
        } else if graph.clusters.get(index as usize).is_some_and(|cluster| cluster == pieces) {
            self.clusters[index as usize].get_or_init(|| self.shape_of(pieces)).clone()
        } else {
            self.shape_of(pieces)
        }
    }

    /// Builds now what a structure's first loss of a piece would have to.
    pub(super) fn build_clusters(&self) {
        let Kind::Structure(graph) = &self.kind else { return };
        for (index, pieces) in (0..).zip(&graph.clusters) {
            self.standing_shape(index, pieces);
        }
    }

    /// Some of its pieces as one shape. `None` if there are none, or it has no such piece.
    pub(crate) fn shape_of(&self, pieces: &[u32]) -> Option<Shape> {
        let part =
            |&index: &u32| self.pieces.get(index as usize).map(|part| (index, part.centre, &part.shape));
        Shape::of_parts(pieces.iter().map(part).collect::<Option<Vec<_>>>()?)
    }
}
