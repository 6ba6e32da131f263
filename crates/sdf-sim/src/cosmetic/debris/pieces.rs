//! A loose piece's coming and going.

use sdf_core::{PieceId, PropId};
use sdf_debris::{Motion, PieceSpec, Slot};

use super::fragment::{Fragment, PieceDescription, Shrinking, piece_ids};
use super::rank::{Claim, Rank};
use super::store::Debris;
use crate::api::{CosmeticKind, Removal};
use crate::state::Outbox;

impl Debris {
    pub(super) fn add(
        &mut self,
        id: PieceId,
        description: PieceDescription,
        motion: Motion,
        rank: Rank,
    ) -> Slot {
        let piece = Fragment {
            id,
            description,
            born: self.tick,
            rank,
            is_settled: false,
            place: 0,
            shrinking: None,
            was_alone: false,
            impacts: [0; 2],
        };
        let slot = self.solver.add(PieceSpec {
            shape: piece.prototype().loose.clone(),
            motion,
            material: piece.material(),
            layers: piece.layers(),
            group: self.groups,
            impact_speed: piece.least_impact(),
        });
        self.fragments.insert(slot, piece);
        self.enlist(slot);
        self.has_newcomers = true;
        let replaced = self.slots.insert(id, slot);
        debug_assert!(replaced.is_none(), "a break that happens again is undone first");
        slot
    }

    /// Counts a piece against the budget for its state.
    fn enlist(&mut self, slot: Slot) {
        let piece = &self.fragments[slot];
        if piece.shrinking.is_none() {
            let claim = Claim { slot, due: self.due(piece), born: piece.born, rank: piece.rank };
            let claims = if piece.is_settled { &mut self.settled } else { &mut self.live };
            self.fragments[slot].place = claims.len();
            claims.push(claim);
        }
    }

    fn delist(&mut self, slot: Slot) {
        let Fragment { is_settled, place, shrinking, .. } = self.fragments[slot];
        if shrinking.is_none() {
            let claims = if is_settled { &mut self.settled } else { &mut self.live };
            claims.swap_remove(place);
            if let Some(last) = claims.get(place) {
                self.fragments[last.slot].place = place;
            }
        }
    }

    /// Notes that the solver has frozen a piece, or thawed it.
    pub(super) fn set_settled(&mut self, slot: Slot, is_settled: bool, outbox: &mut Outbox) {
        self.delist(slot);
        self.fragments[slot].is_settled = is_settled;
        self.enlist(slot);
        if self.fragments[slot].shrinking.is_some() {
            return;
        }
        let piece = self.fragments[slot].id;
        let kind = if is_settled {
            CosmeticKind::PieceSettled { piece }
        } else {
            CosmeticKind::PieceThawed { piece }
        };
        self.announce(piece, kind, outbox);
    }

    /// Call it after anything that can wake a piece.
    pub(super) fn note_thaws(&mut self, outbox: &mut Outbox) {
        for slot in self.solver.take_thawed() {
            self.set_settled(slot, false, outbox);
        }
    }

    /// Removes the pieces that the last step took out of the world.
    pub(super) fn remove_the_lost(&mut self, outbox: &mut Outbox) {
        let up = self.solver.up();
        let is_lost = |&slot: &Slot| {
            let position = self.solver.position(slot);
            !position.sum().is_finite() || self.settings.is_lost(&position, &up)
        };
        let lost = Vec::from_iter(self.solver.awake().filter(is_lost));
        self.statistics.lost += lost.len() as u64;
        self.remove(&lost, Removal::Lost, outbox);
    }

    /// Removes the debris of a prop's lives up to `life`.
    pub(super) fn clear(&mut self, prop: PropId, life: u32, outbox: &mut Outbox) {
        let own = self.slots.range(piece_ids(prop..=prop)).filter(|(id, _)| id.life <= life);
        self.remove(&Vec::from_iter(own.map(|(_, &slot)| slot)), Removal::Cleared, outbox);
        self.forget(prop, life);
    }

    /// Has pieces shrink away if their profiles say so, and removes the rest. None counts against a budget any more.
    pub(super) fn retire(&mut self, slots: &[Slot], reason: Removal, outbox: &mut Outbox) {
        let mut at_once = Vec::new();
        for &slot in slots {
            let ticks = self.settings.ticks(self.fragments[slot].profile().debris_shrink_time);
            if ticks == 0 {
                at_once.push(slot);
                continue;
            }
            self.delist(slot);
            let piece = &mut self.fragments[slot];
            piece.shrinking = Some(Shrinking { start: self.tick, end: self.tick + ticks, reason });
            let (piece, seconds) = (piece.id, ticks as f32 * self.settings.step());
            self.shrinking.insert(slot);
            self.announce(piece, CosmeticKind::PieceShrinking { piece, seconds }, outbox);
        }
        self.remove(&at_once, reason, outbox);
    }

    /// Removes the pieces that this tick shrinks to nothing.
    pub(super) fn remove_the_shrunk(&mut self, outbox: &mut Outbox) {
        let over = |&slot: &Slot| {
            let last = self.fragments[slot].shrinking.filter(|last| last.end <= self.tick + 1)?;
            Some((slot, last.reason))
        };
        let shrunk = Vec::from_iter(self.shrinking.iter().filter_map(over));
        for together in shrunk.chunk_by(|a, b| a.1 == b.1) {
            self.remove(&Vec::from_iter(together.iter().map(|(slot, _)| *slot)), together[0].1, outbox);
        }
    }

    pub(super) fn remove(&mut self, slots: &[Slot], reason: Removal, outbox: &mut Outbox) {
        if slots.is_empty() {
            return;
        }
        for &slot in slots {
            self.delist(slot);
            self.shrinking.remove(&slot);
            self.getting_out.remove(&slot);
            self.alone -= usize::from(self.solver.is_alone(slot));
            let piece = self.fragments.take(slot).id;
            self.slots.remove(&piece);
            self.announce(piece, CosmeticKind::PieceRemoved { piece, reason }, outbox);
        }
        self.solver.remove(slots);
        self.note_thaws(outbox);
    }
}
