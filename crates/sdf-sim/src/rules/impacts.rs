//! Finds what moving things are about to run into.
//!
//! This comes before the solver runs, since that would stop a body dead against a prop that it should break.

use sdf_core::BUMP_SPEED;
use sdf_physics::{Approach, FACES_UP, Handle};

use super::collision::{CREEPING, CRUSHING, Way, collide};
use crate::api::Object;
use crate::state::change::Pressing;
use crate::state::{Context, Gameplay, Harm, Pressed};

/// Two contacts are on one surface if the cosine between their normals is above this.
const SAME_SURFACE: f32 = 0.7;
/// Things that a body meets within this many metres of each other, it meets together.
const SAME_MOMENT: f32 = 0.01;

/// What one body will meet in the coming step.
struct Course {
    mover: Object,
    /// Whether the solver moves it, and so will stop it.
    simulates: bool,
    /// In the order met.
    meetings: Vec<(Object, Approach)>,
}

/// Costs nothing unless some profile asks for it, or there are chunks.
pub(crate) fn strike_what_is_in_the_way(cx: &mut Context) {
    let catalog = cx.catalog();
    let minded = catalog.slowest_pawn_impact.is_some() || catalog.slowest_body_impact.is_some();
    if cx.space().is_idle() || (!minded && cx.chunks().is_empty()) {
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
        Object::Body(_) if !simulates => gameplay.catalog().slowest_body_impact?.min(CREEPING),
        _ => gameplay.catalog().slowest_body_impact?,
    };
    let is_pressing = !gameplay.pressed_by(mover).is_empty();
    // The level matters to a prop, and to a body that it may stop short of one.
    // What a chunk does with the level and with structures is read from the step, which costs far less.
    let matters = |other: Object| match mover {
        Object::Section(_) => matches!(other, Object::Prop(_) | Object::Body(_)),
        _ => simulates || mover.prop().is_some() || other.prop().is_some(),
    };
    let met = space.approaches(handle, if is_pressing { 0.0 } else { slowest }, matters);
    let meetings = Vec::from_iter(met.into_iter().map(|met| (space.tag(met.other), met)));
    (is_pressing || !meetings.is_empty()).then_some(Course { mover, simulates, meetings })
}

/// Collides with what is on the course, but for what the mover will be stopped short of.
fn follow(cx: &mut Context, Course { mover, simulates, meetings }: &Course) {
    let mover = *mover;
    let pressed_before = cx.pressed_by(mover).to_vec();
    let mut pressed = Vec::<Pressed>::new();
    let mut obstacles = Vec::<&Approach>::new();
    // A lift's load goes up ahead of it, and so does all that lies on that.
    let mut loads = Vec::<&Approach>::new();
    for &(other, ref met) in meetings {
        // This course or an earlier one may have broken either of them.
        if cx.handle(mover).is_none() {
            return;
        }
        if !matches!(other, Object::Level(_)) && cx.handle(other).is_none() {
            continue;
        }
        // One contact is one collision, for however many ticks it lasts. The solver ends it by taking the speed away,
        // so that a chair can land on a leg and then slam down. It does not stop what the host moves.
        let lasts = !simulates || cx.is_pawn(other);
        let contact = Pressed { other: other.whole(), normal: met.normal, harm: Harm::NoneYet };
        let is_same = |known: &&Pressed| is_same_contact(known, &contact, lasts);
        if pressed.iter().any(|known| is_same(&known)) {
            continue;
        }
        let is_closing = met.speed >= BUMP_SPEED;
        let known = pressed_before.iter().find(is_same).or_else(|| known_to(cx, other, mover, met)).copied();
        let is_loose = cx.simulates(other);
        let is_out_of_reach = obstacles.iter().any(|obstacle| stops_short(obstacle, met))
            || (is_loose && loads.iter().any(|load| stops_short(load, met)));
        let way = if is_out_of_reach {
            None
        } else {
            collide(cx, mover, other, met, known.map(|known| known.harm))
        };
        match (way, known) {
            (Some(Way::Clear), _) => continue,
            (Some(Way::Blocked(harm)), _) => pressed.push(Pressed { harm, ..contact }),
            (None, Some(known)) if (is_closing || lasts) && pressed_before.contains(&known) => {
                pressed.push(known)
            }
            (None, _) => {}
        }
        if *simulates && is_closing {
            obstacles.push(met);
        } else if is_loose && met.were_touching && -met.normal.dot(&cx.space().up()) >= FACES_UP {
            loads.push(met);
        }
    }
    if pressed != pressed_before && cx.handle(mover).is_some() {
        cx.commit(Pressing { mover, others: pressed });
    }
}

/// The floor and the wall of one mesh are two contacts, unless the host moves the body through both.
fn is_same_contact(known: &Pressed, found: &Pressed, lasts: bool) -> bool {
    known.other == found.other && (lasts || known.normal.dot(&found.normal) > SAME_SURFACE)
}

/// Whether the solver will stop the mover at `obstacle` before it comes to `later`. A floor does not keep it from a wall.
fn stops_short(obstacle: &Approach, later: &Approach) -> bool {
    later.travel.norm() > obstacle.travel.norm() + SAME_MOMENT
        && obstacle.speed * obstacle.normal.dot(&later.normal) > later.speed / 2.0
}

/// This contact, if `other` has counted it from its own side. A sleeper's list is out of date.
fn known_to<'a>(gameplay: &'a Gameplay, other: Object, mover: Object, met: &Approach) -> Option<&'a Pressed> {
    let space = gameplay.space();
    let handle = gameplay.handle(other).filter(|&handle| !space.state(handle).asleep)?;
    let contact = Pressed { other: mover.whole(), normal: -met.normal, harm: Harm::NoneYet };
    let lasts = !space.is_dynamic(handle) || gameplay.is_pawn(mover);
    gameplay.pressed_by(other).iter().find(|known| is_same_contact(known, &contact, lasts))
}
