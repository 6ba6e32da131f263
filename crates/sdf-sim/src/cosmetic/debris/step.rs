//! The order of a tick of debris.

use sdf_physics::Workers;
use tracing::info_span;

use super::settling::SWEEP_INTERVAL;
use super::store::Debris;
use crate::cosmetic::effects::Effects;
use crate::state::{Gameplay, Journal};

impl Debris {
    /// Whether a tick in which no gameplay body moves has nothing to do here.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.backlog.is_empty()
            && self.live.is_empty()
            && self.shrinking.is_empty()
            && self.rewind.is_none()
            && self.solver.is_at_rest()
    }

    /// One tick, after gameplay's bodies have moved.
    pub(crate) fn step(
        &mut self,
        gameplay: &Gameplay,
        journal: &mut Journal,
        effects: &mut Effects,
        workers: &Workers,
    ) {
        let Journal { outbox, moved, .. } = journal;
        self.launch_backlog(gameplay, outbox);
        if self.slots.is_empty() && self.solver.is_at_rest() {
            return;
        }
        info_span!("debris_mirrors").in_scope(|| self.follow_things(gameplay, moved));
        info_span!("debris_physics").in_scope(|| {
            self.take_turns();
            self.solver.step(gameplay, workers);
        });

        let _span = info_span!("debris_following").entered();
        self.note_thaws(outbox);
        let struck = self.report_impacts(gameplay, effects, outbox);
        self.evict_the_buried(outbox);
        self.remove_the_lost(outbox);
        for (id, speed) in struck {
            self.split(id, speed, outbox);
        }
        if !self.live.is_empty() && self.tick.is_multiple_of(self.settings.ticks(SWEEP_INTERVAL)) {
            self.settle(outbox);
        }
        self.remove_the_shrunk(outbox);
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
        self.backlog.end_tick();
    }
}
