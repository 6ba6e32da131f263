//! All that debris holds, and what the host reads of it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use sdf_core::{Bounds, LevelId, PieceId, PropId, Vec3};
use sdf_debris::{Motion, Slot, Solver};
use sdf_physics::Shape;

use super::backlog::Backlog;
use super::fragment::{Fragment, Fragments, piece_ids};
use super::rank::Claim;
use super::shown::{BreakKey, Rewind, Shown};
use super::viewers::Viewers;
use crate::api::{CosmeticKind, DebrisStatistics, Moved, Object, PieceInfo, PieceState, Settings};
use crate::collections::digest;
use crate::state::{Change, Outbox};

#[derive(Clone)]
pub(crate) struct Debris {
    pub(super) settings: Settings,
    pub(super) tick: u64,
    /// The changes that it has heard of and not yet acted on.
    pub(super) inbox: Vec<Change>,
    pub(super) backlog: Backlog,
    pub(super) solver: Solver<Object>,
    pub(super) fragments: Fragments,
    pub(super) slots: BTreeMap<PieceId, Slot>,
    /// The pieces that count against the budget of live ones, and against that of settled ones, in no order.
    pub(super) live: Vec<Claim>,
    pub(super) settled: Vec<Claim>,
    /// The rest, which are on their way out.
    pub(super) shrinking: BTreeSet<Slot>,
    /// How many pass through other debris.
    pub(super) alone: usize,
    /// Those that have just stopped doing so, each with the tick by which it must be out of the others.
    pub(super) getting_out: BTreeMap<Slot, u64>,
    /// Whether any has come loose since the last step.
    pub(super) has_newcomers: bool,
    pub(super) viewers: Viewers,
    /// The digest of each level shape's def, which tells whether a rollback has put another shape under the same id.
    pub(super) level: BTreeMap<LevelId, u64>,
    pub(super) shown: BTreeMap<BreakKey, Shown>,
    pub(super) rewind: Option<Rewind>,
    /// Counts the sets of pieces that were made together.
    pub(super) groups: u32,
    pub(super) statistics: DebrisStatistics,
}

impl Debris {
    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            solver: Solver::new(&settings.gravity, settings.step()),
            settings,
            tick: 0,
            inbox: Vec::new(),
            backlog: Backlog::default(),
            fragments: Fragments::default(),
            slots: BTreeMap::new(),
            live: Vec::new(),
            settled: Vec::new(),
            shrinking: BTreeSet::new(),
            alone: 0,
            getting_out: BTreeMap::new(),
            has_newcomers: false,
            viewers: Viewers::default(),
            level: BTreeMap::new(),
            shown: BTreeMap::new(),
            rewind: None,
            groups: 0,
            statistics: DebrisStatistics::default(),
        }
    }

    pub(crate) fn hash(&self) -> u64 {
        let state = |(id, &slot): (&PieceId, &Slot)| {
            let (Motion { pose, velocity, spin }, piece) = (self.solver.motion(slot), &self.fragments[slot]);
            (*id, [velocity, spin], pose, (piece.born, piece.is_settled, self.solver.is_alone(slot)))
        };
        digest(&(self.tick, Vec::from_iter(self.slots.iter().map(state))))
    }

    pub(crate) fn viewers(&self) -> &[Vec3] {
        &self.viewers.0
    }

    /// How many pieces are loose.
    pub(crate) fn count(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn has(&self, piece: PieceId) -> bool {
        self.slots.contains_key(&piece)
    }

    /// The loose pieces of these props, in the order of their ids.
    pub(crate) fn pieces_of(&self, props: RangeInclusive<PropId>) -> impl Iterator<Item = PieceInfo> + '_ {
        self.slots.range(piece_ids(props)).map(|(_, &slot)| self.info(slot))
    }

    /// The pieces that reach into `bounds`, each with its shape.
    pub(crate) fn shapes_near(&self, bounds: &Bounds) -> impl Iterator<Item = (PieceInfo, &Shape)> {
        self.solver
            .near(bounds)
            .into_iter()
            .map(|slot| (self.info(slot), &self.fragments[slot].prototype().shape))
    }

    fn info(&self, slot: Slot) -> PieceInfo {
        let (piece, Motion { pose, velocity, .. }) = (&self.fragments[slot], self.solver.motion(slot));
        PieceInfo {
            id: piece.id,
            source: piece.description.source,
            scale: piece.description.scale * piece.size(self.tick),
            pose,
            velocity,
            mass: piece.prototype().kg,
            state: if piece.is_settled { PieceState::Settled } else { PieceState::Moving },
            carrier: Object::Piece(piece.id),
            offset: Vec3::zeros(),
        }
    }

    /// The latest move of each piece that has moved since the last call.
    pub(crate) fn take_moves(&mut self) -> Vec<Moved> {
        let mut moves = Vec::with_capacity(self.solver.move_count());
        self.solver.take_moves(|slot, previous, current| {
            moves.push(Moved { object: Object::Piece(self.fragments[slot].id), previous, current });
        });
        moves
    }

    pub(super) fn announce(&self, piece: PieceId, kind: CosmeticKind, outbox: &mut Outbox) {
        outbox.post_cosmetic(self.tick, (piece.prop, piece.life), piece.index, kind);
    }

    /// The last tick of the piece's lifetime and the timeout after it.
    pub(super) fn due(&self, piece: &Fragment) -> u64 {
        piece.born
            + self.settings.ticks(piece.profile().debris_lifetime + piece.profile().debris_settle_timeout)
    }
}
