//! What follows when a piece strikes something: a sound, an effect, or a split.

use sdf_core::PieceId;

use super::fragment::Fragment;
use super::store::Debris;
use crate::cosmetic::effects::{CHANNELS, Effects, Occasion};
use crate::state::{Gameplay, Outbox};

/// No profile allows a piece more impacts than this.
const MAX_IMPACTS: u32 = 32;
/// The share of an impact's speed with which a piece's children part.
const SPLIT_REBOUND: f32 = 0.25;
/// An impact changes a piece's velocity by at most this many times the closing speed, which takes a perfect bounce.
const MAX_JOLT: f32 = 2.0;

impl Debris {
    /// Requests the sounds and effects of the last step. Returns the pieces that are to split, and how fast in m/s.
    pub(super) fn report_impacts(
        &mut self,
        gameplay: &Gameplay,
        effects: &mut Effects,
        outbox: &mut Outbox,
    ) -> Vec<(PieceId, f32)> {
        let mut impacts = self.solver.impacts().to_vec();
        // A cooldown lets one through, and that should be the hardest.
        impacts.sort_by(|a, b| b.speed.total_cmp(&a.speed));
        let mut struck = Vec::new();
        for impact in impacts {
            let piece = &mut self.fragments[impact.slot];
            let id = piece.id;
            if piece.split_speed().is_some_and(|speed| impact.jolt >= speed) {
                struck.push((id, impact.jolt * SPLIT_REBOUND));
            }
            for channel in CHANNELS {
                let is_fast = piece.thresholds()[channel as usize].is_some_and(|least| impact.speed >= least);
                if !is_fast || impact.is_sequel || effects.is_quiet(id.prop, channel, self.tick) {
                    continue;
                }
                let cause = piece.description.origin.cause.clone();
                let hit = &cause.point(impact.point).direction(impact.velocity).speed(impact.speed);
                let ordinal =
                    id.index.wrapping_mul(MAX_IMPACTS).wrapping_add(piece.impacts[channel as usize]);
                let occasion = Occasion {
                    prop: id.prop,
                    life: id.life,
                    ordinal,
                    profile: piece.profile(),
                    hit,
                    material: piece.part_material(),
                };
                effects.debris_impact(channel, occasion, self.tick, gameplay, outbox);
                piece.impacts[channel as usize] += 1;
                self.solver.set_impact_speed(impact.slot, piece.least_impact());
            }
        }
        struck
    }
}

impl Fragment {
    /// The slowest impact that could matter, in m/s.
    pub(super) fn least_impact(&self) -> Option<f32> {
        let split = self.split_speed().map(|speed| speed / MAX_JOLT);
        self.thresholds().into_iter().chain([split]).flatten().reduce(f32::min)
    }

    /// The change of velocity that splits it, in m/s, if it can split.
    fn split_speed(&self) -> Option<f32> {
        self.owner()
            .rules
            .si()
            .split_speed
            .filter(|_| self.shrinking.is_none() && !self.children().is_empty())
    }

    /// By channel, the slowest impact that is reported, in m/s; `None` if the piece has had its share.
    fn thresholds(&self) -> [Option<f32>; 2] {
        let (si, profile) = (self.owner().rules.si(), self.profile());
        [
            si.debris_sound_speed
                .filter(|_| self.impacts[0] < profile.maximum_debris_impact_sounds_per_debris_actor),
            si.debris_effect_speed
                .filter(|_| self.impacts[1] < profile.maximum_debris_impact_vfx_per_debris_actor),
        ]
    }
}
