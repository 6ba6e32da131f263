//! Shares out the budget of colliding pieces. Those that look largest get it, and the rest are *alone*: they pass
//! through other debris until their turn comes, which it does when others have come to rest.

use std::collections::BTreeSet;

use sdf_debris::{Rest, Slot};

use super::store::Debris;
use crate::api::Removal;
use crate::state::Outbox;

/// Seconds between one sharing and the next, if no piece is new.
const INTERVAL: f32 = 0.1;
/// A piece that collides already counts as this many times larger, so that two do not keep changing places.
const INCUMBENT: f32 = 2.0;
/// One that is slower than this, in m/s, counts as larger still by the second number. It may be in a heap, through which
/// it would sink.
const LYING_SPEED: f32 = 0.5;
const LYING: f32 = 4.0;
/// A piece whose turn has come has this many seconds to get out of the others, which is less than it takes to fall asleep.
const TIME_TO_GET_OUT: f32 = 0.15;
/// It is out once it is no deeper in any than this, in metres.
const OUT: f32 = 0.015;

impl Debris {
    /// Call it before the solver's step.
    pub(super) fn take_turns(&mut self) {
        let is_due = std::mem::take(&mut self.has_newcomers)
            || self.tick.is_multiple_of(self.settings.ticks(INTERVAL));
        let budget = self.settings.budgets.colliding_pieces as usize;
        if !is_due || (self.alone == 0 && self.solver.awake().len() <= budget) {
            return;
        }
        // One that sleeps among others costs nothing.
        let wants_turn = |slot: &Slot| self.solver.rest(*slot) == Rest::Awake || self.solver.is_alone(*slot);
        let wanting = self.live.iter().map(|claim| claim.slot).filter(wants_turn);
        // Positive numbers are in the same order as their bits.
        let mut queue = Vec::from_iter(wanting.map(|slot| (!self.prominence(slot).to_bits(), slot)));
        if queue.len() > budget {
            queue.select_nth_unstable(budget);
        }
        let changes = queue.iter().enumerate().map(|(place, &(_, slot))| (slot, place >= budget));
        let mut changes =
            Vec::from_iter(changes.filter(|&(slot, is_alone)| self.solver.is_alone(slot) != is_alone));
        // The order that a selection leaves is not promised to stay the same.
        changes.sort_unstable();
        for (slot, is_alone) in changes {
            self.set_alone(slot, is_alone);
            if is_alone {
                let was_alone = std::mem::replace(&mut self.fragments[slot].was_alone, true);
                self.statistics.spawned_alone += u64::from(!was_alone);
            }
        }
    }

    fn set_alone(&mut self, slot: Slot, is_alone: bool) {
        self.solver.set_alone(slot, is_alone);
        if is_alone {
            self.alone += 1;
            self.getting_out.remove(&slot);
        } else {
            self.alone -= 1;
            self.getting_out.insert(slot, self.tick + self.settings.ticks(TIME_TO_GET_OUT).saturating_sub(1));
        }
    }

    /// Evicts the pieces whose turn has found them buried in others, so that none comes to rest like that. Call it after
    /// the solver's step.
    pub(super) fn evict_the_buried(&mut self, outbox: &mut Outbox) {
        if self.getting_out.values().all(|&deadline| deadline > self.tick) {
            return;
        }
        let (mut inside, mut buried) = (BTreeSet::new(), BTreeSet::new());
        for (slots, _) in self.solver.overlaps().filter(|(_, depth)| *depth > OUT) {
            // Of two that are both getting out, it is enough that the smaller does.
            let Some(inner) = slots.into_iter().rfind(|slot| self.getting_out.contains_key(slot)) else {
                continue;
            };
            inside.extend(slots);
            // Fast pieces may only have struck each other, so they are looked at again.
            let is_slow = slots.iter().all(|&slot| self.solver.speed(slot) < LYING_SPEED);
            if is_slow && self.getting_out[&inner] <= self.tick && self.fragments[inner].shrinking.is_none() {
                buried.insert(inner);
            }
        }
        self.getting_out.retain(|slot, deadline| *deadline > self.tick || inside.contains(slot));
        let buried = Vec::from_iter(buried);
        for &slot in &buried {
            self.set_alone(slot, true);
        }
        self.statistics.evicted_live += buried.len() as u64;
        self.retire(&buried, Removal::Evicted, outbox);
    }

    /// How large a piece looks, weighted by what it would lose.
    fn prominence(&self, slot: Slot) -> f32 {
        let piece = &self.fragments[slot];
        let weight = if self.solver.is_alone(slot) || piece.born == self.tick {
            1.0
        } else if self.solver.speed(slot) < LYING_SPEED {
            INCUMBENT * LYING
        } else {
            INCUMBENT
        };
        weight * piece.prototype().radius / self.viewers.remoteness(|| self.solver.position(slot))
    }
}
