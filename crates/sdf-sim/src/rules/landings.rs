//! What a landing does to a prop.

use sdf_core::{Code, Error, MAX_COORDINATE, PropId, Result, Vec3, check};
use sdf_physics::Landing;

use super::chain::strike;
use super::strike::{Cause, Crash, Strike};
use crate::api::{Object, PropBody};
use crate::state::Context;
use crate::state::change::{Fell, Notice, Noticed};

/// A harmless drop shorter than this is a wobble, and gets no event.
const WOBBLE_CM: f32 = 5.0;
/// A fall that starts within this many seconds of a load is put down to it, and does no harm.
const LOADING_GRACE: f32 = 0.5;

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
