//! One loose piece.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use sdf_core::{Bounds, Hit, Layers, PieceId, Pose, Profile, PropId, Vec3};
use sdf_physics::{BodyState, CollisionFilter, Handle, Shape, Surface};
use serde::Serialize;

use super::rank::Rank;
use super::shown::BreakKey;
use crate::api::{Object, PieceSource};
use crate::prototype::{PiecePrototype, Prototype};

/// The ids that the pieces of these props can have.
pub(crate) fn piece_ids(props: RangeInclusive<PropId>) -> RangeInclusive<PieceId> {
    let (first, last) = props.into_inner();
    PieceId { prop: first, life: 0, index: 0 }..=PieceId { prop: last, life: u32::MAX, index: u32::MAX }
}

/// What a piece is, which never changes.
#[derive(Clone)]
pub(crate) struct PieceDescription {
    pub(crate) source: PieceSource,
    pub(crate) scale: Vec3,
    pub(crate) prototype: Arc<PiecePrototype>,
    /// Of the asset whose profile it follows.
    pub(super) owner: Arc<Prototype>,
    pub(super) layers: Layers,
    /// The hit that made it.
    pub(super) cause: Arc<Hit>,
    pub(super) key: BreakKey,
}

impl PieceDescription {
    pub(super) fn surface(&self) -> Surface {
        let (profile, glass) = (self.owner.profile(), &self.owner.profile().glass_settings);
        let [friction, restitution, linear_damping, angular_damping] = match self.source {
            PieceSource::Shard(_) => [
                glass.shard_friction,
                glass.shard_restitution,
                glass.shard_linear_damping,
                glass.shard_angular_damping,
            ],
            _ => [
                profile.geometry_collection_friction,
                profile.geometry_collection_restitution,
                profile.geometry_collection_linear_damping,
                profile.geometry_collection_angular_damping,
            ],
        };
        Surface { friction, restitution, linear_damping, angular_damping }
    }

    /// Whether it is frozen after its lifetime, and not removed.
    pub(super) fn is_kept(&self) -> bool {
        let profile = self.owner.profile();
        !profile.remove_debris_after_lifetime
            && (profile.glass_settings.keep_shards || !matches!(self.source, PieceSource::Shard(_)))
    }
}

/// A loose piece. The fields that are serialized are the ones hashed.
#[derive(Clone, Serialize)]
pub(crate) struct Fragment {
    pub(crate) state: BodyState,
    pub(crate) settled: bool,
    pub(super) born: u64,
    /// Whether it came loose past the budget, and so collides with no other debris.
    pub(super) ignores_debris: bool,
    #[serde(skip)]
    pub(super) rank: Rank,
    /// Its pose at the last sweep.
    pub(super) checkpoint: Pose,
    /// What holds it up while it is frozen.
    pub(super) holders: Vec<Object>,
    /// Every gameplay body in this box has a proxy.
    #[serde(skip)]
    pub(super) watched: Bounds,
    /// The sounds and the effects that its impacts have had.
    #[serde(skip)]
    pub(super) impacts: [u32; 2],
    #[serde(skip)]
    pub(crate) description: PieceDescription,
    #[serde(skip)]
    pub(super) handle: Handle,
}

impl Fragment {
    pub(crate) fn prototype(&self) -> &PiecePrototype {
        &self.description.prototype
    }

    /// What the solver has of it.
    pub(super) fn solid(&self) -> &Shape {
        if self.ignores_debris { &self.prototype().wrapped } else { &self.prototype().tumbling }
    }

    pub(super) fn filter(&self) -> CollisionFilter {
        if self.ignores_debris { CollisionFilter::NoDebris } else { CollisionFilter::AllDebris }
    }

    pub(super) fn children(&self) -> Range<u32> {
        let PieceSource::Baked { index, .. } = self.description.source else { return 0..0 };
        self.description.owner.asset.piece(index).map_or(0..0, |piece| piece.children.clone())
    }

    pub(super) fn profile(&self) -> &Profile {
        self.description.owner.profile()
    }

    /// Whether attacks, moving bodies and queries notice it.
    pub(super) fn is_tangible(&self) -> bool {
        !self.settled || !self.profile().disable_collision_after_settling
    }
}
