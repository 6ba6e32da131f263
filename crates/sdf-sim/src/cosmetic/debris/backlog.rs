//! Spreads the launch of shards over a few ticks when many windows break at once.
//!
//! A baked piece is ready to fly, but a shard's mesh and shapes are built first. Gameplay never waits: the holes are
//! there at once, and so is what stands in the frames.

use std::collections::VecDeque;

use sdf_core::PropId;

use super::shown::BreakKey;
use crate::state::{Break, Change, Prop};

/// Once a tick has launched this many shards, those of any further prop wait. It has the cracking to pay for as well.
const SHARDS_AT_ONCE: usize = 64;
/// A command that cracks more panes than this has filled its tick, and all its shards wait.
const MANY_CRACKS: usize = 32;
/// A later tick launches those that wait until it has reached this many.
const SHARDS_PER_TICK: usize = 96;
/// It launches more if they would otherwise take longer than about this many seconds.
pub(super) const LONGEST_WAIT: f32 = 0.2;

/// A crack whose shards have yet to fly.
#[derive(Clone)]
pub(super) struct Waiting {
    pub(super) key: BreakKey,
    /// As the break left it. A rollback may take it out of gameplay before this is cancelled.
    pub(super) prop: Prop,
    pub(super) plan: Break,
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

    /// Whether a crack's shards fly in this `tick`. If not they wait here, which only those that `can_wait` do.
    pub(super) fn admit(
        &mut self,
        key: BreakKey,
        prop: &Prop,
        plan: &Break,
        tick: u64,
        can_wait: bool,
    ) -> bool {
        let waits = can_wait && self.launched >= SHARDS_AT_ONCE && self.latest != Some(key.prop);
        if waits {
            self.waiting.push_back(Waiting { key, prop: prop.clone(), plan: plan.clone(), since: tick });
        } else {
            self.launched += plan.loose.len();
            self.latest = Some(key.prop);
        }
        !waits
    }

    /// Takes this `tick`'s share of the cracks that wait from earlier ones, none for more than `longest` ticks.
    pub(super) fn take_due(&mut self, tick: u64, longest: u64) -> Vec<Waiting> {
        let Some(oldest) = self.waiting.front() else { return Vec::new() };
        let ticks_left = (oldest.since + longest).saturating_sub(tick) + 1;
        let count: usize = self.waiting.iter().map(|waiting| waiting.plan.loose.len()).sum();
        let (mut share, mut due) = (SHARDS_PER_TICK.max(count.div_ceil(ticks_left as usize)), Vec::new());
        while share > 0
            && let Some(next) = self.waiting.pop_front_if(|waiting| waiting.since < tick)
        {
            share = share.saturating_sub(next.plan.loose.len());
            due.push(next);
        }
        due
    }

    pub(super) fn cancel(&mut self, key: BreakKey) {
        self.waiting.retain(|waiting| waiting.key != key);
    }

    pub(super) fn end_tick(&mut self) {
        (self.launched, self.latest) = (0, None);
    }
}
