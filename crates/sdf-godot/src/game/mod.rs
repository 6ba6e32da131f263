//! One world of SDF's, kept in step with a branch of Godot's scene tree.

mod attacks;
mod bakes;
mod carrying;
mod clock;
mod colliders;
mod disabling;
mod events;
mod host_bodies;
mod mirror;
mod placing;
mod props;
mod root;
mod scope;
mod showing;
mod stages;
mod state;
mod tick;

pub use attacks::{Aim, power};
pub use events::Announcement;
pub use scope::{Arrivals, MOVED, Notes, RETUNED, Scope};
pub use state::Game;
