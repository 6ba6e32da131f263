//! What gives way with no hit: under its own weight, or because the level that held it has gone.

use std::collections::BTreeSet;

use sdf_core::{Hit, LevelId, PropId};

use super::chain::spread;
use super::collapse::{Collapse, Wear, plan_crumbling, wear};
use super::standing::split_by_support;
use crate::api::BondCause;
use crate::prototype::Kind;
use crate::state::change::Broke;
use crate::state::{Break, Context, Gameplay, anchor};
use crate::structure::PieceLocation;

/// A prop this near the box of a level shape may be held by it, in metres. Each is then looked at closely.
const NEAR_LEVEL: f32 = 1.0;

/// One tick's share of solving each structure's stress. The bonds that it finds overloaded break.
pub(crate) fn bear_loads(cx: &mut Context) {
    cx.solve_structures(|cx, id, overloaded| {
        break_bonds(cx, id, PieceLocation::Standing, overloaded, BondCause::Stress, None);
    });
}

/// Breaks bonds outright. A structure that this brings down starts a chain reaction, as one that is struck down does.
pub(super) fn break_bonds(
    cx: &mut Context,
    id: PropId,
    location: PieceLocation,
    bonds: impl IntoIterator<Item = u32>,
    cause: BondCause,
    hit: Option<&Hit>,
) {
    let bonds = bonds.into_iter().map(|bond| (bond, 0.0)).collect();
    if let Collapse::Total(cause) = wear(cx, id, Wear { location, bonds, cause, hit }) {
        spread(cx, id, &cause);
    }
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
                cx.commit(Broke { prop: id, plan });
            }
        }
        // A whole fixed prop needs no support, and shards are held by their frame.
        Kind::Plain | Kind::Glass => {}
    }
}

fn break_lost_anchors(cx: &mut Context, id: PropId) {
    let (prop, structure) = (&cx.props()[id], &cx.structures()[id]);
    let is_lost = |&piece: &u32| {
        structure.holds(structure.anchor_of(piece))
            && anchor(cx, prop, piece, &structure.footing.volumes).is_none()
    };
    let pieces = 0..structure.locations.len() as u32;
    let lost = Vec::from_iter(pieces.filter(is_lost).map(|piece| structure.anchor_of(piece)));
    break_bonds(cx, id, PieceLocation::Standing, lost, BondCause::Level, None);
}
