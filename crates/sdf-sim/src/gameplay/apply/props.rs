//! Changes to props.

use sdf_core::{Code, Condition, Error, EventKind, PhysicsMode, PhysicsStatus, Pose, PropId, Result, json};
use sdf_physics::{BodySpec, BodyState, Fall, Motion, Shape};

use crate::gameplay::{Break, Gameplay, Journal, Prop, SURFACE};
use crate::{BodyKind, Object, PhysicsOverride, PropBody, PropDef};

impl Gameplay {
    pub(super) fn spawn(&mut self, id: PropId, def: &PropDef, journal: &mut Journal) -> Result<()> {
        let pose = def.pose()?;
        let prop = Prop::new(def, pose, self.catalog.form(def.asset, &def.scale)?, self.first_life);
        if let (PropBody::Dynamic, Some(refusal)) = (def.body, prop.refusal()) {
            let message =
                format!("{id} cannot simulate ({}); make it `fixed` or `host`", json::name_of(&refusal));
            return Err(Error::new(Code::WrongState, message).at("body"));
        }
        if let Some(parent) = def.parent {
            let body = self.body(parent).map_err(|error| error.at("parent"))?;
            if matches!(body.kind, BodyKind::Dynamic { .. }) {
                let message = format!("{parent} is dynamic; only a pawn or a kinematic body can carry props");
                return Err(Error::new(Code::WrongState, message).at("parent"));
            }
            self.carried.insert((parent, id), body.state.pose.inv_mul(&pose));
        }
        self.catalog.hold(&prop.form);
        self.props.insert(id, prop);
        self.apply_mode(id, journal);
        self.rebuild_prop(id, journal);
        Ok(())
    }

    pub(super) fn despawn(&mut self, id: PropId, journal: &mut Journal) {
        let Some(prop) = self.props.remove(id) else { return };
        prop.handle.into_iter().for_each(|handle| self.space.remove(handle));
        if let Some(parent) = prop.parent {
            self.carried.remove(&(parent, id));
        }
        self.catalog.release(&prop.form);
        self.first_life = self.first_life.max(prop.life.wrapping_add(1));
        journal.rebuilt.push(Object::Prop(id));
        journal.outbox.moved.remove(&Object::Prop(id));
    }

    pub(super) fn set_condition(&mut self, id: PropId, condition: Condition, journal: &mut Journal) {
        let previous = self.props[id].condition.stage;
        self.edit_prop(id, |prop| prop.condition = condition);
        if let Some(stage) = condition.stage.filter(|_| condition.stage != previous) {
            let rules = &self.props[id].form.rules;
            let event = EventKind::StageChanged {
                previous: previous.map_or(-1, |stage| stage as i32),
                stage: stage as i32,
                name: rules.stage(stage).and_then(|stage| stage.stage_name.clone()),
                health_ratio: condition.health / rules.profile().max_health,
            };
            self.announce(id, event, journal);
        }
    }

    pub(super) fn break_apart(&mut self, id: PropId, plan: &Break, journal: &mut Journal) -> Result<()> {
        if let Some(asset) = plan.into {
            let form = self.catalog.form(asset, &self.props[id].scale)?;
            self.edit_prop(id, |prop| prop.break_into(form));
        }
        let prop = &self.props[id];
        let event = if prop.is_whole() {
            let mut resting = prop.handle.map_or_else(Vec::new, |handle| self.space.resting_on(handle));
            resting.retain(|&other| !matches!(self.space.tag(other), Object::Body(body) if self.bodies[body].owner == Some(id)));
            resting.iter().for_each(|&other| self.space.wake(other));
            let woken = resting.len() as u32;
            self.edit_prop(id, |prop| prop.last_wake_count = woken);
            EventKind::Destroyed { woken, standing: plan.standing.clone() }
        } else {
            EventKind::Chipped { pieces: plan.loose.clone() }
        };
        self.leave_standing(id, &plan.standing, journal);
        self.announce(id, event, journal);
        Ok(())
    }

    pub(super) fn leave_standing(&mut self, id: PropId, standing: &[u32], journal: &mut Journal) {
        self.edit_prop(id, |prop| {
            prop.standing = Some(standing.into());
            prop.condition.health = 0.0;
        });
        self.rebuild_prop(id, journal);
    }

    pub(super) fn reset(&mut self, id: PropId, journal: &mut Journal) {
        self.edit_prop(id, Prop::start_new_life);
        self.announce(id, EventKind::Reset, journal);
        self.apply_mode(id, journal);
        let prop = &self.props[id];
        let returns = prop.status == PhysicsStatus::AppliedSimulated;
        if returns {
            self.move_prop(id, prop.placed, true, journal);
        } else if !prop.handle.is_some_and(|handle| self.space.is_dynamic(handle)) {
            self.rebuild_prop(id, journal);
        } else {
            let apex = prop.centre().dot(&self.space.up());
            self.edit_prop(id, |prop| prop.fall = Fall::from_height(apex));
        }
    }

    pub(super) fn override_physics(&mut self, id: PropId, physics: PhysicsOverride, journal: &mut Journal) {
        let (body, mode) = (self.props[id].body, self.props[id].mode());
        self.edit_prop(id, |prop| prop.physics = physics);
        if self.props[id].is_whole() {
            self.apply_mode(id, journal);
            if self.props[id].body != body {
                self.rebuild_prop(id, journal);
            }
        } else if self.props[id].mode() != mode {
            self.edit_prop(id, |prop| prop.status = PhysicsStatus::NotApplied);
        }
    }

    fn apply_mode(&mut self, id: PropId, journal: &mut Journal) {
        self.edit_prop(id, Prop::apply_mode);
        let prop = &self.props[id];
        if prop.mode() == PhysicsMode::Simulated && prop.body != PropBody::Dynamic {
            self.announce(id, EventKind::PhysicsRefused { status: prop.status }, journal);
        }
    }

    pub(super) fn move_prop(&mut self, id: PropId, pose: Pose, teleport: bool, journal: &mut Journal) {
        if let Some(handle) = self.props[id].handle.filter(|_| !teleport) {
            return self.space.drive(handle, &pose);
        }
        self.edit_prop(id, |prop| prop.state.pose = pose);
        self.rebuild_prop(id, journal);
        journal.outbox.report_move(Object::Prop(id), pose, pose);
    }

    /// Replaces the prop's physics body with a still one that matches its state, and restarts its fall.
    fn rebuild_prop(&mut self, id: PropId, journal: &mut Journal) {
        let space = &mut self.space;
        self.props.edit(id, |prop| {
            prop.handle.take().into_iter().for_each(|handle| space.remove(handle));
            let (form, pieces) = (&prop.form, &prop.broken_form().pieces);
            let part = |&index: &u32| (index, pieces[index as usize].centre, &pieces[index as usize].shape);
            let shape = match &prop.standing {
                None => form.shape.clone(),
                Some(standing) => Shape::of_parts(standing.iter().map(part)),
            };
            let motion = match (prop.body, form.mass) {
                (PropBody::Dynamic, Ok(mass)) => Motion::Dynamic(mass),
                (PropBody::Host, _) => Motion::Driven,
                _ => Motion::Fixed,
            };
            prop.state = BodyState::at(prop.state.pose);
            prop.handle = shape.map(|shape| {
                space.add(Object::Prop(id), &BodySpec::new(&shape, motion, prop.state, SURFACE))
            });
            prop.state.asleep = prop.handle.is_none_or(|handle| space.is_fixed(handle));
            prop.fall = Fall::from_height(prop.centre().dot(&space.up()));
        });
        journal.rebuilt.push(Object::Prop(id));
    }
}
