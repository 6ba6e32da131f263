//! Keeps the bodies of the physics space in step with the props, host bodies and sections that they stand for.
//!
//! A body is never edited into another shape or motion. It is removed and added anew, which wakes what touched it.

use std::mem::replace;

use sdf_core::{BodyId, Pose, PropId, SectionId, Vec3};
use sdf_fracture::Mass;
use sdf_physics::{BodyMass, BodySpec, BodyState, Fall, Motion, Shape, Space, Surface};

use super::gameplay::Gameplay;
use super::journal::Journal;
use super::objects::{Looseness, Section};
use super::prop::Prop;
use super::weighing::lift_off;
use crate::api::{Object, PropBody};

/// Everything in the gameplay world rubs alike, and nothing bounces.
pub(super) const SURFACE: Surface =
    Surface { friction: 0.7, restitution: 0.0, linear_damping: 0.0, angular_damping: 0.05 };
/// Per second. A real chunk grinds to a halt, where a rigid one would rock for minutes.
const CHUNK_DAMPING: f32 = 1.0;
/// In m/s. Jagged chunks that lean on each other tremble by a millimetre or two a tick.
const CHUNK_REST_SPEED: f32 = 0.25;

/// The body that a new chunk was a part of, and whose motion it keeps.
#[derive(Clone, Copy)]
pub(super) struct Parent {
    pub(super) state: BodyState,
    /// Of mass, in the prop's space.
    pub(super) centre: Vec3,
}

/// Replaces the prop's physics body with a still one that matches its state, and restarts its fall.
pub(super) fn rebuild_prop(gameplay: &mut Gameplay, id: PropId, journal: &mut Journal) {
    let object = Object::Prop(id);
    let held = gameplay.is_held(object);
    let (space, tick) = (&mut gameplay.space, gameplay.tick);
    gameplay.props.edit(id, |prop| {
        prop.placed_at = tick;
        if let Some(handle) = prop.handle.take() {
            space.remove(handle);
        }
        let motion = prop_motion(prop, held);
        prop.state = BodyState::at(prop.state.pose);
        if let Some(shape) = prop.shape() {
            let handle = space
                .add(object, &BodySpec::new(&shape, motion, prop.state, SURFACE).on(prop.solid_layers()));
            prop.handle = Some(handle);
            prop.state.asleep = space.is_fixed(handle);
        }
        prop.fall = Fall::from_height(prop.centre().dot(&space.up()));
        prop.summit = prop.centre().dot(&space.up());
    });
    lift_off(gameplay, object);
    journal.rebuilt.push(object);
}

pub(super) fn prop_motion(prop: &Prop, held: bool) -> Motion {
    match (prop.body, prop.prototype.mass) {
        (PropBody::Dynamic, Ok(mass)) if !held => Motion::Dynamic(mass),
        (PropBody::Host, _) => Motion::Kinematic,
        _ => Motion::Fixed,
    }
}

/// Replaces a host body's physics body with a still one at `pose`.
pub(super) fn rebuild_body(
    gameplay: &mut Gameplay,
    id: BodyId,
    pose: Pose,
    motion: Motion,
    journal: &mut Journal,
) {
    let space = &mut gameplay.space;
    gameplay.bodies.edit(id, |body| {
        let (shape, layers) = (space.shape(body.handle).clone(), space.layers(body.handle));
        space.remove(body.handle);
        body.state = BodyState::at(pose);
        body.handle =
            space.add(Object::Body(id), &BodySpec::new(&shape, motion, body.state, SURFACE).on(layers));
    });
    lift_off(gameplay, Object::Body(id));
    journal.rebuilt.push(Object::Body(id));
}

/// Replaces a chunk's physics body with a still one, which is fixed if the chunk is held.
pub(super) fn rebuild_chunk(gameplay: &mut Gameplay, id: SectionId, asleep: bool, journal: &mut Journal) {
    let (layers, held) = (gameplay.props[id.prop].layers, gameplay.is_held(Object::Section(id)));
    let space = &mut gameplay.space;
    gameplay.sections.edit(id, |chunk| {
        let shape = space.shape(chunk.handle).clone();
        space.remove(chunk.handle);
        chunk.state = BodyState { asleep: asleep || held, ..BodyState::at(chunk.state.pose) };
        let motion = if held { Motion::Fixed } else { chunk.motion };
        let add = if asleep { Space::add_asleep } else { Space::add };
        chunk.handle = add(space, Object::Section(id), &section_body(&shape, motion, chunk.state).on(layers));
    });
    journal.rebuilt.push(Object::Section(id));
}

/// Adds a chunk if it has a `parent`, and else a section that stands. With no pieces it adds nothing.
pub(super) fn add_section(
    gameplay: &mut Gameplay,
    id: SectionId,
    pieces: &[u32],
    parent: Option<Parent>,
    journal: &mut Journal,
) {
    let prop = &gameplay.props[id.prop];
    let Some(shape) = prop.section_shape(id.index, pieces, parent.is_some()) else { return };
    let asset = &prop.piece_source().asset;
    let mass =
        Mass::combined(pieces.iter().filter_map(|&piece| Some(asset.piece(piece)?.mass.scaled(&prop.scale))));
    let centre = mass.centre();
    let (mut state, mut motion, mut looseness) = (prop.state, Motion::Fixed, None);
    if let Some(Parent { state: before, centre: old_centre }) = parent {
        // The velocity that the parent had at this chunk's centre of mass.
        let velocity = before.velocity + before.spin.cross(&(before.pose.rotation * (centre - old_centre)));
        state = BodyState { velocity, asleep: false, ..before };
        motion = BodyMass::new(&mass).map_or(Motion::Fixed, Motion::Dynamic);
        looseness = Some(Looseness { since: gameplay.tick, health: 1.0 });
        gameplay.chunks.insert(id);
    }
    let handle =
        gameplay.space.add(Object::Section(id), &section_body(&shape, motion, state).on(prop.layers));
    debug_assert!(
        !gameplay.sections.contains(id),
        "the body of the section that it replaces would be left behind"
    );
    gameplay.sections.insert(id, Section { looseness, state, pieces: pieces.into(), centre, motion, handle });
    journal.rebuilt.push(Object::Section(id));
}

pub(super) fn remove_section(
    gameplay: &mut Gameplay,
    id: SectionId,
    journal: &mut Journal,
) -> Option<Section> {
    let section = gameplay.sections.remove(id)?;
    gameplay.chunks.remove(&id);
    gameplay.space.remove(section.handle);
    journal.rebuilt.push(Object::Section(id));
    forget(gameplay, Object::Section(id), journal);
    Some(section)
}

/// Drops what is noted elsewhere about an object that has been removed.
pub(super) fn forget(gameplay: &mut Gameplay, object: Object, journal: &mut Journal) {
    gameplay.pressing.remove(object);
    gameplay.waiting.remove(object);
    lift_off(gameplay, object);
    journal.outbox.moved.remove(&object);
}

/// Notes how an object moves, and keeps its fall unless one is given. Returns its state before, if there is such an object.
pub(super) fn set_motion(
    gameplay: &mut Gameplay,
    object: Object,
    state: BodyState,
    fall: Option<Fall>,
) -> Option<BodyState> {
    match object {
        Object::Prop(id) => gameplay.props.edit(id, |prop| {
            prop.fall = fall.unwrap_or(prop.fall);
            replace(&mut prop.state, state)
        }),
        Object::Body(id) => gameplay.bodies.edit(id, |body| replace(&mut body.state, state)),
        Object::Section(id) => gameplay.sections.edit(id, |section| replace(&mut section.state, state)),
        Object::Level(_) | Object::Piece(_) => None,
    }
}

pub(super) fn section_body(shape: &Shape, motion: Motion, state: BodyState) -> BodySpec<'_> {
    let surface = Surface { angular_damping: CHUNK_DAMPING, ..SURFACE };
    BodySpec { rest_speed: Some(CHUNK_REST_SPEED), ..BodySpec::new(shape, motion, state, surface) }
}
