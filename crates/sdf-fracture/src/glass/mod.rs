//! Flat glass: panes, the cracks that a hit makes in them, and which shards the frame still holds.

mod glazing;
mod outline;
mod pane;
mod pattern;
mod support;

pub use glazing::Glazing;
pub use outline::{Flat, Outline};
pub use pane::Pane;
pub use pattern::{Cracker, Web};
pub use support::Joints;
