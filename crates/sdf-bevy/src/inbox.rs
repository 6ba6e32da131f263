//! Keeps what the game has sent until the world ticks. Bevy drops a message after two ticks, and `SdfTick` may be held.

use bevy::ecs::message::{MessageCursor, Messages};
use bevy::prelude::*;

use crate::{Attack, Redraw, Strike};

#[derive(Resource, Default)]
pub(crate) struct Inbox {
    pub(crate) strikes: Vec<Strike>,
    pub(crate) attacks: Vec<Attack>,
    pub(crate) wants_redraw: bool,
    /// They are here, and not in the system, since that runs both in the tick and after it.
    cursors: (MessageCursor<Strike>, MessageCursor<Attack>, MessageCursor<Redraw>),
}

pub(crate) fn collect(
    inbox: ResMut<Inbox>,
    (strikes, attacks): (Res<Messages<Strike>>, Res<Messages<Attack>>),
    redraws: Res<Messages<Redraw>>,
) {
    let inbox = inbox.into_inner();
    inbox.strikes.extend(inbox.cursors.0.read(&strikes).cloned());
    inbox.attacks.extend(inbox.cursors.1.read(&attacks).cloned());
    inbox.wants_redraw |= inbox.cursors.2.read(&redraws).count() > 0;
}
