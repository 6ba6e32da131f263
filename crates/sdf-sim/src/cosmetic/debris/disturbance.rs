//! Queries and attacks among debris. An attack pushes pieces, and they never stop it.

use sdf_core::vectors::unit;
use sdf_core::{Hit, Result};

use super::store::Debris;
use crate::api::{Object, Probe, Touch};
use crate::state::Outbox;
use crate::state::probing::touches;

/// The most that an attack adds to a piece's speed, in m/s.
const MAX_KICK: f32 = 6.0;
/// The upward part added to a kick's direction, so that a piece on the floor hops and does not just rub.
const LIFT: f32 = 0.4;

impl Debris {
    pub(crate) fn query(&self, probe: &Probe) -> Result<Vec<Touch>> {
        let tangible = |object| matches!(object, Object::Piece(id) if self.pieces[&id].is_tangible());
        touches(probe, &self.space, tangible, |object| matches!(object, Object::Level(_)))
    }

    pub(super) fn disturb(&mut self, probe: &Probe, hit: &Hit, outbox: &mut Outbox) {
        if self.pieces.is_empty() {
            return;
        }
        for touch in self.query(probe).unwrap_or_default() {
            let Object::Piece(id) = touch.object else { continue };
            if self.pieces[&id].settled {
                self.thaw(id, outbox);
            }
            let piece = &self.pieces[&id];
            let impulse = hit.impulse.unwrap_or(piece.description.owner.rules.si().default_impulse);
            let direction = hit.direction.map_or(touch.direction, |_| hit.heading());
            let heading = unit(direction + self.space.up() * LIFT);
            // A swing stays on a piece for several ticks, and must not add up to more than one kick.
            let lacking = (impulse / piece.prototype().kg).min(MAX_KICK) * touch.strength
                - self.space.state(piece.handle).velocity.dot(&heading).max(0.0);
            self.space.accelerate(piece.handle, &(heading * lacking.max(0.0)));
        }
    }
}
