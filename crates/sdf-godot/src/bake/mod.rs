//! From a prop's nodes to a `DestructionBake`, on a thread of its own.

mod job;
mod materials;
mod order;
mod resource;

pub use job::{Job, finish_jobs};
pub use order::Order;
pub use resource::{DestructionBake, Loaded};
