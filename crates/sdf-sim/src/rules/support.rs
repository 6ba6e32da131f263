//! What gives way with no hit: under its load, or because what held it has gone.

use std::collections::BTreeSet;

use sdf_core::{Hit, LevelId, PropId};

use super::chain::spread_from_fallen;
use super::collapse::{Wear, commit_wear, drop_islands, wear};
use super::crumbling::plan_crumbling;
use super::fixtures;
use super::rubble::{break_up, keep_chunks_few};
use super::standing::split_by_support;
use crate::api::{BondCause, Object};
use crate::prototype::Kind;
use crate::state::change::{Notice, Noticed};
use crate::state::{Break, Context, Gameplay, Overload, anchor};
use crate::structure::{Building, Footing, PieceLocation};

/// A prop this near the box of a level shape may be held by it, in metres. Each is then looked at closely.
const NEAR_LEVEL: f32 = 1.0;

/// Lets fall what has lost its support, and gives each building its share of solving. Overloaded bonds break.
pub(crate) fn bear_loads(cx: &mut Context) {
    check_support(cx);
    for Overload { building, bonds } in cx.solve_structures() {
        let (instigator, mut ends) = (culprit(cx, &building), Vec::new());
        for (id, bonds) in bonds {
            let bonds = bonds.into_iter().map(|bond| (bond, 0.0)).collect();
            ends.extend(commit_wear(cx, id, PieceLocation::Standing, bonds, BondCause::Stress));
        }
        drop_islands(cx, ends, None, instigator);
        spread_from_fallen(cx);
    }
}

/// It waits for the step, so that the order of a tick's spawns, despawns and loads does not matter.
fn check_support(cx: &mut Context) {
    let (mut structures, fixed): (BTreeSet<_>, BTreeSet<_>) =
        cx.take_unchecked().into_iter().partition(|&id| cx.structures().contains(id));
    while let Some(&first) = structures.first() {
        let members = Building::members(cx.structures(), first);
        let doubtful = Vec::from_iter(members.iter().copied().filter(|id| structures.remove(id)));
        let building = Building::new(cx.structures(), &members, cx.settings().gravity);
        if !building.is_founded() {
            for prop in doubtful {
                cx.commit(Noticed { prop, notice: Notice::Unsupported });
            }
        } else if building.is_damaged() {
            let pieces = |&id: &PropId| cx.structures()[id].graph.pieces().map(move |piece| (id, piece));
            let (starts, instigator) =
                (Vec::from_iter(doubtful.iter().flat_map(pieces)), culprit(cx, &members));
            drop_islands(cx, starts, None, instigator);
            spread_from_fallen(cx);
        }
    }
    for id in fixed {
        fixtures::check(cx, id);
    }
    // A save may have brought more than there is room for.
    keep_chunks_few(cx);
}

/// Who last did harm to a building, or else who answers for the heaviest thing on it.
fn culprit(gameplay: &Gameplay, building: &BTreeSet<PropId>) -> Option<u64> {
    let blames = building.iter().filter_map(|&id| gameplay.props()[id].blame);
    let latest = blames.filter(|blame| gameplay.tick() <= blame.until).max_by_key(|blame| blame.until);
    latest.map(|blame| blame.instigator).or_else(|| {
        let burdens = building.iter().flat_map(|&id| gameplay.structures()[id].stress.burdens.iter());
        let weights =
            burdens.map(|(object, own)| (*object, own.iter().map(|burden| burden.weight).sum::<f32>()));
        let (heaviest, _): (Object, f32) = weights.max_by(|a, b| a.1.total_cmp(&b.1))?;
        gameplay.instigator_of(heaviest)
    })
}

/// Breaks bonds outright.
pub(super) fn break_bonds(
    cx: &mut Context,
    id: PropId,
    location: PieceLocation,
    bonds: impl IntoIterator<Item = u32>,
    cause: BondCause,
    hit: Option<&Hit>,
) {
    let bonds = BTreeSet::from_iter(bonds).into_iter().map(|bond| (bond, 0.0)).collect();
    wear(cx, id, Wear { location, bonds, cause, hit });
    spread_from_fallen(cx);
}

/// The fixed props that a level shape may be holding up.
pub(super) fn fixed_props_on(gameplay: &Gameplay, level: LevelId) -> BTreeSet<PropId> {
    let (space, fixed) = (gameplay.space(), &gameplay.level()[level]);
    let mut found = BTreeSet::new();
    space.for_each_near(&fixed.shape.bounds(&fixed.pose).grown(NEAR_LEVEL), |handle| {
        if space.is_fixed(handle) {
            found.extend(space.tag(handle).prop());
        }
    });
    found
}

/// Lets fall what stood on a level shape that has gone.
pub(super) fn undermine(cx: &mut Context, id: PropId) {
    let prop = &cx.props()[id];
    match prop.prototype.kind {
        Kind::Structure(_) => break_lost_anchors(cx, id),
        Kind::Plain if !prop.is_whole() => {
            let (loose, standing) = split_by_support(cx, prop, prop.piece_source(), prop.present(), |_| true);
            if !loose.is_empty() {
                let plan = Break { standing, ..plan_crumbling(cx, id, None, &loose, None) };
                break_up(cx, id, plan, &prop.piece_source().clone());
            }
        }
        // A whole fixed prop needs no support, and shards are held by their frame.
        Kind::Plain | Kind::Glass => {}
    }
}

fn break_lost_anchors(cx: &mut Context, id: PropId) {
    let (prop, structure) = (&cx.props()[id], &cx.structures()[id]);
    let Footing { anchors, volumes, .. } = &**structure.footing();
    let is_lost = |&&piece: &&u32| anchor(cx, prop, piece, volumes).is_none();
    let lost = Vec::from_iter(anchors.keys().filter(is_lost).map(|&piece| structure.anchor_of(piece)));
    break_bonds(cx, id, PieceLocation::Standing, lost, BondCause::Level, None);
}
