//! The writes of a tick that are no changes: bodies move, and the tick is counted.

use std::collections::BTreeMap;

use sdf_core::{BodyId, Pose, PropId, SectionId};
use sdf_physics::{Handle, Landing, Workers};

use super::gameplay::Gameplay;
use super::holding::missing_support;
use super::journal::Journal;
use super::weighing::{Strained, weigh};
use crate::api::{BodyKind, Object, PropBody};

/// What a step found, for the rules to act on once every body has moved.
pub(crate) enum Consequence {
    Landed(PropId, Landing),
    /// Those that moved as one.
    ChunksStrained(Vec<Strained>),
    ChunkSettled(SectionId),
    ChunkLost(SectionId),
    PropLost(PropId),
    BodyLost(BodyId),
    /// It has begun to fall through the place of a support that is not loaded, from this pose.
    Stranded {
        object: Object,
        pose: Pose,
        support: Object,
    },
}

impl Gameplay {
    /// Whether a tick has nothing to do but be counted.
    pub(crate) fn is_at_rest(&self) -> bool {
        let stands = self.unchecked.is_empty() && self.disturbed.is_empty() && self.solves.is_empty();
        self.space.is_at_rest() && stands && self.fuses.len() == 0
    }

    /// Moves what is awake, and follows its falls. It costs nothing for what sleeps.
    pub(crate) fn step_physics(&mut self, journal: &mut Journal, workers: &Workers) -> Vec<Consequence> {
        // Only the solver can tell how a weight is shared among the pieces of a structure.
        if self.structures.len() > 0 {
            self.space.simulate_newcomers_on(|object| matches!(object, Object::Section(_)));
        }
        let welds = self.welds();
        self.space.step_welded(workers, &welds);
        journal.moved.clear();
        let (mut consequences, mut before) = (Vec::new(), BTreeMap::new());
        for index in 0..self.space.moved().len() {
            let handle = self.space.moved()[index];
            let object = self.space.tag(handle);
            let is_weighed = self.structures.len() > 0 || matches!(object, Object::Section(_));
            if is_weighed && let Some((state, _)) = self.motion_of(object) {
                before.insert(object, (handle, state));
            }
            consequences.extend(match object {
                Object::Prop(id) => follow_prop(self, id, handle, journal),
                Object::Body(id) => follow_body(self, id, handle, journal),
                Object::Section(id) => follow_chunk(self, id, handle, journal),
                Object::Level(_) | Object::Piece(_) => None,
            });
            if let Some(&(_, pose)) = journal.moved.last().filter(|(last, _)| *last == object) {
                let support = missing_support(self, handle, &pose);
                consequences.extend(support.map(|support| Consequence::Stranded { object, pose, support }));
            }
        }
        while let Some((_, first)) = before.pop_first() {
            let others = self.space.welded_with(first.0).into_iter();
            let others = others.filter_map(|other| before.remove(&self.space.tag(other)));
            let together = Vec::from_iter(std::iter::once(first).chain(others));
            consequences.extend(weigh(self, &together).map(Consequence::ChunksStrained));
        }
        for &(object, previous) in &journal.moved {
            if let Some(handle) = self.handle(object) {
                journal.outbox.report_move(object, previous, self.space.state(handle).pose);
            }
        }
        consequences
    }

    pub(crate) fn end_tick(&mut self) {
        self.tick += 1;
    }
}

fn follow_prop(
    gameplay: &mut Gameplay,
    id: PropId,
    handle: Handle,
    journal: &mut Journal,
) -> Option<Consequence> {
    let Gameplay { props, space, bodies, settings, .. } = gameplay;
    // Landing on a pawn, or on the prop's own fitting, does not end a fall.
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
        prop.note_height(&space.up(), settings.gravity.norm(), space.kinetic_energy(handle).unwrap_or(0.0));
        if !prop.takes_fall_damage() || prop.state.asleep {
            return None;
        }
        let landing = prop.fall.follow(space, handle, &before, is_ground)?;
        Some(Consequence::Landed(id, landing))
    })?
}

fn follow_chunk(
    gameplay: &mut Gameplay,
    id: SectionId,
    handle: Handle,
    journal: &mut Journal,
) -> Option<Consequence> {
    let Gameplay { sections, space, settings, .. } = gameplay;
    sections.edit(id, |chunk| {
        let before = std::mem::replace(&mut chunk.state, space.state(handle));
        journal.moved.push((Object::Section(id), before.pose));
        if space.has_failed(handle) || settings.is_lost(&chunk.state.point(&chunk.centre), &space.up()) {
            return Some(Consequence::ChunkLost(id));
        }
        chunk.state.asleep.then_some(Consequence::ChunkSettled(id))
    })?
}

fn follow_body(
    gameplay: &mut Gameplay,
    id: BodyId,
    handle: Handle,
    journal: &mut Journal,
) -> Option<Consequence> {
    let Gameplay { bodies, space, settings, .. } = gameplay;
    let state = space.state(handle);
    let before = bodies.edit(id, |body| std::mem::replace(&mut body.state, state))?;
    journal.moved.push((Object::Body(id), before.pose));
    // The host may move its own bodies anywhere.
    let outside = space.is_dynamic(handle) && settings.is_lost(&state.pose.translation.vector, &space.up());
    (outside || space.has_failed(handle)).then_some(Consequence::BodyLost(id))
}
