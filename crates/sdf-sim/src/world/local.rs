//! What concerns only this peer's debris and effects. None of it is a command, and peers need not hear of it.

use sdf_core::{AudioRequest, Code, Error, Hit, PieceId, PropId, Result, Vec3, VfxRequest, check};

use super::facade::World;
use crate::api::{Budgets, Probe, Statistics, Touch};

/// Each moving piece is measured against every viewer.
const MAX_VIEWERS: usize = 64;

impl World {
    /// Breaks a loose piece into its second-level pieces, which part at `speed` m/s. Returns whether it had any.
    pub fn split_piece(&mut self, piece: PieceId, speed: f32) -> Result<bool> {
        check::within("speed", speed, 0.0..=100.0)?;
        if !self.observers.debris.has(piece) {
            let message = format!("piece {} of {} is not loose in this world", piece.index, piece.prop);
            return Err(Error::new(Code::UnknownId, message));
        }
        Ok(self.observers.debris.split(piece, speed, &mut self.journal.outbox))
    }

    /// Requests one of a prop's `custom_effects`, with the point, direction, speed, power and tags of `like`.
    pub fn request_custom_effect(&mut self, prop: PropId, mut like: Hit) -> Result<()> {
        like.check()?;
        like.point.get_or_insert(self.gameplay.prop(prop)?.centre());
        self.observers.effects.custom(prop, &like, &self.gameplay, &mut self.journal.outbox);
        Ok(())
    }

    /// The loose pieces that a probe finds, nearest first. Nothing but the level shelters them, and only from a blast.
    ///
    /// A settled piece is found only if its profile leaves `disable_collision_after_settling` off.
    pub fn query_debris(&self, probe: &Probe) -> Result<Vec<Touch>> {
        self.observers.debris.query(probe, &self.gameplay)
    }

    /// Changes the budgets, as a quality setting does. What no longer fits goes at once.
    pub fn set_budgets(&mut self, budgets: Budgets) {
        self.gameplay.set_budgets(budgets.clone());
        self.observers.debris.set_budgets(budgets, &mut self.journal.outbox);
        self.observers.effects.keep_to_budgets(&self.gameplay, &mut self.journal.outbox);
    }

    /// Says where the cameras or the players are, until the next call. A full budget then spares the debris near them,
    /// and a client's server sends the poses near the first four most often.
    ///
    /// With none, which is how a world starts, all places count as near. There can be 64.
    pub fn set_viewers(&mut self, places: &[Vec3]) -> Result<()> {
        check::within("viewers.length", places.len(), 0..=MAX_VIEWERS)?;
        places.iter().try_for_each(|place| check::vector("viewers", place))?;
        self.observers.debris.set_viewers(places);
        Ok(())
    }

    /// How full the budgets are, and what they have cost.
    pub fn statistics(&self) -> Statistics {
        let (debris, dropped_events) = (self.observers.debris.statistics(), self.journal.outbox.dropped);
        Statistics { debris, dropped_events, ..self.observers.effects.statistics() }
    }

    /// Clears the totals. Pieces, marks and this tick's share of each budget stay as they are.
    pub fn reset_statistics(&mut self) {
        self.observers.debris.reset_statistics();
        self.observers.effects.reset_statistics();
        self.journal.outbox.dropped = 0;
    }

    /// The latest request for a sound.
    pub fn last_audio_request(&self) -> Option<&AudioRequest> {
        self.observers.effects.last_audio.as_ref()
    }

    /// The latest request for a visual effect.
    pub fn last_vfx_request(&self) -> Option<&VfxRequest> {
        self.observers.effects.last_vfx.as_ref()
    }
}
