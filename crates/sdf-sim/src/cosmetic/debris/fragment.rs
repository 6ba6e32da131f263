//! What is known of a loose piece, besides what the solver has.

use std::ops::{Index, IndexMut, Range, RangeInclusive};
use std::sync::Arc;

use sdf_core::{Hit, Layers, PieceId, Profile, PropId, Vec3};
use sdf_debris::{Material, Slot};

use super::rank::Rank;
use super::shown::BreakKey;
use crate::api::{PieceSource, Removal};
use crate::prototype::{PiecePrototype, Prototype};

/// The ids that the pieces of these props can have.
pub(super) fn piece_ids(props: RangeInclusive<PropId>) -> RangeInclusive<PieceId> {
    let (first, last) = props.into_inner();
    PieceId { prop: first, life: 0, index: 0 }..=PieceId { prop: last, life: u32::MAX, index: u32::MAX }
}

/// What the pieces of one break share.
pub(super) struct Origin {
    /// Of the asset whose profile they follow.
    pub(super) owner: Arc<Prototype>,
    pub(super) layers: Layers,
    /// The hit that made them.
    pub(super) cause: Hit,
    pub(super) key: BreakKey,
}

/// What a piece is, which never changes.
#[derive(Clone)]
pub(super) struct PieceDescription {
    pub(super) source: PieceSource,
    pub(super) scale: Vec3,
    pub(super) prototype: Arc<PiecePrototype>,
    pub(super) origin: Arc<Origin>,
}

/// A piece's last moments.
#[derive(Clone, Copy)]
pub(super) struct Shrinking {
    /// The ticks at which it has its full size, and none.
    pub(super) start: u64,
    pub(super) end: u64,
    pub(super) reason: Removal,
}

/// A loose piece.
#[derive(Clone)]
pub(super) struct Fragment {
    pub(super) id: PieceId,
    pub(super) description: PieceDescription,
    pub(super) born: u64,
    pub(super) rank: Rank,
    /// Whether it is frozen.
    pub(super) is_settled: bool,
    /// Where its claim is, among those of the live pieces or the settled ones. One that shrinks has none.
    pub(super) place: usize,
    pub(super) shrinking: Option<Shrinking>,
    /// Whether it has ever had to pass through other debris.
    pub(super) was_alone: bool,
    /// The sounds and the effects that its impacts have had.
    pub(super) impacts: [u32; 2],
}

impl Fragment {
    pub(super) fn prototype(&self) -> &PiecePrototype {
        &self.description.prototype
    }

    pub(super) fn owner(&self) -> &Prototype {
        &self.description.origin.owner
    }

    pub(super) fn profile(&self) -> &Profile {
        self.owner().profile()
    }

    pub(super) fn layers(&self) -> Layers {
        self.description.origin.layers
    }

    pub(super) fn children(&self) -> Range<u32> {
        let PieceSource::Baked { index, .. } = self.description.source else { return 0..0 };
        // A chip is only a copy of its piece.
        if index == self.id.index { self.owner().children_of(index) } else { 0..0 }
    }

    /// What it is made of, if its prop has parts of several materials.
    pub(super) fn part_material(&self) -> Option<&str> {
        let PieceSource::Baked { asset, index } = self.description.source else { return None };
        let source = Some(self.owner()).filter(|owner| owner.id == asset)?;
        source.asset.part_of(index).map(|part| &*part.material)
    }

    pub(super) fn material(&self) -> Material {
        let (profile, glass) = (self.profile(), &self.profile().glass_settings);
        match self.description.source {
            PieceSource::Shard(_) => Material {
                friction: glass.shard_friction,
                restitution: glass.shard_restitution,
                linear_damping: glass.shard_linear_damping,
                angular_damping: glass.shard_angular_damping,
            },
            _ => Material {
                friction: profile.geometry_collection_friction,
                restitution: profile.geometry_collection_restitution,
                linear_damping: profile.geometry_collection_linear_damping,
                angular_damping: profile.geometry_collection_angular_damping,
            },
        }
    }

    /// Whether it is frozen after its lifetime, and not removed.
    pub(super) fn is_kept(&self) -> bool {
        let is_shard = matches!(self.description.source, PieceSource::Shard(_));
        !self.profile().remove_debris_after_lifetime
            && (self.profile().glass_settings.keep_shards || !is_shard)
    }

    /// Whether attacks, moving bodies and queries notice it.
    pub(super) fn is_tangible(&self) -> bool {
        self.shrinking.is_none() && (!self.is_settled || !self.profile().disable_collision_after_settling)
    }

    /// The share of its full size that it has at a tick.
    pub(super) fn size(&self, tick: u64) -> f32 {
        self.shrinking.map_or(1.0, |Shrinking { start, end, .. }| {
            end.saturating_sub(tick) as f32 / (end - start) as f32
        })
    }
}

/// By the solver's slot.
#[derive(Clone, Default)]
pub(super) struct Fragments(Vec<Option<Fragment>>);

impl Fragments {
    pub(super) fn insert(&mut self, slot: Slot, piece: Fragment) {
        if self.0.len() <= slot.index() {
            self.0.resize_with(slot.index() + 1, || None);
        }
        self.0[slot.index()] = Some(piece);
    }

    pub(super) fn take(&mut self, slot: Slot) -> Fragment {
        self.0[slot.index()].take().expect("a piece is removed once")
    }
}

impl Index<Slot> for Fragments {
    type Output = Fragment;

    fn index(&self, slot: Slot) -> &Fragment {
        self.0[slot.index()].as_ref().expect("the solver has the same pieces")
    }
}

impl IndexMut<Slot> for Fragments {
    fn index_mut(&mut self, slot: Slot) -> &mut Fragment {
        self.0[slot.index()].as_mut().expect("the solver has the same pieces")
    }
}
