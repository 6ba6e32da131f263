//! Hands the hits that were sent as messages to the world.

use bevy::prelude::*;

use crate::inbox::Inbox;
use crate::messages::Failures;
use crate::{Attacked, Destruction, Piece, Placed, Strike, sdf};

pub(crate) fn send_hits(
    mut world: ResMut<Destruction>,
    mut inbox: ResMut<Inbox>,
    (placed, pieces): (Query<&Placed>, Query<&Piece>),
    mut failures: Failures,
    mut results: MessageWriter<Attacked>,
) {
    for Strike { target, hit } in inbox.strikes.drain(..) {
        let prop = placed.get(target).ok().and_then(|placed| placed.object().prop());
        let prop = prop.or(pieces.get(target).ok().map(|piece| piece.id.prop));
        let unplaced = || {
            sdf::Error::new(sdf::Code::UnknownId, "the target is no prop, or its setup has not loaded yet")
        };
        failures.check(Some(target), prop.ok_or_else(unplaced).and_then(|prop| world.hit(prop, hit)));
    }
    for attack in inbox.attacks.drain(..) {
        if failures.check(None, world.attack(attack.probe.clone(), attack.hit.clone())).is_some() {
            results.write(Attacked { attack, reached: world.last_attack().to_vec() });
        }
    }
}
