//! A client steps no gameplay. It is told the tick, and where its server's step left each body.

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

    /// Returns false, with nothing altered, if no server could be at that tick.
    pub(crate) fn replicate_tick(&mut self, tick: u64) -> bool {
        if tick >= MAX_TICK {
            return false;
        }
        self.tick = tick;
        true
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
