//! Debris waits while gameplay simulates ticks again, and is then matched up with how they came out.

use std::collections::{BTreeMap, BTreeSet};

use sdf_core::{Bounds, PieceId, Pose, PropId};

use super::Debris;
use super::piece_ids;
use crate::gameplay::{Break, Gameplay};
use crate::ledger::digest;
use crate::outbox::Outbox;
use crate::{CosmeticKind, DebrisMode, Object, Removal};

/// Names one break by what came of it, so that it is the same break even if it now falls on another tick.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BreakKey {
    prop: PropId,
    life: u32,
    outcome: u64,
}

/// A break that debris has dealt with.
#[derive(Clone)]
pub(super) struct Shown {
    /// The prop's count of occasions by then.
    occasions: u32,
    pieces: Vec<u32>,
}

/// What debris knew when gameplay was taken back.
#[derive(Clone, Default)]
pub(super) struct Rewind {
    /// The breaks that were taken back and have not happened again.
    doubtful: BTreeSet<BreakKey>,
    /// Where the things were that debris rests on or is near.
    places: BTreeMap<Object, Option<(Pose, Bounds)>>,
}

impl BreakKey {
    pub(super) fn new(prop: PropId, life: u32, plan: &Break) -> Self {
        // Shards have the same numbers wherever the pane was hit.
        Self {
            prop,
            life,
            outcome: digest(&(&plan.loose, plan.into, plan.crack.as_ref().map(|_| plan.point))),
        }
    }
}

fn place(gameplay: &Gameplay, object: Object) -> Option<(Pose, Bounds)> {
    gameplay.handle(object).map(|body| (gameplay.space.state(body).pose, gameplay.space.bounds(body)))
}

impl Debris {
    /// Whether gameplay is on a tick that debris has had already.
    pub(crate) fn is_ahead_of(&self, gameplay: &Gameplay) -> bool {
        self.rewind.is_some() && self.tick > gameplay.tick
    }

    /// Call it when `restored` takes the place of `abandoned`.
    pub(crate) fn rewind(&mut self, abandoned: &Gameplay, restored: &Gameplay) {
        let rewind = self.rewind.get_or_insert_with(|| {
            let known = self.mirrors.keys().chain(self.holds.iter().map(|(holder, _)| holder));
            Rewind {
                doubtful: BTreeSet::new(),
                places: known.map(|&object| (object, place(abandoned, object))).collect(),
            }
        });
        let happened = |key: &BreakKey, shown: &Shown| {
            restored
                .props
                .get(key.prop)
                .is_some_and(|prop| prop.life == key.life && prop.occasions >= shown.occasions)
        };
        rewind
            .doubtful
            .extend(self.shown.iter().filter(|(key, shown)| !happened(key, shown)).map(|(key, _)| *key));
        self.tick = self.tick.max(restored.tick);
    }

    /// For a world that has joined others: all its debris goes, and it takes in their level.
    pub(crate) fn start_over(&mut self, gameplay: &Gameplay, outbox: &mut Outbox) {
        if self.settings.debris == DebrisMode::Host {
            Vec::from_iter(self.shown.keys().copied()).into_iter().for_each(|key| self.undo(key, outbox));
        }
        self.remove(&Vec::from_iter(self.pieces.keys().copied()), Removal::Cleared, outbox);
        *self = Self { tick: gameplay.tick, ..Self::new(self.settings.clone()) };
        gameplay.level.range(..).for_each(|(id, _)| self.add_level(id, gameplay));
    }

    /// Notes a break, and returns whether it is new. One that it replaces is undone first, since they share ids.
    pub(super) fn is_news(
        &mut self,
        key: BreakKey,
        occasions: u32,
        pieces: Vec<u32>,
        outbox: &mut Outbox,
    ) -> bool {
        let (mut again, mut rivals) = (false, Vec::new());
        if let Some(Rewind { doubtful, .. }) = &mut self.rewind {
            again = doubtful.remove(&key);
            let of_this_life =
                doubtful.iter().filter(|other| !again && (other.prop, other.life) == (key.prop, key.life));
            rivals.extend(
                of_this_life
                    .filter(|other| self.shown[other].pieces.iter().any(|piece| pieces.contains(piece))),
            );
        }
        rivals.into_iter().for_each(|rival| self.undo(rival, outbox));
        self.shown.insert(key, Shown { occasions, pieces });
        !again
    }

    /// Forgets the breaks of a prop's lives up to `life`.
    pub(super) fn forget(&mut self, prop: PropId, life: u32) {
        let keys = BreakKey { prop, life: 0, outcome: 0 }..=BreakKey { prop, life, outcome: u64::MAX };
        for (key, _) in self.shown.extract_if(keys, |_, _| true) {
            self.rewind.iter_mut().for_each(|rewind| _ = rewind.doubtful.remove(&key));
        }
    }

    fn undo(&mut self, key: BreakKey, outbox: &mut Outbox) {
        self.rewind.iter_mut().for_each(|rewind| _ = rewind.doubtful.remove(&key));
        let handed_over = self.shown.remove(&key).filter(|_| self.settings.debris == DebrisMode::Host);
        for index in handed_over.into_iter().flat_map(|shown| shown.pieces) {
            let piece = PieceId { prop: key.prop, life: key.life, index };
            self.announce(piece, CosmeticKind::PieceRemoved { piece, reason: Removal::Undone }, outbox);
        }
        let own =
            self.pieces.range(piece_ids(key.prop..=key.prop)).filter(|(_, piece)| piece.makeup.key == key);
        self.remove(&Vec::from_iter(own.map(|(id, _)| *id)), Removal::Undone, outbox);
    }

    /// Once gameplay is level again: removes the pieces of undone breaks, and takes in where things now are.
    pub(crate) fn catch_up(&mut self, gameplay: &Gameplay, outbox: &mut Outbox) {
        let Some(Rewind { doubtful, places }) = self.rewind.take_if(|_| self.tick <= gameplay.tick) else {
            return;
        };
        doubtful.into_iter().for_each(|key| self.undo(key, outbox));
        let stale = self.level.iter().filter(|(id, (known, _))| {
            gameplay.level.get(**id).is_none_or(|scenery| scenery.def_digest != *known)
        });
        for id in Vec::from_iter(stale.map(|(id, _)| *id)) {
            self.remove_level(id, false, outbox);
        }
        for (id, _) in gameplay.level.range(..) {
            if !self.level.contains_key(&id) {
                self.add_level(id, gameplay);
            }
        }
        for (object, before) in places {
            if place(gameplay, object) != before {
                self.refresh_mirror(object, gameplay, outbox);
            }
        }
        // Mirrors made meanwhile show a past tick.
        for object in Vec::from_iter(self.mirrors.keys().copied()) {
            if place(gameplay, object).map(|(pose, _)| pose)
                != Some(self.space.state(self.mirrors[&object]).pose)
            {
                self.refresh_mirror(object, gameplay, outbox);
            }
        }
        Vec::from_iter(self.live.keys().copied()).into_iter().for_each(|id| self.watch(id, gameplay));
        self.keep_to_budgets(outbox);
    }
}
