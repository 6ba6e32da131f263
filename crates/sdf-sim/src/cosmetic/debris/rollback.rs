//! Debris waits while gameplay simulates ticks again, and is then matched up with how they came out.

use std::collections::BTreeSet;

use sdf_core::{PieceId, PropId};

use super::fragment::piece_ids;
use super::shown::{BreakKey, Rewind, Shown};
use super::store::Debris;
use super::things::shape_and_pose;
use crate::api::{CosmeticKind, DebrisMode, Object, Removal};
use crate::state::Gameplay;
use crate::state::Outbox;

impl Debris {
    /// Whether gameplay is on a tick that debris has had already.
    pub(crate) fn is_ahead_of(&self, gameplay: &Gameplay) -> bool {
        self.rewind.is_some() && self.tick > gameplay.tick()
    }

    /// Call it when `restored` takes the place of `abandoned`.
    pub(crate) fn rewind(&mut self, abandoned: &Gameplay, restored: &Gameplay) {
        let rewind = self.rewind.get_or_insert_with(|| {
            // The level is told by its digests.
            let known =
                self.solver.things(..).into_iter().filter(|object| !matches!(object, Object::Level(_)));
            let place = |object| shape_and_pose(abandoned, object).map(|(shape, pose)| (shape.clone(), pose));
            Rewind {
                doubtful: BTreeSet::new(),
                places: known.map(|object| (object, place(object))).collect(),
            }
        });
        let happened = |key: &BreakKey, shown: &Shown| {
            restored
                .props()
                .get(key.prop)
                .is_some_and(|prop| prop.life == key.life && prop.occasions >= shown.occasions)
        };
        rewind
            .doubtful
            .extend(self.shown.iter().filter(|(key, shown)| !happened(key, shown)).map(|(key, _)| *key));
        self.tick = self.tick.max(restored.tick());
    }

    /// For a world that has joined others: all its debris goes, and it takes in their level.
    pub(crate) fn start_over(&mut self, gameplay: &Gameplay, outbox: &mut Outbox) {
        if self.settings.debris == DebrisMode::Host {
            for key in Vec::from_iter(self.shown.keys().copied()) {
                self.undo(key, outbox);
            }
        }
        self.remove(&Vec::from_iter(self.slots.values().copied()), Removal::Cleared, outbox);
        *self =
            Self { tick: gameplay.tick(), viewers: self.viewers.clone(), ..Self::new(self.settings.clone()) };
        for (id, _) in gameplay.level().iter() {
            self.add_level(id, gameplay);
        }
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
        for rival in rivals {
            self.undo(rival, outbox);
        }
        self.shown.insert(key, Shown { occasions, pieces });
        !again
    }

    /// Forgets the breaks of a prop's lives up to `life`.
    pub(super) fn forget(&mut self, prop: PropId, life: u32) {
        let keys = BreakKey { prop, life: 0, outcome: 0 }..=BreakKey { prop, life, outcome: u64::MAX };
        for (key, _) in self.shown.extract_if(keys, |_, _| true) {
            self.backlog.cancel(key);
            if let Some(rewind) = &mut self.rewind {
                rewind.doubtful.remove(&key);
            }
        }
    }

    fn undo(&mut self, key: BreakKey, outbox: &mut Outbox) {
        if let Some(rewind) = &mut self.rewind {
            rewind.doubtful.remove(&key);
        }
        self.backlog.cancel(key);
        let handed_over = self.shown.remove(&key).filter(|_| self.settings.debris == DebrisMode::Host);
        for index in handed_over.into_iter().flat_map(|shown| shown.pieces) {
            let piece = PieceId { prop: key.prop, life: key.life, index };
            self.announce(piece, CosmeticKind::PieceRemoved { piece, reason: Removal::Undone }, outbox);
        }
        let of_prop = self.slots.range(piece_ids(key.prop..=key.prop)).map(|(_, &slot)| slot);
        let own = of_prop.filter(|&slot| self.fragments[slot].description.origin.key == key);
        self.remove(&Vec::from_iter(own), Removal::Undone, outbox);
    }

    /// Once gameplay is level again: removes the pieces of undone breaks, and takes in where things now are.
    pub(crate) fn catch_up(&mut self, gameplay: &Gameplay, outbox: &mut Outbox) {
        let Some(Rewind { doubtful, places }) = self.rewind.take_if(|_| self.tick <= gameplay.tick()) else {
            return;
        };
        for key in doubtful {
            self.undo(key, outbox);
        }
        let stale = self
            .level
            .iter()
            .filter(|(id, known)| gameplay.level().get(**id).is_none_or(|fixed| fixed.def_digest != **known));
        for id in Vec::from_iter(stale.map(|(id, _)| *id)) {
            self.remove_level(id, false, outbox);
        }
        for (id, _) in gameplay.level().iter() {
            if !self.level.contains_key(&id) {
                self.add_level(id, gameplay);
            }
        }
        for (object, before) in places {
            let is_same = match (shape_and_pose(gameplay, object), before) {
                (Some((shape, pose)), Some((old_shape, old_pose))) => {
                    shape.is(&old_shape) && pose == old_pose
                }
                (now, before) => now.is_none() && before.is_none(),
            };
            if !is_same {
                self.refresh(object, gameplay);
            }
        }
        self.solver.look_round_again();
        self.note_thaws(outbox);
        self.keep_to_budgets(outbox);
    }
}
