//! One world of SDF's, kept in step with a branch of Godot's scene tree.

mod attacks;
mod colliders;
mod events;
mod host_bodies;
mod props;
mod scope;
mod stages;
mod state;

pub use attacks::{Aim, power};
pub use events::Announcement;
pub use scope::{Inbox, Scope};
pub use state::Game;
