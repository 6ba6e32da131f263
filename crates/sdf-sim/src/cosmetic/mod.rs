//! Debris, sounds, effects and decals. They only read gameplay, so peers may differ in them.

mod debris;
mod effects;

pub(crate) use debris::{Debris, Viewers};
pub(crate) use effects::Effects;
