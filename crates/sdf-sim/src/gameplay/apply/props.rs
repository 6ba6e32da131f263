//! Changes to props.

use sdf_core::{Code, Condition, Error, PhysicsMode, PhysicsStatus, Pose, PropId, Result, check, json};
use sdf_physics::{BodySpec, BodyState, Fall, Motion};

use crate::gameplay::{Break, Gameplay, Journal, Prop, SURFACE};
use crate::structure::Footing;
use crate::{BodyKind, EventKind, Object, PhysicsOverride, PropBody, PropDef};

impl Gameplay {
    /// The prop that `def` describes, if it can be spawned, with its anchors if it is a structure.
    pub(in crate::gameplay) fn new_prop(&self, id: PropId, def: &PropDef) -> Result<(Prop, Option<Footing>)> {
        check::vector("loot_point", &def.loot_point)?;
        check::list("reveal", &def.reveal)?;
        check::list("anchors", &def.anchors)?;
        let prop = Prop::new(def, def.pose()?, self.catalog.form(def.asset, &def.scale)?, self.first_life);
        if let (PropBody::Dynamic, Some(refusal)) = (def.body, prop.refusal()) {
            let message =
                format!("{id} cannot simulate ({}); make it `fixed` or `host`", json::name_of(&refusal));
            return Err(Error::new(Code::WrongState, message).at("body"));
        }
        if let Some(parent) = def.parent
            && let BodyKind::Dynamic { .. } = self.body(parent).map_err(|error| error.at("parent"))?.kind
        {
            let message = format!("{parent} is dynamic; only a pawn or a kinematic body can carry props");
            return Err(Error::new(Code::WrongState, message).at("parent"));
        }
        let footing =
            prop.form.graph.as_ref().map(|graph| self.footing(id, &prop, graph, def)).transpose()?;
        Ok((prop, footing))
    }

    pub(super) fn spawn(&mut self, id: PropId, def: &PropDef, journal: &mut Journal) -> Result<()> {
        let (prop, footing) = self.new_prop(id, def)?;
        if let Some(parent) = def.parent {
            self.carried.insert((parent, id), self.bodies[parent].state.pose.inv_mul(&prop.placed));
        }
        self.catalog.hold(&prop.form);
        self.props.insert(id, prop);
        self.apply_mode(id, journal);
        self.rebuild_prop(id, journal);
        footing.into_iter().for_each(|footing| self.erect(id, footing.into(), journal));
        self.release_what_waits_for(Object::Prop(id), journal);
        Ok(())
    }

    pub(super) fn despawn(&mut self, id: PropId, unloaded: bool, journal: &mut Journal) {
        let object = Object::Prop(id);
        if unloaded {
            let bodies = self
                .handle(object)
                .into_iter()
                .chain(self.sections_of(id).map(|(_, section)| section.handle));
            self.hold_what_touches(object, &Vec::from_iter(bodies), journal);
        } else {
            journal.rebuilt.push(object);
        }
        self.remove_structure(id, unloaded, journal);
        self.waiting.remove(Object::Prop(id));
        let Some(prop) = self.props.remove(id) else { return };
        prop.handle.into_iter().for_each(|handle| self.space.remove(handle));
        if let Some(parent) = prop.parent {
            self.carried.remove(&(parent, id));
        }
        self.pressing.remove(object);
        self.catalog.release(&prop.form);
        self.first_life = self.first_life.max(prop.life.wrapping_add(1));
        journal.outbox.moved.remove(&object);
    }

    pub(super) fn set_condition(&mut self, id: PropId, condition: Condition, journal: &mut Journal) {
        let previous = self.props[id].condition.stage;
        self.edit_prop(id, |prop| prop.condition = condition);
        if let Some(stage) = condition.stage.filter(|_| condition.stage != previous) {
            self.edit_prop(id, |prop| prop.stages.push((stage, condition.health)));
            let change = self.props[id].form.rules.stage_change(previous, stage, condition.health);
            self.announce(id, EventKind::StageChanged(change), journal);
        }
    }

    pub(super) fn break_apart(&mut self, id: PropId, plan: &Break, journal: &mut Journal) -> Result<()> {
        if let Some(asset) = plan.into {
            let form = self.catalog.form(asset, &self.props[id].scale)?;
            self.edit_prop(id, |prop| prop.break_into(form));
        }
        let prop = &self.props[id];
        let wake_bounds = prop.handle.map(|handle| self.space.wake_bounds(handle));
        let event = if prop.is_whole() {
            let mut resting = prop.handle.map_or_else(Vec::new, |handle| self.space.resting_on(handle));
            resting.retain(|&other| !self.is_fitting(self.space.tag(other), id));
            resting.iter().for_each(|&other| self.space.wake(other));
            let woken = resting.len() as u32;
            self.edit_prop(id, |prop| prop.last_wake_count = woken);
            let name = &self.props[id].form.rules.profile().geometry_collection_asset;
            let geometry_collection = name.clone().filter(|_| !plan.loose.is_empty() && plan.crack.is_none());
            EventKind::Destroyed { woken, standing: plan.standing.clone(), geometry_collection, wake_bounds }
        } else {
            EventKind::Chipped { pieces: plan.loose.clone(), standing: plan.standing.clone(), wake_bounds }
        };
        self.edit_prop(id, |prop| {
            prop.keep_shards(plan);
            prop.count_occasion();
        });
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
        if let Some(structure) = self.structures.get(id) {
            self.erect(id, structure.footing.clone(), journal);
        }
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
            return self.space.move_kinematic(handle, &pose);
        }
        self.waiting.remove(Object::Prop(id));
        self.edit_prop(id, |prop| prop.state.pose = pose);
        self.rebuild_prop(id, journal);
        journal.outbox.report_move(Object::Prop(id), pose, pose);
    }

    /// Replaces the prop's physics body with a still one that matches its state, and restarts its fall.
    pub(super) fn rebuild_prop(&mut self, id: PropId, journal: &mut Journal) {
        let (held, space) = (self.is_held(Object::Prop(id)), &mut self.space);
        self.props.edit(id, |prop| {
            prop.handle.take().into_iter().for_each(|handle| space.remove(handle));
            let motion = match (prop.body, prop.form.mass) {
                (PropBody::Dynamic, Ok(mass)) if !held => Motion::Dynamic(mass),
                (PropBody::Host, _) => Motion::Kinematic,
                _ => Motion::Fixed,
            };
            prop.state = BodyState::at(prop.state.pose);
            prop.handle = prop.shape().map(|shape| {
                space.add(
                    Object::Prop(id),
                    &BodySpec::new(&shape, motion, prop.state, SURFACE).on(prop.layers),
                )
            });
            prop.state.asleep = prop.handle.is_none_or(|handle| space.is_fixed(handle));
            prop.fall = Fall::from_height(prop.centre().dot(&space.up()));
        });
        journal.rebuilt.push(Object::Prop(id));
    }
}
