//! Carries out changes: the only code, besides the physics step, that alters gameplay state.

mod holding;
mod host;
mod loading;
mod props;
mod structures;

use std::mem::replace;

use sdf_core::{PropId, Result, Vec3};
use sdf_physics::{BodyState, Fall, Motion};

use super::{Change, Gameplay, Journal, Prop};
use crate::{EventKind, Object};

impl Gameplay {
    /// Fails, with nothing altered, only when something to be added cannot be built.
    pub(super) fn apply(&mut self, change: Change, journal: &mut Journal) -> Result<()> {
        let entry = journal.log.as_mut().and_then(|log| log.prepare(&change, self));
        self.carry_out(change, journal)?;
        journal.log.iter_mut().zip(entry).for_each(|(log, entry)| log.write(&entry));
        Ok(())
    }

    fn carry_out(&mut self, change: Change, journal: &mut Journal) -> Result<()> {
        match change {
            Change::Spawned(id, ref def) => self.spawn(id, def, journal)?,
            Change::Despawned { prop, unloaded } => self.despawn(prop, unloaded, journal),
            Change::Conditioned(id, condition) => self.set_condition(id, condition, journal),
            Change::Struck { prop, ref hit, health_lost, health, chain_depth, .. } => {
                self.edit_prop(prop, |prop| prop.count_hit(hit));
                self.announce(
                    prop,
                    EventKind::HitAccepted { hit: hit.clone(), health_lost, health, chain_depth },
                    journal,
                );
            }
            Change::PaneWorn { prop, pane, health } => {
                self.edit_prop(prop, |prop| _ = prop.pane_health.insert(pane, health))
            }
            Change::Swept(..) => {}
            Change::Worn { prop, ref bonds, push, cause } => {
                self.wear_bonds(prop, bonds, push, cause, journal)
            }
            Change::Regrouped { prop, from_chunk, ref chunks, ref loose } => {
                self.regroup_pieces(prop, from_chunk, chunks, loose, journal)
            }
            Change::Crumbled(id, _) => self.edit_prop(id, Prop::count_occasion),
            Change::Pressing(object, ref props) if props.is_empty() => drop(self.pressing.remove(object)),
            Change::Pressing(object, ref props) => self.pressing.insert(object, props.clone()),
            Change::RevealAdded(id, thing) => self.edit_prop(id, |prop| {
                if !prop.reveal.contains(&thing) {
                    prop.reveal.push(thing);
                }
            }),
            Change::Broke(id, ref plan) => self.break_apart(id, plan, journal)?,
            Change::Fell { prop, height_cm, damage } => {
                self.edit_prop(prop, |prop| {
                    (prop.last_fall_height_cm, prop.last_fall_damage) = (height_cm, damage)
                });
            }
            Change::Lost(id) => {
                self.leave_standing(id, &[], journal);
                self.announce(id, EventKind::Lost, journal);
            }
            Change::Loaded { prop, changes, ref state } => {
                let earlier = journal.outbox.events.len();
                if changes {
                    self.carry_out(Change::Reset(prop), journal)?;
                }
                self.restore(prop, state.as_ref(), journal);
                // The steps by which it got there would make a host play them.
                journal.outbox.events.truncate(earlier);
                if changes {
                    self.announce(prop, EventKind::Loaded, journal);
                }
            }
            Change::Reset(id) => self.reset(id, journal),
            Change::Overridden(id, physics) => self.override_physics(id, physics, journal),
            Change::PropMoved { prop, pose, teleport } => self.move_prop(prop, pose, teleport, journal),
            Change::Pushed { object, impulse, point } => self.push(object, &impulse, point),
            Change::LevelAdded(id, ref def) => self.add_level(id, def, journal)?,
            Change::LevelRemoved { level, unloaded } => self.remove_level(level, unloaded, journal),
            Change::BodyAdded(id, ref def) => self.add_body(id, def, journal)?,
            Change::BodyMoved { body, pose, teleport } => self.move_body(body, pose, teleport, journal),
            Change::BodyParked(id) => {
                self.rebuild_body(id, self.bodies[id].state.pose, Motion::Fixed, journal)
            }
            Change::BodyRemoved(id) => self.remove_body(id, journal),
            Change::Noticed(id, ref notice) => self.announce(id, notice.clone().into(), journal),
        }
        journal.effects.observe(&change, self, &mut journal.outbox);
        journal.changes.push(change);
        Ok(())
    }

    fn push(&mut self, object: Object, impulse: &Vec3, point: Option<Vec3>) {
        let Some(handle) = self.handle(object).filter(|&handle| self.space.is_dynamic(handle)) else {
            return;
        };
        self.space.push(handle, impulse, point.as_ref());
        self.set_motion(object, self.space.state(handle), None);
    }

    /// Keeps the object's fall unless one is given. Returns its state before.
    pub(super) fn set_motion(
        &mut self,
        object: Object,
        state: BodyState,
        fall: Option<Fall>,
    ) -> Option<BodyState> {
        match object {
            Object::Prop(id) => self.props.edit(id, |prop| {
                prop.fall = fall.unwrap_or(prop.fall);
                replace(&mut prop.state, state)
            }),
            Object::Body(id) => self.bodies.edit(id, |body| replace(&mut body.state, state)),
            Object::Section(id) => self.sections.edit(id, |section| {
                section.fall = fall.or(section.fall);
                replace(&mut section.state, state)
            }),
            Object::Level(_) | Object::Piece(_) => None,
        }
    }

    fn edit_prop(&mut self, id: PropId, edit: impl FnOnce(&mut Prop)) {
        self.props.edit(id, edit);
    }
}
