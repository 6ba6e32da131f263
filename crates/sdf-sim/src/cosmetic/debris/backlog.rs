//! Spreads the launch of shards over a few ticks when many windows break at once.
//!
//! A baked piece is ready to fly, but a shard's mesh and shapes are built first. Gameplay never waits: the holes are
//! there at once, and so is what stands in the frames.

use std::collections::VecDeque;

use sdf_core::{PropId, Vec3};
use tracing::info_span;

use super::shown::BreakKey;
use super::store::Debris;
use crate::api::DebrisMode;
use crate::state::{Break, Change, Gameplay, Outbox, Prop};

/// Once a tick has launched this many shards, those of any further prop wait. It has the cracking to pay for as well.
const SHARDS_AT_ONCE: usize = 64;
/// A command that cracks more panes than this has filled its tick, and all its shards wait.
const MANY_CRACKS: usize = 32;
/// A later tick launches those that wait until it has reached this many.
const SHARDS_PER_TICK: usize = 96;
/// It launches more if they would otherwise take longer than about this many seconds.
const LONGEST_WAIT: f32 = 0.2;

/// A crack whose shards have yet to fly.
#[derive(Clone)]
struct Waiting {
    key: BreakKey,
    /// As the break left it. A rollback may take it out of gameplay before this is cancelled.
    prop: Prop,
    plan: Break,
    /// The tick of the break.
    since: u64,
}

#[derive(Clone, Default)]
pub(super) struct Backlog {
    /// Oldest first.
    waiting: VecDeque<Waiting>,
    /// How many shards this tick has launched.
    launched: usize,
    /// The prop whose shards it launched last. The panes of one window go together.
    latest: Option<PropId>,
}

impl Backlog {
    pub(super) fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Call it with the changes that are about to be presented.
    pub(super) fn expect(&mut self, changes: &[Change]) {
        let is_crack =
            |change: &&Change| matches!(change, Change::Broke(broke) if broke.plan.crack.is_some());
        if changes.iter().filter(is_crack).count() > MANY_CRACKS {
            (self.launched, self.latest) = (self.launched.max(SHARDS_AT_ONCE), None);
        }
    }

    pub(super) fn cancel(&mut self, key: BreakKey) {
        self.waiting.retain(|waiting| waiting.key != key);
    }

    pub(super) fn end_tick(&mut self) {
        (self.launched, self.latest) = (0, None);
    }
}

impl Debris {
    /// Launches the shards of a crack now if the tick has room for them, and else in one of the next.
    pub(super) fn launch_shards_in_turn(
        &mut self,
        key: BreakKey,
        prop: &Prop,
        plan: &Break,
        gameplay: &Gameplay,
        outbox: &mut Outbox,
    ) {
        // A host keeps its own budgets, and a pane that moves would leave late shards behind.
        let can_wait = self.settings.debris == DebrisMode::Simulated
            && plan.velocity == Vec3::zeros()
            && plan.spin == Vec3::zeros();
        let backlog = &mut self.backlog;
        if can_wait && backlog.launched >= SHARDS_AT_ONCE && backlog.latest != Some(key.prop) {
            backlog.waiting.push_back(Waiting {
                key,
                prop: prop.clone(),
                plan: plan.clone(),
                since: self.tick,
            });
        } else {
            backlog.launched += plan.loose.len();
            backlog.latest = Some(key.prop);
            self.launch_shards(key, prop, plan, gameplay, outbox);
        }
    }

    /// Launches this tick's share of the shards that wait from earlier ones. Call it before the solver's step.
    pub(super) fn launch_backlog(&mut self, gameplay: &Gameplay, outbox: &mut Outbox) {
        let Some(oldest) = self.backlog.waiting.front() else { return };
        let _span = info_span!("debris_spawning").entered();
        let ticks_left = (oldest.since + self.settings.ticks(LONGEST_WAIT)).saturating_sub(self.tick) + 1;
        let count: usize = self.backlog.waiting.iter().map(|waiting| waiting.plan.loose.len()).sum();
        let mut share = SHARDS_PER_TICK.max(count.div_ceil(ticks_left as usize));
        while share > 0
            && let Some(Waiting { key, prop, plan, .. }) =
                self.backlog.waiting.pop_front_if(|waiting| waiting.since < self.tick)
        {
            share = share.saturating_sub(plan.loose.len());
            self.launch_shards(key, &prop, &plan, gameplay, outbox);
        }
        self.keep_to_budgets(outbox);
    }
}
