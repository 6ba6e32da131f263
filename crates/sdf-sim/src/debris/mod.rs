//! The debris world: loose pieces, the level, and mirrors of the gameplay bodies near them.
//!
//! It only reads gameplay, so things push debris and debris pushes nothing back.

mod budgets;
mod disturbance;
mod fragment;
mod impacts;
mod launch;
mod mirrors;
mod pieces;
mod rollback;
mod scatter;
mod settling;
mod shards;
mod squeeze;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use sdf_core::{LevelId, PieceId};
use sdf_physics::{Handle, Role, Space, Surface, Workers};
use tracing::info_span;

pub(crate) use fragment::{Fragment, Makeup};
pub(crate) use pieces::piece_ids;

use crate::gameplay::{Change, Gameplay, Journal, Scenery};
use crate::ledger::digest;
use crate::outbox::Outbox;
use crate::{CosmeticKind, DebrisMode, DebrisStatistics, Object, Settings};

/// Seconds between looks at what has come to rest. Freezing in batches keeps Rapier's rescans rare.
const SWEEP_INTERVAL: f32 = 0.25;

#[derive(Clone)]
pub(crate) struct Debris {
    settings: Settings,
    tick: u64,
    pub(crate) space: Space<Object>,
    pub(crate) pieces: BTreeMap<PieceId, Box<Fragment>>,
    /// The pieces that are not frozen.
    live: BTreeMap<PieceId, budgets::Claim>,
    /// Pieces that still ignore their siblings, with the tick at which that ends.
    young: VecDeque<(u64, PieceId)>,
    /// Each frozen piece, after each thing that holds it up.
    holds: BTreeSet<(Object, PieceId)>,
    /// The digest of each shape's definition, and its tiles in `space` and in `bare_level`.
    level: BTreeMap<LevelId, (u64, [Vec<Handle>; 2])>,
    shown: BTreeMap<rollback::BreakKey, rollback::Shown>,
    rewind: Option<rollback::Rewind>,
    /// The level again, alone, where a ray need not search among the pieces.
    bare_level: Space<LevelId>,
    mirrors: BTreeMap<Object, Handle>,
    easing: Vec<squeeze::Easing>,
    /// Counts the sets of pieces that were made together.
    broods: u32,
    statistics: DebrisStatistics,
}

impl Debris {
    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            space: Space::new(Role::Debris, &settings.gravity, settings.step()),
            bare_level: Space::new(Role::Replica, &settings.gravity, settings.step()),
            settings,
            tick: 0,
            pieces: BTreeMap::new(),
            live: BTreeMap::new(),
            young: VecDeque::new(),
            holds: BTreeSet::new(),
            level: BTreeMap::new(),
            shown: BTreeMap::new(),
            rewind: None,
            mirrors: BTreeMap::new(),
            easing: Vec::new(),
            broods: 0,
            statistics: DebrisStatistics::default(),
        }
    }

    pub(crate) fn hash(&self) -> u64 {
        digest(&(self.tick, &self.pieces))
    }

    /// Takes in the changes that gameplay has just applied.
    pub(crate) fn observe(&mut self, gameplay: &Gameplay, journal: &mut Journal) {
        let Journal { changes, rebuilt, outbox, .. } = journal;
        if self.settings.debris == DebrisMode::Off {
            changes.clear();
        }
        let _span = (!changes.is_empty()).then(|| info_span!("debris_spawning").entered());
        // While ticks are simulated again only breaks and resets matter. The rest is caught up with afterwards.
        let live = !self.is_ahead_of(gameplay);
        for object in rebuilt.drain(..).filter(|_| live) {
            self.refresh_mirror(object, gameplay, outbox);
        }
        for change in changes.drain(..) {
            match change {
                Change::Broke(id, plan) | Change::Crumbled(id, plan) => {
                    self.present(id, &plan, gameplay, outbox)
                }
                Change::Reset(id) => self.clear(id, gameplay.props[id].life.wrapping_sub(1), outbox),
                Change::Despawned { prop, unloaded } => {
                    self.clear(prop, u32::MAX, outbox);
                    let own = Vec::from_iter(
                        self.mirrors.keys().copied().filter(|object| object.prop() == Some(prop)),
                    );
                    if unloaded && live {
                        self.freeze_what_lies_on(
                            &Vec::from_iter(own.iter().map(|object| self.mirrors[object])),
                            outbox,
                        );
                    }
                    own.into_iter().for_each(|object| self.drop_mirror(object));
                }
                Change::Swept(probe, hit) if live => self.disturb(&probe, &hit, outbox),
                Change::LevelAdded(id, _) if live => self.add_level(id, gameplay),
                Change::LevelRemoved { level, unloaded } if live => {
                    self.remove_level(level, unloaded, outbox)
                }
                _ => {}
            }
        }
        self.keep_to_budgets(outbox);
    }

    fn add_level(&mut self, id: LevelId, gameplay: &Gameplay) {
        let scenery = &gameplay.level[id];
        if self.settings.debris == DebrisMode::Simulated {
            // No friction of its own, so that each piece's profile decides.
            let Scenery { shape, pose, layers, .. } = scenery;
            let tiles = [
                self.space.add_static(Object::Level(id), shape, pose, Surface::default(), *layers),
                self.bare_level.add_static(id, shape, pose, Surface::default(), *layers),
            ];
            let replaced = self.level.insert(id, (scenery.def_digest, tiles));
            replaced.into_iter().for_each(|(_, tiles)| self.remove_tiles(tiles));
        }
    }

    fn remove_level(&mut self, id: LevelId, unloaded: bool, outbox: &mut Outbox) {
        let (_, tiles) = self.level.remove(&id).unwrap_or_default();
        if unloaded {
            self.freeze_what_lies_on(&tiles[0], outbox);
        } else {
            self.thaw_what_rests_on(Object::Level(id), outbox);
        }
        self.remove_tiles(tiles);
    }

    fn remove_tiles(&mut self, [solid, bare]: [Vec<Handle>; 2]) {
        solid.into_iter().for_each(|tile| self.space.remove(tile));
        bare.into_iter().for_each(|tile| self.bare_level.remove(tile));
    }

    /// Whether a tick in which no gameplay body moves has nothing to do here.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.live.is_empty()
            && self.mirrors.is_empty()
            && self.young.is_empty()
            && self.easing.is_empty()
            && self.rewind.is_none()
            && self.space.is_at_rest()
    }

    /// One tick, after gameplay's bodies have moved.
    pub(crate) fn step(&mut self, gameplay: &Gameplay, journal: &mut Journal, workers: &Workers) {
        let Journal { outbox, effects, moved, .. } = journal;
        if !self.pieces.is_empty() || !self.mirrors.is_empty() {
            let _span = info_span!("debris_mirrors").entered();
            self.move_mirrors(gameplay, moved, outbox);
        }
        self.end_youth();
        self.ease_out();
        info_span!("debris_physics").in_scope(|| self.space.step(workers));
        let _span = info_span!("debris_following").entered();
        self.report_impacts(gameplay, effects, outbox);
        self.follow_pieces(gameplay, outbox);
        let busy = !self.live.is_empty() || !self.mirrors.is_empty();
        if busy && self.tick.is_multiple_of(self.settings.ticks(SWEEP_INTERVAL)) {
            self.settle(outbox);
            self.review_mirrors(gameplay);
        }
        self.keep_to_budgets(outbox);
    }

    /// The tick that it simulates next. On a client it keeps its own time.
    pub(crate) fn tick(&self) -> u64 {
        self.tick
    }

    /// `tick` is the one that gameplay will simulate next.
    pub(crate) fn end_tick(&mut self, tick: u64) {
        self.tick = self.tick.max(tick);
        self.statistics.presentations_this_tick = 0;
    }

    fn announce(&self, piece: PieceId, kind: CosmeticKind, outbox: &mut Outbox) {
        outbox.post_cosmetic(self.tick, (piece.prop, piece.life), piece.index, kind);
    }

    /// The last tick of the piece's lifetime and the timeout after it.
    fn due(&self, piece: &Fragment) -> u64 {
        piece.born
            + self.settings.ticks(piece.profile().debris_lifetime + piece.profile().debris_settle_timeout)
    }

    fn is_overdue(&self, piece: &Fragment) -> bool {
        self.tick > self.due(piece)
    }

    fn piece_mut(&mut self, id: PieceId) -> &mut Fragment {
        self.pieces.get_mut(&id).expect("the piece is loose")
    }
}
