//! What a pawn's move came to.

use sdf_core::Vec3;

use super::convention::{Conversion, Convert};
use super::probe::Touch;

/// The outcome of [`World::move_and_slide`](crate::World::move_and_slide).
#[cfg_attr(feature = "schema", sdf_core::describe(typescript))]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Slide {
    /// Where the pawn is after the next step, in metres.
    pub position: Vec3,
    /// Whether it stands on something there.
    pub grounded: bool,
    /// What it ran into, in order, and what it stands on.
    pub touches: Vec<Touch>,
}

impl Convert for Slide {
    fn convert_by(&mut self, by: Conversion) {
        self.position = by.vector(self.position);
        self.touches.convert_by(by);
    }
}
