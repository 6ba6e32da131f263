//! Rapier, set up so that it gives the same bits on every platform and keeps small things on thin floors.
//!
//! Rapier's types stay inside this crate. It knows bodies and contacts, never profiles, health or events.

mod body;
mod collision;
mod convert;
mod dispatcher;
mod landing;
mod outline;
mod packing;
mod puppets;
mod queries;
mod shape;
mod space;
mod support;
mod tile;

pub use body::{BodyMass, BodySpec, BodyState, Handle, Motion, Surface};
pub use collision::{dop26, spans_enough};
pub use landing::{Fall, Landing};
pub use packing::{Packed, Solid};
pub use queries::{Contact, Meeting};
pub use shape::Shape;
pub use space::{Role, Space};
