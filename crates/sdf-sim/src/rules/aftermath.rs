//! What follows a hit on a prop of any kind: a push and a reaction if it survives, and loot if it breaks.

use sdf_core::{Hit, Loot, PropId, Purpose, Random, SectionId, Vec3};

use super::blame;
use super::strike::{Cause, Strike};
use crate::api::Object;
use crate::state::change::{Notice, Noticed, Pushed};
use crate::state::{Context, Wave};

/// The most that a blast or a blow adds to a body's speed, in m/s.
const MAX_SHOVE: f32 = 30.0;
/// The most speed that a weapon's blow leaves a prop with, in m/s. A hammer moves no faster, and leaves a light prop with momentum to spare.
const MAX_KNOCK: f32 = 7.0;
/// A blow that adds more speed than this, in m/s, gives no more spin.
const FULL_LEVER_SPEED: f32 = 2.5;

/// What a prop does about a valid hit that it survives.
pub(super) fn react(cx: &mut Context, id: PropId, strike: &Strike) {
    push(cx, id, strike);
    let (prop, hit) = (&cx.props()[id], &strike.hit);
    let Some(impulse) = prop.prototype.rules.reaction_impulse(hit) else { return };
    let (point, direction) = (hit.point.unwrap_or_default(), hit.heading());
    let applied = prop.prototype.profile().apply_built_in_physics_reaction
        && cx.simulates(Object::Prop(id))
        && (direction * impulse).norm() > 0.0;
    if applied {
        // A point far off the prop would be a long lever, and would set it spinning.
        let point = Some(prop.state.point(&prop.nearest_in_bounds(&point)));
        cx.commit(Pushed { object: Object::Prop(id), impulse: direction * impulse, point });
    }
    let notice = Notice::Reaction { power: hit.power, point, direction, impulse, applied };
    cx.commit(Noticed { prop: id, notice });
}

/// Moves a simulating prop by a blow that it has withstood.
pub(super) fn push(cx: &mut Context, id: PropId, strike: &Strike) {
    let (object, hit) = (Object::Prop(id), &strike.hit);
    if !cx.simulates(object) {
        return;
    }
    blame::pass_on(cx, id, hit.instigator);
    let prop = &cx.props()[id];
    let (rules, kg) = (&prop.prototype.rules, prop.prototype.kg);
    match strike.cause {
        // A profile with reactions has said how hard a blow pushes.
        Cause::Blow if !rules.profile().enable_hit_reactions => {
            // The pellets of one shot do not add up to more than one blow can give.
            let room = MAX_KNOCK - prop.state.velocity.dot(&hit.heading()).clamp(0.0, MAX_KNOCK);
            let speed = rules.speed_from(hit, kg).min(room);
            let impulse = hit.heading() * (speed * kg);
            // A point far off the prop would be a long lever. So would its rim, under a blow that sends it flying.
            let point = prop.state.point(&prop.nearest_in_bounds(&hit.point.unwrap_or_default()));
            let lever = (FULL_LEVER_SPEED / (MAX_KNOCK - room + speed)).min(1.0);
            shove(cx, object, impulse, Some(prop.centre().lerp(&point, lever)));
        }
        Cause::Blast(wave) => throw_by_wave(cx, object, &wave, strike.strength),
        Cause::Blow | Cause::Contact | Cause::Crash(_) => {}
    }
}

/// Moves a chunk by a weapon's blow that it has withstood. A blast's wave has moved it already.
pub(super) fn knock(cx: &mut Context, chunk: SectionId, strike: &Strike) {
    let (hit, body) = (&strike.hit, cx.sections().get(chunk).map(|section| section.handle));
    if let (Cause::Blow, Some(kg)) = (strike.cause, body.and_then(|body| cx.space().mass(body))) {
        let speed = cx.props()[chunk.prop].prototype.rules.speed_from(hit, kg).min(MAX_KNOCK);
        shove(cx, Object::Section(chunk), hit.heading() * (speed * kg), None);
    }
}

/// Throws a prop or a chunk that simulates, unless the blast has a push of its own.
pub(super) fn throw_by_wave(cx: &mut Context, object: Object, wave: &Wave, strength: f32) {
    let space = cx.space();
    if wave.blast.push == 0.0
        && let Some(handle) = cx.handle(object)
        && let Some(kg) = space.mass(handle)
    {
        let velocity = wave.velocity(&space.bounds(handle).centre(), kg, strength, &space.up());
        shove(cx, object, velocity * kg, None);
    }
}

pub(super) fn give_loot(cx: &mut Context, id: PropId, hit: &Hit) {
    let prop = &cx.props()[id];
    // It depends on the prop and its life alone, so that no other break can change what this one gives.
    let seed = Random::new(cx.settings().seed, Purpose::Loot, [id.0, prop.life.into()]).seed();
    let origin = prop.state.point(&prop.loot_point.component_mul(&prop.scale));
    if let Some(loot) = Loot::roll(prop.prototype.profile(), hit, origin, cx.space().up(), &prop.reveal, seed)
    {
        cx.commit(Noticed { prop: id, notice: Notice::Loot(loot) });
    }
}

/// Gives something that simulates as much of an impulse as does not shoot it out of the level.
pub(super) fn shove(cx: &mut Context, object: Object, impulse: Vec3, point: Option<Vec3>) {
    if impulse != Vec3::zeros()
        && let Some(handle) = cx.handle(object)
        && let Some(kg) = cx.space().mass(handle)
    {
        cx.commit(Pushed { object, impulse: impulse.cap_magnitude(kg * MAX_SHOVE), point });
    }
}
