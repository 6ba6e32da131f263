//! Load-bearing props: the support graph, the stress in it, and the islands that broken bonds leave.

mod graph;
mod instance;
mod islands;
mod loads;
mod solver;
mod stress;
#[cfg(test)]
mod tests;
mod validate;

pub(crate) use graph::{Edge, Graph};
pub(crate) use instance::{Footing, PieceLocation, Structure};
pub(crate) use stress::{BLOW_TIME, Blow, Stress};
