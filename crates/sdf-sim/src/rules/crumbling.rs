//! How the pieces that leave a structure or a chunk become debris.

use sdf_core::{Hit, Power, PropId, SectionId};

use crate::api::{Chunk, Object};
use crate::prototype::Prototype;
use crate::state::change::{Crumbled, Regrouped};
use crate::state::{Break, Chips, Context, Gameplay};

/// Pieces within this many metres beyond a hit's radius are launched by it.
const LAUNCH_MARGIN: f32 = 1.0;

/// Moves pieces into new `chunks`, and makes debris of the `loose` ones. Returns how that leaves.
pub(super) fn come_apart(
    cx: &mut Context,
    id: PropId,
    from_chunk: Option<u32>,
    (chunks, loose): (Vec<Chunk>, Vec<u32>),
    hit: Option<&Hit>,
) -> Break {
    let mut plan = plan_crumbling(cx, id, from_chunk, &loose, hit);
    (plan.loose, plan.chips) = broken_down(cx.props()[id].piece_source(), &loose);
    cx.commit(Regrouped::new(cx, id, from_chunk, chunks, loose));
    cx.commit(Crumbled { prop: id, plan: plan.clone() });
    plan
}

/// Debris is never as large as cover, which a player would try to hide behind. Such a piece bursts into smaller ones.
fn broken_down(source: &Prototype, pieces: &[u32]) -> (Vec<u32>, Vec<Chips>) {
    let (large, mut loose): (Vec<u32>, Vec<u32>) =
        pieces.iter().partition(|&&piece| source.is_rubble(&[piece]));
    let mut chips = Vec::new();
    for piece in large {
        let children = source.children_of(piece);
        chips.extend(children.is_empty().then(|| Chips::burst(piece)));
        loose.extend(children);
    }
    loose.sort_unstable();
    (loose, chips)
}

/// How `loose` pieces leave a prop, or one of its chunks. Without a hit they only drop.
pub(super) fn plan_crumbling(
    gameplay: &Gameplay,
    id: PropId,
    from_chunk: Option<u32>,
    loose: &[u32],
    hit: Option<&Hit>,
) -> Break {
    let prop = &gameplay.props()[id];
    let (state, centre) = match from_chunk {
        Some(index) => {
            let chunk = &gameplay.sections()[SectionId { prop: id, index }];
            (chunk.state, chunk.centre)
        }
        None => (prop.state, prop.prototype.centre),
    };
    // Sounds and effects need a place even if there was no hit.
    let first = state
        .point(&loose.first().map_or(centre, |&piece| prop.piece_source().pieces[piece as usize].centre));
    Break {
        hit: hit.cloned().unwrap_or_else(|| {
            let mut stand_in = Hit::new(Power::Heavy).point(first);
            stand_in.instigator = gameplay.instigator_of(Object::Prop(id));
            stand_in
        }),
        point: hit.and_then(|hit| hit.point).unwrap_or(first),
        launch_radius: hit.map(|hit| hit.radius.unwrap_or(0.0) + LAUNCH_MARGIN),
        landing_speed: 0.0,
        wave: None,
        pose: state.pose,
        centre: state.point(&centre),
        velocity: state.velocity,
        spin: state.spin,
        into: None,
        knocked_out: hit.is_some() && from_chunk.is_none(),
        scatters: false,
        loose: loose.to_vec(),
        standing: Vec::new(),
        crack: None,
        chips: Vec::new(),
    }
}
