//! Checks a command and turns it into changes. Every refusal comes before the first change.

use std::collections::BTreeSet;

use sdf_core::limits::{MAX_LIST, at_most};
use sdf_core::{Code, Error, LevelId, Pose, PropId, Result, Rotation, Vec3, check};
use sdf_physics::Landing;

use super::{Change, Gameplay, Journal, unknown};
use crate::{BodyKind, Command, MAX_PROPS, Object, PropBody, PropDef};

impl Gameplay {
    pub(crate) fn run(&mut self, command: Command, journal: &mut Journal) -> Result<()> {
        let change = match command {
            Command::Hit { prop, hit } => {
                self.prop(prop)?;
                hit.check()?;
                return self.strike(prop, hit, 0.0, journal).map(drop);
            }
            Command::Attack { probe, hit } => return self.attack(probe, &hit, journal),
            Command::ReportLanding { prop, drop, point } => {
                let landing = self.reported_landing(prop, drop, point)?;
                return self.land(prop, &landing, journal);
            }
            Command::Load { save } => return self.load(&save, journal),
            Command::SpawnMany { props } => return self.spawn_many(props, journal),
            Command::DespawnMany { props } => return self.remove_many(&props, &[], false, journal),
            Command::Unload { props, level } => return self.remove_many(&props, &level, true, journal),
            Command::Despawn { prop } => return self.remove_many(&[prop], &[], false, journal),
            Command::RemoveLevel { level } => return self.remove_many(&[], &[level], false, journal),
            Command::ResetGroup { group } => {
                let members = self.props.range(..).filter(|(_, prop)| group.is_none() || prop.group == group);
                let changes = Vec::from_iter(members.map(|(id, _)| Change::Reset(id)));
                return changes.into_iter().try_for_each(|change| self.apply(change, journal));
            }
            Command::AddToReveal { prop, thing } => {
                let known = &self.prop(prop)?.reveal;
                at_most(known.len() + usize::from(!known.contains(&thing)), MAX_LIST, "things to reveal")?;
                Change::RevealAdded(prop, thing)
            }
            Command::Spawn { prop, def } => {
                free(self.props.get(prop), prop)?;
                at_most(self.props.len() + 1, MAX_PROPS, "props")?;
                Change::Spawned(prop, def)
            }
            Command::Reset { prop } => self.prop(prop).map(|_| Change::Reset(prop))?,
            Command::SetPhysics { prop, physics } => {
                self.prop(prop).map(|_| Change::Overridden(prop, physics))?
            }
            Command::Heal { prop: id, amount } => {
                let prop = self.prop(id)?;
                check::amount("amount", amount)?;
                let full = prop.form.rules.undamaged().health;
                for (pane, health) in prop.pane_health.clone() {
                    self.apply(
                        Change::PaneWorn { prop: id, pane, health: (health + amount).min(full) },
                        journal,
                    )?;
                }
                let prop = &self.props[id];
                // A broken prop is past healing. That is no error: a heal can always cross with a fatal hit.
                let amount = if prop.is_whole() { amount } else { 0.0 };
                Change::Conditioned(id, prop.form.rules.heal(prop.condition, amount))
            }
            Command::MoveProp { prop: id, position, rotation, teleport } => {
                let prop = self.prop(id)?;
                if prop.form.graph.is_some() {
                    return Err(Error::new(
                        Code::WrongState,
                        format!("{id} is a structure, and is anchored where it was spawned"),
                    ));
                }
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
                self.prop(prop).and(push(Object::Prop(prop), impulse, point))?
            }
            Command::PushBody { body, impulse, point } => {
                self.body(body).and(push(Object::Body(body), impulse, point))?
            }
            Command::AddLevel { level, def } => {
                free(self.level.get(level), level)?;
                at_most(self.level.len() + 1, MAX_PROPS, "level shapes")?;
                Change::LevelAdded(level, def)
            }
            Command::AddBody { body, def } => {
                free(self.bodies.get(body), body)?;
                at_most(self.bodies.len() + 1, MAX_PROPS, "bodies")?;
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
        self.apply(change, journal)
    }

    fn spawn_many(&mut self, props: Vec<(PropId, PropDef)>, journal: &mut Journal) -> Result<()> {
        at_most(self.props.len() + props.len(), MAX_PROPS, "props")?;
        let (mut ids, mut forms) = (BTreeSet::new(), Vec::new());
        let checked = props.iter().enumerate().try_for_each(|(index, (id, def))| {
            let taken = self.props.get(*id).map(drop).or(ids.replace(*id).map(drop));
            let (prop, _) = free(taken, id)
                .and_then(|()| self.new_prop(*id, def))
                .map_err(|error| error.at(format!("props[{index}]")))?;
            // Held meanwhile, so that its shapes are built once.
            self.catalog.hold(&prop.form);
            forms.push(prop.form);
            Ok(())
        });
        let done = checked.and_then(|()| {
            props.into_iter().try_for_each(|(id, def)| self.apply(Change::Spawned(id, def), journal))
        });
        forms.iter().for_each(|form| self.catalog.release(form));
        done
    }

    fn remove_many(
        &mut self,
        props: &[PropId],
        level: &[LevelId],
        unloaded: bool,
        journal: &mut Journal,
    ) -> Result<()> {
        props.iter().try_for_each(|&id| self.prop(id).map(drop))?;
        level.iter().try_for_each(|&id| self.level.get(id).map(drop).ok_or_else(|| unknown(id)))?;
        for &prop in BTreeSet::from_iter(props) {
            self.apply(Change::Despawned { prop, unloaded }, journal)?;
        }
        for &level in BTreeSet::from_iter(level) {
            let undermined = if unloaded { BTreeSet::new() } else { self.fixed_props_on(level) };
            self.apply(Change::LevelRemoved { level, unloaded }, journal)?;
            undermined.into_iter().try_for_each(|id| self.undermine(id, journal))?;
        }
        Ok(())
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

fn push(object: Object, impulse: Vec3, point: Option<Vec3>) -> Result<Change> {
    impulse.iter().try_for_each(|part| check::amount("impulse", part.abs()))?;
    point.map_or(Ok(()), |point| check::vector("point", &point))?;
    Ok(Change::Pushed { object, impulse, point })
}

fn target(current: &Pose, position: &Vec3, rotation: Option<Rotation>) -> Result<Pose> {
    check::pose(position, &rotation.unwrap_or(current.rotation))
}
