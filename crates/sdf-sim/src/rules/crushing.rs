//! A heavy thing that runs into a structure goes through the pieces in its way, if it has the energy.

use sdf_core::{BODY_TAG, Bounds, Hit, Power, PropId, Vec3};

use super::blame;
use super::support::break_bonds;
use crate::api::BondCause;
use crate::state::{Context, Gameplay};
use crate::structure::{PieceLocation, Structure, moved};

/// One blow goes this far into a structure, in metres. What is thicker backs up the pieces that are struck.
const DEPTH: f32 = 1.2;
/// A structure that has the level this close behind its surface lies on that, in metres.
const BEDDED: f32 = 0.6;
/// Punching a piece out takes this share of the energy that would shatter it, and crushing one that is backed up this.
const PUNCHING: f32 = 0.25;
const GRINDING: f32 = 5.0;
/// Beyond the pieces that it first meets, a blow spends at most this share of its energy on widening the hole.
const WIDENING: f32 = 0.5;
/// The pieces that are knocked out leave with this share of the striker's speed, which it loses in giving it.
const CARRIED_ALONG: f32 = 0.5;
/// From this many joules a blow counts as `Massive`. A car in town has them.
const MASSIVE: f32 = 50_000.0;
/// A piece this near the line of the blow is on it, in metres.
const ON_THE_LINE: f32 = 0.03;

/// Something that drives into a structure.
pub(super) struct Ram {
    /// Where it meets the structure, in the world.
    pub(super) point: Vec3,
    /// Into the structure, of unit length.
    pub(super) direction: Vec3,
    /// Round it as it meets the structure, in the world.
    pub(super) bounds: Bounds,
    pub(super) kg: f32,
    /// In m/s.
    pub(super) speed: f32,
    /// In joules.
    pub(super) energy: f32,
    pub(super) instigator: Option<u64>,
}

/// Returns the share of its speed that the ram goes on with; `None` if the structure stops it.
pub(super) fn crush(cx: &mut Context, id: PropId, ram: &Ram) -> Option<f32> {
    let structure = &cx.structures()[id];
    let power = if ram.energy >= MASSIVE { Power::Massive } else { Power::Heavy };
    let mut hit = Hit::new(power).point(ram.point).direction(ram.direction).speed(ram.speed).tag(BODY_TAG);
    structure.rules.gate(&hit).ok()?;
    let effort = if is_backed(cx, id, ram) { GRINDING } else { PUNCHING };
    let cost = |piece: u32| structure.rules.strength(structure.graph.masses[piece as usize]) * effort;
    // Most things are far too light, and nothing is looked for on their account.
    if structure
        .graph
        .piece_at(&structure.local(&ram.point), |_| true)
        .is_some_and(|met| cost(met) > ram.energy)
    {
        return None;
    }

    let (mut pieces, beside) = in_the_way(structure, ram);
    let mut spent: f32 = pieces.iter().map(|&piece| cost(piece)).sum();
    if spent > ram.energy {
        return None;
    }
    // An earlier meeting of this tick has made a hole here.
    if pieces.is_empty() {
        return Some(1.0);
    }
    for piece in beside {
        if spent + cost(piece) > WIDENING * ram.energy {
            break;
        }
        spent += cost(piece);
        pieces.push(piece);
    }
    let kg: f32 = pieces.iter().map(|&piece| structure.graph.masses[piece as usize]).sum();
    let bonds = Vec::from_iter(pieces.iter().flat_map(|&piece| structure.bonds_of(piece)));
    (hit.instigator, hit.radius) = (ram.instigator, Some(ram.bounds.size().norm()));
    if ram.instigator.is_some() {
        blame::pass_on(cx, id, ram.instigator);
    }
    break_bonds(cx, id, PieceLocation::Standing, bonds, BondCause::Stress, Some(&hit));
    Some((1.0 - spent / ram.energy).sqrt() * ram.kg / (ram.kg + CARRIED_ALONG * kg))
}

/// Whether there is nowhere for the pieces at the ram's point to go.
fn is_backed(gameplay: &Gameplay, id: PropId, ram: &Ram) -> bool {
    let structure = &gameplay.structures()[id];
    let is_solid_at = |depth: f32| {
        let at = structure.local(&(ram.point + ram.direction * depth));
        structure
            .graph
            .pieces_in(Bounds { min: at, max: at }.grown(ON_THE_LINE))
            .any(|piece| structure.stands(piece))
    };
    let layers = gameplay.props()[id].layers;
    [DEPTH / 2.0, DEPTH].into_iter().all(is_solid_at)
        || gameplay.level_along(&ram.point, &(ram.direction * BEDDED), 0.0, layers).is_some()
}

/// The standing pieces on the line of the blow; and then the others in the ram's path, the nearest to that line first.
fn in_the_way(structure: &Structure, ram: &Ram) -> (Vec<u32>, Vec<u32>) {
    let path = ram.bounds.swept(ram.direction * DEPTH);
    let (point, direction) =
        (structure.local(&ram.point), structure.pose.inverse_transform_vector(&ram.direction));
    let near = structure.graph.pieces_in(moved(&path, &structure.pose.inverse()));
    let mut found = Vec::new();
    for piece in near.filter(|&piece| structure.stands(piece)) {
        let (centre, bounds) =
            (structure.graph.centres[piece as usize], &structure.graph.boxes[piece as usize]);
        let along = (centre - point).dot(&direction);
        let abreast = point + direction * along.clamp(0.0, DEPTH);
        let is_on_line = [point, abreast]
            .iter()
            .any(|&at| bounds.overlaps(&Bounds { min: at, max: at }.grown(ON_THE_LINE)));
        // What is behind the point is beside the ram, as a wall is beside what falls on the floor.
        if is_on_line || (along > 0.0 && moved(bounds, &structure.pose).overlaps(&path)) {
            found.push((!is_on_line, (centre - abreast).norm(), piece));
        }
    }
    found.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let on_line = found.partition_point(|(is_beside, ..)| !is_beside);
    let mut pieces = Vec::from_iter(found.into_iter().map(|(.., piece)| piece));
    let beside = pieces.split_off(on_line);
    (pieces, beside)
}
