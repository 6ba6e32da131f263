//! Whether what was read from bytes is something that a space could have held.

use sdf_core::{MAX_COORDINATE, Vec3};

use crate::convert::from_vector;
use crate::shelf::{Facts, Place};
use crate::{BodyState, Motion, Surface};

/// In metres. A body is lost at twice the largest coordinate, which leaves room for its size and its last step.
const FARTHEST: f32 = 10.0 * MAX_COORDINATE;

fn is_near(point: &Vec3) -> bool {
    point.iter().all(|coordinate| coordinate.abs() <= FARTHEST)
}

fn is_unit(squared_length: f32) -> bool {
    (squared_length - 1.0).abs() < 0.01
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
        let Self::Dynamic(mass) = self else { return true };
        let inverses = mass.0.inv_principal_inertia.to_array().into_iter().chain([mass.0.inv_mass]);
        inverses.into_iter().all(|inverse| inverse > 0.0 && inverse.is_finite())
            && is_near(&from_vector(mass.0.local_com))
            && is_unit(mass.0.principal_inertia_local_frame.length_squared())
    }
}

impl Facts {
    pub(crate) fn is_valid(&self) -> bool {
        let Surface { friction, restitution, linear_damping, angular_damping } = self.surface;
        let placed = match &self.place {
            Place::Shelf(state, bounds) => {
                state.is_valid() && is_near(&bounds.min) && is_near(&bounds.max) && bounds.min <= bounds.max
            }
            Place::Stage(_) => true,
        };
        placed
            && self.motion.is_valid()
            && [friction, restitution, linear_damping, angular_damping]
                .into_iter()
                .chain(self.rest_speed)
                .all(is_amount)
    }
}
