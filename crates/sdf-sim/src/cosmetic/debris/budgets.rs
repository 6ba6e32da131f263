//! Keeps debris within its budgets, and counts what that costs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use sdf_core::Vec3;
use sdf_debris::{Rest, Slot};

use super::rank::Claim;
use super::store::Debris;
use crate::api::{Budgets, DebrisStatistics, Removal};
use crate::state::Outbox;

impl Debris {
    pub(crate) fn set_budgets(&mut self, budgets: Budgets, outbox: &mut Outbox) {
        self.settings.budgets = budgets;
        self.keep_to_budgets(outbox);
    }

    /// Whether one more break may show pieces in this tick. Counts it either way.
    pub(super) fn admit_presentation(&mut self) -> bool {
        let statistics = &mut self.statistics;
        let admitted = statistics.presentations_this_tick < self.settings.budgets.presentations_per_tick;
        statistics.presentations_this_tick += u32::from(admitted);
        statistics.presentations += u64::from(admitted);
        statistics.presentations_suppressed += u64::from(!admitted);
        admitted
    }

    pub(crate) fn set_viewers(&mut self, places: &[Vec3]) {
        places.clone_into(&mut self.viewers.0);
    }

    /// Live pieces go if they are overdue to settle. Then come the lesser pieces of each break before the chief ones.
    /// Among those, and among frozen pieces, the farthest from a viewer go first and then the oldest. Among those of one
    /// tick, each break loses its lightest in turn.
    pub(super) fn keep_to_budgets(&mut self, outbox: &mut Outbox) {
        // A frozen piece that goes thaws those on it, so the frozen come first.
        let excess = self.settled.len().saturating_sub(self.settings.budgets.settled_pieces as usize);
        if excess > 0 {
            let frozen = self.settled.iter().map(|claim| (self.seniority(claim), claim.slot));
            self.retire(&first(frozen, excess), Removal::Evicted, outbox);
            self.statistics.evicted_settled += excess as u64;
        }
        while let excess @ 1.. = self.live.len().saturating_sub(self.settings.budgets.live_pieces as usize) {
            let live = self.live.iter().map(|claim| {
                let standing = 2 * u8::from(self.tick <= claim.due) + u8::from(claim.rank.chief);
                ((standing, self.seniority(claim)), claim.slot)
            });
            // One that moves would cost as much while it shrank.
            let (moving, lying): (Vec<_>, Vec<_>) =
                first(live, excess).into_iter().partition(|&slot| self.solver.rest(slot) == Rest::Awake);
            self.retire(&lying, Removal::Evicted, outbox);
            self.remove(&moving, Removal::Evicted, outbox);
            self.statistics.evicted_live += excess as u64;
        }
        self.statistics.peak_live = self.statistics.peak_live.max(self.live.len() as u32);
    }

    /// The least goes first.
    fn seniority(&self, claim: &Claim) -> (u32, u64, Reverse<u32>) {
        (self.viewers.nearness(|| self.solver.position(claim.slot)), claim.born, Reverse(claim.rank.place))
    }

    pub(crate) fn statistics(&self) -> DebrisStatistics {
        DebrisStatistics {
            live: self.live.len() as u32,
            settled: self.settled.len() as u32,
            ..self.statistics
        }
    }

    pub(crate) fn reset_statistics(&mut self) {
        let presentations_this_tick = self.statistics.presentations_this_tick;
        self.statistics = DebrisStatistics { presentations_this_tick, ..DebrisStatistics::default() };
    }
}

/// The `count` pieces with the least keys, in order.
fn first<K: Ord>(mut candidates: impl Iterator<Item = (K, Slot)>, count: usize) -> Vec<Slot> {
    // Few are wanted of many, so most are dismissed by one look at the top of the heap.
    let mut least = BinaryHeap::from_iter(candidates.by_ref().take(count));
    for candidate in candidates {
        if let Some(mut greatest) = least.peek_mut().filter(|greatest| candidate < **greatest) {
            *greatest = candidate;
        }
    }
    least.into_sorted_vec().into_iter().map(|(_, slot)| slot).collect()
}
