//! Whether what was read from bytes is something that a space could have held.

use sdf_core::{MAX_COORDINATE, Vec3};

use crate::convert::from_vector;
use crate::record::{Residence, StoredBody};
use crate::{BodyState, Motion, Surface};

/// In metres. A body is lost at twice the largest coordinate, which leaves room for its size and its last step.
pub(crate) const FARTHEST: f32 = 10.0 * MAX_COORDINATE;
/// How far from 1 a quaternion's squared length may be. The solver's own rounding stays well within it.
const UNIT_TOLERANCE: f32 = 0.01;

fn is_near(point: &Vec3) -> bool {
    point.iter().all(|coordinate| coordinate.abs() <= FARTHEST)
}

pub(crate) fn is_unit(squared_length: f32) -> bool {
    (squared_length - 1.0).abs() < UNIT_TOLERANCE
}

fn is_amount(amount: f32) -> bool {
    amount >= 0.0 && amount.is_finite()
}

impl BodyState {
    /// Whether it is finite, within reach, and turned by a true rotation.
    pub fn is_valid(&self) -> bool {
        is_near(&self.pose.translation.vector)
            && is_unit(self.pose.rotation.coords.norm_squared())
            && self.velocity.iter().chain(&self.spin).all(|part| part.is_finite())
    }
}

impl Motion {
    /// Whether the solver could use its mass.
    pub fn is_valid(&self) -> bool {
        let mass = match self {
            Self::Fixed | Self::Kinematic => return true,
            Self::Pawn(strength) => return is_amount(strength.kg) && is_amount(strength.newtons),
            Self::Dynamic(mass) => mass,
        };
        mass.is_usable()
            && is_near(&from_vector(mass.0.local_com))
            && is_unit(mass.0.principal_inertia_local_frame.length_squared())
    }
}

impl StoredBody {
    pub(crate) fn is_valid(&self) -> bool {
        let Surface { friction, restitution, linear_damping, angular_damping } = self.surface;
        let placed = match &self.residence {
            Residence::Sleeping(state, bounds) => {
                state.is_valid() && is_near(&bounds.min) && is_near(&bounds.max) && bounds.min <= bounds.max
            }
            Residence::Active(_) => true,
        };
        placed
            && self.motion.is_valid()
            && [friction, restitution, linear_damping, angular_damping]
                .into_iter()
                .chain(self.rest_speed)
                .all(is_amount)
    }
}
