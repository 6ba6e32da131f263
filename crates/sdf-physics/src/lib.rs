//! Rapier, set up so that it gives the same bits on every platform and keeps small things on thin floors.
//!
//! Rapier's types stay inside this crate. It knows bodies and contacts, never profiles, health or events.
//! It is a part of `sdf-sim`, and its own API may change in any release.
//!
//! After any edit, Rapier looks over all that it holds. So a [`Space`] gives it only the *active set*: the bodies
//! that are awake, and what they could touch in the coming step. All else is in the *sleeping set*, as plain records
//! under a tree of boxes. `activation` moves bodies into the active set, and `deactivation` moves them back.

mod activation;
mod active_set;
mod approach;
mod audit;
mod ballast;
mod body;
mod bullets;
mod collision;
mod convert;
mod crossing;
mod deactivation;
mod deferred;
mod dispatcher;
mod editing;
mod faces;
mod flush;
mod heaps;
mod hooks;
mod kinematic;
mod landing;
mod newcomers;
mod outline;
mod pace;
mod packing;
mod parts;
mod pawn;
mod polyhedron;
mod queries;
mod record;
mod role;
mod rolling;
mod scalable;
mod seams;
mod shape;
mod skin;
mod sleeping_set;
mod slide;
mod slots;
mod space;
mod stepping;
mod stretched;
mod substeps;
mod support;
mod surfacing;
#[cfg(test)]
mod testing;
mod thin;
mod tile;
mod triangles;
mod validation;
mod walker;
mod welds;
mod workers;

pub use approach::Approach;
pub use body::{BodyMass, BodySpec, BodyState, Handle, Motion, Strength, Surface};
pub use collision::{dop26, spans_enough};
pub use landing::{FACES_UP, Fall, Landing};
pub use pace::Gait;
pub use packing::{Omitted, Packed};
pub use queries::{CastHit, Contact};
pub use role::Role;
pub use scalable::ScalableShape;
pub use shape::Shape;
pub use slide::Slid;
pub use space::Space;
pub use walker::Footwork;
pub use workers::Workers;
