//! Finds where two convex shapes touch. All of it works in the space of the first.
//!
//! [`separation`] gives the normal and the gap, by the distance that [`gjk`] finds. [`patch`] gathers the points
//! that are near along that normal, and [`manifold`] keeps the four that matter for as long as they hold good.

mod gjk;
mod manifold;
#[cfg(test)]
mod oracle;
mod patch;
mod separation;
mod terrain;
#[cfg(test)]
mod tests;

pub(crate) use gjk::Features;
pub(crate) use manifold::{Anchors, MAX_POINTS, Manifold, Outcome};
pub(crate) use patch::Patch;
pub(crate) use separation::{Couple, Separation};
pub(crate) use terrain::{FLARE, Footing, Footprint, MAX_CORNERS, Terrain};
