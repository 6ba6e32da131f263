//! What becomes of pieces once their lifetime is up: they are frozen where they have come to rest, or removed.

use sdf_debris::Slot;

use super::fragment::Fragment;
use super::store::Debris;
use crate::api::{Object, Removal};
use crate::state::Outbox;

/// Seconds between looks at what has come to rest.
pub(super) const SWEEP_INTERVAL: f32 = 0.25;
/// More live pieces than this are a crowd.
const CROWD: usize = 256;
/// A heap reaches no farther than this past the pieces at its foot, in metres.
const HEAP_REACH: f32 = 2.0;

impl Debris {
    /// Removes or freezes the pieces that are past their lifetime. In a crowd, those at rest freeze before that.
    pub(super) fn settle(&mut self, outbox: &mut Outbox) {
        let (mut expired, mut due, mut hastened) = (Vec::new(), Vec::new(), Vec::new());
        let is_crowded = self.live.len() > CROWD;
        for slot in self.live.iter().map(|claim| claim.slot) {
            let piece = &self.fragments[slot];
            let is_old = self.tick - piece.born >= self.settings.ticks(piece.profile().debris_lifetime);
            // One that is alone may lie in another, so it waits for its turn if it can have one.
            let waits = (self.solver.is_alone(slot) && self.settings.budgets.colliding_pieces > 0)
                || self.getting_out.contains_key(&slot);
            if is_old && !piece.is_kept() {
                expired.push(slot);
            } else if piece.is_kept() && (is_old || is_crowded) && !waits {
                due.push(slot);
                hastened.extend((is_old && !piece.profile().wait_for_debris_to_rest).then_some(slot));
            }
        }
        self.freeze(&due, &hastened, outbox);
        self.retire(&expired, Removal::Lifetime, outbox);
    }

    /// Freezes the pieces that lie on a thing, still or not, since that is about to be unloaded.
    pub(super) fn freeze_what_lies_on(&mut self, object: Object, outbox: &mut Outbox) {
        if let Some(bounds) = self.solver.bounds_of_what_lies_on(object) {
            let lying = self.solver.near(&bounds.grown(HEAP_REACH));
            self.freeze(&lying, &lying, outbox);
            // A frozen piece has no lifetime, so one that is not to be kept goes now.
            let is_spent =
                |piece: &Fragment| piece.is_settled && !piece.is_kept() && piece.shrinking.is_none();
            let spent = Vec::from_iter(lying.into_iter().filter(|&slot| is_spent(&self.fragments[slot])));
            self.retire(&spent, Removal::Lifetime, outbox);
        }
    }

    /// Freezes those of `slots` that rest on something. The `hastened` need not be still for that.
    fn freeze(&mut self, slots: &[Slot], hastened: &[Slot], outbox: &mut Outbox) {
        if !hastened.is_empty() {
            self.solver.hasten(hastened);
        }
        for &slot in slots {
            if self.solver.freeze(slot) {
                self.set_settled(slot, true, outbox);
            }
        }
    }
}
