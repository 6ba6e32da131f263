//! Pawns, fast bodies and falling chunks hit the props in their way.
//!
//! They are swept before the solver runs, since it would stop a body dead against a prop that it should break.

use sdf_core::vectors::unit;
use sdf_core::{BODY_TAG, Hit, HitOutcome, PropId, Vec3};
use sdf_physics::{CastHit, Handle};

use super::chain::strike;
use super::hits::Strike;
use super::standing::damage_radius;
use crate::api::Object;
use crate::prototype::Kind;
use crate::state::change::{Pressing, Pushed};
use crate::state::{Context, Gameplay};

/// A body this near a prop touches it, in metres. Character controllers stop about that short.
const SKIN: f32 = 0.02;
/// A body that closes in more slowly than this, in m/s, only slides along a thing and is not stopped by it.
const GRAZING: f32 = 1.0;
/// The largest share of its closing speed that a body loses to a prop that it breaks.
const MAX_SLOWING: f32 = 0.2;
/// A chunk of a structure hits any prop that it closes in on at this speed, in m/s.
const CRUSHING: f32 = 2.0;

/// What one body will meet in the coming step.
struct Course {
    mover: Object,
    /// In kg, if the solver moves it.
    mass: Option<f32>,
    /// The diagonal of its box, in metres.
    size: f32,
    /// In the order met.
    impacts: Vec<Impact>,
}

struct Impact {
    object: Object,
    at: CastHit,
    /// The mover's velocity relative to the object, in m/s.
    velocity: Vec3,
    /// The part of that which is into the surface.
    speed: f32,
}

/// Costs nothing unless some profile asks for it, or there are structures.
pub(crate) fn strike_what_is_in_the_way(cx: &mut Context) {
    let catalog = cx.catalog();
    let minded = catalog.slowest_pawn_impact.is_some() || catalog.slowest_body_impact.is_some();
    if cx.space().is_idle() || (!minded && cx.structures().len() == 0) {
        return;
    }
    // All courses are found first, so that none depends on what an earlier one broke.
    let movers = cx.space().movers().into_iter();
    for course in Vec::from_iter(movers.filter_map(|(handle, velocity)| course(cx, handle, velocity))) {
        follow(cx, &course);
    }
}

/// `None` if the body is too slow to hurt anything, and presses on nothing that it may have left.
fn course(gameplay: &Gameplay, handle: Handle, velocity: Vec3) -> Option<Course> {
    let space = gameplay.space();
    let (mover, state) = (space.tag(handle), space.state(handle));
    let slowest = match mover {
        Object::Section(_) => CRUSHING,
        _ if gameplay.is_pawn(mover) => gameplay.catalog().slowest_pawn_impact?,
        _ => gameplay.catalog().slowest_body_impact?,
    };
    // A controller cuts the last move short at the prop, so the move before it counts too.
    let velocities = [velocity, state.velocity];
    // Of two bodies that close in, the faster has at least half the speed.
    if velocities.iter().all(|velocity| velocity.norm() < slowest / 2.0)
        && gameplay.pressed_by(mover).is_empty()
    {
        return None;
    }
    let collides = |other| other != handle && space.layers(handle).meet(space.layers(other));
    let travel = velocity * gameplay.settings().step();
    let impact = |at: CastHit| {
        let [now, before] = velocities.map(|velocity| velocity - space.next_velocity(at.handle));
        let velocity = if before.dot(&at.normal) < now.dot(&at.normal) { before } else { now };
        Impact { object: space.tag(at.handle), at, velocity, speed: -velocity.dot(&at.normal) }
    };
    let impacts = space
        .sweep(space.shape(handle), &state.pose, &travel, SKIN, collides)
        .into_iter()
        .map(impact)
        .collect();
    Some(Course { mover, mass: space.mass(handle), size: space.bounds(handle).size().norm(), impacts })
}

/// Hits what is on the course, as far as the first thing that stops the mover.
fn follow(cx: &mut Context, course: &Course) {
    // An earlier course may have broken the mover.
    if cx.handle(course.mover).is_none() {
        return;
    }
    let pressed_before = cx.pressed_by(course.mover).to_vec();
    let mut pressed = Vec::new();
    for impact in &course.impacts {
        if let Some(id) = impact.object.prop() {
            if !cx.is_solid(id) || pressed.contains(&id) {
                continue;
            }
            if pressed_before.contains(&id) {
                // One contact is one hit, for however many ticks it lasts.
                pressed.push(id);
            } else if let Some(hit) = collision_hit(cx, course, id, impact) {
                if let HitOutcome::Destroyed | HitOutcome::Chipped = strike(cx, id, Strike::new(hit)) {
                    slow_down(cx, course, id, impact);
                    continue;
                }
                pressed.push(id);
            }
        }
        // The solver will stop it here, short of all that lies beyond. Nothing stops what the host moves.
        if course.mass.is_some() && impact.speed > GRAZING {
            break;
        }
    }
    if pressed != pressed_before && cx.handle(course.mover).is_some() {
        cx.commit(Pressing { mover: course.mover, props: pressed });
    }
}

/// A body that goes through a prop loses speed as if the two had stuck together, up to a limit.
fn slow_down(cx: &mut Context, course: &Course, broken: PropId, impact: &Impact) {
    let Some(own_kg) = course.mass else { return };
    let kg = cx.props()[broken].prototype.kg;
    let share = (kg / (own_kg + kg)).min(MAX_SLOWING);
    let impulse = impact.at.normal * (own_kg * impact.speed * share);
    cx.commit(Pushed { object: course.mover, impulse, point: None });
}

/// `None` if the prop does not mind the impact.
fn collision_hit(gameplay: &Gameplay, course: &Course, id: PropId, impact: &Impact) -> Option<Hit> {
    let prop = &gameplay.props()[id];
    let hit = match course.mover {
        Object::Section(chunk) if chunk.prop != id && impact.speed >= CRUSHING => {
            let settings = &gameplay.props()[chunk.prop].prototype.profile().structure_settings;
            let damage = settings.chunk_damage_per_speed * impact.speed;
            Hit::new(settings.chunk_power).damage(damage).speed(impact.speed).tag(BODY_TAG)
        }
        Object::Section(_) => return None,
        _ => prop.prototype.rules.collision_hit(gameplay.is_pawn(course.mover), impact.speed)?,
    };
    let belongs =
        gameplay.is_fitting(course.mover, id) || prop.parent.map(Object::Body) == Some(course.mover);
    if belongs || impact.speed <= 0.0 {
        return None;
    }
    let mut hit = hit.point(impact.at.point).normal(impact.at.normal).direction(unit(impact.velocity));
    hit.impulse = course.mass.map(|kg| kg * impact.speed);
    if let Object::Body(body) = course.mover {
        hit.instigator = Some(body.0);
    }
    // No piece may be left standing where the body is about to pass.
    let radius = match prop.prototype.kind {
        Kind::Plain => damage_radius(prop).max(course.size),
        Kind::Glass | Kind::Structure(_) => course.size,
    };
    Some(hit.radius(radius))
}
