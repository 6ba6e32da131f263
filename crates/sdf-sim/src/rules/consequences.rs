//! Acts on what a physics step found.

use super::chunks::strain;
use super::landings::land;
use crate::state::change::{BodyParked, Held, Lost, Notice, Noticed, Regrouped};
use crate::state::{Consequence, Context};

pub(crate) fn act_on(cx: &mut Context, consequence: Consequence) {
    match consequence {
        // An earlier consequence may have broken the chunk up.
        Consequence::ChunkSettled(id) | Consequence::ChunkLost(id) if !cx.sections().contains(id) => {}
        Consequence::ChunksStrained(all) if all.iter().any(|own| !cx.sections().contains(own.chunk)) => {}
        Consequence::Landed(id, landing) => land(cx, id, &landing),
        Consequence::ChunksStrained(all) => strain(cx, &all),
        Consequence::ChunkSettled(id) => {
            let bounds = cx.space().bounds(cx.sections()[id].handle);
            cx.commit(Noticed { prop: id.prop, notice: Notice::ChunkSettled { chunk: id.index, bounds } });
        }
        // Its pieces are gone, and with no crumbling they make no debris.
        Consequence::ChunkLost(id) => {
            let loose = cx.sections()[id].pieces.to_vec();
            cx.commit(Regrouped::new(cx, id.prop, Some(id.index), Vec::new(), loose));
        }
        Consequence::Stranded { object, pose, support } if cx.simulates(object) => {
            cx.commit(Held { object, pose, support });
        }
        Consequence::Stranded { .. } => {}
        Consequence::PropLost(prop) => cx.commit(Lost { prop }),
        Consequence::BodyLost(body) => cx.commit(BodyParked { body }),
    }
}
