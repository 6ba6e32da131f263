//! Queries and attacks among debris. An attack pushes pieces, and they never stop it.

use sdf_core::vectors::unit;
use sdf_core::{Hit, Result};

use super::fragment::Fragment;
use super::store::Debris;
use crate::api::{Object, Probe, Reach, Touch};
use crate::state::probing::touches;
use crate::state::{Outbox, Wave};

/// The most that a ray or a swing adds to a piece's speed, in m/s.
const MAX_KICK: f32 = 6.0;
/// A blast that would give settled rubble less speed than this, in m/s, leaves it frozen. It would move 2 cm.
const LEAST_KICK: f32 = 0.5;
/// The upward part added to a kick's direction, so that a piece on the floor hops and does not just rub.
const LIFT: f32 = 0.4;

impl Debris {
    pub(crate) fn query(&self, probe: &Probe) -> Result<Vec<Touch>> {
        self.find(probe, Fragment::is_tangible)
    }

    fn find(&self, probe: &Probe, wanted: impl Fn(&Fragment) -> bool) -> Result<Vec<Touch>> {
        let wanted = |object| matches!(object, Object::Piece(id) if wanted(&self.pieces[&id]));
        touches(probe, &self.space, wanted, |handle| matches!(self.space.tag(handle), Object::Level(_)))
    }

    pub(super) fn disturb(&mut self, probe: &Probe, hit: &Hit, outbox: &mut Outbox) {
        if self.pieces.is_empty() {
            return;
        }
        // Settled rubble keeps out of the way of pawns and blades, but not of an explosion.
        let wave_for = |piece: &Fragment| match probe.reach {
            Reach::Blast(blast) if piece.profile().blow_strength > 0.0 => {
                Some(Wave { blast, speed: piece.description.owner.rules.blast_speed(hit) })
            }
            _ => None,
        };
        let up = self.space.up();
        for touch in
            self.find(probe, |piece| piece.is_tangible() || wave_for(piece).is_some()).unwrap_or_default()
        {
            let Object::Piece(id) = touch.object else { continue };
            let piece = &self.pieces[&id];
            let kg = piece.prototype().kg;
            let kick = match wave_for(piece) {
                Some(wave) => wave.velocity(&piece.state.pose.translation.vector, kg, touch.strength, &up),
                None => {
                    let impulse = hit.impulse.unwrap_or(piece.description.owner.rules.si().default_impulse);
                    let direction = hit.direction.map_or(touch.direction, |_| hit.heading());
                    unit(direction + up * LIFT) * ((impulse / kg).min(MAX_KICK) * touch.strength)
                }
            };
            if !piece.is_tangible() && kick.norm() < LEAST_KICK {
                continue;
            }
            if piece.settled {
                self.thaw(id, outbox);
            }
            // A swing stays on a piece for several ticks, and must not add up to more than one kick.
            let (handle, heading) = (self.pieces[&id].handle, unit(kick));
            let lacking = kick.norm() - self.space.state(handle).velocity.dot(&heading).max(0.0);
            self.space.accelerate(handle, &(heading * lacking.max(0.0)));
        }
    }
}
