//! The decals that hits leave, and when they go.

use std::collections::{BTreeSet, VecDeque};

use sdf_core::{Cue, DecalRequest, EventId, Hit, PropId, Purpose, Vec3};

use super::occasion::Occasion;
use crate::api::{CosmeticKind, DecalStatistics, Removal};
use crate::state::Gameplay;
use crate::state::Outbox;

#[derive(Clone, Default)]
pub(super) struct Decals {
    /// Oldest first.
    active: VecDeque<(EventId, DecalRequest)>,
    /// Those whose hits a rollback has taken back, and that have not been made again.
    doubtful: BTreeSet<EventId>,
    totals: DecalStatistics,
}

impl Decals {
    pub(super) fn add(&mut self, occasion: Occasion, gameplay: &Gameplay, outbox: &mut Outbox) {
        let Occasion { prop, life, ordinal, profile, hit, .. } = occasion;
        let limit = profile.maximum_impact_decals.min(gameplay.settings().budgets.decals) as usize;
        if !profile.enable_impact_decals || hit.power < profile.minimum_decal_power || limit == 0 {
            return;
        }
        let seed = occasion.seed(gameplay, Purpose::Decal, Cue::LightImpact);
        let request = DecalRequest::new(
            &on_surface(prop, hit, gameplay),
            &gameplay.props()[prop].state.pose,
            profile,
            seed,
        );
        let kind = CosmeticKind::Decal(request.clone());
        let id = EventId { prop, life, kind: kind.number(), ordinal };
        if self.doubtful.remove(&id) {
            if self.active.iter().any(|(known, made)| *known == id && *made == request) {
                return;
            }
            self.remove(1, |decal| decal == id, Removal::Undone, gameplay.tick(), outbox);
        }
        outbox.post_cosmetic(gameplay.tick(), (prop, life), ordinal, kind);
        self.active.push_back((id, request));
        self.totals.requests += 1;
        let own = self.active.iter().filter(|(decal, _)| decal.prop == prop).count();
        self.remove(
            own.saturating_sub(limit),
            |decal| decal.prop == prop,
            Removal::Evicted,
            gameplay.tick(),
            outbox,
        );
        self.keep_to_budget(gameplay, outbox);
    }

    pub(super) fn keep_to_budget(&mut self, gameplay: &Gameplay, outbox: &mut Outbox) {
        let excess = self.active.len().saturating_sub(gameplay.settings().budgets.decals as usize);
        self.remove(excess, |_| true, Removal::Evicted, gameplay.tick(), outbox);
    }

    pub(super) fn clear(&mut self, prop: PropId, tick: u64, outbox: &mut Outbox) {
        self.remove(usize::MAX, |decal| decal.prop == prop, Removal::Cleared, tick, outbox);
    }

    pub(super) fn clear_all(&mut self, tick: u64, outbox: &mut Outbox) {
        self.remove(usize::MAX, |_| true, Removal::Cleared, tick, outbox);
    }

    /// Call it when gameplay has been taken back to `restored`.
    pub(super) fn rewind(&mut self, restored: &Gameplay) {
        let has_happened = |decal: &EventId| {
            let prop = restored.props().get(decal.prop);
            prop.is_some_and(|prop| prop.life == decal.life && prop.occasions > decal.ordinal)
        };
        self.doubtful =
            self.active.iter().map(|(decal, _)| *decal).filter(|decal| !has_happened(decal)).collect();
    }

    /// Removes the decals whose hits have not happened again.
    pub(super) fn catch_up(&mut self, tick: u64, outbox: &mut Outbox) {
        let doubtful = std::mem::take(&mut self.doubtful);
        if !doubtful.is_empty() {
            self.remove(usize::MAX, |decal| doubtful.contains(&decal), Removal::Undone, tick, outbox);
        }
    }

    /// Removes the `count` oldest of the decals that are `chosen`.
    fn remove(
        &mut self,
        mut count: usize,
        chosen: impl Fn(EventId) -> bool,
        reason: Removal,
        tick: u64,
        outbox: &mut Outbox,
    ) {
        self.active.retain(|&(decal, _)| {
            let goes = count > 0 && chosen(decal);
            if goes {
                count -= 1;
                self.totals.evicted += u64::from(reason == Removal::Evicted);
                outbox.post_cosmetic(
                    tick,
                    (decal.prop, decal.life),
                    decal.ordinal,
                    CosmeticKind::DecalRemoved { decal, reason },
                );
            }
            !goes
        });
    }

    pub(super) fn statistics(&self) -> DecalStatistics {
        DecalStatistics { active: self.active.len() as u32, ..self.totals }
    }

    pub(super) fn reset_statistics(&mut self) {
        self.totals = DecalStatistics::default();
    }
}

/// A hit that has no normal, with the point and normal at which its line enters the prop.
fn on_surface(id: PropId, hit: &Hit, gameplay: &Gameplay) -> Hit {
    let space = gameplay.space();
    let (Some(point), Some(bounds), None) = (hit.point, gameplay.props()[id].prototype.bounds, hit.normal)
    else {
        return hit.clone();
    };
    // A hit that goes no way at all is taken to come from above.
    let way = if hit.heading() == Vec3::zeros() { -space.up() } else { hit.heading() };
    // The ray starts well outside, since the hit's point is often the prop's middle.
    let reach = bounds.size().norm();
    let is_own = |body| space.tag(body).prop() == Some(id);
    match space.cast_ray(&(point - way * reach), &way, 2.0 * reach, is_own) {
        Some(entry) if entry.normal != Vec3::zeros() => hit.clone().point(entry.point).normal(entry.normal),
        _ => hit.clone().normal(-way),
    }
}
