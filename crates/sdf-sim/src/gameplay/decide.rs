//! Checks a command and turns it into changes. Every refusal comes before the first change.

use sdf_core::{Code, Error, HitOutcome, Pose, PropId, Result, Rotation, Vec3, check};
use sdf_physics::Landing;

use super::{Change, Gameplay, Journal, unknown};
use crate::{BodyKind, Command, PropBody};

impl Gameplay {
    pub(crate) fn run(&mut self, command: Command, journal: &mut Journal) -> Result<Option<HitOutcome>> {
        let change = match command {
            Command::Hit { prop, hit } => {
                self.prop(prop)?;
                hit.check()?;
                return self.strike(prop, hit, 0.0, journal).map(Some);
            }
            Command::ReportLanding { prop, drop, point } => {
                let landing = self.reported_landing(prop, drop, point)?;
                return self.land(prop, &landing, journal);
            }
            Command::Spawn { prop, def } => {
                free(self.props.get(prop), prop)?;
                Change::Spawned(prop, def)
            }
            Command::Despawn { prop } => self.prop(prop).map(|_| Change::Despawned(prop))?,
            Command::Reset { prop } => self.prop(prop).map(|_| Change::Reset(prop))?,
            Command::SetPhysics { prop, physics } => {
                self.prop(prop).map(|_| Change::Overridden(prop, physics))?
            }
            Command::Heal { prop: id, amount } => {
                let prop = self.prop(id)?;
                check::amount("amount", amount)?;
                // A broken prop is past healing. That is no error: a heal can always cross with a fatal hit.
                let amount = if prop.is_whole() { amount } else { 0.0 };
                Change::Conditioned(id, prop.form.rules.heal(prop.condition, amount))
            }
            Command::MoveProp { prop: id, position, rotation, teleport } => {
                let prop = self.prop(id)?;
                if let Some(parent) = prop.parent {
                    return Err(Error::new(
                        Code::WrongState,
                        format!("{id} is carried by {parent}; move that instead"),
                    ));
                }
                let pose = target(&prop.state.pose, &position, rotation)?;
                Change::PropMoved { prop: id, pose, teleport: teleport || prop.body != PropBody::Host }
            }
            Command::Push { prop, impulse, point } => {
                self.prop(prop)?;
                impulse.iter().try_for_each(|part| check::amount("impulse", part.abs()))?;
                point.map_or(Ok(()), |point| check::vector("point", &point))?;
                Change::Pushed { prop, impulse, point }
            }
            Command::AddLevel { level, def } => {
                free(self.level.get(level), level)?;
                Change::LevelAdded(level, def)
            }
            Command::RemoveLevel { level } => {
                self.level.get(level).map(|_| Change::LevelRemoved(level)).ok_or_else(|| unknown(level))?
            }
            Command::AddBody { body, def } => {
                free(self.bodies.get(body), body)?;
                Change::BodyAdded(body, def)
            }
            Command::MoveBody { body: id, position, rotation, teleport } => {
                let body = self.body(id)?;
                let pose = target(&body.state.pose, &position, rotation)?;
                Change::BodyMoved {
                    body: id,
                    pose,
                    teleport: teleport || matches!(body.kind, BodyKind::Dynamic { .. }),
                }
            }
            Command::RemoveBody { body } => self.body(body).map(|_| Change::BodyRemoved(body))?,
        };
        self.apply(change, journal).map(|()| None)
    }

    fn reported_landing(&self, id: PropId, drop: f32, point: Option<Vec3>) -> Result<Landing> {
        let prop = self.prop(id)?;
        check::within("drop", drop, 0.0..=sdf_core::MAX_COORDINATE)?;
        point.map_or(Ok(()), |point| check::vector("point", &point))?;
        if prop.body != PropBody::Host {
            let message = format!("{id} is not moved by the host, so the world finds its landings itself");
            return Err(Error::new(Code::WrongState, message));
        }
        let speed = (2.0 * self.settings.gravity.norm() * drop).sqrt();
        Ok(Landing { drop, speed, point: point.unwrap_or_else(|| prop.centre()), normal: self.space.up() })
    }
}

fn free<T>(holder: Option<T>, id: impl std::fmt::Display) -> Result<()> {
    holder.map_or(Ok(()), |_| {
        Err(Error::new(Code::DuplicateId, format!("there is a {id} already; pick another id")))
    })
}

fn target(current: &Pose, position: &Vec3, rotation: Option<Rotation>) -> Result<Pose> {
    check::pose(position, &rotation.unwrap_or(current.rotation))
}
