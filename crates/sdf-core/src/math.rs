//! Geometric types of the public API. SI, right-handed, Y up.

use serde::{Deserialize, Serialize};

/// Profiles give lengths in centimetres.
pub(crate) const CM_PER_M: f32 = 100.0;

/// A point or a direction.
pub type Vec3 = nalgebra::Vector3<f32>;
/// A rotation; written `[x, y, z, w]` in files.
pub type Rotation = nalgebra::UnitQuaternion<f32>;
/// A rotation followed by a translation in metres.
pub type Pose = nalgebra::Isometry3<f32>;

/// An axis-aligned box, in metres.
#[cfg_attr(feature = "schema", crate::describe(schema, typescript))]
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
    #[doc(hidden)]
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
