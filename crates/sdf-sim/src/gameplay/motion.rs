//! The physics half of a tick: move what is awake, follow falls, and note what that leads to.

use sdf_core::{BodyId, PropId};
use sdf_physics::{Handle, Landing};

use super::{Change, Gameplay, Journal};
use crate::{BodyKind, Object, PropBody};

/// What a step found, to be acted on once every body has moved.
pub(crate) enum Consequence {
    Landed(PropId, Landing),
    Lost(Change),
}

impl Gameplay {
    /// Costs what is awake, however much sleeps.
    pub(crate) fn move_bodies(&mut self, journal: &mut Journal) -> Vec<Consequence> {
        self.space.step();
        journal.stirred.clear();
        let mut consequences = Vec::new();
        for index in 0..self.space.stirred().len() {
            let handle = self.space.stirred()[index];
            consequences.extend(match self.space.tag(handle) {
                Object::Prop(id) => self.follow_prop(id, handle, journal),
                Object::Body(id) => self.follow_body(id, handle, journal),
                Object::Level(_) | Object::Piece(_) => None,
            });
        }
        for &(object, previous) in &journal.stirred {
            if let Some(handle) = self.handle(object) {
                journal.outbox.report_move(object, previous, self.space.state(handle).pose);
            }
        }
        consequences
    }

    pub(crate) fn act_on(&mut self, consequence: Consequence, journal: &mut Journal) {
        let done = match consequence {
            Consequence::Landed(id, landing) => self.land(id, &landing, journal),
            Consequence::Lost(change) => self.apply(change, journal),
        };
        debug_assert!(done.is_ok(), "only changes that add something can fail");
    }

    fn follow_prop(&mut self, id: PropId, handle: Handle, journal: &mut Journal) -> Option<Consequence> {
        let Self { props, space, bodies, settings, .. } = self;
        let is_ground = |object| match object {
            Object::Body(body) => bodies[body].kind != BodyKind::Pawn && bodies[body].owner != Some(id),
            _ => true,
        };
        props.edit(id, |prop| {
            let before = std::mem::replace(&mut prop.state, space.state(handle));
            journal.stirred.push((Object::Prop(id), before.pose));
            if prop.body != PropBody::Dynamic {
                return None;
            }
            if space.has_failed(handle) || settings.is_lost(&prop.centre(), &space.up()) {
                return Some(Consequence::Lost(Change::Lost(id)));
            }
            let tracked = prop.takes_fall_damage() && !prop.state.asleep;
            let landing = tracked.then(|| prop.fall.follow(space, handle, &before, is_ground))?;
            landing.map(|landing| Consequence::Landed(id, landing))
        })?
    }

    fn follow_body(&mut self, id: BodyId, handle: Handle, journal: &mut Journal) -> Option<Consequence> {
        let state = self.space.state(handle);
        let before = self.bodies.edit(id, |body| std::mem::replace(&mut body.state, state))?;
        journal.stirred.push((Object::Body(id), before.pose));
        let outside = self.settings.is_lost(&state.pose.translation.vector, &self.space.up());
        (self.space.has_failed(handle) || (outside && self.space.is_dynamic(handle)))
            .then_some(Consequence::Lost(Change::BodyParked(id)))
    }
}
