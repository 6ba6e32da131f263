//! What a hit on a structure does to its bonds.

use std::collections::BTreeMap;

use sdf_core::{Bounds, Hit, HitOutcome, Pose, Power, PropId, Rejection, SectionId, Vec3};

use super::aftermath::{knock, react};
use super::blame;
use super::collapse::{Wear, wear};
use super::crumbling::plan_crumbling;
use super::gates::{self, Finds, reject};
use super::rubble::break_again;
use super::strike::Strike;
use crate::api::{BondCause, Reach};
use crate::prototype::build_shape;
use crate::state::change::{BondsWorn, Crumbled, HitTaken, RubbleWorn};
use crate::state::probing::{Part, touches_among};
use crate::state::{Break, Chips, Context, Gameplay, Section};
use crate::structure::{BLOW_TIME, Blow, PieceLocation, Structure, moved};

/// The share of a hit's damage that is left at its radius.
const EDGE_SHARE: f32 = 0.5;
/// A chip is at most this share of its piece's size, and at least this.
const CHIP_SHARES: [f32; 2] = [0.01, 0.4];

/// What a hit reaches, each with the share of the damage that it takes.
#[derive(Default)]
struct Wounds {
    /// For what stands, and for each chunk.
    bonds: BTreeMap<PieceLocation, BTreeMap<u32, f32>>,
    /// The chunks that are one piece, and so have no bonds.
    rubble: BTreeMap<u32, f32>,
}

/// A structure's health is in its bonds, so after the gates a hit at `point` only wears those.
pub(super) fn strike(cx: &mut Context, id: PropId, strike: &Strike, point: Vec3) -> HitOutcome {
    let (prop, hit, reach, chain_depth) = (&cx.props()[id], &strike.hit, strike.reach, strike.chain_depth);
    let Some(nearest) = nearest_piece(cx, id, &point) else {
        return reject(cx, id, strike, Rejection::Destroyed);
    };
    if let Err(reason) = gates::pass(prop, hit, strike.follows, Finds::Something) {
        return reject(cx, id, strike, reason);
    }

    let structure = &cx.structures()[id];
    let mut wounds = wounds_within_reach(cx, id, &point, hit.radius, reach);
    // However small its radius, a hit wears the nearest piece in full.
    wound_piece(&mut wounds, structure, nearest);
    let location = structure.locations[nearest as usize];
    let blow = hit.impulse.filter(|_| location == PieceLocation::Standing).map(|impulse| Blow {
        piece: nearest,
        at: structure.local(&point),
        force: structure.pose.inverse_transform_vector(&hit.heading()) * (impulse / BLOW_TIME),
    });

    let health = prop.condition.health;
    cx.commit(HitTaken { prop: id, hit: hit.clone(), health_lost: 0.0, health, fatal: false, chain_depth });
    blame::pass_on(cx, id, hit.instigator);
    // Before the wear, so that the blow carries on into any chunk that the wear frees.
    if blow.is_some() {
        cx.commit(BondsWorn { prop: id, bonds: Vec::new(), blow, cause: BondCause::Hit });
    }
    if let PieceLocation::Chunk(index) = location {
        knock(cx, SectionId { prop: id, index }, strike);
    }
    inflict(cx, id, wounds, hit).unwrap_or_else(|| {
        if strike.is_blow() {
            spall(cx, id, nearest, hit);
        }
        react(cx, id, strike);
        HitOutcome::Survived { health_lost: 0.0 }
    })
}

/// `None` if no piece of the prop comes away.
fn inflict(cx: &mut Context, id: PropId, wounds: Wounds, hit: &Hit) -> Option<HitOutcome> {
    let (rules, graph) = (cx.structures()[id].rules.clone(), cx.structures()[id].graph.clone());
    let harm = rules.harm(hit) / rules.profile().structure_settings.bond_health;
    let harm_to = |piece: u32| harm * rules.wear_share(hit, graph.masses[piece as usize]);
    let mut outcome = None;
    for (index, share) in wounds.rubble {
        let chunk = SectionId { prop: id, index };
        // Room may have been made for other chunks meanwhile.
        let Some(section) = cx.sections().get(chunk) else { continue };
        let before = section.looseness.map_or(1.0, |looseness| looseness.health);
        let health = before - harm_to(section.pieces[0]) * share;
        if health <= 0.0 {
            break_again(cx, chunk, hit);
            outcome = Some(HitOutcome::Chipped);
        } else if health < before {
            cx.commit(RubbleWorn { chunk, health });
        }
    }
    for (location, shares) in wounds.bonds.into_iter().filter(|_| harm > 0.0) {
        let structure = &cx.structures()[id];
        let worn = shares.into_iter().filter(|(_, share)| *share > 0.0).map(|(bond, share)| {
            // A small piece comes off a large one as easily as off another small one.
            let [first, second] = structure.pieces_of(bond).map(harm_to);
            (bond, (structure.integrity[bond as usize] - first.max(second) * share).max(0.0))
        });
        let is_chipped =
            wear(cx, id, Wear { location, bonds: worn.collect(), cause: BondCause::Hit, hit: Some(hit) });
        // The caller starts this prop's own chain reaction.
        if cx.fallen.remove(&id).is_some() {
            outcome = Some(HitOutcome::Destroyed);
        } else if is_chipped {
            outcome.get_or_insert(HitOutcome::Chipped);
        }
    }
    outcome
}

/// Knocks chips off a piece that is too large for the hit to wear in full.
fn spall(cx: &mut Context, id: PropId, piece: u32, hit: &Hit) {
    let (prop, structure) = (&cx.props()[id], &cx.structures()[id]);
    let (rules, part) = (&structure.rules, &prop.prototype.pieces[piece as usize]);
    if rules.harm(hit) <= 0.0 || rules.wear_share(hit, part.kg) >= 1.0 {
        return;
    }
    // In metres.
    let radius = match hit.power {
        Power::VeryLight => 0.02,
        Power::Light => 0.04,
        Power::Medium => 0.07,
        Power::Heavy | Power::Massive => 0.11,
    };
    let size = (radius / part.radius).clamp(CHIP_SHARES[0], CHIP_SHARES[1]);
    let from_chunk = if let PieceLocation::Chunk(index) = structure.locations[piece as usize] {
        Some(index)
    } else {
        None
    };
    let chips = vec![Chips::spall(piece, prop.occasions, size)];
    let plan = Break { chips, knocked_out: false, ..plan_crumbling(cx, id, from_chunk, &[], Some(hit)) };
    cx.commit(Crumbled { prop: id, plan });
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
        (Some(sweep @ Reach::Sweep { shape, from, to, .. }), _) => {
            let mut wounds = Wounds::default();
            let own = build_shape(shape).expect("the probe has been checked").bounds(&Pose::identity());
            let path = Bounds { min: *from, max: *from }.swept(to.unwrap_or(*from) - from);
            for piece in
                pieces_swept(gameplay, id, sweep, &path.grown(own.min.abs().sup(&own.max.abs()).norm()))
            {
                wound_piece(&mut wounds, &gameplay.structures()[id], piece);
            }
            wounds
        }
        (_, Some(radius)) if radius > 0.0 => {
            wounds_near(gameplay, id, point, radius, |distance| 1.0 - (1.0 - EDGE_SHARE) * distance / radius)
        }
        _ => Wounds::default(),
    }
}

/// Gives each of the piece's bonds the whole of the damage.
fn wound_piece(wounds: &mut Wounds, structure: &Structure, piece: u32) {
    let location = structure.locations[piece as usize];
    let mut bonds = structure.bonds_of(piece).peekable();
    match location {
        PieceLocation::Chunk(index) if bonds.peek().is_none() => wounds.rubble.extend([(index, 1.0)]),
        _ => wounds.bonds.entry(location).or_default().extend(bonds.map(|bond| (bond, 1.0))),
    }
}

/// The pieces whose boxes reach into `bounds`, which is in the world, each with the pose of its section.
fn pieces_in(gameplay: &Gameplay, id: PropId, bounds: Bounds) -> impl Iterator<Item = (u32, Pose)> + '_ {
    let boxes = &gameplay.structures()[id].graph.boxes;
    let is_near = move |section: &&Section| gameplay.space().bounds(section.handle).overlaps(&bounds);
    gameplay.sections_of(id).map(|(_, section)| section).filter(is_near).flat_map(move |section| {
        let (pose, local) = (section.state.pose, moved(&bounds, &section.state.pose.inverse()));
        let near = section.pieces.iter().filter(move |&&piece| boxes[piece as usize].overlaps(&local));
        near.map(move |&piece| (piece, pose))
    })
}

/// The space knows only sections, so the pieces within a sweep's `bounds` are tried one by one.
fn pieces_swept(gameplay: &Gameplay, id: PropId, sweep: &Reach, bounds: &Bounds) -> Vec<u32> {
    let parts = pieces_in(gameplay, id, *bounds).map(|(number, pose)| {
        let piece = &gameplay.props()[id].prototype.pieces[number as usize];
        Part { number, shape: piece.shape.clone(), pose: pose * Pose::from(piece.centre) }
    });
    touches_among(sweep, parts).into_iter().map(|(piece, _)| piece).collect()
}

/// The bonds and the rubble whose middles are within `radius`, each with its `share` by distance.
fn wounds_near(
    gameplay: &Gameplay,
    id: PropId,
    centre: &Vec3,
    radius: f32,
    share: impl Fn(f32) -> f32,
) -> Wounds {
    let structure = &gameplay.structures()[id];
    let mut wounds = Wounds::default();
    for (piece, pose) in pieces_in(gameplay, id, Bounds { min: *centre, max: *centre }.grown(radius)) {
        // Bonds are kept in the prop's space, which a chunk takes along.
        let local = pose.inverse_transform_point(&(*centre).into()).coords;
        let share_at = |middle: Vec3| Some((middle - local).norm()).filter(|&far| far <= radius).map(&share);
        let (location, mut bonds) =
            (structure.locations[piece as usize], structure.bonds_of(piece).peekable());
        if let (PieceLocation::Chunk(index), None) = (location, bonds.peek()) {
            wounds
                .rubble
                .extend(share_at(structure.graph.centres[piece as usize]).map(|share| (index, share)));
        }
        let within = bonds.filter_map(|bond| Some((bond, share_at(structure.centre_of(bond))?)));
        wounds.bonds.entry(location).or_default().extend(within);
    }
    wounds
}
