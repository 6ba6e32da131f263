//! What a landing does to a prop, and to a chunk of a structure.

use std::collections::BTreeSet;

use sdf_core::{
    Code, Error, FALL_TAG, Hit, MAX_COORDINATE, PropId, Purpose, Random, Result, SectionId, Vec3, check,
};
use sdf_physics::Landing;

use super::chain::strike;
use super::strike::{Cause, Crash, Strike};
use super::support::break_bonds;
use crate::api::{BondCause, Object, PropBody};
use crate::state::change::{Fell, Notice, Noticed};
use crate::state::{Context, Section};
use crate::structure::{PieceLocation, Structure};

/// A harmless drop shorter than this is a wobble, and gets no event.
const WOBBLE_CM: f32 = 5.0;
/// A fall that starts within this many seconds of a load is put down to it, and does no harm.
const LOADING_GRACE: f32 = 0.5;
/// One landing sends at most this many cracks through a chunk. More would leave no part large enough to be one.
const MAX_LANDING_CRACKS: f32 = 4.0;

/// The landing of a prop that the host moves, whose centre of mass fell by `drop` metres.
pub(super) fn report_landing(cx: &mut Context, id: PropId, drop: f32, point: Option<Vec3>) -> Result<()> {
    let prop = cx.prop(id)?;
    check::within("drop", drop, 0.0..=MAX_COORDINATE)?;
    if let Some(point) = &point {
        check::vector("point", point)?;
    }
    if prop.body != PropBody::Host {
        let message = format!("{id} is not moved by the host, so the world finds its landings itself");
        return Err(Error::new(Code::WrongState, message));
    }
    let speed = (2.0 * cx.settings().gravity.norm() * drop).sqrt();
    let landing =
        Landing { drop, speed, point: point.unwrap_or_else(|| prop.centre()), normal: cx.space().up() };
    land(cx, id, &landing);
    Ok(())
}

/// Sends the landing's one hit, if it does damage.
pub(super) fn land(cx: &mut Context, id: PropId, landing: &Landing) {
    let (prop, settings) = (&cx.props()[id], cx.settings());
    let gravity = settings.gravity.norm();
    let height_cm = landing.drop * 100.0;
    let damage = prop.prototype.profile().fall_damage(height_cm);
    let falling_time = (2.0 * landing.drop / gravity).sqrt();
    let from_loading =
        prop.loaded_at.is_some_and(|tick| cx.tick() - tick <= settings.ticks(falling_time + LOADING_GRACE));
    if from_loading || !prop.takes_fall_damage() || (damage == 0.0 && height_cm < WOBBLE_CM) {
        return;
    }
    let hit = prop.prototype.rules.landing_hit(height_cm, landing.speed, gravity);
    cx.commit(Noticed { prop: id, notice: Notice::Landed { height_cm, damage } });
    if damage > 0.0 {
        cx.commit(Fell { prop: id, height_cm, damage });
    }
    if let Some(hit) = hit {
        let mut hit = hit.point(landing.point).direction(-landing.normal).normal(-landing.normal);
        hit.instigator = cx.instigator_of(Object::Prop(id));
        strike(cx, id, Strike::new(hit, Cause::Crash(Crash { speed: landing.speed, ..Crash::default() })));
    }
}

/// The piece that struck is crushed, and cracks run through the chunk: more, the farther it fell.
pub(super) fn land_chunk(cx: &mut Context, id: SectionId, landing: &Landing) {
    let (prop, structure, chunk) = (&cx.props()[id.prop], &cx.structures()[id.prop], &cx.sections()[id]);
    let cracks = (landing.drop / prop.prototype.rules.si().drop_per_crack).min(MAX_LANDING_CRACKS) as u32;
    if cracks == 0 {
        return;
    }
    let contact = chunk.state.pose.inverse_transform_point(&landing.point.into()).coords;
    let distance = |piece: u32| (structure.graph.centres[piece as usize] - contact).norm();
    let crushed = chunk.pieces.iter().copied().min_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    let mut broken = BTreeSet::from_iter(structure.bonds_of(crushed.expect("a chunk has pieces")));

    let subject = [id.prop.0, prop.life.into()];
    let mut random = Random::new(cx.settings().seed, Purpose::Landing, subject).for_item(id.index.into());
    for _ in 0..cracks {
        crack_through(structure, chunk, &mut random, &mut broken);
    }
    let power = prop.prototype.profile().structure_settings.chunk_power;
    let mut hit =
        Hit::new(power).point(landing.point).direction(landing.normal).speed(landing.speed).tag(FALL_TAG);
    hit.instigator = cx.instigator_of(Object::Section(id));
    break_bonds(cx, id.prop, PieceLocation::Chunk(id.index), broken, BondCause::Landing, Some(&hit));
}

/// Adds the bonds that cross the plane between two pieces picked by chance, which is more likely across a long chunk
/// than along it.
fn crack_through(structure: &Structure, chunk: &Section, random: &mut Random, broken: &mut BTreeSet<u32>) {
    let centre = |piece: u32| structure.graph.centres[piece as usize];
    let a = centre(chunk.pieces[random.index(chunk.pieces.len())]);
    let b = centre(chunk.pieces[random.index(chunk.pieces.len())]);
    let side = |piece: u32| (centre(piece) - (a + b) / 2.0).dot(&(b - a)) > 0.0;
    for &piece in chunk.pieces.iter() {
        for &(other, bond) in &structure.graph.neighbours[piece as usize] {
            if structure.holds(bond) && side(other) != side(piece) {
                broken.insert(bond);
            }
        }
    }
}
