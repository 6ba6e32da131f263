//! Flat glass: panes, the cracks that a hit makes in them, and which shards the frame still holds.

mod fault;
mod outline;
mod pane;
mod pattern;
mod support;

pub(crate) use fault::{OutlineFault, fault_in};
pub(crate) use outline::{Corner, FRAMED, FREE, loop_area};
pub use outline::{Flat, Outline};
pub(crate) use pane::Face;
pub use pane::Pane;
pub use pattern::{Cracker, Web};
pub use support::Joints;
