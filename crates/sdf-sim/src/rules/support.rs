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
use crate::state::change::{BondsWorn, LevelRemoved, Notice, Noticed};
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
    let unchecked = cx.take_unchecked();
    for &id in &unchecked {
        cx.wake_what_floats(id);
    }
    let (mut structures, fixed): (BTreeSet<_>, BTreeSet<_>) =
        unchecked.into_iter().partition(|&id| cx.structures().contains(id));
    while let Some(&first) = structures.first() {
        let members = Building::members(cx.structures(), first);
        let doubtful = Vec::from_iter(members.iter().copied().filter(|id| structures.remove(id)));
        let building = Building::new(cx.structures(), &members, cx.settings().gravity);
        if cx.awaits_supports(&members) {
            continue;
        }
        if !building.is_founded() {
            // A module of which nothing stands needs no support.
            for prop in Vec::from_iter(doubtful.into_iter().filter(|&id| cx.structures()[id].standing > 0)) {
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

/// Mends the far side of a module's joints, where that still stands. The module has just been reset.
pub(super) fn rejoin(cx: &mut Context, id: PropId) {
    let Some(links) = cx.structures().get(id).map(|structure| structure.links.clone()) else { return };
    for link in links {
        let other = &cx.structures()[link.other];
        let pieces =
            link.joints.iter().map(|joint| joint.edge.pieces[1]).filter(|&piece| other.stands(piece));
        let sides = BTreeSet::from_iter(pieces.map(|piece| other.joint_of(piece)));
        let broken =
            Vec::from_iter(sides.into_iter().filter(|&side| !other.holds(side)).map(|side| (side, 1.0)));
        if !broken.is_empty() {
            cx.commit(BondsWorn { prop: link.other, bonds: broken, blow: None, cause: BondCause::Hit });
        }
    }
}

/// Removes a level shape for good, and lets fall what stood on it.
pub(super) fn remove_level(cx: &mut Context, level: LevelId) {
    // An anchor that finds no ground even now is on a shape that is only unloaded, and holds.
    let near = Vec::from_iter(fixed_props_on(cx, level).into_iter().map(|id| (id, grounded_anchors(cx, id))));
    cx.commit(LevelRemoved { level, unloaded: false });
    for (id, grounded) in near {
        undermine(cx, id, &grounded);
    }
}

/// The fixed props that a level shape may be holding up.
fn fixed_props_on(gameplay: &Gameplay, level: LevelId) -> BTreeSet<PropId> {
    let (space, fixed) = (gameplay.space(), &gameplay.level()[level]);
    let mut found = BTreeSet::new();
    space.for_each_near(&fixed.shape.bounds(&fixed.pose).grown(NEAR_LEVEL), |handle| {
        if space.is_fixed(handle) {
            found.extend(space.tag(handle).prop());
        }
    });
    found
}

/// Lets fall what stood on a level shape that has gone. These of its anchors were `grounded` before.
fn undermine(cx: &mut Context, id: PropId, grounded: &BTreeSet<u32>) {
    let prop = &cx.props()[id];
    match prop.prototype.kind {
        Kind::Structure(_) => {
            let lost = grounded - &grounded_anchors(cx, id);
            break_bonds(cx, id, PieceLocation::Standing, lost, BondCause::Level, None);
        }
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

/// The anchors of a prop that the level or a volume holds as things stand, by their numbers among its bonds.
fn grounded_anchors(gameplay: &Gameplay, id: PropId) -> BTreeSet<u32> {
    let Some(structure) = gameplay.structures().get(id) else { return BTreeSet::new() };
    let Footing { anchors, volumes, .. } = &**structure.footing();
    let is_grounded = |&&piece: &&u32| anchor(gameplay, &gameplay.props()[id], piece, volumes).is_some();
    anchors.keys().filter(is_grounded).map(|&piece| structure.anchor_of(piece)).collect()
}
