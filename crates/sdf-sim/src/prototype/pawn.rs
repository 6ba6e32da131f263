//! What a pawn's def comes to: its checks, and the defaults that follow from its mass and its size.

use sdf_core::{MAX_COORDINATE, Pose, Result, Vec3, check};
use sdf_physics::{Footwork, Shape, Strength};

use crate::api::BodyDef;

/// In N for each kg. An adult then has 1,000 N, which slides a full barrel and not a boulder.
const PUSH_PER_KG: f32 = 12.5;
/// The highest stair as a share of the pawn's height: 30 cm for an adult.
const STEP_SHARE: f32 = 1.0 / 6.0;

pub(crate) fn build_strength(def: &BodyDef) -> Result<Strength> {
    check::within("pawn_mass", def.pawn_mass, 1.0e-3..=1.0e6)?;
    let newtons = def.pawn_push.unwrap_or(PUSH_PER_KG * def.pawn_mass);
    check::within("pawn_push", newtons, 0.0..=1.0e9)?;
    Ok(Strength { kg: def.pawn_mass, newtons })
}

/// For a pawn whose def was built as `shape`, and which stands at `pose`.
pub(crate) fn build_footwork(def: &BodyDef, shape: &Shape, pose: &Pose, up: &Vec3) -> Result<Footwork> {
    let height = shape.bounds(&Pose::from_parts(Default::default(), pose.rotation)).size().dot(&up.abs());
    let step_height = def.pawn_step_height.unwrap_or(STEP_SHARE * height);
    check::within("pawn_step_height", step_height, 0.0..=MAX_COORDINATE)?;
    check::within("pawn_max_slope_degrees", def.pawn_max_slope_degrees, 0.0..=89.0)?;
    Ok(Footwork { step_height, max_slope: def.pawn_max_slope_degrees.to_radians() })
}
