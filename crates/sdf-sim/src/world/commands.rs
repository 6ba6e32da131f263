//! Shorthand for the commands that hosts send most.

use sdf_core::{BodyId, Hit, HitOutcome, LevelId, Pose, PropId, Result};

use crate::{BodyDef, Command, LevelDef, PhysicsOverride, Probe, PropDef, Struck, World};

impl World {
    /// [`Command::Spawn`].
    pub fn spawn(&mut self, prop: PropId, def: PropDef) -> Result<()> {
        self.apply(Command::Spawn { prop, def }).map(drop)
    }

    /// [`Command::Despawn`].
    pub fn despawn(&mut self, prop: PropId) -> Result<()> {
        self.apply(Command::Despawn { prop }).map(drop)
    }

    /// [`Command::Hit`].
    pub fn hit(&mut self, prop: PropId, hit: Hit) -> Result<HitOutcome> {
        Ok(self.apply(Command::Hit { prop, hit })?[0].outcome)
    }

    /// [`Command::Attack`]. Returns its hits and those of the chains that they start, in order.
    pub fn attack(&mut self, probe: Probe, hit: Hit) -> Result<Vec<Struck>> {
        self.apply(Command::Attack { probe, hit })
    }

    /// [`Command::Heal`].
    pub fn heal(&mut self, prop: PropId, amount: f32) -> Result<()> {
        self.apply(Command::Heal { prop, amount }).map(drop)
    }

    /// [`Command::Reset`].
    pub fn reset(&mut self, prop: PropId) -> Result<()> {
        self.apply(Command::Reset { prop }).map(drop)
    }

    /// [`Command::SetPhysics`].
    pub fn set_physics(&mut self, prop: PropId, physics: PhysicsOverride) -> Result<()> {
        self.apply(Command::SetPhysics { prop, physics }).map(drop)
    }

    /// [`Command::MoveProp`], without forcing a teleport.
    pub fn move_prop(&mut self, prop: PropId, pose: impl Into<Pose>) -> Result<()> {
        let Pose { rotation, translation } = pose.into();
        self.apply(Command::MoveProp {
            prop,
            position: translation.vector,
            rotation: Some(rotation),
            teleport: false,
        })
        .map(drop)
    }

    /// [`Command::AddLevel`].
    pub fn add_level(&mut self, level: LevelId, def: LevelDef) -> Result<()> {
        self.apply(Command::AddLevel { level, def }).map(drop)
    }

    /// [`Command::AddBody`].
    pub fn add_body(&mut self, body: BodyId, def: BodyDef) -> Result<()> {
        self.apply(Command::AddBody { body, def }).map(drop)
    }

    /// [`Command::MoveBody`], without forcing a teleport.
    pub fn move_body(&mut self, body: BodyId, pose: impl Into<Pose>) -> Result<()> {
        let Pose { rotation, translation } = pose.into();
        self.apply(Command::MoveBody {
            body,
            position: translation.vector,
            rotation: Some(rotation),
            teleport: false,
        })
        .map(drop)
    }
}
