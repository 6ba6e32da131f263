//! The places from which debris is seen, which a full budget spares.

use sdf_core::Vec3;

/// All that is within this many metres of a viewer is seen equally well.
const CLOSE: f32 = 4.0;
/// Distances are told apart in this many bands, each of which reaches twice as far as the last.
const BANDS: u32 = 6;

#[derive(Clone, Default)]
pub(crate) struct Viewers(pub(crate) Vec<Vec3>);

impl Viewers {
    /// How many times smaller a thing at `place` looks than it would close up. With no viewers, all is close.
    pub(crate) fn remoteness(&self, place: impl FnOnce() -> Vec3) -> f32 {
        if self.0.is_empty() {
            return 1.0;
        }
        let place = place();
        let nearest = self.0.iter().map(|viewer| (viewer - place).norm_squared()).fold(f32::MAX, f32::min);
        (nearest.sqrt() / CLOSE).max(1.0)
    }

    /// The band that `place` is in. The farthest is 0.
    pub(super) fn nearness(&self, place: impl FnOnce() -> Vec3) -> u32 {
        (BANDS - 1).saturating_sub((self.remoteness(place) as u32).ilog2())
    }
}
