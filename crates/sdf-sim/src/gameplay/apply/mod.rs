//! Carries out changes: the only code, besides the physics step, that alters gameplay state.

mod host;
mod props;

use sdf_core::{EventKind, PropId, Result};
use sdf_physics::Motion;

use super::{Change, Gameplay, Journal, Prop};

impl Gameplay {
    /// Fails, with nothing altered, only when something to be added cannot be built.
    pub(super) fn apply(&mut self, change: Change, journal: &mut Journal) -> Result<()> {
        match change {
            Change::Spawned(id, ref def) => self.spawn(id, def, journal)?,
            Change::Despawned(id) => self.despawn(id, journal),
            Change::Conditioned(id, condition) => self.set_condition(id, condition, journal),
            Change::Attacked(id, attack) => self.edit_prop(id, |prop| prop.remember_attack(attack)),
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
            Change::Reset(id) => self.reset(id, journal),
            Change::Overridden(id, physics) => self.override_physics(id, physics, journal),
            Change::PropMoved { prop, pose, teleport } => self.move_prop(prop, pose, teleport, journal),
            Change::Pushed { prop, impulse, point } => {
                if let Some(handle) = self.props[prop].handle.filter(|&handle| self.space.is_dynamic(handle))
                {
                    self.space.push(handle, &impulse, point.as_ref());
                    let state = self.space.state(handle);
                    self.edit_prop(prop, |prop| prop.state = state);
                }
            }
            Change::LevelAdded(id, ref def) => self.add_level(id, def)?,
            Change::LevelRemoved(id) => {
                self.level
                    .remove(id)
                    .into_iter()
                    .flat_map(|scenery| scenery.tiles)
                    .for_each(|tile| self.space.remove(tile));
            }
            Change::BodyAdded(id, ref def) => self.add_body(id, def, journal)?,
            Change::BodyMoved { body, pose, teleport } => self.move_body(body, pose, teleport, journal),
            Change::BodyParked(id) => {
                self.rebuild_body(id, self.bodies[id].state.pose, Motion::Fixed, journal)
            }
            Change::BodyRemoved(id) => self.remove_body(id, journal),
        }
        journal.changes.push(change);
        Ok(())
    }

    fn edit_prop(&mut self, id: PropId, edit: impl FnOnce(&mut Prop)) {
        self.props.edit(id, edit);
    }
}
