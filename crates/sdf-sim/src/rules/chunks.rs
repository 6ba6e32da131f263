//! What the forces of a step do to a chunk, or to an assembly of them: it goes through what it lands on, is crushed
//! where it strikes, and cracks.

use std::collections::BTreeSet;

use sdf_core::{FALL_TAG, Hit, Pose, Purpose, Random, SectionId, Vec3};

use super::crushing::{Ram, crush};
use super::support::break_bonds;
use crate::api::{BondCause, Bump, Object};
use crate::state::change::{Launched, Notice, Noticed};
use crate::state::{Context, Gameplay, Pressure, Strained};
use crate::structure::{BLOW_TIME, CrackedBond, Part, PieceLocation, Structure, cracks};

/// The share of a landing's energy that crushes the pieces that struck.
const CRUSHING_SHARE: f32 = 0.1;
/// The solver stops a chunk as one body. Once it has broken, its parts go on with this share of what that took.
const CARRIES_ON: f32 = 0.75;
/// A material that bears less than this share as much pull as pressure is brittle, and crumbles along its cracks.
const BRITTLE: f32 = 0.15;
/// The chance that a piece of it does, for each bond of that piece that a crack runs through.
const CRUMBLING: f64 = 0.08;

/// A pressure that stopped some part of a chunk short.
#[derive(Clone, Copy)]
struct Jolt {
    chunk: SectionId,
    pressure: Pressure,
    /// What it took from the chunk at its point, in m/s.
    speed: f32,
}

impl Jolt {
    /// In joules.
    fn energy(&self) -> f32 {
        self.pressure.impulse * self.speed / 2.0
    }
}

/// For chunks that the step moved as one.
pub(super) fn strain(cx: &mut Context, assembly: &[Strained]) {
    let jolts = Vec::from_iter(assembly.iter().map(|strained| jolts(cx, strained)));
    let hardest = jolts.iter().flatten().copied().max_by(|a, b| a.energy().total_cmp(&b.energy()));
    let energy = jolts.iter().flatten().map(Jolt::energy).sum();
    if let Some(hardest) = hardest {
        announce(cx, &hardest, energy);
        let kg = assembly.iter().filter_map(|own| cx.space().mass(cx.sections()[own.chunk].handle)).sum();
        if let Some(share) = go_through(cx, &hardest, kg, energy) {
            return carry_on(cx, assembly, share);
        }
    }
    // A lone piece of a prop that is no structure has no bonds.
    let Some(structure) = cx.structures().get(assembly[0].chunk.prop) else { return };
    let hit = hardest.map(|Jolt { chunk, pressure, speed }| {
        let hit = Hit::new(structure.settings().chunk_power).point(pressure.point).direction(pressure.normal);
        let mut hit = hit.speed(speed).tag(FALL_TAG);
        hit.instigator = cx.instigator_of(Object::Section(chunk));
        hit
    });
    let mut broken = cracked(cx, assembly, hit.is_some());
    for ((own, strained), jolts) in broken.iter_mut().zip(assembly).zip(&jolts) {
        own.extend(crushed(cx, strained.chunk, jolts));
    }
    if hit.is_some() && broken.iter().any(|own| !own.is_empty()) {
        carry_on(cx, assembly, CARRIES_ON);
    }
    let cause = if hit.is_some() { BondCause::Landing } else { BondCause::Stress };
    for (bonds, &Strained { chunk: id, .. }) in broken.into_iter().zip(assembly) {
        // Room may have been made for other chunks meanwhile.
        if !bonds.is_empty() && cx.sections().contains(id) {
            break_bonds(cx, id.prop, PieceLocation::Chunk(id.index), bonds, cause, hit.as_ref());
        }
    }
}

/// The pressures that took as much speed as the shortest drop that does harm gives.
fn jolts(gameplay: &Gameplay, Strained { chunk: id, before, pressures }: &Strained) -> Vec<Jolt> {
    let (chunk, rules) = (&gameplay.sections()[*id], &gameplay.props()[id.prop].prototype.rules);
    // By a usual gravity, so that a world without any still has harmless touches.
    let least = (2.0 * 9.81 * rules.si().drop_per_crack).sqrt();
    let jolts = pressures.iter().map(|&pressure| {
        let [then, now] = [before, &chunk.state].map(|state| chunk.velocity_at(state, &pressure.point));
        Jolt { chunk: *id, pressure, speed: (now - then).dot(&pressure.normal) }
    });
    jolts.filter(|jolt| jolt.speed >= least).collect()
}

/// A meeting with a prop or a host body has been foreseen, and announced then.
fn announce(cx: &mut Context, &Jolt { chunk, pressure, speed }: &Jolt, energy: f32) {
    let Pressure { other, point, normal, .. } = pressure;
    if matches!(other, Object::Level(_) | Object::Section(_)) {
        let instigator = cx.instigator_of(Object::Section(chunk));
        let bump = Bump { other, point, normal, speed, energy, is_striker: true, instigator };
        cx.commit(Noticed { prop: chunk.prop, notice: Notice::Bumped(bump) });
    }
}

/// The share of its speed that a mass of `kg` keeps, if it has struck a structure that gives way.
fn go_through(
    cx: &mut Context,
    &Jolt { chunk, pressure, speed }: &Jolt,
    kg: f32,
    energy: f32,
) -> Option<f32> {
    let struck = cx.standing_structure(pressure.other)?;
    let ram = Ram {
        point: pressure.point,
        direction: -pressure.normal,
        bounds: cx.space().bounds(cx.sections()[chunk].handle),
        kg,
        speed,
        energy,
        instigator: cx.instigator_of(Object::Section(chunk)),
    };
    crush(cx, struck, &ram)
}

/// Gives each chunk back a share of the motion that the step took from it, unless it has gone meanwhile.
fn carry_on(cx: &mut Context, assembly: &[Strained], share: f32) {
    for Strained { chunk, before, .. } in assembly {
        if let Some(now) = cx.sections().get(*chunk).map(|chunk| chunk.state) {
            let (velocity, spin) =
                (now.velocity.lerp(&before.velocity, share), now.spin.lerp(&before.spin, share));
            cx.commit(Launched { object: Object::Section(*chunk), velocity, spin });
        }
    }
}

/// The bonds of the pieces nearest to the jolts, as far as their energy goes.
fn crushed(gameplay: &Gameplay, id: SectionId, jolts: &[Jolt]) -> BTreeSet<u32> {
    if jolts.is_empty() {
        return BTreeSet::new();
    }
    let (structure, chunk) = (&gameplay.structures()[id.prop], &gameplay.sections()[id]);
    let points =
        jolts.iter().map(|jolt| chunk.state.pose.inverse_transform_point(&jolt.pressure.point.into()));
    let points = Vec::from_iter(points);
    let distance = |piece: u32| {
        let each = points
            .iter()
            .map(|point| (structure.graph.centres[piece as usize] - point.coords).norm_squared());
        each.fold(f32::MAX, f32::min)
    };
    let mut pieces = Vec::from_iter(chunk.pieces.iter().map(|&piece| (distance(piece).to_bits(), piece)));
    pieces.sort_unstable();
    let mut left = CRUSHING_SHARE * jolts.iter().map(Jolt::energy).sum::<f32>();
    let pieces = pieces.into_iter().map(|(_, piece)| piece).take_while(|&piece| {
        left -= structure.rules.strength(structure.graph.masses[piece as usize]);
        left >= 0.0
    });
    pieces.flat_map(|piece| all_ties(structure, piece)).collect()
}

/// The bonds of a piece in a chunk, with its side of its joints if it has any.
fn all_ties(structure: &Structure, piece: u32) -> impl Iterator<Item = u32> {
    let joints = structure.joints_of(piece).next().map(|_| structure.joint_of(piece));
    structure.bonds_of(piece).chain(joints)
}

/// For each chunk, the bonds that stress breaks, and those of the pieces that crumble along the cracks.
fn cracked(gameplay: &Gameplay, assembly: &[Strained], is_landing: bool) -> Vec<Vec<u32>> {
    let mut broken = vec![Vec::new(); assembly.len()];
    let (parts, first) = (parts(gameplay, assembly, is_landing), assembly[0].chunk);
    let subject = [first.prop.0, gameplay.props()[first.prop].life.into()];
    let random =
        Random::new(gameplay.settings().seed, Purpose::Landing, subject).for_item(first.index.into());
    let mut random = random.for_item(gameplay.tick());
    let state = gameplay.sections()[first].state;
    let volume = parts.iter().map(|part| gameplay.props()[part.prop].prototype.volume_of(part.pieces)).sum();
    let spin = state.pose.inverse_transform_vector(&state.spin);

    for CrackedBond { part, bond } in cracks(&parts, &spin, volume, is_landing, random.for_item(0)) {
        let structure = parts[part].structure;
        let (settings, [piece, _]) = (structure.settings(), structure.pieces_of(bond));
        let is_brittle = settings.tension_limit < BRITTLE * settings.compression_limit;
        // Where two modules overlap, one of them must make room as they part.
        let is_buried =
            bond == structure.joint_of(piece) && structure.joints_of(piece).any(|(_, own)| own.is_buried);
        broken[part].push(bond);
        if is_buried || (is_brittle && random.unit() < CRUMBLING) {
            broken[part].extend(all_ties(structure, piece));
        }
    }
    broken
}

/// The chunks along the axes of the first, with the forces on them.
fn parts<'a>(gameplay: &'a Gameplay, assembly: &[Strained], is_landing: bool) -> Vec<Part<'a>> {
    let chunks = Vec::from_iter(assembly.iter().map(|own| &gameplay.sections()[own.chunk]));
    let to_first = chunks[0].state.pose.inverse();
    let (mut moment, mut mass) = (Vec3::zeros(), 0.0);
    for chunk in &chunks {
        let kg = gameplay.space().mass(chunk.handle).unwrap_or(1.0);
        moment += (to_first * chunk.state.pose).transform_point(&chunk.centre.into()).coords * kg;
        mass += kg;
    }
    let to_shared = Pose::from(-moment / mass) * to_first;
    // A landing takes as long at any tick rate. A lesser knock is spread out, until it is no more than its weight.
    let seconds = if is_landing {
        BLOW_TIME
    } else {
        let all = assembly.iter().flat_map(|own| &own.pressures);
        let knock = all.map(|pressure| pressure.normal * pressure.impulse).sum::<Vec3>().norm();
        let weight = mass * gameplay.settings().gravity.norm();
        (knock / weight).max(gameplay.settings().step().max(BLOW_TIME))
    };
    let parts = assembly.iter().zip(chunks).map(|(Strained { chunk: id, pressures, .. }, chunk)| {
        let to_prop = chunk.state.pose.inverse();
        let forces = pressures.iter().map(|Pressure { point, normal, impulse, .. }| {
            (to_prop.transform_point(&(*point).into()).coords, to_prop * normal * (impulse / seconds))
        });
        Part {
            prop: id.prop,
            structure: &gameplay.structures()[id.prop],
            pieces: &chunk.pieces,
            pose: to_shared * chunk.state.pose,
            forces: forces.collect(),
        }
    });
    parts.collect()
}
