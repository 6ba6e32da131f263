//! Keeps debris within its budgets, and counts what that costs.

use sdf_core::PieceId;

use super::Debris;
use crate::outbox::Outbox;
use crate::{Budgets, DebrisStatistics, Removal};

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

    /// Live pieces go if they are overdue to settle, then by age, then lightest first; frozen ones by age, then weight.
    pub(super) fn keep_to_budgets(&mut self, outbox: &mut Outbox) {
        // A frozen piece that goes thaws those on it, so the frozen come first.
        let excess = (self.pieces.len() - self.live.len())
            .saturating_sub(self.settings.budgets.settled_pieces as usize);
        if excess > 0 {
            let frozen = self.pieces.range(..).filter(|(_, piece)| piece.settled).map(|(id, _)| id).collect();
            self.evict(frozen, excess, outbox);
            self.statistics.evicted_settled += excess as u64;
        }
        while let excess @ 1.. = self.live.len().saturating_sub(self.settings.budgets.live_pieces as usize) {
            self.evict(self.live.iter().copied().collect(), excess, outbox);
            self.statistics.evicted_live += excess as u64;
        }
        self.statistics.peak_live = self.statistics.peak_live.max(self.live.len() as u32);
    }

    fn evict(&mut self, mut candidates: Vec<PieceId>, count: usize, outbox: &mut Outbox) {
        candidates.sort_by_cached_key(|&id| {
            let piece = &self.pieces[id];
            // The bits of positive numbers sort as the numbers do.
            (piece.settled || !self.is_overdue(piece), piece.born, piece.form().kg.to_bits())
        });
        self.remove(&candidates[..count], Removal::Evicted, outbox);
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
