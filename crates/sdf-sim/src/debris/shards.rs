//! How shards leave a pane: along the hit near it, and by their own weight farther out.

use sdf_core::{Pose, Random};
use sdf_physics::BodyState;

use super::launch::tumble;
use crate::form::PieceForm;
use crate::gameplay::{Break, Prop};
use crate::vectors::unit;

/// The most that a hit's impulse adds to a shard's speed, in m/s.
const MAX_BOOST: f32 = 12.0;
/// The share of the full speed that the farthest shards keep: enough to tip them out of the frame.
const LEAST_SHARE: f32 = 0.15;

/// `loose_kg` is the mass of all that this hit knocked out, which shares its impulse.
pub(super) fn launch(
    prop: &Prop,
    plan: &Break,
    shard: &PieceForm,
    loose_kg: f32,
    mut random: Random,
) -> BodyState {
    let rules = &prop.form.rules;
    let centre = plan.pose.transform_point(&shard.centre.into()).coords;
    let (offset, spread) = (centre - plan.point, rules.profile().glass_settings.shard_spread);
    let speed = rules.si().shard_speed + (plan.hit.impulse.unwrap_or(0.0) / loose_kg).min(MAX_BOOST);
    let share = (1.0 / (1.0 + offset.norm_squared() / (plan.radius * plan.radius))).max(LEAST_SHARE)
        * random.amount(0.6, 1.0);
    let heading = unit(plan.hit.heading() + (unit(offset) + random.in_ball().cast()) * spread);
    let thrown = heading * (speed * share);
    BodyState {
        pose: Pose::from_parts(centre.into(), plan.pose.rotation),
        velocity: plan.velocity + plan.spin.cross(&(centre - plan.centre)) + thrown,
        spin: plan.spin + tumble(&thrown, shard, &mut random),
        asleep: false,
    }
}
