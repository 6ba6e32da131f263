//! The debris world: loose pieces, the level, and mirrors of the gameplay bodies near them.
//!
//! It only reads gameplay, so things push debris and debris pushes nothing back.

mod launch;
mod mirrors;
mod pieces;
mod settling;
mod squeeze;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use sdf_core::{AssetId, Bounds, CosmeticEvent, CosmeticKind, LevelId, PieceId, Pose, Profile, Removal};
use sdf_physics::{BodyState, Handle, Role, Space, Surface};
use serde::Serialize;

use crate::catalog::{Form, PieceForm};
use crate::gameplay::{Change, Gameplay, Journal};
use crate::ledger::{Ledger, digest};
use crate::outbox::Outbox;
use crate::{DebrisMode, Object, Settings};

/// Seconds between looks at what has come to rest. Freezing in batches keeps Rapier's rescans rare.
const SWEEP_INTERVAL: f32 = 0.25;

#[derive(Clone)]
pub(crate) struct Debris {
    settings: Settings,
    tick: u64,
    space: Space<Object>,
    pub(crate) pieces: Ledger<PieceId, Fragment>,
    /// The pieces that are not frozen.
    live: BTreeSet<PieceId>,
    /// Pieces that still ignore their siblings, with the tick at which that ends.
    young: VecDeque<(u64, PieceId)>,
    /// Each frozen piece, after each thing that holds it up.
    holds: BTreeSet<(Object, PieceId)>,
    level: BTreeMap<LevelId, Vec<Handle>>,
    mirrors: BTreeMap<Object, Handle>,
    easing: Vec<squeeze::Easing>,
    /// Breaks shown in this tick, and in all.
    presentations_this_tick: u32,
    presentations: u32,
}

/// A loose piece. The fields that are serialized are the ones hashed.
#[derive(Clone, Serialize)]
pub(crate) struct Fragment {
    pub(crate) state: BodyState,
    pub(crate) settled: bool,
    born: u64,
    /// Its pose at the last sweep.
    checkpoint: Pose,
    /// What holds it up while it is frozen.
    holders: Vec<Object>,
    /// Every gameplay body in this box has a mirror.
    #[serde(skip)]
    watched: Bounds,
    #[serde(skip)]
    form: Arc<Form>,
    #[serde(skip)]
    index: usize,
    #[serde(skip)]
    handle: Handle,
}

impl Fragment {
    pub(crate) fn form(&self) -> &PieceForm {
        &self.form.pieces[self.index]
    }

    pub(crate) fn asset(&self) -> AssetId {
        self.form.id
    }

    fn children(&self) -> Range<u32> {
        self.form.asset.piece(self.index as u32).map_or(0..0, |piece| piece.children.clone())
    }

    fn profile(&self) -> &Profile {
        self.form.rules.profile()
    }
}

impl Debris {
    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            space: Space::new(Role::Debris, &settings.gravity, settings.step()),
            settings,
            tick: 0,
            pieces: Ledger::default(),
            live: BTreeSet::new(),
            young: VecDeque::new(),
            holds: BTreeSet::new(),
            level: BTreeMap::new(),
            mirrors: BTreeMap::new(),
            easing: Vec::new(),
            presentations_this_tick: 0,
            presentations: 0,
        }
    }

    pub(crate) fn hash(&self) -> u64 {
        digest(&(self.tick, self.pieces.hash()))
    }

    /// Takes in the changes that gameplay has just applied.
    pub(crate) fn observe(&mut self, gameplay: &Gameplay, journal: &mut Journal) {
        let Journal { changes, rebuilt, outbox, .. } = journal;
        if self.settings.debris == DebrisMode::Off {
            changes.clear();
        }
        for object in rebuilt.drain(..) {
            self.refresh_mirror(object, gameplay, outbox);
        }
        for change in changes.drain(..) {
            match change {
                Change::Broke(id, plan) => self.present(id, &plan, gameplay, outbox),
                Change::Reset(id) | Change::Despawned(id) => self.clear(id, outbox),
                Change::LevelAdded(id, _) if self.settings.debris == DebrisMode::Simulated => {
                    let scenery = &gameplay.level[id];
                    // No friction of its own, so that each piece's profile decides.
                    let tiles = self.space.add_scenery(
                        Object::Level(id),
                        &scenery.shape,
                        &scenery.pose,
                        Surface::default(),
                    );
                    self.level.insert(id, tiles);
                }
                Change::LevelRemoved(id) => {
                    self.level.remove(&id).into_iter().flatten().for_each(|tile| self.space.remove(tile));
                    self.thaw_what_rests_on(Object::Level(id), outbox);
                }
                _ => {}
            }
        }
    }

    /// One tick, after gameplay's bodies have moved.
    pub(crate) fn step(&mut self, gameplay: &Gameplay, journal: &mut Journal) {
        let outbox = &mut journal.outbox;
        if self.pieces.len() > 0 || !self.mirrors.is_empty() {
            self.move_mirrors(gameplay, &journal.stirred, outbox);
            self.end_youth();
            self.ease_out();
        }
        self.space.step();
        self.follow_pieces(gameplay, outbox);
        let busy = !self.live.is_empty() || !self.mirrors.is_empty();
        if busy && self.tick.is_multiple_of(self.settings.ticks(SWEEP_INTERVAL)) {
            self.settle(outbox);
            self.review_mirrors(gameplay);
            self.keep_to_budgets(outbox);
        }
    }

    pub(crate) fn end_tick(&mut self) {
        self.tick += 1;
        self.presentations_this_tick = 0;
    }

    fn announce(&self, kind: CosmeticKind, outbox: &mut Outbox) {
        outbox.cosmetic.push(CosmeticEvent { tick: self.tick, kind });
    }

    /// Past a budget, live pieces go if they are overdue to settle, then by age; frozen ones go by age.
    fn keep_to_budgets(&mut self, outbox: &mut Outbox) {
        let budgets = self.settings.budgets.clone();
        let frozen_excess =
            (self.pieces.len() - self.live.len()).saturating_sub(budgets.settled_pieces as usize);
        if frozen_excess > 0 {
            let frozen = self.pieces.range(..).filter(|(_, piece)| piece.settled);
            let order = frozen.map(|(id, piece)| (false, piece.born, id)).collect();
            self.evict(order, frozen_excess, outbox);
        }
        let live_excess = self.live.len().saturating_sub(budgets.live_pieces as usize);
        if live_excess > 0 {
            let rank = |&id: &PieceId| (!self.is_overdue(&self.pieces[id]), self.pieces[id].born, id);
            let order = self.live.iter().map(rank).collect();
            self.evict(order, live_excess, outbox);
        }
    }

    /// Whether the piece is past its lifetime and the timeout after it.
    fn is_overdue(&self, piece: &Fragment) -> bool {
        let allowed = piece.profile().debris_lifetime + piece.profile().debris_settle_timeout;
        self.tick - piece.born > self.settings.ticks(allowed)
    }

    fn evict(&mut self, mut order: Vec<(bool, u64, PieceId)>, count: usize, outbox: &mut Outbox) {
        order.sort_unstable();
        self.remove(&Vec::from_iter(order[..count].iter().map(|&(.., id)| id)), Removal::Evicted, outbox);
    }
}
