//! What rests on a support that is only unloaded stays where it is until that returns.

use sdf_core::{Bounds, MAX_COORDINATE, Pose};
use sdf_physics::{BodyState, Handle, Motion};

use super::buildings::{drop_stubs, may_be_fixed_to_a_building};
use super::gameplay::Gameplay;
use super::journal::Journal;
use super::physics_bodies::{rebuild_body, rebuild_chunk, rebuild_prop, set_motion};
use crate::api::Object;

/// A body stands on what is this far under its box, in metres.
const UNDERFOOT: f32 = 0.05;
/// A box that is wider than this many metres may be mostly air, as that of a hill is.
const WIDE: f32 = 8.0;

/// Call it while the support's `bodies` are still there.
pub(super) fn hold_what_touches(
    gameplay: &mut Gameplay,
    support: Object,
    bodies: &[Handle],
    journal: &mut Journal,
) {
    // What is held already counts too, since it must now wait for this support as well.
    let would_fall = |object| {
        gameplay.is_held(object) || gameplay.simulates(object) || may_be_fixed_to_a_building(gameplay, object)
    };
    let touching = bodies.iter().flat_map(|&body| gameplay.space.touching(body, would_fall));
    // Rubble that has settled needs no holding, since it goes on sleeping.
    let touching = touching.filter(|&other| !gameplay.is_settled_chunk(other));
    for object in Vec::from_iter(touching.map(|other| gameplay.space.tag(other))) {
        wait_for(gameplay, object, support, journal);
    }
    let fixed_or_whole = bodies.iter().filter(|&&body| !gameplay.is_chunk(gameplay.space.tag(body)));
    if let Some(bounds) = fixed_or_whole.map(|&body| gameplay.space.bounds(body)).reduce(|a, b| a.union(&b)) {
        gameplay.vacancies.insert(support, bounds);
    }
    // Another module's rubble may lie on this one's, and come back first.
    for &body in bodies {
        if gameplay.is_chunk(gameplay.space.tag(body)) {
            gameplay.vacancies.insert(gameplay.space.tag(body), gameplay.space.bounds(body));
        }
    }
}

/// Puts an object that has begun to fall back at `pose`, and holds it there until `support` returns.
pub(super) fn hold_at(
    gameplay: &mut Gameplay,
    object: Object,
    pose: Pose,
    support: Object,
    journal: &mut Journal,
) {
    set_motion(gameplay, object, BodyState::at(pose), None);
    wait_for(gameplay, object, support, journal);
    journal.outbox.report_move(object, pose, pose);
}

fn wait_for(gameplay: &mut Gameplay, object: Object, support: Object, journal: &mut Journal) {
    gameplay.note_waiting(object, support);
    rebuild(gameplay, object, journal);
}

/// What a body that the step has moved from `before` must wait for, if it is falling through the place of that.
///
/// One that a load has just put over nothing at all waits for itself, which stands for any ground.
pub(super) fn missing_support(gameplay: &Gameplay, body: Handle, before: &Pose) -> Option<Object> {
    let (space, object) = (&gameplay.space, gameplay.space.tag(body));
    let is_just_loaded =
        || object.prop().is_some_and(|id| gameplay.props[id].loaded_at == Some(gameplay.tick));
    if (gameplay.vacancies.is_empty() && !is_just_loaded()) || !space.is_dynamic(body) {
        return None;
    }
    let (up, state, bounds) = (space.up(), space.state(body), space.bounds(body));
    if state.velocity.dot(&up) >= 0.0 {
        return None;
    }
    let height =
        |bounds: &Bounds, side: f32| bounds.centre().dot(&up) + side * bounds.size().dot(&up.abs()) / 2.0;
    let has_ground_above = |level: f32| {
        let is_ground = |other| other != body && space.layers(other).meet(space.layers(body));
        space
            .cast_ray(&bounds.centre(), &-up, bounds.centre().dot(&up) - level + UNDERFOOT, is_ground)
            .is_some()
    };
    let (base, drop) =
        (height(&bounds, -1.0), (before.translation.vector - state.pose.translation.vector).dot(&up));
    let foot = bounds.centre() - up * (bounds.centre().dot(&up) - base);
    let way_down = Bounds { min: foot, max: foot }.swept(up * drop).grown(UNDERFOOT / 2.0);
    let is_missed = |(_, place): &(Object, Bounds)| {
        let is_from_above = base + drop + UNDERFOOT >= height(place, 1.0);
        let may_be_air = place.size().amax() > WIDE && !is_from_above;
        !has_ground_above(if may_be_air { height(place, -1.0).min(base) } else { base })
    };
    // The box of a chunk is mostly air, and what is falling may as well fall past it.
    let mut places =
        gameplay.vacancies.near(&way_down).into_iter().filter(|(it, _)| !matches!(it, Object::Section(_)));
    let missed = places.find(is_missed).map(|(support, _)| support);
    missed.or_else(|| (is_just_loaded() && !has_ground_above(base - MAX_COORDINATE)).then_some(object))
}

/// Lets go what waits for any ground, if it is over some that has come to fill `bounds`.
pub(super) fn release_what_is_over(gameplay: &mut Gameplay, bounds: &Bounds, journal: &mut Journal) {
    let sky = bounds.swept(gameplay.space.up() * MAX_COORDINATE);
    let is_over = |object| {
        let body = gameplay.handle(object).zip(gameplay.motion_of(object));
        body.is_some_and(|(body, (state, _))| gameplay.space.shape(body).bounds(&state.pose).overlaps(&sky))
    };
    let stranded =
        gameplay.waiting.iter().filter(|&(object, supports)| supports.contains(&object) && is_over(object));
    for object in Vec::from_iter(stranded.map(|(object, _)| object)) {
        stop_waiting(gameplay, object, object, journal);
    }
}

pub(super) fn release_what_waits_for(gameplay: &mut Gameplay, support: Object, journal: &mut Journal) {
    gameplay.vacancies.fill(support);
    let waiting = gameplay.waiting.iter().filter(|(_, supports)| supports.contains(&support));
    for object in Vec::from_iter(waiting.map(|(object, _)| object)) {
        if let Object::Prop(id) = object {
            drop_stubs(gameplay, id, support);
        }
        stop_waiting(gameplay, object, support, journal);
    }
}

impl Gameplay {
    /// The held objects that the coming of `support` may let go.
    pub(crate) fn freed_by(&self, support: Object) -> impl Iterator<Item = Object> + '_ {
        let waiting = self
            .waiting
            .iter()
            .filter(move |(object, supports)| supports.contains(&support) || supports.contains(object));
        waiting.map(|(object, _)| object)
    }
}

fn stop_waiting(gameplay: &mut Gameplay, object: Object, support: Object, journal: &mut Journal) {
    gameplay.waiting.edit(object, |supports| supports.remove(&support));
    if gameplay.waiting[object].is_empty() {
        gameplay.waiting.remove(object);
        rebuild(gameplay, object, journal);
    }
}

/// Gives the object a fixed body if it is held, and else its own.
fn rebuild(gameplay: &mut Gameplay, object: Object, journal: &mut Journal) {
    match object {
        Object::Prop(id) => rebuild_prop(gameplay, id, journal),
        Object::Body(id) => {
            let body = &gameplay.bodies[id];
            let motion = if gameplay.is_held(object) { Motion::Fixed } else { body.motion };
            rebuild_body(gameplay, id, body.state.pose, motion, journal);
        }
        Object::Section(id) => rebuild_chunk(gameplay, id, false, journal),
        Object::Level(_) | Object::Piece(_) => {}
    }
}
