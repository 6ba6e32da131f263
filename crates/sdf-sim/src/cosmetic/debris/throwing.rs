//! The pose, velocity and spin with which a piece leaves a break.

use sdf_core::vectors::unit;
use sdf_core::{Pose, Random, Vec3};
use sdf_physics::BodyState;

use crate::prototype::PiecePrototype;
use crate::state::{Break, Prop};

/// How far a piece's launch may stray, as a share of its speed.
const SCATTER: f32 = 0.25;
/// The share of a landing's speed that throws pieces along the surface, and the share that throws them off it.
const SPLASH_ALONG: f32 = 0.35;
const SPLASH_OFF: f32 = 0.12;
/// The radial bias of pieces that leave a hole in a structure, most of whose way out is straight on.
const KNOCK_OUT_BIAS: f32 = 0.3;
/// The fastest launch in m/s, and the fastest tumble in rad/s.
const MAX_SPEED: f32 = 100.0;
const MAX_SPIN: f32 = 20.0;
/// The most that a hit's impulse adds to a shard's speed, in m/s.
const MAX_BOOST: f32 = 12.0;
/// The share of the full speed that the farthest shards keep: enough to tip them out of the frame.
const LEAST_SHARE: f32 = 0.15;

/// A spin to go with being `thrown`.
pub(super) fn tumble(thrown: &Vec3, piece: &PiecePrototype, random: &mut Random) -> Vec3 {
    random.in_ball().cast::<f32>() * (thrown.norm() / piece.radius).min(MAX_SPIN)
}

/// Baked pieces near the hit fly between its direction and straight away from it, and the farther ones more slowly.
pub(super) fn throw_piece(
    prop: &Prop,
    plan: &Break,
    piece: &PiecePrototype,
    mut random: Random,
) -> BodyState {
    let (rules, direction) = (&prop.prototype.rules, plan.hit.heading());
    let profile = rules.profile();
    let centre = plan.pose.transform_point(&piece.centre.into()).coords;
    let (distance, away) = ((centre - plan.point).norm(), unit(centre - plan.point));

    let mut thrown = Vec3::zeros();
    if let Some(radius) = plan.launch_radius
        && distance <= radius
    {
        let (bias, speed) = if plan.knocked_out {
            (KNOCK_OUT_BIAS, rules.si().knock_out_speed)
        } else {
            (profile.geometry_collection_radial_bias, rules.si().break_speed)
        };
        let far = if distance > 0.0 { distance / radius } else { 0.0 };
        let fade = 1.0 + (profile.geometry_collection_distant_fragment_scale - 1.0) * far;
        let stray: Vec3 = random.in_ball().cast();
        let heading = unit(unit(direction * (1.0 - bias) + away * bias) + stray * SCATTER);
        // A landing stops the whole prop in one step. Its pieces would have carried on, along the surface.
        let along = unit(away - direction * away.dot(&direction));
        let splash = (along * SPLASH_ALONG - direction * SPLASH_OFF) * random.between(0.4, 1.2) as f32;
        thrown = (heading * speed * fade + splash * plan.landing_speed).cap_magnitude(MAX_SPEED);
    }
    leaving(plan, piece, centre, thrown, random)
}

/// Shards go along the hit near it, and by their own weight farther out.
///
/// `loose_kg` is the mass of all that this hit knocked out, which shares its impulse.
pub(super) fn throw_shard(
    prop: &Prop,
    plan: &Break,
    shard: &PiecePrototype,
    loose_kg: f32,
    mut random: Random,
) -> BodyState {
    let rules = &prop.prototype.rules;
    let centre = plan.pose.transform_point(&shard.centre.into()).coords;
    let (offset, spread) = (centre - plan.point, rules.profile().glass_settings.shard_spread);
    let speed = rules.si().shard_speed + (plan.hit.impulse.unwrap_or(0.0) / loose_kg).min(MAX_BOOST);
    let radius = plan.launch_radius.unwrap_or(0.0);
    let share =
        (1.0 / (1.0 + offset.norm_squared() / (radius * radius))).max(LEAST_SHARE) * random.amount(0.6, 1.0);
    let heading = unit(plan.hit.heading() + (unit(offset) + random.in_ball().cast()) * spread);
    let thrown = heading * (speed * share);
    leaving(plan, shard, centre, thrown, random)
}

/// A piece whose centre of mass is at `centre` in the world keeps the motion that it had there, and is `thrown` besides.
fn leaving(
    plan: &Break,
    piece: &PiecePrototype,
    centre: Vec3,
    thrown: Vec3,
    mut random: Random,
) -> BodyState {
    BodyState {
        pose: Pose::from_parts(centre.into(), plan.pose.rotation),
        velocity: plan.velocity + plan.spin.cross(&(centre - plan.centre)) + thrown,
        spin: plan.spin + tumble(&thrown, piece, &mut random),
        asleep: false,
    }
}
