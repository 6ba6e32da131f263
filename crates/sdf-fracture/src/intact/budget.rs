//! What a hull must be worth, and how many corners it has on the way.

/// A further hull must free this weight of air: as much as a cube of a tenth of the prop's diagonal has in it.
pub(super) const WORTH_A_HULL: f64 = 250.0;
/// Corners kept of a part while it may still be joined or rounded. They leave no error that a probe could find.
pub(super) const CLOUD_CORNERS: usize = 128;
/// Corners of a hull that is only judged.
pub(super) const TRIAL_CORNERS: usize = 40;
