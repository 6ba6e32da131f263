//! What a hit on a structure does to its bonds.

use std::collections::BTreeMap;

use sdf_core::{Bounds, HitOutcome, Pose, PropId, Rejection, Vec3};

use super::aftermath::react;
use super::blame;
use super::collapse::{Collapse, Wear, wear};
use super::gates::{self, Finds, reject};
use super::strike::Strike;
use crate::api::{BondCause, Object, Reach};
use crate::state::change::{BondsWorn, HitTaken};
use crate::state::probing::{Part, touches_among};
use crate::state::{Context, Gameplay};
use crate::structure::{BLOW_TIME, Blow, PieceLocation, Structure};

/// The share of a hit's damage that is left at its radius.
const EDGE_SHARE: f32 = 0.5;

/// For what stands, and for each chunk, that a hit reaches: its bonds, each with the share of the damage that it takes.
type Wounds = BTreeMap<PieceLocation, BTreeMap<u32, f32>>;

/// A structure's health is in its bonds, so after the gates a hit at `point` only wears those.
pub(super) fn strike(cx: &mut Context, id: PropId, strike: &Strike, point: Vec3) -> HitOutcome {
    let (prop, hit, reach, chain_depth) = (&cx.props()[id], &strike.hit, strike.reach, strike.chain_depth);
    let Some(nearest) = nearest_piece(cx, id, &point) else {
        return reject(cx, id, strike, Rejection::Destroyed);
    };
    if let Err(reason) = gates::pass(prop, hit, strike.follows, Finds::Something) {
        return reject(cx, id, strike, reason);
    }

    let harm = prop.prototype.rules.harm(hit) / prop.prototype.profile().structure_settings.bond_health;
    let mut wounds = wounds_within_reach(cx, id, &point, hit.radius, reach);
    // However small its radius, a hit wears the nearest piece in full.
    wound_piece(&mut wounds, &cx.structures()[id], nearest);
    let to_prop = prop.state.pose.inverse();
    let blow = hit.impulse.map(|impulse| Blow {
        piece: nearest,
        at: to_prop.transform_point(&point.into()).coords,
        force: to_prop * hit.heading() * (impulse / BLOW_TIME),
    });

    let health = prop.condition.health;
    cx.commit(HitTaken { prop: id, hit: hit.clone(), health_lost: 0.0, health, fatal: false, chain_depth });
    blame::pass_on(cx, id, hit.instigator);
    // Before the wear, so that the blow carries on into any chunk that the wear frees.
    if blow.is_some() {
        cx.commit(BondsWorn { prop: id, bonds: Vec::new(), blow, cause: BondCause::Hit });
    }
    let (mut chipped, mut destroyed) = (false, false);
    for (location, shares) in wounds.into_iter().filter(|_| harm > 0.0) {
        let integrity = &cx.structures()[id].integrity;
        let worn = shares.into_iter().filter(|(_, share)| *share > 0.0);
        let bonds =
            worn.map(|(bond, share)| (bond, (integrity[bond as usize] - harm * share).max(0.0))).collect();
        match wear(cx, id, Wear { location, bonds, cause: BondCause::Hit, hit: Some(hit) }) {
            Collapse::Held => {}
            Collapse::Partial => chipped = true,
            Collapse::Total(_) => destroyed = true,
        }
    }
    if destroyed {
        HitOutcome::Destroyed
    } else if chipped {
        HitOutcome::Chipped
    } else {
        react(cx, id, strike);
        HitOutcome::Survived { health_lost: 0.0 }
    }
}

/// The piece whose hulls are nearest to a point, whether it stands or is in a chunk.
fn nearest_piece(gameplay: &Gameplay, id: PropId, point: &Vec3) -> Option<u32> {
    let parts = &gameplay.props()[id].prototype.pieces;
    let (mut nearest, mut least) = (None, f32::INFINITY);
    for (_, section) in gameplay.sections_of(id) {
        for &piece in section.pieces.iter() {
            let part = &parts[piece as usize];
            let pose = section.state.pose * Pose::from(part.centre);
            // The ball round a piece rules most of them out, at a fraction of the cost of their hulls.
            if nearest.is_some() && (pose.translation.vector - point).norm() - part.radius >= least {
                continue;
            }
            let distance = part.shape.distance(&pose, point);
            if nearest.is_none() || distance < least {
                (nearest, least) = (Some(piece), distance);
            }
        }
    }
    nearest
}

fn wounds_within_reach(
    gameplay: &Gameplay,
    id: PropId,
    point: &Vec3,
    radius: Option<f32>,
    reach: Option<&Reach>,
) -> Wounds {
    match (reach, radius) {
        (Some(Reach::Blast(blast)), _) => {
            // The hit has been weakened already, as far as the structure's nearest point.
            let at_nearest = blast.strength((point - blast.centre).norm());
            let share = |distance| (blast.strength(distance) / at_nearest).min(1.0);
            wounds_near(gameplay, id, &blast.centre, blast.radius, share)
        }
        (Some(sweep @ Reach::Sweep { .. }), _) => {
            let mut wounds = Wounds::new();
            for piece in pieces_swept(gameplay, id, sweep) {
                wound_piece(&mut wounds, &gameplay.structures()[id], piece);
            }
            wounds
        }
        (_, Some(radius)) if radius > 0.0 => {
            wounds_near(gameplay, id, point, radius, |distance| 1.0 - (1.0 - EDGE_SHARE) * distance / radius)
        }
        _ => Wounds::new(),
    }
}

/// Gives each of the piece's bonds the whole of the damage.
fn wound_piece(wounds: &mut Wounds, structure: &Structure, piece: u32) {
    let shares = wounds.entry(structure.locations[piece as usize]).or_default();
    shares.extend(structure.bonds_of(piece).map(|bond| (bond, 1.0)));
}

/// The space knows only sections, so the pieces of those that a sweep touches are tried one by one.
fn pieces_swept(gameplay: &Gameplay, id: PropId, sweep: &Reach) -> Vec<u32> {
    let mut parts = Vec::new();
    for touch in gameplay.query(&sweep.clone().into()).unwrap_or_default() {
        if let Object::Section(section) = touch.object
            && section.prop == id
        {
            let section = &gameplay.sections()[section];
            parts.extend(section.pieces.iter().map(|&number| {
                let piece = &gameplay.props()[id].prototype.pieces[number as usize];
                Part {
                    number,
                    shape: piece.shape.clone(),
                    pose: section.state.pose * Pose::from(piece.centre),
                }
            }));
        }
    }
    touches_among(sweep, parts).into_iter().map(|(piece, _)| piece).collect()
}

/// The bonds whose middles are within `radius`, each with its `share` by distance.
fn wounds_near(
    gameplay: &Gameplay,
    id: PropId,
    centre: &Vec3,
    radius: f32,
    share: impl Fn(f32) -> f32,
) -> Wounds {
    let structure = &gameplay.structures()[id];
    let reach = Bounds { min: *centre, max: *centre }.grown(radius);
    let mut wounds = Wounds::new();
    for (_, section) in gameplay.sections_of(id) {
        if !gameplay.space().bounds(section.handle).overlaps(&reach) {
            continue;
        }
        // Bonds are kept in the prop's space, which a chunk takes along.
        let local = section.state.pose.inverse_transform_point(&(*centre).into()).coords;
        for bond in section.pieces.iter().flat_map(|&piece| structure.bonds_of(piece)) {
            let edge = structure.edge(bond).expect("a bond that holds exists");
            let distance = (edge.centre - local).norm();
            if distance <= radius {
                wounds.entry(structure.location_of(edge)).or_default().insert(bond, share(distance));
            }
        }
    }
    wounds
}
