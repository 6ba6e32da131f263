//! What comes away from a structure when its bonds break.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use sdf_core::{Hit, Power, PropId, SectionId};

use super::aftermath::{give_loot, shove};
use crate::api::{BondCause, Chunk, Object};
use crate::state::change::{BondsWorn, Broke, Crumbled, Regrouped};
use crate::state::{Break, Context, Gameplay};
use crate::structure::{BLOW_TIME, PieceLocation};

/// Pieces within this many metres beyond a hit's radius are launched by it.
const LAUNCH_MARGIN: f32 = 1.0;

/// Wear on bonds that are all in what stands, or all in one chunk.
pub(super) struct Wear<'a> {
    pub(super) location: PieceLocation,
    /// Each with the integrity that it is left with.
    pub(super) bonds: Vec<(u32, f32)>,
    pub(super) cause: BondCause,
    /// What launches the pieces that come loose. Without it they only drop.
    pub(super) hit: Option<&'a Hit>,
}

/// What wear did to a structure.
pub(super) enum Collapse {
    /// No piece came away.
    Held,
    Partial,
    /// The last of what stood came away. This hit stands for the cause, in the chain reaction that the caller starts.
    Total(Box<Hit>),
}

pub(super) fn wear(cx: &mut Context, id: PropId, Wear { location, mut bonds, cause, hit }: Wear) -> Collapse {
    // Earlier wear from the same hit may have broken some of them, or taken them away in a chunk.
    let structure = &cx.structures()[id];
    bonds.retain(|&(bond, _)| {
        structure.holds(bond)
            && structure.edge(bond).is_some_and(|edge| structure.location_of(edge) == location)
    });
    if bonds.is_empty() {
        return Collapse::Held;
    }
    let broken = bonds.iter().filter(|(_, left)| *left == 0.0).filter_map(|&(bond, _)| structure.edge(bond));
    let ends = Vec::from_iter(broken.flat_map(|edge| edge.pieces));
    cx.commit(BondsWorn { prop: id, bonds, blow: None, cause });

    // Only a piece at a broken bond can have been cut off. A chunk has no anchor, so it is one island to begin with.
    let islands = cx.structures()[id].islands(ends, &BTreeSet::new());
    let (from_chunk, islands_before) = match location {
        PieceLocation::Chunk(index) => (Some(index), 1),
        PieceLocation::Standing | PieceLocation::Gone => (None, 0),
    };
    if islands.len() <= islands_before {
        return Collapse::Held;
    }
    let (chunks, loose) = regroup(cx, id, islands, from_chunk);
    let plan = plan_crumbling(cx, id, from_chunk, &loose, hit);
    come_away(cx, Regrouped { prop: id, from_chunk, chunks, loose });
    cx.commit(Crumbled { prop: id, plan: plan.clone() });
    debug_assert!(
        cx.structures()[id].holds_only_within_locations(),
        "what came away is tied to nothing else"
    );

    if cx.structures()[id].standing > 0 || !cx.props()[id].is_whole() {
        return Collapse::Partial;
    }
    let cause = plan.hit.clone();
    cx.commit(Broke { prop: id, plan: Break { loose: Vec::new(), ..plan } });
    give_loot(cx, id, &cause);
    Collapse::Total(Box::new(cause))
}

/// Commits a regrouping. The blow that frees a chunk from what stands carries on into it.
fn come_away(cx: &mut Context, change: Regrouped) {
    let id = change.prop;
    let blow = if change.from_chunk.is_none() { cx.structures()[id].stress.blow } else { None };
    // The piece that took the blow has often crumbled, and then the largest chunk takes it.
    let struck = blow.and_then(|blow| change.chunks.iter().find(|chunk| chunk.pieces.contains(&blow.piece)));
    let index = struck.or(change.chunks.first()).map(|chunk| chunk.index);
    cx.commit(change);
    if let (Some(blow), Some(index)) = (blow, index) {
        let state = cx.props()[id].state;
        let chunk = Object::Section(SectionId { prop: id, index });
        shove(cx, chunk, state.pose * blow.force * BLOW_TIME, Some(state.point(&blow.at)));
    }
}

/// The islands as chunks, largest first, and the pieces that crumble instead.
fn regroup(
    gameplay: &Gameplay,
    id: PropId,
    islands: Vec<Vec<u32>>,
    from_chunk: Option<u32>,
) -> (Vec<Chunk>, Vec<u32>) {
    let structure = &gameplay.structures()[id];
    let settings = &gameplay.props()[id].prototype.profile().structure_settings;
    let leaving = BTreeSet::from_iter(islands.into_iter().flatten());

    // A jagged face would lock a chunk to what it broke from, so the pieces along it crumble.
    let stays = |piece: u32| {
        structure.locations[piece as usize] == PieceLocation::Standing && !leaving.contains(&piece)
    };
    let on_the_crack =
        |piece: &u32| structure.graph.neighbours[*piece as usize].iter().any(|&(other, _)| stays(other));
    let mut loose = match from_chunk {
        None => leaving.iter().copied().filter(on_the_crack).collect(),
        Some(_) => BTreeSet::new(),
    };

    // Without those, an island may fall into several. The largest become chunks, as far as there is room for more.
    let mut islands = structure.islands(leaving.iter().copied(), &loose);
    islands.sort_by_key(|island| Reverse(island.len()));
    let other_chunks = gameplay
        .sections_of(id)
        .filter(|(other, section)| section.is_chunk() && Some(other.index) != from_chunk);
    let room = (settings.maximum_chunks as usize).saturating_sub(other_chunks.count());
    let large = islands.partition_point(|island| island.len() >= settings.minimum_chunk_pieces as usize);
    loose.extend(islands.split_off(large.min(room)).into_iter().flatten());

    let chunks = (structure.next_section..).zip(islands).map(|(index, pieces)| Chunk { index, pieces });
    (chunks.collect(), loose.into_iter().collect())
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
    }
}
