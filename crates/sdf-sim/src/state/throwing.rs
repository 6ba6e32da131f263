//! The pose, velocity and spin with which a piece leaves a break, whether as debris or as rubble.

use sdf_core::vectors::unit;
use sdf_core::{Pose, Random, Vec3};
use sdf_debris::Motion;

use super::breaking::{Break, Chips};
use super::prop::Prop;
use crate::prototype::PiecePrototype;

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

/// A hit's impulse carries baked pieces along at less than this, in m/s. What is faster passes through them.
const MAX_CARRY: f32 = 16.0;
/// The share of the profile's launch speed that is kept in a blast, so that its wave decides how far things fly.
const BURST_IN_BLAST: f32 = 0.4;
/// The speed at which pieces spill sideways, as a multiple of that of a fall through the prop's width.
const SPILL: f32 = 0.5;
/// It is at most this multiple of the profile's launch speed.
const MAX_SPILL: f32 = 2.0;

/// The speed of chips off a wall, and that at which the parts of a piece that bursts leave each other, in m/s.
const SPALL_SPEED: f32 = 3.0;
const BURST_SPEED: f32 = 1.5;

/// A spin to go with being `thrown`.
pub(crate) fn tumble(thrown: &Vec3, piece: &PiecePrototype, random: &mut Random) -> Vec3 {
    random.in_ball().cast::<f32>() * (thrown.norm() / piece.radius).min(MAX_SPIN)
}

/// Baked pieces near the hit fly between its direction and straight away from it, and the farther ones more slowly.
pub(crate) fn throw_piece(
    prop: &Prop,
    plan: &Break,
    piece: &PiecePrototype,
    gravity: &Vec3,
    mut random: Random,
) -> Motion {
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
        } else if plan.wave.is_some_and(|wave| wave.speed > 0.0) {
            (profile.geometry_collection_radial_bias, rules.si().break_speed * BURST_IN_BLAST)
        } else {
            (profile.geometry_collection_radial_bias, rules.burst_speed(&plan.hit))
        };
        let far = if distance > 0.0 { distance / radius } else { 0.0 };
        let fade = 1.0 + (profile.geometry_collection_distant_fragment_scale - 1.0) * far;
        let stray: Vec3 = random.in_ball().cast();
        let heading = unit(unit(direction * (1.0 - bias) + away * bias) + stray * SCATTER);
        // A landing stops the whole prop in one step. Its pieces would have carried on, along the surface.
        let along = unit(away - direction * away.dot(&direction));
        let splash = (along * SPLASH_ALONG - direction * SPLASH_OFF) * random.between(0.4, 1.2) as f32;
        thrown = heading * speed * fade + splash * plan.landing_speed;
        // A structure's blow goes into its chunks, a blast throws by its wave, and a hit from within has no way to go.
        if !prop.prototype.is_structure() && plan.wave.is_none() && direction != Vec3::zeros() {
            let given = rules.speed_from(&plan.hit, prop.prototype.kg).min(MAX_SPEED);
            let carry = given * MAX_CARRY / (given + MAX_CARRY);
            thrown += unit(direction + (away + stray) * SCATTER) * (carry * fade * random.amount(0.6, 1.4));
        }
    }
    if !prop.prototype.is_structure() && plan.standing.is_empty() && plan.chips.is_empty() {
        let spill = spill(prop, plan, &centre, gravity, &mut random) * profile.blow_strength.min(1.0);
        // A profile that asks for a gentle break gets one.
        thrown += spill.cap_magnitude(MAX_SPILL * rules.si().break_speed);
    }
    leaving(plan, piece, centre, thrown.cap_magnitude(MAX_SPEED), gravity, random)
}

/// The chip of this number, of those that come of `piece`. Chips fly back off a surface, or part from each other.
pub(crate) fn throw_chip(
    prop: &Prop,
    plan: &Break,
    (chips, number): (&Chips, u32),
    [piece, chip]: [&PiecePrototype; 2],
    gravity: &Vec3,
    mut random: Random,
) -> Motion {
    let stray: Vec3 = random.in_ball().cast();
    if !chips.replace_piece {
        let outwards = plan.hit.normal.map_or(-plan.hit.heading(), unit);
        let centre = plan.point + (outwards * 1.5 + stray * 0.5) * chip.radius;
        return leaving(plan, chip, centre, (outwards + stray) * SPALL_SPEED / 2.0, gravity, random);
    }
    // Copies at half the size stay about within the piece, on either side of its centre along each axis.
    let side = Vec3::ith((number / 2 % 3) as usize, if number.is_multiple_of(2) { 1.0 } else { -1.0 });
    let side = plan.pose.rotation * side;
    let whole = throw_piece(prop, plan, piece, gravity, random.for_item(0));
    let arm = side * piece.shape.reach_along(&plan.pose.rotation, &side) * (1.0 - chips.size);
    let parting = unit(side + stray) * BURST_SPEED;
    Motion {
        pose: Pose::from(arm) * whole.pose,
        velocity: whole.velocity + parting,
        spin: whole.spin + tumble(&parting, chip, &mut random),
    }
}

/// The velocity that takes a piece off those under it. Pieces that fit each other would else stay as a cracked whole.
///
/// They spread from the prop's upright axis, and its top goes over the way of the hit. A large prop needs more
/// speed to come apart than a small one, by the root of its width.
fn spill(prop: &Prop, plan: &Break, centre: &Vec3, gravity: &Vec3, random: &mut Random) -> Vec3 {
    let Some(bounds) = prop.prototype.bounds else { return Vec3::zeros() };
    let (up, size) = (-unit(*gravity), bounds.size());
    let level = |vector: Vec3| vector - up * vector.dot(&up);
    let upright = plan.pose.rotation.inverse_transform_vector(&up).abs();
    let height = size.dot(&upright);
    // The narrowest way across, which for a wall is through it.
    let breadth = |axis: usize| size[axis] + height * upright[axis];
    let axis = (0..3).min_by(|&a, &b| breadth(a).total_cmp(&breadth(b))).expect("there are three axes");
    let mut across = unit(level(plan.pose.rotation * Vec3::ith(axis, 1.0)));
    if across.dot(&plan.hit.heading()) < 0.0 {
        across = -across;
    }
    let offset = centre - plan.centre;
    let share_of_height = (0.5 + offset.dot(&up) / height.max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    let outwards = unit(unit(level(offset)) + level(random.in_ball().cast()));
    // A prop that lies flat has nowhere to fall.
    let speed = SPILL * (2.0 * gravity.norm() * size[axis].min(height)).sqrt();
    (outwards * 0.5 + across * share_of_height) * speed
}

/// Shards go along the hit near it, and by their own weight farther out.
///
/// `loose_kg` is the mass of all that this hit knocked out, which shares its impulse.
pub(crate) fn throw_shard(
    prop: &Prop,
    plan: &Break,
    shard: &PiecePrototype,
    loose_kg: f32,
    gravity: &Vec3,
    mut random: Random,
) -> Motion {
    let rules = &prop.prototype.rules;
    let centre = plan.pose.transform_point(&shard.centre.into()).coords;
    let (offset, spread) = (centre - plan.point, rules.profile().glass_settings.shard_spread);
    let speed = rules.si().shard_speed + (plan.hit.impulse.unwrap_or(0.0) / loose_kg).min(MAX_BOOST);
    let radius = plan.launch_radius.unwrap_or(0.0);
    let share =
        (1.0 / (1.0 + offset.norm_squared() / (radius * radius))).max(LEAST_SHARE) * random.amount(0.6, 1.0);
    let heading = unit(plan.hit.heading() + (unit(offset) + random.in_ball().cast()) * spread);
    let thrown = heading * (speed * share);
    leaving(plan, shard, centre, thrown, gravity, random)
}

/// The velocity that the blast of a break, if it had one, gives to a piece at `centre`.
pub(crate) fn blown(plan: &Break, centre: &Vec3, piece: &PiecePrototype, gravity: &Vec3) -> Vec3 {
    let Some(wave) = plan.wave else { return Vec3::zeros() };
    wave.velocity(centre, piece.kg, wave.strength_at(centre), &-unit(*gravity))
}

/// A piece whose centre of mass is at `centre` in the world keeps the motion that it had there, and is `thrown` besides.
fn leaving(
    plan: &Break,
    piece: &PiecePrototype,
    centre: Vec3,
    thrown: Vec3,
    gravity: &Vec3,
    mut random: Random,
) -> Motion {
    let thrown = thrown + blown(plan, &centre, piece, gravity);
    Motion {
        pose: Pose::from_parts(centre.into(), plan.pose.rotation),
        velocity: plan.velocity + plan.spin.cross(&(centre - plan.centre)) + thrown,
        spin: plan.spin + tumble(&thrown, piece, &mut random),
    }
}
