//! What the forces of a step do to a chunk: it goes through what it lands on, is crushed where it strikes, and cracks.

use std::collections::BTreeSet;

use sdf_core::{FALL_TAG, Hit, Purpose, Random, SectionId};
use sdf_physics::BodyState;

use super::crushing::{Ram, crush};
use super::support::break_bonds;
use crate::api::{BondCause, Bump, Object};
use crate::state::change::{Launched, Notice, Noticed};
use crate::state::{Context, Gameplay, Pressure, Section, Strained};
use crate::structure::{BLOW_TIME, PieceLocation, Strain, Structure};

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

pub(super) fn strain(cx: &mut Context, strained: &Strained) {
    let (id, jolts) = (strained.chunk, jolts(cx, strained));
    let hardest = jolts.iter().copied().max_by(|a, b| a.energy().total_cmp(&b.energy()));
    let energy = jolts.iter().map(Jolt::energy).sum();
    if let Some(hardest) = hardest {
        announce(cx, id, &hardest, energy);
        if let Some(share) = go_through(cx, id, &hardest, energy) {
            return carry_on(cx, id, &strained.before, share);
        }
    }
    let (Some(structure), chunk) = (cx.structures().get(id.prop), &cx.sections()[id]) else { return };
    let subject = [id.prop.0, cx.props()[id.prop].life.into()];
    let random = Random::new(cx.settings().seed, Purpose::Landing, subject).for_item(id.index.into());
    let mut broken = crushed(structure, chunk, &jolts);
    broken.extend(cracks(cx, strained, hardest.is_some(), random));
    if broken.is_empty() {
        return;
    }
    let Some(Jolt { pressure, speed }) = hardest else {
        return break_bonds(cx, id.prop, PieceLocation::Chunk(id.index), broken, BondCause::Stress, None);
    };
    let power = structure.settings().chunk_power;
    let mut hit = Hit::new(power).point(pressure.point).direction(pressure.normal).speed(speed).tag(FALL_TAG);
    hit.instigator = cx.instigator_of(Object::Section(id));
    carry_on(cx, id, &strained.before, CARRIES_ON);
    break_bonds(cx, id.prop, PieceLocation::Chunk(id.index), broken, BondCause::Landing, Some(&hit));
}

/// The pressures that took as much speed as the shortest drop that does harm gives.
fn jolts(gameplay: &Gameplay, Strained { chunk: id, before, pressures }: &Strained) -> Vec<Jolt> {
    let (chunk, rules) = (&gameplay.sections()[*id], &gameplay.props()[id.prop].prototype.rules);
    // By a usual gravity, so that a world without any still has harmless touches.
    let least = (2.0 * 9.81 * rules.si().drop_per_crack).sqrt();
    let jolts = pressures.iter().map(|&pressure| {
        let [then, now] = [before, &chunk.state].map(|state| chunk.velocity_at(state, &pressure.point));
        Jolt { pressure, speed: (now - then).dot(&pressure.normal) }
    });
    jolts.filter(|jolt| jolt.speed >= least).collect()
}

/// A meeting with a prop or a host body has been foreseen, and announced then.
fn announce(cx: &mut Context, id: SectionId, &Jolt { pressure, speed }: &Jolt, energy: f32) {
    let Pressure { other, point, normal, .. } = pressure;
    if matches!(other, Object::Level(_) | Object::Section(_)) {
        let instigator = cx.instigator_of(Object::Section(id));
        let bump = Bump { other, point, normal, speed, energy, is_striker: true, instigator };
        cx.commit(Noticed { prop: id.prop, notice: Notice::Bumped(bump) });
    }
}

/// The share of its speed that the chunk keeps, if it has struck a structure that gives way.
fn go_through(cx: &mut Context, id: SectionId, &Jolt { pressure, speed }: &Jolt, energy: f32) -> Option<f32> {
    let (struck, handle) = (cx.standing_structure(pressure.other)?, cx.sections()[id].handle);
    let ram = Ram {
        point: pressure.point,
        direction: -pressure.normal,
        bounds: cx.space().bounds(handle),
        kg: cx.space().mass(handle)?,
        speed,
        energy,
        instigator: cx.instigator_of(Object::Section(id)),
    };
    crush(cx, struck, &ram)
}

/// Gives the chunk back a share of the motion that the step took from it, unless it has gone meanwhile.
fn carry_on(cx: &mut Context, id: SectionId, before: &BodyState, share: f32) {
    if let Some(now) = cx.sections().get(id).map(|chunk| chunk.state) {
        let (velocity, spin) = (now.velocity.lerp(&before.velocity, share), now.spin.lerp(&before.spin, share));
        cx.commit(Launched { object: Object::Section(id), velocity, spin });
    }
}

/// The bonds of the pieces nearest to the jolts, as far as their energy goes.
fn crushed(structure: &Structure, chunk: &Section, jolts: &[Jolt]) -> BTreeSet<u32> {
    if jolts.is_empty() {
        return BTreeSet::new();
    }
    let points = jolts.iter().map(|jolt| chunk.state.pose.inverse_transform_point(&jolt.pressure.point.into()));
    let points = Vec::from_iter(points);
    let distance = |piece: u32| {
        let each = points.iter().map(|point| (structure.graph.centres[piece as usize] - point.coords).norm_squared());
        each.fold(f32::MAX, f32::min)
    };
    let mut pieces = Vec::from_iter(chunk.pieces.iter().map(|&piece| (distance(piece).to_bits(), piece)));
    pieces.sort_unstable();
    let mut left = CRUSHING_SHARE * jolts.iter().map(Jolt::energy).sum::<f32>();
    let pieces = pieces.into_iter().map(|(_, piece)| piece).take_while(|&piece| {
        left -= structure.rules.strength(structure.graph.masses[piece as usize]);
        left >= 0.0
    });
    pieces.flat_map(|piece| structure.bonds_of(piece)).collect()
}

/// The bonds that the chunk's stress breaks, and those of the pieces that crumble along the cracks.
fn cracks(gameplay: &Gameplay, strained: &Strained, is_landing: bool, mut random: Random) -> Vec<u32> {
    let (structure, chunk) = (&gameplay.structures()[strained.chunk.prop], &gameplay.sections()[strained.chunk]);
    let (settings, step, to_prop) = (structure.settings(), gameplay.settings().step(), chunk.state.pose.inverse());
    if chunk.pieces.len() < 2 * settings.minimum_chunk_pieces as usize {
        return Vec::new();
    }
    // A landing takes as long at any tick rate.
    let seconds = if is_landing { BLOW_TIME } else { step.max(BLOW_TIME) };
    let forces = strained.pressures.iter().map(|pressure| {
        (to_prop.transform_point(&pressure.point.into()).coords, to_prop * pressure.normal * (pressure.impulse / seconds))
    });
    let volume = gameplay.props()[strained.chunk.prop].prototype.volume_of(&chunk.pieces);
    let strain = Strain { forces: forces.collect(), spin: to_prop * chunk.state.spin, volume };
    let mut broken = structure.cracks(&chunk.pieces, &chunk.centre, &strain, random.for_item(gameplay.tick()));
    if settings.tension_limit < BRITTLE * settings.compression_limit {
        let crumbling = broken.iter().filter(|_| random.unit() < CRUMBLING).map(|&bond| structure.pieces_of(bond)[0]);
        let bonds = Vec::from_iter(crumbling.flat_map(|piece| structure.bonds_of(piece)));
        broken.extend(bonds);
    }
    broken
}
