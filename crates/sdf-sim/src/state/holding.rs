//! What rests on a support that is only unloaded stays where it is until that returns.

use sdf_physics::{Handle, Motion};

use super::buildings::{drop_stubs, may_be_fixed_to_a_building};
use super::gameplay::Gameplay;
use super::journal::Journal;
use super::physics_bodies::{rebuild_body, rebuild_chunk, rebuild_prop};
use crate::api::Object;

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
    for object in Vec::from_iter(touching.map(|other| gameplay.space.tag(other))) {
        let mut supports = gameplay.waiting.remove(object).unwrap_or_default();
        supports.insert(support);
        gameplay.waiting.insert(object, supports);
        rebuild(gameplay, object, journal);
    }
}

pub(super) fn release_what_waits_for(gameplay: &mut Gameplay, support: Object, journal: &mut Journal) {
    let waiting = gameplay.waiting.iter().filter(|(_, supports)| supports.contains(&support));
    for object in Vec::from_iter(waiting.map(|(object, _)| object)) {
        gameplay.waiting.edit(object, |supports| supports.remove(&support));
        if let (Object::Prop(id), Object::Prop(returned)) = (object, support) {
            drop_stubs(gameplay, id, returned);
        }
        if gameplay.waiting[object].is_empty() {
            gameplay.waiting.remove(object);
            rebuild(gameplay, object, journal);
        }
    }
}

/// Gives the object a fixed body if it is held, and else its own.
fn rebuild(gameplay: &mut Gameplay, object: Object, journal: &mut Journal) {
    let held = gameplay.is_held(object);
    let motion = |own: Motion| if held { Motion::Fixed } else { own };
    match object {
        Object::Prop(id) => rebuild_prop(gameplay, id, journal),
        Object::Body(id) => {
            let body = &gameplay.bodies[id];
            rebuild_body(gameplay, id, body.state.pose, motion(body.motion), journal);
        }
        Object::Section(id) => rebuild_chunk(gameplay, id, motion(gameplay.sections[id].motion), journal),
        Object::Level(_) | Object::Piece(_) => {}
    }
}
