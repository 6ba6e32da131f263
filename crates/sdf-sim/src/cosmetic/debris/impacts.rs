//! The sounds and effects of pieces that strike things.

use sdf_core::{Hit, PieceId};

use super::fragment::Fragment;
use super::store::Debris;
use crate::api::Object;
use crate::cosmetic::effects::{CHANNELS, Effects, Occasion};
use crate::state::Gameplay;
use crate::state::Outbox;

/// A contact is an impact when it takes this share of the speed into it. Pieces that fall together touch and lose none.
const STOPPING: f32 = 0.25;
/// No profile allows a piece more impacts than this.
const MAX_IMPACTS: u32 = 32;

impl Debris {
    /// Call it after the solver's step, while the pieces still hold their state from before it.
    pub(super) fn report_impacts(&mut self, gameplay: &Gameplay, effects: &mut Effects, outbox: &mut Outbox) {
        let moved = self.space.moved().iter().filter_map(|&handle| match self.space.tag(handle) {
            Object::Piece(id) => Some((id, self.impact(&self.pieces[&id])?)),
            _ => None,
        });
        let mut impacts: Vec<(PieceId, Hit)> = moved.collect();
        // A cooldown lets one through, and that should be the hardest.
        impacts.sort_by(|a, b| b.1.speed.unwrap_or(0.0).total_cmp(&a.1.speed.unwrap_or(0.0)));
        for ((id, hit), channel) in
            impacts.iter().flat_map(|impact| CHANNELS.map(|channel| (impact, channel)))
        {
            let piece = &self.pieces[id];
            let ordinal = id.index.wrapping_mul(MAX_IMPACTS).wrapping_add(piece.impacts[channel as usize]);
            let occasion = Occasion { prop: id.prop, life: id.life, ordinal, profile: piece.profile(), hit };
            let fast = piece.thresholds()[channel as usize].is_some_and(|least| hit.speed >= Some(least));
            if fast && effects.debris_impact(channel, occasion, self.tick, gameplay, outbox) {
                self.piece_mut(*id).impacts[channel as usize] += 1;
            }
        }
    }

    /// The piece's hardest impact in the last step, if one could matter.
    fn impact(&self, piece: &Fragment) -> Option<Hit> {
        let (before, least) =
            (piece.state.velocity, piece.thresholds().into_iter().flatten().reduce(f32::min)?);
        let change = (before.norm() >= least).then(|| self.space.state(piece.handle).velocity - before);
        let change = change.filter(|change| change.norm() >= STOPPING * least)?;
        let contacts = self.space.contacts(piece.handle).filter(|contact| contact.impulse > 0.0);
        let approaches = contacts.map(|contact| (-before.dot(&contact.normal), contact));
        let impacts = approaches.filter(|(speed, contact)| {
            *speed > 0.0 && *speed >= least && change.dot(&contact.normal) >= STOPPING * speed
        });
        let (speed, contact) = impacts.max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Hit::clone(&piece.description.cause).point(contact.point).direction(before).speed(speed))
    }
}

impl Fragment {
    /// By channel, the slowest impact that is reported, in m/s; `None` if the piece has had its share.
    fn thresholds(&self) -> [Option<f32>; 2] {
        let (si, profile) = (self.description.owner.rules.si(), self.profile());
        [
            si.debris_sound_speed
                .filter(|_| self.impacts[0] < profile.maximum_debris_impact_sounds_per_debris_actor),
            si.debris_effect_speed
                .filter(|_| self.impacts[1] < profile.maximum_debris_impact_vfx_per_debris_actor),
        ]
    }
}
