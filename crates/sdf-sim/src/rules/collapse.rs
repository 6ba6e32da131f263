//! What comes away from a building, or from a chunk, when its bonds break.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use sdf_core::{Hit, PropId, SectionId};

use super::aftermath::{give_loot, shove};
use super::blame;
use super::crumbling::come_apart;
use super::rubble::{keep_chunks_few, throw_rubble};
use crate::api::{BondCause, Chunk, Object};
use crate::state::change::{BondsWorn, Broke};
use crate::state::{Break, Context, Gameplay};
use crate::structure::{BLOW_TIME, Member, PieceLocation, islands};

/// Wear on bonds that are all in what stands, or all in one chunk.
pub(super) struct Wear<'a> {
    pub(super) location: PieceLocation,
    /// Each with the integrity that it is left with.
    pub(super) bonds: Vec<(u32, f32)>,
    pub(super) cause: BondCause,
    /// What launches the pieces that come loose. Without it they only drop.
    pub(super) hit: Option<&'a Hit>,
}

/// Wears bonds, and lets go what that cuts off. Returns whether the prop lost pieces, or its chunk broke up.
///
/// The caller starts the chain reactions of what has [fallen](Context::fallen).
pub(super) fn wear(cx: &mut Context, id: PropId, Wear { location, bonds, cause, hit }: Wear) -> bool {
    let ends = commit_wear(cx, id, location, bonds, cause);
    match location {
        _ if ends.is_empty() => false,
        PieceLocation::Chunk(index) => split_chunk(cx, SectionId { prop: id, index }, hit),
        PieceLocation::Standing | PieceLocation::Gone => {
            let instigator = hit.and_then(|hit| hit.instigator).or(cx.instigator_of(Object::Prop(id)));
            let before = cx.structures()[id].standing;
            drop_islands(cx, ends, hit.map(|hit| (id, hit)), instigator);
            cx.structures()[id].standing < before
        }
    }
}

/// Returns the pieces at either end of the bonds that break. Only those can have been cut off.
pub(super) fn commit_wear(
    cx: &mut Context,
    id: PropId,
    location: PieceLocation,
    mut bonds: Vec<(u32, f32)>,
    cause: BondCause,
) -> Vec<Member> {
    // Earlier wear from the same hit may have broken some of them, or taken them away in a chunk.
    let structure = &cx.structures()[id];
    bonds.retain(|&(bond, _)| structure.holds(bond) && structure.location_of(bond) == location);
    let mut ends = Vec::new();
    for &(bond, _) in bonds.iter().filter(|(_, left)| *left == 0.0) {
        let [first, second] = structure.pieces_of(bond);
        ends.extend([(id, first), (id, second)]);
        if bond == structure.joint_of(first) {
            ends.extend(structure.joints_of(first).map(|(other, joint)| (other, joint.edge.pieces[1])));
        }
    }
    if !bonds.is_empty() {
        cx.commit(BondsWorn { prop: id, bonds, blow: None, cause });
    }
    ends
}

/// Lets go each group of pieces that has one of `starts` in it and no path to an anchor.
///
/// The hit launches pieces of the prop that it `struck`. Those of the rest only drop.
pub(super) fn drop_islands(
    cx: &mut Context,
    starts: impl IntoIterator<Item = Member>,
    struck: Option<(PropId, &Hit)>,
    instigator: Option<u64>,
) {
    let structures = cx.structures();
    let starts = starts.into_iter().filter(|&(id, piece)| structures[id].stands(piece));
    let mut leaving = BTreeMap::<PropId, Vec<u32>>::new();
    for (id, piece) in islands(structures, starts, &cx.space().up()).into_iter().flatten() {
        leaving.entry(id).or_default().push(piece);
    }
    leaving.values_mut().for_each(|pieces| pieces.sort_unstable());
    // All is decided before anything moves, so that no module is taken to stand because its turn has not come.
    let groups =
        leaving.iter().map(|(&id, pieces)| (id, regroup(cx, id, pieces, would_jam(cx, id, &leaving), None)));

    for (id, groups) in Vec::from_iter(groups) {
        if instigator.is_some() {
            blame::pass_on(cx, id, instigator);
        }
        let hit = struck.filter(|(prop, _)| *prop == id).map(|(_, hit)| hit);
        let chunks = groups.0.clone();
        let plan = come_apart(cx, id, None, groups, hit);
        carry_on_blow(cx, id, &chunks);
        throw_rubble(cx, id, &chunks, &plan);
        if cx.structures()[id].standing == 0 && cx.props()[id].is_whole() {
            let cause = plan.hit.clone();
            cx.commit(Broke::new(cx, id, Break { loose: Vec::new(), chips: Vec::new(), ..plan }));
            give_loot(cx, id, &cause);
            cx.fallen.insert(id, cause);
        }
        debug_assert!(
            cx.structures()[id].holds_only_within_locations(),
            "what came away is tied to nothing else"
        );
    }
    keep_chunks_few(cx);
}

/// The pieces that must crumble, of those that are `leaving` one prop.
///
/// A jagged face would lock a chunk to what it broke from. And where two modules that overlap part, one must make room.
fn would_jam(gameplay: &Gameplay, id: PropId, leaving: &BTreeMap<PropId, Vec<u32>>) -> BTreeSet<u32> {
    let structures = gameplay.structures();
    let leaves = |(id, piece): Member| leaving.get(&id).is_some_and(|own| own.binary_search(&piece).is_ok());
    let stays = |member: Member| structures[member.0].stands(member.1) && !leaves(member);
    let weighed = |member: Member| (structures[member.0].graph.masses[member.1 as usize], member);
    let structure = &structures[id];
    let jams = |&piece: &u32| {
        structure.graph.neighbours[piece as usize].iter().any(|&(other, _)| stays((id, other)))
            || structure.joints_of(piece).any(|(other, joint)| {
                let other = (other, joint.edge.pieces[1]);
                let parts = !structure.grips(piece) || !structures[other.0].grips(other.1);
                stays(other)
                    || (joint.is_buried && parts && leaves(other) && weighed((id, piece)) < weighed(other))
            })
    };
    leaving[&id].iter().copied().filter(jams).collect()
}

fn split_chunk(cx: &mut Context, id: SectionId, hit: Option<&Hit>) -> bool {
    let pieces = &cx.sections()[id].pieces;
    let groups = regroup(cx, id.prop, pieces, BTreeSet::new(), Some(id.index));
    if matches!(&groups.0[..], [whole] if whole.pieces.len() == pieces.len()) {
        return false;
    }
    let chunks = groups.0.clone();
    let plan = come_apart(cx, id.prop, Some(id.index), groups, hit);
    throw_rubble(cx, id.prop, &chunks, &plan);
    keep_chunks_few(cx);
    true
}

/// The blow that frees a chunk from what stands carries on into it.
fn carry_on_blow(cx: &mut Context, id: PropId, chunks: &[Chunk]) {
    let structure = &cx.structures()[id];
    let Some(blow) = structure.stress.blow else { return };
    // The piece that took the blow has often crumbled, and then the largest chunk takes it.
    if let Some(chunk) = chunks.iter().find(|chunk| chunk.pieces.contains(&blow.piece)).or(chunks.first()) {
        let (impulse, point) = (structure.pose * blow.force * BLOW_TIME, structure.point(&blow.at));
        cx.spend_blow(id);
        shove(cx, Object::Section(SectionId { prop: id, index: chunk.index }), impulse, Some(point));
    }
}

/// The chunks that some `pieces` of a structure make, largest first; and the pieces that crumble, the `loose` ones included.
fn regroup(
    gameplay: &Gameplay,
    id: PropId,
    pieces: &[u32],
    mut loose: BTreeSet<u32>,
    from_chunk: Option<u32>,
) -> (Vec<Chunk>, Vec<u32>) {
    let (structure, prototype) = (&gameplay.structures()[id], &gameplay.props()[id].prototype);
    let least = structure.settings().minimum_chunk_pieces as usize;
    let is_large = |part: &Vec<u32>| part.len() >= least || prototype.is_rubble(part);
    let (mut large, small): (Vec<_>, Vec<_>) =
        structure.parts(pieces, &loose).into_iter().partition(is_large);
    large.sort_by_key(|part| Reverse(part.len()));
    let crowded_out = large.split_off(gameplay.room_for_chunks(id, from_chunk).min(large.len()));
    loose.extend(small.into_iter().chain(crowded_out).flatten());

    let chunks = (structure.next_section..).zip(large).map(|(index, pieces)| Chunk { index, pieces });
    (chunks.collect(), loose.into_iter().collect())
}
