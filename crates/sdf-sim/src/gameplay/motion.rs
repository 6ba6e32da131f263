//! The physics half of a tick: move what is awake, follow falls, and note what that leads to.

use sdf_core::{BodyId, PropId, SectionId};
use sdf_physics::{Handle, Landing, Workers};

use super::{Change, Gameplay, Journal, Notice};
use crate::{BodyKind, Object, PropBody};

/// What a step found, to be acted on once every body has moved.
pub(crate) enum Consequence {
    Landed(PropId, Landing),
    ChunkLanded(SectionId, Landing),
    ChunkSettled(SectionId),
    ChunkLost(SectionId),
    PropLost(PropId),
    BodyLost(BodyId),
}

impl Gameplay {
    /// Whether a tick has nothing to do but be counted.
    pub(crate) fn is_at_rest(&self) -> bool {
        self.space.is_at_rest() && self.solving.is_empty()
    }

    /// Costs what is awake, however much sleeps.
    pub(crate) fn move_bodies(&mut self, journal: &mut Journal, workers: &Workers) -> Vec<Consequence> {
        self.space.step(workers);
        journal.moved.clear();
        let mut consequences = Vec::new();
        for index in 0..self.space.moved().len() {
            let handle = self.space.moved()[index];
            consequences.extend(match self.space.tag(handle) {
                Object::Prop(id) => self.follow_prop(id, handle, journal),
                Object::Body(id) => self.follow_body(id, handle, journal),
                Object::Section(id) => self.follow_chunk(id, handle, journal),
                Object::Level(_) | Object::Piece(_) => None,
            });
        }
        for &(object, previous) in &journal.moved {
            journal.log.iter_mut().for_each(|log| log.note_move(object));
            if let Some(handle) = self.handle(object) {
                journal.outbox.report_move(object, previous, self.space.state(handle).pose);
            }
        }
        consequences
    }

    pub(crate) fn act_on(&mut self, consequence: Consequence, journal: &mut Journal) {
        let done = match consequence {
            Consequence::Landed(id, landing) => self.land(id, &landing, journal),
            Consequence::ChunkLanded(id, landing) => self.land_chunk(id, &landing, journal),
            // An earlier consequence may have broken the chunk up.
            Consequence::ChunkSettled(id) | Consequence::ChunkLost(id) if self.sections.get(id).is_none() => {
                Ok(())
            }
            Consequence::ChunkSettled(id) => {
                let bounds = self.space.bounds(self.sections[id].handle);
                self.notice(id.prop, Notice::ChunkSettled { chunk: id.index, bounds }, journal);
                Ok(())
            }
            Consequence::ChunkLost(id) => {
                let loose = self.sections[id].pieces.to_vec();
                self.apply(
                    Change::Regrouped {
                        prop: id.prop,
                        from_chunk: Some(id.index),
                        chunks: Vec::new(),
                        loose,
                    },
                    journal,
                )
            }
            Consequence::PropLost(id) => self.apply(Change::Lost(id), journal),
            Consequence::BodyLost(id) => self.apply(Change::BodyParked(id), journal),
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
            journal.moved.push((Object::Prop(id), before.pose));
            if prop.body != PropBody::Dynamic {
                return None;
            }
            if space.has_failed(handle) || settings.is_lost(&prop.centre(), &space.up()) {
                return Some(Consequence::PropLost(id));
            }
            let tracked = prop.takes_fall_damage() && !prop.state.asleep;
            let landing = tracked.then(|| prop.fall.follow(space, handle, &before, is_ground))?;
            landing.map(|landing| Consequence::Landed(id, landing))
        })?
    }

    fn follow_chunk(&mut self, id: SectionId, handle: Handle, journal: &mut Journal) -> Option<Consequence> {
        let Self { sections, space, settings, .. } = self;
        sections.edit(id, |chunk| {
            let before = std::mem::replace(&mut chunk.state, space.state(handle));
            journal.moved.push((Object::Section(id), before.pose));
            if space.has_failed(handle) || settings.is_lost(&chunk.state.point(&chunk.centre), &space.up()) {
                return Some(Consequence::ChunkLost(id));
            }
            if chunk.state.asleep {
                return Some(Consequence::ChunkSettled(id));
            }
            chunk
                .fall
                .as_mut()?
                .follow(space, handle, &before, |_| true)
                .map(|landing| Consequence::ChunkLanded(id, landing))
        })?
    }

    fn follow_body(&mut self, id: BodyId, handle: Handle, journal: &mut Journal) -> Option<Consequence> {
        let state = self.space.state(handle);
        let before = self.bodies.edit(id, |body| std::mem::replace(&mut body.state, state))?;
        journal.moved.push((Object::Body(id), before.pose));
        let outside = self.settings.is_lost(&state.pose.translation.vector, &self.space.up());
        (self.space.has_failed(handle) || (outside && self.space.is_dynamic(handle)))
            .then_some(Consequence::BodyLost(id))
    }
}
