//! What the source's winding number says of a point. Near a hole it is between the two, and says nothing.

/// Above this winding number a point is plainly inside the source.
pub(super) const INSIDE: f64 = 0.7;
/// Below this one it is plainly outside.
pub(super) const OUTSIDE: f64 = 0.3;
