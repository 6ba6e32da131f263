//! What follows a hit on a prop of any kind: a reaction if it survives, loot if it breaks, and a shove.

use sdf_core::{Hit, Loot, PropId, Purpose, Random, Vec3};

use crate::api::Object;
use crate::state::Context;
use crate::state::change::{Notice, Noticed, Pushed};

/// The most that a blast or a blow adds to a body's speed, in m/s.
const MAX_SHOVE: f32 = 30.0;

pub(super) fn react(cx: &mut Context, id: PropId, hit: &Hit) {
    let prop = &cx.props()[id];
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
