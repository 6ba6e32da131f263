//! Pieces that are large enough to be cover. Each stays in gameplay as a chunk, until it is broken again.

use sdf_core::{Hit, PropId, Purpose, Random, SectionId};

use super::crumbling::{come_apart, plan_crumbling};
use crate::api::{Chunk, Object};
use crate::prototype::{Kind, Prototype};
use crate::state::change::{Broke, Crumbled, Launched, Regrouped};
use crate::state::throwing::throw_piece;
use crate::state::{Break, Chips, Context, Gameplay};

/// Breaks a prop that is no structure as planned, but keeps the large ones of its loose pieces.
pub(super) fn break_up(cx: &mut Context, id: PropId, mut plan: Break, source: &Prototype) {
    let is_plain = matches!(cx.props()[id].prototype.kind, Kind::Plain);
    let chunks = if is_plain {
        take_rubble(source, &mut plan.loose, cx.room_for_chunks(id, None))
    } else {
        Vec::new()
    };
    if chunks.is_empty() {
        return cx.commit(Broke::new(cx, id, plan));
    }
    cx.commit(Broke::new(cx, id, plan.clone()));
    cx.commit(Regrouped::new(cx, id, None, chunks.clone(), Vec::new()));
    throw_rubble(cx, id, &chunks, &plan);
    keep_chunks_few(cx);
}

/// Takes from `loose` the largest pieces that are rubble, as far as there is `room`.
fn take_rubble(source: &Prototype, loose: &mut Vec<u32>, room: usize) -> Vec<Chunk> {
    let mut large = Vec::from_iter(loose.iter().copied().filter(|&piece| source.is_rubble(&[piece])));
    large.sort_by(|&a, &b| source.pieces.volume_of(b).total_cmp(&source.pieces.volume_of(a)));
    large.truncate(room);
    large.sort_unstable();
    loose.retain(|piece| large.binary_search(piece).is_err());
    large.into_iter().map(|index| Chunk { index, pieces: vec![index] }).collect()
}

/// Sets each new chunk of one piece moving as it would have as debris.
pub(super) fn throw_rubble(cx: &mut Context, id: PropId, chunks: &[Chunk], plan: &Break) {
    for chunk in chunks {
        let (&[index], prop) = (&chunk.pieces[..], &cx.props()[id]) else { continue };
        let random = Random::new(cx.settings().seed, Purpose::Launch, [id.0, prop.life.into()]);
        let piece = &prop.piece_source().pieces[index as usize];
        let thrown = throw_piece(prop, plan, piece, &cx.settings().gravity, random.for_item(index.into()));
        let object = Object::Section(SectionId { prop: id, index: chunk.index });
        cx.commit(Launched { object, velocity: thrown.velocity, spin: thrown.spin });
    }
}

/// Breaks a chunk of one piece into the second level of that piece, or into chips if there is none.
pub(super) fn break_again(cx: &mut Context, id: SectionId, hit: &Hit) {
    let (prop, section) = (&cx.props()[id.prop], &cx.sections()[id]);
    let piece = section.lone_piece().expect("only rubble breaks again");
    let (source, from_chunk) = (prop.piece_source(), Some(id.index));
    let mut loose = Vec::from_iter(source.children_of(piece));
    let chips = Vec::from_iter(loose.is_empty().then(|| Chips::burst(piece)));
    // A structure keeps track of its first level alone.
    let room = if prop.prototype.is_structure() { 0 } else { cx.room_for_chunks(id.prop, from_chunk) };
    let chunks = take_rubble(source, &mut loose, room);
    let reach = Some(hit.radius.unwrap_or(0.0) + 2.0 * source.pieces[piece as usize].radius);
    let plan =
        Break { chips, launch_radius: reach, ..plan_crumbling(cx, id.prop, from_chunk, &loose, Some(hit)) };
    cx.commit(Regrouped::new(cx, id.prop, from_chunk, chunks.clone(), vec![piece]));
    throw_rubble(cx, id.prop, &chunks, &plan);
    cx.commit(Crumbled { prop: id.prop, plan });
    keep_chunks_few(cx);
}

/// Crumbles chunks until the world has no more than it may.
pub(super) fn keep_chunks_few(cx: &mut Context) {
    let excess = cx.chunks().len().saturating_sub(cx.settings().maximum_chunks as usize);
    if excess == 0 {
        return;
    }
    let mut chunks = Vec::from_iter(cx.chunks().iter().map(|&id| (claim(cx, id), id)));
    chunks.sort_unstable();
    for (_, id) in chunks.into_iter().take(excess) {
        let loose = cx.sections()[id].pieces.to_vec();
        come_apart(cx, id.prop, Some(id.index), (Vec::new(), loose), None);
    }
}

/// The least goes first: what has lain still since an earlier collapse, the oldest first, and then the lightest.
fn claim(gameplay: &Gameplay, id: SectionId) -> (u64, u32) {
    /// Chunks that are within this many seconds of each other in age are of one collapse.
    const ONE_COLLAPSE: f32 = 10.0;
    let chunk = &gameplay.sections()[id];
    let since = chunk.looseness.map_or(0, |looseness| looseness.since);
    let is_old = chunk.state.asleep && gameplay.tick() - since > gameplay.settings().ticks(ONE_COLLAPSE);
    let source = gameplay.props()[id.prop].piece_source();
    let kg: f32 = chunk.pieces.iter().map(|&piece| source.pieces[piece as usize].kg).sum();
    // The bits of positive numbers are in their order.
    (if is_old { since } else { u64::MAX }, kg.to_bits())
}
