//! A client steps no gameplay. It is told the tick, and where its server's step left each body.

use sdf_core::{Pose, PropId, Vec3};
use sdf_physics::{BodyState, Fall};

use super::gameplay::Gameplay;
use super::journal::Journal;
use super::physics_bodies::set_motion;
use crate::api::{MAX_TICK, Object};

impl Gameplay {
    /// All that a step can alter of an object. `None` if there is no such object.
    pub(crate) fn motion_of(&self, object: Object) -> Option<(BodyState, Option<Fall>)> {
        match object {
            Object::Prop(id) => self.props.get(id).map(|prop| (prop.state, Some(prop.fall))),
            Object::Body(id) => self.bodies.get(id).map(|body| (body.state, None)),
            Object::Section(id) => self.sections.get(id).map(|section| (section.state, None)),
            Object::Level(_) | Object::Piece(_) => None,
        }
    }

    /// The point of an object that it turns about, in its own space.
    pub(crate) fn centre_of(&self, object: Object) -> Option<Vec3> {
        match object {
            Object::Prop(id) => self.props.get(id).map(|prop| prop.prototype.centre),
            Object::Body(id) => self.bodies.get(id).map(|_| Vec3::zeros()),
            Object::Section(id) => self.sections.get(id).map(|section| section.centre),
            Object::Level(_) | Object::Piece(_) => None,
        }
    }

    /// The hash that it would have if nothing were known of how these objects lie and move.
    pub(crate) fn hash_without_motion_of(&self, objects: &[Object]) -> u64 {
        let mut blurred = self.clone();
        for &object in objects {
            set_motion(&mut blurred, object, BodyState::at(Pose::identity()), Some(Fall::from_height(0.0)));
            blurred.pressing.remove(object);
        }
        blurred.hash()
    }

    /// Whether the prop looks in this state as it does in `other`, but for its pose.
    pub(crate) fn looks_as_in(&self, other: &Self, id: PropId) -> bool {
        let look = |gameplay: &Self| {
            let prop = gameplay.props.get(id)?;
            let history = gameplay.structures.get(id).map(|structure| structure.history);
            let sections = Vec::from_iter(gameplay.sections_of(id).map(|(section, _)| section.index));
            Some((prop.asset, prop.life, prop.condition, prop.standing.clone(), history, sections))
        };
        look(self) == look(other)
    }

    /// Returns false, with nothing altered, if no server could be at that tick.
    pub(crate) fn replicate_tick(&mut self, tick: u64) -> bool {
        if tick >= MAX_TICK {
            return false;
        }
        self.tick = tick;
        true
    }

    /// Returns false if the prop is no structure.
    pub(crate) fn replicate_history(&mut self, prop: PropId, history: u64) -> bool {
        self.structures.edit(prop, |structure| structure.history = history).is_some()
    }

    /// Returns false, with nothing altered, if there is no such object or no step could have left it so.
    pub(crate) fn replicate_move(
        &mut self,
        object: Object,
        state: BodyState,
        fall: Option<Fall>,
        journal: &mut Journal,
    ) -> bool {
        if !state.is_valid() || fall.is_some_and(|fall| !fall.is_valid()) {
            return false;
        }
        let Some(before) = set_motion(self, object, state, fall) else { return false };
        if let Some(handle) = self.handle(object) {
            self.space.place(handle, state);
        }
        journal.moved.push((object, before.pose));
        // What has stopped is drawn where it is, with no blend.
        let previous = if state.asleep { state.pose } else { before.pose };
        journal.outbox.report_move(object, previous, state.pose);
        true
    }
}
