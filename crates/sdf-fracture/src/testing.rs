//! Solids for the unit tests.

use nalgebra::UnitQuaternion;
use sdf_core::{Purpose, Random};

use crate::{Extent, Point, Solid};

pub(crate) fn random(seed: u64) -> Random {
    Random::new(seed, Purpose::Probe, [0, 0])
}

pub(crate) fn cuboid(min: [f64; 3], max: [f64; 3]) -> Solid {
    Solid::cuboid(&Extent { min: min.into(), max: max.into() })
}

pub(crate) fn rotation(random: &mut Random) -> UnitQuaternion<f64> {
    UnitQuaternion::new_normalize([(); 4].map(|()| random.between(-1.0, 1.0)).into())
}

/// The solid with each point put where `to` says.
pub(crate) fn moved(solid: &Solid, to: impl Fn(&Point) -> Point) -> Solid {
    Solid { points: solid.points.iter().map(to).collect(), ..solid.clone() }
}

/// A cube from -1 to 1, with a cavity from -0.5 to 0.5. Its volume is 7.
pub(crate) fn hollow_cube() -> Solid {
    let mut cavity = cuboid([-0.5; 3], [0.5; 3]);
    cavity.turn_inside_out();
    let mut solid = cuboid([-1.0; 3], [1.0; 3]);
    solid.append(&cavity);
    solid
}

#[track_caller]
pub(crate) fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}
