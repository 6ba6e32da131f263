//! Finds what moving things are about to run into.
//!
//! This comes before the solver runs, since that would stop a body dead against a prop that it should break.

use sdf_core::BUMP_SPEED;
use sdf_physics::{Approach, Handle};

use super::collision::{CRUSHING, Way, collide};
use crate::api::Object;
use crate::state::change::Pressing;
use crate::state::{Context, Gameplay};

/// What one body will meet in the coming step.
struct Course {
    mover: Object,
    /// Whether the solver moves it, and so will stop it.
    simulates: bool,
    /// In the order met.
    meetings: Vec<(Object, Approach)>,
}

/// Costs nothing unless some profile asks for it, or there are structures.
pub(crate) fn strike_what_is_in_the_way(cx: &mut Context) {
    let catalog = cx.catalog();
    let minded = catalog.slowest_pawn_impact.is_some() || catalog.slowest_body_impact.is_some();
    if cx.space().is_idle() || (!minded && cx.structures().len() == 0) {
        return;
    }
    // All courses are found first, so that none depends on what an earlier one broke.
    for course in Vec::from_iter(cx.space().movers().into_iter().filter_map(|handle| course(cx, handle))) {
        follow(cx, &course);
    }
}

/// `None` if the body meets nothing, and has nothing to leave.
fn course(gameplay: &Gameplay, handle: Handle) -> Option<Course> {
    let space = gameplay.space();
    let (mover, simulates) = (space.tag(handle), space.is_dynamic(handle));
    let slowest = match mover {
        Object::Section(_) => CRUSHING,
        _ if gameplay.is_pawn(mover) => gameplay.catalog().slowest_pawn_impact?,
        _ => gameplay.catalog().slowest_body_impact?,
    };
    let is_pressing = !gameplay.pressed_by(mover).is_empty();
    // The level matters to a prop, and to a body that it may stop short of one.
    let matters = |other: Object| simulates || mover.prop().is_some() || other.prop().is_some();
    let met = space.approaches(handle, if is_pressing { 0.0 } else { slowest }, matters);
    let meetings = Vec::from_iter(met.into_iter().map(|met| (space.tag(met.other), met)));
    (is_pressing || !meetings.is_empty()).then_some(Course { mover, simulates, meetings })
}

/// Collides with what is on the course, as far as the first thing that stops the mover.
fn follow(cx: &mut Context, Course { mover, simulates, meetings }: &Course) {
    let mover = *mover;
    let pressed_before = cx.pressed_by(mover).to_vec();
    let mut pressed = Vec::new();
    for &(other, ref met) in meetings {
        // This course or an earlier one may have broken either of them.
        if cx.handle(mover).is_none() {
            return;
        }
        let is_gone = !matches!(other, Object::Level(_)) && cx.handle(other).is_none();
        // The level's tiles are one thing, and so are a structure's sections.
        let name = other.prop().map_or(other, Object::Prop);
        if is_gone || pressed.contains(&name) {
            continue;
        }
        let is_closing = met.speed >= BUMP_SPEED;
        if pressed_before.contains(&name) {
            // One contact is one collision, for however many ticks it lasts. The solver ends it by taking the speed
            // away, so that a chair can land on a leg and then slam down. Nothing stops what the host moves.
            if is_closing || !simulates || cx.is_pawn(other) {
                pressed.push(name);
            }
        } else if !has_met(cx, other, mover) {
            match collide(cx, mover, other, met) {
                Some(Way::Clear) => continue,
                Some(Way::Blocked) => pressed.push(name),
                None => {}
            }
        }
        // The solver will stop it here, short of all that lies beyond.
        if *simulates && is_closing {
            break;
        }
    }
    if pressed != pressed_before && cx.handle(mover).is_some() {
        cx.commit(Pressing { mover, others: pressed });
    }
}

/// Whether `other` has counted this collision from its own side. A sleeper's list is out of date.
fn has_met(gameplay: &Gameplay, other: Object, mover: Object) -> bool {
    gameplay.pressed_by(other).contains(&mover.prop().map_or(mover, Object::Prop))
        && gameplay.handle(other).is_some_and(|handle| !gameplay.space().state(handle).asleep)
}
