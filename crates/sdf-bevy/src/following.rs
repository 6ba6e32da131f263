//! The world follows the transforms of what the host moves.
//!
//! A move that is made once a frame is shared among that frame's ticks, so that it has the same speed at any frame rate.
//! One that is made in `FixedUpdate` is sent as it is.

use bevy::prelude::*;

use crate::hierarchy::Hierarchy;
use crate::messages::Failures;
use crate::placing::{Kinematic, Placed};
use crate::sdf::Object;
use crate::{Destruction, pose};

impl Kinematic {
    /// The transform `at`, less the `unspent` share of the frame's move.
    fn held_back(&self, at: &Transform, unspent: f32) -> Transform {
        let (Some(from), Some(to)) = (self.after_ticks, self.before_ticks) else { return *at };
        let turn_back = to.rotation.lerp(from.rotation, unspent) * to.rotation.inverse();
        Transform {
            translation: at.translation - (to.translation - from.translation) * unspent,
            rotation: (turn_back * at.rotation).normalize(),
            scale: at.scale,
        }
    }
}

pub(crate) fn before_ticks(mut followed: Query<(Entity, &mut Kinematic)>, hierarchy: Hierarchy) {
    for (entity, mut kinematic) in &mut followed {
        let at = hierarchy.global(entity);
        kinematic.before_ticks = (kinematic.after_ticks != Some(at)).then_some(at);
    }
}

pub(crate) fn after_ticks(mut followed: Query<(Entity, &mut Kinematic)>, hierarchy: Hierarchy) {
    for (entity, mut kinematic) in &mut followed {
        let at = hierarchy.global(entity);
        kinematic.after_ticks = Some(at);
    }
}

pub(crate) fn send_host_moves(
    mut world: ResMut<Destruction>,
    mut followed: Query<(Entity, &Placed, &mut Kinematic)>,
    hierarchy: Hierarchy,
    (frame, ticks): (Res<Time<Virtual>>, Res<Time<Fixed>>),
    mut failures: Failures,
) {
    // The share of the frame that is still to come when this tick ends.
    let unspent = (ticks.overstep().as_secs_f32() / frame.delta_secs().max(f32::MIN_POSITIVE)).min(1.0);
    let mut moves = Vec::new();
    for (entity, placed, mut kinematic) in &mut followed {
        let at = kinematic.held_back(&hierarchy.global(entity), unspent);
        if kinematic.sent.replace(at) != Some(at) {
            moves.push((placed.object(), entity, pose(&at)));
        }
    }
    // The order of entities differs between peers.
    moves.sort_by_key(|(object, ..)| *object);
    for (object, entity, pose) in moves {
        let result = match object {
            Object::Prop(prop) => world.move_prop(prop, pose),
            Object::Body(body) => world.move_body(body, pose),
            _ => continue,
        };
        failures.check(Some(entity), result);
    }
}
