//! Sounds, visual effects and decals. Like debris they follow gameplay's changes, and never affect them.

mod decals;
mod glass;
mod occasion;
mod requests;

pub(super) use occasion::Occasion;
pub(super) use requests::CHANNELS;
pub(crate) use requests::Effects;
