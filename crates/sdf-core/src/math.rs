//! Geometric types of the public API, and the checks that guard it. SI, right-handed, Y up.

use serde::{Deserialize, Serialize};

/// A point or a direction.
pub type Vec3 = nalgebra::Vector3<f32>;
/// A rotation; written `[x, y, z, w]` in files.
pub type Rotation = nalgebra::UnitQuaternion<f32>;
/// A rotation followed by a translation in metres.
pub type Pose = nalgebra::Isometry3<f32>;

/// The largest coordinate or size accepted, in metres. Out there `f32` resolves only 8 mm.
pub const MAX_COORDINATE: f32 = 1.0e5;

/// An axis-aligned box, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The smallest box round the points; `None` if there are none.
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(|a, b| a.union(&b))
    }

    /// The smallest box round both.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.inf(&other.min), max: self.max.sup(&other.max) }
    }

    /// The box with `margin` added on every side.
    #[must_use]
    pub fn grown(&self, margin: f32) -> Self {
        Self { min: self.min.add_scalar(-margin), max: self.max.add_scalar(margin) }
    }

    /// The box that this one covers while it moves by `travel`.
    #[must_use]
    pub fn swept(&self, travel: Vec3) -> Self {
        self.union(&Self { min: self.min + travel, max: self.max + travel })
    }

    /// The full size along each axis.
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// The middle.
    pub fn centre(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// The eight corners; bits 0, 1 and 2 of the index pick the high side in X, Y and Z.
    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|corner| {
            Vec3::from_fn(|axis, _| if corner >> axis & 1 == 0 { self.min[axis] } else { self.max[axis] })
        })
    }

    /// Whether `other` lies wholly inside.
    pub fn contains(&self, other: &Self) -> bool {
        self.min <= other.min && other.max <= self.max
    }

    /// Whether the two share any point.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.min <= other.max && other.min <= self.max
    }
}

/// Checks on numbers from outside. Each error names the field `place`.
pub mod check {
    use std::fmt::Display;
    use std::ops::RangeInclusive;

    use super::{MAX_COORDINATE, Pose, Rotation, Vec3};
    use crate::{Error, Result};

    /// Amounts stay below this, so that their products stay finite.
    const MAX_AMOUNT: f32 = 1.0e12;

    /// A value within `range`. NaN is in no range.
    pub fn within<T: PartialOrd + Display>(place: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
        if range.contains(&value) {
            return Ok(());
        }
        Err(Error::value(place, format!("must be from {} to {}, not {value}", range.start(), range.end())))
    }

    /// A finite amount that is not negative.
    pub fn amount(place: &str, value: f32) -> Result<()> {
        match value {
            _ if !value.is_finite() => Err(Error::value(place, format!("must be finite, not {value}"))),
            _ if value < 0.0 => Err(Error::value(place, format!("must not be negative, but is {value}"))),
            _ => within(place, value, 0.0..=MAX_AMOUNT),
        }
    }

    /// A vector whose components are finite and within [`MAX_COORDINATE`].
    pub fn vector(place: &str, value: &Vec3) -> Result<()> {
        value.iter().try_for_each(|&component| within(place, component, -MAX_COORDINATE..=MAX_COORDINATE))
    }

    /// The pose at `position` and `rotation`. A rotation written with few digits is normalised.
    pub fn pose(position: &Vec3, rotation: &Rotation) -> Result<Pose> {
        vector("position", position)?;
        let length = rotation.coords.norm();
        if !(0.5..=2.0).contains(&length) {
            let message = format!("must be a unit quaternion [x, y, z, w], but its length is {length}");
            return Err(Error::value("rotation", message));
        }
        // A rotation that came out of a world must go back in with the same bits.
        let unit = (length - 1.0).abs() < 1.0e-6;
        let rotation = if unit { *rotation } else { Rotation::new_normalize(rotation.into_inner()) };
        Ok(Pose::from_parts((*position).into(), rotation))
    }
}
