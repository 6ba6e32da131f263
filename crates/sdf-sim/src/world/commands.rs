//! Shorthand for the commands that hosts send most.

use sdf_core::{AssetId, BodyId, Hit, HitOutcome, LevelId, Pose, Profile, PropId, Result, Vec3};

use super::facade::World;
use crate::api::{BodyDef, Command, LevelDef, PhysicsOverride, Probe, PropDef, Slide, Struck};

impl World {
    /// Adds a prop under a free id: [`Command::Spawn`].
    pub fn spawn(&mut self, prop: PropId, def: PropDef) -> Result<()> {
        self.apply(Command::Spawn { prop, def }).map(drop)
    }

    /// Removes a prop with its debris: [`Command::Despawn`].
    pub fn despawn(&mut self, prop: PropId) -> Result<()> {
        self.apply(Command::Despawn { prop }).map(drop)
    }

    /// Strikes a prop, and says at once what that did: [`Command::Hit`].
    pub fn hit(&mut self, prop: PropId, hit: Hit) -> Result<HitOutcome> {
        Ok(self.apply(Command::Hit { prop, hit })?[0].outcome)
    }

    /// Strikes each prop that a probe finds: [`Command::Attack`]. Returns its hits and those of their chains, in order.
    pub fn attack(&mut self, probe: Probe, hit: Hit) -> Result<Vec<Struck>> {
        self.apply(Command::Attack { probe, hit })
    }

    /// Gives a whole prop health: [`Command::Heal`].
    pub fn heal(&mut self, prop: PropId, amount: f32) -> Result<()> {
        self.apply(Command::Heal { prop, amount }).map(drop)
    }

    /// Makes a prop whole again: [`Command::Reset`].
    pub fn reset(&mut self, prop: PropId) -> Result<()> {
        self.apply(Command::Reset { prop }).map(drop)
    }

    /// Overrides a prop's physics mode: [`Command::SetPhysics`].
    pub fn set_physics(&mut self, prop: PropId, physics: PhysicsOverride) -> Result<()> {
        self.apply(Command::SetPhysics { prop, physics }).map(drop)
    }

    /// Moves a host-moved prop during the next step, or teleports any other: [`Command::MoveProp`].
    ///
    /// A bare position also takes its rotation away. The command can leave that as it is.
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

    /// Gives a simulating prop an impulse in N·s, at its centre of mass: [`Command::Push`].
    pub fn push(&mut self, prop: PropId, impulse: Vec3) -> Result<()> {
        self.apply(Command::Push { prop, impulse, point: None }).map(drop)
    }

    /// Has a body carry a simulating prop, with its pivot at a position in the body's space: [`Command::PickUp`].
    pub fn pick_up(&mut self, prop: PropId, body: BodyId, position: Vec3) -> Result<()> {
        self.apply(Command::PickUp { prop, body, position: Some(position), rotation: None }).map(drop)
    }

    /// Sets a prop moving at `velocity` m/s, and at that of its carrier besides: [`Command::Throw`].
    pub fn throw(&mut self, prop: PropId, velocity: Vec3) -> Result<()> {
        self.apply(Command::Throw { prop, velocity, spin: Vec3::zeros(), instigator: None }).map(drop)
    }

    /// Adds the prop's asset again under `profile`, and gives it that: [`Command::SetProfile`]. Returns the new asset.
    ///
    /// Clients must add the same pair before they follow this.
    pub fn set_profile(&mut self, prop: PropId, profile: Profile) -> Result<AssetId> {
        let geometry = self.gameplay.prop(prop)?.prototype.asset.clone();
        let known = self.gameplay.catalog().clone();
        let asset = self.add_asset(geometry, profile)?;
        if let Err(error) = self.apply(Command::SetProfile { prop, asset }) {
            if known.get(asset).is_err() {
                self.remove_asset(asset)?;
            }
            return Err(error);
        }
        Ok(asset)
    }

    /// Adds a fixed shape under a free id: [`Command::AddLevel`].
    pub fn add_level(&mut self, level: LevelId, def: LevelDef) -> Result<()> {
        self.apply(Command::AddLevel { level, def }).map(drop)
    }

    /// Removes a fixed shape: [`Command::RemoveLevel`].
    pub fn remove_level(&mut self, level: LevelId) -> Result<()> {
        self.apply(Command::RemoveLevel { level }).map(drop)
    }

    /// Removes a host body: [`Command::RemoveBody`].
    pub fn remove_body(&mut self, body: BodyId) -> Result<()> {
        self.apply(Command::RemoveBody { body }).map(drop)
    }

    /// Adds a pawn, a platform or a thrown object under a free id: [`Command::AddBody`].
    pub fn add_body(&mut self, body: BodyId, def: BodyDef) -> Result<()> {
        self.apply(Command::AddBody { body, def }).map(drop)
    }

    /// Moves a pawn or kinematic body during the next step, or teleports a dynamic one: [`Command::MoveBody`].
    ///
    /// A bare position also takes its rotation away. The command can leave that as it is.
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

    /// Moves a pawn at `velocity` m/s during the next step, as far as it gets: [`Command::MoveAndSlide`].
    ///
    /// The pawn keeps its rotation. The command can turn it too.
    pub fn move_and_slide(&mut self, body: BodyId, velocity: Vec3) -> Result<Slide> {
        self.apply(Command::MoveAndSlide { body, velocity, rotation: None })?;
        Ok(self.last_slide().cloned().expect("the rule reports every move that it makes"))
    }

    /// What the last [`Command::MoveAndSlide`] came to, for a host that sent it through [`World::apply`].
    pub fn last_slide(&self) -> Option<&Slide> {
        self.journal.slide.as_ref()
    }
}
