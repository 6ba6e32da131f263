//! Swap and scatter: the prop vanishes, and fragments that its profile names are thrown from the hit.

use std::sync::Arc;

use sdf_core::{Pose, Profile, Random, Rotation, Vec3};
use sdf_debris::Motion;

use super::fragment::{Origin, PieceDescription};
use crate::api::PieceSource;
use crate::prototype::PiecePrototype;
use crate::state::throwing::{blown, tumble};
use crate::state::{Break, Gameplay, Prop};
use sdf_core::vectors::unit;

/// The fastest launch, in m/s. An impulse meant for a plank would otherwise fire a splinter across the level.
const MAX_SPEED: f32 = 15.0;

/// The fragments of one break.
pub(super) fn scatter(
    prop: &Prop,
    plan: &Break,
    origin: &Arc<Origin>,
    gameplay: &Gameplay,
    mut random: Random,
) -> Vec<(PieceDescription, Motion)> {
    let (profile, si) = (prop.prototype.profile(), prop.prototype.rules.si());
    let weights = Vec3::new(
        profile.directional_impulse_weight,
        profile.random_impulse_weight,
        profile.upward_impulse_weight,
    );
    let weights = if weights.sum() > 0.0 { weights / weights.sum() } else { weights };
    let impulse = plan.hit.impulse.filter(|&impulse| impulse > 0.0).unwrap_or(si.default_impulse);
    let entries = entries_to_throw(profile, &mut random);
    let fragment = |(index, entry): (u64, usize)| {
        let (kind, (offset, size), mut random) =
            (&profile.debris[entry], si.debris_boxes[entry], random.for_item(index));
        let scale = random.amount(kind.minimum_scale, kind.maximum_scale);
        let shape = PiecePrototype::cuboid(&(size * scale), kind.mass * scale * scale * scale)?;
        let wanted = plan.point
            + prop.state.pose.rotation * offset.component_mul(&prop.scale)
            + random.in_ball().cast() * si.spawn_radius;
        let position = clear_of_level(gameplay, prop, wanted, shape.radius);
        let heading = plan.hit.heading() * weights.x
            + unit(random.in_ball().cast()) * weights.y
            + gameplay.space().up() * weights.z;
        let thrown = (heading * (impulse / shape.kg)).cap_magnitude(MAX_SPEED)
            + blown(plan, &position, &shape, &gameplay.settings().gravity);
        let turn = Rotation::new_normalize(nalgebra::Quaternion::from_parts(0.5, random.in_ball().cast()));
        let state = Motion {
            pose: Pose::from_parts(position.into(), turn),
            velocity: plan.velocity + thrown,
            spin: tumble(&thrown, &shape, &mut random),
        };
        let source = PieceSource::Scatter { asset: prop.asset, entry: entry as u32 };
        Some((
            PieceDescription {
                source,
                scale: Vec3::repeat(scale),
                prototype: Arc::new(shape),
                origin: origin.clone(),
            },
            state,
        ))
    };
    (0..).zip(entries).filter_map(fragment).collect()
}

/// An entry's index for each fragment. The entries take turns, so that the cap costs each of them alike.
fn entries_to_throw(profile: &Profile, random: &mut Random) -> Vec<usize> {
    let counts = Vec::from_iter(
        profile.debris.iter().map(|entry| random.count(entry.minimum_count, entry.maximum_count)),
    );
    let (counts, rounds) = (&counts, counts.iter().copied().max().unwrap_or(0));
    let turns = (0..rounds).flat_map(|round| (0..counts.len()).filter(move |&entry| round < counts[entry]));
    turns.take(profile.maximum_debris_pieces as usize).collect()
}

/// `wanted`, or short of it if the level lies between there and the prop.
fn clear_of_level(gameplay: &Gameplay, prop: &Prop, wanted: Vec3, radius: f32) -> Vec3 {
    let (start, line) = (prop.centre(), wanted - prop.centre());
    let wall = gameplay.level_along(&start, &line, radius, prop.layers);
    wall.map_or(wanted, |wall| start + unit(line) * (wall.distance - radius).max(0.0))
}
