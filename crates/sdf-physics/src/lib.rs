//! Rapier, set up so that it gives the same bits on every platform and keeps small things on thin floors.
//!
//! Rapier's types stay inside this crate. It knows bodies and contacts, never profiles, health or events.
//! It is a part of `sdf-sim`, and its own API may change in any release.

mod body;
mod collision;
mod convert;
mod dispatcher;
mod flat;
mod landing;
mod outline;
mod packing;
mod queries;
mod reading;
mod shape;
mod shelf;
mod slots;
mod soundness;
mod space;
mod stage;
mod staging;
mod support;
mod tile;
mod workers;

pub use body::{BodyMass, BodySpec, BodyState, CollisionFilter, Handle, Motion, Surface};
pub use collision::{dop26, spans_enough};
pub use landing::{Fall, Landing};
pub use packing::{Packed, Omitted};
pub use queries::{Contact, CastHit};
pub use shape::Shape;
pub use space::{Role, Space};
pub use workers::Workers;
