//! Small maths that nalgebra would do with the platform's functions, or with a NaN.

use crate::{Pose, Rotation, Vec3};

/// The vector at unit length, or zero if it is too short to have a direction.
#[inline]
pub fn unit(vector: Vec3) -> Vec3 {
    vector.try_normalize(1.0e-6).unwrap_or_default()
}

/// The pose `share` of the way from `from` to `to`, turning by the shorter way round.
#[inline]
pub fn blend(from: &Pose, to: &Pose, share: f32) -> Pose {
    let (start, end) = (from.rotation.coords, to.rotation.coords);
    // A normalised linear blend, since a spherical one needs a sine.
    let turn = start.lerp(&if start.dot(&end) < 0.0 { -end } else { end }, share);
    Pose::from_parts(
        from.translation.vector.lerp(&to.translation.vector, share).into(),
        Rotation::new_normalize(turn.into()),
    )
}

/// The rotation about `turn` by nearly its length in radians. It is exact to first order, and needs no sine.
#[inline]
pub fn small_turn(turn: Vec3) -> Rotation {
    Rotation::new_normalize(nalgebra::Quaternion::from_parts(1.0, turn / 2.0))
}
