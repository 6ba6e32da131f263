//! Small maths that nalgebra would do with the platform's functions, or with a NaN.

use sdf_core::{Pose, Rotation, Vec3};

/// Of unit length, or zero.
pub(crate) fn unit(vector: Vec3) -> Vec3 {
    vector.try_normalize(1.0e-6).unwrap_or_default()
}

/// By the shorter way round, and without the platform's maths.
pub(crate) fn blend(from: &Pose, to: &Pose, share: f32) -> Pose {
    let (start, end) = (from.rotation.coords, to.rotation.coords);
    let turn = start.lerp(&if start.dot(&end) < 0.0 { -end } else { end }, share);
    Pose::from_parts(
        from.translation.vector.lerp(&to.translation.vector, share).into(),
        Rotation::new_normalize(turn.into()),
    )
}
