//! What a step shows of the forces between moving things and structures: weights, blows, and the strain on chunks.

use std::collections::BTreeMap;
use std::sync::Arc;

use sdf_core::{PropId, SectionId, Vec3};
use sdf_physics::{BodyState, Contact, Handle};

use super::gameplay::Gameplay;
use crate::api::Object;
use crate::structure::{Blow, Burden};

/// A thing that is awake is weighed this many times a second, and when it is jolted or falls asleep.
const WEIGHINGS: u32 = 8;
/// A step that changes a thing's speed by this much has jolted it, in m/s.
const JOLT: f32 = 1.0;
/// The solver stops a thing at once. A real floor would bend for about this many seconds to do it.
const YIELDING_TIME: f32 = 0.1;
/// A prop that is within this many metres of where it was placed is dressing, which its building is made to bear.
const DRESSING_REACH: f32 = 0.3;
/// A pawn stands on what is this far below it, in metres.
const UNDERFOOT: f32 = 0.2;

/// How something pushed on a body during a step.
#[derive(Clone, Copy)]
pub(crate) struct Pressure {
    pub(crate) other: Object,
    /// In the world.
    pub(crate) point: Vec3,
    /// The way that the body was pushed.
    pub(crate) normal: Vec3,
    /// In N·s.
    pub(crate) impulse: f32,
}

/// All that pushed on a chunk during a step.
pub(crate) struct Strained {
    pub(crate) chunk: SectionId,
    /// As the step found it.
    pub(crate) before: BodyState,
    pub(crate) pressures: Vec<Pressure>,
}

/// Takes in the step that moved some bodies as one, each from the state beside it. Returns what pushed on them, if
/// they are chunks and that is news.
pub(super) fn weigh(gameplay: &mut Gameplay, together: &[(Handle, BodyState)]) -> Option<Vec<Strained>> {
    let (space, (first, _)) = (&gameplay.space, together[0]);
    let (object, is_asleep) = (space.tag(first), space.state(first).asleep);
    // Chunks take turns, since each is then searched for cracks.
    let turn = if let Object::Section(id) = object { id.prop.0.wrapping_add(id.index.into()) } else { 0 };
    let period = gameplay.settings.tick_rate / WEIGHINGS;
    let is_due = is_asleep || gameplay.tick.wrapping_add(turn).is_multiple_of(period.into());
    if let Some(kg) = gameplay.pawn_kg(object) {
        if is_due {
            let burdens = under_pawn(gameplay, first, kg);
            set_burdens(gameplay, object, burdens);
        }
        return None;
    }
    // One that has not been simulated weighs where it did.
    if !space.knows_contacts(first) {
        return None;
    }
    let (mut gained, mut is_jolted) = (Vec3::zeros(), false);
    for &(handle, before) in together {
        let (now, radius) = (space.state(handle), space.bounds(handle).size().amax() / 2.0);
        let change = now.velocity - before.velocity;
        gained += change * space.mass(handle)?;
        is_jolted |= change.norm() + (now.spin - before.spin).norm() * radius >= JOLT;
    }
    if !is_due && !is_jolted {
        return None;
    }

    let each = Vec::from_iter(together.iter().map(|&(handle, _)| pressures_on(gameplay, handle)));
    let (all, is_dressing) = (each.concat(), is_dressing(gameplay, object));
    let steady = steady_share(&all, &gained, &space.up());
    let mut strained = Vec::new();
    for (&(handle, before), pressures) in together.iter().zip(each) {
        let (object, burdens) =
            (gameplay.space.tag(handle), weights(gameplay, &pressures, steady, is_dressing));
        set_burdens(gameplay, object, burdens);
        if let Object::Section(chunk) = object {
            strained.push(Strained { chunk, before, pressures });
        }
    }
    if is_jolted && !is_dressing {
        strike(gameplay, &all);
    }
    (!strained.is_empty() && !all.is_empty() && !is_asleep).then_some(strained)
}

fn pressures_on(gameplay: &Gameplay, body: Handle) -> Vec<Pressure> {
    let contacts = gameplay.space.contacts(body).filter(|contact| contact.impulse > 0.0);
    contacts
        .map(|Contact { tag, point, normal, impulse, .. }| Pressure { other: tag, point, normal, impulse })
        .collect()
}

fn is_dressing(gameplay: &Gameplay, object: Object) -> bool {
    let Object::Prop(id) = object else { return false };
    let prop = &gameplay.props[id];
    (prop.centre() - prop.placed.transform_point(&prop.prototype.centre.into()).coords).norm()
        <= DRESSING_REACH
}

type Burdens = BTreeMap<PropId, Vec<Burden>>;

fn under_pawn(gameplay: &Gameplay, pawn: Handle, kg: f32) -> Burdens {
    let (space, up) = (&gameplay.space, gameplay.space.up());
    let bounds = space.bounds(pawn);
    let reach = bounds.size().dot(&up.abs()) / 2.0 + UNDERFOOT;
    let is_floor = |other| space.is_fixed(other) && space.layers(other).meet(space.layers(pawn));
    let found = space.cast_ray(&bounds.centre(), &-up, reach, is_floor).and_then(|floor| {
        let id = gameplay.standing_structure(space.tag(floor.handle))?;
        let (at, weight) =
            (gameplay.structures[id].local(&floor.point), kg * gameplay.settings.gravity.norm());
        Some((id, vec![Burden { at, weight, is_dressing: false }]))
    });
    found.into_iter().collect()
}

impl Pressure {
    /// The part of its impulse that holds the body up, in N·s.
    fn lift(&self, up: &Vec3) -> f32 {
        (self.impulse * self.normal.dot(up)).max(0.0)
    }
}

/// The share of their lift that would be left if the body, whose momentum the step changed by `gained` N·s, lay still.
fn steady_share(pressures: &[Pressure], gained: &Vec3, up: &Vec3) -> f32 {
    (1.0 - gained.dot(up) / pressures.iter().map(|pressure| pressure.lift(up)).sum::<f32>()).clamp(0.0, 1.0)
}

/// What weighs on each structure, if this share of the pressures is `steady`.
fn weights(gameplay: &Gameplay, pressures: &[Pressure], steady: f32, is_dressing: bool) -> Burdens {
    let (mut burdens, up) = (Burdens::new(), gameplay.space.up());
    for pressure in pressures.iter().filter(|pressure| pressure.lift(&up) > 0.0) {
        if let Some(id) = gameplay.standing_structure(pressure.other) {
            let at = gameplay.structures[id].local(&pressure.point);
            let weight = pressure.lift(&up) * steady / gameplay.settings.step();
            burdens.entry(id).or_default().push(Burden { at, weight, is_dressing });
        }
    }
    burdens
}

/// Gives each structure that stopped a body the blow of it, unless that is too slight to matter.
fn strike(gameplay: &mut Gameplay, pressures: &[Pressure]) {
    let mut by_structure = BTreeMap::<PropId, (Pressure, Vec3)>::new();
    for pressure in pressures {
        if let Some(id) = gameplay.standing_structure(pressure.other) {
            let (hardest, force) = by_structure.entry(id).or_insert((*pressure, Vec3::zeros()));
            *force -= pressure.normal * (pressure.impulse / YIELDING_TIME);
            if pressure.impulse > hardest.impulse {
                *hardest = *pressure;
            }
        }
    }
    for (id, (hardest, force)) in by_structure {
        let structure = &gameplay.structures[id];
        let (at, force) = (structure.local(&hardest.point), structure.pose.inverse_transform_vector(&force));
        if force.norm() > structure.slight_load(gameplay.settings.gravity.norm())
            && let Some(piece) = structure.graph.piece_at(&at, |piece| structure.stands(piece))
        {
            gameplay
                .structures
                .edit(id, |structure| structure.stress.strike(Some(Blow { piece, at, force })));
            gameplay.disturbed.insert(id);
        }
    }
}

/// For an object that has gone, or has jumped.
pub(super) fn lift_off(gameplay: &mut Gameplay, object: Object) {
    set_burdens(gameplay, object, Burdens::new());
}

/// Makes these all that the object weighs on.
fn set_burdens(gameplay: &mut Gameplay, object: Object, mut burdens: Burdens) {
    if burdens.is_empty() && gameplay.bearers.get(object).is_none() {
        return;
    }
    let earlier = gameplay.bearers.remove(object).unwrap_or_default();
    if !burdens.is_empty() {
        gameplay.bearers.insert(object, burdens.keys().copied().collect());
    }
    for id in earlier {
        burdens.entry(id).or_default();
    }
    let gravity = gameplay.settings.gravity.norm();
    for (id, own) in burdens {
        let matters = gameplay.structures.edit(id, |structure| {
            let all = Arc::make_mut(&mut structure.stress.burdens);
            if own.is_empty() {
                all.remove(&object);
            } else {
                all.insert(object, own);
            }
            structure.takes_notice(gravity)
        });
        if matters == Some(true) {
            gameplay.disturbed.insert(id);
        }
    }
}
