//! The decals that hits leave, and when they go.

use std::collections::VecDeque;

use sdf_core::{Cue, DecalRequest, EventId, Hit, PropId, Purpose, Vec3};

use super::occasion::Occasion;
use crate::api::{CosmeticKind, DecalStatistics, Removal};
use crate::state::Gameplay;
use crate::state::Outbox;

#[derive(Clone, Default)]
pub(super) struct Decals {
    /// Oldest first.
    active: VecDeque<EventId>,
    totals: DecalStatistics,
}

impl Decals {
    pub(super) fn add(&mut self, occasion: Occasion, gameplay: &Gameplay, outbox: &mut Outbox) {
        let Occasion { prop, life, ordinal, profile, hit } = occasion;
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
        self.active.push_back(outbox.post_cosmetic(
            gameplay.tick(),
            (prop, life),
            ordinal,
            CosmeticKind::Decal(request),
        ));
        self.totals.requests += 1;
        let own = self.active.iter().filter(|decal| decal.prop == prop).count();
        self.remove(own.saturating_sub(limit), Some(prop), Removal::Evicted, gameplay.tick(), outbox);
        self.keep_to_budget(gameplay, outbox);
    }

    pub(super) fn keep_to_budget(&mut self, gameplay: &Gameplay, outbox: &mut Outbox) {
        let excess = self.active.len().saturating_sub(gameplay.settings().budgets.decals as usize);
        self.remove(excess, None, Removal::Evicted, gameplay.tick(), outbox);
    }

    pub(super) fn clear(&mut self, prop: PropId, tick: u64, outbox: &mut Outbox) {
        self.remove(usize::MAX, Some(prop), Removal::Cleared, tick, outbox);
    }

    pub(super) fn clear_all(&mut self, tick: u64, outbox: &mut Outbox) {
        self.remove(usize::MAX, None, Removal::Cleared, tick, outbox);
    }

    /// Removes the `count` oldest decals, of one prop or of any.
    fn remove(
        &mut self,
        mut count: usize,
        prop: Option<PropId>,
        reason: Removal,
        tick: u64,
        outbox: &mut Outbox,
    ) {
        self.active.retain(|&decal| {
            let goes = count > 0 && prop.is_none_or(|prop| prop == decal.prop);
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
