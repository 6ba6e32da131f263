//! Keeps debris within its budgets, and counts what that costs.

use std::cmp::Reverse;

use sdf_core::PieceId;

use super::fragment::Fragment;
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

    pub(super) fn claim(&self, piece: &Fragment) -> Claim {
        Claim { due: self.due(piece), born: piece.born, rank: piece.rank }
    }

    /// Live pieces go if they are overdue to settle. Then come the lesser pieces of each break before the chief ones,
    /// the oldest first. Frozen pieces go by age. Among those of one tick, each break loses its lightest in turn.
    pub(super) fn keep_to_budgets(&mut self, outbox: &mut Outbox) {
        // A frozen piece that goes thaws those on it, so the frozen come first.
        let excess = (self.pieces.len() - self.live.len())
            .saturating_sub(self.settings.budgets.settled_pieces as usize);
        if excess > 0 {
            let frozen = self.pieces.iter().filter(|(_, piece)| piece.settled);
            let frozen = frozen.map(|(&id, piece)| ((piece.born, Reverse(piece.rank.place)), id));
            self.remove(&first(frozen.collect(), excess), Removal::Evicted, outbox);
            self.statistics.evicted_settled += excess as u64;
        }
        while let excess @ 1.. = self.live.len().saturating_sub(self.settings.budgets.live_pieces as usize) {
            let live = self.live.iter().map(|(&id, &Claim { due, born, rank })| {
                ((self.tick <= due, rank.chief, born, Reverse(rank.place)), id)
            });
            self.remove(&first(live.collect(), excess), Removal::Evicted, outbox);
            self.statistics.evicted_live += excess as u64;
        }
        self.statistics.peak_live = self.statistics.peak_live.max(self.live.len() as u32);
    }

    pub(crate) fn statistics(&self) -> DebrisStatistics {
        let live = self.live.len() as u32;
        DebrisStatistics { live, settled: self.pieces.len() as u32 - live, ..self.statistics }
    }

    pub(crate) fn reset_statistics(&mut self) {
        let presentations_this_tick = self.statistics.presentations_this_tick;
        self.statistics = DebrisStatistics { presentations_this_tick, ..DebrisStatistics::default() };
    }
}

/// The `count` pieces with the least keys, in order.
fn first<K: Ord>(mut candidates: Vec<(K, PieceId)>, count: usize) -> Vec<PieceId> {
    candidates.select_nth_unstable(count - 1);
    candidates[..count].sort_unstable();
    candidates[..count].iter().map(|(_, id)| *id).collect()
}
