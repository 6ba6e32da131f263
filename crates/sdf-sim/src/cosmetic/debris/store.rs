//! All that the debris world holds.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use sdf_core::{LevelId, PieceId};
use sdf_physics::{Handle, Role, Space};

use super::fragment::Fragment;
use super::rank::Claim;
use super::shown::{BreakKey, Rewind, Shown};
use crate::api::{CosmeticKind, DebrisStatistics, Object, Settings};
use crate::collections::digest;
use crate::state::{Change, Outbox};

/// One level shape, as debris has it.
#[derive(Clone, Default)]
pub(super) struct LevelTiles {
    /// Tells whether a rollback has put another shape under the same id.
    pub(super) def_digest: u64,
    pub(super) in_space: Vec<Handle>,
    pub(super) in_bare_level: Vec<Handle>,
}

/// A piece on its way out of a proxy.
#[derive(Clone)]
pub(super) struct Easing {
    pub(super) proxy: Object,
    pub(super) piece: PieceId,
    pub(super) until: u64,
}

#[derive(Clone)]
pub(crate) struct Debris {
    pub(super) settings: Settings,
    pub(super) tick: u64,
    /// The changes that it has heard of and not yet acted on.
    pub(super) inbox: Vec<Change>,
    pub(crate) space: Space<Object>,
    pub(crate) pieces: BTreeMap<PieceId, Box<Fragment>>,
    /// The pieces that are not frozen.
    pub(super) live: BTreeMap<PieceId, Claim>,
    /// Pieces that still ignore their siblings, with the tick at which that ends.
    pub(super) young: VecDeque<(u64, PieceId)>,
    /// Each frozen piece, after each thing that holds it up.
    pub(super) holds: BTreeSet<(Object, PieceId)>,
    pub(super) level: BTreeMap<LevelId, LevelTiles>,
    pub(super) shown: BTreeMap<BreakKey, Shown>,
    pub(super) rewind: Option<Rewind>,
    /// The level again, alone, where a ray need not search among the pieces.
    pub(super) bare_level: Space<LevelId>,
    pub(super) proxies: BTreeMap<Object, Handle>,
    pub(super) easing: Vec<Easing>,
    /// Counts the sets of pieces that were made together.
    pub(super) groups: u32,
    pub(super) statistics: DebrisStatistics,
}

impl Debris {
    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            space: Space::new(Role::Debris, &settings.gravity, settings.step()),
            bare_level: Space::new(Role::Replica, &settings.gravity, settings.step()),
            settings,
            tick: 0,
            inbox: Vec::new(),
            pieces: BTreeMap::new(),
            live: BTreeMap::new(),
            young: VecDeque::new(),
            holds: BTreeSet::new(),
            level: BTreeMap::new(),
            shown: BTreeMap::new(),
            rewind: None,
            proxies: BTreeMap::new(),
            easing: Vec::new(),
            groups: 0,
            statistics: DebrisStatistics::default(),
        }
    }

    pub(crate) fn hash(&self) -> u64 {
        digest(&(self.tick, &self.pieces))
    }

    pub(super) fn announce(&self, piece: PieceId, kind: CosmeticKind, outbox: &mut Outbox) {
        outbox.post_cosmetic(self.tick, (piece.prop, piece.life), piece.index, kind);
    }

    /// The last tick of the piece's lifetime and the timeout after it.
    pub(super) fn due(&self, piece: &Fragment) -> u64 {
        piece.born
            + self.settings.ticks(piece.profile().debris_lifetime + piece.profile().debris_settle_timeout)
    }

    pub(super) fn is_overdue(&self, piece: &Fragment) -> bool {
        self.tick > self.due(piece)
    }

    pub(super) fn piece_mut(&mut self, id: PieceId) -> &mut Fragment {
        self.pieces.get_mut(&id).expect("the piece is loose")
    }
}
